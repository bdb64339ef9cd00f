"""The primal of a programme with a ridge D, for a w that is given on the features of K alone.

K + D is the Gram matrix of the features with one more, √Dᵢ, for each row. The weights on those are
the slack variables of the squared hinge, and given w their best values have a closed form.
"""

from bisect import bisect_left

import numpy as np

from cvxsvm.qp.programme import Programme


def best_beta(programme: Programme, scores: np.ndarray, biases: np.ndarray) -> np.ndarray:
    """Each residual over its ridge, clipped to its bounds."""
    return programme.clipped(programme.residuals(scores, biases) / programme.ridge)


def completed(
    programme: Programme, scores: np.ndarray, squared_norm: float, biases: np.ndarray
) -> tuple[np.ndarray, float]:
    """The scores and the squared norm in ``programme.space``, with the best slack variables."""
    if programme.ridge is None:
        return scores, squared_norm
    beta = best_beta(programme, scores, biases)
    return scores + programme.ridge * beta, squared_norm + float(programme.ridge @ beta**2)


def best_biases(programme: Programme, scores: np.ndarray) -> np.ndarray:
    """``Programme.best_biases`` for scores that leave out the slack variables."""
    if programme.ridge is None:
        return programme.best_biases(scores)
    groups = range(len(programme.totals))
    return np.reshape([_interval(programme, programme.ridge, scores, g) for g in groups], (-1, 2))


def _interval(
    programme: Programme, ridge: np.ndarray, scores: np.ndarray, group: int
) -> list[float]:
    """The zeros of total − Σβ, which is a piecewise linear, rising function of the bias."""
    rows = np.flatnonzero(programme.members[group])
    unbiased, D = (programme.targets - scores)[rows], ridge[rows]
    kinks = np.unique([unbiased - D * bound[rows] for bound in programme.finite_bounds])

    def slope(bias: float) -> float:
        return programme.totals[group] - programme.clipped((unbiased - bias) / D, rows).sum()

    def crossing(after: int) -> float:
        pair = kinks.take([after - 1, after], mode="clip")
        return float(np.interp(0, [slope(kink) for kink in pair], pair))

    return [
        crossing(bisect_left(kinks, True, key=lambda bias: slope(bias) >= 0)),
        crossing(bisect_left(kinks, True, key=lambda bias: slope(bias) > 0)),
    ]
