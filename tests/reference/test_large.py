"""Sparse tables, kernels on many rows, and degenerate data. Each gap is recomputed here by hand."""

import math
import pickle

import numpy as np
import pytest
from common import assert_witness, blobs, faint_column, peak
from scipy import sparse
from sklearn.datasets import load_digits, make_moons
from sklearn.metrics.pairwise import laplacian_kernel, polynomial_kernel, rbf_kernel
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

import cvxsvm
from cvxsvm import SVM, certify, optimum
from cvxsvm._base import limits
from cvxsvm.estimators import CertifiedSVC
from cvxsvm.kernels import RBF, Linear, Polynomial


def documents(n=3000, d=8000, words=30, seed=0):
    random = np.random.default_rng(seed)
    places = np.arange(n).repeat(words), (d * random.random(n * words) ** 3).astype(int)
    X = normalize(sparse.csr_array((np.ones(n * words), places), (n, d)))
    return X, np.sign(X @ random.normal(size=d) + 0.3 * random.normal(size=n))


def assert_optimal(svm, X, times):
    """Primal = dual, where ``times`` gives Kβ. The predictions must be those of α."""
    best = optimum(svm)
    beta, cost = svm.y * best.alpha, svm.C * svm._weights
    scores = times(beta)
    assert np.all((best.alpha >= 0) & (best.alpha <= cost))
    assert not svm.bias or abs(beta.sum()) <= 1e-12 * best.alpha.sum()
    assert best.alpha.sum() - beta @ scores / 2 == pytest.approx(best.objective, rel=1e-9)
    hinge = np.maximum(1 - svm.y * (scores + best.b), 0)
    loss = cost @ hinge if math.isfinite(svm.C) else hinge.max() * best.objective
    assert beta @ scores / 2 + loss == pytest.approx(best.objective, rel=1e-8)
    assert best.decision_function(X) == pytest.approx(scores + best.b, abs=1e-7)
    return best


def varied(kind):
    X, y = documents()
    random = np.random.default_rng(1)
    rows = random.integers(0, 1200, 3000)
    one_hot = sparse.csr_array(np.eye(20)[random.integers(0, 20, (3000, 12))].reshape(3000, -1))
    return {
        "plain": (X, y, {}),
        "no bias": (X, y, {"bias": False}),
        "weights": (X, y, {"sample_weight": np.arange(3000) % 3}),
        "large C": (X, y, {"C": 1e4}),
        "tiny C": (X, y, {"C": 1e-7}),
        "hard": (X, y, {"C": math.inf}),
        "binary": (X.sign(), y, {}),
        "noise": (X, random.random(3000) < 0.5, {}),
        "rare": (X, np.arange(3000) < 9, {}),
        "repeated": (X[rows], y[rows] * np.where(random.random(3000) < 0.1, -1, 1), {}),
        "empty rows": (sparse.diags_array(np.arange(3000) % 5 * 0.5) @ X, y, {}),
        "tall": (*documents(3000, 400, 10), {"C": 10}),
        "w = 0": (one_hot, random.random(3000) < 0.06, {"C": 0.01}),
        "offset": (sparse.hstack([X[:400, :2000], 1e7 + y[:400, None]]), y[:400], {}),
    }[kind]


@pytest.mark.parametrize(
    "kind",
    [
        "plain",
        "no bias",
        "weights",
        "large C",
        "tiny C",
        "hard",
        "binary",
        "noise",
        "rare",
        "repeated",
        "empty rows",
        "tall",
        "w = 0",
    ],
)
def test_a_sparse_optimum(kind):
    X, y, arguments = varied(kind)
    svm = SVM(X, y, **arguments)
    assert assert_optimal(svm, X, lambda beta: X @ (X.T @ beta))._pivots < 30
    assert isinstance(
        cvxsvm.reference.optimum.reference(svm).canonical.programme.features.coordinates,
        sparse.csr_array,
    )


def test_a_sparse_column_far_from_zero_falls_back_on_centring():
    X, y, _ = varied("offset")
    assert optimum(SVM(X, y)).objective == pytest.approx(
        optimum(SVM(X.toarray(), y)).objective, 1e-9
    )


def test_sparse_data_stay_sparse_from_end_to_end():
    X, y = documents(6000, 30_000, 60)
    before, size = X.copy(), X.data.nbytes + X.indices.nbytes

    def work():
        svm = pickle.loads(pickle.dumps(SVM(X, y).replace(C=2)))
        best = pickle.loads(pickle.dumps(optimum(svm)))
        assert certify(svm, z=best.z, b=best.b)
        assert not certify(svm, w=1.01 * best.w)
        assert np.array_equal(best.predict(X), np.sign(X @ best.z + best.b))
        assert len(pickle.dumps(svm)) < 1.2 * size

    def fit():
        model = CertifiedSVC(kernel="linear").fit(X, y)
        assert np.array_equal(model.predict(X), np.sign(X @ model.coef_[0] + model.intercept_))
        assert sparse.issparse(model.support_vectors_)

    assert max(peak(work), peak(fit)) < 10 * size
    assert (before != X).nnz == 0
    assert X.data.flags.writeable


