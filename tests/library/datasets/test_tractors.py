"""The simulated auctions against the figures published for the real ones."""

import runpy
from itertools import accumulate

import numpy as np
import pandas as pd
import pytest
from formulaic import model_matrix
from pytest import approx
from sklearn.linear_model import Lasso
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.formula.api import ols

from heldout import datasets

BANDS = ["0-2", "3-4", "5-6", "7-10", "11-15", "16+"]
SOUTH_EAST = [
    "Alabama", "Arkansas", "Georgia", "Louisiana", "Maryland", "Mississippi", "North Carolina",
    "South Carolina", "Tennessee",
]  # fmt: skip


@pytest.fixture(scope="module")
def raw():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("HELDOUT_DATA", raising=False)
        return datasets.tractors()


@pytest.fixture(scope="module")
def sales(raw):
    sales = raw.assign(age=raw["saleyear"] - raw["YearMade"], log_price=np.log(raw["SalePrice"]))
    sales = sales.query("age >= 0 and state != 'Unspecified'")
    edges = [0, 2, 4, 6, 10, 15, 100]
    sales["age_band"] = pd.cut(sales["age"], edges, labels=BANDS, include_lowest=True)
    counts = sales.query("sample == 'train'")["state"].value_counts()
    return sales[sales["state"].map(counts) > 10]


@pytest.fixture(scope="module")
def train(sales):
    return sales.query("sample == 'train'")


@pytest.fixture(scope="module")
def common(sales):
    """Without the equipment levels that have almost no sales."""
    return sales.dropna().query(
        "Enclosure != 'EROPS AC' and Travel_Controls != 'Pedal' and Ripper != 'Yes'"
    )


@pytest.fixture(scope="module")
def fits(train):
    steps = ["log_price ~ C(saleyear)", "+ state + C(salemonth)", "+ fiSecondaryDesc", "+ age_band"]
    return [ols(formula, train).fit() for formula in accumulate(steps)]


def test_the_generator_gives_the_shipped_files():
    tables = runpy.run_path(str(datasets.DATA_FOLDER / "simulate_tractors.py"))["simulate"]()
    for name, table in zip(["tractors.csv", "tractor_effects.csv"], tables, strict=True):
        shipped = (datasets.DATA_FOLDER / name).read_text(encoding="utf-8")
        assert table.to_csv(index=False).splitlines() == shipped.splitlines()


def test_cleaning_leaves_the_published_rows(raw, train):
    assert (raw["YearMade"] > raw["saleyear"]).sum() == 15
    assert (raw["state"] == "Unspecified").sum() == 67
    assert (raw["state"].value_counts() <= 10).sum() == 8
    assert len(train) == 10_146
    assert train["SalePrice"].between(25_000, 75_000).mean() > 0.5


@pytest.mark.parametrize(
    ("column", "counts_in_level_order"),
    [
        ("Enclosure", [874, 1, 2904, 6367]),
        ("Travel_Controls", [2590, 811, 61, 6675, 3]),
        ("Ripper", [1073, 8289, 778, 1]),
    ],
)
def test_equipment_counts_are_exact(train, column, counts_in_level_order):
    assert train[column].value_counts().sort_index().tolist() == counts_in_level_order


def test_fit_of_the_four_models(fits, sales):
    assert fits[0].params["Intercept"] == approx(10.35752, abs=0.02)
    assert np.sqrt(fits[0].scale) == approx(0.5923, abs=0.015)
    assert [fit.rsquared for fit in fits] == approx([0.070, 0.122, 0.794, 0.857], abs=0.005)
    test = sales.query("sample == 'test'")
    assert 0.18 < (test["log_price"] - fits[-1].predict(test)).abs().mean() < 0.2


def test_year_effects(fits, outside_data):
    published = pd.read_csv(outside_data / "tractor_year_effects.csv")[1:]
    assert fits[0].params.tolist()[1:] == approx(published["effect"].tolist(), abs=0.05)
    assert fits[0].bse.tolist()[1:] == approx(published["std_error"].tolist(), rel=0.03)


def test_age_and_state_effects(fits):
    effects = fits[-1].params
    ages = effects[["age_band[T.3-4]", "age_band[T.11-15]"]]
    assert ages.tolist() == approx([-0.196, -0.768], abs=0.005)
    states = [term[8:-1] for term in effects.filter(like="state").sort_values().index]
    assert states[:3] == ["Idaho", "Michigan", "New York"]
    assert states[-3:] == ["Oklahoma", "Nevada", "North Dakota"]


def test_sub_models_cost_what_they_did_in_2012(sales, outside_data):
    real = pd.read_csv(outside_data / "bluebook" / "Valid.csv", low_memory=False)
    real = real.query("fiBaseModel == 'D6'")
    real = real.merge(pd.read_csv(outside_data / "bluebook" / "ValidSolution.csv"))
    prices = np.log(real["SalePrice"]).groupby(real["fiSecondaryDesc"])
    means = prices.mean()[prices.size() > 10]
    simulated = sales.query("saleyear == 2012").groupby("fiSecondaryDesc")["log_price"].mean()
    assert simulated[means.index].tolist() == approx(means.tolist(), abs=0.15)


def test_true_effects_leave_only_the_noise(sales):
    levels = sales.assign(Intercept="").astype("str")
    noise = sales["log_price"]
    for variable, level, effect in datasets.tractor_effects().itertuples(index=False):
        noise = noise - effect * (levels[variable.split(":")] == level.split(":")).all(axis=1)
    assert noise.mean() == approx(0, abs=0.005)
    assert noise.std() == approx(0.222, abs=0.005)


def test_least_squares_beats_the_lasso_in_training_and_loses_in_test(common):
    south = common[common["state"].isin(SOUTH_EAST)]
    design = model_matrix(
        "state * (C(saleyear) + C(salemonth) + fiSecondaryDesc + age_band + Ripper"
        " + Travel_Controls + Enclosure + Transmission + Blade_Type)"
        " + age_band:(fiSecondaryDesc + Enclosure + Ripper + Blade_Type)",
        south,
        output="numpy",
    )
    design, price = np.asarray(design), south["log_price"].to_numpy()
    is_train = (south["sample"] == "train").to_numpy()

    # The published design lacks Arkansas, and each state after the first has 64 columns.
    assert (is_train & (south["state"] != "Arkansas")).sum() == approx(2883, rel=0.02)
    assert design.shape[1] - 64 == 602

    x, y = design[is_train], price[is_train]
    least_squares = price - design @ np.linalg.lstsq(x, y)[0]
    lasso = price - make_pipeline(StandardScaler(), Lasso(0.003)).fit(x, y).predict(design)
    for loss in (np.abs, np.square):
        assert loss(least_squares[is_train]).mean() < 0.95 * loss(lasso[is_train]).mean()
        assert loss(least_squares[~is_train]).mean() > 1.03 * loss(lasso[~is_train]).mean()
