"""What all three estimators promise about formulas, missing values and new rows."""

import pickle

import numpy as np
import pandas as pd
import pytest
from formulaic import model_matrix
from numpy.testing import assert_allclose

import heldout as ho
from heldout._numerics.design import MissingRowsWarning, build_design
from heldout._numerics.parsing import check_formula

ESTIMATORS = {
    "step": lambda formula, data: ho.step(formula, data, k=0),
    "lasso": lambda formula, data: ho.lasso_cv(formula, data, folds=3),
    "fixed_effects": lambda formula, data: ho.fixed_effects(formula, data, "shop"),
}


@pytest.fixture(params=ESTIMATORS)
def estimator(request):
    return ESTIMATORS[request.param]


@pytest.fixture
def data():
    random = np.random.default_rng(0)
    data = pd.DataFrame(
        {
            "x": random.uniform(1, 5, 60),
            "n": random.integers(1, 100, 60),
            "flag": random.random(60) < 0.5,
            "fuel": random.choice(["gas", "oil", "wood"], 60),
            "shop": random.choice(list("abcd"), 60),
        }
    )
    return data.assign(y=data["x"] + 2 * (data["fuel"] == "oil") + random.normal(size=60))


def halve(values):
    return values / 2


@pytest.mark.parametrize(
    "formula", ["y ~ I(n^2)", "y ~ n^2", "y ~ n**2", "y ~ (n)^2", "y ~ np.log(n)^2", "I(n^2) ~ x"]
)
def test_a_power_that_is_not_one_is_explained(estimator, data, formula):
    with pytest.raises(ValueError, match=r"not a power.*Write I\(.*\*\*2\)"):
        estimator(formula, data)


def test_a_caret_may_cross_terms_or_stand_in_a_name(data):
    assert build_design("y ~ (x + n)^2", data).columns == ["Intercept", "x", "n", "x:n"]
    check_formula("y ~ `m^2` + np.log(`m^2`) + I(unit == 'm^2')")


@pytest.mark.parametrize("term", ["fuel", "C(fuel)", "x:fuel"])
@pytest.mark.parametrize("kind", ["str", "category"])
def test_an_unseen_level_is_named(estimator, data, term, kind):
    fit = estimator(f"y ~ x + {term}", data.astype({"fuel": kind}))
    with pytest.raises(ValueError, match=r"Column 'fuel'.*'coal'"):
        fit.predict(data.assign(fuel="coal").astype({"fuel": kind}))


@pytest.mark.filterwarnings("ignore:No slope can be estimated for C")
@pytest.mark.parametrize("term", ["fuel", "C(fuel, levels=['gas', 'oil', 'wood', 'coal'])"])
def test_only_the_lasso_accepts_a_declared_level_without_rows(data, term):
    data["fuel"] = pd.Categorical(data["fuel"], ["gas", "oil", "wood", "coal"])
    coal = data.assign(fuel="coal")
    for name in ["step", "fixed_effects"]:
        fit = ESTIMATORS[name](f"y ~ x + {term}", data)
        with pytest.raises(ValueError, match="'coal'"):
            fit.predict(coal)
    lasso = ho.lasso_cv(f"y ~ x + {term}", data)
    assert lasso.coefs.filter(like="T.coal").squeeze().eq(0).all()
    assert_allclose(lasso.predict(coal), lasso.predict(data.assign(fuel="gas")))


def test_a_level_seen_only_in_dropped_rows_is_unseen(data):
    data = data.astype({"fuel": "category"})
    with pytest.warns(MissingRowsWarning):
        design = build_design("y ~ fuel", data.assign(y=data["y"].mask(data["fuel"] == "gas")))
    assert design.columns == ["Intercept", "fuel[T.wood]"]
    with pytest.raises(ValueError, match="'gas'"):
        design.encoder.matrix(data)


