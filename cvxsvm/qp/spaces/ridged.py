"""Spaces with a ridge, whose inner products are K + diag(d), without that matrix being formed."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import sparse

from cvxsvm.qp.spaces.factors import factor_gram
from cvxsvm.qp.spaces.linear_systems import normal_solver
from cvxsvm.qp.spaces.protocol import ALL, KKTSolver, Number, Rows, Solver, Space

# Passes of iterative refinement in ``woodbury``, whose γ cancels when the ridge is small.
_REFINEMENTS = 3


class Ridged(Space):
    """Row i has a feature √dᵢ of its own, beside those of the base. Every dᵢ is positive.

    A point is the base's point followed by a β, so that no root is ever taken.
    """

    def __init__(self, base: Any, ridge: np.ndarray, passes: int = _REFINEMENTS) -> None:
        self.base, self.ridge, self.precision = base, ridge, base.precision
        self._passes = passes if base.precision else 1

    @cached_property
    def squared_lengths(self) -> np.ndarray:
        return self.base.squared_lengths + self.ridge

    def combine(self, beta: np.ndarray) -> np.ndarray:
        return np.append(self.base.combine(beta), beta)

    def scores(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        w, beta = self._parts(point)
        return self.base.scores(w, rows) + self.ridge[rows] * beta[rows]

    def squared_norm(self, point: np.ndarray) -> Number:
        w, beta = self._parts(point)
        return self.base.squared_norm(w) + (self.ridge * beta) @ beta

    def vanishes(self, beta: np.ndarray) -> bool:
        return not np.any(beta != 0)

    def inner(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        block = self.base.inner(rows, columns)
        # A basis has no row twice.
        i, j = (
            np.diag_indices(len(rows)) if rows is columns else np.nonzero(rows[:, None] == columns)
        )
        block[i, j] += self.ridge[rows[i]]
        return block

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, KKTSolver]:
        """In the rows or in the base's features, whichever are fewer."""
        F, p = self.base.F, self.base.F.shape[1]
        if len(rows) <= p:
            return factor_gram(self, rows, anchors)
        return rows, self.woodbury(rows, anchors, F, np.ones(p), normal_solver)

    def score_roundoff(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        w, beta = self._parts(point)
        own = self.precision * np.abs(self.ridge[rows] * beta[rows])
        return self.base.score_roundoff(w, rows) + own

    def point_roundoff(self, beta: np.ndarray) -> np.ndarray:
        return np.append(self.base.point_roundoff(beta), 0 * beta)

    def norm_roundoff(self, beta: np.ndarray) -> Number:
        return self.base.norm_roundoff(beta)

    def point_of(self, w: np.ndarray, beta: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The point with the base's w, and this β on these rows."""
        whole = 0 * self.ridge
        whole[rows] = beta
        return np.append(w, whole)

    def woodbury(
        self,
        rows: np.ndarray,
        anchors: np.ndarray | None,
        F: Any,
        penalty: np.ndarray,
        normal_solver: Callable[[np.ndarray, np.ndarray, np.ndarray], Solver],
    ) -> KKTSolver:
        """The solver for more rows than the base has features F, by Woodbury's identity: O(np²).

        It is a ridge regression. With a bias for each anchor, whose own r is 0, the plane (w, b)
        minimises Σ penalty·w² + Σ (r − wᵀφ − b)²/d, and then γ = (r − wᵀφ − b)/d.
        """
        every, members = with_anchors(rows, anchors)
        stack = partial(sparse.vstack, format="csr") if sparse.issparse(F) else np.vstack
        columns, weights = stack([F[every].T, members]), 1 / self.ridge[every]
        penalty = np.append(penalty, np.zeros(len(members), dtype=int))
        solve = normal_solver(columns, weights, penalty)

        def solve_kkt(residual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            gamma = np.append(residual, np.zeros(len(members), dtype=int)) * weights
            plane = 0 * penalty
            for _ in range(self._passes):
                step = solve(columns @ gamma - penalty * plane)
                plane, gamma = plane + step, gamma - weights * (step @ columns)
            return gamma[: len(rows)], self.point_of(plane[: F.shape[1]], gamma, every)

        return solve_kkt

    def _parts(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return point[: -len(self.ridge)], point[-len(self.ridge) :]


def with_anchors(rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """The rows and then their distinct anchors, and the indicator of each anchor's group."""
    if anchors is None:
        return rows, np.zeros((0, len(rows)), dtype=int)
    distinct = np.unique(anchors)
    members = distinct[:, None] == np.append(anchors, distinct)
    return np.append(rows, distinct), members.astype(int)
