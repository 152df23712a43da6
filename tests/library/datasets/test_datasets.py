"""The shipped tables are what data/README.md says they are."""

import pandas as pd
import pytest

from heldout import datasets

SHAPES = {
    "saratoga": (1728, 16),
    "gapminder": (1704, 6),
    "bikeshare": (8645, 17),
    "ames": (2930, 74),
    "rossmann": (93_832, 8),
    "rossmann_stores": (100, 5),
    "tractors": (12_815, 14),
}


@pytest.fixture(autouse=True)
def no_originals(monkeypatch):
    monkeypatch.delenv("HELDOUT_DATA", raising=False)


@pytest.mark.parametrize("name", SHAPES)
def test_table_is_ready_for_formulas_and_documented(name):
    table = getattr(datasets, name)()
    readme = (datasets.DATA_FOLDER / "README.md").read_text(encoding="utf-8")
    assert table.shape == SHAPES[name]
    assert isinstance(table.index, pd.RangeIndex)
    assert all(column.isidentifier() for column in table)
    assert [column for column in table if f"`{column}`" not in readme] == []
    text, date = str(pd.Series(["a"]).dtype), str(pd.to_datetime(["2000-01-01"]).dtype)
    assert {*map(str, table.dtypes)} <= {"int64", "float64", "category", text, date}
    assert name == "tractors" or table.notna().all(axis=None)


def test_each_call_gives_a_fresh_frame():
    changed = datasets.saratoga()
    changed.loc[0, "price"] = 0
    assert datasets.saratoga().loc[0, "price"] == 132_500


def test_saratoga_has_the_level_order_of_r():
    houses = datasets.saratoga()
    assert list(houses["heating"].cat.categories) == ["hot air", "hot water/steam", "electric"]
    assert list(houses["fuel"].cat.categories) == ["gas", "electric", "oil"]
    assert list(houses["centralAir"].cat.categories) == ["Yes", "No"]


def test_ames_keeps_levels_spelt_none():
    houses = datasets.ames()
    assert (houses[["Mas_Vnr_Type", "Misc_Feature"]] == "None").sum().tolist() == [1775, 2824]


def test_bikeshare_is_consistent():
    hours = datasets.bikeshare()
    assert (hours["casual"] + hours["registered"] == hours["cnt"]).all()
    assert (hours[["casual", "registered"]] == 0).sum().tolist() == [847, 22]
    assert not hours.loc[hours["weekday"].isin(["Saturday", "Sunday"]), "workingday"].any()
    assert (hours.groupby("date")["rain_mm"].nunique() == 1).all()


def test_rainfall_is_joined_to_the_right_day():
    hours = datasets.bikeshare()
    wet = hours["weathersit"].str.contains("rain").groupby(hours["date"]).mean()
    rain = hours.groupby("date")["rain_mm"].first()
    assert wet.corr(rain) > 2 * max(wet.corr(rain.shift(1)), wet.corr(rain.shift(-1)))


def test_every_store_has_one_row_to_join():
    days = datasets.rossmann()
    assert len(days.merge(datasets.rossmann_stores(), validate="many_to_one")) == len(days)
    assert days.equals(days.sort_values(["Store", "Date"]))
