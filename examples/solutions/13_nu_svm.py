# %% [markdown]
"""
Solutions 13. The ν-SVM
=======================

The notation is that of lesson 13.
"""

# %% [markdown]
# Exercise 1
# ----------
#
# The negative samples are $0$ and $3$, and the positive ones are $2$ and $5$. Find the reduced
# hulls and $w$ for $\nu = 3/4$. For which $\nu$ is $w = 0$?
#
# **Solution.** With $n = 4$, the cap is $c = 2 / (\nu n) = 1 / (2\nu)$. On a line, a reduced hull
# is an interval. To reach one of its ends, give the weight $c$ to the sample on that side, and
# $1 - c$ to the other. So for $c \le 1$ the hulls are
#
# $$
# [\,3 - 3c,\; 3c\,] \qquad \text{and} \qquad [\,5 - 3c,\; 2 + 3c\,].
# $$
#
# At $\nu = 3/4$ the cap is $2/3$, and they are $[1, 2]$ and $[3, 4]$. The nearest points are
# $v = 2$ and $u = 3$, so $w = \tfrac\nu2 (u - v) = 3/8$.
#
# The hulls meet when $3c \ge 5 - 3c$, that is when $c \ge 5/6$. So $w = 0$ for every
# $\nu \le 3/5$.

# %%
import numpy as np

import cvxsvm

model = cvxsvm.NuSVM([[0], [3], [2], [5]], [-1, -1, 1, 1], nu=0.75)
assert np.allclose(cvxsvm.optimum(model).w, 3 / 8)
assert np.allclose(cvxsvm.optimum(model.replace(nu=0.6)).w, 0)
assert cvxsvm.optimum(model.replace(nu=0.61)).w[0] > 0.01

# %% [markdown]
# Exercise 2
# ----------
#
# Of 100 samples, 10 are positive. What is the largest $\nu$, and the positive reduced hull there?
#
# **Solution.** The positive $\alpha_i$ must sum to $\nu / 2$. There are ten, and each is at most
# $1/100$. So $\nu / 2 \le 1/10$, and the largest $\nu$ is $0.2$. In general it is twice the smaller
# class's share.
#
# At that $\nu$ the cap on $m_i$ is $1/10$, so all ten must equal it. The reduced hull has shrunk to
# one point, the mean of the class. With a larger $\nu$ it is empty, and `NuSVM` refuses.

# %%
rng = np.random.default_rng(0)
y = np.repeat([-1, 1], [90, 10])
X = rng.normal(size=(100, 2)) + np.outer(y, [1.1, 0.7])
assert np.allclose(cvxsvm.optimum(cvxsvm.NuSVM(X, y, nu=0.2)).alpha[y > 0], 1 / 100)

refusal = ""
try:
    cvxsvm.NuSVM(X, y, nu=0.21)
except cvxsvm.InputError as error:
    refusal = str(error)
print(refusal)
assert "at most 20/100" in refusal

# %% [markdown]
# Exercise 3
# ----------
#
# Multiply every sample by 10, and keep $\nu$. What changes?
#
# **Solution.** The dual's constraints do not mention the samples, and its objective is multiplied
# by 100. So the same $\alpha$ is optimal, and $w = \sum_i \alpha_i y_i x_i$ is multiplied by 10.
#
# Each $w^\top x_i$ is then multiplied by 100. Multiplying $b$, $\rho$ and $\xi$ by 100 too keeps
# every constraint, and multiplies the primal objective by 100, so the gap is still zero. The
# matching $C = 1 / (n\rho)$ is divided by 100.
#
# No score changes its sign, so no prediction changes. Unlike $C$, a value of $\nu$ means the same
# whatever unit the samples share.

# %%
y = np.repeat([-1, 1], 20)
X = rng.normal(size=(40, 2)) + np.outer(y, [1.1, 0.7])
before = cvxsvm.optimum(cvxsvm.NuSVM(X, y, nu=0.53))
after = cvxsvm.optimum(cvxsvm.NuSVM(10 * X, y, nu=0.53))

assert before.rho > 0
assert np.allclose(after.alpha, before.alpha)
assert np.allclose(after.w, 10 * before.w)
assert np.isclose(after.rho, 100 * before.rho)
assert np.allclose(after.decision_function(10 * X), 100 * before.decision_function(X))
