"""Each estimator, with its selection turned off, against least squares on hand-made columns."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import heldout as ho

ROWS = 60
PREDICTORS = {
    "step": lambda f, rows, new: ho.step(f, rows, k=0).predict(new),
    "step's fit": lambda f, rows, new: ho.step(f, rows, k=0).fit.predict(plain(new)),
    "lasso": lambda f, rows, new: ho.lasso_cv(f, rows, folds=2).predict(new, penalty=0),
    "fixed_effects": lambda f, rows, new: ho.fixed_effects(f, rows, "shop").predict(new),
    "fit_redundant": lambda f, rows, new: ho.fit_redundant(smf.ols(f, plain(rows, "hr"))).predict(
        plain(new)
    ),
}
TEXT = st.sampled_from([object, "string", "category"])
WHOLE = ["int8", "int64", "Int64", "float64"]
examples = settings(max_examples=12, derandomize=True, deadline=None)


def plain(rows, *categories):
    """The types that statsmodels itself needs."""
    types = {"shop": object, "hr": int, "n": float}
    return rows.astype(types).astype(dict.fromkeys(categories, "category"))


def simulate(seed):
    random = np.random.default_rng(seed)
    data = pd.DataFrame(random.normal(size=(ROWS, 3)), columns=["y", "a", "b"])
    data["n"] = random.integers(100, size=ROWS)
    data["hr"] = random.permutation(np.resize([1, 5, 17], ROWS))
    data["shop"] = random.permutation(np.resize(["north", "south"], ROWS))
    x = pd.get_dummies(data.drop(columns="y"), columns=["hr", "shop"]).to_numpy(float)
    return data, np.column_stack([x, data["a"] * data["n"]])


def least_squares(x, y):
    return np.linalg.lstsq(x, y, rcond=1e-10)[0]


@st.composite
def disguises(draw):
    """A formula, and two ways to dress one table, none of which should change a prediction."""
    terms = draw(st.permutations(["a", "b", "n", "hr", "shop", "a:n"]))
    scales = {name: 10.0 ** draw(st.integers(-18, 18)) for name in "ab"}

    def dresser(hours, numbers):
        types = {"shop": draw(TEXT), "hr": draw(hours), "n": draw(numbers)}
        columns = draw(st.permutations(["y", "a", "b", "n", "hr", "shop"]))
        labels = np.arange(ROWS) // draw(st.integers(1, 3))
        return lambda data: (
            data.assign(**data[["a", "b"]] * pd.Series(scales))
            .astype(types)[columns]
            .set_axis(labels)
        )

    anything = st.sampled_from([*WHOLE, "category", object])
    training = dresser(st.sampled_from(["category", object]), st.sampled_from(WHOLE))
    return "y ~ " + " + ".join(terms), training, dresser(anything, anything)


@pytest.mark.parametrize("name", PREDICTORS)
@examples
@given(st.integers(0, 999), disguises())
def test_types_scales_and_orders_change_no_prediction(name, seed, disguise):
    formula, for_training, for_predicting = disguise
    (rows, x), (new, new_x) = simulate(seed), simulate(seed + 1)
    predicted = PREDICTORS[name](formula, ho.shuffle(for_training(rows)), for_predicting(new))
    assert_allclose(predicted, new_x @ least_squares(x, rows["y"]), atol=1e-7)


@examples
@given(st.integers(0, 999), disguises(), st.sampled_from(["", " + I(3 * b) + I(n + 1)"]))
def test_types_scales_and_orders_change_no_holdout_error(seed, disguise, redundant):
    formula, dress, _ = disguise
    data, x = simulate(seed)
    train, test = ho.random_split(data)
    coefficients = least_squares(x[train.index], train["y"])
    errors = ho.repeated_holdout({"m": formula + redundant}, dress(data), repeats=1)
    assert errors["test_rmse"].item() == pytest.approx(
        ho.rmse(test["y"], x[test.index] @ coefficients)
    )


def test_a_population_and_its_square_get_the_error_that_r_gives():
    models = {"m": "lifeExp ~ pop + I(pop**2)"}
    errors = ho.repeated_holdout(models, ho.datasets.gapminder(), repeats=1)
    assert round(errors["test_rmse"].item(), 3) == 12.975


@pytest.mark.parametrize("name", ["step", "lasso", "fixed_effects"])
def test_a_number_that_is_not_one_of_the_training_categories_is_refused(name):
    rows = simulate(1)[0]
    with pytest.raises(ValueError, match=r"'hr' has a level .*: 6"):
        PREDICTORS[name]("y ~ hr", rows.astype({"hr": "category"}), rows.assign(hr=6))
