"""Walks down glmnet's grid of penalties, cross-validating only as far as is needed."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack, solve_triangular

from heldout._numerics.arrays import Floats
from heldout._numerics.lasso_solver import Problem, Sample, Solver

GRID_SIZE = 100
# The search pauses only once the error has risen at this many penalties in a row.
RISES = 5
# With fewer nonzero slopes than this, the rest of the grid is too quick to be worth skipping.
SLOW_FROM = 100


class PenaltySearch:
    """The coefficients and held-out errors at the penalties visited so far, largest first."""

    def __init__(self, x: Floats, y: Floats, folds: NDArray[np.intp]) -> None:
        rows, columns = x.shape
        self.sample, self.folds = Sample(x, y), folds
        self.whole = Problem(self.sample, np.zeros(rows, dtype=bool))
        self.variance = float(np.var(y))
        largest = np.abs(self.whole.covariances).max(initial=0)
        if largest <= 1e-12 * np.sqrt(self.variance) or np.ptp(y) == 0:
            raise ValueError("No input varies with the response, so there is nothing to select.")
        self.grid = largest * np.geomspace(1, 1e-2 if rows < columns else 1e-4, GRID_SIZE)
        self.path: list[Floats] = []  # standardised coefficients on all the rows
        self.training_mse: list[float] = []
        self._solver = Solver(self.whole, np.zeros_like(self.sample.x_mean))
        self._fold_sizes = np.bincount(folds)
        self._fold_mse = np.empty((len(self._fold_sizes), 0))
        self._fold_starts = np.zeros((len(self._fold_sizes), len(self.sample.x_mean)))

    def find_minimum(self) -> None:
        """Go on until the error is clearly rising and the data hold no more signal.

        A rise alone is not enough, since a useful input may enter late. Least squares on every
        column shows how much of the present residual is more than noise.
        """
        noise, rows = self._noise_variance(), len(self.folds)
        mallows_cp = []
        while not self._ended():
            self._advance()
            slopes = np.count_nonzero(self.path[-1])
            signal_left = self.training_mse[-1] - noise * (1 - slopes / rows)
            # Cp foretells the held-out error, which saves visiting the folds at every penalty.
            mallows_cp.append(self.training_mse[-1] + 2 * noise * slopes / rows)
            due = max(int(np.argmin(mallows_cp)) + 2 * RISES, self._fold_mse.shape[1] + RISES)
            if slopes >= SLOW_FROM and signal_left < 0 and len(self.path) > due:
                self._cross_validate()
                if self._clearly_rising():
                    return
        self._cross_validate()

    def finish(self) -> None:
        """Visit the rest of the grid."""
        while not self._ended():
            self._advance()
        self._cross_validate()

    def errors(self) -> tuple[Floats, Floats]:
        """The cross-validated mean squared error at each penalty, and its standard error."""
        return self._mean_and_se(self._fold_mse)

    def coefficients(self, penalty: float) -> Floats:
        """The intercept and slopes at any penalty, in the data's own units."""
        above = self.grid[self.grid >= penalty]
        known = min(len(above), len(self.path))
        values = self.path[max(known - 1, 0)]
        if known and self.grid[known - 1] != penalty:
            solver = Solver(self.whole, values)
            for next_penalty in [*above[known:], penalty]:
                values = solver.solve(next_penalty)
        slopes = np.zeros(len(self.sample.varies))
        slopes[self.sample.varies] = unscaled = values * self.whole.scale
        return np.append(self.sample.y_mean - self.sample.x_mean @ unscaled, slopes)

    def _advance(self) -> None:
        values = self._solver.solve(self.grid[len(self.path)])
        explained = values @ (self.whole.covariances + self._solver.gradient)
        self.path.append(values)
        self.training_mse.append(self.variance - float(explained))

    def _ended(self) -> bool:
        """glmnet ends its grid once R² passes 0.999 or has all but stopped growing."""
        if len(self.path) < 5:
            return False
        before, now = 1 - np.array(self.training_mse[-2:]) / self.variance
        return bool(len(self.path) == GRID_SIZE or now > 0.999 or now - before < 1e-5 * now)

    def _clearly_rising(self) -> bool:
        """Has the error risen steadily, and by two standard errors of the rise itself?"""
        mse = self.errors()[0]
        rise, se = self._mean_and_se(self._fold_mse[:, -1] - self._fold_mse[:, mse.argmin()])
        return bool((np.diff(mse)[-RISES:] > 0).all() and rise > 2 * se)

    def _mean_and_se(self, by_fold: Floats) -> tuple[Floats, Floats]:
        mean = np.average(by_fold, axis=0, weights=self._fold_sizes)
        spread = np.average((by_fold - mean) ** 2, axis=0, weights=self._fold_sizes)
        return mean, np.sqrt(spread / (len(by_fold) - 1))

    def _cross_validate(self) -> None:
        """Bring every fold as far as the fit on all the rows has come."""
        penalties = self.grid[self._fold_mse.shape[1] : len(self.path)]
        if not len(penalties):
            return
        errors, starts = [], []
        for fold, start in enumerate(self._fold_starts):
            problem = Problem(self.sample, self.folds == fold)
            solver = Solver(problem, start)
            path = np.array([solver.solve(penalty) for penalty in penalties])
            errors.append(problem.held_out_mse(path))
            starts.append(path[-1])
        self._fold_mse, self._fold_starts = np.hstack([self._fold_mse, errors]), np.array(starts)

    def _noise_variance(self) -> float:
        """The residual variance of least squares on every column, or 0 if rows are too few."""
        rows, columns = len(self.folds), len(self.sample.x_mean)
        if rows < 2 * columns:
            return 0.0
        factor, order, rank, _ = lapack.dpstrf(self.whole.correlations(np.arange(columns)), 1e-12)
        covariances = self.whole.covariances[order[:rank] - 1]
        explained = solve_triangular(factor[:rank, :rank], covariances, trans="T")
        return float(self.variance - explained @ explained) * rows / max(rows - int(rank) - 1, 1)
