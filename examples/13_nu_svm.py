# %% [markdown]
"""
Lesson 13. The ν-SVM
====================

Is C = 1 large or small? It depends on the units of the data, and on how many samples there are.
It would be easier to say "let about a third of the samples fall inside the margin". Can we ask
for that directly?

The ν-SVM does so, with a number ν ("nu") between 0 and 1 in place of C. You need the soft margin
and its dual, from lesson 3.
"""

# %% [markdown]
# Here are 50 samples, fitted with three values of $\nu$. The titles count the samples that are
# strictly inside the margin or on the wrong side, and the support vectors. Compare both with
# $50\nu$. The legends' $\rho$ and $1/n$ are explained below.

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.svm import SVC, NuSVC

import cvxsvm
from cvxsvm import plot

rng = np.random.default_rng(0)
n = 50
y = np.repeat([-1, 1], n // 2)
X = rng.normal(size=(n, 2)) + np.outer(y, [1.1, 0.7])


def counts(solution):
    """How many samples fall short of the margin, and how many are support vectors."""
    short = y * solution.decision_function(X) < solution.rho - 1e-9
    return short.sum(), len(solution.support)


fig, axes = plt.subplots(1, 3, figsize=(14, 5.5))
for ax, nu in zip(axes, [0.3, 0.5, 0.7], strict=True):
    model = cvxsvm.NuSVM(X, y, nu=nu)
    short, support = counts(cvxsvm.optimum(model))
    plot.boundary(model, ax=ax).set_title(f"ν = {nu}: {short} inside, {support} support vectors")
plt.show()

# %% [markdown]
# Let the margin be a variable
# ----------------------------
#
# As usual there are $n$ samples $x_i$, with labels $y_i = \pm 1$ and scores
# $f_i = w^\top x_i + b$. The soft margin asks for $y_i f_i \ge 1$, and charges for the slack
# $\xi_i$ by which a sample falls short. Replace that 1 by a new variable $\rho$ ("rho"), and pay a
# reward of $\nu$ for each unit of it:
#
# $$
# \begin{aligned}
# \text{minimise} \quad & \tfrac12 \lVert w \rVert^2 - \nu \rho + \frac1n \sum_i \xi_i \\
# \text{subject to} \quad & y_i f_i \ge \rho - \xi_i, \qquad \xi_i \ge 0.
# \end{aligned}
# $$
#
# The margin now lies where $f = \pm\rho$, at the distance $\rho / \lVert w \rVert$ from the plane.
# Call a sample with $y_i f_i < \rho$ a *margin error*. It may still be classified correctly.
#
# Think of raising $\rho$ a little. Each unit earns $\nu$, and costs $1/n$ for every margin error.
# So it pays to go on until the share of margin errors reaches $\nu$. The dual makes this exact.
#
# The dual
# --------
#
# Give the first constraint a multiplier $\alpha_i \ge 0$, and the second a multiplier
# $\mu_i \ge 0$. Write down the Lagrangian, and then collect the terms of each variable:
#
# $$
# \begin{aligned}
# L &= \tfrac12 \lVert w \rVert^2 - \nu\rho + \frac1n \sum_i \xi_i
#    - \sum_i \alpha_i \bigl( y_i (w^\top x_i + b) - \rho + \xi_i \bigr) - \sum_i \mu_i \xi_i \\
# &= \tfrac12 \lVert w \rVert^2 - w^\top \sum_i \alpha_i y_i x_i - b \sum_i \alpha_i y_i
#    + \rho \Bigl( \sum_i \alpha_i - \nu \Bigr)
#    + \sum_i \xi_i \Bigl( \frac1n - \alpha_i - \mu_i \Bigr).
# \end{aligned}
# $$
#
# The dual's value is the minimum of $L$ over $w$, $b$, $\rho$ and $\xi$. It is linear in the last
# three, so that minimum is $-\infty$ unless their coefficients are zero:
#
# $$
# \begin{aligned}
# \textstyle\sum_i \alpha_i y_i &= 0 && \text{from } b \\
# \textstyle\sum_i \alpha_i &= \nu && \text{from } \rho \\
# \alpha_i &= 1/n - \mu_i \le 1/n && \text{from } \xi_i \\
# w &= \textstyle\sum_i \alpha_i y_i x_i && \text{as the gradient in } w \text{ is zero}.
# \end{aligned}
# $$
#
# What is left of $L$ is $\tfrac12 \lVert w \rVert^2 - w^\top w$. So the dual is
#
# $$
# \begin{aligned}
# \text{maximise} \quad & -\tfrac12 \Bigl\lVert \sum_i \alpha_i y_i x_i \Bigr\rVert^2 \\
# \text{subject to} \quad & 0 \le \alpha_i \le \frac1n, \qquad \sum_i \alpha_i y_i = 0,
#    \qquad \sum_i \alpha_i = \nu.
# \end{aligned}
# $$
#
# The soft margin's dual has $\sum_i \alpha_i$ in its objective. Here that sum is fixed instead.

# %%
nu = 0.5
model = cvxsvm.NuSVM(X, y, nu=nu)
best = cvxsvm.optimum(model)
alpha, w, b, rho = best.alpha, best.w, best.b, best.rho

primal = w @ w / 2 - nu * rho + np.maximum(0, rho - y * (X @ w + b)).mean()
dual = -np.square((alpha * y) @ X).sum() / 2
print(f"primal = {primal:.8f}, dual = {dual:.8f}, ρ = {rho:.4f}")
assert np.all((alpha >= 0) & (alpha <= 1 / n))
assert np.allclose([alpha @ y, alpha.sum()], [0, nu])
assert np.isclose(primal, dual)  # no gap, so both are optimal

# %% [markdown]
# The ν-property
# --------------
#
# As in lesson 3, with $1/n$ in place of $C$, the KKT conditions include
# $(1/n - \alpha_i)\, \xi_i = 0$. A margin error has $\xi_i > 0$, so its $\alpha_i$ is $1/n$. A
# support vector is any sample with $\alpha_i > 0$. Therefore
#
# $$
# \begin{aligned}
# \frac{\text{margin errors}}{n} &\le \sum_i \alpha_i && \text{each of them adds exactly } 1/n \\
# &= \nu && \text{by the dual's last constraint} \\
# &\le \frac{\text{support vectors}}{n} && \text{only they add anything, and at most } 1/n.
# \end{aligned}
# $$
#
# So **at most a share ν of the samples are margin errors, and at least that share are support
# vectors**. The two counts differ only by samples that lie exactly on the margin, which are few
# when there are few features.

# %%
nus = np.linspace(0.3, 0.95, 27)
errors, supports = np.transpose([counts(cvxsvm.optimum(model.replace(nu=v))) for v in nus]) / n
assert np.all(errors <= nus + 1e-12)
assert np.all(nus <= supports + 1e-12)

fig, ax = plt.subplots(layout="constrained")
ax.plot(nus, supports, "v", color="#0072B2", label="support vectors")
ax.plot(nus, nus, "k", label="ν")
ax.plot(nus, errors, "^", color="#D55E00", label="margin errors")
ax.set(xlabel="ν", ylabel="share of the samples")
fig.legend(loc="outside lower center", ncols=3, frameon=False)
plt.show()

# %% [markdown]
# The dual as a picture
# ---------------------
#
# The dual's two equations say that the $\alpha_i$ of each class sum to $\nu / 2$. So the numbers
# $m_i = 2\alpha_i / \nu$ sum to 1 in each class, and they give a weighted mean of each:
#
# $$
# u = \sum_{y_i = 1} m_i x_i, \qquad v = \sum_{y_i = -1} m_i x_i, \qquad
# 0 \le m_i \le \frac{2}{\nu n}.
# $$
#
# The set of all the weighted means of a class is its *convex hull*, the shape of a rubber band
# stretched around it. The cap on $m_i$ leaves a smaller set, the *reduced hull*. With a cap of
# $1/10$, each of its points must mix at least ten samples, so one stray sample cannot pull it far.
# In these terms,
#
# $$
# w = \sum_i \alpha_i y_i x_i = \frac\nu2 (u - v), \qquad
# -\tfrac12 \lVert w \rVert^2 = -\frac{\nu^2}{8} \lVert u - v \rVert^2.
# $$
#
# To maximise this is to make $\lVert u - v \rVert$ small. So **the dual finds the nearest points of
# the two reduced hulls**, and $w$ points from one to the other. A larger $\nu$ lowers the cap, and
# shrinks each hull towards the plain mean of its class.

# %%
fig, axes = plt.subplots(1, 3, figsize=(14, 5.5))
for ax, value in zip(axes, [0.1, 0.5, 0.9], strict=True):
    plot.hulls(model.replace(nu=value), ax=ax).set_title(f"ν = {value}")
plt.show()

# %% [markdown]
# We can check the middle picture by sorting. Call $w^\top x$ the height of a point. To reach the
# lowest point of the positive hull, give the lowest sample all the weight that the cap allows, then
# the next lowest, and so on until the weights sum to 1. If that point is no lower than $u$, and the
# negative hull reaches no higher than $v$, then no two of their points are nearer than $u$ and $v$.

# %%
m = 2 * alpha / nu
u, v = m[y > 0] @ X[y > 0], m[y < 0] @ X[y < 0]
assert np.allclose(w, nu / 2 * (u - v))

cap = 2 / (nu * n)
greedy = np.clip(1 - cap * np.arange(n // 2), 0, cap)
assert np.isclose(greedy @ np.sort(X[y > 0] @ w), u @ w)
assert np.isclose(greedy @ np.sort(X[y < 0] @ w)[::-1], v @ w)

# %% [markdown]
# The left picture is a warning. If $\nu$ is so small that the reduced hulls meet, then $u = v$ and
# $w = 0$, and the model is useless. These classes overlap too much for so few margin errors.
# Their reduced hulls part just below $\nu = 0.26$, so these data need about that much or more.

# %%
lengths = {v: np.linalg.norm(cvxsvm.optimum(model.replace(nu=v)).w) for v in (0.1, 0.25, 0.26)}
for value, length in lengths.items():
    print(f"ν = {value:.2f}: ‖w‖ = {length:.4f}")
assert lengths[0.25] < 1e-9 < lengths[0.26]

too_small = cvxsvm.optimum(model.replace(nu=0.1))
assert np.allclose(too_small.w, 0)
too_small

# %% [markdown]
# It is the soft margin after all
# -------------------------------
#
# Suppose that the optimal $\rho$ is positive, and hold it there. Measure the other variables in
# units of it: $w = \rho w'$, $b = \rho b'$ and $\xi = \rho \xi'$. Divided by $\rho$, the
# constraints are the soft margin's, $y_i (w'^\top x_i + b') \ge 1 - \xi'_i$. The objective is
#
# $$
# \tfrac12 \rho^2 \lVert w' \rVert^2 - \nu\rho + \frac{\rho}{n} \sum_i \xi'_i
# = \rho^2 \Bigl( \tfrac12 \lVert w' \rVert^2 + \frac{1}{n\rho} \sum_i \xi'_i \Bigr) - \nu\rho.
# $$
#
# Neither a positive factor nor a constant changes a minimiser. So $(w', b')$ solves the soft margin
# with $C = 1 / (n\rho)$. The ν-SVM finds no new classifiers. It gives us a better dial for choosing
# among the old ones, since we learn the matching $C$ only after solving. scikit-learn's `NuSVC`
# reports $w'$ and $b'$.

# %%
C = 1 / (n * rho)
print(f"On these data, ν = {nu} is C = {C:.4f}.")
for theirs in (SVC(kernel="linear", C=C, tol=1e-9), NuSVC(kernel="linear", nu=nu, tol=1e-9)):
    assert np.allclose(theirs.fit(X, y).coef_[0], w / rho, atol=1e-5)

# %% [markdown]
# Exercises
# ---------
#
# 1. On paper: the negative samples are $x = 0$ and $3$, and the positive ones are $x = 2$ and $5$.
#    Find the two reduced hulls and $w$ for $\nu = 3/4$. For which $\nu$ is $w = 0$?
# 2. Of 100 samples, only 10 are positive. Use the dual's constraints to find the largest possible
#    $\nu$. What is the positive class's reduced hull at that $\nu$? Try a larger one in `NuSVM`.
# 3. Multiply every sample by 10, and keep $\nu$. What happens to $\alpha$, $w$, $\rho$ and the
#    matching $C$? Do the predictions change? Reason from the dual, and then check.
