"""What can be done on the marking page. Each action is one transaction in the gradebook."""

from dataclasses import asdict, dataclass, field
from typing import Any

from heldout_grader.answers.key import Exercise
from heldout_grader.classroom.grading.late import load_policy
from heldout_grader.classroom.grading.rubrics import Item, keep_rubric, rubric_of, score_of
from heldout_grader.classroom.grading.rulings import apply_rulings
from heldout_grader.classroom.grading.standings import with_all_concerns
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.hand_marks import HandMarks, Note
from heldout_grader.classroom.store.nbgrader_db import Entry
from heldout_grader.classroom.store.records import Record, load_records
from heldout_grader.errors import UserError
from heldout_grader.files import writable
from heldout_grader.texts import digest

LONGEST_COMMENT = 5000
MOST_ITEMS = 30


@dataclass(frozen=True)
class Mark:
    """Rubric `items`, or else `points` that were typed in. With neither, it is not marked."""

    items: list[str] = field(default_factory=list)
    points: float | None = None
    comment: str = ""

    @classmethod
    def read(cls, sent: dict[str, Any]) -> "Mark":
        items, points = sorted(set(map(str, sent["items"]))), sent["points"]
        typed = None if items or points is None else float(points)
        return cls(items, typed, writable(sent["comment"]).strip())


def mark_in(entry: Entry, ticked: list[str] | None, rubric: list[Item], exercise: Exercise) -> Mark:
    """The gradebook has the last word, since formgrader writes to it too."""
    if ticked and score_of(ticked, rubric, exercise) == entry.manual:
        return Mark(ticked, None, entry.comment or "")
    return Mark([], entry.manual, entry.comment or "")


def _require_within(points: float, least: float, exercise: Exercise) -> None:
    if not least <= points <= exercise.points:
        raise UserError(f"{points:g} is not between {least:g} and {exercise.points:g} points.")


class Desk:
    """Students go by handles, so that a page for assistants need not hold their names."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.book = HandMarks(assignment.gradebook, assignment.name)
        self.id = self.book.identity()
        self.records = {self.handle(r.id): r for r in load_records(assignment).values()}
        if not self.records:
            raise UserError(f"{assignment.name} has not been graded. Run `heldout grade` first.")

    def handle(self, student: str) -> str:
        return digest(f"{self.id} {student}", 12)

    def exercise(self, name: str) -> Exercise:
        if name not in self.assignment.key.by_name:
            raise UserError(f"{self.assignment.name} has no exercise called {name}.")
        return self.assignment.key.by_name[name]

    def record(self, handle: str) -> Record:
        if handle not in self.records:
            raise UserError("That student is no longer in this class.")
        return self.records[handle]

    def _current(self, exercise: Exercise, student: str) -> Mark:
        entry = self.book.entries(student)[student][exercise.name]
        ticked = self.book.note(Note.TICKS, exercise.name, student)
        return mark_in(entry, ticked, rubric_of(exercise, self.book), exercise)

    def _enter(self, exercise: Exercise, student: str, mark: Mark) -> None:
        rubric = rubric_of(exercise, self.book)
        score = score_of(mark.items, rubric, exercise) if mark.items else mark.points
        self.book.give(student, exercise.name, score)
        self.book.comment(student, exercise.name, mark.comment)
        self.book.keep(Note.TICKS, exercise.name, student, None if score is None else mark.items)

    def mark(self, name: str, handle: str, new: Any, seen: Any, answer: str, by: str = "") -> bool:
        """Enter `new`, unless the mark is no longer `seen` or the `answer` has changed since.

        Then it is kept as a conflict. Says whether it was entered.
        """
        exercise, record, mark = self.exercise(name), self.record(handle), Mark.read(new)
        _require_within(mark.points or 0, 0, exercise)
        if len(mark.comment) > LONGEST_COMMENT:
            raise UserError(f"A comment may have {LONGEST_COMMENT} characters.")
        with self.book.together():
            current, outcome = self._current(exercise, record.id), record.outcomes.get(name)
            if name in self.book.dropped():
                cause = "The exercise has been dropped."
            elif not outcome or outcome.sketch != answer:
                cause = "It was given to an earlier version of this answer."
            elif not {item.id for item in rubric_of(exercise, self.book)}.issuperset(mark.items):
                cause = "It uses a rubric item that has been deleted."
            elif current not in (Mark.read(seen), mark):
                cause = "This answer was marked by someone else meanwhile."
            else:
                self._enter(exercise, record.id, mark)
                return True
            conflict = {"mark": asdict(mark), "by": writable(by)[:80], "cause": cause}
            earlier = self.book.note(Note.CONFLICT, name, record.id) or []
            others = [each for each in earlier if each != conflict]
            self.book.keep(Note.CONFLICT, name, record.id, [*others, conflict])
            return False

    def settle(self, name: str, handle: str, number: int, take: bool) -> None:
        """Take up a mark that was in conflict, or let it go."""
        exercise, student = self.exercise(name), self.record(handle).id
        with self.book.together():
            conflicts = self.book.note(Note.CONFLICT, name, student)
            settled = conflicts.pop(number)
            if take:
                self._enter(exercise, student, Mark(**settled["mark"]))
            self.book.keep(Note.CONFLICT, name, student, conflicts or None)

    def edit_rubric(self, name: str, items: list[dict[str, Any]]) -> None:
        """Everyone who was marked by the rubric gets what the new one gives."""
        exercise = self.exercise(name)
        new = [Item(str(i["id"]), writable(i["text"]), float(i["points"])) for i in items]
        if len(new) > MOST_ITEMS:
            raise UserError(f"A rubric may have {MOST_ITEMS} items.")
        for item in new:
            _require_within(item.points, -exercise.points, exercise)
        with self.book.together():
            if name in self.book.dropped():
                raise UserError("Count this exercise again before you change its rubric.")
            old, entries = rubric_of(exercise, self.book), self.book.entries()
            keep_rubric(exercise, self.book, new)
            for (ticked_in, student), ticked in self.book.notes(Note.TICKS).items():
                entry = entries.get(student, {}).get(name, Entry())
                if ticked_in == name and mark_in(entry, ticked, old, exercise).items:
                    kept = sorted({item.id for item in new}.intersection(ticked))
                    self.book.keep(Note.TICKS, name, student, kept)
                    self.book.give(student, name, score_of(kept, new, exercise), entry.to_review)

    def rule(self, name: str, signs: list[str], points: float | None) -> None:
        """Give `points` to every wrong answer that bears one of `signs`. None takes it back."""
        exercise = self.exercise(name)
        _require_within(points or 0, 0, exercise)
        share = None if points is None else points / exercise.points
        with self.book.together():
            for sign in signs:
                self.book.keep(Note.RULING, name, sign, share)
            apply_rulings(self.assignment.key, self.records.values(), self.book)

    def drop(self, name: str, dropped: bool) -> None:
        with self.book.together():
            self.book.keep(Note.DROPPED, self.exercise(name).name, "", dropped or None)
            apply_rulings(self.assignment.key, self.records.values(), self.book)

    def clear(self, handle: str) -> None:
        """The concerns about this student's file, and about marks given to an earlier one."""
        student, policy = self.record(handle).id, load_policy(self.assignment.late_policy)
        everyone = with_all_concerns(list(self.records.values()), policy)
        record = next(each for each in everyone if each.id == student)
        with self.book.together():
            self.book.keep(Note.CLEARED, "", record.id, record.concerns)
            for name, entry in self.book.entries(record.id)[record.id].items():
                if entry.to_review and entry.manual is not None:
                    self.book.give(record.id, name, entry.manual)
