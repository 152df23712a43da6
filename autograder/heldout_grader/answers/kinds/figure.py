"""A figure, judged by the data drawn, the scales of the axes and their labels."""

import re
from collections.abc import Iterator
from itertools import chain, product
from typing import Any

import numpy as np

from heldout_grader.answers.figure_reading import read_panels
from heldout_grader.answers.kind import Kind, Namespace, Plain
from heldout_grader.answers.numbers import Floats
from heldout_grader.answers.problems import Problem, too

# Shares of the range drawn. A curve on another grid differs between its vertices.
TOLERANCE = 1e-4
CURVE_TOLERANCE = 0.01
LEAST_OVERLAP = 0.5
MOST_TURNS = 5
# A share of the points drawn.
MOST_MARKERS = 0.1
# A share of the gap between neighbouring values of x.
MOST_DODGE = 0.3
# A cloud of more points than this is not drawn partly as dots and partly as lines.
MOST_IN_LAYERS = 500


def capture(value: Any, probe: Plain, namespace: Namespace) -> Plain:
    panels = read_panels(value)
    drawn = [panel for panel in panels if panel["points"] or panel["lines"] or panel["bars"]]
    if not drawn:
        raise Problem("no_data" if any(any(p["labelled"]) for p in panels) else "blank")
    return {"panels": drawn}


def _array(pairs: list[list[float]]) -> Floats:
    return np.array(pairs, dtype=float).reshape(-1, 2)


def _same_points(found: Floats, wanted: Floats, tolerance: float) -> bool:
    if len(found) != len(wanted):
        return False
    span = np.ptp(wanted, axis=0)
    span[span == 0] = 1
    found, wanted = (found - wanted.min(axis=0)) / span, (wanted - wanted.min(axis=0)) / span
    # Sorted projections ignore the order of the points; the slanted one keeps x tied to y.
    directions = np.array([[1, 0], [0, 1], [0.38, 0.62]]).T
    gaps = np.sort(found @ directions, axis=0) - np.sort(wanted @ directions, axis=0)
    return bool(np.abs(gaps).max() <= tolerance)


def _same_curve(found: Floats, wanted: Floats, scales: list[str], tolerance: float) -> bool:
    """Whether two lines follow one curve, perhaps through different values of x."""
    if _same_points(found, wanted, tolerance):
        return True
    logged = np.array([scale == "log" for scale in scales])
    with np.errstate(all="ignore"):
        found, wanted = (np.where(logged, np.log(line), line) for line in (found, wanted))
    found, wanted = (line[np.argsort(line[:, 0])] for line in (found, wanted))
    if len(found) == len(wanted) and np.allclose(found[:, 0], wanted[:, 0]):
        return False
    low, high = max(found[0, 0], wanted[0, 0]), min(found[-1, 0], wanted[-1, 0])
    # A curve may be drawn over a shorter range, but a jagged line is data and is wanted whole.
    steps = np.sign(np.diff(wanted[:, 1]))
    turns = np.count_nonzero(np.diff(steps[steps != 0]))  # A repeated point is no turn.
    overlap = 1 - CURVE_TOLERANCE if turns > max(MOST_TURNS, len(wanted) / 4) else LEAST_OVERLAP
    if not high - low >= overlap * np.ptp(wanted[:, 0]):
        return False
    inside = wanted[(low <= wanted[:, 0]) & (wanted[:, 0] <= high), 0]
    grid = np.append(inside, [low, high])
    gaps = np.interp(grid, *found.T) - np.interp(grid, *wanted.T)
    return bool(np.abs(gaps).max() <= max(CURVE_TOLERANCE, tolerance) * np.ptp(wanted[:, 1]))


def _is_guide(line: Floats) -> bool:
    """A level, upright or 45-degree segment, which a student may as well draw with `axline`."""
    return len(line) == 2 and bool((line[0] == line[1]).any() or np.allclose(*line.T))


def _doubles_back(line: Floats) -> bool:
    steps = np.diff(line[:, 0])
    return bool((steps > 0).any() and (steps < 0).any())


