# %% [markdown]
"""
Lesson 1. The hard margin
=========================

Many lines separate two classes. Which is best?

We have $n$ *samples* $x_1$ to $x_n$, each a vector of $d$ numbers. Each has a *label* $y_i$, which
is $+1$ or $-1$ and names its class. We want a *classifier*: a rule that predicts the label of a new
point. Here are four samples in the plane, which we shall follow through three lessons:

- $x_1 = (1, 1)$, with $y_1 = -1$;
- $x_2 = (3, 1)$, $x_3 = (1, 3)$ and $x_4 = (4, 3)$, with $y_2 = y_3 = y_4 = +1$.

In code, the samples are the rows of `X`, and `cvxsvm.SVM` holds the data of a *support vector
machine* for our pictures. For now, read `C=np.inf` as "every sample must be on its own side". On
the axes, x₁ and x₂ stand for the two entries of a point, and not for samples.
"""

# %%
import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np

import cvxsvm
from cvxsvm import plot

X = np.array([[1, 1], [3, 1], [1, 3], [4, 3]])
y = np.array([-1, 1, 1, 1])
svm = cvxsvm.SVM(X, y, C=np.inf)

lines = {"P": ([1, 2], -4), "Q": ([3, 1], -5), "R": ([2, 2], -7)}  # explained below

fig, ax = plt.subplots(figsize=(6, 5.5))
ax.set(xlim=(-0.5, 5), ylim=(-0.5, 4), title="Three lines that separate the classes")
for name, (w, b) in lines.items():
    plot.boundary(svm, w=w, b=b, label=f"line {name}", margins=False, ax=ax)
plt.show()

# %% [markdown]
# All three lines get every sample right. But each passes close to a sample, so a new point that is
# almost the same as that sample could get the other label. A safer line would keep as far from the
# samples as it can. This lesson turns that wish into a problem that we can solve.
#
# Lines and scores
# ----------------
#
# Choose a vector of *weights* $w \ne 0$ and a number $b$, the *bias*. The *score* of a point $x$ is
#
# $$
# f(x) = w^\top x + b.
# $$
#
# We predict $+1$ where the score is positive, and $-1$ elsewhere. The *boundary* is the set where
# $f(x) = 0$. It is a line when $d = 2$, and we call it a *plane* in any dimension. Line P above has
# $w = (1, 2)$ and $b = -4$.
#
# Sample $i$ is strictly on its own side when its score has the sign of its label, that is, when
# $y_i f(x_i) > 0$. If some plane does that for every sample, the data are *separable*.
#
# The distance to a plane
# -----------------------
#
# If $p$ and $q$ are both on the plane, then $w^\top (p - q) = f(p) - f(q) = 0$. So $w$ is
# perpendicular to the plane, and the shortest way from a point $x$ to the plane runs along $w$.
# Write $\lVert w \rVert = \sqrt{w^\top w}$ for its length. Step back from $x$ by $t$ in the
# direction of $w$, and see what happens to the score:
#
# $$
# \begin{aligned}
# f\Bigl(x - t \frac{w}{\lVert w \rVert}\Bigr)
# &= w^\top x + b - t \frac{w^\top w}{\lVert w \rVert} && \text{by the definition of } f \\
# &= f(x) - t \lVert w \rVert && \text{as } w^\top w = \lVert w \rVert^2.
# \end{aligned}
# $$
#
# We reach the plane when this is zero, at $t = f(x) / \lVert w \rVert$. The distance is
# $\lvert t \rvert$. For a sample on its own side, $\lvert f(x_i) \rvert = y_i f(x_i)$. The *margin*
# $\gamma$ of a separating plane is its distance from the nearest sample:
#
# $$
# \gamma = \min_i \frac{y_i f(x_i)}{\lVert w \rVert}.
# $$


# %%
def margin(w, b):
    return np.min(y * (X @ w + b)) / np.linalg.norm(w)


