"""A student's first minutes in JupyterLab. Screenshots go to HELDOUT_SCREENSHOTS, if it is set."""

import os
import re
import sys

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow
expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def lab(jupyter_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("my work")
    with jupyter_server([sys.executable, "-m", "heldout_grader", "lab", str(folder)]) as address:
        yield address


def screenshot(target, name):
    if folder := os.environ.get("HELDOUT_SCREENSHOTS"):
        target.screenshot(path=f"{folder}/{name}.png")


def menu(page, *items):
    for item in items:
        page.locator(".lm-MenuBar-itemLabel, .lm-Menu-itemLabel").get_by_text(
            item, exact=True
        ).last.click()


def open_and_run(page, lab, title):
    """Follow a link on the welcome page, and run the untouched lesson to its end."""
    page.goto(f"{lab}&reset")
    expect(page.get_by_role("heading", name="Welcome to Held Out")).to_be_visible()
    screenshot(page, "welcome")
    page.get_by_role("link", name=title).click()
    notebook = page.get_by_role("tabpanel", name=re.compile(r"^\d\d_"))
    expect(notebook.get_by_role("heading", name=title)).to_be_visible()
    # JupyterLab drops a run that comes before the kernel. The toolbar says "idle" even then.
    expect(page.locator("#jp-main-statusbar")).to_contain_text(
        re.compile(r"\| Idle.*\d\d_\w+\.ipynb")
    )
    menu(page, "Run", "Run All Cells")
    expect(notebook.get_by_text(re.compile(r"0 of \d+ exercises right"))).to_be_attached()
    return notebook


def scroll_to(page, notebook, target):
    """Cells far from the view are not laid out, so look for one as a reader does."""
    notebook.locator(".jp-WindowedPanel-outer").evaluate("view => view.scrollTo(0, 0)")
    for _ in range(200):
        page.wait_for_timeout(150)
        if target.count() and target.first.is_visible():
            return target.first.scroll_into_view_if_needed()
        notebook.locator(".jp-WindowedPanel-outer").evaluate("view => view.scrollBy(0, 400)")
    raise AssertionError("not found in the notebook")


def type_and_run(page, cell, code):
    cell.locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(code)
    page.keyboard.press("Shift+Enter")


def test_a_wrong_answer_a_hint_and_a_right_one(page, lab):
    notebook = open_and_run(page, lab, "Start here")
    cells = notebook.locator(".jp-CodeCell")
    answer = cells.filter(has=page.locator(".cm-content", has_text=re.compile("^middle_price =")))
    check = cells.filter(has=page.locator(".cm-content", has_text='check("middle_price")'))
    scroll_to(page, notebook, answer)
    type_and_run(page, answer, 'middle_price = houses["price"].mean()')
    page.keyboard.press("Control+Enter")
    expect(check).to_contain_text("That is the mean.")
    page.keyboard.press("b")
    page.keyboard.press("Enter")
    page.keyboard.insert_text('hint("middle_price")')
    page.keyboard.press("Control+Enter")
    expect(notebook.get_by_text("Hint 1 of 2")).to_be_visible()
    expect(notebook.get_by_text("Hint 2 of 2")).to_have_count(0)
    answer.evaluate("cell => cell.scrollIntoView({block: 'center'})")
    screenshot(page, "mistake-light")
    menu(page, "Settings", "Theme", "JupyterLab Dark")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    screenshot(page, "mistake-dark")
    type_and_run(page, answer, 'middle_price = houses["price"].median()')
    page.keyboard.press("Control+Enter")
    expect(check).to_contain_text("✓ Right.")


def test_a_slider_moves_its_figure(page, lab):
    notebook = open_and_run(page, lab, "Lines and losses")
    scroll_to(page, notebook, notebook.get_by_text("Start at $50,000 and add $80 for each"))
    screenshot(page, "prose")
    handle = notebook.locator(".noUi-handle")
    scroll_to(page, notebook, handle)
    figure = notebook.locator(".widget-output img").first
    before = figure.get_attribute("src")
    handle.first.press("ArrowRight")
    expect(figure).not_to_have_attribute("src", before)
    screenshot(page, "slider")
