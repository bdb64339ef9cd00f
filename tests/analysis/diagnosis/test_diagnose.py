"""`diagnose`, on answers from independent solvers of the stated problem and of its neighbours."""

import math
import pickle

import cvxpy as cp
import numpy as np
import pytest
from common import BASE, ROOT, blobs, problem
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, LinearSVC

import cvxsvm
from cvxsvm import SVM, diagnose, kernels, optimum

X, Y = blobs(40, 3)
X = X + 1
LINEAR, RBF = SVM(X, Y, C=0.8), SVM(X, Y, C=3, kernel=kernels.RBF(0.3))
K = rbf_kernel(X, gamma=0.3)


def plane(C=0.8, y=Y):
    model = SVC(kernel="linear", C=C).fit(X, y)
    return {"w": model.coef_[0], "b": model.intercept_[0]}


def dual(K, C, *, y=Y, equality=True, quadratic=0.5):
    alpha = cp.Variable(len(y))
    values, vectors = np.linalg.eigh(K)
    root = vectors * np.sqrt(values.clip(0))
    constraints = [y @ alpha == 0] * equality + [alpha >= 0] + [alpha <= C] * math.isfinite(C)
    value = cp.sum(alpha) - quadratic * cp.sum_squares(root.T @ cp.multiply(y, alpha))
    cp.Problem(cp.Maximize(value), constraints).solve(solver="CLARABEL")
    return {"alpha": alpha.value, "b": constraints[0].dual_value if equality else 0.0}


def test_a_library_at_its_defaults_is_the_right_problem_stopped_early():
    diagnosis = diagnose(LINEAR, **plane())
    assert (diagnosis.verdict, diagnosis.causes) == ("close", ("not_optimal",))
    assert "right problem, stopped early" in str(diagnosis)
    assert not diagnosis
    assert diagnose(LINEAR, **plane(), tol=1e-2)


def test_it_is_true_only_when_optimal():
    assert diagnose(BASE, w=1, b=-2).verdict == "optimal"
    assert diagnose(BASE, alpha=[0, 0.5, 0.5, 0], b=-2)
    assert diagnose(RBF, **dual(K, 3))
    assert not diagnose(BASE, w=0.99, b=-1.98)
    assert not diagnose(BASE, w=0.77, b=0.1)
    assert diagnose(BASE, w=0.77, b=0.1).verdict == "wrong"


@pytest.mark.parametrize(
    ("answer", "cause", "words"),
    [
        (lambda: plane(y=-Y), "flipped_labels", "negative is optimal"),
        (lambda: plane() | {"b": -plane()["b"]}, "flipped_bias", "−b"),
        (lambda: plane() | {"b": 0}, "wrong_bias", f"b should be {optimum(LINEAR).b:.6g}, not 0"),
        (lambda: plane(0.4), "missing_half", "½ lost"),
        (lambda: plane(0.8 / 40), "mean_loss", "averages"),
        (lambda: plane(0.1), "wrong_C", "C = 0.1,"),
        (lambda: dual(X @ X.T, 5), "wrong_C", "C = 5,"),
        (lambda: {"w": np.zeros(3), "b": 1.7}, "zero_one_labels", "labels 0 and 1"),
        (lambda: dual(X @ X.T, 0.8, y=(Y + 1) / 2), "zero_one_labels", "labels 0 and 1"),
        (lambda: {"alpha": dual(X @ X.T, 0.8, quadratic=1)["alpha"]}, "missing_half", "dual"),
        (lambda: dual(X @ X.T, 0.8) | {"w": plane()["w"] * 3}, "w_not_from_alpha", "not Σαyx"),
    ],
)
def test_a_slip_is_named_alone_at_a_solvers_own_accuracy(answer, cause, words):
    diagnosis = diagnose(LINEAR, **answer())
    assert (diagnosis.verdict, diagnosis.causes) == ("wrong", (cause,))
    assert words in diagnosis.explanation


@pytest.mark.parametrize(
    ("answer", "causes", "words"),
    [
        (lambda: dual(rbf_kernel(X, gamma=0.15), 3), ("wrong_gamma",), "gamma = 0.15,"),
        (lambda: dual(rbf_kernel(X, gamma=7), 3), ("wrong_gamma",), "gamma = 7,"),
        (lambda: dual(K, 1.5), ("missing_half",), "½ lost"),
        (lambda: dual(K, 1), ("wrong_C",), "C = 1,"),
        (lambda: dual(K, math.inf), ("outside_box",), "from 0 to 3"),
        (lambda: dual(K + np.eye(40) / 6, math.inf), ("squared_hinge",), "squares the hinge"),
        (lambda: dual(K, 3, equality=False), ("no_bias", "unbalanced"), "Σyα"),
        (lambda: dual(K, 3) | {"b": 2}, ("wrong_bias",), "w is right"),
        (lambda: dual(K, 3, y=-Y), ("flipped_bias", "flipped_labels"), "cannot tell"),
    ],
)
def test_slips_under_a_kernel(answer, causes, words):
    diagnosis = diagnose(RBF, **answer())
    assert diagnosis.causes == causes
    assert words in diagnosis.explanation


