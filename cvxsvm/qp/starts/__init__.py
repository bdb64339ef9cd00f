"""Guesses at β for the active set to finish. They affect its speed, and never its answer.

``benchmarks/starts.py`` times each against going without it.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cvxsvm import limits
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.starts import many_features
from cvxsvm.qp.starts.block_pivots import by_block_pivots
from cvxsvm.qp.starts.interior_point import dual_side
from cvxsvm.qp.starts.many_rows import by_working_set

# Once block pivots have settled, only rounding is left to mend.
_PIVOTS_WHEN_SETTLED = 30
# Up to this many rows, the interior point takes a few milliseconds on either side.
_FEW_ROWS = 300
# With more rows than this for each feature, a step on the primal side beats the Gram matrix.
_ROWS_FOR_EACH_FEATURE = 4
# In place of an infinite bound, over ‖φ‖². The interior point keeps half its digits with it.
_STAND_IN = 1e8
# While no score can reach this share of the targets, the residuals keep their signs.
_OUT_OF_REACH = 0.25


def pivot_allowance(programme: Programme) -> int:
    """More pivots than any start has needed. Running out means that rounding made a cycle."""
    return 1000 + 20 * len(programme)


def starts(programme: Programme, warm: np.ndarray | None) -> Iterator[tuple[np.ndarray, int]]:
    """Guesses from the cheapest to the surest, each with the number of pivots that it is worth."""
    n, F = len(programme), programme.space.coordinates
    if warm is not None and (settled := by_block_pivots(programme, warm)) is not None:
        yield settled, _PIVOTS_WHEN_SETTLED
    easy, factor = _well_scaled(programme)
    wide = F is None or n <= _ROWS_FOR_EACH_FEATURE * F.shape[1]
    if wide and _FEW_ROWS < n <= limits.GRAM.most and many_features.suits_libsvm(easy):
        # A tenth of the rows, one pivot each, costs about as much as the interior point.
        yield many_features.by_libsvm(easy) / factor, 2 * _PIVOTS_WHEN_SETTLED + n // 10
    beta = by_working_set(easy, F) if F is not None and F.shape[1] < n else dual_side(easy)
    yield beta / factor, pivot_allowance(programme)


def _well_scaled(programme: Programme) -> tuple[Programme, float]:
    """A programme with finite bounds and about the same active set, and its β over this one's."""
    space, F = programme.space, programme.space.coordinates
    plain = replace(programme, features=space, ridge=None)
    target = np.abs(programme.targets).max()
    if not programme.boxed:  # a bound that no β reaches changes nothing (theorem 11)
        sizes = space.squared_lengths if F is None else np.square(F).max(axis=0)
        far = _STAND_IN * (target or 1) / (np.median(sizes[sizes > 0]) if sizes.any() else 1)
        lower = np.where(programme.floored, programme.lower, programme.upper - far)
        upper = np.where(programme.capped, programme.upper, programme.lower + far)
        return replace(plain, lower=lower, upper=upper), 1.0
    # With scores that small, β is proportional to its bounds, and wider bounds show it better.
    reach = (programme.upper - programme.lower).sum() * space.squared_lengths.max()
    if not 0 < reach < _OUT_OF_REACH * target:
        return plain, 1.0
    factor = 2.0 ** np.floor(np.log2(_OUT_OF_REACH * target / reach))
    return plain.widened(factor), factor
