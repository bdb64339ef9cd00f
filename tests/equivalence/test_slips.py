"""Slips edited into the source of each plain function, as a student might make them in a copy."""

import math
import re

import numpy as np
import pytest
from common import BASE, SOLVERS, edited, in_place_of_built_in
from sklearn.datasets import load_iris

import cvxsvm
from cvxsvm import SVM, compare, formulations, suite

HALF, SIGN_OF_B = ("(w) / 2", "(w)"), ("- y * b", "+ y * b")
NO_WEIGHTS = (" if sample_weight is None else sample_weight", "")
ALWAYS_B = (" if bias else 0", "")
KEPT = ("if sample_weight is not None:", "if False:")
NO_TUBE, WIDE_TUBE = ("epsilon", "0"), ("- epsilon", "- 2 * epsilon")
NO_SUBSPACE, NO_INVERSE = ("[Vt[r:] @ z == 0]", "[]"), ("Vt[:r] / S", "Vt[:r] * S")


def in_C(old, template="{}"):
    """C lost, inverted and doubled, where it stands in that text."""
    return [(template.format(old), template.format(new)) for new in ("1", "(1 / C)", "(2 * C)")]


IN_C = in_C("C", "{} * (s")
# The first of each is an error of a factor, which any data would show.
EDITS = {
    "primal": [HALF, *IN_C, SIGN_OF_B, ("1 - (y", "1 + (y"), ALWAYS_B, ("A is None", "True")],
    "constrained": [HALF, *IN_C, ("z == A.T", "z == -A.T"), ("[z == A.T @ w]", "[]")],
    "weighted_norm": [("norm / 2", "norm"), *IN_C, SIGN_OF_B, ("Vt / S", "Vt * S")],
    "subspace": [("norm / 2", "norm"), *IN_C, ("1 - (y", "1 + (y"), NO_SUBSPACE, NO_INVERSE],
    "hard_margin": [HALF, (">= 1", ">= -1"), ("w + b", "w - b"), (") >= 1", ")[:-1] >= 1"), KEPT],
    "soft_margin": [HALF, *IN_C, ("1 - xi", "1 + xi"), (", xi >= 0", ""), NO_WEIGHTS],
    "dual": [
        ("alpha)) / 2", "alpha))"),
        *in_C("C", "<= {} * s"),
        ("cp.multiply(y, alpha)", "alpha"),
        ("[alpha >= 0]", "[]"),
        ("constraints.append(alpha <= C * s)", "pass"),
        ("constraints.append(y @ alpha == 0)", "pass"),
        ("constraints.append(alpha[s == 0] <= 0)", "pass"),
    ],
    "max_margin": [
        ("2) <= 1", "2) <= 2"),
        ("theta + b", "theta - b"),
        (", cp.pnorm(theta, 2) <= 1", ""),
        ("pnorm(theta, 2)", "pnorm(theta, 1)"),
        KEPT,
    ],
    "nearest_hulls": [
        ("mu))), ", "mu)) / 2), "),
        ("cp.multiply(y, mu)", "mu"),
        ("mu >= 0, ", ""),
        (", cp.sum(mu[y < 0]) == 1", ""),
    ],
    "regularized": [("lam / 2", "lam"), *in_C("C", "n * {}"), SIGN_OF_B, ("hinge / n", "hinge")],
    "representer": [
        ("(v) / 2", "(v)"),
        *IN_C,
        ("v == X", "v == -X"),
        ("X.T @ beta]", "X.T @ cp.multiply(y, beta)]"),
    ],
    "squared_hinge_primal": [HALF, *IN_C, SIGN_OF_B, NO_WEIGHTS, ("cp.square", ""), ("cp.pos", "")],
    "squared_hinge_dual": [
        *in_C("C", "4 * {}"),
        ("4 * C", "2 * C"),
        ("alpha)) / 2", "alpha))"),
        ("np.sqrt", ""),
        ("[alpha >= 0]", "[]"),
        ("constraints.append(y @ alpha == 0)", "pass"),
    ],
    "ridged_hard_margin": [
        *in_C("C", "2 * {}"),
        ("2 * C", "C"),
        ("beta)) / 2", "beta))"),
        ("cp.multiply(ridge, beta)", "cp.multiply(y * ridge, beta)"),
        ("beta) + b", "beta) - b"),
        ("v == X", "v == -X"),
    ],
    "nu_primal": [HALF, SIGN_OF_B, NO_WEIGHTS, ("nu * rho", "0.5 * rho"), ("pos(rho", "pos(1")],
    "nu_dual": [
        NO_WEIGHTS,
        ("alpha)) / 2", "alpha))"),
        ("alpha >= 0, ", ""),
        ("alpha <= s / s.sum(), ", ""),
        ("y @ alpha == 0, ", ""),
        ("== nu", "== nu / 2"),
    ],
    "reduced_hulls": [
        NO_WEIGHTS,
        ("2 * s", "3 * s"),
        ("mu >= 0, ", ""),
        (", cp.sum(mu[y < 0]) == 1", ""),
        ("mu))), ", "mu)) / 2), "),
    ],
    "nu_as_svm": [
        ("(w) / 2 + C", "(w) + C"),
        ("+ y * b", "- y * b"),
        ("s.sum() * rho", "len(y) * rho"),
        ("() * rho", "() / rho"),
    ],
    "svr_primal": [*IN_C, NO_TUBE, WIDE_TUBE, HALF, NO_WEIGHTS, ("cp.abs", ""), ("w - b", "w + b")],
    "svr_dual": [
        *in_C("C", "<= {} * s"),
        NO_TUBE,
        WIDE_TUBE,
        ("beta) / 2", "beta)"),
        ("beta >= -C * s, ", ""),
        ("beta <= C * s, ", ""),
        (", cp.sum(beta) == 0", ""),
    ],
    "svr_subspace": [*IN_C, NO_TUBE, WIDE_TUBE, ("norm / 2", "norm"), NO_INVERSE, NO_SUBSPACE],
    "svr_representer": [*IN_C, NO_TUBE, ("(v) / 2", "(v)"), ("v == X", "v == -X"), NO_WEIGHTS],
    "one_class_primal": [HALF, NO_WEIGHTS, ("nu * ", ""), ("pos(rho", "pos(2 * rho")],
    "one_class_dual": [
        NO_WEIGHTS,
        ("alpha) / 2", "alpha)"),
        ("nu * ", "nu**2 * "),
        ("alpha >= 0, ", ""),
        ("== 1", "== nu"),
    ],
    "smallest_ball": [NO_WEIGHTS, ("nu * ", ""), ("2 * X @ c", "X @ c"), ("c == X", "c == -X")],
    "one_class_representer": [("(v) / 2", "(v)"), NO_WEIGHTS, ("nu * ", ""), ("v == X", "v == -X")],
}
MODELS = [SVM, cvxsvm.SquaredHingeSVM, cvxsvm.NuSVM, cvxsvm.SVR, cvxsvm.OneClass]
MODEL_OF = {form.__name__: model for model in MODELS for form in model.FORMULATIONS}
WITH_C = [f.__name__ for f in cvxsvm.FORMULATIONS if re.search("C is finite|C = ∞", f.__doc__)]
SLIPS = [(name, *edit) for name, edits in EDITS.items() for edit in edits]


