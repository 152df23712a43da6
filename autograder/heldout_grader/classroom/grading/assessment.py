"""Grades one student: marks their file, and says what happened."""

import hashlib
import json
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from heldout_grader.answers.key import Exercise, Key, Plain
from heldout_grader.answers.problems import describe_error
from heldout_grader.authoring.derive import personal_key
from heldout_grader.classroom.grading.choosing import choose
from heldout_grader.classroom.grading.work import Piece, Work, arrange, pieces_of
from heldout_grader.classroom.intake.collecting import Candidate, Submission
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.records import Outcome, Record
from heldout_grader.errors import UserError
from heldout_grader.marking.mark import mark
from heldout_grader.marking.verdicts import Marked
from heldout_grader.sandbox.pool import Workers
from heldout_grader.sandbox.protocol import Limits
from heldout_grader.student.checking import seed_of, tidy_id
from heldout_grader.submission.reading import Submitted, Unreadable, read_submission

LONGEST_EXAMPLE = 400
SHORTEST_ANSWER = 8  # words
NO_RESPONSE = "No response."
NO_ID = (
    "STUDENT_ID was left empty or is not an id between quotes, so this was marked on the numbers "
    "that an empty id gives."
)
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


def _stray_text(work: Work) -> list[Piece]:
    """The student's own prose outside any written exercise, which may be an answer to one."""
    return [
        piece
        for pieces in work.values()
        for piece in pieces
        if not (piece.code or piece.replaces)
        and (piece.images or len(piece.source.split()) >= SHORTEST_ANSWER)
    ]


def _misplaced_answers(work: Work, key: Key) -> list[str]:
    empty = [exercise.name for exercise in key.written if not pieces_of(work, key, exercise.name)]
    if not empty or not _stray_text(work):
        return []
    return [f"No answer stands under {', '.join(empty)}, but text elsewhere may be one."]


def _outcome(exercise: Exercise, marked: Marked, work: Work, key: Key, personal: bool) -> Outcome:
    pieces = pieces_of(work, key, exercise.name)
    if exercise.kind == "written":
        pieces = pieces or _stray_text(work)
        if not pieces:
            return Outcome("blank", 0.0, NO_RESPONSE)
        contents = [content for piece in pieces for content in (piece.source, *piece.images)]
        return Outcome("written", None, sketch=_digest(repr(contents)))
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


def _reason_for_zero(marked: Marked) -> list[str]:
    if marked.score or not marked.verdicts:
        return []
    if all(verdict.status == "blank" for verdict in marked.verdicts.values()):
        return ["No checked exercise was attempted. This may be an unsaved or untouched copy."]
    return ["No checked exercise is right. The feedback gives the reason for each."]


def _assess_file(
    record: Record, submitted: Submitted, assignment: Assignment, workers: Workers, limits: Limits
) -> tuple[Record, Work]:
    key, concerns = assignment.key, []
    typed_id = tidy_id(submitted.student_id)
    if assignment.personal:
        key = personal_key(assignment.master, key, seed_of(typed_id), workers)
    if assignment.personal != bool(typed_id):
        concerns.append(NOT_PERSONAL if typed_id else NO_ID)
    marked = mark(submitted, key, workers, limits, assignment.files, own_key=True)
    work = arrange(marked, key, submitted.images)
    concerns += [*marked.troubles, *_misplaced_answers(work, key), *_reason_for_zero(marked)]
    outcomes = {e.name: _outcome(e, marked, work, key, assignment.personal) for e in key.exercises}
    record = replace(
        record,
        limits=repr(limits) if marked.troubles else "",
        typed_id=typed_id,
        outcomes=outcomes,
        repairs=marked.repairs,
        concerns=concerns,
    )
    return record, work


def _assess(
    record: Record, submission: Submission, assignment: Assignment, workers: Workers, limits: Limits
) -> tuple[Record, Work]:
    def assess_candidate(candidate: Candidate) -> tuple[Record, Work]:
        try:
            data = candidate.read()
        except UserError as cause:
            raise Unreadable(str(cause)) from None
        submitted = read_submission(data, candidate.name)
        chosen = replace(record, file=candidate.name, timestamp=candidate.timestamp)
        try:
            return _assess_file(chosen, submitted, assignment, workers, limits)
        except Unreadable as cause:
            raise type(cause)(f"{candidate.name}: {cause}") from None

    return choose(record, submission, assignment.name, assess_candidate)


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
