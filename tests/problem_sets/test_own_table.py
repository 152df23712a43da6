"""The instructor's own table, as people save it."""

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classroom.course_kit import Course, write
from heldout_grader.classroom.release.own_cells import as_numbers
from heldout_grader.classroom.release.own_table import Wishes, own_table
from heldout_grader.errors import UserError
from heldout_grader.problem_sets.tables import shipped_table

PRICE = Wishes(["sale price"])


@pytest.fixture(scope="module")
def sales():
    stones = shipped_table("diamonds").data.iloc[::12].reset_index(drop=True)
    return pd.DataFrame(
        {
            "Sale price": stones["price"] + 0.5,
            "depth": stones["depth"],
            "class": stones["colour"].map(lambda grade: 'Say "D"' if grade < "G" else "None"),
            "sold": pd.date_range("2020-01-01", periods=len(stones)),
            "Order no": stones.index * 7 + 1000,
            "Price in pounds": stones["price"] * 0.8,
            "Remarks": [f"Seen by the buyer, visit {n}" for n in stones.index],
            "boxed": stones.index % 2,
            "wrapped": stones.index % 2 == 0,
        }
    )


def read(path, wishes=PRICE):
    return own_table(path, wishes, path.with_name("out.csv"))


def test_it_says_what_was_used_and_what_was_not(sales, tmp_path):
    table, account = read(write(tmp_path / "mine.csv", sales.to_csv(index=False)))
    assert account == [
        "167 rows of mine.csv are used.",
        "Target: Sale_price.",
        "Numeric inputs: depth.",
        "Categorical inputs: class_, boxed.",
        "Left out sold: dates: name it with --date to use it.",
        "Left out Order_no: an id.",
        "Left out Remarks: an id or free text.",
        "Left out Price_in_pounds: a copy of the target Sale_price.",
        "Left out wrapped: a copy of boxed.",
    ]
    assert set(table.data["class_"]) == {"Say ’D’", "none"}
    assert table.column("Sale_price").words == "`Sale_price` (Sale price)"


def test_other_ways_of_saving_give_the_same_table(sales, tmp_path):
    wishes = Wishes(["sale price"], date="sold")
    clean = read(write(tmp_path / "clean.csv", sales.to_csv(index=False)), wishes)[0].data
    assert clean["Sale_price"].equals(sales["Sale price"])
    german = sales.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y")
    german = german.replace("\n", "\n€;%\n", 1)
    money = sales.assign(**{"Sale price": sales["Sale price"].map("${:,.2f}".format)})
    book = openpyxl.Workbook()
    book.active.append(["Notes come first"])
    page = book.create_sheet()
    for row in [["Sales"], [], list(sales), *sales.to_numpy().tolist(), ["Total", 1, 2]]:
        page.append(row)
    book.save(tmp_path / "book.xlsx")
    titled = write(tmp_path / "german.csv", f"Verkäufe 2020;;\n\n{german}\nSource: ours\n")
    dollars = write(tmp_path / "money.csv", money.to_csv(index=False, sep="\t"))
    for path in (titled, dollars, tmp_path / "book.xlsx"):
        pd.testing.assert_frame_equal(read(path, wishes)[0].data, clean)


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=5), st.sampled_from(".,"))
def test_a_number_is_read_whatever_its_marks(cents, decimal):
    swap = str.maketrans(".,", ",.") if decimal == "," else {}
    text = pd.Series([f"{cent / 100:,.2f}".translate(swap) for cent in cents], dtype="string")
    assert as_numbers(text, decimal).tolist() == [cent / 100 for cent in cents]


@pytest.mark.parametrize(
    ("spoil", "wishes", "cause"),
    [
        (lambda text: text, Wishes(["cost"]), "no column of the target's name. It has Sale price"),
        (lambda text: text, Wishes(["class"]), "must be a number"),
        (lambda text: text, Wishes(["depth"], date="day"), "no column 'day'"),
        (lambda text: text, Wishes(["depth"], date="class"), "In row 2, class_ .* not a date"),
        (lambda text: "\n".join(text.split("\n")[:60]), PRICE, "59 complete rows"),
        (lambda text: text.replace(",61.5,", ",deep,", 1), PRICE, "row 2 has 'deep'"),
        (lambda text: text.partition("\n")[0], PRICE, "no rows of values"),
        (lambda text: text.replace("boxed", "Depth"), PRICE, "two columns called 'depth'"),
        (lambda text: "sale price;n\n" + "1.234;2\n" * 200, PRICE, "or a thousands separator"),
    ],
)
def test_a_refusal_names_its_cause(sales, tmp_path, spoil, wishes, cause):
    with pytest.raises(UserError, match=cause):
        read(write(tmp_path / "mine.csv", spoil(sales.to_csv(index=False))), wishes)


def test_numbered_groups_stay_groups_and_need_a_past(sales, tmp_path):
    shops = sales.assign(shop=(sales.index % 3).where(sales.index < 160, 7))
    path = write(tmp_path / "mine.csv", shops.to_csv(index=False))
    table, account = read(path, Wishes(["sale price"], date="sold", group="shop"))
    assert set(table.data["shop"]) == {"shop 0", "shop 1", "shop 2"}
    assert "Groups left out for starting in the later half: shop 7." in account


def test_descriptions_stay_text(sales, tmp_path):
    wishes = Wishes(["sale price"], describe=['depth=<b>"deep"</b> ($)'], story="<script> *x*")
    table, _ = read(write(tmp_path / "mine.csv", sales.to_csv(index=False)), wishes)
    assert not {"<", "*"} & set(table.story + table.column("depth").words)
    assert '"' not in table.column("depth").axis


def test_a_set_is_released_and_graded_on_it(sales, released, tmp_path, shared_workers):
    mine, course = tmp_path / "mine.csv", Course(tmp_path / "course", "slopes")
    write(mine, sales.to_csv(index=False))
    options = ("--data", mine, "--target", "sale price")
    with pytest.raises(UserError, match="cannot carry hw2, which needs categorical inputs with 3"):
        course.run("release", *options, lesson="hw2")
    said = course.run("release", *options, "--variants", 2, lesson=released / "slopes.py")
    assert "Left out Order_no" in said and "slopes_data.csv" in said
    mine.unlink()
    course.run("release")
    course.run("solution", "--student", "ada", "--out", tmp_path / "solved" / "ada.ipynb")
    assert (tmp_path / "solved" / "slopes_data.csv").exists()
    write(course.inbox / "ada.ipynb", (tmp_path / "solved" / "ada.ipynb").read_text("utf-8"))
    course.grade()
    assert course.rows()["ada"]["score"] == "2.0"
