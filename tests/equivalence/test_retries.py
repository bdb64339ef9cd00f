"""What a retry leaves in a formulation's variables and multipliers."""

import math

import cvxpy as cp
import numpy as np
import pytest
from common import problem, stated
from numpy.testing import assert_allclose

import cvxsvm
from cvxsvm import Formulation, optimum
from cvxsvm.equivalence import attempts, solvers


@pytest.fixture
def only_retries(monkeypatch):
    """Leave out the run as stated, and all but the last rescaling."""
    runs = attempts._runs
    monkeypatch.setattr(attempts, "_runs", lambda *arguments: list(runs(*arguments))[-1:])


def moved(svm):
    return svm.replace(X=svm.X / 64 + 3, C=svm.C * 64**2)


@pytest.mark.usefixtures("only_retries")
@pytest.mark.parametrize("case", ["tall", "deficient"])
@pytest.mark.parametrize("separable", [False, True])
def test_every_variable_is_carried_back(case, separable):
    svm = moved(problem(case, separable=separable, C=1e4 if separable else 1))
    best = optimum(svm)
    for form in stated(cvxsvm.FORMULATIONS, svm):
        if math.isinf(form.svm.C) and not separable:
            continue
        (made,) = attempts.attempt(form, form.svm, "CLARABEL", {})
        assert made.rescaled
        assert made.objective == pytest.approx(best.objective, rel=1e-6), form.name
        assert all(np.max(c.violation()) < 1e-5 for c in form.problem.constraints), form.name
        v = {name: variable.value for name, variable in form.variables.items()}
        assert v.get("gamma", best.margin) == pytest.approx(best.margin, rel=1e-6)
        assert v.get("b", best.b) / v.get("gamma", 1) == pytest.approx(best.b, rel=1e-5), form.name
        assert v.get("z", best.z) == pytest.approx(best.z, rel=1e-4), form.name


@pytest.mark.usefixtures("only_retries")
@pytest.mark.parametrize("separable", [False, True])
def test_multipliers_are_carried_back(separable):
    svm = moved(problem(separable=separable, C=1e4 if separable else 1))
    best, soft, dual = optimum(svm), cvxsvm.soft_margin(svm), cvxsvm.dual(svm)
    hard = cvxsvm.hard_margin(svm) if separable else soft
    for form in {soft, dual, hard}:
        assert form.solve("CLARABEL").certified
    close = {"rtol": 1e-5, "atol": 1e-5 * best.alpha.max()}
    assert_allclose(hard.problem.constraints[0].dual_value, best.alpha, **close)
    assert_allclose(soft.problem.constraints[0].dual_value, best.alpha, **close)
    assert_allclose(soft.problem.constraints[1].dual_value, svm.C - best.alpha, 0, close["atol"])
    excess = svm.y * best.decision_function(svm.X) - 1
    floor, cap, balance = (constraint.dual_value for constraint in dual.problem.constraints)
    assert_allclose([floor, cap], [np.maximum(excess, 0), np.maximum(-excess, 0)], atol=1e-5)
    assert balance == pytest.approx(best.b, rel=1e-5)


def test_the_best_attempt_is_what_stays_in_the_variables(monkeypatch):
    monkeypatch.setattr(solvers, "rounds", lambda *_: [{"max_iter": n} for n in (1, 5, 2)])
    svm, w, b = problem(), cp.Variable(4), cp.Variable()
    hinge = cp.sum(cp.pos(1 - (svm.y[:, None] * svm.X) @ w - svm.y * b))
    form = Formulation(svm, cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + hinge)), name="f", w=w)
    with pytest.warns(cvxsvm.InaccurateWarning):
        solution = form.solve("CLARABEL")
    assert np.array_equal(w.value, solution.w)
    assert form.problem.objective.value == solution.objective
    with pytest.warns(UserWarning, match="inaccurate"):
        assert solution.objective < form.problem.solve("CLARABEL", max_iter=2, warm_start=False)


def test_each_violation_is_priced_at_its_own_multiplier():
    x = cp.Variable(3)
    program = cp.Problem(cp.Minimize([1, 100, 3] @ x), [x[:2] >= 0, x[2] == 0])
    program.solve("CLARABEL")
    x.value = np.array([-0.5, 0, 2])
    assert attempts.worth_of_violations(program) == pytest.approx(1 * 0.5 + 3 * 2)
