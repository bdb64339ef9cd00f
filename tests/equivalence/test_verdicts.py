"""Verdicts on data where one term dwarfs the other, and who is blamed for a miss."""

from dataclasses import replace

import cvxpy as cp
import numpy as np
import pytest
from common import BASE, SOLVERS, problem

import cvxsvm
from cvxsvm import SVM, Formulation, InaccurateWarning, certify, compare, optimum
from cvxsvm.equivalence.comparison import agrees


def balanced(unit, seed=0):
    y = np.resize([-1, 1], 60)
    return SVM(unit * (np.random.default_rng(seed).normal(size=(60, 2)) + 0.8 * y[:, None]), y)


def mine(svm, *, half=0.5, sign=1, fixed=False, fold=True, **answer):
    w, b, y = cp.Variable(svm.X.shape[1]), cp.Variable(), sign * svm.y
    margins = (y[:, None] * svm.X) @ w + y * b if fold else cp.multiply(y, svm.X @ w + b)
    objective = half * cp.sum_squares(w) + svm.C * cp.sum(cp.pos(1 - margins))
    stated = cp.Problem(cp.Minimize(objective), [w == 0] if fixed else [])
    return Formulation(svm, stated, name="mine", w=w, b=b, **answer)


def verdicts(svm, form, solvers=SOLVERS):
    return {row.verdict for row in compare(svm, formulations=[form], solvers=solvers).rows}


@pytest.mark.parametrize("unit", [1e-4, 1e-5])
@pytest.mark.parametrize("slip", [{"sign": -1}, {"fixed": True}, {"half": 1}], ids=str)
def test_w_is_held_against_the_optimal_one_when_the_loss_dwarfs_it(slip, unit):
    svm = balanced(unit)
    assert verdicts(svm, mine(svm, **slip)) == {"differs"}
    with pytest.warns(InaccurateWarning):
        assert not mine(svm, **slip).solve().certified


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("unit", [1e-4, 1e3])
def test_right_formulations_agree_on_such_data_and_the_table_says_what_is_untested(unit, seed):
    svm = balanced(unit, seed)
    comparison = compare(svm, formulations=[*cvxsvm.FORMULATIONS, mine], solvers=["CLARABEL"])
    assert comparison
    assert "cannot test the regulariser" in repr(comparison)
    assert "cannot test the regulariser" in comparison._repr_html_()


def test_data_that_cannot_test_a_term_say_so_and_others_do_not():
    svm = balanced(1e3)
    comparison = compare(svm, formulations=[mine(svm, half=0)])
    assert comparison
    assert "cannot test the regulariser" in repr(comparison)
    assert "cannot test the loss" in repr(compare(BASE, formulations=[mine]))
    assert "cannot test" not in repr(compare(problem(), formulations=[mine]))
    assert "cannot test" not in repr(compare(BASE.replace(C=np.inf), formulations=[cvxsvm.dual]))


def test_a_small_gap_does_not_certify_a_w_that_points_the_wrong_way():
    svm = balanced(1e-5)
    best = optimum(svm)
    assert certify(svm, w=best.w, b=best.b)
    for factor in (-1, 0, 1.01):
        certificate = certify(svm, w=factor * best.w)
        assert certificate.gap < 1e-6
        assert certificate.deviation == pytest.approx(abs(factor - 1))
        assert not certificate


def test_an_optimum_of_zero_asks_no_direction_of_w():
    svm = SVM([[0], [1], [2]], [1, -1, 1])
    assert not optimum(svm).w.any()
    assert compare(svm)
    assert certify(svm, w=[1e-9])
    assert not certify(svm, w=[1e-2])


@pytest.mark.parametrize(("factor", "expected"), [(1, "agrees"), (2, "differs"), (0, "differs")])
def test_an_alpha_beside_w_is_judged_too(factor, expected):
    svm = problem()
    assert verdicts(svm, mine(svm, alpha=cp.Constant(factor * optimum(svm).alpha))) == {expected}
    beta = cp.Constant(factor * svm.y * optimum(svm).alpha)
    assert verdicts(svm, mine(svm, beta=beta)) == {expected}


