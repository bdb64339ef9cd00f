"""The finite Newton method, for a programme with a ridge, such as the squared hinge.

The primal is a convex, piecewise quadratic function of w and the biases, with a piece for each set
of free rows. Each step minimises the present piece, and makes a line search towards that point.
"""

import numpy as np
from scipy.optimize import brentq

from cvxsvm._base import progress
from cvxsvm.qp.basis import Basis
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.ridge import best_beta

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
        # Test for the optimum before the line search, whose slope there is all roundoff.
        beta = best_beta(programme, scores, biases)
        if np.array_equal(programme.is_free(beta), free):
            return np.where(free, aim, beta)
        plane = _line_search(programme, plane, ahead) if plane else ahead
        beta = best_beta(programme, *plane[1:])
        free = programme.is_free(beta)
        # After a damped step, an unrefined solve may not give a descent direction.
        aim, passes = np.where(free, plane[0], beta), passes if plane is ahead else 2
    return beta


def _line_search(programme: Programme, here: Plane, ahead: Plane) -> Plane:
    """The plane between these two with the least primal value."""
    # No closure: brentq keeps its function in a reference cycle, which would hold the arrays.
    line = programme, here, tuple(new - old for old, new in zip(here, ahead, strict=True))
    if not _slope(0, *line) < 0 < _slope(1, *line):
        return ahead
    return _moved(here, line[-1], brentq(_slope, 0, 1, line, rtol=1e-3, disp=False))


def _slope(step: float, programme: Programme, here: Plane, change: Plane) -> float:
    """The derivative of the primal value along the line."""
    plane, (_, d_scores, d_biases) = _moved(here, change, step), change
    d_outputs = d_scores + programme.of_group(d_biases)
    best = best_beta(programme, *plane[1:])
    return plane[0] @ d_scores + d_biases @ programme.totals - best @ d_outputs


def _moved(here: Plane, change: Plane, step: float) -> Plane:
    return tuple(old + step * by for old, by in zip(here, change, strict=True))
