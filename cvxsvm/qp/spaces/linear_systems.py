"""Positive definite systems in floats: by Cholesky, or by conjugate gradients if too large."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import linalg, sparse

from cvxsvm._base import progress
from cvxsvm.kernels.rank import negligible
from cvxsvm.qp.spaces.protocol import Solver

# One pass of conjugate gradients cuts a KKT residual by this factor. Refinement does the rest.
_CG_REDUCTION = 1e-3
# A normal matrix is summed over bands of this many entries, which fit in a cache.
_BAND_ENTRIES = 2**16
# A band has at least this many rows for each feature, or adding up the bands would dominate.
_MIN_BAND_ASPECT = 4


def normal_solver(columns: Any, weights: np.ndarray, penalty: np.ndarray) -> Solver:
    """A solver for Σ weight·φφᵀ + diag(penalty), where the φ are these columns."""
    roots, (p, n) = np.sqrt(weights), columns.shape
    if sparse.issparse(columns):
        scaled = columns * roots
        return cholesky_solver((scaled @ scaled.T).toarray(), penalty)
    matrix, step = np.zeros((p, p)), max(_BAND_ENTRIES // p, _MIN_BAND_ASPECT * p)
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


def kkt_by_cg(
    times: Callable[[np.ndarray], np.ndarray],
    members: np.ndarray,
    residual: np.ndarray,
    most: int,
    precondition: Solver = np.asarray,
) -> np.ndarray:
    """The γ of a ``KKTSolver``. ``times`` is the product with K on the rows of ``with_anchors``."""
    members = members[:, : len(residual)].astype(float)

    def product(gamma: np.ndarray) -> np.ndarray:
        scores = times(np.append(gamma, -members @ gamma))
        return scores[: len(gamma)] - scores[len(gamma) :] @ members

    return conjugate_gradients(product, residual, _CG_REDUCTION, most, precondition)[0]


def conjugate_gradients(
    product: Callable[[np.ndarray], np.ndarray],
    right: np.ndarray,
    reduction: float,
    most: int,
    precondition: Solver = np.asarray,
) -> tuple[np.ndarray, int]:
    """An x with ‖product(x) − right‖ cut by that factor, and how many products it took.

    It stops after ``most`` products, or if the matrix proves to be singular. The residual is
    measured in the preconditioner's norm.
    """
    x, residual, direction = np.zeros_like(right), right.copy(), precondition(right)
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
        guess = precondition(residual)
        size, before = residual @ guess, size
        direction = guess + size / before * direction
    return x, count
