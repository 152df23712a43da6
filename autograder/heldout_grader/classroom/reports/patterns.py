"""What a class's answers have in common: successes, mistakes, shared errors and shared numbers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from heldout_grader.answers.key import Exercise, Key
from heldout_grader.answers.numbers import agree
from heldout_grader.classroom.grading.standings import Standing
from heldout_grader.classroom.store.records import Outcome
from heldout_grader.classroom.store.students import fold


@dataclass(frozen=True)
class Group:
    """Students who went wrong in one way. `code` is the first one's."""

    exercise: Exercise
    message: str
    code: str
    students: list[Standing]


def _outcomes(standings: Sequence[Standing], name: str) -> Iterator[tuple[Standing, Outcome]]:
    for standing in standings:
        if standing.record and name in standing.record.outcomes:
            yield standing, standing.record.outcomes[name]


def tally(exercise: Exercise, standings: Sequence[Standing]) -> Counter[str]:
    return Counter(outcome.status for _, outcome in _outcomes(standings, exercise.name))


def _largest_first(groups: list[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: -len(group.students))


def named_mistakes(key: Key, standings: Sequence[Standing]) -> list[Group]:
    groups = []
    for exercise in key.checked:
        # A scored exercise adds the student's own score to the mistake's message.
        known = sorted((mistake.message for mistake in exercise.mistakes), key=len, reverse=True)
        made = defaultdict(list)
        for standing, outcome in _outcomes(standings, exercise.name):
            if outcome.status == "mistake":
                text = outcome.message
                made[next(filter(text.startswith, known), text)].append(standing)
        groups += [Group(exercise, message, "", students) for message, students in made.items()]
    return _largest_first(groups)


def shared_errors(key: Key, standings: Sequence[Standing]) -> list[Group]:
    """Wrong answers that several students gave, and that no known mistake explains."""
    groups: dict[tuple[str, str], Group] = {}
    for exercise in key.checked:
        for standing, outcome in _outcomes(standings, exercise.name):
            if outcome.status == "wrong":
                first = Group(exercise, outcome.message, outcome.code, [])
                groups.setdefault((exercise.name, outcome.sketch), first).students.append(standing)
    return _largest_first([group for group in groups.values() if len(group.students) > 1])


def _own_ids(standing: Standing) -> set[str]:
    known = {standing.id, *standing.identifiers.values()}
    return {fold(form).lstrip("0") for text in known for form in (text, text.partition("@")[0])}


def _list(standings: Sequence[Standing], most: int = 5) -> str:
    more = f" and {len(standings) - most} more" if len(standings) > most else ""
    return ", ".join(standing.label for standing in standings[:most]) + more


def _id_facts(standings: Sequence[Standing]) -> Iterator[str]:
    typed_by = defaultdict(list)
    for standing in standings:
        if standing.record and standing.record.typed_id:
            typed_by[standing.record.typed_id].append(standing)
    owners = {known: standing for standing in standings for known in _own_ids(standing)}
    for typed, students in typed_by.items():
        if len(students) > 1:
            yield f"{len(students)} submissions use the id “{typed}”: {_list(students)}."
        plain = fold(typed).lstrip("0")
        for standing in students:
            if plain in _own_ids(standing):
                continue
            if plain in owners:
                yield f"{standing.label} typed “{typed}”, the id of {owners[plain].label}."
            elif {"id", "username", "email"} & set(standing.identifiers):
                yield f"{standing.label} typed “{typed}”, which is none of their known ids."


def _variant_facts(exercise: Exercise, standings: Sequence[Standing]) -> Iterator[str]:
    pairs = list(_outcomes(standings, exercise.name))
    numbers = np.array([outcome.due_number for _, outcome in pairs], dtype=float)
    by_sketch = defaultdict(list)
    for standing, outcome in pairs:
        by_sketch[outcome.due_sketch].append(standing)
    for standing, outcome in pairs:
        if outcome.status != "wrong":
            continue
        if outcome.number is None:
            fitting = by_sketch.get(outcome.sketch, [])
        else:
            fitting = [pairs[i][0] for i in np.flatnonzero(agree(outcome.number, numbers, {}))]
        if others := [other for other in fitting if other is not standing]:
            yield (
                f"The answer of {standing.label} to `{exercise.name}` is wrong for their own "
                f"sample, and right for that of {_list(others)}."
            )


def personal_facts(key: Key, standings: Sequence[Standing]) -> list[str]:
    """Observations, not verdicts: in a large class, rounded numbers also agree by chance."""
    facts = list(_id_facts(standings))
    for exercise in key.checked:
        if not exercise.rule.few_values:
            facts += _variant_facts(exercise, standings)
    return facts
