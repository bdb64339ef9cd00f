"""`audit`, on scikit-learn's models and on the files of the real svm-train."""

import io
import shutil
import subprocess
from dataclasses import replace

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from common import blobs, data_file
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import svm as sk
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from cvxsvm import InputError, NotApplicableError, audit
from cvxsvm._base import limits

X, Y = blobs(50, 3)
WEIGHTS = np.arange(50) % 4  # the zeros shift SVC's own numbering of its support vectors
NAMES = np.where(Y > 0, "cat", "dog")


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"kernel": "linear", "C": 0.3},
        {"gamma": "auto", "class_weight": "balanced"},
        {"gamma": 2, "class_weight": {"cat": 3}},
        {"kernel": "poly", "degree": 2, "coef0": 1},
        {"kernel": lambda A, B: (A @ B.T + 2) ** 2, "C": 0.1},
    ],
)
def test_svc_solves_the_problem_that_it_states(settings, weights):
    model = sk.SVC(tol=1e-7, **settings).fit(X, NAMES, sample_weight=weights)
    assert audit(model, X, NAMES, sample_weight=weights, tol=1e-4)
    model.C *= 2
    assert audit(model, X, NAMES, sample_weight=weights).causes == ("missing_half",)


def test_sparse_precomputed_and_named_columns():
    for data in sparse.csr_matrix(X), pd.DataFrame(X, columns=list("abc")), X.astype(np.float32):
        assert audit(sk.SVC().fit(data, Y), data, Y)
    assert audit(sk.SVC(kernel="precomputed").fit(X @ X.T, Y), X @ X.T, Y)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("model", [sk.SVC(max_iter=2), sk.LinearSVC(max_iter=1, C=50, dual=True)])
def test_a_model_that_was_cut_short_fails(model):
    assert audit(model.set_params(random_state=0).fit(X, Y), X, Y).verdict == "wrong"


@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
@pytest.mark.parametrize(
    "settings",
    [{}, {"fit_intercept": False}, {"intercept_scaling": 3}, {"class_weight": "balanced"}],
)
def test_linear_svc_is_held_to_its_own_problem(loss, settings):
    model = sk.LinearSVC(loss=loss, C=0.5, tol=1e-8, max_iter=10**6, random_state=0, **settings)
    model.fit(X + 1, Y, sample_weight=WEIGHTS)
    assert audit(model, X + 1, Y, sample_weight=WEIGHTS, tol=1e-5)
    model.coef_ *= 1.5
    assert not audit(model, X + 1, Y, sample_weight=WEIGHTS)


@pytest.mark.parametrize("d", [3, 80])
def test_the_bounds_on_the_squared_hinge_enclose_cvxpys_value(d):
    X, y = blobs(30, d)
    v = cp.Variable(d + 1)
    hinge = cp.pos(1 - (y[:, None] * np.c_[X, np.ones(30)]) @ v)
    value = cp.Problem(cp.Minimize(cp.sum_squares(v) / 2 + cp.sum_squares(hinge))).solve("CLARABEL")
    diagnosis = audit(sk.LinearSVC(random_state=0).fit(X, y), X, y)
    assert diagnosis.certificate.lower == pytest.approx(value, rel=1e-6)
    assert diagnosis.certificate.upper >= diagnosis.certificate.lower
    assert "not the problem of SVC" in diagnosis.explanation


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (sk.NuSVR(), "not NuSVR"),
        (sk.LinearSVR(), "not LinearSVR"),
        (sk.LinearSVC(penalty="l1"), "penalty='l2'"),
        (make_pipeline(StandardScaler(), sk.SVC()), r"model\[-1\]"),
    ],
)
def test_other_models_are_refused_by_name(model, words):
    with pytest.raises(NotApplicableError, match=words):
        audit(model.fit(X, Y), X, Y)


@pytest.mark.parametrize(
    "data", [(X[::-1], Y[::-1]), (2 * X, Y), (X, -Y), (X, NAMES), (X[:20], Y[:20]), (X[:, :2], Y)]
)
def test_other_data_are_refused_and_not_blamed_on_the_solver(data):
    with pytest.raises(InputError, match="not fitted on these data"):
        audit(sk.SVC().fit(X, Y), *data)


def test_unfitted_and_many_classes():
    with pytest.raises(InputError, match="not fitted"):
        audit(sk.SVC(), X, Y)
    with pytest.raises(InputError, match="two classes"):
        audit(sk.SVC().fit(X, WEIGHTS), X, WEIGHTS)


@pytest.fixture
def train(tmp_path):
    if not shutil.which("svm-train"):
        pytest.skip("needs svm-train, from LIBSVM (Debian's libsvm-tools)")

    def run(flags="", X=X, y=Y, *, zero_based=False, file=tmp_path / "data"):
        if not file.exists():
            dump_svmlight_file(X, y, str(file), zero_based=zero_based)
        subprocess.run(["svm-train", "-q", *flags.split(), file, tmp_path / "model"], check=True)
        return tmp_path / "model"

    return run


@pytest.mark.parametrize(
    "flags", ["", "-t 0 -c 0.3", "-t 1 -d 2 -r 1", "-g 3 -c 1000", "-w1 4 -c 0.5", "-b 1"]
)
@pytest.mark.parametrize("y", [Y, np.where(Y > 0, 2, 7), np.where(Y > 0, 1, 0)])
def test_svm_train_is_optimal(train, flags, y):
    flags = flags.replace("-w1", f"-w{y[0]:g}")
    assert audit(train(f"-e 1e-6 {flags}", y=y), X, y, tol=1e-4)


