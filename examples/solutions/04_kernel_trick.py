# %% [markdown]
"""
Solutions 4. The kernel trick
=============================

The notation is that of lesson 4.
"""

# %%
import numpy as np

import cvxsvm
from cvxsvm import kernels

rng = np.random.default_rng(0)

# %% [markdown]
# Exercise 1
# ----------
#
# With $d = 1$, find four features whose inner product is $(1 + x x')^3$.
#
# **Solution.** Multiply out the cube:
#
# $$
# (1 + x x')^3 = 1 + 3 x x' + 3 x^2 x'^2 + x^3 x'^3.
# $$
#
# Each term is a function of $x$ times the same function of $x'$, once its coefficient is shared
# between them as two square roots. So $\phi(x) = (1, \sqrt3 x, \sqrt3 x^2, x^3)$.

# %%
x = rng.normal(size=5)
Phi = np.column_stack([np.ones(5), np.sqrt(3) * x, np.sqrt(3) * x**2, x**3])
assert np.allclose(Phi @ Phi.T, (1 + np.outer(x, x)) ** 3)

# %% [markdown]
# Exercise 2
# ----------
#
# Label $(1, 1)$ and $(-1, -1)$ with $+1$, and $(1, -1)$ and $(-1, 1)$ with $-1$. Write down $K$ for
# the kernel $(1 + x^\top x')^2$. Solve the hard-margin dual, guessing that all four multipliers are
# equal, and check the guess. What is the score of the new point $(2, -3)$?
#
# **Solution.** A sample's inner product with itself is 2, and with another it is 0 or $-2$. So $K$
# has 9 on its diagonal and 1 everywhere else. As the labels sum to zero, each row has
# $\sum_j y_j K_{ij} = 8 y_i$. With every multiplier equal to $a$, the totals are equal, and
#
# $$
# D = 4 a - \tfrac12 a^2 \sum_i 8 y_i^2 = 4 a - 16 a^2.
# $$
#
# This is greatest at $a = \tfrac18$. The scores of the samples are then $f(x_i) = y_i + b$. With
# $b = 0$ every one is exactly on its margin, so the KKT conditions hold and the guess is right.
#
# The new point's inner products with the samples are $-1$, 1, 5 and $-5$. So
#
# $$
# f(2, -3) = \tfrac18 (0 + 4 - 36 - 16) = -6.
# $$
#
# In fact the score of any point is the product of its two entries.

# %%
corners = [[1, 1], [-1, -1], [1, -1], [-1, 1]]
svm = cvxsvm.SVM(corners, [1, 1, -1, -1], C=np.inf, kernel=kernels.Polynomial(2))
key = cvxsvm.exact(svm)
assert (key.alpha, key.b) == ((1 / 8,) * 4, 0)

X = rng.normal(size=(10, 2))
solution = cvxsvm.optimum(svm)
assert np.allclose(solution.decision_function([[2, -3]]), -6)
assert np.allclose(solution.decision_function(X), X[:, 0] * X[:, 1])

# %% [markdown]
# Exercise 3
# ----------
#
# Is the difference of two kernels always a kernel? Is $\exp(x^\top x')$ a kernel? Try each with
# `check_mercer`, then prove your answers. Why can the check settle only one of them?
#
# **Solution.** A difference need not be a kernel. Take $x^\top x'$ minus $2 x^\top x'$. On a single
# point $x \ne 0$ its matrix is the one number $-\lVert x \rVert^2$, which is negative.
#
# The exponential is a kernel. Its series is
#
# $$
# \exp(x^\top x') = 1 + x^\top x' + \frac{(x^\top x')^2}{2!} + \frac{(x^\top x')^3}{3!} + \dots
# $$
#
# The constant 1 is the kernel of the feature $\phi(x) = 1$. Each later term is a positive multiple
# of a product of linear kernels. So every partial sum is a kernel, and has $c^\top K c \ge 0$ for
# any points and any $c$. A limit of numbers that are at least 0 is at least 0, so the whole series
# meets Mercer's condition. It has infinitely many features: those of all its terms together.
#
# The condition is about *every* finite set of points. One set can refute it, but passing on one set
# proves nothing about the others.


# %%
def difference(X, Z):
    return X @ Z.T - 2 * X @ Z.T


def exponential(X, Z):
    return np.exp(X @ Z.T)


assert not kernels.check_mercer(difference, X).valid
assert kernels.check_mercer(exponential, X).valid
