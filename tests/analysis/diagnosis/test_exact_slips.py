"""`diagnose`, on answers that solve a neighbouring problem to many digits."""

import math

import cvxpy as cp
import pytest
from common import BASE, blobs, features, problem
from sklearn.svm import LinearSVC

from cvxsvm import SVM, diagnose

HARD = BASE.replace(C=math.inf)


def student(svm, cause):
    w, b = cp.Variable(features(svm).shape[1]), cp.Variable()
    y = -svm.y if cause == "flipped_labels" else svm.y
    offset = {"no_bias": 0 * b, "flipped_bias": -b}.get(cause, b)
    hinge = cp.pos(1 - cp.multiply(y, features(svm) @ w + offset))
    loss = {"squared_hinge": cp.sum_squares(hinge), "mean_loss": cp.mean(hinge)}
    norm = cp.sum_squares(w) + (cp.square(b) if cause in ("penalized_bias", "no_bias") else 0)
    objective = norm / (1 if cause == "missing_half" else 2) + svm.C * loss.get(
        cause, cp.sum(hinge)
    )
    cp.Problem(cp.Minimize(objective)).solve(
        solver="CLARABEL", tol_gap_rel=1e-11, tol_gap_abs=1e-11
    )
    return w.value, b.value


@pytest.mark.parametrize("case", ["absent", "deficient"])
@pytest.mark.parametrize(
    "cause",
    [
        "penalized_bias",
        "no_bias",
        "squared_hinge",
        "mean_loss",
        "missing_half",
        "flipped_labels",
        "flipped_bias",
    ],
)
def test_each_slip_is_named(cause, case):
    svm = problem(case, C=0.4)
    svm = svm.replace(X=svm.X + 1)
    w, b = student(svm, cause)
    diagnosis = diagnose(svm, w=w, b=b)
    assert diagnosis.causes == (cause,)
    assert not diagnosis.certificate.certified
    assert diagnosis.explanation.count(". ") == 1
    if cause != "flipped_bias":
        assert cause in diagnose(svm, w=w).causes


def test_an_optimal_answer_has_no_cause_and_a_random_one_no_excuse():
    assert diagnose(BASE, w=[1], b=-2).causes == ()
    assert diagnose(BASE, w=[0.77], b=0.1).causes == ("not_optimal",)
    assert diagnose(HARD, w=[0.5], b=-1).causes == ("not_optimal",)
    assert "not feasible: its least yf is 0.5" in diagnose(HARD, w=[0.5], b=-1).explanation
    assert "b must be 0" in diagnose(BASE.replace(bias=False), w=[1], b=-2).explanation


def test_linear_svc_penalises_the_bias():
    X, y = blobs(80)
    svm = SVM(X + 3, y)
    peer = LinearSVC(loss="hinge", tol=1e-10, max_iter=10**7, random_state=0).fit(svm.X, y)
    assert diagnose(svm, w=peer.coef_, b=peer.intercept_).causes == ("penalized_bias",)
    peer = LinearSVC(tol=1e-10, dual=False).fit(svm.X, y)
    both = diagnose(svm, w=peer.coef_, b=peer.intercept_)
    assert both.causes == ("squared_hinge", "penalized_bias")
    assert "LinearSVC" in both.explanation


def test_the_errors_are_those_of_the_numbers_themselves():
    svm = SVM([[0], [1], [3], [4]], [-1, -1, 1, 1])  # w = 1 and b = −2
    words = "scores are off by 39%, and its w by 39%, and its b is -1.22 where the optimal b is -2."
    assert words in diagnose(svm, w=0.61, b=-1.22).explanation
