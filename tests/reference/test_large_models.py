"""Every model on many rows, and the data that were once slow. Each is checked here by hand."""

import math

import numpy as np
import pytest
from common import assert_witness, blobs
from scipy import sparse
from sklearn import svm as peers
from sklearn.datasets import make_moons
from test_large import assert_optimal, documents, gaussian, in_bands, peak

import cvxsvm
from cvxsvm import SVM, SVR, NuSVM, OneClass, SquaredHingeSVM, optimum
from cvxsvm._base import limits
from cvxsvm._base.errors import TooLargeError, inaccuracies
from cvxsvm.kernels import RBF
from cvxsvm.qp.basis import Basis
from cvxsvm.qp.warm_starts import newton

slow = pytest.mark.slow


def refuse(monkeypatch, *starts):
    """These slow starts now fail, so a solve that needs one does too."""
    for start in starts:
        monkeypatch.setattr(f"cvxsvm.qp.warm_starts.plans.{start}", None)


def linear(X):
    return lambda beta: X @ (X.T @ beta)


def assert_squared_hinge_optimal(model, times):
    """The gradient is zero: α = 2C·slack, and Σyα = 0."""
    best = optimum(model)
    beta = model.y * best.alpha
    slack = np.maximum(1 - model.y * (times(beta) + best.b), 0)
    assert best.alpha / (2 * model.C) == pytest.approx(slack, abs=1e-7)
    assert abs(beta.sum()) <= 1e-12 * best.alpha.sum()
    assert best.objective == pytest.approx(beta @ times(beta) / 2 + model.C * slack @ slack, 1e-8)
    assert best._pivots < 30


@pytest.mark.parametrize(
    ("draw", "C"),
    [
        (lambda: blobs(30_000, 5), 1),
        (lambda: documents(4000, 8000), 1),
        (lambda: documents(25_000, 300, 10), 100),
        pytest.param(lambda: documents(6000, 3000, 10), 1000, marks=slow),
    ],
)
def test_a_squared_hinge_on_a_table_forms_no_gram_matrix(draw, C):
    X, y = draw()
    model = SquaredHingeSVM(X, y, C=C)
    assert peak(lambda: optimum(model)) < 30e6
    assert_squared_hinge_optimal(model, linear(X))


@pytest.mark.parametrize("rows", [500, 1000, 3000, 10_000, 30_000])
def test_newton_stops_at_the_optimum(monkeypatch, rows):
    """There the slope is all rounding, and a search along it never takes a whole step."""
    steps = []
    monkeypatch.setattr(newton, "Basis", lambda *parts: steps.append(1) or Basis(*parts))
    X, y = blobs(rows, 5)
    assert_squared_hinge_optimal(SquaredHingeSVM(X, y), linear(X))
    assert 0 < len(steps) < 10


@pytest.mark.parametrize(
    ("draw", "gamma", "C"),
    [
        (lambda: make_moons(2500, noise=0.3, random_state=0), 1, 1),
        pytest.param(lambda: blobs(2000, 10, 0.2), 0.1, 1, marks=slow),
        pytest.param(lambda: blobs(1500, 10, 0.2), 0.1, 1000, marks=slow),
    ],
)
def test_a_squared_hinge_under_a_kernel(draw, gamma, C):
    X, y = draw()
    model = SquaredHingeSVM(X, y, C=C, kernel=RBF(gamma))
    assert_squared_hinge_optimal(model, in_bands(gaussian(gamma), X))


def test_an_exact_squared_hinge_on_a_tall_table():
    X, y = blobs(1000, 2)
    X = X.round(1)
    found = cvxsvm.exact(SquaredHingeSVM(X, y))
    w = np.array(found.w, float)
    slack = np.maximum(1 - y * (X @ w + float(found.b)), 0)
    assert w == pytest.approx(2 * (y * slack) @ X, abs=1e-9)


@pytest.mark.parametrize(("n", "held"), [(500, 5000), pytest.param(1300, 1000, marks=slow)])
@pytest.mark.parametrize("kind", ["nu", "one class", "regression"])
def test_each_model_starts_from_libsvm_and_matches_it(kind, n, held, monkeypatch):
    monkeypatch.setattr(limits, "HELD", held)
    refuse(monkeypatch, "dual_side")
    (X, y), s = blobs(n, 8, 0.4), 1 + np.arange(n) % 3
    terms = {"kernel": RBF(0.1), "sample_weight": s}
    model, peer = {
        "nu": (NuSVM(X, y, nu=0.6, **terms), peers.NuSVC(nu=0.6)),
        "one class": (OneClass(X, nu=0.2, **terms), peers.OneClassSVM(nu=0.2)),
        "regression": (SVR(X, y, **terms), peers.SVR()),
    }[kind]
    state = np.random.get_state()[1:3]  # noqa: NPY002
    best = optimum(model)
    np.testing.assert_equal(np.random.get_state()[1:3], state)  # noqa: NPY002
    peer.set_params(gamma=0.1, tol=1e-7).fit(X, y, s)
    theirs = (peer.predict if kind == "regression" else peer.decision_function)(X[:200])
    ours = best.decision_function(X[:200])
    factor = 1 if kind == "regression" else ours @ theirs / (ours @ ours)
    assert factor > 0
    assert factor * ours == pytest.approx(theirs, abs=1e-4 * np.abs(theirs).max())
    assert best._pivots < 30


