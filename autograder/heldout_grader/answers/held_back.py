"""Functions that learn from some rows, and are scored on rows held back."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from heldout_grader.answers import arguments, calling
from heldout_grader.answers.disguise import Disguise, disguise
from heldout_grader.answers.kind import Kind, Namespace, Plain
from heldout_grader.answers.kinds import function
from heldout_grader.answers.kinds.table import is_numeric, require_paired
from heldout_grader.answers.numbers import Floats
from heldout_grader.answers.problems import Problem, about, too
from heldout_grader.answers.surroundings import generator_states, restore_generators

if TYPE_CHECKING:
    from heldout_grader.answers.key import Exercise

Scorer = Callable[[Floats, Plain], tuple[float, Problem | None]]

FORM_ROWS = 20
RESULT = "The result of `<name>`"


def _columns(table: Plain, names: list[str], size: int) -> Floats:
    columns = table["columns"]
    if set(names) <= set(columns):
        columns = {name: columns[name] for name in names}
    if len(columns) != len(names):
        wanted = " and ".join(f"`{name}`" for name in names) if len(names) > 1 else "predictions"
        raise Problem("type", wanted=f"just {wanted}", found=f"{len(columns)} columns wide")
    if not all(map(is_numeric, columns.values())):
        raise Problem("type", wanted="numbers", found="text")
    values = np.array(list(columns.values()), dtype=float)
    if values.shape[1] != size:
        require_paired(table, size)
        raise Problem("rows", found=values.shape[1], how=too(values.shape[1], size))
    if gaps := np.count_nonzero(~np.isfinite(values).all(axis=0)):
        if np.isposinf(values).all():
            raise Problem("infinite", found="infinite")
        raise Problem("gaps", found=gaps)
    return values


def _predictions(answer: Plain, rules: Plain, names: list[str]) -> Floats:
    """The columns that the function returned, lined up with the rows it was asked about."""
    (table,) = answer["results"]
    size = len(rules["actual"])
    with about(RESULT):
        values = _columns(table, names, size)
    labels = table["labels"][0][1] if table["labels"] else []
    if len(set(labels)) == size and set(labels) == set(rules["labels"]):
        position = {label: row for row, label in enumerate(labels)}
        values = values[:, [position[label] for label in rules["labels"]]]
    return values


def _centres(table: Plain, names: list[str], size: int) -> Floats:
    return np.asarray(_columns(table, names, size).mean(axis=0))


def _try_on_own_rows(value: Any, form: Plain, namespace: Namespace) -> Plain:
    """A sealed copy holds no rows, so a like table of the notebook's stands in."""
    calling.require_function(value, form["arity"])
    known, new = form.get("columns", ([], []))
    for name, rows in list(namespace.items()):
        is_table = isinstance(rows, pd.DataFrame) and not name.startswith("_")
        if known and is_table and set(known) <= set(rows) and len(rows) >= form["fewest"]:
            complete = rows[known].dropna(subset=form["complete"])
            asked = complete[new].tail(FORM_ROWS)
            with about(f"`<name>`, tried on `{name}`,"):
                result = calling.call(value, [complete, asked], {})
                return {
                    "results": [function.capture_result(result, "table", {})],
                    "size": len(asked),
                }
    with suppress(Exception):
        if value(*[None] * form["arity"]) is ...:
            return {"problem": "blank", "details": {}}
    return {}


def _capture(names: list[str], value: Any, probe: Plain, namespace: Namespace) -> Plain:
    if "form" in probe:
        return _try_on_own_rows(value, probe["form"], namespace)
    generators = generator_states()
    answer = function.capture(value, probe, namespace)
    try:
        (table,), (call,) = answer["results"], probe["calls"]
        predicted = _centres(table, names, table["size"])
    except (Problem, KeyError, ValueError):
        return answer
    given = list(arguments.decode(call["arguments"]))
    if not (chosen := disguise(given, predicted, probe.get("disguise", 0))):
        return answer | {"disguised": {}}
    # scikit-learn draws from these, unless it is given a seed.
    restore_generators(generators)
    try:
        result = function.capture_result(calling.call(value, given, {}), "table", {})
        again = _centres(result, names, len(predicted))
    except Problem as problem:
        error = problem.details.get("error", "its result had gaps, or another shape")
        return answer | {"disguised": {"error": error}}
    return answer | {"disguised": {"by": asdict(chosen), "centres": again.tolist()}}


def _score(
    names: list[str], scorer: Scorer, answer: Plain, rules: Plain
) -> tuple[float, Problem | None]:
    values = _predictions(answer, rules, names)
    # The mistakes in a key of format 1 were never tried in disguise.
    disguised = answer["disguised"] if rules.get("disguised") else answer.get("disguised", {})
    if "error" in disguised:
        raise Problem("outside_raised", error=disguised["error"])
    if disguised:
        before = _centres(answer["results"][0], names, values.shape[1])
        if not Disguise(**disguised["by"]).is_followed(before, np.array(disguised["centres"])):
            raise Problem("outside")
    return scorer(values, rules)


def _form(exercise: "Exercise") -> tuple[Plain, Plain]:
    given = arguments.decode(exercise.probe["calls"][0]["arguments"])
    form: Plain = {"arity": len(given)}
    if [type(each) for each in given] == [pd.DataFrame] * 2 and set(given[1]) <= set(given[0]):
        known, new = given
        complete = [name for name in known if known[name].notna().all()]
        # On a handful of rows, a sound method can fail for want of a level.
        form |= {
            "columns": [list(known), list(new)],
            "complete": complete,
            "fewest": len(known) // 2,
        }
    return {"form": form}, {}


def _check_form(names: list[str], answer: Plain, rules: Plain) -> None:
    if "size" in answer:
        with about(RESULT):
            _columns(answer["results"][0], names, answer["size"])


def _afresh(exercise: "Exercise", chance: Random) -> "Exercise":
    probe = exercise.probe | {"disguise": chance.getrandbits(32)}
    return replace(exercise, probe=probe, rules=exercise.rules | {"disguised": True})


def kind_returning(names: list[str], scorer: Scorer) -> Kind:
    """The record for functions that return these columns, which `scorer` is given in that order."""
    return Kind(
        partial(_capture, names),
        function.compare,
        partial(_score, names, scorer),
        form=_form,
        check_form=partial(_check_form, names),
        afresh=_afresh,
        is_function=True,
    )


def targets_met(error: float, metric: str, targets: list[float]) -> tuple[float, Problem | None]:
    """The share of the targets that an error meets, and what stops it meeting all."""
    met = sum(error <= target for target in targets)
    if met == len(targets):
        return 1.0, None
    shown = f"{error:.{5 if error < 1e5 else 7}g}" if np.isfinite(error) else "an undefined error"
    problem = Problem("threshold", found=shown, metric=metric, met=met, targets=len(targets))
    return met / len(targets), problem
