"""Each model's optimum, against scikit-learn, plain CVXPY and exact arithmetic."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
from by_hand import MODELS, by_cvxpy, grid, objective
from common import blobs, cancer, matrix
from scipy import sparse
from sklearn import svm as sk
from sklearn.datasets import load_diabetes

from cvxsvm import SVR, NuSVM, OneClass, SquaredHingeSVM, certify, compare, exact, optimum
from cvxsvm.kernels import RBF, Polynomial

X, y = (part[:150] for part in cancer())
DIABETES = [part[:150] for part in load_diabetes(return_X_y=True)]
WEIGHTS = np.random.default_rng(0).integers(1, 4, 150).astype(float)
KERNELS = {
    "linear": (None, {"kernel": "linear"}),
    "rbf": (RBF(0.05), {"kernel": "rbf", "gamma": 0.05}),
    "poly": (Polynomial(2, 0.05), {"kernel": "poly", "degree": 2, "gamma": 0.05, "coef0": 1}),
}


def real(kind, **options):
    return {
        SquaredHingeSVM: lambda: kind(X, y, C=0.3, **options),
        NuSVM: lambda: kind(X, y, nu=0.31, **options),
        SVR: lambda: kind(10 * DIABETES[0], DIABETES[1], C=20, epsilon=5, **options),
        OneClass: lambda: kind(X + 1, nu=0.21, **options),
    }[kind]()


@pytest.mark.parametrize("s", [None, WEIGHTS], ids=["", "weighted"])
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("kind", [NuSVM, SVR, OneClass])
def test_real_data_match_libsvm(kind, kernel, s):
    ours, settings = KERNELS[kernel]
    model = real(kind, kernel=ours, sample_weight=s)
    best, n = optimum(model), 150 if s is None else s.sum()
    if kind is SVR:
        theirs, factor = sk.SVR(C=20, epsilon=5, tol=1e-8, **settings), 1
    elif kind is NuSVM:
        theirs, factor = sk.NuSVC(nu=0.31, tol=1e-8, **settings), best.rho
    else:
        theirs, factor = sk.OneClassSVM(nu=0.21, tol=1e-8, **settings), 1 / (0.21 * n)
    theirs.fit(model.X, getattr(model, "y", None), sample_weight=s)
    new = model.X[:40] * 0.9
    scores = factor * (theirs.predict(new) if kind is SVR else theirs.decision_function(new))
    assert best.gap <= 1e-9
    # LIBSVM keeps its kernel in float32.
    assert best.decision_function(new) == pytest.approx(scores, abs=1e-5 * np.abs(scores).max())
    assert best.support.tolist() == sorted(theirs.support_)


def test_the_squared_hinge_matches_liblinear():
    theirs = sk.LinearSVC(C=0.3, fit_intercept=False, dual=False, tol=1e-12)
    theirs.fit(X, y, sample_weight=WEIGHTS)
    best = optimum(real(SquaredHingeSVM, bias=False, sample_weight=WEIGHTS))
    assert best.w == pytest.approx(theirs.coef_[0], abs=1e-6)
    slack = np.maximum(1 - (2 * y - 1) * best.decision_function(X), 0)
    assert best.alpha == pytest.approx(2 * 0.3 * WEIGHTS * slack, abs=1e-10)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("kind", MODELS)
def test_real_data_match_plain_cvxpy(kind, kernel):
    A = matrix(5, 3, d=real(kind).X.shape[1])
    model = real(kind, kernel=KERNELS[kernel][0], A=A, sample_weight=WEIGHTS - 1)
    model = model.replace(nu=0.6) if kind is NuSVM else model
    assert optimum(model).objective == pytest.approx(by_cvxpy(model), rel=1e-8)


@pytest.mark.parametrize(
    "seeds", [range(25), pytest.param(range(25, 400), marks=pytest.mark.slow)], ids=len
)
@pytest.mark.parametrize("kind", MODELS)
def test_degenerate_grids_match_cvxpy_and_fractions(kind, seeds):
    for seed in seeds:
        model = grid(kind, seed)
        best, key = optimum(model), exact(model)
        assert best.gap <= 1e-9, seed
        absolute = 1e-10 if key.objective else 1e-8  # a proven 0 has no relative error
        assert best.objective == pytest.approx(by_cvxpy(model), rel=1e-8, abs=absolute), seed
        assert best.objective == pytest.approx(key.objective, rel=1e-9, abs=0), seed
        assert (*best.b_interval, best.b, best.rho) == pytest.approx(
            (*key.b_interval, key.b, key.rho), abs=1e-8
        ), seed
        answer = {"alpha": best.alpha, "b": best.b}
        if model.kernel is None:
            assert best.w == pytest.approx(np.array(key.w, float), abs=1e-9), seed
            reached = objective(model, best.w, best.b, best.rho).value
            assert reached == pytest.approx(best.objective, rel=1e-9, abs=1e-14), seed
        assert certify(model, **answer), seed


@pytest.mark.slow
@pytest.mark.parametrize("kind", MODELS)
def test_the_formulations_agree_on_degenerate_grids(kind):
    assert [seed for seed in range(60) if not compare(grid(kind, seed))] == []


def test_exact_has_primal_equal_to_dual_in_fractions_by_hand():
    x, signs, half = np.array([1, 2, 3, 5, 6]), np.array([-1, 1, -1, 1, 1]), Fraction(1, 2)
    C, nu, epsilon, t = Fraction(1, 3), Fraction(2, 3), Fraction(1, 7), x * x

    def parts(model):
        key = exact(model)
        return key, np.array(key.alpha), key.w[0] * x + key.b, half * key.w[0] ** 2

    key, alpha, f, norm = parts(SquaredHingeSVM(x[:, None], signs, C=C))
    dual = alpha.sum() - half * (alpha * signs @ x) ** 2 - alpha @ alpha / (4 * C)
    assert key.objective == norm + C * (np.maximum(1 - signs * f, 0) ** 2).sum() == dual
    key, alpha, f, norm = parts(NuSVM(x[:, None], signs, nu=nu))
    primal = norm - nu * key.rho + np.maximum(key.rho - signs * f, 0).sum() / 5
    assert key.objective == primal == -half * (alpha * signs @ x) ** 2
    assert (alpha.sum(), alpha @ signs) == (nu, 0)
    key, beta, f, norm = parts(SVR(x[:, None], t, C=C, epsilon=epsilon))
    dual = t @ beta - epsilon * np.abs(beta).sum() - half * (beta @ x) ** 2
    assert key.objective == norm + C * np.maximum(np.abs(t - f) - epsilon, 0).sum() == dual
    key, alpha, f, norm = parts(OneClass(x[:, None], nu=nu))
    primal = norm - key.rho + np.maximum(-f, 0).sum() / (nu * 5)
    assert key.objective == primal == -half * (alpha @ x) ** 2


@pytest.mark.parametrize("kind", MODELS)
def test_each_way_to_state_the_same_problem_gives_the_same_scores(kind):
    model = real(kind)
    X, s, A = model.X, WEIGHTS.astype(int) - 1, matrix(12, 8, d=model.X.shape[1])
    model = model.replace(A=A, sample_weight=s, **({"nu": 0.6} if kind is NuSVM else {}))
    scores = pytest.approx(optimum(model).decision_function(X), rel=1e-7, abs=1e-9)
    repeated = {
        name: getattr(model, name).repeat(s, axis=0) for name in "Xy" if hasattr(model, name)
    }
    for same in [
        model.replace(**repeated, sample_weight=None),
        model.replace(metric=A.T @ A),
        model.replace(X=sparse.csr_array(X), A=sparse.csr_array(A)),
        pickle.loads(pickle.dumps(model)),
    ]:
        assert optimum(same).decision_function(X) == scores
    K = X @ A.T @ A @ X.T
    assert optimum(model.replace(X=K, A=None, kernel="precomputed")).decision_function(K) == scores
    assert pickle.loads(pickle.dumps(optimum(model))).decision_function(X) == scores


@pytest.mark.parametrize("kernel", [None, RBF(0.3)])
@pytest.mark.parametrize(("unit", "offset"), [(1e-12, 0), (1e12, 0), (1, 2.0**40)])
def test_the_units_and_the_offset_of_the_targets_change_nothing(kernel, unit, offset):
    X = blobs()[0]
    t = np.round(64 * (X @ [1, 2, 0, 0] + np.sin(9 * X[:, 3]))) / 64
    plain = optimum(SVR(X, t, epsilon=0.1, kernel=kernel))
    model = SVR(X, t * unit + offset, C=unit, epsilon=0.1 * unit, kernel=kernel)
    best = optimum(model)
    assert best.objective == pytest.approx(plain.objective * unit**2, rel=1e-9, abs=0)
    assert best.alpha / unit == pytest.approx(plain.alpha, abs=1e-8)
    assert certify(model, alpha=best.alpha)
    assert not certify(model, alpha=best.alpha * 1.01)


@pytest.mark.parametrize("scale", [1e-8, 1e8])
@pytest.mark.parametrize("kind", [NuSVM, OneClass])
def test_a_model_with_a_nu_keeps_its_alpha_in_any_units(kind, scale):
    plain, model = optimum(real(kind)), real(kind).replace(X=real(kind).X * scale)
    best = optimum(model)
    assert best.alpha == pytest.approx(plain.alpha, abs=1e-10)
    assert best.rho == pytest.approx(plain.rho * scale**2, rel=1e-8, abs=0)
    assert compare(model, solvers="CLARABEL")


@pytest.mark.parametrize("kind", MODELS)
def test_certify_bounds_a_wrong_answer_by_its_own_value(kind):
    model = real(kind, sample_weight=WEIGHTS)
    best = optimum(model)
    assert certify(model, w=best.w, b=best.b, alpha=best.alpha)
    for w, b in [(1.02 * best.w, best.b), (best.w, best.b + 0.05 * max(abs(best.b), best.rho))]:
        certificate = certify(model, w=w, b=b)
        rhos = model.y * (model.X @ w + b) if kind is NuSVM else [1]  # the best ρ is one of these
        assert not certificate
        own = min(objective(model, w, b, rho).value for rho in rhos)
        assert certificate.upper == pytest.approx(own, rel=1e-9)
    assert certify(model, alpha=np.roll(best.alpha, 1)).lower < best.objective
    assert not certify(model, w=best.w, alpha=1.01 * best.alpha)
