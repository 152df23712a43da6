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
from formulaic.materializers import PandasMaterializer
from formulaic.parser.algos.tokenize import tokenize
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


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
    if not isinstance(data, pd.DataFrame):
        raise TypeError(f"data must be a pandas DataFrame, not a {type(data).__name__}.")
    try:
        check_formula(formula)
        columns = [name for name in data.columns if isinstance(name, str)]
        parsed = Formula.from_spec(formula, context={"__formulaic_variables_available__": columns})
    except (FormulaicError, SyntaxError) as error:
        raise ValueError(f"Cannot read the formula {formula!r}: {error}") from None
    if not hasattr(parsed, "lhs") or isinstance(parsed.rhs, tuple) or len(parsed.lhs) != 1:
        raise ValueError(f'{formula!r} must have the form "response ~ a + b", without any |.')
    return parsed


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


def check_levels(column: str, values: Any, known: pd.Index[Any]) -> None:
    """Refuse values of a categorical column that are not among the known levels.

    >>> check_levels("fuel", pd.Series(["gas", "wood"]), pd.Index(["gas", "oil"]))
    Traceback (most recent call last):
    ValueError: Column 'fuel' has a level that the training rows do not have: 'wood'. ...
    """
    present = _levels_present(values)
    unseen = present[known.get_indexer(present) < 0]
    if len(unseen):
        raise ValueError(
            f"Column {column!r} has {'a level' if len(unseen) == 1 else 'levels'} that the "
            f"training rows do not have: {_some(unseen)}. The model knows {_some(known)}. "
            "Drop those rows, or merge rare levels before splitting."
        )


def _levels_present(values: Any) -> pd.Index[Any]:
    return pd.Index(pd.Series(values).drop_duplicates().dropna().tolist())


def _some(levels: pd.Index[Any], limit: int = 8) -> str:
    shown = ", ".join(map(repr, levels[:limit].tolist()))
    return shown if len(levels) <= limit else f"{shown} and {len(levels) - limit:,} more"


@dataclass(frozen=True)
class Encoder:
    """Turns new rows into the columns that a model was fitted on."""

    spec: ModelSpec
    levels: Mapping[str, pd.Index[Any]]
    namespace: Mapping[str, Any]

    def matrix(self, data: pd.DataFrame) -> Floats:
        """One row for each row of `data`; a row with a missing input is all NaN."""
        materializer = _Materializer(data, self.namespace, self.levels)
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
    materializer = _Materializer(data, namespace, allow_empty_levels=allow_empty_levels)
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
    levels = {f.expr: pd.Index(coding.levels) for f, coding in spec.factor_contrasts.items()}
    y = matrices.lhs.__wrapped__[:, 0]
    return Design(y, matrices.rhs.__wrapped__, rows, Encoder(spec, levels, namespace))


class _Materializer(PandasMaterializer):  # type: ignore[misc]
    """formulaic's encoder, with each variable checked as it is evaluated."""

    INTERFACE_EXPLICIT_OVERRIDES = False  # or formulaic demands a decorator on each method

    def __init__(
        self,
        data: pd.DataFrame,
        namespace: Mapping[str, Any],
        known_levels: Mapping[str, pd.Index[Any]] | None = None,
        allow_empty_levels: bool = False,
    ) -> None:
        if not isinstance(data, pd.DataFrame):
            raise TypeError(f"data must be a pandas DataFrame, not a {type(data).__name__}.")
        # formulaic drops incomplete rows by label, so labels must not repeat.
        super().__init__(data if data.index.is_unique else data.reset_index(drop=True), namespace)
        self.known_levels = known_levels
        self.allow_empty_levels = allow_empty_levels
        self.missing: dict[str, set[int]] = {}
        self.incomplete: set[int] = set()

    def encode(self, spec: Any) -> tuple[Any, Mask]:
        """The matrices, and which rows they hold."""
        try:
            matrices = self.get_model_matrix(spec, drop_rows=self.incomplete, output="numpy")
        except FormulaicError as error:
            raise ValueError(str(error)) from error
        complete = np.ones(self.nrows, dtype=bool)
        complete[list(self.incomplete)] = False
        return matrices, complete

    def note_missing(self, name: str, positions: Any) -> None:
        if positions:
            self.missing[name] = set(positions)
            self.incomplete.update(positions)

    def values(self, name: str) -> Any:
        return pd.Series(self.factor_cache[name].values.__wrapped__)

    def _is_categorical(self, values: Any) -> bool:
        # Covers every kind of text column, and the arrays that np.where returns.
        return getattr(getattr(values, "dtype", None), "kind", "f") in "OUST"

    def _evaluate_factor(self, factor: Any, spec: Any, drop_rows: set[int]) -> Any:
        missing: set[int] = set()
        evaluated = super()._evaluate_factor(factor, spec, missing)
        self.note_missing(factor.expr, missing)
        if self.known_levels is None:
            return evaluated
        if factor.expr in self.known_levels:
            values = self.values(factor.expr)
            column = min((v for v in evaluated.variables if v in self.data), default=factor.expr)
            name = column if factor.expr.startswith(f"C({column}") else factor.expr
            check_levels(str(name), values, self.known_levels[factor.expr])
        elif evaluated.metadata.kind.value == "categorical":
            raise ValueError(f"{factor.expr} held numbers in training, but is not numeric here.")
        return evaluated

    def _encode_evaled_factor(
        self, factor: Any, spec: Any, drop_rows: Any, reduced_rank: bool = False
    ) -> dict[str, Any]:
        if getattr(getattr(factor.values, "dtype", None), "kind", "f") in "mM" and (
            factor.metadata.kind.value == "numerical"
        ):
            raise ValueError(f"{factor.expr} holds dates or times. Derive a number from it first.")
        if factor.metadata.kind.value == "categorical" and factor.expr not in spec.encoder_state:
            self._omit_empty_levels(factor, spec, drop_rows)
        columns = super()._encode_evaled_factor(factor, spec, drop_rows, reduced_rank)
        for name, values in columns.items():
            # As floats, small integers cannot overflow when an interaction multiplies them.
            columns[name] = np.asarray(getattr(values, "__wrapped__", values), dtype=float)
            if infinite := np.isinf(columns[name]).sum():
                raise ValueError(
                    f"{name} is infinite in {infinite:,} of {self.nrows:,} rows, "
                    "as the log of zero or a division by zero would be."
                )
        return dict(columns)

    def _omit_empty_levels(self, factor: Any, spec: Any, drop_rows: Any) -> None:
        values = self.values(factor.expr)
        if isinstance(values.dtype, pd.CategoricalDtype) and not self.allow_empty_levels:
            codes = np.delete(values.cat.codes.to_numpy(), drop_rows)
            used = np.bincount(codes, minlength=len(values.cat.categories)) > 0
            if not used.all():
                state = {"categories": values.cat.categories[used].tolist()}
                spec.encoder_state[factor.expr] = (factor.metadata.kind, state)

    def _get_columns_for_term(self, factors: Any, spec: Any, scale: float = 1) -> dict[str, Any]:
        # formulaic's own version copies each column three times.
        columns = dict(factors[0])
        for factor in factors[1:]:
            columns = {f"{a}:{b}": columns[a] * factor[b] for b in factor for a in columns}
        return columns if scale == 1 else {name: scale * x for name, x in columns.items()}

    def _combine_columns(self, cols: Any, spec: Any, drop_rows: Any) -> Floats:
        # Stored column by column, which is how they are built and how LAPACK reads them.
        rows = self.nrows - len(drop_rows)
        return np.array([values for _, values in cols], dtype=float).reshape(len(cols), rows).T
