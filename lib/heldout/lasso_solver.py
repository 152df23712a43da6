"""Solves the LASSO exactly, on all the rows or with one fold held out.

Once we know which coefficients are nonzero (the active set) and their signs, the LASSO is a
linear system. The solver guesses that set from the previous penalty, solves, and corrects the
guess until the optimality conditions hold. Coordinate descent only approaches the answer, slowly
where columns are nearly collinear, so its result would depend on when it was stopped.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from heldout.design import Floats, Mask

Columns = NDArray[np.intp]

# How closely the optimality conditions must hold, as a share of the largest penalty.
TOLERANCE = 1e-10
# Added to the diagonal so that collinear columns can be factored. It shortens a step, and does
# not move the solution.
JITTER = 1e-10
# A column is redundant if the active ones leave less than this share of its variance.
REDUNDANT = 1e-7


class Sample:
    """The centred data, and the sums of products from which each fold is subtracted."""

    def __init__(self, x: Floats, y: Floats) -> None:
        self.varies = (x != x[0]).any(axis=0)  # the other columns can never enter
        self.x = np.array(x if self.varies.all() else x[:, self.varies], order="C")
        self.x_mean, self.y_mean = self.x.mean(axis=0), y.mean()
        self.x -= self.x_mean
        self.y = y - self.y_mean
        self.squares = np.einsum("ij,ij->j", self.x, self.x)
        self.sums, self.xy = self.x.sum(axis=0), self.y @ self.x
        # For a very wide design this matrix would be far larger than the data.
        self.gram = self.x.T @ self.x if len(self.xy) <= max(len(y), 4000) else None


class Problem:
    """The rows outside `held_out`, standardised by their own means and standard deviations."""

    def __init__(self, sample: Sample, held_out: Mask) -> None:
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
        self._gram = sample.gram if np.array_equal(doubtful, constant) else None
        self._to_subtract = x_out
        if self._gram is None:
            self._x = sample.x[~held_out] - self.mean
            squares, xy = np.einsum("ij,ij->j", self._x, self._x), sample.y[~held_out] @ self._x
        elif len(x_out) > 100:  # a smaller fold is quicker to subtract as columns are asked for
            products = x_out.T @ x_out
            self._gram = np.subtract(self._gram, products, out=products)
            self._to_subtract = x_out[:0]
        # One over the standard deviation; 0 keeps a constant column out of the model.
        self.scale = np.sqrt(rows / np.where(constant, np.inf, squares))
        self.covariances = xy * self.scale / rows

    def correlations(self, columns: Columns) -> Floats:
        """One row for each of these columns: its correlation with every column."""
        if self._gram is not None:
            products = self._gram.take(columns, axis=0)
            if len(self._to_subtract):
                products -= self._to_subtract[:, columns].T @ self._to_subtract
            products -= (self.rows * self.mean[columns, None]) * self.mean
        else:
            products = self._x[:, columns].T @ self._x
        products *= self.scale
        products *= self.scale[columns, None] / self.rows
        return np.asarray(products)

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
        self.factor = Cholesky()  # of the active columns' correlations with each other
        self._rows = np.empty((0, len(start)))  # their correlations with all, then spare room
        # Largest first: the small ones are likelier to leave, and leaving from the end is cheap.
        self._enter(np.argsort(-np.abs(start))[: np.count_nonzero(start)], start, force=True)
        self.values = start[self.active]
        self.gradient = self._last_gradient = self._gradient()

    def solve(self, penalty: float) -> Floats:
        """The standardised coefficients at this penalty."""
        # Extend the last change in the gradient to guess which columns are about to enter.
        guess = self.gradient + 0.9 * (self.gradient - self._last_gradient)
        self._last_gradient = self.gradient
        self._enter(self._violators(guess, penalty), guess)
        for _ in range(1000 + len(guess)):
            self._descend(self._slack(penalty))
            self.gradient = self._gradient()
            settled = np.abs(self._slack(penalty)).max(initial=0) <= self.tolerance
            violators = self._violators(self.gradient, penalty)
            if settled and not len(violators):
                coefficients = np.zeros(len(self.gradient))
                coefficients[self.active] = self.values
                return coefficients
            # Of columns that could do the same job, the first gets it. A redundant one enters
            # only if it is still wanted when all else has settled, and then displaces another.
            if not self._enter(violators, self.gradient) and settled:
                self._enter(violators[:1], self.gradient, force=True)
        raise ValueError(
            f"The LASSO did not converge at penalty {penalty:g}: the columns are nearly collinear."
        )

    def _gradient(self) -> Floats:
        """Each standardised column's covariance with the residuals."""
        return np.asarray(self.problem.covariances - self.values @ self._rows[: len(self.active)])

    def _slack(self, penalty: float) -> Floats:
        """At the solution, each active column's gradient just balances the penalty."""
        return np.asarray(self.gradient[self.active] - penalty * self.signs)

    def _violators(self, gradient: Floats, penalty: float) -> Columns:
        """The inactive columns that would gain more than the penalty costs."""
        gains = np.abs(gradient) > penalty + self.tolerance
        gains[self.active] = False
        return np.flatnonzero(gains)

    def _descend(self, slack: Floats) -> None:
        """Move to the best fit with the present signs. A coefficient that reaches zero leaves."""
        while len(slack):
            move = self.factor.solve(slack)
            target = self.values + move
            crossing = (target * self.signs <= self.tolerance / 1000).nonzero()[0]
            if not len(crossing):
                self.values = target
                return
            shares = np.abs(self.values[crossing]) / np.maximum(np.abs(move[crossing]), 1e-300)
            shares = np.minimum(shares, 1)
            share = shares.min()
            self.values += share * move
            slack = (1 - share) * slack[self._leave(crossing[shares <= share * (1 + 1e-9)])]

    def _enter(self, columns: Columns, gradient: Floats, force: bool = False) -> bool:
        """Make these columns active at zero, except redundant ones. Say whether any entered."""
        if not len(columns):
            return False
        old = len(self.active)
        rows = self.problem.correlations(columns)
        active = np.concatenate([self.active, columns])
        among = rows.take(active, axis=1)
        left = self.factor.append(among[:, :old].T, among[:, old:] + JITTER * np.eye(len(columns)))
        if not force and left.min() < REDUNDANT:
            self.factor.size = old
            return self._enter(columns[left >= REDUNDANT], gradient)
        if len(active) > len(self._rows):
            spare = np.empty((len(active) + 128, rows.shape[1]))
            self._rows = np.vstack([self._rows[:old], spare])
        self._rows[old : len(active)] = rows
        self.active = active
        self.signs = np.concatenate([self.signs, np.sign(gradient[columns])])
        self.values = np.concatenate([self.values, np.zeros(len(columns))])
        return True

    def _leave(self, positions: Columns) -> Mask:
        """Remove these members of the active set, and return which ones stay."""
        stays = np.ones(len(self.active), dtype=bool)
        stays[positions] = False
        for at in positions[::-1].tolist():
            self.factor.remove(at)
            self._rows[at : self.factor.size] = self._rows[at + 1 : self.factor.size + 1]
        self.active, self.signs = self.active[stays], self.signs[stays]
        self.values = self.values[stays]
        return stays


