# %% [markdown]
"""
Solutions 10. Subgradient descent, and primal against dual
==========================================================

Worked solutions to the exercises of lesson 10, in its notation.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

import cvxsvm

# %% [markdown]
# Exercise 1
# ----------
#
# Take $x = 1$ with label $+1$ and $x = -1$ with label $-1$, with $C = 1$ and $b$ fixed at 0. Write
# down $P(w)$. Find all its subgradients at $w = 1$, and deduce that this is the optimum. Then take
# four steps from $w = 0$, with $\eta = 1/2$. Does the walk stay at the optimum?
#
# **Solution.** Both samples have $y_i f(x_i) = w$, so
#
# $$
# P(w) = \tfrac12 w^2 + 2 \max(0,\ 1 - w) .
# $$
#
# Its slope is $w - 2$ to the left of 1, and $w$ to the right. At the corner it jumps from $-1$ to
# $1$, and every slope between those is a subgradient. One of them is 0, so $w = 1$ is the optimum.
#
# The lesson's formula gives $g_w = w - 2$ when $w < 1$, and $g_w = w$ otherwise. The steps are
#
# $$
# \begin{aligned}
# 0 - \tfrac12 (-2) &= 1 \\
# 1 - \tfrac12 (1) &= \tfrac12 \\
# \tfrac12 - \tfrac12 (-\tfrac32) &= \tfrac54 \\
# \tfrac54 - \tfrac12 (\tfrac54) &= \tfrac58 .
# \end{aligned}
# $$
#
# The first step lands on the optimum, and the second leaves it. The formula gives just one of the
# subgradients, and it need not be the one that is 0. That is why we keep the best point so far, and
# why a small $g$ is no use as a test for stopping.

# %%
pair = cvxsvm.SVM([[1], [-1]], [1, -1], C=1, bias=False)
assert cvxsvm.exact(pair).w == (1,)

walk = [0.0]
for _ in range(4):
    walk.append(walk[-1] - cvxsvm.subgradient(pair, [walk[-1]], 0).w[0] / 2)
assert walk == [0, 1, 1 / 2, 5 / 4, 5 / 8]

# %% [markdown]
# Exercise 2
# ----------
#
# On the lesson's 200 samples, take 10,000 steps with each of the fixed step sizes 0.01, 0.001 and
# 0.0001, and plot the relative error after every step. Where does it level off, and how long does
# it take to get there?
#
# **Solution.** A step is only sure to help while the error is more than
# $\eta \lVert g \rVert^2 / 2$. By exercise 1, $g$ does not shrink to 0 near the optimum. So the
# walk ends up rattling around it, with an error that is roughly in proportion to $\eta$. A step a
# tenth the size gains about one digit, but it needs about ten times as many steps to cover the same
# ground.

# %%
rng = np.random.default_rng(0)
y = np.repeat([-1, 1], 100)
X = rng.normal(size=(200, 5)) + 0.5 * y[:, None]
best = cvxsvm.optimum(cvxsvm.SVM(X, y, C=1.0))


def descend(sizes):
    """The relative error after each step, with C = 1."""
    w, b, values = np.zeros(5), 0.0, []
    for eta in sizes:
        active = y * (X @ w + b) < 1
        w, b = w - eta * (w - y[active] @ X[active]), b + eta * y[active].sum()
        values.append(w @ w / 2 + np.maximum(0, 1 - y * (X @ w + b)).sum())
    return np.array(values) / best.objective - 1


j = np.arange(1, 10_001)
errors = {eta: descend(np.full(len(j), eta)) for eta in (0.01, 0.001, 0.0001)}
levels = np.array([error[-200:].mean() for error in errors.values()])
arrivals = np.array([np.argmax(error < 0.01) + 1 for error in errors.values()])
for eta, level, arrival in zip(errors, levels, arrivals, strict=True):
    print(f"η = {eta:<6}: within 1% after {arrival:3} steps, and ends near {level:.1e}")
assert np.all(levels[:-1] > 4 * levels[1:])
assert np.all(arrivals[1:] > 4 * arrivals[:-1])

# %% [markdown]
# Exercise 3
# ----------
#
# Now let step number $j$ have the size $0.01/\sqrt j$, and then the size $0.01/j^2$. Compare each
# with the fixed sizes, and explain what you see.
#
# **Solution.** With $0.01/\sqrt j$, the early steps are long, and cover the ground quickly. The
# late ones are short, and rattle less and less. The last has the size 0.0001, so the walk ends
# about as near as that fixed size does, but it comes within 1% more than ten times as soon.
#
# With $0.01/j^2$, the sizes shrink too fast. However many steps we take, they add up to less than
# $0.01 \cdot \pi^2/6$, so the walk can only go so far. It stalls short of the optimum. The sizes
# should tend to 0, but their sum should grow without bound.

# %%
slowly, quickly = descend(0.01 / np.sqrt(j)), descend(0.01 / j**2)
arrival = np.argmax(slowly < 0.01) + 1
print(f"η = 0.01/√j: within 1% after {arrival} steps, and ends near {slowly[-200:].mean():.1e}")
print(f"η = 0.01/j²: ends near {quickly[-1]:.1e}")
assert 10 * arrival < arrivals[-1]
assert slowly[-200:].mean() < 2 * levels[-1]
assert quickly.min() > 0.01

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4.4), sharey=True, layout="constrained")
for (eta, error), colour in zip(errors.items(), ["#56B4E9", "#0072B2", "black"], strict=True):
    left.loglog(j, error, color=colour, lw=1, label=f"η = {eta}")
right.loglog(j, slowly, color="#D55E00", lw=1, label="η = 0.01/√j")
right.loglog(j, quickly, "k--", label="η = 0.01/j²")
left.set(title="Fixed sizes (exercise 2)", xlabel="step j", ylabel="relative error")
right.set(title="Shrinking sizes (exercise 3)", xlabel="step j")
left.legend(loc="lower left")
right.legend(loc="lower left")
plt.show()
