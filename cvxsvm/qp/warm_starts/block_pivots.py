"""A start from a nearby β, by moving many misplaced rows at once."""

import numpy as np

from cvxsvm._base import progress
from cvxsvm.qp.basis import Basis
from cvxsvm.qp.programme import Programme

# Near the optimum this settles in a few rounds. Past this many, it is cycling.
_ROUNDS = 12
# A row enters if its residual is at least this share of the worst. Taking all of them overshoots.
_SHARE_OF_WORST = 1 / 3
# Smaller residuals are left to the active set, which knows their rounding.
SMALL_RESIDUAL = 1e-8
# With more rows misplaced than this number and this share of the basis, the rounds diverge.
_MISPLACED, _MISPLACED_SHARE = 20, 1 / 4


def by_block_pivots(programme: Programme, beta: np.ndarray) -> np.ndarray | None:
    """The optimum but for rounding, or None if β was too far from it."""
    beta = programme.clipped(beta)
    free = programme.is_free(beta)
    for _ in range(_ROUNDS):
        progress.step()
        if not free.any():
            return None
        basis = Basis(programme, np.flatnonzero(free))
        settled, point = basis.solve_kkt(beta, passes=1)
        beta, residuals = programme.clipped(settled), basis.residuals(point)
        can_follow = beta != np.where(residuals > 0, programme.upper, programme.lower)
        violation = np.abs(residuals) * can_follow
        entering = violation > max(SMALL_RESIDUAL, _SHARE_OF_WORST * violation.max())
        misplaced = np.count_nonzero(entering | (beta != settled))
        if not misplaced:
            return beta
        if misplaced >= _MISPLACED + _MISPLACED_SHARE * len(basis.rows):
            return None
        free = entering | programme.is_free(beta)
    return None
