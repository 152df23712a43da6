"""Writes each student's feedback page: one file, with no script and nothing to fetch."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from heldout_grader.classroom.grading.markup import lesson_html
from heldout_grader.classroom.grading.standings import Standing
from heldout_grader.classroom.grading.work import ELSEWHERE
from heldout_grader.classroom.reports.pages import TEMPLATES
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.records import load_work, write_receipts
from heldout_grader.files import write_text
from heldout_grader.roles import Role

NUMBERED_HEADING = re.compile(r"^#+ (?:Exercise|Quiz) \d+:.*$", re.MULTILINE)


def write_feedback(assignment: Assignment, standings: Sequence[Standing]) -> None:
    key = assignment.key
    questions = {
        cell.exercise: lesson_html(NUMBERED_HEADING.split(cell.source)[-1])
        for cell in key.cells
        if cell.role == Role.PROMPT
    }
    for standing in standings:
        if standing.record is None:
            continue
        work = {name: Markup(html) for name, html in load_work(assignment, standing.id).items()}
        current = standing.record.version == assignment.version
        page = TEMPLATES.get_template("feedback.html").render(
            key=key,
            standing=standing,
            outcomes=standing.record.outcomes if current else {},
            questions=questions,
            work=work,
            other_work=work.get(ELSEWHERE),
        )
        write_text(assignment.feedback(standing.id), page)
        write_receipts(standing.record, assignment.feedback(standing.id).parent)