class Cholesky:
    """The triangle R of a matrix R'R that gains and loses columns, updated in place."""

    def __init__(self) -> None:
        self.size = 0
        self._r = np.zeros((0, 0), order="F")

    def solve(self, vector: Floats) -> Floats:
        r = self._r[:, : self.size]
        return np.asarray(lapack.dtrtrs(r, lapack.dtrtrs(r, vector, trans=1)[0])[0])

    def append(self, border: Floats, corner: Floats) -> Floats:
        """Add columns, given their entries against the old ones and against each other.

        Returns the variance of each that the columns before it leave unexplained.
        """
        old, new = self.size, self.size + len(corner)
        if new > len(self._r):
            larger = np.zeros((new + 100, new + 100), order="F")
            larger[:old, :old] = self._r[:old, :old]
            self._r = larger
        if old:
            self._r[:old, old:new] = border = lapack.dtrtrs(self._r[:, :old], border, trans=1)[0]
        self._r[old:new, old:new], failed = lapack.dpotrf(corner - border.T @ border)
        if failed:
            raise ValueError("The LASSO cannot be solved: the columns are nearly collinear.")
        self.size = new
        return self._r.diagonal()[old:new] ** 2

    def remove(self, at: int) -> None:
        """Remove a column, and fold its row into the triangle that follows it."""
        r, later, moved = self._r, slice(at + 1, self.size), slice(at, self.size - 1)
        self.size -= 1
        if at < self.size:
            block = min(8, self.size - at)
            r[moved, moved] = lapack.dtpqrt(0, block, r[later, later], r[at : at + 1, later])[0]
            r[:at, moved] = r[:at, later]
