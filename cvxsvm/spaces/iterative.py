"""Conjugate gradients, for systems too large to factorise."""

from collections.abc import Callable

import numpy as np

from cvxsvm import progress


def conjugate_gradients(
    product: Callable[[np.ndarray], np.ndarray], right: np.ndarray, reduction: float, most: int
) -> tuple[np.ndarray, int]:
    """An x with ‖product(x) − right‖ cut by that factor, or the last within ``most`` products.

    The count of products comes with it. It stops if the matrix proves to be singular.
    """
    x, residual, direction = np.zeros_like(right), right.copy(), right.copy()
    size = residual @ residual
    enough, count = reduction**2 * size, 0
    while size > enough and count < most:
        progress.step()
        image, count = product(direction), count + 1
        curvature = direction @ image
        if not curvature > 0:
            break
        x += size / curvature * direction
        residual -= size / curvature * image
        size, before = residual @ residual, size
        direction = residual + size / before * direction
    return x, count
