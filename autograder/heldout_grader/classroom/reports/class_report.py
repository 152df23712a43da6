"""Writes the class report: one offline page on how the lesson went."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from urllib.parse import quote

from heldout_grader.classroom.grading.standings import Standing
from heldout_grader.classroom.reports import patterns
from heldout_grader.classroom.reports.pages import TEMPLATES
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.files import write_text

MOST_BARS = 16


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


def write_report(
    assignment: Assignment, standings: Sequence[Standing], unmatched: Sequence[str]
) -> None:
    key = assignment.key
    scores = [each.score for each in standings if each.score is not None]
    marked = [each for each in standings if each.score is not None and each.record]

    def link(standing: Standing) -> str:
        page = assignment.feedback(standing.id).relative_to(assignment.root)
        return f"../{quote(page.as_posix())}"

    page = TEMPLATES.get_template("report.html").render(
        key=key,
        standings=standings,
        marked=len(marked),
        statuses=Counter(each.status for each in standings),
        median=statistics.median(scores) if scores else None,
        bars=distribution(scores, key.max_score),
        tallies=[(exercise, patterns.tally(exercise, marked)) for exercise in key.checked],
        unmarked=sum(len(each.unmarked) for each in standings),
        mistakes=patterns.named_mistakes(key, marked),
        shared=patterns.shared_errors(key, marked),
        facts=patterns.personal_facts(key, standings) if assignment.personal else None,
        unmatched=unmatched,
        link=link,
    )
    write_text(assignment.report, page)
