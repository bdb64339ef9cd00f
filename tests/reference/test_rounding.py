"""Inputs on which rounding once gave a wrong answer that looked right, or refused a right one."""

import math
import pickle
import threading
import warnings
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from common import BASE, blobs, data_file, faint_column
from scipy.spatial.distance import cdist
from sklearn.datasets import load_svmlight_file
from sklearn.metrics.pairwise import rbf_kernel
from threadpoolctl import threadpool_info, threadpool_limits

import cvxsvm
from cvxsvm import SVM, InaccurateWarning, exact, optimum
from cvxsvm.estimators import CertifiedSVC
from cvxsvm.kernels import RBF, Linear, Polynomial


@pytest.mark.parametrize("kernel", [Polynomial(4), Polynomial(2) * Polynomial(2) + Linear()])
def test_a_contradictory_pair_does_not_blur_lifted_scores(kernel):
    svm = SVM([[220], [560], [640], [220]], [-1, 1, 1, 1], kernel=kernel)
    assert [*optimum(svm).decision_function(svm.X), optimum(svm).b] == pytest.approx([1] * 5)


def test_a_lifted_problem_past_float64_is_finished_in_fractions():
    X = [[48, 146000], [57, 145000], [55, 25000], [39, 76000], [57, 96000]]
    best = optimum(SVM(X, [-1, 1, -1, 1, -1], kernel=Polynomial(3)))
    assert best.objective == pytest.approx(9.306132e-16, rel=1e-6, abs=0)
    assert best.solver == "exact arithmetic"


def test_a_lifted_problem_too_large_for_fractions_warns():
    x = np.append([220, 220], np.linspace(560, 640, 20_000))[:, None]
    with pytest.warns(InaccurateWarning):
        optimum(SVM(x[:20_000], np.arange(20_000) > 0, kernel=Polynomial(4)))


FAR = SVM(1.7e12 + np.arange(4.0)[:, None], [1, -1, 1, -1], A=[[0.3]], C=100)


@pytest.mark.parametrize("kernel", [RBF(1), RBF(0.5) * RBF(0.5) + 2])
def test_a_kernel_of_differences_is_centred_before_A(kernel):
    best, near = optimum(FAR.replace(kernel=kernel)), FAR.replace(X=FAR.X - 1.7e12, kernel=kernel)
    assert best.objective == pytest.approx(261.441099, abs=1e-6)
    scores = pickle.loads(pickle.dumps(best)).decision_function(FAR.X + 0.5)
    assert scores == pytest.approx(optimum(near).decision_function(near.X + 0.5), abs=1e-10)


def test_a_callable_cannot_be_centred_so_it_warns():
    with pytest.warns(InaccurateWarning):
        optimum(FAR.replace(kernel=lambda X, Z: np.exp(-cdist(X, Z, "sqeuclidean"))))


def ordinary(seed):
    y = np.arange(600) < 360
    X = np.random.default_rng(seed).normal(size=(600, 2)) * 0.3 + 0.5 * y[:, None]
    return SVM(X.round(3), y, kernel=RBF(0.02 * 3 ** (seed % 63 % 5)))


@pytest.mark.parametrize(
    "seeds", [range(60, 66), pytest.param(range(200), marks=pytest.mark.slow)], ids=len
)
def test_bounds_that_cross_by_rounding_still_certify(seeds):
    for seed in seeds:
        svm = ordinary(seed)
        best = optimum(svm)
        beta, K = svm.y * best.alpha, rbf_kernel(svm.X, gamma=svm.kernel.gamma)
        assert best.certified
        assert 0 <= best.gap <= 1e-9
        assert best.alpha.sum() - beta @ K @ beta / 2 == pytest.approx(best.objective, rel=1e-9)


def test_scaled_svmguide1():
    X, y = load_svmlight_file(data_file("svmguide1"))
    X = X.toarray()
    best = optimum(SVM(2 * (X - X.min(axis=0)) / np.ptp(X, axis=0) - 1, y, kernel=RBF(0.25)))
    assert (best.certified, best.objective) == (True, pytest.approx(507.30699, abs=1e-5))


