# %% [markdown]
"""
Lesson 19. Deriving a dual, and checking it
===========================================

You have changed the SVM, and derived the new dual. No book has the answer. Is yours right?

The hinge loss has a corner, where it has no derivative. Here we round that corner off, and derive
the dual of the result as in lesson 3. We shall make one common slip on the way, on purpose. See
whether you can spot it before the computer does.
"""

# %%
import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np

import cvxsvm

u = np.linspace(-1, 2.5, 141)
hinge = np.maximum(0, u)
huber = np.where(u < 1, hinge**2 / 2, u - 1 / 2)

fig, ax = plt.subplots(figsize=(6.5, 4))
ax.plot(u, hinge, "--", color="#0072B2", label="hinge")
ax.plot(u, huber, color="#D55E00", label="Huber hinge h(u)")
ax.set(title="A hinge with no corner", xlabel="shortfall u = 1 − y f(x)", ylabel="loss")
ax.legend(frameon=False)
plt.show()

# %% [markdown]
# The variant
# -----------
#
# With the score $f(x) = w^\top x + b$, call $u_i = 1 - y_i f(x_i)$ the *shortfall* of sample $i$.
# It is 0 on the margin, 1 on the boundary, and above 1 on the wrong side. The **Huber hinge**
# starts as a parabola, and goes on as a straight line:
#
# $$
# h(u) = \begin{cases}
# 0 & \text{if } u \le 0 \\
# \tfrac12 u^2 & \text{if } 0 \le u \le 1 \\
# u - \tfrac12 & \text{if } u \ge 1.
# \end{cases}
# $$
#
# Our primal is the soft margin with this loss:
#
# $$
# \text{minimise} \quad P = \tfrac12 \lVert w \rVert^2 + C \sum_i h(u_i).
# $$
#
# We write it as a *plain function*: one that takes the data, and returns the problem unsolved. In
# CVXPY, `cp.pos(u)` is $\max(0, u)$, and `cp.huber` of that is $2 h(u)$.


# %%
def primal(X, y, C):
    w, b = cp.Variable(X.shape[1], name="w"), cp.Variable(name="b")
    shortfall = 1 - cp.multiply(y, X @ w + b)
    loss = cp.huber(cp.pos(shortfall)) / 2
    return cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(loss)))


assert np.allclose(cp.huber(cp.pos(u)).value / 2, huber)

# %% [markdown]
# Step 1: turn the loss into constraints
# --------------------------------------
#
# Multipliers belong to constraints, and so far we have none. In lesson 3, one slack covered the
# shortfall. Now let two share the job: a slack $p$ that costs $\tfrac12 p^2$, and a slack
# $\xi \ge 0$ that costs $\xi$. A little more of $p$ costs $p$ for each unit, and a little more of
# $\xi$ costs 1. So the cheapest way to cover $u > 0$ is to use $p$ until it reaches 1, and $\xi$
# for the rest. That costs $\tfrac12 u^2$ up to $u = 1$, and $\tfrac12 + (u - 1)$ beyond, which is
# $h(u)$. The primal is therefore
#
# $$
# \begin{aligned}
# \text{minimise} \quad & \tfrac12 \lVert w \rVert^2
# + C \sum_i \bigl( \tfrac12 p_i^2 + \xi_i \bigr) \\
# \text{subject to} \quad & y_i f(x_i) \ge 1 - p_i - \xi_i, \quad \xi_i \ge 0
# \quad \text{for every } i.
# \end{aligned}
# $$
#
# We can test this step before we build on it. `equivalent` takes two plain functions, solves both
# on many small problems, and says whether their optimal values are always the same.


# %%
def with_slacks(X, y, C):
    n, d = X.shape
    w, b, p, xi = cp.Variable(d), cp.Variable(), cp.Variable(n), cp.Variable(n)
    objective = cp.sum_squares(w) / 2 + C * (cp.sum_squares(p) / 2 + cp.sum(xi))
    return cp.Problem(cp.Minimize(objective), [cp.multiply(y, X @ w + b) >= 1 - p - xi, xi >= 0])


result = cvxsvm.equivalent(primal, with_slacks)
print(result)
assert result.agree

