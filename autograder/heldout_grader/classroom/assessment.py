"""Grades one student: chooses their file, marks it, and says what happened."""

import hashlib
import json
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from heldout_grader.answers.key import Exercise, Key, Plain
from heldout_grader.answers.problems import describe_error
from heldout_grader.authoring.derive import personal_key
from heldout_grader.classroom.folder import Assignment
from heldout_grader.classroom.intake import Candidate, Submission
from heldout_grader.classroom.records import Outcome, Record
from heldout_grader.classroom.work import Work, arrange, pieces_of
from heldout_grader.errors import UserError
from heldout_grader.running.marking import Marked, mark
from heldout_grader.running.reading import Submitted, Unreadable, read_submission
from heldout_grader.running.repair import repair
from heldout_grader.running.steps import Limits
from heldout_grader.running.workers import Workers
from heldout_grader.student import seed_of, tidy_id

LONGEST_EXAMPLE = 400
NO_RESPONSE = "No response."
NO_ID = "STUDENT_ID was left empty, so this was marked on the numbers that an empty id gives."
NOT_PERSONAL = (
    "The notebook has a STUDENT_ID, but was marked on the common numbers: the lesson was not "
    "released with --personal."
)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def digest_of(submission: Submission) -> str:
    """Changes with anything that the student handed in."""
    files = []
    for candidate in submission.candidates:
        try:
            content = hashlib.sha256(candidate.read()).hexdigest()
        except UserError as error:
            content = str(error)
        files.append((candidate.name, content, candidate.timestamp))
    return _digest(repr((replace(submission, candidates=()), files)))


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
    return _digest(json.dumps(numbers or answer))


def _number(answer: Plain) -> float | None:
    number = answer.get("number")
    return number if isinstance(number, float) and math.isfinite(number) else None


def _outcome(exercise: Exercise, marked: Marked, work: Work, key: Key, personal: bool) -> Outcome:
    pieces = pieces_of(work, key, exercise.name)
    if exercise.kind == "written":
        if not pieces:
            return Outcome("blank", 0.0, NO_RESPONSE)
        return Outcome("written", None, sketch=_digest(repr([piece.source for piece in pieces])))
    verdict, answer = marked.verdicts[exercise.name], marked.answers[exercise.name]
    outcome = Outcome(verdict.status, verdict.score, verdict.message)
    if verdict.status == "wrong":
        outcome = replace(
            outcome,
            sketch=_digest(verdict.message) if "problem" in answer else _sketch(answer),
            number=_number(answer),
            code="\n".join(piece.source for piece in pieces if piece.code)[:LONGEST_EXAMPLE],
        )
    if personal and exercise.reference:
        due = exercise.reference
        outcome = replace(outcome, due_sketch=_sketch(due), due_number=_number(due))
    return outcome


def _choose(
    submission: Submission, key: Key
) -> tuple[tuple[Candidate, Submitted] | None, list[str]]:
    """The first file that holds this lesson, and why each one before it would not do."""
    refusals = [submission.problem] if submission.problem else []
    for candidate in submission.candidates:
        try:
            submitted = read_submission(candidate.read(), candidate.name)
        except UserError as cause:
            refusals.append(str(cause))
            continue
        try:
            repair(submitted, key)
        except Unreadable as cause:
            refusals.append(f"{candidate.name}: {cause}")
        else:
            return (candidate, submitted), refusals[:5]
    return None, refusals[:5]


def _reason_for_zero(marked: Marked) -> list[str]:
    if marked.score or not marked.verdicts:
        return []
    if all(verdict.status == "blank" for verdict in marked.verdicts.values()):
        return ["No checked exercise was attempted. This may be an unsaved or untouched copy."]
    return ["No checked exercise is right. The feedback gives the reason for each."]


def _assess(
    record: Record, submission: Submission, assignment: Assignment, workers: Workers, limits: Limits
) -> tuple[Record, Work]:
    key = assignment.key
    chosen, concerns = _choose(submission, key)
    if chosen is None:
        return replace(record, concerns=concerns), {}
    candidate, submitted = chosen
    if concerns:
        concerns.append(f"{candidate.name} was marked instead.")
    typed_id = tidy_id(submitted.student_id)
    if assignment.personal:
        key = personal_key(assignment.master, key, seed_of(typed_id), workers)
    if assignment.personal != bool(typed_id):
        concerns.append(NOT_PERSONAL if typed_id else NO_ID)
    marked = mark(submitted, key, workers, limits, assignment.files, own_key=True)
    work = arrange(marked, key)
    outcomes = {e.name: _outcome(e, marked, work, key, assignment.personal) for e in key.exercises}
    record = replace(
        record,
        limits=repr(limits) if marked.troubles else "",
        file=candidate.name,
        timestamp=candidate.timestamp,
        typed_id=typed_id,
        outcomes=outcomes,
        repairs=marked.repairs,
        concerns=[*concerns, *marked.troubles, *_reason_for_zero(marked)],
    )
    return record, work


def assess(
    submission: Submission, digest: str, assignment: Assignment, workers: Workers, limits: Limits
) -> tuple[Record, Work]:
    """Raises only if the workers have ended: one student's file must not stop the class."""
    record = Record(
        submission.id,
        submission.name,
        submission.identifiers,
        submission.feedback_name,
        assignment.version,
        digest,
        timestamp=submission.timestamp,
        late=submission.late,
        secret=submission.secret,
        notes=list(submission.notes),
    )
    try:
        return _assess(record, submission, assignment, workers, limits)
    except Exception as error:
        workers.require_open()
        # Without a digest, the next run tries again.
        cause = f"The grader failed on this submission. {describe_error(error)}"
        return replace(record, digest="", concerns=[cause]), {}
