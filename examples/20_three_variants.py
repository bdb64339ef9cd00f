# %% [markdown]
"""
Lesson 20. Sparse weights, many classes and uncertain inputs
============================================================

What if most features are useless, or there are three classes, or the inputs are not exact?

Once the SVM is written as a convex problem, each of these needs only a small change to it. We
change the norm, then the scores, and then the constraints.
"""

# %%
from types import SimpleNamespace

import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Polygon

import cvxsvm
from cvxsvm import formulations, plot

rng = np.random.default_rng(0)
y = np.repeat([-1, 1], 40)
X = rng.normal(size=(80, 20))
X[:, :3] += np.outer(y, [1.0, -0.8, 0.6])  # the other 17 features are noise

ordinary = cvxsvm.optimum(cvxsvm.SVM(X, y, C=0.1)).w
assert np.all(np.abs(ordinary) > 1e-4)

fig, ax = plt.subplots(figsize=(7, 3.5), layout="constrained")
ax.bar(range(1, 4), ordinary[:3], color="#D55E00", hatch="//", label="useful")
ax.bar(range(4, 21), ordinary[3:], color="0.6", label="noise")
ax.set(title="The SVM gives every feature a weight", xlabel="feature", ylabel="weight")
ax.set_xticks([1, 5, 10, 15, 20])
ax.legend(frameon=False)
plt.show()

# %% [markdown]
# Sparse weights
# --------------
#
# Only three of these twenty features say anything about the label, yet the SVM's score
# $f(x) = w^\top x + b$ uses them all. A small weight $w_j$ costs $\tfrac12 w_j^2$, which is next to
# nothing, so the least gain pays for it. We would like $w$ to be *sparse*, with most of its entries
# exactly 0. So charge by the $\ell_1$ *norm*, $\lVert w \rVert_1 = \sum_j \lvert w_j \rvert$, which
# has the same price for each unit of a weight, however small:
#
# $$
# \text{minimise} \quad \lVert w \rVert_1 + C \sum_i \max \bigl( 0, 1 - y_i f(x_i) \bigr).
# $$
#
# The dual shows where the zeros come from. Write $v = \sum_i \alpha_i y_i x_i$. The Lagrangian is
# that of lesson 3, except for its terms in $w$, which are now
#
# $$
# \lVert w \rVert_1 - w^\top v = \sum_j \bigl( \lvert w_j \rvert - w_j v_j \bigr).
# $$
#
# Minimise term $j$ over $w_j$. There are three cases.
#
# - If $\lvert v_j \rvert > 1$, it falls to $-\infty$. So the dual must forbid this.
# - If $\lvert v_j \rvert = 1$, its least value is 0, at any $w_j$ that is 0 or has the sign of
#   $v_j$.
# - If $\lvert v_j \rvert < 1$, its least value is 0, and **only** $w_j = 0$ reaches it.
#
# The terms in $b$ and in the slacks give the same constraints as before. So the dual is
#
# $$
# \begin{aligned}
# \text{maximise} \quad & \sum_i \alpha_i \\
# \text{subject to} \quad & 0 \le \alpha_i \le C, \quad \sum_i \alpha_i y_i = 0,
# \quad \lvert v_j \rvert \le 1 \text{ for every } j,
# \end{aligned}
# $$
#
# and a feature gets a weight only if its $\lvert v_j \rvert$ reaches 1 (theorem 21).

# %%
C = cp.Parameter(nonneg=True, value=0.1)
w, b = cp.Variable(20), cp.Variable()
loss = cp.sum(cp.pos(1 - cp.multiply(y, X @ w + b)))
primal = cp.Problem(cp.Minimize(cp.norm1(w) + C * loss))
primal.solve(solver="CLARABEL")

alpha = cp.Variable(80)
v = X.T @ cp.multiply(y, alpha)
constraints = [alpha >= 0, alpha <= C, y @ alpha == 0, cp.abs(v) <= 1]
dual = cp.Problem(cp.Maximize(cp.sum(alpha)), constraints)
dual.solve(solver="CLARABEL")

