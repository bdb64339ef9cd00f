"""A student's plain function: right ones pass in any style, and wrong ones are told why."""

import functools
import math
import sys

import cvxpy as cp
import numpy as np
import pytest
from common import BASE, problem

import cvxsvm
from cvxsvm import SVM, Formulation, InaccurateWarning, InputError, compare, formulations, suite
from cvxsvm.kernels import RBF


def said(result):
    return " ".join(repr(result).split())


def unnamed_variables(X, y, C):
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    hinge = cp.sum(cp.maximum(0, 1 - cp.multiply(y, X @ w + b)))
    return cp.Problem(cp.Minimize(0.5 * cp.sum_squares(w) + C * hinge))


def a_loop_over_rows(X, y, C):
    w, b = cp.Variable(X.shape[1], name="w"), cp.Variable(name="b")
    z = cp.Variable(len(y), nonneg=True, name="z")
    constraints = [y[i] * (X[i] @ w + b) >= 1 - z[i] for i in range(len(y))]
    return cp.Problem(cp.Minimize(cp.norm(w) ** 2 / 2 + C * cp.sum(z)), constraints)


def C_as_a_parameter(X, y, C=1.0, verbose=False):
    w, b = cp.Variable((X.shape[1], 1), name="w"), cp.Variable(1, name="b")
    hinge = cp.sum(cp.pos(1 - cp.multiply(y[:, None], X @ w + b)))
    price = cp.Parameter(nonneg=True, value=C)
    return cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + price * hinge))


def a_column_of_ones(X, y, C):
    X *= y[:, None]  # in place, which must not reach the next problem
    w = cp.Variable(X.shape[1] + 1, name="w")
    loss = cp.sum(cp.pos(1 - np.c_[X, y] @ w))
    return cp.Problem(cp.Minimize(cp.sum_squares(w[:-1]) / 2 + C * loss))


def as_statistics_writes_it(*, y, X, C):
    beta, beta0, lam = cp.Variable(X.shape[1], name="beta"), cp.Variable(name="beta0"), 1 / C
    loss = cp.sum(cp.pos(1 - cp.multiply(y, X @ beta + beta0)))
    return cp.Problem(cp.Minimize((loss + lam / 2 * cp.sum_squares(beta)) / lam))


def an_epigraph(X, y, C, sample_weight):
    w, b, t = cp.Variable(X.shape[1], name="w"), cp.Variable(name="b"), cp.Variable()
    loss = sample_weight @ cp.pos(1 - cp.multiply(y, X @ w + b))
    return cp.Problem(cp.Minimize(cp.quad_form(w, np.eye(w.size)) / 2 + t), [C * loss <= t])


def a_cone(X, y, C):
    w, b, t = cp.Variable(X.shape[1], name="w"), cp.Variable(name="b"), cp.Variable()
    loss = cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b)))
    return cp.Problem(cp.Minimize(t + C * loss), [cp.sum_squares(w) <= 2 * t])


def with_no_C(X, y, bias=True):
    w, b = cp.Variable(X.shape[1], name="w"), cp.Variable(name="b")
    constraints = [np.diag(y) @ (X @ w + b) >= 1, *([] if bias else [b == 0])]
    return cp.Problem(cp.Minimize(cp.sum(cp.square(w)) / 2), constraints)


def a_dual_on_K(K, y, C):
    alpha = cp.Variable(len(y), name="alpha")
    quadratic = cp.quad_form(alpha, cp.psd_wrap(np.outer(y, y) * K))
    constraints = [alpha >= 0, alpha <= C, y @ alpha == 0]
    return cp.Problem(cp.Maximize(cp.sum(alpha) - quadratic / 2), constraints)


def a_minimised_dual(X, y, C):
    alpha = cp.Variable(len(y), bounds=[0, C], name="alpha")
    value = cp.sum_squares(X.T @ cp.multiply(alpha, y)) / 2 - cp.sum(alpha)
    return cp.Problem(cp.Minimize(value), [alpha @ y == 0])


def a_dual_with_both_multipliers(X, y, C):
    if math.isinf(C):
        raise cvxsvm.NotApplicableError("has no multiplier of the slack.")
    alpha, beta = (cp.Variable(len(y), nonneg=True, name=name) for name in ("alpha", "beta"))
    w = cp.Variable(X.shape[1], name="w")
    constraints = [alpha + beta == C, y @ alpha == 0, w == (y[:, None] * X).T @ alpha]
    return cp.Problem(cp.Maximize(cp.sum(alpha) - cp.sum_squares(w) / 2), constraints)


def by_the_pseudo_inverse(X, y, C, A):
    z, b, inverse = cp.Variable(X.shape[1], name="z"), cp.Variable(name="b"), np.linalg.pinv(A.T)
    loss = cp.sum(cp.pos(1 - cp.multiply(y, X @ z + b)))
    in_subspace = [A.T @ (inverse @ z) == z] if np.linalg.matrix_rank(A) < z.size else []
    return cp.Problem(cp.Minimize(cp.sum_squares(inverse @ z) / 2 + C * loss), in_subspace)


