"""Reads and writes CSV files and workbooks, as spreadsheets save them."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal

from bs4.dammit import UnicodeDammit

from heldout_grader.errors import UserError
from heldout_grader.files import MEGABYTE, replacing

MAX_SHEET_BYTES = 50 * MEGABYTE
# Of a workbook's XML, which is several times the size of the same table as CSV.
MOST_UNPACKED = 5 * MAX_SHEET_BYTES

_WORKBOOK, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


@dataclass
class Sheet:
    """Every row as text, titles and empty rows included, and how the file spelled them.

    `tab` is its name, if it is a sheet of a workbook.
    """

    rows: list[list[str]]
    encoding: str = "utf-8"
    byte_order_mark: bool = True
    separator: str = ","
    newline: str = "\r\n"
    quote_all: bool = False
    tab: str = ""

    def save(self, path: Path) -> None:
        text = io.StringIO()
        quoting: Literal[0, 1] = csv.QUOTE_ALL if self.quote_all else csv.QUOTE_MINIMAL
        for row in self.rows:
            # The writer quotes only those line breaks that its own terminator holds.
            line = io.StringIO()
            csv.writer(line, delimiter=self.separator, quoting=quoting).writerow(row)
            text.write(line.getvalue().removesuffix("\r\n") + self.newline)
        content = "\ufeff" * self.byte_order_mark + text.getvalue()
        with replacing(path) as stream:
            stream.write(content.encode(self.encoding, errors="xmlcharrefreplace"))

    def decimal_mark(self) -> str:
        """The mark that the sheet's numbers use or, without any, the one its separator implies."""
        cells = (cell.strip() for row in self.rows for cell in row)
        marks = Counter(m[1] for cell in cells if (m := re.fullmatch(r"\d+([.,])\d+", cell)))
        return max(marks, key=marks.__getitem__, default="," if self.separator == ";" else ".")


def read_sheets(path: Path, dates: str = "%Y-%m-%d %H:%M:%S") -> Iterator[Sheet]:
    """A CSV file's one sheet or a workbook's, whose dates are spelled as `dates`."""
    try:
        if path.stat().st_size > MAX_SHEET_BYTES:
            raise UserError(
                f"{path} is over the limit of {MAX_SHEET_BYTES // MEGABYTE} MB for a table."
            )
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    if data.startswith(_OLD_WORKBOOK):
        raise UserError(f"{path} is an old or a locked workbook. Save it as .xlsx or CSV.")
    if data.startswith(_WORKBOOK):
        yield from _workbook_sheets(path, data, dates)
    else:
        yield _csv_sheet(path, data)


def _workbook_sheets(path: Path, data: bytes, dates: str) -> Iterator[Sheet]:
    import openpyxl

    def text(value: object) -> str:
        return "" if value is None else format(value, dates if isinstance(value, date) else "")

    try:
        if sum(e.file_size for e in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MOST_UNPACKED:
            raise UserError(
                f"{path} unpacks to over {MOST_UNPACKED // MEGABYTE} MB. Save fewer rows."
            )
        with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for page in book.worksheets:
            page.reset_dimensions()
            yield Sheet([list(map(text, row)) for row in page.values], tab=page.title)
    except (KeyError, ValueError, OSError, SyntaxError, zipfile.BadZipFile) as error:
        raise UserError(f"{path} is not an .xlsx workbook ({error}). Save it as one.") from error


def copy_workbook(path: Path, tab: str, cells: Mapping[tuple[int, int], float], out: Path) -> None:
    """With `cells`, by row and column from 0, filled in. Formulas and the other sheets stay."""
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()))
    for (row, column), value in cells.items():
        book[tab].cell(row + 1, column + 1, value)
    with replacing(out) as stream:
        book.save(stream)


def _csv_sheet(path: Path, data: bytes) -> Sheet:
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding
    if not text.strip():
        raise UserError(f"{path} is empty.")
    if "\0" in text or not encoding:
        raise UserError(f"{path} is not text in a known encoding. Save it as CSV UTF-8.")
    separator = max("\t;,|", key=lambda separator: _regularity(text, separator))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    try:
        rows = list(reader)
    except csv.Error as error:
        raise UserError(
            f"{path} is not valid CSV at line {reader.line_num}: {error}. Check its quotes."
        ) from error
    newline = re.search(r"\r\n|\n|\r", text)
    return Sheet(
        rows=rows,
        encoding=encoding,
        byte_order_mark=decoded.detector.sniffed_encoding is not None,
        separator=separator,
        newline=newline[0] if newline else "\r\n",
        quote_all=text.startswith('"'),
    )


def parse_number(text: str) -> float | None:
    """Reads `12.5`, `12,5`, `1,000.00` or `1.000,00`. Anything else is None, as is `1,000`."""
    text = re.sub(r"\s", "", text)
    found = re.fullmatch(r"(\d+|\d{1,3}([.,'])\d{3})(?:(?!\2)[.,](\d+))?", text)
    if not found or re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        return None
    return float(re.sub(r"\D", "", found[1]) + "." + (found[3] or "0"))


def write_table(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[str | float | None]]
) -> None:
    """Writes a CSV of our own. Text is quoted and never a formula; None is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerow(map(inert, header))
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    content = text.getvalue()
    with replacing(path) as stream:
        # Excel reads UTF-8 only after a byte order mark, which ASCII can do without.
        stream.write(content.encode("ascii" if content.isascii() else "utf-8-sig"))


def inert(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would otherwise calculate it."""
    return f"'{text}" if _FORMULA.match(text) else text


def _regularity(text: str, separator: str) -> tuple[int, int, bool]:
    """How many of the first rows split into one width, and that width. Commas win if none do."""
    widths: Counter[int] = Counter()
    try:
        for row in csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=separator):
            widths[len(row)] += len(row) > 1
    except csv.Error:
        widths.clear()
    count, width = max(((n, width) for width, n in widths.items() if n), default=(0, 0))
    return count, width, not count and separator == ","
