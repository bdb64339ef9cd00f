"""Filter banks, against SciPy, scikit-image and their own explicit matrices."""

import numpy as np
import pytest
from common import blobs, peak
from numpy.testing import assert_allclose
from scipy import ndimage, signal
from skimage.filters import gabor_kernel

import cvxsvm
from cvxsvm import SVM, FilterBank, certify, compare, gabor_bank, kernels, optimum

RANDOM = np.random.default_rng(0)
SHAPE = (4, 5)
X, y = blobs(24, 20, 0.2)
BANKS = {
    "real": FilterBank(RANDOM.normal(size=(2, 3, 3)), SHAPE),
    "complex": FilterBank(
        RANDOM.normal(size=(2, 2, 2)) + 1j * RANDOM.normal(size=(2, 2, 2)), SHAPE
    ),
    "differences": FilterBank([[[1, -1]], [[1], [-1]]], SHAPE),
    "gabor": gabor_bank(SHAPE, frequencies=[0.25, 0.4], orientations=2, bandwidth=2),
    "zero-mean gabor": gabor_bank(SHAPE, scales=2, orientations=3, zero_mean=True),
}
every_bank = pytest.mark.parametrize("bank", BANKS.values(), ids=BANKS)


def test_apply_is_scipys_convolution():
    filters = [RANDOM.normal(size=(2, 3)), RANDOM.normal(size=(3, 1)) * (1 + 2j)]
    image = X[0].reshape(SHAPE)
    responses = np.array([signal.convolve2d(image, g, boundary="wrap")[:4, :5] for g in filters])
    expected = np.concatenate([responses.real.ravel(), responses.imag.ravel()])
    assert_allclose(FilterBank(filters, SHAPE).apply(X[:1])[0], expected, atol=1e-12)


@pytest.mark.parametrize("shape", [(64, 64), (6, 9)], ids=["padded", "wrapped"])
def test_gabor_filters_are_scikit_images(shape):
    bank = gabor_bank(shape, frequencies=[0.25, 0.1], orientations=3, bandwidth=1.5)
    image = RANDOM.normal(size=shape)
    real, imaginary = bank.apply(image.reshape(1, -1)).reshape(2, 6, *shape)
    settings = [(f, k * np.pi / 3) for f in (0.25, 0.1) for k in range(3)]
    for response, (f, angle) in zip(real + 1j * imaginary, settings, strict=True):
        g = gabor_kernel(f, theta=angle, bandwidth=1.5)
        tiled = ndimage.convolve(np.tile(image, (3, 3)), g, mode="wrap")
        assert_allclose(response, tiled[: shape[0], : shape[1]], atol=1e-12)


@every_bank
@pytest.mark.parametrize("bias", [True, False])
def test_the_optimum_is_that_of_the_explicit_responses(bank, bias):
    A = bank.matrix()
    assert_allclose(bank.apply(X), X @ A.T, atol=1e-12)
    svm, explicit = SVM(X, y, A=bank, bias=bias), optimum(SVM(X @ A.T, y, bias=bias))
    best = optimum(svm)
    assert best.objective == pytest.approx(explicit.objective, rel=1e-11)
    assert_allclose(best.w, explicit.w, atol=1e-9)
    assert_allclose(best.z, A.T @ explicit.w, atol=1e-9)
    assert_allclose(best.decision_function(X), explicit.decision_function(X @ A.T), atol=1e-9)
    assert certify(svm, w=explicit.w).certified
    assert certify(svm, z=best.z).certified
    unseen = np.linalg.svd(A).U[:, -1]
    assert not certify(svm, w=explicit.w + unseen).certified


@every_bank
def test_every_formulation_takes_a_bank(bank):
    rows = compare(SVM(X, y, A=bank), solvers=["CLARABEL"]).rows
    assert {row.verdict for row in rows} <= {"agrees", "skipped"}
    assert sum(row.verdict == "agrees" for row in rows) >= 7


def test_a_zero_mean_bank_is_rank_deficient_and_ignores_brightness():
    svm = SVM(X, y, A=BANKS["zero-mean gabor"])
    with pytest.raises(cvxsvm.NotApplicableError, match="subspace"):
        cvxsvm.weighted_norm(svm)
    best = optimum(svm)
    assert_allclose(best.decision_function(X + 9), best.decision_function(X), atol=1e-9)
    assert not certify(svm, z=best.z + 1).certified


def test_a_kernel_acts_on_the_responses():
    bank, rbf = BANKS["complex"], kernels.RBF(0.01)
    explicit = optimum(SVM(bank.apply(X), y, kernel=rbf))
    assert optimum(SVM(X, y, A=bank, kernel=rbf)).objective == pytest.approx(explicit.objective)


def test_the_responses_are_never_formed():
    bank, (images, labels) = gabor_bank((16, 16), scales=10, orientations=20), blobs(600, 256, 0.1)
    assert optimum(SVM(images, labels, A=bank)).z.shape == (256,)
    assert peak(lambda: optimum(SVM(images, labels, A=bank))) < 400 * images.nbytes / 20
