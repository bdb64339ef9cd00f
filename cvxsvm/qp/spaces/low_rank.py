"""The incomplete Cholesky factorisation K ≈ LLᵀ, with diagonal pivoting, in blocks.

It needs only the pivots' columns of K, and a smooth kernel on few inputs has few pivots. L gives a
warm start or a preconditioner, and no more: the polish and the certificate use the kernel itself.
"""

from collections.abc import Iterator

import numpy as np
from scipy import linalg

from cvxsvm._base import progress
from cvxsvm.kernels.rank import pivoted_cholesky
from cvxsvm.qp.spaces.gram import Implicit

# The least error in LLᵀ that is asked for, relative to K's largest entry. Less is mostly roundoff.
FINEST_TOLERANCE = 1e-11
# A block's pivots come from this many rows: half with the largest errors, half evenly spaced.
_CANDIDATES = 300
# A pivot is at least this fraction of the largest error, or the other rows would lose their digits.
_MIN_PIVOT = 1e-4
# A factor has at most this many entries, which take 800 MB.
_MAX_ENTRIES = 100_000_000
# It is filled this many rows at a time, so that the temporary arrays stay small.
_BAND_ROWS = 2048


def low_rank_factor(space: Implicit, most: float, tolerance: float) -> np.ndarray | None:
    """An L with K = LLᵀ to that relative tolerance, or None if that needs over ``most`` columns."""
    L, lengths = None, space.squared_lengths
    most = min(most, _MAX_ENTRIES / len(lengths))
    for L, error, full_rank in _blocks(space, most, tolerance):
        # Give up early. The error decays ever more slowly, so extrapolation understates the rank.
        fallen = np.log(np.clip(error.mean() / lengths.mean(), tolerance, 0.9))
        # But if rows repeat, each pivot matches all of its copies at a stroke.
        matched = np.count_nonzero(error <= tolerance * lengths.max()) / len(lengths)
        if full_rank or L.shape[1] > most * max(fallen / np.log(tolerance), matched):
            return None
    return L


def truncated_factor(space: Implicit, most: float) -> tuple[np.ndarray, np.ndarray]:
    """The first ``most`` columns of L or so, and the diagonal of K − LLᵀ."""
    L, error = np.zeros((len(space.squared_lengths), 1)), space.squared_lengths
    most = min(most, _MAX_ENTRIES / len(L))
    for L, error, _ in _blocks(space, most, FINEST_TOLERANCE):  # noqa: B007
        if L.shape[1] >= most:
            break
    return L, np.maximum(error, 0)


def _blocks(
    space: Implicit, most: float, tolerance: float
) -> Iterator[tuple[np.ndarray, np.ndarray, bool]]:
    """After each block: L, the diagonal of K − LLᵀ, and whether the block had clearly full rank."""
    error = space.squared_lengths.copy()
    n, floor = len(error), tolerance * error.max()
    # Memory that is never written is never taken, so room for every column costs nothing.
    columns, rank, everything = np.empty((int(most) + _CANDIDATES + 2, n)), 0, np.arange(n)
    while (worst := error.max()) > floor:
        progress.step()
        half, L = min(_CANDIDATES // 2, n), columns[:rank].T
        spaced = (rank + np.arange(half) * (n // half)) % n
        rows = np.union1d(np.argpartition(error, -half)[-half:], spaced)
        left = space.inner(rows, rows) - L[rows] @ L[rows].T
        order, factor = pivoted_cholesky(left, 0, max(floor, _MIN_PIVOT * worst))
        more = factor.shape[1]
        if not more:
            return
        pivots = rows[order[:more]]
        for start in range(0, n, _BAND_ROWS):
            band = slice(start, start + _BAND_ROWS)
            block = space.inner(everything[band], pivots) - L[band] @ L[pivots].T
            block = linalg.solve_triangular(factor[:more], block.T, lower=True, check_finite=False)
            columns[rank : rank + more, band] = block
            error[band] -= np.einsum("ij,ij->j", block, block)
        rank += more
        full_rank = more == len(rows) and factor[-1, -1] ** 2 > _MIN_PIVOT**0.5 * worst
        yield columns[:rank].T, error, full_rank
