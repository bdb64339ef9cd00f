# %% [markdown]
"""
Solutions 3. The soft margin
============================

The notation is that of lesson 3.
"""

# %%
from fractions import Fraction

import numpy as np

import cvxsvm

# %% [markdown]
# Exercise 1
# ----------
#
# Solve the four-sample example for every $C$ between 0 and 1. For which $C$ is sample 1 strictly on
# the wrong side of the boundary?
#
# **Solution.** Guess the same kinds as in the lesson. Sample 1 is bound, so
# $\alpha_2 + \alpha_3 = C$, and $D$ is greatest when the two are equal. Sample 2 is free, and gives
# the bias:
#
# $$
# \alpha = (C, \tfrac{C}{2}, \tfrac{C}{2}, 0), \qquad w = (C, C), \qquad b = 1 - 4 C.
# $$
#
# The four values of $y_i f(x_i)$ are $2 C - 1$, 1, 1 and $1 + 3 C$. For $0 < C \le 1$, the first is
# at most 1 and the last is at least 1. Every sample lies where its kind says, so the guess is
# right.
#
# Sample 1 is on the wrong side when $2 C - 1 < 0$, that is, when $C < \tfrac12$. So a soft margin
# may misclassify a sample even though the data are separable.

# %%
small = cvxsvm.SVM([[1, 1], [3, 1], [1, 3], [4, 3]], [-1, 1, 1, 1])
for C in (Fraction(tenths, 10) for tenths in range(1, 11)):
    key = cvxsvm.exact(small.replace(C=C))
    assert (key.alpha, key.w, key.b) == ((C, C / 2, C / 2, 0), (C, C), 1 - 4 * C)
    assert (sum(key.w) + key.b > 0) == (Fraction(1, 2) > C)  # the score of sample 1

# %% [markdown]
# Exercise 2
# ----------
#
# With $d = 1$, put samples at $-1$ and $1$, labelled $-1$ and $+1$, and $C = \tfrac14$. Find
# $\alpha$, $w$ and every optimal $b$.
#
# **Solution.** Equal totals give $\alpha_1 = \alpha_2 = a$. Then $v = 2 a$ and $D = 2 a - 2 a^2$,
# which rises until $a = \tfrac12$. The cap stops it at $a = \tfrac14$, so $w = \tfrac12$ and both
# samples are bound. Their kinds ask only for $y_i f(x_i) \le 1$:
#
# $$
# \tfrac12 - b \le 1, \qquad \tfrac12 + b \le 1.
# $$
#
# So every $b$ from $-\tfrac12$ to $\tfrac12$ is optimal. Moving the boundary adds to one slack
# exactly what it takes from the other.

# %%
key = cvxsvm.exact(cvxsvm.SVM([[-1], [1]], [-1, 1], C=0.25))
assert (key.alpha, key.w, key.b_interval) == ((0.25, 0.25), (0.5,), (-0.5, 0.5))

# %% [markdown]
# Exercise 3
# ----------
#
# Let $\alpha$ be optimal for the hard margin. Use the kinds to show that its plane is optimal for
# every $C$ from the largest $\alpha_i$ upwards (theorem 11). Now take $(0, 0)$ and $(0, 1)$ against
# $(2, 0)$ and $(2, 1)$. Check that $\alpha = (\tfrac12, 0, \tfrac12, 0)$ is optimal for the hard
# margin, and yet $C = \tfrac14$ gives the same plane. Which other $\alpha$ explains it?
#
# **Solution.** If no $\alpha_i$ is above $C$, then $\alpha$ is feasible for the soft-margin dual,
# and $w = v$ still holds. By the KKT conditions of lesson 2, a sample with $\alpha_i = 0$ has
# $y_i f(x_i) \ge 1$, as the kind "none" requires. Any other has $y_i f(x_i) = 1$, which suits both
# "free" and "bound". So the plane is optimal.
#
# For the four corners, $\alpha = (\tfrac12, 0, \tfrac12, 0)$ has equal totals and gives
# $w = (1, 0)$. With $b = -1$, every sample has $y_i f(x_i) = 1$, so the KKT conditions hold. But
# $\alpha = (\tfrac14, \tfrac14, \tfrac14, \tfrac14)$ gives the same $w$, and is optimal too. Apply
# the first part to that one, and $C = \tfrac14$ is enough. So a $C$ below the largest multiplier of
# *one* optimal $\alpha$ need not change the plane.

# %%
hard = cvxsvm.SVM([[0, 0], [0, 1], [2, 0], [2, 1]], [-1, -1, 1, 1], C=np.inf)
for alpha in ([0.5, 0, 0.5, 0], [0.25] * 4):
    assert cvxsvm.certify(hard, w=[1, 0], b=-1, alpha=alpha).certified

for C in (0.25, 0.5, 100):
    key = cvxsvm.exact(hard.replace(C=C))
    assert (key.w, key.b_interval) == ((1, 0), (-1, -1))
