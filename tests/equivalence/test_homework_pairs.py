"""Variants that courses set, each with its right dual, and with slips made in deriving it."""

import inspect

import cvxpy as cp
import numpy as np
import pytest

from cvxsvm import equivalent


def margins(X, y):
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    return w, b, cp.multiply(y, X @ w + b)


def multipliers(X, y):
    a = cp.Variable(len(y), nonneg=True)
    return a, X.T @ cp.multiply(a, y)


def least(objective, *constraints):
    return cp.Problem(cp.Minimize(objective), list(constraints))


def most(objective, *constraints):
    return cp.Problem(cp.Maximize(objective), list(constraints))


def half(v):
    return cp.sum_squares(v) / 2


def hinge(m):
    return cp.sum(cp.pos(1 - m))


def max_norm(X, y, C):
    w, b, m = margins(X, y)
    return least(cp.norm(w, "inf") + C * hinge(m))


def max_norm_dual(X, y, C):
    a, v = multipliers(X, y)
    return most(cp.sum(a), cp.norm(v, 1) <= 1, a <= C, y @ a == 0)


def unsquared(X, y, C):
    w, b, m = margins(X, y)
    return least(cp.norm(w) + C * hinge(m))


def unsquared_dual(X, y, C):
    a, v = multipliers(X, y)
    return most(cp.sum(a), cp.norm(v) <= 1, a <= C, y @ a == 0)


def three_norm(X, y, C):
    w, b, m = margins(X, y)
    return least(cp.pnorm(w, 3) + C * hinge(m))


def three_norm_dual(X, y, C):
    a, v = multipliers(X, y)
    return most(cp.sum(a), cp.pnorm(v, 1.5) <= 1, a <= C, y @ a == 0)


def elastic_net(X, y, C):
    w, b, m = margins(X, y)
    return least(half(w) + 0.3 * cp.norm1(w) + C * hinge(m))


def elastic_net_dual(X, y, C):
    a, v = multipliers(X, y)
    return most(cp.sum(a) - half(cp.pos(cp.abs(v) - 0.3)), a <= C, y @ a == 0)


def squared(X, y, C):
    (w, _, m), xi = margins(X, y), cp.Variable(len(y))
    return least(half(w) + C * half(xi), m >= 1 - xi)


def squared_dual(K, y, C):
    a, Q = cp.Variable(len(y)), np.outer(y, y) * K + np.eye(len(y)) / C
    return least(cp.quad_form(a, Q) / 2 - cp.sum(a), a >= 0, y @ a == 0)


def least_squares(X, y, C):
    w, b, m = margins(X, y)
    return least(half(w) + C * half(1 - m))


def least_squares_dual(X, y, C):
    a = cp.Variable(len(y))
    return most(cp.sum(a) - half(X.T @ cp.multiply(a, y)) - half(a) / C, y @ a == 0)


def huber(X, y, C):
    w, b, m = margins(X, y)
    return least(half(w) + C * cp.sum(cp.huber(cp.pos(1 - m), 1)))


def huber_dual(X, y, C):
    a, v = multipliers(X, y)
    return most(cp.sum(a) - half(v) - half(a) / (2 * C), a <= 2 * C, y @ a == 0)


def two_costs(X, y, C, ratio=3):
    w, b, m = margins(X, y)
    return least(half(w) + ratio * C * hinge(m[y > 0]) + C * hinge(m[y < 0]))


def two_costs_dual(X, y, C, ratio=3):
    a, v = multipliers(X, y)
    return most(cp.sum(a) - half(v), a <= np.where(y > 0, ratio * C, C), y @ a == 0)


def positive_w(X, y, C):
    w, b, m = margins(X, y)
    return least(half(w) + C * hinge(m), w >= 0)


def positive_w_dual(X, y, C):
    a, v = multipliers(X, y)
    return most(cp.sum(a) - half(cp.pos(v)), a <= C, y @ a == 0)


def positive_b(X, y, C):
    w, b, m = margins(X, y)
    return least(half(w) + C * hinge(m), b >= 0)


def positive_b_dual(X, y, C):
    a, v = multipliers(X, y)
    return most(cp.sum(a) - half(v), a <= C, y @ a <= 0)


def boxed_w(X, y, C):
    w, b, m = margins(X, y)
    return least(half(w) + C * hinge(m), cp.abs(w) <= 2)


def boxed_w_dual(X, y, C):
    a, v = multipliers(X, y)
    return most(cp.sum(a) - cp.sum(cp.huber(v, 2)) / 2, a <= C, y @ a == 0)


def wide_box(X, y, C):
    w, b, m = margins(X, y)
    return least(half(w) + C * hinge(m), cp.abs(w) <= 20)


def wide_box_dual(X, y, C):
    a, v = multipliers(X, y)
    above, below = cp.Variable((2, X.shape[1]), nonneg=True)
    objective = cp.sum(a) - half(v - above + below) - 20 * cp.sum(above + below)
    return most(objective, a <= C, y @ a == 0)


def boxed_b(X, y, C):
    w, b, m = margins(X, y)
    return least(half(w) + C * hinge(m), cp.abs(b) <= 5)


def boxed_b_dual(X, y, C):
    a, v = multipliers(X, y)
    return most(cp.sum(a) - half(v) - 5 * cp.abs(y @ a), a <= C)


