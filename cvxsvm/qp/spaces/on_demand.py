"""The space of a kernel whose values are computed as they are needed."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cvxsvm._base import limits
from cvxsvm.kernels import products
from cvxsvm.kernels.algebra import RBF, Polynomial, diagonal
from cvxsvm.kernels.rank import EPS
from cvxsvm.qp.spaces.gram import Implicit
from cvxsvm.qp.spaces.protocol import ALL, Rows, Space
from cvxsvm.qp.spaces.ridged_kernel import RidgedKernel


class KernelSpace(Implicit):
    """Kᵢⱼ = k(zᵢ, zⱼ), always the true kernel.

    Scoring every row against every support vector is the dearest step of a solve. So the last such
    scores are kept, and a point that differs from theirs in few rows costs only those rows.
    """

    def __init__(self, kernel: Callable[..., Any], Z: Any, rounding: float = EPS) -> None:
        self.kernel, self.Z, self.rounding = kernel, Z, rounding
        self.squared_lengths = np.abs(diagonal(kernel, Z))
        self._last = np.zeros((2, Z.shape[0]))  # a point and its scores, replaced as one
        self._held: np.ndarray | None = None

    def scores(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        last_point, last_scores = self._last
        change = point - last_point
        # Starting afresh also sheds the rounding of larger terms that have since been taken back.
        nearby = np.count_nonzero(change) < np.count_nonzero(point) / 2
        if nearby and np.abs(change).max() <= np.abs(point).max():
            scores = last_scores[rows] + self._times(change, rows)
        else:
            scores = self._times(point, rows)
        if rows is ALL and 2 * np.count_nonzero(point) >= np.count_nonzero(last_point):
            self._last = np.array([point, scores])
        return scores

    def inner(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        if self._held is not None:
            return self._held[np.ix_(rows, columns)]
        limits.GRAM.check(min(len(rows), len(columns)), "The Gram matrix of the free rows")
        some = self.Z[rows]
        return products.matrix(self.kernel, some, some if columns is rows else self.Z[columns])

    def gram(self) -> np.ndarray:
        if self._held is None:
            limits.GRAM.check(self.Z.shape[0], "The Gram matrix")
            self._held = products.matrix(self.kernel, self.Z, self.Z)
        return self._held

    def for_libsvm(self) -> tuple[Any, dict[str, Any]] | None:
        match self.kernel:
            case RBF(gamma):
                return self.Z, {"kernel": "rbf", "gamma": float(gamma)}
            case Polynomial(degree, gamma, coef0):
                parameters = {"degree": int(degree), "gamma": float(gamma), "coef0": float(coef0)}
                return self.Z, {"kernel": "poly", **parameters}
        return None

    def subset(self, rows: np.ndarray) -> Space:
        if self._held is not None or self._is_no_smaller(rows):
            return super().subset(rows)
        return KernelSpace(self.kernel, self.Z[rows], self.rounding)

    def ridged(self, ridge: np.ndarray) -> Space:
        return RidgedKernel(self, ridge)

    def _times(self, beta: np.ndarray, rows: Rows) -> np.ndarray:
        if self._held is not None:
            return self.by_rows_of(self._held, beta, rows)
        used = np.flatnonzero(beta)
        return products.times(
            self.kernel, self.Z if rows is ALL else self.Z[rows], self.Z[used], beta[used]
        )
