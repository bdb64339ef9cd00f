"""Two functions held against each other, with no reference."""

import functools
import pickle
import textwrap

import cvxpy as cp
import numpy as np
import pytest
from common import edited

import cvxsvm
from cvxsvm import InputError, equivalent
from cvxsvm import formulations as forms
from cvxsvm.app.cli import main
from cvxsvm.equivalence import solvers
from cvxsvm.equivalence.catalogue import VARIANTS

LINE = {"X": [[0], [1], [2], [4]], "y": [-1, 1, -1, 1], "C": 2}


def said(result):
    return " ".join(repr(result).split())


def changed(objective=lambda value, y, C: value, constraints=lambda alpha, own: own):
    """The built-in dual, with its objective or its constraints changed."""

    def mine(X, y, C):
        stated = forms.dual(X, y, C)
        own = constraints(stated.var_dict["alpha"], stated.constraints)
        return cp.Problem(cp.Maximize(objective(stated.objective.expr, y, C)), own)

    return mine


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (forms.primal, forms.weighted_norm),
        (forms.subspace, changed()),  # one takes A, and the other is given the features
        (forms.hard_margin, forms.dual),
        (forms.nu_primal, forms.nu_dual),
        (forms.svr_primal, forms.svr_dual),
        (forms.one_class_primal, forms.one_class_dual),
    ],
)
def test_built_in_forms_agree(first, second):
    result = equivalent(first, second)
    assert result, result
    assert result.counterexample is None


@pytest.mark.parametrize("sign", [1, -1])
def test_a_singular_matrix_in_quad_form_needs_no_wrap_and_an_indefinite_one_fails(sign):
    def dual(X, y, C, shift=0.0):
        alpha, Q = cp.Variable(len(y), name="alpha"), np.outer(y, y) * (X @ X.T)
        quadratic = sign * cp.quad_form(alpha, sign * (Q - shift * np.eye(len(y))))
        box = [alpha >= 0, alpha <= C, y @ alpha == 0]
        return cp.Problem(cp.Maximize(cp.sum(alpha) - quadratic / 2), box)

    def indefinite(X, y, C):
        return dual(X, y, C, 1e-3)

    assert equivalent(forms.soft_margin, dual)
    assert cvxsvm.suite([dual], without=["A", "kernel"])
    assert "semidefinite" in said(equivalent(forms.soft_margin, indefinite))


def test_a_minimised_dual_agrees_with_a_note():
    def minimised(K, y, C):
        alpha = cp.Variable(len(y))
        value = cp.quad_form(alpha, np.outer(y, y) * K) / 2 - cp.sum(alpha)
        return cp.Problem(cp.Minimize(value), [alpha >= 0, alpha <= C, y @ alpha == 0])

    def wavering(K, y, C):
        stated = minimised(K, y, C)
        return stated if C < 1 else cp.Problem(-stated.objective, stated.constraints)

    result = equivalent(forms.soft_margin, minimised)
    assert result
    assert "minus the other" in said(result)
    assert not equivalent(forms.soft_margin, wavering)


@pytest.mark.parametrize(
    ("objective", "named"),
    [
        (lambda value, y, C: 2 * value, "a factor of 2."),
        (lambda value, y, C: value / C, "a factor of 1/C."),
        (lambda value, y, C: len(y) * value / 2, "a factor of 0.5 × n."),
        (lambda value, y, C: value / (C * len(y)), "a factor of 1/(nC)."),
        (lambda value, y, C: value + 3, "an offset of 3."),
        (lambda value, y, C: value - len(y) * C, "an offset of -nC."),
    ],
)
def test_a_factor_or_an_offset_does_not_agree_and_is_named(objective, named):
    result = equivalent(forms.soft_margin, changed(objective))
    assert not result
    assert named in said(result)


@pytest.mark.parametrize(
    ("constraints", "lesson"),
    [
        (lambda alpha, own: own[:2], "a feasible point of mine beats the primal"),
        (lambda alpha, own: [*own, alpha <= 0.05], "mine falls short"),
        (lambda alpha, own: [*own, alpha <= -1], "mine is infeasible"),
        (lambda alpha, own: own[::2], "mine is unbounded"),
    ],
)
def test_a_failure_says_what_the_two_values_show(constraints, lesson):
    data = [LINE] if "unbounded" in lesson else "binary"
    result = equivalent(forms.soft_margin, changed(constraints=constraints), data=data)
    assert not result
    assert lesson in said(result)
    assert "On every problem" not in said(result)


def test_the_dual_is_blamed_whichever_comes_first_and_whichever_maximises():
    def my_dual(X, y):
        alpha = cp.Variable(len(y), nonneg=True)
        return cp.Problem(cp.Minimize(cp.norm(X.T @ cp.multiply(y, alpha))), [cp.sum(alpha) == 1])

    apart = {"X": [[1], [2]], "y": [-1, 1]}
    for pair in [(forms.max_margin, my_dual), (my_dual, forms.max_margin)]:
        assert "point of my_dual beats the primal" in said(equivalent(*pair, data=[apart]))


