"""The seven central formulations are one problem. Read this from top to bottom.

It needs nothing but CVXPY and NumPy: the formulations are held against each other.
"""

import numpy as np
from numpy.testing import assert_allclose

from cvxsvm.formulations import (
    constrained,
    dual,
    hard_margin,
    primal,
    soft_margin,
    subspace,
    weighted_norm,
)

# Six samples of three inputs each. A plane separates the two classes.
X = np.array([[0, 1, 2], [1, -1, 0.5], [1.5, 0, -1], [3, 2, 1], [2, 3, -0.5], [4, 1.5, 2]])
y = np.array([-1, -1, -1, 1, 1, 1])

TALL = np.array([[1, 0, 0], [1, 2, 0], [0, -1, 1], [0, 1, 1]])  # four features, which lose nothing
WIDE = np.array([[1, 1, 0], [0, 2, -1]])  # two features, which lose a direction of x


def solved(problem):
    """The optimal value, and the value of each variable by its name."""
    value = problem.solve(solver="CLARABEL", tol_gap_abs=1e-12, tol_gap_rel=1e-12)
    return value, {name: variable.value for name, variable in problem.var_dict.items()}


def assert_same(first, second):
    assert_allclose(first, second, atol=1e-6)


def check_the_soft_margin(A, C):
    features = X @ A.T
    value, answer = solved(primal(X, y, C, A))
    w, b = answer["w"], answer["b"]

    # Slacks in place of the hinge change nothing, and each slack ends up equal to its hinge.
    slack_value, slack = solved(soft_margin(features, y, C))
    assert_same(slack_value, value)
    assert_same(slack["w"], w)
    assert_same(slack["xi"], np.maximum(0, 1 - y * (features @ w + b)))
    assert slack["xi"].max() > 0.1  # so the loss takes part in this test

    # Nor does a name for z = Aᵀw.
    named_value, named = solved(constrained(X, y, C, A))
    assert_same(named_value, value)
    assert_same(named["w"], w)
    assert_same(named["z"], A.T @ w)

    # The central result: w can be dropped, for an SVM on x with a weighted margin.
    subspace_value, in_z = solved(subspace(X, y, C, A))
    assert_same(subspace_value, value)
    assert_same(in_z["z"], A.T @ w)
    assert_same(np.linalg.pinv(A.T) @ in_z["z"], w)
    assert_same(in_z["b"], b)

    # The dual has the same value, and its α gives w back.
    dual_value, multipliers = solved(dual(features, y, C))
    assert_same(dual_value, value)
    assert_same(features.T @ (multipliers["alpha"] * y), w)


def check_the_hard_margin(A):
    features = X @ A.T
    value, answer = solved(hard_margin(features, y))

    # Its dual is the same dual, with no cap on α.
    dual_value, multipliers = solved(dual(features, y, C=np.inf))
    assert_same(dual_value, value)
    assert_same(features.T @ (multipliers["alpha"] * y), answer["w"])

    # Once C is above every α, the soft margin is the hard margin.
    soft_value, soft = solved(soft_margin(features, y, C=2 * multipliers["alpha"].max()))
    assert_same(soft_value, value)
    assert_same(soft["w"], answer["w"])


def test_a_tall_A():
    check_the_soft_margin(TALL, C=0.02)
    check_the_hard_margin(TALL)


def test_a_wide_A():
    check_the_soft_margin(WIDE, C=0.05)
    check_the_hard_margin(WIDE)


def test_with_a_tall_A_the_weighted_norm_needs_no_constraint():
    value, answer = solved(primal(X, y, C=0.02, A=TALL))
    weighted_value, weighted = solved(weighted_norm(X, y, C=0.02, A=TALL))
    assert_same(weighted_value, value)
    assert_same(weighted["z"], TALL.T @ answer["w"])
    assert_same(TALL @ np.linalg.solve(TALL.T @ TALL, weighted["z"]), answer["w"])
    assert_same(weighted["a"], 0)