def test_X_still_reads_as_an_array_and_a_bad_entry_is_named():
    X, y = documents(300, 2000)
    svm = SVM(X.tocoo(), y)
    assert sparse.issparse(svm._samples.X)
    assert np.array_equal(svm.X, X.toarray())
    assert cvxsvm.dual(svm).solve().objective == pytest.approx(optimum(svm).objective)
    assert [s.gap <= 1e-9 for s in cvxsvm.path(svm, [0.5, 1])] == [True, True]
    X.data[5] = np.nan
    with pytest.raises(cvxsvm.InputError, match=rf"X\[0, {X.indices[5]}\] is NaN"):
        SVM(X, y)


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_a_kernel_on_sparse_data_matches_svc(kernel):
    X, y = documents(1300, 8000)
    X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)
    ours, peer = CertifiedSVC(kernel=kernel).fit(X, y), SVC(kernel=kernel, tol=1e-9).fit(X, y)
    assert ours.decision_function(X[:99]) == pytest.approx(peer.decision_function(X[:99]), abs=1e-5)


def in_bands(kernel, X):
    return lambda beta: np.concatenate(
        [kernel(band, X[beta != 0]) @ beta[beta != 0] for band in np.array_split(X, 12)]
    )


def gaussian(gamma):
    return lambda X, Z: rbf_kernel(X, Z, gamma)


def test_a_kernel_on_many_rows_never_holds_its_gram_matrix():
    X, y = make_moons(24_000, noise=0.15, random_state=0)
    svm = SVM(X, y, kernel=RBF(1))
    assert peak(lambda: optimum(svm)) < 24_000**2 * 8 / 20
    assert assert_optimal(svm, X, in_bands(gaussian(1), X))._pivots < 30


KERNELS = {
    "rbf": (RBF(0.1), gaussian(0.1), {}),
    "no bias": (RBF(0.1), gaussian(0.1), {"bias": False}),
    "weights": (RBF(0.1), gaussian(0.1), {"sample_weight": np.arange(1800) % 9}),
    "large C": (RBF(0.1), gaussian(0.1), {"C": 300}),
    "hard": (RBF(1), gaussian(1), {"C": math.inf}),
    "cubic": (Polynomial(7, 0.02), lambda X, Z: polynomial_kernel(X, Z, 7, 0.02), {}),
    "sum": (RBF(0.1) + Linear(), lambda X, Z: rbf_kernel(X, Z, 0.1) + X @ Z.T, {}),
    "callable": (laplacian_kernel, laplacian_kernel, {}),
}


@pytest.mark.parametrize("kind", KERNELS)
def test_a_kernel_of_full_rank_on_more_rows_than_are_held(kind, monkeypatch):
    monkeypatch.setattr(limits, "HELD", 1300)
    monkeypatch.setattr("cvxsvm.kernels.mercer._SAMPLE", 300)
    (kernel, peer, arguments), (X, y) = KERNELS[kind], blobs(1800, 8, 0.4)
    svm = SVM(X, y, kernel=kernel, **arguments)
    assert_optimal(svm, X, in_bands(peer, X))
    assert "gram" not in vars(svm._samples)
    assert len(svm._kept_rows) > 1300


def test_an_invalid_kernel_is_refused_on_many_rows_too():
    with pytest.raises(cvxsvm.InvalidKernelError):
        SVM(*blobs(6100, 2), kernel=lambda X, Z: np.tanh(X @ Z.T))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ["rare", "noise", "grid"])
def test_a_smooth_kernel_on_degenerate_data_takes_few_pivots(kind, seed):
    random = np.random.default_rng(seed)
    y = random.random(2000) < (0.06 if kind == "rare" else 0.4)
    X = random.normal(size=(2000, 2)) + 0.3 * y[:, None] * (kind != "noise")
    X = X.round() if kind == "grid" else X
    assert assert_optimal(SVM(X, y, kernel=RBF(0.5)), X, in_bands(gaussian(0.5), X))._pivots < 100


def test_a_tiny_w_among_nearly_tied_rows_takes_few_pivots():
    svm = faint_column(2000, 10, 10, 1e-5)
    assert assert_optimal(svm, svm.X, lambda beta: svm.X @ (svm.X.T @ beta))._pivots < 30


