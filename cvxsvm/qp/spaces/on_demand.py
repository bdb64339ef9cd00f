"""The space of a kernel whose values are computed as they are needed."""

from collections.abc import Callable
from typing import Any

import numpy as np

from cvxsvm._base import limits
from cvxsvm.kernels import products
from cvxsvm.kernels.algebra import diagonal
from cvxsvm.kernels.rank import EPS
from cvxsvm.qp.spaces.gram import Implicit
from cvxsvm.qp.spaces.protocol import ALL, Rows, Space

# Writing a value of K to new memory takes about this many times as long as computing it.
_COST_OF_HOLDING = 3


class KernelSpace(Implicit):
    """Kᵢⱼ = k(zᵢ, zⱼ). Once the values so far have cost as much as all of K, it holds K."""

    def __init__(self, kernel: Callable[..., Any], Z: Any, rounding: float = EPS) -> None:
        self.kernel, self.Z, self.rounding = kernel, Z, rounding
        self.squared_lengths = np.abs(diagonal(kernel, Z))
        self._held: np.ndarray | None = None
        self._computed = 0

    def inner(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        if self._holds_for(len(rows) * len(columns)):
            return self.gram()[rows].take(columns, axis=1)
        limits.GRAM.check(min(len(rows), len(columns)), "The Gram matrix of the free rows")
        some = self.Z[rows]
        return products.matrix(self.kernel, some, some if columns is rows else self.Z[columns])

    def gram(self) -> np.ndarray:
        """K, which it holds from then on."""
        if self._held is None:
            limits.GRAM.check(self.Z.shape[0], "The Gram matrix")
            self._held = products.matrix(self.kernel, self.Z, self.Z)
        return self._held

    def subset(self, rows: np.ndarray) -> Space:
        if self._held is not None or self._is_no_smaller(rows):
            return super().subset(rows)
        return KernelSpace(self.kernel, self.Z[rows], self.rounding)

    def hold(self) -> None:
        self.gram()

    def _times(self, beta: np.ndarray, rows: Rows) -> np.ndarray:
        used = np.flatnonzero(beta)
        if self._holds_for(len(used) * len(beta[rows])):
            return self._product(self.gram(), beta, rows)
        return products.times(
            self.kernel, self.Z if rows is ALL else self.Z[rows], self.Z[used], beta[used]
        )

    def _holds_for(self, values: int) -> bool:
        """Whether so many more values are to come from the whole of K."""
        n = len(self.squared_lengths)
        self._computed += values
        return self._held is not None or (
            n <= limits.HELD and self._computed > _COST_OF_HOLDING * n**2
        )
