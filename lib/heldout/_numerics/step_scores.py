"""Scores every move of a stepwise search from one small factorisation, without refitting."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from heldout._numerics.arrays import Floats
from heldout._numerics.least_squares import ALIASED, invert, triangulate

Columns = list[int]


class Candidate:
    """One model, and the rank and residual sum of squares (RSS) of each of its neighbours.

    `table` is the compressed design, with unit columns and the response last. The model uses
    its `columns`; `entrants` are the groups of columns that might be added.
    """

    def __init__(self, table: Floats, columns: Columns, entrants: list[Columns]) -> None:
        outside = list(dict.fromkeys(column for group in entrants for column in group))
        rotated, kept = triangulate(table[:, [*columns, *outside, -1]], len(columns))
        self.rank = rank = int(kept.sum())
        self.rss = float(np.sum(rotated[rank:, -1] ** 2))
        self.basis: Columns = np.array(columns, dtype=int)[kept].tolist()
        self._aliased = np.array(columns, dtype=int)[~kept]
        inside = rotated[:rank, : len(columns)]
        self._inverse = invert(inside[:, kept])
        self._aliased_values = inside[:, ~kept]
        self._fitted = rotated[:rank, -1]
        self._residuals = rotated[rank:, len(columns) :]
        position = {column: at for at, column in enumerate(outside)}
        self._entrants = [[position[column] for column in group] for group in entrants]

    def coefficients(self) -> Floats:
        """One for each column of `basis`."""
        return self._inverse @ self._fitted

    def after_adding(self) -> tuple[Floats, Floats]:
        """Rank and RSS with each entrant: regress the response's residual on the entrant's."""
        ranks = np.full(len(self._entrants), float(self.rank))
        rss = np.full(len(self._entrants), self.rss)
        for members, columns in _by_size([[*group, -1] for group in self._entrants]):
            size = columns.shape[1] - 1
            blocks = self._residuals.T[columns].mT
            sound = np.zeros(len(members), dtype=bool)
            if len(self._residuals) > size:
                diagonals = np.linalg.diagonal(np.linalg.qr(blocks, mode="r"))
                sound = (np.abs(diagonals[:, :-1]) >= ALIASED).all(axis=1)
                ranks[members[sound]] += size
                rss[members[sound]] = diagonals[sound, -1] ** 2
            for member, block in zip(members[~sound], blocks[~sound], strict=True):
                gained, rss[member] = _regress(block)
                ranks[member] += gained
        return ranks, rss

    def after_dropping(self, groups: list[Columns]) -> tuple[Floats, Floats]:
        """Rank and RSS without each group: the RSS grows by the fit that only it provides."""
        ranks = np.full(len(groups), float(self.rank))
        rss = np.full(len(groups), self.rss)
        position = {column: at for at, column in enumerate(self.basis)}
        rows = [[position[column] for column in group if column in position] for group in groups]
        for members, leaving in _by_size(rows):
            # These rows of the inverse are at right angles to every column that stays.
            directions = np.linalg.qr(self._inverse[leaving].mT).Q.mT
            lost_fit = directions @ self._fitted
            ranks[members] -= leaving.shape[1]
            rss[members] += np.sum(lost_fit**2, axis=1)
            # An aliased column of another term may take over some of those directions.
            cover = directions @ self._aliased_values
            useful = np.linalg.norm(cover, axis=1) >= ALIASED
            for at in np.flatnonzero(useful.any(axis=1)):
                spare = useful[at] & ~(self._aliased[:, None] == groups[members[at]]).any(axis=1)
                regained, lost = _regress(np.column_stack([cover[at][:, spare], lost_fit[at]]))
                ranks[members[at]] += regained
                rss[members[at]] = self.rss + lost
        return ranks, rss


def _regress(block: Floats) -> tuple[int, float]:
    """Rank and RSS from regressing the last column on the others."""
    rotated, kept = triangulate(block, block.shape[1] - 1)
    rank = int(kept.sum())
    return rank, float(np.sum(rotated[rank:, -1] ** 2))


def _by_size(groups: list[Columns]) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """Stack the groups of each size, so that NumPy factors them all in one call."""
    members = defaultdict(list)
    for at, group in enumerate(groups):
        if group:
            members[len(group)].append(at)
    for same_size in members.values():
        yield np.array(same_size), np.array([groups[at] for at in same_size])
