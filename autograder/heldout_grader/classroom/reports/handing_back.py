"""Hands graded lessons back to the LMS: their totals and their feedback pages."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from heldout_grader.classroom.grading.late import STALE_TIME
from heldout_grader.classroom.grading.own_key import SHARED_ID
from heldout_grader.classroom.grading.owners import kept_table, learn_teams
from heldout_grader.classroom.grading.standings import Standing, counted_key
from heldout_grader.classroom.grading.term import Graded, Person
from heldout_grader.classroom.lms.grade_columns import Column, NoColumn, find_column
from heldout_grader.classroom.lms.roster import read_roster
from heldout_grader.classroom.lms.systems import SYSTEMS
from heldout_grader.classroom.lms.teams import suspected_teams
from heldout_grader.classroom.lms.uploads import (
    Export,
    Mark,
    Upload,
    is_excused,
    write_feedback_zip,
)
from heldout_grader.classroom.reports.publishing import publish
from heldout_grader.classroom.store.folder import Assignment, released_lessons
from heldout_grader.classroom.store.pending import Pending
from heldout_grader.classroom.store.records import load_records
from heldout_grader.classroom.store.students import Student, match
from heldout_grader.course import match_lesson
from heldout_grader.errors import UserError
from heldout_grader.texts import first_few, printable

MOST_NAMED = 10
# The concerns under which a mark may well be wrong.
BLOCKING = {
    SHARED_ID: "{} share an id. Grade it again with --roster.",
    STALE_TIME: "the work of {} is newer than its time. Give `heldout late --times` again.",
}


def require_graded(assignment: Assignment) -> None:
    versions = {record.version for record in load_records(assignment).values()}
    if assignment.unfinished.exists():
        waiting = _some(sorted(Pending(assignment.unfinished).students))
        cause = f"The grading of {assignment.name} was interrupted before it reached {waiting}"
    elif not versions:
        cause = f"{assignment.name} has not been graded"
    elif assignment.version not in versions:
        cause = f"{assignment.name} has changed since it was graded"
    else:
        return
    raise UserError(f"{cause}. Run `heldout grade` first.")


def graded_lessons(root: Path, book: "Gradebook | None") -> list[Graded]:
    """With their tables and pages brought up to date. One that was only released is left out."""
    lessons = []
    for name in released_lessons(root):
        assignment = Assignment.load(root, name)
        if assignment.unfinished.exists() or any(assignment.home.glob("records/*.json")):
            assignment.require_whole()
            require_graded(assignment)
            if book:
                book.reveal_teams(assignment)
            lessons.append(Graded(assignment, counted_key(assignment), publish(assignment)[0]))
    if not lessons:
        raise UserError(f"No lesson has been graded in {root}. Run `heldout grade` first.")
    return lessons


def _some(labels: Sequence[str]) -> str:
    return printable(first_few(labels, MOST_NAMED))


def _unfit_marks(lesson: Graded) -> Iterator[str]:
    for concern, remedy in BLOCKING.items():
        if labels := [s.label for s in lesson.standings if concern in " ".join(s.concerns)]:
            yield f"{lesson.name}: {remedy.format(_some(labels))}"
    for exercise in lesson.key.exercises:
        name, where = exercise.name, f"{lesson.name}, {exercise.name}"
        if waiting := [s.label for s in lesson.standings if name in s.unmarked]:
            yield f"{where}: not marked for {_some(waiting)}."
        given = [(s, s.entries[name].manual or 0) for s in lesson.standings if s.record]
        if odd := [f"{s.label} has {n:g}" for s, n in given if not 0 <= n <= exercise.points]:
            yield f"{where}: out of {exercise.points:g}, but {_some(odd)}."


def require_marked(lessons: Sequence[Graded]) -> None:
    if faults := [f"\n  {fault}" for lesson in lessons for fault in _unfit_marks(lesson)]:
        raise UserError(
            f"Nothing was exported, since these marks are not ready:{''.join(faults)}\n"
            "Put them right with `heldout mark`. Or add --anyway, and an unmarked answer counts "
            "as 0 and every other mark as it stands."
        )


class Gradebook:
    """The instructor's download from their LMS, and the copy that is being filled."""

    def __init__(self, path: Path) -> None:
        self.roster = read_roster(path)
        self.students = list(self.roster.students.values())
        self._path, self._upload = path, Upload(self.roster, path)

    def reveal_teams(self, assignment: Assignment) -> None:
        learn_teams(assignment, self.roster)

    def column(self, lesson: Graded, wanted: str | None) -> Column:
        return find_column(self.roster, lesson.name, lesson.key.title, wanted)

    def columns(self, lessons: Sequence[Graded], chosen: Sequence[str]) -> dict[str, Column]:
        """For each lesson that has one. `chosen` holds LESSON=HEADING."""
        if self.roster.shape.worksheet and lessons[1:]:
            raise UserError(f"{self._path} is the worksheet of one assignment. Name its lesson.")
        wanted, columns = {}, {}
        for text in chosen:
            name, _, heading = text.partition("=")
            if not heading:
                raise UserError(f"For the term, write --column LESSON=HEADING, not {text!r}.")
            wanted[match_lesson(name.strip(), [lesson.name for lesson in lessons])] = heading
        for lesson in lessons:
            with suppress(NoColumn):
                columns[lesson.name] = self.column(lesson, wanted.get(lesson.name))
        if not columns:
            raise UserError(
                f"No column of {self._path} is named after a graded lesson. Choose each with "
                "--column LESSON=HEADING."
            )
        return columns

    def excuse(self, people: Sequence[Person], columns: Mapping[str, Column]) -> None:
        """`people` must begin with this gradebook's students."""
        for person, number in zip(people, self.roster.students, strict=False):
            cells = dict(enumerate(self.roster.sheet.rows[number]))
            person.excused = {n for n, c in columns.items() if is_excused(cells.get(c.index, ""))}

    def fill(
        self, lesson: Graded, column: Column, owners: Sequence[tuple[Student, Standing]]
    ) -> Export:
        marks = [
            Mark(
                *(student.id, student.name, {**student.identifiers, **s.identifiers}),
                *(s.total, lesson.maximum, " ".join([*s.concerns, *s.notes])),
            )
            for student, s in owners
            if s.record
        ]
        done = self._upload.fill(marks, column)
        handed_in = [s if s.team else s.record for s in lesson.standings if s.record]
        done.notes += suspected_teams(handed_in, self.roster)
        return done

    def save(self, root: Path, name: str, out: Path | None) -> Path:
        out = out or root / "grades" / f"{name}-upload{self._upload.suffix}"
        ours = [root / "grades" / f"{each}.csv" for each in ("term", *released_lessons(root))]
        if out.resolve() in map(Path.resolve, ours):
            raise UserError(f"{out} is Held Out's own table. Give the copy another name.")
        self._upload.save(out)
        return out


