"""From a formula and a data frame to the matrices that an estimator fits.

formulaic does the encoding. This module adds the checks that keep a slip from becoming a
plausible wrong answer: a power that is not one, a level never seen, rows lost to missing values.
"""

from __future__ import annotations

import inspect
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np
import pandas as pd
from formulaic import Formula, ModelSpec
from formulaic.errors import FormulaicError
from formulaic.parser.algos.tokenize import tokenize
from numpy.typing import NDArray

from heldout.materializer import Materializer, check_frame
from heldout.polynomials import poly

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

# What a formula may call without importing it, beyond what both of statsmodels' engines supply.
FUNCTIONS = {"np": np, "poly": poly} | {f: getattr(np, f) for f in ("exp", "log", "log2", "log10")}


class MissingRowsWarning(UserWarning):
    """Some rows were left out of a fit because they have missing values."""


def check_formula(formula: str) -> None:
    """Refuse a power that would not do what it looks like.

    ``(a + b)**2`` and ``(a + b)^2`` pass: both mean all pairwise interactions.

    >>> check_formula("cnt ~ hr + I(hr^2)")
    Traceback (most recent call last):
    ValueError: In I(hr^2), ^ is Python's exclusive or (XOR), not a power. Write I(hr**2).
    """
    if not isinstance(formula, str):
        raise TypeError(f'A formula is text such as "y ~ x", not a {type(formula).__name__}.')
    tokens = list(tokenize(formula))
    words = [token.token for token in tokens]
    for at, token in enumerate(tokens):
        if token.kind.value == "python" and "^" in re.sub(r"""([`'"]).*?\1""", "", token.token):
            raise ValueError(
                f"In {token.token}, ^ is Python's exclusive or (XOR), not a power. "
                f"Write {token.token.replace('^', '**')}."
            )
        if token.kind.value == "operator" and token.token in ("^", "**") and at > 0:
            base = words[at - 2] if words[: at - 2][-1:] == ["("] else words[at - 1]
            if base not in (")", "."):
                power = "".join(words[at + 1 : at + 2])
                raise ValueError(
                    f"In a formula, {token.token} crosses terms and is not a power, so "
                    f"{base}{token.token}{power} is just {base}. Write I({base}**{power})."
                )


def parse_formula(formula: str, data: pd.DataFrame) -> Any:
    """Check a two-sided formula and parse it. A dot stands for every other column.

    >>> parse_formula("y ~ .", pd.DataFrame(columns=["y", "a", "b"])).rhs
    1 + a + b
    """
    check_frame(data)
    try:
        check_formula(formula)
        columns = [name for name in data.columns if isinstance(name, str)]
        parsed = Formula.from_spec(formula, context={"__formulaic_variables_available__": columns})
    except (FormulaicError, SyntaxError) as error:
        reason = str(error).partition("\n")[0]
        raise ValueError(f"Cannot read the formula {formula!r}: {reason}") from None
    if not hasattr(parsed, "lhs") or isinstance(parsed.rhs, tuple) or len(parsed.lhs) != 1:
        raise ValueError(f'{formula!r} must have the form "response ~ a + b", without any |.')
    return parsed


def portable(formula: str) -> str:
    """The same formula without the backticks and braces that statsmodels cannot read.

    >>> portable("y ~ {a + 1} + np.log(`lot size`)")
    "y ~ I(a + 1) + np.log(Q('lot size'))"
    """
    for token in reversed(list(tokenize(formula))):
        if token.kind.value == "python" and formula[token.source_start] == "{":
            end = formula.index("}", token.source_end + 1)
            formula = f"{formula[: token.source_start]}I({token.token}){formula[end + 1 :]}"
    return re.sub(r"`(.*?)`", lambda name: f"Q({name[1]!r})", formula)


def caller_namespace(*formulas: str) -> dict[str, Any]:
    """The caller's own functions and values that these formulas mention.

    >>> cutoff = 3
    >>> caller_namespace("y ~ I(x > cutoff)")
    {'cutoff': 3}
    """
    frame = _callers()[0]
    visible = {**frame.f_globals, **frame.f_locals}
    names = re.findall(r"\w+", " ".join(map(str, formulas)))
    # formulaic supplies np itself, and a result that holds a module cannot be pickled.
    return {
        name: visible[name]
        for name in names
        if name in visible and not (name == "np" and visible[name] is np)
    }


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the user's line, however deep in this package the cause was found."""
    warnings.warn(message, category, stacklevel=_callers()[1])


