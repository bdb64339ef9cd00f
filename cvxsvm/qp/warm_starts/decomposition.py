"""Chunking and decomposition: the interior point on a working set, with every other β fixed.

Chunking takes all the free rows and the worst KKT violators, so its working set grows. Osuna's
decomposition keeps to a fixed size, and so serves a kernel on any number of rows.
"""

from dataclasses import replace

import numpy as np

from cvxsvm._base import limits, progress
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.warm_starts.block_pivots import SMALL_VIOLATION, by_block_pivots
from cvxsvm.qp.warm_starts.interior_point import dual_side

# A chunk has this many more rows with each round, or the same rows can go in and out for ever.
_CHUNK_GROWTH = 200
# It is solved to this gap, at which the rows on each bound can be told apart.
_CHUNK_GAP = 1e-10
# Two or three chunks are usual.
_MAX_CHUNKS = 8
# Block pivots are likely to finish once there are fewer KKT violators than this many,
_FEW_VIOLATORS = 20
# plus this many for each free row.
_FEW_VIOLATORS_PER_ROW = 1 / 20
# A row with a residual below this at a smaller C may well be a support vector at the real one.
_NEAR_MARGIN = 0.1
# Solving on those rows saves nothing if they are more than this fraction of them all.
_MAX_SUPPORT_FRACTION = 0.85
# They are solved only to this gap, as block pivots come next.
_SUPPORT_GAP = 1e-4
# Decomposition takes this many rows at a time, which are quick to factorise.
_WORKING_ROWS = 1000
# Up to this fraction of them are free rows, which would otherwise undo each other's progress.
_MAX_FREE_FRACTION = 0.7
# Each working set is solved only to this gap, as the next will disturb it.
_WORKING_GAP = 1e-8
# Block pivots seldom converge until every KKT violation is below this.
_BLOCK_PIVOT_VIOLATION = 0.03
# Decomposition has stalled once each row could have been taken this many times.
_MAX_SWEEPS = 30


def by_chunking(programme: Programme, beta: np.ndarray) -> tuple[np.ndarray, bool]:
    """A better guess than β, and whether it converged for less than all the rows at once cost."""
    budget = len(programme) ** 3
    for done in range(_MAX_CHUNKS):
        (scores, violations), free = _violations(programme, beta), programme.is_free(beta)
        n_free, violators = int(free.sum()), int(np.sum(violations[~free] > SMALL_VIOLATION))
        if done and violators < _FEW_VIOLATORS + _FEW_VIOLATORS_PER_ROW * n_free:
            pivoted = by_block_pivots(programme, beta)
            if pivoted is not None or not violators:
                return (beta if pivoted is None else pivoted), True
        size = n_free + min(violators, max(_CHUNK_GROWTH, n_free // 2)) + _CHUNK_GROWTH * (done + 1)
        budget -= size**3
        if budget < 0 or size > limits.HELD:
            break
        rows = np.sort(np.argsort(np.where(free, -np.inf, -violations))[:size])
        beta = _solved_on(programme, beta, scores, rows, _CHUNK_GAP)
    return beta, False


def from_a_smaller_C(programme: Programme, beta: np.ndarray) -> tuple[np.ndarray, bool]:
    """The same by one rough chunk, on the support of a β that was found for narrower bounds."""
    near = np.flatnonzero((beta != 0) | (_violations(programme, beta)[1] > -_NEAR_MARGIN))
    if len(near) > min(limits.HELD, _MAX_SUPPORT_FRACTION * len(beta)) or programme.totals.any():
        return beta, False
    rough = np.nan_to_num(dual_side(programme.subset(near), _SUPPORT_GAP))
    beta = np.bincount(near, rough, len(beta))
    pivoted = by_block_pivots(programme, beta)
    return (beta, False) if pivoted is None else (pivoted, True)


def by_decomposition(programme: Programme, beta: np.ndarray) -> np.ndarray:
    """A better guess than β, for a programme with finite bounds."""
    beta, threshold = programme.feasible(beta), _BLOCK_PIVOT_VIOLATION
    random = np.random.default_rng(0)
    for _ in range(_MAX_SWEEPS * (1 + len(beta) // _WORKING_ROWS)):
        progress.step()
        (scores, violations), free = _violations(programme, beta), programme.is_free(beta)
        if violations.max() < threshold:
            threshold = violations.max() / 4
            if (pivoted := by_block_pivots(programme, beta)) is not None:
                return pivoted
        taken = random.permutation(np.flatnonzero(free))[: int(_MAX_FREE_FRACTION * _WORKING_ROWS)]
        violations[taken] = np.inf
        jitter = random.random(len(beta)) * violations[~free].max(initial=0) / 100
        order = np.argsort(-violations - jitter)
        # As many rows that can rise as can fall, or the totals would keep them all fixed.
        at_lower, count = beta[order] == programme.lower[order], (_WORKING_ROWS - len(taken)) // 2
        rows = np.union1d(order[at_lower][:count], order[~at_lower][: _WORKING_ROWS - count])
        beta = _solved_on(programme, beta, scores, rows, _WORKING_GAP)
    return beta


def _violations(programme: Programme, beta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The scores of β, and each row's KKT violation, which is negative if it has slack to spare."""
    scores = programme.space.scores(programme.space.combine(beta))
    residuals = programme.residuals(scores, midpoints(programme.best_biases(scores)))
    at_bound = np.where(beta == programme.lower, residuals, -residuals)
    return scores, np.where(programme.is_free(beta), np.abs(residuals), at_bound)


def _solved_on(
    programme: Programme, beta: np.ndarray, scores: np.ndarray, rows: np.ndarray, gap: float
) -> np.ndarray:
    """β, with the best values on these rows while the others are fixed."""
    part, beta = programme.subset(rows), beta.copy()
    outside = scores[rows] - part.space.gram() @ beta[rows]
    totals = programme.totals - programme.sums(beta) + part.sums(beta[rows])
    part = replace(part, targets=part.targets - outside, totals=totals)
    beta[rows] = part.feasible(np.nan_to_num(dual_side(part, gap)))
    return beta