def two_multipliers_for_regression(K, y, C, epsilon):
    alpha, star = (cp.Variable(len(y), nonneg=True, name=name) for name in ("alpha", "alpha_star"))
    value = y @ (alpha - star) - epsilon * cp.sum(alpha + star)
    value -= cp.quad_form(alpha - star, K, assume_PSD=True) / 2
    return cp.Problem(cp.Maximize(value), [alpha <= C, star <= C, cp.sum(alpha - star) == 0])


def slacks_for_one_class(X, nu):
    w, rho, xi = cp.Variable(X.shape[1], name="w"), cp.Variable(name="rho"), cp.Variable(len(X))
    value = cp.sum_squares(w) / 2 - rho + cp.mean(xi) / nu
    return cp.Problem(cp.Minimize(value), [X @ w >= rho - xi, xi >= 0])


def a_parameter_in_a_formulation(svm):
    if svm.A is not None or svm.sample_weight is not None or not svm.bias:
        raise cvxsvm.NotApplicableError("takes plain problems alone.")
    stated = C_as_a_parameter(svm.X, svm.y, svm.C)
    return Formulation(svm, stated, name="mine", **stated.var_dict)


STYLES = [
    unnamed_variables,
    a_loop_over_rows,
    C_as_a_parameter,
    a_column_of_ones,
    as_statistics_writes_it,
    an_epigraph,
    a_cone,
    with_no_C,
    a_dual_on_K,
    a_minimised_dual,
    a_dual_with_both_multipliers,
    by_the_pseudo_inverse,
    two_multipliers_for_regression,
    slacks_for_one_class,
    a_parameter_in_a_formulation,
    functools.partial(formulations.soft_margin, bias=True),
]


@pytest.mark.parametrize(
    "solvers", [["CLARABEL"], pytest.param(None, marks=pytest.mark.slow)], ids=str
)
@pytest.mark.parametrize("function", STYLES)
def test_a_right_formulation_passes_in_any_style(function, solvers):
    result = suite([function], solvers=solvers)
    assert result, result
    assert ("minus the optimum" in said(result)) == (function is a_minimised_dual)


def test_a_cone_is_excused_only_where_it_is_nearly_right():
    def capped(X, y, C):
        stated = a_cone(X, y, C)
        return cp.Problem(stated.objective, [*stated.constraints, stated.var_dict["w"] >= -500])

    assert not suite([capped], solvers="CLARABEL", without=["A"])


def test_it_is_given_the_problems_that_it_has_arguments_for():
    def verdict(function, **changes):
        svm = problem(separable=True).replace(**changes)
        return compare(svm, formulations=[function], solvers="CLARABEL").rows[0].verdict

    for changes in ({"bias": False}, {"sample_weight": np.arange(30)}, {"kernel": RBF(1)}):
        assert verdict(a_loop_over_rows, **changes) == "skipped"
        assert verdict(formulations.dual, **changes) == "agrees"
    assert verdict(a_loop_over_rows, A=np.tri(6, 4)) == "agrees"  # X holds the features
    assert verdict(a_loop_over_rows, C=math.inf) == "skipped"
    assert verdict(a_dual_on_K, C=math.inf, kernel=RBF(1)) == "agrees"
    assert verdict(a_minimised_dual, kernel=RBF(1)) == "agrees"
    assert verdict(with_no_C, C=1e4) == "agrees"
    assert verdict(with_no_C, C=1e-3) == "skipped"


def test_a_variable_with_a_known_name_is_judged_too():
    def turned(X, y, C):
        return formulations.soft_margin(X, -y, C)

    def hidden(X, y, C):
        return unnamed_variables(X, -y, C)

    assert "its w is off" in said(compare(problem(), formulations=[turned]))
    assert compare(problem(), formulations=[hidden])


def test_a_factor_is_named_and_does_not_agree():
    def doubled(X, y):
        stated = formulations.hard_margin(X, y)
        return cp.Problem(2 * stated.objective, stated.constraints)

    result = suite([doubled], solvers="CLARABEL")
    assert not result
    assert "2 times as large" in said(result)


def test_a_value_may_be_minus_the_optimum_only_if_it_always_is():
    def wavering(X, y, C):
        stated = a_minimised_dual(X, y, C)
        return stated if C < 1 else cp.Problem(-stated.objective, stated.constraints)

    assert not suite([wavering], solvers="CLARABEL", without=["A", "kernel"])


