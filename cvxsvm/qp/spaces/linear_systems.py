"""Positive definite systems in floats: by Cholesky, or by conjugate gradients if too large."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import linalg, sparse

from cvxsvm._base import progress
from cvxsvm.kernels.rank import negligible
from cvxsvm.qp.spaces.protocol import Solver

# Conjugate gradients cut the residual of a face by this much, in each pass of refinement.
_REDUCTION = 1e-3
# Features are weighted in bands of this many entries, which fit a cache, or this many rows each.
_BAND, _TALL = 2**16, 4


def normal_solver(columns: Any, weights: np.ndarray, penalty: np.ndarray) -> Solver:
    """A solver for Σ weight·φφᵀ + diag(penalty), where the φ are these columns."""
    roots, (p, n) = np.sqrt(weights), columns.shape
    if sparse.issparse(columns):
        scaled = columns * roots
        return cholesky_solver((scaled @ scaled.T).toarray(), penalty)
    matrix, step = np.zeros((p, p)), max(_BAND // p, _TALL * p)
    for start in range(0, n, step):
        scaled = columns[:, start : start + step] * roots[start : start + step]
        matrix += scaled @ scaled.T
    return cholesky_solver(matrix, penalty)


def cholesky_solver(matrix: np.ndarray, diagonal: np.ndarray) -> Solver:
    """A solver for matrix + diag(diagonal), which overwrites the matrix."""
    np.fill_diagonal(matrix, diagonal + matrix.diagonal() * (1 + negligible(1, len(matrix))))
    # LAPACK itself, as on a small programme SciPy's checks would be a quarter of the time.
    factor, failed = linalg.lapack.dpotrf(matrix.T, lower=True, overwrite_a=True, clean=False)
    if failed:
        raise np.linalg.LinAlgError
    return lambda right: linalg.lapack.dpotrs(factor, right, lower=True)[0] if right.size else right


def by_iteration(
    times: Callable[[np.ndarray], np.ndarray],
    members: np.ndarray,
    residual: np.ndarray,
    most: int,
    roughly: Solver = np.asarray,
) -> np.ndarray:
    """A face's γ, given K times a β on its rows and then its anchors, and each anchor's rows."""
    members = members[:, : len(residual)].astype(float)

    def product(gamma: np.ndarray) -> np.ndarray:
        scores = times(np.append(gamma, -members @ gamma))
        return scores[: len(gamma)] - scores[len(gamma) :] @ members

    return conjugate_gradients(product, residual, _REDUCTION, most, roughly)[0]


def conjugate_gradients(
    product: Callable[[np.ndarray], np.ndarray],
    right: np.ndarray,
    reduction: float,
    most: int,
    roughly: Solver = np.asarray,
) -> tuple[np.ndarray, int]:
    """An x with ‖product(x) − right‖ cut by that factor, or the last within ``most`` products.

    The count of products comes with it. It stops if the matrix proves to be singular. ``roughly``
    solves a similar system, as a preconditioner, and the residual is measured in its norm.
    """
    x, residual, direction = np.zeros_like(right), right.copy(), roughly(right)
    size = residual @ direction
    enough, count = reduction**2 * size, 0
    while size > enough and count < most:
        progress.step()
        image, count = product(direction), count + 1
        curvature = direction @ image
        if not curvature > 0:
            break
        x += size / curvature * direction
        residual -= size / curvature * image
        guess = roughly(residual)
        size, before = residual @ guess, size
        direction = guess + size / before * direction
    return x, count
