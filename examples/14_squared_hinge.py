# %% [markdown]
"""
Lesson 14. The squared hinge
============================

The soft margin charges each sample for its slack. Least squares would charge for the square of it,
and so does scikit-learn's `LinearSVC`, unless you ask it not to. What does squaring change?

It removes the hinge's corner, and turns the soft margin back into a hard one. It also lets one bad
sample do more harm. You need the duals of lessons 2 and 3, and the Gram matrix of lesson 4.
"""

# %% [markdown]
# The loss
# --------
#
# There are $n$ samples $x_i$, with labels $y_i = \pm 1$ and scores $f_i = w^\top x_i + b$. The
# slack of a sample is $\xi_i = \max(0, 1 - y_i f_i)$, and the new problem is
#
# $$
# \text{minimise} \quad P(w, b) = \tfrac12 \lVert w \rVert^2 + C \sum_i \max(0, 1 - y_i f_i)^2.
# $$
#
# A slack of $0.1$ now costs a tenth of what it did, and a slack of 10 costs ten times as much.

# %%
import math

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import minimize

import cvxsvm
from cvxsvm import plot

plot.losses(show=["hinge", "squared_hinge"])
plt.show()

# %% [markdown]
# The squared hinge meets the axis with a slope of zero, so it has no corner. By the chain rule, $P$
# has a gradient everywhere:
#
# $$
# \nabla_w P = w - 2C \sum_i \xi_i y_i x_i, \qquad
# \frac{\partial P}{\partial b} = -2C \sum_i \xi_i y_i.
# $$
#
# So any method for smooth functions can minimise it. Here is SciPy's, beside `SquaredHingeSVM`,
# on 100 samples from two classes that overlap.

