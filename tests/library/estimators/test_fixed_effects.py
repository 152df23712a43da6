import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import heldout as ho


@pytest.fixture(scope="module")
def countries():
    return ho.datasets.gapminder()


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.integers(1, 12), st.sampled_from([60, 5000]))
def test_it_is_the_indicator_model(seed, groups, rows):
    random = np.random.default_rng(seed)
    data = pd.DataFrame(random.normal(size=(rows, 2)), columns=["y", "x"])
    data["g"], data["f"] = random.integers(groups, size=rows), random.choice(list("abc"), rows)
    data["x"] += data["g"]
    fit = ho.fixed_effects("y ~ x * f", data, group="g")
    indicators = smf.ols("y ~ 0 + C(g) + x * f", data).fit()
    assert_allclose(fit.params, indicators.params[fit.params.index], atol=1e-9)
    assert_allclose(fit.bse, indicators.bse[fit.params.index])
    assert_allclose(fit.predict(data), indicators.fittedvalues, atol=1e-9)
    assert fit.ssr == pytest.approx(indicators.ssr)
    baseline = pd.DataFrame({"g": fit.effects.index, "x": 0, "f": "a"})
    assert_allclose(fit.effects, indicators.predict(baseline), atol=1e-9)


def test_without_inputs_the_effects_are_group_means(countries):
    fit = ho.fixed_effects("lifeExp ~ 1", countries, group="continent")
    means = countries.groupby("continent")["lifeExp"].mean()
    assert fit.effects.to_dict() == pytest.approx(means.to_dict())


@pytest.mark.parametrize("inputs", ["0 + year", "year + country", "C(country) + year"])
def test_spelling_out_the_group_or_intercept_changes_nothing(countries, inputs):
    expected = ho.fixed_effects("lifeExp ~ year", countries, "country").params
    pd.testing.assert_series_equal(
        ho.fixed_effects(f"lifeExp ~ {inputs}", countries, "country").params, expected
    )


def test_an_input_that_is_constant_within_groups_has_no_slope(countries):
    data = countries.assign(usual=countries.groupby("country")["gdpPercap"].transform("mean"))
    with pytest.warns(UserWarning, match="No slope can be estimated for usual"):
        fit = ho.fixed_effects("lifeExp ~ usual + year", data, "country")
    without = ho.fixed_effects("lifeExp ~ year", data, "country")
    assert_allclose(fit.params, [np.nan, without.params["year"]])
    assert_allclose(fit.bse, [np.nan, without.bse["year"]])
    assert_allclose(fit.predict(data), without.predict(data))


def test_an_unseen_group_is_named(countries):
    data = countries.astype({"country": "category"})
    fit = ho.fixed_effects("lifeExp ~ year", data[data["country"] != "Chad"], "country")
    with pytest.raises(ValueError, match=r"Column 'country'.*'Chad'"):
        fit.predict(data)


@pytest.mark.parametrize("kind", ["Int64", "float64", "string", "category"])
def test_a_missing_group_drops_the_row(countries, kind):
    data = countries.assign(year=countries["year"].astype(kind).mask(countries.index < 2))
    with pytest.warns(UserWarning, match=r"Dropped 2 of 1,704 rows.*year: 2"):
        fit = ho.fixed_effects("lifeExp ~ pop", data, "year")
    expected = ho.fixed_effects("lifeExp ~ pop", countries[2:], "year").predict(countries[2:])
    assert_allclose(fit.predict(data), [np.nan, np.nan, *expected])


def test_bad_groups_are_explained(countries):
    with pytest.raises(ValueError, match="must name one of the columns"):
        ho.fixed_effects("lifeExp ~ year", countries, "Country")
    with pytest.raises(ValueError, match="too few for 142 levels"):
        ho.fixed_effects("lifeExp ~ pop", countries[countries["year"] == 2007], "country")


def test_nearly_collinear_inputs_keep_their_digits(countries):
    raw = ho.fixed_effects("lifeExp ~ year + I(year**2) + I(year**3)", countries, "country")
    orthogonal = ho.fixed_effects("lifeExp ~ poly(year, 3)", countries, "country")
    assert_allclose(raw.predict(countries), orthogonal.predict(countries), rtol=1e-8)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "ordinary"),
        ({"se": "robust"}, "robust"),
        ({"cluster": "continent"}, "clustered by continent (5 clusters)"),
    ],
)
def test_the_summary_names_its_standard_errors(countries, options, words):
    data = countries.assign(one=1)
    with pytest.warns(UserWarning, match="No slope"):
        fit = ho.fixed_effects("lifeExp ~ one + year", data, "country", **options)
    assert f"Standard errors: {words}" in repr(fit)
    without = ho.fixed_effects("lifeExp ~ year", data, "country", **options)
    assert_allclose(fit.bse, [np.nan, without.bse["year"]])
    assert ho.fixed_effects("lifeExp ~ 1", data, "country", **options).bse.empty


def test_a_missing_cluster_drops_the_row(countries):
    data = countries.assign(continent=countries["continent"].mask(countries.index < 2))
    with pytest.warns(ho.MissingRowsWarning, match="continent: 2"):
        fit = ho.fixed_effects("lifeExp ~ pop", data, "country", cluster="continent")
    whole = ho.fixed_effects("lifeExp ~ pop", data[2:], "country", cluster="continent")
    assert_allclose(fit.bse, whole.bse)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"se": "cluster"}, 'write cluster="column"'),
        ({"se": "ordinary", "cluster": "year"}, "not ordinary"),
        ({"cluster": "Year"}, "`cluster` must name"),
        ({"cluster": "one"}, "several clusters"),
    ],
)
def test_bad_standard_errors_are_explained(countries, options, message):
    with pytest.raises(ValueError, match=message):
        ho.fixed_effects("lifeExp ~ pop", countries.assign(one=1), "country", **options)
