"""formulaic's encoder, extended to check each variable as it is evaluated.

formulaic has no public hook for this, so pyproject.toml holds it to the versions that are tested.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from formulaic.errors import FormulaicError
from formulaic.materializers import FactorValues, PandasMaterializer
from numpy.typing import NDArray

from heldout._numerics.columns import check_frame, check_levels, levels_present, some_of
from heldout.polynomials import poly

# Products and powers, which silently wrap around when whole numbers overflow.
_ARITHMETIC = re.compile(r"(I\(|np\.)[^\[]*(\*|power|square)[^\[]*")


class Materializer(PandasMaterializer):  # type: ignore[misc]
    """Encodes one data frame: training rows, or new rows if `known_levels` is given."""

    INTERFACE_EXPLICIT_OVERRIDES = False  # or formulaic demands a decorator on each method

    def __init__(
        self,
        data: pd.DataFrame,
        namespace: Mapping[str, Any],
        known_levels: Mapping[str, pd.Index[Any]] | None = None,
        allow_empty_levels: bool = False,
    ) -> None:
        check_frame(data)
        # formulaic drops incomplete rows by label, so labels must not repeat.
        data = data if data.index.is_unique else data.reset_index(drop=True)
        super().__init__(data, {"poly": poly, **namespace})
        self.known_levels = known_levels
        self.allow_empty_levels = allow_empty_levels
        self.missing: dict[str, set[int]] = {}
        self.incomplete: set[int] = set()
        self._tidied: set[str] = set()

    def encode(self, spec: Any) -> tuple[Any, NDArray[np.bool_]]:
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

    def levels(self, spec: Any, rows: NDArray[np.bool_]) -> dict[str, pd.Index[Any]]:
        """For each categorical input of a fitted `spec`, the levels that new rows may have."""
        known = {f.expr: pd.Index(coding.levels) for f, coding in spec.factor_contrasts.items()}
        for name in known:
            if "levels=" in name:  # C(x, levels=...) may list too few, or too many
                values = self.values(name)[rows]
                if len(unlisted := levels_present(values).difference(known[name], sort=False)):
                    raise ValueError(
                        f"{name} does not list {some_of(unlisted)}, which the data has."
                    )
                if not self.allow_empty_levels:
                    known[name] = levels_present(values)
        return known

    def flags(self) -> frozenset[str]:
        """The variables that are True or False, and are encoded as 1 and 0."""
        return frozenset(
            name
            for name, factor in self.factor_cache.items()
            if _kind(factor.values) == "b" and factor.metadata.kind.value == "numerical"
        )

    def values(self, name: str) -> Any:
        return pd.Series(self.factor_cache[name].values.__wrapped__)

    def _is_categorical(self, values: Any) -> bool:
        return _kind(values) == "O"  # objects, categories and every type of text

    def _evaluate(self, expr: str, metadata: Any, spec: Any) -> tuple[Any, Any]:
        values, variables = super()._evaluate(expr, metadata, spec)
        if _kind(values) == "U" and type(values) is np.ndarray:  # as np.where returns
            values = pd.Series(values)
        whole = [name for name in variables if _kind(self.data.get(name)) in "iu"]
        if whole and _kind(values) in "iuf" and _ARITHMETIC.fullmatch(expr):
            as_floats = self.data.astype(dict.fromkeys(whole, float))
            exact = PandasMaterializer(as_floats, self.context)._evaluate(expr, metadata, spec)[0]
            if not np.allclose(_floats(values), _floats(exact), atol=0, equal_nan=True):
                raise OverflowError(
                    f"the result is too large for whole numbers. Convert {whole[0]} with "
                    ".astype(float), or use poly() for high powers"
                )
        return values, variables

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
        if _kind(factor.values) in "mM" and factor.metadata.kind.value == "numerical":
            raise ValueError(f"{factor.expr} holds dates or times. Derive a number from it first.")
        if factor.metadata.kind.value == "categorical" and factor.expr not in self._tidied:
            self._omit_empty_levels(factor, drop_rows)
            self._tidied.add(factor.expr)
        columns = super()._encode_evaled_factor(factor, spec, drop_rows, reduced_rank)
        for name, values in columns.items():
            # As floats, small integers cannot overflow when an interaction multiplies them.
            columns[name] = _floats(values)
            if infinite := np.isinf(columns[name]).sum():
                raise ValueError(
                    f"{name} is infinite in {infinite:,} of {self.nrows:,} rows, "
                    "as the log of zero or a division by zero would be."
                )
        return dict(columns)

    def _omit_empty_levels(self, factor: Any, drop_rows: Any) -> None:
        values = self.values(factor.expr)
        if isinstance(values.dtype, pd.CategoricalDtype) and not self.allow_empty_levels:
            codes = np.delete(values.cat.codes.to_numpy(), drop_rows)
            used = np.bincount(codes, minlength=len(values.cat.categories)) > 0
            if not used.all():
                values = values.cat.set_categories(values.cat.categories[used])
                factor.values = FactorValues(values, metadata=factor.metadata)

    def _get_columns_for_term(self, factors: Any, spec: Any, scale: float = 1) -> dict[str, Any]:
        # formulaic's own version copies each column three times.
        columns = dict(factors[0])
        for factor in factors[1:]:
            columns = {f"{a}:{b}": columns[a] * factor[b] for b in factor for a in columns}
        return columns if scale == 1 else {name: scale * x for name, x in columns.items()}

    def _combine_columns(self, cols: Any, spec: Any, drop_rows: Any) -> Any:
        # Stored column by column, which is how they are built and how LAPACK reads them.
        rows = self.nrows - len(drop_rows)
        return np.array([values for _, values in cols], dtype=float).reshape(len(cols), rows).T


def _kind(values: Any) -> str:
    """NumPy's letter for the type of these values."""
    return str(getattr(getattr(values, "dtype", None), "kind", "?"))


def _floats(values: Any) -> NDArray[np.float64]:
    return np.asarray(getattr(values, "__wrapped__", values), dtype=float)