def test_copies_of_a_row_empty_columns_and_files_that_count_from_zero(train):
    copies, y = np.tile(np.pad(X.round(), [(0, 0), (1, 1)]), (2, 1)), np.tile(Y, 2)
    assert audit(str(train("-g 0.5", copies, y, zero_based=True)), copies, y)


def test_a_precomputed_model_file(train):
    K = X @ X.T
    assert audit(train("-t 4", np.c_[np.arange(1, 51), K], zero_based=True), K, Y)


def test_a_real_file(train):
    path = data_file("heart_scale")
    assert audit(train(file=path), *load_svmlight_file(str(path)))


def test_a_faulty_model_file_fails(train):
    assert not audit(train("-e 1.9"), X, Y)
    path = train("-g 0.5")
    path.write_text(path.read_text().replace("gamma 0.5", "gamma 2"))
    assert audit(path, X, Y).causes == ("wrong_gamma",)


def test_bad_model_files(train, tmp_path):
    with pytest.raises(NotApplicableError, match="nu_svc"):
        audit(train("-s 1"), X, Y)
    with pytest.raises(InputError, match="not fitted on these data"):
        audit(train(), X + 0.01, Y)
    with pytest.raises(InputError, match="not a model"):
        audit(tmp_path / "data", X, Y)
    with pytest.raises(InputError, match="Cannot read"):
        audit(tmp_path / "absent", X, Y)
    path = train()
    path.write_text("\n".join(path.read_text().splitlines()[:-2]))
    with pytest.raises(InputError, match="damaged"):
        audit(path, X, Y)


def far_off(offset):
    """Labels that depend on a column which spans 0.1 around this offset."""
    random = np.random.default_rng(0)
    rows = random.uniform(-0.05, 0.05, (100, 2))
    return rows + [offset, 0], np.where(rows[:, 0] + random.normal(0, 0.01, 100) > 0, 1, -1)


@pytest.mark.parametrize("offset", [1e2, 1e6])
def test_a_model_file_is_optimal_only_if_svm_predict_is(train, tmp_path, offset):
    rows, y = far_off(offset)
    path = train("-g 10", rows, y)
    subprocess.run(["svm-predict", "-q", tmp_path / "data", path, tmp_path / "out"], check=True)
    right = sk.SVC(gamma=10).fit(rows - [offset, 0], y).predict(rows - [offset, 0])
    diagnosis = audit(path, rows, y)
    assert bool(diagnosis) == np.array_equal(np.loadtxt(tmp_path / "out"), right) == (offset < 1e6)
    assert ("rounds the support vectors" in diagnosis.explanation) == (offset == 1e6)


@pytest.mark.parametrize(("gamma", "C"), [(10, 1), (100, 10)])
def test_the_upper_bound_is_the_value_of_the_rounded_vectors(train, gamma, C):
    rows, y = far_off(1e6)
    path = train(f"-g {gamma} -c {C}", rows, y)
    head, table = path.read_bytes().split(b"SV\n")
    vectors, beta = load_svmlight_file(io.BytesIO(table))
    V, rho = vectors.toarray(), float(head.split(b"rho ")[1].split()[0])
    f_of_rows, f_of_V = (np.exp(-gamma * cdist(Z, V, "sqeuclidean")) @ beta for Z in (rows, V))
    value = beta @ f_of_V / 2 + C * np.maximum(0, 1 - y * (f_of_rows - rho)).sum()
    diagnosis = audit(path, rows, y)
    assert not diagnosis
    assert diagnosis.certificate.upper == pytest.approx(value)


def test_rows_that_float32_has_changed_are_other_data():
    rows, y = far_off(1e6)
    with pytest.raises(InputError, match="not those rows"):
        audit(sk.SVC(gamma=10).fit(rows.astype(np.float32), y), rows, y)


def test_a_model_of_svmlight_is_named(tmp_path):
    (tmp_path / "model").write_text("SVM-light Version V6.02\n0 # kernel type\n")
    with pytest.raises(NotApplicableError, match="SVMlight"):
        audit(tmp_path / "model", X, Y)


@pytest.fixture
def wide(monkeypatch):
    """Sparse rows, which the size limit forbids to be made dense."""
    monkeypatch.setattr(limits, "DENSE", replace(limits.DENSE, most=500_000))
    random = np.random.default_rng(0)
    places = np.arange(60).repeat(10), (20_000 * random.random(600) ** 6).astype(int)
    rows = sparse.csr_matrix((random.random(600), places), (60, 20_000))
    return rows, np.where(rows @ random.normal(size=20_000) > 0, 1, -1)


@pytest.mark.parametrize(
    "model", [sk.SVC(), sk.SVC(kernel="linear"), sk.LinearSVC(), sk.LinearSVC(loss="hinge")]
)
def test_sparse_rows_stay_sparse(wide, model):
    assert audit(model.set_params(tol=1e-6, max_iter=10**5).fit(*wide), *wide)
    assert not audit(model.set_params(C=0.01), *wide)
    if isinstance(model, sk.SVC):
        with pytest.raises(InputError, match="not those rows"):
            audit(model, 1.01 * wide[0], wide[1])


@pytest.mark.parametrize("flags", ["-t 0", "-g 0.1"])
def test_sparse_rows_stay_sparse_with_a_model_file(train, wide, flags):
    assert audit(train(flags, *wide), *wide)
    with pytest.raises(InputError, match="not a row of X"):
        audit(train(flags, *wide), 1.001 * wide[0], wide[1])
