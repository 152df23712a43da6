"""The estimators against the answers that r_answers/make.R recorded."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import heldout as ho

ANSWERS = Path(__file__).with_name("r_answers")


def cases(name):
    answers = json.loads((ANSWERS / f"{name}.json").read_text())
    return pytest.mark.parametrize("r", answers.values(), ids=answers)


def table(case):
    name = f"{case['data']}.csv"
    folder = ANSWERS if (ANSWERS / name).exists() else ho.datasets.DATA_FOLDER
    return pd.read_csv(folder / name, nrows=case.get("rows"), keep_default_na=False)


def as_in_r(term):
    return term.replace(" ", "").replace("**", "^").replace("np.", "")


@cases("step")
def test_step_takes_the_same_path(r):
    data = table(r)
    chosen = ho.step(r["formula"], data, **dict(r["options"]))
    moves = chosen.trace.iloc[1:]
    assert list(moves["action"].map({"add": "+", "drop": "-"})) == [m[0] for m in r["moves"]]
    assert [set(as_in_r(term).split(":")) for term in moves["term"]] == [
        set(as_in_r(move[1:]).split(":")) for move in r["moves"]
    ]
    assert list(chosen.trace["df_resid"]) == r["df_resid"]
    assert_allclose(chosen.trace["aic"], r["aic"], atol=1e-5)
    terms = as_in_r(chosen.formula).split("~")[1].removeprefix("0+")
    assert terms == (as_in_r("+".join(r["terms"])) or "1")
    assert_allclose(chosen.predict(data.iloc[r["probes"]]), r["predictions"], rtol=1e-6)


@cases("lasso")
def test_lasso_matches_glmnet(r):
    data = table(r)
    lasso = ho.lasso_cv(r["formula"], data, folds=np.arange(len(data)) % r["folds"])
    assert lasso.lambda_min == pytest.approx(r["lambda_min"], rel=1e-9)
    assert lasso.lambda_1se == pytest.approx(r["lambda_1se"], rel=1e-9)
    assert_allclose(lasso.path["penalty"], r["penalty"], rtol=1e-9)
    # glmnet's coordinate descent, not our solver, sets these tolerances.
    assert_allclose(lasso.path["cv_mse"], r["cv_mse"], rtol=1e-3)
    assert_allclose(lasso.path["cv_se"], r["cv_se"], rtol=1e-3)
    assert_allclose(lasso.coef(), r["coefficients"], rtol=1e-3)
    assert_allclose(lasso.predict(data.iloc[r["probes"]]), r["predictions"], rtol=1e-5)

    # With its default settings glmnet is less exact, which shows where the curve is flat.
    grid_step = np.log(r["penalty"][0] / r["penalty"][1])
    for ours, usual in [(lasso.lambda_min, r["usual_min"]), (lasso.lambda_1se, r["usual_1se"])]:
        assert round(abs(np.log(ours / usual)) / grid_step) <= 3


@cases("fixed_effects")
def test_fixed_effects_match_lm_with_indicators(r):
    data = table(r)
    fit = ho.fixed_effects(r["formula"], data, group=r["group"])
    assert_allclose(fit.params, r["params"], rtol=1e-8)
    assert_allclose(fit.bse, r["bse"], rtol=1e-8)
    assert fit.df_resid == r["df_resid"]
    assert_allclose(fit.predict(data.iloc[r["probes"]]), r["predictions"], rtol=1e-8)


@cases("pyfixest")
def test_robust_and_clustered_errors_match_pyfixest(r):
    fit = ho.fixed_effects(r["formula"], table(r), r["group"], se="robust", cluster=r["cluster"])
    assert_allclose(fit.bse, r["bse"], rtol=1e-8)
    assert_allclose(ho.tidy(fit)["conf_low"], r["conf_low"], rtol=1e-8)
