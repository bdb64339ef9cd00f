"""Where float64 cannot hold α, whoever reads it is told, and nobody else."""

import pickle

import numpy as np
import pytest

from cvxsvm import SVM, SVR, InaccurateWarning, certify, diagnose, exact, optimum
from cvxsvm._base.errors import inaccuracies
from cvxsvm.estimators import CertifiedSVC
from cvxsvm.kernels import Polynomial

X, y = np.arange(210.0, 331, 20)[:, None], np.array([1, -1, 1, -1, 1, -1, -1])
CUBIC = Polynomial(3, 1, 1)
MODELS = [SVM(X, y, C=512, kernel=CUBIC), SVR(X, y, C=512, kernel=CUBIC)]


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_reading_alpha_warns_and_reading_the_scores_does_not(model):
    best, right = optimum(model), exact(model)
    signs = y if isinstance(model, SVM) else 1
    K = (X.astype(int).astype(object) @ X.astype(int).T + 1) ** 3
    scores = (K @ (np.array(right.alpha) * signs) + right.b).astype(float)
    assert best.decision_function(X) == pytest.approx(scores, abs=1e-6)
    assert "certified" in repr(best)
    with pytest.warns(InaccurateWarning, match="too few digits for α"):
        alpha = pickle.loads(pickle.dumps(best)).alpha
    assert np.abs(CUBIC(X, X) @ (alpha * signs) + best.b - scores).max() > 0.1


def test_the_estimator_warns_only_of_its_dual_coefficients():
    fitted = CertifiedSVC(C=512, kernel="poly", gamma=1, coef0=1).fit(X, y)
    assert fitted.decision_function(X) == pytest.approx(optimum(MODELS[0]).decision_function(X))
    with pytest.warns(InaccurateWarning, match="too few digits for α"):
        assert fitted.dual_coef_.shape == (1, len(fitted.support_))


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_the_references_own_alpha_is_optimal_and_another_is_not(model):
    best = optimum(model)
    with inaccuracies():
        alpha = best.alpha
    assert certify(model, alpha=alpha)
    assert diagnose(model, alpha=alpha)
    assert diagnose(model, alpha=alpha, b=best.b)
    assert not certify(model, alpha=alpha, b=best.b + 1)
    with pytest.warns(InaccurateWarning, match="too few digits for α"):
        assert not diagnose(model, alpha=alpha / 2)


def test_standardised_data_have_an_alpha_that_gives_the_scores():
    Z = (X - X.mean()) / X.std()
    best = optimum(SVM(Z, y, C=512, kernel=CUBIC))
    assert CUBIC(Z, Z) @ (best.alpha * y) + best.b == pytest.approx(best.decision_function(Z))