def test_the_notes_say_what_was_not_tried_or_could_not_be():
    def mine(X, y, C, epsilon, lam=1.0):
        return forms.svr_dual(X, y, C / lam, epsilon)

    notes = said(equivalent(mine, mine))
    assert "only at its default lam" in notes
    assert 'data="regression"' in notes
    cones = equivalent(forms.robust_primal, forms.robust_dual, solvers="OSQP")
    assert "OSQP cannot take a cone" in said(cones)


def test_the_counterexample_is_small_and_its_code_runs():
    mine = edited("subspace", "[Vt[r:] @ z == 0]", "[]")
    result = pickle.loads(pickle.dumps(equivalent(forms.dual, mine)))
    assert len(result.counterexample["y"]) <= 4
    assert not equivalent(forms.dual, mine, data=[result.counterexample])
    namespace = {"np": np, "dual": forms.dual, "subspace": mine}
    *setup, first, second = textwrap.dedent(repr(result)[repr(result).index("    X = ") :]).split(
        "\n"
    )
    exec("\n".join(setup), namespace)
    for line in (first, second):
        assert eval(line, namespace) == pytest.approx(float(line.split("#")[1]), rel=1e-3, abs=1e-6)


def test_a_problem_that_neither_solves_is_no_pass():
    overlapping = {"X": LINE["X"], "y": LINE["y"], "C": np.inf}
    apart = overlapping | {"y": [-1, -1, 1, 1]}
    assert equivalent(forms.hard_margin, forms.dual, data=[apart])
    for second in (forms.dual, forms.hard_margin):
        result = equivalent(forms.hard_margin, second, data=[apart, overlapping])
        assert (result.agree, result.counterexample) == (False, None)
        assert "UNDECIDED" in said(result)


def test_nothing_tested_is_no_pass():
    def declining(X, y, C):
        raise cvxsvm.NotApplicableError("Never.")

    def nothing(X, y, C):
        return cp.Problem(cp.Minimize(cp.square(cp.Variable())))

    assert not equivalent(nothing, nothing)
    assert "Never." in said(result := equivalent(forms.dual, declining))
    assert not result


def lying(monkeypatch, lie):
    """Have the first solver spoil each answer of a maximisation, and still report it optimal."""
    run = solvers.run

    def spoiled(problem, solver, settings):
        run(problem, solver, settings)
        if solver == "CLARABEL" and isinstance(problem.objective, cp.Maximize):
            (alpha,) = problem.variables()
            alpha.save_value(lie * alpha.value)
            problem._value = problem.objective.value

    monkeypatch.setattr(solvers, "run", spoiled)


def test_a_solver_that_stops_short_is_outvoted_by_a_better_point(monkeypatch):
    lying(monkeypatch, 0.5)
    assert equivalent(forms.soft_margin, forms.dual, data=[LINE])


def test_an_infeasible_point_with_the_right_value_is_not_believed(monkeypatch):
    lying(monkeypatch, 2)  # which is the true optimum, where C is halved and every α is at it
    halved = edited("dual", "C * s", "C * s / 2")
    pair = {"X": [[0], [1]], "y": [-1, 1], "C": 0.5}
    assert not equivalent(forms.soft_margin, halved, data=[pair])


@pytest.mark.parametrize(("settings", "verdict"), [(1, "UNDECIDED"), (2, "DO NOT agree")])
def test_the_only_solver_that_answers_convicts_with_two_settings(monkeypatch, settings, verdict):
    run = solvers.run

    def only_clarabel(problem, solver, options):
        if solver != "CLARABEL" or (settings == 1 and "max_iter" not in options):
            raise cvxsvm.SolveError("No answer.")
        run(problem, solver, options)

    monkeypatch.setattr(solvers, "run", only_clarabel)
    result = equivalent(forms.soft_margin, changed(lambda v, y, C: 2 * v), data=[LINE])
    assert verdict in said(result)


def raising(X, y, C):
    alpha = cp.Variable(len(y))
    return cp.Problem(cp.Maximize(cp.sum(alpha)), [alpha <= c])  # noqa: F821


def convex_maximum(X, y, C):
    alpha = cp.Variable(len(y))
    objective = cp.Maximize(cp.sum(alpha) + cp.sum_squares(X.T @ alpha))
    return cp.Problem(objective, [alpha >= 0])


def a_sphere(X, y, C):
    w = cp.Variable(X.shape[1])
    constraints = [cp.norm(w) == 1]
    constraints.append(w >= 0)
    return cp.Problem(cp.Minimize(cp.sum(w)), constraints)


def a_product(X, y, C):
    alpha, beta = cp.Variable(len(y)), cp.Variable(len(y))
    slack = alpha @ beta
    return cp.Problem(cp.Minimize(slack))


