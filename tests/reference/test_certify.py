"""Marking someone else's answer with `certify`, and the key from `exact`."""

import math
from fractions import Fraction

import numpy as np
import pytest
from common import BASE, blobs, cancer, primal_value
from sklearn.svm import SVC

import cvxsvm
from cvxsvm import SVM, certify, exact, kernels, optimum

HARD = BASE.replace(C=math.inf)
WIDE = BASE.replace(X=np.pad(BASE.X, [(0, 0), (0, 1)]), A=[[1, 0]])
ALPHA = np.array([0, 0.5, 0.5, 0])


@pytest.mark.parametrize("svm", [BASE, HARD, BASE.replace(C=1e8)])
@pytest.mark.parametrize(
    "answer", [{"w": [1]}, {"w": [[1]], "b": [-2]}, {"z": [1], "b": -2}, {"alpha": ALPHA}]
)
def test_the_optimum_is_certified_however_it_is_given(svm, answer):
    certificate = certify(svm, **answer)
    assert certificate.certified
    assert certificate.lower <= 0.5 <= certificate.upper


@pytest.mark.parametrize(
    ("svm", "answer", "distance"),
    [
        (BASE, {"w": [1], "b": 2}, 0),
        (BASE, {"w": [1.01]}, 0.01),
        (HARD, {"w": [0.5], "b": -1}, 0.5),
        (HARD, {"w": [0.5]}, 0.5),
        (HARD, {"w": [2]}, 1),
        (HARD, {"w": [-1]}, 2),
        (HARD, {"w": [0]}, 1),
        (WIDE, {"z": [1, 5]}, 0),
        (WIDE, {"w": [1], "z": [2, 0]}, 0),
        (BASE, {"w": [1], "alpha": ALPHA - [1, 0, 0, 0]}, 0),
        (BASE, {"w": [1], "alpha": ALPHA * [1, 1, 2, 1]}, 0),
        (BASE.replace(C=0.5), {"w": [1], "alpha": 3 * ALPHA}, 0),
        (BASE.replace(sample_weight=[0, 1, 1, 1]), {"alpha": ALPHA + [1, 0, 0, 0]}, 0),
        (BASE.replace(X=BASE.X - 2, bias=False), {"w": [1], "b": 0.1}, 0),
        (BASE.replace(X=BASE.X - 2, bias=False, C=1e6), {"w": [1], "b": 9e-7}, 0),
    ],
)
def test_a_wrong_or_infeasible_answer_is_not_certified_and_its_bounds_hold(svm, answer, distance):
    certificate = certify(svm, **answer)
    assert not certificate.certified
    assert certificate.gap > 1e-6
    assert certificate.lower <= 0.5 <= certificate.upper
    assert certificate.distance >= distance


def test_the_gap_is_that_of_the_answer_as_given():
    certificate = certify(BASE, w=[0.5], b=-1)  # ⅛ + two hinges of ½
    assert (certificate.upper, certificate.gap) == pytest.approx((1.125, 0.625 / 1.125))


def test_svc_is_wrong_on_raw_data_without_saying_so():
    X, y = cancer(standardised=False)
    peer, svm = SVC(kernel="linear").fit(X[:150], y[:150]), SVM(X[:150], y[:150])
    certificate = certify(svm, w=peer.coef_, b=peer.intercept_)
    assert not certificate.certified
    assert certificate.upper == pytest.approx(primal_value(svm, peer.coef_[0], peer.intercept_[0]))


@pytest.mark.parametrize("bias", [True, False])
def test_the_exact_answer_is_proven_by_pythons_own_fractions(bias):
    X, y = blobs(20, 3)
    X, s, A = X.round(2), np.arange(20) % 3 / 10, [[0.1, 0, 2], [1, -0.3, 0]]
    key = exact(SVM(X, y, C=0.7, A=A, bias=bias, sample_weight=s))
    decimal = np.vectorize(lambda value: Fraction(str(value)), otypes=[object])
    Phi, cost, y = (
        decimal(X) @ decimal(A).T,
        Fraction(7, 10) * decimal(s),
        y.astype(int).astype(object),
    )
    w, alpha = np.array(key.w), np.array(key.alpha)
    assert all(type(value) is Fraction for value in (key.objective, key.b, *w, *alpha))
    assert all(alpha >= 0)
    assert all(alpha <= cost)
    assert not bias or y @ alpha == 0
    assert list(w) == list((alpha * y) @ Phi)
    for b in key.b_interval:
        primal = w @ w / 2 + cost @ np.maximum(1 - y * (Phi @ w + b), 0)
        assert primal == key.objective == alpha.sum() - w @ w / 2


def test_exact_on_real_data():
    svm = SVM(*cancer(standardised=False))
    assert float(exact(svm).objective) == pytest.approx(optimum(svm).objective, rel=1e-12)
    assert "/" in repr(exact(svm))


def test_exact_solves_xor_with_a_polynomial_kernel():
    X = [[1, 1], [-1, -1], [1, -1], [-1, 1]]
    key = exact(SVM(X, BASE.y, C=math.inf, kernel=kernels.Polynomial(2)))
    assert (key.objective, key.alpha, key.b) == (Fraction(1, 4), (Fraction(1, 8),) * 4, 0)
    with pytest.raises(cvxsvm.NotApplicableError, match="polynomial"):
        exact(SVM(X, BASE.y, kernel=kernels.RBF(1)))


def test_exact_takes_sums_and_products_of_polynomials():
    X, y = blobs(15, 2)
    svm = SVM(X.round(1), y, kernel=0.5 * kernels.Polynomial(2) * kernels.Linear() + 2)
    assert float(exact(svm).objective) == pytest.approx(optimum(svm).objective, rel=1e-10)
