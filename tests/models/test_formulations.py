"""The other models' formulations agree, and each slip that is edited into one is caught."""

import cvxpy as cp
import numpy as np
import pytest
from common import SOLVERS, blobs, edited, features, matrix
from plain import MODELS, objective

import cvxsvm
from cvxsvm import SVR, Formulation, NuSVM, OneClass, SquaredHingeSVM, compare, optimum, suite
from cvxsvm.equivalence.battery import as_code, battery
from cvxsvm.formulations.formulation import statement
from cvxsvm.kernels import RBF
from cvxsvm.solving import attempts

FORMS = {recipe.__name__: recipe for kind in MODELS for recipe in kind.FORMULATIONS}
HALF, SIGN_OF_B = ("(w) / 2", "(w)"), ("Phi, w, b)", "Phi, w, -b)")
IN_C = [("svm.C", "1"), ("svm.C", "(1 / svm.C)"), ("svm.C", "(2 * svm.C)")]
NO_WEIGHTS = ("weights(svm)", "np.ones(len(svm.X))")
NO_SHARES = ("shares(svm)", "np.full(len(svm.X), 1 / len(svm.X))")
NO_TUBE = ("svm.epsilon", "0"), ("- svm.epsilon", "- 2 * svm.epsilon")
EDITS = {
    "squared_hinge_primal": [*IN_C, HALF, SIGN_OF_B, NO_WEIGHTS, ("cp.square", ""), ("cp.pos", "")],
    "squared_hinge_dual": [
        *IN_C,
        ("4 * svm.C", "2 * svm.C"),
        ("alpha)) / 2", "alpha))"),
        ("np.sqrt", ""),
        ("[alpha >= 0]", "[]"),
        ("constraints.append(y @ alpha == 0)", "pass"),
    ],
    "ridged_hard_margin": [
        *IN_C,
        ("2 * svm.C", "svm.C"),
        ("beta)) / 2", "beta))"),
        ("svm.y * ridge", "ridge"),
        ("L, v, b", "L, v, -b"),
        ("v == L.T", "v == -L.T"),
    ],
    "nu_primal": [HALF, SIGN_OF_B, NO_SHARES, ("svm.nu", "0.5"), ("pos(rho", "pos(1")],
    "nu_dual": [
        NO_SHARES,
        ("alpha)) / 2", "alpha))"),
        ("alpha >= 0, ", ""),
        ("alpha <= shares(svm), ", ""),
        ("y @ alpha == 0, ", ""),
        ("== svm.nu", "== svm.nu / 2"),
    ],
    "reduced_hulls": [
        NO_SHARES,
        ("2 * shares", "3 * shares"),
        ("mu >= 0, ", ""),
        (", cp.sum(mu[y < 0]) == 1", ""),
        ("nu * mu / 2", "nu * mu"),
        ("/ 8", "/ 4"),
    ],
    "nu_as_svm": [HALF, SIGN_OF_B, ("weights(svm).sum()", "len(Phi)"), ("() * rho", "() / rho")],
    "svr_primal": [*IN_C, *NO_TUBE, HALF, NO_WEIGHTS, ("cp.abs", ""), ("w - b", "w + b")],
    "svr_dual": [
        *IN_C,
        *NO_TUBE,
        ("beta) / 2", "beta)"),
        ("beta >= -cap, ", ""),
        ("beta <= cap, ", ""),
        (", cp.sum(beta) == 0", ""),
    ],
    "svr_subspace": [
        *IN_C,
        *NO_TUBE,
        ("norm / 2", "norm"),
        ("A.V / A.S", "A.V * A.S"),
        ("[A.V_perp.T @ z == 0]", "[]"),
    ],
    "one_class_primal": [HALF, NO_SHARES, (" / svm.nu", ""), ("b=-rho", "b=-2 * rho")],
    "one_class_dual": [
        NO_SHARES,
        ("alpha) / 2", "alpha)"),
        (" / svm.nu", " / svm.nu**2"),
        ("alpha >= 0, ", ""),
        ("== 1", "== svm.nu"),
    ],
    "smallest_ball": [
        NO_SHARES,
        (" / svm.nu", ""),
        ("2 * L @ c", "L @ c"),
        ("[c == L.T @ beta]", "[c == -L.T @ beta]"),
        ("b=-rho", "b=-R2"),
    ],
}
SLIPS = [(name, *edit) for name, edits in EDITS.items() for edit in edits]


@pytest.mark.parametrize(
    "solvers", [["CLARABEL"], pytest.param(SOLVERS, marks=pytest.mark.slow)], ids=len
)
@pytest.mark.parametrize("kind", MODELS)
def test_the_suite_passes_each_models_own_with_no_rescaling(kind, solvers):
    result = suite(kind, solvers=solvers)
    assert result
    assert "rescaled" not in repr(result)
    assert all(f"\n{recipe.__name__} " in repr(result) for recipe in kind.FORMULATIONS)


@pytest.mark.parametrize("kind", MODELS)
def test_every_term_matters_on_the_battery_and_it_prints_as_code(kind):
    for model in battery(kind):
        best = optimum(model)
        assert 0.005 < (best.rho / best.margin) ** 2 / 2 / abs(best.objective) < 1.001, model
        again = eval(as_code(model), {"cvxsvm": cvxsvm})
        assert optimum(again).objective == pytest.approx(best.objective)


def test_every_formulation_has_its_slips():
    assert list(EDITS) == list(FORMS)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "old", "new"), SLIPS)
def test_the_suite_catches_every_slip(name, old, new):
    result = suite([edited(FORMS[name], old, new)])
    assert not result
    assert "It raised" not in repr(result)
    assert compare(result.counterexample, formulations=[FORMS[name]])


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
    assert not compare(
        model, formulations=[edited(FORMS[name], *EDITS[name][0])], solvers="CLARABEL"
    )


@pytest.mark.parametrize("name", FORMS)
def test_every_rescaling_carries_the_optimum_back(name):
    options = {"kernel": RBF(1e-3)} if name == "smallest_ball" else {"A": matrix(6, 3)}
    model = problem(FORMS[name].model, 30, 1e4, **options)
    form, runs = statement(FORMS[name](model)), 0
    for run, twin in attempts._runs(form, "CLARABEL", {}):
        if twin and np.ptp(twin.svm.X) < 100:  # those in which the solver is at ease
            run()
            runs += 1
            answer = {role: part.value for role, part in form.answer.items()}
            assert attempts.judge(model, **answer).certificate
            assert form.objective.value == pytest.approx(optimum(model).objective, rel=1e-6)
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