def test_every_formulation_has_its_slips():
    assert list(EDITS) == list(MODEL_OF)
    assert len(WITH_C) == 8


@pytest.mark.slow
@pytest.mark.parametrize("name", EDITS)
def test_a_copy_with_no_slip_passes_and_runs_wherever_the_original_does(name):
    copy, original = edited(name, "return ", "return "), getattr(formulations, name)
    result = suite([copy, original], solvers=["CLARABEL"])
    assert result
    counts = re.findall(r"agrees on (\d+)(?:, missed (\d+))?", repr(result))
    assert len({int(right) + int(missed or 0) for right, missed in counts}) == 1


@pytest.mark.parametrize(
    ("name", "old", "new", "solvers"),
    [(name, *EDITS[name][0], ["CLARABEL"]) for name in ("subspace", "max_margin")]
    + [pytest.param(*slip, SOLVERS, marks=pytest.mark.slow) for slip in SLIPS],
    ids=str,
)
def test_the_suite_catches_every_slip(name, old, new, solvers):
    result = suite([edited(name, old, new)], solvers=solvers)
    assert not result
    assert "raised" not in repr(result)
    svm = result.counterexample
    assert type(svm) is MODEL_OF[name]
    assert compare(svm, formulations=[getattr(formulations, name)], solvers=solvers)
    assert len(svm.X) <= 5


def iris(scale=0.1, offset=0):
    X, y = load_iris(return_X_y=True)
    return SVM(X[y < 2] * scale + offset, y[y < 2], C=100)


@pytest.mark.parametrize("name", WITH_C)
@pytest.mark.parametrize("slip", range(3), ids=["half lost", "C lost", "C inverted"])
@pytest.mark.parametrize("svm", [iris(), iris(offset=1e7), SVM(BASE.X / 10, BASE.y, C=100)])
def test_no_retry_would_hide_a_slip_in_a_built_in_form(name, slip, svm):
    slipped = in_place_of_built_in(edited(name, *EDITS[name][slip]))
    comparison = compare(svm, formulations=[slipped], solvers=SOLVERS[:2])
    assert not comparison
    assert "agrees" not in {row.verdict for row in comparison.rows}


def test_a_refutation_ends_the_retries_and_stays_in_the_variables():
    form = in_place_of_built_in(edited("primal", "C * ", ""))(SVM(BASE.X / 10, BASE.y, C=100))
    with pytest.warns(cvxsvm.InaccurateWarning, match="beats the optimum"):
        solution = form.solve()
    assert not solution.certified
    assert solution.objective == form.problem.objective.value == pytest.approx(3.82)


def test_a_retry_that_breaks_the_stated_constraints_does_not_count():
    """With C lost the twin's box is wide enough, and the box as stated is not."""
    svm = SVM(BASE.X / 10, BASE.y, C=100)
    form = in_place_of_built_in(edited("dual", "C * s", "s"))(svm)
    with pytest.warns(cvxsvm.InaccurateWarning):
        assert form.solve().objective == pytest.approx(3.82)
    assert np.max(form.variables["alpha"].value) == pytest.approx(1)
    assert math.isclose(cvxsvm.optimum(svm).objective, 50)
