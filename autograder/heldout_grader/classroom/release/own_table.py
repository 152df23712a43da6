"""Make the instructor's own spreadsheet into a table that a problem set can be asked on."""

import keyword
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from heldout_grader.classroom.release.own_cells import MOST_LEVELS, as_dates, as_numbers, read_cells
from heldout_grader.errors import UserError
from heldout_grader.files import write_text
from heldout_grader.problem_sets.tables import Description, Table
from heldout_grader.texts import listed

FEWEST_ROWS = 100
# Every student's notebook fits dozens of models, and the table travels with it.
MOST_ROWS = 5000
FEWEST_IN_LEVEL = 10
MOST_MISSING = 0.2
MOST_ALIKE = 0.95
# A rank correlation from which an input is the target under another name.
SAME = 0.99
ID_NAME = re.compile(
    r"(^|_)(id|no|nr|number|index|key|zip|zipcode|postcode)$|^(rownames|column_\d+)$", re.I
)
# A formula would find these before a column, or the column before them.
RESERVED = {"C", "I", "Q", "Intercept", "np", "ho", "pd", "poly", "bs", "cr", "center", "band"}


@dataclass(frozen=True)
class Wishes:
    """The options of `release`. Columns are named as the file has them."""

    targets: list[str]
    date: str = ""
    group: str = ""
    leave_out: list[str] = field(default_factory=list)
    describe: list[str] = field(default_factory=list)
    story: str = ""
    row: str = ""


class _LeftOut(Exception):
    """Why a column is of no use."""


def _identifier(heading: str) -> str:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", heading))
    name = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", plain)).strip("_") or "column"
    name = name if name.isidentifier() else f"x{name}"
    return f"{name}_" if keyword.iskeyword(name) or name in RESERVED else name


def _find(wanted: str, cells: pd.DataFrame) -> str:
    for name in cells:
        if str(name).casefold() == _identifier(wanted).casefold():
            return str(name)
    raise UserError(f"The table has no column '{wanted}'. It has {', '.join(cells.columns)}.")


def _levels(text: "pd.Series[str]") -> "pd.Series[str]":
    """One spelling for each level, which can stand between quotes in code and in a formula."""
    text = text.str.replace(r"""["'`]""", "’", regex=True).str.replace(r"[\\{}]", "/", regex=True)
    text = text.str.replace("[", "(").str.replace("]", ")").str.replace("$", "＄")
    folded, commonest_last = text.str.casefold(), text.value_counts().index[::-1]
    spellings = {spelling.casefold(): spelling for spelling in commonest_last}
    # pandas would read these three back as something other than text.
    return folded.map(spellings | {"true": "yes", "false": "no", "none": "none"})


def _input(text: "pd.Series[str]", decimal: str) -> "pd.Series[float] | pd.Series[str]":
    distinct, name = text.nunique(), str(text.name)
    if text.isna().mean() > MOST_MISSING:
        raise _LeftOut(f"empty in {text.isna().mean():.0%} of the rows")
    if text.value_counts(normalize=True).max() > MOST_ALIKE:
        raise _LeftOut(f"the same in {'nearly ' * (distinct > 1)}every row")
    numbers = as_numbers(text, decimal)
    if numbers is not None:
        whole = bool((numbers.dropna() % 1 == 0).all())
        counts_rows = distinct == numbers.count() == numbers.max() - numbers.min() + 1
        named_so = ID_NAME.search(re.sub("(?<=[a-z])I[dD]$", "_id", name))
        if whole and (counts_rows or (named_so and distinct > MOST_LEVELS)):
            raise _LeftOut("an id")
        return numbers.map({0: "no", 1: "yes"}) if set(numbers.dropna()) == {0, 1} else numbers
    levels = _levels(text)
    common = levels.map(levels.value_counts()) >= FEWEST_IN_LEVEL
    if text.str.contains(r"\d+[-/.]\w+[-/.]\d+").mean() > 0.5:
        raise _LeftOut("dates: name it with --date to use it")
    if common.mean() < 0.5 and levels.nunique() > MOST_LEVELS:
        raise _LeftOut("an id or free text")
    if levels[common].nunique() > MOST_LEVELS:
        raise _LeftOut(f"{levels.nunique()} levels: name it with --group to use it")
    return levels


