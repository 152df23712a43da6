import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import heldout as ho


@pytest.mark.parametrize("name", ["lot size", "class", "2nd", "a.b", "km/h", "größe"])
def test_awkward_names_fit_and_predict(name):
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 3)), columns=["y", name, "z"])
    fit = smf.ols("y ~ " + ho.all_but(data, "y"), data).fit()
    plain = smf.ols("y ~ x + z", data.rename(columns={name: "x"})).fit()
    np.testing.assert_allclose(fit.predict(data), plain.fittedvalues)


def test_an_awkward_categorical_name_works_in_the_other_helpers():
    plain = ho.datasets.saratoga()[["price", "age", "fuel"]]
    data = plain.rename(columns={"fuel": "fuel type"})
    formula = "price ~ " + ho.all_but(data, "price")
    assert ho.extract_coef(ho.step(formula, data), "fuel type")["level"].tolist() == [
        "electric",
        "oil",
    ]
    pd.testing.assert_frame_equal(
        ho.repeated_holdout({"m": formula}, data, repeats=2),
        ho.repeated_holdout({"m": "price ~ age + fuel"}, plain, repeats=2),
    )


@pytest.mark.parametrize(
    ("columns", "left_out", "message"),
    [
        (["price", "age"], ["Price"], "no column 'Price'"),
        (["price", "age"], [["price"]], "one by one"),
        (["price"], ["price"], "No column is left"),
        (["price", 0], ["price"], "called 0"),
    ],
)
def test_bad_names_are_explained(columns, left_out, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ho.all_but(pd.DataFrame(columns=columns), *left_out)
