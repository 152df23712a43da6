"""Lists, arrays, Series and data frames, however their rows and labels are arranged."""

from collections.abc import Iterator, Sized
from contextlib import nullcontext
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from heldout_grader.answers import numbers
from heldout_grader.answers.kind import Kind, Namespace, Plain
from heldout_grader.answers.problems import Problem, about, too, wrong_type

Column = list[Any]
Columns = dict[str, Column]

# A column or index level with no name of its own.
UNNAMED = ""


def _cell(item: Any) -> float | int | str | None:
    if isinstance(item, str):
        return item
    if isinstance(item, int | np.integer | np.bool_):
        return int(item)
    if item is None or item is pd.NA or item is pd.NaT:
        return None
    if isinstance(item, Real | Decimal):
        return None if item != item else numbers.shorten(float(item))
    return str(item).removesuffix(" 00:00:00")[:200]


def plain_column(values: "pd.Series[Any] | pd.Index[Any]") -> Column:
    return [_cell(item) for item in values.tolist()]


def _name(label: Any) -> str:
    if isinstance(label, tuple):
        return " ".join(map(str, label)).strip()
    return UNNAMED if label is None else str(label)


def _as_frame(value: Any) -> pd.DataFrame:
    if isinstance(value, pd.DataFrame):
        return value
    if isinstance(value, pd.Series):
        return value.to_frame(UNNAMED)
    if isinstance(value, dict):
        nested = any(isinstance(v, Sized) and not isinstance(v, str) for v in value.values())
        return pd.DataFrame(value) if nested else pd.Series(value).to_frame(UNNAMED)
    if isinstance(value, str) or not (
        hasattr(value, "__array__") or isinstance(value, list | tuple | range)
    ):
        raise wrong_type("a table, Series, array or list", value)
    if isinstance(value, np.generic):
        raise Problem("type", wanted="several values", found="one number")
    if len(value) > numbers.MOST_VALUES:
        raise Problem("too_large", limit=numbers.MOST_VALUES)
    return pd.DataFrame(list(value) if isinstance(value, tuple) else value)


def capture(value: Any, probe: Plain, namespace: Namespace) -> Plain:
    frame = _as_frame(value)
    names = [_name(label) for label in frame.columns]
    if (asked := probe.get("columns")) and len(names) > 1:
        frame = frame.loc[:, [name in asked for name in names]]
        names = [name for name in names if name in asked]
    if frame.size > numbers.MOST_VALUES or len(frame) > numbers.MOST_VALUES:
        raise Problem("too_large", limit=numbers.MOST_VALUES)
    index = frame.index
    counted = index.name is None and index.equals(pd.RangeIndex(len(index)))
    return {
        "size": len(frame),
        "columns": {name: plain_column(frame.iloc[:, i]) for i, name in enumerate(names)},
        "labels": []
        if counted
        else [
            [_name(name), plain_column(index.get_level_values(i))]
            for i, name in enumerate(index.names)
        ],
    }


def is_numeric(column: Column) -> bool:
    return not any(isinstance(item, str) for item in column)


def _text(item: Any) -> str:
    whole = isinstance(item, float) and item.is_integer()
    return str(int(item) if whole else item).strip().casefold()


def _matches(found: Column, wanted: Column, rules: Plain) -> np.ndarray[Any, Any]:
    if is_numeric(found) and is_numeric(wanted):
        whole = all(isinstance(item, int) for item in wanted)
        return numbers.agree(found, wanted, {**rules, "whole": whole})
    return np.array([_text(a) == _text(b) for a, b in zip(found, wanted, strict=True)], dtype=bool)


def _transposed(table: Plain) -> Plain:
    rows = list(zip(*table["columns"].values(), strict=True))
    names = table["labels"][0][1] if table["labels"] else range(len(rows))
    return {
        "size": len(table["columns"]),
        "columns": {str(name): list(row) for name, row in zip(names, rows, strict=True)},
        "labels": [[UNNAMED, list(table["columns"])]],
    }


def _find(name: str, labels: Column, columns: Columns) -> str | None:
    """The column that goes by this name, or else holds these labels."""
    if name != UNNAMED and name in columns:
        return name
    texts = set(map(_text, labels))
    return next(
        (other for other, column in columns.items() if set(map(_text, column)) == texts), None
    )


def _in_level_order(levels: list[list[Any]], like: list[list[Any]]) -> list[Column]:
    """The levels of an index in the reference's order, known by their names or their labels."""
    as_given = [labels for _, labels in levels]
    if len(levels) < 2:
        return as_given
    spare = list(levels)
    ordered = []
    for name, labels in like:
        named = [level for level in spare if name and level[0] == name]
        alike = [level for level in spare if set(map(_text, level[1])) == set(map(_text, labels))]
        if not (named or alike):
            return as_given
        spare.remove(level := (named or alike)[0])
        ordered.append(level)
    return [labels for _, labels in [*ordered, *spare]]


