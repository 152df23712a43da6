"""The calls that declare an exercise in a master. See docs/masters.md.

Each reads the solution's variable, runs the known mistakes and keeps the results as plain data.
"""

import sys
import textwrap
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, TypedDict, Unpack

import numpy as np
import pandas as pd

from heldout_grader.analysis.flow import WORD
from heldout_grader.answers import arguments, calling
from heldout_grader.answers.capture import capture
from heldout_grader.answers.judge import judge
from heldout_grader.answers.key import Exercise, Mistake, Plain
from heldout_grader.answers.kinds import KINDS
from heldout_grader.answers.kinds.choice import TRUE_OR_FALSE
from heldout_grader.answers.kinds.figure import has_data
from heldout_grader.answers.kinds.function import (
    same_result,
    shape_of,
    show_call,
    unseen_result,
    without_unseen,
)
from heldout_grader.answers.kinds.intervals import interval_score as interval_score
from heldout_grader.answers.kinds.scored import METRICS
from heldout_grader.answers.kinds.table import plain_column
from heldout_grader.answers.numbers import FEWEST_DIGITS, MOST_DIGITS
from heldout_grader.answers.problems import Problem
from heldout_grader.answers.surroundings import quietly
from heldout_grader.authoring.as_printed import as_printed

PROBE_ROWS = 30
TINY = 1e-9
# The first is for `check`, and the others are kept for grading.
UNSEEN_POWERS = (1.07, 1.05, 1.09, 1.06, 1.08)

declared: list[Plain] = []


class Unavailable(Exception):
    """The lesson cannot run on this machine, so it is skipped and not failed."""


class Common(TypedDict, total=False):
    points: float
    hints: Sequence[str]
    how: str
    why: str
    mistakes: Mapping[str, Callable[..., Any]]
    also: Sequence[Callable[..., Any]]
    needs: Sequence[str]
    starter: str


def _take_declaration(namespace: dict[str, Any], solution: str) -> Plain | None:
    if not declared:
        return None
    fields = declared[-1]["exercise"]
    fields["accepted"] += as_printed(Exercise.from_plain(fields), solution, namespace)
    return declared.pop()


def _namespace() -> dict[str, Any]:
    return vars(sys.modules["__main__"])


def _solution(name: str) -> Any:
    if name not in _namespace():
        raise NameError(f"the solution does not assign `{name}`")
    return _namespace()[name]


def _try_out(make: Callable[..., Any], kind: str, probe: Plain, label: str) -> Plain:
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot:
        pyplot.close("all")
    try:
        with warnings.catch_warnings(action="ignore"):
            value = make if KINDS[kind].is_function else make()
    except Exception as error:
        raise RuntimeError(f"{label} raised {error!r}") from error
    answer = capture(value, kind, probe, _namespace())
    if pyplot:
        pyplot.close("all")
    return answer


def _require_usable(answer: Plain, name: str, complaint: str) -> None:
    if "problem" in answer:
        problem = Problem(answer["problem"], **answer["details"])
        raise ValueError(f"{complaint}: {problem.sentence(name)}")


def _declare(
    name: str, kind: str, probe: Plain, rules: Plain, common: Common, reserve: Plain | None = None
) -> Plain:
    if unknown := set(common) - set(Common.__annotations__):
        raise TypeError(f"exercise.{kind} takes no argument `{unknown.pop()}`")
    if not common.get("points", 1) > 0:
        raise ValueError("points must be above zero")
    if not FEWEST_DIGITS <= (rules.get("digits") or FEWEST_DIGITS) <= MOST_DIGITS:
        raise ValueError(f"digits must be from {FEWEST_DIGITS} to {MOST_DIGITS}")
    reference = capture(_solution(name), kind, probe, _namespace())
    _require_usable(reference, name, f"the solution is not a usable {kind}")
    also = [_try_out(make, kind, probe, "an `also`") for make in common.get("also", [])]
    for number, answer in enumerate(also, start=1):
        _require_usable(answer, name, f"`also` number {number} is not a usable {kind}")
    shown = without_unseen(probe)
    mistakes = [
        Mistake(message, _try_out(make, kind, shown, f"the mistake '{message[:40]}'"))
        for message, make in common.get("mistakes", {}).items()
    ]
    exercise = Exercise(
        name,
        kind,
        common.get("points", 1),
        hints=list(common.get("hints", [])),
        needs=list(common.get("needs", [])),
        probe=probe,
        rules={rule: value for rule, value in rules.items() if value is not None},
        reference=reference | (reserve or {}),
        mistakes=mistakes,
        how=common.get("how", ""),
        why=common.get("why", ""),
    )
    accepted = [answer for answer in also if judge(exercise, answer).status != "right"]
    declared.append(
        {
            "exercise": asdict(replace(exercise, accepted=accepted)),
            "starter": textwrap.dedent(common.get("starter", "")).strip("\n").rstrip(),
            "also": also,
        }
    )
    return reference


