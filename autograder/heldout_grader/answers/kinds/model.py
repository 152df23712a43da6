"""Fitted models, judged by what they predict and not by how they were spelt."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations, product
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.polynomial import Polynomial

from heldout_grader.answers import arguments, numbers
from heldout_grader.answers.kind import Kind, Namespace, Plain
from heldout_grader.answers.problems import Problem, describe_error, too, wrong_type

# What any other object says about its own fit is not taken on trust: only its predictions count.
LIBRARIES = {"statsmodels", "sklearn", "heldout", "heldout_grader"}
FITTED_SAMPLE = 41
MOST_UNNAMED_INPUTS = 4
# Ill-conditioned designs spelt two ways agree to about this share of the predictions' spread.
TOLERANCE = 1e-5
# scikit-learn stops its search for a logistic or Poisson fit about this far from the best.
SEARCH_TOLERANCE = 1e-3
SEARCHES = {"lbfgs", "liblinear", "newton-cg", "newton-cholesky", "sag", "saga"}


def _plain(values: Any) -> list[float]:
    return [numbers.shorten(value) for value in np.asarray(values, dtype=float).ravel().tolist()]


def _spread_of(fitted: Any) -> list[float]:
    """Evenly spaced order statistics, which the order of the rows does not affect."""
    ordered = np.sort(np.asarray(fitted, dtype=float).ravel())
    return _plain(ordered[np.linspace(0, len(ordered) - 1, FITTED_SAMPLE).astype(int)])


def _factor(text: str) -> str:
    text = re.sub(r"\s|\b(np|numpy)\.", "", text)
    category = re.fullmatch(r"C\((\w+)(,.*)?\)", text)
    return category[1] if category else text


def _terms(model: Any) -> Plain:
    """The target and the terms of a formula, spelt one way."""
    formula = getattr(model, "formula", None) or getattr(
        getattr(model, "model", None), "formula", None
    )
    if not isinstance(formula, str):
        return {}
    from formulaic import Formula

    with suppress(Exception):
        parsed: Any = Formula(formula)
        terms = [
            ":".join(sorted(_factor(factor.expr) for factor in term.factors)) for term in parsed.rhs
        ]
        named = ["Intercept" if term == "1" else term for term in terms]
        return {"response": _factor(str(parsed.lhs)), "terms": named}
    return {}


def _last_step(model: Any) -> Any:
    return model[-1] if hasattr(model, "steps") else model


def _coefficients(model: Any) -> list[float]:
    """Sorted, since they identify a fit even where its inputs have no names and no order."""
    if hasattr(last := _last_step(model), "coef_"):
        intercept = getattr(last, "intercept_", []) if getattr(last, "fit_intercept", True) else []
        return sorted(_plain(np.append(last.coef_, intercept)))
    return sorted(_plain(model.params)) if hasattr(model, "df_model") else []


def _penalty(estimator: Any) -> float:
    """A huge `C` is the usual way to ask for none."""
    if getattr(estimator, "penalty", "") is None:
        return 0.0
    # From scikit-learn 1.10, `C` holds a word unless it is given.
    has_c = isinstance(getattr(estimator, "C", None), Real)
    strength = 1 / estimator.C if has_c else getattr(estimator, "alpha", 0)
    return round(float(strength), 3)


def _outputs(model: Any, design: Any) -> Iterator[Any]:
    """The most telling first: quite different classifiers often give the same labels."""
    if hasattr(model, "predict_proba"):
        chances = model.predict_proba(design)
        yield chances[:, 1] if chances.shape[1] == 2 else chances
    predicted = model.predict(design)
    if isinstance(np.ravel(predicted)[0], str):
        predicted = np.searchsorted(model.classes_, predicted)
    yield predicted


def _sizes(model: Any) -> list[int]:
    """The number of parameters, counted with and without the redundant ones."""
    if hasattr(model, "df_model"):
        return [round(model.df_model + model.k_constant), len(model.params)]
    if hasattr(model, "effects"):
        return [len(model.params) + len(model.effects)]
    if hasattr(last := _last_step(model), "rank_"):
        intercept = int(last.fit_intercept)
        return [int(last.rank_) + intercept, int(np.size(last.coef_)) + intercept]
    return []


def _tables_in(namespace: Namespace) -> Iterator[Any]:
    for name, value in list(namespace.items()):
        if not name.startswith("_") and isinstance(value, pd.DataFrame | np.ndarray):
            yield value


def _probe_designs(model: Any, rows: pd.DataFrame, inputs: list[str]) -> Iterator[Any]:
    """The probe rows in each layout that this model may have been fitted on."""
    if hasattr(model, "feature_names_in_"):
        names = list(model.feature_names_in_)
        yield rows[names] if set(names) <= set(rows) else pd.get_dummies(rows)[names]
    elif hasattr(model, "n_features_in_"):
        if model.n_features_in_ == len(inputs) <= MOST_UNNAMED_INPUTS:
            yield from (rows[list(order)].to_numpy() for order in permutations(inputs))
    else:
        yield rows


def _fitted_values(model: Any, namespace: Namespace) -> Iterator[Any]:
    """What the model predicts for its own training rows, which needs none of our columns."""
    if hasattr(type(getattr(model, "_results", None)), "prsquared"):
        # The `fittedvalues` of `logit` are on the link's scale, and those of `mnlogit` raise.
        yield model.predict()
        with suppress(Exception):
            yield model.fittedvalues
    elif hasattr(model, "fittedvalues"):
        yield model.fittedvalues
    elif hasattr(model, "n_features_in_"):
        # scikit-learn keeps no training rows, so try the tables that it could have been given.
        names = list(getattr(model, "feature_names_in_", []))
        for table in _tables_in(namespace):
            with suppress(Exception):
                yield from _outputs(model, table[names] if names else table)


class _Polynomial:
    """NumPy's polynomial fits, as a model of one input that has no name."""

    n_features_in_ = 1
    fit_intercept = False

    def __init__(self, curve: Any) -> None:
        self.curve = curve
        self.coef_ = curve.coeffs if isinstance(curve, np.poly1d) else curve.convert().coef
        self.rank_ = len(self.coef_)

    def predict(self, design: Any) -> Any:
        (column,) = np.asarray(design, dtype=float).reshape(len(design), -1).T
        return self.curve(column)


