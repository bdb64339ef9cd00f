"""Kernel matrices of many rows, a tile at a time, so that no more than a tile is ever held."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from cvxsvm._base import process, progress
from cvxsvm.kernels.algebra import evaluate, is_built_in

# A tile has about this many entries, which amortises a call and still fits a cache.
_TILE = 2**16
_WIDEST = 1024  # the most columns in a tile
# Starting threads costs more than they save on fewer entries than this.
_MIN_SHARED = 2**20


def times(kernel: Callable[..., Any], X: Any, Z: Any, beta: np.ndarray) -> np.ndarray:
    """k(X, Z) @ β."""
    product = np.zeros(X.shape[0])

    def fill(rows: slice) -> None:
        for columns in _slices(Z.shape[0], _WIDEST):
            product[rows] += evaluate(kernel, X[rows], Z[columns]) @ beta[columns]

    _for_each_band(kernel, fill, X.shape[0], Z.shape[0])
    return product


def matrix(kernel: Callable[..., Any], X: Any, Z: Any) -> np.ndarray:
    """k(X, Z). If Z is X, each pair is evaluated once, and the result is exactly symmetric."""
    K = np.empty((X.shape[0], Z.shape[0]))

    def fill(rows: slice) -> None:
        band = X[rows]
        for columns in _slices(rows.start if Z is X else Z.shape[0], _WIDEST):
            K[rows, columns] = tile = evaluate(kernel, band, Z[columns])
            if Z is X:
                K[columns, rows] = tile.T
        if Z is X:
            K[rows, rows] = evaluate(kernel, band, band)

    _for_each_band(kernel, fill, *K.shape)
    return K


def _slices(length: int, step: int) -> Iterator[slice]:
    return (slice(start, min(start + step, length)) for start in range(0, length, step))


def _for_each_band(kernel: Any, fill: Callable[[slice], None], height: int, width: int) -> None:
    """NumPy's exp uses one core, so a built-in kernel's bands share out those that BLAS has."""
    bands = list(_slices(height, _TILE // max(min(width, _WIDEST), 1)))
    if height * width < _MIN_SHARED or not is_built_in(kernel):
        for band in bands:
            progress.step()
            fill(band)
        return
    with process.one_blas_thread() as cores, ThreadPoolExecutor(cores) as pool:
        try:
            for _ in pool.map(fill, bands):
                progress.step()
        finally:
            pool.shutdown(cancel_futures=True)
