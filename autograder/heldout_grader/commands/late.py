"""`heldout late`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from heldout_grader.commands.options import Course, Lesson
from heldout_grader.commands.printing import publish_and_report, say, say_list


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
    times: Annotated[
        Path | None, typer.Option(help="A table of who handed in when, if the download has none.")
    ] = None,
    time_column: Annotated[
        str | None, typer.Option(help="The heading of its times, if several columns hold some.")
    ] = None,
    flat: Annotated[
        str | None, typer.Option(help="Percent off for work that is flagged late and has no time.")
    ] = None,
) -> None:
    """Set the due date, penalty and extensions, and update the totals. Runs no notebook."""
    from heldout_grader.classroom.grading.late import load_policy, save_policy, update_policy
    from heldout_grader.classroom.grading.standings import standings_of
    from heldout_grader.classroom.grading.times import read_times
    from heldout_grader.classroom.store.folder import Assignment, sole_use

    assignment = Assignment.find(course, lesson)
    with sole_use(course):
        students = standings_of(assignment)[0]
        before = load_policy(assignment.late_policy)
        policy = update_policy(
            before,
            due=due,
            per_day=per_day,
            extend=extend or (),
            flat=flat,
            times=read_times(times, time_column) if times else None,
            students=students,
        )
        if times:
            policy = replace(
                policy, timed={s.work_id: s.record.digest for s in students if s.record}
            )
        save_policy(policy, assignment.late_policy)
        for line in policy.describe():
            say(line)
        if students:
            standings = publish_and_report(assignment)
            say_list("Penalties", (f"{s.label}: {s.penalty:g} off" for s in standings if s.penalty))
            untimed = [s for s in standings if s.record and not s.record.timestamp]
            if untimed and not (policy.times or policy.flat_percent):
                print(
                    f"{len(untimed)} submissions have no time in the download, and so no penalty. "
                    "Give a table with --times, or --flat for those that are flagged late."
                )
