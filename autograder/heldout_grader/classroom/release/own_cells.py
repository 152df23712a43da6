"""Read the cells of a CSV file or a workbook of data, as people save them."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from pathlib import Path

import pandas as pd

from heldout.datasets.reading import parse_dates
from heldout_grader.classroom.store.sheets import read_sheets
from heldout_grader.errors import UserError

HEADER_ROWS = 30
MOST_COLUMNS = 500
MOST_LEVELS = 12
MISSING = r"(?i)|n/?a|-?nan|null|<na>|#[a-z/0 ]+[!?]?|[-–—.?]"
SUMMARY = re.compile(r"(grand )?(totals?|sum|average|mean):?", re.IGNORECASE)
DECORATION = r"[\s$€£¥₹%'’]|^[A-Z]{3} | [A-Z]{3}$"


@lru_cache(maxsize=100_000)
def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).split())


def _below(rows: list[list[str]], header: int) -> pd.DataFrame:
    """Labelled by row number, without empty rows, notes, units, totals or repeated headers."""
    tidy = {number: list(map(_tidy, row)) for number, row in enumerate(rows, start=1)}
    headings = tidy[header + 1]
    if len(headings) > MOST_COLUMNS:
        raise UserError(f"The table has over {MOST_COLUMNS} columns. Keep those that matter.")
    body = {}
    for number, row in islice(tidy.items(), header + 1, None):
        filled = list(filter(None, row))
        has_values = len(filled) > 1 and re.search(r"\b\d", " ".join(filled))
        if has_values and row != headings and not SUMMARY.fullmatch(filled[0]):
            if any(row[len(headings) :]):
                raise UserError(f"Row {number} has more cells than the header. Check its quotes.")
            body[number] = row[: len(headings)] + [""] * (len(headings) - len(row))
    if not body:
        raise UserError("The table has a header, but no rows of values below it.")
    names = [heading or f"column {n}" for n, heading in enumerate(headings, start=1)]
    cells = pd.DataFrame(list(body.values()), list(body), names, dtype="string")
    cells = cells.mask(cells.apply(lambda text: text.str.fullmatch(MISSING)))
    return cells.loc[:, cells.notna().any() | pd.Series(map(bool, headings), names)]


def _parsed(text: "pd.Series[str]", decimal: str) -> "pd.Series[float]":
    thousands = {".": ",", ",": "."}[decimal]
    # A long column holds few different values, so each is read once.
    codes, distinct = pd.factorize(text, use_na_sentinel=False)
    bare = (
        pd.Series(distinct, dtype="string")
        .str.replace(DECORATION, "", regex=True)
        .str.replace("−", "-")
    )
    bare = bare.str.replace(r"^\((.*)\)$", r"-\1", regex=True)
    whole = rf"\d*|[1-9]\d{{0,2}}([{thousands}]\d{{2,3}})*[{thousands}]\d{{3}}"
    sound = bare.str.fullmatch(rf"[-+]?(?=.*\d)({whole})([{decimal}]\d*)?([eE][-+]?\d\d?)?")
    bare = bare.where(sound.fillna(False)).str.replace(thousands, "").str.replace(decimal, ".")
    numbers = pd.to_numeric(bare, errors="coerce").astype(float)
    return pd.Series(numbers.to_numpy()[codes], text.index, float, text.name)


def _decimal_mark(cells: pd.DataFrame, separator: str) -> str:
    """The mark under which more cells are numbers. It is "" if they cannot tell."""
    text = cells.head(1000).melt()["value"].dropna().drop_duplicates()
    lead = _parsed(text, ".").count() - _parsed(text, ",").count()
    return "," if lead < 0 else "." if lead or separator == "," else ""


def read_cells(path: Path, is_wanted: Callable[[str], bool]) -> tuple[pd.DataFrame, str]:
    """The table whose header has a wanted heading, as text, and its decimal mark."""
    widest: list[str] = []
    for sheet in read_sheets(path, dates="%Y-%m-%d"):
        rows, separator = sheet.rows, sheet.separator
        for number, row in enumerate(rows[:HEADER_ROWS]):
            filled = [cell.strip() for cell in row if cell.strip()]
            if len(filled) > 1 and any(map(is_wanted, filled)):
                cells = _below(rows, number)
                return cells, _decimal_mark(
                    cells.set_axis(range(cells.shape[1]), axis=1), separator
                )
            widest = max(widest, filled, key=len)
    raise UserError(
        f"{path.name} has no column of the target's name. It has {', '.join(widest[:50])}."
    )


def as_numbers(text: "pd.Series[str]", decimal: str) -> "pd.Series[float] | None":
    """None for text, or codes such as 1, 2 and 3+. A few words among numbers are refused."""
    numbers = _parsed(text, decimal or ".")
    are_codes = numbers.count() < text.count() and text.nunique() <= MOST_LEVELS
    if are_codes or numbers.count() <= 0.9 * text.count():
        return None
    if len(stray := text[numbers.isna() & text.notna()]):
        raise UserError(
            f"{text.name} holds numbers, but row {stray.index[0]} has '{stray.iloc[0]}'. Correct "
            "or empty that cell, or name the column with --leave-out."
        )
    if not decimal and len(unclear := text[(numbers - _parsed(text, ",")).abs() > 0]):
        raise UserError(
            f"In row {unclear.index[0]}, {text.name} is '{unclear.iloc[0]}', which could have a "
            "decimal mark or a thousands separator. Save the table as an .xlsx workbook."
        )
    return numbers


def as_dates(text: "pd.Series[str]") -> "pd.Series[pd.Timestamp]":
    try:
        dates = parse_dates(text)
    except ValueError as error:
        raise UserError(str(error)) from error
    if len(stray := text[dates.isna() & text.notna()]):
        raise UserError(
            f"In row {stray.index[0]}, {text.name} is '{stray.iloc[0]}', which is not a date. Save "
            "the dates as YYYY-MM-DD."
        )
    days: pd.Series[pd.Timestamp] = dates.dt.tz_localize(None).dt.normalize()
    return days
