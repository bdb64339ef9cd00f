"""Each variant's primal equals its dual, and both match another library, on real data."""

import inspect
from types import SimpleNamespace

import cvxpy as cp
import numpy as np
import pytest
from numpy.linalg import norm
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris
from sklearn.preprocessing import scale
from sklearn.svm import SVC, SVR, LinearSVC, NuSVR

from cvxsvm import formulations
from cvxsvm.equivalence.display import as_latex, blackboard

C, RADIUS, NU = 0.7, 0.3, 0.4
CANCER, DIABETES, IRIS = (
    load(return_X_y=True) for load in (load_breast_cancer, load_diabetes, load_iris)
)
BINARY = {"X": scale(CANCER[0])[::4, :10], "y": 2.0 * CANCER[1][::4] - 1}
GIVEN = {
    "l1": BINARY,
    "robust": BINARY | {"radius": RADIUS},
    "nu_svr": {"X": scale(DIABETES[0])[::4], "y": scale(DIABETES[1])[::4], "nu": NU},
    "multiclass": {"X": scale(IRIS[0]), "y": IRIS[1]},
}
FORMS = [f"{variant}_{side}" for variant in GIVEN for side in ("primal", "dual")]

every_bias = pytest.mark.parametrize("bias", [True, False])


def stated(form, **changes):
    return getattr(formulations, form)(**GIVEN[form.rpartition("_")[0]] | {"C": C} | changes)


def solved(form, **changes):
    """The value, the variables by name, and the multipliers of the constraints."""
    problem = stated(form, **changes)
    problem.solve("CLARABEL")
    assert problem.status == "optimal"
    found = {"b": 0} | {name: variable.value for name, variable in problem.var_dict.items()}
    multipliers = [constraint.dual_value for constraint in problem.constraints]
    return SimpleNamespace(value=problem.value, multipliers=multipliers, **found)


def assert_both_equal(variant, expected, **changes):
    for side in ("primal", "dual"):
        assert solved(f"{variant}_{side}", **changes).value == pytest.approx(expected, rel=1e-6)


def rows(variant):
    """X and y, and whole weights of which a quarter are 0."""
    X, y = GIVEN[variant]["X"], GIVEN[variant]["y"]
    return X, y, np.arange(len(y)) % 4


def hinge(margins):
    return np.maximum(0, 1 - margins)


@pytest.mark.parametrize("price", [0.01, C, 100])
@pytest.mark.parametrize(
    ("variant", "options"),
    [(variant, {}) for variant in GIVEN]
    + [(variant, {"bias": False}) for variant in GIVEN if variant != "nu_svr"],
    ids=str,
)
def test_primal_equals_dual_and_a_whole_weight_equals_copies(variant, options, price):
    X, y, s = rows(variant)
    copies = options | {"X": X.repeat(s, axis=0), "y": y.repeat(s), "C": price}
    expected = solved(f"{variant}_primal", **copies).value
    assert solved(f"{variant}_dual", **copies).value == pytest.approx(expected, rel=1e-6)
    assert_both_equal(variant, expected, C=price, sample_weight=s, **options)


@pytest.mark.parametrize("form", FORMS)
def test_C_may_be_a_parameter(form):
    price = cp.Parameter(nonneg=True)
    problem = stated(form, C=price)
    assert problem.is_dpp()
    for price.value in (0.1, 10):
        assert problem.solve("CLARABEL") == pytest.approx(solved(form, C=price.value).value)


@pytest.mark.filterwarnings("ignore:invalid value encountered in matmul")  # CVXPY's bounds
@pytest.mark.parametrize("form", [form for form in FORMS if "robust" not in form])
def test_highs_is_not_misled_by_the_bounds_that_cvxpy_infers(form):
    X, y, _ = rows(form.rpartition("_")[0])
    few = {"X": X[::5], "y": y[::5]}
    assert stated(form, **few).solve("HIGHS") == pytest.approx(solved(form, **few).value)


@pytest.mark.parametrize("form", FORMS)
def test_each_can_be_pasted_and_typeset(form):
    function, namespace = getattr(formulations, form), {"cp": cp, "np": np}
    exec(inspect.getsource(function), namespace)
    assert namespace[form](**GIVEN[form.rpartition("_")[0]], C=C).is_dcp()
    latex = as_latex(blackboard(function))
    assert latex.startswith(r"&\text{minimise}" if "primal" in form else r"&\text{maximise}")
    assert latex.isascii()


@every_bias
def test_l1_is_a_linear_programme_with_sparse_weights(bias):
    X, y, s = rows("l1")
    (n, d), signed = X.shape, y[:, None] * X
    costs = np.r_[np.ones(2 * d), C * s, 0]  # of w's positive and negative parts, ξ and b
    margins = np.c_[signed, -signed, np.eye(n), y * bias]
    bounds = [(0, None)] * (2 * d + n) + [(None, None)]
    best = linprog(costs, A_ub=-margins, b_ub=-np.ones(n), bounds=bounds)
    options = {"bias": bias, "sample_weight": s}
    assert_both_equal("l1", best.fun, **options)
    slack = abs(solved("l1_dual", **options).alpha @ signed) < 0.99
    assert slack.any()
    assert_allclose(solved("l1_primal", **options).w[slack], 0, atol=1e-6)


