import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import heldout as ho

pytestmark = pytest.mark.usefixtures("engine")


@pytest.fixture(scope="module")
def houses():
    data = ho.datasets.saratoga()
    band = pd.cut(data["age"], [-1, 2, 10, 999], labels=["<= 2", "(2, 10]", "10: old"])
    return data.assign(age_band=band, year=2000 + data["rooms"] % 3)


@pytest.mark.parametrize("cov_type", ["nonrobust", "HC1"])
def test_tidy_agrees_with_statsmodels(houses, cov_type):
    fit = smf.ols("price ~ age + fuel", houses).fit(cov_type=cov_type)
    expected = np.column_stack([fit.params, fit.bse, fit.tvalues, fit.pvalues, fit.conf_int(0.1)])
    table = ho.tidy(fit, confidence=0.9).set_index("term")
    assert table.index.equals(fit.params.index)
    np.testing.assert_allclose(table, expected)


def test_the_estimators_tidy_like_their_least_squares_twins(houses):
    formula = "price ~ livingArea + fuel"
    twin = ho.tidy(smf.ols(formula, houses).fit()).set_index("term")
    for fit in ho.step(formula, houses), ho.fixed_effects("price ~ livingArea", houses, "fuel"):
        table = ho.tidy(fit).set_index("term")
        pd.testing.assert_series_equal(table.loc["livingArea"], twin.loc["livingArea"])
        assert ho.glance(fit)["rank"].item() == 4
        assert ho.regression_table([fit]).loc["Response", "(1)"] == "price"


def test_glance_counts_dropped_rows(houses):
    fit = smf.ols("price ~ age", houses.assign(age=houses["age"].mask(houses.index < 7))).fit()
    row = ho.glance(fit).iloc[0]
    assert (row["nobs"], row["dropped"]) == (1721, 7)
    assert row["rmse"] == pytest.approx(ho.rmse(fit.resid, 0))
    assert row["sigma"] == pytest.approx(fit.scale**0.5)


@pytest.mark.parametrize(
    ("inputs", "variable", "levels"),
    [
        ("age * age_band + I(age**2)", "age", ["age"]),
        ("age_band * (fuel + rooms)", "age_band", ["(2, 10]", "10: old"]),
        ("0 + age_band", "age_band", ["<= 2", "(2, 10]", "10: old"]),
        ("C(age_band, Treatment('10: old')) * C(year)", "age_band", ["<= 2", "(2, 10]"]),
        ("C(age_band, Treatment('10: old')) * C(year)", "year", [2001, 2002]),
        ("C(year)", "C(year)", [2001, 2002]),
    ],
)
def test_extract_coef_finds_only_main_effects_in_level_order(houses, inputs, variable, levels):
    fit = smf.ols(f"price ~ {inputs}", houses).fit()
    found = ho.extract_coef(fit, variable)
    assert found["level"].tolist() == levels
    assert found["estimate"].tolist() == fit.params[found["term"]].tolist()
    pd.testing.assert_frame_equal(found, ho.extract_coef(ho.tidy(fit), variable))


def test_the_baseline_takes_its_place_among_the_levels(houses):
    fit = smf.ols("price ~ C(year, Treatment(2001))", houses).fit()
    means = houses.groupby("year")["price"].mean()
    found = ho.extract_coef(fit, "year", baseline=True)
    assert found["level"].tolist() == [2000, 2001, 2002]
    np.testing.assert_allclose(found["estimate"], means - means[2001])


def test_bad_input_is_explained(houses):
    model = smf.ols("price ~ age_band", houses)
    with pytest.raises(TypeError, match=r"Add \.fit"):
        ho.tidy(model)
    with pytest.raises(TypeError, match="no standard errors"):
        ho.tidy(ho.lasso_cv("price ~ age + rooms", houses))
    with pytest.raises(ValueError, match=r"no main effect of 'age'.*age_band"):
        ho.extract_coef(model.fit(), "age")
    with pytest.raises(ValueError, match="baseline"):
        ho.extract_coef(ho.tidy(model.fit()), "age_band", baseline=True)
    with pytest.raises(ValueError, match="Cannot hide 'age'"):
        ho.regression_table([model.fit()], hide="age")


def test_regression_table_lines_up_terms_and_escapes_html(houses):
    fits = [smf.ols(f"price ~ {x}", houses).fit() for x in ("livingArea", "0 + age_band + fuel")]
    table = ho.regression_table(fits, hide=["fuel"])
    assert table.loc["livingArea"].tolist() == ["113.1 (2.682)", ""]
    assert table.loc["fuel"].tolist() == ["", "included"]
    assert "age_band[<= 2]" in str(table)
    assert "age_band[&lt;= 2]" in table._repr_html_()


def test_errors_are_in_the_units_of_the_response(houses):
    weighted = smf.wls("price ~ livingArea", houses, weights=1 / houses["livingArea"]).fit()
    logit = smf.logit("old ~ livingArea", houses.eval("old = 1 * (age > 20)")).fit(disp=False)
    for fit in weighted, logit, smf.rlm("price ~ livingArea", houses).fit():
        row = ho.glance(fit).iloc[0]
        assert row["rmse"] == pytest.approx(ho.rmse(fit.model.endog, fit.predict(houses)))
        assert row["sigma"] == pytest.approx(row["rmse"], rel=1e-3)


def test_every_kind_of_fit_knows_its_baseline(houses):
    expected = ho.extract_coef(smf.ols("price ~ fuel + sewer", houses).fit(), "fuel", baseline=True)
    for fit in [
        ho.step("price ~ fuel + sewer", houses, k=0),
        ho.fixed_effects("price ~ fuel", houses, "sewer"),
        ho.fit_redundant(smf.ols("price ~ fuel + sewer", houses)),
    ]:
        pd.testing.assert_frame_equal(ho.extract_coef(fit, "fuel", baseline=True), expected)
