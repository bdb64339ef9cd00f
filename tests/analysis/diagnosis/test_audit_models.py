"""``audit`` and ``diagnose`` on the models other than the SVM."""

import numpy as np
import pytest
from common import cancer
from sklearn import svm as sk
from sklearn.base import clone

from cvxsvm import SVR, InputError, OneClass, audit, diagnose, optimum
from cvxsvm.kernels import RBF

X, y = (part[:120] for part in cancer())
TARGETS = 1000 + 5 * X[:, 0] + np.sin(5 * X[:, 1])
FITS = [(sk.NuSVC(nu=0.33), y), (sk.SVR(C=3), TARGETS), (sk.OneClassSVM(nu=0.33), None)]


@pytest.mark.parametrize("s", [None, np.arange(120) % 3], ids=["", "weighted"])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize(("model", "y"), FITS, ids=["nu", "svr", "one"])
def test_a_right_fit_is_optimal(model, y, kernel, s):
    model = clone(model).set_params(kernel=kernel, tol=1e-5).fit(X + 1, y, sample_weight=s)
    assert audit(model, X + 1, y, sample_weight=s, tol=1e-4)


@pytest.mark.parametrize(("model", "y"), FITS, ids=["nu", "svr", "one"])
def test_a_fit_of_another_problem_or_an_unfinished_one_is_not(model, y):
    fitted = clone(model).fit(X, y)
    with pytest.raises(InputError, match="not fitted on these data"):
        audit(fitted, 2 * X, y)
    with pytest.raises(InputError, match="not fitted. Call"):
        audit(model, X, y)
    assert not audit(fitted, X, y, sample_weight=1 + 9 * (np.arange(120) % 2))
    assert audit(fitted.set_params(gamma=0.3), X, y).verdict == "wrong"
    with pytest.warns(UserWarning, match="terminated early"):
        early = clone(model).set_params(max_iter=3).fit(X, y)
    assert not audit(early, X, y)


def test_nu_svc_takes_no_notice_of_class_weight():
    verdict = audit(sk.NuSVC(nu=0.3, class_weight={0: 5}).fit(X, y), X, y)
    assert verdict
    assert "no notice of class_weight" in str(verdict)


def test_the_verdict_goes_by_the_scores_and_not_by_their_offset():
    model = SVR(X[:, :3], TARGETS)
    best = optimum(model)
    verdicts = [diagnose(model, w=k * best.w, b=best.b).verdict for k in (1, 1.02, 0.5)]
    assert verdicts == ["optimal", "close", "wrong"]
    assert diagnose(model, w=best.w, b=best.b + 5).verdict == "wrong"


def test_one_class_is_judged_by_the_spread_of_its_scores():
    """Under a wide kernel every α has nearly the optimal value, and predicts quite differently."""
    model = OneClass(X, nu=0.2, kernel=RBF(1e-5))
    flat = diagnose(model, alpha=np.full(120, 1 / 120), tol=1e-2)
    assert flat.certificate.gap < 1e-2
    assert not flat


@pytest.mark.parametrize("seed", range(4))
def test_a_plane_of_noise_is_wrong_where_the_hulls_meet(seed):
    noise = np.random.default_rng(seed).normal(size=(120, 2))
    for model in (sk.NuSVC(nu=0.1, kernel="linear"), sk.OneClassSVM(kernel="linear")):
        verdict = audit(model.fit(noise, y), noise, y)
        assert verdict.verdict == "wrong"
        assert "predictions are noise" in str(verdict)


def test_an_infeasible_alpha_or_a_b_behind_one_far_row_is_not_close():
    model = SVR([[0], [1], [2], [3]], [0, 1, 2, 4], C=2)
    verdict = diagnose(model, alpha=optimum(model.replace(C=20)).alpha)
    assert verdict.verdict == "wrong"
    assert "breaks the constraints" in str(verdict)
    model = SVR([[0], [1], [2], [3], [1e5]], [0, 1, 2, 3, 1e5])
    assert diagnose(model, w=optimum(model).w, b=10).verdict == "wrong"


def test_only_one_class_goes_without_y():
    with pytest.raises(InputError, match="needs the y"):
        audit(sk.SVR().fit(X, y), X)