def test_verdicts_are_false_when_the_answer_fails():
    assert certify(BASE, w=[1])
    assert not certify(BASE, w=[2])
    assert compare(BASE, formulations=[mine])
    assert not compare(BASE, formulations=[mine(BASE, half=1)])


def minimised_dual(svm, *, on_scale):
    alpha = cp.Variable(len(svm.y))
    value = cp.sum_squares((svm.y[:, None] * svm.X).T @ alpha) / 2 - cp.sum(alpha)
    stated = cp.Problem(cp.Minimize(value), [alpha >= 0, alpha <= svm.C, svm.y @ alpha == 0])
    return Formulation(svm, stated, name="d", alpha=alpha, objective=-value if on_scale else None)


def test_a_minimised_dual_gets_a_hint_that_works():
    form = minimised_dual(problem(), on_scale=False)
    with pytest.warns(InaccurateWarning, match="minus the optimum: pass objective="):
        assert "minus the optimum" in repr(form.solve())
    assert all("objective=" in row.reason for row in compare(form.svm, formulations=[form]).rows)
    assert minimised_dual(problem(), on_scale=True).solve().certified


def test_a_solver_that_misses_a_right_formulation_takes_the_blame():
    (row,) = compare(BASE, formulations=[mine(BASE, fold=False)], solvers=["HIGHS"]).rows
    assert row.verdict == "agrees" or (row.verdict == "failed" and "CVXPY" in row.reason)
    assert verdicts(BASE, mine(BASE, half=1), ["HIGHS"]) == {"differs"}


def test_a_row_that_needed_rescaling_says_so():
    svm = problem("tall")
    far = compare(svm.replace(X=svm.X + 1e6), formulations=[cvxsvm.primal], solvers=["OSQP"])
    assert (far.rows[0].verdict, far.rows[0].rescaled) == ("agrees", True)
    assert "rescaled" in far.rows[0].reason
    assert "rescaled" in repr(far).splitlines()[2]
    near = compare(svm, formulations=[cvxsvm.primal])
    assert "rescaled" not in repr(near)
    assert not any(row.rescaled or row.reason for row in near.rows)


def test_no_solver_outvotes_a_refutation():
    right, *_ = compare(BASE, formulations=[mine]).rows
    wrong, *_ = compare(BASE, formulations=[mine(BASE, half=0.25)]).rows
    assert wrong.refuted
    assert not agrees((right, wrong))
    assert agrees((right, replace(wrong, refuted=False)))


def test_an_answer_that_is_not_certified_shows_its_own_margins():
    svm = problem()
    with pytest.warns(InaccurateWarning):
        solution = cvxsvm.subgradient_descent(svm, steps=1).solution
    margins = svm.y * solution.decision_function(svm.X)
    assert not np.array_equal(solution.kinds, optimum(svm).kinds)
    assert margins[solution.kinds == "free"] == pytest.approx(1, abs=1e-3)
    assert margins[solution.kinds == "bound"].max() < 1 < margins[solution.kinds == "none"].min()
    assert f"{np.count_nonzero(margins < 1.001)} of 30 rows" in repr(solution)


def test_a_twin_that_has_lost_its_digits_does_not_end_the_comparison():
    X = 1000 + np.array([[4, 4], [3, 5], [8, 6], [2, 9], [3, 9], [1, 8], [0, 2], [3, 0]])
    comparison = compare(SVM(X, [0, 1, 1, 1, 1, 0, 0, 1], kernel=cvxsvm.kernels.Polynomial(3)))
    assert len(comparison.rows) == 11 * len(SOLVERS)
    assert not any(row.refuted for row in comparison.rows)
