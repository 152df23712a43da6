"""Grades one student: marks their file, and says what happened."""

import hashlib
from dataclasses import replace

from heldout_grader import texts
from heldout_grader.answers.key import tidy_id
from heldout_grader.answers.problems import describe_error
from heldout_grader.classroom.grading.choosing import choose
from heldout_grader.classroom.grading.outcomes import misplaced_answers, outcome_of
from heldout_grader.classroom.grading.own_key import ClassList, key_for
from heldout_grader.classroom.grading.work import Work, arrange
from heldout_grader.classroom.intake.collecting import Candidate, Submission
from heldout_grader.classroom.store.records import Record
from heldout_grader.errors import UserError
from heldout_grader.marking.mark import mark
from heldout_grader.marking.verdicts import Marked
from heldout_grader.marking.workers import Workers
from heldout_grader.problem_sets.class_key import is_of_another_deal
from heldout_grader.sandbox.protocol import Limits
from heldout_grader.sandbox.supervisor import Clock
from heldout_grader.submission.reading import Submitted, Unreadable, read_submission


def digest_of(submission: Submission) -> str:
    """Changes with anything that the student handed in."""
    files = []
    for candidate in submission.candidates:
        try:
            content = hashlib.sha256(candidate.read()).hexdigest()
        except UserError as error:
            content = str(error)
        files.append((candidate.name, content, candidate.timestamp))
    return texts.digest(repr((replace(submission, candidates=()), files)))


def _reason_for_zero(marked: Marked) -> list[str]:
    if marked.score or not marked.verdicts:
        return []
    if all(verdict.status == "blank" for verdict in marked.verdicts.values()):
        return ["No checked exercise was attempted. This may be an unsaved or untouched copy."]
    return ["No checked exercise is right. The feedback gives the reason for each."]


def _assess_file(
    record: Record, submitted: Submitted, everyone: ClassList, workers: Workers, clock: Clock
) -> tuple[Record, Work]:
    assignment, typed_id = everyone.assignment, tidy_id(submitted.student_id)
    if is_of_another_deal(assignment.key, submitted.built_with):
        raise Unreadable(
            "This notebook asks other questions than this release does. It comes from another "
            "course folder, or from before a --redraw."
        )
    marked_id, concerns = everyone.id_to_mark(typed_id, record.id)
    key = key_for(assignment, marked_id, workers)
    marked = mark(submitted, key, workers, clock, assignment.files, share=assignment.follow_through)
    tries = [
        f"{name} was not right at its last check, and its final value counted."
        for name in marked.second_tries
    ]
    # Where `check` gives no verdict, a second value may be a second guess.
    (marked.repairs if assignment.practice else concerns).extend(tries)
    work = arrange(marked, key, submitted.images)
    concerns += [*marked.troubles, *misplaced_answers(work, key), *_reason_for_zero(marked)]
    outcomes = {
        e.name: outcome_of(e, marked, work, key, assignment.personal) for e in key.exercises
    }
    record = replace(
        record,
        limits=repr(clock.limits) if marked.troubles else "",
        typed_id=typed_id,
        marked_id=key.student,
        outcomes=outcomes,
        notes=[
            *record.notes,
            *(outcomes[name].message.replace("`", "") for name in marked.followed),
        ],
        repairs=marked.repairs,
        concerns=concerns,
    )
    return record, work


def _assess(
    record: Record, submission: Submission, everyone: ClassList, workers: Workers, clock: Clock
) -> tuple[Record, Work]:
    def assess_candidate(candidate: Candidate) -> tuple[Record, Work]:
        try:
            data = candidate.read()
        except UserError as cause:
            raise Unreadable(str(cause)) from None
        submitted = read_submission(data, candidate.name)
        chosen = replace(record, file=candidate.name, timestamp=candidate.timestamp)
        try:
            return _assess_file(chosen, submitted, everyone, workers, clock)
        except Unreadable as cause:
            raise type(cause)(f"{candidate.name}: {cause}") from None

    return choose(record, submission, everyone.assignment.name, assess_candidate)


def assess(
    submission: Submission, digest: str, everyone: ClassList, workers: Workers, limits: Limits
) -> tuple[Record, Work]:
    """Raises only if the workers have ended: one student's file must not stop the class."""
    assignment = everyone.assignment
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
        source=submission.source,
        members=submission.members,
        upload_order=submission.upload_order,
        downloads=list(submission.downloads),
    )
    clock = Clock(limits)
    try:
        record, work = _assess(record, submission, everyone, workers, clock)
    except Exception as error:
        workers.require_open()
        # Without a digest, the next run tries again.
        cause = f"The grader failed on this submission. {describe_error(error)}"
        return replace(record, digest="", concerns=[cause]), {}
    # The machine may only have been busy.
    cut_short = clock.rang and record.automatic_score < assignment.key.max_score
    return replace(record, try_again=cut_short), work
