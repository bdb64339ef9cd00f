"""A start for a programme with a ridge: Newton's method on the plane, which ends in a few steps.

Given w and the biases, the best β is each residual over its ridge, clipped to its bounds. What is
left to minimise is a convex function of the plane, which is quadratic while the same rows stay
free. Each step goes towards the least point of that quadratic, for as long as the function falls.
"""

import numpy as np
from scipy.optimize import brentq

from cvxsvm import progress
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
        aim, point = basis.settle(aim, passes)
        scores = programme.space.scores(point) - ridge * aim
        biases = (targets - scores - ridge * aim)[basis.anchors]
        ahead = aim, scores, biases
        plane = _downhill(programme, plane, ahead) if plane else ahead
        beta = programme.clipped((targets - plane[1] - programme.of_group(plane[2])) / ridge)
        free, before = programme.is_free(beta), free
        if plane is ahead and np.array_equal(free, before):
            return np.where(free, aim, beta)
        # Once a step falls short, a rough solve may no longer lead downhill.
        aim, passes = np.where(free, plane[0], beta), passes if plane is ahead else 2
    return beta


def _downhill(programme: Programme, here: Plane, ahead: Plane) -> Plane:
    """The lowest plane between these two."""
    beta, scores, biases = here
    d_beta, d_scores, d_biases = changes = [new - old for old, new in zip(here, ahead, strict=True)]
    residuals = programme.targets - scores - programme.of_group(biases)
    d_outputs = d_scores + programme.of_group(d_biases)

    def slope(step: float) -> float:
        best = programme.clipped((residuals - step * d_outputs) / programme.ridge)
        return (beta + step * d_beta) @ d_scores + d_biases @ programme.totals - best @ d_outputs

    if not slope(0) < 0 < slope(1):
        return ahead
    step = brentq(slope, 0, 1, rtol=1e-3, disp=False)
    return tuple(old + step * change for old, change in zip(here, changes, strict=True))