tiny = 1e-5  # a solver's zeros are not exact
used = np.abs(w.value) > tiny
print(f"P = {primal.value:.4f}, D = {dual.value:.4f}, features used: {np.flatnonzero(used) + 1}")
assert np.isclose(primal.value, dual.value)
assert np.allclose(np.abs(v.value[used]), 1)
assert used[:3].all()
assert used.sum() == 4

# %% [markdown]
# At the same $C$, only four features are left, and the three useful ones are among them.
#
# The objective has two aims, a small norm and a small loss, and each $C$ strikes one bargain
# between them. Together these make the *trade-off curve*: no plane lies below it. As $C$ grows we
# move down the curve, and features come into use. The three useful ones come first, and buy most of
# the fall in the loss. The rest only fit the noise.

# %%
Cs = np.geomspace(0.01, 3, 50)
weights, losses = np.zeros((50, 20)), np.zeros(50)
for k, price in enumerate(Cs):
    C.value = price
    primal.solve(solver="CLARABEL")
    weights[k], losses[k] = w.value, loss.value
norms, used = np.abs(weights).sum(axis=1), np.abs(weights) > tiny

assert np.all(np.diff(norms) >= -tiny)
assert np.all(np.diff(losses) <= tiny)
last = np.argmax(used[:, 3:].any(axis=1)) - 1  # the last C before any noise is used
assert used[last, :3].all()
assert losses[last] < losses[0] / 2

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
left.plot(norms, losses, ".-", color="#0072B2")
for k in [0, last, -1]:
    label = f"{used[k].sum()} features"
    left.annotate(label, (norms[k], losses[k]), (0, 8), textcoords="offset points")
left.set(title="The trade-off curve", xlabel="‖w‖₁", ylabel="total hinge loss")
left.set(xlim=(-0.5, 10), ylim=(-4, 90))
right.semilogx(Cs, weights[:, 3:], color="0.6", lw=1, label=["noise"] + [None] * 16)
right.semilogx(Cs, weights[:, :3], color="#D55E00", lw=2.5, label=["useful", None, None])
right.set(title="The weights along it", xlabel="C", ylabel="weight")
right.legend(frameon=False)
plt.show()

# %% [markdown]
# Many classes at once
# --------------------
#
# Now let the labels $y_i$ be classes 0, 1, 2 and so on. Give each class $k$ a score of its own,
# $f_k(x) = w_k^\top x + b_k$, and predict the class that scores highest. We ask that a sample's own
# class beat every rival by 1, and allow it one slack $\xi_i$. This is Crammer and Singer's SVM:
#
# $$
# \begin{aligned}
# \text{minimise} \quad & \tfrac12 \sum_k \lVert w_k \rVert^2 + C \sum_i \xi_i \\
# \text{subject to} \quad & f_{y_i}(x_i) - f_k(x_i) \ge 1 - \xi_i
# \text{ for every } k \ne y_i, \quad \xi_i \ge 0.
# \end{aligned}
# $$
#
# One line of code can hold both kinds of constraint. Let $Y_{ik}$ be 1 if sample $i$ is of class
# $k$, and otherwise 0, and ask for $f_{y_i}(x_i) - f_k(x_i) \ge 1 - Y_{ik} - \xi_i$ for *every*
# $k$. For the sample's own class, that reads $0 \ge -\xi_i$.

# %%
labels = np.repeat([0, 1, 2], 15)
points = 0.7 * rng.normal(size=(45, 2)) + np.array([[-2, 0], [1.5, -1], [1, 2]])[labels]
Y = np.eye(3)[labels]

W, biases, xi = cp.Variable((3, 2)), cp.Variable(3), cp.Variable(45)  # row k of W is w_k
scores = [points @ W[k] + biases[k] for k in range(3)]
own = sum(cp.multiply(Y[:, k], scores[k]) for k in range(3))
constraints = [own - scores[k] >= 1 - Y[:, k] - xi for k in range(3)]
joint = cp.Problem(cp.Minimize(cp.sum_squares(W) / 2 + cp.sum(xi)), constraints)  # C = 1
joint.solve(solver="CLARABEL")

