"""The incomplete Cholesky factorisation K ≈ LLᵀ, with diagonal pivoting, in blocks.

It needs only the pivots' columns of K, and a smooth kernel on few inputs has few pivots. L gives a
warm start or a preconditioner, and no more: the polish and the certificate use the kernel itself.
"""

from typing import Any

import numpy as np
from scipy import linalg

from cvxsvm._base import progress
from cvxsvm.kernels.rank import pivoted_cholesky

# The least error in LLᵀ that is asked for, relative to K's largest entry. Less is mostly roundoff.
FINEST_TOLERANCE = 1e-13
# A block's pivots come from this many rows: half with the largest errors, half evenly spaced.
_CANDIDATES = 300
# A pivot is at least this fraction of the largest error, or the other rows would lose their digits.
_MIN_PIVOT = 1e-4
# A sample's rank is low only under this fraction of its rows, as repeated rows also lower it.
_MAX_SAMPLED_RANK = 0.75
# A factor has at most this many entries, which take 800 MB.
_MAX_ENTRIES = 100_000_000
# It is filled this many rows at a time, so that the temporary arrays stay small.
BAND_ROWS = 2048


def sampled_rank(space: Any, most: int, tolerance: float) -> int | None:
    """The rank of K on ``most`` seeded rows, to that relative tolerance, if it is low."""
    if not most:
        return None
    lengths = space.squared_lengths
    rows = np.sort(np.random.default_rng(0).choice(len(lengths), most, replace=False))
    rank = pivoted_cholesky(space.inner(rows, rows), 0, tolerance * lengths.max())[1].shape[1]
    return rank if rank < _MAX_SAMPLED_RANK * most else None


def low_rank_factor(space: Any, most: int, tolerance: float) -> np.ndarray | None:
    """An L with K = LLᵀ to that relative tolerance, or None if that needs over ``most`` columns."""
    L, error = truncated_factor(space, most, tolerance)
    is_cut_short = L.shape[1] == min(most, _MAX_ENTRIES // len(L))
    return None if is_cut_short and error.max() > tolerance * space.squared_lengths.max() else L


def truncated_factor(
    space: Any, most: int, tolerance: float = FINEST_TOLERANCE
) -> tuple[np.ndarray, np.ndarray]:
    """L, until it meets the tolerance or has ``most`` columns, and the diagonal of K − LLᵀ."""
    error = space.squared_lengths.copy()
    n, floor = len(error), tolerance * error.max()
    most = min(most, _MAX_ENTRIES // n)
    # Memory that is never written is never taken, so room for every column costs nothing.
    columns, rank, everything = np.empty((most, n)), 0, np.arange(n)
    while rank < most and (worst := error.max()) > floor:
        progress.step()
        half, L = min(most // 2, _CANDIDATES // 2, n), columns[:rank].T
        spaced = (rank + np.arange(half) * (n // half)) % n
        rows = np.union1d(np.argpartition(error, -half)[-half:], spaced)
        left = space.inner(rows, rows) - L[rows] @ L[rows].T
        order, factor = pivoted_cholesky(left, 0, max(floor, _MIN_PIVOT * worst))
        more = min(factor.shape[1], most - rank)
        if not more:
            break
        pivots, corner = rows[order[:more]], factor[:more, :more]
        for start in range(0, n, BAND_ROWS):
            band = slice(start, start + BAND_ROWS)
            block = space.inner(pivots, everything[band]) - L[pivots] @ L[band].T
            block = linalg.solve_triangular(corner, block, lower=True, check_finite=False)
            columns[rank : rank + more, band] = block
            error[band] -= np.einsum("ij,ij->j", block, block)
        rank += more
    return columns[:rank].T if rank else np.zeros((n, 1)), np.maximum(error, 0)
