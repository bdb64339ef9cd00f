"""Kernels, Mercer's condition, and the kernel trick."""

import math

import numpy as np
import pytest
from common import BASE, assert_witness, blobs, cancer, matrix
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.svm import SVC

import cvxsvm
from cvxsvm import SVM, compare, optimum
from cvxsvm.kernels import RBF, Linear, Polynomial, check_mercer

X, y = blobs(40, 3)
NEW, _ = blobs(9, 3, seed=1)
KERNELS = {
    "linear": (Linear(), lambda X, Z: X @ Z.T),
    "polynomial": (Polynomial(3, 0.5, 2), lambda X, Z: polynomial_kernel(X, Z, 3, 0.5, 2)),
    "homogeneous": (Polynomial(2, coef0=0), lambda X, Z: (X @ Z.T) ** 2),
    "wide rbf": (RBF(0.2), lambda X, Z: rbf_kernel(X, Z, 0.2)),
    "narrow rbf": (RBF(5), lambda X, Z: rbf_kernel(X, Z, 5)),
    "sum": (2 * RBF(1) + Linear(), lambda X, Z: 2 * rbf_kernel(X, Z, 1) + X @ Z.T),
    "product": (RBF(1) * (Linear() + 1), lambda X, Z: rbf_kernel(X, Z, 1) * (X @ Z.T + 1)),
    "callable": (rbf_kernel, rbf_kernel),
}
every_kernel = pytest.mark.parametrize(("kernel", "peer"), KERNELS.values(), ids=KERNELS)


@every_kernel
def test_kernels_match_scikit_learn(kernel, peer):
    assert_allclose(kernel(X, NEW), peer(X, NEW), rtol=1e-11)
    assert_allclose(kernel(X, X), peer(X, X), rtol=1e-11)


@every_kernel
def test_the_optimum_matches_svc(kernel, peer):
    model = SVC(kernel="precomputed", tol=1e-10).fit(peer(X, X), y)
    expected = model.decision_function(peer(NEW, X))
    assert_allclose(optimum(SVM(X, y, kernel=kernel)).decision_function(NEW), expected, atol=1e-3)
    precomputed = optimum(SVM(peer(X, X), y, kernel="precomputed"))
    assert_allclose(precomputed.decision_function(peer(NEW, X)), expected, atol=1e-3)
    alpha = np.bincount(model.support_, np.abs(model.dual_coef_[0]), len(y))
    lower = cvxsvm.certify(SVM(X, y, kernel=kernel), alpha=alpha).lower
    assert lower == pytest.approx(precomputed.objective, rel=1e-7)


@every_kernel
@pytest.mark.parametrize("bias", [True, False])
def test_the_kernel_formulations_agree(kernel, peer, bias):
    svm = SVM(X, y, kernel=kernel, bias=bias, sample_weight=np.arange(40) % 3)
    rows = [row for row in compare(svm, solvers=["CLARABEL"]).rows if row.verdict != "skipped"]
    assert {row.verdict for row in rows} == {"agrees"}
    assert {"dual", "representer"} <= {row.formulation for row in rows}
    scores = optimum(svm).decision_function(NEW)
    for recipe in (cvxsvm.dual, cvxsvm.representer):
        assert_allclose(recipe(svm).solve().decision_function(NEW), scores, atol=1e-4)


def test_the_primal_on_explicit_features_is_the_kernel_dual():
    kernel = Polynomial(3, 0.5, 2)
    primal = cvxsvm.primal(SVM(kernel.features(X), y)).solve()
    dual = cvxsvm.dual(SVM(polynomial_kernel(X, X, 3, 0.5, 2), y, kernel="precomputed")).solve()
    assert primal.objective == pytest.approx(dual.objective, rel=1e-7)


def test_a_square_separates_what_no_threshold_can():
    x, labels = np.array([[-2], [-1], [0], [1], [2]]), [1, -1, -1, -1, 1]
    with pytest.raises(cvxsvm.NotSeparableError):
        optimum(SVM(x, labels, C=math.inf))
    lifted = optimum(SVM(np.hstack([x, x**2]), labels, C=math.inf))
    assert [*lifted.w, lifted.b] == pytest.approx([0, 2 / 3, -5 / 3])
    comparison = compare(SVM(x, labels, C=math.inf, kernel=Linear() + Polynomial(2, coef0=0)))
    assert comparison.optimum.objective == pytest.approx(2 / 9)
    agreeing = {row.formulation for row in comparison.rows if row.verdict == "agrees"}
    assert agreeing == {"dual", "nearest_hulls"}


