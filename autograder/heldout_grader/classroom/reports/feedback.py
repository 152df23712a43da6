"""Writes each student's feedback page: one file, with no script and nothing to fetch."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from markupsafe import Markup

from heldout_grader.answers.key import Key
from heldout_grader.classroom.grading.markup import lesson_html
from heldout_grader.classroom.grading.standings import Standing
from heldout_grader.classroom.grading.work import ELSEWHERE
from heldout_grader.classroom.reports.pages import TEMPLATES
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.records import load_work, write_receipts
from heldout_grader.files import write_text
from heldout_grader.roles import Role

NUMBERED_HEADING = re.compile(r"^#+ (?:Exercise|Quiz) \d+:.*$", re.MULTILINE)


def _questions(key: Key, as_html: Callable[[str], Markup]) -> dict[str, Markup]:
    own = {exercise.name: exercise.question for exercise in key.exercises if key.student}
    return {
        cell.exercise: as_html(own.get(cell.exercise) or NUMBERED_HEADING.split(cell.source)[-1])
        for cell in key.cells
        if cell.role == Role.PROMPT
    }


def write_feedback(assignment: Assignment, standings: Sequence[Standing]) -> None:
    as_html = cache(lesson_html)
    for standing in standings:
        if standing.record is None:
            continue
        key = assignment.key.for_student(standing.record.marked_id)
        work = {name: Markup(html) for name, html in load_work(assignment, standing.id).items()}
        current = standing.record.version == assignment.version
        page = TEMPLATES.get_template("feedback.html").render(
            key=key,
            standing=standing,
            outcomes=standing.record.outcomes if current else {},
            questions=_questions(key, as_html),
            work=work,
            other_work=work.get(ELSEWHERE),
        )
        write_text(assignment.feedback(standing.id), page)
        write_receipts(standing.record, assignment.feedback(standing.id).parent)
