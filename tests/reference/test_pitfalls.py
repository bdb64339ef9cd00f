"""Small inputs on which other tools go wrong, and published results."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from common import BASE, SOFT_FORMS, data_file, stated
from sklearn.datasets import load_svmlight_file

import cvxsvm
from cvxsvm import SVM, exact, kernels, optimum


def assert_answer(solution, objective, w, b, tolerance=1e-12):
    assert solution.objective == pytest.approx(objective, rel=tolerance)
    assert solution.w == pytest.approx(w, rel=tolerance)
    assert solution.b == pytest.approx(b, rel=tolerance)


def test_a_singular_gram_matrix_as_a_dual():
    svm = SVM([(i, 3 * i % 7) for i in range(1, 9)], [-1] * 4 + [1] * 4)
    assert_answer(cvxsvm.dual(svm).solve(), 20 / 49, [6 / 7, -2 / 7], -3, 1e-6)
    key = exact(svm)
    assert (key.objective, key.w, key.b) == (
        Fraction(20, 49),
        (Fraction(6, 7), Fraction(-2, 7)),
        -3,
    )


def test_a_free_bias_is_an_interval():
    svm = BASE.replace(C=0.02)
    for solution in (optimum(svm), *(form.solve() for form in stated(SOFT_FORMS, svm))):
        assert_answer(solution, 0.0728, [0.12], -0.24, 1e-6)
        assert solution.b_interval == pytest.approx((-1, 0.52))
    assert exact(svm).b_interval == (-1, Fraction(13, 25))


def test_weights_that_balance_only_in_decimals_still_free_the_bias():
    svm = SVM([[0], [1], [3]], [-1, -1, 1], C=0.01, sample_weight=[0.1, 0.2, 0.3])
    assert optimum(svm).b_interval == pytest.approx(exact(svm).b_interval)


def test_the_middle_point_is_the_mean_of_the_others():
    with pytest.raises(cvxsvm.NotSeparableError) as caught:
        optimum(SVM([[0], [1], [2]], [1, -1, 1], C=math.inf))
    assert caught.value.weights == pytest.approx([0.5, 1, 0.5])


@pytest.mark.parametrize(("offset", "C"), [(10, 1), (10000.1, 10)])
def test_an_offset_moves_only_the_bias(offset, C):
    svm = BASE.replace(X=BASE.X + offset, C=C)
    assert_answer(optimum(svm), 0.5, [1], -2 - offset, 1e-11)
    for form in stated(cvxsvm.FORMULATIONS, svm):
        assert_answer(form.solve(), 0.5, [1], -2 - offset, 1e-6)


def test_tiny_alphas_are_support_vectors():
    svm = SVM([[-3000], [-1000], [1000], [3000]], BASE.y, C=math.inf)
    for solution in (optimum(svm), cvxsvm.dual(svm).solve()):
        assert solution.support.tolist() == [1, 2]
        assert solution.alpha == pytest.approx([0, 5e-7, 5e-7, 0], rel=1e-12, abs=0)


@pytest.mark.parametrize("angle", [0, 0.3, 1, 2.5])
def test_a_point_on_the_margin_can_have_alpha_exactly_zero(angle):
    rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    best = optimum(SVM([[0, 0], [2, 0], [2, 1]] @ rotation, [-1, 1, 1], C=math.inf))
    assert best.alpha == pytest.approx([0.5, 0.5, 0], rel=1e-12, abs=0)
    assert best.kinds.tolist() == ["free", "free", "none"]


def test_an_alpha_exactly_at_C_is_bound():
    assert optimum(BASE.replace(C=0.5)).kinds.tolist() == ["none", "bound", "bound", "none"]


@pytest.mark.parametrize("y", [[0, 0, 1, 1], [[-1], [-1], [1], [1]], list("aabb"), BASE.y > 0])
def test_any_two_labels_flat_or_as_a_column(y):
    svm = SVM(BASE.X, y)
    assert_answer(optimum(svm), 0.5, [1], -2)
    assert optimum(svm).predict(BASE.X).tolist() == np.ravel(y).tolist()
    assert cvxsvm.compare(svm, formulations=[cvxsvm.primal, cvxsvm.dual]).agree


@pytest.mark.filterwarnings("ignore:invalid value encountered:RuntimeWarning")  # inside CVXPY
def test_highs_is_not_misled_by_inferred_bounds():
    for form in stated(SOFT_FORMS, BASE):
        assert form.solve("HIGHS").objective == pytest.approx(0.5)
    assert cvxsvm.primal(BASE).problem.solve(solver="HIGHS") == pytest.approx(0.5)


def test_tanh_is_refused():
    with pytest.raises(cvxsvm.InvalidKernelError, match=r"-0\.1214") as caught:
        SVM([[1], [3]], [-1, 1], kernel=lambda X, Z: np.tanh(X @ Z.T))
    v = caught.value.witness
    assert v @ np.tanh([[1, 3], [3, 9]]) @ v == pytest.approx(-0.1214, abs=1e-4)


def test_weights_are_copies_under_a_kernel():
    X, y, counts = np.array([[0], [1], [2], [5]]), np.array([-1, 1, -1, 1]), [4, 1, 1, 1]
    weighted = optimum(SVM(X, y, kernel=kernels.RBF(0.5), sample_weight=counts))
    copies = optimum(SVM(X.repeat(counts, axis=0), y.repeat(counts), kernel=kernels.RBF(0.5)))
    assert weighted.objective == pytest.approx(copies.objective, rel=1e-12)
    assert weighted.decision_function(X + 0.5) == pytest.approx(copies.decision_function(X + 0.5))


def test_learning_from_data_example_8_2():
    key = exact(SVM([[0, 0], [2, 2], [2, 0], [3, 0]], BASE.y, C=math.inf))
    assert (key.w, key.b, key.alpha) == ((1, -1), -1, (0.5, 0.5, 1, 0))


def test_sonar_is_barely_separable():
    table = pd.read_csv(data_file("sonar.csv"), header=None)
    svm = SVM(table.iloc[:, :-1], table.iloc[:, -1], C=math.inf)
    for solution in (optimum(svm), cvxsvm.hard_margin(svm).solve()):
        assert solution.objective == pytest.approx(428309.92, abs=0.01)


def test_unscaled_heart_disease():
    table = pd.read_csv(data_file("SAheart.csv"), index_col=0)
    svm = SVM(table.drop(columns="chd").assign(famhist=table.famhist == "Present"), table.chd)
    for solution in (optimum(svm), cvxsvm.soft_margin(svm).solve()):
        assert solution.objective == pytest.approx(272.28717, abs=1e-5)


def test_libsvms_heart_scale_with_rbf():
    X, y = load_svmlight_file(data_file("heart_scale"))
    best = optimum(SVM(X, y, kernel=kernels.RBF(1 / 13)))
    assert best.objective == pytest.approx(100.87729, abs=1e-5)
    assert best.b == pytest.approx(-0.4245, abs=1e-4)
    assert (len(best.support), np.sum(best.kinds == "bound")) == (132, 107)


@pytest.mark.parametrize(
    ("C", "kernel", "errors"), [(1e4, None, 54), (0.01, None, 52), (1, kernels.RBF(1), 32)]
)
def test_the_mixture_of_the_elements_of_statistical_learning(C, kernel, errors):
    table = pd.read_csv(data_file("esl_mixture.csv"))
    X = table[["x1", "x2"]]
    assert np.sum(optimum(SVM(X, table.y, C=C, kernel=kernel)).predict(X) != table.y) == errors


def test_a_row_repeated_unevenly_in_both_classes_is_a_witness_with_no_bias():
    svm = SVM([[0], [0], [0], [1]], [0, 1, 1, 0], kernel=kernels.RBF(1), bias=False, C=math.inf)
    with pytest.raises(cvxsvm.NotSeparableError) as refusal:
        optimum(svm)
    assert refusal.value.weights.tolist() == [0.5, 0.5, 0, 0]


def test_a_row_in_both_classes_is_found_beside_a_huge_column():
    """A time in nanoseconds dwarfs the column that tells the rows apart."""
    X = [[1.7e18, 0], [1.7e18, 1], [1.7e18, 2], [1.7e18, 2]]
    with pytest.raises(cvxsvm.NotSeparableError) as raised:
        cvxsvm.optimum(cvxsvm.SVM(X, [-1, 1, -1, 1], C=np.inf, kernel=cvxsvm.kernels.RBF(1)))
    assert raised.value.weights.tolist() == [0, 0, 1, 1]
