"""One budget of work for every warm start: half of what the interior point would cost.

Work is counted in the flops of a matrix product, and never in seconds, so that an answer does not
depend on the machine's load.
"""

from scipy import sparse

from cvxsvm._base import limits
from cvxsvm.qp.spaces.protocol import Space

# The interior point takes about this many steps.
_USUAL_STEPS = 20
# An iteration that has taken this many is cycling on roundoff.
MAX_STEPS = 200
# A warm start has converged once no KKT violation is above this fraction of the scores.
KKT_TOLERANCE = 1e-6
# Reading an entry from memory takes as long as this many flops.
_FLOPS_PER_ENTRY = 40
# Python's share of any step takes as long as this many.
_FLOPS_PER_STEP = 2e7


def budget(space: Space, rank: int | None = None) -> float:
    """The work after which a warm start gives way. ``rank`` is that of K, if it is low."""
    n = len(space.squared_lengths)
    step = factorisation(space, n) if rank is None else _FLOPS_PER_STEP + n * rank**2
    return _USUAL_STEPS / 2 * step


def factorisation(space: Space, rows: int) -> float:
    """The work of forming and factorising the linear system of so many rows."""
    F = space.coordinates
    if F is None:
        return _FLOPS_PER_STEP + rows * min(rows, limits.HELD) ** 2 / 3
    order = min(rows, F.shape[1])
    forming = (
        sweep(rows * (F.nnz / F.shape[0]) ** 2) if sparse.issparse(F) else rows * F.shape[1] * order
    )
    return _FLOPS_PER_STEP + forming + order**3 / 3


def sweep(entries: float) -> float:
    """The work of one pass over so many entries."""
    return _FLOPS_PER_ENTRY * entries
