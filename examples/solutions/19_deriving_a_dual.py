# %% [markdown]
"""
Solutions 19. Deriving a dual, and checking it
==============================================

The notation is that of lesson 19.
"""

# %%
import cvxpy as cp
import numpy as np

import cvxsvm

X = np.array([[1, 1], [3, 1], [1, 3], [4, 3]])
y = np.array([-1, 1, 1, 1])


def first_try(X, y, C):
    alpha = cp.Variable(len(y), name="alpha")
    v = X.T @ cp.multiply(y, alpha)
    objective = cp.sum(alpha) - cp.sum_squares(v) / 2 - cp.sum_squares(alpha) / (2 * C)
    return cp.Problem(cp.Maximize(objective), [alpha >= 0, y @ alpha == 0])


# %% [markdown]
# Exercise 1
# ----------
#
# Solve `first_try` on the four samples for any $C$. Guess that $\alpha_2 = \alpha_3$ and
# $\alpha_4 = 0$, and find the $C$ at which $\alpha_1$ reaches the cap. For which $C$ is the guess
# $\alpha_4 = 0$ right?
#
# **Solution.** Equal totals give $\alpha = (2a, a, a, 0)$ for some $a \ge 0$. As in lesson 2,
# $v = (2a, 2a)$, and so
#
# $$
# D = 4a - 4a^2 - \frac{3a^2}{C}.
# $$
#
# Its derivative $4 - 8a - 6a/C$ is zero at $a = 2C / (4C + 3)$. Then $\alpha_1 / C = 4 / (4C + 3)$,
# which is above 1 exactly when $C < \tfrac14$.
#
# The guess is right if sample 4 has no shortfall. Sample 2 has the shortfall $p_2 = a / C$, so its
# score is $1 - a / C$. With $w = v$, sample 4 scores $w^\top (x_4 - x_2) = 6a$ more than that. So
# we need $6a \ge a / C$, which is $C \ge \tfrac16$.

# %%
for C in [0.1, 0.16, 0.17, 0.25, 2]:
    problem = first_try(X, y, C)
    problem.solve(solver="CLARABEL")
    a = 2 * C / (4 * C + 3)
    as_guessed = np.allclose(problem.var_dict["alpha"].value, [2 * a, a, a, 0], atol=1e-5)
    assert as_guessed == (C >= 1 / 6)

# %% [markdown]
# Exercise 2
# ----------
#
# `first_try` is the true dual of another primal. Which?
#
# **Solution.** The cap came from the terms in $\xi_i$. Without that slack there is no $\mu_i$ and
# no cap, and the rest of the derivation stands. Then $p_i$ must cover the whole shortfall, so the
# loss is $\tfrac12 \max(0, u)^2$ for every $u$. This is the squared hinge of lesson 14, at the
# price $C / 2$. It is never below $h(u)$, which is why `first_try` could only come out too high.


# %%
def squared(X, y, C):
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    hinge = cp.pos(1 - cp.multiply(y, X @ w + b))
    return cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum_squares(hinge) / 2))


assert cvxsvm.equivalent(squared, first_try).agree

# %% [markdown]
# Exercise 3
# ----------
#
# Derive the dual of the SVM with the pinball loss $\max(u, -\tau u)$, for $\tau = \tfrac12$, and
# test it. If you keep $\alpha_i \ge 0$ out of habit, does your dual beat the primal, or fall short?
#
# **Solution.** The loss is the least $\xi_i$ with $\xi_i \ge u_i$ and $\xi_i \ge -\tau u_i$. Give
# these constraints the multipliers $\lambda_i \ge 0$ and $\mu_i \ge 0$:
#
# $$
# \begin{aligned}
# L &= \tfrac12 \lVert w \rVert^2 + C \sum_i \xi_i - \sum_i \lambda_i (\xi_i - u_i)
# - \sum_i \mu_i (\xi_i + \tau u_i) \\
# &= \tfrac12 \lVert w \rVert^2 + \sum_i (\lambda_i - \tau \mu_i) u_i
# + \sum_i (C - \lambda_i - \mu_i) \xi_i.
# \end{aligned}
# $$
#
# The last sum needs $\lambda_i + \mu_i = C$. With $\alpha_i = \lambda_i - \tau \mu_i$, the rest is
# the Lagrangian of lesson 2, and has the same minimum. Now keep the constraints of the variables
# that we eliminate. As $\mu_i$ goes from 0 to $C$, $\alpha_i$ goes from $C$ to $-\tau C$:
#
# $$
# \begin{aligned}
# \text{maximise} \quad & \sum_i \alpha_i - \tfrac12 \lVert v \rVert^2 \\
# \text{subject to} \quad & -\tau C \le \alpha_i \le C \text{ for every } i,
# \quad \sum_i \alpha_i y_i = 0.
# \end{aligned}
# $$
#
# A sample beyond its margin has a negative $\alpha_i$: it pulls the slab towards itself. To ask for
# $\alpha_i \ge 0$ is to maximise over a smaller set. That still gives a floor under $P$, but it may
# fall short. It is the dual of the ordinary SVM.

# %%
tau = 0.5


def pinball(X, y, C):
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    u = 1 - cp.multiply(y, X @ w + b)
    return cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(cp.maximum(u, -tau * u))))


def pinball_dual(X, y, C):
    alpha = cp.Variable(len(y))
    objective = cp.sum(alpha) - cp.sum_squares(X.T @ cp.multiply(y, alpha)) / 2
    return cp.Problem(cp.Maximize(objective), [alpha >= -tau * C, alpha <= C, y @ alpha == 0])


assert cvxsvm.equivalent(pinball, pinball_dual).agree

habit = cvxsvm.formulations.dual
result = cvxsvm.equivalent(pinball, habit)
print(result)
small = result.counterexample
assert habit(**small).solve(solver="CLARABEL") < pinball(**small).solve(solver="CLARABEL")
