"""`heldout release`."""

from typing import TYPE_CHECKING

from heldout_grader.commands.options import ColabUrl, Course, Lesson, Personal, Practice
from heldout_grader.commands.printing import say_list

if TYPE_CHECKING:
    pass


def release(
    lesson: Lesson,
    course: Course,
    practice: Practice = None,
    personal: Personal = None,
    colab_url: ColabUrl = None,
) -> None:
    """Create or update an nbgrader course folder, with the notebook to hand out."""
    from heldout_grader.classroom.release.finding import master_to_release
    from heldout_grader.classroom.release.handout import colab_package
    from heldout_grader.classroom.release.releasing import release
    from heldout_grader.classroom.store.folder import sole_use

    path = master_to_release(lesson, course)
    with sole_use(course):
        assignment, notes = release(path, course, practice, personal, colab_url=colab_url)
    say_list("Notes", notes)
    checks = "says what is right" if assignment.practice else "tests only an answer's form"
    print(f"Hand out {assignment.notebook}. Its `check` {checks}.")
    use = f"put it at {assignment.colab_url}" if assignment.colab_url else "hand it out too"
    print(f"Students on Colab need {colab_package(assignment)}: {use}.")
    say_list("Hand out these files beside it", assignment.key.files)
    if assignment.personal:
        print("Grade it with `heldout grade`: nbgrader's autograde knows no personal numbers.")
    if (assignment.home / "records").exists():
        print("Run `heldout grade` again to bring the marks up to date. Manual marks are kept.")
