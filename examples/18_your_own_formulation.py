# %% [markdown]
"""
Lesson 18. Your own formulation, and marking a solver
=====================================================

You have written an SVM of your own, and its picture looks right. How can you tell whether it is?

We state the SVM in a new way and have it checked. Then we make a common slip, and see it caught
and named. None of this asks you to trust a model answer, since the duality gap is the judge.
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

# %% [markdown]
# The judge
# ---------
#
# By lessons 2 and 3, any $\alpha$ that meets the dual's constraints has a dual value $D(\alpha)$
# that is at most the optimum $P^\star$. And no $(w, b)$ can do better than the optimum. So
#
# $$
# D(\alpha) \le P^\star \le P(w, b) .
# $$
#
# `cvxsvm.optimum` returns a $w$, a $b$ and an $\alpha$ for which the two ends meet. We need not
# believe it, since a few lines of NumPy check that. From then on we know $P^\star$, and can hold
# any other answer against it.


# %%
def P(w, b):
    return w @ w / 2 + svm.C * np.maximum(0, 1 - y * (X @ w + b)).sum()


alpha = best.alpha
assert np.all((alpha >= 0) & (alpha <= svm.C))
assert np.isclose(alpha @ y, 0)
D = alpha.sum() - np.sum(((alpha * y) @ X) ** 2) / 2

by_shortcut = P(shortcut.w[:2], shortcut.w[2])
print(f"{D:.8f} ≤ P* ≤ {P(best.w, best.b):.8f}, but the shortcut has P = {by_shortcut:.4f}")
assert np.isclose(D, P(best.w, best.b), rtol=1e-9)
assert by_shortcut > 1.01 * D
assert np.isclose(shortcut.objective, by_shortcut + shortcut.w[2] ** 2 / 2)

# %% [markdown]
# A formulation of your own
# -------------------------
#
# A *formulation* is one way to write the SVM as a convex problem. In CVXPY, you declare the
# unknowns as `cp.Variable`, build the objective from them, and put it in a `cp.Problem`. Wrap that
# in a `cvxsvm.Formulation`, which says where $w$ and $b$ are to be found once it is solved.
#
# The first one below writes the hinge in another way. The number $t + \lvert t \rvert$ is $2t$ when
# $t$ is positive, and 0 otherwise, so $\max(0, t) = (t + \lvert t \rvert)/2$. The second is the
# shortcut, in which `cp.pos(t)` is $\max(0, t)$.


# %%
def absolute(svm):
    w, b = cp.Variable(svm.X.shape[1]), cp.Variable()
    t = 1 - (svm.y[:, None] * svm.X) @ w - svm.y * b
    objective = cp.sum_squares(w) / 2 + svm.C * cp.sum(t + cp.abs(t)) / 2
    return cvxsvm.Formulation(svm, cp.Problem(cp.Minimize(objective)), name="absolute", w=w, b=b)


def augmented(svm):
    v = cp.Variable(svm.X.shape[1] + 1)
    signed = svm.y[:, None] * np.column_stack([svm.X, np.ones(len(svm.y))])
    objective = cp.sum_squares(v) / 2 + svm.C * cp.sum(cp.pos(1 - signed @ v))
    problem = cp.Problem(cp.Minimize(objective))
    return cvxsvm.Formulation(svm, problem, name="augmented", w=v[:-1], b=v[-1])


# %% [markdown]
# `compare` solves each formulation with several solvers, and holds its value and its variables
# against the optimum. The number in each cell is the relative error of the value. We add the
# built-in primal and dual, to see what agreement looks like.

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
# A formulation sits out any problem that it cannot state. Ours have an explicit $w$ and a finite
# $C$, so they sit out the problems with a kernel or a hard margin, and the report's last lines
# count those.
#
# We leave out three more kinds with `without`, since our functions take no notice of them: a matrix
# $A$ as in lesson 5, a bias that is fixed at 0, and `"weights"`. These are not $w$, but *sample
# weights*. Each multiplies one sample's hinge, so a weight of 2 counts that sample twice.

# %%
settings = {"solvers": ["CLARABEL"], "without": ["A", "weights", "no_bias"]}
assert cvxsvm.suite([absolute], **settings).agree

result = cvxsvm.suite([augmented], **settings)
assert not result.agree
print(result)

# %% [markdown]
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
    print(f"{name}:", diagnosis.explanation.replace(". ", ".\n").replace("\n", "\n    "))

assert found == {
    "right": ("optimal",),
    "shortcut": ("wrong", "penalized_bias"),
    "averaged": ("wrong", "mean_loss"),
    "rounded": ("close", "not_optimal"),
}

# %% [markdown]
# The shortcut's $b$ is said to be off by 5.5%, yet we saw that the number itself is 39% off.
# `diagnose` judges $b$ by the *level* of the scores, which is their mean over the samples, and
# gives its error as a share of the root mean square of the optimal scores (or of 1, if that is
# larger). Unlike $b$, the level does not depend on where the origin is. Here the change in $w$
# makes up for most of the change in $b$, so the level moves little.

# %%
scores, shortcut_scores = best.decision_function(X), shortcut.decision_function(with_ones)
size = np.sqrt(np.mean(scores**2))
level_error = abs(shortcut_scores.mean() - scores.mean()) / size
print(f"optimum:  b = {best.b:.3f}, level = {scores.mean():.3f}, root mean square = {size:.3f}")
print(f"shortcut: b = {shortcut.w[2]:.3f}, level = {shortcut_scores.mean():.3f}")
print(f"b is off by {b_error:.0%}, and the level by {level_error:.1%}.")
assert (round(b_error, 2), round(level_error, 3)) == (0.39, 0.055)

# %% [markdown]
# Exercises
# ---------
#
# 1. On paper. The averaged answer is the optimum of an ordinary SVM with another $C$. Which? Do the
#    same for a student who sums the hinge losses, but writes $\lVert w \rVert^2$ without the half.
#    For how many samples $n$ could no marker tell these two slips apart by $w$ and $b$?
# 2. Delete `svm.C *` from `absolute`. Does `compare` notice, on this lesson's problem? Does
#    `suite`? Explain.
# 3. Fit scikit-learn's `SVC(kernel="linear")` and `LinearSVC()` to this lesson's data, and give
#    their `coef_` and `intercept_` to `diagnose`. Which settings, if any, make each of them
#    optimal? Look up `tol`, `loss` and `intercept_scaling`.
