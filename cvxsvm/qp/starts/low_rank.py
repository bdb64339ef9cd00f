"""Explicit features for a kernel that has next to no rank, as a smooth one has on few inputs.

They are a pivoted Cholesky factor of K, which needs only the columns of its pivots. It gives a
start and no more: the finish and the certificate use the kernel itself.
"""

import numpy as np
from scipy import linalg

from cvxsvm import progress
from cvxsvm.features.rank import pivoted_cholesky
from cvxsvm.spaces.protocol import Space

# K is matched to this share of its largest entry, which leaves the finish a few pivots at most.
_TOLERANCE = 1e-11
# Each round picks its pivots among this many rows, the worst matched and an even spread. It stops
# at the second constant times the worst mismatch, or the other rows would lose their digits.
_CANDIDATES, _ROUND = 300, 1e-4
# A factor has at most this many entries, which with one copy take 1.2 GB.
_MOST_ENTRIES = 75_000_000


def low_rank_features(space: Space, most: float) -> np.ndarray | None:
    """An L with K ≈ LLᵀ, or None if it would need more than ``most`` columns."""
    mismatch = space.squared_lengths.copy()
    n, floor = len(mismatch), _TOLERANCE * mismatch.max()
    most, everything = min(most, _MOST_ENTRIES / n), np.arange(n)
    blocks: list[np.ndarray] = []
    while (worst := mismatch.max()) > floor:
        progress.step()
        half = _CANDIDATES // 2
        rows = np.union1d(
            np.argpartition(mismatch, -half)[-half:], everything[len(blocks) :: n // half]
        )
        left = space.inner(rows, rows) - sum(L[rows] @ L[rows].T for L in blocks)
        order, factor = pivoted_cholesky(left, 0, max(floor, _ROUND * worst))
        rank = factor.shape[1]
        if not rank:
            break
        if rank == len(rows) and factor[-1, -1] ** 2 > _ROUND**0.5 * worst:
            return None  # these rows have next to nothing in common
        pivots = rows[order[:rank]]
        columns = space.inner(everything, pivots)
        for L in blocks:
            columns -= L @ L[pivots].T
        block = linalg.solve_triangular(
            factor[:rank], columns.T, lower=True, overwrite_b=True, check_finite=False
        ).T
        mismatch -= np.einsum("ij,ij->i", block, block)
        blocks.append(block)
        # The mismatch falls ever more slowly, so a steady rate understates the rank to come.
        fallen = np.log(np.clip(mismatch.mean() / space.squared_lengths.mean(), _TOLERANCE, 0.9))
        if sum(L.shape[1] for L in blocks) * np.log(_TOLERANCE) / fallen > most:
            return None
    return np.hstack(blocks) if blocks else None
