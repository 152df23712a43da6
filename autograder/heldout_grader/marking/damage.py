"""Say what was put right in a submitted notebook."""

from collections import Counter
from itertools import pairwise

from heldout_grader.answers.key import Key
from heldout_grader.marking.matching import Cell
from heldout_grader.marking.verdicts import Marked
from heldout_grader.roles import Role
from heldout_grader.submission.reading import Submitted


def describe_damage(submitted: Submitted, cells: list[Cell], key: Key) -> list[str]:
    notes = list(submitted.repairs)
    ids = Counter(name for cell in submitted.cells for name in set(cell.ids))
    lesson_cells = [
        cell for cell in key.cells if cell.role in {Role.ANSWER, Role.CHECK, Role.WRITTEN}
    ]
    if not submitted.repairs and not any(ids[cell.id] for cell in lesson_cells):
        notes.append("Cell metadata was missing, so cells were recognised by their contents.")
    if copied := [cell.exercise for cell in lesson_cells if ids[cell.id] > 1]:
        notes.append(f"Duplicated cells were merged for {', '.join(dict.fromkeys(copied))}.")
    landmarks = [
        (cell.role, cell.exercise) for cell in cells if cell.role in {Role.ANSWER, Role.CHECK}
    ]
    paired = set(pairwise(landmarks))
    astray = [
        e.name for e in key.checked if ((Role.ANSWER, e.name), (Role.CHECK, e.name)) not in paired
    ]
    if astray:
        notes.append(
            f"The answer or check cell was missing, edited or moved for {', '.join(astray)}."
        )
    return notes


def note_version(marked: Marked, submitted: Submitted, key: Key) -> None:
    if submitted.built_with and submitted.built_with[1] != key.id:
        seen = {cell.source for cell in submitted.cells}
        alike = all(c.source in seen for c in key.cells if c.role in {Role.PROMPT, Role.WORKED})
        (marked.repairs if alike or marked.complete else marked.troubles).append(
            "The notebook was made from another version of the lesson than the one it is marked by."
        )