def _callers() -> tuple[FrameType, int]:
    """The nearest frame outside this package, and how many calls away it is."""
    frame, depth = inspect.currentframe(), 0
    assert frame is not None
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        if frame.f_code.co_filename.startswith("<doctest"):
            break
        frame, depth = frame.f_back, depth + 1
    return frame, depth


def describe_rows(used: int, dropped: int) -> str:
    """How many rows a fit used, for its summary."""
    return f"{used:,} rows" + (f" ({dropped:,} dropped for missing values)" if dropped else "")


def plain_columns(data: pd.DataFrame) -> pd.DataFrame:
    """A copy with the types that statsmodels reads correctly, and no category without rows."""

    def plain(column: pd.Series[Any]) -> pd.Series[Any]:
        if isinstance(column.dtype, pd.CategoricalDtype):
            return column.cat.remove_unused_categories()
        if isinstance(column.dtype, pd.StringDtype):
            return column.astype("str")
        if column.dtype.kind in "iufb":
            whole = {"i": "int64", "u": "int64", "b": "bool", "f": "float64"}[column.dtype.kind]
            return column.astype(np.dtype("float64" if column.hasnans else whole))
        return column

    return pd.DataFrame({name: plain(column) for name, column in data.items()})


@dataclass(frozen=True)
class Encoder:
    """Turns new rows into the columns that a model was fitted on."""

    spec: ModelSpec
    levels: Mapping[str, pd.Index[Any]]
    namespace: Mapping[str, Any]

    def matrix(self, data: pd.DataFrame) -> Floats:
        """One row for each row of `data`; a row with a missing input is all NaN."""
        materializer = Materializer(data, self.namespace, self.levels)
        encoded, complete = materializer.encode(self.spec)
        matrix = np.full((len(data), len(self.spec.column_names)), np.nan)
        matrix[complete] = encoded.__wrapped__
        return matrix


@dataclass(frozen=True)
class Design:
    """The response and the design matrix on the complete rows of a data frame."""

    y: Floats
    x: Floats
    rows: Mask  # which rows of the data frame were used
    encoder: Encoder

    @property
    def columns(self) -> list[str]:
        return list(self.encoder.spec.column_names)

    @property
    def dropped(self) -> int:
        return len(self.rows) - len(self.y)


def build_design(
    formula: Any,
    data: pd.DataFrame,
    namespace: Mapping[str, Any] | None = None,
    *,
    allow_empty_levels: bool = False,
    also_needed: str | None = None,
) -> Design:
    """Encode `data`, leaving out incomplete rows with a warning that counts them.

    `formula` is text, or parsed if a `namespace` is given. `allow_empty_levels` lets new rows
    have a declared category that no training row has. `also_needed` names a column outside the
    formula that must not be missing either.

    >>> houses = pd.DataFrame({"price": [1, 2, 4], "fuel": ["gas", "oil", "gas"]})
    >>> design = build_design("price ~ fuel", houses)
    >>> design.columns
    ['Intercept', 'fuel[T.oil]']
    >>> design.encoder.matrix(pd.DataFrame({"fuel": ["oil"]}))
    array([[1., 1.]])
    """
    if namespace is None:
        namespace = caller_namespace(formula)
    parsed = parse_formula(formula, data) if isinstance(formula, str) else formula
    materializer = Materializer(data, namespace, allow_empty_levels=allow_empty_levels)
    if also_needed is not None:
        materializer.note_missing(also_needed, np.flatnonzero(data[also_needed].isna()).tolist())
    matrices, rows = materializer.encode(parsed)
    if matrices.lhs.shape[1] != 1 or matrices.lhs.model_spec.factor_contrasts:
        raise ValueError(f"The response, {parsed.lhs}, must be one column of numbers.")
    causes = ", ".join(f"{name}: {len(lost):,}" for name, lost in materializer.missing.items())
    if not rows.any():
        raise ValueError(f"There are no complete rows to fit ({causes or 'the table is empty'}).")
    if not rows.all():
        warn(
            f"Dropped {(~rows).sum():,} of {len(rows):,} rows with missing values ({causes}).",
            MissingRowsWarning,
        )
    spec = matrices.rhs.model_spec
    levels = materializer.levels(spec, rows)
    y = matrices.lhs.__wrapped__[:, 0]
    return Design(y, matrices.rhs.__wrapped__, rows, Encoder(spec, levels, namespace))
