"""The kernel trick beyond the SVM, against scikit-learn."""

import numpy as np
import pytest
from common import blobs
from numpy.testing import assert_allclose
from sklearn.decomposition import KernelPCA
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KernelDensity

import cvxsvm
from cvxsvm.kernel_methods import density, logistic, pca, ridge
from cvxsvm.kernels import RBF, Linear, Polynomial

X, y = blobs(40, 2)
NEW, _ = blobs(9, 2, seed=1)
TARGET = np.sin(X[:, 0]) + X[:, 1]


@pytest.mark.parametrize(
    ("kernel", "form"), [(Polynomial(2), "w"), (Polynomial(2), "beta"), (RBF(0.5), "beta")]
)
def test_ridge(kernel, form):
    peer = KernelRidge(alpha=0.3, kernel="precomputed").fit(kernel(X, X), TARGET)
    fit = ridge(X, TARGET, kernel=kernel, penalty=0.3, form=form)
    assert_allclose(fit.predict(NEW), peer.predict(kernel(NEW, X)), atol=1e-6)
    assert fit.objective == pytest.approx(0.3 * TARGET @ peer.dual_coef_, rel=1e-9)


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(2)])
def test_logistic(kernel):
    labels = np.where(y > 0, "yes", "no")
    peer = LogisticRegression(C=2, fit_intercept=False, tol=1e-12, solver="newton-cg")
    peer.fit(kernel.features(X), labels)
    fits = [logistic(X, labels, kernel=kernel, C=2, form=form) for form in ("w", "beta")]
    assert fits[0].objective == pytest.approx(fits[1].objective, rel=1e-9)
    for fit in fits:
        assert_allclose(
            fit.decision_function(NEW), peer.decision_function(kernel.features(NEW)), atol=1e-4
        )
        assert np.array_equal(fit.predict(NEW), peer.predict(kernel.features(NEW)))


def test_pca():
    ours, peer = pca(X, kernel=RBF(0.5), components=3), KernelPCA(3, kernel="rbf", gamma=0.5).fit(X)
    assert_allclose(ours.transform(NEW), peer.transform(NEW), atol=1e-9)
    assert_allclose(ours.variances, peer.transform(X).var(axis=0))


def test_density():
    expected = np.exp(KernelDensity(bandwidth=0.4).fit(X).score_samples(NEW))
    assert_allclose(density(X, bandwidth=0.4).pdf(NEW), expected, rtol=1e-10)


def test_what_cannot_be_done_is_refused():
    with pytest.raises(cvxsvm.NotApplicableError, match="beta"):
        ridge(X, TARGET, kernel=RBF(1), form="w")
    with pytest.raises(cvxsvm.InputError, match="only 2 directions"):
        pca(X, components=3)
    with pytest.raises(cvxsvm.InvalidKernelError):
        logistic(X, y, kernel=lambda X, Z: np.tanh(X @ Z.T))


def test_pca_with_equal_eigenvalues():
    assert_allclose(pca(np.arange(100)[:, None], kernel=RBF(1000)).variances, [0.01, 0.01])


def test_density_in_many_dimensions():
    data, _ = blobs(5, 400)
    expected = KernelDensity(bandwidth=0.01).fit(data).score_samples(data[:1] + 0.02)
    assert_allclose(np.log(density(data, bandwidth=0.01).pdf(data[:1] + 0.02)), expected)
