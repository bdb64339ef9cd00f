"""Where a model's answer is degenerate, or there is none."""

import math
from fractions import Fraction

import numpy as np
import pytest
from by_hand import MODELS
from common import BASE, blobs
from sklearn.datasets import make_moons

import cvxsvm
from cvxsvm import (
    SVR,
    InaccurateWarning,
    InputError,
    NotApplicableError,
    NuSVM,
    OneClass,
    SquaredHingeSVM,
    certify,
    compare,
    exact,
    optimum,
)
from cvxsvm.kernels import RBF

X, y = BASE.X, BASE.y
CROSSED = [-1, 1, -1, 1]


@pytest.mark.parametrize(
    ("state", "words"),
    [
        (lambda: NuSVM(X, list("abbb"), nu=0.6), r"infeasible.*'a' has 1 of 4.*at most 2/4"),
        (lambda: NuSVM(X, y, sample_weight=[1, 0, 4, 5]), "at most 2/10"),
        (lambda: NuSVM(X, y, nu=0), "above 0 and at most 1"),
        (lambda: OneClass(X, nu=1.5), "above 0 and at most 1"),
        (lambda: OneClass(X, nu="0.5"), "above 0 and at most 1"),
        (lambda: SquaredHingeSVM(X, y, C=math.inf), "C must be a positive number"),
        (lambda: SVR(X, y, epsilon=-1), "epsilon must be a positive number.* or 0"),
        (lambda: SVR(X, list("abcd")), "SVR fits numbers"),
        (lambda: SVR(X, [1, 2, math.nan, 4]), r"y\[2\] is NaN"),
        (lambda: SVR(X, [1, 2]), "length 4"),
        (lambda: NuSVM(X, y).replace(C=1), "no argument 'C'"),
        (lambda: cvxsvm.suite(NuSVM(X, y)), "use compare"),
        (lambda: cvxsvm.suite(model="nu"), "class of model"),
    ],
)
def test_bad_input_is_refused_with_its_cause(state, words):
    with pytest.raises(InputError, match=words):
        state()


@pytest.mark.parametrize("n", [3, 7, 10, 49])
def test_the_largest_nu_is_feasible_however_it_rounds_and_leaves_b_open(n):
    for k in range(1, (n + 1) // 2):
        model = NuSVM(np.arange(n)[:, None], np.arange(n) >= n - k, nu=2 * k / n)
        best = optimum(model)
        # The hulls' nearest points are the means of the k rows either side of the divide.
        assert best.w == pytest.approx([k * k / n])
        assert best.b_interval[0] == -math.inf
        assert best.b <= best.b_interval[1] < math.inf
        assert certify(model, w=best.w, b=best.b - 100)
        assert not certify(model, w=best.w, b=best.b_interval[1] + 0.1)


def test_one_class_at_a_nu_of_1_is_the_mean():
    key = exact(OneClass(X, nu=1))
    assert (key.w, key.b_interval, key.b, key.rho) == ((2,), (-math.inf, -8), -8, 8)
    assert "b_interval=(-inf, -8)" in repr(key)


def test_a_bias_that_is_an_interval():
    cases = [
        (NuSVM(X, y, nu=0.5), (Fraction(-5, 4), Fraction(-3, 4))),
        (OneClass(X + 1, nu=0.5), (-6, -3)),
        (SVR(X, [0, 0, 5, 5], C=0.1, epsilon=1), (1, Fraction(8, 5))),
    ]
    for model, interval in cases:
        assert exact(model).b_interval == interval
        assert optimum(model).b_interval == pytest.approx(interval)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (NuSVM(X, CROSSED, nu=0.1), "reduced hulls meet"),
        (NuSVM([[0], [0], [1], [1]], CROSSED, kernel=RBF(1)), "reduced hulls meet"),
        (NuSVM(*blobs(500, shift=0.1), nu=0.2), "reduced hulls meet"),
        (OneClass(X - 2), "holds the origin"),
        (SVR(X, [1, 2, 3, 2], epsilon=5), "tube holds every sample"),
        (SVR(X, [7, 7, 7, 7], epsilon=0), "tube holds every sample"),
        (SVR(X, [100.1, 100.7, 100.1, 100.3], epsilon=0.3, kernel=RBF(1)), "tube holds every"),
    ],
    ids=repr,
)
def test_an_optimum_of_0_is_certified_and_explained(model, words):
    best = optimum(model)
    assert (best.objective, best.gap, best.certified) == (0, 0, True)
    assert np.ptp(best.decision_function(model.X)) == 0
    assert words in repr(best)
    comparison = compare(model, solvers="CLARABEL")
    assert comparison
    assert "the optimum is 0" in repr(comparison)
    assert certify(model, alpha=best.alpha, b=best.b)
    assert not certify(model, alpha=best.alpha, b=best.b_interval[1] + 0.01)
    if model.kernel is None:
        assert not certify(model, w=best.w + 0.01)


