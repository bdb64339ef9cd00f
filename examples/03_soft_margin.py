# %% [markdown]
"""
Lesson 3. The soft margin
=========================

Real classes overlap. What is the best plane when every plane makes mistakes?

The hulls of the two classes below meet, so by lesson 1 the hard margin has no answer. Even on
separable data it can be a poor choice, since one stray sample can squeeze the slab to almost
nothing. We need a way to give up on a few samples.
"""

# %%
import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np

import cvxsvm
from cvxsvm import plot

rng = np.random.default_rng(0)
y = np.repeat([-1, 1], 20)
X = rng.normal(size=(40, 2)) + np.outer(y, [1.0, 0.7])

plot.hulls(cvxsvm.SVM(X, y, C=np.inf)).set_title("No line separates these classes")
plt.show()

# %% [markdown]
# Slack, and its price
# --------------------
#
# As before, the score is $f(x) = w^\top x + b$. Let sample $i$ fall short of $y_i f(x_i) \ge 1$ by
# an amount $\xi_i \ge 0$, its *slack*. Choose a price $C > 0$, and charge it for each unit of
# slack. This is the **soft-margin SVM**, a problem in $w$, $b$ and $\xi$:
#
# $$
# \begin{aligned}
# \text{minimise} \quad & P = \tfrac12 \lVert w \rVert^2 + C \sum_i \xi_i \\
# \text{subject to} \quad & y_i f(x_i) \ge 1 - \xi_i, \quad \xi_i \ge 0 \quad \text{for every } i.
# \end{aligned}
# $$
#
# Enough slack makes any plane feasible. The first term wants a wide slab, the second wants
# little slack, and $C$ sets the balance. An infinite price forbids slack, which is
# why `C=np.inf` meant the hard margin. We still call $1 / \lVert w \rVert$ the margin.
#
# In CVXPY the slacks are one more variable. We make $C$ a `cp.Parameter`: a constant whose `value`
# we can change later, without writing the problem again.

# %%
C = cp.Parameter(nonneg=True, value=1.0)
w, b, xi = cp.Variable(2), cp.Variable(), cp.Variable(40)
margins, slacks = cp.multiply(y, X @ w + b) >= 1 - xi, xi >= 0
primal = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(xi)), [margins, slacks])
primal.solve(solver="CLARABEL")

tiny = 1e-5  # a solver's numbers are not exact
print(f"P = {primal.value:.4f}, w = {w.value.round(4)}, b = {b.value:.4f}")
print(np.sum(xi.value > tiny), "samples have slack.")

# %% [markdown]
# For a given plane, the constraints say that $\xi_i$ is at least $1 - y_i f(x_i)$ and at least 0.
# The cheapest choice is the larger of the two, which is called the *hinge loss*. So the same
# problem can be written with no constraints at all (theorem 5):
#
# $$
# \text{minimise} \quad \tfrac12 \lVert w \rVert^2 + C \sum_i \max(0, 1 - y_i f(x_i)).
# $$
#
# The hinge loss is 0 for a sample on or beyond its margin, 1 on the boundary, and more on the wrong
# side. So it is never below the *0–1 loss*, which simply counts a mistake as 1. We would like to
# minimise that count, but its jump makes the problem very hard. The hinge keeps it convex.

# %%
yf = y * (X @ w.value + b.value)
assert np.allclose(xi.value, np.maximum(0, 1 - yf), atol=tiny)

plot.losses(show=["zero_one", "hinge"]).set_title("What one sample costs")
plt.show()

# %% [markdown]
# The dual
# --------
#
# Follow the steps of lesson 2. There are now two constraints for each sample, so there are two
# multipliers: $\alpha_i \ge 0$ for the margin, and $\mu_i \ge 0$ for $\xi_i \ge 0$. Again write
# $v = \sum_i \alpha_i y_i x_i$. Start from the Lagrangian, gather the terms in each $\xi_i$, and
# complete the square in $w$ exactly as before:
#
# $$
# \begin{aligned}
# L &= P - \sum_i \alpha_i \bigl( y_i f(x_i) - 1 + \xi_i \bigr) - \sum_i \mu_i \xi_i \\
# &= \tfrac12 \lVert w \rVert^2 - \sum_i \alpha_i \bigl( y_i f(x_i) - 1 \bigr)
# + \sum_i (C - \alpha_i - \mu_i) \xi_i \\
# &= \tfrac12 \lVert w - v \rVert^2 - \tfrac12 \lVert v \rVert^2 - b \sum_i \alpha_i y_i
# + \sum_i \alpha_i + \sum_i (C - \alpha_i - \mu_i) \xi_i.
# \end{aligned}
# $$
#
# Only the last sum is new. It is a straight line in each $\xi_i$, so as with $b$, the minimum is
# $-\infty$ unless the slope is zero. That needs $\mu_i = C - \alpha_i$, and then $\mu_i \ge 0$
# says that $\alpha_i \le C$. The sum vanishes, and leaves the same $D$ as in lesson 2:
#
# $$
# \begin{aligned}
# \text{maximise} \quad & D(\alpha) = \sum_i \alpha_i - \tfrac12 \lVert v \rVert^2 \\
# \text{subject to} \quad & 0 \le \alpha_i \le C \text{ for every } i,
# \quad \sum_i \alpha_i y_i = 0.
# \end{aligned}
# $$
#
# Slack has changed one thing: no sample may push harder than $C$. The constraints are affine and
# can always be met, so by Slater's condition strong duality holds for any data (theorem 8). The
# answer of the dual should be the multipliers that the solver found for the primal.

