"""The inverse of the active columns' correlations, kept up to date as columns come and go."""

import math

import numpy as np
from scipy.linalg import blas, lapack

from heldout._numerics.arrays import Floats


class Inverse:
    """Holds the inverse as VV', with one row of the square matrix V for each column.

    V loses half as many digits as the inverse itself would. Unlike a Cholesky factor it need not
    stay triangular, so any column can leave by one reflection.
    """

    def __init__(self) -> None:
        self._size, self._room = 0, np.zeros((0, 0))

    @property
    def _v(self) -> Floats:
        return self._room[: self._size, : self._size]

    def times(self, vector: Floats) -> Floats:
        v = self._v
        return v @ (vector @ v)

    def border(self, correlations: Floats) -> Floats:
        """Where other columns lie in an orthonormal basis of the present ones, a row for each."""
        return _product(correlations, self._v)

    def append(self, border: Floats, triangle: Floats) -> Floats:
        """Add columns, given the Cholesky factor of what their border leaves unexplained.

        Returns a row for each: its slopes when it is regressed on the old columns.
        """
        old, new = self._size, self._size + len(triangle)
        if new > len(self._room):
            larger = np.zeros((new + 32, new + 32))
            larger[:old, :old] = self._v
            self._room = larger
        slopes, corner = _product(border, self._v.T), lapack.dtrtri(triangle)[0]
        self._size, v = new, self._room[:new, :new]
        v[:old, old:], v[old:, :old], v[old:, old:] = slopes.T @ -corner, 0, corner
        return slopes

    def remove(self, at: int) -> Floats:
        """Remove a column, whose place the last one takes. Return its row of the old inverse."""
        v, last = self._v, self._size - 1
        row: Floats = v @ v[at]
        # Reflect V so that this column's row is zero but for its last entry, then cut both off.
        length = math.copysign(math.sqrt(row[at]), v[at, last])
        mirror = np.zeros(len(self._room))
        mirror[: last + 1] = v[at]
        mirror[last] += length
        whole_rows = self._room[: last + 1].T  # contiguous, so BLAS updates them in place
        weight = -1 / (length * mirror[last])
        blas.dger(weight, mirror, row + length * v[:, last], a=whole_rows, overwrite_a=True)
        v[at] = v[last]
        self._size = last
        return row


def _product(rows: Floats, matrix: Floats) -> Floats:
    """A few rows are quicker one by one: for a block of them, BLAS first copies the matrix."""
    return (rows[:, None] @ matrix)[:, 0] if len(rows) < 6 else rows @ matrix
