"""Spaces in fractions, with no rounding at all. Arrays hold FLINT's ``fmpq``."""

import math
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Rational
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from cvxsvm.qp.spaces.factors import anchored_gram
from cvxsvm.qp.spaces.protocol import ALL, KKTSolver, Rows, Solver, Space
from cvxsvm.qp.spaces.ridged import Ridged


class _Exact(Space):
    """A space whose scores are a table of fractions times the point."""

    precision = 0

    def __init__(self, table: np.ndarray) -> None:
        self._table = table

    @cached_property
    def _matrix(self) -> fmpq_mat:
        return _flint(self._table)

    def scores(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        matrix = self._matrix if rows is ALL else _flint(self._table[rows])
        return _array(matrix * _flint(point[:, None]))[:, 0]

    def vanishes(self, beta: np.ndarray) -> bool:
        return self.squared_norm(self.combine(beta)) == 0

    def score_roundoff(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        return np.zeros(len(self._table), dtype=object)[rows]

    def point_roundoff(self, beta: np.ndarray) -> np.ndarray:
        return 0 * self.combine(beta)

    def norm_roundoff(self, beta: np.ndarray) -> int:
        return 0


class RationalFeatures(_Exact):
    """Features φᵢⱼ = Mᵢⱼ√cⱼ. A point holds wⱼ√cⱼ, so that no root is ever taken."""

    def __init__(self, M: np.ndarray, c: np.ndarray) -> None:
        super().__init__(M)
        self.M, self.c = M, c

    @cached_property
    def squared_lengths(self) -> np.ndarray:
        return (self.M * self.M) @ self.c

    def combine(self, beta: np.ndarray) -> np.ndarray:
        return self.c * _array(_flint(beta[None]) * self._matrix)[0]

    def squared_norm(self, point: np.ndarray) -> fmpq:
        return point @ (point / self.c)

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, KKTSolver]:
        D = self.M[rows] - (0 if anchors is None else self.M[anchors])
        kept = _independent_rows(D)
        return rows[kept], _solver(_flint(D[kept] * self.c) * _flint(D[kept].T))

    def inner(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return product(self.M[rows] * self.c, self.M[columns].T)

    def gram(self) -> np.ndarray:
        return product(self.M * self.c, self.M.T)

    def subset(self, rows: np.ndarray) -> Space:
        return RationalFeatures(self.M[rows], self.c)

    def ridged(self, ridge: np.ndarray) -> Space:
        return _RidgedFeatures(self, ridge)


class RationalGram(_Exact):
    """The Gram matrix alone. A point is the β of w = Σβφ."""

    def __init__(self, K: np.ndarray) -> None:
        super().__init__(K)
        self.K, self.squared_lengths = K, K.diagonal()

    def combine(self, beta: np.ndarray) -> np.ndarray:
        return beta.copy()

    def squared_norm(self, point: np.ndarray) -> fmpq:
        return point @ self.scores(point)

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, KKTSolver]:
        G = anchored_gram(self.inner, rows, anchors)
        kept = _independent_rows(G)
        return rows[kept], _solver(_flint(G[np.ix_(kept, kept)]))

    def inner(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return self.K[np.ix_(rows, columns)]

    def gram(self) -> np.ndarray:
        return self.K

    def subset(self, rows: np.ndarray) -> Space:
        return RationalGram(self.K[np.ix_(rows, rows)])

    def ridged(self, ridge: np.ndarray) -> Space:
        return RationalGram(self.K + np.diag(ridge))


class _RidgedFeatures(Ridged):
    """``RationalFeatures`` with a ridge, which makes every row independent."""

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, KKTSolver]:
        M, c = self.base.M, self.base.c
        if len(rows) > len(c):
            return rows, self.woodbury(rows, anchors, M, 1 / c, _normal_solver)
        return rows, _solver(_flint(anchored_gram(self.inner, rows, anchors)))


def product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """``left @ right``, by FLINT."""
    return _array(_flint(left) * _flint(right))


def _stored(value: Any) -> Any:
    if isinstance(value, Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    return value if abs(value) == np.inf else fmpq(*value.as_integer_ratio())


def _decimal(value: Any) -> Any:
    if isinstance(value, float | np.floating) and math.isfinite(value):
        return fmpq(*Decimal(repr(float(value))).as_integer_ratio())
    return _stored(value)


# Each float as its shortest decimal, so that 0.1 is 1/10, or as the binary number that it holds.
# Either way a fraction stays what it is, and so does infinity.
as_decimals: Any = np.frompyfunc(_decimal, 1, 1)
as_stored: Any = np.frompyfunc(_stored, 1, 1)
as_fractions: Any = np.frompyfunc(lambda q: Fraction(int(q.numerator), int(q.denominator)), 1, 1)


def _independent_rows(D: np.ndarray) -> np.ndarray:
    whole = _flint(D.T).numer_denom()[0]
    if whole.rank() == len(D):
        return np.arange(len(D))
    echelon, _, rank = whole.rref()
    return np.argmax(_array(echelon)[:rank] != 0, axis=1)


def _solver(G: fmpq_mat) -> KKTSolver:
    return lambda residual: (_array(G.solve(_flint(residual[:, None])))[:, 0], None)


def _normal_solver(columns: np.ndarray, weights: np.ndarray, penalty: np.ndarray) -> Solver:
    solve = _solver(_flint(product(columns * weights, columns.T) + np.diag(penalty)))
    return lambda right: solve(right)[0]


def _flint(array: np.ndarray) -> fmpq_mat:
    return fmpq_mat(*array.shape, array.ravel().tolist())


def _array(matrix: Any) -> np.ndarray:
    return np.array(matrix.entries(), dtype=object).reshape(matrix.nrows(), matrix.ncols())
