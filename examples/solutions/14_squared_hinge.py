# %% [markdown]
"""
Solutions 14. The squared hinge
===============================

The notation is that of lesson 14.
"""

# %% [markdown]
# Exercise 1
# ----------
#
# Solve the squared hinge for $x = \pm 1$ with $y = x$, from the primal and from the dual. Does any
# finite $C$ give the hard margin?
#
# **Solution.** By symmetry $b = 0$, and both samples have $yf = w$. For $w \le 1$,
#
# $$
# P = \tfrac12 w^2 + 2C (1 - w)^2, \qquad P' = w - 4C(1 - w) = 0
# \quad \text{at} \quad w = \frac{4C}{1 + 4C}.
# $$
#
# In the dual, $\sum_i \alpha_i y_i = 0$ gives both samples one multiplier $a$, and $w = 2a$. So
#
# $$
# D = 2a - 2a^2 - \frac{a^2}{2C}, \qquad D' = 2 - 4a - \frac{a}{C} = 0
# \quad \text{at} \quad a = \frac{2C}{1 + 4C},
# $$
#
# which is the same $w$. The hard margin has $w = 1$, and no finite $C$ reaches it: the first bit of
# slack is almost free, so the optimum always takes some.
#
# Under the hinge, $P = \tfrac12 w^2 + 2C \max(0, 1 - w)$ is least at $w = \min(2C, 1)$. That is the
# hard margin for every $C \ge 1/2$.

# %%
import numpy as np

import cvxsvm

for C in (0.1, 0.5, 100):
    squared = cvxsvm.optimum(cvxsvm.SquaredHingeSVM([[-1], [1]], [-1, 1], C=C))
    assert np.allclose(squared.w, 4 * C / (1 + 4 * C))
    assert np.allclose(squared.alpha, 2 * C / (1 + 4 * C))
    assert np.allclose(cvxsvm.optimum(cvxsvm.SVM([[-1], [1]], [-1, 1], C=C)).w, min(2 * C, 1))

# %% [markdown]
# Exercise 2
# ----------
#
# Given the support vectors, show that $(w, b)$ solves a linear system, and solve it.
#
# **Solution.** A support vector has $\xi_i = 1 - y_i f_i$, so $\xi_i y_i = y_i - f_i$. Every other
# sample has $\xi_i = 0$. Let $S$ be the set of support vectors, and set the gradient of $P$ to
# zero:
#
# $$
# w = 2C \sum_{i \in S} (y_i - f_i)\, x_i, \qquad 0 = 2C \sum_{i \in S} (y_i - f_i).
# $$
#
# These are linear, as each $f_i$ is linear in $(w, b)$. Let $Z$ have the row $(x_i^\top, 1)$ for
# each $i \in S$, let $y_S$ hold their labels, and let $J$ be the identity matrix with its last 1
# changed to 0. The two equations become one:
#
# $$
# \Bigl( Z^\top Z + \frac{J}{2C} \Bigr) \begin{pmatrix} w \\ b \end{pmatrix} = Z^\top y_S.
# $$
#
# That is least squares on the support vectors' labels, with a penalty on $w$.

# %%
rng = np.random.default_rng(0)
n, C = 100, 1.0
y = np.repeat([-1, 1], n // 2)
X = rng.normal(size=(n, 2)) + np.outer(y, [1.0, 0.0])
best = cvxsvm.optimum(cvxsvm.SquaredHingeSVM(X, y, C=C))

Z, J = np.column_stack([X, np.ones(n)])[best.support], np.diag([1, 1, 0])
plane = np.linalg.solve(Z.T @ Z + J / (2 * C), Z.T @ y[best.support])
assert np.allclose(plane, [*best.w, best.b])

# %% [markdown]
# Exercise 3
# ----------
#
# How can the hard margin on $K + I / (2C)$ be always right, when the squared hinge makes mistakes?
#
# **Solution.** They score a training sample differently. The hard margin's score is
#
# $$
# \sum_j \alpha_j y_j \Bigl( K + \frac{I}{2C} \Bigr)_{ij} + b
# = f_i + y_i \frac{\alpha_i}{2C} = f_i + y_i \xi_i.
# $$
#
# The extra term comes from the sample's own feature, whose weight has simply memorised its label.
# A new point has a 0 in all of those features, so its score is $f$ alone. Judge the classifier by
# $f$, which uses $K$ without the added diagonal.

# %%
K, beta = X @ X.T, best.alpha * y
true_scores = K @ beta + best.b
flattering = (K + np.eye(n) / (2 * C)) @ beta + best.b

mistakes = np.sum(y * true_scores < 0)
print(f"The classifier gets {mistakes} of the {n} samples wrong.")
assert mistakes > 0
assert np.all(y * flattering >= 1 - 1e-9)
assert np.allclose(true_scores, best.decision_function(X))
