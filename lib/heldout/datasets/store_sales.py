"""Rossmann's drug stores: the 100 that are shipped, or all 1,115 from Kaggle's files."""

import pandas as pd

from heldout.datasets.finding import File, Location
from heldout.datasets.originals import DOWNLOADS, Download, chosen_location
from heldout.datasets.reading import Columns, read_csv, typed
from heldout.datasets.shipped import read_shipped

STATE_HOLIDAYS = ["0", "a", "b", "c"]
DAY_COLUMNS: Columns = {
    "Store": "integer",
    "DayOfWeek": "integer",
    "Date": "date",
    "Sales": "integer",
    "Open": "integer",
    "Promo": "integer",
    "StateHoliday": STATE_HOLIDAYS,
    "SchoolHoliday": "integer",
    "Customers": "integer",
}
STORE_COLUMNS: Columns = {
    "Store": "integer",
    "StoreType": ["a", "b", "c", "d"],
    "Assortment": ["a", "b", "c"],
    "Promo2": "integer",
    "CompetitionDistance": "number",
    "CompetitionOpenSinceMonth": "number",
    "CompetitionOpenSinceYear": "number",
    "Promo2SinceWeek": "number",
    "Promo2SinceYear": "number",
    "PromoInterval": "text",
}
STORE_FILE = Download(("store.csv",), ("train.csv",), "SalesID")


def rossmann(path: Location | None = None) -> pd.DataFrame:
    """Daily sales from January 2013 to July 2015, sorted by store and date.

    The shipped table has the 100 top-selling stores. For all 1,115, give the `path` of Kaggle's
    `train.csv`, or of a folder or zip that holds it.

    >>> rossmann()[["Date", "Open", "StateHoliday"]].head(2)
            Date  Open StateHoliday
    0 2013-01-01     0            a
    1 2013-01-02     1            0
    """
    location = chosen_location("rossmann", path)
    if location is None:
        return read_shipped("rossmann", {"StateHoliday": STATE_HOLIDAYS}, dates=["Date"])
    return _read_sorted(DOWNLOADS["rossmann"].locate(location), DAY_COLUMNS, ["Store", "Date"])


def rossmann_stores(path: Location | None = None) -> pd.DataFrame:
    """One row for each store in `rossmann(path)`. Kaggle calls this table `store.csv`.

    >>> days = rossmann().merge(rossmann_stores(), on="Store")
    >>> list(days["StoreType"].cat.categories)
    ['a', 'b', 'c', 'd']
    """
    location = chosen_location("rossmann", path)
    if location is None:
        return read_shipped("rossmann_stores")
    return _read_sorted(STORE_FILE.locate(location), STORE_COLUMNS, ["Store"])


def _read_sorted(file: File, columns: Columns, key: list[str]) -> pd.DataFrame:
    table = typed(read_csv(file, columns), columns, file.name)
    repeats = table.loc[table.duplicated(key), key].astype("str")
    if not repeats.empty:
        raise ValueError(f"{file.name} has more than one row for {repeats.iloc[0].to_dict()}.")
    return table.sort_values(key, ignore_index=True)
