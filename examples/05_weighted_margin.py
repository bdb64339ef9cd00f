# %% [markdown]
"""
Lesson 4. Linear features and the weighted margin
=================================================

**Claim.** An SVM on the linear features Ax is an SVM on x itself, with ‖w‖² replaced by
zᵀ(AᵀA)⁻¹z. The features give it no new boundaries to choose from. They change only how the margin
is measured (theorems 2 to 4).

The result is due to Ashraf, Lucey and Chen (IEEE TPAMI 32(7), 2010). Here A makes three features
out of two inputs, and has rank 2.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

import cvxsvm
from cvxsvm import plot

rng = np.random.default_rng(8)
y = np.repeat([-1, 1], 12)
X = rng.normal(size=(24, 2)) * [0.5, 0.8] + np.outer(y, [1.6, 0.3])
A = np.array([[1.0, -0.6], [0.0, 0.5], [1.0, -0.4]])

svm = cvxsvm.SVM(X, y, C=10.0, A=A)
cvxsvm.primal(svm)

# %% [markdown]
# The score is wᵀAx = zᵀx, where z = Aᵀw. So the loss sees w only through z.

# %%
cvxsvm.constrained(svm)

# %% [markdown]
# Many w give the same z. Each is the shortest one, (Aᵀ)†z, plus a part U⊥a that Aᵀ sends to zero.
# The two parts are orthogonal, so their squared lengths add.

# %%
form = cvxsvm.weighted_norm(svm)
form

# %% [markdown]
# The same optimum
# ----------------
#
# The part a costs something and buys nothing, so it vanishes.

# %%
on_features, on_inputs = cvxsvm.primal(svm).solve(), form.solve()
w, z = on_features.w, on_inputs.z
weighted = z @ np.linalg.solve(A.T @ A, z)

print(f"‖w‖² = {w @ w:.6f}, and zᵀ(AᵀA)⁻¹z = {weighted:.6f}")
assert np.isclose(w @ w, weighted)
assert np.allclose(A.T @ w, z, atol=1e-4)
assert np.allclose(form.variables["a"].value, 0, atol=1e-4)

# %% [markdown]
# The three features of every sample lie in one plane, which is drawn on the left. There the margin
# is the radius of round balls. Among the inputs the same balls are ellipses, and the boundary is
# the line that leaves room for the largest ones.

# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(10, 5))
plot.weighted_margin(svm, space="feature", ax=left).set_title("Features Ax: the margin is round")
plot.weighted_margin(svm, space="input", ax=right).set_title("Inputs x: the margin is weighted")
plt.show()

# %% [markdown]
# `compare` holds every formulation, under every solver, against a certified optimum. Each number
# is a relative error.

# %%
comparison = cvxsvm.compare(svm)
assert comparison.agree
comparison

# %% [markdown]
# Exercise
# --------
#
# Replace A by QA, for any Q with orthonormal columns, and check that z does not move. Then replace
# it by 2A. Which C brings the old z back?
