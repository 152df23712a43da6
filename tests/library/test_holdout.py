from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import heldout as ho
from heldout import _progress, poly  # noqa: F401 (for formulas)
from heldout._numerics.design import MissingRowsWarning

pytestmark = pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
ERRORS = ["train_rmse", "test_rmse"]


@pytest.fixture(scope="module")
def houses():
    return ho.datasets.saratoga()


def by_hand(formula, data, seed):
    train, test = (rows.dropna() for rows in ho.random_split(data, seed=seed))
    fit = smf.ols(formula, train).fit()
    return [ho.rmse(rows["price"], fit.predict(rows)) for rows in (train, test)]


@pytest.mark.parametrize(
    "inputs",
    [
        "(livingArea + age + heating + fuel + centralAir)**2",
        "np.log(livingArea) + C(rooms > 6) + I(age**2)",
        "age + rooms + I(age + rooms)",
        "poly(age, 4) + fuel",
        "bs(livingArea, df=6, lower_bound=0, upper_bound=6000)",
        "I(age > age.mean())",
    ],
)
def test_a_formula_equals_refitting_with_statsmodels(houses, inputs):
    formula = f"price ~ {inputs}"
    errors = ho.repeated_holdout({"m": formula}, houses, repeats=3, seed=2**32)
    expected = [by_hand(formula, houses, 2**32 + n) for n in range(3)]
    np.testing.assert_allclose(errors[ERRORS], expected, rtol=1e-8)


@pytest.mark.parametrize("dtype", ["str", "string", object, "category"])
def test_column_types_and_repeated_labels_change_nothing(houses, dtype):
    models = {"m": "price ~ fuel * age"}
    other = houses.astype({"fuel": dtype, "age": "Int64", "price": "Float64"})
    other.index = other.index // 2
    pd.testing.assert_frame_equal(*(ho.repeated_holdout(models, d, 2) for d in (houses, other)))


def test_fitters_share_the_splits_and_the_response_of_their_formula(houses):
    formula = "np.log(price) ~ livingArea + fuel"
    models = {
        "fitter": lambda rows: smf.ols(formula, rows).fit(),
        "effects": lambda rows: ho.fixed_effects("np.log(price) ~ livingArea", rows, "fuel"),
        "formula": formula,
    }
    errors = ho.repeated_holdout(models, houses, repeats=2)
    assert errors["repeat"].tolist() == [1, 1, 1, 2, 2, 2]
    assert errors["model"].tolist() == [*models, *models]
    assert (errors.groupby("repeat")[ERRORS].std() < 1e-10).all(axis=None)


def mean_price(train):
    return SimpleNamespace(predict=lambda rows: np.full(len(rows), train["price"].mean()))


def test_a_fitter_without_a_formula_is_scored_on_the_target(houses):
    errors = ho.repeated_holdout({"m": mean_price}, houses, repeats=1, target="price")
    np.testing.assert_allclose(errors[ERRORS], [by_hand("price ~ 1", houses, 1)])


def test_a_formula_sees_the_callers_functions(houses):
    def root(values):
        return values**0.5

    errors = ho.repeated_holdout({"m": "price ~ root(age)"}, houses, repeats=1)
    np.testing.assert_allclose(errors[ERRORS], [by_hand("price ~ I(age**0.5)", houses, 1)])


def test_incomplete_rows_are_counted_and_left_out_for_every_model(houses):
    gaps = houses.assign(age=houses["age"].mask(houses.index < 100))
    models = {"rooms": "price ~ rooms", "age": "price ~ age"}
    with pytest.warns(MissingRowsWarning, match="100 of 1,728"):
        errors = ho.repeated_holdout(models, gaps, repeats=1)
    np.testing.assert_allclose(errors[ERRORS], [by_hand(f, gaps, 1) for f in models.values()])


@pytest.mark.parametrize("dtype", ["str", "category"])
@pytest.mark.parametrize("term", ["fuel", "C(fuel)"])
def test_a_level_missing_from_one_training_sample_is_named(houses, dtype, term):
    tested = ho.random_split(houses, seed=2)[1].index.difference(ho.random_split(houses)[1].index)
    fuel = houses["fuel"].astype(str).mask(houses.index == tested[0], "wood").astype(dtype)
    with pytest.raises(ValueError, match=r"(?s)'fuel'.*'wood'.*model 'm'.*seed 2"):
        ho.repeated_holdout({"m": f"price ~ {term}"}, houses.assign(fuel=fuel))


@pytest.mark.parametrize(
    ("models", "message"),
    [
        (["price ~ age"], "a name"),
        ({"m": "price ~ I(age^2)"}, "XOR"),
        ({"a": "price ~ age", "b": "np.log(price) ~ age"}, "cannot be compared"),
        ({"m": mean_price}, "target="),
        ({"m": mean_price(None)}, "cannot be refitted"),
        ({"m": lambda rows: None}, "must return a model"),
        ({"m": lambda rows: smf.ols("price ~ age", rows)}, r"Add \.fit"),
    ],
)
def test_bad_models_are_explained(houses, models, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ho.repeated_holdout(models, houses)


@pytest.mark.parametrize(("patience", "shown"), [(np.inf, False), (0, True)])
def test_progress_shows_only_after_a_wait(houses, capsys, monkeypatch, patience, shown):
    monkeypatch.setattr(_progress, "PATIENCE_SECONDS", patience)
    ho.repeated_holdout({"m": "price ~ age"}, houses, repeats=2)
    out, err = capsys.readouterr()
    assert ("50%" in out, bool(out), err) == (shown, shown, "")