@pytest.mark.parametrize("size", [1e4, 1e6])
def test_a_sparse_column_that_dwarfs_the_rest(size, monkeypatch):
    refuse(monkeypatch, "dual_side_by_cg")
    X, y = documents(3500, 60_000)
    X = sparse.hstack([X, size * np.random.default_rng(0).normal(size=(3500, 1))], "csr")
    best = optimum(SVM(X, y))
    with inaccuracies() as told:
        alpha = best.alpha
    hinge, w = np.maximum(1 - y * (X @ best.w + best.b), 0), X.T @ (y * alpha)
    assert bool(told) == (np.abs(X @ (w - best.w)).max() > 1e-3)
    assert 0 <= alpha.min() <= alpha.max() <= 1
    assert abs(y @ alpha) < 1e-10
    assert best.w @ best.w / 2 + hinge.sum() == pytest.approx(alpha.sum() - w @ w / 2, 1e-9)


@slow
def test_repeated_sparse_rows_with_random_labels_and_a_large_C():
    random = np.random.default_rng(0)
    X = documents(800, 70_000)[0][random.integers(0, 800, 3200)]
    assert_optimal(SVM(X, random.random(3200) < 0.5, C=100), X, linear(X))


@slow
@pytest.mark.parametrize("seed", [11, 12])
def test_a_rare_class_under_a_kernel_of_high_rank(seed, monkeypatch):
    refuse(monkeypatch, "dual_side")
    random = np.random.default_rng(seed)
    y = random.random(3000) < 0.03
    X = random.normal(size=(3000, 5)) + 0.3 * y[:, None]
    assert_optimal(SVM(X, y, kernel=RBF(0.05)), X, in_bands(gaussian(0.05), X))


def test_a_kernel_with_w_near_zero_is_settled_on_its_factor(monkeypatch):
    refuse(monkeypatch, "dual_side")
    random = np.random.default_rng(3)
    y = random.random(3000) < 0.06
    X = random.normal(size=(3000, 2)) + 0.3 * y[:, None]
    assert_optimal(SVM(X, y, kernel=RBF(0.5)), X, in_bands(gaussian(0.5), X))


def test_a_hard_margin_on_noise_is_refused_in_few_pivots(monkeypatch):
    monkeypatch.setattr("cvxsvm.qp.warm_starts.plans.pivot_allowance", lambda _: 30)
    random = np.random.default_rng(0)
    X = np.eye(10)[random.integers(0, 10, (1000, 10))].reshape(1000, 100)
    svm = SVM(X, random.random(1000) < 0.5, C=math.inf)
    with pytest.raises(cvxsvm.NotSeparableError) as caught:
        optimum(svm)
    assert_witness(svm, caught.value.weights, X)


@slow
def test_a_nu_too_small_for_a_kernel_to_resolve_warns_without_trying_every_start(monkeypatch):
    refuse(monkeypatch, "dual_side")
    random = np.random.default_rng(0)
    with pytest.warns(cvxsvm.InaccurateWarning):
        best = optimum(NuSVM(random.normal(size=(1500, 2)), np.arange(1500) % 2, kernel=RBF(0.5)))
    assert abs(best.objective) < 1e-9


@slow
def test_a_large_sparse_table_is_held_once():
    X, y = documents(4000, 8000, 60)
    X, y = sparse.vstack([X] * 10, "csr"), np.tile(y, 10)
    size = 12 * X.nnz
    assert peak(lambda: optimum(SVM(X, y, C=0.001))) < 2 * size


def test_the_limit_on_sparse_entries_is_true_at_both_edges(monkeypatch):
    X, y = documents(300, 3000)
    entries, limit = X.nnz + 300, limits.SPARSE  # each row takes an entry of its own
    monkeypatch.setattr(limits, "SPARSE", limits.Limit(entries, limit.unit, limit.remedy))
    assert_optimal(SVM(X, y), X, linear(X))
    monkeypatch.setattr(limits, "SPARSE", limits.Limit(entries - 1, limit.unit, limit.remedy))
    with pytest.raises(TooLargeError, match=f"{entries:,} stored entries"):
        SVM(X, y)


def test_too_many_sparse_rows_are_refused_before_anything_is_allocated():
    def work():
        with pytest.raises(TooLargeError, match="200,000,001 stored entries"):
            SVM(sparse.coo_array(([1.0], ([0], [0])), (200_000_000, 2)), [0, 1])

    assert peak(work) < 1e6
