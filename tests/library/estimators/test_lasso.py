import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import heldout as ho
from heldout._numerics.lasso_inverse import Inverse
from heldout._numerics.lasso_search import PenaltySearch

HOUSES = "price ~ livingArea + bathrooms + age + rooms + fuel"


@pytest.fixture(scope="module")
def houses():
    return ho.datasets.saratoga().head(300)


def frame(x, y):
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def awkward_design(random, kind):
    rows, columns = random.integers(12, 50), random.integers(2, 40)
    if kind == "indicators":  # with copies, constant columns and exact ties
        return (random.random((rows, columns)) < 0.08).astype(float)
    x = random.normal(size=(rows, columns))
    if kind == "collinear":
        return x[:, :2] @ random.integers(-2, 3, size=(2, columns))
    if kind == "outlier":
        x[0, 0] = 1e7
    return x * 10.0 ** random.integers(-4, 5, columns) + 100


@settings(max_examples=24)
@given(st.integers(0, 10**6), st.sampled_from(["indicators", "collinear", "outlier", "scales"]))
def test_every_penalty_meets_the_optimality_conditions(seed, kind):
    random = np.random.default_rng(seed)
    x = awkward_design(random, kind)
    x[1, 0] += 1
    y = random.normal(size=len(x))
    coefs = ho.lasso_cv("y ~ .", frame(x, y), folds=3).coefs
    varies = np.ptp(x, axis=0) > 0
    z = (x - x.mean(axis=0))[:, varies] / x.std(axis=0)[varies]
    for penalty, row in zip(coefs.index, coefs.to_numpy(), strict=True):
        residuals, slopes = y - row[0] - x @ row[1:], row[1:][varies]
        gradient = z.T @ residuals / len(y)
        assert abs(residuals.mean()) < 1e-7
        assert np.abs(gradient).max() < penalty + 1e-7
        assert np.abs(gradient - penalty * np.sign(slopes))[slopes != 0].max(initial=0) < 1e-7
        assert not row[1:][~varies].any()


@settings(max_examples=20)
@given(st.integers(0, 10**6))
def test_the_inverse_follows_columns_that_come_and_go(seed):
    random = np.random.default_rng(seed)
    matrix = np.corrcoef(random.normal(size=(80, 200)) + random.normal(size=200))
    inverse, members = Inverse(), []
    for _ in range(12):
        new = random.permutation(np.setdiff1d(range(80), members))[: random.integers(1, 9)]
        if len(new):
            border = inverse.border(matrix[new][:, members])
            inverse.append(border, np.linalg.cholesky(matrix[new][:, new] - border @ border.T).T)
            members += new.tolist()
        expected = np.linalg.inv(matrix[members][:, members])
        assert_allclose(inverse.times(np.ones(len(members))), expected.sum(axis=1), atol=1e-10)
        at = random.integers(len(members))
        assert_allclose(inverse.remove(at), expected[at], atol=1e-10)
        members[at] = members[-1]
        members.pop()


def test_columns_that_never_enter_change_nothing_in_a_very_wide_design():
    """Past 1,000 columns the correlations are worked out as they are needed, not all at once."""
    random = np.random.default_rng(2)
    x = random.normal(size=(30, 40))
    y, folds = x[:, :3].sum(axis=1) + random.normal(size=30), np.arange(30) % 3
    narrow, wide = PenaltySearch(x, y, folds), PenaltySearch(np.tile(x, 26), y, folds)
    assert_allclose(wide.errors(), narrow.errors(), rtol=1e-6)
    assert_allclose(wide.path, np.pad(narrow.path, [(0, 0), (0, 1000)]), atol=1e-7)


@pytest.mark.parametrize(("folds", "outlier"), [(2, 0), (4, 0), (4, 1e9)])
def test_cross_validation_equals_refitting_on_each_kfold_split(houses, folds, outlier):
    houses = houses.assign(age=houses["age"] + outlier * (houses.index == 0))
    path = ho.lasso_cv(HOUSES, houses, folds=folds, seed=7).path.iloc[::15]
    errors = []
    for train, test in ho.kfold(houses, folds, seed=7):
        fit = ho.lasso_cv(HOUSES, train, folds=2)
        errors.append([ho.mse(test["price"], fit.predict(test, p)) for p in path["penalty"]])
    assert_allclose(path["cv_mse"], np.mean(errors, axis=0), rtol=1e-6)
    assert_allclose(path["cv_se"], np.std(errors, axis=0, ddof=1) / np.sqrt(folds), rtol=1e-6)


