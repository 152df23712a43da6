"""What a student calls in a lesson: `check`, `hint` and `progress`."""

import hashlib
import os
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from heldout_grader import course
from heldout_grader.answers.capture import capture
from heldout_grader.answers.judge import Verdict, judge
from heldout_grader.answers.key import Exercise, Key, find_key
from heldout_grader.answers.problems import describe_error
from heldout_grader.errors import UserError
from heldout_grader.student.notices import show_notice, show_progress


class NotRight(AssertionError):
    """Raised only under nbgrader, where a test cell must fail in order to score nothing."""


@dataclass
class _Session:
    key: Key | None = None
    trouble: str = "Run the first code cell of the lesson, then try again."
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    hints_taken: Counter[str] = field(default_factory=Counter)


_session = _Session()


def _in_batch() -> bool:
    """In a grading worker, answers are judged outside the process and these calls do nothing."""
    return "HELDOUT_WORKER" in os.environ


def _under_nbgrader() -> bool:
    """Whether nbgrader is autograding or validating the notebook."""
    return "NBGRADER_EXECUTION" in os.environ


def _namespace() -> dict[str, Any]:
    import __main__

    return vars(__main__)


def start(lesson: str, key: str, packed: str = "") -> None:
    """Load the key that this notebook was built with."""
    global _session
    if _in_batch():
        return
    here = Path.cwd()
    _session = _Session()
    try:
        if os.environ.get("NBGRADER_EXECUTION") == "autograde":
            # nbgrader runs a notebook three folders below the course, which holds the keys.
            found = find_key(lesson, key, [*here.parents[2:3], *course.KEY_FOLDERS])
        elif packed:
            found = Key.from_text(packed)
        else:
            found = find_key(lesson, key, [here, *here.parents[:1], *course.KEY_FOLDERS])
        found.require_same_data()
        _session.key = found
    except UserError as error:
        _session.trouble = str(error)
        show_notice("broken", str(error))


def _exercise(name: object) -> Exercise:
    if _session.key is None:
        raise UserError(_session.trouble)
    for exercise in _session.key.exercises:
        if isinstance(name, str) and exercise.name == name:
            return exercise
    names = ", ".join(f"`{exercise.name}`" for exercise in _session.key.checked)
    raise UserError(f"Give the name of an exercise, in quotes. This lesson has {names}.")


def _judge_now(exercise: Exercise) -> Verdict:
    namespace = _namespace()
    answer = capture(namespace.get(exercise.name), exercise.kind, exercise.probe, namespace)
    _session.verdicts[exercise.name] = verdict = judge(exercise, answer)
    return verdict


def _advice(exercise: Exercise, verdict: Verdict) -> str:
    if verdict.status not in {"wrong", "mistake"}:
        return ""
    for name in exercise.needs:
        earlier = _session.verdicts.get(name)
        if earlier and earlier.status not in {"right", "unmarked"}:
            return f" This builds on `{name}`, which is not right yet: start there."
    if verdict.status == "wrong" and _session.hints_taken[exercise.name] < len(exercise.hints):
        return f' For a nudge, run `hint("{exercise.name}")`.'
    return ""


def check(name: str) -> float | None:
    """Say whether the variable called `name` answers its exercise."""
    if _in_batch():
        return None
    try:
        exercise = _exercise(name)
        if exercise.kind == "written":
            raise UserError("Written answers are read by your instructor, not by `check`.")
        verdict = _judge_now(exercise)
    except Exception as error:
        if _under_nbgrader():
            raise
        ours = f"This is a fault in the checker, not in your answer: {describe_error(error)}"
        show_notice("broken", str(error) if isinstance(error, UserError) else ours)
        return None
    if _under_nbgrader():
        if verdict.status == "unmarked":
            return None
        if not verdict.score:
            raise NotRight(verdict.message)
        return float(verdict.score)
    show_notice(verdict.status, verdict.message + _advice(exercise, verdict))
    return None


def hint(name: str) -> None:
    """Show one more hint for an exercise each time it is called."""
    if _in_batch():
        return
    try:
        hints = _exercise(name).hints
    except UserError as error:
        show_notice("broken", str(error))
        return
    _session.hints_taken[name] = taken = min(_session.hints_taken[name] + 1, len(hints))
    if not hints:
        show_notice("hint", "This exercise has no hints.")
    for number, text in enumerate(hints[:taken], start=1):
        again = " Run this again for another." if number == taken < len(hints) else ""
        show_notice("hint", text + again, heading=f"Hint {number} of {len(hints)}")


def progress() -> None:
    """Show how every exercise stands."""
    if _in_batch() or _under_nbgrader():
        return
    if _session.key is None:
        show_notice("broken", _session.trouble)
        return
    rows = []
    for exercise in _session.key.checked:
        # A right answer stays right when its variable is used again for something else.
        earlier = _session.verdicts.get(exercise.name)
        keep = earlier and earlier.status == "right" and exercise.kind != "choice"
        rows.append((exercise, earlier if earlier and keep else _judge_now(exercise)))
    show_progress(rows, _session.key.written)


def tidy_id(student_id: object) -> str:
    return unicodedata.normalize("NFKC", str(student_id)).strip().casefold()


def seed_of(student_id: object) -> int:
    return int.from_bytes(hashlib.sha256(tidy_id(student_id).encode()).digest()[:4]) // 2


def personal_seed(student_id: object) -> int:
    """The seed of a student's own sample. Case and surrounding spaces make no difference."""
    if not tidy_id(student_id) and not _in_batch():
        show_notice("blank", "Type your student id between the quotes, then run this cell again.")
    return seed_of(student_id)
