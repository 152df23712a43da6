"""What is recorded of each exercise in a marked notebook."""

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from heldout_grader.analysis.flow import flow_of
from heldout_grader.answers.judge import LOST
from heldout_grader.answers.key import Exercise, Key, Plain
from heldout_grader.classroom.grading.traits import traits_of
from heldout_grader.classroom.grading.work import Piece, Work, pieces_of
from heldout_grader.classroom.store.records import Outcome
from heldout_grader.marking.verdicts import Marked
from heldout_grader.roles import Role
from heldout_grader.texts import digest

LONGEST_EXAMPLE = 1500
SHORTEST_ANSWER = 8  # words
NO_RESPONSE = "No response."


def _floats(data: Any) -> Iterator[float]:
    waiting = [data]
    while waiting:
        item = waiting.pop()
        if isinstance(item, float):
            yield item
        elif isinstance(item, list | dict):
            waiting.extend(item.values() if isinstance(item, dict) else item)


def _sketch(answer: Plain) -> str:
    """The same for answers that hold the same numbers to three digits, however they are named."""
    numbers = sorted({f"{number:.3g}" for number in _floats(answer)})
    return digest(json.dumps(numbers or answer))


def _number(answer: Plain) -> float | None:
    number = answer.get("number")
    return number if isinstance(number, float) and math.isfinite(number) else None


def _stray_text(work: Work) -> list[Piece]:
    """The student's own prose outside any written exercise, which may be an answer to one."""
    return [
        piece
        for pieces in work.values()
        for piece in pieces
        if not (piece.code or piece.replaces)
        and (piece.images or len(piece.source.split()) >= SHORTEST_ANSWER)
    ]


def misplaced_answers(work: Work, key: Key) -> list[str]:
    empty = [exercise.name for exercise in key.written if not pieces_of(work, key, exercise.name)]
    if not empty or not _stray_text(work):
        return []
    return [f"No answer stands under {', '.join(empty)}, but text elsewhere may be one."]


def _signs(outcome: Outcome, exercise: Exercise, code: list[str], personal: bool) -> list[str]:
    """A known mistake is itself. Any other is known by its code, and by a value that all share."""
    if outcome.status == "mistake":
        return [digest(known_mistake(exercise, outcome))]
    shapes = [statement for source in code for statement in flow_of(source).shape]
    by_code = [digest(repr(shapes))] if shapes else []
    return by_code if personal and by_code else [outcome.sketch, *by_code]


def known_mistake(exercise: Exercise, outcome: Outcome) -> str:
    """A scored exercise adds the student's own score to the mistake's message."""
    known = sorted((mistake.message for mistake in exercise.mistakes), key=len, reverse=True)
    return next(filter(outcome.message.startswith, known), outcome.message)


def outcome_of(exercise: Exercise, marked: Marked, work: Work, key: Key, personal: bool) -> Outcome:
    pieces = pieces_of(work, key, exercise.name)
    code = [piece.source for piece in pieces if piece.code]
    given = (
        *(cell.source for cell in key.cells if cell.role != Role.SETUP),
        *(text for e in key.exercises for text in (e.solution, e.question, *e.hints)),
    )
    traits = traits_of(code, [piece.source for piece in pieces if not piece.code], given)
    if exercise.rule.by_hand:
        pieces = pieces or _stray_text(work)
        if not pieces:
            return Outcome("blank", 0.0, NO_RESPONSE)
        contents = [content for piece in pieces for content in (piece.source, *piece.images)]
        return Outcome("written", None, sketch=digest(repr(contents)), traits=traits)
    verdict, answer = marked.verdicts[exercise.name], marked.answers[exercise.name]
    follows = marked.followed.get(exercise.name, [])
    outcome = Outcome(
        verdict.status, verdict.score, verdict.message, follows=follows, traits=traits
    )
    if verdict.status == "wrong":
        sketch = digest(verdict.message) if "problem" in answer else _sketch(answer)
        outcome = replace(outcome, sketch=sketch, number=_number(answer))
    if verdict.status in LOST:
        signs = _signs(outcome, exercise, code, personal)
        outcome = replace(outcome, signs=signs, code="\n".join(code)[:LONGEST_EXAMPLE])
    if personal and exercise.reference:
        due = exercise.reference
        outcome = replace(outcome, due_sketch=_sketch(due), due_number=_number(due))
    return outcome
