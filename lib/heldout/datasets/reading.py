"""Read chosen columns of a downloaded CSV or .rds file, and check every value."""

import csv
import io
import lzma
import warnings
import zlib
from collections.abc import Collection, Mapping
from itertools import islice
from typing import IO

import pandas as pd

from heldout.datasets.finding import File, open_text

# A column holds "integer", "number", "date" or "text" values, or one of a list of levels.
# Numbers and text may be missing; the others may not.
Columns = Mapping[str, str | list[str]]

TITLE_LINES = 20
# That of the shipped tables' dates. Its unit depends on the version of pandas.
DATE_TYPE = pd.to_datetime(["2000-01-01"]).dtype
# No column has three decimals, so 5.263 may well mean 5263 and is refused.
NUMBER = r"-?(\d{1,15}(\.\d\d?)?|\d(\.\d+)?[eE]\+?0?\d)"
UNREADABLE = (ValueError, EOFError, OSError, csv.Error, lzma.LZMAError, zlib.error)


def find_header(text: IO[str], columns: Collection[str]) -> tuple[int, str, list[str]]:
    """The line number, separator and fields of the line that names most of `columns`."""
    spelling = {name.lower(): name for name in columns}
    candidates = [
        (number, separator, [spelling.get(field.strip().lower(), field) for field in fields])
        for number, line in enumerate(islice(text, TITLE_LINES), start=1)
        for separator in ",;\t|"
        for fields in csv.reader([line], delimiter=separator)
    ]
    return max(candidates, key=lambda line: len({*line[2]} & {*columns}), default=(1, ",", []))


def read_csv(file: File, columns: Columns) -> pd.DataFrame:
    """The wanted columns as text, labelled by line number."""
    try:
        with open_text(file) as text:
            line, separator, header = find_header(text, columns)
            require(header, columns)
            text.seek(0)
            # Every field is parsed: with `usecols`, pandas would accept a row that has too many.
            with pd.read_csv(
                text,
                sep=separator,
                skiprows=line - 1,
                header=None,
                dtype=object,
                skip_blank_lines=False,
                skipinitialspace=True,
                chunksize=200_000,
            ) as chunks:
                wanted = {header.index(name): name for name in columns}
                table = pd.concat(chunk[list(wanted)] for chunk in chunks)
    except UNREADABLE as error:
        raise ValueError(f"Cannot read {file.name} as a UTF-8 CSV file: {error}") from error
    return table.rename(columns=wanted).set_axis(table.index + line).iloc[1:].dropna(how="all")


def read_rds(file: File, columns: Columns) -> pd.DataFrame:
    """The wanted columns of an R data frame as text, labelled by row number."""
    import rdata  # Slow to import, and few need it.

    def days_to_text(days: list[float], attributes: object) -> pd.Index:
        return pd.to_datetime(days, unit="D").strftime("%Y-%m-%d")

    def seconds_to_text(seconds: list[float], attributes: Mapping[str, list[str]]) -> pd.Index:
        zone = str(attributes.get("tzone", [""])[0]) or "UTC"
        return pd.to_datetime(seconds, unit="s", utc=True).tz_convert(zone).strftime("%Y-%m-%d")

    classes = {**rdata.conversion.DEFAULT_CLASS_MAP, "Date": days_to_text}
    classes["POSIXct"] = seconds_to_text
    try:
        with warnings.catch_warnings():
            # A tibble is read as the data frame that it also is.
            warnings.filterwarnings("ignore", "Missing constructor for R class")
            table = rdata.read_rds(io.BytesIO(file.read_bytes()), constructor_dict=classes)
        if not isinstance(table, pd.DataFrame):
            raise ValueError("it holds another kind of object.")
        require(table.columns, columns)
    except (*UNREADABLE, NotImplementedError) as error:
        raise ValueError(f"Cannot read {file.name} as an R data frame: {error}") from error
    return table[list(columns)].apply(as_text).set_axis(range(1, len(table) + 1))


def as_text(values: pd.Series) -> pd.Series:
    """Missing values stay missing: pandas 2 alone would spell them "nan"."""
    return values.astype("str").mask(values.isna())


def require(header: Collection[str], columns: Collection[str]) -> None:
    if missing := [name for name in columns if name not in header]:
        raise ValueError(f"it lacks the columns {', '.join(missing)}.")
    if repeated := [name for name in columns if list(header).count(name) > 1]:
        raise ValueError(f"it has more than one column called {repeated[0]}.")


def parse_dates(text: pd.Series) -> pd.Series:
    """Dates in any one spelling. Day and month are told apart by a day above 12."""
    leading = text.str.extract(r"^(\d\d?)[-/.](\d\d?)[-/.]").astype(float)
    if leading[0].isna().all():
        has_year = text.str.contains(r"\d{4}|\d-[A-Za-z]+-\d", na=False)
        return pd.to_datetime(text.where(has_year), format="mixed", errors="coerce")
    day_first, month_first = (leading > 12).any().tolist()
    if day_first == month_first or (leading[0].isna() & text.notna()).any():
        example = text[leading[0].notna()].iloc[0]
        raise ValueError(
            f"Cannot tell day from month in {text.name}, as in {example!r}. "
            "Save all the dates as YYYY-MM-DD."
        )
    return pd.to_datetime(text, format="mixed", dayfirst=bool(day_first), errors="coerce")


def parse_values(text: pd.Series, kind: str | list[str]) -> pd.Series:
    """Values of the given kind, missing where the text is something else."""
    if isinstance(kind, list):
        return text.str.lower().where(text.str.lower().isin(kind)).astype(pd.CategoricalDtype(kind))
    if kind == "text":
        return text
    if kind == "date":
        days: pd.Series = parse_dates(text).dt.normalize()
        return days.astype(DATE_TYPE)
    numbers = text.where(text.str.fullmatch(NUMBER, na=False)).astype("float64")
    return numbers.where(numbers % 1 == 0) if kind == "integer" else numbers


def typed(table: pd.DataFrame, columns: Columns, source: str) -> pd.DataFrame:
    """Turn columns of text into their kinds, or name the first value that does not fit."""
    if table.empty:
        raise ValueError(f"{source} has no rows to read.")
    result = {}
    for name in table.columns:
        kind = columns[name]
        # A million rows hold few distinct values, so each is parsed once.
        codes, distinct = pd.factorize(table[name], use_na_sentinel=False)
        text = as_text(pd.Series(distinct, name=name)).str.strip()
        text = text.mask(text == "")
        values = parse_values(text, kind)
        wrong = values.isna() & (text.notna() if kind in ("number", "text") else True)
        if wrong.any():
            first = wrong.to_numpy().argmax()
            row = table.index[(codes == first).argmax()]
            found = repr(text[first]) if pd.notna(text[first]) else "empty"
            wanted = f"one of {', '.join(kind)}" if isinstance(kind, list) else f"a plain {kind}"
            raise ValueError(f"{source}, row {row}: {name} is {found}, but must be {wanted}.")
        result[name] = (values.astype("int64") if kind == "integer" else values).array.take(codes)
    return pd.DataFrame(result)
