# %% [markdown]
"""
Solutions 9. Kernels beyond the SVM
===================================

Worked solutions to the exercises of lesson 9, in its notation and on its data.
"""

# %%
import numpy as np
from scipy.linalg import null_space
from sklearn.neighbors import NearestCentroid

from cvxsvm import kernel_methods, kernels

rng = np.random.default_rng(0)
X = rng.uniform(-2, 2, size=(40, 1))
heights = np.sin(2 * X[:, 0]) + 0.25 * rng.normal(size=40)
grid = np.linspace(-2, 2, 200)[:, None]

angle = rng.uniform(0, 2 * np.pi, 160)
radius = np.repeat([0.5, 2.0], 80) + 0.1 * rng.normal(size=160)
rings = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])

# %% [markdown]
# Exercise 1
# ----------
#
# Write the objective of ridge regression in $\beta$, and show that its gradient is zero at
# $\beta = (K + \lambda I)^{-1} y$. Then check that this $\beta$ gives the curve of
# `kernel_methods.ridge` on the heights, with the kernel `kernels.RBF(1.0)`.
#
# **Solution.** The samples' scores are $K\beta$, so
#
# $$
# \begin{aligned}
# J &= \lVert K\beta - y \rVert^2 + \lambda \, \beta^\top K \beta \\
# \nabla J &= 2K (K\beta - y) + 2\lambda K \beta && \text{since } K \text{ is symmetric} \\
#   &= 2K \bigl( (K + \lambda I) \beta - y \bigr) && \text{taking out } 2K .
# \end{aligned}
# $$
#
# No eigenvalue of a Gram matrix is negative, so those of $K + \lambda I$ are at least $\lambda$,
# and it has an inverse. At $\beta = (K + \lambda I)^{-1} y$ the bracket is zero. As $J$ is convex,
# that is a minimum.

# %%
rbf = kernels.RBF(1.0)
beta = np.linalg.solve(rbf(X, X) + np.eye(40), heights)
fit = kernel_methods.ridge(X, heights, kernel=rbf, penalty=1.0)
assert np.allclose(rbf(grid, X) @ beta, fit.decision_function(grid), atol=1e-4)

# %% [markdown]
# Exercise 2
# ----------
#
# With the cubic kernel, find two very different $\beta$ that give the same curve. Why is that
# possible, when the best $w$ is unique?
#
# **Solution.** The curve depends on $\beta$ only through $w = \sum_i \beta_i \phi(x_i)$. The forty
# vectors $\phi(x_i)$ have four entries each, so they cannot be independent. There are $40 - 4 = 36$
# independent vectors $c$ with $\sum_i c_i \phi(x_i) = 0$. Adding any of them to $\beta$ changes
# neither $w$, nor the curve, nor the objective. So compare two kernel solvers by their scores, and
# not by their coefficients.

# %%
cubic = kernels.Polynomial(3)
beta = np.linalg.solve(cubic(X, X) + np.eye(40), heights)
idle = null_space(cubic.features(X).T)  # its columns are the vectors c
other = beta + 100 * idle[:, 0]

assert idle.shape == (40, 36)
assert np.linalg.norm(other - beta) > 10 * np.linalg.norm(beta)
assert np.allclose(cubic(grid, X) @ other, cubic(grid, X) @ beta)

# %% [markdown]
# Exercise 3
# ----------
#
# Let $\bar\phi_+$ and $\bar\phi_-$ be the mean features of two classes. A simple classifier gives
# $x$ the class whose mean is nearer to $\phi(x)$. Write its rule with the kernel alone. Then try it
# on the two rings, with the linear kernel and with `kernels.RBF(1.0)`.
#
# **Solution.** Let the class $+1$ have $n_+$ samples, and let the sums run over those. Then
#
# $$
# \begin{aligned}
# \lVert \phi(x) - \bar\phi_+ \rVert^2
#   &= \phi(x)^\top \phi(x) - 2 \, \phi(x)^\top \bar\phi_+ + \bar\phi_+^\top \bar\phi_+
#     && \text{multiplying out} \\
#   &= k(x, x) - \frac{2}{n_+} \sum_i k(x, x_i) + \frac{1}{n_+^2} \sum_i \sum_j k(x_i, x_j)
#     && \text{putting in } \bar\phi_+ .
# \end{aligned}
# $$
#
# The same holds for the other class, and the rule takes the smaller of the two. The term $k(x, x)$
# is in both, so it can be dropped.
#
# With the linear kernel, both rings have their mean near the origin, and the rule does no
# better than a coin. With the RBF kernel, the means are far apart, and every sample is right.

# %%
y = np.repeat([-1, 1], 80)


def nearest_mean(kernel):
    minus, plus = (
        kernel(members, members).mean() - 2 * kernel(rings, members).mean(axis=1)
        for members in (rings[y < 0], rings[y > 0])
    )
    return np.where(plus < minus, 1, -1)


by_linear, by_rbf = nearest_mean(kernels.Linear()), nearest_mean(rbf)
print(f"Right: {np.mean(by_linear == y):.0%} with linear, {np.mean(by_rbf == y):.0%} with RBF")
assert np.array_equal(by_linear, NearestCentroid().fit(rings, y).predict(rings))
assert np.mean(by_linear == y) < 0.65
assert np.array_equal(by_rbf, y)
