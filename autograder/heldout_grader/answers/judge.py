"""Judge plain data against a key. One judge serves JupyterLab, batch grading and nbgrader."""

from contextlib import suppress
from dataclasses import dataclass
from random import Random

from heldout_grader.answers.key import Exercise, Plain
from heldout_grader.answers.problems import Problem
from heldout_grader.answers.slips import UNEXPLAINED, explanation, gist
from heldout_grader.answers.wording import WORDING

# The values may be right, but they were not come by as asked.
UNEARNED = {"outside", "outside_raised", "unseen"}
# The statuses of an answer that was attempted, and fell short.
LOST = {"wrong", "mistake"}
BLANK: Plain = {"problem": "blank", "details": {}}
# What malformed data from a student's process can raise on its way through a comparison.
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError)


@dataclass(frozen=True)
class Verdict:
    """`status` is right, blank, mistake (a known one), wrong, or unmarked (only form was checked).

    Messages mark code with backticks, and never hold the expected value.
    """

    status: str
    score: float
    message: str


def for_grading(exercise: Exercise, secret: str) -> Exercise:
    """The exercise with probes that `secret` chooses. Capture with its probe, and judge with it."""
    return exercise.rule.afresh(exercise, Random(f"{secret} {exercise.name}"))


def _raise_if_unread(answer: Plain) -> None:
    if "problem" in answer:
        if answer["problem"] not in WORDING:
            raise ValueError("unknown problem")
        raise Problem(answer["problem"], **answer["details"])


def same_answer(exercise: Exercise, answer: Plain, other: Plain) -> bool:
    """Whether `answer` would pass if `other` were the reference."""
    if "problem" in answer or "problem" in other:
        return answer == other
    try:
        exercise.rule.compare(answer, other, exercise.rules)
    except (Problem, *MALFORMED):
        return False
    return True


def _assess(exercise: Exercise, answer: Plain) -> tuple[float, Problem | None]:
    """The share of the marks earned, and the first problem if there is one."""
    try:
        _raise_if_unread(answer)
        if exercise.reference is None:
            exercise.rule.check_form(answer, exercise.rules)
        elif exercise.rule.score:
            return exercise.rule.score(answer, exercise.rules)
        else:
            exercise.rule.compare(answer, exercise.reference, exercise.rules)
    except Problem as problem:
        return 0.0, problem
    except MALFORMED:
        return 0.0, Problem("unreadable", error="its contents are not of the expected kind")
    return 1.0, None


def judge(exercise: Exercise, answer: Plain) -> Verdict:
    share, problem = _assess(exercise, answer)
    is_unearned = problem and problem.code in UNEARNED
    if (
        problem
        and not is_unearned
        and any(same_answer(exercise, answer, other) for other in exercise.accepted)
    ):
        share, problem = 1.0, None
    if problem is None and exercise.reference is None:
        message = f"`{exercise.name}` has the right form. It is marked after you hand it in."
        return Verdict("unmarked", 0.0, message)
    score = round(share * exercise.points, 4)
    if problem is None:
        return Verdict("right", score, f"`{exercise.name}` is right.")
    sentence = problem.sentence(exercise.name)
    if problem.code == "blank":
        return Verdict("blank", 0.0, sentence)
    for mistake in exercise.mistakes:
        if same_answer(exercise, answer, mistake.answer):
            if is_unearned and _assess(exercise, mistake.answer)[0]:
                break
            scored = f" {sentence}" if problem.code == "threshold" else ""
            return Verdict("mistake", score, mistake.message + scored)
    if problem.code in UNEXPLAINED and exercise.slips and exercise.rule.numbers_in:
        with suppress(*MALFORMED):
            found = gist(exercise.rule.numbers_in(answer))
            sentence += explanation(exercise.slips, found)
    return Verdict("wrong", score, sentence)


def is_unexplained(exercise: Exercise, answer: Plain) -> bool:
    """Whether the answer is wrong, and its verdict would not say why."""
    _, problem = _assess(exercise, answer)
    if not problem or problem.code not in UNEXPLAINED:
        return False
    return judge(exercise, answer).message == problem.sentence(exercise.name)