def zip_feedback(lesson: Graded, book: Gradebook | None) -> tuple[Path, list[str]]:
    """The zip, and any note on it. Pages are named so that the LMS can deliver them."""
    assignment, listed = lesson.assignment, set[int]()
    present = [(s, s.record) for s in lesson.standings if s.record]
    for table in (
        kept_table(assignment.roster),
        kept_table(assignment.groups),
        book and book.roster,
    ):
        students = list(table.students.values()) if table else []
        listed.update(match([s for s, _ in present], students).pairs)
    pages: dict[str, Path] = {}
    unsure = 0
    for index, (standing, record) in enumerate(present):
        name, plain = record.feedback_name, f"{standing.id}.html"
        system = next((SYSTEMS[kind] for kind in record.identifiers if kind in SYSTEMS), None)
        if system and system.feedback_name:
            # A team's number may also be some student's, who would be sent the team's page.
            sure = index in listed and (not standing.team or system.name in standing.identifiers)
            name = system.feedback_name(name, standing) if sure else plain
            unsure += not sure
        elif name == f"{record.id}.html":
            name = plain
        pages.setdefault(name, assignment.feedback(standing.id))
    out = assignment.table.with_name(f"{assignment.name}-feedback.zip")
    write_feedback_zip(pages, out)
    note = (
        f"The LMS will not deliver {unsure} of these pages, since no table shows whose they are. "
        "Give this assignment's grading worksheet with --into."
    )
    return out, [note] * bool(unsure)
