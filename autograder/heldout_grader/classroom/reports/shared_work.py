"""Pairs of students whose work has the same unusual code, comments or text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from heldout_grader.classroom.grading.standings import Standing

# What more students than this have written, or a twentieth of a large class, is not unusual.
MOST_SHARING = 4
MOST_EVER = 12
MOST_PAIRS = 30
# How many of each it takes. Two people often hit on one line, or one phrase.
ENOUGH = {"s": 3, "c": 1, "t": 8}
NAMES = {"s": "unusual lines of code", "c": "comments", "t": "runs of eight words"}


@dataclass(frozen=True)
class Pair:
    students: tuple[Standing, Standing]
    shared: dict[str, int]
    exercises: list[str]


def shared_work(standings: Sequence[Standing]) -> list[Pair]:
    """Those with most in common first."""
    having: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, standing in enumerate(standings):
        for name, outcome in standing.outcomes.items():
            for trait in outcome.traits:
                having[name, trait].append(index)
    most = min(max(MOST_SHARING, len(standings) // 20), MOST_EVER)
    counts: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    places: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for (name, trait), students in having.items():
        for pair in combinations(students, 2) if len(students) <= most else ():
            counts[pair][trait[0]] += 1
            places[pair][name] += 1
    weights = {
        pair: sum(count / ENOUGH[kind] for kind, count in counted.items())
        for pair, counted in counts.items()
    }
    return [
        Pair(
            (standings[first], standings[second]),
            {NAMES[kind]: count for kind, count in counts[first, second].items()},
            [name for name, _ in places[first, second].most_common(3)],
        )
        for (first, second), weight in Counter(weights).most_common(MOST_PAIRS)
        if weight >= 1
    ]
