"""Read the data back out of a matplotlib or seaborn figure."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from heldout_grader.answers import numbers
from heldout_grader.answers.kind import Plain
from heldout_grader.answers.problems import Problem, wrong_type

Pairs = list[list[float]]

# More colours than this are a gradient, and no groups.
MOST_GROUPS = 12


def _panels(value: Any) -> list[Any]:
    """The Axes behind whatever a plotting call returned."""
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    if isinstance(value, Axes):
        return [value]
    if isinstance(value, list | tuple | np.ndarray):
        items = value.ravel() if isinstance(value, np.ndarray) else value
        drawn = [item for item in items[:100] if isinstance(item, Artist | tuple)]
        if drawn:
            return list(dict.fromkeys(axes for item in drawn for axes in _panels(item)))
    if isinstance(value, Artist) and isinstance(value.axes, Axes):
        return [value.axes]
    if isinstance(figure := getattr(value, "figure", None), Figure):
        return [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]
    raise wrong_type("the Axes that you drew on", value)


def _category_positions(axis: Any) -> tuple[Callable[[numbers.Floats], numbers.Floats], bool]:
    """Map positions to their tick labels, so that the order of categories does not matter."""
    ticks = np.asarray(axis.get_majorticklocs(), dtype=float)
    labelled = type(axis.get_major_locator()).__name__ in {"StrCategoryLocator", "FixedLocator"}
    if not labelled or not len(ticks) or not np.array_equal(ticks, np.arange(len(ticks))):
        return np.asarray, False
    labels = list(map(str, axis.get_major_formatter().format_ticks(ticks)))
    try:
        places = np.array([float(label.replace("\N{MINUS SIGN}", "-")) for label in labels])
        named = False
    except ValueError:
        places = np.argsort(np.argsort([label.casefold() for label in labels])).astype(float)
        named = True

    def place(positions: numbers.Floats) -> numbers.Floats:
        return np.asarray(places[np.clip(np.round(positions), 0, len(ticks) - 1).astype(int)])

    return place, named


def _scale(axis: Any) -> str:
    """`seaborn.objects` has scales of its own, which are known by what they do."""
    name = str(axis.get_scale())
    if name not in {"linear", "log"}:
        first, second = np.diff(axis.get_transform().transform([1.0, 10.0, 100.0]))
        return "linear" if second == 10 * first == 90 else "log" if second == first else name
    return name


def _is_error_bar(coordinates: Any) -> bool:
    """seaborn draws a capped one as one line: three segments, with a gap after each."""
    gaps = np.isnan(np.asarray(coordinates, dtype=float)).any(axis=1)
    return np.array_equal(gaps, [False, False, True] * 2 + [False, False])


def _on_dates(line: Any) -> list[Any]:
    """pandas plots a regular series by its periods, whose first or last days were its dates."""
    from matplotlib.dates import date2num

    if not (frequency := getattr(line.axes, "freq", None)):
        return []
    x, y = line.get_xydata().T
    periods = pd.PeriodIndex.from_ordinals(x.astype(int), freq=frequency)
    ends = (periods.start_time, periods.end_time.normalize())
    return [np.column_stack([date2num(dates), y]) for dates in ends]


def _on_tick_labels(line: Any) -> list[Any]:
    """pandas plots text, such as years, at 0, 1, 2..., and labels only some of those places."""
    x, y = line.get_xydata().T
    axis = line.axes.xaxis
    if type(axis.get_major_locator()).__name__ != "FixedLocator" or (x != np.arange(len(x))).any():
        return []
    ticks = axis.get_majorticklocs()
    texts = pd.Series(axis.get_major_formatter().format_ticks(ticks), index=ticks)
    named = pd.to_numeric(texts, errors="coerce").dropna()
    # Ticks before the first place are labelled from the end.
    named = named[named.index.isin(x)]
    if len(named) < 2:
        return []
    slope = (named.iloc[-1] - named.iloc[-2]) / (named.index[-1] - named.index[-2])
    beyond = slope * np.maximum(x - named.index[-1], 0)
    return [np.column_stack([np.interp(x, named.index, named) + beyond, y])]


def _dots_by_colour(axes: Any) -> list[Any]:
    """The coordinates of the dots of each colour, if there are a few colours."""
    from matplotlib.collections import PathCollection
    from matplotlib.colors import to_rgba_array

    layers: list[tuple[Any, Any, Any]] = [
        (line.get_xydata(), line.get_markerfacecolor(), line.get_markeredgecolor())
        for line in axes.lines
        if line.get_linestyle() == "None" and line.get_transform() == axes.transData
    ]
    for dots in axes.collections:
        if isinstance(dots, PathCollection):
            dots.update_scalarmappable()
            layers.append((dots.get_offsets(), dots.get_facecolor(), dots.get_edgecolor()))
    places, colours = [np.empty((0, 2))], [np.empty((0, 6))]
    for xy, *paints in layers:
        places.append(np.ma.filled(xy, np.nan))
        colours.append(
            np.hstack([np.resize(to_rgba_array(p)[:, :3], (len(xy), 3)) for p in paints])
        )
    distinct, group = np.unique(np.vstack(colours), axis=0, return_inverse=True)
    if not 1 < len(distinct) <= MOST_GROUPS:
        return []
    coordinates = np.vstack(places)
    return [coordinates[group.ravel() == n] for n in range(len(distinct))]


def _has_hue(axes: Any) -> bool:
    """One layer has several colours, or a legend is headed with the name of what they show."""
    from matplotlib.collections import PathCollection

    fills = (dots.get_facecolor() for dots in axes.collections if isinstance(dots, PathCollection))
    legends = filter(None, [axes.get_legend(), *axes.figure.legends])
    return any(len(np.unique(colours, axis=0)) > 1 for colours in fills) or any(
        legend.get_title().get_text() for legend in legends
    )


def _sloping_ends(line: Any) -> Any:
    """Where an `axline` meets the frame, or None for a level, upright or 45-degree guide."""
    on_screen = line.get_transform().transform(line.get_xydata())
    ends = line.axes.transData.inverted().transform(on_screen)
    return None if np.isclose(*on_screen).any() or np.allclose(*ends.T) else ends


def _read_panel(axes: Any) -> Plain:
    from matplotlib.collections import PathCollection
    from matplotlib.container import BarContainer, ErrorbarContainer
    from matplotlib.lines import AxLine, Line2D

    (place_x, named_x), (place_y, named_y) = map(_category_positions, (axes.xaxis, axes.yaxis))

    def pairs(coordinates: Any, lying: bool = named_y and not named_x) -> Pairs:
        masked: Any = np.ma.asarray(coordinates, dtype=float)
        xy = masked.filled(np.nan).reshape(-1, 2)
        if xy.size > numbers.MOST_VALUES:
            raise Problem("too_large", limit=numbers.MOST_VALUES)
        xy = xy[np.isfinite(xy).all(axis=1)]
        columns = [place_x(xy[:, 0]).tolist(), place_y(xy[:, 1]).tolist()]
        # Categories go on x, whichever way the chart was turned.
        rows = zip(*(reversed(columns) if lying else columns), strict=True)
        return [[float(f"{x:.8g}"), float(f"{y:.8g}")] for x, y in rows]

    points: Pairs = []
    lines: list[Pairs] = []
    also_as: dict[str, list[Pairs]] = {}
    bars: Pairs = []
    for collection in axes.collections:
        if isinstance(collection, PathCollection):
            points += pairs(collection.get_offsets())
    for line in axes.lines:
        if isinstance(line, AxLine) and (ends := _sloping_ends(line)) is not None:
            lines.append(pairs(ends))
        # axhline and axvline are guides: their coordinates are not all data.
        if line.get_transform() != axes.transData or line.get_marker() in {"_", "|"}:
            continue
        vertices = pairs(line.get_xydata())
        if line.get_linestyle() == "None":
            points += vertices
        elif len(vertices) > 1 and not _is_error_bar(line.get_xydata()):
            if others := _on_dates(line) or (place_x is np.asarray and _on_tick_labels(line)):
                also_as[str(len(lines))] = list(map(pairs, others))
            lines.append(vertices)
    for container in axes.containers:
        if isinstance(container, BarContainer):
            lying = container.orientation == "horizontal"
            tips = [
                (bar.get_width(), bar.get_center()[1])
                if lying
                else (bar.get_center()[0], bar.get_height())
                for bar in container
            ]
            bars += pairs(tips, lying)

    series = {}
    for artist, label in zip(*axes.get_legend_handles_labels(), strict=True):
        marks = artist.lines[0] if isinstance(artist, ErrorbarContainer) else artist
        if isinstance(marks, Line2D) and marks.get_transform() == axes.transData:
            series[label] = pairs(marks.get_xydata())
        elif isinstance(marks, PathCollection):
            series[label] = pairs(marks.get_offsets())
    series = {label: shown for label, shown in series.items() if shown}

    def labelled(axis: str, named: bool) -> bool:
        shared = getattr(axes, f"get_shared_{axis}_axes")().get_siblings(axes)
        # seaborn calls a Series that has no name "None".
        texts = {getattr(other, f"get_{axis}label")() for other in shared} - {"", "None"}
        return named or bool(texts or getattr(axes.figure, f"get_sup{axis}label")())

    groups = list(filter(None, map(pairs, _dots_by_colour(axes))))
    optional = {
        "series": len(series) > 1 and series,
        "also_as": also_as,
        "title": " ".join(map(axes.get_title, ("left", "center", "right"))).strip(),
        "groups": groups,
        # A colour for each point is decoration.
        "hue": 0 < len(groups) < len(points) and _has_hue(axes),
    }
    return {
        "points": points,
        "lines": lines,
        "bars": bars,
        "scales": [_scale(axes.xaxis), _scale(axes.yaxis)][:: -1 if named_y and not named_x else 1],
        "labelled": [labelled("x", named_x), labelled("y", named_y)],
    } | {name: part for name, part in optional.items() if part}


def read_panels(value: Any) -> list[Plain]:
    return [_read_panel(axes) for axes in _panels(value)]
