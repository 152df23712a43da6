"""The terms that a stepwise search may use, and which of them may move next."""

from collections.abc import Container, Iterable, Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from formulaic import Formula
from formulaic.parser.algos.tokenize import tokenize
from formulaic.parser.types import Term as FormulaicTerm

from heldout._numerics.parsing import parse_formula, portable

# A term is the set of variables that it multiplies. The intercept is the empty set.
Term = frozenset[str]
INTERCEPT: Term = frozenset()


class Scope:
    """The starting model, the terms that must stay and the terms that may enter."""

    def __init__(
        self, formula: str, scope: str | Mapping[str, str] | None, data: pd.DataFrame
    ) -> None:
        parsed = parse_formula(formula, data)
        self.response = parsed.lhs
        self.factors: dict[str, Any] = {}
        self.start = self._terms(parsed.rhs)
        self.intercept = [INTERCEPT] if any(term.degree == 0 for term in parsed.rhs) else []

        limits = {"upper": scope} if isinstance(scope, str) else {} if scope is None else scope
        if not isinstance(limits, Mapping) or not set(limits) <= {"lower", "upper"}:
            raise ValueError('scope must be a formula, or {"lower": formula, "upper": formula}.')
        self.lower = self._read(limits["lower"], data) if "lower" in limits else []
        self.upper = self._read(limits["upper"], data) if "upper" in limits else self.start
        self.may_grow = scope is None or "upper" in limits
        self._require(self.lower, self.start, "The starting formula must include the lower scope")
        self._require(self.start, self.upper, "The scope must include the starting formula")

        self._position = {term: at for at, term in enumerate(self.upper)}
        uses = np.array([[name in term for name in self.factors] for term in self.upper], ndmin=2)
        shared = uses.astype(np.float32) @ uses.T.astype(np.float32)
        # [i, j] says that term i is a margin of term j, as a is of a:b.
        self._margin_of = shared == shared.diagonal()[:, None]
        np.fill_diagonal(self._margin_of, False)

    def droppable(self, model: list[Term]) -> list[Term]:
        """The model's terms that are not a margin of another."""
        free = [term for term in model if term not in self.lower]
        at = [self._position[term] for term in free]
        needed = self._margin_of[at][:, at].any(axis=1)
        return [term for term, stays in zip(free, needed, strict=True) if not stays]

    def addable(self, model: list[Term]) -> list[Term]:
        """The absent terms that have no absent margin."""
        absent = np.ones(len(self._margin_of), dtype=bool)
        absent[[self._position[term] for term in model]] = False
        ready = absent & ~self._margin_of[absent].any(axis=0)
        return [term for term, ok in zip(self.upper, ready, strict=False) if ok and self.may_grow]

    def parsed(self, terms: Iterable[Term]) -> Any:
        """These terms as a formula for formulaic."""
        rank = {name: at for at, name in enumerate(self.factors)}
        rhs = [
            FormulaicTerm(self.factors[name] for name in sorted(term, key=rank.__getitem__))
            if term
            else "1"
            for term in terms
        ]
        return Formula(lhs=self.response, rhs=rhs)

    def label(self, term: Term, model: list[Term], as_numbers: Container[str] = ()) -> str:
        """Spell an interaction as R does, in the order of the model's main effects."""
        mains = [name for main in model if len(main) == 1 for name in main]
        order = [*mains, *self.factors]
        return ":".join(_spell(self.factors[n], as_numbers) for n in sorted(term, key=order.index))

    def formula(self, model: list[Term], flags: frozenset[str] = frozenset()) -> str:
        """The model as text. `flags` are the variables that are True or False.

        statsmodels reads a flag as a category. That is the same model as 1 and 0, except in the
        response or where a margin is absent, so there it is spelt as a number.
        """
        present = [*self.intercept, *model]
        as_numbers = {
            name for term in model for name in term & flags if term - {name} not in present
        }
        labels = [self.label(term, model, as_numbers) for term in model]
        response = ":".join(_spell(factor, flags) for factor in self.response[0].factors)
        return f"{response} ~ {' + '.join(labels if self.intercept else ['0', *labels]) or '1'}"

    def _terms(self, rhs: Any) -> list[Term]:
        self.factors |= {f.expr: f for term in rhs if term.degree for f in term.factors}
        return [frozenset(f.expr for f in term.factors) for term in rhs if term.degree]

    def _read(self, limit: str, data: pd.DataFrame) -> list[Term]:
        """Parse one end of the scope, where a dot stands for the starting model, as in R."""
        response, start = self.formula(self.start).split(" ~ ", maxsplit=1)
        text = limit.split("~", maxsplit=1)[-1]
        for token in reversed(list(tokenize(text))):
            if token.token == ".":
                start = start.removeprefix("0 + ")
                text = f"{text[: token.source_start]}({start}){text[token.source_end + 1 :]}"
        return self._terms(parse_formula(f"{response} ~ {text}", data).rhs)

    def _require(self, inner: list[Term], outer: list[Term], rule: str) -> None:
        if absent := [self.label(term, inner) for term in inner if term not in outer]:
            raise ValueError(f"{rule}, but lacks {', '.join(absent)}.")


def pieces(term: Term, categorical: Iterable[str]) -> list[Term]:
    """The term and the margins that it spans by itself: x:fuel alone also fits a slope for x."""
    optional = sorted(term.intersection(categorical))
    return [
        term.difference(left_out)
        for size in range(len(optional), -1, -1)
        for left_out in combinations(optional, size)
    ]


def _spell(factor: Any, as_numbers: Container[str] = ()) -> str:
    """A variable as it must be typed in a formula."""
    if factor.expr in as_numbers:
        return f"I(1 * {portable(_spell(factor))})"
    if factor.eval_method.value == "lookup":
        return str(factor.expr if factor.expr.isidentifier() else f"`{factor.expr}`")
    is_call = [token.kind.value for token in tokenize(factor.expr)] == ["python"]
    return str(factor.expr if is_call else f"{{{factor.expr}}}")
