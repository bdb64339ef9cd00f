"""Answer keys, held against the KKT conditions written out here and against linear programmes."""

import math
import pickle
import re
from fractions import Fraction

import numpy as np
import pytest
from common import BASE, cancer, cases, weights
from scipy.optimize import linprog

import cvxsvm
from cvxsvm import SVM
from cvxsvm.homework import answer_key
from cvxsvm.kernels import RBF, Linear, Polynomial

SQUARE = SVM([[0, 0], [0, 1], [2, 0], [2, 1]], [-1, -1, 1, 1], C=math.inf)
HALF = Fraction(1, 2)


def words(key):
    return " ".join(str(key).split())


def gram(svm):
    F = svm.X if svm.A is None else svm.X @ svm.A.T
    return F @ F.T if svm.kernel is None else svm.kernel(F, F)


def grid_problem(seed):
    """Few points on a small grid, so that ties and repeats are common."""
    random = np.random.default_rng(seed)
    n, d = random.integers(3, 9), random.integers(1, 3)
    s = np.append([1, 1], random.integers(0, 3, n - 2))
    return SVM(
        random.integers(-1, 2, (n, d)),
        np.append([-1, 1], random.choice([-1, 1], n - 2)),
        C=[0.25, 1, 4, math.inf][random.integers(4)],
        A=random.integers(-1, 3, (2, d)) if random.random() < 0.2 else None,
        kernel=[None, None, Linear(), Polynomial(2)][random.integers(4)],
        bias=bool(random.random() < 0.7),
        sample_weight=s if random.random() < 0.3 else None,
    )


def spread_of_optimal_alphas(svm, alpha):
    """The width of the optimal set along a random direction: α′ with the same w and the same Σα."""
    rows = [gram(svm) * svm.y, np.ones_like(svm.y)] + [svm.y] * svm.bias
    E = np.vstack(rows)
    box = [(0, svm.C * s if s else 0) for s in weights(svm)]
    c = np.random.default_rng(0).normal(size=len(alpha))
    return -sum(linprog(sign * c, A_eq=E, b_eq=E @ alpha, bounds=box).fun for sign in (1, -1))


