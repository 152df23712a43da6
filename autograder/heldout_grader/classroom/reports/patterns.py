"""What a class's answers have in common: successes, mistakes, shared errors and shared numbers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from heldout_grader.answers.key import Exercise, Key
from heldout_grader.answers.numbers import agree
from heldout_grader.classroom.grading.outcomes import known_mistake
from heldout_grader.classroom.grading.own_key import TYPED_KINDS, plain_id, spellings
from heldout_grader.classroom.grading.rulings import groups_of
from heldout_grader.classroom.grading.standings import Standing, one_for_each_work
from heldout_grader.classroom.reports.questions import questions_of
from heldout_grader.classroom.store.records import Outcome
from heldout_grader.texts import first_few


@dataclass(frozen=True)
class Pattern:
    """Students who went wrong in one way. The question and the code are the first one's."""

    exercise: Exercise
    question: Markup
    message: str
    code: str
    students: list[Standing]
    out_of: int
    known: bool


def _outcomes(standings: Sequence[Standing], name: str) -> Iterator[tuple[Standing, Outcome]]:
    return ((each, each.outcomes[name]) for each in standings if name in each.outcomes)


def tally(exercise: Exercise, standings: Sequence[Standing]) -> Counter[str]:
    """By the marks that count, whoever gave them."""

    def state(standing: Standing) -> str:
        earned, outcome = standing.points[exercise.name], standing.outcomes.get(exercise.name)
        if earned is None:
            return "written"
        if earned:
            return "right" if earned >= exercise.points else "mistake"
        return "blank" if outcome and outcome.status == "blank" else "wrong"

    return Counter(map(state, standings))


def wrong_answers(whole: Key, key: Key, standings: Sequence[Standing]) -> list[Pattern]:
    """The commonest first, and none that was accepted. `key` has the exercises that count."""
    standings = one_for_each_work(standings)
    by_id, found = {standing.work_id: standing for standing in standings}, []
    for counted in key.checked:
        answered = [standing for standing, _ in _outcomes(standings, counted.name)]
        short = (s.record for s in answered if (s.points[counted.name] or 0) < counted.points)
        for group in groups_of(counted, filter(None, short)):
            record, outcome = group.members[0]
            own = whole.for_student(record.marked_id)
            exercise = own.by_name[counted.name]
            students = [by_id[member.id] for member, _ in group.members]
            asked, told = questions_of(own)[exercise.name], known_mistake(exercise, outcome)
            known = outcome.status == "mistake"
            found.append(
                Pattern(exercise, asked, told, outcome.code, students, len(answered), known)
            )
    return sorted(found, key=lambda pattern: -len(pattern.students))


def _list(standings: Sequence[Standing]) -> str:
    return first_few([standing.label for standing in standings])


def _id_facts(standings: Sequence[Standing]) -> Iterator[str]:
    typed_by = defaultdict(list)
    for standing in one_for_each_work(standings):
        if standing.record and standing.record.typed_id:
            typed_by[standing.record.typed_id].append(standing)
    owners = {known: standing for standing in standings for known in spellings(standing)}
    for typed, students in typed_by.items():
        if len(students) > 1:
            yield f"{len(students)} submissions use the id “{typed}”: {_list(students)}."
        plain = plain_id(typed)
        for standing in students:
            is_teammates = plain in owners and owners[plain].work_id == standing.work_id
            if is_teammates or plain in spellings(standing):
                continue
            if plain in owners:
                yield f"{standing.label} typed “{typed}”, the id of {owners[plain].label}."
            elif standing.identifiers.keys() & TYPED_KINDS:
                yield f"{standing.label} typed “{typed}”, which is none of their known ids."


def _variant_facts(exercise: Exercise, standings: Sequence[Standing]) -> Iterator[str]:
    pairs = list(_outcomes(one_for_each_work(standings), exercise.name))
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
