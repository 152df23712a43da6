"""Solves the LASSO exactly, on all the rows or with one fold held out.

Once we know which coefficients are nonzero (the active set) and their signs, the LASSO is a
linear system. The solver guesses that set from the previous penalty, solves, and corrects the
guess until the optimality conditions hold. Coordinate descent only approaches the answer, slowly
where columns are nearly collinear, so its result would depend on when it was stopped.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas, lapack

from heldout.design import Floats, Mask

Columns = NDArray[np.intp]

# How closely the optimality conditions must hold, as a share of the largest penalty.
TOLERANCE = 1e-10
# Added to the diagonal so that collinear columns can be factored. It shortens a step and does
# not move the solution. Columns whose correlation is this close to 1 are copies of each other.
JITTER = 1e-10


class Sample:
    """The centred data, and the sums of products from which each fold is subtracted."""

    def __init__(self, x: Floats, y: Floats) -> None:
        self.x_mean, self.y_mean = x.mean(axis=0), y.mean()
        self.x, self.y = np.subtract(x, self.x_mean, order="C"), y - self.y_mean
        self.squares = np.einsum("ij,ij->j", self.x, self.x)
        self.squares[(x == x[0]).all(axis=0)] = 0
        self.sums, self.xy = self.x.sum(axis=0), self.y @ self.x
        # With more columns than rows, this matrix would be larger than the data.
        self.gram = self.x.T @ self.x if len(y) >= x.shape[1] else None


class Problem:
    """The rows outside `held_out`, standardised by their own means and standard deviations."""

    def __init__(self, sample: Sample, held_out: Mask) -> None:
        self.sample = sample
        self.x_out, self.y_out = x_out, y_out = sample.x[held_out], sample.y[held_out]
        self.rows = rows = len(sample.y) - len(y_out)
        self.y_mean = (sample.y.sum() - y_out.sum()) / rows
        self.mean = (sample.sums - x_out.sum(axis=0)) / rows
        squares = sample.squares - np.einsum("ij,ij->j", x_out, x_out) - rows * self.mean**2
        xy = sample.xy - y_out @ x_out - rows * self.mean * self.y_mean

        # Subtraction loses digits where the fold holds nearly all of a column's variation.
        doubtful = squares <= 1e-3 * sample.squares
        suspects = sample.x[:, doubtful][~held_out]
        constant = doubtful.copy()
        constant[doubtful] = (suspects == suspects[0]).all(axis=0)
        self.subtract = sample.gram is not None and np.array_equal(doubtful, constant)
        if not self.subtract:
            self._x = sample.x[~held_out] - self.mean
            squares, xy = np.einsum("ij,ij->j", self._x, self._x), sample.y[~held_out] @ self._x
        elif len(y_out):
            self._gram = x_out.T @ x_out
            np.subtract(sample.gram, self._gram, out=self._gram)
        else:
            self._gram = sample.gram
        # One over the standard deviation; 0 keeps a constant column out of the model.
        self.scale = np.sqrt(rows / np.where(constant, np.inf, squares))
        self.covariances = xy * self.scale / rows

    def correlations(self, columns: Columns) -> Floats:
        """One row for each of these columns: its correlation with every column."""
        if self.subtract:
            products = self._gram[columns] / self.rows - self.mean[columns, None] * self.mean
        else:
            products = self._x[:, columns].T @ self._x / self.rows
        return np.asarray(products * self.scale * self.scale[columns, None])

    def held_out_mse(self, path: Floats) -> Floats:
        """The held-out error of each row of standardised coefficients."""
        predicted = (self.x_out - self.mean) @ (path * self.scale).T + self.y_mean
        return np.asarray(np.mean((self.y_out[:, None] - predicted) ** 2, axis=0))


class Solver:
    """Follows one problem's solution from each penalty to the next."""

    def __init__(self, problem: Problem, start: Floats) -> None:
        self.problem = problem
        self.tolerance = TOLERANCE * np.abs(problem.covariances).max()
        self.active: Columns = np.empty(0, dtype=np.intp)
        self.values: Floats = np.empty(0)
        self.signs: Floats = np.empty(0)
        self._rows = np.empty((64, len(start)))  # the active columns' correlations, and spare room
        self._factor = np.empty((0, 0), order="F")  # Cholesky factor of those among themselves
        self._enter(np.flatnonzero(start), np.sign(start))
        self.values = start[self.active]
        self.gradient = self._last_gradient = self._gradient()

    def solve(self, penalty: float) -> Floats:
        """The standardised coefficients at this penalty."""
        # Extend the last change in the gradient to guess which columns are about to enter.
        guess = 2 * self.gradient - self._last_gradient
        self._last_gradient = self.gradient
        self._enter(self._violators(guess, penalty), np.sign(guess))
        for _ in range(1000):
            self._descend(penalty)
            self.gradient = self._gradient()
            entered = self._enter(self._violators(self.gradient, penalty), np.sign(self.gradient))
            slack = self.gradient[self.active] - penalty * self.signs
            if not entered and np.abs(slack).max(initial=0) <= self.tolerance:
                coefficients = np.zeros(len(self.gradient))
                coefficients[self.active] = self.values
                return coefficients
        raise ValueError(
            f"The LASSO did not converge at penalty {penalty:g}: the columns are nearly collinear."
        )

    def _gradient(self) -> Floats:
        """Each standardised column's covariance with the residuals."""
        return self.problem.covariances - self.values @ self._rows[: len(self.active)]

    def _violators(self, gradient: Floats, penalty: float) -> Columns:
        """The inactive columns that would gain more than the penalty costs."""
        gains = np.abs(gradient) > penalty + self.tolerance
        gains[self.active] = False
        return gains.nonzero()[0]

    def _descend(self, penalty: float) -> None:
        """Move to the best fit with the present signs. A coefficient that reaches zero leaves."""
        slack = self.gradient[self.active] - penalty * self.signs
        while len(slack):
            move = lapack.dpotrs(self._factor, slack)[0]
            crossing = ((self.values + move) * self.signs <= 0).nonzero()[0]
            if not len(crossing):
                self.values = self.values + move
                return
            distance = np.abs(self.values[crossing])
            shares = distance / np.maximum(np.abs(move[crossing]), np.finfo(float).tiny)
            share = shares.min()
            self.values = self.values + share * move
            slack = ((1 - share) * slack)[self._leave(crossing[shares <= share * (1 + 1e-9)])]

    def _enter(self, columns: Columns, signs: Floats) -> bool:
        """Make these columns active at zero, and say whether any was new."""
        if not len(columns):
            return False
        rows = self.problem.correlations(columns)
        old = len(self.active)
        # Of identical columns, only the first takes a coefficient.
        copies = np.abs(rows[:, np.concatenate([self.active, columns])]) > 1 - JITTER
        first = copies.argmax(axis=1) == np.arange(old, old + len(columns))
        columns, rows = columns[first], rows[first]
        if not len(columns):
            return False
        new = old + len(columns)
        if new > len(self._rows):
            self._rows = np.vstack([self._rows[:old], np.empty((new, rows.shape[1]))])
        self._rows[old:new] = rows
        border = blas.dtrsm(1.0, self._factor, rows[:, self.active].T, trans_a=True)
        corner = rows[:, columns] - border.T @ border
        corner.flat[:: len(columns) + 1] += JITTER
        self._refactor(old, border, corner)
        self.active = np.concatenate([self.active, columns])
        self.signs = np.concatenate([self.signs, signs[columns]])
        self.values = np.concatenate([self.values, np.zeros(len(columns))])
        return True

    def _leave(self, positions: Columns) -> Mask:
        """Remove these members of the active set, and return which ones stay."""
        stays = np.ones(len(self.active), dtype=bool)
        stays[positions] = False
        first = int(positions[0])
        later = first + stays[first:].nonzero()[0]
        self._rows[first : first + len(later)] = self._rows[later]
        tail = self._factor[first:, later]
        self._refactor(first, self._factor[:first, later], tail.T @ tail)
        self.active, self.signs = self.active[stays], self.signs[stays]
        self.values = self.values[stays]
        return stays

    def _refactor(self, keep: int, border: Floats, corner: Floats) -> None:
        """Keep the factor's first columns, and factor only what comes after them."""
        size = keep + len(corner)
        factor = np.zeros((size, size), order="F")
        factor[:keep, :keep] = self._factor[:keep, :keep]
        if len(corner):
            factor[:keep, keep:] = border
            factor[keep:, keep:], failed = lapack.dpotrf(corner)
            if failed:
                raise ValueError("The LASSO cannot be solved: the columns are nearly collinear.")
        self._factor = factor