# %%
alpha = cp.Variable(40)
v = X.T @ cp.multiply(y, alpha)
constraints = [alpha >= 0, alpha <= C, y @ alpha == 0]
dual = cp.Problem(cp.Maximize(cp.sum(alpha) - cp.sum_squares(v) / 2), constraints)
dual.solve(solver="CLARABEL")

print(f"D = {dual.value:.4f}, v = {v.value.round(4)}")
assert np.isclose(dual.value, primal.value)
assert np.allclose(v.value, w.value, atol=tiny)
assert np.allclose(margins.dual_value, alpha.value, atol=tiny)
assert np.allclose(slacks.dual_value, C.value - alpha.value, atol=tiny)  # these are μ

# %% [markdown]
# The three kinds of sample
# -------------------------
#
# For a feasible $\alpha$, the last line for $L$ is $D + \tfrac12 \lVert w - v \rVert^2$. Set it
# equal to the first line, and the gap is again a sum of terms that cannot be negative:
#
# $$
# P - D = \tfrac12 \lVert w - v \rVert^2 + \sum_i \alpha_i \bigl( y_i f(x_i) - 1 + \xi_i \bigr)
# + \sum_i (C - \alpha_i) \xi_i.
# $$
#
# So the KKT conditions are that both problems' constraints hold, that $w = v$, and that
#
# $$
# \alpha_i \bigl( y_i f(x_i) - 1 + \xi_i \bigr) = 0, \qquad (C - \alpha_i) \xi_i = 0
# \qquad \text{for every } i.
# $$
#
# These two equations sort the samples into three *kinds* (theorem 9).
#
# - **None**, with $\alpha_i = 0$. The second equation gives $\xi_i = 0$, so $y_i f(x_i) \ge 1$. The
#   sample is on or beyond its margin, and is not a support vector.
# - **Free**, with $0 < \alpha_i < C$. The second gives $\xi_i = 0$, and then the first gives
#   $y_i f(x_i) = 1$. The sample is exactly on its margin.
# - **Bound**, with $\alpha_i = C$. The first gives $y_i f(x_i) = 1 - \xi_i \le 1$. The sample is on
#   its margin, inside the slab, or on the wrong side.
#
# In short, a feasible $\alpha$ and a plane with $w = v$ are optimal exactly when every sample lies
# where its kind says. As in lesson 2, the optimal $w$ is unique. But only a *free* support vector
# now gives the bias, as $b = y_i - w^\top x_i$. Let us sort our forty samples by their $\alpha_i$,
# and see where each kind lies.

# %%
none, bound = alpha.value < tiny, alpha.value > C.value - tiny
free = ~none & ~bound
for name, kind in [("none", none), ("free", free), ("bound", bound)]:
    print(f"{name:>5}: {kind.sum():2}, with yf from {yf[kind].min():.3f} to {yf[kind].max():.3f}")

assert np.all(yf[none] >= 1 - tiny)
assert np.allclose(yf[free], 1)
assert np.all(yf[bound] <= 1 + tiny)

svm = cvxsvm.SVM(X, y, C=1.0)
plot.boundary(svm, w=w.value, b=b.value).set_title("Three kinds of sample")
plt.show()