def number(
    name: str,
    *,
    tolerance: float | None = None,
    digits: int | None = None,
    **common: Unpack[Common],
) -> None:
    """One number. An `int` must be matched exactly."""
    rules: Plain = {"tolerance": tolerance, "digits": digits}
    if 0 < abs(capture(_solution(name), "number", {}, {}).get("number", 0)) < TINY:
        if tolerance is None:
            raise ValueError(
                f"`{name}` is next to zero. If that is rounding error, have the solution round it "
                "to 0. If its size matters, as with a p-value, pass `tolerance=1e-6`"
            )
        rules["tiny"] = True
    _declare(name, "number", {}, rules, common)


def table(
    name: str,
    *,
    columns: Sequence[str] | None = None,
    ordered: bool = False,
    labelled: bool = False,
    tolerance: float | None = None,
    digits: int | None = None,
    **common: Unpack[Common],
) -> None:
    """A list, array, Series or data frame. With `columns`, any others are ignored."""
    probe = {"columns": list(columns)} if columns else {}
    rules = {
        "ordered": ordered,
        "labelled": labelled or None,
        "tolerance": tolerance,
        "digits": digits,
    }
    reference = _declare(name, "table", probe, rules, common)
    if not reference["size"] or not reference["columns"]:
        raise ValueError("the solution is an empty table")


def names(name: str, **common: Unpack[Common]) -> None:
    """One name, or several in any order: a country, a column, the terms of a model."""
    _declare(name, "names", {}, {}, common)


def choice(name: str, *, wrong: Mapping[Any, str], **common: Unpack[Common]) -> None:
    """One letter, or `True` or `False`. `wrong` gives the reason against each other option."""
    if len(set(wrong.values())) < len(wrong):
        raise ValueError("each wrong option needs a reason of its own")
    listed = [*wrong, _solution(name)]
    options = sorted(str(option).lower() for option in listed)
    if options == TRUE_OR_FALSE:
        common.setdefault("starter", f"{name} = ...  # True or False")
    elif not all(isinstance(option, str) for option in listed):
        raise ValueError("the options are letters, or else `True` and `False`")
    common["mistakes"] = {reason: str(option).lower for option, reason in wrong.items()}
    _declare(name, "choice", {}, {"options": options}, common)


def model(
    name: str,
    *,
    rows: pd.DataFrame | None = None,
    tolerance: float | None = None,
    **common: Unpack[Common],
) -> None:
    """A fitted model, probed on some of `rows`: by default, those a formula was fitted on."""
    fit = _solution(name)
    fit = fit.fit if hasattr(fit, "trace") else fit
    if rows is None:
        try:
            rows = fit.model.data.frame
        except AttributeError:
            raise TypeError("pass `rows=`, the table that this model was fitted on") from None
    formula = getattr(fit, "formula", None) or getattr(getattr(fit, "model", None), "formula", "")
    named = getattr(fit, "feature_names_in_", WORD.findall(str(formula).partition("~")[2]))
    words = dict.fromkeys(named)
    inputs = [word for word in words if word in rows.columns]
    complete = rows.dropna(subset=inputs)
    picked = complete.iloc[np.linspace(0, len(complete) - 1, PROBE_ROWS).astype(int)]
    probe = {"rows": arguments.encode(picked.reset_index(drop=True)), "inputs": inputs}
    reference = _declare(name, "model", probe, {"tolerance": tolerance}, common)
    if not reference["predictions"]:
        raise ValueError(f"the solution cannot predict `rows`: {reference.get('error')}")


def figure(name: str, *, tolerance: float | None = None, **common: Unpack[Common]) -> None:
    """The Axes of a plot: its points, lines and bars, its scales, and that it is labelled."""
    reference = _declare(name, "figure", {}, {"tolerance": tolerance}, common)
    if not all(map(has_data, reference["panels"])):
        raise ValueError("the solution draws no points, bars or sloping lines to compare")


