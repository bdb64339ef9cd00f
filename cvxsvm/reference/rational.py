"""The optimum in fractions: the same active set, run with no rounding at all."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from cvxsvm import kernels, limits
from cvxsvm.errors import NotApplicableError, SolveError
from cvxsvm.reference.active_set import finish
from cvxsvm.reference.instance import Instance
from cvxsvm.reference.spaces import ALL, FaceSolver, anchored_gram
from cvxsvm.svm import SVM


class RationalSpace:
    """Explicit features M, or the Gram matrix M, as arrays of FLINT fractions."""

    precision = 0

    def __init__(self, M: np.ndarray, *, is_gram: bool) -> None:
        self.M, self.is_gram = M, is_gram
        self._matrix = _flint(M)

    def combine(self, beta: np.ndarray) -> np.ndarray:
        return beta.copy() if self.is_gram else _array(_flint(beta[None]) * self._matrix)[0]

    def scores(self, point: np.ndarray, rows: Any = ALL) -> np.ndarray:
        matrix = self._matrix if rows is ALL else _flint(self.M[rows])
        return _array(matrix * _flint(point[:, None]))[:, 0]

    def squared_norm(self, point: np.ndarray) -> fmpq:
        return point @ (self.scores(point) if self.is_gram else point)

    def vanishes(self, beta: np.ndarray) -> bool:
        return self.squared_norm(self.combine(beta)) == 0

    def factor(self, rows: np.ndarray, anchor: int | None) -> tuple[np.ndarray, FaceSolver]:
        if self.is_gram:
            D = anchored_gram(self.M, rows, anchor)
        else:
            D = self.M[rows] - (0 if anchor is None else self.M[anchor])
        kept = _independent_rows(D)
        G = _flint(D[np.ix_(kept, kept)]) if self.is_gram else _flint(D[kept]) * _flint(D[kept].T)
        return rows[kept], lambda residual: (_array(G.solve(_flint(residual[:, None])))[:, 0], None)


@dataclass(frozen=True, eq=False)
class Proof:
    """A feasible α and a feasible (w, b) with one value, all as fractions."""

    objective: Fraction
    alpha: np.ndarray
    point: np.ndarray
    z: np.ndarray
    b_interval: tuple[Fraction, Fraction]


def check_size(svm: SVM) -> None:
    """Refuse, from shapes alone, what exact arithmetic cannot state or cannot finish."""
    n, (m, d) = len(svm.X), svm._map.shape
    if not (svm.A is None or isinstance(svm.A, np.ndarray)):
        raise NotApplicableError("exact takes A as a matrix. Pass bank.matrix(), or use optimum.")
    if not _is_rational(svm.kernel):
        raise NotApplicableError(
            f"exact takes linear and polynomial kernels, not {svm.kernel!r}. Use optimum."
        )
    limits.EXACT_ORDER.check(min(n, m, d) if svm._linear else n, "Exact arithmetic")
    limits.EXACT_ENTRIES.check(svm._entries, "Exact arithmetic")


def prove(svm: SVM, guess: np.ndarray, read: Any) -> Proof:
    """The exact optimum, from a floating-point guess at α on the rows that have weight.

    ``read`` turns floats into fractions: ``as_decimals`` or ``as_stored``.
    """
    rows = svm._rows
    X, A = read(svm.X[rows]), None if svm.A is None else read(svm.A)
    F = X if A is None else _array(_flint(X) * _flint(A.T))
    linear = svm._linear
    M = F if linear else _kernel_matrix(svm.kernel, _array(_flint(F) * _flint(F.T)))
    space, y = RationalSpace(M, is_gram=not linear), read(svm.y[rows])
    C = svm.C if math.isinf(svm.C) else read(svm.C)
    instance = Instance(space, y, read(svm._weights[rows]), C, svm.bias)
    start = np.where(guess >= svm.C * svm._weights[rows], instance.cost, read(guess))
    vertex = finish(instance, start, 1000 + 20 * len(rows))
    if vertex is None:
        raise SolveError("The exact active set ran out of pivots. Use optimum.")

    # The proof trusts nothing above: it checks both points and compares their values.
    alpha, point = vertex.alpha, space.combine(y * vertex.alpha)
    scores, half_norm = space.scores(point), space.squared_norm(point) / 2
    low, high = instance.best_biases(scores)
    hinge = np.maximum(1 - y * (scores + low), 0 * y)
    if instance.hard:
        feasible, primal = not hinge.any(), half_norm
    else:
        feasible, primal = all(alpha <= instance.cost), half_norm + instance.cost @ hinge
    feasible = feasible and all(alpha >= 0) and not (svm.bias and y @ alpha)
    if not feasible or primal != alpha.sum() - half_norm:
        raise SolveError("The exact primal and dual values differ, so nothing is proven.")
    z = A.T @ point if linear and A is not None else point
    interval = _fraction(low), _fraction(high)
    return Proof(_fraction(primal), _fraction(alpha), _fraction(point), _fraction(z), interval)


def _decimal(value: float) -> fmpq:
    return fmpq(*Fraction(repr(float(value))).as_integer_ratio())


# Each float as its shortest decimal, so that 0.1 is 1/10, or as the binary number that it holds.
as_decimals: Any = np.frompyfunc(_decimal, 1, 1)
as_stored: Any = np.frompyfunc(lambda value: fmpq(*float(value).as_integer_ratio()), 1, 1)
_fraction: Any = np.frompyfunc(lambda q: Fraction(int(q.numerator), int(q.denominator)), 1, 1)


def _is_rational(kernel: Any) -> bool:
    if isinstance(kernel, kernels._Sum | kernels._Product):
        return _is_rational(kernel.left) and _is_rational(kernel.right)
    return kernel is None or type(kernel) in (kernels.Linear, kernels.Polynomial, kernels._Constant)


def _kernel_matrix(kernel: Any, inner: np.ndarray) -> np.ndarray:
    match kernel:
        case kernels.Polynomial(degree, gamma, coef0):
            return (inner * as_decimals(gamma) + as_decimals(coef0)) ** int(degree)
        case kernels._Sum(left, right):
            return _kernel_matrix(left, inner) + _kernel_matrix(right, inner)
        case kernels._Product(left, right):
            return _kernel_matrix(left, inner) * _kernel_matrix(right, inner)
        case kernels._Constant(value):
            return np.full(inner.shape, as_decimals(value))
    return inner


def _independent_rows(D: np.ndarray) -> np.ndarray:
    whole = _flint(D.T).numer_denom()[0]
    if whole.rank() == len(D):
        return np.arange(len(D))
    echelon, _, rank = whole.rref()
    return np.argmax(_array(echelon)[:rank] != 0, axis=1)


def _flint(array: np.ndarray) -> fmpq_mat:
    return fmpq_mat(*array.shape, array.ravel().tolist())


def _array(matrix: Any) -> np.ndarray:
    return np.array(matrix.entries(), dtype=object).reshape(matrix.nrows(), matrix.ncols())
