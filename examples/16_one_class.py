# %% [markdown]
"""
Lesson 16. One class
====================

You have many readings from a healthy machine, and none from a broken one. A new reading arrives.
Should it raise an alarm? With only one class, there is nothing to separate it from.

Instead we draw a small region that holds most of the readings, and call anything outside it
*novel*. You need the dual of lesson 3, and the kernels of lesson 4.
"""

# %% [markdown]
# Here are 100 made-up readings from a machine that has two ways of running. The region below was
# asked to leave out at most a tenth of them. This lesson derives it, and the symbols in its legend,
# from a simple idea: a ball.

# %%
import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np
from sklearn.svm import OneClassSVM

import cvxsvm
from cvxsvm import plot
from cvxsvm.kernels import RBF

rng = np.random.default_rng(0)


def readings(count):
    centres = np.array([[-2.0, -1.0], [2.0, 1.0]])
    return centres[rng.integers(2, size=count)] + 0.6 * rng.normal(size=(count, 2))


n, nu, gamma = 100, 0.1, 0.3
X = readings(n)
model = cvxsvm.OneClass(X, nu=nu, kernel=RBF(gamma))
best = cvxsvm.optimum(model)

plot.boundary(model, best)
plt.show()

# %% [markdown]
# The smallest ball
# -----------------
#
# Let $\phi_i = \phi(x_i)$ be the features of the $n$ samples. We want a ball around them, with a
# centre $c$ and a small radius $R$. One stray sample should not blow it up, so we let a sample lie
# outside if it pays for a slack $\xi_i$. Write the price as $1 / (\nu n)$, where $\nu$ ("nu") is a
# number between 0 and 1 that we choose. Its meaning will appear soon. The radius occurs only as
# $R^2$, so treat $R^2$ as one variable.
#
# $$
# \begin{aligned}
# \text{minimise} \quad & R^2 + \frac{1}{\nu n} \sum_i \xi_i \\
# \text{subject to} \quad & \lVert \phi_i - c \rVert^2 \le R^2 + \xi_i, \qquad \xi_i \ge 0.
# \end{aligned}
# $$
#
# Give the first constraint a multiplier $\alpha_i \ge 0$, and the second a multiplier
# $\mu_i \ge 0$. Write down the Lagrangian, and then collect the terms of each variable:
#
# $$
# \begin{aligned}
# L &= R^2 + \frac{1}{\nu n} \sum_i \xi_i
#    + \sum_i \alpha_i \bigl( \lVert \phi_i - c \rVert^2 - R^2 - \xi_i \bigr)
#    - \sum_i \mu_i \xi_i \\
# &= R^2 \Bigl( 1 - \sum_i \alpha_i \Bigr)
#    + \sum_i \xi_i \Bigl( \frac{1}{\nu n} - \alpha_i - \mu_i \Bigr)
#    + \sum_i \alpha_i \lVert \phi_i - c \rVert^2.
# \end{aligned}
# $$
#
# This is convex, so at its minimum each derivative is zero:
#
# $$
# \begin{aligned}
# \textstyle\sum_i \alpha_i &= 1 && \text{from } R^2 \\
# \alpha_i &= 1 / (\nu n) - \mu_i \le 1 / (\nu n) && \text{from } \xi_i \\
# c &= \textstyle\sum_i \alpha_i \phi_i
#    && \text{from } c, \text{ as } \textstyle\sum_i 2\alpha_i (c - \phi_i) = 0.
# \end{aligned}
# $$
#
# So the centre is a weighted mean of the samples. Only the last sum in $L$ is left. With the Gram
# matrix $K_{ij} = \phi_i^\top \phi_j$, it is
#
# $$
# \begin{aligned}
# & \sum_i \alpha_i \lVert \phi_i - c \rVert^2 \\
# &= \sum_i \alpha_i K_{ii} - 2 c^\top \sum_i \alpha_i \phi_i + \lVert c \rVert^2 \sum_i \alpha_i
#    && \text{expanding the square} \\
# &= \sum_i \alpha_i K_{ii} - \lVert c \rVert^2 && \text{as the two sums are } c \text{ and } 1 \\
# &= \sum_i \alpha_i K_{ii} - \alpha^\top K \alpha && \text{writing out } c.
# \end{aligned}
# $$
#
# The dual maximises this, subject to $0 \le \alpha_i \le 1 / (\nu n)$ and $\sum_i \alpha_i = 1$.
#
# From a ball to any shape
# ------------------------
#
# A ball around the readings themselves would also cover the empty ground between the two clusters.
# But the dual needs only $K$, so we can put the ball among the features of the RBF kernel,
# $k(x, x') = \exp(-\gamma \lVert x - x' \rVert^2)$.
#
# That kernel has $k(x, x) = 1$ for every $x$. The dual's first sum is then 1, whatever $\alpha$ is,
# and all that remains is to
#
# $$
# \text{minimise} \quad \alpha^\top K \alpha \qquad \text{subject to} \quad
# 0 \le \alpha_i \le \frac{1}{\nu n}, \qquad \sum_i \alpha_i = 1.
# $$
#
# A point $x$ is in the ball when $R^2 - \lVert \phi(x) - c \rVert^2 \ge 0$. Expand the square:
#
# $$
# \begin{aligned}
# R^2 - \lVert \phi(x) - c \rVert^2
# &= R^2 - 1 + 2 c^\top \phi(x) - \lVert c \rVert^2 && \text{as } k(x, x) = 1 \\
# &= 2 \bigl( c^\top \phi(x) - \rho \bigr)
#    && \text{naming } \rho = \tfrac12 (1 + \lVert c \rVert^2 - R^2).
# \end{aligned}
# $$
#
# So the region is where this *score* is not negative:
#
# $$
# f(x) = c^\top \phi(x) - \rho = \sum_i \alpha_i\, k(x_i, x) - \rho.
# $$
#
# Picture a bump of height $\alpha_i$ on each sample. The bumps add up to a landscape, which is
# flooded to the level $\rho$ ("rho"). The region is the dry land. A sample with
# $0 < \alpha_i < 1 / (\nu n)$ is on the shore, like a free sample in lesson 3. It gives $\rho$.
#
# Let us solve this dual in CVXPY, and compare the scores with those of `OneClass`, and of
# scikit-learn, whose scores are $\nu n$ times ours.

