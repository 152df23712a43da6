"""Reading Kaggle's and R's files, as people really keep them."""

import bz2
import gzip
import io
import lzma
import shutil
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from heldout.datasets import has_originals, rossmann, rossmann_stores, simulated_tractors, tractors
from heldout.datasets.reading import parse_dates

needs_rdata = pytest.mark.skipif(not find_spec("rdata"), reason="Colab has no rdata")
FIXTURES = Path(__file__).parent / "dataset_fixtures"

# Invented rows in Kaggle's layouts.
DAYS = """\
Store,DayOfWeek,Date,Sales,Customers,Open,Promo,StateHoliday,SchoolHoliday
2,5,2015-02-13,7100,610,1,1,0,0
1,5,2015-02-13,5200,480,1,1,0,0
1,4,2015-01-01,0,0,0,0,a,1
"""
STORES = """\
Store,StoreType,Assortment,CompetitionDistance,CompetitionOpenSinceMonth,\
CompetitionOpenSinceYear,Promo2,Promo2SinceWeek,Promo2SinceYear,PromoInterval
1,a,c,250,3,2011,0,,,
2,d,a,,,,1,5,2012,"Feb,May,Aug,Nov"
"""
MACHINES = """\
SalesID,SalePrice,YearMade,saledate,fiBaseModel,fiSecondaryDesc,state,Enclosure,Transmission,\
Ripper,Blade_Type,Travel_Controls
11,41000,1990,3/14/2005 0:00,D6,H,Ohio,OROPS,Standard,None or Unspecified,PAT,Lever
12,9000,1999,3/15/2005 0:00,D60,,Ohio,OROPS,,,,
13,23500,1000,1/2/2004 0:00,D6,D,Utah,EROPS,Standard,Yes,U,
"""


@pytest.fixture(autouse=True)
def no_originals(monkeypatch):
    monkeypatch.delenv("HELDOUT_DATA", raising=False)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def zipped(files):
    stored = io.BytesIO()
    with zipfile.ZipFile(stored, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stored.getvalue()


@pytest.fixture
def days(tmp_path_factory):
    return rossmann(write(tmp_path_factory.mktemp("clean") / "train.csv", DAYS))


def test_original_days_are_sorted_and_typed_like_the_shipped_ones(days):
    assert days["Sales"].tolist() == [0, 5200, 7100]
    assert days["StateHoliday"].tolist() == ["a", "0", "0"]
    assert days.drop(columns="Customers").dtypes.equals(rossmann().dtypes)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("train.csv.gz", gzip.compress(DAYS.encode())),
        ("train.csv.bz2", bz2.compress(DAYS.encode())),
        ("TRAIN.CSV.XZ", lzma.compress(DAYS.encode())),
        ("download.zip", zipped({"test.csv": "Id\n1\n", "sales/train.csv": DAYS})),
        ("download.zip", zipped({"train.csv.zip": zipped({"train.csv": DAYS})})),
    ],
    ids=["gz", "bz2", "xz", "zip", "zip in zip"],
)
def test_packed_files_are_read_directly_and_through_their_folder(tmp_path, days, name, content):
    assert_frame_equal(rossmann(write(tmp_path / name, content)), days)
    assert_frame_equal(rossmann(str(tmp_path)), days)


@pytest.mark.parametrize(
    "content",
    [
        DAYS.replace(",", ";"),
        DAYS.replace(",", "\t"),
        DAYS.replace(",", " , "),
        DAYS.upper(),
        DAYS.replace("5200", "5.200E+03").replace("7100", "7100.0"),
        "\ufeff" + DAYS.replace("\n", "\r\n"),
        "Store sales, 2015\n\n" + DAYS,
        DAYS.replace("\n", "\n\n,,,,,,,,\n"),
        DAYS.replace("2015-02-13", "13.02.2015").replace("2015-01-01", "01.01.2015"),
        DAYS.replace("2015-02-13", "2/13/15").replace("2015-01-01", "1/1/15"),
    ],
    ids=[
        "semicolon",
        "tab",
        "spaces",
        "upper",
        "floats",
        "windows",
        "title",
        "empty",
        "german",
        "american",
    ],
)
def test_resaved_files_give_the_same_table(tmp_path, days, content):
    assert_frame_equal(rossmann(write(tmp_path / "sales.csv", content)), days)


