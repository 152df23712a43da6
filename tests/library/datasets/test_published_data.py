"""Published figures that need only the data and statsmodels, to their printed digits."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from heldout import datasets


def assert_printed(value, printed):
    decimals = len(printed.partition(".")[2])
    assert f"{value:.{decimals}f}" == printed


def test_life_expectancy_in_1982():
    countries = datasets.gapminder().query("year == 1982")
    fit = ols("np.log(lifeExp) ~ np.log(gdpPercap)", countries).fit()
    assert fit.params.round(7).tolist() == [3.0526541, 0.1266013]
    afghanistan = countries.query("country == 'Afghanistan'")
    assert_printed(np.exp(fit.predict(afghanistan)).item(), "50.6")
    assert_printed(afghanistan["lifeExp"].item(), "39.85")


def test_life_expectancy_over_the_years():
    fit = ols("np.log(lifeExp) ~ np.log(gdpPercap) + year", datasets.gapminder()).fit()
    assert fit.params.round(9).tolist() == [-4.054829038, 0.135050266, 0.003542724]
    new = pd.DataFrame({"gdpPercap": 10_000, "year": [1950, 1990]})
    assert np.exp(fit.predict(new)).round(2).tolist() == [60.18, 69.34]


def test_riders_by_hour():
    assert_printed((ols("cnt ~ hr", datasets.bikeshare()).fit().resid ** 2).mean(), "14927.62")


@pytest.fixture(scope="module")
def all_days(outside_data):
    return datasets.rossmann(outside_data / "rossmann")


def test_shipped_stores_agree_with_kaggle(all_days, outside_data, monkeypatch):
    monkeypatch.delenv("HELDOUT_DATA", raising=False)
    shipped = datasets.rossmann()
    assert len(all_days) == 1_017_209
    original = shipped[["Store", "Date"]].merge(all_days)[shipped.columns]
    differences = (shipped != original).sum()
    assert differences[differences > 0].to_dict() == {"StateHoliday": 26}
    stores = datasets.rossmann_stores().merge(datasets.rossmann_stores(outside_data / "rossmann"))
    assert len(stores) == 100


@pytest.fixture(scope="module")
def samples(all_days, outside_data):
    stores = datasets.rossmann_stores(outside_data / "rossmann")
    opening = {
        "year": stores["CompetitionOpenSinceYear"],
        "month": stores["CompetitionOpenSinceMonth"],
        "day": 15,
    }
    stores["rival"] = pd.to_datetime(pd.DataFrame(opening)).fillna(pd.Timestamp("2000-01-01"))
    days = all_days.merge(stores[["Store", "rival"]])
    holiday = (days["StateHoliday"] != "0").astype(int).groupby(days["Store"])
    days = days.assign(
        day=days["DayOfWeek"] % 7,
        competition=(days["Date"] >= days["rival"]).astype(int),
        before=holiday.shift(-1, fill_value=0),
        after=holiday.shift(1, fill_value=0),
    ).query("Open == 1")
    is_train = days["Date"] < "2015-06-01"
    days["av_sales"] = days["Store"].map(days[is_train].groupby("Store")["Sales"].mean())
    return days[is_train], days[~is_train]


def rmspe(test, predicted):
    return np.sqrt(((1 - predicted / test["Sales"]) ** 2).mean())


def test_full_size_weekday_model(samples):
    fit = ols("Sales ~ C(day)", samples[0]).fit()
    assert fit.nobs == 785_781
    assert fit.params.iloc[[0, 1, 6]].round(2).tolist() == [8208.79, -17.84, -2321.77]
    assert_printed(fit.bse["Intercept"], "52.41")
    assert_printed(fit.rsquared, "0.04887")


def test_full_size_competition_model(samples):
    fit = ols("Sales ~ C(day) + competition", samples[0]).fit()
    assert fit.params[["Intercept", "competition"]].round(2).tolist() == [8505.12, -313.04]
    assert_printed(fit.bse["competition"], "11.85")


def test_full_size_holiday_model(samples):
    train, test = samples
    fit = ols("Sales ~ C(day) + competition + before + after", train).fit()
    terms = ["Intercept", "competition", "before", "after"]
    assert fit.params[terms].round(2).tolist() == [8453.07, -317.90, 954.86, 934.28]
    predicted = fit.predict(test)
    assert_printed(((test["Sales"] - predicted) ** 2).mean(), "9012154")
    assert_printed(rmspe(test, predicted), "0.5069121")


def test_full_size_store_mean_models(samples):
    train, test = samples
    assert_printed(rmspe(test, test["av_sales"]), "0.3177336")
    fit = ols("Sales ~ C(day) + competition + before + after + av_sales", train).fit()
    assert_printed(fit.params["Intercept"], "-539.7")
    assert_printed(fit.params["av_sales"], "1.001")
    assert_printed(fit.rsquared, "0.656")
    assert_printed(rmspe(test, fit.predict(test)), "0.267363")
