"""A start for many rows of many features, which needs only products with the features.

Each step guesses from the residuals which rows are free, puts the others on their bounds, and
solves for the free ones with a penalty ½ρ‖β − the last β‖². That is a primal-dual active set,
which the penalty keeps from overshooting. ρ shrinks while the steps go well, and grows when not.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.optimize import brentq

from cvxsvm._base import progress
from cvxsvm.kernels.rank import negligible
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.linear_systems import conjugate_gradients
from cvxsvm.qp.spaces.sparse import column_squares, some_rows

# The constants were tuned on tf-idf rows, MNIST pixels and one-hot tables, with repeated rows.
# A row crosses its box in one step only if its residual would move it this many times as far.
_DAMPING = 10
# ρ changes by this factor. A step that misses the optimality conditions by more than the second
# factor times the last is a setback, and after a few setbacks so is any that misses by more at all.
_FACTOR, _LENIENCE, _FEW_SETBACKS = 2, 1.5, 2
# Each system is solved only this far, and with at most this many products.
_REDUCTION, _MOST_PRODUCTS = 0.2, 300
# On up to this many dense rows, Cholesky is quicker than conjugate gradients.
_FACTORISED_ROWS = 700
# The free rows have room for this share of their widths. Any shift is found to the second share.
_ROOM, _SHIFT_TO = 0.5, 0.01
# Conjugate gradients take about one more product for each of this many outsized columns.
_FEW_COLUMNS = 20
# With scores and residuals this small, w = 0, and further steps only shuffle the tied rows. Those
# within the second factor times the last error of a bound are put on it.
_VANISHED, _CLEAR = 1e-8, 10
# Past either of these it is cycling, as it may on repeated rows.
_MAX_STEPS, _MOST_SETBACKS = 200, 20


def by_proximal_steps(
    programme: Programme, F: Any, resolution: float, budget: float
) -> tuple[np.ndarray, bool]:
    """β, and whether its residuals came within that resolution in ``budget`` passes over F."""
    length, largest = _typical_length(programme, F), np.abs(programme.targets).max()
    rho = highest = max(length, float(largest / np.mean(programme.upper - programme.lower)))
    state, last, setbacks = _State(programme, F), np.inf, 0
    for _ in range(_MAX_STEPS):
        progress.step()
        centre = programme.clipped(state.beta)
        settled = state.guess(_DAMPING * length + rho)
        budget -= state.solve(rho, centre, _REDUCTION**2 if settled else _REDUCTION)
        worst, size = state.miss(length)
        if worst <= max(resolution * min(state.largest_score, 1), negligible(largest, 0)):
            return state.beta, True
        if max(worst, state.largest_score) <= _VANISHED * largest:
            return _clear_of_bounds(programme, state.beta, _CLEAR * worst / length), True
        if not budget > 0 or setbacks > _MOST_SETBACKS:
            break
        setback = not size < last * (_LENIENCE if setbacks < _FEW_SETBACKS else 1)
        shrunk = rho / (_FACTOR**3 if settled else _FACTOR)
        rho = min(rho * _FACTOR, highest) if setback and rho < highest else shrunk
        last, setbacks = size, setbacks + setback
    return state.beta, False


def _clear_of_bounds(programme: Programme, beta: np.ndarray, room: float) -> np.ndarray:
    """β with each row on a bound or this far inside, so that the free rows can take up the rest."""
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
        trial, inside = _guessed(self.programme, self.beta + self.residuals / damping)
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
        self._add(face.spread(programme.totals - programme.sums(beta)))
        pull = programme.targets[rows] - rho * (beta[rows] - centre[rows]) - face.G @ self.w
        change, products = face.solve(rho, face.level(pull), worst)
        self._add(change)
        scores = self.F @ self.w
        self.largest_score, self.residuals = np.abs(scores).max(), programme.targets - scores
        unexplained = self.residuals[rows] - rho * (beta[rows] - centre[rows])
        self.residuals -= programme.of_group(face.means @ unexplained)
        return 1 + products * len(rows) / len(beta)

    def miss(self, length: float) -> tuple[float, float]:
        """The largest breach of the optimality conditions, as a residual, and the norm of all."""
        miss = length * (self.beta - self.programme.clipped(self.beta + self.residuals / length))
        return np.abs(miss).max(), float(np.linalg.norm(miss))

    def _add(self, change: np.ndarray) -> None:
        self.beta[self.rows] += change
        self.w += self.face.G.T @ change


def _typical_length(programme: Programme, F: Any) -> float:
    """The mean ‖φ‖², less any few columns that dwarf the rest, as each step solves for those."""
    total = float(programme.space.squared_lengths.sum())
    if sparse.issparse(F):
        sums = np.sort(column_squares(F, np.ones(F.shape[0])))[::-1]
        rests = np.cumsum(sums[::-1])[::-1]
        lopsided = np.flatnonzero(
            rests[1 : _FEW_COLUMNS + 1] < sums[:_FEW_COLUMNS][: len(sums) - 1]
        )
        total = (rests[lopsided[-1] + 1] if lopsided.size else 0) or total
    return total / F.shape[0] or 1.0


def _guessed(programme: Programme, trial: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The trial and its free rows, shifted in any group whose total they have no room to keep."""
    inside = trial == programme.clipped(trial)
    for members, total in zip(programme.members, programme.totals, strict=True):
        values, lower, upper = (x[members] for x in (trial, programme.lower, programme.upper))
        group = values, lower, upper, total
        if abs(_excess(0, *group)) > _ROOM * (upper - lower) @ inside[members]:
            ends, near = (min(lower - values), max(upper - values)), _SHIFT_TO * min(upper - lower)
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

    def spread(self, amounts: np.ndarray) -> np.ndarray:
        """Each group's amount, shared evenly among its free rows."""
        return amounts @ self.means

    def level(self, values: np.ndarray) -> np.ndarray:
        """The values less their mean over each group, so that they change no total."""
        return values - self.programme.of_group(self.means @ values, self.rows)

    def solve(self, rho: float, pull: np.ndarray, worst: float) -> tuple[np.ndarray, int]:
        """The level x with (GGᵀ + ρ)x = pull but for the biases, and the products that it took.

        Its residual is at most ``worst``, and is at least reduced.
        """
        G, size = self.G, np.linalg.norm(pull) or 1
        if not self.is_sparse and len(G) <= _FACTORISED_ROWS:
            K = self._gram.copy()
            np.fill_diagonal(K, K.diagonal() + rho)
            return self.level(linalg.lapack.dposv(K.T, pull, overwrite_a=True)[1]), 0
        rough = G if self.is_sparse else G.astype(np.float32)  # half the memory to read
        transposed = rough.T

        def product(x: np.ndarray) -> np.ndarray:
            # Levelled on the way in too, or an outsized column would magnify its drift.
            image = rough @ (transposed @ self.level(x).astype(rough.dtype, copy=False))
            return self.level(image.astype(float, copy=False)) + rho * x

        reduction = min(_REDUCTION, worst / size)
        x, products = conjugate_gradients(
            product, self.level(pull / size), reduction, _MOST_PRODUCTS
        )
        return self.level(size * x), products

    @cached_property
    def _gram(self) -> np.ndarray:
        level = self.G - (self.means > 0).T @ (self.means @ self.G)
        return level @ level.T
