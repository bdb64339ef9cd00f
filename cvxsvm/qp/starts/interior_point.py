"""Mehrotra's interior-point method, which finds nearly the right active set in about 20 steps.

It takes a programme with finite bounds. Write β = home ± α with 0 ≤ α ≤ width, and f for the
scores with their biases. It follows these conditions as μ falls to zero:

    w = Σ βᵢφᵢ,   Σ βᵢ = total,   ±(f − t) = surplus − ξ,   α·surplus = μ,   (width − α)·ξ = μ.

Each step solves Δf + DΔβ = r for a diagonal D: in the unknowns (w, biases) on the primal side, or
in the unknowns β on the dual side.
"""

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from cvxsvm import progress
from cvxsvm.qp.programme import Programme
from cvxsvm.spaces.linear_systems import cholesky_solver, normal_solver

_MAX_STEPS = 100
# A relative gap at which the rows at each bound can be told apart, almost without fail.
_TOLERANCE = 1e-12
# A step stops short of the boundary by this factor, to stay inside.
_SHORT = 1.005
# Passes of refinement after rows are put on their bounds.
_MENDINGS = 3

# From r to (Δβ, Δf, Δplane), where the plane is (w, biases) on the primal side alone.
Newton = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray, Any]]


def primal_side(
    programme: Programme, F: Any, tolerance: float = _TOLERANCE
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """β, w and the biases from the p features F, in O(np²) a step."""
    p = F.shape[1]
    if sparse.issparse(F):
        columns = sparse.vstack([F.T, sparse.csr_array(programme.members, dtype=float)], "csr")
    else:
        columns = np.empty((p + len(programme.totals), len(F)))
        columns[:p], columns[p:] = F.T, programme.members
    penalised, totals = np.arange(columns.shape[0]) < p, np.append(np.zeros(p), programme.totals)

    def linearise(D: np.ndarray, beta: np.ndarray, _: np.ndarray, plane: np.ndarray) -> Newton:
        solve = normal_solver(columns, 1 / D, penalised)

        def newton(r: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            d_plane = solve(columns @ (beta + r / D) - penalised * plane - totals)
            d_scores = d_plane @ columns
            return (r - d_scores) / D, d_scores, d_plane

        return newton

    beta, plane, give = _follow_path(programme, linearise, np.zeros(columns.shape[0]), tolerance)
    # The rows that went to a bound took a little of w with them. The others make up for it.
    free = np.flatnonzero(give)
    some = columns[:, free]
    with contextlib.suppress(np.linalg.LinAlgError):
        solve = normal_solver(some, give[free], penalised)
        for _ in range(_MENDINGS):
            d_plane = solve(columns @ beta - penalised * plane - totals)
            beta[free] = programme.clipped(beta[free] - give[free] * (d_plane @ some), free)
            plane = plane + d_plane
    return beta, plane[:p], plane[p:]


def dual_side(programme: Programme, tolerance: float = _TOLERANCE) -> np.ndarray:
    """β from the Gram matrix, in O(n³) a step."""
    K, members = programme.space.gram(), programme.members.astype(float)

    def linearise(D: np.ndarray, beta: np.ndarray, scores: np.ndarray, _: Any) -> Newton:
        solve = cholesky_solver(K.copy(), D)
        drift, response = scores - K @ beta, solve(members.T)
        to_biases = np.linalg.inv(members @ response)

        def newton(r: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
            d_beta = solve(r + drift)
            d_beta -= response @ (to_biases @ (members @ (beta + d_beta) - programme.totals))
            return d_beta, r - D * d_beta, 0.0

        return newton

    return _follow_path(programme, linearise, np.zeros(0), tolerance)[0]


def _follow_path(
    programme: Programme, linearise: Callable[..., Newton], plane: np.ndarray, tolerance: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """β with each clear row on its bound, the plane, and 1/D for the other rows."""
    width, home = programme.upper - programme.lower, programme.home
    sign = np.where(programme.rises, 1.0, -1.0)
    targets, scores = sign * programme.targets, np.zeros(len(sign))
    # Complementary pairs share a row: α with the surplus, and width − α with ξ.
    duals, slacks = np.array([width, width]) / 2, np.ones((2, len(sign)))
    for _ in range(_MAX_STEPS):
        progress.step()
        gap = np.vdot(duals, slacks)
        if gap <= tolerance * duals[0].sum():
            break
        ratio = slacks / duals
        try:
            newton = linearise(ratio[0] + ratio[1], home + sign * duals[0], scores, plane)
        except np.linalg.LinAlgError:
            break  # the digits have run out, and the active set carries on from here
        aim = np.zeros_like(duals)  # the predictor aims at μ = 0, and the corrector at the path
        for predicting in (True, False):
            d_beta, d_scores, d_plane = newton(sign * (targets + aim[0] - aim[1]) - scores)
            d_duals = np.outer([1, -1], sign * d_beta)
            d_slacks = aim - slacks - ratio * d_duals
            step = 1 / max(1, -_SHORT * min((d_duals / duals).min(), (d_slacks / slacks).min()))
            if predicting:  # Mehrotra's rule: the cube of what the predictor gained
                shrink = np.vdot(duals + step * d_duals, slacks + step * d_slacks) / gap
                aim = (shrink**3 * gap / duals.size - step * d_duals * d_slacks) / duals
        duals += step * d_duals
        slacks += step * d_slacks
        scores += step * d_scores
        plane = plane + step * d_plane
    alpha, room = duals
    at_home = alpha < slacks[0] * np.minimum(width, alpha.max())
    away = (room < slacks[1] * width) & (room < alpha)
    far = np.where(programme.rises, programme.upper, programme.lower)
    beta = np.where(at_home, home, np.where(away, far, home + sign * alpha))
    return beta, plane, np.where(at_home | away, 0, 1 / (slacks / duals).sum(axis=0))
