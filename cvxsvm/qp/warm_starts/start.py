"""What a start hands to the active set."""

from typing import NamedTuple

import numpy as np

from cvxsvm._base import limits
from cvxsvm.qp.programme import Programme

# The pivots for a guess that may be right but for a row or two, and for one that has settled, so
# that only rounding is left to mend.
IF_LUCKY, WHEN_SETTLED = 3, 30
# With no pivots, a guess is judged by its gap as it stands.
AS_IT_STANDS = 0


class WarmStart(NamedTuple):
    """A guess, and how many pivots it is worth before the next is tried."""

    beta: np.ndarray
    pivots: int


def pivots_worth(programme: Programme) -> int:
    """A tenth of the rows, one pivot each, costs about as much as the next start."""
    return 2 * WHEN_SETTLED + min(len(programme), limits.HELD) // 10


def pivot_allowance(programme: Programme) -> int:
    """More pivots than any start has needed. Running out means that rounding made a cycle."""
    return 1000 + 20 * len(programme)
