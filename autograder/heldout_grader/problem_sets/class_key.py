"""One key for a whole class: the cells that all share, and each proven variant's exercises."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from heldout_grader.answers.key import Exercise, Key, LessonCell
from heldout_grader.authoring.build import build_key
from heldout_grader.authoring.derive import NUMBERED_HEADING, setup_source
from heldout_grader.errors import UserError
from heldout_grader.marking.workers import Workers
from heldout_grader.problem_sets.proving import Proven
from heldout_grader.roles import Role
from heldout_grader.texts import digest

SIGN_IN = """\
from heldout_grader.student import question, sign_in

# Type your own student id between the quotes. Then run all cells, to see your questions.
STUDENT_ID = ""
sign_in(STUDENT_ID)"""
# A key's id begins with this much of its salt, so a notebook's id says which deal it came from.
DEAL = 6


def is_of_another_deal(key: Key, built_with: tuple[str, str] | None) -> bool:
    """Whether a notebook of this problem set asks other questions than the key answers."""
    lesson, key_id = built_with or ("", "")
    return bool(key.variants) and lesson == key.lesson and key_id[:DEAL] != key.id[:DEAL]


def _shared_cells(key: Key) -> Iterator[LessonCell]:
    """A prompt keeps its heading, and the rest of it is shown by `question`."""
    for cell in key.cells:
        if cell.role == Role.PROMPT:
            yield replace(cell, source=_split(cell)[0])
            name = cell.exercise
            yield LessonCell(f"{name}-question", Role.QUESTION, f'question("{name}")', name)
        elif cell.role == Role.SETUP:
            yield replace(cell, source="")
            yield LessonCell("heldout-seed", Role.SEED, SIGN_IN)
        else:
            yield cell


def _split(prompt: LessonCell) -> tuple[str, str]:
    end = list(NUMBERED_HEADING.finditer(prompt.source))[-1].end()
    return prompt.source[:end], prompt.source[end:].strip()


def _exercises(proven: Proven) -> list[Exercise]:
    questions = {c.exercise: _split(c)[1] for c in proven.key.cells if c.role == Role.PROMPT}
    parts = proven.variant.parts
    for exercise in proven.key.exercises:
        if apart := [name for name in exercise.needs if parts[name] != parts[exercise.name]]:
            raise UserError(
                f"`{exercise.name}` needs `{apart[0]}`, but a draw cell stands between them. Parts "
                "are dealt out separately, so an exercise can build only on its own part."
            )
    return [
        replace(e, question=questions[e.name], part=parts[e.name]) for e in proven.key.exercises
    ]


def _require_same_notebook(pool: Sequence[Proven]) -> None:
    first = list(_shared_cells(pool[0].key))
    for proven in pool[1:]:
        for ours, theirs in zip(first, _shared_cells(proven.key), strict=True):
            if ours != theirs:
                raise UserError(
                    f"The heading, points or starter of `{ours.exercise}` depend on the draw, but "
                    "the class shares one notebook. Keep blanks to the text below the heading."
                )


def class_key(pool: Sequence[Proven], salt: str, workers: Workers) -> Key:
    """`salt` decides which student is dealt which variant of each part."""
    _require_same_notebook(pool)
    # Only this fuller run learns what the worked cells change, and which files students need.
    key = build_key(pool[0].variant.master, workers)
    key_id = salt[:DEAL] + digest(repr([proven.key.id for proven in pool]), DEAL)
    variants = list(map(_exercises, pool))
    cells = list(_shared_cells(key))
    key = replace(key, id=key_id, exercises=variants[0], cells=cells, variants=variants, salt=salt)
    return key.with_source(Role.SETUP, lambda _: setup_source(key.lesson, key_id))
