"""Kernels k(x, x′) = φ(x)ᵀφ(x′), their algebra, and Mercer's condition (theorem 13)."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from scipy.linalg import lapack
from scipy.spatial.distance import cdist

from cvxsvm import limits
from cvxsvm.errors import InputError, InvalidKernelError
from cvxsvm.features.rank import KERNEL_ROUNDING, negligible
from cvxsvm.validation import as_count, as_matrix, as_positive

__all__ = ["RBF", "Kernel", "Linear", "MercerCheck", "Polynomial", "check_mercer"]


class Kernel:
    """The base of the built-in kernels. ``k(X, Z)`` is the matrix of k(xᵢ, zⱼ).

    ``k + l`` and ``k * l`` are kernels again, where ``l`` is a kernel, any callable of two
    tables, or a positive number.
    """

    def __call__(self, X: Any, Z: Any) -> np.ndarray:
        same = X is Z
        X = as_matrix(X, "X")
        Z = X if same else as_matrix(Z, "Z", columns=X.shape[1])
        limits.GRAM.check(math.isqrt(len(X) * len(Z)), "The kernel matrix")
        return self._matrix(X, Z)

    def _matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def __add__(self, other: Any) -> "Kernel":
        return _Sum(self, _operand(other))

    def __mul__(self, other: Any) -> "Kernel":
        return _Product(self, _operand(other))

    __radd__ = __add__
    __rmul__ = __mul__


@dataclass(frozen=True)
class Linear(Kernel):
    """k(x, x′) = xᵀx′."""

    def _matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return X @ Z.T

    def features(self, X: Any) -> np.ndarray:
        """φ(x) = x for each row."""
        return as_matrix(X, "X")


@dataclass(frozen=True)
class Polynomial(Kernel):
    """k(x, x′) = (γ xᵀx′ + c)ᵖ, with p = ``degree``, γ = ``gamma`` > 0 and c = ``coef0`` ≥ 0."""

    degree: int
    gamma: float = 1
    coef0: float = 1

    def __post_init__(self) -> None:
        as_count(self.degree, "degree")
        as_positive(self.gamma, "gamma")
        as_positive(self.coef0, "coef0", zero=True)

    def _matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):  # an overflow is reported with its position later
            return (float(self.gamma) * (X @ Z.T) + float(self.coef0)) ** self.degree

    def features(self, X: Any) -> np.ndarray:
        """φ(x) for each row: the monomials of (√c, √γ x) of degree p, each times √multinomial."""
        X = as_matrix(X, "X")
        limits.DENSE.check(len(X) * self._n_features(X.shape[1]), "The polynomial feature map")
        base = math.sqrt(self.gamma) * X
        if self.coef0:
            base = np.column_stack([np.full(len(X), math.sqrt(self.coef0)), base])
        columns = []
        for factors in combinations_with_replacement(range(base.shape[1]), self.degree):
            repeats = math.prod(map(math.factorial, Counter(factors).values()))
            multinomial = math.factorial(self.degree) // repeats
            columns.append(math.sqrt(multinomial) * base[:, factors].prod(axis=1))
        return np.column_stack(columns)

    def _n_features(self, d: int) -> int:
        return math.comb(d + bool(self.coef0) + self.degree - 1, self.degree)


@dataclass(frozen=True)
class RBF(Kernel):
    """k(x, x′) = exp(−γ‖x − x′‖²), with γ = ``gamma`` > 0."""

    gamma: float

    def __post_init__(self) -> None:
        as_positive(self.gamma, "gamma")

    def _matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        centre = Z.mean(axis=0)
        left = X - centre
        right = left if X is Z else Z - centre
        left_norms, right_norms = (np.einsum("ij,ij->i", M, M) for M in (left, right))
        gamma = float(self.gamma)
        if gamma * max(left_norms.max(), right_norms.max()) > 16:
            return np.exp(-gamma * cdist(X, Z, "sqeuclidean"))  # the expansion would lose digits
        K = left @ right.T
        for start in range(0, len(K), 32):  # in blocks that stay in the cache
            block = K[start : start + 32]
            block -= np.add.outer(left_norms[start : start + 32] / 2, right_norms / 2)
            np.exp(2 * gamma * block, out=block)
        if X is Z:
            np.fill_diagonal(K, 1)
        return K


@dataclass(frozen=True)
class _Constant(Kernel):
    value: float

    def _matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return np.full((len(X), len(Z)), self.value)

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class _Sum(Kernel):
    left: Callable[..., Any]
    right: Callable[..., Any]

    def _matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return evaluate(self.left, X, Z) + evaluate(self.right, X, Z)

    def __repr__(self) -> str:
        return f"({self.left!r} + {self.right!r})"


@dataclass(frozen=True)
class _Product(Kernel):
    left: Callable[..., Any]
    right: Callable[..., Any]

    def _matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return evaluate(self.left, X, Z) * evaluate(self.right, X, Z)

    def __repr__(self) -> str:
        return f"{self.left!r} * {self.right!r}"


def _operand(value: Any) -> Callable[..., Any]:
    return value if callable(value) else _Constant(as_positive(value, "A constant in a kernel"))


def is_built_in(kernel: Any) -> bool:
    """Whether theorem 13 vouches for the kernel. Such a kernel needs only inner products."""
    if isinstance(kernel, _Sum | _Product):
        return is_built_in(kernel.left) and is_built_in(kernel.right)
    return type(kernel) in (Linear, Polynomial, RBF, _Constant)


def separates_all(kernel: Any) -> bool:
    """Whether the kernel is known to separate any labelling of distinct points, as RBF does."""
    if isinstance(kernel, _Sum | _Product) and is_built_in(kernel):
        parts = [part for part in (kernel.left, kernel.right) if not isinstance(part, _Constant)]
        return (any if isinstance(kernel, _Sum) else all)(map(separates_all, parts))
    return type(kernel) is RBF


def evaluate(kernel: Callable[..., Any], X: np.ndarray, Z: np.ndarray) -> np.ndarray:
    """``kernel(X, Z)``, checked to be a finite matrix with one entry for each pair of rows."""
    try:
        K = kernel(X, Z)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(
            "kernel must be a callable k(X, Z) from two tables of rows to a matrix, such as "
            f"RBF(1.0), but {kernel!r} failed: {error}"
        ) from error
    if np.shape(K) != (len(X), len(Z)):
        raise InputError(
            f"kernel(X, Z) must return a {len(X)} × {len(Z)} matrix, one entry for each pair of "
            f"rows, but returned shape {np.shape(K)}."
        )
    return K if is_built_in(kernel) and K.max() < 1e150 else as_matrix(K, "kernel(X, Z)")


@dataclass(frozen=True, eq=False, kw_only=True)
class MercerCheck:
    """Whether a Gram matrix K is symmetric and positive semidefinite, to within rounding.

    Attributes:
        valid: Whether it is.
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

    A failure proves that k is no kernel. A pass speaks for these points only.
    """
    try:
        require_mercer(_gram(kernel, as_matrix(X, "X")))
    except InvalidKernelError as error:
        return MercerCheck(valid=False, witness=error.witness, reason=str(error))
    reason = "The Gram matrix is symmetric and positive semidefinite."
    return MercerCheck(valid=True, witness=None, reason=reason)


def gram_matrix(kernel: Callable[..., Any] | str, X: np.ndarray) -> np.ndarray:
    """The Gram matrix of the rows of X, refused unless it is valid."""
    K = _gram(kernel, X)
    if is_built_in(kernel):
        return K
    require_mercer(K)
    return (K + K.T) / 2


def require_mercer(K: np.ndarray) -> None:
    tolerance = negligible(np.linalg.norm(K), max(len(K), KERNEL_ROUNDING))
    remedy = "so this is no SVM. Use a valid kernel or, if this is rounding, centred float64 data."
    asymmetry = np.abs(K - K.T)
    if asymmetry.max() > tolerance:
        i, j = np.unravel_index(asymmetry.argmax(), K.shape)
        raise InvalidKernelError(
            f"The Gram matrix is not symmetric: K[{i}, {j}] = {K[i, j]} "
            f"but K[{j}, {i}] = {K[j, i]}, {remedy}"
        )
    _, failed = lapack.dpotrf(K + tolerance * np.eye(len(K)))
    if failed:  # Cholesky is the quick test, and the spectrum gives the witness
        values, vectors = np.linalg.eigh(K)
        if values[0] < -tolerance:
            raise InvalidKernelError(
                "The Gram matrix is not positive semidefinite: it has the eigenvalue "
                f"{values[0]:.4g}, {remedy}",
                vectors[:, 0],
            )


def _gram(kernel: Any, X: np.ndarray) -> np.ndarray:
    limits.GRAM.check(len(X), "The Gram matrix")
    if not (isinstance(kernel, str) and kernel == "precomputed"):
        return evaluate(kernel, X, X)
    if X.shape[0] != X.shape[1]:
        raise InputError(f"A precomputed Gram matrix must be square, but X has shape {X.shape}.")
    return X
