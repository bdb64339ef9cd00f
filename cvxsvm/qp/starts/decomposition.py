"""A start for any kernel on any number of rows: the interior point, on a few rows at a time."""

from dataclasses import replace

import numpy as np

from cvxsvm import progress
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.starts.block_pivots import by_block_pivots
from cvxsvm.qp.starts.interior_point import dual_side

# Rows at a time, and the gap that each such programme is solved to. Up to this share of them are
# free rows, which would otherwise chase each other from round to round.
_ROWS, _ROUGH_GAP, _FREE_SHARE = 1000, 1e-8, 0.7
# Block pivots are tried once no residual that could be mended is larger than this.
_NEARLY = 0.03
# It gives up after each row could have been taken this many times.
_SWEEPS = 30


def by_decomposition(programme: Programme, beta: np.ndarray) -> np.ndarray:
    """A better guess than β, for a programme with finite bounds."""
    beta, space, nearly = programme.feasible(beta), programme.space, _NEARLY
    random = np.random.default_rng(0)
    for _ in range(_SWEEPS * (1 + len(beta) // _ROWS)):
        progress.step()
        scores = space.scores(space.combine(beta))
        biases = programme.of_group(midpoints(programme.best_biases(scores)))
        residuals, free = programme.targets - scores - biases, programme.is_free(beta)
        pull = np.where(
            free, np.abs(residuals), np.where(beta == programme.lower, 1, -1) * residuals
        )
        if pull.max() < nearly:
            nearly = pull.max() / 4
            if (settled := by_block_pivots(programme, beta)) is not None:
                return settled
        loose = random.permutation(np.flatnonzero(free))[: int(_FREE_SHARE * _ROWS)]
        pull[loose] = np.inf
        # As many that could rise as could fall, or the totals would hold them all still.
        order = np.argsort(-pull - random.random(len(pull)) * pull[~free].max(initial=0) / 100)
        at_lower = beta[order] == programme.lower[order]
        count = (_ROWS - len(loose)) // 2
        rows = np.union1d(order[at_lower][:count], order[~at_lower][: _ROWS - count])
        part = programme.subset(rows)
        outside = scores[rows] - part.space.gram() @ beta[rows]
        part = replace(part, targets=part.targets - outside, totals=part.sums(beta[rows]))
        beta[rows] = part.feasible(np.nan_to_num(dual_side(part, _ROUGH_GAP)))
    return beta