def test_linear_features_are_a_kernel():
    A = matrix(5, 2, 3)
    dual = cvxsvm.dual(SVM(X, y, kernel=lambda X, Z: X @ A.T @ A @ Z.T)).solve()
    assert dual.objective == pytest.approx(cvxsvm.primal(SVM(X, y, A=A)).solve().objective)


@pytest.mark.parametrize("kernel", [RBF(0.3), Polynomial(2), rbf_kernel])
def test_a_kernel_acts_on_Ax(kernel):
    A = matrix(5, 2, 3)
    ours, explicit = optimum(SVM(X, y, A=A, kernel=kernel)), optimum(SVM(X @ A.T, y, kernel=kernel))
    assert_allclose(ours.decision_function(NEW), explicit.decision_function(NEW @ A.T), atol=1e-9)


@pytest.mark.parametrize("standardised", [True, False])
@pytest.mark.parametrize("gamma", np.logspace(-3, 3, 7))
def test_rbf_on_real_data_over_gamma_and_C(standardised, gamma):
    data, labels = cancer(standardised=standardised)
    svm = SVM(data, labels, kernel=RBF(gamma))
    K = np.exp(-gamma * np.array([np.sum((data - row) ** 2, axis=1) for row in data]))
    for C in np.logspace(-3, 4, 8):
        best = optimum(svm.replace(C=C))
        beta = svm.y * best.alpha
        assert best.gap <= 1e-9
        assert best.alpha.sum() - beta @ K @ beta / 2 == pytest.approx(best.objective, rel=1e-9)


def test_an_invalid_kernel_comes_with_its_witness():
    K = rbf_kernel(X) - 1e-3 * np.eye(40)
    check = check_mercer("precomputed", K)
    assert not check.valid
    assert check.witness @ K @ check.witness < 0
    with pytest.raises(cvxsvm.InvalidKernelError, match="eigenvalue"):
        SVM(X, y, kernel=RBF(1e-3) + (lambda X, Z: -X @ Z.T))


def test_an_asymmetric_kernel_has_no_witness():
    with pytest.raises(cvxsvm.InvalidKernelError, match="symmetric") as caught:
        SVM([[2, 1], [0, 2]], [0, 1], kernel="precomputed")
    assert caught.value.witness is None


def test_a_zero_gram_matrix_is_ordinary():
    comparison = compare(SVM(np.zeros((4, 4)), BASE.y, kernel="precomputed"))
    assert comparison.agree
    assert comparison.optimum.objective == pytest.approx(4)


def test_rbf_fails_to_separate_only_a_contradiction():
    x, labels = np.arange(12.0)[:, None], np.arange(12) % 2
    with pytest.raises(cvxsvm.SolveError, match="float64"):
        optimum(SVM(x, labels, C=math.inf, kernel=RBF(1e-4)))
    svm = SVM([*x, [0]], [*labels, 1], C=math.inf, kernel=RBF(1e-4))
    with pytest.raises(cvxsvm.NotSeparableError) as caught:
        optimum(svm)
    assert_witness(svm, caught.value.weights, rbf_kernel(svm.X, gamma=1))


@pytest.mark.parametrize("kernel", [Linear(), RBF(1), Polynomial(2)])
def test_a_kernel_solution_has_no_w(kernel):
    solution = optimum(BASE.replace(kernel=kernel))
    for name in "wz":
        with pytest.raises(cvxsvm.NotApplicableError, match="kernel"):
            getattr(solution, name)


def test_rounding_inside_a_kernel_is_not_a_breach_of_mercer():
    assert check_mercer(rbf_kernel, np.linspace(30, 40, 50)[:, None]).valid


def test_a_gram_matrix_gives_a_witness_when_the_classes_overlap():
    data, labels = blobs(400, 50, 0)
    svm = SVM(data @ data.T, labels, C=math.inf, kernel="precomputed")
    with pytest.raises(cvxsvm.NotSeparableError, match="rounding of the kernel") as caught:
        optimum(svm)
    assert np.abs((caught.value.weights * labels) @ data).max() < 1e-12


def test_rounding_in_a_gram_matrix_is_not_taken_for_a_witness():
    svm = SVM([[2000], [2001], [2002]], [1, 0, 1], C=math.inf, kernel=2 * Polynomial(3))
    assert optimum(svm).objective == pytest.approx(float(cvxsvm.exact(svm).objective), rel=1e-9)
    assert optimum(svm).decision_function(svm.X) == pytest.approx([1, -1, 1], abs=1e-4)
    data, labels = cancer(standardised=False)  # separable, by a margin at the rounding of K
    with pytest.warns(cvxsvm.InaccurateWarning):
        optimum(SVM(data @ data.T, labels, C=math.inf, kernel="precomputed"))
