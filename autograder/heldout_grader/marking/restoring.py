"""Other ways to run a notebook, in which the worked cells do what the lesson meant them to."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace

from heldout_grader.analysis.flow import flow_of
from heldout_grader.answers.key import Key, LessonCell
from heldout_grader.marking.matching import Cell
from heldout_grader.roles import Role

SEEDING = re.compile(r"\b(seed|default_rng|RandomState)\(")
DRAWING = re.compile(r"random|rng|sample|shuffle|split|rvs|strip|swarm")


def _damaged(cells: list[Cell], key: Key, failed: Collection[int]) -> list[LessonCell]:
    """A cell that was only split, merged or added to still has all its statements run."""
    sound = {
        statement
        for index, cell in enumerate(cells)
        if cell.role == Role.WORKED or (cell.is_students_code and index not in failed)
        for statement in flow_of(cell.source).shape
    }
    worked = (cell for cell in key.cells if cell.role == Role.WORKED)
    return [cell for cell in worked if not sound.issuperset(flow_of(cell.source).shape)]


def _with_restored(cells: list[Cell], key: Key, damaged: list[LessonCell]) -> list[Cell]:
    """Each goes after what is left of it, or else after the nearest lesson cell before it."""
    order = {cell.id: position for position, cell in enumerate(key.cells)}
    restored = list(cells)
    for lesson in damaged:
        earlier = [
            (order[cell.lesson.id], after)
            for after, cell in enumerate(restored, 1)
            if cell.lesson and order[cell.lesson.id] <= order[lesson.id]
        ]
        _, place = max(earlier, default=(0, 0))
        restored.insert(place, Cell(Role.WORKED, lesson.source, lesson))
    return restored


def _repeats(cells: list[Cell], key: Key) -> set[int]:
    """Copies of a worked or answer cell, perhaps added to, beyond as many as the lesson has."""
    allowed = Counter(flow_of(cell.source).shape for cell in key.cells if cell.role == Role.WORKED)
    seen: Counter[tuple[str, ...]] = Counter()
    found = set()
    for index, cell in enumerate(cells):
        shape = flow_of(cell.source).shape if cell.is_run else ()
        scratch = cell.role == Role.CODE and not cell.lesson
        if seen[shape] >= max(allowed[shape], 1) or (scratch and seen[shape[:-1]]):
            found.add(index)
        if shape and cell.lesson:
            seen[shape] += 1
    return found


def _stray_draws(cells: list[Cell], key: Key) -> set[int]:
    """Scratch cells that may have taken numbers from a generator which the lesson seeded."""
    if not any(SEEDING.search(c.source) for c in key.cells if c.role in {Role.WORKED, Role.SEED}):
        return set()
    needed = {exercise.name for exercise in key.checked}
    found = set()
    for index, cell in reversed(list(enumerate(cells))):
        flow = flow_of(cell.source if cell.is_run else "")
        scratch = cell.role == Role.CODE and not cell.lesson and needed.isdisjoint(flow.binds)
        if scratch and DRAWING.search(cell.source):
            found.add(index)
        elif not (scratch and needed.isdisjoint(flow.touches)):
            needed |= flow.reads
    return found


def _without(cells: list[Cell], indexes: Collection[int]) -> list[Cell]:
    return [
        replace(cell, role=Role.ASIDE if cell.is_students_code else Role.OURS)
        if n in indexes
        else cell
        for n, cell in enumerate(cells)
    ]


def restorations(cells: list[Cell], key: Key, failed: Collection[int]) -> Iterator[list[Cell]]:
    """With the deleted and broken cells back, then also those edited but working, and then without
    the cells that may have upset them.
    """
    outdated = {index for index, cell in enumerate(cells) if cell.outdated}
    current = _without(cells, outdated)
    damaged = _damaged(current, key, failed)
    working = {cell.lesson.id for n, cell in enumerate(cells) if cell.lesson and n not in failed}
    lost = [cell for cell in damaged if cell.id not in working]
    if lost or outdated:
        yield _with_restored(current, key, lost)
    if lost != damaged:
        yield _with_restored(current, key, damaged)
    if upsetting := _repeats(cells, key) | _stray_draws(cells, key):
        yield _with_restored(_without(current, upsetting), key, lost)
