"""The term: one row for each student, although each download may name them differently."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from heldout_grader.answers.key import Key
from heldout_grader.classroom.grading.standings import Standing
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.students import Student, match


@dataclass(frozen=True)
class Graded:
    """A lesson as it stands. `key` is without the exercises that were dropped."""

    assignment: Assignment
    key: Key
    standings: Sequence[Standing]

    @property
    def name(self) -> str:
        return self.key.lesson

    @property
    def maximum(self) -> float:
        return self.key.max_total


@dataclass
class Person:
    """`standings` and `excused` go by lesson. A `doubtful` row may be another row's student."""

    student: Student
    standings: dict[str, Standing] = field(default_factory=dict)
    excused: set[str] = field(default_factory=set)
    doubtful: bool = False

    def add(self, lesson: str, standing: Standing) -> None:
        self.standings[lesson] = standing
        known = self.student
        identifiers = {**standing.for_the_term().identifiers, **known.identifiers}
        named = [each.name for each in (known, standing) if each.name not in ("", each.id)]
        name = max(named, key=lambda name: " " in name, default=known.name)
        self.student = Student(known.id, name, identifiers)

    def percent(self, lesson: Graded) -> float | None:
        """Nothing handed in is 0. Work that could not be read has no score."""
        standing = self.standings.get(lesson.name)
        if not standing or not standing.record:
            return 0
        return None if standing.total is None else 100 * standing.total / lesson.maximum

    def average(self, lessons: Sequence[Graded], drop: int) -> tuple[float | None, list[str]]:
        """The mean percentage, and the lessons dropped from it. None while any is in doubt."""
        due = {e.name: self.percent(e) for e in lessons if e.maximum and e.name not in self.excused}
        known = {name: percent for name, percent in due.items() if percent is not None}
        if self.doubtful or not due or len(known) < len(due):
            return None, []
        dropped = sorted(known, key=known.__getitem__)[: min(drop, len(known) - 1)]
        return statistics.fmean(p for name, p in known.items() if name not in dropped), dropped


def _in_section(standing: Standing) -> tuple[object, ...]:
    section = PurePath(standing.record.source).stem if standing.record else ""
    return section, standing.name, *sorted(standing.for_the_term().identifiers.items())


def _detail(lesson: Graded) -> float:
    return statistics.fmean(len(each.for_the_term().identifiers) for each in lesson.standings)


def people_of(
    lessons: Sequence[Graded], listed: Sequence[Student] = ()
) -> tuple[list[Person], list[str]]:
    """Those who are `listed` come first, in their order. The notes name every doubt."""
    people = [Person(student.for_the_term()) for student in listed]
    by_section: dict[tuple[object, ...], list[int]] = defaultdict(list)
    notes = []
    # The lessons that know most about each student go first, and link those that know less.
    for lesson in sorted(lessons, key=_detail, reverse=True):
        found = match([s.for_the_term() for s in lesson.standings], [p.student for p in people])
        notes += [f"{lesson.name}: {note}" for note in found.notes]
        newcomers = []
        for index, standing in enumerate(lesson.standings):
            options = found.ambiguous.get(index, [])
            # Namesakes in different sections are told apart by the download that each came in.
            same = [n for n in by_section[_in_section(standing)] if n in options]
            number = found.pairs.get(index, same[0] if len(same) == 1 else None)
            if number is None or lesson.name in people[number].standings:
                number = len(people)
                people.append(Person(standing.for_the_term(), doubtful=bool(options)))
                for other in options:
                    people[other].doubtful = True
                if options:
                    choices = " or ".join(people[other].student.label for other in options)
                    notes.append(f"{lesson.name}: {standing.label} may be {choices}.")
            people[number].add(lesson.name, standing)
            newcomers.append((_in_section(standing), number))
        for section, number in newcomers:
            if number not in by_section[section]:
                by_section[section].append(number)
    return people, notes
