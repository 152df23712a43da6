"""Writes the term's table and page: students by assignments."""

import statistics
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from heldout_grader.classroom.grading.standings import one_for_each_work
from heldout_grader.classroom.grading.term import Graded, Person
from heldout_grader.classroom.reports.class_report import STRUGGLING
from heldout_grader.classroom.reports.pages import TEMPLATES, link_to
from heldout_grader.classroom.store.sheets import write_table
from heldout_grader.classroom.store.students import fold
from heldout_grader.files import write_text


def _median(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.median(known) if known else None


def _cell(person: Person, lesson: Graded) -> str | float | None:
    standing = person.standings.get(lesson.name)
    if lesson.name in person.excused:
        return "excused"
    return standing.total if standing and standing.record else "missing"


def write_term(
    root: Path, lessons: Sequence[Graded], people: Sequence[Person], drop: int, notes: Sequence[str]
) -> tuple[Path, Path]:
    people = sorted(people, key=lambda each: (fold(each.student.name), each.student.id))
    rows = [(person, *person.average(lessons, drop)) for person in people]
    table, page = root / "grades" / "term.csv", root / "grades" / "term.html"
    headings = [f"{lesson.name} (of {lesson.maximum:g})" for lesson in lessons]
    write_table(
        table,
        ["student", "name", *headings, "average", "dropped"],
        (
            [
                *(person.student.id, person.student.name),
                *(_cell(person, lesson) for lesson in lessons),
                *(average and round(average, 2), " ".join(dropped)),
            ]
            for person, average, dropped in rows
        ),
    )
    behind = [
        (average, number, person.student.label)
        for number, (person, average, _) in enumerate(rows)
        if average is not None and average < 100 * STRUGGLING
    ]
    text = TEMPLATES.get_template("term.html").render(
        course=root.resolve().name,
        lessons=lessons,
        rows=rows,
        drop=drop,
        notes=notes,
        cell=_cell,
        median=_median([average for _, average, _ in rows]),
        medians=[
            _median([p.percent(e) for p in people if e.maximum and _cell(p, e) != "missing"])
            for e in lessons
        ],
        struggling=sorted(behind),
        unmarked=sum(len(s.unmarked) for e in lessons for s in one_for_each_work(e.standings)),
        link=partial(link_to, root),
    )
    write_text(page, text)
    return table, page
