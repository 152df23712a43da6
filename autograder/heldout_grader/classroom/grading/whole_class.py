"""Grades a class on every core, saving each student as soon as they are done."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace

from heldout_grader.classroom.grading.assessment import assess, digest_of
from heldout_grader.classroom.grading.copies import keep_copies
from heldout_grader.classroom.grading.own_key import ClassList
from heldout_grader.classroom.grading.work import autograded_notebook, work_html
from heldout_grader.classroom.intake.collecting import Submission
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.nbgrader_db import NbgraderDatabase
from heldout_grader.classroom.store.pending import Pending
from heldout_grader.classroom.store.records import Record, load_records, save_record, write_receipts
from heldout_grader.files import write_text
from heldout_grader.marking.workers import Workers
from heldout_grader.sandbox.pool import cores
from heldout_grader.sandbox.protocol import Limits
from heldout_grader.sandbox.trial import prove_sandbox


@dataclass
class Run:
    """`changes` has a sentence for each student whose automatic score is no longer what it was."""

    graded: int = 0
    unchanged: int = 0
    absent: list[str] = field(default_factory=list)
    superseded: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)


def _score(record: Record) -> str:
    return f"{record.automatic_score:g}" if record.outcomes else "no score"


def _changed_exercises(before: Record | None, now: Record) -> list[str]:
    def state(record: Record, name: str) -> object:
        outcome = record.outcomes.get(name)
        return outcome and (outcome.status, outcome.score, outcome.sketch)

    if before is None:
        return []
    names = dict.fromkeys([*now.outcomes, *before.outcomes])
    return [name for name in names if state(before, name) != state(now, name)]


def _describe_change(before: Record, now: Record) -> str:
    moved = [name for name, score in now.scores.items() if before.scores.get(name) != score]
    where = f" ({', '.join(moved)})" if moved and before.outcomes else ""
    return f"{now.label}: {_score(before)} before, {_score(now)} now{where}."


def _is_superseded(submission: Submission, digest: str, marked: Record) -> bool:
    """Whether a later attempt has been marked, from a download that is not named this time.

    A notebook that is named by itself is meant, however old it is.
    """
    named = submission.downloads
    if not marked.outcomes or digest == marked.digest or set(marked.downloads) <= set(named):
        return False
    if any(path.lower().endswith(".ipynb") for path in named):
        return False
    if submission.timestamp and marked.timestamp:
        return submission.timestamp.timestamp() < marked.timestamp.timestamp()
    return 0 < submission.upload_order < marked.upload_order or digest in marked.replaced


def grade_class(
    assignment: Assignment,
    submissions: Sequence[Submission],
    workers: Workers,
    limits: Limits,
    again: bool = False,
    advance: Callable[[], None] = lambda: None,
) -> Run:
    key = assignment.key
    key.require_same_data()
    gradebook = NbgraderDatabase(assignment.gradebook, assignment.name)
    earlier = load_records(assignment)
    everyone = ClassList(assignment, [*earlier.values(), *submissions])
    entered = {
        student: {name: entry.auto for name, entry in entries.items() if entry.auto is not None}
        for student, entries in gradebook.entries().items()
    }

    def is_current(record: Record, digest: str) -> bool:
        scores = {name: score for name, score in record.scores.items() if score is not None}
        return (
            (record.version, record.digest) == (assignment.version, digest)
            and not record.try_again
            and everyone.still_stands(record)
            and record.limits in ("", repr(limits))
            and entered.get(record.id) == scores
            and assignment.autograded(record.id).is_file()
        )

    def grade(submission: Submission, digest: str) -> Record:
        before = earlier.get(submission.id)
        record, work = assess(submission, digest, everyone, workers, limits)
        if before:
            record = replace(record, replaced=sorted({*before.replaced, before.digest} - {digest}))
        notebook = assignment.autograded(record.id)
        write_text(
            notebook,
            json.dumps(autograded_notebook(work, key.for_student(record.marked_id), record)),
        )
        write_receipts(record, notebook.parent)
        keep_copies(submission, record.file, assignment.handed_in(record.id))
        messages = {name: outcome.message for name, outcome in record.outcomes.items()}
        changed = _changed_exercises(before, record)
        gradebook.enter(record, record.timestamp, record.scores, messages, changed)
        save_record(assignment, record, work_html(work, key))
        pending.strike(record.id)
        return record

    present = {submission.id for submission in submissions}
    run = Run(absent=[record.label for record in earlier.values() if record.id not in present])
    pending, due = Pending(assignment.unfinished), []
    for submission in submissions:
        before, digest = earlier.get(submission.id), digest_of(submission)
        if (
            before
            and not (again or submission.id in pending.students)
            and is_current(before, digest)
        ):
            run.unchanged += 1
            advance()
        elif before and _is_superseded(submission, digest, before):
            run.superseded.append(f"{before.label}: {before.file} in {before.downloads[-1]}")
            advance()
        else:
            due.append((submission, digest))
    if due:
        prove_sandbox(workers)
    pending.add(submission.id for submission, _ in due)
    pool = ThreadPoolExecutor(cores())
    try:
        for done in as_completed(pool.submit(grade, *each) for each in due):
            record = done.result()
            run.graded += 1
            if (before := earlier.get(record.id)) and before.scores != record.scores:
                run.changes.append(_describe_change(before, record))
            advance()
    except BaseException:
        # The threads must stop writing before the course folder is let go.
        pool.shutdown(wait=False, cancel_futures=True)
        workers.__exit__()
        raise
    finally:
        pool.shutdown()
    run.changes.sort()
    return run