def _spellings(panel: Plain) -> list[list[Floats]]:
    """Each line as it was drawn, then in any other coordinates that mean the same."""
    others = panel.get("also_as", {})
    return [
        list(map(_array, [line, *others.get(str(n), [])])) for n, line in enumerate(panel["lines"])
    ]


def _undodged(found: Floats, reference: Plain) -> Floats:
    """Groups that share their values of x are often drawn a little to either side of them."""
    if "groups" not in reference:
        return found
    places = np.unique(_array(reference["points"])[:, 0])
    if not 1 < len(places) <= len(reference["points"]) / 2:
        return found
    nearest = places[np.searchsorted((places[1:] + places[:-1]) / 2, found[:, 0])]
    near = np.abs(found[:, 0] - nearest) <= MOST_DODGE * np.diff(places).min()
    return np.column_stack([np.where(near, nearest, found[:, 0]), found[:, 1]])


def _rearranged(layers: list[Floats], wanted: Floats, tolerance: float) -> Iterator[Floats]:
    """The layers that show nothing but wanted points, taken together."""
    margin = tolerance * np.ptp(wanted, axis=0)
    layers = [layer for layer in layers if len(layer) <= len(wanted)]
    yield from layers
    if len(wanted) <= MOST_IN_LAYERS:
        kept = [
            layer
            for layer in layers
            if (np.abs(layer[:, None] - wanted) <= margin).all(axis=2).any(axis=1).all()
        ]
        yield (together := np.vstack([wanted[:0], *kept]))
        yield np.unique(together, axis=0)


def _without_markers(panel: Plain) -> Iterator[Floats]:
    """The points without a few in colours of their own, such as those that mark the means."""
    groups = [] if panel.get("hue") else sorted(map(_array, panel.get("groups", [])), key=len)
    for count in range(1, len(groups)):
        if sum(map(len, groups[:count])) <= MOST_MARKERS * len(panel["points"]):
            yield np.vstack(groups[count:])


def _compare_data(panel: Plain, reference: Plain, tolerance: float) -> None:
    points, bars = _array(panel["points"]), _array(panel["bars"])
    lines = [_array(line) for line in panel["lines"]]
    orderly = [line for line in lines if not _doubles_back(line)]
    traced = [line for line in orderly if not _is_guide(line)]
    # The same numbers may be shown as dots, as bars or joined up from left to right.
    marks = [points, bars, np.unique(points, axis=0), np.vstack([points[:0], *traced]), *orderly]
    marks += [line for spellings in _spellings(panel) for line in spellings[1:]]
    layers = [_undodged(layer, reference) for layer in [points, *orderly]]
    for layer in ("points", "bars"):
        wanted = _array(reference[layer])
        shown = chain(marks, _without_markers(panel), _rearranged(layers, wanted, tolerance))
        if not len(wanted) or any(_same_points(found, wanted, tolerance) for found in shown):
            continue
        if any(_same_points(line, wanted, tolerance) for line in lines):
            raise Problem("scribble")
        if _same_points(points[:, ::-1], wanted, tolerance):
            raise Problem("swapped")
        if layer == "points" and len(points) != len(wanted):
            raise Problem("point_count", found=len(points), how=too(len(points), len(wanted)))
        raise Problem(layer)
    wanted_lines = [line for line in map(_array, reference["lines"]) if not _is_guide(line)]
    if wanted_lines and any(_same_points(m, np.vstack(wanted_lines), tolerance) for m in marks[:2]):
        return
    drawn = [line for spellings in _spellings(panel) for line in spellings]
    for spellings in _spellings(reference):
        if not _is_guide(wanted := spellings[0]) and not any(
            _same_curve(*pair, reference["scales"], tolerance) for pair in product(drawn, spellings)
        ):
            swapped = any(_same_points(line[:, ::-1], wanted, tolerance) for line in lines)
            raise Problem("swapped" if swapped else "line")


def _stems(label: str) -> set[str]:
    return {word[:4] for word in re.findall(r"\w+", label.casefold())}


