"""SMO against LIBSVM and the dual written out, and the iterates that both runs keep."""

import math
import pickle

import numpy as np
import pytest
from common import BASE, blobs, dual_value, primal_value, problem, weights
from sklearn.svm import SVC

import cvxsvm
from cvxsvm import SVM, kernels, optimum, smo, subgradient_descent
from cvxsvm.analysis import subgradients

unfinished = pytest.mark.filterwarnings("ignore::cvxsvm.InaccurateWarning")


def test_one_step_by_hand():
    run = smo(SVM([[1], [3]], [-1, 1]))
    assert (run.history.tolist(), run.iterates.tolist()) == ([0.5], [[0.5, 0.5]])
    assert (run.solution.w, run.solution.b, run.solution.certified) == ([1], -2, True)


@pytest.mark.parametrize("s", [None, np.arange(30) % 3])
@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("C", [0.05, 3, math.inf])
@pytest.mark.parametrize("case", ["absent", "deficient"])
def test_each_step_is_feasible_moves_two_and_climbs_to_the_optimum(case, C, bias, s):
    svm = problem(case, separable=math.isinf(C), C=C, bias=bias, sample_weight=s)
    run = smo(svm, tol=1e-9)
    assert run.solution.certified
    assert run.history[-1] == pytest.approx(optimum(svm).objective, rel=1e-9)
    assert run.history == pytest.approx([dual_value(svm, alpha) for alpha in run.iterates])
    assert np.diff(run.history, prepend=0).min() > -1e-12
    assert np.count_nonzero(np.diff(run.iterates, axis=0, prepend=0), axis=1).max() <= 2
    assert np.all((run.iterates >= 0) & (run.iterates <= [w and C * w for w in weights(svm)]))
    assert not bias or np.abs(run.iterates @ svm.y).max() < 1e-12


@pytest.mark.parametrize("precomputed", [False, True])
def test_a_kernel_run_agrees_with_libsvm(precomputed):
    (X, y), rbf = blobs(80), kernels.RBF(0.3)
    svm = SVM(rbf(X, X), y, kernel="precomputed") if precomputed else SVM(X, y, kernel=rbf)
    scores = SVC(gamma=0.3, tol=1e-9).fit(X, y).decision_function(X)
    assert smo(svm).solution.decision_function(svm.X) == pytest.approx(scores, abs=5e-3)
    assert smo(svm, tol=1e-9).solution.decision_function(svm.X) == pytest.approx(scores, abs=1e-5)


@pytest.mark.parametrize("tol", [0.3, 1e-3])
def test_it_stops_at_the_first_step_that_meets_tol(tol):
    svm = problem()
    violations = []
    for alpha in smo(svm, tol=tol).iterates:
        errors = svm.y - svm.X @ ((alpha * svm.y) @ svm.X)
        below, above = alpha < 1, alpha > 0
        rises, falls = np.where(svm.y > 0, [below, above], [above, below])
        violations.append(errors[rises].max() - errors[falls].min())
    assert violations[-1] <= tol < min(violations[:-1])


@pytest.mark.parametrize(
    "svm",
    [
        SVM([[0], [0], [0]], [-1, 1, 1]),
        SVM([[0], [0], [0]], [-1, 1, 1], bias=False),
        SVM([[1], [1], [1], [2], [2]], [-1, 1, -1, 1, 1]),
        BASE.replace(X=BASE.X * 1e-9, C=math.inf),
        BASE.replace(X=BASE.X + 1e12),
    ],
)
def test_equal_points_and_odd_units(svm):
    assert smo(svm).solution.objective == pytest.approx(optimum(svm).objective)


def test_running_out_of_steps_is_said_and_the_answer_is_its_own():
    with pytest.warns(cvxsvm.InaccurateWarning, match="After 3 steps"):
        run = smo(problem(), steps=3)
    assert run.iterates.shape == (3, 30)
    assert not run.solution.certified
    assert run.solution.alpha == pytest.approx(run.iterates[-1])
    assert run.solution.objective == pytest.approx(
        primal_value(problem(), run.solution.w, run.solution.b)
    )
    assert len(smo(SVM([[1], [3]], [-1, 1]), steps=1).history) == 1  # just enough, so no warning
    assert smo(BASE, tol=5).iterates.shape == (0, 4)


def test_bad_requests_are_refused():
    for options in [{"tol": 0}, {"tol": math.nan}, {"steps": 0}, {"steps": 1.5}, {"steps": 10**12}]:
        with pytest.raises(cvxsvm.InputError):
            smo(BASE, **options)
    with pytest.raises(cvxsvm.NotSeparableError):
        smo(SVM([[0], [1], [2]], [1, -1, 1], C=math.inf))
    with pytest.raises(cvxsvm.InputError, match="past the limit"):
        smo(SVM(np.arange(10**5)[:, None], np.arange(10**5) % 2))


@unfinished
@pytest.mark.parametrize("case", ["absent", "tall"])
def test_the_iterates_of_a_subgradient_run_are_in_the_users_units(case):
    svm = problem(case)
    run = subgradient_descent(svm, steps=40, batch_size=9, seed=1)
    assert run.history == pytest.approx([primal_value(svm, x[:-1], x[-1]) for x in run.iterates])
    assert run.solution.w == pytest.approx(run.iterates[run.history.argmin(), :-1])


@unfinished
def test_a_filter_banks_iterates_are_its_w():
    X, y = blobs(12, 16)
    bank = cvxsvm.FilterBank(np.random.default_rng(0).normal(size=(2, 2, 2)), (4, 4))
    run = subgradient_descent(SVM(X, y, A=bank), steps=5)
    dense = SVM(X, y, A=bank.matrix())
    assert run.history == pytest.approx([primal_value(dense, x[:-1], x[-1]) for x in run.iterates])


@unfinished
@pytest.mark.parametrize("method", [smo, subgradient_descent])
def test_a_long_run_keeps_evenly_spaced_iterates(monkeypatch, method):
    whole = method(problem(), steps=37)
    monkeypatch.setattr(subgradients, "_MOST_ENTRIES", 200)
    thinned = pickle.loads(pickle.dumps(method(problem(), steps=37)))
    assert thinned.stride > 1
    assert thinned.iterates.size <= 200
    assert np.array_equal(thinned.iterates, whole.iterates[:: thinned.stride])
    assert np.array_equal(thinned.history, whole.history)
