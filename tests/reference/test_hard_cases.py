"""Badly scaled and degenerate problems, against optima proven in rational arithmetic."""

import math
import pickle
import warnings

import numpy as np
import pytest
from common import (
    BASE,
    HARD_FORMS,
    SOFT_FORMS,
    SOLVERS,
    assert_witness,
    blobs,
    cases,
    dual_value,
    primal_value,
    stated,
)
from numpy.testing import assert_allclose

import cvxsvm
from cvxsvm import SVM, NotSeparableError, exact, optimum


def soft(case):
    return SVM(case["X"], case["y"], A=case["A"], C=case["C"], bias=case["bias"])


def is_certified_and_right(form, solver, objective):
    """Whether the answer is certified. It must be right if so, and come with a warning if not."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", cvxsvm.InaccurateWarning)
        try:
            solution = form.solve(solver)
        except cvxsvm.SolveError:
            return False
    assert solution.certified != bool(caught)
    if solution.certified:
        assert solution.objective == pytest.approx(objective, rel=1e-6, abs=0), form.name
    return solution.certified


@pytest.mark.parametrize("case", cases("soft"))
def test_the_soft_optimum(case):
    best = optimum(soft(case))
    assert best.gap <= 1e-9
    assert best.objective == pytest.approx(case["objective"], rel=1e-9, abs=0)
    assert np.linalg.norm(best.z - case["z"]) <= 1e-6 * np.linalg.norm(case["z"])
    assert best.b_interval == pytest.approx((case["b_low"], case["b_high"]), rel=1e-9, abs=1e-9)
    assert float(exact(soft(case)).objective) == pytest.approx(case["objective"], rel=1e-10, abs=0)


@pytest.mark.slow
def test_nearly_every_formulation_is_certified_with_no_solver_named():
    records = [parameter.values[0] for parameter in cases("soft")]
    certified = [
        is_certified_and_right(form, None, case["objective"])
        for case in records
        for form in stated(SOFT_FORMS, soft(case))
    ]
    assert np.mean(certified) >= 0.96


@pytest.mark.slow
@pytest.mark.parametrize("solver", SOLVERS[1:])
def test_no_named_solver_is_certified_and_wrong(solver):
    """Clarabel goes first above. The benchmark of accuracy runs every pair with every solver."""
    records = [parameter.values[0] for parameter in cases("soft")]
    certified = [
        is_certified_and_right(recipe(soft(case)), solver, case["objective"])
        for case in records
        for recipe in (cvxsvm.subspace, cvxsvm.dual)
    ]
    assert 0.5 < np.mean(certified) < 1


@pytest.mark.parametrize("case", cases("hard"))
def test_the_hard_margin_is_decided(case):
    svm = SVM(case["X"], case["y"], C=math.inf)
    if case["separable"]:
        assert optimum(svm).margin == pytest.approx(case["margin"], rel=1e-9, abs=0)
        objective = 0.5 / case["margin"] ** 2
        assert float(exact(svm).objective) == pytest.approx(objective, rel=1e-9, abs=0)
        certified = [is_certified_and_right(f(svm), None, objective) for f in HARD_FORMS]
        assert certified[0]
        return
    solves = [lambda svm, recipe=recipe: recipe(svm).solve() for recipe in HARD_FORMS]
    for attempt in (optimum, exact, cvxsvm.compare, *solves):
        with pytest.raises(NotSeparableError, match=r"rows \[\d.*finite C") as caught:
            attempt(svm)
        assert_witness(svm, pickle.loads(pickle.dumps(caught.value)).weights)


def test_a_column_in_tiny_units_can_separate():
    X = np.column_stack([[1e9, 3e9, 2e9, 4e9], [-1e-9, -1e-9, 1e-9, 1e-9]])
    assert optimum(SVM(X, BASE.y, C=math.inf)).margin == pytest.approx(1e-9, rel=1e-9, abs=0)


def test_fractions_take_over_where_float64_ends():
    X, y = blobs()
    svm = SVM(X * 1e6, y, C=1e8, A=np.array([[1e6, 1e6, 0, 0], [1e6, 1e6 + 1e-4, 0, 0]]))
    best = optimum(svm)
    assert best.solver == "exact arithmetic"
    assert best.objective == pytest.approx(float(exact(svm).objective), rel=1e-5)


def test_z_keeps_its_digits_beside_a_costly_contradiction():
    X = np.vstack([np.outer([0, 1, 3, 4], [0.6e6, 0.8e6]), [[2e6, 1e6]] * 2])
    svm = SVM(X, [-1, -1, 1, 1, -1, 1], C=1e8)
    assert_allclose(optimum(svm).z, np.array(exact(svm).w, float), rtol=1e-6)


def test_a_blurred_z_is_flagged_when_the_problem_is_too_large_for_fractions():
    X = np.vstack([np.outer([0, 1, 3, 4], [0.6e6, 0.8e6]), [[2e6, 1e6]] * 2])
    with pytest.warns(cvxsvm.InaccurateWarning, match="w and z"):
        optimum(SVM(np.pad(X, [(0, 0), (0, 10_000)]), [-1, -1, 1, 1, -1, 1], C=1e8))


def test_an_optimum_past_float64_says_so():
    X, y = blobs()
    svm = SVM(X + 1e7, y, kernel=lambda X, Z: X @ Z.T)  # K has lost the digits that matter
    with pytest.warns(cvxsvm.InaccurateWarning, match="float64"):
        assert not optimum(svm).certified
    with pytest.warns(cvxsvm.InaccurateWarning):
        assert not cvxsvm.compare(svm, solvers=["CLARABEL"]).agree


@pytest.mark.parametrize(
    ("n", "d", "shift", "changes"),
    [
        (20_000, 5, 0.4, {}),
        (20_000, 5, 0.4, {"bias": False, "C": 1e3}),
        (20_000, 5, 0.4, {"C": 1e-12}),
        (20_000, 2, 0.01, {"sample_weight": np.where(np.arange(20_000) % 5 < 2, 0.1, 1)}),
        (400, 300, 0.05, {}),
        (400, 600, 0.05, {"bias": False}),
        (400, 150, 0.02, {"C": 100}),
    ],
)
def test_each_fast_start_ends_at_a_zero_gap(n, d, shift, changes):
    svm = SVM(*blobs(n, d, shift), **changes)
    best = optimum(svm)
    assert 0 <= best.alpha.min() <= best.alpha.max() <= svm.C
    assert not svm.bias or abs(svm.y @ best.alpha) <= 1e-12 * best.alpha.sum()
    assert primal_value(svm, best.w, best.b) == pytest.approx(best.objective, rel=1e-9, abs=0)
    assert dual_value(svm, best.alpha) == pytest.approx(best.objective, rel=1e-9, abs=0)
