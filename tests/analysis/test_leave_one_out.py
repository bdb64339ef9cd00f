"""The path in C, leave-one-out, and subgradient descent."""

import math

import numpy as np
import pytest
from common import blobs, cancer, primal_value, problem
from numpy.testing import assert_allclose

import cvxsvm
from cvxsvm import SVM, kernels, leave_one_out, optimum, path, subgradient_descent
from cvxsvm.qp.warm_starts import plans


def brute_force(svm):
    errors = 0
    for i in range(len(svm.y)):
        weights = None if svm.sample_weight is None else np.delete(svm.sample_weight, i)
        if svm.sample_weight is None or svm.sample_weight[i]:
            rest = svm.replace(
                X=np.delete(svm.X, i, 0), y=np.delete(svm.y, i), sample_weight=weights
            )
            errors += optimum(rest).predict(svm.X[[i]])[0] != svm.y[i]
    return errors


@pytest.mark.parametrize("seed", range(36))
def test_leave_one_out_equals_brute_force(seed):
    X, y = blobs(11 + seed % 4, 2, 0.6, seed)
    svm = SVM(
        X.round() if seed % 4 == 0 else X,
        y if seed % 2 else np.resize([1, -1], len(y)),  # near balance, a small C frees b
        C=[0.01, 1, 100][seed % 3],
        bias=seed % 5 > 0,
        kernel=kernels.RBF(1) if seed % 7 == 0 else None,
        sample_weight=np.arange(len(y)) % 3 if seed % 11 == 0 else None,
    )
    result = leave_one_out(svm)
    assert result.errors == brute_force(svm) <= result.bound


def test_leave_one_out_with_a_hard_margin():
    svm = problem(separable=True, C=math.inf)
    assert leave_one_out(svm).errors == brute_force(svm)


def test_a_non_support_vector_that_frees_b_can_be_lost_in_a_tie():
    svm = SVM(np.zeros((5, 1)), [1, 1, 1, -1, -1])
    assert len(optimum(svm).support) == 4
    assert leave_one_out(svm) == cvxsvm.LeaveOneOut(errors=5, bound=5)
    assert brute_force(svm) == 5


def test_the_only_row_of_a_class_is_lost():
    svm = SVM([[1], [-1], [2]], [1, -1, 1], C=0.1)
    assert leave_one_out(svm) == cvxsvm.LeaveOneOut(errors=1, bound=2)


@pytest.mark.slow
def test_the_bound_holds_in_expectation():
    """Training on n − 1 has the mean error of leave-one-out on n, below the share of support."""
    random, n = np.random.default_rng(0), 20

    def draw(size):
        y = random.choice([-1, 1], size)
        return random.normal(size=(size, 2)) + y[:, None], y

    X_test, y_test = draw(5000)
    trials = []
    for _ in range(120):
        X, y = draw(n)
        result, shorter = leave_one_out(SVM(X, y)), optimum(SVM(X[1:], y[1:]))
        trials.append(
            [np.mean(shorter.predict(X_test) != y_test), result.errors / n, result.bound / n]
        )
    error, estimate, bound = np.mean(trials, axis=0)
    assert estimate == pytest.approx(error, abs=0.02)
    assert error < bound < 0.5


@pytest.mark.parametrize("kernel", [None, kernels.RBF(0.05)])
def test_the_path_is_the_optimum_at_each_C(kernel):
    svm, Cs = SVM(*cancer(), kernel=kernel), [1, 1.1, 1.2, 1e-3, 1e3, math.inf, 5]
    for C, solution in zip(Cs, path(svm, Cs), strict=True):
        cold = optimum(svm.replace(C=C))
        assert solution.gap <= 1e-9
        assert solution.objective == pytest.approx(cold.objective, rel=1e-9)
        assert np.array_equal(solution.kinds, cold.kinds)


def test_refits_start_from_their_neighbours(monkeypatch):
    svm, cold = SVM(*cancer()), []
    start = plans.by_working_set
    monkeypatch.setattr(plans, "by_working_set", lambda *given: cold.append(1) or start(*given))
    path(svm, 1.01 ** np.arange(20))
    assert len(cold) <= 2
    leave_one_out(svm)
    assert len(cold) < 2 + len(optimum(svm).support) / 2


@pytest.mark.parametrize("batch_size", [None, 8])
@pytest.mark.parametrize("bias", [True, False])
def test_subgradient_descent_approaches_the_optimum(batch_size, bias):
    svm = problem("tall", bias=bias)
    with pytest.warns(cvxsvm.InaccurateWarning):
        run = subgradient_descent(svm, steps=2000, batch_size=batch_size, seed=0)
    best, found = optimum(svm).objective, run.solution
    assert run.history.shape == (2000,)
    assert best <= found.objective <= run.history.min() * (1 + 1e-12) < 1.01 * best
    assert found.objective == pytest.approx(primal_value(svm, found.w, found.b))


@pytest.mark.filterwarnings("ignore::cvxsvm.InaccurateWarning")
def test_a_seed_repeats_a_run():
    runs = [
        subgradient_descent(problem(), steps=20, batch_size=3, seed=s).history for s in (1, 1, 2)
    ]
    assert_allclose(runs[0], runs[1], rtol=0)
    assert not np.allclose(runs[0], runs[2])
