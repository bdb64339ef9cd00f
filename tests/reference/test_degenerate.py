"""Seeded small problems of every kind, with their scores held against exact arithmetic.

The data are unscaled or far off centre, with repeated and contradictory rows. An answer may warn.
One that does not must have the right value, scores and predictions. Symmetric problems, and values
of C at breakpoints, must have the right kinds and interval of biases too.
"""

import decimal
import math
import warnings
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial.distance import cdist

import cvxsvm
from cvxsvm import SVM, SVR, NuSVM, OneClass, SquaredHingeSVM
from cvxsvm.kernels import RBF, Linear, Polynomial
from cvxsvm.qp.active_set import Unbounded
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.solve import prove
from cvxsvm.qp.spaces.rational import RationalGram, as_fractions, as_stored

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


def symmetric(seed):
    """Any model on rows in pairs ±x, to one decimal. Then w is often 0, and b an interval."""
    random, kind = np.random.default_rng(seed), [SVM, SVM, NuSVM, SVR, OneClass, SquaredHingeSVM]
    kind, n, d = kind[seed % len(kind)], random.integers(2, 7), random.integers(1, 4)
    half, y = random.integers(-20, 21, (n, d)), np.resize([1, -1], n)
    X = (np.vstack([half, -half]) + random.choice([0, 0, 7, 100])) / 10
    y = np.append(y, random.choice([1, 1, -1]) * y)
    terms = {
        "kernel": random.choice([None, None, Linear(), Polynomial(1), Polynomial(2, 0.5)]),
        "A": random.integers(-9, 10, (2, d)) / 10 if random.random() < 0.25 else None,
        "sample_weight": np.tile(random.integers(1, 4, n), 2) / 10 if seed % 5 == 0 else None,
    }
    C, nu = random.choice([0.01, 0.1, 1, 1, 10, 1000]), random.choice([0.2, 0.25, 0.5])
    if kind is OneClass:
        return OneClass(X, nu=nu, **terms)
    if kind is NuSVM:
        return NuSVM(X, y, nu=nu if terms["sample_weight"] is None else 0.2, **terms)
    if kind is SVR:
        targets = y * np.tile(random.integers(1, 9, n), 2) / 10
        return SVR(X, targets, C=C, epsilon=random.choice([0, 0.1, 0.3]), **terms)
    return kind(X, y, C=C, bias=random.random() < 0.85, **terms)


def at_a_breakpoint(seed):
    """An SVM whose C is a breakpoint as a fraction, and the float that ``full_path`` lists."""
    random = np.random.default_rng(seed)
    n, d = random.integers(4, 11), random.integers(1, 4)
    svm = SVM(
        random.integers(-30, 31, (n, d)) / 10,
        np.append([-1, 1], random.choice([-1, 1], n - 2)),
        kernel=random.choice([None, None, Polynomial(2, 0.5)]),
        A=random.integers(-9, 10, (2, d)) / 10 if random.random() < 0.25 else None,
        bias=random.random() < 0.8,
        sample_weight=random.integers(1, 4, n) / 10 if random.random() < 0.3 else None,
    )
    listed = random.choice(np.append(cvxsvm.full_path(svm).breakpoints, 1)[:8])
    return svm.replace(C=exact_breakpoint(svm, listed)), listed


def exact_breakpoint(svm, listed):
    """α is straight on either side, so two exact values on each say where the lines meet."""
    Cs = [Fraction(listed) * (1 + Fraction(step, 10**7)) for step in (-2, -1, 1, 2)]
    alphas = [np.array(cvxsvm.exact(svm.replace(C=C)).alpha) for C in Cs]
    left, right = ((alphas[k + 1] - alphas[k]) / (Cs[k + 1] - Cs[k]) for k in (0, 2))
    for i in np.flatnonzero(left != right):
        C = (alphas[2][i] - alphas[1][i] + left[i] * Cs[1] - right[i] * Cs[2]) / (left - right)[i]
        if Cs[1] < C < Cs[2]:
            return C
    return listed


