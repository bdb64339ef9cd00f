"""Mehrotra's predictor-corrector interior-point method.

It takes a programme with finite bounds. Write β = near_bound ± α with 0 ≤ α ≤ width, and f for the
scores with their biases. It follows the central path, on which these hold, as μ falls to zero:

    w = Σ βᵢφᵢ,   Σ βᵢ = total,   ±(f − t) = surplus − ξ,   α·surplus = μ,   (width − α)·ξ = μ.

Each step solves Δf + DΔβ = r for a diagonal D: in the unknowns (w, biases) on the primal side, or
in the unknowns β on the dual side.
"""

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from cvxsvm._base import progress
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.linear_systems import cholesky_solver, conjugate_gradients, normal_solver
from cvxsvm.qp.spaces.protocol import Solver
from cvxsvm.qp.warm_starts.budget import MAX_STEPS

# A relative gap at which the rows at each bound can be told apart, almost without fail.
TOLERANCE = 1e-12
# A step is the distance to the boundary over this, so as to stay inside.
_BOUNDARY_FACTOR = 1.005
# Passes of iterative refinement, once rows have been put on their bounds.
_REFINEMENTS = 3
# Conjugate gradients cut a residual only by this factor, as the next step corrects the rest.
_CG_REDUCTION = 1e-3
# They stop after this many products, since the last systems are very ill-conditioned.
_MAX_CG_PRODUCTS = 500

# The derivatives of α and of width − α with respect to α.
_OPPOSED = np.array([[1.0], [-1.0]])

# From r to (Δβ, Δf, Δplane), where the plane is (biases, w) on the primal side alone.
Newton = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray, Any]]


def primal_side(
    programme: Programme, F: Any, tolerance: float = TOLERANCE
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """β, w and the biases from the p features F, in O(np²) a step."""
    (n, p), g = F.shape, len(programme.totals)
    if sparse.issparse(F):
        columns = sparse.vstack([sparse.csr_array(programme.members, dtype=float), F.T], "csr")
    else:
        columns = np.empty((g + p, n))
        columns[:g], columns[g:] = programme.members, F.T
    penalised, totals = np.arange(g + p) >= g, np.append(programme.totals, np.zeros(p))

    def linearise(D: np.ndarray, beta: np.ndarray, _: np.ndarray, plane: np.ndarray) -> Newton:
        solve = normal_solver(columns, 1 / D, penalised)

        def newton(r: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            d_plane = solve(columns @ (beta + r / D) - penalised * plane - totals)
            d_scores = d_plane @ columns
            return (r - d_scores) / D, d_scores, d_plane

        return newton

    beta, plane, inverse_D = _follow_path(programme, linearise, np.zeros(g + p), tolerance)
    free = np.flatnonzero(inverse_D)
    some, weights = columns[:, free], inverse_D[free]
    # Putting rows on their bounds broke w = Σβφ and the totals. Move the free rows to suit.
    with contextlib.suppress(np.linalg.LinAlgError):
        solve = normal_solver(some, weights, penalised)
        for _ in range(_REFINEMENTS):
            d_plane = solve(columns @ beta - penalised * plane - totals)
            beta[free] = programme.clipped(beta[free] - weights * (d_plane @ some), free)
            plane = plane + d_plane
    return beta, plane[g:], plane[:g]


def dual_side(programme: Programme) -> np.ndarray:
    """β from the Gram matrix, in O(n³) a step."""
    K = programme.space.gram()
    return _in_beta(programme, K.dot, lambda D: cholesky_solver(K.copy(), D))


def dual_side_by_cg(programme: Programme) -> np.ndarray:
    """The same for features too many to factorise, with each step by conjugate gradients."""
    space = programme.space

    def times(beta: np.ndarray) -> np.ndarray:
        return space.scores(space.combine(beta))

    def solver(D: np.ndarray) -> Solver:
        diagonal = D + space.squared_lengths
        return lambda right: conjugate_gradients(
            lambda x: times(x) + D * x,
            right,
            _CG_REDUCTION,
            _MAX_CG_PRODUCTS,
            lambda r: r / diagonal,
        )[0]

    return _in_beta(programme, times, solver)


def _in_beta(
    programme: Programme,
    times: Callable[[np.ndarray], np.ndarray],
    solver: Callable[[np.ndarray], Solver],
) -> np.ndarray:
    """The dual side, given products with K and a solver of K + D for each diagonal D."""
    members = programme.members.astype(float)

    def linearise(D: np.ndarray, beta: np.ndarray, scores: np.ndarray, _: Any) -> Newton:
        solve = solver(D)
        response = np.reshape([solve(group) for group in members], members.shape).T
        drift = scores - times(beta)
        to_biases = np.linalg.inv(members @ response)

        def newton(r: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
            d_beta = solve(r + drift)
            d_beta -= response @ (to_biases @ (members @ (beta + d_beta) - programme.totals))
            return d_beta, r - D * d_beta, 0.0

        return newton

    return _follow_path(programme, linearise, np.zeros(0), TOLERANCE)[0]


def _follow_path(
    programme: Programme,
    linearise: Callable[..., Newton],
    plane: np.ndarray,
    tolerance: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """β, with each row on the bound that it is converging to; the plane; and 1/D for free rows."""
    width, near = programme.upper - programme.lower, programme.near_bound
    sign = programme.signs.astype(float)
    scores = np.zeros(len(sign))
    # The first row of each pairs α with the surplus, and the second width − α with ξ.
    duals, slacks = np.array([width, width]) / 2, np.ones((2, len(sign)))

    def aiming_at(products: np.ndarray) -> tuple[float, np.ndarray, np.ndarray, np.ndarray, Any]:
        """The Newton direction to these products of each dual with its slack, after its length."""
        aim = products / duals
        d_beta, d_scores, d_plane = newton(programme.targets - scores + sign * (aim[0] - aim[1]))
        d_duals = _OPPOSED * (sign * d_beta)
        relative = d_duals / duals
        d_slacks = aim - slacks - slacks * relative
        length = 1 / max(1, -_BOUNDARY_FACTOR * min(relative.min(), (d_slacks / slacks).min()))
        return length, d_duals, d_slacks, d_scores, d_plane

    for _ in range(MAX_STEPS):
        progress.step()
        gap = np.vdot(duals, slacks)
        if gap <= tolerance * duals[0].sum():
            break
        ratio = slacks / duals
        try:
            newton = linearise(ratio[0] + ratio[1], near + sign * duals[0], scores, plane)
        except np.linalg.LinAlgError:
            break  # the digits have run out, and the active set carries on from here
        length, d_duals, d_slacks = aiming_at(np.zeros_like(duals))[:3]  # the predictor
        # Mehrotra's rule: cut μ by the cube of the predictor's reduction in the gap.
        reached = np.vdot(duals + length * d_duals, slacks + length * d_slacks)
        mu = (reached / gap) ** 3 * gap / duals.size
        length, d_duals, d_slacks, d_scores, d_plane = aiming_at(mu - length * d_duals * d_slacks)
        duals, slacks = duals + length * d_duals, slacks + length * d_slacks
        scores, plane = scores + length * d_scores, plane + length * d_plane
    alpha, room = duals
    at_near = alpha < slacks[0] * np.minimum(width, alpha.max())
    at_far = (room < slacks[1] * width) & (room < alpha)
    far = np.where(sign > 0, programme.upper, programme.lower)
    beta = np.where(at_near, near, np.where(at_far, far, near + sign * alpha))
    return beta, plane, np.where(at_near | at_far, 0, 1 / (slacks / duals).sum(axis=0))