def _pair_columns(answer: Plain, reference: Plain) -> tuple[Columns, list[Column]]:
    """The answer's columns under the reference's names, and its row labels.

    Labels may sit in the index or in columns, on either side.
    """
    spare: Columns = dict(answer["columns"])
    levels: list[list[Any]] = list(answer["labels"])
    wanted: Columns = reference["columns"]
    moved = []
    for name, level in reference["labels"]:
        others = {other: column for other, column in spare.items() if other not in wanted}
        if len(spare) > len(wanted) and (found := _find(name, level, others)) is not None:
            moved.append([name, spare.pop(found)])
    levels = moved or levels
    for name, column in wanted.items():
        if name not in spare and (len(wanted) > 1 or not spare):
            by_name = dict(levels)
            if (found := _find(name, column, by_name)) is not None:
                spare[name] = by_name[found]
                levels.remove([found, by_name[found]])
    labels = _in_level_order(levels, reference["labels"])
    if UNNAMED in spare and len(unfilled := [name for name in wanted if name not in spare]) == 1:
        spare[unfilled[0]] = spare.pop(UNNAMED)
    # Columns that are only numbered, on either side, go by position.
    counted = [str(i) for i in range(len(wanted))]
    numbered = counted in (list(spare), list(wanted)) and not set(spare) & set(wanted)
    if len(spare) == len(wanted) and (len(wanted) == 1 or numbered):
        return dict(zip(wanted, spare.values(), strict=True)), labels
    if list(wanted) == [UNNAMED]:
        raise Problem("type", wanted="one column of values", found=f"{len(spare)} columns wide")
    if missing := [name for name in wanted if name not in spare]:
        raise Problem("missing_column", column=missing[0])
    if extra := [name for name in spare if name not in wanted]:
        raise Problem("extra_column", column=extra[0])
    return {name: spare[name] for name in wanted}, labels


def _row_keys(levels: list[Column]) -> list[tuple[str, ...]]:
    return [tuple(map(_text, row)) for row in zip(*levels, strict=True)]


def _sortable(item: Any) -> tuple[int, float, str]:
    return (0, item, "") if isinstance(item, int | float) else (1, 0, _text(item))


def _sorted_order(columns: Columns, like: Columns) -> list[int]:
    # Exact columns lead, so that rounding in the others cannot reorder the rows.
    names = sorted(like, key=lambda name: any(isinstance(item, float) for item in like[name]))
    rows = list(zip(*(map(_sortable, columns[name]) for name in names), strict=True))
    return sorted(range(len(rows)), key=rows.__getitem__)


def _alignments(found: Columns, labels: list[Column], reference: Plain) -> Iterator[list[int]]:
    """Each fair way to line the answer's rows up with the reference's."""
    in_place = list(range(reference["size"]))
    wanted_keys = _row_keys([level for _, level in reference["labels"]] or [in_place])
    found_keys = _row_keys(labels or [in_place])
    position = {key: row for row, key in enumerate(found_keys)}
    labelled = len(position) == len(in_place) and position.keys() == set(wanted_keys)
    if labelled:
        yield [position[key] for key in wanted_keys]
    named = any(name or not is_numeric(level) for name, level in reference["labels"])
    if labels and named and (labelled or position.keys() & set(wanted_keys)):
        if not labelled:
            # Labels spelt another way, such as C(x)[T.a] for x[T.a], go by position.
            if all(
                a == b or a not in wanted_keys for a, b in zip(found_keys, wanted_keys, strict=True)
            ):
                yield in_place
            else:
                yield [position.get(key, row) for row, key in enumerate(wanted_keys)]
        return
    yield in_place
    if len(found) > 1 and not named:
        wanted = reference["columns"]
        pairs = zip(_sorted_order(wanted, wanted), _sorted_order(found, wanted), strict=True)
        yield [row for _, row in sorted(pairs)]


def _compare_values(found: Columns, order: list[int], reference: Plain, rules: Plain) -> None:
    for name, wanted in reference["columns"].items():
        column = [found[name][row] for row in order]
        same = _matches(column, wanted, rules)
        if same.all():
            continue
        several = len(found) > 1
        numeric = is_numeric(column) and is_numeric(wanted)
        if numeric:
            with about(f"Column `{name}` of `<name>`") if several else nullcontext():
                numbers.name_slip(column, wanted)
        row = int(np.argmin(same))
        labels = ", ".join(str(level[row]) for _, level in reference["labels"])
        where = f"row `{labels}`" if labels else f"position {order[row]}"
        where += f" of column `{name}`" if several else ""
        item = column[row]
        if item is None:
            raise Problem("cell", where=where, found="a missing value")
        if isinstance(item, str) and is_numeric(wanted):
            raise Problem("text_values", where=where)
        measured = numeric and isinstance(wanted[row], float)
        digits = measured and numbers.digits_wanted(item, wanted[row], rules)
        shown = f"{item:.7g}" if isinstance(item, float) else f"`{item}`"
        raise Problem("rounded" if digits else "cell", where=where, found=shown, digits=digits)


