"""Parzen density estimation."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm.kernels import RBF
from cvxsvm.validation import as_matrix, as_positive


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Density:
    """The estimate p(x) = φ(x)ᵀμ / (2πh²)^(d/2), where μ = (1/n) Σ φ(xᵢ), made by ``density``.

    Attributes:
        bandwidth: h.
    """

    bandwidth: float
    _X: np.ndarray

    def pdf(self, X: Any) -> np.ndarray:
        """p(x) for each row."""
        d, h = self._X.shape[1], self.bandwidth
        inner_with_mean = RBF(1 / (2 * h**2))(as_matrix(X, "X", columns=d), self._X).mean(axis=1)
        with np.errstate(divide="ignore"):  # in logarithms, as the constant alone can overflow
            return np.exp(np.log(inner_with_mean) - d / 2 * math.log(2 * math.pi * h**2))

    def __repr__(self) -> str:
        return f"Density(bandwidth={self.bandwidth:g})"


def density(X: Any, *, bandwidth: float = 1.0) -> Density:
    """The mean of a Gaussian of width h = ``bandwidth`` around each row.

    With the RBF kernel of γ = 1/2h², that is an inner product with the mean feature vector.
    """
    return Density(bandwidth=as_positive(bandwidth, "bandwidth"), _X=as_matrix(X, "X"))