@pytest.mark.parametrize("precomputed", [True, False])
def test_a_float32_gram_matrix_is_judged_at_its_own_precision(precomputed):
    X, y = blobs(80, 5)
    F = X.astype(np.float32)
    kernel = "precomputed" if precomputed else lambda X, Z: np.float32(X) @ np.float32(Z).T
    table = F @ F.T if precomputed else F
    assert cvxsvm.kernels.check_mercer(kernel, table)
    svm, linear = SVM(table, y, kernel=kernel), optimum(SVM(F, y))
    assert optimum(svm).objective == pytest.approx(linear.objective, rel=1e-5)
    assert optimum(svm).decision_function(table) == pytest.approx(linear.decision_function(F), 1e-3)
    assert CertifiedSVC(kernel=kernel).fit(table, y).fit_status_ == 0
    if precomputed:
        assert optimum(pickle.loads(pickle.dumps(svm))).objective == optimum(svm).objective
        assert not cvxsvm.kernels.check_mercer(kernel, table.astype(float))
        assert not cvxsvm.kernels.check_mercer(kernel, table - np.float32(0.01 * np.eye(80)))


def test_a_float32_gram_matrix_warns_where_its_rounding_shows():
    X, y = blobs(80, 2, 0.1)
    with pytest.warns(InaccurateWarning):
        optimum(SVM(np.float32(X) @ np.float32(X).T, y, C=1e4, kernel="precomputed"))


THIRD = Fraction(1, 3)


def test_exact_keeps_fractions_whole():
    svm = SVM([[THIRD], [1]], [0, 1], C=math.inf)
    for copy in (svm, svm.replace(C=99), svm.replace(A=[[1]]), pickle.loads(pickle.dumps(svm))):
        assert (exact(copy).w, exact(copy).b) == ((3,), -2)
    assert svm.X.dtype == float
    assert exact(BASE.replace(A=[[THIRD]], C=math.inf)).w == (3,)
    assert exact(BASE.replace(C=THIRD / 100)).alpha == (THIRD / 100,) * 4
    assert exact(BASE.replace(C=0.01, sample_weight=[THIRD] * 4)).alpha == (THIRD / 100,) * 4
    for kernel in (THIRD * Linear(), Polynomial(1, THIRD, THIRD)):
        assert exact(BASE.replace(kernel=kernel, C=math.inf)).objective == Fraction(3, 2)


@pytest.mark.parametrize("low", [10**17, 10**30, Decimal("0.1000000000000000000001")])
def test_exact_keeps_digits_that_float64_drops(low):
    key = exact(SVM([[low], [low + 1]], [0, 1], C=math.inf))
    assert (key.w, key.b) == ((2,), -1 - 2 * Fraction(low))


def test_threads_leave_no_trace():
    def fit(seed):
        X, y = blobs(320, 3, 0.3, seed)
        results.append(CertifiedSVC().fit(X, y).fit_status_)
        results.append(not cvxsvm.primal(SVM(X[:20], y[:20])).solve().certified)

    def state():
        threads = [pool["num_threads"] for pool in threadpool_info()]
        return list(warnings.filters), threads, np.geterr(), np.random.get_state()[2]  # noqa: NPY002

    results = []
    fit(0)  # libraries add filters of their own as they load
    with threadpool_limits(2):
        before = state()
        workers = [threading.Thread(target=lambda: [fit(s) for s in range(6)]) for _ in range(4)]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
        assert state() == before
    assert results == [0] * 50


@pytest.mark.parametrize(("shape", "unit"), [((60, 1, 3), 1e-8), ((300, 3, 4), 1e-7)])
def test_scores_as_small_as_rounding_are_finished_in_fractions(shape, unit):
    svm = faint_column(*shape, unit)
    assert optimum(svm).w[-1] == pytest.approx(float(exact(svm).w[-1]), rel=1e-9, abs=0)


@pytest.mark.parametrize("unit", [1e-7, 1e-9, 1e-12])
def test_scores_as_small_as_rounding_warn_on_a_large_table(unit):
    with pytest.warns(InaccurateWarning, match="rounding may show in w"):
        optimum(faint_column(1500, 6, 6, unit))
