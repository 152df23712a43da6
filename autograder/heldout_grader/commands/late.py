"""`heldout late`."""

from typing import TYPE_CHECKING, Annotated

import typer

from heldout_grader.commands.options import Course, Lesson
from heldout_grader.commands.printing import publish_and_report, say, say_list

if TYPE_CHECKING:
    pass


def late(
    lesson: Lesson,
    course: Course,
    due: Annotated[
        str | None, typer.Option(help="As in '2026-10-09 23:59 America/Chicago'.")
    ] = None,
    per_day: Annotated[str | None, typer.Option(help="Percent off for each day late.")] = None,
    extend: Annotated[
        list[str] | None, typer.Option(help="STUDENT=WHEN, or STUDENT=none. May be repeated.")
    ] = None,
) -> None:
    """Set the due date, penalty and extensions, and update the totals. Runs no notebook."""
    from heldout_grader.classroom.grading.late import load_policy, save_policy, update_policy
    from heldout_grader.classroom.grading.standings import standings_of
    from heldout_grader.classroom.store.folder import Assignment, sole_use

    assignment = Assignment.find(course, lesson)
    with sole_use(course):
        students = standings_of(assignment)[0]
        before = load_policy(assignment.late_policy)
        policy = update_policy(
            before, due=due, per_day=per_day, extend=extend or (), students=students
        )
        save_policy(policy, assignment.late_policy)
        for line in policy.describe():
            say(line)
        if students:
            standings = publish_and_report(assignment)
            say_list("Penalties", (f"{s.label}: {s.penalty:g} off" for s in standings if s.penalty))
            if untimed := sum(1 for s in standings if s.record and not s.record.timestamp):
                print(f"{untimed} submissions have no time in the download, and so no penalty.")
