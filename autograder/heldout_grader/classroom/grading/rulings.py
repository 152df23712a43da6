"""Decisions that cover many students: on a group of like wrong answers, or to drop an exercise."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from heldout_grader.answers.judge import LOST
from heldout_grader.answers.key import Exercise, Key
from heldout_grader.classroom.store.hand_marks import HandMarks, Note
from heldout_grader.classroom.store.records import Outcome, Record


@dataclass(frozen=True)
class Group:
    """Students who went wrong in one way, and the signs by which their answers are known."""

    signs: set[str]
    members: list[tuple[Record, Outcome]]


def _signs(outcome: Outcome | None) -> list[str]:
    if outcome is None or outcome.status not in LOST:
        return []
    # A record of format 1 has none.
    return outcome.signs or [outcome.sketch or outcome.message]


def groups_of(exercise: Exercise, records: Iterable[Record]) -> list[Group]:
    """Answers that share a sign are in one group. The largest comes first."""
    bearing: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        for sign in _signs(record.outcomes.get(exercise.name)):
            bearing[sign].append(record)
    groups = []
    while bearing:
        waiting, signs, members = [next(iter(bearing))], set(), {}
        for sign in waiting:
            signs.add(sign)
            for record in bearing.pop(sign, []):
                members[record.id] = record, record.outcomes[exercise.name]
                waiting += _signs(record.outcomes[exercise.name])
        groups.append(Group(signs, list(members.values())))
    return sorted(groups, key=lambda group: -len(group.members))


def apply_rulings(key: Key, records: Iterable[Record], book: HandMarks) -> None:
    """Make the gradebook follow them. A student's own hand mark gives way only to a drop."""
    with book.together():
        rulings, imposed = book.notes(Note.RULING), book.notes(Note.IMPOSED)
        dropped = book.dropped()
        book.set_maxima({e.name: 0 if e.name in dropped else e.points for e in key.exercises})
        entries = book.entries() if rulings or imposed or dropped else {}
        points = {exercise.name: exercise.points for exercise in key.exercises}
        for record in records:
            for name, entry in entries.get(record.id, {}).items():
                before: Any = imposed.get((name, record.id))
                stands = before and before["score"] == entry.manual
                own = before["was"] if stands else entry.manual
                outcome = record.outcomes.get(name)
                shares = [rulings[name, s] for s in _signs(outcome) if (name, s) in rulings]
                if name in dropped and outcome:
                    now = {"score": 0.0, "was": own}
                elif shares and outcome and own is None:
                    ruled = round(max(shares) * points.get(name, 0), 4)
                    now = {"score": max(ruled, outcome.score or 0), "was": None}
                else:
                    now = None
                if now != before or (now and (entry.to_review or not stands)):
                    book.keep(Note.IMPOSED, name, record.id, now)
                    book.give(record.id, name, now["score"] if now else own)
