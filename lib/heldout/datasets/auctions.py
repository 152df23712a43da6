"""Auctions of Caterpillar D6 tractors: simulated, unless you have the original files."""

import zlib

import pandas as pd

from heldout.datasets.finding import File, Location, plain_name
from heldout.datasets.originals import (
    DOWNLOADS,
    TRACTOR_TEST_RDS,
    TRACTOR_TRAIN_RDS,
    Download,
    chosen_location,
)
from heldout.datasets.reading import Columns, read_csv, read_rds, typed
from heldout.datasets.shipped import DATA_FOLDER

COLUMNS: Columns = {
    "SalesID": "integer",
    "SalePrice": "integer",
    "saledate": "date",
    "YearMade": "number",
    "state": "text",
    "fiSecondaryDesc": "text",
    "Enclosure": "text",
    "Travel_Controls": "text",
    "Ripper": "text",
    "Transmission": "text",
    "Blade_Type": "text",
}
UNKNOWN_YEAR = 1000
TEST_FILE = Download((TRACTOR_TEST_RDS,), (TRACTOR_TRAIN_RDS,), "Store")


def tractors(path: Location | None = None) -> pd.DataFrame:
    """12,815 SIMULATED tractor auctions, 1989 to 2012. `sample` is "train" or "test".

    For the real auctions, give the `path` of Kaggle's `Train.csv` or `TrainAndValid.csv`, of the
    R course's `auction_tractor_train.rds`, or of a folder or zip that holds them.

    Text stays text, not categorical, so a level whose rows you drop leaves your models too.

    >>> auctions = tractors()
    >>> train = auctions[auctions["sample"] == "train"]
    >>> int(train["saleyear"].min()), int(train["saleyear"].max())
    (1989, 2012)
    """
    location = chosen_location("tractors", path)
    if location is None:
        return simulated_tractors()
    file = DOWNLOADS["tractors"].locate(location)
    if plain_name(file).endswith(".rds"):
        sales = _read_r_course(file, TEST_FILE.locate(location))
    else:
        sales = _read_kaggle(file)
    if (repeats := sales["SalesID"][sales["SalesID"].duplicated()]).size:
        raise ValueError(f"SalesID {repeats.iloc[0]} appears more than once in {location}.")
    sales["YearMade"] = sales["YearMade"].mask(sales["YearMade"] == UNKNOWN_YEAR)
    sales.insert(0, "sample", sales.pop("sample"))
    sales.insert(4, "saleyear", sales["saledate"].dt.year.astype("int64"))
    sales.insert(5, "salemonth", sales["saledate"].dt.month.astype("int64"))
    return sales.sort_values(["saledate", "SalesID"], ignore_index=True)


def simulated_tractors() -> pd.DataFrame:
    """The SIMULATED auctions, whatever HELDOUT_DATA holds. Use them with `tractor_effects()`.

    >>> len(simulated_tractors())
    12815
    """
    return pd.read_csv(DATA_FOLDER / "tractors.csv", parse_dates=["saledate"])


def tractor_effects() -> pd.DataFrame:
    """The true effects on log price behind `simulated_tractors()`.

    Each is measured from its variable's first level. An interaction that is not listed is zero.

    >>> effects = tractor_effects().set_index(["variable", "level"])["effect"]
    >>> float(effects["age_band", "11-15"])
    -0.768
    """
    return pd.read_csv(DATA_FOLDER / "tractor_effects.csv", na_filter=False)


def _read_r_course(train: File, test: File) -> pd.DataFrame:
    if plain_name(train) != TRACTOR_TRAIN_RDS:
        raise ValueError(f"Name the R files {TRACTOR_TRAIN_RDS} and {TRACTOR_TEST_RDS}.")
    samples = [
        typed(read_rds(file, COLUMNS), COLUMNS, file.name).assign(sample=sample)
        for sample, file in [("train", train), ("test", test)]
    ]
    return pd.concat(samples, ignore_index=True)


def _read_kaggle(file: File) -> pd.DataFrame:
    machines = read_csv(file, {**COLUMNS, "fiBaseModel": "text"})
    is_d6 = machines.pop("fiBaseModel").str.strip().str.upper() == "D6"
    sales = typed(machines[is_d6], COLUMNS, f"{file.name} (fiBaseModel D6)")
    # Kaggle gives no split. A checksum of the ID holds out a fifth, whatever the rows' order.
    held_out = [zlib.crc32(b"%d" % sale) % 5 == 0 for sale in sales["SalesID"]]
    return sales.assign(sample=["test" if held else "train" for held in held_out])
