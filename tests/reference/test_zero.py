"""An optimum of 0 is certified where it is a fact, and never where rounding made it."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons

from cvxsvm import SVR, InaccurateWarning, NuSVM, OneClass, certify, diagnose, exact, optimum
from cvxsvm._base.errors import inaccuracies
from cvxsvm.kernels import Polynomial

x, y = np.array([0.0, 1, 3, 4]), [-1, -1, 1, 1]
LINEAR = {
    "none": lambda X: {"X": X},
    "built in": lambda X: {"X": X, "kernel": Polynomial(1, 1, 0)},
    "precomputed": lambda X: {"X": X @ X.T, "kernel": "precomputed"},
    "own": lambda X: {"X": X, "kernel": lambda X, Z: X @ Z.T},
}


def gaussian(X, Z):
    return np.exp(-0.01 * cdist(X, Z, "sqeuclidean"))


def assert_right_or_flagged(model, value):
    with inaccuracies() as told:
        best = optimum(model)
    assert best.objective == pytest.approx(value, rel=1e-6, abs=0) or (told and not best.certified)
    assert "note" not in repr(best)


def assert_refused(model, alpha):
    with inaccuracies():
        assert not certify(model, alpha=alpha)
        assert not diagnose(model, alpha=alpha)


@pytest.mark.parametrize("way", LINEAR)
@pytest.mark.parametrize("offset", [1e5, 1e7, 1e8, 1e12])
def test_an_offset_does_not_make_the_hulls_meet(offset, way):
    model = NuSVM(y=y, **LINEAR[way](np.column_stack([np.full(4, offset), x])))
    assert_right_or_flagged(model, -1 / 8)
    assert_refused(model, [1 / 4, 0, 0, 1 / 4])  # its value is −½


@pytest.mark.parametrize("way", LINEAR)
@pytest.mark.parametrize("size", [1e6, 1e7, 1e9])
def test_a_large_column_does_not_hide_a_small_one(size, way):
    X = np.column_stack([size * np.array([1, -1, 1, -1]), x + 1])
    for kind, labels in [(NuSVM, {"y": y}), (OneClass, {})]:
        assert_right_or_flagged(
            kind(**labels, **LINEAR[way](X)), exact(kind(X, **labels)).objective
        )


@pytest.mark.parametrize("way", LINEAR)
@pytest.mark.parametrize("unit", [1e-160, 1e-170, 1e-300])
def test_an_optimum_that_underflows_is_not_certified(unit, way):
    data = LINEAR[way](unit * (x[:, None] + 1))
    for model, wrong in [
        (NuSVM(y=y, **data), [0.25, 0, 0, 0.25]),
        (OneClass(**data), [0, 0, 0.5, 0.5]),
    ]:
        with pytest.warns(InaccurateWarning, match="0 to within rounding"):
            assert not optimum(model).certified
        assert_refused(model, wrong)


def test_a_regression_that_underflows_is_no_flat_tube():
    with pytest.warns(InaccurateWarning, match="0 to within rounding"):
        assert not optimum(SVR([[0], [1]], [0, 1e-170], epsilon=0)).certified


@pytest.mark.parametrize(
    "model",
    [
        NuSVM([[0], [1], [3], [4], [1e17]], [*y, 1], nu=0.4),
        OneClass([[1], [2], [3], [1e18]]),
        NuSVM(x[:, None] + 1e8, [1, -1, -1, 1], kernel=Polynomial(2)),
    ],
    ids=["far row", "far row, one class", "faint curve"],
)
def test_features_that_seem_to_cancel_are_finished_in_fractions(model):
    assert_right_or_flagged(model, exact(model).objective)


def test_a_smooth_kernel_of_ones_own_parts_any_points():
    X, y = make_moons(150, noise=0.5, random_state=0)
    for data in [{"X": X, "kernel": gaussian}, {"X": gaussian(X, X), "kernel": "precomputed"}]:
        with pytest.warns(InaccurateWarning, match="0 to within rounding"):
            assert not optimum(NuSVM(y=y, nu=0.1, **data)).certified


@pytest.mark.parametrize("way", LINEAR)
def test_hulls_that_do_meet_stay_certified(way):
    X, y = np.random.default_rng(0).normal(size=(100, 3)), np.resize([1, -1], 100)
    for model in [NuSVM(y=y, nu=0.2, **LINEAR[way](X + 10)), OneClass(**LINEAR[way](X))]:
        best = optimum(model)
        assert (best.objective, best.certified) == (0, True)
        assert diagnose(model, alpha=best.alpha)


@pytest.mark.parametrize("offset", [1e4, 1e7])
def test_an_offset_hides_no_wrong_alpha_where_the_hulls_do_meet(offset):
    model = NuSVM(y=y, **LINEAR["own"](np.column_stack([np.full(4, offset), [0, 1, 1, 2]])))
    assert_refused(model, [1 / 4, 0, 0, 1 / 4])
