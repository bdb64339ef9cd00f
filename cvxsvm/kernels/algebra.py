"""Kernels k(x, x′) = φ(x)ᵀφ(x′), and their algebra (theorem 13)."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from cvxsvm._base import limits
from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import as_count, as_matrix, as_positive, as_table, dense, unrounded

TWO_TABLES = "kernel must be a callable k(X, Z) from two tables of rows to a matrix, as RBF(1.0) is"
_WRAP = "For an f of two vectors, pass lambda X, Z: np.array([[f(x, z) for z in Z] for x in X])."

# Up to this many inputs, differences are as quick as the expansion ‖x‖² − 2xᵀz + ‖z‖².
_FEW_INPUTS = 4
# The expansion's error is about γ‖x‖² roundings, so it is used only while that is below this.
_SAFE_TO_EXPAND = 16
# In a sparse table, differences are taken in just the columns where γx² is past this.
HEAVY = 1000
# Any other kernel's diagonal is read off square blocks of this many rows.
_BAND = 128
# Nearly the largest float64.
_LARGEST_COUNT = 1e300


class Kernel:
    """The base of the built-in kernels. ``k(X, Z)`` is the matrix of k(xᵢ, zⱼ).

    ``k + l`` and ``k * l`` are kernels again, where ``l`` is a kernel, any callable of two
    tables, or a positive number.
    """

    def __call__(self, X: Any, Z: Any) -> np.ndarray:
        same = X is Z
        X = as_table(X, "X")
        Z = X if same else as_table(Z, "Z", columns=X.shape[1])
        limits.GRAM.check(math.isqrt(X.shape[0] * Z.shape[0]), "The kernel matrix")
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
        return dense(X @ Z.T)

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
        return self._of(dense(X @ Z.T))

    def _of(self, inner: np.ndarray) -> np.ndarray:
        """The kernel's values, in place of these inner products."""
        with np.errstate(over="ignore"):  # an overflow is reported with its position later
            inner *= float(self.gamma)
            inner += float(self.coef0)
            power = inner.copy()
            for bit in f"{self.degree:b}"[1:]:  # by squaring, as NumPy's ** is 20 times slower
                power *= power
                if bit == "1":
                    power *= inner
        return power

    def features(self, X: Any) -> np.ndarray:
        """φ(x) for each row: the monomials of (√c, √γ x) of degree p, each times √multinomial."""
        X = as_matrix(X, "X")
        limits.DENSE.check(len(X) * n_monomials(self, X.shape[1]), "The polynomial feature map")
        base = math.sqrt(self.gamma) * X
        if self.coef0:
            base = np.column_stack([np.full(len(X), math.sqrt(self.coef0)), base])
        with np.errstate(over="ignore", invalid="ignore"):
            products, roots = _float_monomials(base.shape[1], self.degree)
            features = roots * base[:, products[:, 0]]
            for factor in products.T[1:]:
                features *= base[:, factor]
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


@lru_cache(maxsize=1)  # prediction asks again for each block of rows
def _float_monomials(d: int, degree: int) -> tuple[np.ndarray, np.ndarray]:
    products, counts = zip(*monomials(d, degree), strict=True)
    roots = [math.sqrt(count) if count < _LARGEST_COUNT else math.inf for count in counts]
    return np.array(products), np.array(roots)


def n_monomials(kernel: Polynomial, d: int) -> int:
    return math.comb(d + bool(kernel.coef0) + kernel.degree - 1, kernel.degree)


@dataclass(frozen=True)
class RBF(Kernel):
    """k(x, x′) = exp(−γ‖x − x′‖²), with γ = ``gamma`` > 0."""

    gamma: float

    def __post_init__(self) -> None:
        as_positive(self.gamma, "gamma")

    def _matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        is_sparse = sparse.issparse(X) or sparse.issparse(Z)
        K = (_sparse_exponents if is_sparse else _exponents)(X, Z, float(self.gamma))
        if X is Z:
            np.fill_diagonal(K, 0)
        return np.exp(K, out=K)


def _exponents(X: np.ndarray, Z: np.ndarray, gamma: float) -> np.ndarray:
    """−γ‖x − z‖² for each pair of rows."""
    if X.shape[1] > _FEW_INPUTS:
        centre = Z.mean(axis=0)
        left = (X - centre) * math.sqrt(2 * gamma)
        right = left if X is Z else (Z - centre) * math.sqrt(2 * gamma)
        of_left, of_right = _squared_lengths(left) / 2, _squared_lengths(right) / 2
        if max(of_left.max(), of_right.max()) <= _SAFE_TO_EXPAND:
            if X is Z:  # in a form that is exactly symmetric
                K = left @ left.T
                return np.subtract(K, np.add.outer(of_left, of_left), out=K)
            # The norms go into the product, which spares three passes over the matrix.
            left = np.column_stack([left, -of_left, np.ones(len(left))])
            return left @ np.column_stack([right, np.ones(len(right)), -of_right]).T
    K = cdist(X, Z, "sqeuclidean")
    K *= -gamma
    return K


