"""Solves the LASSO exactly, on all the rows or with one fold held out.

Once we know which coefficients are nonzero (the active set) and their signs, the LASSO is a
linear system. The solver guesses that set from the previous penalty, solves, and corrects the
guess until the optimality conditions hold. Coordinate descent only approaches the answer, slowly
where columns are nearly collinear, so its result would depend on when it was stopped.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from heldout._numerics.arrays import Floats, Mask
from heldout._numerics.lasso_inverse import Inverse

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
        if self._gram is None:
            self._x = sample.x[~held_out] - self.mean
            squares, xy = np.einsum("ij,ij->j", self._x, self._x), sample.y[~held_out] @ self._x
        else:  # the products of these rows come off the whole sample's; the last one recentres
            self._x = np.vstack([x_out, np.sqrt(rows) * self.mean])
        # One over the standard deviation; 0 keeps a constant column out of the model.
        self.scale = np.sqrt(rows / np.where(constant, np.inf, squares))
        self.covariances = xy * self.scale / rows
        # With many columns and a small fold, it is quicker to work out only those asked for.
        at_once = self._gram is not None and (len(xy) <= 1000 or len(x_out) > 100)
        self._correlations = self._correlate(slice(None)) if at_once else None

    def correlations(self, columns: Columns) -> Floats:
        """One row for each of these columns: its correlation with every column."""
        if self._correlations is None:
            return self._correlate(columns)
        return self._correlations.take(columns, axis=0)

    def _correlate(self, columns: Columns | slice) -> Floats:
        products: Floats = self._x[:, columns].T @ self._x
        if self._gram is not None:
            np.subtract(self._gram[columns], products, out=products)
        products *= self.scale
        products *= self.scale[columns, None] / self.rows
        return products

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
        self.target: Floats = np.empty(0)  # the best values if each were free to cross zero
        self.inverse = Inverse()  # of the active columns' correlations with each other
        self._rows = np.empty((0, len(start)))  # their correlations with all, then spare room
        self.penalty = 0.0
        self._enter(np.flatnonzero(start), start, force=True)
        self.values = start[self.active]
        self.gradient = self._last_gradient = self._gradient()

    def solve(self, penalty: float) -> Floats:
        """The standardised coefficients at this penalty."""
        # Extend the last change in the gradient to guess which columns are about to enter.
        guess = self.gradient + 0.9 * (self.gradient - self._last_gradient)
        self._last_gradient, last_penalty, self.penalty = self.gradient, self.penalty, penalty
        self.target = self.values + self.inverse.times(self._slack())
        if len(likely := self._violators(guess)):
            # A column that matched the last penalty and still stayed out is redundant.
            matched = np.abs(self.gradient[likely]) > last_penalty - self.tolerance
            self._enter(likely[~matched], guess)
        for _ in range(1000 + len(guess)):
            self._descend()
            self.gradient = self._gradient()
            slack, violators = self._slack(), self._violators(self.gradient)
            settled = not np.count_nonzero(np.abs(slack) > self.tolerance)
            if not settled:
                self.target = self.values + self.inverse.times(slack)
            elif not len(violators):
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

    def _slack(self) -> Floats:
        """At the solution, each active column's gradient just balances the penalty."""
        return self.gradient[self.active] - self.penalty * self.signs

    def _violators(self, gradient: Floats) -> Columns:
        """The inactive columns that would gain more than the penalty costs."""
        gains: Mask = np.abs(gradient) > self.penalty + self.tolerance
        gains[self.active] = False
        return gains.nonzero()[0]

    def _crosses(self, targets: Floats, signs: Floats) -> Mask:
        """Which of these targets are at zero, or beyond it."""
        return np.asarray(targets * signs <= self.tolerance / 1000)

    def _descend(self) -> None:
        """Move the values to the target. A coefficient that reaches zero on the way leaves."""
        while len(crossing := self._crosses(self.target, self.signs).nonzero()[0]):
            move = self.target - self.values
            shares = np.abs(self.values[crossing]) / np.maximum(np.abs(move[crossing]), 1e-300)
            shares = np.minimum(shares, 1)
            share = shares[shares.argmin()]
            self.values = self.values + share * move
            for at in crossing[shares <= share * (1 + 1e-9)][::-1].tolist():
                self._leave(at)
        self.values = self.target

    def _enter(self, columns: Columns, gradient: Floats, force: bool = False) -> bool:
        """Make the useful ones of these columns active at zero. Say whether any entered."""
        if not len(columns):
            return False
        rows, signs = self.problem.correlations(columns), np.sign(gradient[columns])
        with_active = rows.take(self.active, axis=1)
        slack = self.problem.covariances[columns] - with_active @ self.target - self.penalty * signs
        border = self.inverse.border(with_active)
        # The candidates' covariances, less what the active columns explain.
        unexplained = rows.take(columns, axis=1) - border @ border.T
        unexplained.flat[:: len(columns) + 1] += JITTER
        if not (useful := self._useful(unexplained, slack, signs, force)):
            return False
        kept, triangle, targets = useful
        old, new = len(self.active), len(self.active) + len(kept)
        if new > len(self._rows):
            larger = np.empty((new + 128, len(gradient)))
            larger[:old] = self._rows[:old]
            self._rows = larger
        self._rows[old:new] = rows.take(kept, axis=0)
        slopes = self.inverse.append(border.take(kept, axis=0), triangle)
        self.active = np.concatenate([self.active, columns[kept]])
        self.signs = np.concatenate([self.signs, signs[kept]])
        self.values = np.concatenate([self.values, np.zeros(len(kept))])
        self.target = np.concatenate([self.target - targets @ slopes, targets])
        return True

    def _useful(
        self, unexplained: Floats, slack: Floats, signs: Floats, force: bool
    ) -> tuple[Columns, Floats, Floats] | None:
        """Weed out redundant candidates, and those that would leave at once with the wrong sign.

        Returns the positions of the rest, their Cholesky factor and their targets.
        """
        kept = np.arange(len(signs))
        while len(kept):
            triangle, failed = lapack.dpotrf(unexplained.take(kept, axis=0).take(kept, axis=1))
            if failed:
                raise ValueError("The LASSO cannot be solved: the columns are nearly collinear.")
            targets = lapack.dpotrs(triangle, slack[kept])[0]
            useless = triangle.diagonal() < REDUNDANT**0.5
            if not np.count_nonzero(useless):
                useless = self._crosses(targets, signs[kept])
            if force or not np.count_nonzero(useless):
                return kept, triangle, targets
            kept = kept[~useless]
        return None

    def _leave(self, at: int) -> None:
        """Remove this member of the active set. The last one takes its place."""
        row = self.inverse.remove(at)
        self.target -= self.target[at] / row[at] * row
        last = len(self.active) - 1
        for array in self.active, self.signs, self.values, self.target, self._rows:
            array[at] = array[last]
        self.active, self.signs = self.active[:last], self.signs[:last]
        self.values, self.target = self.values[:last], self.target[:last]
