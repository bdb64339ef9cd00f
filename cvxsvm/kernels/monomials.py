"""Explicit features for a kernel that is a polynomial: any sum or product of such kernels."""

import math
from typing import Any

import numpy as np

from cvxsvm.kernels import algebra
from cvxsvm.kernels.algebra import Constant, Linear, Polynomial, fold, made_of, monomials


def is_polynomial(kernel: Any) -> bool:
    return made_of(kernel, Linear, Polynomial)


def n_features(kernel: Any, d: int) -> int:
    """How many features it has on d inputs."""

    def count(part: Any) -> int:
        return {Constant: 1, Linear: d}.get(type(part)) or algebra.n_monomials(part, d)

    return fold(kernel, count, int.__add__, int.__mul__)


def degree(kernel: Any) -> int:
    def own(part: Any) -> int:
        return int(getattr(part, "degree", isinstance(part, Linear)))

    return fold(kernel, own, max, int.__add__)


def features(kernel: Any, X: np.ndarray) -> np.ndarray:
    """φ(x) for each row."""

    def own(part: Any) -> np.ndarray:
        if isinstance(part, Constant):
            return np.full((len(X), 1), math.sqrt(part.value))
        return part.features(X)

    return fold(kernel, own, _side_by_side, _pairwise)


def exact_features(kernel: Any, X: np.ndarray, read: Any) -> tuple[np.ndarray, np.ndarray]:
    """M and c in fractions, with Mᵢⱼ√cⱼ = ``features(kernel, X)``. ``read`` makes fractions."""
    ones = read(np.ones((len(X), 1)))

    def own(part: Any) -> np.ndarray:
        """M with c as its first row, since weights combine in the same way as features."""
        if isinstance(part, Constant):
            return np.vstack([[read(part.value)], ones])
        if isinstance(part, Linear):
            return np.vstack([read(np.ones(X.shape[1])), X])
        base = np.vstack([read(np.full(X.shape[1], part.gamma)), X])
        if part.coef0:
            base = np.hstack([np.vstack([[read(part.coef0)], ones]), base])
        products, counts = zip(*monomials(base.shape[1], part.degree), strict=True)
        table = base[:, products].prod(axis=2)
        table[0] *= np.array(counts, dtype=object)
        return table

    table = fold(kernel, own, _side_by_side, _pairwise)
    return table[1:], table[0]


def exact_gram(kernel: Any, inner: np.ndarray, read: Any) -> np.ndarray:
    """K in fractions, from the inner products of the inputs."""

    def own(part: Any) -> np.ndarray:
        if isinstance(part, Polynomial):
            return (inner * read(part.gamma) + read(part.coef0)) ** int(part.degree)
        return inner if isinstance(part, Linear) else np.full(inner.shape, read(part.value))

    return fold(kernel, own, np.add, np.multiply)


def _side_by_side(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.hstack([left, right])


def _pairwise(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The Kronecker product of each pair of rows."""
    return (left[:, :, None] * right[:, None, :]).reshape(len(left), -1)
