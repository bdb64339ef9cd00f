# %% [markdown]
"""
Lesson 10. Subgradient descent, and primal against dual
=======================================================

So far a solver has found every optimum for us. Could we find one ourselves, by walking downhill?

We can, in a few lines, though the hinge has a corner at which there is no gradient. We find what
to use in its place, prove that the walk gets near the optimum, and measure how slowly it does so.
"""

# %% [markdown]
# A slope at a corner
# -------------------
#
# *Gradient descent* minimises a smooth function by taking small steps against its gradient. We
# would like to do that to the soft-margin objective of lesson 3, with the score
# $f(x) = w^\top x + b$:
#
# $$
# P(w, b) = \tfrac12 \lVert w \rVert^2 + C \sum_i \max\bigl(0,\ 1 - y_i f(x_i)\bigr) .
# $$
#
# But the hinge $h(t) = \max(0, 1 - t)$ has no derivative at $t = 1$. We cannot hope to miss that
# corner, since the optimum puts every free support vector exactly on it.
#
# What matters about a tangent to a convex function is that it touches the graph and lies nowhere
# above it. At the corner, many lines do that: all those with a slope from $-1$ to $0$.

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np

import cvxsvm

t = np.linspace(-0.5, 2.5, 61)
hinge = np.maximum(0, 1 - t)

fig, ax = plt.subplots(layout="constrained")
ax.plot(t, hinge, "k", lw=3, label="the hinge")
for slope, dashes in [(-0.75, "--"), (-0.5, "-."), (-0.25, ":")]:
    assert np.all(slope * (t - 1) <= hinge)
    ax.plot(t, slope * (t - 1), dashes, color="#0072B2", label=f"slope {slope}")
ax.set(title="Three lines that touch the corner from below", xlabel="t = y f(x)", ylabel="h(t)")
fig.legend(loc="outside lower center", ncols=4, frameon=False)
plt.show()

# %% [markdown]
# The slope of any such line is a *subgradient*. In several variables, collect the unknowns in one
# vector $v = (w, b)$. A vector $g$ is a subgradient of $P$ at $v$ if
#
# $$
# P(v') \ge P(v) + g^\top (v' - v) \quad \text{for every } v' .
# $$
#
# Where $P$ is smooth, the gradient is the only one. If $g = 0$ is one, the inequality says that $v$
# is a minimum.
#
# A subgradient of the SVM
# ------------------------
#
# Take the terms of $P$ one at a time, and move from $(w, b)$ to any $(w', b')$, whose score is
# $f'$. For the first term,
#
# $$
# \begin{aligned}
# \tfrac12 \lVert w' \rVert^2
#   &= \tfrac12 \lVert w \rVert^2 + w^\top (w' - w) + \tfrac12 \lVert w' - w \rVert^2
#     && \text{multiplying out} \\
#   &\ge \tfrac12 \lVert w \rVert^2 + w^\top (w' - w) && \text{a square is not negative.}
# \end{aligned}
# $$
#
# Call a sample *active* if $y_i f(x_i) < 1$. Its hinge is then $1 - y_i f(x_i)$, and
#
# $$
# \begin{aligned}
# h\bigl(y_i f'(x_i)\bigr) &\ge 1 - y_i f'(x_i) && \text{a maximum is at least either part} \\
#   &= h\bigl(y_i f(x_i)\bigr) - y_i x_i^\top (w' - w) - y_i (b' - b)
#     && \text{adding and subtracting } y_i f(x_i) .
# \end{aligned}
# $$
#
# Any other sample has a hinge of 0, which cannot fall, so the slope 0 will do for it. Add these
# inequalities up, with the hinges multiplied by $C$. The result is the definition of a subgradient,
# whose parts for $w$ and for $b$ are
#
# $$
# g_w = w - C \sum_{i \text{ active}} y_i x_i , \qquad g_b = -C \sum_{i \text{ active}} y_i .
# $$
#
# That is theorem 16 of the proofs. We test the inequality on a thousand random moves. They must be
# short. Over a long move, $P$ curves so far upwards that it can stay above a plane with the wrong
# slope. To see that, we also test a wrong $g$, which forgets the term $w$ in $g_w$.

