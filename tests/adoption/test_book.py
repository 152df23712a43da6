import re
import sys

import pytest
from typer.testing import CliRunner

from heldout_grader import course
from heldout_grader.answers.key import Key
from heldout_grader.cli import app

SOLUTION = 'houses["price"].median()'


def render(*arguments):
    return CliRunner().invoke(app, ["book", *map(str, arguments)])


def visible_text(page):
    return re.sub(r"<[^>]+>", "", page.read_text(encoding="utf-8")).replace("&quot;", '"')


def packed_key(notebook):
    return Key.from_text(re.search(r'packed=\\"([\w+/=]+)', notebook.read_text("utf-8"))[1])


def test_only_the_instructors_edition_has_solutions(tmp_path):
    page = tmp_path / "00_start_here.html"
    assert render("00", "--out", tmp_path, "--instructor").exit_code == 0
    assert SOLUTION in visible_text(page) and "Model answer" in visible_text(page)
    assert "Teaching notes" in visible_text(page)
    assert re.search(rf"{re.escape(SOLUTION)}[^A-Z]*189900", visible_text(page))
    assert render("00", "--out", tmp_path).exit_code == 0
    assert SOLUTION not in visible_text(page) and "Model answer" not in visible_text(page)
    assert "Hint 2" in visible_text(page)
    offered = re.findall(r'<a download href="(.*?)"', page.read_text(encoding="utf-8"))
    assert sorted((tmp_path / name).suffix for name in offered) == [".ipynb", ".whl"]
    assert all((tmp_path / name).is_file() for name in offered)
    assert packed_key(tmp_path / offered[0]).checked[0].reference


def test_a_private_masters_notebook_holds_no_answers(tmp_path, sample_master):
    address = "https://example.edu/stats/notebooks/"
    assert render(sample_master.path, "--out", tmp_path, "--colab-url", address).exit_code == 0
    notebook = tmp_path / "notebooks" / "sample.ipynb"
    assert not any(e.reference or e.solution for e in packed_key(notebook).exercises)
    assert f"{address}{next(tmp_path.rglob('*.whl')).name}" in notebook.read_text("utf-8")


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "holds other files" in str(render("00", "--out", tmp_path).exception)
    assert (tmp_path / "index.html").read_text() == "mine"


def test_without_sphinx_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sphinx", None)
    assert 'pip install ".[book]"' in str(render("--out", tmp_path).exception)


@pytest.mark.slow
def test_a_page_reads_offline_on_a_laptop(tmp_path, page):
    assert render("01", "--out", tmp_path).exit_code == 0
    requests = []
    page.route(
        re.compile("^http"), lambda route: (requests.append(route.request.url), route.abort())
    )
    page.goto((tmp_path / "01_lines_and_losses.html").as_uri())
    widths = page.locator("article img").evaluate_all("all => all.map(i => i.naturalWidth)")
    assert page.locator("math").count() and len(widths) >= 4 and all(widths)
    hidden = page.locator("pre").evaluate_all("all => all.map(p => p.scrollWidth - p.clientWidth)")
    assert (max(hidden), requests) == (0, [])


@pytest.mark.slow
def test_the_whole_book_builds(tmp_path):
    result = render("--out", tmp_path)
    assert result.exit_code == 0 and "WARNING" not in result.output, result.output
    for master in course.masters():
        text = (tmp_path / f"{master.stem}.html").read_text(encoding="utf-8")
        assert "<img" in text or not master.stem[0].isdigit()
