"""Puts marks into a copy of the instructor's own gradebook, and feedback into a zip."""

import html
import re
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from heldout_grader.classroom.lms.grade_columns import Column, find_column
from heldout_grader.classroom.lms.roster import read_roster, squash
from heldout_grader.classroom.store.sheets import inert, parse_number
from heldout_grader.classroom.store.students import Student, match
from heldout_grader.errors import UserError
from heldout_grader.files import replacing

_EXCUSED = {"ex", "excused", "exempt"}
_COMMENT_HEADINGS = {"feedbackcomments", "feedbackalskommentar"}


@dataclass(frozen=True)
class Mark(Student):
    """`total` is None for work that has no score."""

    total: float | None
    max_score: float
    comment: str | None = None


@dataclass
class Export:
    """What went into the column. The lists hold text to show, one item per student or note."""

    column: str
    filled: int = 0
    unmatched_marks: list[str] = field(default_factory=list)
    unmatched_rows: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def fill_gradebook(
    marks: Sequence[Mark],
    gradebook: Path,
    out: Path,
    *,
    lesson: str,
    title: str = "",
    column: str | None = None,
) -> Export:
    """Writes `gradebook` to `out` with the lesson's column filled and the rest as it was."""
    roster = read_roster(gradebook)
    if out.exists() and out.samefile(gradebook):
        raise UserError(f"The copy would overwrite {gradebook}. Give it another name.")
    target = find_column(roster, lesson, title, column)
    numbers, students = list(roster.students), list(roster.students.values())
    found = match(marks, students)
    if marks and not found.pairs and not found.ambiguous:
        raise UserError(
            f"No student in {gradebook} matches a mark. It lists students such as "
            f"{students[0].label}; the marks are for students such as {marks[0].label}."
        )
    report = Export(target.heading, notes=found.notes + _scale_notes(marks, target))
    decimal_mark = roster.sheet.decimal_mark()
    headings = [squash(heading) for heading in roster.sheet.rows[roster.header or 0]]
    comments = next((i for i, name in enumerate(headings) if name in _COMMENT_HEADINGS), None)

    for i, mark in enumerate(marks):
        if i in found.ambiguous:
            choices = " or ".join(students[j].label for j in found.ambiguous[i])
            report.unmatched_marks.append(f"{mark.label}: others also fit {choices}")
        elif i not in found.pairs:
            report.unmatched_marks.append(f"{mark.label}: not in the gradebook")
        else:
            number = numbers[found.pairs[i]]
            row = roster.sheet.rows[number]
            if any(cell.strip() for cell in row[len(headings) :]):
                raise UserError(
                    f"Row {number + 1} of {gradebook} has more cells than the header, so its "
                    "columns may have shifted. Download the gradebook again."
                )
            row += [""] * (max(target.index, comments or 0) + 1 - len(row))
            _enter(mark, row, target, decimal_mark, report)
            if mark.comment and comments is not None and not row[comments].strip():
                row[comments] = inert(html.escape(mark.comment))  # Moodle shows it as HTML.
    paired = set(found.pairs.values())
    report.unmatched_rows = [student.label for j, student in enumerate(students) if j not in paired]
    roster.sheet.save(out)
    return report


def write_feedback_zip(pages: Mapping[str, Path], names: Mapping[str, str], out: Path) -> None:
    """Zips each student's page under their submission's `feedback_name`. Both are keyed by id."""
    with (
        replacing(out) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for student, page in pages.items():
            archive.write(page, names.get(student, f"{student}.html"))


def _enter(mark: Mark, row: list[str], target: Column, decimal_mark: str, report: Export) -> None:
    before = row[target.index].strip()
    if before.casefold() in _EXCUSED:
        report.notes.append(f"{mark.label} is excused: {before} was kept.")
    elif mark.total is None:
        report.notes.append(f"{mark.label} has no score: the cell stays {before or 'empty'}.")
    else:
        scale = target.maximum / mark.max_score if target.maximum and mark.max_score else 1
        score = round(mark.total * scale, 2)
        row[target.index] = re.sub(r"\.?0+$", "", f"{score:.2f}").replace(".", decimal_mark)
        report.filled += 1
        if re.search(r"\d", before) and parse_number(before) != score:
            report.notes.append(f"{mark.label} had {before}, and now has {row[target.index]}.")


def _scale_notes(marks: Sequence[Mark], target: Column) -> list[str]:
    return [
        f"Marks out of {ours:g} were scaled to the column's {target.maximum:g} points."
        if target.maximum
        else f"The gradebook gives the column no maximum, so marks are out of {ours:g}."
        for ours in sorted({mark.max_score for mark in marks if mark.total is not None})
        if ours != target.maximum
    ]
