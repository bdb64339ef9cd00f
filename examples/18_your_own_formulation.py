# %% [markdown]
"""
Lesson 18. Your own formulation, and marking a solver
=====================================================

You have written an SVM of your own, and its picture looks right. How can you tell whether it is?

We state the SVM in a new way and have it checked. Then we make a common slip, and see it caught
and named.
"""

# %% [markdown]
# Two lines that look right
# -------------------------
#
# With the score $f(x) = w^\top x + b$, the soft-margin objective of lesson 3 is
#
# $$
# P(w, b) = \tfrac12 \lVert w \rVert^2 + C \sum_i \max\bigl(0,\ 1 - y_i f(x_i)\bigr) .
# $$
#
# A popular shortcut gets rid of $b$. Append a 1 to every sample, and let its weight play the part
# of the bias. Below are the true optimum and the result of that shortcut. Both part the classes
# about equally well, so neither a picture nor a count of errors would show that one of them is
# wrong.

# %%
import textwrap

import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np

import cvxsvm
from cvxsvm import plot

rng = np.random.default_rng(0)
y = np.repeat([-1, 1], 20)
X = rng.normal(size=(40, 2)) + np.outer(y, [1.0, 0.7]) + [2.0, 1.0]
svm = cvxsvm.SVM(X, y, C=1.0)

best = cvxsvm.optimum(svm)
with_ones = np.column_stack([X, np.ones(len(y))])
shortcut = cvxsvm.optimum(cvxsvm.SVM(with_ones, y, C=1.0, bias=False))
errors = np.sum(best.predict(X) != y), np.sum(shortcut.predict(with_ones) != y)
print("Errors: {} for the optimum, and {} for the shortcut".format(*errors))
assert abs(errors[0] - errors[1]) <= 1

fig, ax = plt.subplots(figsize=(7, 6))
plot.boundary(svm, best, margins=False, ax=ax)
plot.boundary(svm, w=shortcut.w[:2], b=shortcut.w[2], label="the shortcut", margins=False, ax=ax)
plt.show()

# %% [markdown]
# The shortcut's weights are $v = (w, b)$, and its samples are $(x_i, 1)$. Its objective is
#
# $$
# \begin{aligned}
# & \tfrac12 \lVert v \rVert^2 + C \sum_i \max\bigl(0,\ 1 - y_i \, v^\top (x_i, 1)\bigr) \\
# &= \tfrac12 \lVert w \rVert^2 + \tfrac12 b^2 + C \sum_i \max\bigl(0,\ 1 - y_i f(x_i)\bigr)
#     && \text{splitting } v \text{ into its parts} \\
# &= P(w, b) + \tfrac12 b^2 && \text{by the definition of } P .
# \end{aligned}
# $$
#
# So it solves a *neighbouring problem*, in which the bias has a price. That pulls $b$ towards 0,
# and $w$ has to follow.

# %%
b_error = abs(shortcut.w[2] / best.b - 1)
print(f"The optimal b is {best.b:.3f}. The shortcut's is {shortcut.w[2]:.3f}, {b_error:.0%} off.")
assert abs(shortcut.w[2]) < abs(best.b)

hinge = np.maximum(0, 1 - y * shortcut.decision_function(with_ones))
P = shortcut.w[:2] @ shortcut.w[:2] / 2 + svm.C * hinge.sum()
print(f"The least P is {best.objective:.3f}. The shortcut's is {P:.3f}.")
assert np.isclose(shortcut.objective, P + shortcut.w[2] ** 2 / 2)
assert best.objective < 0.9 * P

# %% [markdown]
# A formulation of your own
# -------------------------
#
# A *formulation* is one way to write the SVM as a convex problem. Write yours as a *plain
# function*: one that takes `X`, `y` and `C`, and returns the problem unsolved. Its optimal value
# will be checked, and so will any variables that you name `w` and `b`.
#
# The first one below writes the hinge in another way. The number $t + \lvert t \rvert$ is $2t$ when
# $t$ is positive, and 0 otherwise, so $\max(0, t) = (t + \lvert t \rvert)/2$. The second is the
# shortcut, in which `cp.pos(t)` is $\max(0, t)$.


