"""What `run_autograder` runs on Gradescope: it marks one submission and writes results.json."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.errors import UserError
from heldout_grader.files import write_text
from heldout_grader.marking.workers import Workers
from heldout_grader.sandbox.protocol import Limits

if TYPE_CHECKING:
    from heldout_grader.classroom.store.records import Record

# Half a core doubles every time. A submission may overrun once, and Gradescope allows 10 minutes.
LIMITS = Limits(cell_seconds=60, notebook_seconds=220)
NOT_YOURS = (
    "STUDENT_ID must be your own student id or email address, as Gradescope has it. Correct it, "
    "run all cells, and answer the questions that it then shows."
)


def _identifiers(root: Path) -> dict[str, str]:
    """Of whoever handed in. Gradescope has a student id only if the course's roster does."""
    path = root / "submission_metadata.json"
    users = json.loads(path.read_bytes()).get("users") if path.exists() else None
    fields = {"id": "sid", "email": "email"}
    return {kind: str(users[0][f]) for kind, f in fields.items() if users and users[0].get(f)}


def _not_graded(causes: list[str]) -> dict[str, Any]:
    """Gradescope has no empty score, so the student is told at once and can hand in again."""
    text = " ".join(["Not graded.", *causes, "Please hand in the lesson's .ipynb file."])
    return {"score": 0, "output": text, "output_format": "text", "visibility": "visible"}


def results(record: "Record", assignment: Assignment) -> dict[str, Any]:
    if not record.outcomes:
        return _not_graded(record.concerns)
    shown = "visible" if assignment.practice else "after_published"
    tests = [
        {
            "name": exercise.title,
            "score": outcome.score,
            "max_score": exercise.points,
            "status": "passed" if outcome.status == "right" else "failed",
            "output": outcome.message,
            "visibility": shown,
        }
        for exercise in assignment.key.checked
        for outcome in [record.outcomes[exercise.name]]
    ]
    # These can tell whether an answer is right, so they wait for the marks.
    if remarks := [*record.concerns, *record.repairs, *record.notes]:
        about = {"name": "About your file", "output": "\n".join(remarks), "visibility": shown}
        tests.append({**about, "score": 0, "max_score": 0})
    text = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
    no_id = " Its STUDENT_ID is empty." if assignment.personal and not record.typed_id else ""
    return {"output": f"{record.file} was read and run.{no_id}", "tests": tests, **text}


def run(root: Path, lesson: str, sandbox: bool) -> dict[str, Any]:
    with Workers(sandbox, hidden=[root / "source" / "course", root / "results"]) as workers:
        from heldout_grader.classroom.grading.assessment import assess
        from heldout_grader.classroom.grading.own_key import ClassList
        from heldout_grader.classroom.intake.collecting import collect_one
        from heldout_grader.sandbox.trial import prove_sandbox

        prove_sandbox(workers)
        assignment = Assignment.load(root / "source" / "course", lesson)
        try:
            submission = collect_one(root / "submission", lesson)
        except UserError as cause:
            return _not_graded([str(cause)])
        submission = replace(submission, identifiers=_identifiers(root))
        everyone = ClassList(assignment, [submission])
        record, _ = assess(submission, "once", everyone, workers, LIMITS)
    if not record.digest:
        raise UserError(" ".join(record.concerns))
    # No classmate's id is known here. But the student reads this at once, and can hand in again.
    is_known = "id" in submission.identifiers or not record.typed_id
    if record.marked_id and is_known and not everyone.is_own(record.typed_id, record.id):
        return _not_graded([NOT_YOURS])
    return results(record, assignment)


if __name__ == "__main__":
    folder, name, mode = sys.argv[1:]
    try:
        outcome = run(Path(folder), name, sandbox=mode == "sandbox")
    except UserError as error:
        # Without results, Gradescope reports a failed autograder and gives no score.
        sys.exit(f"Error: {error}")
    write_text(Path(folder) / "results" / "results.json", json.dumps(outcome))
