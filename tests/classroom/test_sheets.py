import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heldout_grader.classroom.store.sheets import parse_number, read_sheets, write_table
from heldout_grader.errors import UserError


def read_sheet(path):
    [sheet] = read_sheets(path)
    return sheet


@pytest.mark.parametrize("separator", ";\t")
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_sheet_is_saved_as_it_came(tmp_path, encoding, newline, separator):
    rows = [["Marks, term 1"], [], ["Name", "ID", "Lab"], ["Example, Zoë", "00123", "7,5"]]
    data = "".join(separator.join(row) + newline for row in rows).encode(encoding)
    (tmp_path / "in.csv").write_bytes(data)
    sheet = read_sheet(tmp_path / "in.csv")
    sheet.save(tmp_path / "out.csv")
    assert (sheet.rows, sheet.decimal_mark()) == (rows, ",")
    assert (tmp_path / "out.csv").read_bytes() == data


@given(st.lists(st.lists(st.text('a0 ,;"\n\rë李', max_size=5), min_size=3, max_size=3), max_size=4))
def test_cells_survive_a_rewrite(tmp_path_factory, body):
    path = tmp_path_factory.mktemp("sheet") / "a.csv"
    path.write_text("a,b,c\n", newline="")
    sheet = read_sheet(path)
    sheet.rows += body
    sheet.save(path)
    assert read_sheet(path).rows == [["a", "b", "c"], *body]


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "empty"), (b"PK\x03\x04", "workbook"), (b'a,b\n"c,d\ne,f', "quotes")]
)
def test_unreadable_sheets(tmp_path, data, cause):
    (tmp_path / "a.csv").write_bytes(data)
    with pytest.raises(UserError, match=f"a.csv is .*{cause}"):
        read_sheet(tmp_path / "a.csv")


def test_numbers():
    clear = {"10": 10, " 7,5": 7.5, "1,000.00": 1000, "1.000,50": 1000.5, "100.00000": 100}
    assert {text: parse_number(text) for text in clear} == clear
    assert {parse_number(text) for text in ("1,000", "", "EX", "nan", "-1", "1.2.3")} == {None}


def test_our_tables_keep_text_as_text(tmp_path):
    rows = [["=1+1", -1.5], ["Smith, Jr.", None], ["Zoë 李", 0], ["00123", 2]]
    write_table(tmp_path / "a.csv", ["student", "score"], rows)
    text = (tmp_path / "a.csv").read_text("utf-8")
    assert text.startswith("\ufeffstudent,score")
    assert '"00123",2' in text
    assert list(csv.reader(text.splitlines()))[1:4] == [
        ["'=1+1", "-1.5"],
        ["Smith, Jr.", ""],
        ["Zoë 李", "0"],
    ]
