"""How far a student has come in each notebook of their folder, for the welcome page."""

from pathlib import Path
from urllib.parse import quote

from heldout_grader.answers.key import Key
from heldout_grader.authoring.welcome import Standing
from heldout_grader.errors import UserError
from heldout_grader.lab.repairing import ANSWERS, is_outdated, own_key
from heldout_grader.roles import Role
from heldout_grader.student.saved import Saved, read_saved
from heldout_grader.student.session import DONE


def _next_cell(saved: Saved, key: Key, answered: set[str]) -> str:
    """The first unfinished question from the furthest one tried, or else the first of all."""
    names = [exercise.name for exercise in key.exercises]
    furthest = max((names.index(name) for name in answered), default=0)
    finished = {name for name, status in saved.statuses.items() if status in DONE}
    finished |= answered & {exercise.name for exercise in key.written}
    unfinished = [name for name in names[furthest:] + names[:furthest] if name not in finished]
    prompts = {cell.exercise: cell.id for cell in key.cells if cell.role == Role.PROMPT}
    return prompts[unfinished[0]] if unfinished else ""


def standing(path: Path) -> Standing | None:
    """None for a notebook that is missing, unreadable or without exercises."""
    if not (saved := read_saved(path)) or not saved.lesson:
        return None
    try:
        key = own_key(saved)
    except UserError:
        return None
    answered = {c.exercise for c in key.cells if c.role in ANSWERS and saved.has_answer(c, key)}
    cell = _next_cell(saved, key, answered)
    return Standing(
        right=sum(saved.statuses.get(exercise.name) in DONE for exercise in key.checked),
        checked=len(key.checked),
        unwritten=sum(exercise.name not in answered for exercise in key.written),
        resume=quote(path.name) + (f"#cell-id={cell}" if cell else ""),
        worked_at=path.stat().st_mtime if answered else 0.0,
        outdated=not saved.packed and is_outdated(key),
    )
