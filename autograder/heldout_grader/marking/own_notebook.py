"""Mark a student's own notebook, as grading would, with the key that came with it."""

from pathlib import Path

from heldout_grader.answers.key import Key, notebooks_key
from heldout_grader.errors import UserError
from heldout_grader.marking.mark import mark
from heldout_grader.marking.verdicts import Marked
from heldout_grader.marking.workers import Workers
from heldout_grader.roles import Role
from heldout_grader.sandbox.trial import prove_sandbox
from heldout_grader.student import personal_seed
from heldout_grader.submission.reading import Submitted, read_submission


def _key_of(submitted: Submitted, path: Path) -> Key:
    if submitted.built_with is None:
        raise UserError(
            f"{path} names no lesson with exercises. If its first code cell, with the "
            "`start(...)` line, was deleted, copy that back from a fresh copy of the lesson."
        )
    return notebooks_key(*submitted.built_with, submitted.packed_key, path.resolve().parent)


def mark_own_notebook(path: Path, workers: Workers) -> tuple[Key, Marked]:
    submitted = read_submission(path.read_bytes(), path.name)
    key = _key_of(submitted, path)
    key = key.for_student(submitted.student_id)
    if key.awaits_id:
        raise UserError(f"{path} has an empty STUDENT_ID. Type your id there, and save.")
    if submitted.student_id and not key.variants:
        seed = f"SEED = {personal_seed(submitted.student_id)}"
        key = key.with_source(Role.SEED, lambda _: seed)
    prove_sandbox(workers)
    files = {name: path.parent / name for name in key.files}
    return key, mark(submitted, key, workers, files=files, shown=False)
