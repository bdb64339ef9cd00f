# %% [markdown]
"""
Solutions 20. Sparse weights, many classes and uncertain inputs
===============================================================

The notation is that of lesson 20.
"""

# %%
import cvxpy as cp
import numpy as np

import cvxsvm
from cvxsvm import formulations

# %% [markdown]
# Exercise 1
# ----------
#
# For two classes of the same size, use the dual of the $\ell_1$ SVM to find the largest $C$ at
# which $w = 0$ is optimal. Which feature comes into use first?
#
# **Solution.** With $w = 0$ and $n$ samples, the total hinge loss is $n$ for any $b$ from $-1$ to
# 1, and more outside. So $P = nC$. This is optimal exactly when the dual can reach
# $\sum_i \alpha_i = nC$, which needs every $\alpha_i = C$. The classes then have equal totals, and
#
# $$
# v = C g, \qquad \text{where } g = \sum_i y_i x_i.
# $$
#
# That is feasible as long as every $\lvert v_j \rvert \le 1$, so up to
# $C = 1 / \max_j \lvert g_j \rvert$. The first feature to reach its bound, and come into use, has
# the largest $\lvert g_j \rvert$. It is the one in which the means of the two classes differ most.

# %%
rng = np.random.default_rng(0)
y = np.repeat([-1, 1], 40)
X = rng.normal(size=(80, 20))
X[:, :3] += np.outer(y, [1.0, -0.8, 0.6])

g = y @ X
first, threshold = np.argmax(np.abs(g)), 1 / np.abs(g).max()
print(f"Feature {first + 1} comes into use at C = {threshold:.4f}.")
for C, expected in [(0.99 * threshold, []), (1.01 * threshold, [first])]:
    problem = formulations.l1_primal(X, y, C)
    problem.solve(solver="CLARABEL")
    assert np.flatnonzero(np.abs(problem.var_dict["w"].value) > 1e-5).tolist() == expected

# %% [markdown]
# Exercise 2
# ----------
#
# Show that the optimal $w_k$ of the multiclass SVM sum to 0. Deduce that with two classes its value
# is half that of the ordinary SVM at $2C$, and test that with `equivalent`.
#
# **Solution.** The constraints see only differences of scores. So subtracting one vector $m$ from
# every $w_k$ keeps them all. Take $m$ to be the mean of the $w_k$. With $c$ classes,
#
# $$
# \sum_k \lVert w_k - m \rVert^2 = \sum_k \lVert w_k \rVert^2 - c \lVert m \rVert^2,
# $$
#
# which is an improvement unless $m = 0$. With two classes, then, $w_1 = -w_0 = w / 2$, where
# $w = w_1 - w_0$. Let $b = b_1 - b_0$, and label the classes $-1$ and $+1$. The constraints become
# those of lesson 3, and the objective is
#
# $$
# \tfrac14 \lVert w \rVert^2 + C \sum_i \xi_i
# = \tfrac12 \Bigl( \tfrac12 \lVert w \rVert^2 + 2C \sum_i \xi_i \Bigr).
# $$


# %%
def joint(X, y, C):
    return formulations.multiclass_primal(X, (y > 0).astype(int), C)


def halved(X, y, C):
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    hinge = cp.pos(1 - cp.multiply(y, X @ w + b))
    return cp.Problem(cp.Minimize((cp.sum_squares(w) / 2 + 2 * C * cp.sum(hinge)) / 2))


assert cvxsvm.equivalent(joint, halved).agree

# %% [markdown]
# Exercise 3
# ----------
#
# With $d = 1$ and $A = 1$, put samples at $-1$ and $1$, labelled $-1$ and $+1$. Solve the robust
# SVM for every $r$ and $C$. What happens once the two intervals meet?
#
# **Solution.** The problem is convex, and is the same for $b$ as for $-b$, so $b = 0$ is optimal. A
# negative $w$ only adds to the loss. For $w \ge 0$, both samples have the same slack, and
#
# $$
# P = \tfrac12 w^2 + 2C \max \bigl( 0, 1 - (1 - r) w \bigr).
# $$
#
# Suppose that $r < 1$. While there is slack, the derivative is $w - 2C(1 - r)$. The slack ends at
# $w = 1 / (1 - r)$, and from there $P$ only rises. So
#
# $$
# w = \min \Bigl( 2C(1 - r), \; \frac{1}{1 - r} \Bigr).
# $$
#
# At $r = 1$ the intervals meet. From then on no $w$ lowers the loss, so $w = 0$ at every $C$. The
# robust SVM gives up, since either class could have produced the input 0.

# %%
for C in [0.5, 10]:
    for r in [0, 0.3, 0.9, 1.2]:
        problem = formulations.robust_primal(np.array([[-1], [1]]), np.array([-1, 1]), C, r)
        problem.solve(solver="CLARABEL")
        expected = min(2 * C * (1 - r), 1 / (1 - r)) if r < 1 else 0
        assert np.isclose(problem.var_dict["w"].value[0], expected, atol=1e-3)