for name, (w, b) in lines.items():
    print(f"line {name}: scores {X @ w + b}, margin {margin(w, b):.3f}")
    assert margin(w, b) > 0

# %% [markdown]
# Line P is the best of the three. We want the best of all: the $w$ and $b$ that maximise $\gamma$.
#
# Fixing the scale
# ----------------
#
# A minimum inside a ratio is awkward to maximise, but we have some freedom to spend. Multiply $w$
# and $b$ by the same positive number. Every score is multiplied by it, and so is $\lVert w \rVert$.
# The plane and its margin stay as they were. So we lose no plane if we agree to scale each one
# until its smallest $y_i f(x_i)$ is 1. Then
#
# $$
# \min_i y_i f(x_i) = 1 \quad \text{gives} \quad \gamma = \frac{1}{\lVert w \rVert}.
# $$
#
# Two more steps tidy the problem.
#
# 1. The largest $1 / \lVert w \rVert$ comes from the smallest $\lVert w \rVert$, and so from the
#    smallest $\tfrac12 \lVert w \rVert^2$. The square removes a root, and the half will cancel
#    when we differentiate.
# 2. It is enough to ask that every $y_i f(x_i) \ge 1$. If the smallest were above 1, we could
#    divide $w$ and $b$ by it and get a shorter $w$. So at the best answer the smallest is 1 anyway.
#
# The result is the **hard-margin SVM** (theorem 6 in the manual's proofs):
#
# $$
# \begin{aligned}
# \text{minimise} \quad & \tfrac12 \lVert w \rVert^2 \\
# \text{subject to} \quad & y_i (w^\top x_i + b) \ge 1 \quad \text{for every } i.
# \end{aligned}
# $$
#
# What we minimise is the *objective*, and the inequalities are the *constraints*. A pair $(w, b)$
# that meets them all is *feasible*, and a feasible pair with the least objective is *optimal*. The
# objective is a bowl and the constraints are linear, so the problem is *convex*: it has no false
# valley in which a search could get stuck.
#
# The problem in CVXPY
# --------------------
#
# CVXPY is a library in which a convex problem is written much as it is on paper. Each unknown is a
# `cp.Variable`. `X @ w + b` holds all $n$ scores, and `cp.multiply` multiplies entry by entry, so
# one line states all $n$ constraints. `solve` hands the problem to a *solver*, a program that does
# the search. Each variable's `value` then holds the answer.

# %%
w, b = cp.Variable(2), cp.Variable()
objective = cp.Minimize(cp.sum_squares(w) / 2)
constraint = cp.multiply(y, X @ w + b) >= 1
problem = cp.Problem(objective, [constraint])
problem.solve(solver="CLARABEL")

gamma = 1 / np.linalg.norm(w.value)
print(f"{problem.status}: w = {w.value.round(4)}, b = {b.value:.4f}, margin = {gamma:.4f}")
assert np.isclose(gamma, margin(w.value, b.value))
assert all(margin(*line) < gamma for line in lines.values())

# %% [markdown]
# The example by hand
# -------------------
#
# Four samples are few enough to check the solver. Write $w = (w_1, w_2)$. Each sample gives one
# constraint:
#
# $$
# \begin{aligned}
# -w_1 - w_2 - b &\ge 1 && \text{sample 1} \\
# 3 w_1 + w_2 + b &\ge 1 && \text{sample 2} \\
# w_1 + 3 w_2 + b &\ge 1 && \text{sample 3} \\
# 4 w_1 + 3 w_2 + b &\ge 1 && \text{sample 4.}
# \end{aligned}
# $$
#
# Adding the constraints of two samples from opposite classes cancels $b$:
#
# $$
# \begin{aligned}
# 2 w_1 &\ge 2 && \text{samples 1 and 2} \\
# 2 w_2 &\ge 2 && \text{samples 1 and 3.}
# \end{aligned}
# $$
#
# So no feasible $w$ is shorter than $(1, 1)$. Try that one. Sample 1 then needs $b \le -3$, samples
# 2 and 3 need $b \ge -3$, and sample 4 needs $b \ge -6$. One bias meets all four, and so
#
# $$
# w = (1, 1), \qquad b = -3, \qquad \gamma = 1 / \sqrt2 \approx 0.707.
# $$

