"""What is kept of each student's grading: enough for every total, page and report."""

import secrets
import shutil
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from markupsafe import Markup

from heldout_grader.classroom.intake.claims import NBGRADER_SECRET, NBGRADER_TIMESTAMP
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.students import Author, Student
from heldout_grader.files import write_text
from heldout_grader.versioned import read_versioned, write_versioned


@dataclass(frozen=True)
class Outcome:
    """One exercise. `status` is a verdict's, or "written". A written answer has no `score`.

    `sketch` is the same for answers that are alike, and `number` is the answer if it is one. In a
    personal lesson, `due_sketch` and `due_number` say the same of this student's reference.
    `follows` names the exercises whose slips it inherited, if it earned marks by follow-through.
    Wrong answers that share one of their `signs` went wrong alike. `traits` stand for what is
    unusual in the code or text.
    """

    status: str
    score: float | None
    message: str = ""
    sketch: str = ""
    number: float | None = None
    code: str = ""
    due_sketch: str = ""
    due_number: float | None = None
    follows: list[str] = field(default_factory=list)
    signs: list[str] = field(default_factory=list)
    traits: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Record(Author):
    """`outcomes` is empty for work that could not be read. `concerns` call for the instructor.

    `version`, `digest` and `limits` say what it was marked against, from and under. `try_again`
    says that time ran out, and may have cost marks.
    """

    feedback_name: str
    version: str
    digest: str
    limits: str = ""
    file: str = ""
    timestamp: datetime | None = None
    late: bool = False
    secret: str | None = None
    typed_id: str = ""
    # In a problem set, `key.for_student` of this gives the questions that were marked.
    marked_id: str = ""
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)
    try_again: bool = False
    upload_order: int = 0
    downloads: list[str] = field(default_factory=list)
    # The digests of what was marked before this.
    replaced: list[str] = field(default_factory=list)

    @property
    def scores(self) -> dict[str, float | None]:
        return {name: outcome.score for name, outcome in self.outcomes.items()}

    @property
    def automatic_score(self) -> float:
        return round(sum(score or 0 for score in self.scores.values()), 4)


def _path(assignment: Assignment, folder: str, student: str) -> Path:
    return assignment.home / folder / f"{student}.json"


def save_record(assignment: Assignment, record: Record, work: dict[str, str]) -> None:
    """`work` is HTML by exercise. The record goes last: once it exists, the student is done."""
    write_versioned(_path(assignment, "work", record.id), {"html": work})
    timestamp = record.timestamp and record.timestamp.isoformat()
    fields = {**asdict(record), "timestamp": timestamp}
    write_versioned(_path(assignment, "records", record.id), fields)


def _record(fields: dict[str, Any]) -> Record:
    fields["timestamp"] = fields["timestamp"] and datetime.fromisoformat(fields["timestamp"])
    fields["outcomes"] = {name: Outcome(**each) for name, each in fields["outcomes"].items()}
    fields["members"] = tuple(Student(**each) for each in fields.get("members", ()))
    return Record(**fields)


def load_records(assignment: Assignment) -> dict[str, Record]:
    paths = sorted((assignment.home / "records").glob("*.json"))
    return {record.id: record for record in (_record(read_versioned(path)) for path in paths)}


def forget(assignment: Assignment, student: str) -> None:
    """Remove an id that turned out to be another's second name."""
    for folder in ("records", "work"):
        _path(assignment, folder, student).unlink(missing_ok=True)
    for page in (assignment.feedback(student), assignment.autograded(student)):
        shutil.rmtree(page.parent, ignore_errors=True)


def load_work(assignment: Assignment, student: str) -> dict[str, Markup]:
    path = _path(assignment, "work", student)
    stored = read_versioned(path)["html"] if path.exists() else {}
    return {name: Markup(html) for name, html in stored.items()}


def write_receipts(record: Record, folder: Path) -> None:
    """The two files by which nbgrader ties marks and feedback to a submission."""
    if time := record.timestamp:
        time = time.astimezone(UTC) if time.tzinfo else time
        write_text(folder / NBGRADER_TIMESTAMP, f"{time:%Y-%m-%d %H:%M:%S.%f %Z}".strip())
    if record.secret:
        write_text(folder / NBGRADER_SECRET, record.secret)


def write_feedback_receipts(record: Record, folder: Path) -> None:
    """nbgrader releases no feedback without both, even for work that came by another route."""
    write_receipts(record, folder)
    if not record.timestamp:
        write_text(folder / NBGRADER_TIMESTAMP, "")
    # The secret is all that hides a page in the exchange.
    if not (folder / NBGRADER_SECRET).exists():
        write_text(folder / NBGRADER_SECRET, secrets.token_hex(32))
