"""Mehrotra's interior-point method, which finds nearly the right active set in about 20 steps.

With scores f = wᵀφ + b and β = yα, it follows these conditions as μ falls to zero:

    w = Σ βᵢφᵢ,   Σ βᵢ = 0,   yf − 1 = surplus − ξ,   α·surplus = μ,   (cost − α)·ξ = μ.

Each step solves Δf + DΔβ = r for a diagonal D: in p + 1 unknowns on the primal side, or in n
unknowns on the dual side.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import linalg

from cvxsvm.features.rank import negligible

MAX_STEPS = 100
TOLERANCE = 1e-12

# From r to (Δβ, Δf, Δplane), where the plane is (w, b) on the primal side and unused on the dual.
Newton = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray, Any]]


def primal_side(
    F: np.ndarray, y: np.ndarray, cost: np.ndarray, bias: bool, tolerance: float = TOLERANCE
) -> tuple[np.ndarray, np.ndarray]:
    """α and the plane (w, b) from the features, in O(np²) a step."""
    n, p = F.shape
    columns = np.empty((p + 1, n))
    columns[:p], columns[p] = F.T, bias
    penalised = np.append(np.ones(p), not bias)

    def linearise(D: np.ndarray, beta: np.ndarray, _: np.ndarray, plane: np.ndarray) -> Newton:
        scaled = columns / np.sqrt(D)
        solve = _cholesky(scaled @ scaled.T, penalised)

        def newton(r: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            d_plane = solve(columns @ (beta + r / D) - penalised * plane)
            d_scores = d_plane @ columns
            return (r - d_scores) / D, d_scores, d_plane

        return newton

    return _follow_path(linearise, np.zeros(p + 1), y, cost, tolerance)


def dual_side(
    K: np.ndarray, y: np.ndarray, cost: np.ndarray, bias: bool, tolerance: float = TOLERANCE
) -> np.ndarray:
    """α from the Gram matrix, in O(n³) a step."""

    def linearise(D: np.ndarray, beta: np.ndarray, scores: np.ndarray, _: Any) -> Newton:
        solve = _cholesky(K.copy(), D)
        drift, response = scores - K @ beta, solve(np.ones(len(y)))

        def newton(r: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
            d_beta = solve(r + drift)
            if bias:
                d_beta -= response * (beta.sum() + d_beta.sum()) / response.sum()
            return d_beta, r - D * d_beta, 0.0

        return newton

    return _follow_path(linearise, np.zeros(0), y, cost, tolerance)[0]


def _follow_path(
    linearise: Callable[..., Newton],
    plane: np.ndarray,
    y: np.ndarray,
    cost: np.ndarray,
    tolerance: float,
) -> tuple[np.ndarray, np.ndarray]:
    # Complementary pairs share a row: α with the surplus, and cost − α with ξ.
    duals, slacks, scores = np.array([cost, cost]) / 2, np.ones((2, len(y))), np.zeros(len(y))
    for _ in range(MAX_STEPS):
        gap = np.vdot(duals, slacks)
        if gap <= tolerance * duals[0].sum():
            break
        ratio = slacks / duals
        try:
            newton = linearise(ratio[0] + ratio[1], y * duals[0], scores, plane)
        except np.linalg.LinAlgError:
            break  # the digits have run out, and the active set carries on from here
        aim = np.zeros_like(duals)  # the predictor aims at μ = 0, and the corrector at the path
        for predicting in (True, False):
            d_beta, d_scores, d_plane = newton(y * (1 + aim[0] - aim[1]) - scores)
            d_duals = np.outer([1, -1], y * d_beta)
            d_slacks = aim - slacks - ratio * d_duals
            step = 1 / max(1, -1.005 * min((d_duals / duals).min(), (d_slacks / slacks).min()))
            if predicting:
                shrink = np.vdot(duals + step * d_duals, slacks + step * d_slacks) / gap
                aim = (shrink**3 * gap / duals.size - step * d_duals * d_slacks) / duals
        duals += step * d_duals
        slacks += step * d_slacks
        scores += step * d_scores
        plane = plane + step * d_plane
    alpha, room = duals
    at_zero = alpha < slacks[0] * np.minimum(cost, alpha.max())
    at_cost = room < slacks[1] * cost
    return np.where(at_zero, 0, np.where(at_cost & (room < alpha), cost, alpha)), plane


def _cholesky(matrix: np.ndarray, diagonal: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """A solver for matrix + diag(diagonal), which overwrites the matrix."""
    np.fill_diagonal(matrix, diagonal + matrix.diagonal() * (1 + negligible(1, len(matrix))))
    factor = linalg.cho_factor(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    return lambda right: linalg.cho_solve(factor, right, check_finite=False)
