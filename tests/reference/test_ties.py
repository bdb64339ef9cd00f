"""An α within rounding of a bound is on it, by every route. One that is truly tiny is not."""

import math
from fractions import Fraction

import numpy as np
import pytest

import cvxsvm
from cvxsvm import SVM, exact, full_path, optimum
from cvxsvm.app.play import fits
from cvxsvm.app.play.scene import presets
from cvxsvm.estimators import CertifiedSVC
from cvxsvm.kernels import Linear, Polynomial

HALF = np.array([[1.5, -1], [-1.8, 0.4], [-1, -1.5], [0.6, -0.4]])
PAIRS = SVM(np.stack([HALF, -HALF], axis=1).reshape(-1, 2), np.repeat([1, -1, 1, -1], 2))
XOR = presets()["XOR, with a polynomial kernel"].svm()
FIRST = presets()["Three kinds of point"].svm()
ROUTES = {
    "optimum": optimum,
    "path": lambda svm: cvxsvm.path(svm, [svm.C / 2, svm.C])[1],
    "full_path": lambda svm: full_path(svm).at(svm.C),
    "dual": lambda svm: cvxsvm.dual(svm).solve(),
}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    "svm",
    [PAIRS, *(XOR.replace(kernel=kernel) for kernel in (None, Linear(), Polynomial(1, 0.5)))],
    ids=repr,
)
def test_symmetric_rows_are_all_bound_and_leave_b_open(svm, route):
    best = ROUTES[route](svm)
    assert best.objective == pytest.approx(len(svm.y))
    assert best.b_interval == pytest.approx((-1, 1), abs=1e-6)
    assert set(best.kinds) == {"bound"}
    assert set(best.alpha) == {1}


def test_the_playground_shows_xor_with_no_kernel():
    assert fits.best(XOR.replace(kernel=None)).b_interval == pytest.approx((-1, 1))


@pytest.mark.parametrize("route", ROUTES)
def test_a_row_that_leaves_at_a_breakpoint_is_no_support_vector(route):
    (C,) = (C for C in full_path(FIRST).breakpoints if round(C, 2) == 66.34)
    sides = [np.array(exact(FIRST.replace(C=C * side)).alpha) != 0 for side in (0.999, 1.001)]
    assert any(sides[0] != sides[1])
    support = np.flatnonzero(sides[0] & sides[1]).tolist()
    assert ROUTES[route](FIRST.replace(C=C)).support.tolist() == support
    assert sorted(CertifiedSVC(C=C, kernel="linear").fit(FIRST.X, FIRST.y).support_) == support


@pytest.mark.parametrize(
    "svm",
    [
        SVM([[0, 0], [1, 0], [0, 1e7]], [-1, 1, 1], C=math.inf),  # a far row
        SVM([[0, 0], [1, 0], [0, 1e7]], [-1, 1, 1], C=10, kernel=Polynomial(1)),
        SVM([[0], [0], [1e7]], [-1, 1, 1]),  # beside a contradictory pair
        SVM([[0], [1]], [-1, 1], sample_weight=[1, 1 + 1e-13]),  # a total to make up
        SVM([[0], [1], [3], [4]], [-1, -1, 1, 1], C=0.5 + 1e-11),  # just past a breakpoint
    ],
    ids=repr,
)
def test_an_alpha_that_is_truly_near_a_bound_stays_free(svm):
    right, best = exact(svm), optimum(svm)
    caps = svm.C * (np.ones(len(svm.y)) if svm.sample_weight is None else svm.sample_weight)
    free = [0 < alpha < cap for alpha, cap in zip(map(float, right.alpha), caps, strict=True)]
    assert list(best.kinds == "free") == free
    assert best.b_interval == pytest.approx([float(end) for end in right.b_interval])


def test_weights_that_balance_as_decimals_leave_b_open():
    svm = SVM([[0.1], [0.4], [0.3]], [1, 1, -1], sample_weight=[0.1, 0.2, 0.3])
    assert exact(svm).b_interval == (Fraction(-1), Fraction(1))
    assert optimum(svm).b_interval == pytest.approx((-1, 1))
    assert set(optimum(svm).kinds) == {"bound"}
