"""Writes each student's feedback page: one file, with no script and nothing to fetch."""

from collections.abc import Sequence

from heldout_grader.answers.key import Key
from heldout_grader.classroom.grading.standings import Standing
from heldout_grader.classroom.grading.work import ELSEWHERE
from heldout_grader.classroom.reports.pages import TEMPLATES
from heldout_grader.classroom.reports.questions import questions_of
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.records import load_work, write_feedback_receipts
from heldout_grader.files import write_text


def write_feedback(assignment: Assignment, key: Key, standings: Sequence[Standing]) -> None:
    for standing in standings:
        if standing.record is None:
            continue
        work = load_work(assignment, standing.work_id)
        page = TEMPLATES.get_template("feedback.html").render(
            key=key,
            standing=standing,
            questions=questions_of(assignment.key.for_student(standing.record.marked_id)),
            dropped=[e for e in assignment.key.exercises if e.name not in standing.points],
            work=work,
            other_work=work.get(ELSEWHERE),
        )
        write_text(assignment.feedback(standing.id), page)
        write_feedback_receipts(standing.record, assignment.feedback(standing.id).parent)
