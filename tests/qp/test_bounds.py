"""Each allowance for rounding, on data where the bounds would miss the exact optimum without it."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from common import BASE, blobs

from cvxsvm import SVM, certify, exact, optimum
from cvxsvm.qp.active_set import polish
from cvxsvm.qp.bounds import enclosure, lower_bound, relative_gap, upper_bound, worst_error
from cvxsvm.qp.error_estimate import estimate_error
from cvxsvm.reference.canonical import canonicalise
from cvxsvm.reference.optimum import reference


def stored(array):
    return np.frompyfunc(Fraction, 1, 1)(array)


def with_gram(seed):
    """A Gram matrix that float64 holds exactly, but whose sums lose nine digits."""
    X, y = blobs(12, 2, 0.5, seed)
    X = (3 * X).round() + 30_000
    return SVM(X @ X.T, y, C=0.3, kernel="precomputed"), exact(SVM(X, y, C=Fraction(0.3))).objective


def with_features(seed):
    """Scores that cancel, as the data are far from the origin and there is no bias."""
    X, y = blobs(12, 2, 0.5, seed)
    return SVM(X + 1e5, y, bias=False), exact(SVM(stored(X + 1e5), y, bias=False)).objective


def with_tiny_scores(seed):
    """Nothing cancels, so only the sum of the losses is rounded."""
    (X, y), s = blobs(40, 2, 0.5, seed), np.random.default_rng(seed).random(40)
    svm = SVM(X / 1e9, y, bias=False, sample_weight=s)
    return svm, exact(svm.replace(X=stored(svm.X), sample_weight=stored(s))).objective


@pytest.mark.parametrize("drawn", [with_gram, with_features, with_tiny_scores])
def test_the_bounds_enclose_the_exact_optimum(drawn):
    for seed in range(25):
        svm, value = drawn(seed)
        best, programme = reference(svm).best, canonicalise(svm).programme
        scores, space = programme.space.scores(best.point), programme.space
        lower = lower_bound(programme, best.beta, space.point_roundoff(best.beta))
        upper = upper_bound(
            programme,
            best.biases[:, 0],
            scores=scores,
            squared_norm=space.squared_norm(best.point),
            beta=best.beta,
            roundoff=space.score_roundoff(best.point),
            lower=lower,
        )
        assert Fraction(lower) <= value <= Fraction(upper.bound), seed
        assert Fraction(best.lower) <= value <= Fraction(best.upper), seed


def test_a_margin_just_short_is_inflated_and_the_inflation_is_charged():
    certificate = certify(BASE.replace(C=1e8), w=[1 - 1e-12], b=-2 + 2e-12)
    assert 5e-13 < certificate.gap < 1e-10  # as it stands, it would be 4e-4
    hard = certify(BASE.replace(C=math.inf), w=[0.5], b=-1)
    assert hard.upper == pytest.approx(2 * optimum(BASE).objective)


def test_a_repair_of_alpha_is_charged():
    assert certify(BASE, w=[1], alpha=[-0.125, 0.5, 0.5, 0]).lower == pytest.approx(0.5 - 0.125)


def test_bounds_that_cross_show_their_error():
    assert enclosure(1, 2) == (1, 2)
    assert relative_gap(*enclosure(1 + 2**-50, 1)) == pytest.approx(3 * 2**-50)
    assert relative_gap(*enclosure(2, 1)) >= 1


def test_errors_are_relative_on_either_side_of_zero():
    assert relative_gap(-3, -2) == worst_error(-2.5, -3, -2) == 0.5
    assert worst_error(5, 2, 3) == 1.5
    assert worst_error(0, -1, 1) == worst_error(math.nan, 1, 2) == math.inf


def test_a_w_that_misses_its_own_beta_has_that_error_estimate():
    programme = canonicalise(SVM([[0, 0], [2, 0]], [0, 1])).programme
    vertex = polish(programme, np.zeros(2), 10)
    for miss, expected in [([0, 0], 0), ([0, 1e-3], 1e-3)]:  # no free row holds the second weight
        moved = replace(vertex, point=vertex.point + miss)
        found = estimate_error(
            programme, moved, programme.targets, np.zeros(1), (np.zeros(2),) * 2, 0
        )
        assert found.point == pytest.approx(expected, abs=1e-12)
