"""Writes the class report: one offline page on how the lesson went."""

import math
import re
import statistics
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from markupsafe import Markup

from heldout_grader.answers.key import Key
from heldout_grader.authoring.notebooks import make_cell, make_notebook, notebook_text
from heldout_grader.classroom.grading.standings import Standing, one_for_each_work
from heldout_grader.classroom.reports import patterns
from heldout_grader.classroom.reports.pages import TEMPLATES, link_to
from heldout_grader.classroom.reports.shared_work import shared_work
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.records import load_work
from heldout_grader.files import write_text

MOST_BARS = 16
MOST_PATTERNS = 40
# The share of the points below which a student is struggling.
STRUGGLING = 0.5
# A whole class's figures would make the page too large to open. The feedback has them.
_HEAVY_OUTPUT = re.compile(r"<img [^>]*>")


def distribution(scores: Sequence[float], maximum: float) -> list[tuple[str, int]]:
    """Bars of whole points, counted down from full marks."""
    top = math.ceil(maximum)
    width = max(1, math.ceil((top + 1) / MOST_BARS))
    last = top // width
    counts = Counter(min(max((top - math.floor(score)) // width, 0), last) for score in scores)
    bars = []
    for step in range(last, -1, -1):
        high = top - step * width
        low = max(high - width + 1, 0)
        bars.append((f"{low}–{high}" if low < high else str(low), counts[step]))
    return bars


def _links(assignment: Assignment, standing: Standing) -> list[tuple[str, str]]:
    files = sorted(assignment.handed_in(standing.work_id).glob("*"))
    pages = [("Feedback", assignment.feedback(standing.id)), *((path.name, path) for path in files)]
    return [(label, link_to(assignment.root, path)) for label, path in pages]


def _write_index(title: str, rows: list[tuple[str, list[tuple[str, str]]]], path: Path) -> None:
    """JupyterLab follows the links of a notebook, but not those of a page."""
    table = TEMPLATES.get_template("index.html").render(title=title, rows=rows)
    write_text(path, notebook_text(make_notebook([make_cell("index", table, False, {})])))


def write_report(
    assignment: Assignment, key: Key, standings: Sequence[Standing], unmatched: Sequence[str]
) -> None:
    marked = [each for each in standings if each.score is not None]
    scores = [each.earned for each in marked]
    behind = (s for s in marked if s.earned < STRUGGLING * s.marked_out_of(key) and s.lost(key))
    wrong = patterns.wrong_answers(assignment.key, key, marked)
    index = assignment.report.with_name(f"{assignment.name}-students.ipynb")
    links = {each.id: _links(assignment, each) for each in standings if each.record}

    def work(standing: Standing) -> dict[str, Markup]:
        shown = load_work(assignment, standing.work_id).items()
        return {name: Markup(_HEAVY_OUTPUT.sub("", html)) for name, html in shown}

    page = TEMPLATES.get_template("report.html").render(
        key=key,
        dropped=[name for name in assignment.key.by_name if name not in key.by_name],
        standings=standings,
        numbers={standing.id: number for number, standing in enumerate(standings)},
        marked=len(marked),
        maximum=key.max_total,
        statuses=Counter(each.status for each in standings),
        struggling=sorted(behind, key=lambda standing: standing.earned),
        median=statistics.median(scores) if scores else None,
        bars=distribution(scores, key.max_total),
        tallies=[(exercise, patterns.tally(exercise, marked)) for exercise in key.exercises],
        unmarked=sum(len(each.unmarked) for each in one_for_each_work(standings)),
        mistakes=[pattern for pattern in wrong if pattern.known][:MOST_PATTERNS],
        shared=[p for p in wrong if not p.known and p.students[1:]][:MOST_PATTERNS],
        personal=assignment.personal,
        pairs=shared_work(one_for_each_work(standings)),
        facts=patterns.personal_facts(key, standings) if assignment.personal else [],
        unmatched=unmatched,
        links=links,
        index=index.name,
        work=work,
    )
    write_text(assignment.report, page)
    _write_index(key.title, [(s.label, links[s.id]) for s in standings if s.record], index)
