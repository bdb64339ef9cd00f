"""Kernels k(x, x′) = φ(x)ᵀφ(x′), and their algebra (theorem 13)."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from cvxsvm import limits
from cvxsvm.errors import InputError
from cvxsvm.validation import as_count, as_matrix, as_positive, unrounded

TWO_TABLES = "kernel must be a callable k(X, Z) from two tables of rows to a matrix, as RBF(1.0) is"
_WRAP = "For an f of two vectors, pass lambda X, Z: np.array([[f(x, z) for z in Z] for x in X])."

# Nearly the largest float64.
_LARGEST_COUNT = 1e300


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
        return Sum(self, _operand(other))

    def __mul__(self, other: Any) -> "Kernel":
        return Product(self, _operand(other))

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
        limits.DENSE.check(len(X) * n_monomials(self, X.shape[1]), "The polynomial feature map")
        base = math.sqrt(self.gamma) * X
        if self.coef0:
            base = np.column_stack([np.full(len(X), math.sqrt(self.coef0)), base])
        with np.errstate(over="ignore", invalid="ignore"):
            columns = [
                math.sqrt(count if count < _LARGEST_COUNT else math.inf) * base[:, factors].prod(1)
                for factors, count in monomials(base.shape[1], self.degree)
            ]
        features = np.column_stack(columns)
        if not np.abs(features).max() < math.sqrt(_LARGEST_COUNT):
            raise InputError(
                f"The features of {self!r} overflow float64. Lower the degree, or rescale X."
            )
        return features


def monomials(d: int, degree: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each product of that many of d factors, with its number of orders."""
    for factors in combinations_with_replacement(range(d), degree):
        repeats = math.prod(map(math.factorial, Counter(factors).values()))
        yield factors, math.factorial(degree) // repeats


def n_monomials(kernel: Polynomial, d: int) -> int:
    return math.comb(d + bool(kernel.coef0) + kernel.degree - 1, kernel.degree)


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
class Constant(Kernel):
    value: Any

    def _matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return np.full((len(X), len(Z)), float(self.value))

    def __repr__(self) -> str:
        return str(self.value)


@dataclass(frozen=True)
class Sum(Kernel):
    left: Callable[..., Any]
    right: Callable[..., Any]

    def _matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return evaluate(self.left, X, Z) + evaluate(self.right, X, Z)

    def __repr__(self) -> str:
        return f"({self.left!r} + {self.right!r})"


@dataclass(frozen=True)
class Product(Kernel):
    left: Callable[..., Any]
    right: Callable[..., Any]

    def _matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return evaluate(self.left, X, Z) * evaluate(self.right, X, Z)

    def __repr__(self) -> str:
        return f"{self.left!r} * {self.right!r}"


def _operand(value: Any) -> Callable[..., Any]:
    if callable(value):
        return value
    return Constant(unrounded(value, as_positive(value, "A constant in a kernel")))


def parts(kernel: Any) -> list[Any]:
    """The kernels that this one is summed and multiplied from."""
    return (
        parts(kernel.left) + parts(kernel.right) if isinstance(kernel, Sum | Product) else [kernel]
    )


def made_of(kernel: Any, *types: type) -> bool:
    """Whether it has no parts but constants and kernels of these very types."""
    return all(type(part) in (Constant, *types) for part in parts(kernel))


def is_built_in(kernel: Any) -> bool:
    """Whether theorem 13 vouches for the kernel. Such a kernel needs only inner products."""
    return made_of(kernel, Linear, Polynomial, RBF)


def separates_all(kernel: Any) -> bool:
    """Whether the kernel is known to separate any labelling of distinct points, as RBF does."""
    if isinstance(kernel, Sum | Product) and is_built_in(kernel):
        sides = [side for side in (kernel.left, kernel.right) if not isinstance(side, Constant)]
        return (any if isinstance(kernel, Sum) else all)(map(separates_all, sides))
    return type(kernel) is RBF


def evaluate(kernel: Callable[..., Any], X: np.ndarray, Z: np.ndarray) -> np.ndarray:
    """``kernel(X, Z)``, checked to be a finite matrix with one entry for each pair of rows."""
    K = called(kernel, X, Z)
    return K if is_built_in(kernel) and K.max() < 1e150 else as_matrix(K, "kernel(X, Z)", gram=True)


def called(kernel: Callable[..., Any], X: np.ndarray, Z: np.ndarray) -> Any:
    """``kernel(X, Z)`` in the type that it returns, with its shape checked."""
    try:
        K = kernel(X, Z)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"{TWO_TABLES}, but {kernel!r} failed: {error}. {_WRAP}") from error
    if np.shape(K) != (len(X), len(Z)):
        raise InputError(
            f"{TWO_TABLES}. On {len(X)} and {len(Z)} rows it must return a {len(X)} × {len(Z)} "
            f"matrix, but returned shape {np.shape(K)}. {_WRAP}"
        )
    return K
