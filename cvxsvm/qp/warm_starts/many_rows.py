"""Portnoy and Koenker's preprocessing, for the interior point on many rows of few features.

A sample of the rows places the plane roughly. Rows that are clearly at β = 0 drop out. Rows that
are clearly at their other bound have a linear loss, so they can be merged into a few means. Any row
that then turns out to be on the wrong side joins the working set.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.explicit import FeatureSpace
from cvxsvm.qp.warm_starts.interior_point import TOLERANCE, primal_side

# On fewer rows than this, the interior point is quick on all of them.
MIN_ROWS = 4000
# Several solves on the working set pay only if all the rows are this many times as many.
_MIN_SAVING = 2.5
# The sample only has to place the plane, so it is solved to this gap.
_SAMPLE_GAP = 1e-2
# Two or three rounds are usual. Past this many, all the rows together are quicker.
_MAX_ROUNDS = 6


def by_working_set(
    programme: Programme, F: Any, dimension: int | None = None, gap: float = TOLERANCE
) -> np.ndarray:
    """A guess from the features F of a programme with finite bounds.

    ``dimension`` is how many of them carry any weight, if they shrink from first to last.
    """
    n = F.shape[0]
    interior_point = partial(primal_side, tolerance=gap)
    # A sample of m rows misplaces about n√(p/m) others. This m balances them, up to a power of p.
    size = int((n * ((dimension or F.shape[1]) + 1)) ** (2 / 3))
    if n < max(_MIN_SAVING * size, MIN_ROWS) or programme.near_bound.any() or sparse.issparse(F):
        return interior_point(programme, F)[0]
    groups = programme.members if len(programme.totals) else [True]
    kinds = np.array([g & (programme.signs == sign) for g in groups for sign in (-1, 1)])
    stride = 2 * n // size
    sample = np.concatenate([np.flatnonzero(kind)[::stride] for kind in kinds])
    thinned = replace(programme.subset(sample).with_bounds_times(stride), totals=programme.totals)

    def slacks(w: np.ndarray, biases: np.ndarray) -> np.ndarray:
        """Each row's residual times its sign, which for the SVM is 1 − yf."""
        return programme.signs * programme.residuals(F @ w, biases)

    slack = slacks(*interior_point(thinned, F[sample], tolerance=_SAMPLE_GAP)[1:])
    near, inside = np.abs(slack) <= np.quantile(np.abs(slack), size / n), slack > 0
    far = programme.lower + programme.upper  # as the other bound is 0
    for _ in range(_MAX_ROUNDS):
        merged = _merged(programme, F, near, (kinds & inside & ~near) * far)
        beta, w, biases = interior_point(merged, merged.features.coordinates)
        wrong = ~near & ((slacks(w, biases) > 0) != inside)
        if not wrong.any():
            full = inside * far
            full[near] = beta[: np.count_nonzero(near)]
            return full
        near |= wrong
        if np.count_nonzero(near) > n / 2:
            break
    return interior_point(programme, F)[0]


def _merged(
    programme: Programme, F: np.ndarray, near: np.ndarray, weights: np.ndarray
) -> Programme:
    """The programme on the near rows, and on one weighted mean of rows for each row of weights."""
    weights = weights if (used := weights.any(axis=1)).all() else weights[used]
    sums, groups = weights.sum(axis=1), programme.groups
    near = np.flatnonzero(near)
    features = np.vstack([F[near], weights @ F / sums[:, None]])
    return Programme(
        features=FeatureSpace(features, features),
        targets=np.append(programme.targets[near], weights @ programme.targets / sums),
        lower=np.append(programme.lower[near], np.minimum(sums, 0)),
        upper=np.append(programme.upper[near], np.maximum(sums, 0)),
        totals=programme.totals,
        groups=None
        if groups is None
        else np.append(groups[near], groups[(weights != 0).argmax(1)]),
    )
