"""CertifiedSVC, against SVC and scikit-learn's own checks."""

import pickle

import numpy as np
import pandas as pd
import pytest
from common import blobs, matrix
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_wine
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import cvxsvm
from cvxsvm.estimators import CertifiedSVC

RAW, y = load_wine(return_X_y=True)
X = scale(RAW)


@parametrize_with_checks([CertifiedSVC(kernel="linear"), CertifiedSVC(kernel="rbf")])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("rows", [y < 2, y < 3], ids=["two classes", "three classes"])
@pytest.mark.parametrize(
    "parameters",
    [
        {"kernel": "linear", "C": 0.1},
        {"class_weight": "balanced"},
        {"gamma": "auto", "class_weight": {0: 3}, "decision_function_shape": "ovo"},
        {"kernel": "poly", "degree": 2, "coef0": 1, "gamma": 0.1},
    ],
)
def test_the_fitted_attributes_are_those_of_svc(parameters, rows):
    ours = CertifiedSVC(**parameters).fit(X[rows], y[rows])
    peer = SVC(tol=1e-10, **parameters).fit(X[rows], y[rows])
    assert ours.gap_ <= 1e-9
    names = ["classes_", "class_weight_", "support_", "support_vectors_", "n_support_"]
    names += ["dual_coef_", "intercept_", "shape_fit_", "fit_status_"]
    assert hasattr(ours, "coef_") == hasattr(peer, "coef_")
    for name in names + ["coef_"] * hasattr(peer, "coef_"):
        assert_allclose(getattr(ours, name), getattr(peer, name), atol=1e-4, err_msg=name)
    assert_allclose(ours.decision_function(X), peer.decision_function(X), atol=1e-4)
    assert np.array_equal(ours.predict(X), peer.predict(X))


def test_precomputed_sparse_and_pickled_give_the_same_scores():
    model = CertifiedSVC(gamma=0.1).fit(X, y)
    expected, K = model.decision_function(X), rbf_kernel(X, gamma=0.1)
    assert_allclose(CertifiedSVC(kernel="precomputed").fit(K, y).decision_function(K), expected)
    S = sparse.csr_array(X)
    assert_allclose(CertifiedSVC(gamma=0.1).fit(S, y).decision_function(S), expected)
    assert_allclose(pickle.loads(pickle.dumps(model)).decision_function(X), expected)


def test_gamma_scale_counts_weights_as_copies():
    x, labels, counts = np.array([[0], [1], [2], [5]]), np.array([0, 1, 0, 1]), [4, 1, 1, 1]
    weighted = CertifiedSVC().fit(x, labels, sample_weight=counts)
    copies = SVC(tol=1e-10).fit(x.repeat(counts, axis=0), labels.repeat(counts))
    assert_allclose(weighted.decision_function(x), copies.decision_function(x), atol=1e-6)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_A_is_a_change_of_features(kernel):
    (data, labels), A = blobs(), matrix(6, 2)
    ours = CertifiedSVC(kernel=kernel, A=A).fit(data, labels)
    peer = SVC(kernel=kernel, tol=1e-10).fit(data @ A.T, labels)
    assert_allclose(ours.decision_function(data), peer.decision_function(data @ A.T), atol=1e-4)


def test_no_intercept():
    model = CertifiedSVC(kernel="linear", fit_intercept=False).fit(*blobs())
    assert model.intercept_ == [0]
    assert_allclose(
        model.coef_[0], cvxsvm.primal(cvxsvm.SVM(*blobs(), bias=False)).solve().w, atol=1e-6
    )


def test_a_grid_search_over_a_pipeline_in_two_processes():
    def search(model):
        pipeline = make_pipeline(StandardScaler(), model)
        grid = {f"{pipeline.steps[1][0]}__C": [0.01, 1]}
        return (
            GridSearchCV(pipeline, grid, n_jobs=2, cv=3).fit(RAW, y).cv_results_["mean_test_score"]
        )

    assert_allclose(search(CertifiedSVC()), search(SVC(tol=1e-10)))


def test_an_invalid_sigmoid_is_refused():
    with pytest.raises(cvxsvm.InvalidKernelError):
        CertifiedSVC(kernel="sigmoid").fit(X, y)


def test_a_score_of_zero_goes_to_the_class_that_svc_picks():
    ours, peer = (model(kernel="linear").fit([[-1], [1]], [0, 1]) for model in (CertifiedSVC, SVC))
    assert ours.predict([[0]]) == peer.predict([[0]])


def test_it_takes_every_argument_of_svc():
    arguments = SVC(shrinking=False, verbose=0, tol=1e-10).get_params()
    ours, peer = (model(**arguments).fit(X, y) for model in (CertifiedSVC, SVC))
    assert_allclose(ours.decision_function(X), peer.decision_function(X), atol=1e-4)


def test_the_advice_on_probabilities_works():
    with pytest.raises(cvxsvm.InputError, match="CalibratedClassifierCV"):
        CertifiedSVC(probability=True).fit(X, y)
    model = CalibratedClassifierCV(CertifiedSVC(), ensemble=False).fit(X, y)
    assert np.mean(model.predict_proba(X).argmax(axis=1) == y) > 0.95


@pytest.mark.parametrize("break_ties", [False, True])
def test_scores_of_zero_among_three_classes_vote_as_in_svc(break_ties):
    ours, peer = (
        model(kernel="linear", break_ties=break_ties).fit([[-1], [1], [3]], [0, 1, 2])
        for model in (CertifiedSVC, SVC)
    )
    ties = [[0], [1], [2]]
    assert np.array_equal(ours.predict(ties), peer.predict(ties))
    assert_allclose(ours.decision_function(ties), peer.decision_function(ties))


@pytest.mark.parametrize("names", [["age", "id"], ["Income", "Age"]])
def test_a_frame_of_other_columns_is_refused(names):
    model = CertifiedSVC().fit(pd.DataFrame(X[:, :2], columns=["age", "income"]), y)
    with pytest.raises(cvxsvm.InputError, match="income"):
        model.predict(pd.DataFrame(X[:, :2], columns=names))
