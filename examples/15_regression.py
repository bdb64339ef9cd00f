# %% [markdown]
"""
Lesson 15. Regression
=====================

A classifier's answer rests on a few support vectors, because most samples cost nothing. In a
least-squares fit every sample costs something, and every sample pulls. Can we predict a number,
and still rest on a few samples?

We can, if small errors are free. That is *support vector regression* (SVR). You need the dual of
lesson 3, and the kernels of lesson 4.
"""

# %% [markdown]
# A tube in place of a margin
# ---------------------------
#
# Each of $n$ samples $x_i$ now has a *target* $y_i$, which is any real number. We predict it by
# the score $f_i = w^\top x_i + b$, and the *residual* is $r_i = y_i - f_i$. Choose a tolerance
# $\varepsilon$ ("epsilon"). The *tube* is the band from $\varepsilon$ below the fit to
# $\varepsilon$ above it. A sample inside it costs nothing, and one outside pays for its distance
# from the tube:
#
# $$
# \text{minimise} \quad \tfrac12 \lVert w \rVert^2
#   + C \sum_i \max(0,\; \lvert r_i \rvert - \varepsilon).
# $$
#
# Many lines may hold the same samples in their tubes. The first term prefers the flattest. The
# picture marks the support vectors, whose multipliers we derive next.

# %%
import matplotlib.pyplot as plt
import numpy as np
import sklearn.svm

import cvxsvm
from cvxsvm import plot
from cvxsvm.kernels import RBF

rng = np.random.default_rng(0)
X = np.linspace(0, 5, 25)[:, None]
y = 1 + 0.6 * X[:, 0] + 0.45 * rng.normal(size=25)
C, epsilon = 1.0, 0.4
model = cvxsvm.SVR(X, y, C=C, epsilon=epsilon)

fig, (left, right) = plt.subplots(1, 2, figsize=(11, 5))
plot.boundary(model, ax=left).set_title("A line and its tube")
r = np.linspace(-1.2, 1.2, 241)
right.plot(r, np.maximum(0, np.abs(r) - epsilon), "k", lw=2)
right.axvspan(-epsilon, epsilon, color="0.92")
right.set(title="What a sample costs, with ε = 0.4", xlabel="residual r", ylabel="loss")
plt.show()

# %% [markdown]
# The dual
# --------
#
# The loss is two hinges, back to back. So give each sample two slacks: $\xi_i^+$ for lying above
# the tube, and $\xi_i^-$ for lying below it.
#
# $$
# \begin{aligned}
# \text{minimise} \quad & \tfrac12 \lVert w \rVert^2 + C \sum_i (\xi_i^+ + \xi_i^-) \\
# \text{subject to} \quad & r_i \le \varepsilon + \xi_i^+, \qquad -r_i \le \varepsilon + \xi_i^-,
#    \qquad \xi_i^+ \ge 0, \qquad \xi_i^- \ge 0.
# \end{aligned}
# $$
#
# Give the four constraints the multipliers $\alpha_i^+$, $\alpha_i^-$, $\mu_i^+$ and $\mu_i^-$, in
# that order. None of them is negative. The Lagrangian is
#
# $$
# \begin{aligned}
# L = \tfrac12 \lVert w \rVert^2 + C \sum_i (\xi_i^+ + \xi_i^-)
# &+ \sum_i \alpha_i^+ (r_i - \varepsilon - \xi_i^+) - \sum_i \mu_i^+ \xi_i^+ \\
# &+ \sum_i \alpha_i^- (-r_i - \varepsilon - \xi_i^-) - \sum_i \mu_i^- \xi_i^-.
# \end{aligned}
# $$
#
# Each residual is multiplied by $\alpha_i^+ - \alpha_i^-$, so call that difference $\beta_i$. Put
# in $r_i = y_i - w^\top x_i - b$, and collect the terms of each variable:
#
# $$
# \begin{aligned}
# L = {} & \tfrac12 \lVert w \rVert^2 - w^\top \sum_i \beta_i x_i - b \sum_i \beta_i
#    + \sum_i \beta_i y_i - \varepsilon \sum_i (\alpha_i^+ + \alpha_i^-) \\
# & + \sum_i \xi_i^+ (C - \alpha_i^+ - \mu_i^+) + \sum_i \xi_i^- (C - \alpha_i^- - \mu_i^-).
# \end{aligned}
# $$
#
# This is convex, so at its minimum each derivative is zero:
#
# $$
# \begin{aligned}
# w &= \textstyle\sum_i \beta_i x_i && \text{from } w \\
# \textstyle\sum_i \beta_i &= 0 && \text{from } b \\
# \alpha_i^\pm &= C - \mu_i^\pm \le C && \text{from each slack}.
# \end{aligned}
# $$
#
# The terms in $b$ and in the slacks vanish. With the Gram matrix $K_{ij} = x_i^\top x_j$, the two
# terms in $w$ make $-\tfrac12 \lVert w \rVert^2 = -\tfrac12 \beta^\top K \beta$. We are left to
# maximise
#
# $$
# y^\top \beta - \varepsilon \sum_i (\alpha_i^+ + \alpha_i^-) - \tfrac12 \beta^\top K \beta.
# $$
#
# If $\alpha_i^+$ and $\alpha_i^-$ are both positive, lower both by the smaller. That keeps
# $\beta_i$, and can only raise the value. So we may take one of them to be zero, and then their sum
# is $\lvert \beta_i \rvert$. One number for each sample is enough:
#
# $$
# \begin{aligned}
# \text{maximise} \quad & y^\top \beta - \varepsilon \sum_i \lvert \beta_i \rvert
#    - \tfrac12 \beta^\top K \beta \\
# \text{subject to} \quad & -C \le \beta_i \le C, \qquad \sum_i \beta_i = 0.
# \end{aligned}
# $$
#
# A solution keeps $\beta$ under the name `alpha`, and the pictures call it $\alpha$ too.

