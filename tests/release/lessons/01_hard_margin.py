# %% [markdown]
"""
Lesson 1. The hard margin
=========================

**Claim.** Of all the planes that separate two classes, the one with the shortest w is the farthest
from its nearest sample. That distance, the margin γ = 1/‖w‖, is half the distance between the
classes' convex hulls (theorems 6 and 10).

A plane is the set where f(x) = wᵀx + b is zero. Scaling w and b together leaves it in place, so we
may ask that every sample has yf(x) ≥ 1, where y = ±1 is its label. An infinite C says that no
sample may break this rule.
"""

# %%
import math

import matplotlib.pyplot as plt
import numpy as np

import cvxsvm
from cvxsvm import plot

rng = np.random.default_rng(3)
y = np.repeat([-1, 1], 15)
X = 0.7 * rng.normal(size=(30, 2)) + np.outer(y, [2.0, 1.0])

svm = cvxsvm.SVM(X, y, C=math.inf)
form = cvxsvm.hard_margin(svm)
form

# %% [markdown]
# Here φ(x) is x itself. `form.problem` is an ordinary CVXPY problem, and `solve` returns its
# answer with a certificate, which lesson 3 explains.

# %%
solution = form.solve()
solution

# %% [markdown]
# Three routes to one number
# --------------------------
#
# Measure the distance from the plane to each sample. Then solve two problems that never mention
# w: push the plane as far from the samples as it will go, and find the hulls' nearest points.

# %%
distances = np.abs(X @ solution.w + solution.b) / np.linalg.norm(solution.w)

widest, nearest = cvxsvm.max_margin(svm), cvxsvm.nearest_hulls(svm)
widest.solve()
nearest.solve()
between_hulls = np.linalg.norm((nearest.variables["mu"].value * y) @ X)

routes = {
    "distance to the nearest sample": distances.min(),
    "the greatest γ": widest.variables["gamma"].value,
    "half the distance between the hulls": between_hulls / 2,
}
for route, margin in routes.items():
    print(f"{margin:.6f}  {route}")
    assert np.isclose(margin, solution.margin)

# %% [markdown]
# The ringed samples hold the plane in place. They are the *support vectors*, and the nearest
# points of the hulls are weighted means of them.

# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(10, 5))
plot.boundary(svm, solution, ax=left).set_title("The widest slab")
plot.hulls(svm, ax=right).set_title("The nearest points of the hulls")
plt.show()

# %% [markdown]
# When there is no such plane
# ---------------------------
#
# Give one sample the wrong label, and the hulls meet. The error carries the proof: weights that
# make the same point out of each class. No plane can have that point on both of its sides.

# %%
mislabelled = y.copy()
mislabelled[X[:, 0].argmin()] = 1
tangled = svm.replace(y=mislabelled)

try:
    cvxsvm.hard_margin(tangled).solve()
except cvxsvm.NotSeparableError as error:
    weights = error.weights
assert np.allclose((weights * mislabelled) @ X, 0)

plot.hulls(tangled).set_title("Hulls that meet")
plt.show()

# %% [markdown]
# Exercise
# --------
#
# Keep only the rows in `solution.support` and solve again. What happens to the plane? Next,
# multiply `X` by 10. Predict w, b and the margin before you run it.
