"""The central claim: every formulation has one value, and their minimisers map to each other."""

import math

import numpy as np
import pytest
from common import (
    HARD_FORMS,
    RANK_CASES,
    SOFT_FORMS,
    SOLVERS,
    A_of,
    cancer,
    dual_value,
    features,
    primal_value,
    problem,
    stated,
)
from numpy.testing import assert_allclose
from sklearn.svm import SVC

import cvxsvm
from cvxsvm import SVM, compare, optimum
from cvxsvm.app.cli.checks import problems

every_rank = pytest.mark.parametrize("case", RANK_CASES)
every_bias = pytest.mark.parametrize("bias", [True, False], ids=["bias", "no bias"])
every_solver = pytest.mark.parametrize("solver", SOLVERS)


@every_rank
@every_bias
@every_solver
def test_soft_margin_values_and_minimisers_agree(case, bias, solver):
    svm = problem(case, C=2.0, bias=bias)
    best, forms = optimum(svm), list(stated(SOFT_FORMS, svm))
    assert len(forms) == (8 if case in ("absent", "tall", "square") else 7)
    for form in forms:
        solution = form.solve(solver)
        assert solution.certified
        assert solution.objective == pytest.approx(best.objective, rel=1e-8), form.name
        assert_allclose(solution.w, best.w, atol=1e-5, err_msg=form.name)
        assert_allclose(solution.z, best.z, atol=1e-5, err_msg=form.name)
        assert primal_value(svm, solution.w, solution.b) == pytest.approx(best.objective, rel=1e-6)


@every_rank
@every_bias
@every_solver
def test_hard_margin_values_and_minimisers_agree(case, bias, solver):
    svm = problem(case, separable=True, C=math.inf, bias=bias)
    best = optimum(svm)
    for form in stated([*HARD_FORMS, cvxsvm.dual], svm):
        if (form.name, solver) == ("max_margin", "OSQP"):
            with pytest.raises(cvxsvm.NotApplicableError, match="cone"):
                form.solve(solver)
            continue
        solution = form.solve(solver)
        assert solution.objective == pytest.approx(best.objective, rel=1e-8), form.name
        assert_allclose(solution.w, best.w, atol=1e-4 / best.margin, err_msg=form.name)


@every_rank
@every_bias
@every_solver
def test_minimisers_map_both_ways(case, bias, solver):
    """Each map is applied by hand to one problem's raw variables, and judged in the other."""
    svm = problem(case, bias=bias)
    A, value = A_of(svm), pytest.approx(optimum(svm).objective, rel=1e-6)
    in_w, in_z, in_alpha = cvxsvm.primal(svm), cvxsvm.subspace(svm), cvxsvm.dual(svm)
    for form in (in_w, in_z, in_alpha):
        form.solve(solver)
    w, z, alpha = in_w.variables["w"], in_z.variables["z"], in_alpha.variables["alpha"].value
    w_found, z_found = w.value, z.value

    z.value = A.T @ w_found
    assert in_z.problem.objective.value == value
    assert all(np.max(c.violation()) < 1e-9 for c in in_z.problem.constraints)
    w.value = np.linalg.pinv(A.T) @ z_found
    assert in_w.problem.objective.value == value
    w.value = (alpha * svm.y) @ features(svm)
    assert in_w.problem.objective.value == value


@every_rank
@every_bias
@every_solver
def test_each_problem_works_as_plain_cvxpy(case, bias, solver):
    svm = problem(case, bias=bias)
    for form in stated(SOFT_FORMS, svm):
        scale = len(svm.y) * svm.C if form.name == "regularized" else 1
        value = scale * form.problem.solve(solver=solver)
        assert value == pytest.approx(optimum(svm).objective, rel=1e-3), form.name


@every_solver
def test_the_weighted_norm_separates_and_a_is_zero(solver):
    form = cvxsvm.weighted_norm(problem("tall"))
    form.solve(solver)
    assert_allclose(form.variables["a"].value, np.zeros(2), atol=1e-6)
    assert "a" not in cvxsvm.weighted_norm(problem("square")).variables


@pytest.mark.parametrize("offset", [0, 1e6], ids=["as stated", "after rescaling"])
def test_multipliers_are_alpha_and_b(offset):
    svm = problem("tall")
    svm = svm.replace(X=svm.X + offset)
    best, soft, dual = optimum(svm), cvxsvm.soft_margin(svm), cvxsvm.dual(svm)
    soft.solve("OSQP")
    dual.solve("OSQP")
    assert_allclose(soft.problem.constraints[0].dual_value, best.alpha, atol=1e-5)
    assert soft.variables["b"].value == pytest.approx(best.b, rel=1e-5)
    assert dual.problem.constraints[-1].dual_value == pytest.approx(best.b, rel=1e-5)
    assert_allclose(dual.variables["alpha"].value, best.alpha, atol=1e-5)


@every_rank
def test_the_optimum_matches_svc(case):
    svm = problem(case, C=3.0)
    peer, best = SVC(kernel="linear", C=3.0, tol=1e-10).fit(features(svm), svm.y), optimum(svm)
    assert_allclose(best.w, peer.coef_[0], atol=1e-5)
    assert best.objective <= primal_value(svm, peer.coef_[0], peer.intercept_[0]) * (1 + 1e-12)
    assert best.objective == pytest.approx(dual_value(svm, best.alpha), rel=1e-12)


@pytest.mark.parametrize("C", [0.5, math.inf])
@every_bias
def test_integer_weights_are_copies_in_every_formulation(C, bias):
    svm = problem("tall", separable=math.isinf(C), C=C, bias=bias)
    counts = np.arange(30) % 4
    X, y = np.where(counts[:, None], svm.X, 1e3), svm.y  # a removed row may hold anything
    copies = optimum(svm.replace(X=X.repeat(counts, axis=0), y=y.repeat(counts)))
    weighted = svm.replace(X=X, sample_weight=counts)
    for form in stated([*HARD_FORMS, cvxsvm.dual] if math.isinf(C) else SOFT_FORMS, weighted):
        solution = form.solve()
        assert solution.objective == pytest.approx(copies.objective, rel=1e-7), form.name
        assert set(solution.kinds[counts == 0]) == {"none"}
    assert_allclose(optimum(weighted).w, copies.w, atol=1e-12)


@pytest.mark.parametrize("svm", problems().values(), ids=["tall", "wide", "deficient", "separable"])
def test_every_row_agrees_on_the_built_in_data(svm):
    ran = [row for row in compare(svm).rows if row.verdict != "skipped"]
    assert len(ran) >= 7 * len(SOLVERS)
    for row in ran:
        assert row.verdict == "agrees", row
        assert row.error <= (1e-6 if row.solver == "OSQP" else 1e-8), row


def test_the_optimum_matches_svc_on_real_data():
    X, y = cancer()
    peer, best = SVC(kernel="linear", tol=1e-9).fit(X, y), optimum(SVM(X, y))
    assert_allclose(best.w, peer.coef_[0], atol=1e-5)
    assert best.support.tolist() == sorted(peer.support_)
    assert np.array_equal(best.predict(X), peer.predict(X))


def test_variables_are_feasible_after_a_rescaled_retry():
    X = np.array([[0], [1], [3], [4], [-50]]) * 1e3 + 1e7
    form = cvxsvm.soft_margin(SVM(X, [0, 0, 1, 1, 1], sample_weight=[1, 1, 1, 1, 0]))
    assert form.solve("CLARABEL").objective == pytest.approx(5e-7)
    assert all(np.max(constraint.violation()) < 1e-7 for constraint in form.problem.constraints)