@pytest.mark.parametrize("share", [0.5, 0.06])
def test_many_rows_of_many_dense_features(share):
    random = np.random.default_rng(0)
    X = (random.random((2600, 200)) < 0.1) * 1.0
    y = X @ random.normal(size=200) + 3 * random.normal(size=2600)
    assert_optimal(SVM(X, y > np.quantile(y, 1 - share), C=0.01), X, lambda beta: X @ (X.T @ beta))


def test_prediction_runs_in_blocks():
    X, y = blobs(300, 30)
    new = blobs(45_000, 30, seed=1)[0]
    for kernel in (Polynomial(2, 0.03), RBF(0.03)):
        best = optimum(SVM(X, y, kernel=kernel))
        assert peak(lambda best=best: best.decision_function(new)) < 5 * new.nbytes
        expected = kernel(new[-50:], X) @ (y * best.alpha) + best.b
        assert best.decision_function(new)[-50:] == pytest.approx(expected)


@pytest.mark.parametrize("arguments", [{}, {"kernel": "poly"}, {"break_ties": True, "C": 0.01}])
def test_ten_classes_match_svc_with_its_own_arguments(arguments):
    X, y = load_digits(return_X_y=True)
    arguments |= {"tol": 1e-9, "max_iter": -1, "cache_size": 100, "random_state": 0}
    s = np.arange(600) % 4 + 0.5
    ours, peer = (
        kind(gamma=1e-3, **arguments).fit(X[:600], y[:600], s) for kind in (CertifiedSVC, SVC)
    )
    assert ours.gap_ <= 1e-9
    assert np.array_equal(ours.predict(X), peer.predict(X))
    for (fit, _), b in zip(ours._fits, -peer.intercept_, strict=True):  # any best b will do
        assert fit.b_interval[0] - 1e-4 <= b <= fit.b_interval[1] + 1e-4


@pytest.mark.slow
def test_problems_at_the_limits_are_solved():
    X, y = make_moons(limits.KERNEL.most, noise=0.05, random_state=0)
    assert_optimal(SVM(X, y, kernel=RBF(0.5)), X, in_bands(gaussian(0.5), X))
    wide = sparse.csr_array(([1.0, 1], ([0, 1], [0, limits.COLUMNS.most - 1])))
    assert optimum(SVM(wide, [0, 1])).objective == pytest.approx(1)


@pytest.mark.parametrize("offset", [1e5, 1.7e9])
def test_rbf_on_sparse_rows_bears_a_column_far_from_zero(offset):
    X, y = documents(300, 3000)
    X = sparse.hstack([X, offset + np.random.default_rng(0).normal(size=(300, 1))], "csr")
    thin, plain = (optimum(SVM(table, y, kernel=RBF(1))) for table in (X, X.toarray()))
    expected = pytest.approx(plain.decision_function(X.toarray()), abs=1e-8)
    assert thin.decision_function(X) == expected
    assert plain.decision_function(X) == expected


def test_a_column_of_years_beside_words_is_centred_and_stays_sparse():
    X, y = documents(4000, 60_000)
    X = sparse.hstack([X, np.random.default_rng(0).integers(1990, 2025, (4000, 1))], "csr")
    near = X - sparse.csr_array((np.full(4000, 2000), (np.arange(4000), np.full(4000, 60_000))))
    best = optimum(SVM(X, y))
    assert best.objective == pytest.approx(optimum(SVM(near, y)).objective, rel=1e-9)
    assert best.decision_function(X) == pytest.approx(X @ best.z + best.b, abs=1e-8)


@pytest.mark.parametrize("bias", [True, False])
def test_a_row_in_both_classes_is_refused_before_any_solve(bias, monkeypatch):
    X, y = documents(400, 3000)
    svm = SVM(X[np.r_[:400, 7]], [*y, -y[7]], C=math.inf, bias=bias)
    monkeypatch.setattr("cvxsvm.reference.optimum.solve", None)
    with pytest.raises(cvxsvm.NotSeparableError) as caught:
        optimum(svm)
    assert_witness(svm, caught.value.weights, svm.X)


def test_one_invalid_row_among_many_is_found():
    X, y = blobs(5001, 2)
    X[1] = 30
    with pytest.raises(cvxsvm.InvalidKernelError):
        SVM(X, y, kernel=lambda A, B: A @ B.T - 3000 * np.outer(A[:, 0] > 20, B[:, 0] > 20))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(21, 30))
def test_a_w_that_cancels_over_many_rows_is_zero_and_raises_no_doubt(seed):
    random = np.random.default_rng(seed)
    X = np.eye(20)[random.integers(0, 20, (5000, 20))].reshape(5000, 400)
    y = random.random(5000) < 0.06
    best = optimum(SVM(X, y, C=0.01))
    assert not best.w.any()
    assert best.objective == pytest.approx(0.01 * 2 * y.sum())  # b = −1 loses 2 on each positive
