"""Explicit features for a kernel that has next to no rank, as a smooth one has on few inputs.

They are a pivoted Cholesky factor of K, which needs only the columns of its pivots. It gives a
start or a preconditioner, and no more: the polish and the certificate use the kernel itself.
"""

from collections.abc import Iterator

import numpy as np
from scipy import linalg

from cvxsvm._base import progress
from cvxsvm.kernels.rank import pivoted_cholesky
from cvxsvm.qp.spaces.protocol import Space

# The closest that K is matched, as a share of its largest entry.
TIGHT = 1e-11
# Each round picks its pivots among this many rows, the worst matched and an even spread. It stops
# at the second constant times the worst mismatch, or the other rows would lose their digits.
_CANDIDATES, _ROUND = 300, 1e-4
# A factor has at most this many entries, which take 800 MB. It is filled this many rows at a time.
_MOST_ENTRIES, _BAND = 100_000_000, 2048


def low_rank_features(space: Space, most: float, tolerance: float) -> np.ndarray | None:
    """An L with K = LLᵀ to that share of its largest entry, or None if ``most`` columns miss it."""
    L, lengths = None, space.squared_lengths
    most = min(most, _MOST_ENTRIES / len(lengths))
    for L, mismatch, unrelated in _rounds(space, most, tolerance):
        # The mismatch falls ever more slowly, so a steady rate understates the rank to come.
        fallen = np.log(np.clip(mismatch.mean() / lengths.mean(), tolerance, 0.9))
        # But if rows repeat, each pivot matches all of its copies at a stroke.
        matched = np.count_nonzero(mismatch <= tolerance * lengths.max()) / len(lengths)
        if unrelated or L.shape[1] > most * max(fallen / np.log(tolerance), matched):
            return None
    return L


def leading_features(space: Space, most: float) -> tuple[np.ndarray, np.ndarray]:
    """About that many columns of L at most, and the diagonal of K − LLᵀ."""
    L, mismatch = np.zeros((len(space.squared_lengths), 1)), space.squared_lengths
    most = min(most, _MOST_ENTRIES / len(L))
    for L, mismatch, _ in _rounds(space, most, TIGHT):  # noqa: B007
        if L.shape[1] >= most:
            break
    return L, np.maximum(mismatch, 0)


def _rounds(
    space: Space, most: float, tolerance: float
) -> Iterator[tuple[np.ndarray, np.ndarray, bool]]:
    """Ever wider L, with the diagonal of K − LLᵀ, and whether the pivots had little in common."""
    mismatch = space.squared_lengths.copy()
    n, floor = len(mismatch), tolerance * mismatch.max()
    # Memory that is never written is never taken, so room for every column costs nothing.
    columns, rank, everything = np.empty((int(most) + _CANDIDATES + 2, n)), 0, np.arange(n)
    while (worst := mismatch.max()) > floor:
        progress.step()
        half, L = min(_CANDIDATES // 2, n), columns[:rank].T
        rows = np.union1d(np.argpartition(mismatch, -half)[-half:], _spread(n, half, rank))
        left = space.inner(rows, rows) - L[rows] @ L[rows].T
        order, factor = pivoted_cholesky(left, 0, max(floor, _ROUND * worst))
        more = factor.shape[1]
        if not more:
            return
        pivots = rows[order[:more]]
        for start in range(0, n, _BAND):
            band = slice(start, start + _BAND)
            block = space.inner(everything[band], pivots) - L[band] @ L[pivots].T
            block = linalg.solve_triangular(factor[:more], block.T, lower=True, check_finite=False)
            columns[rank : rank + more, band] = block
            mismatch[band] -= np.einsum("ij,ij->j", block, block)
        rank += more
        unrelated = more == len(rows) and factor[-1, -1] ** 2 > _ROUND**0.5 * worst
        yield columns[:rank].T, mismatch, unrelated


def _spread(n: int, count: int, offset: int) -> np.ndarray:
    return (offset + np.arange(count) * (n // count)) % n