def penalised_b(X, y, C):
    w, b, m = margins(X, y)
    return least(half(w) + half(b) + C * hinge(m))


def penalised_b_dual(X, y, C):
    a, v = multipliers(X, y)
    return most(cp.sum(a) - half(v) - half(y @ a), a <= C)


def logistic(X, y, C):
    w, b, m = margins(X, y)
    return least(half(w) + C * cp.sum(cp.logistic(-m)))


def logistic_dual(X, y, C):
    a, v = multipliers(X, y)
    entropy = cp.sum(cp.entr(a / C) + cp.entr(1 - a / C))
    return most(C * entropy - half(v), y @ a == 0)


def worst_slack(X, y, C):
    w, b, m = margins(X, y)
    return least(half(w) + C * cp.max(cp.pos(1 - m)))


def worst_slack_dual(X, y, C):
    a, v = multipliers(X, y)
    return most(cp.sum(a) - half(v), cp.sum(a) <= C, y @ a == 0)


def hard_positive(X, y):
    w, b, m = margins(X, y)
    return least(cp.norm1(w), m >= 1, w >= 0)


def hard_positive_dual(X, y):
    a, v = multipliers(X, y)
    return most(cp.sum(a), v <= 1, y @ a == 0)


SLIPS = {
    max_norm: [("norm(v, 1)", "norm(v, 'inf')"), ("<= 1", "<= C")],
    unsquared: [("cp.sum(a), ", "cp.sum(a) - half(v), "), ("a <= C, ", "a <= C / len(y), ")],
    three_norm: [("1.5", "3")],
    elastic_net: [("cp.abs(v)", "v"), ("0.3", "0.6")],
    squared: [("/ C", "/ (2 * C)"), ("a >= 0, ", "a >= 0, a <= C, "), ("a >= 0, ", "")],
    least_squares: [("len(y))", "len(y), nonneg=True)")],
    huber: [("a <= 2 * C, ", ""), ("a <= 2 * C", "a <= C"), ("(2 * C)", "C")],
    two_costs: [("y > 0", "y < 0"), ("y @ a == 0", "np.where(y > 0, ratio, -1) @ a == 0")],
    positive_w: [("cp.pos(v)", "v"), ("half(cp.pos(v)),", "half(v), v >= 0,")],
    positive_b: [("a <= 0", "a >= 0"), ("a <= 0", "a == 0")],
    boxed_w: [("cp.huber(v, 2)", "cp.square(v)"), ("/ 2,", "/ 2, cp.abs(v) <= 2,")],
    wide_box: [("v - above + below", "v - above"), ("v - above + below", "v + below")],
    boxed_b: [("a <= C", "a <= C, y @ a <= 0"), ("a <= C", "a <= C, y @ a >= 0")],
    penalised_b: [("a <= C", "a <= C, y @ a == 0"), (" - half(y @ a)", "")],
    logistic: [
        (" + cp.entr(1 - a / C)", ""),
        ("cp.entr(a / C) + cp.entr(1 - a / C)", "cp.entr(a) + cp.entr(C - a)"),
    ],
    worst_slack: [("cp.sum(a) <= C", "a <= C"), ("cp.sum(a) <= C", "cp.sum(a) == C")],
    hard_positive: [("v <= 1", "cp.abs(v) <= 1"), ("v <= 1", "v <= 1, a <= 100")],
}


def dual_of(primal, old="return", new="return"):
    source, namespace = inspect.getsource(globals()[f"{primal.__name__}_dual"]), dict(globals())
    assert old in source
    exec(source.replace(old, new, 1), namespace)
    return namespace[f"{primal.__name__}_dual"]


@pytest.mark.parametrize(
    "primal",
    [pytest.param(f, marks=[pytest.mark.slow] * (f not in (three_norm, logistic))) for f in SLIPS],
)
def test_the_right_dual_passes(primal):
    result = equivalent(primal, dual_of(primal))
    assert result, result


@pytest.mark.slow
@pytest.mark.parametrize(
    ("primal", "old", "new"), [(primal, *slip) for primal in SLIPS for slip in SLIPS[primal]]
)
def test_a_wrong_dual_fails_on_a_small_problem(primal, old, new):
    result = equivalent(primal, dual_of(primal, old, new))
    assert not result
    assert "raised" not in repr(result)
    assert len(result.counterexample["y"]) <= 12
    assert equivalent(primal, dual_of(primal), data=[result.counterexample])


def squared_tube(X, y, C, epsilon):
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    return least(half(w) + C * cp.sum_squares(cp.pos(cp.abs(y - X @ w - b) - epsilon)))


def squared_tube_dual(X, y, C, epsilon):
    a = cp.Variable(len(y))
    objective = y @ a - epsilon * cp.norm1(a) - half(X.T @ a) - half(a) / (2 * C)
    return most(objective, cp.sum(a) == 0)


def test_a_squared_loss_in_regression_passes():
    result = equivalent(squared_tube, squared_tube_dual, data="regression")
    assert result, result


def test_a_huge_value_that_solvers_call_infeasible_convicts_nobody():
    X, y = [[-1, 0], [0.5, -1.5], [0.5, -0.5], [-2, -1], [1, 1]], [-2e3, 8e3, -1e4, 12e3, -6e3]
    problem = {"X": X, "y": y, "C": 1e4, "epsilon": 250}
    assert equivalent(squared_tube, squared_tube_dual, data=[problem]).counterexample is None