# %%
rng = np.random.default_rng(0)
y = np.repeat([-1, 1], 100)
X = rng.normal(size=(200, 5)) + 0.5 * y[:, None]
svm = cvxsvm.SVM(X, y, C=1.0)


def P(v):
    w, b = v[:-1], v[-1]
    return w @ w / 2 + svm.C * np.maximum(0, 1 - y * (X @ w + b)).sum()


def subgradient(v):
    w, b = v[:-1], v[-1]
    active = y * (X @ w + b) < 1
    return np.append(w - svm.C * y[active] @ X[active], -svm.C * y[active].sum())


v = rng.normal(size=6)
g = subgradient(v)
wrong = g - np.append(v[:-1], 0)
long_moves = rng.normal(size=(1000, 6))
short_moves = 0.01 * long_moves


def failures(slope, moves):
    return sum(P(v + move) < P(v) + slope @ move for move in moves)


for name, moves in [("long", long_moves), ("short", short_moves)]:
    print(f"{name} moves: g fails {failures(g, moves)}, the wrong one {failures(wrong, moves)}")
    assert failures(g, moves) == 0
assert failures(wrong, long_moves) == 0
assert failures(wrong, short_moves) > 100

built_in = cvxsvm.subgradient(svm, v[:-1], v[-1])
assert np.allclose(g, np.append(built_in.w, built_in.b))

# %% [markdown]
# Why the walk gets there
# -----------------------
#
# *Subgradient descent* starts from $v = 0$, and repeats $v \leftarrow v - \eta g$. The small
# positive number $\eta$ is the *step size*. Near a corner, a step can make $P$ larger. What it does
# reduce is the distance to the optimum $v^\star$, whose value is $P^\star$:
#
# $$
# \begin{aligned}
# \lVert v - \eta g - v^\star \rVert^2
#   &= \lVert v - v^\star \rVert^2 + 2\eta \, g^\top (v^\star - v) + \eta^2 \lVert g \rVert^2
#     && \text{multiplying out} \\
#   &\le \lVert v - v^\star \rVert^2 - 2\eta \bigl( P(v) - P^\star \bigr)
#     + \eta^2 \lVert g \rVert^2
#     && \text{the definition, at } v' = v^\star .
# \end{aligned}
# $$
#
# So a step brings us nearer as long as the error $P(v) - P^\star$ is more than
# $\eta \lVert g \rVert^2 / 2$. With a fixed step size, that is all we can promise. To go further,
# the steps must shrink.

# %%
best = cvxsvm.optimum(svm)
v_star, eta = np.append(best.w, best.b), 0.01

v, values = np.zeros(6), []
for _ in range(200):
    g = subgradient(v)
    promised = np.sum((v - v_star) ** 2) - 2 * eta * (P(v) - best.objective) + eta**2 * g @ g
    v = v - eta * g
    assert np.sum((v - v_star) ** 2) <= promised
    values.append(P(v))

uphill = np.count_nonzero(np.diff(values) > 0)
print(f"The best of 200 steps is {min(values):.4f}, and the optimum is {best.objective:.4f}.")
print(f"{uphill} of the steps went uphill.")
assert min(values) < 1.01 * best.objective
assert uphill > 0

# %% [markdown]
# How many digits?
# ----------------
#
# `cvxsvm.subgradient_descent` shrinks its steps as it goes. It can also use a random *batch* of the
# samples in each step, and scale their sum up to stand for all of them. That is *stochastic*
# descent. Its steps are right on average, and their cost does not grow with the number of samples.
#
# We plot the relative error $(P - P^\star)/P^\star$. cvxsvm calls an answer *certified* only if the
# duality gap of lesson 2 proves that error to be at most a millionth. Neither run gets there. The
# package warns of that, and here we expect the warning.

