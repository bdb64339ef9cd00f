"""A primal-dual active-set (semismooth Newton) method, with proximal-point regularisation.

It needs only products with the features, so it suits many rows of many features. Each step guesses
from the residuals which rows are free, puts the others on their bounds, and solves for the free
ones with the penalty ½ρ‖β − the last β‖². ρ shrinks while the KKT violations do, and else grows.
"""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import brentq

from cvxsvm._base import progress
from cvxsvm.kernels.rank import negligible
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.linear_systems import conjugate_gradients
from cvxsvm.qp.spaces.sparse import column_squares, some_rows
from cvxsvm.qp.warm_starts.budget import KKT_TOLERANCE, MAX_STEPS, sweep

# The guess at the free rows takes a gradient step that is this many times shorter than Newton's.
_DAMPING = 10
# ρ changes by this factor at each step.
_RHO_FACTOR = 2
# It grows if the violations rise by this factor. A smaller rise is only a change of free rows.
_SETBACK = 1.1
# Each system is solved only this far, as the free rows are about to change.
_CG_REDUCTION = 0.2
# A system that needs more products than this is nearly singular, and a larger ρ will mend it.
_MAX_CG_PRODUCTS = 300
# The free rows can absorb an error in a total of up to this fraction of their upper − lower.
_MAX_ABSORBED = 0.5
# A larger error is removed by shifting β, to within this fraction of the least upper − lower.
_SHIFT_TOLERANCE = 0.01
# Up to this many outsized columns cost conjugate gradients only about a product each.
_MAX_OUTSIZED_COLUMNS = 20
# With scores and violations this small, w = 0, and further steps only shuffle the tied rows.
_MAX_ZERO_SCORE = 1e-8
# A β is then put on a bound if it is within this many times its last error.
_SNAP_ERRORS = 10


def by_proximal_steps(programme: Programme, budget: float) -> tuple[np.ndarray, bool]:
    """β, and whether it converged within the budget."""
    F, tolerance = programme.space.coordinates, programme.space.tolerance / 2 or KKT_TOLERANCE
    budget /= sweep(F.nnz if sparse.issparse(F) else F.size / 2)
    length, largest = _typical_length(programme, F), np.abs(programme.targets).max()
    rho = highest = max(length, float(largest / np.mean(programme.upper - programme.lower)))
    state, last = _State(programme, F), np.inf
    for _ in range(MAX_STEPS):
        progress.step()
        centre = programme.clipped(state.beta)
        same = state.guess(_DAMPING * length + rho)
        budget -= state.solve(rho, centre, _CG_REDUCTION**2 if same else _CG_REDUCTION)
        worst, size = state.violation(length)
        if worst <= max(tolerance * min(state.largest_score, 1), negligible(largest, 0)):
            return state.beta, True
        if max(worst, state.largest_score) <= _MAX_ZERO_SCORE * largest:
            return _snapped(programme, state.beta, _SNAP_ERRORS * worst / length), True
        if not budget > 0:
            break
        shrunk = rho / (_RHO_FACTOR**3 if same else _RHO_FACTOR)
        grows = size >= _SETBACK * last and rho < highest
        rho = min(rho * _RHO_FACTOR, highest) if grows else shrunk
        last = size
    return state.beta, False


def _snapped(programme: Programme, beta: np.ndarray, room: float) -> np.ndarray:
    """β, with each entry that is within ``room`` of a bound put on it."""
    lower, upper = programme.lower, programme.upper
    return np.where(beta < lower + room, lower, np.where(beta > upper - room, upper, beta))


