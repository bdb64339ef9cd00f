"""A start for a programme with a ridge: Newton's method on the plane, which ends in a few steps.

Given w and the biases, the best β is each residual over its ridge, clipped to its bounds. What is
left to minimise is a convex function of the plane, which is quadratic while the same rows stay
free. Each step goes towards the least point of that quadratic, for as long as the function falls.
"""

import numpy as np
from scipy.optimize import brentq

from cvxsvm._base import progress
from cvxsvm.qp.basis import Basis
from cvxsvm.qp.programme import Programme

# About six steps are usual, and a ridge that is nearly nothing takes ten times that.
_MAX_STEPS = 100

# A β with its scores and biases.
Plane = tuple[np.ndarray, ...]


def by_newton(programme: Programme, beta: np.ndarray) -> np.ndarray:
    """A better guess than β."""
    ridge, targets = programme.ridge, programme.targets
    assert ridge is not None
    free = programme.is_free(beta)
    free = free if free.any() else ~free
    aim, passes = beta, 1
    plane: Plane = ()
    for _ in range(_MAX_STEPS):
        progress.step()
        basis = Basis(programme, np.flatnonzero(free))
        aim, point = basis.solve_kkt(aim, passes)
        scores = programme.space.scores(point) - ridge * aim
        biases = (targets - scores - ridge * aim)[basis.anchors]
        ahead = aim, scores, biases
        # Asked before the search, whose slope at the optimum is all rounding.
        beta = _best_beta(programme, ahead)
        if np.array_equal(programme.is_free(beta), free):
            return np.where(free, aim, beta)
        plane = _downhill(programme, plane, ahead) if plane else ahead
        beta = _best_beta(programme, plane)
        free = programme.is_free(beta)
        # Once a step falls short, a rough solve may no longer lead downhill.
        aim, passes = np.where(free, plane[0], beta), passes if plane is ahead else 2
    return beta


def _best_beta(programme: Programme, plane: Plane) -> np.ndarray:
    _, scores, biases = plane
    residuals = programme.targets - scores - programme.of_group(biases)
    return programme.clipped(residuals / programme.ridge)


def _downhill(programme: Programme, here: Plane, ahead: Plane) -> Plane:
    """The lowest plane between these two."""
    # Passed as arguments: brentq holds its function in a cycle, with all that it encloses.
    line = programme, here, tuple(new - old for old, new in zip(here, ahead, strict=True))
    if not _slope(0, *line) < 0 < _slope(1, *line):
        return ahead
    return _moved(here, line[-1], brentq(_slope, 0, 1, line, rtol=1e-3, disp=False))


def _slope(step: float, programme: Programme, here: Plane, change: Plane) -> float:
    plane, (_, d_scores, d_biases) = _moved(here, change, step), change
    d_outputs = d_scores + programme.of_group(d_biases)
    best = _best_beta(programme, plane)
    return plane[0] @ d_scores + d_biases @ programme.totals - best @ d_outputs


def _moved(here: Plane, change: Plane, step: float) -> Plane:
    return tuple(old + step * by for old, by in zip(here, change, strict=True))
