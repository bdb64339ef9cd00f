"""Seeded degenerate problems, and their paths checked by solvers that follow no path."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from cvxsvm import SVM, exact, full_path, optimum
from cvxsvm.kernels import Polynomial

TAME = [
    "plain",
    "A",
    "metric",
    "polynomial",
    "own kernel",
    "precomputed",
    "wide",
    "mirrored",
    "tenths",
]
# These have true breakpoints and bends that are finer than the path resolves.
EXTREME = ["off centre", "badly scaled", "far weights"]


def grid(seed, **arguments):
    """Up to 24 rows on a small integer grid, so with ties, repeats and unequal classes."""
    random = np.random.default_rng(seed)
    n, d, size = random.integers(2, 25), random.integers(1, 4), random.integers(1, 5)
    X = random.integers(-size, size + 1, (n, d))
    noise = random.choice([0, 1, 10]) * size * random.normal(size=n)
    y = np.where(X @ random.normal(size=d) + noise > random.normal(), 1, -1)
    y[0] = -y[1] if abs(y.sum()) == n else y[0]
    return SVM(X, y, **arguments)


def varied(kind, seed):
    """A grid stated in another way, and a problem with its breakpoints that ``exact`` takes."""
    random = np.random.default_rng([seed, 1])
    svm = grid(seed, bias=bool(random.random() < 0.7))
    X, (n, d) = svm.X, svm.X.shape
    if random.random() < 0.4:
        s = random.integers(0, 4, n)
        s[[svm.y.argmin(), svm.y.argmax()]] = 1
        svm = svm.replace(sample_weight=s)
    A, square = random.integers(-2, 3, (random.integers(1, 5), d)), Polynomial(2)
    stated, twin = {
        "plain": ({}, {}),
        "A": ({"A": A},) * 2,
        "metric": ({"metric": A.T @ A}, {"A": A}),
        "polynomial": ({"kernel": Polynomial(int(random.integers(2, 4)))},) * 2,
        "own kernel": ({"kernel": lambda X, Z: (X @ Z.T + 1) ** 2}, {"kernel": square}),
        "precomputed": ({"X": X @ X.T, "kernel": "precomputed"}, {}),
        "wide": ({"X": np.tile(X, 25)}, {"X": 5 * X}),
        "mirrored": ({"X": np.where(svm.y[:, None] > 0, X, -X[::-1])},) * 2,
        "tenths": ({"X": X / 10},) * 2,
        "off centre": ({"X": X + 10 ** random.integers(1, 10)},) * 2,
        "badly scaled": ({"X": X * 10.0 ** random.integers(0, 13, d)},) * 2,
        "far weights": ({"sample_weight": 10.0 ** random.integers(0, 9, n)},) * 2,
    }[kind]
    return svm.replace(**stated), svm.replace(**twin)


def assert_exact(kind, seed):
    svm, twin = varied(kind, seed)
    assert_breakpoints(twin, full_path(svm).breakpoints, 1e-6 if kind in EXTREME else 0)


def exact_w(svm, C):
    """w in fractions. With a kernel, its scores stand for it, as they fix it."""
    proven = exact(svm.replace(C=C))
    if svm.kernel is None:
        return np.array(proven.w)
    K = np.frompyfunc(Fraction, 1, 1)(svm.kernel(svm.X, svm.X))  # whole numbers, on a grid
    return K @ (np.array(proven.alpha) * svm.y.astype(int))


def assert_breakpoints(svm, claimed, slack=0):
    """The claimed breakpoints are the true ones, by exact arithmetic.

    Two exact optima inside each claimed piece give a line. The first must pass through 0, and the
    last must stay level. Neighbours must differ, and meet at the optimum, within 1e-9 of the C that
    is claimed. With a slack, they need only pass that near to the optimum at that C, relatively.
    """

    def assert_on(line, C, fault):
        w = exact_w(svm, C)
        assert np.abs(line[0] + C * line[1] - w).max() <= Fraction(slack) * np.abs(w).max(), fault

    ends, lines = [0, *map(Fraction, claimed)], []
    for low, high in pairwise([*ends, 4 * ends[-1] or Fraction(1)]):
        first, second = (low + (high - low) * Fraction(k, 7) for k in (2, 5))
        w = exact_w(svm, first)
        slope = (exact_w(svm, second) - w) / (second - first)
        lines.append((w - first * slope, slope))
    assert_on(lines[0], (ends[1:] or [1])[0] / Fraction(100), "w bends before the first breakpoint")
    assert_on((w, 0), 10**30 * (1 + ends[-1]), "w moves after the last breakpoint")
    for C, (before, after) in zip(ends[1:], pairwise(lines), strict=True):
        rise, bend = after[0] - before[0], before[1] - after[1]
        assert bend.any(), "w is straight at a breakpoint"
        j = np.abs(bend).argmax()
        meeting = C if slack else rise[j] / bend[j]
        assert abs(meeting / C - 1) <= 1e-9, "w bends elsewhere"
        for line in (before, after):
            assert_on(line, meeting, "w bends elsewhere")


def assert_follows_optimum(path):
    """``at`` equals ``optimum``, whose w is straight inside each piece and bends between them."""
    svm, breakpoints = path.svm, path.breakpoints
    K = svm.X if svm.kernel == "precomputed" else svm.kernel and svm.kernel(svm.X, svm.X)

    def w(C):
        """With a kernel, its scores."""
        found, best = path.at(C), optimum(svm.replace(C=C))
        ws = [each.z if K is None else K @ (each.alpha * svm.y) for each in (found, best)]
        assert found.certified
        assert found.objective == pytest.approx(best.objective, rel=1e-9)
        assert found.b_interval == pytest.approx(best.b_interval, rel=1e-6, abs=1e-6)
        assert np.linalg.norm(ws[0] - ws[1]) <= 1e-6 * np.linalg.norm(ws[1]) + 1e-11
        return ws[1]

    endless = path.max_C == math.inf
    ends = np.array(
        [0, *breakpoints, 10 * breakpoints.max(initial=1e-3) if endless else path.max_C]
    )
    W = np.array([w(C) for C in ends[1:]])
    W, sizes = np.vstack([0 * W[0], W]), np.linalg.norm(W, axis=1)
    for k, (low, high) in enumerate(pairwise(ends)):
        miss = w(0.6 * low + 0.4 * high) - (0.6 * W[k] + 0.4 * W[k + 1])
        assert np.linalg.norm(miss) <= 1e-6 * sizes[k] + 1e-11, f"w bends in ({low}, {high})"
    slopes = np.diff(W, axis=0) / np.diff(ends)[:, None]
    bends = np.linalg.norm(np.diff(slopes, axis=0), axis=1) * breakpoints / sizes[:-1]
    assert np.all(bends > 1e-6), f"w is straight at {breakpoints[bends.argmin()]}"
    if endless:
        assert np.linalg.norm(W[-1] - W[-2]) <= 1e-6 * sizes[-1] + 1e-11, "w moves after the end"