def _copies(data: pd.DataFrame, inputs: Iterable[str]) -> dict[str, str]:
    """The inputs that say just what an earlier column does, each with that column."""
    some = data.iloc[:: len(data) // MOST_ROWS + 1]
    closeness = some.select_dtypes("number").rank().corr().abs()
    # Columns whose values repeat in the same pattern are the same levels under other names.
    patterns = {name: pd.factorize(some[name])[0].tobytes() for name in data.columns}
    few = some.nunique() <= MOST_LEVELS
    copies: dict[str, str] = {}
    for name in inputs:
        close = list(closeness.index[closeness[name] >= SAME] if name in closeness else ())
        for other in data.columns[: list(data.columns).index(name)]:
            if other in close or (few[name] and patterns[name] == patterns[other]):
                copies[name] = copies.get(other, other)
                break
    return copies


def _merge_rare_levels(data: pd.DataFrame, inputs: Iterable[str]) -> Iterator[str]:
    """Yields the columns that had some. If they are too few even together, they become empty."""
    for name in inputs:
        if pd.api.types.is_numeric_dtype(data[name]):
            continue
        is_rare = data[name].map(data[name].value_counts()) < FEWEST_IN_LEVEL
        if is_rare.any():
            data.loc[is_rare, name] = "other" if is_rare.sum() >= FEWEST_IN_LEVEL else None
            yield name


def _thinned(data: pd.DataFrame, group: str) -> pd.DataFrame:
    if len(data) > MOST_ROWS and group:
        sizes = data[group].value_counts().sort_index()
        data = data[data[group].isin(sizes.index[: max(5, (sizes.cumsum() <= MOST_ROWS).sum())])]
    return data.sample(MOST_ROWS, random_state=0).sort_index() if len(data) > MOST_ROWS else data


def own_table(path: Path, wishes: Wishes, out: Path) -> tuple[Table, list[str]]:
    """Write the usable rows and columns to `out`, and say what became of the rest."""
    first = _identifier(wishes.targets[0]).casefold()
    cells, decimal = read_cells(path, lambda heading: _identifier(heading).casefold() == first)
    headings = dict(zip(map(_identifier, cells.columns), cells.columns, strict=True))
    if len({name.casefold() for name in headings}) < cells.shape[1]:
        names = cells.columns.map(_identifier).str.casefold()
        raise UserError(f"{path.name} has two columns called '{names[names.duplicated()][0]}'.")
    cells.columns = pd.Index(headings)
    targets = list(dict.fromkeys(_find(name, cells) for name in wishes.targets))
    date, group = (name and _find(name, cells) for name in (wishes.date, wishes.group))
    unwanted = [_find(name, cells) for name in wishes.leave_out]
    named = [*targets, *filter(None, [date, group])]
    if len({*named, *unwanted}) < len(named) + len(set(unwanted)):
        raise UserError("Give a column to only one of --target, --date, --group and --leave-out.")

    if empty := [name for name in named if cells[name].isna().all()]:
        raise UserError(f"The column {empty[0]} is empty.")
    columns: dict[str, pd.Series] = {}
    for name in targets:
        numbers = as_numbers(cells[name], decimal)
        if numbers is None or numbers.nunique() < FEWEST_IN_LEVEL:
            raise UserError(f"The target {name} must be a number that takes many different values.")
        columns[name] = numbers
    if date:
        columns[date] = as_dates(cells[date])
    if group:
        levels = _levels(cells[group])
        # pandas would read bare numbers back as a quantity.
        columns[group] = levels if as_numbers(levels, decimal) is None else f"{group} " + levels
    left_out = dict.fromkeys(unwanted, "as you asked")
    for name in cells.columns.drop([*named, *unwanted]):
        try:
            columns[name] = _input(cells[name], decimal)
        except _LeftOut as reason:
            left_out[name] = str(reason)
    usable = pd.DataFrame(columns)
    copies = _copies(usable, usable.columns.drop(named))
    left_out |= {n: f"a copy of {'the target ' * (of in targets)}{of}" for n, of in copies.items()}

    complete = usable.drop(columns=list(copies)).dropna()
    notes = [f"Rows left out for an empty cell: {len(cells) - len(complete):,}."]
    notes = notes * (len(complete) < len(cells))
    if date and group:
        # A forecast for a group needs its past.
        is_new = complete.groupby(group)[date].transform("min") > complete[date].median()
        late = listed(complete.loc[is_new, group].unique()[:10]) if is_new.any() else ""
        notes += [f"Groups left out for starting in the later half: {late}."] * bool(late)
        complete = complete[~is_new]
    data = _thinned(complete, group).copy()
    notes += [f"{len(data):,} rows were picked, so that it runs quickly."] * (
        len(data) < len(complete)
    )
    if merged := list(_merge_rare_levels(data, data.columns.drop(named))):
        notes.append(
            f"In {listed(merged)}, levels with under {FEWEST_IN_LEVEL} rows are now called 'other' "
            "or, where they are as few even together, their rows were left out."
        )
    data = data.dropna()
    if len(data) < FEWEST_ROWS:
        raise UserError(
            f"{path.name} has {len(data)} complete rows, and a problem set needs {FEWEST_ROWS}."
        )
    write_text(out, data.to_csv(index=False, lineterminator="\n", float_format="%.12g"))

    described = {name: heading for name, heading in headings.items() if name != heading}
    for given in wishes.describe:
        name, equals, text = given.partition("=")
        if not equals:
            raise UserError(f'Write --describe as "{name}=what it means (its unit)".')
        described[_find(name, cells)] = " ".join(text.split())
    row = re.sub(r"[^\w/ -]", "", wishes.row) or "row"
    table = Table(out, Description(targets, wishes.story, row, date, group, described))
    numeric = [column for column in table.inputs if table.is_number(column)]
    used: dict[str, Sequence[object]] = {
        "Target": targets,
        "Date": [date] * bool(date),
        "Group": [group] * bool(group),
        "Numeric inputs": numeric,
        "Categorical inputs": [column for column in table.inputs if column not in numeric],
    }
    return table, [
        f"{len(data):,} rows of {path.name} are used.",
        *(f"{role}: {', '.join(map(str, names))}." for role, names in used.items() if names),
        *(f"Left out {name}: {reason}." for name, reason in left_out.items()),
        *notes,
    ]
