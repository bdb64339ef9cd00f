"""A change of each column's units, found on the training rows and applied to any."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cvxsvm._base.validation import as_matrix, dense


@dataclass(frozen=True, eq=False)
class Scaling:
    """x ↦ (x − centre)/scale. A constant column becomes exactly 0, and keeps its units."""

    centre: np.ndarray
    scale: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return (dense(X, "X") - self.centre) / self.scale

    @classmethod
    def standard(cls, X: np.ndarray) -> Self:
        """To mean 0 and variance 1."""
        X = as_matrix(X, "X")
        deviation = X.std(axis=0)
        varies = (np.ptp(X, axis=0) > 0) & (deviation > 0)
        return cls(np.where(varies, X.mean(axis=0), X[0]), np.where(varies, deviation, 1))

    @classmethod
    def to_unit_range(cls, X: np.ndarray) -> Self:
        """To the range from −1 to 1."""
        X = as_matrix(X, "X")
        low, high = X.min(axis=0), X.max(axis=0)
        return cls((low + high) / 2, np.where(high > low, (high - low) / 2, 1))
