# %% [markdown]
"""
Lesson 7. The kernel trick and Mercer's condition
=================================================

**Claim.** The SVM needs only the inner products k(x, x′) = φ(x)ᵀφ(x′), never the features. A
function can stand in for them exactly when its Gram matrices are symmetric and positive
semidefinite (theorems 13 and 14).

No line separates a disc from the ring around it, and by lesson 4 no linear map will help.
Quadratic features do.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

import cvxsvm
from cvxsvm import kernels, plot

rng = np.random.default_rng(2)
y = np.repeat(["disc", "ring"], 30)
radius = np.concatenate([rng.uniform(0, 1.2, 30), rng.uniform(1.3, 2.2, 30)])
angle = rng.uniform(0, 2 * np.pi, 60)
X = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])

quadratic = kernels.Polynomial(2)
Phi = quadratic.features(X)
assert np.allclose(Phi @ Phi.T, (X @ X.T + 1) ** 2)

# %% [markdown]
# The trick
# ---------
#
# `Phi` has a column for each monomial of degree up to 2, yet its inner products are (xᵀx′ + 1)².
# The optimal w is a combination Σ βᵢφ(xᵢ), so the primal, like the dual, can be written with the
# Gram matrix K alone.

# %%
svm = cvxsvm.SVM(X, y, C=5.0, kernel=quadratic)
form = cvxsvm.representer(svm)
form

# %%
explicit = cvxsvm.primal(cvxsvm.SVM(Phi, y, C=5.0)).solve()
print(f"{explicit.objective:.6f}  primal, on {Phi.shape[1]} features")
for implicit in (form, cvxsvm.dual(svm)):
    solution = implicit.solve()
    print(f"{solution.objective:.6f}  {implicit.name}, on the kernel")
    assert np.isclose(solution.objective, explicit.objective)
    assert np.allclose(solution.decision_function(X), explicit.decision_function(Phi), atol=1e-3)

# %% [markdown]
# The RBF kernel exp(−γ‖x − x′‖²) has infinitely many features, so it has only the second route.

# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(10, 5))
plot.boundary(svm, ax=left).set_title("Quadratic kernel")
plot.boundary(svm.replace(kernel=kernels.RBF(1.0)), ax=right).set_title("RBF kernel")
plt.show()

# %% [markdown]
# Mercer's condition
# ------------------
#
# If K holds inner products, then vᵀKv = ‖Σ vᵢφ(xᵢ)‖² cannot be negative. Sums and products of
# kernels pass this test. The function tanh(xᵀx′) fails it, and `check_mercer` returns the v that
# shows so. With such a K the dual is not concave, so `SVM` refuses it.

# %%
assert kernels.check_mercer(2 * quadratic + kernels.RBF(1.0) * kernels.Linear(), X).valid


def sigmoid(X, Z):
    return np.tanh(X @ Z.T)


check = kernels.check_mercer(sigmoid, X)
v = check.witness
print(f"vᵀKv = {v @ sigmoid(X, X) @ v:.3f}")
assert not check.valid
assert v @ sigmoid(X, X) @ v < 0

# %% [markdown]
# Exercise
# --------
#
# Is the difference of two kernels a kernel? Is exp(xᵀx′)? Try each with `check_mercer`, then prove
# your answers. Why can the check settle only one of them?
