# %% [markdown]
"""
Lesson 9. Subgradient descent, and primal against dual
======================================================

**Claim.** The primal can be minimised with no solver, by stepping against a subgradient
(theorem 16). The steps are cheap, and the first digits come quickly, but each further digit costs
many times more. Solving the primal or the dual outright gives them all.

The hinge has a corner, so the objective P has no gradient there. A *subgradient* is the slope of
any plane that touches P and lies nowhere above it. One is w − C Σ yᵢxᵢ, summed over the samples
with yf < 1.
"""

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np

import cvxsvm

rng = np.random.default_rng(0)
y = np.repeat([-1, 1], 100)
X = rng.normal(size=(200, 5)) + 0.5 * y[:, None]
svm = cvxsvm.SVM(X, y, C=1.0)


def P(w, b):
    return w @ w / 2 + svm.C * np.maximum(0, 1 - y * (X @ w + b)).sum()


w = rng.normal(size=5)
slope = cvxsvm.subgradient(svm, w, 0.0)
assert np.allclose(slope.w, w - svm.C * (y * (y * (X @ w) < 1)) @ X)
for move in rng.normal(size=(1000, 5)):
    assert P(w + move, 0.0) >= P(w, 0.0) + slope.w @ move

# %% [markdown]
# Descent
# -------
#
# A step may use all the samples, or a random batch of them. Neither run reaches six certified
# digits. The package warns of that, and here we expect the warning.

# %%
best = cvxsvm.optimum(svm)
with warnings.catch_warnings(action="ignore", category=cvxsvm.InaccurateWarning):
    full = cvxsvm.subgradient_descent(svm, steps=2000)
    batched = cvxsvm.subgradient_descent(svm, steps=2000, batch_size=10, seed=0)

assert full.solution.gap < 1e-2
assert not batched.solution.certified
assert np.any(np.diff(full.history) > 0)  # unlike a gradient, a subgradient may lead uphill
batched.solution

# %%
fig, ax = plt.subplots(layout="constrained")
for run, label, colour, dashes in [
    (full, "all 200 samples a step", "#0072B2", "-"),
    (batched, "10 samples a step", "#D55E00", "--"),
]:
    error = np.minimum.accumulate(run.history) / best.objective - 1
    ax.loglog(np.arange(1, len(error) + 1), error, dashes, color=colour, label=label)
ax.axhline(1e-6, color="black", ls=":", label="certified")
ax.set(xlabel="steps", ylabel="least relative error so far")
fig.legend(loc="outside lower center", ncols=3, frameon=False)
plt.show()

# %% [markdown]
# Primal against dual
# -------------------
#
# The primal has an unknown for each feature, and the dual has one for each sample. Their optima are
# equal, so take the primal when the samples outnumber the features, and the dual when the features
# outnumber the samples or come from a kernel.

# %%
for n, d in [(400, 4), (20, 400)]:
    labels = np.repeat([-1, 1], n // 2)
    problem = cvxsvm.SVM(rng.normal(size=(n, d)) + 0.3 * labels[:, None], labels)
    values = []
    for form in (cvxsvm.primal(problem), cvxsvm.dual(problem)):
        values.append(form.solve().objective)
        unknowns = sum(variable.size for variable in form.variables.values())
        print(f"n = {n:3}, d = {d:3}: {form.name:>6} has {unknowns:3} unknowns, {values[-1]:.7g}")
    assert np.isclose(*values)

# %% [markdown]
# Exercise
# --------
#
# Write the descent yourself from `cvxsvm.subgradient`, with a fixed step. Where does the error
# level off, and how does that depend on the step? Then try the step 1/t.