@pytest.mark.parametrize(
    ("function", "line", "reason"),
    [
        (raising, "[alpha <= c])", "NameError"),
        (convex_maximum, "(objective = cp.Maximize(", "maximises something convex"),
        (a_sphere, "(constraints = [cp.norm(w) == 1])", "equality that is not linear"),
        (a_product, "(slack = alpha @ beta)", "multiplies a variable by a variable"),
    ],
)
def test_a_function_that_raises_or_is_not_dcp_gets_its_line_and_a_reason(function, line, reason):
    result = equivalent(forms.soft_margin, function)
    assert not result
    assert line in said(result)
    assert reason in said(result)


def test_an_argument_that_is_fixed_or_not_shared_keeps_its_value():
    def with_no_bias(X, y, C):
        return forms.dual(X, y, C, bias=False)

    assert equivalent(functools.partial(forms.soft_margin, bias=False), with_no_bias)
    assert not equivalent(forms.soft_margin, with_no_bias)
    assert equivalent(forms.soft_margin, functools.partial(forms.dual, C=1.0)).counterexample


def test_own_data_may_have_any_argument():
    def mean_loss(X, y, lam):
        return forms.regularized(X, y, 1 / (len(y) * lam))

    assert equivalent(forms.regularized, mean_loss, data=[LINE | {"lam": 1 / 8}])
    assert "argument 'lam'" in said(equivalent(forms.regularized, mean_loss))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"second": cvxsvm.dual}, "formulations.dual"),
        ({"data": "classes"}, "'multiclass'"),
        ({"data": []}, "a dict for each"),
        ({"data": [[1, 2]]}, "a dict for each"),
        ({"solvers": ["mine"]}, "unknown"),
    ],
)
def test_a_bad_call_names_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        equivalent(**{"first": forms.primal, "second": forms.dual} | arguments)


def test_the_suite_sends_a_variant_to_equivalent():
    with pytest.raises(InputError, match="equivalent"):
        cvxsvm.suite([forms.l1_primal])


NO_WEIGHTS, NO_BALANCE = (" if sample_weight is None else sample_weight", ""), ("if bias:", "if 0:")
SLIPS = {
    "l1_primal": [("norm1(w)", "norm(w)"), ("C * ", ""), NO_WEIGHTS, (" if bias else 0", "")],
    "l1_dual": [("norm_inf", "norm1"), ("alpha >= 0, ", ""), (", alpha <= C * s", ""), NO_BALANCE],
    "robust_primal": [("+ radius", "+ 2 * radius"), ("pnorm(w, 2)", "norm1(w)"), ("/ 2", "")],
    "robust_dual": [("radius * cp.sum(alpha)", "radius"), ("radius", "radius**2"), NO_BALANCE],
    "nu_svr_primal": [("s.sum() * nu", "nu"), ("s.sum()", "len(y)"), ("cp.abs", "")],
    "nu_svr_dual": [("C * s.sum()", "C"), ("beta <= C * s, ", ""), (", cp.sum(beta) == 0", "")],
    "multiclass_primal": [("1 - Y + ", "1 + "), ("(W) / 2", "(W)"), NO_WEIGHTS],
    "multiclass_dual": [("Lambda >= 0, ", ""), ("1 - Y", "Y"), ("== C * s", "== s"), NO_BALANCE],
}


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        pytest.param(name, *slip, marks=[pytest.mark.slow] * (k > 0 or "l1" not in name))
        for name, slips in SLIPS.items()
        for k, slip in enumerate(slips)
    ],
)
def test_a_slip_in_either_side_of_a_variant_is_caught(name, old, new):
    primal, dual, data = VARIANTS[name.rpartition("_")[0]]
    pair = (edited(name, old, new), dual) if "primal" in name else (primal, edited(name, old, new))
    result = equivalent(*pair, data=data)
    assert not result
    assert "raised" not in said(result)
    assert equivalent(primal, dual, data=[result.counterexample])


@pytest.mark.slow
def test_the_bare_suite_holds_each_variant_together(capsys, monkeypatch):
    monkeypatch.setattr(cvxsvm, "FORMULATIONS", [cvxsvm.hard_margin])
    assert main(["suite"]) == 0
    out = capsys.readouterr().out
    assert all(f"{name}_primal and {name}_dual agree" in out for name in VARIANTS)
    wrong = {"l1": (forms.l1_primal, forms.dual, "binary")}
    monkeypatch.setattr("cvxsvm.app.cli.checks.VARIANTS", wrong)
    assert main(["suite"]) == 1


def test_the_command_takes_what_show_prints_and_a_bare_name(tmp_path, capsys):
    assert main(["show", "l1"]) == 0
    file = tmp_path / "mine.py"
    file.write_text(capsys.readouterr().out.replace("(v) <= 1", "(v) <= 2"), "utf-8")
    assert main(["equivalent", f"{file}:l1_primal", "l1_dual"]) == 0
    assert main(["equivalent", "l1_primal", f"{file}:l1_dual"]) == 1
    assert "beats the primal" in " ".join(capsys.readouterr().out.split())
    assert main(["equivalent", "l1_primal", str(file)]) == 2
    assert main(["equivalent", "l1_primal", "l2_dual"]) == 2
    assert "Name one" in capsys.readouterr().err
