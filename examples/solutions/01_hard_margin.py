# %% [markdown]
"""
Solutions 1. The hard margin
============================

The notation is that of lesson 1.
"""

# %%
import cvxpy as cp
import numpy as np


def solve(X, y):
    """The lesson's problem on any samples. It returns w, b and the multipliers."""
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    constraint = cp.multiply(y, X @ w + b) >= 1
    cp.Problem(cp.Minimize(cp.sum_squares(w) / 2), [constraint]).solve(solver="CLARABEL")
    return w.value, b.value, constraint.dual_value


# %% [markdown]
# Exercise 1
# ----------
#
# With $d = 1$, put samples at 1, 4 and 6, labelled $-1$, $+1$ and $+1$. Write down the
# constraints, and find $w$, $b$ and the margin. Which are the support vectors?
#
# **Solution.** Here $w$ is one number, and the constraints are
#
# $$
# -w - b \ge 1, \qquad 4 w + b \ge 1, \qquad 6 w + b \ge 1.
# $$
#
# Adding the first two gives $3 w \ge 2$, so try $w = \tfrac23$. The first then needs
# $b \le -\tfrac53$ and the second $b \ge -\tfrac53$. With that bias the third reads
# $\tfrac73 \ge 1$, which is true. So $w = \tfrac23$ and $b = -\tfrac53$, and the margin is
# $1 / w = \tfrac32$. The boundary is the point $x = \tfrac52$, halfway between 1 and 4. Those two
# samples touch the slab, and are the support vectors.

# %%
w, b, alpha = solve(np.array([[1], [4], [6]]), np.array([-1, 1, 1]))
assert np.allclose([*w, b], [2 / 3, -5 / 3])
assert list(alpha > 1e-6) == [True, True, False]

# %% [markdown]
# Exercise 2
# ----------
#
# Multiply the four samples of the lesson by 10. Predict $w$, $b$ and the margin, then check.
#
# **Solution.** The constraints see only the scores, and
# $(w / 10)^\top (10 x_i) + b = w^\top x_i + b$. So $(w, b)$ is feasible for the old samples exactly
# when $(w / 10, b)$ is feasible for the new ones, and the shortest stays the shortest. The answer
# is $w = (0.1, 0.1)$, with the same $b = -3$. The margin is a distance, and grows to $10 / \sqrt2$.

# %%
X = np.array([[1, 1], [3, 1], [1, 3], [4, 3]])
y = np.array([-1, 1, 1, 1])

w, b, _ = solve(10 * X, y)
assert np.allclose([*w, b, 1 / np.linalg.norm(w)], [0.1, 0.1, -3, 10 / np.sqrt(2)])

# %% [markdown]
# Exercise 3
# ----------
#
# Remove sample 4 and solve again, by hand and in code. Then put it back and remove sample 3. Why
# can removing a sample never narrow the margin?
#
# **Solution.** The lesson found $w_1 \ge 1$ and $w_2 \ge 1$ from samples 1, 2 and 3 alone, and they
# also fixed $b$. So without sample 4 the answer is still $w = (1, 1)$ and $b = -3$.
#
# Without sample 3, we keep $w_1 \ge 1$ but lose $w_2 \ge 1$. The shortest candidate is
# $w = (1, 0)$. Samples 1 and 2 then force $b = -2$, and sample 4 has the score $2 \ge 1$. So the
# boundary is upright, and the margin has grown from $1 / \sqrt2$ to 1.
#
# Removing a sample removes a constraint. The old plane is still feasible, so the new optimum has a
# $w$ that is no longer, and a margin that is no narrower.

# %%
w, b, _ = solve(X[[0, 1, 2]], y[[0, 1, 2]])  # Python counts rows from 0
assert np.allclose([*w, b], [1, 1, -3])

w, b, _ = solve(X[[0, 1, 3]], y[[0, 1, 3]])
assert np.allclose([*w, b], [1, 0, -2], atol=1e-5)
