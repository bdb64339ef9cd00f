"""The space of sparse features, which are never made dense, and never copied whole."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from cvxsvm._base import limits
from cvxsvm.kernels.rank import EPS, negligible
from cvxsvm.qp.spaces.gram import face_by_cholesky
from cvxsvm.qp.spaces.linear_systems import by_iteration, normal_solver
from cvxsvm.qp.spaces.protocol import ALL, FaceSolver, Rows, Space
from cvxsvm.qp.spaces.ridged import Ridged, with_anchors

# A face of up to this many rows is factorised. Past it, the factor would outweigh the features.
_FACTORISED_ROWS = 600
# With a ridge and up to this many columns, a face of any size is factorised in the columns.
_NARROW = 1000
# Rows are copied out if they have at most this many entries, which take 12 MB, or this share.
_BAND, _FEW = 2**20, 1 / 6


@dataclass(frozen=True, eq=False)
class SparseSpace:
    """Features F in compressed rows."""

    F: sparse.csr_array
    precision = EPS
    # About a hundredth of the gap that is aimed at. Each further digit costs a tenth more time.
    resolution = 1e-11

    @property
    def coordinates(self) -> Any:
        return self.F

    @cached_property
    def squared_lengths(self) -> np.ndarray:
        return _squares_times(self.F, np.ones(self.F.shape[1]))

    def combine(self, beta: np.ndarray) -> np.ndarray:
        return self.F.T @ beta

    def scores(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        few = not isinstance(rows, slice) and len(rows) < _FEW * self.F.shape[0]
        return self.F[rows] @ point if few else (self.F @ point)[rows]

    def squared_norm(self, point: np.ndarray) -> float:
        return float(point @ point)

    def vanishes(self, beta: np.ndarray) -> bool:
        level = negligible(self._column_sizes * np.abs(beta).sum(), 0)
        return bool(np.all(np.abs(self.combine(beta)) <= level))

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, FaceSolver]:
        """On a large face every row is kept, as conjugate gradients can bear dependent ones."""
        if len(rows) <= _FACTORISED_ROWS:
            return face_by_cholesky(self, rows, anchors)
        every, members = with_anchors(rows, anchors)

        def solve(residual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            G = some_rows(self.F, every)  # for no longer than it is needed
            transposed = G.T
            gamma = by_iteration(lambda x: G @ (transposed @ x), members, residual, len(rows))
            return gamma, transposed @ np.append(gamma, -members[:, : len(rows)] @ gamma)

        return rows, solve

    def inner(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return (self.F[rows] @ self.F[columns].T).toarray()

    def gram(self) -> np.ndarray:
        limits.GRAM.check(self.F.shape[0], "The Gram matrix")
        return (self.F @ self.F.T).toarray()

    def for_libsvm(self) -> None:
        return None

    def subset(self, rows: np.ndarray) -> Space:
        return SparseSpace(self.F[rows])

    def lift(self, point: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return point

    def ridged(self, ridge: np.ndarray) -> Space:
        if self.F.shape[1] <= _NARROW:
            return _RidgedNarrow(self, ridge)
        return SparseSpace(sparse.hstack([self.F, sparse.diags_array(ridge**0.5).tocsr()], "csr"))

    def score_roundoff(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        few = not isinstance(rows, slice) and len(rows) < _FEW * self.F.shape[0]
        squares = _squares_times(self.F[rows] if few else self.F, point**2)
        return EPS * np.sqrt(squares if few else squares[rows])

    def point_roundoff(self, beta: np.ndarray) -> np.ndarray:
        return EPS * np.sqrt(column_squares(self.F, beta**2))

    def norm_roundoff(self, beta: np.ndarray) -> float:
        return EPS**2 * float(beta**2 @ self.squared_lengths)

    @cached_property
    def _column_sizes(self) -> np.ndarray:
        sizes = np.zeros(self.F.shape[1])
        for _, squares in _squares(self.F):
            np.maximum.at(sizes, squares.indices, squares.data)
        return np.sqrt(sizes)


class _RidgedNarrow(Ridged):
    """Few sparse features with a ridge, so that every face can be factorised."""

    def __init__(self, base: SparseSpace, ridge: np.ndarray) -> None:
        super().__init__(base, ridge)
        self.resolution = 0.0

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, FaceSolver]:
        F, p = self.base.F, self.base.F.shape[1]
        if len(rows) <= p:
            return face_by_cholesky(self, rows, anchors)
        return rows, self.tall_face(rows, anchors, F, np.ones(p), normal_solver)


def some_rows(F: Any, rows: np.ndarray) -> Any:
    """F[rows] for distinct rows, to multiply by. Many sparse rows are reached through F itself."""
    n = F.shape[0]
    if not sparse.issparse(F) or len(rows) <= n * max(_FEW, _BAND / (F.nnz or 1)):
        return F[rows]
    return LinearOperator(
        (len(rows), F.shape[1]),
        matvec=lambda w: (F @ w)[rows],
        rmatvec=lambda beta: F.T @ np.bincount(rows, beta, n),
        dtype=float,
    )


def column_squares(F: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
    """Σᵢ weightᵢ·Fᵢⱼ² for each column j."""
    return sum((squares.T @ weights[band] for band, squares in _squares(F)), np.zeros(F.shape[1]))


def _squares_times(F: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
    return np.concatenate([squares @ weights for _, squares in _squares(F)])


def _squares(F: sparse.csr_array) -> Iterator[tuple[slice, sparse.csr_array]]:
    """The squares of the entries, a band of rows at a time."""
    n, p = F.shape
    step = 1 + n // (1 + F.nnz // max(_BAND, p))
    for start in range(0, n or 1, step):
        ends = F.indptr[start : start + step + 1]
        entries = slice(ends[0], ends[-1])
        parts = F.data[entries] ** 2, F.indices[entries], ends - ends[0]
        yield slice(start, start + step), sparse.csr_array(parts, (len(ends) - 1, p))