# %%
K = np.exp(-gamma * np.square(X[:, None] - X).sum(axis=2))
alpha = cp.Variable(n)
constraints = [alpha >= 0, alpha <= 1 / (nu * n), cp.sum(alpha) == 1]
objective = cp.quad_form(alpha, cp.psd_wrap(K))  # psd_wrap tells CVXPY that K is a Gram matrix
cp.Problem(cp.Minimize(objective), constraints).solve("CLARABEL")

heights = K @ alpha.value
on_the_shore = np.argmin(np.abs(alpha.value - 0.5 / (nu * n)))  # the α farthest from its limits
rho = heights[on_the_shore]
print(f"ρ = {rho:.5f} by hand, and {best.rho:.5f} from OneClass.")

scores = best.decision_function(X)
theirs = OneClassSVM(nu=nu, gamma=gamma, tol=1e-8).fit(X)
assert np.allclose(scores, heights - rho, atol=1e-5)
assert np.allclose(scores, theirs.decision_function(X) / (nu * n), atol=1e-5)
assert best.predict([[-2, -1], [0, 0], [2, 1]]).tolist() == [1, -1, 1]  # the middle is novel

# %% [markdown]
# The ball is also a plane
# ------------------------
#
# The score is linear in $\phi(x)$, so among the features it is a plane, with $w = c$ and
# $b = -\rho$. This is no accident. Every $\phi(x)$ has length 1, so all lie on a sphere, and a ball
# meets a sphere in a patch that a plane could have cut off.
#
# The best slack is $\xi_i = 2 \max(0, \rho - w^\top \phi_i)$, by the expansion above. With
# $R^2 = 1 + \lVert w \rVert^2 - 2\rho$, the ball's objective becomes 1 plus twice
#
# $$
# \tfrac12 \lVert w \rVert^2 - \rho + \frac{1}{\nu n} \sum_i \max(0,\; \rho - w^\top \phi_i).
# $$
#
# This is how the *one-class SVM* is usually stated, and it is what `OneClass` minimises. It pushes
# a plane away from the origin, with most of the samples beyond it. For a kernel whose $k(x, x)$
# varies, the plane and the ball are different models.

# %%
c2 = best.alpha @ K @ best.alpha  # ‖c‖²
R2 = 1 + c2 - 2 * best.rho
squared_distances = 1 - 2 * K @ best.alpha + c2
ball = R2 + np.maximum(0, squared_distances - R2).sum() / (nu * n)
assert np.isclose(ball, 1 - c2)  # the ball's primal meets its dual
assert np.isclose(ball, 1 + 2 * best.objective)

# %% [markdown]
# What ν means
# ------------
#
# A sample outside the ball has $\xi_i > 0$. As in lesson 3, the KKT conditions then put its
# $\alpha_i$ at the cap, $1 / (\nu n)$. No $\alpha_i$ is larger, and together they sum to 1.
# Therefore
#
# $$
# \frac{\text{samples outside}}{\nu n} \le 1 \le \frac{\text{support vectors}}{\nu n}.
# $$
#
# So **at most a share ν of the samples are outside, and at least that share are support vectors**.
# Lesson 13 finds the same for two classes.
#
# That is a promise about the training samples alone. To see how often a healthy machine would raise
# a false alarm, we need fresh readings. Try three values of $\gamma$. A larger one makes the bumps
# narrower.

# %%
fresh = readings(5000)
fig, axes = plt.subplots(1, 3, figsize=(14, 4.5))
alarms = []
for ax, gamma in zip(axes, [0.02, 0.3, 5], strict=True):
    model = cvxsvm.OneClass(X, nu=nu, kernel=RBF(gamma))
    best = cvxsvm.optimum(model)
    outside, support = np.sum(best.predict(X) < 0), len(best.support)
    assert outside <= nu * n <= support

    alarms.append(np.mean(best.predict(fresh) < 0))
    print(f"γ = {gamma:4}: {outside} outside, {support} support vectors, {alarms[-1]:.0%} alarms")
    plot.boundary(model, best, ax=ax).set_title(f"γ = {gamma}")
plt.show()

assert max(alarms[:2]) < 2 * nu
assert alarms[2] > 4 * nu

# %% [markdown]
# With wide bumps the region is one oval, and it would miss a fault between the clusters.
# With narrow ones it clings to the samples. The promise still holds, yet the false alarms are
# several times $\nu$. The warning sign is the number of support vectors, as in lesson 6.
#
# Exercises
# ---------
#
# 1. On paper, take the two samples $x = -1$ and $x = 1$, the RBF kernel and $\nu = 1/2$. Find
#    $\alpha$ and $\rho$. Is the point $x = 0$ novel when $\gamma = 1/4$? When $\gamma = 1$?
# 2. What is $\alpha$ when $\nu = 1$? Describe the landscape, and say what is lost.
# 3. Subtract the mean from the readings, and fit `OneClass` with no kernel. Use the objective in
#    "The ball is also a plane" to explain the result.
