"""A sealed copy says what is wrong with an answer's form, and nothing about its value."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from answers.answer_kit import declared, refused, verdict_on
from heldout_grader.answers.judge import judge
from heldout_grader.answers.key import Key

KEYS = sorted((Path(__file__).parents[2] / "lessons").glob("**/keys/*.json.gz"))
ENDS = pd.DataFrame({0: [1.5, 2.5, 3.5, 4.5], 1: [2.0, 3.0, 4.0, 5.0]}, index=list("abcd"))
ROWS = pd.DataFrame({"x": np.arange(40.0), "y": np.arange(40.0) * 3 + 1})


def test_a_table_needs_its_shape_but_not_its_values():
    sealed = declared("table", ENDS).sealed()
    assert refused(verdict_on(sealed, [1]), "several rows and columns")
    assert refused(verdict_on(sealed, ENDS.astype(str)), "numbers")
    alike = [ENDS, ENDS.T, ENDS.to_numpy(), ENDS * 7, ENDS.head(2)]
    assert len({verdict_on(sealed, table) for table in alike}) == 1
    assert verdict_on(sealed, ENDS).status == "unmarked"


def test_a_function_is_called_but_not_compared():
    calls = [(np.array([1.5, 2.5]), 2), (np.array([987.25]), 3)]
    sealed = declared("function", lambda x, n: x.sum() * n, calls=calls, copies=True).sealed()
    assert "987.25" not in repr(sealed)
    assert refused(verdict_on(sealed, lambda: 1), "2 arguments")
    assert refused(verdict_on(sealed, lambda x, n: x), "one number")
    assert refused(verdict_on(sealed, lambda x, n: x.nonesuch), "AttributeError")
    assert verdict_on(sealed, lambda x, n: ...).status == "blank"
    assert verdict_on(sealed, lambda x, n: x.sum() * n) == verdict_on(sealed, lambda x, n: 0)


def test_a_scored_function_is_tried_on_the_notebooks_own_table():
    def mean(known, new):
        return [known["y"].mean()] * len(new)

    call, actual = (ROWS[:30], ROWS[30:][["x"]]), ROWS["y"][30:]
    sealed = declared(
        "scored", mean, call=call, actual=actual, metric="MAE", thresholds=[99]
    ).sealed()
    assert len(repr(sealed)) < 500
    assert verdict_on(sealed, mean, rows=ROWS).status == "unmarked"
    assert refused(verdict_on(sealed, lambda known, new: [1.0], rows=ROWS), "too few rows")
    assert refused(verdict_on(sealed, lambda known, new: new["y"], rows=ROWS), "KeyError")
    assert refused(verdict_on(sealed, lambda: 1), "2 arguments")
    assert verdict_on(sealed, lambda known, new: ...).status == "blank"


@pytest.mark.parametrize("path", KEYS, ids=lambda path: path.name[:-8])
def test_the_form_tells_no_right_answer_from_a_wrong_one_of_the_same_shape(path):
    def shape(answer):
        table = (answer.get("results") or [answer])[0]
        return answer.get("problem"), table.get("size"), list(table.get("columns", []))

    for question in Key.load(path).checked:
        sealed = question.sealed()
        right = judge(sealed, question.reference)
        assert right.status == "unmarked"
        for mistake in question.mistakes:
            verdict = judge(sealed, mistake.answer)
            if shape(mistake.answer) == shape(question.reference) and verdict != right:
                assert (
                    "nan" in verdict.message
                    or "inf" in verdict.message
                    or "text" in verdict.message
                )
