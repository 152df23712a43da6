"""The figures that R printed for lesson 05's three models, on R's own shuffles."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import heldout as ho

pytestmark = pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")


@pytest.fixture(scope="module")
def draws(row_orders):
    """For each draw: the three fits, and their test errors."""
    houses = ho.datasets.saratoga()
    medium = ho.all_but(houses, "price", "sewer", "waterfront", "landValue", "newConstruction")
    models = ["lotSize + bedrooms + bathrooms", medium, f"({medium})**2"]
    results = []
    for order in row_orders:
        train, test = (houses.iloc[rows] for rows in np.split(np.array(order), [1382]))
        fits = [smf.ols(f"price ~ {inputs}", train).fit() for inputs in models]
        results.append((fits, [ho.rmse(test["price"], fit.predict(test)) for fit in fits]))
    return results


def test_the_shuffles_are_those_that_r_printed(row_orders, outside_data):
    assert (
        pd.read_csv(outside_data / "saratoga_row_orders.csv") - 1
    ).T.to_numpy().tolist() == row_orders


@pytest.mark.parametrize(
    ("draw", "published"),
    [
        (0, [70705.41, 62280.08, 61191.87]),
        (2, [80919.02, 70825.05, 75545.65]),
        (10, [79234.51, 70994.44, 126529.88]),
    ],
)
def test_single_splits(draws, draw, published):
    assert draws[draw][1] == pytest.approx(published, abs=0.005)


def test_the_mean_of_ten_splits(draws):
    means = np.mean([errors for _, errors in draws[2:]], axis=0)
    assert means.round().tolist() == [74285, 64130, 72293]


def test_the_first_draws_fits(draws):
    fits = draws[0][0]
    overall = pd.concat(map(ho.glance, fits), ignore_index=True)
    assert round(overall["rmse"][0], 1) == 78622.7
    assert overall["rmse"][1:].round(2).tolist() == [66970.18, 61934.72]
    assert round(overall["r_squared"][1], 4) == 0.5465
    assert (overall["rank"][2], len(ho.tidy(fits[2]))) == (89, 90)
    medium = ho.tidy(fits[1]).set_index("term").round(3)
    assert medium.loc["Intercept", "estimate"] == 22006.955
    assert medium.loc["livingArea", ["estimate", "std_error"]].tolist() == [93.586, 5.647]