def test_missing_rows_are_counted_and_predicted_as_missing(estimator, data):
    holes = data.set_axis([7, 8, 9] * 20)
    holes.iloc[[0, 1], 0], holes.iloc[[1, 5], 3] = np.nan, None
    with pytest.warns(MissingRowsWarning, match="3 of 60 rows.*x: 2") as caught:
        fit = estimator("y ~ x + C(fuel)", holes)
    assert [warning.filename for warning in caught] == [__file__]
    assert (fit.nobs, fit.dropped) == (57, 3)
    assert "3 dropped" in repr(fit)
    predicted = fit.predict(holes)
    assert predicted.index.equals(holes.index)
    assert np.flatnonzero(predicted.isna()).tolist() == [0, 1, 5]
    assert_allclose(predicted.dropna(), fit.predict(data.drop([0, 1, 5])))
    assert fit.predict(holes.iloc[[1]]).isna().all()
    assert fit.predict(holes.iloc[:0]).empty


@pytest.mark.parametrize(
    "types",
    [
        {"fuel": "string", "shop": "string", "n": "Int64", "x": "Float64", "flag": "boolean"},
        {"fuel": "category", "shop": "category", "n": "int8", "y": "Float64"},
        {"fuel": object, "shop": object, "n": "UInt8"},
    ],
)
def test_column_types_do_not_matter(estimator, data, types):
    formula = "y ~ np.log(x) + n * flag + fuel"
    expected = estimator(formula, data).predict(data)
    fit = estimator(formula, data.astype(types))
    assert_allclose(fit.predict(data), expected)
    assert_allclose(fit.predict(data.astype(types)), expected)
    if hasattr(fit, "fit"):
        assert_allclose(fit.fit.fittedvalues, expected)


def test_transforms_remember_the_training_rows(estimator, data):
    fit = estimator("y ~ poly(x, 2) + np.where(n > 50, 'high', 'low')", data)
    assert_allclose(fit.predict(data.head(2)), fit.predict(data).head(2))


def test_the_callers_functions_and_values_are_found(data):
    shift = 3  # noqa: F841
    formula = "y ~ halve(x) + np.log(n + shift)"
    fits = [
        ho.step(formula, data, k=0),
        ho.lasso_cv(formula, data),
        ho.fixed_effects(formula, data, "shop"),
    ]
    plain = data.assign(x=data["x"] / 2, n=np.log(data["n"] + 3))
    assert_allclose(fits[0].fit.fittedvalues, ho.step("y ~ x + n", plain, k=0).predict(plain))
    assert_allclose(fits[1].coef(), ho.lasso_cv("y ~ x + n", plain).coef())
    assert_allclose(fits[2].params, ho.fixed_effects("y ~ x + n", plain, "shop").params)


def test_a_fit_leaves_the_data_alone_and_can_be_saved(estimator, data):
    before = data.copy()
    fit = estimator("y ~ np.log(x) + n + fuel", data)
    pd.testing.assert_frame_equal(data, before)
    assert_allclose(pickle.loads(pickle.dumps(fit)).predict(data), fit.predict(data))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ size", "`size` is not present"),
        ("y ~ x +", "Cannot read the formula"),
        ("x + n", "response ~"),
        ("y ~ x | shop", "without any"),
        ("fuel ~ x", "one column of numbers"),
        ("y ~ I(1 / (n - n))", "infinite in 60 of 60 rows"),
        ("y ~ I(n**21)", "too large for whole numbers"),
        ("y ~ day", "dates or times"),
        ("y ~ blank", r"no complete rows.*blank: 60"),
        pytest.param(
            "y ~ C(fuel, levels=['gas', 'oil'])",
            "does not list 'wood'",
            marks=pytest.mark.filterwarnings("ignore"),
        ),
    ],
)
def test_bad_input_names_its_cause(estimator, data, formula, message):
    with pytest.raises(ValueError, match=message):
        estimator(formula, data.assign(day=pd.Timestamp("2020-01-01"), blank=np.nan))


def test_text_is_refused_where_training_had_numbers(estimator, data):
    with pytest.raises(ValueError, match="held numbers in training"):
        estimator("y ~ x", data).predict(data.astype({"x": str}))


@pytest.mark.parametrize(
    "inputs", ["fuel * shop * x", "0 + fuel:shop", "poly(x, 2):C(fuel, contr.sum) + 2:n"]
)
def test_columns_are_formulaics_own(data, inputs):
    design, expected = build_design(f"y ~ {inputs}", data), model_matrix(inputs, data)
    assert design.columns == list(expected.columns)
    assert_allclose(design.x, expected.to_numpy(dtype=float))
