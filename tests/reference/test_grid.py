"""The corners of the usual grid of C and γ. Work is counted, and each answer checked by hand."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.metrics.pairwise import polynomial_kernel
from sklearn.preprocessing import minmax_scale
from test_large import assert_optimal, gaussian, in_bands
from test_large_models import linear, refuse

import cvxsvm
from cvxsvm import SVM, SVR, NuSVM, SquaredHingeSVM, optimum
from cvxsvm.kernels import RBF, Polynomial
from cvxsvm.qp.spaces import factors
from cvxsvm.qp.spaces.low_rank import sampled_rank
from cvxsvm.qp.warm_starts import newton, plans
from cvxsvm.qp.warm_starts.budget import factorisation
from cvxsvm.reference.canonical import canonicalise


def scaled(load):
    X, y = load(return_X_y=True)
    return minmax_scale(X, (-1, 1)), y


def calls(monkeypatch, owner, name):
    """The list to which the arguments of each call are added."""
    made, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: made.append(given) or original(*given))
    return made


@pytest.mark.parametrize("gamma", [2.0**-15, 2.0**-6, 8])
@pytest.mark.parametrize("C", [2.0**-5, 8, 2.0**15])
def test_no_cell_needs_the_dense_interior_point(C, gamma, monkeypatch):
    refuse(monkeypatch, "dual_side")
    X, y = scaled(load_breast_cancer)
    assert_optimal(SVM(X, y, C=C, kernel=RBF(gamma)), X, in_bands(gaussian(gamma), X))


def test_newton_gives_up_within_its_budget_and_converges_with_more(monkeypatch):
    svm = SVM(*scaled(load_breast_cancer), C=100, kernel=RBF(0.1))
    best, programme = optimum(svm), canonicalise(svm).programme
    steps, least = calls(monkeypatch, newton, "Basis"), factorisation(programme.space, 0)
    assert not newton.by_newton(programme, programme.near_bound, 3 * least)[1]
    assert len(steps) <= 3
    beta, converged = newton.by_newton(programme, programme.near_bound, np.inf)
    assert converged
    assert beta == pytest.approx(svm.y * best.alpha, abs=1e-2)


def test_a_nearly_hard_squared_hinge_takes_few_factorisations(monkeypatch):
    (X, digit), made = scaled(load_digits), calls(monkeypatch, factors, "pivoted_cholesky")
    model = SquaredHingeSVM(X[:900], digit[:900] % 2, C=8, kernel=Polynomial(3, 8, 0))
    K = polynomial_kernel(X[:900], degree=3, gamma=8, coef0=0)
    best, beta = optimum(model), model.y * optimum(model).alpha
    slack = np.maximum(1 - model.y * (K @ beta + best.b), 0)
    assert best.objective == pytest.approx(beta @ K @ beta / 2 + 8 * slack @ slack, rel=1e-8)
    assert best.objective == pytest.approx(best.alpha.sum() / 2, rel=1e-8)
    assert 0 < len(made) + best._pivots < 60


def test_the_two_copies_of_a_regression_do_not_pass_for_a_low_rank(monkeypatch):
    refuse(monkeypatch, "dual_side", "low_rank_factor")
    X, digit = (part[:700] for part in scaled(load_digits))
    model = SVR(X, digit, C=2048, kernel=RBF(2.0**-6))
    assert sampled_rank(canonicalise(model).programme.space, 466, 1e-13) is None
    best = optimum(model)
    K, excess = gaussian(2.0**-6)(X, X), np.abs(best.decision_function(X) - digit) - 0.1
    primal = best.alpha @ K @ best.alpha / 2 + 2048 * np.maximum(excess, 0).sum()
    dual = digit @ best.alpha - 0.1 * np.abs(best.alpha).sum() - best.alpha @ K @ best.alpha / 2
    assert primal == pytest.approx(dual, rel=1e-8)


def test_a_value_that_float64_cannot_certify_is_found_out_early(monkeypatch):
    refuse(monkeypatch, "dual_side")
    X, digit = (part[:900] for part in scaled(load_digits))
    with pytest.warns(cvxsvm.InaccurateWarning, match="duality gap"):
        best = optimum(NuSVM(X, digit % 2, nu=0.01, kernel=RBF(2.0**-17)))
    assert 1e-9 < best.gap < 1e-4


@pytest.mark.parametrize(("d", "bias"), [(20, True), (60, False)])
def test_a_gram_matrix_of_low_rank_is_polished_and_gives_no_warning(d, bias):
    random = np.random.default_rng(d)
    X, y = random.normal(size=(1100, d)) + 5, random.random(1100) < 0.4
    assert_optimal(SVM(X @ X.T, y, C=2, kernel="precomputed", bias=bias), X @ X.T, linear(X))


def test_a_dense_table_of_mostly_zeros_is_started_in_sparse_form(monkeypatch):
    made, random = calls(monkeypatch, plans, "by_proximal_steps"), np.random.default_rng(0)
    X = np.eye(60)[random.integers(0, 60, (2000, 4))].reshape(2000, -1)
    y = 0.15 * X @ random.normal(size=240) + random.normal(size=2000) > 1.6
    assert_optimal(SVM(X, y, C=0.01), X, linear(X))
    assert [sparse.issparse(programme.space.coordinates) for programme, _ in made] == [True]