class _State:
    """β, which may be outside its bounds, with its w, its residuals and its free rows."""

    face: "_Face"

    def __init__(self, programme: Programme, F: Any) -> None:
        self.programme, self.F, self.largest_score = programme, F, 0.0
        self.beta, self.residuals = programme.near_bound.copy(), programme.targets.copy()
        self.w, self.rows = F.T @ self.beta, np.array([-1])

    def guess(self, damping: float) -> bool:
        """Choose the free rows and put the others on their bounds. True if they are the same."""
        trial, inside = _free_rows(self.programme, self.beta + self.residuals / damping)
        trial, before, self.rows = self.programme.clipped(trial), self.rows, np.flatnonzero(inside)
        jumps = np.flatnonzero(~inside & (self.beta != trial))
        self.w += some_rows(self.F, jumps).T @ (trial[jumps] - self.beta[jumps])
        self.beta[jumps] = trial[jumps]
        if np.array_equal(self.rows, before):
            return True
        vars(self).pop("face", None)  # so that two copies of the rows are never held at once
        self.face = _Face(self.programme, self.F, self.rows)
        return False

    def solve(self, rho: float, centre: np.ndarray, reduction: float) -> float:
        """Cut the free rows' residuals, under the penalty. It gives the cost, in passes over F."""
        programme, face, rows, beta = self.programme, self.face, self.rows, self.beta
        worst = float(np.linalg.norm(self.residuals[rows])) * reduction
        self._add((programme.totals - programme.sums(beta)) @ face.means)
        right = programme.targets[rows] - rho * (beta[rows] - centre[rows]) - face.G @ self.w
        change, products = face.solve(rho, face.centred(right), worst)
        self._add(change)
        scores = self.F @ self.w
        self.largest_score, self.residuals = np.abs(scores).max(), programme.targets - scores
        unexplained = self.residuals[rows] - rho * (beta[rows] - centre[rows])
        self.residuals -= programme.of_group(face.means @ unexplained)
        return 1 + products * len(rows) / len(beta)

    def violation(self, length: float) -> tuple[float, float]:
        """The largest entry and the norm of the projected gradient, which is 0 at the optimum."""
        gradient = length * (
            self.beta - self.programme.clipped(self.beta + self.residuals / length)
        )
        return np.abs(gradient).max(), float(np.linalg.norm(gradient))

    def _add(self, change: np.ndarray) -> None:
        self.beta[self.rows] += change
        self.w += self.face.G.T @ change


def _typical_length(programme: Programme, F: Any) -> float:
    """The mean ‖φ‖², without any few outsized columns, which would make the damping too strong."""
    total = float(programme.space.squared_lengths.sum())
    if sparse.issparse(F):
        sums = np.sort(column_squares(F, np.ones(F.shape[0])))[::-1]
        rests = np.cumsum(sums[::-1])[::-1]
        count = min(_MAX_OUTSIZED_COLUMNS, len(sums) - 1)
        outsized = np.flatnonzero(rests[1 : count + 1] < sums[:count])
        total = (rests[outsized[-1] + 1] if outsized.size else 0) or total
    return total / F.shape[0] or 1.0


def _free_rows(programme: Programme, trial: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The trial β and its free rows. A group is shifted if those could not restore its total."""
    inside = trial == programme.clipped(trial)
    for members, total in zip(programme.members, programme.totals, strict=True):
        values, lower, upper = (x[members] for x in (trial, programme.lower, programme.upper))
        group = values, lower, upper, total
        if abs(_excess(0, *group)) > _MAX_ABSORBED * (upper - lower) @ inside[members]:
            ends = min(lower - values), max(upper - values)
            near = _SHIFT_TOLERANCE * min(upper - lower)
            trial = trial + members * brentq(_excess, *ends, group, xtol=near, disp=False)
        outside = np.where(members, np.abs(trial - programme.clipped(trial)), np.inf)
        inside[members] = outside[members] == 0
        inside[outside.argmin()] = True  # some row must keep the total
    return trial, inside


def _excess(shift: float, values: Any, lower: Any, upper: Any, total: float) -> float:
    return np.clip(values + shift, lower, upper).sum() - total


class _Face:
    """The free rows, with their features G."""

    def __init__(self, programme: Programme, F: Any, rows: np.ndarray) -> None:
        self.programme, self.rows, self.is_sparse = programme, rows, sparse.issparse(F)
        self.G = F if len(rows) == F.shape[0] else some_rows(F, rows)
        members = programme.members[:, rows]
        self.means = members / members.sum(axis=1, keepdims=True)

    def centred(self, values: np.ndarray) -> np.ndarray:
        """The values less their mean over each group, so that they change no total."""
        return values - self.programme.of_group(self.means @ values, self.rows)

    def solve(self, rho: float, right: np.ndarray, worst: float) -> tuple[np.ndarray, int]:
        """The centred x with (GGᵀ + ρ)x = right up to the biases, and the products that it took.

        Conjugate gradients stop once the residual is below ``worst`` and has been cut enough.
        """
        G, size = self.G, np.linalg.norm(right) or 1
        rough = G if self.is_sparse else G.astype(np.float32)  # half the memory to read
        transposed = rough.T

        def product(x: np.ndarray) -> np.ndarray:
            # Centred on the way in too, or an outsized column would magnify its drift.
            image = rough @ (transposed @ self.centred(x).astype(rough.dtype, copy=False))
            return self.centred(image.astype(float, copy=False)) + rho * x

        reduction = min(_CG_REDUCTION, worst / size)
        right = self.centred(right / size)
        x, products = conjugate_gradients(product, right, reduction, _MAX_CG_PRODUCTS)
        return self.centred(size * x), products
