"""Block principal pivoting: from a nearby β, exchange many rows of the basis at once."""

import numpy as np

from cvxsvm._base import progress
from cvxsvm.qp.basis import Basis
from cvxsvm.qp.programme import Programme

# Near the optimum this converges in a few rounds. Past this many, it is cycling.
_MAX_ROUNDS = 12
# A row enters if its KKT violation is this fraction of the worst. Taking all of them overshoots.
_MIN_FRACTION_OF_WORST = 1 / 3
# Smaller violations are left to the active set, which knows their roundoff.
SMALL_VIOLATION = 1e-8
# The rounds diverge if more rows must be exchanged than this many,
_MAX_EXCHANGES = 20
# plus this many for each row of the basis.
_MAX_EXCHANGES_PER_ROW = 1 / 4


def by_block_pivots(programme: Programme, beta: np.ndarray) -> np.ndarray | None:
    """The optimum but for roundoff, or None if β was too far from it."""
    beta = programme.clipped(beta)
    free = programme.is_free(beta)
    for _ in range(_MAX_ROUNDS):
        progress.step()
        if not free.any():
            return None
        basis = Basis(programme, np.flatnonzero(free))
        solved, point = basis.solve_kkt(beta, passes=1)
        beta = programme.clipped(solved)
        violations = programme.violations(beta, basis.residuals(point))
        entering = violations > max(SMALL_VIOLATION, _MIN_FRACTION_OF_WORST * violations.max())
        exchanges = np.count_nonzero(entering | (beta != solved))
        if not exchanges:
            return beta
        if exchanges >= _MAX_EXCHANGES + _MAX_EXCHANGES_PER_ROW * len(basis.rows):
            return None
        free = entering | programme.is_free(beta)
    return None
