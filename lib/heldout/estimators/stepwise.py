"""Stepwise selection by AIC, following the path of R's `step`."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from heldout._numerics.arrays import Floats
from heldout._numerics.callers import caller_namespace, warn
from heldout._numerics.columns import plain_columns
from heldout._numerics.design import Encoder, build_design, describe_rows
from heldout._numerics.least_squares import compress, lengths
from heldout._numerics.parsing import FUNCTIONS, portable
from heldout._numerics.step_scope import Scope, Term, pieces
from heldout._numerics.step_scores import Candidate
from heldout._numerics.threads import one_thread

# Moves whose AIC differs by less are tied and the first wins, so rounding never picks the path.
TIE = 1e-7
# Residuals below this share of the response's sum of squares are rounding error.
PERFECT_FIT = 1e-24


@dataclass(frozen=True, repr=False, eq=False)
class StepResult:
    """What `step` returns: the chosen `formula`, its `fit`, and the `trace` of the search."""

    formula: str
    trace: pd.DataFrame
    nobs: int
    dropped: int
    k: float
    _data: pd.DataFrame
    _encoder: Encoder
    _coefficients: Floats

    @cached_property
    def fit(self) -> Any:
        """The chosen model, fitted by statsmodels on the rows that the search used."""
        import statsmodels.formula.api as smf

        from heldout.estimators.redundant import fit_redundant

        namespace = {**FUNCTIONS, **self._encoder.namespace}
        return fit_redundant(smf.ols(self.formula, plain_columns(self._data), eval_env=namespace))

    def predict(self, data: pd.DataFrame) -> "pd.Series[float]":
        """The chosen model's prediction for each row; NaN where an input is missing."""
        return pd.Series(self._encoder.matrix(data) @ self._coefficients, index=data.index)

    def _score_name(self) -> str:
        if self.k == 2:
            return "AIC"
        if np.isclose(self.k, np.log(self.nobs)):
            return "BIC"
        return f"the score with k = {self.k:g}"

    def __repr__(self) -> str:
        moves, aic = len(self.trace) - 1, self.trace["aic"]
        return (
            f"Stepwise selection: {self.formula}\n{describe_rows(self.nobs, self.dropped)}; "
            f"{self._score_name()} went from {aic.iloc[0]:.2f} to {aic.iloc[-1]:.2f} "
            f"in {moves} step{'' if moves == 1 else 's'}. See .trace and .fit"
        )


@one_thread()
def step(
    formula: str,
    data: pd.DataFrame,
    scope: str | Mapping[str, str] | None = None,
    direction: Literal["both", "backward", "forward"] | None = None,
    k: float = 2,
) -> StepResult:
    """Starting from `formula`, add or drop the term that lowers AIC most, until none does.

    `scope` is the largest model allowed, or `{"lower": ..., "upper": ...}`. As in R, the search
    goes both ways if there is a scope and backward if not, unless `direction` says otherwise.
    The score is n log(RSS / n) plus `k` for each coefficient: AIC by default, and BIC with
    `k=np.log(len(data))`. The trace holds it in the column `aic`, whatever `k` is.

    >>> import heldout as ho
    >>> houses = ho.datasets.saratoga()
    >>> chosen = step("price ~ livingArea", houses, scope="livingArea + bathrooms + sewer")
    >>> chosen.formula
    'price ~ livingArea + bathrooms'
    >>> chosen.trace[["action", "term", "df"]]
      action       term  df
    0  start              0
    1    add  bathrooms   1
    """
    if direction not in (None, "both", "backward", "forward"):
        raise ValueError(f'direction must be "both", "backward" or "forward", not {direction!r}.')
    if not 0 <= k < np.inf:
        raise ValueError(f"k is the penalty for each coefficient, 0 or more, not {k!r}.")
    if direction == "forward" and scope is None:
        raise ValueError("A forward search needs a scope: the terms that it may add.")
    limits = Scope(formula, scope, data)
    formulas = scope.values() if isinstance(scope, Mapping) else [scope or ""]
    search = _Search(limits, data, caller_namespace(formula, *formulas), k)
    forward = scope is not None if direction is None else direction != "backward"
    return search.run(backward=direction != "forward", forward=forward)