@pytest.mark.parametrize("nu", [0.01, 0.1])
def test_hulls_that_meet_only_by_rounding_are_not_certified(nu):
    """RBF parts any distinct points, so here w is not 0, though float64 cannot find it."""
    model = NuSVM(*make_moons(150, noise=0.5, random_state=0), nu=nu, kernel=RBF(0.01))
    with pytest.warns(InaccurateWarning, match="0 to within rounding.*raise nu"):
        best = optimum(model)
    assert not best.certified
    assert "hulls meet" not in repr(best)
    assert not certify(model, alpha=best.alpha)


@pytest.mark.parametrize("nu", [0.05, 0.3, 0.77])
def test_nu_bounds_the_outliers_and_the_support(nu):
    X = blobs(200, 2)[0]
    best = optimum(OneClass(X, nu=nu, kernel=RBF(1)))
    assert np.mean(best.predict(X) == -1) <= nu <= len(best.support) / 200
    assert best.predict([[50, 50]]).tolist() == [-1]


def test_with_no_tube_the_kinds_follow_alpha():
    best = optimum(SVR([[0], [1], [2], [3], [4]], [0, 1, 2, 9, 4], C=2, epsilon=0))
    assert best.predict([[10]]) == pytest.approx([10])
    assert best.alpha[3] == 2
    assert list(best.kinds) == [
        {0: "none", 2: "bound"}.get(size, "free") for size in np.abs(best.alpha)
    ]


@pytest.mark.parametrize("kind", MODELS)
def test_what_is_for_the_svm_alone_says_so(kind):
    model = kind(X) if kind is OneClass else kind(X, y)
    for call in [
        cvxsvm.smo,
        cvxsvm.leave_one_out,
        cvxsvm.full_path,
        cvxsvm.homework.answer_key,
        cvxsvm.homework.qp_matrices,
        lambda model: cvxsvm.path(model, [1]),
        lambda model: cvxsvm.subgradient(model, [1], 0),
        lambda model: cvxsvm.subgradient_descent(model, steps=1),
    ]:
        with pytest.raises(NotApplicableError, match=kind.__name__):
            call(model)
    with pytest.raises(NotApplicableError, match=rf"{kind.__name__}\.FORMULATIONS"):
        cvxsvm.primal(model)
    with pytest.raises(NotApplicableError, match=r"cvxsvm\.FORMULATIONS"):
        kind.FORMULATIONS[0](BASE)
    assert len(cvxsvm.FORMULATIONS) == 11


FAR = np.arange(6.0)[:, None] + 1.7e12


@pytest.mark.parametrize(
    "model", [OneClass(FAR), OneClass(blobs(40, 2)[0], kernel=RBF(1e-9))], ids=["offset", "wide"]
)
def test_scores_within_a_sliver_of_rho_still_count(model):
    best = optimum(model)
    scores = best.decision_function(model.X)
    assert np.all(best.predict(model.X)[best.kinds == "bound"] == -1)
    assert np.all(best.predict(model.X)[best.kinds != "bound"] == 1)
    every_row_outside = {"alpha": best.alpha, "b": best.b - 1.1 * scores.max()}
    assert not certify(model, **every_row_outside)
    assert cvxsvm.diagnose(model, **every_row_outside, tol=1e-2).verdict == "wrong"


@pytest.mark.parametrize(
    "model",
    [
        SVR(np.arange(6)[:, None], [0, 1, 2, 3, 4, 99_999_999]),
        cvxsvm.SVM(
            [[0], [1], [3], [4], [2], [2]], [0, 0, 1, 1, 0, 1], sample_weight=[1] * 4 + [1e8] * 2
        ),
    ],
    ids=repr,
)
def test_a_loss_that_dwarfs_the_rest_hides_no_wrong_b(model):
    best = optimum(model)
    assert certify(model, w=best.w, b=best.b)
    wrong = certify(model, w=best.w, b=best.b + 0.5)
    assert wrong.gap < 1e-6
    assert not wrong


@pytest.mark.parametrize("far", [99_999_999, -1e9])
def test_one_far_target_does_not_defeat_the_solvers(far):
    assert compare(SVR(np.arange(6)[:, None], [0, 1, 2, 3, 4, far]))
