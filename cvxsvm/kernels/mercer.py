"""From a kernel to a valid Gram matrix, by Mercer's condition (theorem 13)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import lapack

from cvxsvm._base import limits
from cvxsvm._base.errors import InputError, InvalidKernelError
from cvxsvm._base.text import Printable
from cvxsvm._base.validation import as_matrix, precision_of
from cvxsvm.kernels import products
from cvxsvm.kernels.algebra import TWO_TABLES, called, diagonal, evaluate, is_built_in, parts
from cvxsvm.kernels.rank import EPS, gram_roundoff

# A kernel may round differently on a few rows than on all, but not by this share of its values.
_SAME_VALUE = 1e-3
# The rows that are tested when the Gram matrix is not held, which takes about a second.
_SAMPLE = 3000


@dataclass(frozen=True, eq=False, kw_only=True)
class MercerCheck(Printable):
    """Whether a Gram matrix K is symmetric and positive semidefinite, to within rounding.

    Attributes:
        valid: Whether it is. The check itself is true or false accordingly.
        witness: A unit vector v with vᵀKv < 0. None if K is valid or the fault is asymmetry.
        reason: The verdict as a sentence.
    """

    valid: bool
    witness: np.ndarray | None
    reason: str

    def __bool__(self) -> bool:
        return self.valid


def check_mercer(kernel: Callable[..., Any] | str, X: Any) -> MercerCheck:
    """Test K = Kᵀ and vᵀKv ≥ 0 for Kᵢⱼ = k(xᵢ, xⱼ). With ``"precomputed"``, ``X`` is K.

    Rounding is judged at the precision that K comes in. A failure proves that k is no kernel.
    A pass speaks for these points only.
    """
    table = as_matrix(X, "X", gram=is_precomputed(kernel))
    try:
        _semidefinite(*_unchecked(kernel, table, precision_of(X)))
    except InvalidKernelError as error:
        return MercerCheck(valid=False, witness=error.witness, reason=str(error))
    reason = "The Gram matrix is symmetric and positive semidefinite."
    return MercerCheck(valid=True, witness=None, reason=reason)


def is_precomputed(kernel: Any) -> bool:
    """Whether X is the Gram matrix. Any other name of a kernel is refused."""
    if isinstance(kernel, str) and kernel != "precomputed":
        raise InputError(
            f"kernel must be a callable k(X, Z) or 'precomputed', not {kernel!r}. Use "
            "cvxsvm.kernels.RBF(gamma) or cvxsvm.kernels.Polynomial(degree). Leave the kernel out "
            "for a linear one. Only CertifiedSVC takes scikit-learn's names."
        )
    return isinstance(kernel, str)


def gram_matrix(
    kernel: Callable[..., Any] | str, X: np.ndarray, precision: float = EPS
) -> np.ndarray:
    """The Gram matrix of the rows of X, refused unless it is valid.

    One that came in float32 may be valid only to that precision. It then becomes the nearest matrix
    that is valid in float64, as no other has an optimum to certify.
    """
    K, precision = _unchecked(kernel, X, precision)
    return K if is_built_in(kernel) else _semidefinite(K, precision)


def precision_on_a_sample(kernel: Callable[..., Any], X: np.ndarray) -> float:
    """Test Mercer's condition on rows spread evenly through X, and give the kernel's precision."""
    extremes = np.argsort(diagonal(kernel, X))[[0, -1]]  # where a fault is likeliest to show
    rows = np.union1d(np.arange(0, len(X), 1 + len(X) // _SAMPLE), extremes)
    K, precision = _unchecked(kernel, X[rows], EPS)
    _semidefinite(K, precision)
    return precision


def _unchecked(kernel: Any, X: np.ndarray, precision: float) -> tuple[np.ndarray, float]:
    """K, and the precision that it came in."""
    limits.GRAM.check(X.shape[0], "The Gram matrix")
    if is_precomputed(kernel):
        if X.shape[0] != X.shape[1]:
            raise InputError(f"A precomputed Gram matrix must be square, but X is {X.shape}.")
        return X, precision
    if is_built_in(kernel):
        return products.matrix(kernel, X, X), EPS
    K = evaluate(kernel, X, X)
    # A function of two vectors can return a square matrix by broadcasting, so try other shapes.
    rows = [int(K.diagonal().argmax()), -1, 0][: 3 if len(X) == 2 else 2]
    across, down = evaluate(kernel, X[rows], X), evaluate(kernel, X, X[rows])
    change = max(np.abs(across - K[rows]).max(), np.abs(down - K[:, rows]).max())
    if change > _SAME_VALUE * max(K.max(), -K.min()):
        raise InputError(
            f"{TWO_TABLES}, but its value for a pair of rows changes with the other rows. "
            "Compute anything that depends on the data, such as γ, beforehand."
        )
    return K, max(precision_of(called(part, X[:2], X[:2])) for part in parts(kernel))


def _semidefinite(K: np.ndarray, precision: float) -> np.ndarray:
    size = float(np.linalg.norm(K))
    in_float64, tolerance = gram_roundoff(size, len(K)), gram_roundoff(size, len(K), precision)
    remedy = "so this is no SVM. Use a valid kernel or, if this is rounding, centred float64 data."
    work = K - K.T
    if work.max() > tolerance:
        i, j = np.unravel_index(work.argmax(), K.shape)
        raise InvalidKernelError(
            f"The Gram matrix is not symmetric: K[{i}, {j}] = {K[i, j]} "
            f"but K[{j}, {i}] = {K[j, i]}, {remedy}"
        )
    K = (K + K.T) / 2 if work.any() else K
    work[:] = K
    np.fill_diagonal(work, K.diagonal() + in_float64)
    if not lapack.dpotrf(work.T, overwrite_a=True, clean=False)[1]:  # Cholesky is the quick test
        return K
    values, vectors = np.linalg.eigh(K)
    if values[0] < -tolerance:
        raise InvalidKernelError(
            "The Gram matrix is not positive semidefinite: it has the eigenvalue "
            f"{values[0]:.4g}, {remedy}",
            vectors[:, 0],
        )
    excess = vectors[:, values < -in_float64] * np.sqrt(-values[values < -in_float64])
    return K + excess @ excess.T
