"""`heldout release`."""

import tempfile
from pathlib import Path

from heldout_grader.commands import set_options as sets
from heldout_grader.commands.options import (
    ColabUrl,
    Course,
    FollowThrough,
    Lesson,
    Personal,
    Practice,
)
from heldout_grader.commands.printing import say_list
from heldout_grader.course import masters
from heldout_grader.errors import UserError


def release(
    lesson: Lesson,
    course: Course,
    practice: Practice = None,
    personal: Personal = None,
    colab_url: ColabUrl = None,
    follow_through: FollowThrough = None,
    table: sets.Table = "",
    data: sets.Data = None,
    target: sets.Targets = None,
    date: sets.Date = "",
    group: sets.Group = "",
    leave_out: sets.LeaveOut = None,
    describe: sets.Describe = None,
    story: sets.Story = "",
    row: sets.Row = "",
    variants: sets.Variants = None,
    redraw: sets.Redraw = False,
) -> None:
    """Create or update an nbgrader course folder, with the notebook to hand out.

    A lesson is practice, since its solutions are public. For marks, release a problem set.
    """
    from heldout_grader.authoring.master import read_master
    from heldout_grader.classroom.release.dealing import Dealing
    from heldout_grader.classroom.release.finding import master_to_release
    from heldout_grader.classroom.release.handout import colab_package
    from heldout_grader.classroom.release.own_table import Wishes, own_table
    from heldout_grader.classroom.release.releasing import release
    from heldout_grader.classroom.store.folder import sole_use
    from heldout_grader.problem_sets.tables import shipped_table

    path = master_to_release(lesson, course)
    wishes = Wishes(target or [], date, group, leave_out or [], describe or [], story, row)
    if data and (table or not target):
        raise UserError("--data needs --target, the column to predict, and goes without --table.")
    if not data and wishes != Wishes([]):
        raise UserError("--target and the options that describe a table go with --data FILE.")
    with sole_use(course), tempfile.TemporaryDirectory() as scratch:
        chosen = shipped_table(table) if table else None
        if data:
            chosen, account = own_table(data, wishes, Path(scratch) / f"{path.stem}_data.csv")
            print(*account, sep="\n", flush=True)
        if read_master(path).is_problem_set:
            print("Drawing the questions and running each. This may take a minute.", flush=True)
        dealing = Dealing(chosen, variants, redraw)
        share = None if follow_through is None else follow_through / 100
        assignment, notes = release(
            path, course, practice, personal, None, colab_url, dealing, share
        )
    say_list("Notes", notes)
    checks = "says what is right" if assignment.practice else "tests only an answer's form"
    print(f"Hand out {assignment.notebook}. Its `check` {checks}.")
    use = f"put it at {assignment.colab_url}" if assignment.colab_url else "hand it out too"
    print(f"Students on Colab need {colab_package(assignment)}: {use}.")
    say_list("Hand out these files beside it", assignment.key.files)
    if assignment.key.variants:
        print("Each student types their id, which chooses their questions. Tell them which id.")
    if assignment.personal:
        print("Grade it with `heldout grade`: nbgrader's autograde knows no personal numbers.")
    if path in masters():
        print(
            "This lesson's solutions come with Held Out, so treat it as practice. For marks that "
            "count, release a problem set: hw1 to hw6, or exam."
        )
    if (assignment.home / "records").exists():
        print("Run `heldout grade` again to bring the marks up to date. Manual marks are kept.")
