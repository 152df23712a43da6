"""Figures that move."""

import inspect
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

WIDGET = "application/vnd.jupyter.widget-view+json"
ASLEEP = "Run this cell to get its sliders back."


def slider(draw: Callable[..., object], **ranges: Sequence[Any]) -> None:
    """Show a slider for each named argument of `draw`, which draws a new figure from them.

    A range is a tuple `(low, high)` or `(low, high, step)`, or a list of the values to offer.
    Each slider starts at the default in `draw`'s signature, or else in the middle. Where nothing
    could move a slider, as in a script or during grading, the starting figure is drawn instead.

    >>> def draw(degree=2):
    ...     print("drawing degree", degree)
    >>> slider(draw, degree=(1, 9))
    drawing degree 2
    """
    parameters = inspect.signature(draw).parameters
    stops, start = {}, {}
    for name, span in ranges.items():
        if name not in parameters:
            raise TypeError(f"The drawing function has no argument called {name!r}.")
        stops[name] = _stops(name, span)
        default = parameters[name].default
        has_default = default is not inspect.Parameter.empty
        start[name] = default if has_default else stops[name][len(stops[name]) // 2]
        if start[name] not in stops[name]:
            stops[name] = sorted([*stops[name], start[name]])
    if _someone_is_watching():
        _show_widgets(draw, stops, start)
    else:
        draw(**start)


def _stops(name: str, span: Sequence[Any]) -> list[Any]:
    if not isinstance(span, tuple) and len(span):
        return list(span)
    if len(span) not in (2, 3) or span[0] >= span[1] or min(span[2:], default=1) <= 0:
        raise ValueError(f"Give {name} as (low, high), (low, high, step) or a list, not {span!r}.")
    low, high, *given_step = span
    if all(isinstance(number, int | np.integer) for number in span):
        return list(range(low, high + 1, *given_step))
    step = given_step[0] if given_step else (high - low) / 50
    return [round(float(value), 12) for value in np.arange(low, high + step * 1e-6, step)]


def _someone_is_watching() -> bool:
    if os.environ.get("NBGRADER_EXECUTION") or os.environ.get("HELDOUT_STATIC"):
        return False
    return "ipykernel" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def _show_widgets(
    draw: Callable[..., object], stops: dict[str, list[Any]], start: dict[str, Any]
) -> None:
    import ipywidgets
    from IPython.display import display
    from IPython.utils.capture import capture_output

    def drawn() -> list[tuple[dict[str, Any], dict[str, Any]]]:
        with capture_output(stderr=False) as captured:
            draw(**{name: control.value for name, control in controls.items()})
            plt.show()
        shown = [(output.data, output.metadata) for output in captured.outputs]
        return [({"text/plain": captured.stdout}, {}), *shown] if captured.stdout else shown

    def redraw(change: object) -> None:
        for handle, (data, metadata) in zip(handles, drawn(), strict=False):
            handle.update(data, metadata=metadata, raw=True)

    controls = {
        name: ipywidgets.SelectionSlider(
            options=[(f"{v:g}" if isinstance(v, float) else str(v), v) for v in values],
            value=start[name],
            description=name,
            continuous_update=False,
            style={"description_width": "initial"},
            layout={"width": "32em"},
        )
        for name, values in stops.items()
    }
    first = drawn()
    view = {"model_id": ipywidgets.VBox([*controls.values()]).model_id, "version_major": 2}
    display({WIDGET: view | {"version_minor": 0}, "text/plain": ASLEEP}, raw=True)
    # The figure is an ordinary output, outside the widget, so that it is saved with the notebook.
    handles = [display(data, metadata=about, raw=True, display_id=True) for data, about in first]
    for control in controls.values():
        control.observe(redraw, "value")
