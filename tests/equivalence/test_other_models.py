"""The other models' formulations agree, in any units."""

import cvxpy as cp
import numpy as np
import pytest
from by_hand import MODELS, objective
from common import SOLVERS, blobs, edited, features, in_place_of_built_in, matrix
from test_slips import EDITS

import cvxsvm
from cvxsvm import SVR, Formulation, NuSVM, OneClass, SquaredHingeSVM, compare, optimum, suite
from cvxsvm.equivalence import attempts
from cvxsvm.kernels import RBF

FORMS = {recipe.__name__: recipe for kind in MODELS for recipe in kind.FORMULATIONS}


@pytest.mark.parametrize(
    "solvers", [["CLARABEL"], pytest.param(SOLVERS, marks=pytest.mark.slow)], ids=len
)
@pytest.mark.parametrize("kind", MODELS)
def test_the_suite_passes_each_models_own(kind, solvers):
    result = suite(kind, solvers=solvers)
    assert result
    assert all(f"\n{recipe.__name__} " in repr(result) for recipe in kind.FORMULATIONS)


@pytest.mark.parametrize("kind", [cvxsvm.SVM, *MODELS])
@pytest.mark.parametrize("kernel", [RBF(0.3), cvxsvm.kernels.Polynomial(2, 0.2)], ids=repr)
def test_with_a_kernel_two_forms_are_compared(kind, kernel):
    X, y = blobs(20)
    rows = compare(
        kind(*[X] if kind is OneClass else [X, y], kernel=kernel), solvers="CLARABEL"
    ).rows
    verdicts = [row.verdict for row in rows if row.verdict != "skipped"]
    assert len(verdicts) >= 2
    assert set(verdicts) == {"agrees"}


def problem(kind, scale=1.0, offset=0.0, **options):
    X, y = blobs(20)
    t, X = 50 + X @ [1, 2, 0, 0] + y, scale * X + offset
    return {
        SquaredHingeSVM: lambda: kind(X, y, C=0.2 / scale**2, **options),
        NuSVM: lambda: kind(X, y, nu=0.65, **options),
        SVR: lambda: kind(X, t, C=0.4 / scale**2, epsilon=0.3, **options),
        OneClass: lambda: kind(X, nu=0.65, **options),
    }[kind]()


@pytest.mark.parametrize("name", FORMS)
def test_compare_catches_a_slip_in_awkward_units(name):
    kernel = RBF(300) if name == "smallest_ball" else None
    model = problem(FORMS[name].model, 0.03, 5, kernel=kernel, sample_weight=np.arange(20) % 3 + 1)
    assert compare(model, formulations=[FORMS[name]], solvers="CLARABEL")
    slipped = in_place_of_built_in(edited(name, *EDITS[name][0]))
    assert not compare(model, formulations=[slipped], solvers="CLARABEL")


@pytest.mark.parametrize("name", FORMS)
def test_every_rescaling_carries_the_optimum_back(name):
    options = {"kernel": RBF(1e-3)} if name == "smallest_ball" else {"A": matrix(6, 3)}
    model = problem(FORMS[name].model, 30, 1e4, **options)
    form, runs = FORMS[name](model), 0
    for twin, settings in attempts._runs(form, "CLARABEL", {}, True):
        if twin and np.ptp(twin.form.svm.X) < 100:  # those in which the solver is at ease
            twin.solve("CLARABEL", settings)
            runs += 1
            answer = {role: part.value for role, part in form._answer.items()}
            assert attempts.judge(model, **answer).certificate
            value = form.problem.objective if form._objective is None else form._objective
            assert value.value == pytest.approx(optimum(model).objective, rel=1e-6)
    assert runs


@pytest.mark.parametrize("kind", MODELS)
def test_a_formulation_of_ones_own(kind):
    def mine(model, half=0.5):
        if model.kernel is not None:
            raise cvxsvm.NotApplicableError("It needs features.")
        w, rho = cp.Variable(features(model).shape[1]), cp.Variable()
        b = cp.Variable() if model.bias or kind is OneClass else cp.Constant(0)
        value = objective(model, w, b, rho) + (half - 0.5) * cp.sum_squares(w)
        return Formulation(model, cp.Problem(cp.Minimize(value)), name="mine", w=w, b=b)

    assert suite([mine], model=kind, solvers="CLARABEL", without=["A"])
    assert mine(problem(kind, offset=2)).solve().certified
    with pytest.warns(cvxsvm.InaccurateWarning):
        assert not mine(problem(kind, offset=2), half=1).solve("CLARABEL").certified


def test_a_formulation_shows_its_own_parameters():
    assert "n = 20, C = 0.4, ε = 0.3" in repr(SVR.FORMULATIONS[0](problem(SVR)))
    weighted = problem(NuSVM, sample_weight=[2] * 20)
    assert r"n = 40, \quad \nu = 0.65" in NuSVM.FORMULATIONS[1](weighted)._repr_latex_()