# %% [markdown]
# The example by hand
# -------------------
#
# Return to $x_1 = (1, 1)$, labelled $-1$, and $x_2 = (3, 1)$, $x_3 = (1, 3)$ and $x_4 = (4, 3)$,
# labelled $+1$. With $\alpha_4 = 0$, lesson 2 found
#
# $$
# \alpha_1 = \alpha_2 + \alpha_3, \qquad v = (2 \alpha_2, 2 \alpha_3), \qquad
# D = 2 (\alpha_2 + \alpha_3) - 2 (\alpha_2^2 + \alpha_3^2),
# $$
#
# and the best $\alpha$ was $(1, \tfrac12, \tfrac12, 0)$. If $C \ge 1$, no multiplier is above the
# cap, and nothing changes. Take $C = \tfrac34$ instead. Sample 1 would push harder than it may, so
# guess that it is bound: $\alpha_2 + \alpha_3 = \tfrac34$. Two numbers with a fixed sum have the
# least sum of squares when they are equal. So $D$ is greatest at
#
# $$
# \alpha = (\tfrac34, \tfrac38, \tfrac38, 0), \qquad w = v = (\tfrac34, \tfrac34).
# $$
#
# Sample 2 is free, and gives $b = 1 - 3 = -2$. Now test the guesses. The four values of
# $y_i f(x_i)$ are $\tfrac12$, 1, 1 and $\tfrac{13}{4}$, just as the kinds bound, free, free and
# none require. The only slack is $\xi_1 = \tfrac12$, and the gap is zero:
#
# $$
# P = \tfrac{9}{16} + \tfrac34 \cdot \tfrac12 = \tfrac{15}{16}, \qquad
# D = \tfrac32 - \tfrac{9}{16} = \tfrac{15}{16}.
# $$

# %%
small = cvxsvm.SVM([[1, 1], [3, 1], [1, 3], [4, 3]], [-1, 1, 1, 1], C=0.75)
key = cvxsvm.exact(small)  # the optimum, in fractions
print(key)
assert key.alpha == (3 / 4, 3 / 8, 3 / 8, 0)
assert (key.w, key.b, key.objective) == ((3 / 4, 3 / 4), -2, 15 / 16)
assert cvxsvm.exact(small.replace(C=1)).w == (1, 1)  # replace makes a changed copy

fig, axes = plt.subplots(1, 2, figsize=(10, 5.5))
for ax, price in zip(axes, [1, 0.75], strict=True):
    ax.set(xlim=(-0.5, 5), ylim=(-0.5, 4), title=f"C = {price}")
    priced = small.replace(C=price)
    plot.boundary(priced, cvxsvm.exact(priced), show=["alpha"], ax=ax)
plt.show()

# %% [markdown]
# At the lower price, it pays to let sample 1 into the slab and make the slab wider.
#
# When no support vector is free
# ------------------------------
#
# It can happen that no support vector is free, as in the next picture. Then the kinds give only
# inequalities for $b$. These may still leave one value, but often a whole interval is optimal. Here
# the plane can slide through the green band at no cost. cvxsvm reports that interval, and predicts
# with its midpoint.

# %%
loose = cvxsvm.SVM([[-2, 0], [-1, 1], [1, -1], [2, 1]], [-1, -1, 1, 1], C=0.075)
sliding = cvxsvm.optimum(loose)
low, high = sliding.b_interval
print(f"Every b from {low:.3f} to {high:.3f} is optimal.")
assert "free" not in sliding.kinds
assert low < high

plot.boundary(loose, sliding).set_title("No free support vector")
plt.show()

# %% [markdown]
# What C does
# -----------
#
# With a small $C$, slack is cheap: $w$ is short and the slab is wide. If the classes are the same
# size, as here, nearly every sample is bound. As $C$ grows, $w$ lengthens and the slab narrows,
# until no plane could reduce the total slack any further. The problem cannot choose $C$ for us.
# Lesson 6 shows how to judge such a choice by testing on samples that were left out. Here we
# give the parameter one value after another, and solve the same problem again.

# %%
Cs = np.geomspace(1e-3, 1e3, 43)
lengths = []
for price in Cs:
    C.value = price
    primal.solve(solver="CLARABEL")
    lengths.append(np.linalg.norm(w.value))
assert np.all(np.diff(lengths) >= -tiny)

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4))
left.semilogx(Cs, lengths)
left.set(xlabel="C", ylabel="‖w‖")
plot.support_path(svm, Cs, ax=right)
plt.show()

# %% [markdown]
# Exercises
# ---------
#
# 1. On paper. Solve the four-sample example for every $C$ between 0 and 1. For which $C$ is
#    sample 1 strictly on the wrong side of the boundary?
# 2. On paper. With $d = 1$, put samples at $-1$ and $1$, labelled $-1$ and $+1$, and
#    $C = \tfrac14$. Find $\alpha$, $w$ and every optimal $b$.
# 3. Let $\alpha$ be optimal for the hard margin. Use the kinds to show that its plane is optimal
#    for every $C$ from the largest $\alpha_i$ upwards (theorem 11). Now take $(0, 0)$ and $(0, 1)$
#    against $(2, 0)$ and $(2, 1)$. Check that $\alpha = (\tfrac12, 0, \tfrac12, 0)$ is optimal for
#    the hard margin, and yet $C = \tfrac14$ gives the same plane. Which other $\alpha$ explains it?
