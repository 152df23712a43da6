from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import heldout as ho
from heldout._numerics.design import MissingRowsWarning, build_design

MEDIUM = (
    "lotSize + age + livingArea + pctCollege + bedrooms + fireplaces + bathrooms + rooms"
    " + heating + fuel + centralAir"
)


@pytest.fixture(scope="module")
def houses():
    return ho.datasets.saratoga()


def test_published_backward_search(houses, row_orders):
    fit = ho.step(f"price ~ ({MEDIUM})**2", houses.iloc[row_orders[1][:1382]]).fit
    assert len(fit.params) == 38
    published = {"Intercept": 48921.091, "lotSize": 1898.545, "age": -2322.047}
    assert fit.params[list(published)].round(3).to_dict() == published
    assert round(fit.rsquared, 4) == 0.5986


def test_published_search_from_the_small_start(houses):
    chosen = ho.step("price ~ lotSize + age + livingArea", houses, scope=f"({MEDIUM})**2")
    assert chosen.formula == (
        "price ~ lotSize + age + livingArea + centralAir + bathrooms + bedrooms + fuel + rooms"
        " + pctCollege + livingArea:centralAir + livingArea:fuel + age:fuel + age:pctCollege"
        " + age:centralAir + fuel:pctCollege + centralAir:fuel + livingArea:bathrooms"
        " + bathrooms:bedrooms"
    )
    assert len(chosen.fit.params) == 24
    assert round(chosen.fit.params["Intercept"], 3) == -17758.007
    assert round(chosen.fit.rsquared, 4) == 0.5876


def aic(formula, data):
    design = build_design(formula, data)
    coefficients, _, rank, _ = np.linalg.lstsq(design.x, design.y, rcond=1e-9)
    return len(data) * np.log(np.mean((design.y - design.x @ coefficients) ** 2)) + 2 * rank


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.sampled_from(["1", "a:f", "0 + f + g", "f * g + a + total"]))
def test_every_model_on_the_path_has_the_aic_of_a_fresh_fit(seed, start):
    random = np.random.default_rng(seed)
    data = pd.DataFrame(random.normal(size=(30, 3)), columns=["y", "a", "b"])
    data["f"], data["g"] = random.choice(list("pqr"), 30), random.choice(list("wxyz"), 30)
    data["total"] = data["a"] + data["b"]
    data["y"] += data["a"] * (data["f"] == "p") + data["b"]
    chosen = ho.step(f"y ~ {start}", data, scope="(a + b + f + g)**2 + total")
    formula = f"y ~ {start}"
    for move in chosen.trace.itertuples():
        swapped = ":".join(reversed(move.term.split(":")))
        formula += {"start": "", "add": f" + {move.term}", "drop": f" - {swapped}"}[move.action]
        assert move.aic == pytest.approx(aic(formula, data))
    assert chosen.trace["aic"].diff().max() < 1e-7 or len(chosen.trace) == 1
    assert aic(chosen.formula, data) == pytest.approx(move.aic)
    assert ho.sse(data["y"], chosen.predict(data)) == pytest.approx(move.rss)


def test_a_term_without_its_margins_is_scored_as_it_would_be_fitted():
    """R recodes Time:C(Diet) while scoring additions here, and stops at an AIC of 4084.2."""
    chicks = pd.read_csv(Path(__file__).with_name("r_answers") / "chicks.csv")
    chosen = ho.step("weight ~ Time:C(Diet)", chicks, scope="Time * C(Diet) + I(Time**2)")
    assert chosen.trace["aic"].round(1).tolist() == [4084.2, 4068.3]


@pytest.mark.parametrize(
    ("k", "name"), [(2, "AIC"), (np.log(1728), "BIC"), (7.2, "the score with k = 7.2")]
)
def test_the_result_names_the_score_that_it_used(houses, k, name):
    assert f"; {name} went from " in repr(ho.step("price ~ livingArea + sewer", houses, k=k))


def test_new_rows_need_only_the_chosen_variables(houses):
    chosen = ho.step("price ~ livingArea + sewer", houses, k=10)
    new = pd.DataFrame({"livingArea": [2800]}, index=["mine"])
    expected = smf.ols("price ~ livingArea", houses).fit().predict(new)
    pd.testing.assert_series_equal(chosen.predict(new), expected)


def test_all_models_use_the_rows_that_are_complete_for_the_scope(houses):
    holes = houses.assign(noise=np.where(houses.index < 100, np.nan, 1.0))
    with pytest.warns(MissingRowsWarning, match="noise: 100"):
        chosen = ho.step("price ~ livingArea", holes, scope=". + noise")
    assert chosen.formula == "price ~ livingArea"
    assert chosen.fit.nobs == chosen.nobs == 1628


def test_the_formula_can_be_typed_back_in(houses, engine):
    houses = houses.rename(columns={"livingArea": "living area", "price": "price ($)"})
    formula = "`price ($)` ~ `living area` + np.log(`living area`) + {rooms / bedrooms}"
    chosen = ho.step(formula, houses, k=0)
    assert_allclose(smf.ols(chosen.formula, houses).fit().predict(houses), chosen.predict(houses))
    assert_allclose(ho.step(chosen.formula, houses, k=0).predict(houses), chosen.predict(houses))
    assert_allclose(chosen.fit.predict(houses), chosen.predict(houses))


def test_an_input_with_one_level_is_dropped(houses):
    chosen = ho.step("price ~ livingArea * fuel", houses[houses["fuel"] == "oil"])
    assert chosen.formula == "price ~ livingArea"


def test_a_perfect_fit_ends_the_search_with_a_warning(houses):
    exact = houses.assign(price=3 * houses["age"] - houses["rooms"])
    with pytest.warns(UserWarning, match="fits every row exactly"):
        chosen = ho.step("price ~ 1", exact, scope=MEDIUM)
    assert chosen.formula == "price ~ age + rooms"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"direction": "up"}, "direction must be"),
        ({"direction": "forward"}, "needs a scope"),
        ({"k": -1}, "0 or more"),
        ({"scope": "rooms"}, "scope must include the starting formula, but lacks age"),
        ({"scope": {"lower": "rooms"}}, "must include the lower scope, but lacks rooms"),
        ({"scope": {"top": "rooms"}}, "scope must be"),
        ({"scope": ["age", "rooms"]}, "scope must be"),
        ({"scope": "age + I(age^2)"}, "not a power"),
    ],
)
def test_bad_options_are_explained(houses, options, message):
    with pytest.raises(ValueError, match=message):
        ho.step("price ~ age", houses, **options)


def test_a_saturated_start_is_refused(houses):
    with pytest.raises(ValueError, match="as many coefficients as rows"):
        ho.step(f"price ~ {MEDIUM}", houses.head(6))


@pytest.mark.parametrize(
    "formula",
    ["old ~ price", "price ~ old * rooms", "price ~ rooms:old", "price ~ 0 + {age > 9} + rooms"],
)
def test_the_fit_is_the_chosen_model_where_a_variable_is_true_or_false(houses, formula, engine):
    houses = houses.assign(old=houses["age"] > 20)
    chosen = ho.step(formula, houses, k=0)
    assert_allclose(chosen.fit.predict(houses), chosen.predict(houses))