# %% [markdown]
# Step 2: write the Lagrangian
# ----------------------------
#
# Give the margin of sample $i$ the multiplier $\alpha_i \ge 0$, and give $\xi_i \ge 0$ the
# multiplier $\mu_i \ge 0$. As before, write $v = \sum_i \alpha_i y_i x_i$. Subtract each constraint
# at its price, and then gather the terms in each variable:
#
# $$
# \begin{aligned}
# L = {} & \tfrac12 \lVert w \rVert^2 + C \sum_i \bigl( \tfrac12 p_i^2 + \xi_i \bigr) \\
# & - \sum_i \alpha_i \bigl( y_i f(x_i) - 1 + p_i + \xi_i \bigr) - \sum_i \mu_i \xi_i \\
# = {} & \sum_i \alpha_i + \bigl( \tfrac12 \lVert w \rVert^2 - w^\top v \bigr)
# - b \sum_i \alpha_i y_i \\
# & + \sum_i \bigl( \tfrac12 C p_i^2 - \alpha_i p_i \bigr) + \sum_i (C - \alpha_i - \mu_i) \xi_i.
# \end{aligned}
# $$
#
# Step 3: minimise over each variable
# -----------------------------------
#
# No term holds two of the variables $w$, $b$, $p_i$ and $\xi_i$, so we can take them one at a time.
#
# - In $w$, the gradient $w - v$ is zero at $w = v$. That leaves $-\tfrac12 \lVert v \rVert^2$.
# - In $b$, it is a straight line, which falls to $-\infty$ unless $\sum_i \alpha_i y_i = 0$.
# - In $p_i$, the derivative $C p_i - \alpha_i$ is zero at $p_i = \alpha_i / C$. That leaves
#   $\alpha_i^2 / (2C) - \alpha_i^2 / C = -\alpha_i^2 / (2C)$.
# - In $\xi_i$, it is a straight line again, so we need $\mu_i = C - \alpha_i$. The term then
#   vanishes, and we are rid of $\mu_i$.
#
# Step 4: collect what is left
# ----------------------------
#
# $$
# \begin{aligned}
# \text{maximise} \quad & D(\alpha) = \sum_i \alpha_i - \tfrac12 \lVert v \rVert^2
# - \frac{1}{2C} \sum_i \alpha_i^2 \\
# \text{subject to} \quad & \alpha_i \ge 0 \text{ for every } i, \quad \sum_i \alpha_i y_i = 0.
# \end{aligned}
# $$
#
# The primal's constraints are affine and can always be met, so by Slater's condition the greatest
# $D$ should equal the least $P$. Let us try the four samples of lessons 1 to 3, with $C = 2$.


# %%
def first_try(X, y, C):
    alpha = cp.Variable(len(y), name="alpha")
    v = X.T @ cp.multiply(y, alpha)
    objective = cp.sum(alpha) - cp.sum_squares(v) / 2 - cp.sum_squares(alpha) / (2 * C)
    return cp.Problem(cp.Maximize(objective), [alpha >= 0, y @ alpha == 0])


X = np.array([[1, 1], [3, 1], [1, 3], [4, 3]])
y = np.array([-1, 1, 1, 1])

P = primal(X, y, C=2).solve(solver="CLARABEL")
D = first_try(X, y, C=2).solve(solver="CLARABEL")
print(f"P = {P:.6f}, D = {D:.6f}")
assert np.isclose(P, D)

# %% [markdown]
# Step 5: try to break it
# -----------------------
#
# The gap is zero, and it is tempting to stop. But we claim that it is zero for *all* data and every
# $C$. So we ask `equivalent`, whose problems differ in their size, their overlap and their $C$.

# %%
result = cvxsvm.equivalent(primal, first_try)
print(result)
assert not result.agree

# %% [markdown]
# The way in which it fails tells us where to look. By weak duality, a true dual never has $D > P$.
# Ours does, so either its objective is too high, or it allows an $\alpha$ that it should forbid.
#
# The result's `counterexample` holds the arguments of the small problem above. We solve both sides
# of it, and work out the $p_i$ and $\mu_i$ that step 3 gives for our $\alpha$.

# %%
small = result.counterexample
right, wrong = primal(**small), first_try(**small)
assert wrong.solve(solver="CLARABEL") > right.solve(solver="CLARABEL")

