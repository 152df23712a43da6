"""What a solution gives when it is worked by hand from the coefficients that `summary()` prints."""

import ast
import copy
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from heldout_grader.analysis.flow import flow_of
from heldout_grader.answers.capture import capture
from heldout_grader.answers.judge import judge
from heldout_grader.answers.key import Exercise, Plain
from heldout_grader.authoring.soundness import passes_when_rounded

# The ways in which a solution gets at a fit's coefficients.
READERS = {"params", "predict", "tidy", "extract_coef"}
# Nobody predicts more rows than this by hand.
MOST_ROWS = 10


def _printed(value: Any) -> Any:
    if type(value).__module__.partition(".")[0] != "statsmodels" or not hasattr(value, "_results"):
        return value
    from statsmodels.iolib.summary import forg

    results = copy.copy(value._results)
    results.params = np.array([float(forg(each, prec=4)) for each in results.params])
    predict = results.predict

    def by_hand(rows: Any) -> Any:
        if len(rows) > MOST_ROWS:
            raise ValueError("too many rows to work by hand")
        return predict(rows)

    results.predict = by_hand
    return type(value)(results)


class _Rounding(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        is_fit = isinstance(node.func, ast.Attribute) and node.func.attr == "fit"
        return ast.Call(ast.Name("_printed", ast.Load()), [node], []) if is_fit else node


def _worked_from_summary(name: str, solution: str, namespace: dict[str, Any]) -> Any:
    """The value of `name`, or None. `namespace` is as the solution left it, and stays so."""
    body = ast.parse(solution).body
    reading = [
        n
        for n, statement in enumerate(body)
        if any(
            isinstance(node, ast.Attribute) and node.attr in READERS for node in ast.walk(statement)
        )
    ]
    rest = ast.Module(body[reading[0] :] if reading else [], [])
    flow = flow_of(ast.unparse(rest))
    # Statements that build on their own results cannot be run a second time.
    if name not in flow.binds or flow.reads & flow.binds:
        return None
    with suppress(Exception):
        copies = {n: _printed(namespace[n]) for n in flow.reads if n in namespace}
        copies |= {
            n: v.copy() for n, v in copies.items() if n in flow.touches and hasattr(type(v), "copy")
        }
        scope = namespace | copies | {"_printed": _printed}
        exec(
            compile(ast.fix_missing_locations(_Rounding().visit(rest)), "<solution>", "exec"), scope
        )
        return scope[name]
    return None


def as_printed(exercise: Exercise, solution: str, namespace: dict[str, Any]) -> list[Plain]:
    """That answer, if the key would refuse it and no known mistake could pass for it."""
    if not exercise.rule.is_typed:
        return []
    value = _worked_from_summary(exercise.name, solution, namespace)
    answer = capture(value, exercise.kind, exercise.probe, namespace)
    if "problem" in answer or judge(exercise, answer).status != "wrong":
        return []
    by_hand = replace(exercise, reference=answer)
    return (
        [] if any(passes_when_rounded(by_hand, m.answer) for m in exercise.mistakes) else [answer]
    )
