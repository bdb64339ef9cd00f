"""Bounds that suit the starts: finite, and wide enough to move the scores."""

from dataclasses import replace

import numpy as np

from cvxsvm.qp.programme import Programme

# In place of an infinite bound, over ‖φ‖². The interior point keeps half its digits with it.
_STAND_IN = 1e8
# While no score can reach this share of the targets, the residuals keep their signs.
_OUT_OF_REACH = 0.25


def well_scaled(programme: Programme) -> tuple[Programme, float]:
    """A programme with finite bounds and about the same active set, and its β over this one's."""
    space, F = programme.space, programme.space.coordinates
    plain = replace(programme, features=space, ridge=None)
    target = np.abs(programme.targets).max()
    if not programme.boxed:  # a bound that no β reaches changes nothing (theorem 11)
        sizes = np.square(F).max(axis=0) if isinstance(F, np.ndarray) else space.squared_lengths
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


def hardness(programme: Programme) -> float:
    """The mean width times the mean ‖φ‖², which is how far one row can move its own score."""
    return float(
        np.mean(programme.upper - programme.lower) * programme.space.squared_lengths.mean()
    )
