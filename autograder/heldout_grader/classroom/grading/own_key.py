"""Which key marks a student, and whose questions they are marked on."""

from collections import Counter
from collections.abc import Sequence

from heldout_grader.answers.key import Key, tidy_id
from heldout_grader.authoring.derive import personal_key
from heldout_grader.classroom.grading.owners import owners_of
from heldout_grader.classroom.intake.collecting import Submission
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.records import Record
from heldout_grader.classroom.store.students import Student, fold
from heldout_grader.marking.workers import Workers
from heldout_grader.student.checking import seed_of

# What a student can know as their id, unlike an LMS's own numbers. The likeliest comes first.
TYPED_KINDS = ("id", "username", "email")
SHARED_ID = "Another student also has the STUDENT_ID"
NOT_PERSONAL = (
    "The notebook has a STUDENT_ID, but was marked on the common numbers: the lesson was not "
    "released with --personal."
)
NO_ID = (
    "STUDENT_ID was left empty or is not an id between quotes, so this was marked on the numbers "
    "that an empty id gives."
)


def key_for(assignment: Assignment, student_id: str, workers: Workers) -> Key:
    """A problem set's key holds every variant. A personal lesson's master has to be run."""
    key = assignment.key
    if assignment.personal and not key.variants:
        return personal_key(assignment.master, key, seed_of(student_id), workers)
    return key.for_student(student_id)


def plain_id(text: str) -> str:
    return fold(tidy_id(text)).lstrip("0")


def spellings(student: Student) -> set[str]:
    known = {student.id, *student.identifiers.values()}
    return {plain_id(form) for text in known for form in (text, text.partition("@")[0])}


def shared_ids(records: Sequence[Record]) -> dict[str, list[str]]:
    """By student, a concern if another was marked on the same questions of a problem set."""
    uses = Counter(record.marked_id for record in records if record.marked_id)
    return {
        record.id: [
            f"{SHARED_ID} “{record.marked_id}”, and so the same questions. "
            "Grade with --roster, and each is marked on those of their own id."
        ]
        for record in records
        if uses[record.marked_id] > 1
    }


class ClassList:
    """Everyone who handed in or is on the roster, with all the ids that each is known by."""

    def __init__(self, assignment: Assignment, handed_in: Sequence[Record | Submission]) -> None:
        self.assignment = assignment
        works = {work.id: work for work in handed_in}
        # A team may answer the questions of any of its members.
        self._students: dict[str, list[Student]] = {id: [work] for id, work in works.items()}
        absent = []
        if assignment.key.variants:
            owners = owners_of(assignment, list(works.values()))
            absent = owners.missing
            self._students |= {work.id: [] for _, work in owners.present}
            for student, work in owners.present:
                self._students[work.id].append(student)
        everyone = [*(each for team in self._students.values() for each in team), *absent]
        self._taken = {spelling for student in everyone for spelling in spellings(student)}

    def still_stands(self, record: Record) -> bool:
        """A roster or a late classmate can show whose a typed id is."""
        if not (self.assignment.key.variants and record.outcomes):
            return True
        marked_id, concerns = self.id_to_mark(record.typed_id, record.id)
        said = [concern for concern in record.concerns if concern.startswith("STUDENT_ID ")]
        return (marked_id, concerns) == (record.marked_id, said)

    def is_own(self, typed: str, student_id: str) -> bool:
        return bool(typed) and any(
            plain_id(typed) in spellings(student) for student in self._students[student_id]
        )

    def id_to_mark(self, typed: str, student_id: str) -> tuple[str, list[str]]:
        """The id whose questions count for this student, and any concern about it."""
        typed = tidy_id(typed)
        if not self.assignment.key.variants:
            differs = self.assignment.personal != bool(typed)
            return typed, [NOT_PERSONAL if typed else NO_ID] if differs else []
        student = self._students[student_id][0]
        if self.is_own(typed, student_id):
            return typed, []
        known = [student.identifiers[kind] for kind in TYPED_KINDS if kind in student.identifiers]
        if typed and plain_id(typed) not in self._taken:
            # Most likely a slip of the finger, after which they answered what they were shown.
            unknown = f"STUDENT_ID is “{typed}”, which is none of this student's known ids."
            return typed, [f"{unknown} It was marked on the questions of that id."] if known else []
        own = tidy_id([*known, student.id][0])
        fault = f"is “{typed}”, which is a classmate's" if typed else "was left empty"
        return own, [f"STUDENT_ID {fault}, so this was marked on the questions of “{own}”."]
