"""Seeded small problems of every kind, with their scores held against exact arithmetic.

The data are unscaled or far off centre, with repeated and contradictory rows. An answer may warn.
One that does not must have the right value, scores and predictions.
"""

import decimal
import math
import warnings
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import cvxsvm
from cvxsvm import SVM
from cvxsvm.kernels import RBF, Linear, Polynomial
from cvxsvm.qp.active_set import Unbounded
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.solve import prove
from cvxsvm.spaces.rational import RationalGram, as_fractions, as_stored

KINDS = ["linear", "A", "polynomial", "algebra", "many features", "rbf", "callable", "precomputed"]
fractions = np.frompyfunc(Fraction, 1, 1)


def exponential(value):
    """exp to 60 digits, which is exact beside float64."""
    with decimal.localcontext(prec=60):
        power = decimal.Decimal(value.numerator) / value.denominator
        return Fraction(power.exp()) if power > -200 else Fraction(0)


def drawn(seed):
    """A problem, and its Gram matrix in fractions, computed here by hand."""
    random, kind = np.random.default_rng(seed), KINDS[seed % len(KINDS)]
    n, d = random.integers(4, 13), 24 if kind == "many features" else random.integers(1, 4)
    X = random.integers(0, random.choice([3, 10, 100]), (n, d)).astype(float)
    X = X * 10.0 ** random.integers(-3, 5, random.choice([1, d]))
    X += random.choice([0, 0, 0, 100, 1e4, 1.7e12 if kind in ("linear", "A", "rbf") else 0])
    y = np.append([-1, 1], random.choice([-1, 1], n - 2))
    if random.random() < 0.7:
        X[-1], y[-1] = X[0], 1
    with_A = kind == "A" or (kind not in ("linear", "precomputed") and random.random() < 0.3)
    m = d if kind == "many features" else random.integers(1, 4)
    A = random.integers(-9, 10, (m, d)) / 10 if with_A else None
    F = fractions(X) if A is None else fractions(X) @ fractions(A).T
    inner, degree, gamma = F @ F.T, int(random.integers(2, 5)), 2.0 ** random.integers(-12, 2)
    kernel, K = None, inner
    if kind in ("polynomial", "many features"):
        degree = 4 if kind == "many features" else degree
        kernel, K = Polynomial(degree, random.choice([1, gamma])), None
        K = (Fraction(kernel.gamma) * inner + 1) ** degree
    elif kind == "algebra":
        kernel, K = 2 * Polynomial(2) * Linear() + 3, 2 * (inner + 1) ** 2 * inner + 3
    elif kind in ("rbf", "callable"):
        squares = inner.diagonal()[:, None] + inner.diagonal() - 2 * inner
        K = np.frompyfunc(exponential, 1, 1)(-Fraction(gamma) * squares)
        kernel = lambda X, Z: np.exp(-gamma * cdist(X, Z, "sqeuclidean"))  # noqa: E731
        kernel = RBF(gamma) if kind == "rbf" else kernel
    elif kind == "precomputed":
        X, kernel = inner.astype(float), "precomputed"
    s = np.append([1, 2], random.integers(0, 4, n - 2)) if random.random() < 0.3 else None
    C = random.choice(
        [1, 1, 10.0 ** random.integers(-4, 9), 10.0 ** random.integers(-4, 9), math.inf]
    )
    return SVM(X, y, C=C, A=A, kernel=kernel, bias=random.random() < 0.8, sample_weight=s), K