def _compare_legend(series: Plain, reference: Plain, tolerance: float) -> None:
    """Students word their own labels, so only one that plainly names another series is wrong."""
    for label, pairs in series.items():
        named = {name for name in reference if _stems(name) <= _stems(label)}
        shown = {
            name
            for name, wanted in reference.items()
            if _same_points(_array(pairs), _array(wanted), tolerance)
        }
        # "Test" on the training curve and the reverse: one label alone may say "not the test".
        if len(named) == len(shown) == 1 and named != shown:
            (other,) = shown
            if any(_stems(other) <= _stems(each) for each in series if each != label):
                raise Problem("legend", label=label)


def _compare_groups(panel: Plain, reference: Plain, tolerance: float) -> None:
    """Any palette will do, provided that the same points share a colour."""
    if not reference.get("hue") or panel["bars"]:
        return
    drawn = [
        _undodged(_array(each), reference) for each in [*panel.get("groups", []), *panel["lines"]]
    ]
    for wanted in map(_array, reference["groups"]):
        if not any(_same_points(found, wanted, tolerance) for found in drawn):
            raise Problem("groups" if "groups" in panel else "one_colour")


def _shows(panel: Plain, reference: Plain, tolerance: float) -> bool:
    try:
        _compare_data(panel, reference, tolerance)
    except Problem:
        return False
    return True


def _in_order_of(wanted: list[Plain], found: list[Plain], tolerance: float) -> list[Plain]:
    """Facets come in the order of their levels, which is the student's to choose.

    Panels that are titled as the solution's are, in its order, must show what it shows there.
    """
    titles = [[_stems(panel.get("title", "")) for panel in each] for each in (wanted, found)]
    if all(model and model <= title for model, title in zip(*titles, strict=True)) and (
        len(set(map(frozenset, titles[0]))) == len(wanted)
    ):
        return found
    spare, ordered = list(found), []
    for model in wanted:
        fitting = (n for n, panel in enumerate(spare) if _shows(panel, model, tolerance))
        ordered.append(None if (at := next(fitting, None)) is None else spare.pop(at))
    return [panel or spare.pop(0) for panel in ordered]


def has_data(panel: Plain) -> bool:
    """Whether a reference panel holds anything that an answer could fail to match."""
    lines = [line for line in panel["lines"] if not _is_guide(_array(line))]
    return bool(panel["points"] or panel["bars"] or lines)


def compare(answer: Plain, reference: Plain, rules: Plain) -> None:
    found, wanted = answer["panels"], reference["panels"]
    tolerance = rules.get("tolerance", TOLERANCE)
    if len(found) != len(wanted):
        raise Problem("panels", found=len(found), wanted=len(wanted))
    if len(found) > 1:
        found = _in_order_of(wanted, found, tolerance)
    for panel, model in zip(found, wanted, strict=True):
        _compare_data(panel, model, tolerance)
        _compare_groups(panel, model, tolerance)
        _compare_legend(panel.get("series", {}), model.get("series", {}), tolerance)
        for axis, scale, model_scale in zip("xy", panel["scales"], model["scales"], strict=True):
            if scale != model_scale:
                raise Problem("scale", axis=axis, wanted=model_scale)
    for panel, model in zip(found, wanted, strict=True):
        for axis, has, needs in zip("xy", panel["labelled"], model["labelled"], strict=True):
            if needs and not has:
                raise Problem("axis_label", axis=axis)


def numbers_in(answer: Plain) -> list[Any]:
    """Whether they are drawn as dots, bars or lines, and in whichever order."""
    layers = [
        layer
        for panel in answer["panels"]
        for layer in (panel["points"], panel["bars"], *panel["lines"])
        if not _is_guide(_array(layer))
    ]
    return [value for pair in sorted(chain(*layers)) for value in pair]


KIND = Kind(
    capture,
    compare,
    numbers_in=numbers_in,
    nothing_stored="empty_axes",
    built_in_stages=True,
    on_pyplot=True,
)