# %%
assert np.allclose(w.value, [1, 1])
assert np.isclose(b.value, -3)

fig, ax = plt.subplots(figsize=(6, 5.5))
ax.set(xlim=(-0.5, 5), ylim=(-0.5, 4), title="The widest slab")
plot.boundary(svm, w=w.value, b=b.value, show=["numbers", "w", "width"], ax=ax)
plt.show()

# %% [markdown]
# The lines $f(x) = -1$ and $f(x) = +1$ are also called *the margins*. Between them lies an empty
# slab, $2 \gamma$ wide. Samples 1, 2 and 3 touch it and hold it in place, so they are called
# *support vectors*, and are ringed. (Lesson 3 says why the legend calls them free.) Sample 4 has
# $y_4 f(x_4) = 4$, with room to spare. A sample's *own margin* is the line $f(x) = y_i$, and we say
# that sample 4 lies *beyond* its margin.
#
# The solver also finds a number $\alpha_i$ for each constraint, its *multiplier*, which CVXPY calls
# `dual_value`. It measures how hard that sample pushes on the slab, as lesson 2 explains. Sample 4
# does not push at all.

# %%
print("y f(x) =", (y * (X @ w.value + b.value)).round(4))
print("α      =", constraint.dual_value.round(4))
assert list(constraint.dual_value > 1e-6) == [True, True, True, False]

# %% [markdown]
# When there is no such plane
# ---------------------------
#
# A *weighted mean* of some points adds them up with shares that are at least 0 and sum to 1. The
# set of all their weighted means is their *convex hull*: in the plane, the shape inside a rubber
# band stretched around them.
#
# The score of a weighted mean is the weighted mean of the scores. So if $f \ge 1$ at every positive
# sample, then $f \ge 1$ on their whole hull. Likewise $f \le -1$ on the negative hull. Two things
# follow.
#
# - The slab fits between the hulls, so they are at least $2 \gamma$ apart. For the widest slab it
#   is exactly $2 \gamma$ (theorem 10). Our hulls are nearest at $(1, 1)$ and $(2, 2)$.
# - If the hulls meet, no plane separates the data, since one point cannot have both scores.
#
# Add a negative sample at $(3, 2)$. It is $\tfrac12 x_2 + \tfrac16 x_3 + \tfrac13 x_4$, so it lies
# in the positive hull too. No pair $(w, b)$ is now feasible, and the solver says so.

# %%
assert np.isclose(np.linalg.norm((X[1] + X[2]) / 2 - X[0]), 2 * gamma)
assert np.allclose(X[1] / 2 + X[2] / 6 + X[3] / 3, [3, 2])

X_more, y_more = np.vstack([X, [3, 2]]), np.append(y, -1)
tangled = cp.Problem(objective, [cp.multiply(y_more, X_more @ w + b) >= 1])
tangled.solve(solver="CLARABEL")
print(tangled.status)
assert tangled.status == "infeasible"

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 5.5))
plot.hulls(svm, ax=left).set_title("Hulls that are apart")
plot.hulls(cvxsvm.SVM(X_more, y_more, C=np.inf), ax=right).set_title("Hulls that meet")
plt.show()

# %% [markdown]
# Real classes usually overlap like this. Lesson 3 deals with them.
#
# Exercises
# ---------
#
# 1. On paper. With $d = 1$, put samples at 1, 4 and 6, labelled $-1$, $+1$ and $+1$. Write down
#    the constraints, and find $w$, $b$ and the margin. Which are the support vectors?
# 2. Multiply the four samples of this lesson by 10. Predict $w$, $b$ and the margin, then check.
# 3. Remove sample 4 and solve again, by hand and in code. Then put it back and remove sample 3.
#    Why can removing a sample never narrow the margin?
