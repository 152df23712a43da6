"""A released notebook's first cell, in a Python that has everything except Held Out."""

import ast
import json
import re
import shutil
import subprocess
import sys
import sysconfig
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from heldout_grader.authoring import colab
from heldout_grader.authoring.notebooks import student_notebook
from heldout_grader.errors import UserError
from heldout_grader.marking.matching import match_cells
from heldout_grader.roles import Role
from heldout_grader.submission.reading import read_submission

NAME = colab.package_name("sample")
# Colab's upload button, pressed by a student who picks the files that the command line names.
COLAB = """
import shutil, sys, types
files = types.SimpleNamespace(upload=lambda: [shutil.copy(name, ".") for name in sys.argv[1:]])
sys.modules["google.colab"] = types.SimpleNamespace(files=files)
sys.modules["google"] = types.SimpleNamespace(colab=sys.modules["google.colab"])
"""
READ_OWN_FILE = "\nimport heldout_grader\nprint(open('tables/own.csv').read())"


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "own.csv").write_text("the instructor's rows")
    (folder / "login.html").write_text("Please sign in")
    colab.write_package(folder / NAME, {"sample": {"tables/own.csv": folder / "own.csv"}})
    return folder / NAME


@pytest.fixture(scope="module")
def site(package):
    handler = partial(SimpleHTTPRequestHandler, directory=package.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def first_cell(sample_key):
    def source(address=""):
        cells = student_notebook(colab.travelling(sample_key, NAME, address))["cells"]
        return "".join(next(cell["source"] for cell in cells if cell["cell_type"] == "code"))

    return source


@pytest.fixture
def bare(tmp_path, first_cell):
    """Run the part of the cell that unpacks, with the standard library alone."""

    def run(before="", address="", uploads=(), after=READ_OWN_FILE):
        code = before + first_cell(address).partition("\n\n")[0] + after
        command = [sys.executable, "-I", "-S", "-c", code, *uploads]
        done = subprocess.run(
            command, cwd=tmp_path, env={"TMPDIR": tmp_path}, capture_output=True, text=True
        )
        return done.stdout + done.stderr

    return run


def test_an_upload_brings_the_library_its_tables_and_the_checker(bare, package):
    others = f"import sys; sys.path.append({sysconfig.get_path('purelib')!r})"
    use = "\nimport heldout, heldout_grader.student; print(len(heldout.datasets.saratoga()))"
    printed = bare(COLAB + others + "\n", uploads=[package], after=READ_OWN_FILE + use)
    assert printed.endswith("the instructor's rows\n1728\n")


def test_an_address_needs_no_upload(bare, site):
    assert bare(COLAB, site) == "the instructor's rows\n"


@pytest.mark.parametrize("page, cause", [("login.html", "not a zip"), ("gone.whl", "404")])
def test_a_bad_address_is_named_and_an_upload_still_works(bare, site, package, page, cause):
    printed = bare(COLAB, site + page, [package])
    assert cause in printed and printed.endswith("the instructor's rows\n")


def test_a_wrong_upload_names_the_right_file(bare, package):
    printed = bare(COLAB, uploads=[package.with_name("own.csv")])
    assert printed.endswith(f"This notebook needs {NAME} beside it.\n")


def test_a_restart_asks_for_nothing_and_keeps_the_students_files(bare, package, tmp_path):
    shutil.copy(package, tmp_path / NAME.replace(".whl", " (1).whl"))
    bare(COLAB)
    (tmp_path / "tables" / "own.csv").write_text("edited")
    assert bare(COLAB) == "edited\n"


def test_it_does_nothing_where_held_out_is_installed(first_cell, tmp_path, monkeypatch, site):
    monkeypatch.chdir(tmp_path)
    path, names = list(sys.path), {}
    exec(first_cell(site).partition("\n\n")[0], names)
    assert (sys.path, list(tmp_path.iterdir())) == (path, [])
    assert names.keys() == {"__builtins__", "heldout_grader"}


@pytest.mark.parametrize("name", ["sample.ipynb", "sample.py"])
def test_grading_knows_the_cell_without_its_id(sample_key, name):
    released = colab.travelling(sample_key, NAME, "https://example.edu/")
    cells = [cell for cell in student_notebook(released)["cells"] if cell["cell_type"] == "code"]
    sources = ["".join(cell["source"]) for cell in cells]
    notebook = {"cells": [{"cell_type": "code", "source": source} for source in sources]}
    text = "\n\n".join(sources) if name.endswith(".py") else json.dumps(notebook)
    matched = match_cells(read_submission(text.encode(), name), sample_key)
    assert [cell.role for cell in matched if "_unpack" in cell.source] == [Role.OURS]


def test_the_package_holds_no_solution_and_all_that_it_imports(package):
    with zipfile.ZipFile(package) as archive:
        names = archive.namelist()
        sources = [archive.read(name) for name in names if name.count("/") > 1 and ".py" in name]
    assert not [name for name in names if re.search(r"solutions/|keys/|\.ipynb|data/.*\.py", name)]
    parts = {
        node.module.split(".")[1]
        for source in sources
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("heldout_grader.")
    }
    packed = {re.split(r"[/.]", name)[1] for name in names if name.startswith("heldout_grader/")}
    assert "answers" in parts and parts <= packed


@pytest.mark.parametrize("address", ["example.edu/a.whl", "https://example.edu/a b", "C:\\a.whl"])
def test_only_a_web_address_is_taken(address):
    with pytest.raises(UserError, match="web address"):
        colab.require_address(address)


def test_an_address_stays_text(first_cell):
    address = 'https://example.edu/"{name}\\'
    assert json.dumps(address) in first_cell(address) and ast.parse(first_cell(address))


@pytest.mark.slow
def test_pip_takes_the_package_as_a_wheel(package, tmp_path):
    command = [sys.executable, "-m", "pip", "install", "--no-index", "--target", tmp_path, package]
    subprocess.run(command, check=True)
    assert (tmp_path / "heldout" / "data" / "saratoga.csv").is_file()
