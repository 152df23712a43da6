"""Walks down glmnet's grid of penalties, on all the rows and then without each fold."""

import numpy as np

from heldout._numerics.arrays import Floats, Indices, Mask
from heldout._numerics.lasso_solver import Problem, Sample, Solver
from heldout._numerics.threads import one_thread

GRID_SIZE = 100


class PenaltySearch:
    """The coefficients and the held-out errors at each penalty, largest first."""

    @one_thread()
    def __init__(self, x: Floats, y: Floats, folds: Indices) -> None:
        rows, columns = x.shape
        self.sample, self.fold_sizes = Sample(x, y), np.bincount(folds)
        self.whole = Problem(self.sample, np.zeros(rows, dtype=bool))
        largest = np.abs(self.whole.covariances).max(initial=0)
        if largest <= 1e-12 * np.std(y) or np.ptp(y) == 0:
            raise ValueError("No input varies with the response, so there is nothing to select.")
        grid = largest * np.geomspace(1, 1e-2 if rows < columns else 1e-4, GRID_SIZE)
        self.path = self._fit_all_rows(grid, float(np.var(y)))  # standardised coefficients
        self.grid = grid[: len(self.path)]
        self._fold_mse = np.array([self._hold_out(folds == n) for n in range(folds.max() + 1)])

    def errors(self) -> tuple[Floats, Floats]:
        """The cross-validated mean squared error at each penalty, and its standard error."""
        mean = np.average(self._fold_mse, axis=0, weights=self.fold_sizes)
        spread = np.average((self._fold_mse - mean) ** 2, axis=0, weights=self.fold_sizes)
        return mean, np.sqrt(spread / (len(self.fold_sizes) - 1))

    def coefficients(self, penalty: float) -> Floats:
        """The intercept and slopes at any penalty, in the data's own units."""
        above = int(np.sum(self.grid >= penalty))
        values = self.path[max(above - 1, 0)]
        if above and self.grid[above - 1] != penalty:
            with one_thread():
                values = Solver(self.whole, values).solve(penalty)
        slopes = np.zeros(len(self.sample.varies))
        slopes[self.sample.varies] = unscaled = values * self.whole.scale
        return np.append(self.sample.y_mean - self.sample.x_mean @ unscaled, slopes)

    def _fit_all_rows(self, grid: Floats, variance: float) -> Floats:
        """glmnet ends its grid once R² passes 0.999 or has all but stopped growing."""
        solver, path, r_squared = Solver(self.whole, np.zeros_like(self.sample.x_mean)), [], 0.0
        for penalty in grid:
            path.append(solver.solve(penalty))
            before = r_squared
            r_squared = path[-1] @ (self.whole.covariances + solver.gradient) / variance
            if len(path) >= 5 and (r_squared > 0.999 or r_squared - before < 1e-5 * r_squared):
                break
        return np.array(path)

    def _hold_out(self, fold: Mask) -> Floats:
        problem = Problem(self.sample, fold)
        solver = Solver(problem, np.zeros_like(self.sample.x_mean))
        return problem.held_out_mse(np.array([solver.solve(penalty) for penalty in self.grid]))
