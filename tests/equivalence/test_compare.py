"""The check can fail: each classic slip is caught, by `compare` and by `solve`."""

import cvxpy as cp
import numpy as np
import pytest
from common import BASE, SOLVERS, features, problem

import cvxsvm
from cvxsvm import Formulation, InaccurateWarning, compare


def hinge(svm, scores):
    return svm.C * cp.sum(cp.pos(1 - cp.multiply(svm.y, scores)))


def in_z(svm, root, name):
    z, b = cp.Variable(4, name="z"), cp.Variable(name="b")
    objective = cp.sum_squares(root @ z) / 2 + hinge(svm, svm.X @ z + b)
    return Formulation(svm, cp.Problem(cp.Minimize(objective)), name=name, z=z, b=b)


def in_w(svm, name, half=0.5, bias_penalty=0, sign=1):
    w, b = cp.Variable(features(svm).shape[1], name="w"), cp.Variable(name="b")
    objective = half * cp.sum_squares(w) + bias_penalty * cp.square(b)
    objective += hinge(svm, features(svm) @ w + sign * b)
    return Formulation(svm, cp.Problem(cp.Minimize(objective)), name=name, w=w, b=b)


SLIPS = {
    "subspace dropped": ("deficient", lambda svm: in_z(svm, np.linalg.pinv(svm.A.T), "mine")),
    "inverse forgotten": ("tall", lambda svm: in_z(svm, svm.A, "mine")),
    "half lost": ("tall", lambda svm: in_w(svm, "mine", half=1)),
    "bias penalised": ("tall", lambda svm: in_w(svm, "mine", bias_penalty=0.5)),
    "bias flipped": ("tall", lambda svm: in_w(svm, "mine", sign=-1)),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_wrong_formulation_is_caught(slip):
    case, recipe = SLIPS[slip]
    svm = problem(case)
    comparison = compare(svm, formulations=[cvxsvm.primal, recipe])
    assert not comparison.agree
    assert [row.verdict for row in comparison.rows] == [
        verdict for verdict in ("agrees", "differs") for _ in SOLVERS
    ]
    with pytest.warns(InaccurateWarning):
        assert not recipe(svm).solve().certified


def test_the_same_formulations_agree_once_they_are_right():
    svm = problem("tall")
    right = [in_w(svm, "in w"), in_z(svm, np.linalg.pinv(svm.A.T), "in z")]
    assert {row.verdict for row in compare(svm, formulations=right).rows} == {"agrees"}


def test_the_right_value_with_the_wrong_w_is_caught():
    w = cp.Variable(1)
    impostor = Formulation(BASE, cp.Problem(cp.Minimize(0.5 + cp.square(w[0] - 2))), name="x", w=w)
    assert all("its w" in row.reason for row in compare(BASE, formulations=[impostor]).rows)


def test_a_z_outside_the_subspace_is_caught_even_if_no_score_changes():
    svm = BASE.replace(X=np.pad(BASE.X, [(0, 0), (0, 1)]), A=[[1, 0]])
    z = cp.Variable(2)
    stray = Formulation(svm, cp.Problem(cp.Minimize(z[0] / 2), [z == 1]), name="stray", z=z)
    assert not compare(svm, formulations=[stray]).agree


def test_a_wrong_formulation_cannot_hide_behind_a_right_ones_name():
    svm = problem("tall")
    assert not compare(svm, formulations=[cvxsvm.primal, in_w(svm, "primal", half=1)]).agree


@pytest.mark.parametrize("fault", ["infeasible", "not convex"])
def test_a_problem_with_no_answer_fails(fault):
    w = cp.Variable(1)
    constraints = [w >= 1, w <= 0] if fault == "infeasible" else [cp.square(w) >= 1]
    form = Formulation(BASE, cp.Problem(cp.Minimize(cp.sum_squares(w)), constraints), name="x", w=w)
    assert {row.verdict for row in compare(BASE, formulations=[form]).rows} == {"failed"}
    with pytest.raises(cvxsvm.SolveError):
        form.solve()


def test_a_solver_stopped_early_is_not_certified():
    with pytest.warns(InaccurateWarning, match="not certified") as caught:
        solution = cvxsvm.primal(problem()).solve("CLARABEL", max_iter=2)
    assert not solution.certified
    assert caught[0].filename == __file__


def test_nothing_ran_is_not_agreement():
    comparison = compare(problem("wide"), formulations=[cvxsvm.hard_margin])
    assert not comparison.agree
    assert "not separable" in comparison.rows[0].reason


def test_the_table_shows_a_name_as_text():
    comparison = compare(BASE, formulations=[in_w(BASE, "<b>[red]&", half=1)], solvers=["osqp"])
    assert "<b>[red]&" in repr(comparison)
    assert "DIFFERS" in repr(comparison)
    assert "&lt;b&gt;[red]&amp;" in comparison._repr_html_()
    assert "<b>" not in comparison._repr_html_()
    assert comparison.to_frame().loc[0, ["solver", "verdict"]].tolist() == ["OSQP", "differs"]


def test_a_quad_form_that_cvxpy_cannot_check_fails_with_the_remedy():
    svm, alpha = problem(), cp.Variable(30)
    K = 1e6 * np.outer(svm.y, svm.y) * (svm.X @ svm.X.T)
    dual = cp.Problem(cp.Maximize(cp.sum(alpha) - cp.quad_form(alpha, K) / 2), [alpha >= 0])
    rows = compare(svm, formulations=[Formulation(svm, dual, name="mine", alpha=alpha)]).rows
    assert all(row.verdict == "failed" and "sum_squares" in row.reason for row in rows)


def test_nothing_agrees_with_a_reference_that_is_not_certified():
    """The optimum underflows, so a value of 0 would seem right."""
    model = cvxsvm.NuSVM(1e-170 * np.array([[1], [2], [4], [5]]), [-1, -1, 1, 1])
    with pytest.warns(InaccurateWarning, match="0 to within rounding"):
        result = compare(model, formulations=[cvxsvm.formulations.nu_dual], solvers=["CLARABEL"])
    (row,) = result.rows
    assert (row.verdict, row.reason) == ("failed", "The reference itself is not certified.")
    assert not result