def test_lambda_min_is_found_beyond_a_long_rise_in_the_error():
    random = np.random.default_rng(3)
    x, hidden = random.normal(size=(600, 150)), random.normal(size=600)
    x[:, 1] = x[:, 0] + hidden / 100  # only their difference is useful, so they enter very late
    y = x[:, 2:12].sum(axis=1) + hidden + random.normal(size=600)
    lasso = ho.lasso_cv("y ~ .", frame(x, y), folds=4)
    best = lasso.path["cv_mse"].idxmin()
    assert lasso.lambda_min == lasso.path["penalty"][best]
    assert (lasso.path["cv_mse"].diff()[:best] > 0).sum() > 5


def test_a_result_can_be_pickled(houses):
    lasso = ho.lasso_cv(HOUSES, houses)
    assert_allclose(pickle.loads(pickle.dumps(lasso)).coef(100.0), lasso.coef(100.0))


def test_rounding_does_not_change_the_answer():
    """Reordering the rows changes every rounding error, as another computer would."""
    random = np.random.default_rng(5)
    x = (random.random((150, 120)) < 0.015).astype(float)
    data = frame(x, x[:, :20].sum(axis=1) + random.normal(size=150) / 3)
    folds = pd.Series(np.arange(150) % 5)
    first = ho.lasso_cv("y ~ .", data, folds)
    second = ho.lasso_cv("y ~ .", data[::-1], folds[::-1])
    assert_allclose(first.path, second.path, rtol=1e-6)
    assert_allclose(first.coefs, second.coefs, atol=1e-6)


def test_the_first_of_two_identical_columns_takes_the_coefficient(houses):
    lasso = ho.lasso_cv("price ~ livingArea + I(-2 * livingArea) + age", houses)
    assert (lasso.coefs["I(-2 * livingArea)"] == 0).all()
    assert lasso.coef()["livingArea"] > 0


def test_the_ends_of_the_path_are_the_mean_and_least_squares(houses):
    lasso = ho.lasso_cv(HOUSES, houses)
    assert_allclose(lasso.predict(houses, penalty=1e9), houses["price"].mean())
    ols = smf.ols(HOUSES, houses).fit().params
    assert_allclose(lasso.coef(0)[ols.index], ols, rtol=1e-7)
    assert lasso.path["nonzero"].tolist() == (lasso.coefs.iloc[:, 1:] != 0).sum(axis=1).tolist()
    assert_allclose(lasso.coef("1se"), lasso.coefs.loc[lasso.lambda_1se])


def test_fold_labels_may_be_any_values_and_follow_dropped_rows(houses):
    labels = np.array(["north", "south", "west"] * 100)
    with pytest.warns(UserWarning, match="Dropped 1 of"):
        holes = ho.lasso_cv(HOUSES, houses.assign(age=houses["age"][1:]), folds=list(labels))
    assert_allclose(holes.path, ho.lasso_cv(HOUSES, houses[1:], folds=labels[1:]).path)


@pytest.mark.parametrize(
    ("formula", "folds", "message"),
    [
        (HOUSES, 1, "from 2 to 300"),
        (HOUSES, [1, 2], "2 labels for 300 rows"),
        (HOUSES, [1] * 300, "at least two folds"),
        (HOUSES, [1, 2, None] * 100, "no label for 100 rows"),
        (HOUSES, pd.Series([1, 2] * 150)[::-1], "row labels differ"),
        ("price ~ 0 + age", 5, "always fits an intercept"),
        ("price ~ 1", 5, "nothing to select"),
        ("I(0 * price + 0.1) ~ age", 5, "nothing to select"),
    ],
)
def test_bad_input_is_explained(houses, formula, folds, message):
    with pytest.raises(ValueError, match=message):
        ho.lasso_cv(formula, houses, folds=folds)


@pytest.mark.parametrize("penalty", ["lambda.min", -1, np.nan, None])
def test_a_bad_penalty_is_explained(houses, penalty):
    with pytest.raises(ValueError, match="penalty must be"):
        ho.lasso_cv("price ~ age", houses, folds=2).coef(penalty)