def crashing(X, y, C):
    return formulations.dual(X, y, C if np.isfinite(C) else y[99])


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (crashing, "(return formulations.dual(X, y, C if np.isfinite(C) else y[99])) raised Index"),
        (lambda X, y, C: sys.exit(0), "raised SystemExit"),
        (lambda X, y, lam: None, "argument 'lam'"),
        (lambda x, y, C: None, "argument 'x'"),
        (lambda X, y, C: (cp.Problem(cp.Minimize(0)), 1), "not a tuple"),
        (lambda svm: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_an_exception_is_a_failure_with_its_cause(function, cause):
    hard = BASE.replace(C=math.inf)
    for result in (
        compare(hard, formulations=[cvxsvm.dual, function]),
        suite([function], solvers="CLARABEL", without=["soft", "A"]),
    ):
        assert not result
        assert cause in said(result)


FOUR = SVM([[1, 1], [3, 1], [1, 3], [4, 3]], [-1, 1, 1, 1])


def with_squared_slacks(svm):
    form = cvxsvm.soft_margin(svm)
    w, xi = form.variables["w"], form.variables["xi"]
    objective = cp.Minimize(cp.sum_squares(w) / 2 + cp.sum_squares(xi))
    form.problem = cp.Problem(objective, form.problem.constraints)
    return form


def edited_in_place(svm):
    form = cvxsvm.soft_margin(svm)
    form.problem.objective.args[0].args[1] = cp.sum_squares(form.variables["xi"])
    return form


def with_new_variables(svm):
    form = cvxsvm.soft_margin(svm)
    form.problem = formulations.squared_hinge_primal(svm.X, svm.y, 1.0)
    return form


@pytest.mark.parametrize("edit", [with_squared_slacks, edited_in_place, with_new_variables])
def test_an_edited_problem_is_solved_and_judged_as_it_stands(edit):
    form = edit(FOUR)
    with pytest.warns(InaccurateWarning, match="beats the optimum"):
        solution = form.solve()
    assert (solution.objective, solution.certified) == (pytest.approx(8 / 11), False)
    assert "ξᵢ" not in repr(form)
    assert {row.verdict for row in compare(FOUR, formulations=[edit]).rows} == {"differs"}
    assert not suite([edit], solvers="CLARABEL", without=["A"])


@pytest.mark.parametrize("recipe", cvxsvm.FORMULATIONS)
def test_an_added_constraint_is_not_retried_away(recipe):
    form = recipe(FOUR.replace(C=10))
    variable = next(v for name, v in form.variables.items() if name not in ("b", "xi", "gamma"))
    held = variable[-1] == variable[-2] + 0.25
    form.problem = cp.Problem(form.problem.objective, [*form.problem.constraints, held])
    (row,) = compare(form.svm, formulations=[form], solvers="CLARABEL").rows
    assert not row.rescaled
    assert row.verdict == "differs"
    assert held.violation() < 1e-6


def test_an_edit_that_cannot_be_read_is_refused_with_the_way_to_do_it():
    form = cvxsvm.primal(FOUR)
    form.problem = unnamed_variables(FOUR.X, FOUR.y, 1.0)
    with pytest.raises(InputError, match='name="w"'):
        form.solve()
    stated = formulations.regularized(FOUR.X, FOUR.y, 1.0)
    own = Formulation(
        FOUR, stated, name="f", **stated.var_dict, objective=4 * stated.objective.expr
    )
    with pytest.raises(InputError, match="new Formulation"):
        own.problem = cp.Problem(2 * stated.objective)
    assert own.solve().certified


def test_a_copy_is_never_retried_in_other_units():
    far = problem("tall").replace(X=problem().X + 1e6)
    ours, copy = formulations.primal, functools.partial(formulations.primal)
    rows = compare(far, formulations=[ours, copy], solvers="OSQP").rows
    assert [row.rescaled for row in rows] == [True, False]
    assert rows[1].verdict != "agrees"


def test_wide_data_with_no_A_need_no_identity_matrix():
    X = np.pad(BASE.X, [(0, 0), (0, 20_000)])
    for recipe in (cvxsvm.constrained, cvxsvm.weighted_norm, cvxsvm.subspace):
        form = recipe(BASE.replace(X=X))
        assert form.solve("CLARABEL").objective == pytest.approx(0.5)
        assert form.variables["z"].value[0] == pytest.approx(1)


@pytest.mark.parametrize("own_scale", [False, True])
def test_a_constraint_added_to_a_formulation_of_ones_own_is_judged(own_scale):
    stated = formulations.soft_margin(FOUR.X, FOUR.y, FOUR.C)
    w, objective = stated.var_dict["w"], stated.objective.expr if own_scale else None
    own = cvxsvm.Formulation(FOUR, stated, name="own", w=w, objective=objective)
    assert compare(FOUR, formulations=[own], solvers="CLARABEL")
    own.problem = cp.Problem(stated.objective, [*stated.constraints, w[1] == 0])
    assert not compare(FOUR, formulations=[own], solvers="CLARABEL")
