import nbformat
import pytest
from nbclient import NotebookClient

import heldout as ho

WIDGET = "application/vnd.jupyter.widget-view+json"


@pytest.mark.parametrize(
    ("span", "middle"),
    [((1, 9), 5), ((0, 20, 10), 10), ((0, 0.6, 0.1), 0.3), (["a", "b", "c"], "b")],
)
def test_outside_a_kernel_it_draws_once_at_the_defaults(span, middle):
    calls = []
    ho.plots.slider(lambda x, y=2.7: calls.append((x, y)), x=span, y=(1, 4))
    assert calls == [(middle, 2.7)]


@pytest.mark.parametrize("ranges", [{"x": (3, 1)}, {"x": (1, 3, 0)}, {"x": []}, {"z": (1, 3)}])
def test_bad_ranges_are_explained(ranges):
    with pytest.raises((ValueError, TypeError), match=r"low, high|no argument called 'z'"):
        ho.plots.slider(lambda x: None, **ranges)


def test_in_a_kernel_it_redraws_unless_told_to_be_static(monkeypatch):
    for name in ("HELDOUT_STATIC", "NBGRADER_EXECUTION", "MPLBACKEND"):
        monkeypatch.delenv(name, raising=False)
    define = """
import os, sys, matplotlib.pyplot as plt, heldout as ho
seen = []
def draw(x=2):
    seen.append(x)
    plt.plot([0, x])
"""
    static = "os.environ[{0!r}] = '1'; ho.plots.slider(draw, x=(1, 5)); del os.environ[{0!r}]"
    cells = [
        define,
        static.format("HELDOUT_STATIC"),
        static.format("NBGRADER_EXECUTION"),
        "print('ipywidgets' in sys.modules)",
        """
import ipywidgets
made = []
ipywidgets.Widget.on_widget_constructed(made.append)
ho.plots.slider(draw, x=(1, 5))
""",
        "next(w for w in made if isinstance(w, ipywidgets.SelectionSlider)).value = 4; print(seen)",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
    # A kernel may send the text of one print in several messages.
    client = NotebookClient(notebook, coalesce_streams=True, timeout=120)
    # Standing in for a browser's Output widget makes nbclient miss replies, and wait for ever.
    client.comm_open_handlers = {}
    _, first, second, imported, live, moved = client.execute().cells
    assert all("image/png" in cell.outputs[0].data for cell in (first, second))
    assert imported.outputs[0].text == "False\n"
    sliders, figure = live.outputs
    assert WIDGET in sliders.data and "Run this cell" in sliders.data["text/plain"]
    assert figure.data["image/png"] != first.outputs[0].data["image/png"]
    assert moved.outputs[-1].text == "[2, 2, 2, 4]\n"
