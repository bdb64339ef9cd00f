# %% [markdown]
"""
Solutions 12. The path in C
===========================

The notation is that of lesson 12.
"""

# %% [markdown]
# Exercise 1
# ----------
#
# Find the path for $x = (0, 2, 3)$ with $y = (-1, 1, 1)$. For which $C$ is $b$ unique?
#
# **Solution.** Guess that $\alpha_3 = 0$. Then $\sum_i \alpha_i y_i = 0$ gives
# $\alpha_1 = \alpha_2$, and $w = 2 \alpha_2$.
#
# For a small $C$ these two are bound, so $w = 2C$. The three inequalities are
#
# $$
# \begin{aligned}
# -b &\le 1 && \text{sample 1 is bound} \\
# 4C + b &\le 1 && \text{sample 2 is bound} \\
# 6C + b &\ge 1 && \text{sample 3 has } \alpha = 0.
# \end{aligned}
# $$
#
# Together they say that $\max(-1,\, 1 - 6C) \le b \le 1 - 4C$. Such a $b$ exists up to $C = 1/2$,
# so the guess is right that far.
#
# From there on, samples 1 and 2 are free. Their equations, $-b = 1$ and $2w + b = 1$, give $b = -1$
# and $w = 1$. Then $\alpha_1 = \alpha_2 = 1/2 \le C$ and $y_3 f_3 = 2 \ge 1$, so this piece never
# ends.
#
# So $w = \min(2C, 1)$, with one breakpoint, and $b$ is unique exactly when $C \ge 1/2$. The lowest
# $b$ has a corner at $C = 1/3$, but $w$ does not bend there.

# %%
import numpy as np

import cvxsvm

path = cvxsvm.full_path(cvxsvm.SVM([[0], [2], [3]], [-1, 1, 1]))
assert np.allclose(path.breakpoints, [1 / 2])
for C in (0.1, 0.4, 0.5, 7):
    assert np.allclose(path.at(C).w, min(2 * C, 1))
    assert np.allclose(path.at(C).b_interval, [max(-1, 1 - 6 * C), max(-1, 1 - 4 * C)])

# %% [markdown]
# Exercise 2
# ----------
#
# What happens to the path when every sample is multiplied by 10?
#
# **Solution.** The weights $w / 10$ give the new samples the scores that $w$ gave the old ones, so
# the total hinge loss $h$ is the same. At the price $C / 100$, the new objective is
#
# $$
# \tfrac12 \left\lVert \frac{w}{10} \right\rVert^2 + \frac{C}{100}\, h
# = \frac{1}{100} \left( \tfrac12 \lVert w \rVert^2 + C h \right).
# $$
#
# That is a multiple of the old objective, so the same $w$ minimises it. Every breakpoint is divided
# by 100, and the weights there by 10. A value of $C$ means nothing without the units of the data.

# %%
rng = np.random.default_rng(1)
y = np.repeat([-1, 1], 15)
X = rng.normal(size=(30, 2)) + np.outer(y, [1.0, 0.5])

path, larger = cvxsvm.full_path(cvxsvm.SVM(X, y)), cvxsvm.full_path(cvxsvm.SVM(10 * X, y))
assert np.allclose(larger.breakpoints, path.breakpoints / 100)
assert np.allclose(larger.at(0.3 / 100).w, path.at(0.3).w / 10)

# %% [markdown]
# Exercise 3
# ----------
#
# Prove that as $C$ grows, the total hinge loss $h$ never rises and $\lVert w \rVert$ never falls.
#
# **Solution.** Take $C < C'$, and give a prime to everything that belongs to the optimum at $C'$.
# Each optimum is at least as good as the other at its own price:
#
# $$
# \begin{aligned}
# \tfrac12 \lVert w \rVert^2 + C h &\le \tfrac12 \lVert w' \rVert^2 + C h', \\
# \tfrac12 \lVert w' \rVert^2 + C' h' &\le \tfrac12 \lVert w \rVert^2 + C' h.
# \end{aligned}
# $$
#
# Add the two lines. The norms cancel, and leave $(C' - C)(h' - h) \le 0$. So $h' \le h$. The first
# line then gives
#
# $$
# \tfrac12 \lVert w' \rVert^2 - \tfrac12 \lVert w \rVert^2 \ge C (h - h') \ge 0.
# $$
#
# A higher price buys less loss with a narrower margin. A single weight may still fall, and so may
# the accuracy: the proof is about the norm and the hinge loss alone.

# %%
optima = [path.at(C) for C in path.breakpoints]
losses = [np.maximum(0, 1 - y * best.decision_function(X)).sum() for best in optima]
norms = [np.linalg.norm(best.w) for best in optima]
print(f"h falls from {losses[0]:.2f} to {losses[-1]:.2f}.")
print(f"‖w‖ rises from {norms[0]:.2f} to {norms[-1]:.2f}.")
assert np.all(np.diff(losses) <= 1e-9)
assert np.all(np.diff(norms) >= -1e-9)
