"""Fixed effects: one intercept per group, without one column per group."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from formulaic import Formula

from heldout._numerics.arrays import Floats, Indices
from heldout._numerics.callers import caller_namespace, warn
from heldout._numerics.columns import check_levels
from heldout._numerics.design import Encoder, build_design, describe_rows
from heldout._numerics.least_squares import compress, compress_quickly, invert, lengths, triangulate
from heldout._numerics.parsing import parse_formula
from heldout._numerics.threads import one_thread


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
    df_resid_inference: int  # of the t tests: one less than the clusters, if there are any
    standard_errors: str  # which kind `bse` holds, in words
    ssr: float  # the residual sum of squares
    _encoder: Encoder

    def predict(self, data: pd.DataFrame) -> "pd.Series[float]":
        """Each row's group effect plus its slopes; NaN where an input is missing."""
        x = self._encoder.matrix(data)[:, 1:]
        groups = _column(data, self.group, "group")
        check_levels(self.group, groups, self.effects.index)
        effects = self.effects.reindex(pd.Index(groups)).to_numpy()
        return pd.Series(effects + x @ self.params.fillna(0).to_numpy(), index=data.index)

    def __repr__(self) -> str:
        slopes = pd.DataFrame({"estimate": self.params, "std_error": self.bse})
        return (
            f"Fixed effects: {self.formula}\n{describe_rows(self.nobs, self.dropped)}; "
            f"{len(self.effects):,} intercepts, one per {self.group}, in .effects"
            + (f"\nStandard errors: {self.standard_errors}\n{slopes}" if len(slopes) else "")
        )


@one_thread()
def fixed_effects(
    formula: str,
    data: pd.DataFrame,
    group: str,
    *,
    se: Literal["ordinary", "robust"] | None = None,
    cluster: str | None = None,
) -> FixedEffectsResult:
    """Fit `formula` with a separate intercept for each level of the column `group`.

    The slopes, standard errors and predictions are those of adding `C(group)` to the formula.
    They come from subtracting each group's mean from both sides, which takes little memory.

    Ordinary standard errors assume independent errors of one size. `se="robust"` lets their size
    vary (HC1). `cluster="Store"` also lets the rows of one store err together (CRV1).

    >>> days = pd.DataFrame({
    ...     "Store": ["a", "a", "a", "b", "b", "b"],
    ...     "Promo": [0, 0, 1, 0, 1, 1],
    ...     "Sales": [10, 12, 15, 20, 23, 25],
    ... })
    >>> fit = fixed_effects("Sales ~ Promo", days, group="Store")
    >>> fit
    Fixed effects: Sales ~ Promo
    6 rows; 2 intercepts, one per Store, in .effects
    Standard errors: ordinary
           estimate  std_error
    Promo       4.0        1.0
    >>> fit.effects.round(6).to_dict()
    {'a': 11.0, 'b': 20.0}
    """
    if se not in (None, "ordinary", "robust"):
        raise ValueError(
            f'se must be "ordinary" or "robust", not {se!r}. To cluster, write cluster="column".'
        )
    if se == "ordinary" and cluster is not None:
        raise ValueError("Clustered standard errors are not ordinary. Give se or cluster.")
    parsed = parse_formula(formula, data)
    groups = _column(data, group, "group")
    clusters = None if cluster is None else _column(data, cluster, "cluster")
    terms = [t for t in parsed.rhs if t.degree and str(t) not in (group, f"C({group})")]
    # The intercept makes each categorical input drop its baseline; the effects then replace it.
    slopes_only = Formula(lhs=parsed.lhs, rhs=["1", *terms])
    labels = [group] if cluster is None else [group, cluster]
    design = build_design(slopes_only, data, caller_namespace(formula), also_needed=labels)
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
    root = np.zeros((len(names), rank))  # of the inverse of X'X
    root[kept] = invert(rotated[:rank, :-1][:, kept]) / length[kept, None]
    slopes, ssr = root @ rotated[:rank, -1], float(np.sum(rotated[rank:, -1] ** 2))
    effects = means[:, -1] - means[:, :-1] @ slopes

    # The slopes' covariance is the transpose of `spread` times itself.
    degrees = df_resid
    if clusters is not None:
        members, cluster_names = pd.factorize(clusters[design.rows])
        if (degrees := len(cluster_names) - 1) == 0:
            raise ValueError(f"Clustering needs several clusters, but {cluster} has one value.")
        kind = f"clustered by {cluster} ({len(cluster_names):,} clusters)"
        spread = _clustered(x, y - x @ slopes, root, codes, members)
    elif se == "robust":
        kind = "robust to unequal variance (HC1)"
        x *= (y - x @ slopes)[:, None]
        spread = np.sqrt(len(y) / df_resid) * compress(x, y)[:, :-1] @ root @ root.T
    else:
        kind, spread = "ordinary", np.sqrt(ssr / df_resid) * root.T
    return FixedEffectsResult(
        formula=formula,
        group=group,
        params=pd.Series(slopes, index=names).where(kept),
        bse=pd.Series(np.linalg.norm(spread, axis=0), index=names).where(kept),
        effects=pd.Series(effects, index=pd.Index(levels.tolist(), name=group), name="effect"),
        nobs=len(y),
        dropped=design.dropped,
        df_resid=df_resid,
        df_resid_inference=degrees,
        standard_errors=kind,
        ssr=ssr,
        _encoder=design.encoder,
    )


def _clustered(
    x: Floats, residuals: Floats, root: Floats, groups: Indices, clusters: Indices
) -> Floats:
    """How far each cluster pulls each slope, with fixest's correction for small samples."""
    rows, count = len(residuals), clusters.max() + 1
    pulls = np.empty((count, x.shape[1]))
    for at, column in enumerate(x.T):
        pulls[:, at] = np.bincount(clusters, weights=column * residuals)
    # If each group lies in one cluster, the groups' intercepts count as a single coefficient.
    cluster_of_group = np.empty(groups.max() + 1, dtype=np.intp)
    cluster_of_group[groups] = clusters
    intercepts = 1 if np.array_equal(cluster_of_group[groups], clusters) else len(cluster_of_group)
    correction = count / (count - 1) * (rows - 1) / (rows - intercepts - root.shape[1])
    return np.asarray(np.sqrt(correction) * pulls @ root @ root.T)


def _column(data: pd.DataFrame, name: str, argument: str) -> "pd.Series[Any]":
    if not isinstance(name, str) or name not in data.columns:
        raise ValueError(f"`{argument}` must name one of the columns {list(data)}, not {name!r}.")
    return data[name]
