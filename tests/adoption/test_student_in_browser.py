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


def lesson(page):
    return page.get_by_role("tabpanel", name=re.compile(r"^\d\d_"))


def cell(page, name):
    """The cell with this id, or else the first that holds this text, scrolled into view."""
    index = page.evaluate(
        """async (name) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            const index = notebook.widgets.findIndex(({model}) =>
                model.id === name || (name.includes("(") && model.toJSON().source.includes(name)));
            await notebook.scrollToItem(index, "center");
            return index;
        }""",
        name,
    )
    return lesson(page).locator(f'[data-windowed-list-index="{index}"]')


def wait_for_kernel(page):
    # JupyterLab drops a run that comes before the kernel. The toolbar says "idle" even then.
    expect(page.locator("#jp-main-statusbar")).to_contain_text(
        re.compile(r"\| Idle.*\d\d_\w+\.ipynb")
    )


def open_lesson(page, lab, title):
    page.goto(f"{lab}&reset")
    page.get_by_role("link", name=title).first.click()
    wait_for_kernel(page)


def run_all(page):
    menu(page, "Run", "Run All Cells")
    summary = page.get_by_text(re.compile(r"\d+ of \d+ exercises right"))
    expect(summary).to_be_attached()
    return cell(page, "heldout-progress")


def retype(page, name, code):
    cell(page, name).locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.type(code)


def test_a_student_slips_is_helped_and_comes_back(page, lab):
    open_lesson(page, lab, "Start here")
    expect(page.get_by_text(re.compile("^(Nbgrader|Validate)$|Jupyter news"))).to_have_count(0)
    written = cell(page, "air_conditioning")
    written.locator(".jp-RenderedMarkdown").dblclick()
    expect(written.locator(".cm-content")).to_be_focused()
    page.keyboard.type(words := "It adds $10,000 and costs $12,000.")
    page.keyboard.press("Shift+Enter")
    retype(page, "middle_price-answer", 'middle_price = houses["price"].mean()')
    retype(page, "quiz_1-answer", "quiz_1 = b")
    retype(page, "heldout-seed", "SEED = 7")
    expect(run_all(page)).to_contain_text("An error stopped the cell for quiz_1")
    expect(cell(page, "quiz_1-answer")).to_contain_text('needs quotes: "b"')
    expect(cell(page, "air_conditioning").locator(".jp-RenderedMarkdown")).to_have_text(words)

    check = cell(page, "middle_price")
    check.locator(".jp-InputPrompt").click()
    page.keyboard.press("Alt+Enter")
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Mode: Edit")
    page.keyboard.type('solution("middle_price")')
    page.keyboard.press("Control+Enter")
    expect(cell(page, 'solution("middle_price")')).to_contain_text(".median()")
    cell(page, "middle_price").get_by_text("Hint 1 of").click()
    expect(check.get_by_text("Hint 2 of")).to_be_visible()
    screenshot(page, "feedback")
    retype(page, "middle_price-answer", 'middle_price = houses["price"].median()')
    page.keyboard.press("Shift+Enter")
    page.keyboard.press("Control+Enter")
    expect(check).to_contain_text("✓ Right.")

    lesson(page).get_by_role("toolbar").get_by_text("Repair lesson").click()
    expect(page.get_by_text("with your answers kept")).to_be_visible()
    expect(cell(page, "heldout-seed")).to_contain_text("SEED = 1")
    page.get_by_role("tab", name="Welcome.ipynb").click()
    page.get_by_role("link", name=re.compile(r"^1 of \d+ right$")).click()
    expect(lesson(page).locator(".jp-Cell.jp-mod-active")).to_contain_text("Quiz 1")


def test_a_slider_moves_its_figure_and_leaves_a_still_one(page, lab):
    open_lesson(page, lab, "Lines and losses")
    run_all(page)
    slider = cell(page, "plots.slider(")
    before = slider.locator("img").get_attribute("src")
    slider.locator(".noUi-handle").first.press("ArrowRight")
    expect(slider.locator("img")).not_to_have_attribute("src", before)
    page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    open_lesson(page, lab, "Lines and losses")
    expect(cell(page, "plots.slider(")).to_contain_text("Run this cell to get its sliders back")
    expect(slider.locator("img")).to_be_attached()
