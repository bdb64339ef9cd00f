"""Parzen density estimation."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

from cvxsvm._base import limits
from cvxsvm._base.validation import Names, as_matrix, as_positive, column_names


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Density:
    """The estimate p(x) = φ(x)ᵀμ / (2πh²)^(d/2), where μ = (1/n) Σ φ(xᵢ), made by ``density``.

    Attributes:
        bandwidth: h.
    """

    bandwidth: float
    _X: np.ndarray
    _names: Names = None

    def pdf(self, X: Any) -> np.ndarray:
        """p(x) for each row."""
        d, h = self._X.shape[1], self.bandwidth
        X = as_matrix(X, "X", columns=d, names=self._names)
        limits.DENSE.check(len(X) * len(self._X), "The kernel matrix")
        # φ(x)ᵀμ is the mean of k(x, xᵢ). It is taken in logarithms, as either factor can overflow.
        log_kernel = -cdist(X, self._X, "sqeuclidean") / (2 * h**2)
        log_inner = logsumexp(log_kernel, axis=1) - math.log(len(self._X))
        return np.exp(log_inner - d / 2 * math.log(2 * math.pi * h**2))

    def __repr__(self) -> str:
        return f"Density(bandwidth={self.bandwidth:g})"


def density(X: Any, *, bandwidth: float = 1.0) -> Density:
    """The mean of a Gaussian of width h = ``bandwidth`` around each row.

    With the RBF kernel of γ = 1/2h², that is an inner product with the mean feature vector.
    """
    return Density(
        bandwidth=as_positive(bandwidth, "bandwidth"), _X=as_matrix(X, "X"), _names=column_names(X)
    )
