# %% [markdown]
"""
Solutions 15. Regression
========================

The notation is that of lesson 15.
"""

# %% [markdown]
# Exercise 1
# ----------
#
# Fit $x = (0, 2)$ and $y = (0, 2)$ with $\varepsilon = 1/2$, at every $C$. Find $b$ when $C = 1$.
# For which $\varepsilon$ is $w = 0$?
#
# **Solution.** The two $\beta_i$ sum to zero, so $\beta = (-t, t)$ and $w = 2t$. The dual's value
# is
#
# $$
# 2t - 2\varepsilon \lvert t \rvert - 2t^2, \qquad -C \le t \le C.
# $$
#
# A negative $t$ makes it negative, so take $t \ge 0$. The derivative, $2 - 2\varepsilon - 4t$, is
# zero at $t = (1 - \varepsilon) / 2 = 1/4$. So $t = \min(C, 1/4)$, and $w = \min(2C, 1/2)$.
#
# At $C = 1$ both samples are free. The first has a negative $\beta$, so it is on the lower edge:
# $0 - b = -\varepsilon$, and $b = 1/2$. The line through both samples has the slope 1. The fit has
# half of that, as it is the flattest line whose tube holds them.
#
# For $\varepsilon \ge 1$ the derivative is never positive, so $t = 0$ and $w = 0$. A flat tube
# around the height 1 then holds both samples.

# %%
import numpy as np

import cvxsvm

pair = cvxsvm.SVR([[0], [2]], [0, 2], C=1.0, epsilon=0.5)
for C in (0.1, 0.25, 1):
    best, t = cvxsvm.optimum(pair.replace(C=C)), min(C, 1 / 4)
    assert np.allclose(best.alpha, [-t, t])
    assert np.allclose(best.w, 2 * t)
assert np.allclose(cvxsvm.optimum(pair).b_interval, 1 / 2)
assert np.allclose(cvxsvm.optimum(pair.replace(epsilon=1)).w, 0)
assert np.allclose(cvxsvm.optimum(pair.replace(epsilon=0.99)).w, 0.01)

# %% [markdown]
# Exercise 2
# ----------
#
# Add 100 to the target of a sample that lies above the tube. What is the new fit?
#
# **Solution.** It is the old fit. Keep $w$, $b$ and $\beta$ as they were. The sample is still above
# the tube, where the KKT conditions ask only for $\beta_i = C$, and it has that already. No other
# condition mentions its target. So they all still hold, and the old answer is still optimal.
#
# In least squares a sample pulls in proportion to its residual, so this one drags the line with it.

# %%
rng = np.random.default_rng(0)
X = np.linspace(0, 5, 25)[:, None]
y = 1 + 0.6 * X[:, 0] + 0.45 * rng.normal(size=25)
model = cvxsvm.SVR(X, y, C=1.0, epsilon=0.4)
before = cvxsvm.optimum(model)

residuals = y - before.predict(X)
assert residuals.max() > 0.4
spoilt = y.copy()
spoilt[residuals.argmax()] += 100

after = cvxsvm.optimum(model.replace(y=spoilt))
assert np.allclose(after.predict(X), before.predict(X))

old, new = (np.polyfit(X[:, 0], targets, deg=1) for targets in (y, spoilt))
print(f"SVR:           slope {before.w[0]:.2f}, then {after.w[0]:.2f}")
print(f"Least squares: slope {old[0]:.2f}, then {new[0]:.2f}")
assert abs(new[0] - old[0]) > 1

# %% [markdown]
# Exercise 3
# ----------
#
# The targets go from metres to millimetres. Which $\varepsilon$ and $C$ give the same fit?
#
# **Solution.** We want $y$, $w$ and $b$ all to be multiplied by $a = 1000$. The tolerance is a
# length too, so it becomes $a\varepsilon$. Call the new price $C'$. The new objective is
#
# $$
# \tfrac12 \lVert a w \rVert^2 + C' \sum_i \max(0,\; \lvert a r_i \rvert - a\varepsilon)
# = a^2 \Bigl( \tfrac12 \lVert w \rVert^2
#   + \frac{C'}{a} \sum_i \max(0,\; \lvert r_i \rvert - \varepsilon) \Bigr).
# $$
#
# This is a multiple of the old objective when $C' = aC$. So multiply both by 1000. If you forget
# $C$, the loss counts for a thousandth of what it should, and the fit is nearly flat.

# %%
right = cvxsvm.optimum(cvxsvm.SVR(X, 1000 * y, C=1000.0, epsilon=400))
forgetful = cvxsvm.optimum(cvxsvm.SVR(X, 1000 * y, C=1.0, epsilon=400))
print(f"The slope is {right.w[0]:.0f} with C = 1000, and {forgetful.w[0]:.0f} with C = 1.")
assert np.allclose(right.predict(X), 1000 * before.predict(X))
assert forgetful.w[0] < right.w[0] / 10