def _probe_calls(name: str, calls: Sequence[tuple[Any, ...]]) -> tuple[Plain, Plain]:
    if not calls or not all(isinstance(given, tuple) for given in calls):
        raise TypeError("give the arguments of each call as a tuple, such as (x,) or (x, y)")
    probes = []
    for given in calls:
        stored = arguments.encode(given)
        shape = shape_of(_solution(name)(*arguments.decode(stored)))
        probes.append({"arguments": stored, "shape": shape, "shown": show_call(given)})
    return {"calls": probes}, {"shown": [call["shown"] for call in probes]}


def _unseen_calls(
    solution: Any, also: Sequence[Any], probe: Plain, rules: Plain
) -> Iterator[tuple[Plain, Plain]]:
    """Recipes for more calls, with results that are new and that each `also` agrees on."""
    rules = {rule: value for rule, value in rules.items() if value is not None}
    with quietly():
        met = capture(solution, "function", probe, _namespace()).get("results", [])
        for n, power in enumerate(UNSEEN_POWERS):
            for drop in (0, 1 + n // len(probe["calls"])):
                recipe = {"call": n % len(probe["calls"]), "power": power, "drop": drop}
                result = unseen_result(solution, probe, recipe)
                if not result or any(same_result(old, result, rules) for old in met):
                    continue
                others = (unseen_result(other, probe, recipe) for other in also)
                if all(same_result(other, result, rules) for other in others):
                    met.append(result)
                    yield recipe, result
                break


def function(
    name: str,
    *,
    calls: Sequence[tuple[Any, ...]],
    columns: Sequence[str] | None = None,
    labelled: bool = False,
    copies: bool = False,
    without: Sequence[Callable[..., Any]] = (),
    tolerance: float | None = None,
    **common: Unpack[Common],
) -> None:
    """A function, which must return what the solution does for each of `calls`."""
    probe, rules = _probe_calls(name, calls)
    forbidden = list(map(calling.watched_name, without))
    options = {"columns": list(columns or []), "copies": copies, "without": forbidden}
    probe |= {option: value for option, value in options.items() if value}
    rules |= {"labelled": labelled or None, "tolerance": tolerance}
    unseen = list(_unseen_calls(_solution(name), common.get("also", []), probe, rules))
    if unseen:
        probe["unseen"] = [unseen[0][0]]
    _declare(name, "function", probe, rules, common, {"reserve": unseen[1:]})


def _held_back(actual: "pd.Series[Any]") -> Plain:
    labels = plain_column(actual.index)
    return {"actual": actual.astype(float).tolist(), "labels": labels}


def scored(
    name: str,
    *,
    call: tuple[Any, ...],
    actual: "pd.Series[Any]",
    metric: str,
    thresholds: Sequence[float],
    **common: Unpack[Common],
) -> None:
    """A function that predicts `actual`. Each threshold that its error meets earns a share."""
    if metric not in METRICS:
        raise ValueError(f"metric must be one of {list(METRICS)}")
    probe, rules = _probe_calls(name, [call])
    rules |= {**_held_back(actual), "metric": metric, "thresholds": list(map(float, thresholds))}
    _declare(name, "scored", probe, rules, common)


def intervals(
    name: str,
    *,
    call: tuple[Any, ...],
    actual: "pd.Series[Any]",
    level: float | None = None,
    thresholds: Sequence[float] = (),
    coverage: tuple[float, float] | None = None,
    widest: float | None = None,
    **common: Unpack[Common],
) -> None:
    """A function that returns `lower` and `upper` bounds, meant to hold a share `level` of rows.

    Each threshold that their interval score meets earns a share. `coverage` and `widest` are
    conditions for any marks.
    """
    if not (level and 0 < level < 1 if len(thresholds) else coverage and widest):
        raise ValueError("give `level`, such as 0.9, and `thresholds` for the interval score")
    probe, rules = _probe_calls(name, [call])
    rules |= _held_back(actual) | {
        "level": level,
        "thresholds": list(map(float, thresholds)) or None,
        "coverage": coverage and list(coverage),
        "widest": widest and float(widest),
    }
    _declare(name, "intervals", probe, rules, common)


def written(name: str, *, rubric: Sequence[str], points: float = 2) -> None:
    """An answer in words, marked by hand against `rubric`."""
    declared.append({"exercise": asdict(Exercise(name, "written", points, rubric=list(rubric)))})


def requires(available: bool, what: str) -> None:
    """Have `validate` skip this lesson, saying what it needs, unless `available`."""
    if not available:
        raise Unavailable(f"needs {what}")