def _sparse_exponents(X: Any, Z: Any, gamma: float) -> np.ndarray:
    """The same by the expansion, but for any column whose entries are too large for it."""
    X, Z = sparse.csr_array(X), sparse.csr_array(Z)
    heavy = np.union1d(*(T.indices[gamma * T.data**2 > HEAVY] for T in (X, Z)))
    K = 0 if not heavy.size else _exponents(dense(X[:, heavy]), dense(Z[:, heavy]), gamma)
    X, Z = (
        sparse.csr_array((T.data * ~np.isin(T.indices, heavy), T.indices, T.indptr), T.shape)
        for T in (X, Z)
    )
    return K + gamma * (2 * dense(X @ Z.T) - np.add.outer(_squared_lengths(X), _squared_lengths(Z)))


def _squared_lengths(X: Any) -> np.ndarray:
    return X.power(2).sum(axis=1) if sparse.issparse(X) else np.einsum("ij,ij->i", X, X)


@dataclass(frozen=True)
class Indefinite:
    """(γxᵀx′ + c)ᵖ with c < 0, or with no degree tanh(γxᵀx′ + c): kernels on some data only."""

    gamma: float
    coef0: float
    degree: int | None

    def __call__(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        inner = self.gamma * X @ Z.T + self.coef0
        return np.tanh(inner) if self.degree is None else inner**self.degree


def libsvm_kernel(name: str, *, gamma: float, degree: int, coef0: float) -> Any:
    """One of LIBSVM's five kernels, as the ``kernel`` of an ``SVM``."""
    if name in ("linear", "precomputed"):
        return None if name == "linear" else name
    if name == "rbf":
        return RBF(gamma)
    if name == "sigmoid":
        return Indefinite(gamma, coef0, None)
    if name not in ("poly", "polynomial"):
        raise InputError(f"LIBSVM has no kernel {name!r}. Use linear, polynomial or rbf.")
    if coef0 >= 0 and degree > 0:
        return Polynomial(degree, gamma, coef0)
    return Indefinite(gamma, coef0, degree)


@dataclass(frozen=True)
class Constant(Kernel):
    value: Any

    def _matrix(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        return np.full((X.shape[0], Z.shape[0]), float(self.value))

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


def fold(kernel: Any, own: Callable[[Any], Any], plus: Any, times: Any) -> Any:
    """``own`` of each part, put together by ``plus`` and ``times`` as the kernel is."""
    if not isinstance(kernel, Sum | Product):
        return own(kernel)
    left, right = (fold(side, own, plus, times) for side in (kernel.left, kernel.right))
    return plus(left, right) if isinstance(kernel, Sum) else times(left, right)


def parts(kernel: Any) -> list[Any]:
    """The kernels that this one is summed and multiplied from."""
    return fold(kernel, lambda part: [part], list.__add__, list.__add__)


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


def diagonal(kernel: Any, X: Any) -> np.ndarray:
    """k(x, x) for each row."""
    if isinstance(kernel, Sum | Product):
        return fold(kernel, lambda part: diagonal(part, X), np.add, np.multiply)
    if type(kernel) is RBF:
        return np.ones(X.shape[0])
    if type(kernel) is Linear:
        return _squared_lengths(X)
    if type(kernel) is Polynomial:
        return kernel._of(_squared_lengths(X))
    bands = (X[start : start + _BAND] for start in range(0, X.shape[0], _BAND))
    return np.concatenate([evaluate(kernel, band, band).diagonal().copy() for band in bands])


def evaluate(kernel: Callable[..., Any], X: Any, Z: Any) -> np.ndarray:
    """``kernel(X, Z)`` on validated tables, checked to be finite and of the right shape."""
    if not is_built_in(kernel):
        same, X = X is Z, dense(X)
        return as_matrix(called(kernel, X, X if same else dense(Z)), "kernel(X, Z)", gram=True)
    assert isinstance(kernel, Kernel)
    K = kernel._matrix(X, Z)
    bounded = type(kernel) is RBF or K.max(initial=0) < 1e150
    return K if bounded else as_matrix(K, "kernel(X, Z)", gram=True)


def called(kernel: Callable[..., Any], X: np.ndarray, Z: np.ndarray) -> Any:
    """``kernel(X, Z)`` in the type that it returns, with its shape checked."""
    left = X.copy()  # compiled kernels, such as chi2_kernel, refuse a read-only array
    try:
        K = kernel(left, left if Z is X else Z.copy())
        shape = np.shape(K)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"{TWO_TABLES}, but {kernel!r} failed: {error}. {_WRAP}") from error
    if shape != (len(X), len(Z)):
        raise InputError(
            f"{TWO_TABLES}. On {len(X)} and {len(Z)} rows it must return a {len(X)} × {len(Z)} "
            f"matrix, but returned shape {shape}. {_WRAP}"
        )
    return K