# %%
def absolute(X, y, C):
    w, b = cp.Variable(X.shape[1], name="w"), cp.Variable(name="b")
    t = 1 - (y[:, None] * X) @ w - y * b
    return cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(t + cp.abs(t)) / 2))


def augmented(X, y, C):
    v = cp.Variable(X.shape[1] + 1)
    signed = y[:, None] * np.column_stack([X, np.ones(len(y))])
    return cp.Problem(cp.Minimize(cp.sum_squares(v) / 2 + C * cp.sum(cp.pos(1 - signed @ v))))


# %% [markdown]
# `compare` solves each formulation with several solvers, and holds its value and its variables
# against the optimum. That optimum comes with a certificate, as in lesson 2, so it need not be
# taken on trust. The number in each cell is the relative error of the value. We add the built-in
# primal and dual, to see what agreement looks like.

# %%
comparison = cvxsvm.compare(svm, formulations=[cvxsvm.primal, cvxsvm.dual, absolute, augmented])
differing = {row.formulation for row in comparison.rows if row.verdict == "differs"}
print("Differs from the optimum:", *differing)
assert differing == {"augmented"}
comparison

# %%
fig, ax = plt.subplots(figsize=(7, 3.6))
plot.errors(comparison, ax=ax)
plt.show()

# %% [markdown]
# One problem may hide a slip. If the best bias happens to be 0, the shortcut pays nothing for it,
# and agrees. So `suite` runs `compare` on many small problems, on which every term matters, and
# prints the smallest that fails.
#
# A formulation sits out any problem that it cannot state, such as one with a hard margin, and the
# report's last lines count those.

# %%
assert cvxsvm.suite([absolute], solvers=["CLARABEL"]).agree

result = cvxsvm.suite([augmented], solvers=["CLARABEL"])
assert not result.agree
print(result)

# %% [markdown]
# `suite` knows the right answer only for the models that cvxsvm has. Lesson 19 checks a problem of
# your own invention.
#
# Naming the slip
# ---------------
#
# A solver need not use CVXPY: `diagnose` takes only the $w$ and $b$ that it returns. If they are
# not optimal, it solves the neighbouring problems that common slips lead to. When the answer is
# much nearer to one of those optima than to the true one, it names that slip.
#
# Its verdict is *optimal*, *close* (the right problem, but too few digits) or *wrong*. Here are
# four answers that a class might hand in. The first is right, and the second takes the shortcut.
# The third averages the hinge losses where it should sum them. The last is the right one, rounded.

# %%
w, b = cp.Variable(2), cp.Variable()
mean_hinge = cp.mean(cp.pos(1 - (y[:, None] * X) @ w - y * b))
cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + svm.C * mean_hinge)).solve(solver="CLARABEL")

answers = {
    "right": (best.w, best.b),
    "shortcut": (shortcut.w[:2], shortcut.w[2]),
    "averaged": (w.value, b.value),
    "rounded": (best.w.round(1), round(best.b, 1)),
}
found = {}
for name, (weights, bias) in answers.items():
    diagnosis = cvxsvm.diagnose(svm, w=weights, b=bias)
    found[name] = (diagnosis.verdict, *diagnosis.causes)
    print(textwrap.fill(f"{name}: {diagnosis.explanation}", 88, subsequent_indent="    "))

assert found == {
    "right": ("optimal",),
    "shortcut": ("wrong", "penalized_bias"),
    "averaged": ("wrong", "mean_loss"),
    "rounded": ("close", "not_optimal"),
}

# %% [markdown]
# Exercises
# ---------
#
# 1. On paper. The averaged answer is the optimum of an ordinary SVM with another $C$. Which? Do the
#    same for a student who sums the hinge losses, but writes $\lVert w \rVert^2$ without the half.
#    For how many samples $n$ could no marker tell these two slips apart by $w$ and $b$?
# 2. Delete `C *` from `absolute`. Does `compare` notice, on this lesson's problem? Does
#    `suite`? Explain.
# 3. Fit scikit-learn's `SVC(kernel="linear")` and `LinearSVC()` to this lesson's data, and give
#    their `coef_` and `intercept_` to `diagnose`. Which settings, if any, make each of them
#    optimal? Look up `tol`, `loss` and `intercept_scaling`.
