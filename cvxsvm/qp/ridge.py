"""A programme with a ridge, seen from a w that lies among its features alone.

The ridge gives each row a feature of its own. The best weight on it takes up that row's residual.
"""

from bisect import bisect_left

import numpy as np

from cvxsvm.qp.programme import Programme


def completed(
    programme: Programme, scores: np.ndarray, squared_norm: float, biases: np.ndarray
) -> tuple[np.ndarray, float]:
    """The scores and the squared norm in ``programme.space``, with the best such weights."""
    if programme.ridge is None:
        return scores, squared_norm
    residuals = programme.targets - scores - programme.of_group(biases)
    beta = programme.clipped(residuals / programme.ridge)
    return scores + programme.ridge * beta, squared_norm + float(programme.ridge @ beta**2)


def best_biases(programme: Programme, scores: np.ndarray) -> np.ndarray:
    """``Programme.best_biases`` for scores that are yet to be completed."""
    if programme.ridge is None:
        return programme.best_biases(scores)
    groups = range(len(programme.totals))
    return np.reshape([_interval(programme, programme.ridge, scores, g) for g in groups], (-1, 2))


def _interval(
    programme: Programme, ridge: np.ndarray, scores: np.ndarray, group: int
) -> list[float]:
    """Where total − Σβ is zero. It rises with the bias, and is straight between the kinks."""
    rows = np.flatnonzero(programme.members[group])
    reach, D = (programme.targets - scores)[rows], ridge[rows]
    kinks = np.unique([reach - D * bound[rows] for bound in programme.finite_bounds])

    def slope(bias: float) -> float:
        return programme.totals[group] - programme.clipped((reach - bias) / D, rows).sum()

    def crossing(after: int) -> float:
        pair = kinks.take([after - 1, after], mode="clip")
        return float(np.interp(0, [slope(kink) for kink in pair], pair))

    return [
        crossing(bisect_left(kinks, True, key=lambda bias: slope(bias) >= 0)),
        crossing(bisect_left(kinks, True, key=lambda bias: slope(bias) > 0)),
    ]
