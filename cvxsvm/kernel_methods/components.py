"""Kernel principal component analysis."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm import kernels
from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import Names, as_count, as_matrix, column_names, frozen
from cvxsvm.kernels.algebra import evaluate
from cvxsvm.kernels.mercer import gram_matrix
from cvxsvm.kernels.rank import negligible

_LINEAR = kernels.Linear()


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Components:
    """Unit directions vⱼ = Σᵢ βᵢⱼ φ(xᵢ) of greatest variance, found by ``pca``.

    Attributes:
        variances: The variance of the training features along each direction, dividing by n.
        coefficients: β, with a row for each sample and a column for each direction.
    """

    variances: np.ndarray
    coefficients: np.ndarray
    _kernel: Callable[..., Any]
    _X: np.ndarray
    _mean: np.ndarray
    _names: Names = None

    def transform(self, X: Any) -> np.ndarray:
        """vⱼᵀ(φ(x) − the mean of φ), for each row and direction."""
        X = as_matrix(X, "X", columns=self._X.shape[1], names=self._names)
        K = evaluate(self._kernel, X, self._X)
        return (K - self._mean) @ self.coefficients

    def __repr__(self) -> str:
        return f"Components(variances={self.variances})"


def pca(X: Any, *, kernel: Callable[..., Any] = _LINEAR, components: int = 2) -> Components:
    """Principal components of φ(x), from the centred Gram matrix: HKH u = λu and β = u/√λ.

    Here H = I − 11ᵀ/n. Each direction is signed so that its largest coefficient is positive.
    """
    names, X, count = column_names(X), as_matrix(X, "X"), as_count(components, "components")
    K, n = gram_matrix(kernel, X), len(X)
    mean = K.mean(axis=0)
    centred = K - mean - mean[:, None] + mean.mean()
    values, vectors = np.linalg.eigh(centred)
    values, vectors = values[-count:], vectors[:, -count:]
    rank = np.count_nonzero(values > negligible(np.linalg.norm(K), n))
    if rank < count:
        raise InputError(
            f"components={count}, but the features vary in only {rank} directions beyond "
            "rounding. Ask for fewer, or centre the data."
        )
    beta = (vectors / np.sqrt(values))[:, ::-1]
    beta = (beta - beta.mean(axis=0)) * np.sign(beta[np.abs(beta).argmax(axis=0), range(count)])
    return Components(
        variances=frozen(values[::-1] / n),
        coefficients=frozen(beta),
        _kernel=kernel,
        _X=X,
        _mean=mean,
        _names=names,
    )
