"""The real tables that come with the course. `data/README.md` describes every column."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import pandas as pd

# A wheel installs the tables inside the package; a checkout keeps them at its root.
_PACKAGE = Path(__file__).resolve().parents[1]
DATA_FOLDER = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parents[1] / "data"

YES_NO = ["Yes", "No"]
WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]


@cache
def _parsed(name: str, dates: tuple[str, ...]) -> pd.DataFrame:
    # No value is missing, and "None" is a level in Ames.
    table = pd.read_csv(DATA_FOLDER / f"{name}.csv", na_filter=False, parse_dates=list(dates))
    text = table.select_dtypes(exclude=["number", "datetime", "bool"]).columns
    return table.astype(dict.fromkeys(text, "category"))


def read_shipped(
    name: str, levels: Mapping[str, list[str]] | None = None, dates: Sequence[str] = ()
) -> pd.DataFrame:
    """Read a table. Text becomes categorical, in the order of `levels` or else alphabetically."""
    table = _parsed(name, tuple(dates)).copy()
    for column, order in (levels or {}).items():
        if column in table:
            table[column] = table[column].cat.set_categories(order)
    return table


def saratoga() -> pd.DataFrame:
    """Prices of 1,728 houses in Saratoga County, New York, in 2006.

    >>> saratoga()[["price", "livingArea", "heating"]].head(2)
        price  livingArea          heating
    0  132500         906         electric
    1  181115        1953  hot water/steam
    """
    levels = {
        "heating": ["hot air", "hot water/steam", "electric"],
        "fuel": ["gas", "electric", "oil"],
        "sewer": ["septic", "public/commercial", "none"],
        "waterfront": YES_NO,
        "newConstruction": YES_NO,
        "centralAir": YES_NO,
    }
    return read_shipped("saratoga", levels)


def gapminder() -> pd.DataFrame:
    """Life expectancy, population and GDP per head in 142 countries, 1952 to 2007.

    >>> gapminder().head(1)
           country continent  year  lifeExp      pop   gdpPercap
    0  Afghanistan      Asia  1952   28.801  8425333  779.445314
    """
    return read_shipped("gapminder")


def bikeshare() -> pd.DataFrame:
    """Riders and weather for 8,645 hours of 2011 at Capital Bikeshare, Washington, D.C.

    `temp` is scaled: degrees Celsius are `47 * temp - 8`. `rain_mm` is the whole day's rainfall.

    >>> bikeshare()[["date", "weekday", "hr", "weathersit", "cnt"]].head(2)
            date   weekday  hr weathersit  cnt
    0 2011-01-01  Saturday   0      clear   16
    1 2011-01-01  Saturday   1      clear   40
    """
    levels = {
        "mnth": list(pd.date_range("2011-01", periods=12, freq="MS").month_name()),
        "weekday": WEEKDAYS,
        "weathersit": ["clear", "cloudy/misty", "light rain/snow", "heavy rain/snow"],
    }
    return read_shipped("bikeshare", levels, dates=["date"])


def ames() -> pd.DataFrame:
    """Prices and 73 other facts about 2,930 houses sold in Ames, Iowa, 2006 to 2010.

    >>> ames()[["Sale_Price", "Gr_Liv_Area", "Neighborhood"]].head(2)
       Sale_Price  Gr_Liv_Area Neighborhood
    0      215000         1656   North_Ames
    1      105000          896   North_Ames
    """
    return read_shipped("ames")
