"""Factorisations of DDᵀ for the KKT system, which are updated as a row enters or leaves.

The rows of D are Dᵢ = φᵢ − φ(its anchor). With m of them, an update takes O(m²) and not O(m³).
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import linalg
from scipy.linalg.lapack import dtrtrs

from cvxsvm.kernels.rank import negligible, pivoted_cholesky
from cvxsvm.qp.spaces.protocol import KKTSolver


@dataclass(frozen=True, eq=False)
class Factor:
    """An upper triangular R with DDᵀ = RᵀR. It is a ``KKTSolver``."""

    space: Any
    R: np.ndarray

    def __call__(self, residual: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        raise NotImplementedError

    def without(self, position: int) -> Self:
        """The factor once that row of D has left, by Givens rotations."""
        raise NotImplementedError

    def with_last(self, rows: np.ndarray, anchors: np.ndarray | None) -> Self | None:
        """The factor once the last of these rows has entered. None if it depends on the others."""
        raise NotImplementedError

    def _forward(self, right: np.ndarray) -> np.ndarray:
        return dtrtrs(self.R.T, right, lower=True)[0]

    def _backward(self, right: np.ndarray) -> np.ndarray:
        return dtrtrs(self.R.T, right, lower=True, trans=1)[0]

    def _bordered(self, column: np.ndarray, corner: float, floor: float) -> np.ndarray | None:
        """R with one more column, unless pivoting would then find a diagonal below the floor.

        It would put last the row with the largest coefficient in the near dependence.
        """
        if corner <= floor * np.abs(self._backward(column)).max(initial=1):
            return None
        R = np.zeros((len(column) + 1,) * 2)
        R[:-1, :-1], R[:-1, -1], R[-1, -1] = self.R, column, corner
        return R


class Cholesky(Factor):
    """For a space that gives blocks of K by ``inner``."""

    def __call__(self, residual: np.ndarray) -> tuple[np.ndarray, None]:
        return self._backward(self._forward(residual)), None

    def without(self, position: int) -> Self:
        R, trailing = np.delete(self.R[:-1], position, axis=1), self.R[position:, position:]
        if len(trailing) > 1:
            R[position:, position:] = _delete_column(np.eye(len(trailing)), trailing, 0)[1]
        return replace(self, R=R)

    def with_last(self, rows: np.ndarray, anchors: np.ndarray | None) -> Self | None:
        if anchors is None:
            products = self.space.inner(rows[-1:], rows)[0]
        else:
            ends, rows = np.array([rows[-1], anchors[-1]]), np.append(rows, anchors)
            products = np.subtract(*np.subtract(*self.space.inner(ends, rows)).reshape(2, -1))
        column = self._forward(products[:-1])
        floor = negligible(self.space.squared_lengths[rows].max(), len(products)) ** 0.5
        R = self._bordered(column, max(products[-1] - column @ column, 0) ** 0.5, floor)
        return None if R is None else replace(self, R=R)


@dataclass(frozen=True, eq=False)
class QR(Factor):
    """For dense features, with Dᵀ = QR. It keeps twice as many digits of w."""

    Q: np.ndarray

    def __call__(self, residual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        half = self._forward(residual)
        return self._backward(half), self.Q @ half

    def without(self, position: int) -> Self:
        Q, R = _delete_column(self.Q, self.R, position)
        return replace(self, Q=Q, R=R)

    def with_last(self, rows: np.ndarray, anchors: np.ndarray | None) -> Self | None:
        rest = self.space.F[rows[-1]] - (0 if anchors is None else self.space.F[anchors[-1]])
        column = np.zeros(len(self.R))
        for _ in range(2):  # Gram–Schmidt, of which twice is enough
            along = rest @ self.Q
            column, rest = column + along, rest - self.Q @ along
        length = float(np.linalg.norm(rest))
        floor = negligible(self.space.squared_lengths[rows].max() ** 0.5, 0)
        R = self._bordered(column, length, floor)
        return None if R is None else replace(self, R=R, Q=np.column_stack([self.Q, rest / length]))


def factor_gram(
    space: Any, rows: np.ndarray, anchors: np.ndarray | None
) -> tuple[np.ndarray, KKTSolver]:
    """``Space.factor``, by pivoted Cholesky on the blocks that ``space.inner`` gives."""
    scale = space.squared_lengths[rows if anchors is None else np.append(rows, anchors)]
    order, L = pivoted_cholesky(anchored_gram(space.inner, rows, anchors), scale.max(initial=0))
    rank = L.shape[1]
    return rows[order[:rank]], Cholesky(space, np.asfortranarray(L[:rank]).T)


def anchored_gram(
    inner: Callable[..., np.ndarray], rows: np.ndarray, anchors: np.ndarray | None
) -> np.ndarray:
    """The Gram matrix of φᵢ − φ(its anchor) over the given rows."""
    block = inner(rows, rows)
    if anchors is not None and len(rows):
        if anchors.min() == anchors.max():  # one anchor broadcasts
            distinct, which = anchors[:1], np.zeros(1, dtype=int)
        else:
            distinct, which = np.unique(anchors, return_inverse=True)
        across = inner(distinct, rows)
        block -= across[which].T
        block -= (across - inner(distinct, distinct)[:, which])[which]
    return block


def _delete_column(Q: np.ndarray, R: np.ndarray, position: int) -> tuple[np.ndarray, np.ndarray]:
    """The thin QR of the same matrix without that column."""
    Q, R = linalg.qr_delete(Q, R, position, which="col", check_finite=False)
    return Q[:, : R.shape[1]], R[: R.shape[1]]
