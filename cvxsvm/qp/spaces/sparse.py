"""The space of sparse features, which are never made dense, and never copied whole."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from cvxsvm.kernels.rank import EPS
from cvxsvm.qp.spaces.explicit import Explicit
from cvxsvm.qp.spaces.factors import factor_gram
from cvxsvm.qp.spaces.linear_systems import kkt_by_cg
from cvxsvm.qp.spaces.protocol import ALL, KKTSolver, Rows, Space
from cvxsvm.qp.spaces.ridged import Ridged, with_anchors

# A KKT system of up to this many rows is factorised. Past it, the factor would outweigh F.
_MAX_FACTORISED_ROWS = 600
# With a ridge and up to this many columns, a system of any size is factorised in the columns.
_MAX_FACTORISED_COLUMNS = 1000
# A copy of this many entries is harmless, as it takes 12 MB.
_MAX_COPIED_ENTRIES = 2**20
# So is a copy of this fraction of the rows, beside F itself.
_MAX_COPIED_FRACTION = 1 / 6


class SparseSpace(Explicit):
    """An F in compressed sparse rows."""

    # About a hundredth of the gap that is aimed at. Each further digit costs a tenth more time.
    tolerance = 1e-11

    @cached_property
    def squared_lengths(self) -> np.ndarray:
        return _squares_times(self.F, np.ones(self.F.shape[1]))

    def combine(self, beta: np.ndarray) -> np.ndarray:
        return self.F.T @ beta

    def scores(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        return self.F[rows] @ point if self._are_few(rows) else (self.F @ point)[rows]

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, KKTSolver]:
        """Of many rows all are kept, as conjugate gradients cope with dependent ones."""
        if len(rows) <= _MAX_FACTORISED_ROWS:
            return factor_gram(self, rows, anchors)
        every, members = with_anchors(rows, anchors)

        def solve(residual: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            G = some_rows(self.F, every)  # inside, so that the copy is freed after each solve
            transposed = G.T
            gamma = kkt_by_cg(lambda x: G @ (transposed @ x), members, residual, len(rows))
            return gamma, transposed @ np.append(gamma, -members[:, : len(rows)] @ gamma)

        return rows, solve

    def inner(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return (self.F[rows] @ self.F[columns].T).toarray()

    def subset(self, rows: np.ndarray) -> Space:
        return SparseSpace(self.F[rows])

    def ridged(self, ridge: np.ndarray) -> Space:
        if self.F.shape[1] <= _MAX_FACTORISED_COLUMNS:
            return Ridged(self, ridge)
        return SparseSpace(sparse.hstack([self.F, sparse.diags_array(ridge**0.5).tocsr()], "csr"))

    def score_roundoff(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        few = self._are_few(rows)
        squares = _squares_times(self.F[rows] if few else self.F, point**2)
        return EPS * np.sqrt(squares if few else squares[rows])

    def point_roundoff(self, beta: np.ndarray) -> np.ndarray:
        return EPS * np.sqrt(column_squares(self.F, beta**2))

    def _are_few(self, rows: Rows) -> bool:
        return not isinstance(rows, slice) and len(rows) < _MAX_COPIED_FRACTION * self.F.shape[0]

    @cached_property
    def _column_sizes(self) -> np.ndarray:
        sizes = np.zeros(self.F.shape[1])
        for _, squares in _squares(self.F):
            np.maximum.at(sizes, squares.indices, squares.data)
        return np.sqrt(sizes)


def some_rows(F: Any, rows: np.ndarray) -> Any:
    """F[rows] for distinct rows. If that copy would be large, an operator with its products."""
    n = F.shape[0]
    if not sparse.issparse(F) or len(rows) <= n * max(
        _MAX_COPIED_FRACTION, _MAX_COPIED_ENTRIES / (F.nnz or 1)
    ):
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
    step = 1 + n // (1 + F.nnz // max(_MAX_COPIED_ENTRIES, p))
    for start in range(0, n or 1, step):
        ends = F.indptr[start : start + step + 1]
        entries = slice(ends[0], ends[-1])
        parts = F.data[entries] ** 2, F.indices[entries], ends - ends[0]
        yield slice(start, start + step), sparse.csr_array(parts, (len(ends) - 1, p))
