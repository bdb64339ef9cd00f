"""The suite, its battery, and a student's formulation in it."""

import math
import pickle
import re

import cvxpy as cp
import pytest
from common import HARD_FORMS, SOLVERS, applies, features, weights

import cvxsvm
from cvxsvm import Formulation, InputError, compare, suite
from cvxsvm.equivalence import solvers
from cvxsvm.equivalence.battery import battery


def test_the_built_in_formulations_pass_on_all_that_they_should_take():
    result = suite()
    assert result.agree
    assert result.counterexample is None
    assert f"over {len(battery())} problems" in repr(result)
    for form, line in zip(cvxsvm.FORMULATIONS, repr(result).splitlines()[2:], strict=False):
        taken = [svm for svm in battery() if applies(form.__name__, svm)]
        expected = sum(math.inf == svm.C or form not in HARD_FORMS for svm in taken)
        cells = re.findall(r"agrees on (\d+)(?:, missed (\d+))?", line)
        assert len(cells) == len(SOLVERS) - (form is cvxsvm.max_margin)  # OSQP takes no cone
        assert {int(right) + int(missed or 0) for right, missed in cells} == {expected}, line
        assert expected >= 14


def test_the_suite_never_states_a_problem_in_other_units(monkeypatch):
    monkeypatch.setattr(
        "cvxsvm.equivalence.attempts.twins", lambda form: pytest.fail("It was retried.")
    )
    assert suite([cvxsvm.nearest_hulls, cvxsvm.hard_margin], solvers=SOLVERS)


def test_the_notes_count_what_was_sat_out_and_say_why():
    said = " ".join(repr(suite([cvxsvm.primal], solvers=["CLARABEL"])).split())
    kernel = sum(svm.kernel is not None for svm in battery())
    hard = sum(svm.kernel is None and math.inf == svm.C for svm in battery())
    assert f"over {len(battery()) - kernel - hard} of the {len(battery())} problems" in said
    assert f"sat out {kernel} (needs explicit features)" in said
    assert f"sat out {hard} (needs a finite C)" in said


def test_a_solver_that_misses_does_not_fail_a_right_formulation(monkeypatch):
    monkeypatch.setitem(solvers._ROUNDS, "CLARABEL", [{"max_iter": 1}])
    result = suite([cvxsvm.hard_margin], solvers=["CLARABEL"])
    assert result
    assert "agrees on 0, missed 14" in repr(result)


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