def test_a_flipped_bias_is_named_from_four_digits():
    svm = SVM([[1], [4]], [-1, 1], C=math.inf)
    assert diagnose(svm, w=0.6667, b=1.6667).causes == ("flipped_bias",)
    assert diagnose(svm, w=0.6667, b=-1.6667).verdict == "close"


def test_linear_svc_has_two_slips():
    model = LinearSVC(C=0.8).fit(X, Y)
    causes = diagnose(LINEAR, w=model.coef_, b=model.intercept_).causes
    assert causes == ("squared_hinge", "penalized_bias")


def test_two_slips_at_once():
    averaged = plane(0.8 / 40)
    assert diagnose(LINEAR, w=averaged["w"], b=-averaged["b"]).causes == (
        "mean_loss",
        "flipped_bias",
    )


@pytest.mark.parametrize(
    ("alpha", "cause", "words"),
    [
        ([0, 0.5, 0.7, 0], "unbalanced", "Σyα = 0.2"),
        ([-0.1, 0.6, 0.5, 0], "outside_box", "α[0] = -0.1"),
    ],
)
def test_it_says_which_constraint_fails_at_any_scale(alpha, cause, words):
    diagnosis = diagnose(BASE, alpha=alpha)
    assert diagnosis.causes == (cause,)
    assert words in diagnosis.explanation
    assert "unbalanced" in diagnose(BASE.replace(X=1e3 * BASE.X), alpha=[0, 0, 5e-7, 0]).causes


def test_it_lists_the_rows_that_break_the_kkt_conditions_by_the_users_numbers():
    svm = SVM([[9], [0], [1], [3], [4]], [-1, -1, -1, 1, 1], sample_weight=[0, 1, 1, 1, 1])
    # yf is 0, −1, 3, 4: the first two are inside the margin, and the third has α > 0.
    assert "counting from 0: 2, 3, 1." in diagnose(svm, w=1, b=0).explanation


def test_it_says_when_the_data_cannot_tell_two_causes_apart():
    two_rows = SVM([[-1, 0], [1, 1]], [-1, 1], C=0.2)
    tied = diagnose(two_rows, w=[0.2, 0.1], b=0.3)
    assert set(tied.causes) == {"mean_loss", "missing_half"}
    assert "cannot tell" in tied.explanation
    short = diagnose(BASE, w=0.3, b=-0.6)
    assert short.causes == ("not_optimal",)
    assert "cannot tell the two apart" in short.explanation


@pytest.mark.parametrize("tol", [1e-6, 1e-2])
def test_a_w_that_points_the_wrong_way_is_never_optimal(tol):
    y = np.tile([-1, 1], 20)
    svm = SVM(1e-4 * (np.random.default_rng(0).normal(size=(40, 2)) + y[:, None]), y)
    w = y @ svm.X  # every α is at C = 1
    assert diagnose(svm, w=w, b=0, tol=tol)
    flipped = diagnose(svm, w=-w, b=0, tol=tol)
    assert flipped.certificate.gap < 1e-4
    assert (flipped.verdict, flipped.causes) == ("wrong", ("flipped_labels",))
    assert diagnose(svm, w=0 * w, b=0, tol=tol).verdict == "wrong"


def test_a_part_of_w_that_no_row_sees_is_wrong():
    assert diagnose(BASE.replace(X=np.pad(BASE.X, [(0, 0), (0, 1)])), w=[1, 5]).verdict == "wrong"


def test_z_is_diagnosed_as_w_is():
    svm = problem("deficient", C=0.4)
    assert diagnose(svm, z=optimum(svm).z)
    assert diagnose(svm, z=optimum(svm.replace(C=0.2)).z).causes == ("missing_half",)
    assert "z is not Aᵀw" in diagnose(svm, z=optimum(svm).z + 1).explanation


def test_a_bias_where_there_should_be_none():
    assert diagnose(LINEAR.replace(bias=False), **plane()).causes == ("wrong_bias",)


@pytest.mark.parametrize("tol", [0, -1, 1, "1e-3", math.nan])
def test_a_bad_tolerance_is_refused(tol):
    with pytest.raises(cvxsvm.InputError, match="tol"):
        diagnose(BASE, w=1, tol=tol)


def test_the_first_releases_pickles_gain_a_verdict():
    stored = pickle.loads((ROOT / "tests" / "release" / "objects_fad03a9.pickle").read_bytes())
    opened = [pickle.loads(data) for name, (data, _) in stored.items() if "Diagnosis" in name]
    assert {diagnosis.verdict for diagnosis in opened} == {"optimal", "wrong"}
    for diagnosis in opened:
        assert bool(diagnosis) == (diagnosis.causes == ())
    close = diagnose(LINEAR, **plane())
    del vars(close)["verdict"]
    assert pickle.loads(pickle.dumps(close)).verdict == "close"
