"""Slips edited into the source of each built-in formulation, which then runs as they all do."""

import math

import common
import numpy as np
import pytest
from common import BASE, SOLVERS
from sklearn.datasets import load_iris

import cvxsvm
from cvxsvm import SVM, compare, suite

IN_C = {"C lost": "1", "C inverted": "(1 / svm.C)", "C doubled": "(2 * svm.C)"}
HALF, PLAIN_B = ("(w) / 2", "(w)"), ("w, b)\n", "w, -b)\n")
EDITS = {
    "primal": {"half lost": HALF, "sign of b": PLAIN_B, "sign of w": ("Phi, w, b", "Phi, -w, b")},
    "constrained": {
        "half lost": HALF,
        "sign of z": ("z == A.T", "z == -A.T"),
        "constraint dropped": ("[z == A.T @ w]", "[]"),
    },
    "weighted_norm": {
        "half lost": ("norm / 2", "norm"),
        "sign of b": ("z, b)\n", "z, -b)\n"),
        "inverse lost": ("A.V / A.S", "A.V * A.S"),
    },
    "subspace": {
        "half lost": ("norm / 2", "norm"),
        "sign of z": ("svm.X, z, b", "svm.X, -z, b"),
        "constraint dropped": ("[A.V_perp.T @ z == 0]", "[]"),
    },
    "hard_margin": {
        "half lost": HALF,
        "sign of the margin": ("[present] >= 1", "[present] >= -1"),
        "sign of b": ("Phi, w, b", "Phi, w, -b"),
        "constraint dropped": ("[present] >= 1", "[present][:-4] >= 1"),
        "removed rows kept": ("weights(svm) > 0", "weights(svm) >= 0"),
    },
    "soft_margin": {
        "half lost": HALF,
        "sign of the slack": ("1 - xi", "1 + xi"),
        "constraint dropped": (", xi >= 0", ""),
        "weights lost": ("* weights(svm) @ xi", "* cp.sum(xi)"),
    },
    "dual": {
        "half lost": ("alpha)) / 2", "alpha))"),
        "signs of y lost": ("cp.multiply(y, alpha)", "alpha"),
        "floor dropped": ("[alpha >= 0]", "[]"),
        "cap dropped": ("constraints.append(alpha <= svm.C * s)", "pass"),
        "balance dropped": ("constraints.append(y @ alpha == 0)", "pass"),
        "removed rows kept": ("constraints.append(alpha[s == 0] <= 0)", "pass"),
    },
    "max_margin": {
        "half lost": ("0.5 / gamma", "1 / gamma"),
        "sign of b": ("Phi, theta, b", "Phi, theta, -b"),
        "constraint dropped": (", cp.pnorm(theta, 2) <= 1", ""),
        "another norm": ("pnorm(theta, 2)", "pnorm(theta, 1)"),
    },
    "nearest_hulls": {
        "half lost": ("alpha=2 * mu", "alpha=mu"),
        "signs of y lost": ("cp.multiply(y, mu)", "mu"),
        "floor dropped": ("mu >= 0, ", ""),
        "sum dropped": (", cp.sum(mu[y < 0]) == 1", ""),
    },
    "regularized": {
        "half lost": ("lam / 2", "lam"),
        "sign of b": ("Phi, w, b", "Phi, w, -b"),
        "mean lost": ("w, b) / n", "w, b)"),
    },
    "representer": {
        "half lost": ("(v) / 2", "(v)"),
        "sign of beta": ("v == L.T", "v == -L.T"),
        "constraint dropped": ("[v == L.T @ beta]", "[]"),
    },
}
WITH_C = [name for name in EDITS if name not in ("hard_margin", "max_margin", "nearest_hulls")]
for name in WITH_C:
    EDITS[name] |= {slip: ("svm.C", text) for slip, text in IN_C.items()}
SLIPS = [(name, slip) for name in EDITS for slip in EDITS[name]]


def edited(name, old, new):
    return common.edited(getattr(cvxsvm, name), old, new)


def test_every_formulation_has_its_slips():
    assert list(EDITS) == [body.__name__ for body in cvxsvm.FORMULATIONS]


@pytest.mark.parametrize("name", WITH_C)
def test_an_edit_that_changes_nothing_passes(name):
    assert compare(BASE.replace(C=0.1), formulations=[edited(name, "svm.C", "(svm.C + 0)")])


@pytest.mark.parametrize(
    ("name", "slip", "solvers"),
    [(name, "half lost", ["CLARABEL"]) for name in EDITS]
    + [
        pytest.param(*slip, s, marks=pytest.mark.slow)
        for slip in SLIPS
        for s in (["CLARABEL"], SOLVERS)
    ],
    ids=str,
)
def test_the_suite_catches_every_slip(name, slip, solvers):
    slipped = edited(name, *EDITS[name][slip])
    result = suite([slipped], solvers=solvers)
    assert not result
    svm = result.counterexample
    assert compare(svm, formulations=[getattr(cvxsvm, name)], solvers=solvers)
    assert len(svm.y) <= 5


def iris(scale=0.1, offset=0):
    X, y = load_iris(return_X_y=True)
    return SVM(X[y < 2] * scale + offset, y[y < 2], C=100)


@pytest.mark.parametrize("name", WITH_C)
@pytest.mark.parametrize("slip", ["C lost", "C inverted", "half lost"])
@pytest.mark.parametrize("svm", [iris(), iris(offset=1e7), SVM(BASE.X / 10, BASE.y, C=100)])
def test_no_retry_hides_a_slip_from_compare(name, slip, svm):
    comparison = compare(svm, formulations=[edited(name, *EDITS[name][slip])], solvers=SOLVERS[:2])
    assert not comparison
    assert "agrees" not in {row.verdict for row in comparison.rows}


def test_a_refutation_ends_the_retries_and_stays_in_the_variables():
    form = edited("primal", "svm.C", "1")(SVM(BASE.X / 10, BASE.y, C=100))
    with pytest.warns(cvxsvm.InaccurateWarning, match="beats the optimum"):
        solution = form.solve()
    assert not solution.certified
    assert solution.objective == form.problem.objective.value == pytest.approx(3.82)


def test_a_retry_that_breaks_the_stated_constraints_does_not_count():
    """With C lost the twin's box is wide enough, and the box as stated is not."""
    svm = SVM(BASE.X / 10, BASE.y, C=100)
    form = edited("dual", "svm.C", "1")(svm)
    with pytest.warns(cvxsvm.InaccurateWarning):
        assert form.solve().objective == pytest.approx(3.82)
    assert np.max(form.variables["alpha"].value) == pytest.approx(1)
    assert math.isclose(cvxsvm.optimum(svm).objective, 50)
