"""The suite, its battery, and a student's formulation in it."""

import math
import pickle

import cvxpy as cp
import numpy as np
import pytest
from common import SOLVERS, features, weights

import cvxsvm
from cvxsvm import Formulation, InputError, compare, optimum, suite
from cvxsvm.equivalence.battery import as_code, battery


def test_the_built_in_formulations_pass_with_no_rescaling():
    result = suite()
    assert result.agree
    assert result.counterexample is None
    assert repr(result).count("agrees on") == 11 * len(SOLVERS) - 1  # OSQP takes no cone
    assert "rescaled" not in repr(result)


def test_the_battery_covers_each_case_and_every_term_matters():
    problems = battery()
    ranks = {(*svm.A.shape, np.linalg.matrix_rank(svm.A)) for svm in problems if svm.A is not None}
    assert ranks == {(3, 3, 3), (4, 3, 3), (2, 3, 2), (4, 3, 2), (2, 3, 1)}
    assert len({svm.C for svm in problems}) > 8
    for svm in problems:
        best = optimum(svm)
        share = 1 / best.margin**2 / 2 / best.objective
        assert 0.03 < share < 0.97 if "bound" in best.kinds else share == pytest.approx(1), svm
        assert not svm.bias or abs(best.b) > 0.01, svm
        if svm.bias and svm.sample_weight is not None:
            unweighted = optimum(svm.replace(sample_weight=None))
            assert unweighted.objective != pytest.approx(best.objective, rel=0.01), svm


def student(svm, *, Phi=None, s=1, bias=True, half=0.5):
    Phi = svm.X if Phi is None else Phi
    w, b = cp.Variable(Phi.shape[1]), cp.Variable() if bias else cp.Constant(0)
    hinge = cp.multiply(s, cp.pos(1 - (svm.y[:, None] * Phi) @ w - svm.y * b))
    problem = cp.Problem(cp.Minimize(half * cp.sum_squares(w) + svm.C * cp.sum(hinge)))
    return Formulation(svm, problem, name="<mine>", w=w, b=b)


def thorough(svm):
    return student(svm, Phi=features(svm), s=weights(svm), bias=svm.bias)


def declining(svm):
    if svm.A is not None or svm.sample_weight is not None:
        raise cvxsvm.NotApplicableError("It takes no A and no weights.")
    return student(svm, bias=svm.bias)


@pytest.mark.parametrize("body", [thorough, declining])
def test_a_right_formulation_passes_and_sits_out_what_it_does_not_take(body):
    assert suite([body], solvers=["CLARABEL"])


def test_a_plain_formulation_is_told_which_problems_to_leave_out():
    result = suite([student], solvers=["CLARABEL"])
    assert not result
    advice = " ".join(repr(result).split()).split("pass without=")[1].split("]")[0] + "]"
    assert sorted(eval(advice)) == ["A", "no_bias", "weights"]
    assert suite([student], solvers=["CLARABEL"], without=eval(advice))


def test_a_failure_shows_the_smallest_problem_as_code_and_what_is_special():
    result = suite([cvxsvm.primal, lambda svm: student(svm, half=1)], solvers=["CLARABEL"])
    svm = pickle.loads(pickle.dumps(result)).counterexample
    assert (svm.X.shape, svm.A, svm.sample_weight) == ((2, 1), None, None)
    assert not compare(svm, formulations=[student(svm, half=1)])
    assert "without=" not in repr(result)
    assert "&lt;mine&gt;" in result._repr_html_()

    result = suite([lambda svm: student(svm, Phi=features(svm), bias=svm.bias)], solvers="CLARABEL")
    assert "The smallest has sample weights" in " ".join(repr(result).split())


@pytest.mark.parametrize("svm", battery(), ids=repr)
def test_a_counterexample_can_be_pasted(svm):
    pasted = eval(as_code(svm), {"cvxsvm": cvxsvm, "math": math})
    assert optimum(pasted).objective == optimum(svm).objective


def test_nothing_tested_is_no_pass():
    result = suite([cvxsvm.primal], without="soft", solvers=["CLARABEL"])
    assert (result.agree, result.counterexample) == (False, None)
    assert "nothing was tested" in repr(result)
    assert "ZeroDivisionError" in repr(suite([lambda svm: 1 / 0], solvers=["CLARABEL"]))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"formulations": [cvxsvm.primal(battery()[0])]}, "use compare"),
        ({"formulations": [lambda svm: 3]}, "int"),
        ({"without": ["a"]}, "'A'"),
        ({"without": ["hard", "soft"]}, "no problem"),
        ({"solvers": []}, "at least one"),
    ],
)
def test_a_bad_call_names_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        suite(**arguments)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("variable", ["w", "b"])
def test_a_variable_held_to_one_sign_is_caught(variable, sign):
    def held(svm):
        form = thorough(svm)
        problem = cp.Problem(form.problem.objective, [sign * form.variables[variable] >= 0])
        return Formulation(svm, problem, name="held", **form.variables)

    assert not suite([held], solvers=["CLARABEL"], without=["no_bias", "A", "weights", "hard"])