floor = formulations.multiclass_dual(points, labels, C=1).solve(solver="CLARABEL")
print(f"P = {joint.value:.4f}, D = {floor:.4f}")
assert np.isclose(joint.value, floor)

# %% [markdown]
# The dual, which cvxsvm has ready, confirms the value. Class $k$ wins where $f_k(x) \ge f_l(x)$ for
# every rival $l$. Each of these inequalities holds on one side of a line, so each region is convex,
# and together they leave no gap. With three classes, the borders meet at the star, where all tie.


# %%
def predict(X):
    return np.argmax(X @ W.value.T + biases.value, axis=1)


tie = np.linalg.solve(W.value[1:] - W.value[0], biases.value[0] - biases.value[1:])
classifier = SimpleNamespace(classes_=[0, 1, 2], predict=predict)  # all that regions needs
ax = plot.regions(classifier, points, labels, class_names=["class 0", "class 1", "class 2"])
ax.plot(*tie, "k*", markersize=14)
ax.set_title("Three scores, trained together")
plt.show()

# %% [markdown]
# Uncertain inputs
# ----------------
#
# Return to two classes, and to the samples and the matrix $A$ of lesson 5. Suppose that each input
# was measured with an error $u$, of which we know only that $\lVert Au \rVert \le r$. The true
# input then lies in an ellipsoid around $x_i$, whose shape is set by $A$ and whose size is set by
# the *radius* $r$. A **robust** SVM asks the whole ellipsoid to keep beyond the margin, up to a
# slack. With the weights $z$ on the inputs, that is
#
# $$
# y_i \bigl( z^\top (x_i + u) + b \bigr) \ge 1 - \xi_i
# \quad \text{for every } u \text{ with } \lVert Au \rVert \le r.
# $$
#
# These are infinitely many constraints, but only the worst $u$ matters. As in lesson 5, let
# $M = A^\top A$ and $w = A M^{-1} z$, so that $z = A^\top w$. Then
#
# $$
# \begin{aligned}
# y_i z^\top u &= y_i w^\top (Au) && \text{as } z = A^\top w \\
# &\ge -\lVert w \rVert \, \lVert Au \rVert && \text{by the Cauchy–Schwarz inequality} \\
# &\ge -r \lVert w \rVert && \text{as } \lVert Au \rVert \le r.
# \end{aligned}
# $$
#
# Both steps are equalities at $u = -y_i r M^{-1} z / \lVert w \rVert$, so that is the worst error.
# And $\lVert w \rVert^2 = z^\top M^{-1} z$ is the weighted norm of lesson 5. One constraint for
# each sample is therefore enough:
#
# $$
# \begin{aligned}
# \text{minimise} \quad & \tfrac12 \lVert w \rVert^2 + C \sum_i \xi_i \\
# \text{subject to} \quad & y_i (z^\top x_i + b) - r \lVert w \rVert \ge 1 - \xi_i,
# \quad \xi_i \ge 0, \quad w = A M^{-1} z.
# \end{aligned}
# $$
#
# A norm in a constraint makes this a *second-order cone problem*. It is still convex.

# %%
rng = np.random.default_rng(8)
y = np.repeat([-1, 1], 12)
X = 0.4 * rng.normal(size=(24, 2)) + np.outer(y, [1.5, 0.6])
A = np.array([[1.0, -0.6], [0.0, 0.5], [1.0, -0.4]])
M_inverse = np.linalg.inv(A.T @ A)

r = 0.3
z, b, xi = cp.Variable(2), cp.Variable(), cp.Variable(24)
w = A @ M_inverse @ z
constraints = [cp.multiply(y, X @ z + b) - r * cp.norm(w) >= 1 - xi, xi >= 0]
robust = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + 100 * cp.sum(xi)), constraints)  # C = 100
robust.solve(solver="CLARABEL")

