"""From a formula and a data frame to the matrices that an estimator fits.

formulaic does the encoding. This module adds the checks that keep a slip from becoming a
plausible wrong answer: a level never seen, rows lost to missing values.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from formulaic import ModelSpec

from heldout._numerics.arrays import Floats, Mask
from heldout._numerics.callers import caller_namespace, warn
from heldout._numerics.columns import as_in_training
from heldout._numerics.materializer import Materializer
from heldout._numerics.parsing import parse_formula


class MissingRowsWarning(UserWarning):
    """Some rows were left out of a fit because they have missing values."""


def describe_rows(used: int, dropped: int) -> str:
    """How many rows a fit used, for its summary."""
    return f"{used:,} rows" + (f" ({dropped:,} dropped for missing values)" if dropped else "")


@dataclass(frozen=True)
class Encoder:
    """Turns new rows into the columns that a model was fitted on."""

    spec: ModelSpec
    levels: Mapping[str, pd.Index[Any]]
    namespace: Mapping[str, Any]
    dtypes: Mapping[Any, Any]  # of the training rows
    flags: frozenset[str]  # the variables that are True or False

    def matrix(self, data: pd.DataFrame) -> Floats:
        """One row for each row of `data`; a row with a missing input is all NaN."""
        materializer = Materializer(as_in_training(data, self.dtypes), self.namespace, self.levels)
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
    also_needed: Iterable[str] = (),
) -> Design:
    """Encode `data`, leaving out incomplete rows with a warning that counts them.

    `formula` is text, or parsed if a `namespace` is given. `allow_empty_levels` lets new rows
    have a declared category that no training row has. `also_needed` names columns outside the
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
    for name in also_needed:
        materializer.note_missing(name, np.flatnonzero(data[name].isna()).tolist())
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
    return Design(
        y,
        matrices.rhs.__wrapped__,
        rows,
        Encoder(spec, levels, namespace, data.dtypes.to_dict(), materializer.flags()),
    )