def shown_alpha(key):
    """The other α that a key prints."""
    other = list(key.alpha)
    for row, value in re.findall(r"α([₀-₉]+) = (\S+)", str(key).split("not unique")[-1]):
        other[int(row.translate(str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789"))) - 1] = Fraction(value)
    return np.array(other, dtype=float)


def test_a_key_worked_by_hand():
    key = answer_key(SVM([[0], [1], [3], [4], [1]], [-1, -1, 1, 1, 1], C=HALF))
    assert (key.w, key.b, key.margin, key.objective) == (
        (Fraction(2, 3),),
        -1,
        1.5,
        Fraction(11, 9),
    )
    assert key.to_frame().to_dict("list") == {
        "y": [-1, -1, 1, 1, 1],
        "α": [Fraction(2, 9), HALF, Fraction(2, 9), 0, HALF],
        "yf": [1, Fraction(1, 3), 1, Fraction(5, 3), Fraction(-1, 3)],
        "ξ": [0, Fraction(2, 3), 0, 0, Fraction(4, 3)],
        "μ": [Fraction(5, 18), 0, Fraction(5, 18), HALF, 0],
        "kind": ["free", "bound", "free", "none", "bound"],
    }
    assert all(part in words(key) for part in ["w = (2/3)", "b = -1", "1/‖w‖ = 3/2", "is unique"])
    assert "5 1 1/2 -1/3 4/3 0 bound" in words(key)
    assert r"$\frac{5}{18}$" in key.to_latex()
    assert re.search(r"\| +5/18 \| +free \|", key.to_markdown())


def test_the_key_says_when_alpha_is_not_unique():
    key = answer_key(SQUARE)
    assert not key.alpha_is_unique
    assert "α is not unique" in words(key)
    assert shown_alpha(key).tolist() == [0.25] * 4


def test_the_key_says_when_b_is_not_unique():
    key = answer_key(SVM([[1], [-1], [2]], [1, -1, 1], C=0.1))
    assert key.b_interval == (Fraction(3, 5), Fraction(4, 5))
    assert "any b in [3/5, 4/5]" in words(key)


@pytest.mark.parametrize("in_floats", [False, True])
@pytest.mark.parametrize("count", [60, pytest.param(500, marks=pytest.mark.slow)])
def test_uniqueness_agrees_with_linear_programming(in_floats, count):
    verdicts = []
    for svm in map(grid_problem, range(count)):
        K = gram(svm)
        try:
            key = answer_key(svm.replace(X=K, A=None, kernel="precomputed") if in_floats else svm)
        except cvxsvm.NotSeparableError:
            continue
        assert isinstance(key.objective, float if in_floats else Fraction)
        alpha, other = np.array(key.alpha, dtype=float), shown_alpha(key)
        assert key.alpha_is_unique == (spread_of_optimal_alphas(svm, alpha) < 1e-7), svm.X
        assert key.alpha_is_unique == np.array_equal(alpha, other)
        beta = svm.y * other
        assert other.sum() - beta @ K @ beta / 2 == pytest.approx(float(key.objective), rel=1e-5)
        assert not svm.bias or beta.sum() == pytest.approx(0, abs=1e-5)
        assert all(0 <= a <= (s and svm.C * s) for a, s in zip(other, weights(svm), strict=True))
        yf = svm.y * (K @ (svm.y * alpha) + float(key.b))
        assert key.to_frame()["yf"].to_numpy(float) == pytest.approx(yf, abs=1e-9)
        verdicts.append(key.alpha_is_unique)
    assert 0.2 < np.mean(verdicts) < 0.8


def test_a_dependent_row_on_the_margin_need_not_give_another_alpha():
    """(2, 1) and (2, 2) both lie on one side of (2, 0), so no mean of them can stand in for it."""
    one_side = SVM([[0, 0], [2, 0], [2, 1], [2, 2]], [-1, 1, 1, 1], C=math.inf)
    assert answer_key(one_side).alpha_is_unique
    assert not answer_key(one_side.replace(X=[[0, 0], [2, 0], [2, 1], [2, -2]])).alpha_is_unique


@pytest.mark.parametrize("case", cases("soft")[::6])
def test_the_table_meets_the_kkt_conditions_exactly(case):
    svm = SVM(case["X"], case["y"], A=case["A"], C=case["C"], bias=case["bias"])
    key = answer_key(svm)
    y, alpha, yf, xi, mu, _ = key.to_frame().to_numpy().T
    assert float(key.objective) == pytest.approx(case["objective"], rel=1e-9)
    assert min(*alpha, *xi, *mu, *(yf - 1 + xi)) >= 0
    assert not any(alpha * (yf - 1 + xi)) + any(mu * xi) + (svm.bias and y @ alpha)
    assert key.objective == sum(v * v for v in key.w) / 2 + (alpha + mu) @ xi


def test_an_rbf_key_is_rounded_and_says_so():
    svm = SVM([[0], [2]], [-1, 1], kernel=RBF(1), C=10)
    key = answer_key(svm)
    assert key.alpha == pytest.approx([1 / (1 - math.exp(-4))] * 2)
    assert key.alpha_is_unique
    assert "rounded" in words(key)
    assert "proven" not in words(key)
    assert not answer_key(svm.replace(X=[[0], [2], [2]], y=[-1, 1, 1])).alpha_is_unique
    with pytest.raises(cvxsvm.NotApplicableError):
        _ = key.w


def test_long_fractions_are_rounded_in_the_table_and_given_in_full_below():
    X, y = cancer(standardised=False)
    key = answer_key(SVM(X[::12, :3], y[::12]))
    table = [line for line in str(key).splitlines() if line.endswith(("none", "free", "bound"))]
    assert len(table) == 48
    assert max(map(len, table)) < 90
    assert all(str(alpha) in str(key) for alpha in key.alpha)
    assert key.to_latex().isascii()


def test_a_key_is_stored_and_cannot_be_changed_through_its_frame():
    key = answer_key(BASE)
    frame = key.to_frame()
    frame.loc[1, "α"] = 7
    assert key.alpha == (0, HALF, HALF, 0)
    assert str(pickle.loads(pickle.dumps(key))) == str(key)


def test_fractions_reach_the_key_whole():
    third = Fraction(1, 3)
    key = answer_key(SVM([[third], [1]], [-1, 1], C=third, A=[[third]], sample_weight=[1, third]))
    assert key.alpha == (Fraction(1, 9),) * 2
    assert key.to_frame()["μ"].tolist() == [Fraction(2, 9), 0]
    assert "z = Aᵀw = (2/243)" in str(key)


def test_an_exact_solution_prints_w_and_alpha():
    assert "objective=1/2, b=-2, w=(1), alpha=(0, 1/2, 1/2, 0)" in str(cvxsvm.exact(BASE))
    assert "b_interval=(-1, 13/25)" in str(cvxsvm.exact(BASE.replace(C=0.02)))
    assert "w=" not in str(cvxsvm.exact(BASE.replace(kernel=Polynomial(2))))


def test_there_is_no_key_to_a_problem_with_no_answer():
    with pytest.raises(cvxsvm.NotSeparableError):
        answer_key(SVM([[0], [1], [2]], [1, -1, 1], C=math.inf))
    with pytest.raises(cvxsvm.InputError, match="SVM"):
        answer_key(cvxsvm.exact(BASE))