def test_robust_with_no_radius_is_the_svm():
    X, y, _ = rows("robust")
    peer = SVC(kernel="linear", C=C, tol=1e-10).fit(X, y)
    value = abs(peer.dual_coef_).sum() - norm(peer.coef_) ** 2 / 2
    assert_both_equal("robust", value, radius=0)


@pytest.mark.parametrize(
    "A", [np.eye(10), np.random.default_rng(0).normal(size=(10, 10))], ids=["ball", "ellipsoid"]
)
def test_robust_charges_the_worst_move_of_each_input(A):
    X, y, _ = rows("robust")
    fit = solved("robust_primal", X=X @ A.T)

    def objective(moves):
        return fit.w @ fit.w / 2 + C * hinge(y * ((X + moves) @ A.T @ fit.w + fit.b)).sum()

    def to_boundary(direction):
        return RADIUS * direction / norm(A @ direction)

    worst = to_boundary(np.linalg.solve(A.T @ A, A.T @ fit.w))
    assert_both_equal("robust", objective(-y[:, None] * worst), X=X @ A.T)
    for nudge in np.random.default_rng(1).normal(size=(100, 10)):
        assert objective(-y[:, None] * to_boundary(worst + nudge / 50)) < fit.value


def test_robust_weights_are_v_shortened():
    X, y, _ = rows("robust")
    alpha = solved("robust_dual").alpha
    v = (alpha * y) @ X
    assert_allclose(solved("robust_primal").w, v * (1 - RADIUS * alpha.sum() / norm(v)), atol=1e-3)


def test_robust_gives_up_when_the_radius_is_large():
    """At w = 0, the best b leaves a hinge of 2 for each sample of the smaller class."""
    y = BINARY["y"]
    assert_both_equal("robust", 2 * C * min(sum(y > 0), sum(y < 0)), radius=10)


@pytest.mark.parametrize("nu", [0.1, NU, 1])
def test_nu_svr_is_libsvms_and_is_svr_at_the_epsilon_that_it_finds(nu):
    X, y, _ = rows("nu_svr")
    fit, options = solved("nu_svr_primal", nu=nu), {"kernel": "linear", "C": C, "tol": 1e-10}

    def dual_value(peer, epsilon):
        (beta,) = peer.fit(X, y).dual_coef_
        return y[peer.support_] @ beta - epsilon * norm(beta, 1) - norm(peer.coef_) ** 2 / 2

    assert_both_equal("nu_svr", dual_value(NuSVR(nu=nu, **options), 0), nu=nu)
    epsilon = max(0, float(fit.epsilon))
    at_epsilon = dual_value(SVR(epsilon=epsilon, **options), epsilon)
    assert_both_equal("nu_svr", at_epsilon + C * len(y) * nu * epsilon, nu=nu)
    assert np.mean(abs(y - X @ fit.w - fit.b) > epsilon + 1e-6) <= nu


def test_nu_svr_has_epsilon_as_a_multiplier():
    epsilon = solved("nu_svr_primal").epsilon
    assert epsilon > 0.1
    assert solved("nu_svr_dual").multipliers[0] == pytest.approx(epsilon, abs=1e-5)


def test_multiclass_with_no_bias_is_liblinears():
    X, y, _ = rows("multiclass")
    peer = LinearSVC(
        multi_class="crammer_singer", fit_intercept=False, C=C, tol=1e-10, random_state=0
    ).fit(X, y)
    scores = peer.decision_function(X)
    rivals = np.where(np.arange(3) == y[:, None], -np.inf, scores).max(axis=1)
    value = norm(peer.coef_) ** 2 / 2 + C * hinge(scores[np.arange(len(y)), y] - rivals).sum()
    assert_both_equal("multiclass", value, bias=False)
    assert_allclose(solved("multiclass_primal", bias=False).W, peer.coef_.T, atol=1e-5)


@pytest.mark.parametrize("labels", [(0, 1), (-1.0, 1.0)], ids=str)
def test_multiclass_with_two_classes_is_half_the_svm_at_twice_C(labels):
    X, y = BINARY["X"], np.where(BINARY["y"] < 0, *labels)
    peer = SVC(kernel="linear", C=2 * C, tol=1e-10).fit(X, y)
    value = abs(peer.dual_coef_).sum() - norm(peer.coef_) ** 2 / 2
    assert_both_equal("multiclass", value / 2, X=X, y=y)


@pytest.mark.parametrize("absent", [0, 1, 2])
def test_multiclass_with_a_class_of_weight_0(absent):
    """Its bias sinks, and it plays no part. With no bias, it is a rival to be outscored."""
    X, y, _ = rows("multiclass")
    kept = y != absent
    without = solved("multiclass_primal", X=X[kept], y=y[kept]).value
    assert_both_equal("multiclass", without, sample_weight=1.0 * kept)
    options = {"bias": False, "sample_weight": 1.0 * kept}
    assert_both_equal("multiclass", solved("multiclass_primal", **options).value, **options)
