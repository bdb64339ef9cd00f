"""A start for any kernel on any number of rows: the interior point, on a few rows at a time."""

import numpy as np

from cvxsvm._base import progress
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.warm_starts.block_pivots import by_block_pivots
from cvxsvm.qp.warm_starts.near_rows import pulls, solved_on

# Rows at a time, and the gap that each such programme is solved to. Up to this share of them are
# free rows, which would otherwise chase each other from round to round.
_ROWS, _ROUGH_GAP, _FREE_SHARE = 1000, 1e-8, 0.7
# Block pivots are tried once no residual that could be mended is larger than this.
_NEARLY = 0.03
# It gives up after each row could have been taken this many times.
_SWEEPS = 30


def by_decomposition(programme: Programme, beta: np.ndarray) -> np.ndarray:
    """A better guess than β, for a programme with finite bounds."""
    beta, nearly = programme.feasible(beta), _NEARLY
    random = np.random.default_rng(0)
    for _ in range(_SWEEPS * (1 + len(beta) // _ROWS)):
        progress.step()
        (scores, pull), free = pulls(programme, beta), programme.is_free(beta)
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
        beta = solved_on(programme, beta, scores, rows, _ROUGH_GAP)
    return beta