def _in_order_but_for_ties(order: list[int], columns: Columns) -> bool:
    """Rows may change places where they tie in every column that the reference is sorted by."""
    tied = np.ones(len(order[1:]), dtype=bool)
    ranks = [
        pd.factorize(pd.Series(list(map(_sortable, c))), sort=True)[0] for c in columns.values()
    ]
    steps = list(map(np.diff, ranks))
    while keys := [s for s in steps if (s[tied] > 0).any() != (s[tied] < 0).any()]:
        tied &= keys[0] == 0
    if tied.all():
        return order == sorted(order)
    groups = np.append(0, np.cumsum(~tied))
    return bool((groups[order] == groups).all())


def require_paired(answer: Plain, size: int) -> None:
    """Arithmetic on Series with different labels gives the rows of both, with gaps in them."""
    extra = answer["size"] - size
    gaps = max((column.count(None) for column in answer["columns"].values()), default=0)
    if 0 < extra <= size and gaps >= min(2 * extra, answer["size"]):
        raise Problem("unpaired")


def _compare_upright(answer: Plain, reference: Plain, rules: Plain) -> None:
    found, labels = _pair_columns(answer, reference)
    size = reference["size"]
    if any(len(column) != size for column in found.values()):
        require_paired(answer, size)
        raise Problem("rows", found=answer["size"], how=too(answer["size"], size))
    if rules.get("labelled") and reference["labels"] and not labels:
        raise Problem("unlabelled")
    problems = []
    for order in _alignments(found, labels, reference):
        try:
            _compare_values(found, order, reference, rules)
        except Problem as problem:
            problems.append(problem)
            continue
        if len(set(order)) < size:
            continue
        if not rules.get("ordered") or _in_order_but_for_ties(order, reference["columns"]):
            return
        problems.insert(0, Problem("order"))
    if labels and reference["labels"] and (not problems or problems[0].code == "cell"):
        known = set(_row_keys([level for _, level in reference["labels"]]))
        strangers = [row for row, key in enumerate(_row_keys(labels)) if key not in known]
        if strangers and len(strangers) < size:
            raise Problem("labels", label=labels[0][strangers[0]])
    raise problems[0] if problems else Problem("order")


def compare(answer: Plain, reference: Plain, rules: Plain) -> None:
    try:
        _compare_upright(answer, reference, rules)
    except Problem as problem:
        on_its_side = (answer["size"], len(answer["columns"])) == (
            len(reference["columns"]),
            reference["size"],
        )
        if not on_its_side or problem.code not in {
            "type",
            "missing_column",
            "extra_column",
            "rows",
        }:
            raise
        try:
            _compare_upright(_transposed(answer), reference, rules)
        except Problem:
            raise problem from None


def form_of(reference: Plain) -> Plain:
    """Coarse on purpose: how many rows are kept, or which columns, is often the question."""
    columns = reference["columns"].values()
    return {
        "long": reference["size"] > 1,
        "wide": len(columns) > 1,
        "narrow": list(reference["columns"]) == [UNNAMED] and len(reference["labels"]) < 2,
        "numeric": all(map(is_numeric, columns)),
    }


def check_form(answer: Plain, form: Plain) -> None:
    rows, width, levels = answer["size"], len(answer["columns"]), len(answer["labels"])
    found = f"{rows} row{'s' * (rows != 1)} by {width} column{'s' * (width != 1)}"
    # It may lie on its side, or hold a column as its row labels, or its row labels as a column.
    extents = sorted([rows, width + levels])
    if form.get("long") and form["wide"] and extents[0] < 2:
        raise Problem("type", wanted="a table of several rows and columns", found=found)
    if (form.get("long") or form.get("wide")) and extents[1] < 2:
        raise Problem("type", wanted="several values", found=found)
    if form.get("narrow") and min(rows, width) > 2:
        raise Problem("type", wanted="one column of values", found=found)
    if form.get("numeric") and width and not any(map(is_numeric, answer["columns"].values())):
        raise Problem("type", wanted="numbers", found="text")


def numbers_in(answer: Plain) -> list[Any]:
    return [item for column in answer["columns"].values() if is_numeric(column) for item in column]


KIND = Kind(
    capture,
    compare,
    form=lambda exercise: ({}, form_of(exercise.reference or {})),
    check_form=check_form,
    numbers_in=numbers_in,
    is_typed=True,
    built_in_stages=True,
)
