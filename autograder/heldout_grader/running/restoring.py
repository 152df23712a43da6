"""Put back the lesson's version of worked cells that a student deleted, edited or broke."""

from collections.abc import Collection, Iterator

from heldout_grader.answers.key import Key, LessonCell
from heldout_grader.running.flow import flow_of
from heldout_grader.running.repair import Cell


def _damaged(cells: list[Cell], key: Key, failed: Collection[int]) -> list[LessonCell]:
    """A cell that was only split, merged or added to still has all its statements run."""
    sound = {
        statement
        for index, cell in enumerate(cells)
        if cell.role == "worked" or (cell.is_students_code and index not in failed)
        for statement in flow_of(cell.source).shape
    }
    worked = (cell for cell in key.cells if cell.role == "worked")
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
        restored.insert(place, Cell("worked", lesson.source, lesson))
    return restored


def restorations(cells: list[Cell], key: Key, failed: Collection[int]) -> Iterator[list[Cell]]:
    """First with the deleted and broken cells, and then also with those edited but working."""
    damaged = _damaged(cells, key, failed)
    working = {cell.lesson.id for n, cell in enumerate(cells) if cell.lesson and n not in failed}
    lost = [cell for cell in damaged if cell.id not in working]
    if lost:
        yield _with_restored(cells, key, lost)
    if lost != damaged:
        yield _with_restored(cells, key, damaged)
