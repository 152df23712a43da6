"""Puts marks into a copy of the instructor's own gradebook, and feedback into a zip."""

import html
import re
import time
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from heldout_grader.classroom.lms.grade_columns import Column
from heldout_grader.classroom.lms.roster import Roster
from heldout_grader.classroom.lms.system import gives_points
from heldout_grader.classroom.lms.systems import SYSTEMS
from heldout_grader.classroom.store.sheets import Sheet, copy_workbook, inert, parse_number
from heldout_grader.classroom.store.students import Student, match
from heldout_grader.errors import UserError
from heldout_grader.files import replacing

FRESH_SECONDS = 24 * 60 * 60
_EXCUSED = {"ex", "excused", "exempt"}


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


class Upload:
    """A copy of the gradebook at `path`, which is filled a column at a time."""

    def __init__(self, roster: Roster, path: Path) -> None:
        self._roster, self._path = roster, path
        self._width = len(roster.sheet.rows[roster.header or 0])
        self._rows = [row + [""] * (self._width - len(row)) for row in roster.sheet.rows]
        self._decimal_mark = roster.sheet.decimal_mark()
        self._columns: list[int] = []
        self._entered: dict[tuple[int, int], float] = {}

    @property
    def suffix(self) -> str:
        """An instructor's own workbook stays one. Every LMS imports CSV."""
        return ".xlsx" if self._roster.sheet.tab and self._roster.layout not in SYSTEMS else ".csv"

    def fill(self, marks: Sequence[Mark], target: Column) -> Export:
        if target.index in self._columns:
            raise UserError(f"Two lessons fit {target.heading!r}. Choose with --column.")
        self._columns.append(target.index)
        numbers, students = list(self._roster.students), list(self._roster.students.values())
        found = match(marks, students)
        if marks and not found.pairs and not found.ambiguous:
            raise UserError(
                f"No student in {self._path} matches a mark. It lists students such as "
                f"{students[0].label}; the marks are for students such as {marks[0].label}."
            )
        report = Export(target.heading, notes=found.notes + _scale_notes(marks, target))
        for i, mark in enumerate(marks):
            if i in found.ambiguous:
                choices = " or ".join(students[j].label for j in found.ambiguous[i])
                report.unmatched_marks.append(f"{mark.label}: others also fit {choices}")
            elif i not in found.pairs:
                report.unmatched_marks.append(f"{mark.label}: not in the gradebook")
            else:
                self._enter(mark, numbers[found.pairs[i]], target, report)
        paired = set(found.pairs.values())
        report.unmatched_rows = [s.label for j, s in enumerate(students) if j not in paired]
        return report

    def _enter(self, mark: Mark, number: int, target: Column, report: Export) -> None:
        row, comments = self._rows[number], self._roster.shape.comments
        if not self._roster.sheet.tab and any(cell.strip() for cell in row[self._width :]):
            raise UserError(
                f"Row {number + 1} of {self._path} has more cells than the header, so its "
                "columns may have shifted. Download the gradebook again."
            )
        before = row[target.index].strip()
        if is_excused(before):
            report.notes.append(f"{mark.label} is excused: {before} was kept.")
        elif mark.total is None:
            report.notes.append(f"{mark.label} has no score: the cell stays {before or 'empty'}.")
        else:
            scale = target.maximum / mark.max_score if target.maximum and mark.max_score else 1
            self._entered[number, target.index] = score = round(mark.total * scale, 2)
            text = re.sub(r"\.?0+$", "", f"{score:.2f}")
            row[target.index] = text.replace(".", self._decimal_mark)
            report.filled += 1
            if re.search(r"\d", before) and parse_number(before) != score:
                report.notes.append(f"{mark.label} had {before}, and now has {row[target.index]}.")
        if mark.comment and comments is not None and not row[comments].strip():
            row[comments] = inert(html.escape(mark.comment))  # It is shown as HTML.

    def _for_importer(self) -> Sheet:
        roster, rows = self._roster, self._rows
        if roster.layout not in SYSTEMS:
            return replace(roster.sheet, rows=rows)
        header, marked = roster.header or 0, {number for number, _ in self._entered}
        kept: Sequence[int] = range(self._width)
        numbers = [header, *roster.students]
        if roster.shape.frame:
            kept = [*roster.shape.frame, *sorted(self._columns), *roster.shape.closing]
            points = [n for n, row in enumerate(rows) if n > header and gives_points(row)]
            numbers = [header, *points, *sorted(marked)]
        sheet = replace(roster.sheet, rows=[[rows[n][i] for i in kept] for n in numbers])
        if separators := SYSTEMS[roster.layout].separators:
            separator = sheet.separator if sheet.separator in separators else separators[0]
            sheet = replace(sheet, encoding="utf-8", byte_order_mark=False, separator=separator)
        return sheet

    def _require_fresh(self) -> None:
        """An importer takes every cell of a row, so an old one would undo a mark given since."""
        rows = {number for number, _ in self._entered}
        resent = len(rows) * len(self._columns) - len(self._entered)
        age = time.time() - self._path.stat().st_mtime
        if resent and self._roster.shape.frame and age > FRESH_SECONDS:
            raise UserError(
                f"{self._path} is over a day old, and {resent} of its cells would go back to the "
                "LMS as they were then, undoing any mark given since. Download it again."
            )

    def save(self, out: Path) -> None:
        self._require_fresh()
        if out.exists() and out.samefile(self._path):
            raise UserError(f"The copy would overwrite {self._path}. Give it another name.")
        if out.suffix.lower() != ".xlsx":
            self._for_importer().save(out)
        elif self.suffix == ".xlsx":
            copy_workbook(self._path, self._roster.sheet.tab, self._entered, out)
        else:
            raise UserError(f"The copy of {self._path.name} is a CSV file. Give it such a name.")


def is_excused(cell: str) -> bool:
    return cell.strip().casefold() in _EXCUSED


def write_feedback_zip(pages: Mapping[str, Path], out: Path) -> None:
    """`pages` is keyed by their names in the zip."""
    with (
        replacing(out) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for name, page in pages.items():
            archive.write(page, name)


def _scale_notes(marks: Sequence[Mark], target: Column) -> list[str]:
    return [
        f"Marks out of {ours:g} were scaled to the column's {target.maximum:g} points."
        if target.maximum
        else f"The gradebook gives the column no maximum, so marks are out of {ours:g}."
        for ours in sorted({mark.max_score for mark in marks if mark.total is not None})
        if ours != target.maximum
    ]
