"""A start from a rough guess: the interior point, on just the rows that may leave home."""

import numpy as np

from cvxsvm import limits
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.starts.block_pivots import by_block_pivots
from cvxsvm.qp.starts.interior_point import dual_side

# It takes the rows within this residual of moving, to this gap, this many times.
_NEAR, _ROUGH_GAP, _ROUNDS = 0.1, 1e-4, 4
# If they are more than this share of the rows, it might as well take them all, once.
_MOST_NEAR = 0.85


def by_near_rows(programme: Programme, beta: np.ndarray) -> np.ndarray | None:
    """A better guess than β, for a programme whose home is 0. None if too many rows are near."""
    for _ in range(_ROUNDS):
        scores = programme.space.scores(programme.space.combine(beta))
        biases = midpoints(programme.best_biases(scores))
        residuals = programme.targets - scores - programme.of_group(biases)
        reach = _NEAR * (1 if programme.targets.any() else abs(biases @ np.sign(programme.totals)))
        near = np.flatnonzero((beta != 0) | (np.where(programme.rises, 1, -1) * residuals > -reach))
        if len(near) > min(limits.HELD, _MOST_NEAR * len(beta)):
            return None
        beta = np.bincount(near, dual_side(programme.subset(near), _ROUGH_GAP), len(beta))
        if (settled := by_block_pivots(programme, beta)) is not None:
            return settled
    return beta