# %%
with warnings.catch_warnings(action="ignore", category=cvxsvm.InaccurateWarning):
    full = cvxsvm.subgradient_descent(svm, steps=2000)
    batched = cvxsvm.subgradient_descent(svm, steps=2000, batch_size=10, seed=0)

fig, ax = plt.subplots(layout="constrained")
for run, label, colour, dashes in [
    (full, "all 200 samples a step", "#0072B2", "-"),
    (batched, "10 samples a step", "#D55E00", "--"),
]:
    error = np.minimum.accumulate(run.history) / best.objective - 1
    print(f"{label}: within 1% after {np.argmax(error < 0.01) + 1} steps, {error[-1]:.0e} at last")
    assert 1e-6 < error[-1] < 0.01
    assert not run.solution.certified
    ax.loglog(np.arange(1, len(error) + 1), error, dashes, color=colour, label=label)
ax.axhline(1e-6, color="black", ls=":", label="a millionth")
ax.set(xlabel="steps", ylabel="least relative error so far")
fig.legend(loc="outside lower center", ncols=3, frameon=False)
plt.show()

# %% [markdown]
# The first two digits come quickly, and the later ones slowly. For a classifier on a huge data set,
# two digits are often enough. For an answer that others are to be checked against, they are not.
#
# Primal against dual
# -------------------
#
# A general convex solver gives all the digits, and we can hand it either the primal or the
# dual. With $n$ samples of $d$ features, the primal has the $d + 1$ unknowns $w$ and $b$. The dual
# has $n$ unknowns, one $\alpha_i$ for each sample. Their optima are equal.
#
# That seems to favour the primal when the samples outnumber the features. But the solver cannot
# take a hinge as it stands, so CVXPY adds a slack for each sample, as we did in lesson 3. That
# makes $n + d + 1$ unknowns. It adds some to the dual too, but at most $n$. We count both the
# unknowns that we write and those that the solver gets.

# %%
for n, d in [(400, 4), (20, 400)]:
    labels = np.repeat([-1, 1], n // 2)
    problem = cvxsvm.SVM(rng.normal(size=(n, d)) + 0.3 * labels[:, None], labels)
    optima = []
    for form, expected in [
        (cvxsvm.primal(problem), (d + 1, n + d + 1)),
        (cvxsvm.dual(problem), (n, n + min(n, d))),
    ]:
        optima.append(form.solve().objective)
        written = sum(variable.size for variable in form.variables.values())
        passed_on = form.problem.get_problem_data("CLARABEL")[0]["c"].size
        print(
            f"n = {n:3}, d = {d:3}: {form.name:>6} has {written:3} unknowns, "
            f"{passed_on:3} for the solver, and the optimum {optima[-1]:.7g}"
        )
        assert (written, passed_on) == expected
    assert np.isclose(*optima)

# %% [markdown]
# With many samples and few features, the solver gets two problems of nearly the same size, and
# takes about as long over each. Having only $d + 1$ unknowns pays only in a method that works on
# $w$ and $b$ directly, like this lesson's. The dual wins when the features outnumber the samples,
# and it is the one to take when they come from a kernel.
#
# Exercises
# ---------
#
# 1. On paper. Take $x = 1$ with label $+1$ and $x = -1$ with label $-1$, with $C = 1$ and $b$ fixed
#    at 0. Write down $P(w)$. Find all its subgradients at $w = 1$, and deduce that this is the
#    optimum. Then take four steps from $w = 0$, with $\eta = 1/2$ and the formula for $g_w$ above.
#    Does the walk stay at the optimum?
# 2. On this lesson's 200 samples, take 10,000 steps with each of the fixed step sizes 0.01, 0.001
#    and 0.0001, and plot the relative error after every step. Where does it level off, and how long
#    does it take to get there?
# 3. Now let step number $j$ have the size $0.01/\sqrt j$, and then the size $0.01/j^2$. Compare
#    each with the fixed sizes, and explain what you see.