class _Search:
    """The largest model's columns, compressed once, and the walk among its terms."""

    def __init__(
        self, scope: Scope, data: pd.DataFrame, namespace: Mapping[str, Any], k: float
    ) -> None:
        terms = scope.intercept + scope.upper
        design = build_design(scope.parsed(terms), data, namespace)
        self.scope, self.k, self.dropped = scope, k, design.dropped
        self.data = data[design.rows]
        self.pieces = {term: pieces(term, design.encoder.levels) for term in terms}
        # With all margins present, a term's columns are the same in every model that has it.
        with_margins = dict.fromkeys(piece for term in terms for piece in self.pieces[term])
        if len(with_margins) > len(terms):
            design = build_design(scope.parsed(with_margins), self.data, namespace)
        self.encoder = design.encoder
        self.encoded = {
            frozenset(factor.expr for factor in term.factors if term.degree): (term, columns)
            for term, columns in design.encoder.spec.term_indices.items()
        }
        table = compress(design.x, design.y)
        self.lengths = lengths(table[:, :-1])
        self.table = np.asfortranarray(table / np.append(self.lengths, 1))
        self.least_rss = max(PERFECT_FIT * float(design.y @ design.y), np.finfo(float).tiny)

    def run(self, backward: bool, forward: bool) -> StepResult:
        model, rows = self.scope.start, len(self.data)
        action, label = "start", ""
        trace: list[tuple[str, str, int, float, float]] = []
        while True:
            drops = self.scope.droppable(model) if backward else []
            adds = self.scope.addable(model) if forward else []
            uses = self._pieces_used(model)
            entrants = [self._columns([p for p in self.pieces[t] if p not in uses]) for t in adds]
            leavers = [self._columns([p for p in self.pieces[t] if uses[p] == 1]) for t in drops]
            current = Candidate(self.table, self._columns(list(uses)), entrants)
            if not trace and current.rank == rows:
                raise ValueError(
                    f"The starting model has as many coefficients as rows ({rows:,}), so it has "
                    "no AIC. Start from a smaller model, and give this one as the scope."
                )
            aic = float(self._aic(current.rank, current.rss))
            trace.append((action, label, rows - current.rank, current.rss, aic))

            ranks, rss = np.hstack([current.after_dropping(leavers), current.after_adding()])
            redundant = np.flatnonzero(ranks[: len(drops)] == current.rank)
            scores = np.where(ranks == current.rank, np.inf, self._aic(ranks, rss))
            if len(redundant):  # R first removes terms that add nothing, from the last back
                move = int(redundant[-1])
            elif scores.min(initial=np.inf) < aic - TIE:
                move = int(np.argmax(scores <= scores.min() + TIE))
            else:
                return self._result(model, current, trace)
            term = (drops + adds)[move]
            label = self.scope.label(term, model)
            if move < len(drops):
                action, model = "drop", [other for other in model if other != term]
            else:
                action, model = "add", sorted([*model, term], key=len)

    def _aic(self, rank: Floats | int, rss: Floats | float) -> Floats:
        rows = len(self.data)
        return np.asarray(rows * np.log(np.maximum(rss, self.least_rss) / rows) + self.k * rank)

    def _pieces_used(self, model: list[Term]) -> Counter[Term]:
        return Counter(p for term in self.scope.intercept + model for p in self.pieces[term])

    def _columns(self, terms: list[Term]) -> list[int]:
        return [column for term in terms for column in self.encoded[term][1]]

    def _result(self, model: list[Term], final: Candidate, steps: list[Any]) -> StepResult:
        if final.rss <= self.least_rss:
            warn("The chosen model fits every row exactly, so its AIC means nothing.")
        trace = pd.DataFrame(steps, columns=["action", "term", "df_resid", "rss", "aic"])
        trace.insert(2, "df", trace["df_resid"].diff().abs().fillna(0).astype(int))
        coefficients = np.zeros(len(self.lengths))
        coefficients[final.basis] = final.coefficients() / self.lengths[final.basis]
        # New rows need only the chosen model's variables.
        uses = self._pieces_used(model)
        chosen = [term for term in self.encoded if term in uses]
        spec = self.encoder.spec.subset([self.encoded[term][0] for term in chosen])
        return StepResult(
            formula=portable(self.scope.formula(model, self.encoder.flags)),
            trace=trace,
            nobs=len(self.data),
            dropped=self.dropped,
            k=self.k,
            _data=self.data,
            _encoder=replace(self.encoder, spec=spec),
            _coefficients=coefficients[self._columns(chosen)],
        )