alpha = wrong.var_dict["alpha"].value
p, mu = alpha / small["C"], small["C"] - alpha
print("α =", alpha.round(4), " p =", p.round(4), " μ =", mu.round(4))
assert p.max() > 1
assert mu.min() < 0

# %% [markdown]
# Step 1 never takes $p_i$ above 1, and no multiplier may be negative. Here both have happened. So
# we were not rid of $\mu_i$ after all. It left the objective, but its constraint $\mu_i \ge 0$
# remains, and with $\mu_i = C - \alpha_i$ that says
#
# $$
# \alpha_i \le C.
# $$
#
# **When you eliminate a variable, keep its constraints.** With this cap, the dual passes.


# %%
def dual(X, y, C):
    alpha = cp.Variable(len(y), name="alpha")
    v = X.T @ cp.multiply(y, alpha)
    objective = cp.sum(alpha) - cp.sum_squares(v) / 2 - cp.sum_squares(alpha) / (2 * C)
    return cp.Problem(cp.Maximize(objective), [alpha >= 0, alpha <= C, y @ alpha == 0])


result = cvxsvm.equivalent(primal, dual)
print(result)
assert result.agree

# %% [markdown]
# Why the first test missed it
# ----------------------------
#
# Step 3 gave $\alpha_i = C p_i$, and $p_i$ reaches 1 only when the shortfall does. So the cap holds
# back only the samples on the wrong side of the boundary. With $C = 2$, our four samples have none
# there, and **a constraint that holds nothing back can be lost without a trace**. At a $C$ below
# $\tfrac14$, sample 1 crosses the boundary, and the slip shows.

# %%
Cs = np.geomspace(0.02, 2, 25)
share, largest = {first_try: [], dual: []}, {first_try: [], dual: []}
for C in Cs:
    problem = primal(X, y, C)
    P = problem.solve(solver="CLARABEL")
    scores = X @ problem.var_dict["w"].value + problem.var_dict["b"].value
    assert (y * scores < 0).tolist() == [C < 1 / 4, False, False, False]
    for function in [first_try, dual]:
        problem = function(X, y, C)
        share[function].append(problem.solve(solver="CLARABEL") / P)
        largest[function].append(problem.var_dict["alpha"].value.max() / C)

assert np.allclose(share[dual], 1)
assert np.array_equal(np.array(share[first_try]) > 1 + 1e-5, Cs < 1 / 4)
assert np.array_equal(np.array(largest[first_try]) > 1, Cs < 1 / 4)

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
for ax, curves in [(left, share), (right, largest)]:
    ax.semilogx(Cs, curves[first_try], "--", color="#D55E00", label="first try", zorder=3)
    ax.semilogx(Cs, curves[dual], color="#0072B2", label="with the cap")
    ax.axvline(1 / 4, color="black", ls=":", label="C = ¼")
left.set(title="The first try beats the primal …", xlabel="C", ylabel="greatest D / least P")
right.set(title="… just where it breaks the cap", xlabel="C", ylabel="largest α / C")
left.legend(frameon=False)
plt.show()

# %% [markdown]
# One counterexample proves a dual wrong. Agreement on many problems is good evidence that it is
# right, but the proof is the derivation. From a terminal, the same check is
# `cvxsvm equivalent mine.py:primal mine.py:dual`.
#
# Exercises
# ---------
#
# 1. On paper. Solve `first_try` on the four samples for any $C$, as in lesson 2. Guess that
#    $\alpha_2 = \alpha_3$ and $\alpha_4 = 0$, and find the $C$ at which $\alpha_1$ reaches the cap.
#    For which $C$ is the guess $\alpha_4 = 0$ right?
# 2. `first_try` is the true dual of another primal. Which? Think of what $\mu_i$ was the price of,
#    and test your answer with `equivalent`.
# 3. The *pinball loss* $\max(u, -\tau u)$ also charges a sample for lying far beyond its margin.
#    Take $\tau = \tfrac12$. Derive the dual of the SVM with this loss, and test it. If you keep
#    $\alpha_i \ge 0$ out of habit, does your dual beat the primal, or fall short of it?
