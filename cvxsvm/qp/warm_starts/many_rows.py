"""A start for many rows of few features: the primal side, on the rows near a zero residual.

A sample places the plane roughly. Rows that are clearly at home drop out. Rows that are clearly at
their other bound have a linear loss, so they can be merged into a few means. Any row that then
turns out to be on the wrong side joins the working set.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.explicit import FeatureSpace
from cvxsvm.qp.warm_starts.interior_point import TOLERANCE, primal_side

# A sample of m rows misplaces about n√(p/m) others. The two are equal at m = (n·p)^(2/3), give or
# take a power of p. The working set pays from this many rows, if they are this many times m.
_LEAST_ROWS, _LEAST_SAVING = 4000, 2.5
# The sample only has to place the plane, so it is solved to this gap.
_ROUGH_GAP = 1e-2
# Two or three rounds are usual. Past this many, all the rows together are quicker.
_ROUNDS = 6


def by_working_set(
    programme: Programme, F: Any, dimension: int | None = None, gap: float = TOLERANCE
) -> np.ndarray:
    """A guess from the features F of a programme with finite bounds.

    ``dimension`` is how many of them carry any weight, if they shrink from first to last.
    """
    n, interior_point = (
        F.shape[0],
        partial(primal_side, tolerance=gap, graded=dimension is not None),
    )
    size = int((n * ((dimension or F.shape[1]) + 1)) ** (2 / 3))
    if (
        n < max(_LEAST_SAVING * size, _LEAST_ROWS)
        or programme.near_bound.any()
        or sparse.issparse(F)
    ):
        return interior_point(programme, F)[0]
    groups = programme.members if len(programme.totals) else [True]
    kinds = np.array([g & (programme.rises == rises) for g in groups for rises in (False, True)])
    stride = 2 * n // size
    sample = np.concatenate([np.flatnonzero(kind)[::stride] for kind in kinds])
    thinned = replace(programme.subset(sample).widened(stride), totals=programme.totals)
    pull = _pull(programme, F, *interior_point(thinned, F[sample], tolerance=_ROUGH_GAP)[1:])
    near, away = np.abs(pull) <= np.quantile(np.abs(pull), size / n), pull > 0
    far = programme.lower + programme.upper  # as the other bound is 0
    for _ in range(_ROUNDS):
        beta, w, biases = interior_point(*_merged(programme, F, near, (kinds & away & ~near) * far))
        wrong = ~near & ((_pull(programme, F, w, biases) > 0) != away)
        if not wrong.any():
            full = away * far
            full[near] = beta[: np.count_nonzero(near)]
            return full
        near |= wrong
        if np.count_nonzero(near) > n / 2:
            break
    return interior_point(programme, F)[0]


def _pull(programme: Programme, F: np.ndarray, w: np.ndarray, biases: np.ndarray) -> np.ndarray:
    """Each residual, signed so that it is positive where it pulls β away from home."""
    residuals = programme.targets - F @ w - programme.of_group(biases)
    return np.where(programme.rises, residuals, -residuals)


def _merged(
    programme: Programme, F: np.ndarray, near: np.ndarray, shares: np.ndarray
) -> tuple[Programme, np.ndarray]:
    """The near rows, then a weighted mean of rows for each row of shares, and their features."""
    shares = shares if (used := shares.any(axis=1)).all() else shares[used]
    sums, groups = shares.sum(axis=1), programme.groups
    near = np.flatnonzero(near)
    features = np.vstack([F[near], shares @ F / sums[:, None]])
    merged = Programme(
        features=FeatureSpace(features, features),
        targets=np.append(programme.targets[near], shares @ programme.targets / sums),
        lower=np.append(programme.lower[near], np.minimum(sums, 0)),
        upper=np.append(programme.upper[near], np.maximum(sums, 0)),
        totals=programme.totals,
        groups=None if groups is None else np.append(groups[near], groups[(shares != 0).argmax(1)]),
    )
    return merged, features