def caps_of(model):
    s = np.ones(len(model.X)) if model.sample_weight is None else model.sample_weight
    if isinstance(model, NuSVM | OneClass):
        return s / s.sum() / (model.nu if isinstance(model, OneClass) else 1)
    return s * (math.inf if isinstance(model, SquaredHingeSVM) else model.C)


def is_unique(model, alpha):
    """Whether no other α has the same w, sums and value: a linear programme, each way."""
    if isinstance(model, SquaredHingeSVM):
        return True
    F, caps = model.X if model.A is None else model.X @ model.A.T, caps_of(model)
    K = F @ F.T if model.kernel is None else model.kernel(F, F)
    values, vectors = np.linalg.eigh(K)
    span = vectors[:, values > 1e-14 * values[-1]].T
    if isinstance(model, SVR):  # as two halves, each of one sign
        signs, span = np.repeat([1, -1], len(K)), np.tile(span, 2)
        gains, caps = signs * np.tile(model.y, 2) - model.epsilon, np.tile(caps, 2)
        alpha = np.maximum(signs * np.tile(alpha, 2), 0)
    else:
        signs, gains = getattr(model, "y", np.ones(len(K))), np.ones(len(K))
    kept = np.vstack([span * signs, gains, signs * model.bias])
    aim = np.resize(np.random.default_rng(0).normal(size=len(K)), len(signs)) * signs
    box = np.column_stack([-alpha, caps - alpha]) / caps.max()
    ends = [linprog(way * aim, A_eq=kept, b_eq=0 * kept[:, 0], bounds=box).fun for way in (1, -1)]
    return -sum(ends) < 1e-6


def faults(model, solution, tol=1e-7):
    """Which of the solution's kinds and interval of biases are not those of ``exact``."""
    right = cvxsvm.exact(model)
    alpha, (low, high) = np.array(right.alpha, dtype=float), map(float, right.b_interval)
    at_cap = np.isclose(np.abs(alpha), caps_of(model), rtol=1e-15, atol=0)
    kinds = np.where(alpha == 0, "none", np.where(at_cap, "bound", "free"))
    wrong = {
        "kinds": any(solution.kinds != kinds) and is_unique(model, alpha),
        "interval": solution.b_interval != pytest.approx((low, high), tol, tol),
        "one b": (low == high) != (solution.b_interval[0] == solution.b_interval[1]),
        "certified": not solution.certified,
    }
    return [name for name, is_wrong in wrong.items() if is_wrong]


@pytest.mark.parametrize(
    "seeds", [range(300), pytest.param(range(300, 4300), marks=pytest.mark.slow)], ids=len
)
def test_symmetric_problems_have_the_exact_kinds_and_biases(seeds):
    for seed in seeds:
        model = symmetric(seed)
        assert not faults(model, cvxsvm.optimum(model)), seed


@pytest.mark.parametrize(
    "seeds", [range(0, 60, 6), pytest.param(range(60, 1260, 6), marks=pytest.mark.slow)], ids=len
)
def test_a_formulation_has_them_too(seeds):
    for seed in seeds:
        svm = symmetric(seed)
        assert not faults(svm, cvxsvm.dual(svm).solve(), tol=1e-3), seed


@pytest.mark.parametrize(
    "seeds", [range(40), pytest.param(range(40, 540), marks=pytest.mark.slow)], ids=len
)
def test_a_breakpoint_has_the_exact_kinds_and_biases(seeds):
    for seed in seeds:
        svm, C = at_a_breakpoint(seed)
        assert not faults(svm, cvxsvm.optimum(svm.replace(C=C))), seed
        assert not faults(svm, cvxsvm.path(svm, [C / 2, C])[1]), seed
        assert not faults(svm, cvxsvm.full_path(svm).at(C)), seed