# %%
best = cvxsvm.optimum(model)
w, beta = best.w, best.alpha
r = y - (X @ w + best.b)

primal = w @ w / 2 + C * np.maximum(0, np.abs(r) - epsilon).sum()
dual = y @ beta - epsilon * np.abs(beta).sum() - beta @ X @ X.T @ beta / 2
print(f"f(x) = {w[0]:.3f} x + {best.b:.3f}. Primal = {primal:.8f}, and dual = {dual:.8f}.")
assert np.all(np.abs(beta) <= C)
assert np.isclose(beta.sum(), 0)
assert np.isclose(primal, dual)  # no gap, so both are optimal

# %% [markdown]
# Which samples pull?
# -------------------
#
# The KKT conditions say that a multiplier is zero unless its constraint holds with equality.
#
# - Strictly inside the tube, neither of the first two constraints does. So $\beta_i = 0$, and the
#   sample's kind is *none*.
# - Above the tube, $\xi_i^+ > 0$. So $\mu_i^+ = 0$, and $\beta_i = \alpha_i^+ = C$. Below the tube,
#   $\beta_i = -C$ in the same way. These samples are *bound*.
# - So any other $\beta_i$ belongs to a sample on an edge of the tube, which is *free*. Its equation
#   $r_i = \pm\varepsilon$ gives $b$.
#
# Plotted against the residuals, the $\beta_i$ must lie on a staircase.

# %%
inside, outside = np.abs(r) < epsilon - 1e-9, np.abs(r) > epsilon + 1e-9
assert np.all(beta[inside] == 0)
assert np.allclose(beta[outside], C * np.sign(r[outside]))

fig, ax = plt.subplots(figsize=(6.4, 4), layout="constrained")
ax.plot([-1.2, -epsilon, -epsilon, epsilon, epsilon, 1.2], [-C, -C, 0, 0, C, C], color="0.7")
ax.plot(r, beta, "o")
ax.set(xlabel="residual r", ylabel="β")
ax.set(xticks=[-epsilon, 0, epsilon], xticklabels=["−ε", "0", "ε"])
ax.set(yticks=[-C, 0, C], yticklabels=["−C", "0", "C"])
plt.show()

# %% [markdown]
# Curves
# ------
#
# The dual sees the samples only through $K$, so any kernel $k$ can take the place of the inner
# product. The prediction at a new point is then
#
# $$
# f(x) = \sum_i \beta_i\, k(x_i, x) + b,
# $$
#
# and only the support vectors, which have $\beta_i \ne 0$, are needed. Here are 80 samples of a
# sine wave, with noise of standard deviation $0.15$, and the RBF kernel.

# %%
X = np.sort(rng.uniform(0, 7, size=(80, 1)), axis=0)
y = np.sin(X[:, 0]) + 0.15 * rng.normal(size=80)
grid = np.linspace(0, 7, 200)[:, None]

fig, axes = plt.subplots(1, 3, figsize=(14, 5))
kept, errors = [], []
for ax, epsilon in zip(axes, [0.02, 0.25, 0.9], strict=True):
    model = cvxsvm.SVR(X, y, C=3.0, epsilon=epsilon, kernel=RBF(0.5))
    best = cvxsvm.optimum(model)
    theirs = sklearn.svm.SVR(C=3.0, epsilon=epsilon, gamma=0.5, tol=1e-7).fit(X, y)
    assert np.allclose(best.predict(grid), theirs.predict(grid), atol=1e-3)

    kept.append(len(best.support))
    errors.append(np.abs(best.predict(grid) - np.sin(grid[:, 0])).mean())
    print(f"ε = {epsilon:4}: {kept[-1]:2} support vectors, and {errors[-1]:.3f} from the sine wave")
    plot.boundary(model, best, ax=ax).set_title(f"ε = {epsilon}")
plt.show()

assert kept[1] < kept[0] / 4
assert errors[1] < 0.15 / 2 < errors[2] / 3

# %% [markdown]
# A tube much thinner than the noise keeps most of the samples. One a little wider than the noise
# keeps under a quarter as many, and on average it is still close to the true curve. One that is
# much wider lets the fit go flat, since nothing pulls on it until a sample reaches an edge.
#
# Exercises
# ---------
#
# 1. On paper, fit the samples $x = (0, 2)$ with the targets $y = (0, 2)$ and $\varepsilon = 1/2$.
#    Solve the dual for $\beta$ and $w$, at every $C$. Find $b$ when $C = 1$. For which
#    $\varepsilon$ would $w$ be 0?
# 2. Among the first 25 samples, take one that lies above the tube, and add 100 to its target. Use
#    the KKT conditions to predict the new fit. Check it, and compare with least squares.
# 3. The targets were in metres, and you change them to millimetres. What must you do to
#    $\varepsilon$ and $C$ to get the same fit, in millimetres?
