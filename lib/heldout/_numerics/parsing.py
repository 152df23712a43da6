"""Reads a formula, and refuses one that would not do what it looks like."""

import re
from typing import Any

import numpy as np
import pandas as pd
from formulaic import Formula
from formulaic.errors import FormulaicError
from formulaic.parser.algos.tokenize import tokenize

from heldout._numerics.columns import check_frame
from heldout.polynomials import poly

# What a formula may call without importing it, beyond what both of statsmodels' engines supply.
FUNCTIONS = {"np": np, "poly": poly} | {f: getattr(np, f) for f in ("exp", "log", "log2", "log10")}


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
