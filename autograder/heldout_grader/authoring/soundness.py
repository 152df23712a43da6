"""Faults of an exercise that show in its key alone."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from heldout_grader.answers.judge import judge
from heldout_grader.answers.key import Exercise, Plain
from heldout_grader.answers.numbers import FEWEST_DIGITS, MOST_DIGITS

WHEN_ROUNDED = "passes when rounded"


def _rounded(plain: Any, digits: int, is_typed: bool = False) -> Any:
    """An answer with its numbers and its tables' cells rounded, as a student may round them."""
    if isinstance(plain, dict):
        return {
            name: _rounded(part, digits, is_typed or name in {"number", "columns"})
            for name, part in plain.items()
        }
    if isinstance(plain, list):
        return [_rounded(part, digits, is_typed) for part in plain]
    return float(f"{plain:.{digits}g}") if is_typed and isinstance(plain, float) else plain


def passes_when_rounded(exercise: Exercise, answer: Plain, fewest: int | None = None) -> bool:
    """Whether some rounding of `answer` is right, if `fewest` significant digits are enough."""
    fewest = fewest or exercise.rules.get("digits", FEWEST_DIGITS)
    bare = replace(exercise, mistakes=[], rules=exercise.rules | {"digits": fewest})
    roundings = (_rounded(answer, digits) for digits in range(fewest, MOST_DIGITS))
    return any(judge(bare, rounded).status == "right" for rounded in roundings)


def _passing_when_rounded(exercise: Exercise) -> Iterator[str]:
    for mistake in exercise.mistakes:
        answer = mistake.answer
        if judge(exercise, answer).status != "right" and passes_when_rounded(exercise, answer):
            enough = next(
                n for n in count(FEWEST_DIGITS) if not passes_when_rounded(exercise, answer, n)
            )
            yield (
                f"`{exercise.name}`: the mistake '{mistake.message[:60]}' {WHEN_ROUNDED}. Ask "
                f"a question that sets it further from the answer, or pass `digits={enough}` and "
                "say so in the prompt."
            )


def unsound(exercise: Exercise) -> Iterator[str]:
    """A sentence for each way in which a wrong answer would pass, or a right method fall short."""
    if not exercise.rule.score:
        yield from _passing_when_rounded(exercise)
        return
    # It is accepted to the last digit, but a student's own version of it would not be.
    for answer in exercise.accepted:
        verdict = judge(replace(exercise, accepted=[], mistakes=[]), answer)
        yield f"`{exercise.name}`: an `also` falls short of the targets: {verdict.message}"
