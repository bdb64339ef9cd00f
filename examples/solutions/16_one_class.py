# %% [markdown]
"""
Solutions 16. One class
=======================

The notation is that of lesson 16.
"""

# %% [markdown]
# Exercise 1
# ----------
#
# Take $x = \pm 1$, the RBF kernel and $\nu = 1/2$. Find $\alpha$ and $\rho$. Is $x = 0$ novel when
# $\gamma = 1/4$, and when $\gamma = 1$?
#
# **Solution.** The samples are 2 apart, so $K_{12} = e^{-4\gamma}$. The cap is $1 / (\nu n) = 1$.
# With $\alpha = (a, 1 - a)$,
#
# $$
# \alpha^\top K \alpha = a^2 + (1 - a)^2 + 2a(1 - a) K_{12} = 1 - 2a(1 - a)(1 - K_{12}).
# $$
#
# As $K_{12} < 1$, this is least when $a(1 - a)$ is greatest, at $a = 1/2$. Both samples are then
# below the cap, so both are on the shore, and
#
# $$
# \rho = \tfrac12 (1 + e^{-4\gamma}), \qquad f(0) = e^{-\gamma} - \rho.
# $$
#
# For $\gamma = 1/4$, $f(0) = 0.779 - 0.684 > 0$. The two bumps merge into one hill, and 0 is
# inside. For $\gamma = 1$, $f(0) = 0.368 - 0.509 < 0$. There are two islands, and 0 is novel.

# %%
import numpy as np

import cvxsvm
from cvxsvm.kernels import RBF

for gamma, height, rho, verdict in [(0.25, 0.779, 0.684, 1), (1, 0.368, 0.509, -1)]:
    best = cvxsvm.optimum(cvxsvm.OneClass([[-1], [1]], nu=0.5, kernel=RBF(gamma)))
    assert np.allclose(best.alpha, 1 / 2)
    assert np.isclose(best.rho, rho, atol=1e-3)
    assert np.allclose(best.decision_function([[0]]), height - rho, atol=1e-3)
    assert best.predict([[0]]) == verdict

# %% [markdown]
# Exercise 2
# ----------
#
# What is $\alpha$ when $\nu = 1$? Describe the landscape, and say what is lost.
#
# **Solution.** The $n$ multipliers sum to 1, and each is at most $1/n$. So all of them equal $1/n$,
# and there is nothing to optimise. The landscape is the plain mean of the bumps,
#
# $$
# \frac1n \sum_i k(x_i, x).
# $$
#
# Up to a constant factor, this is the *Parzen estimate* of the readings' density, which is a smooth
# histogram. Two things are lost. Every sample is now a support vector, so scoring a point needs
# them all. And every sample is at its cap, so none is strictly inside the region: the water is at
# least as high as the highest of them. To use this landscape, you must choose a level yourself.

# %%
rng = np.random.default_rng(0)
centres = np.array([[-2.0, -1.0], [2.0, 1.0]])
X = centres[rng.integers(2, size=100)] + 0.6 * rng.normal(size=(100, 2))
K = np.exp(-0.3 * np.square(X[:, None] - X).sum(axis=2))

best = cvxsvm.optimum(cvxsvm.OneClass(X, nu=1, kernel=RBF(0.3)))
assert np.allclose(best.alpha, 1 / 100)
assert np.allclose(best.decision_function(X) + best.rho, K.mean(axis=1))
assert np.isclose(best.rho, K.mean(axis=1).max())

# %% [markdown]
# Exercise 3
# ----------
#
# Subtract the mean from the readings, and fit `OneClass` with no kernel. Explain the result.
#
# **Solution.** The result is $w = 0$ and $\rho = 0$, where the objective is 0. To see that nothing
# does better, bound the loss from below:
#
# $$
# \begin{aligned}
# \frac{1}{\nu n} \sum_i \max(0,\; \rho - w^\top x_i)
# &\ge \frac1n \sum_i \max(0,\; \rho - w^\top x_i) && \text{as } \nu \le 1 \\
# &\ge \frac1n \sum_i (\rho - w^\top x_i) && \text{as } \max(0, t) \ge t \\
# &= \rho && \text{as the } x_i \text{ sum to zero}.
# \end{aligned}
# $$
#
# So the objective is at least $\tfrac12 \lVert w \rVert^2$, which is positive unless $w = 0$.
# Every point then scores 0, and nothing is ever novel.
#
# The plane tries to part the samples from the origin, and we have put the origin in their midst.
# The RBF kernel is safe from this. All its values are positive, so $\alpha^\top K \alpha > 0$, and
# $w$ is never 0.

# %%
useless = cvxsvm.optimum(cvxsvm.OneClass(X - X.mean(axis=0), nu=0.1))
print(f"‖w‖ = {np.linalg.norm(useless.w):.4f} and ρ = {useless.rho:z.4f}")
assert np.allclose([*useless.w, useless.rho], 0)
assert useless.predict([[1000, -1000]]) == 1
useless
