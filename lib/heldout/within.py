"""Fixed effects: one intercept per group, without one column per group."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from formulaic import Formula

from heldout.design import (
    Encoder,
    build_design,
    caller_namespace,
    describe_rows,
    parse_formula,
    warn,
)
from heldout.least_squares import compress_quickly, invert, lengths, triangulate
from heldout.materializer import check_levels


@dataclass(frozen=True, repr=False, eq=False)
class FixedEffectsResult:
    """What `fixed_effects` returns: the slopes in `params`, the intercepts in `effects`."""

    formula: str
    group: str
    params: "pd.Series[float]"
    bse: "pd.Series[float]"
    effects: "pd.Series[float]"
    nobs: int
    dropped: int
    df_resid: int
    ssr: float  # the residual sum of squares
    _encoder: Encoder

    def predict(self, data: pd.DataFrame) -> "pd.Series[float]":
        """Each row's group effect plus its slopes; NaN where an input is missing."""
        x = self._encoder.matrix(data)[:, 1:]
        groups = _group_column(data, self.group)
        check_levels(self.group, groups, self.effects.index)
        effects = self.effects.reindex(pd.Index(groups)).to_numpy()
        return pd.Series(effects + x @ self.params.fillna(0).to_numpy(), index=data.index)

    def __repr__(self) -> str:
        slopes = pd.DataFrame({"estimate": self.params, "std_error": self.bse})
        return (
            f"Fixed effects: {self.formula}\n{describe_rows(self.nobs, self.dropped)}; "
            f"{len(self.effects):,} intercepts, one per {self.group}, in .effects"
            + (f"\n{slopes}" if len(slopes) else "")
        )


def fixed_effects(formula: str, data: pd.DataFrame, group: str) -> FixedEffectsResult:
    """Fit `formula` with a separate intercept for each level of the column `group`.

    The slopes, standard errors and predictions are those of adding `C(group)` to the formula.
    They come from subtracting each group's mean from both sides, which takes little memory.

    >>> days = pd.DataFrame({
    ...     "Store": ["a", "a", "a", "b", "b", "b"],
    ...     "Promo": [0, 0, 1, 0, 1, 1],
    ...     "Sales": [10, 12, 15, 20, 23, 25],
    ... })
    >>> fit = fixed_effects("Sales ~ Promo", days, group="Store")
    >>> fit
    Fixed effects: Sales ~ Promo
    6 rows; 2 intercepts, one per Store, in .effects
           estimate  std_error
    Promo       4.0        1.0
    >>> fit.effects.round(6).to_dict()
    {'a': 11.0, 'b': 20.0}
    """
    parsed = parse_formula(formula, data)
    groups = _group_column(data, group)
    terms = [t for t in parsed.rhs if t.degree and str(t) not in (group, f"C({group})")]
    # The intercept makes each categorical input drop its baseline; the effects then replace it.
    slopes_only = Formula(lhs=parsed.lhs, rhs=["1", *terms])
    design = build_design(slopes_only, data, caller_namespace(formula), also_needed=group)
    x, y, names = design.x[:, 1:], design.y, design.columns[1:]
    codes, levels = pd.factorize(groups[design.rows], sort=True)

    length = lengths(x)
    sizes = np.bincount(codes)
    means = np.empty((len(levels), len(names) + 1))
    for at, column in enumerate([*x.T, y]):
        means[:, at] = np.bincount(codes, weights=column) / sizes
        column -= means[:, at][codes]

    rotated, kept = triangulate(compress_quickly(x, y) / np.append(length, 1), len(names))
    rank = int(kept.sum())
    df_resid = len(y) - len(levels) - rank
    if df_resid < 1:
        raise ValueError(
            f"{len(y):,} rows are too few for {len(levels):,} levels of {group!r} and the slopes."
        )
    if not kept.all():
        warn(
            f"No slope can be estimated for {', '.join(np.array(names)[~kept])}: within each "
            f"{group}, it is constant or follows from the other inputs. It is reported as NaN."
        )
    inverse = invert(rotated[:rank, :-1][:, kept]) / length[kept, None]
    ssr = float(np.sum(rotated[rank:, -1] ** 2))
    slopes, errors = np.full(len(names), np.nan), np.full(len(names), np.nan)
    slopes[kept] = inverse @ rotated[:rank, -1]
    errors[kept] = np.sqrt(ssr / df_resid * np.sum(inverse**2, axis=1))
    effects = means[:, -1] - means[:, :-1] @ np.nan_to_num(slopes)
    return FixedEffectsResult(
        formula=formula,
        group=group,
        params=pd.Series(slopes, index=names),
        bse=pd.Series(errors, index=names),
        effects=pd.Series(effects, index=pd.Index(levels.tolist(), name=group), name="effect"),
        nobs=len(y),
        dropped=design.dropped,
        df_resid=df_resid,
        ssr=ssr,
        _encoder=design.encoder,
    )


def _group_column(data: pd.DataFrame, group: str) -> "pd.Series[Any]":
    if not isinstance(group, str) or group not in data.columns:
        raise ValueError(f"`group` must name one of the columns {list(data)}, not {group!r}.")
    return data[group]
