"""A start from a rough guess: the interior point, on just the rows that are nearest to moving."""

from dataclasses import replace

import numpy as np

from cvxsvm._base import limits
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.warm_starts.block_pivots import SMALL_RESIDUAL, by_block_pivots
from cvxsvm.qp.warm_starts.interior_point import dual_side

# A round takes the free rows, the misplaced ones, and this many more for each round so far, as
# otherwise it can circle. Then it solves to this gap.
_SPARE, _GAP = 200, 1e-10
# After a narrowed guess, the rows within this residual of moving are solved to this gap, unless
# they are more than this share of them all.
_NEAR, _ROUGH_GAP, _MOST_NEAR = 0.1, 1e-4, 0.85
# Two or three rounds are usual.
_ROUNDS = 8
# Block pivots are tried once fewer rows are misplaced than this number and this share of the free.
_FEW, _FEW_SHARE = 20, 1 / 20


def by_near_rows(programme: Programme, beta: np.ndarray) -> tuple[np.ndarray, bool]:
    """A better guess than β, and whether it settled for less than all the rows at once cost."""
    budget, solved = len(programme) ** 3, False
    for rounds in range(1, _ROUNDS + 1):
        scores, pull = pulls(programme, beta)
        free = programme.is_free(beta)
        n_free, misplaced = int(free.sum()), int(np.sum(pull[~free] > SMALL_RESIDUAL))
        if solved and misplaced < _FEW + _FEW_SHARE * n_free:
            settled = by_block_pivots(programme, beta)
            if settled is not None or not misplaced:
                return (beta if settled is None else settled), True
        count = n_free + min(misplaced, max(_SPARE, n_free // 2)) + _SPARE * rounds
        budget -= count**3
        if budget < 0 or count > limits.HELD:
            break
        rows = np.sort(np.argsort(np.where(free, -np.inf, -pull))[:count])
        beta, solved = solved_on(programme, beta, scores, rows, _GAP), True
    return beta, False


def from_narrowed(programme: Programme, beta: np.ndarray) -> tuple[np.ndarray, bool]:
    """The same from the β of narrower bounds, whose support holds most of the right one.

    A rough solve on that support is often near enough for block pivots.
    """
    near = np.flatnonzero((beta != 0) | (pulls(programme, beta)[1] > -_NEAR))
    if len(near) > min(limits.HELD, _MOST_NEAR * len(beta)) or programme.totals.any():
        return beta, False
    rough = np.nan_to_num(dual_side(programme.subset(near), _ROUGH_GAP))
    beta = np.bincount(near, rough, len(beta))
    settled = by_block_pivots(programme, beta)
    return (beta, False) if settled is None else (settled, True)


def pulls(programme: Programme, beta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The scores of β, and each residual, signed so that it is positive if the row should move."""
    scores = programme.space.scores(programme.space.combine(beta))
    biases = programme.of_group(midpoints(programme.best_biases(scores)))
    residuals = programme.targets - scores - biases
    at_bound = np.where(beta == programme.lower, residuals, -residuals)
    return scores, np.where(programme.is_free(beta), np.abs(residuals), at_bound)


def solved_on(
    programme: Programme, beta: np.ndarray, scores: np.ndarray, rows: np.ndarray, gap: float
) -> np.ndarray:
    """β, with the best values on these rows while the others stand still."""
    part, beta = programme.subset(rows), beta.copy()
    outside = scores[rows] - part.space.gram() @ beta[rows]
    totals = programme.totals - programme.sums(beta) + part.sums(beta[rows])
    part = replace(part, targets=part.targets - outside, totals=totals)
    beta[rows] = part.feasible(np.nan_to_num(dual_side(part, gap)))
    return beta
