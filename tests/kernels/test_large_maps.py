"""A as a sparse matrix or an operator, and the metric AᵀA in its place. Each gives the same z."""

import pickle
import warnings

import numpy as np
import pytest
from common import BASE, RANK_CASES, problem
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator
from sklearn.svm import SVC

import cvxsvm
from cvxsvm import SVM, InputError, certify, homework, optimum
from cvxsvm.kernels import RBF

FORMS = {
    "sparse": lambda A: {"A": sparse.csr_array(A)},
    "operator": lambda A: {"A": aslinearoperator(A)},
    "metric": lambda A: {"A": None, "metric": A.T @ A},
    "sparse metric": lambda A: {"A": None, "metric": sparse.csr_array(A.T @ A)},
    "operator metric": lambda A: {"A": None, "metric": aslinearoperator(A.T @ A)},
}


@pytest.mark.parametrize("case", list(RANK_CASES)[1:])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_A_states_the_same_problem(form, case):
    plain = problem(case)
    svm, best = pickle.loads(pickle.dumps(plain.replace(**FORMS[form](plain.A)))), optimum(plain)
    assert optimum(svm).objective == pytest.approx(best.objective, rel=1e-9)
    assert [*optimum(svm).z, optimum(svm).b] == pytest.approx([*best.z, best.b], abs=1e-9)
    assert certify(svm, z=best.z)
    assert cvxsvm.compare(svm, solvers=["CLARABEL"])
    curved = [
        optimum(one.replace(kernel=RBF(0.3))).decision_function(plain.X + 1) for one in (svm, plain)
    ]
    assert curved[0] == pytest.approx(curved[1], abs=1e-8)


def gradient(side):
    step, same = (
        sparse.eye_array(side - 1, side, k=1) - sparse.eye_array(side - 1, side),
        sparse.eye_array(side),
    )
    return sparse.vstack([sparse.kron(step, same), sparse.kron(same, step)], "csr")


@pytest.mark.parametrize("form", ["sparse", "operator", "sparse metric", "operator metric"])
@pytest.mark.parametrize("thin", [False, True], ids=["images", "sparse images"])
def test_a_gradient_filter_on_real_sized_images(form, thin):
    A, random, y = gradient(128), np.random.default_rng(0), np.resize([1.0, -1], 60)
    X = random.random((60, 128**2)) + np.outer(y, random.normal(size=128**2)) / 50
    X = X * (X > 0.9) if thin else X + 100
    svm = SVM(sparse.csr_array(X) if thin else X, y, C=1e-3, **FORMS[form](A))
    Phi = X @ A.T
    peer, best = SVC(kernel="linear", C=1e-3, tol=1e-10).fit(Phi, y), optimum(svm)
    z = A.T @ peer.coef_[0]
    assert np.linalg.norm(best.z - z) <= 1e-5 * np.linalg.norm(z)
    assert best.decision_function(X) == pytest.approx(peer.decision_function(Phi), abs=1e-5)
    assert best.decision_function(X) == pytest.approx(X @ best.z + best.b)
    assert certify(svm, alpha=best.alpha)
    if "metric" in form:
        with pytest.raises(cvxsvm.NotApplicableError, match="Use z"):
            _ = best.w
    else:
        assert sparse.issparse(svm.A) == (form == "sparse")
        assert certify(svm, z=best.z)


def test_exact_takes_a_sparse_A():
    assert cvxsvm.exact(BASE.replace(A=sparse.csr_array([[0.1], [0.2]]), C=100)).w == (2, 4)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"metric": [[1, 2], [0, 1]]}, "not symmetric"),
        ({"metric": [[1, 2], [2, 1]]}, "not positive semidefinite"),
        ({"metric": [[1e-30, 0], [0, -1e-30]]}, "not positive semidefinite"),
        ({"metric": np.eye(3)}, "2 × 2"),
        ({"metric": np.eye(2), "A": np.eye(2)}, "not both"),
        ({"A": LinearOperator((2, 2), np.cumsum)}, "rmatvec"),
        ({"A": LinearOperator((2, 2), np.cumsum, np.cumsum)}, "not its transpose"),
        ({"A": aslinearoperator(1j * np.eye(2))}, "real numbers"),
    ],
)
def test_a_bad_map_names_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        SVM([[0, 1], [1, 0]], [0, 1], **arguments)


def test_a_large_metric_is_tested_on_the_rows():
    X, M = np.random.default_rng(0).normal(size=(6, 2001)), sparse.eye_array(2001)
    with pytest.raises(InputError, match="not positive semidefinite"):
        optimum(SVM(X, [0, 1] * 3, metric=-M))
    with pytest.raises(InputError, match="not symmetric"):
        SVM(X, [0, 1] * 3, metric=M + sparse.eye_array(2001, k=1))


@pytest.mark.parametrize("kernel", [None, RBF(0.3)])
@pytest.mark.parametrize("form", FORMS)
def test_each_form_can_be_saved_keyed_and_diagnosed(form, kernel, tmp_path):
    plain = problem("wide", kernel=kernel)
    svm, best = plain.replace(**FORMS[form](plain.A)), optimum(plain)
    cvxsvm.save_model(optimum(svm), tmp_path / "model")
    scores = cvxsvm.load_model(tmp_path / "model").decision_function(plain.X)
    assert scores == pytest.approx(best.decision_function(plain.X))
    assert float(homework.answer_key(svm).objective) == pytest.approx(best.objective)
    halved = optimum(plain.replace(C=0.5))
    assert cvxsvm.diagnose(svm, alpha=halved.alpha, b=halved.b).causes == ("missing_half",)


@pytest.mark.parametrize("d", [30, 2001])
def test_a_float32_metric_of_low_rank_is_judged_at_its_own_precision(d):
    random = np.random.default_rng(0)
    A = (random.normal(size=(3, d)) / d**0.5).astype(np.float32)
    X, y = random.normal(size=(40, d)), np.arange(40) % 2
    svm, expected = SVM(X, y, metric=A.T @ A), optimum(SVM(X, y, A=A))
    for same in (svm, pickle.loads(pickle.dumps(svm)), svm.replace(X=X)):
        assert optimum(same).objective == pytest.approx(expected.objective, rel=1e-5)
    assert optimum(svm).z == pytest.approx(expected.z, abs=1e-4)
    for invalid in ((A.T @ A).astype(float), A.T @ A - np.float32(1e-3 / d) * np.eye(d, dtype="f")):
        with pytest.raises(InputError, match="not positive semidefinite"):
            optimum(SVM(X, y, metric=invalid))


@pytest.mark.parametrize("form", [np.array, sparse.csr_array, aslinearoperator])
def test_a_huge_map_leaks_no_warning_of_overflow(form):
    """The suite makes an error of any RuntimeWarning. A times s is as C times s²."""
    y = np.repeat([-1, 1], 6)
    X = np.random.default_rng(0).normal(size=(12, 3)) + np.outer(y, [1, 0.7, 0])
    A = np.array([[0.9, 0.2, 0.1], [0, 0.5, -0.3]])
    with warnings.catch_warnings(action="ignore", category=cvxsvm.InaccurateWarning):
        best = optimum(SVM(X, y, A=form(1e149 * A)))
    assert not best.certified or best.z == pytest.approx(optimum(SVM(X, y, A=A, C=1e9)).z)