def _is_home_made(model: Any) -> bool:
    return str(getattr(model.predict, "__module__", "")).partition(".")[0] not in LIBRARIES


def _require_use_of_rows(model: Any, design: Any) -> None:
    whole, part = (next(_outputs(model, rows)) for rows in (design, design[::-2]))
    due = np.asarray(whole)[::-2]
    if np.shape(part) != due.shape or not np.allclose(part, due):
        raise Problem("fixed_predictions")


def capture(value: Any, probe: Plain, namespace: Namespace) -> Plain:
    # The result of stepwise selection stands for the fit that it holds.
    model = value.fit if hasattr(value, "trace") else value
    if isinstance(model, np.poly1d | Polynomial):
        model = _Polynomial(model)
    if not hasattr(model, "predict"):
        raise wrong_type("a fitted model", value)
    if hasattr(model, "fit") and not hasattr(model, "n_features_in_"):
        raise Problem("unfitted")
    answer: Plain = {"sizes": _sizes(model), "predictions": [], **_terms(model)}
    if hasattr(model, "nobs"):
        answer["rows"] = int(model.nobs)
    if "rows" not in probe:
        return answer
    is_home_made = _is_home_made(model)
    answer["coefficients"] = [] if is_home_made else _coefficients(model)
    last = _last_step(model)
    if getattr(last, "solver_", getattr(last, "solver", "")) in SEARCHES:
        answer["searched_at"] = _penalty(last)
    try:
        for design in _probe_designs(model, arguments.decode(probe["rows"]), probe["inputs"]):
            answer["predictions"] += map(_plain, _outputs(model, design))
            if is_home_made:
                _require_use_of_rows(model, design)
    except Problem:
        raise
    except Exception as error:
        answer["error"] = describe_error(error)
        if is_home_made:
            answer["predictions"] = []
    own_rows = [] if is_home_made else _fitted_values(model, namespace)
    answer["fitted"] = [[len(fitted), _spread_of(fitted)] for fitted in own_rows]
    return answer


def _close(found: list[float], wanted: list[float], tolerance: float) -> bool:
    margin = tolerance * (np.ptp(wanted) or abs(wanted[0]))
    return len(found) == len(wanted) and bool(np.allclose(found, wanted, rtol=1e-9, atol=margin))


def _is_same_fit(answer: Plain, reference: Plain, rules: Plain) -> bool:
    # Leeway for the search must not let another penalty through.
    penalties = [fit["searched_at"] for fit in (answer, reference) if "searched_at" in fit]
    searched = penalties == [0] or (len(penalties) == 2 and penalties[0] == penalties[1])
    tolerance = rules.get("tolerance", SEARCH_TOLERANCE if searched else TOLERANCE)
    pairs = product(answer["predictions"], reference["predictions"][:1])
    if any(_close(found, wanted, tolerance) for found, wanted in pairs) or any(
        count == wanted_count and _close(found, wanted_fitted, tolerance)
        for wanted_count, wanted_fitted in reference["fitted"][:1]
        for count, found in answer["fitted"]
    ):
        return True
    # A fit that knows its own rows has been compared on them. Others may have had any columns.
    found, wanted = answer.get("coefficients", []), reference.get("coefficients", [])
    return (
        not ("rows" in answer and "rows" in reference)
        and len(found) == len(wanted) > 1
        and bool(np.allclose(found, wanted, rtol=tolerance, atol=0))
    )


def _diagnose_terms(answer: Plain, reference: Plain) -> bool:
    """Raise the first difference between two formulas, or say whether they are known to match."""
    # A formula that fails on the probe rows uses columns of the student's own, under other names.
    if "terms" not in answer or "terms" not in reference or "error" in answer:
        return False
    if answer["response"] != reference["response"]:
        raise Problem("response", found=answer["response"])
    if missing := [term for term in reference["terms"] if term not in answer["terms"]]:
        raise Problem("missing_term", term=missing[0])
    if extra := [term for term in answer["terms"] if term not in reference["terms"]]:
        raise Problem("extra_term", term=extra[0])
    return True


def compare(answer: Plain, reference: Plain, rules: Plain) -> None:
    sizes, wanted_sizes = answer["sizes"], reference["sizes"]
    same_size = not sizes or not wanted_sizes or bool(set(sizes) & set(wanted_sizes))
    if same_size and _is_same_fit(answer, reference, rules):
        return
    same_terms = _diagnose_terms(answer, reference)
    rows, wanted_rows = answer.get("rows"), reference.get("rows")
    if rows and wanted_rows and rows != wanted_rows:
        raise Problem("wrong_rows", found=rows, how=too(rows, wanted_rows))
    if not same_size:
        raise Problem("parameters", found=sizes[0], how=too(sizes[0], wanted_sizes[0]))
    if "error" in answer and not answer["fitted"]:
        raise Problem("cannot_predict", error=answer["error"])
    raise Problem("other_rows" if same_terms and sizes else "predictions")


def numbers_in(answer: Plain) -> list[Any]:
    return next(iter(answer["predictions"]), [])


KIND = Kind(capture, compare, numbers_in=numbers_in)
