"""What a student calls in a lesson: `check`, `hint`, `solution` and `progress`."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from heldout_grader import course
from heldout_grader.answers.judge import Verdict
from heldout_grader.answers.key import Exercise, Key, find_key, notebooks_key, tidy_id
from heldout_grader.answers.problems import describe_error
from heldout_grader.errors import UserError
from heldout_grader.student import notices
from heldout_grader.student.notices import show_notice
from heldout_grader.student.older_pandas import behave_as_pandas_3
from heldout_grader.student.saved import this_notebook
from heldout_grader.student.session import DONE, RUN_ABOVE, UNTRIED, Session, drift_sentence
from heldout_grader.student.summary import show_progress
from heldout_grader.student.tracebacks import meaning, missing_name
from heldout_grader.texts import digest

RESTARTED = (
    "Python was restarted, or has only just started, so it has forgotten the cells above. Your "
    f"answers are safe. {RUN_ABOVE}"
)
AWAITS_ID = (
    "Type your student id between the quotes of `STUDENT_ID`, near the top, and run all cells. It "
    "chooses your questions."
)


class NotRight(AssertionError):
    """Raised only under nbgrader, where a test cell must fail in order to score nothing."""


_session: Session | None = None
_trouble = RESTARTED


def _in_batch() -> bool:
    """In a grading worker, answers are judged outside the process and these calls do nothing."""
    return "HELDOUT_WORKER" in os.environ


def _under_nbgrader() -> bool:
    """Whether nbgrader is autograding or validating the notebook."""
    return "NBGRADER_EXECUTION" in os.environ


def _namespace() -> dict[str, Any]:
    return vars(sys.modules["__main__"])


def _before_cell(info: Any) -> None:
    # A fault in the watching must not put a traceback of ours under the student's cell.
    with suppress(Exception):
        if _session:
            _session.runs.begin(getattr(info, "cell_id", None) or "", info.raw_cell)
            _session.footing.before(_session.runs[-1], _namespace())


def _after_cell(result: Any) -> None:
    error = result.error_before_exec or result.error_in_exec
    with suppress(Exception):
        if _session and _session.runs:
            if error:
                frames = traceback.walk_tb(error.__traceback__) if result.error_in_exec else []
                lines = (line for frame, line in frames if frame.f_globals is _namespace())
                _session.runs.fail(error, next(lines, 0))
            _session.footing.after(_session.runs[-1], _namespace())
        if error and (sentence := _explain(error, result.info.raw_cell)):
            show_notice("error", sentence)


def _explain(error: BaseException, source: str) -> str:
    if _session:
        return _session.explain(error, _session.runs[-1])
    if missing_name(error) and (saved := this_notebook(_namespace())) and saved.lesson:
        return _trouble
    return meaning(error, source, _namespace())


def watch(shell: Any) -> None:
    """Follow the cells that an IPython shell runs."""
    for event, callback in (("pre_run_cell", _before_cell), ("post_run_cell", _after_cell)):
        if callback not in shell.events.callbacks[event]:
            shell.events.register(event, callback)


def _load(lesson: str, key: str, packed: str) -> Key:
    here = Path.cwd()
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        # nbgrader runs a notebook three folders below the course, which holds the keys.
        return find_key(lesson, key, [*here.parents[2:3], *course.KEY_FOLDERS])
    return notebooks_key(lesson, key, packed, here)


def start(lesson: str, key: str, packed: str = "") -> None:
    """Load the key that this notebook was built with."""
    global _session, _trouble
    if _in_batch():
        return
    from IPython.core.getipython import get_ipython

    try:
        found = _load(lesson, key, packed)
        found.require_same_data()
    except UserError as error:
        _session, _trouble = None, str(error)
        show_notice("broken", _trouble)
        return
    behave_as_pandas_3()
    exec(found.preamble, _namespace())
    if not (_session and _session.key == found and _session.namespace is _namespace()):
        _session = Session(found, _namespace())
    if (shell := get_ipython()) and not _under_nbgrader():
        watch(shell)


def started() -> Session:
    if _session is None:
        raise UserError(_trouble)
    return _session


def _signed_in() -> Session:
    if started().key.awaits_id:
        raise UserError(AWAITS_ID)
    return started()


def _exercise(name: object, call: str) -> Exercise:
    exercises = _signed_in().key.by_name
    if isinstance(name, str) and name in exercises:
        return exercises[name]
    names = ", ".join(f"`{name}`" for name in exercises)
    example = f'`{call}("{next(iter(exercises))}")`'
    raise UserError(
        f"Give the name of an exercise, in quotes, as in {example}. This lesson has {names}."
    )


@contextmanager
def _without_traceback(heading: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        show_notice("broken", str(error), heading)
    except Exception as error:
        fault = f"This is a fault in the checker, not in your answer: {describe_error(error)}"
        show_notice("broken", fault, heading)


def _score_for_nbgrader(name: str) -> float | None:
    verdict = started().judge_value(_exercise(name, "check"))
    if verdict.status == "unmarked":
        return None
    if not verdict.score:
        raise NotRight(verdict.message)
    return float(verdict.score)


def _show_verdict(session: Session, exercise: Exercise, verdict: Verdict) -> None:
    message, folds = verdict.message, []
    if verdict.status in DONE:
        message = f"{message} {exercise.why}"
    elif verdict.status not in UNTRIED:
        if drift := session.drift(exercise):
            message = f"{drift_sentence(drift)} As things stand: {message}"
            folds.append(notices.original_cell(drift.cell.source))
        else:
            message = f"{message} {session.advice(exercise)}"
    if verdict.status != "right":
        folds += [notices.target_figure(exercise, verdict.status == "blank")]
        folds += [notices.hint_ladder(exercise, verdict.status not in UNTRIED)]
    record = session.record({exercise.name: verdict.status})
    show_notice(verdict.status, message.strip(), below="".join(folds), record=record)


def check(name: str = "") -> float | None:
    """Say whether the variable called `name` answers its exercise."""
    if _in_batch():
        return None
    if _under_nbgrader():
        return _score_for_nbgrader(name)
    with _without_traceback("Could not check"):
        session, exercise = started(), _exercise(name, "check")
        if exercise.rule.by_hand:
            raise UserError("Written answers are read by your instructor, not by `check`.")
        _show_verdict(session, exercise, session.check(exercise))
    return None


def hint(name: str = "") -> None:
    """Show one more hint for an exercise each time it is called."""
    if _in_batch():
        return
    with _without_traceback("No hint yet"):
        session, exercise = started(), _exercise(name, "hint")
        hints = exercise.hints
        session.hints_taken[name] = taken = min(session.hints_taken[name] + 1, len(hints))
        last = f" {notices.offer_of_solution(exercise)}".rstrip()
        if not hints:
            show_notice("hint", f"This exercise has no hints.{last}")
        for number, text in enumerate(hints[:taken], start=1):
            if number == taken:
                text += " Run this again for another." if taken < len(hints) else last
            show_notice("hint", text, heading=f"Hint {number} of {len(hints)}")


def _require_a_try(session: Session, exercise: Exercise) -> bool:
    """Whether the student already has it right."""
    name, saved = exercise.name, session.saved()
    if exercise.rule.by_hand:
        if saved and not saved.has_answer(session.homes[name], session.key):
            raise UserError("Write your own answer first, and save. Then run this again.")
        return False
    status = session.counted(exercise).status
    if status == "blank" and session.statuses.get(name, "blank") == "blank":
        raise UserError(f"Have a go at `{name}` first: any attempt will do. Then run this again.")
    return status == "right"


def solution(name: str = "") -> None:
    """Show the worked solution of an exercise that you have tried, or a model written answer."""
    if _in_batch() or _under_nbgrader():
        return
    with _without_traceback("No solution yet"):
        session, exercise = started(), _exercise(name, "solution")
        if not exercise.solution:
            show_notice("hint", "This copy of the lesson holds none.", "No solution")
            return
        if not _require_a_try(session, exercise):
            session.opened.add(name)
        notices.show_solution(exercise, session.record({}))


def progress() -> None:
    """Show how every exercise stands."""
    if _in_batch() or _under_nbgrader():
        return
    with _without_traceback("Could not check"):
        show_progress(_signed_in())


def seed_of(student_id: object) -> int:
    return int(digest(tidy_id(student_id), 8), 16) // 2


def personal_seed(student_id: object) -> int:
    """The seed of a student's own sample. Case and surrounding spaces make no difference."""
    if not tidy_id(student_id) and not _in_batch():
        show_notice("blank", "Type your student id between the quotes, then run this cell again.")
    return seed_of(student_id)