def truth(svm, K):
    """The optimum and the scores, or None if there is no hard margin.

    The active set only suggests β. That it is optimal is proven here, by primal = dual.
    """
    s = np.ones(len(K)) if svm.sample_weight is None else svm.sample_weight
    K, y, hard = K[np.ix_(s > 0, s > 0)], svm.y[s > 0].astype(int).astype(object), math.inf == svm.C
    cost = np.full(len(y), math.inf) if hard else Fraction(svm.C) * fractions(s[s > 0])
    lower, upper = (as_stored(np.where(y == sign, sign * cost, 0)) for sign in (-1, 1))
    programme = Programme(
        features=RationalGram(as_stored(K)),
        targets=as_stored(y),
        lower=lower,
        upper=upper,
        totals=as_stored(np.zeros(int(svm.bias))),
    )
    try:
        beta = as_fractions(prove(programme, as_stored(0 * y)).beta)
    except Unbounded as unbounded:
        ray = as_fractions(unbounded.ray)
        assert ray @ K @ ray == 0 < ray @ y
        return None
    f = K @ beta

    def primal(b):
        hinge = np.maximum(1 - y * (f + b), 0)
        return f @ beta / 2 + ((math.inf if hinge.any() else 0) if hard else cost @ hinge)

    value = y @ beta - f @ beta / 2
    best = [b for b in (y - f if svm.bias else [0]) if primal(b) == value]
    assert best
    assert all((y * beta >= 0) & (y * beta <= cost))
    assert not svm.bias or beta.sum() == 0
    return float(value), (f + Fraction(min(best) + max(best), 2)).astype(float)


def outcome(seed, solve=cvxsvm.optimum):
    svm, K = drawn(seed)
    right, kept = truth(svm, K), slice(None) if svm.sample_weight is None else svm.sample_weight > 0
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", cvxsvm.InaccurateWarning)
        try:
            solution = solve(svm)
        except cvxsvm.SolveError:
            return "flagged"
        except cvxsvm.NotSeparableError:
            return "right" if right is None else "not separable, to rounding"
    if caught:
        return "flagged"
    assert solution.certified, seed
    assert right is not None, seed
    value, scores = right
    assert solution.objective == pytest.approx(value, rel=1e-6, abs=0), seed
    assert solution.decision_function(svm.X[kept]) == pytest.approx(scores, 1e-3, 1e-3), seed
    clear = np.abs(scores) > 1e-3
    assert np.array_equal(solution.predict(svm.X[kept])[clear], np.sign(scores[clear])), seed
    return "right"


@pytest.mark.parametrize(
    "seeds", [range(320), pytest.param(range(320, 5320), marks=pytest.mark.slow)], ids=len
)
def test_no_optimum_is_certified_and_wrong(seeds):
    counts = Counter((KINDS[seed % len(KINDS)], outcome(seed)) for seed in seeds)
    print(sorted(counts.items()))
    each = len(seeds) / len(KINDS)
    assert all(counts[kind, "right"] > 0.4 * each for kind in KINDS)
    assert all(counts[kind, "right"] > 0.9 * each for kind in ("linear", "A", "polynomial"))


@pytest.mark.parametrize(
    "seeds", [range(24), pytest.param(range(24, 424), marks=pytest.mark.slow)], ids=len
)
def test_no_dual_is_certified_and_wrong(seeds):
    counts = Counter(outcome(seed, lambda svm: cvxsvm.dual(svm).solve()) for seed in seeds)
    assert counts["right"] > 0.3 * len(seeds)


@pytest.mark.filterwarnings("ignore::cvxsvm.InaccurateWarning")
@pytest.mark.parametrize(
    ("seed", "body", "solver"),
    [
        (20016, cvxsvm.soft_margin, "CLARABEL"),  # an offset of 1.7e12 hides a violation
        (20024, cvxsvm.dual, "CLARABEL"),
        (20032, cvxsvm.soft_margin, "OSQP"),  # the same, with w* = 0
        (20027, cvxsvm.representer, "CLARABEL"),  # the Gram matrix has lost its digits
        (20034, cvxsvm.dual, "CLARABEL"),
    ],
)
def test_rounding_never_refutes_a_right_formulation(seed, body, solver):
    (row,) = cvxsvm.compare(drawn(seed)[0], formulations=[body], solvers=[solver]).rows
    assert not row.refuted


@pytest.mark.parametrize("seed", [10218, 10280])
def test_problems_that_were_once_certified_and_wrong(seed):
    """In the first, w missed Σαyφ by far more than its estimate. In the second, yᵀα was rounded."""
    assert outcome(seed) == "right"