@given(
    st.lists(st.dates(pd.Timestamp("1980").date(), pd.Timestamp("2030").date()), min_size=1),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y 0:00", "%d.%m.%Y", "%d %b %Y"]),
)
def test_dates_are_read_right_or_refused(dates, spelling):
    text = pd.Series([date.strftime(spelling) for date in dates], name="Date")
    if spelling in ("%Y-%m-%d", "%d %b %Y") or any(date.day > 12 for date in dates):
        assert parse_dates(text).dt.date.tolist() == dates
    else:
        with pytest.raises(ValueError, match="day from month"):
            parse_dates(text)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "lacks the columns Store"),
        (DAYS.splitlines()[0], "no rows"),
        (DAYS.replace("Sales", "Turnover"), "lacks the columns Sales"),
        (DAYS.replace("Customers", "Customers,sales"), "more than one column called Sales"),
        (DAYS.replace("5200", "lots"), "row 3: Sales is 'lots'"),
        (DAYS.replace("5200", "5.000"), "row 3: Sales is '5.000'"),
        (DAYS.replace("5200", "5,200"), "line 3"),
        ("Title\n" + DAYS.replace("5200", ""), "row 4: Sales is empty"),
        (DAYS.replace(",a,", ",x,"), "must be one of 0, a, b, c"),
        (DAYS.replace("2015-01-01", "2015-02-30"), "row 4: Date is '2015-02-30'"),
        (DAYS.replace("2015-01-01", "01/02/2015"), "day from month .*01/02/2015"),
        (DAYS + DAYS.splitlines()[1], "more than one row for .*2015-02-13"),
        (DAYS.encode("utf-16"), "UTF-8"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_bad_files_are_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        rossmann(write(tmp_path / "train.csv", content))


def test_cut_off_downloads_are_refused(tmp_path):
    with pytest.raises(ValueError, match="not a complete zip"):
        rossmann(write(tmp_path / "sales.zip", zipped({"train.csv": DAYS})[:-30]))
    with pytest.raises(ValueError, match=r"Cannot read train\.csv\.gz"):
        rossmann(write(tmp_path / "train.csv.gz", gzip.compress(DAYS.encode())[:-10]))


def test_missing_files_are_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        rossmann(tmp_path / "nowhere")
    with pytest.raises(FileNotFoundError, match=r"store\.csv"):
        rossmann_stores(write(tmp_path / "train.csv", DAYS))


def test_one_path_serves_both_rossmann_tables(tmp_path):
    write(tmp_path / "store.csv", STORES)
    stores = rossmann_stores(write(tmp_path / "train.csv", DAYS))
    assert stores["CompetitionOpenSinceYear"].isna().tolist() == [False, True]
    assert stores.loc[1, "PromoInterval"] == "Feb,May,Aug,Nov"
    shared = ["Store", "StoreType", "Assortment", "Promo2"]
    assert stores[shared].dtypes.equals(rossmann_stores()[shared].dtypes)


def test_heldout_data_switches_only_the_tables_it_holds(tmp_path, monkeypatch, days):
    assert not has_originals("rossmann")
    monkeypatch.setenv("HELDOUT_DATA", str(tmp_path))
    write(tmp_path / "bluebook" / "Train.csv", MACHINES)
    assert (has_originals("tractors"), has_originals("rossmann")) == (True, False)
    assert (len(tractors()), len(rossmann_stores())) == (2, 100)

    write(tmp_path / "sales.zip", zipped({"train.csv": DAYS, "store.csv": STORES}))
    assert_frame_equal(rossmann(), days)
    assert (len(tractors()), len(rossmann_stores())) == (2, 2)


def test_the_simulation_stays_within_reach_beside_the_originals(tmp_path, monkeypatch):
    shipped = tractors()
    monkeypatch.setenv("HELDOUT_DATA", str(tmp_path))
    write(tmp_path / "Train.csv", MACHINES)
    assert len(tractors()) == 2
    assert_frame_equal(simulated_tractors(), shipped)


def test_broken_originals_never_fall_back_on_the_shipped_table(tmp_path, monkeypatch):
    monkeypatch.setenv("HELDOUT_DATA", str(tmp_path / "mistyped"))
    with pytest.raises(FileNotFoundError, match="HELDOUT_DATA"):
        rossmann()
    write(tmp_path / "mistyped" / "train.csv", b"\xff\xfe")
    with pytest.raises(ValueError, match="Cannot read"):
        rossmann()


def test_only_two_tables_have_originals():
    with pytest.raises(ValueError, match="'ames'"):
        has_originals("ames")


def test_kaggle_tractors_are_the_d6_rows(tmp_path):
    sales = tractors(write(tmp_path / "Train.csv", MACHINES))
    assert sales[["SalesID", "saleyear", "salemonth"]].to_numpy().tolist() == [
        [13, 2004, 1],
        [11, 2005, 3],
    ]
    assert sales["YearMade"].isna().tolist() == [True, False]
    assert sales.dtypes.equals(tractors().astype({"YearMade": float}).dtypes)


def test_a_sale_may_not_appear_twice(tmp_path):
    with pytest.raises(ValueError, match="SalesID 11"):
        tractors(write(tmp_path / "Train.csv", MACHINES + MACHINES.splitlines()[1]))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("style", ["dates", "factors", "tibble"])
@needs_rdata
def test_rds_files_written_by_r(style):
    sales = tractors(FIXTURES / style)
    assert sales["sample"].tolist() == ["train", "train", "test", "train", "test", "train"]
    assert sales["SalePrice"].tolist() == [31000, 100000, 54500, 18000, 72000, 40250]
    assert sales["saledate"].dt.day.tolist() == [4, 20, 15, 1, 30, 31]
    assert sales["salemonth"].tolist() == [3, 11, 6, 2, 9, 12]
    assert sales["YearMade"].dropna().tolist() == [1985, 2000, 1972, 2005]
    assert sales["Travel_Controls"].isna().tolist() == [False, True, False, True, False, False]
    assert_frame_equal(sales, tractors(FIXTURES / "dates" / "auction_tractor_test.rds"))


@needs_rdata
def test_rds_files_in_a_zip(tmp_path):
    archive = shutil.make_archive(tmp_path / "course", "zip", FIXTURES / "dates")
    assert_frame_equal(tractors(archive), tractors(FIXTURES / "dates"))


@needs_rdata
def test_rds_files_must_be_a_readable_pair(tmp_path):
    shutil.copy(FIXTURES / "dates" / "auction_tractor_train.rds", tmp_path)
    with pytest.raises(FileNotFoundError, match=r"auction_tractor_test\.rds"):
        tractors(tmp_path)
    write(tmp_path / "auction_tractor_test.rds", "not R at all")
    with pytest.raises(ValueError, match="as an R data frame"):
        tractors(tmp_path)


def test_real_auctions(outside_data, tmp_path):
    folder = outside_data / "bluebook"
    with pytest.raises(ValueError, match="lacks the columns SalePrice"):
        tractors(folder / "Valid.csv")
    machines = pd.read_csv(folder / "Valid.csv", dtype="str")
    machines = machines.merge(pd.read_csv(folder / "ValidSolution.csv", dtype="str"))
    machines.to_csv(tmp_path / "TrainAndValid.csv", index=False)
    sales = tractors(tmp_path)
    assert len(sales) == 417
    assert sales["YearMade"].isna().sum() == 54
    assert set(sales["salemonth"]) == {1, 2, 3, 4}
    assert (sales["sample"] == "test").mean() == pytest.approx(0.2, abs=0.05)

    machines[::-1].to_csv(tmp_path / "TrainAndValid.csv", index=False)
    assert_frame_equal(tractors(tmp_path), sales)
