"""The proximal-point method, with a finite Newton method for each of its subproblems.

A penalty ½ρ‖β − centre‖² acts as a ridge. With a ridge, the primal is smooth and piecewise
quadratic, with a piece for each set of free rows. A step minimises the present piece, and makes a
line search towards that point. After a full step the centre moves to β, and ρ shrinks. On the
primal this is the augmented Lagrangian method. Once ρ is below a programme's own ridge, it is gone.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from cvxsvm._base import progress
from cvxsvm.kernels.rank import negligible
from cvxsvm.qp import ridge
from cvxsvm.qp.basis import Basis
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.warm_starts.budget import KKT_TOLERANCE, MAX_STEPS, factorisation, sweep

# ρ shrinks by this factor, or by its square if the free rows stayed the same.
_RHO_FACTOR = 3
# A step is taken in full if the line search would go at least this far.
_NEARLY_FULL = 0.9
# A shorter one is found to this relative tolerance.
_STEP_TOLERANCE = 0.01


class _Plane(NamedTuple):
    """w = Σβφ with its scores, and the biases. It also serves as a change in them."""

    beta: np.ndarray
    scores: np.ndarray
    biases: np.ndarray


def by_newton(programme: Programme, beta: np.ndarray, budget: float) -> tuple[np.ndarray, bool]:
    """A better guess than β, and whether it converged within the budget."""
    centre = beta = programme.feasible(beta)
    own = 0 * beta if programme.ridge is None else programme.ridge
    plane, violations = _first_plane(programme, beta, own)
    if violations.max() <= _tolerance(programme, plane):
        return beta, True
    rho = _first_rho(programme, beta, violations)
    subproblem, free = _penalised(programme, own, centre, rho), programme.is_free(beta)
    # A new ρ magnifies the residuals, so at first the old free rows are the better guess.
    keeps_rows = _has_anchors(programme, free)
    for _ in range(MAX_STEPS):
        progress.step()
        if not keeps_rows:
            plane, beta, free = _piece(subproblem, plane)
        count = int(free.sum())
        budget -= factorisation(programme.features, count) + sweep(len(beta) * count)
        if budget < 0:
            break
        ahead = _minimiser(subproblem, beta, free)
        beta = ridge.best_beta(subproblem, ahead.scores, ahead.biases)
        same = np.array_equal(subproblem.is_free(beta), free) and np.all(
            free | (beta == ahead.beta)
        )
        # Test for the optimum before the line search, whose slope there is all roundoff.
        uphill = plane if keeps_rows else ahead  # a true Newton step only seems so by roundoff
        plane = ahead if same else _line_search(subproblem, plane, ahead, uphill)
        keeps_rows = False
        if plane is ahead:
            penalty, free = np.maximum(rho - own, 0), subproblem.is_free(beta)
            worst = np.abs(penalty * (beta - centre)).max()
            if worst <= _tolerance(programme, plane) and (same or penalty.any()):
                return np.where(free, ahead.beta, beta), True
            centre, rho = beta, rho / _RHO_FACTOR ** (1 + same)
            subproblem = _penalised(programme, own, centre, rho)
            keeps_rows = _has_anchors(programme, free) and bool(penalty.any())
    return plane.beta, False


def _has_anchors(programme: Programme, free: np.ndarray) -> bool:
    """Whether each group has a free row, to fix its bias."""
    return bool((programme.members & free).any(axis=1).all())


def _first_plane(
    programme: Programme, beta: np.ndarray, own: np.ndarray
) -> tuple[_Plane, np.ndarray]:
    """The plane of β, and the KKT violations there."""
    scores = programme.features.scores(programme.features.combine(beta))
    ridged, free = scores + own * beta, programme.members & programme.is_free(beta)
    if free.any(axis=1).all():
        biases = free @ (programme.targets - ridged) / free.sum(axis=1)
    else:
        biases = midpoints(programme.best_biases(ridged))
    violations = programme.violations(beta, programme.residuals(ridged, biases))
    return _Plane(beta, scores, biases), violations


def _first_rho(programme: Programme, beta: np.ndarray, violations: np.ndarray) -> float:
    """A ρ at which a typical violation moves a β by about its size, and below ‖φ‖²."""
    highest = programme.features.squared_lengths.mean() / _RHO_FACTOR or 1.0
    if not beta.any():
        return highest
    typical = np.linalg.norm(violations) / np.count_nonzero(violations) ** 0.5
    return min(typical / np.median(abs(beta[beta != 0])), highest)


def _penalised(programme: Programme, own: np.ndarray, centre: np.ndarray, rho: float) -> Programme:
    penalty = np.maximum(rho - own, 0)
    return replace(programme, targets=programme.targets + penalty * centre, ridge=own + penalty)


def _tolerance(programme: Programme, plane: _Plane) -> float:
    space, largest = programme.features, abs(programme.targets).max()
    roundoff = space.score_roundoff(space.combine(plane.beta)).max() + negligible(largest, 0)
    return max(KKT_TOLERANCE * np.ptp(plane.scores), roundoff)


def _piece(programme: Programme, plane: _Plane) -> tuple[_Plane, np.ndarray, np.ndarray]:
    """The plane, its best β, and the free rows. A group with none takes its nearest."""
    beta = ridge.best_beta(programme, plane.scores, plane.biases)
    if _has_anchors(programme, free := programme.is_free(beta)):
        return plane, beta, free
    plane = plane._replace(biases=ridge.best_biases(programme, plane.scores)[:, 0])
    beta = ridge.best_beta(programme, plane.scores, plane.biases)
    outside = np.abs(programme.residuals(plane.scores, plane.biases) - programme.ridge * beta)
    free = programme.is_free(beta)
    free[np.where(programme.members, outside, np.inf).argmin(axis=1)] = True
    return plane, beta, free


def _minimiser(programme: Programme, beta: np.ndarray, free: np.ndarray) -> _Plane:
    """The best plane, if these rows had no bounds and the others stayed on theirs."""
    basis = Basis(programme, np.flatnonzero(free))
    beta, point = basis.solve_kkt(beta, passes=1)
    scores = programme.features.scores(programme.unridged(point))
    residuals = programme.targets - scores - programme.ridge * beta
    return _Plane(beta, scores, residuals[basis.anchors])


def _line_search(programme: Programme, here: _Plane, ahead: _Plane, uphill: _Plane) -> _Plane:
    """The plane between the first two with the least primal value, or else the third."""
    change = _Plane(*(new - old for old, new in zip(here, ahead, strict=True)))
    d_outputs = change.scores + programme.of_group(change.biases)
    trial = programme.residuals(here.scores, here.biases) / programme.ridge
    first = here.beta @ change.scores + change.biases @ programme.totals
    # No closure: brentq keeps its function in a reference cycle, which would hold the arrays.
    line = programme, trial, d_outputs, first, change.beta @ change.scores
    if not _slope(0, *line) < 0:
        return uphill
    if not _slope(_NEARLY_FULL, *line) > 0:
        return ahead
    step = brentq(_slope, 0, 1, line, rtol=_STEP_TOLERANCE, disp=False)
    return _Plane(*(old + step * by for old, by in zip(here, change, strict=True)))


def _slope(
    step: float,
    programme: Programme,
    trial: np.ndarray,
    d_outputs: np.ndarray,
    first: float,
    second: float,
) -> float:
    """The primal's derivative along the line: that of the terms in w and b, then of the losses."""
    beta = np.maximum(trial - step * d_outputs / programme.ridge, programme.lower)
    return first + step * second - np.minimum(beta, programme.upper) @ d_outputs