# %%
rng = np.random.default_rng(0)
n, C = 100, 1.0
y = np.repeat([-1, 1], n // 2)
X = rng.normal(size=(n, 2)) + np.outer(y, [1.0, 0.0])


def value_and_gradient(plane):
    w, b = plane[:-1], plane[-1]
    xi = np.maximum(0, 1 - y * (X @ w + b))
    return w @ w / 2 + C * xi @ xi, np.append(w - 2 * C * (xi * y) @ X, -2 * C * xi @ y)


smooth = minimize(value_and_gradient, np.zeros(3), jac=True)
best = cvxsvm.optimum(cvxsvm.SquaredHingeSVM(X, y, C=C))
print(f"SciPy finds {smooth.fun:.8f}, and cvxsvm finds {best.objective:.8f}.")
assert np.allclose(smooth.x, [*best.w, best.b], atol=1e-4)

# %% [markdown]
# The dual
# --------
#
# As in lesson 3, make each slack a variable:
#
# $$
# \text{minimise} \quad \tfrac12 \lVert w \rVert^2 + C \sum_i \xi_i^2
# \qquad \text{subject to} \quad y_i f_i \ge 1 - \xi_i.
# $$
#
# This time we need not ask for $\xi_i \ge 0$. A negative slack would cost more than a slack of
# zero, and would make the constraint harder to meet. So each sample has just one multiplier,
# $\alpha_i \ge 0$, and the Lagrangian is
#
# $$
# L = \tfrac12 \lVert w \rVert^2 + C \sum_i \xi_i^2
#   - \sum_i \alpha_i \bigl( y_i (w^\top x_i + b) - 1 + \xi_i \bigr).
# $$
#
# To minimise it, set each derivative to zero:
#
# $$
# \begin{aligned}
# w &= \textstyle\sum_i \alpha_i y_i x_i && \text{from } w \\
# \textstyle\sum_i \alpha_i y_i &= 0 && \text{from } b \\
# \xi_i &= \alpha_i / (2C) && \text{from } \xi_i, \text{ as } 2C\xi_i - \alpha_i = 0.
# \end{aligned}
# $$
#
# Put these back into $L$, and write $K_{ij} = x_i^\top x_j$ for the Gram matrix:
#
# $$
# \begin{aligned}
# D(\alpha)
# &= \tfrac12 \lVert w \rVert^2 - w^\top w + \sum_i \alpha_i
#    + \sum_i \bigl( C \xi_i^2 - \alpha_i \xi_i \bigr) && \text{by the first two} \\
# &= \sum_i \alpha_i - \tfrac12 \lVert w \rVert^2
#    + \sum_i \Bigl( \frac{\alpha_i^2}{4C} - \frac{\alpha_i^2}{2C} \Bigr) && \text{by the third} \\
# &= \sum_i \alpha_i - \tfrac12 \sum_i \sum_j \alpha_i \alpha_j y_i y_j K_{ij}
#    - \frac{1}{4C} \sum_i \alpha_i^2 && \text{writing out } w.
# \end{aligned}
# $$
#
# The dual maximises this, subject to $\alpha_i \ge 0$ and $\sum_i \alpha_i y_i = 0$. The cap
# $\alpha_i \le C$ has gone, and a charge for large multipliers has taken its place.
#
# Since $\alpha_i = 2C\xi_i$, a sample is a support vector exactly when it has some slack. None of
# them rests on the margin. With no cap there is no bound sample, so cvxsvm calls them all free.

# %%
K, alpha = X @ X.T, best.alpha
xi = np.maximum(0, 1 - y * (X @ best.w + best.b))
D = alpha.sum() - (alpha * y) @ K @ (alpha * y) / 2 - alpha @ alpha / (4 * C)

assert np.isclose(D, smooth.fun)  # no gap
assert np.allclose(alpha, 2 * C * xi)
assert alpha.max() > C

# %% [markdown]
# A hard margin in disguise
# -------------------------
#
# The last term of $D$ can join the double sum. Let $I$ be the identity matrix. As $y_i^2 = 1$,
#
# $$
# \frac{1}{4C} \sum_i \alpha_i^2
# = \tfrac12 \sum_i \sum_j \alpha_i \alpha_j y_i y_j \frac{I_{ij}}{2C}.
# $$
#
# Therefore
#
# $$
# D(\alpha) = \sum_i \alpha_i
#   - \tfrac12 \sum_i \sum_j \alpha_i \alpha_j y_i y_j \Bigl( K + \frac{I}{2C} \Bigr)_{ij}.
# $$
#
# This is the dual of lesson 2, with the same constraints. So **the squared hinge is the hard margin
# on the Gram matrix** $K + I / (2C)$.
#
# Which features have that Gram matrix? Give every sample a new feature of its own, which is
# $1 / \sqrt{2C}$ for it and 0 for all the others. That adds $1 / (2C)$ to each sample's inner
# product with itself, and changes no other. Now any data are separable, because a weight on that
# feature moves one score alone. A sample's slack is what its own feature adds to its $y_i f_i$.

# %%
widened = np.hstack([X, np.eye(n) / math.sqrt(2 * C)])
assert np.allclose(widened @ widened.T, K + np.eye(n) / (2 * C))

hard = cvxsvm.optimum(cvxsvm.SVM(widened, y, C=math.inf))
assert np.isclose(hard.objective, smooth.fun)
assert np.allclose([*hard.w[:2], hard.b], [*best.w, best.b])
assert np.allclose(y * hard.w[2:] / math.sqrt(2 * C), xi)

# %% [markdown]
# The price: outliers
# -------------------
#
# In $w = \sum_i \alpha_i y_i x_i$, the multiplier is how hard a sample pulls on the plane. Under
# the hinge no sample can pull harder than $C$. Here it pulls like a spring, in proportion to its
# slack. Let us add one negative sample, far out on the positive side, and see how much each plane
# turns.

# %%
X_bad, y_bad = np.vstack([X, [6, 4]]), np.append(y, -1)

fig, axes = plt.subplots(1, 2, figsize=(11, 5.5))
turns = []
for ax, Model, title in [
    (axes[0], cvxsvm.SVM, "Hinge"),
    (axes[1], cvxsvm.SquaredHingeSVM, "Squared hinge"),
]:
    spoilt = Model(X_bad, y_bad, C=C)
    before, after = cvxsvm.optimum(Model(X, y, C=C)), cvxsvm.optimum(spoilt)
    cosine = before.w @ after.w / (np.linalg.norm(before.w) * np.linalg.norm(after.w))
    turns.append(np.degrees(np.arccos(cosine)))
    print(f"{title}: the outlier has α = {after.alpha[-1]:.2f}, and w turns by {turns[-1]:.0f}°.")

    ax.set(xlim=(-4.5, 7), ylim=(-3.5, 5), title=title)
    plot.boundary(spoilt, w=before.w, b=before.b, label="without the outlier", margins=False, ax=ax)
    plot.boundary(spoilt, after, label="with it", margins=False, ax=ax)
plt.show()
assert turns[1] > 2 * turns[0]

# %% [markdown]
# So take the squared hinge when you want a smooth objective and trust your labels, and the hinge
# when some of them may be wrong.
#
# Exercises
# ---------
#
# 1. On paper, solve the squared hinge for the two samples $x = -1$ and $x = 1$, with $y = x$. Find
#    $w$ from the primal, and again from the dual. Does any finite $C$ give the hard margin? Does
#    one under the hinge?
# 2. Suppose that you are told which samples are the support vectors. Show that $(w, b)$ then solves
#    a system of linear equations, and solve it for the 100 samples.
# 3. The hard margin on $K + I / (2C)$ gets every training sample right. Yet the squared hinge
#    misclassifies some of the 100. How can both be true? Which scores should judge the classifier?
