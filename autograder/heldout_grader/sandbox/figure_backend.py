"""The workers' matplotlib backend: Agg, with a `show` that hands figures to the transcript."""

from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg as FigureCanvas

from heldout_grader.sandbox.shell import Shell

__all__ = ["FigureCanvas", "show"]


def show(*arguments: Any, **options: Any) -> None:
    Shell.transcript.flush_figures()