floor = formulations.robust_dual(X @ A.T, y, C=100, radius=r).solve(solver="CLARABEL")
print(f"P = {robust.value:.4f}, D = {floor:.4f}")
assert np.isclose(robust.value, floor)
assert xi.value.max() < tiny

angles = np.linspace(0, 2 * np.pi, 361)
errors = r * np.column_stack([np.cos(angles), np.sin(angles)]) @ np.linalg.cholesky(M_inverse).T
assert np.allclose(np.linalg.norm(errors @ A.T, axis=1), r)  # the rim of the ellipse
assert np.isclose(min(errors @ z.value), -r * np.linalg.norm(w.value), rtol=1e-4)

# %% [markdown]
# The weighted margin once more
# -----------------------------
#
# No sample needed slack there. Without slack, move $r \lVert w \rVert$ to the right of each
# constraint, and divide by $\lVert w \rVert$:
#
# $$
# \frac{y_i (z^\top x_i + b)}{\lVert w \rVert} \ge \frac{1}{\lVert w \rVert} + r.
# $$
#
# The left side is the distance of $Ax_i$ from the boundary, among the features. So to make
# $\lVert w \rVert$ small is to make the least of these distances large, just as in lesson 5.
# **Without slack, the robust boundary is that of the weighted margin.** If that margin is $\gamma$,
# then $1 / \lVert w \rVert = \gamma - r$: the ellipses have used up $r$ of it. And $\gamma$ itself
# has a new meaning. Some line keeps the two classes' ellipses apart only while $r < \gamma$.

# %%
svm = cvxsvm.SVM(X, y, C=np.inf, A=A)
best = cvxsvm.optimum(svm)
gamma = best.margin
print(f"γ = {gamma:.4f}, and the robust SVM has 1/‖w‖ = {1 / np.linalg.norm(w.value):.4f}")
assert np.isclose(1 / np.linalg.norm(w.value), gamma - r)

stretch = gamma / (gamma - r)
assert np.allclose([*z.value, b.value], stretch * np.array([*best.z, best.b]), atol=1e-3)

for share, status in [(0.95, "optimal"), (1.05, "infeasible")]:
    normal, bias = cp.Variable(3), cp.Variable()
    apart = cp.multiply(y, X @ A.T @ normal + bias) - share * gamma * cp.norm(normal) >= 1
    search = cp.Problem(cp.Minimize(0), [apart])
    search.solve(solver="CLARABEL")
    assert search.status == status

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 5.5))
for ax in [left, right]:
    ax.set(xlim=(-3.3, 3.3), ylim=(-3, 3.2))
for x in X:
    left.add_patch(Polygon(x + errors, facecolor="#CC79A720", edgecolor="#CC79A7"))
plot.boundary(svm, z=z.value, b=b.value, label="robust", ax=left)
left.set_title(f"Each input may move by r = {r}")
plot.weighted_margin(svm, ax=right).set_title(f"The largest ellipses that fit: γ = {gamma:.2f}")
plt.show()

# %% [markdown]
# All three variants are in `cvxsvm.formulations`, each with its dual. `cvxsvm show l1_primal`
# prints one, ready to paste and change.
#
# Exercises
# ---------
#
# 1. The trade-off curve starts at $w = 0$. For two classes of the same size, use the dual to find
#    the largest $C$ at which $w = 0$ is optimal. Which feature comes into use first? Check both on
#    this lesson's data.
# 2. On paper. Show that the optimal $w_k$ of the multiclass SVM sum to 0. Deduce that with two
#    classes its value is half that of the ordinary SVM at $2C$, and test that with `equivalent`.
# 3. On paper. With $d = 1$ and $A = 1$, put samples at $-1$ and $1$, labelled $-1$ and $+1$. Solve
#    the robust SVM for every $r$ and $C$. What happens once the two intervals meet?
