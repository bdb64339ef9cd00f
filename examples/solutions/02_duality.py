# %% [markdown]
"""
Solutions 2. Duality and the KKT conditions
===========================================

The notation is that of lesson 2.
"""

# %%
from fractions import Fraction

import numpy as np

import cvxsvm

# %% [markdown]
# Exercise 1
# ----------
#
# With $d = 1$, put samples at 1 and 4, labelled $-1$ and $+1$. Write $D$ in terms of one number,
# maximise it, and recover $w$ and $b$. Check that the gap is zero.
#
# **Solution.** The classes must have equal totals, so $\alpha_1 = \alpha_2 = a$ for some $a \ge 0$.
# Then $v = -a + 4 a = 3 a$, and
#
# $$
# D = 2 a - \tfrac92 a^2.
# $$
#
# Its derivative $2 - 9 a$ is zero at $a = \tfrac29$. Stationarity gives $w = 3 a = \tfrac23$, and
# the second sample gives $b = 1 - \tfrac83 = -\tfrac53$. Both samples have $y_i f(x_i) = 1$, so the
# plane is feasible. Finally $P = \tfrac12 \cdot \tfrac49 = \tfrac29$ and
# $D = \tfrac49 - \tfrac29 = \tfrac29$.

# %%
key = cvxsvm.exact(cvxsvm.SVM([[1], [4]], [-1, 1], C=np.inf))
assert key.alpha == (Fraction(2, 9), Fraction(2, 9))
assert (*key.w, key.b, key.objective) == (Fraction(2, 3), Fraction(-5, 3), Fraction(2, 9))

# %% [markdown]
# Exercise 2
# ----------
#
# In the lesson's example, a classmate guesses $\alpha_3 = \alpha_4 = 0$. Follow the guess through
# to $\alpha$, $w$ and $b$. Which KKT condition fails? What does their $D$ still prove?
#
# **Solution.** Put $\alpha_3 = 0$ in the lesson's formulas. They give $v = (2 \alpha_2, 0)$ and
# $D = 2 \alpha_2 - 2 \alpha_2^2$, which is greatest at $\alpha_2 = \tfrac12$. So
#
# $$
# \alpha = (\tfrac12, \tfrac12, 0, 0), \qquad w = (1, 0), \qquad b = 1 - 3 = -2.
# $$
#
# The four values of $y_i f(x_i)$ are 1, 1, $-1$ and 2. Conditions 2, 3 and 4 hold, but primal
# feasibility fails at sample 3. That also shows how to mend the guess: let sample 3 push.
#
# Their $\alpha$ is feasible all the same. So by weak duality, $D = \tfrac12$ is a true floor: no
# feasible plane has $\lVert w \rVert < 1$, and no margin is above 1.

# %%
X = np.array([[1, 1], [3, 1], [1, 3], [4, 3]])
y = np.array([-1, 1, 1, 1])

alpha = np.array([0.5, 0.5, 0, 0])
w = (alpha * y) @ X
b = y[1] - w @ X[1]
assert list(y * (X @ w + b)) == [1, 1, -1, 2]

certificate = cvxsvm.certify(cvxsvm.SVM(X, y, C=np.inf), w=w, b=b, alpha=alpha)
assert not certificate.certified
assert np.isclose(certificate.lower, 0.5)

# %% [markdown]
# Exercise 3
# ----------
#
# Take $(0, 0)$ and $(0, 1)$, labelled $-1$, and $(2, 0)$ and $(2, 1)$, labelled $+1$. Find the best
# plane as in lesson 1. Then use the KKT conditions to find *every* optimal $\alpha$. Must a sample
# on its margin be a support vector?
#
# **Solution.** Adding the constraints of samples 1 and 3 gives $w_1 \ge 1$. The shortest such $w$
# is $(1, 0)$, and it is feasible with $b = -1$. All four samples have $y_i f(x_i) = 1$, so
# complementary slackness rules nothing out. That leaves $\alpha \ge 0$ and three equations:
#
# $$
# \begin{aligned}
# 2 \alpha_3 + 2 \alpha_4 &= 1 && \text{stationarity, first entry} \\
# \alpha_4 - \alpha_2 &= 0 && \text{stationarity, second entry} \\
# \alpha_1 + \alpha_2 &= \alpha_3 + \alpha_4 && \text{equal totals.}
# \end{aligned}
# $$
#
# Three equations in four unknowns leave one free choice. With $t = \alpha_4$,
#
# $$
# \alpha = (\tfrac12 - t, \; t, \; \tfrac12 - t, \; t), \qquad 0 \le t \le \tfrac12.
# $$
#
# So $w$ is unique, but $\alpha$ need not be. At $t = 0$, samples 2 and 4 are on their margins and
# are not support vectors. Every support vector is on its margin, but the converse is false.

# %%
square = cvxsvm.SVM([[0, 0], [0, 1], [2, 0], [2, 1]], [-1, -1, 1, 1], C=np.inf)
for t in np.linspace(0, 0.5, 5):
    assert cvxsvm.certify(square, w=[1, 0], b=-1, alpha=[0.5 - t, t, 0.5 - t, t]).certified
assert not cvxsvm.certify(square, w=[1, 0], b=-1, alpha=[0.5, 0, 0, 0.5]).certified
