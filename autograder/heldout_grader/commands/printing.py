"""What the instructors' commands print."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from heldout_grader.texts import printable

if TYPE_CHECKING:
    from heldout_grader.classroom.grading.standings import Standing
    from heldout_grader.classroom.store.folder import Assignment

LONGEST_LIST = 30


def say(text: str) -> None:
    print(printable(text))


def say_list(heading: str, lines: Iterable[str]) -> None:
    if lines := list(lines):
        print(f"\n{heading}:")
        for line in lines[:LONGEST_LIST]:
            say(f"  {line}")
        if lines[LONGEST_LIST:]:
            print(f"  ... and {len(lines) - LONGEST_LIST} more")


def publish_and_report(assignment: "Assignment") -> "list[Standing]":
    from heldout_grader.classroom.grading.standings import one_for_each_work
    from heldout_grader.classroom.reports.publishing import publish

    standings, unmatched = publish(assignment)
    say_list("Matching", unmatched)
    say_list("Missing", (each.label for each in standings if each.status == "missing"))
    say_list(
        "Need attention",
        (
            f"{each.label}, {'no score' if each.score is None else f'score {each.score:g}'}: "
            + " ".join(each.concerns)
            for each in standings
            if each.concerns
        ),
    )
    if followed := [
        s for s in standings if s.record and any(o.follows for o in s.record.outcomes.values())
    ]:
        print(f"\nMarks followed through from an earlier slip for {len(followed)} of the students.")
    counts = Counter(each.status for each in standings)
    statuses = ("graded", "repaired", "attention", "missing")
    print(f"\n{assignment.name}:", ", ".join(f"{counts[name]} {name}" for name in statuses))
    if unmarked := sum(len(each.unmarked) for each in one_for_each_work(standings)):
        print(
            f"Written answers still unmarked: {unmarked}. Mark them with "
            f"`heldout mark {assignment.name} --course {assignment.root}`."
        )
    print(f"Marks:  {assignment.table}\nReport: {assignment.report}")
    return standings
