# %% [markdown]
"""
Lesson 5. The subspace case
===========================

**Claim.** When A has rank below d, the weighted margin needs the constraint z ∈ col(Aᵀ). With the
pseudo-inverse alone, it is a different problem with a lower optimum (theorem 3).

A wide A discards some directions of the input. Then AᵀA has no inverse, and z = Aᵀw can only be a
combination of the rows of A. Here two inputs become one feature.
"""

# %%
import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np

import cvxsvm
from cvxsvm import plot

rng = np.random.default_rng(1)
y = np.repeat([-1, 1], 15)
X = 0.8 * rng.normal(size=(30, 2)) + np.outer(y, [0.5, 0.9])
A = np.array([[1.0, 0.25]])

svm = cvxsvm.SVM(X, y, C=0.5, A=A)
form = cvxsvm.subspace(svm)
form

# %% [markdown]
# The columns of V⊥ span the directions that A discards, so the constraint says that z has no part
# along them.

# %%
solution = form.solve()
assert np.isclose(solution.objective, cvxsvm.primal(svm).solve().objective)
solution

# %% [markdown]
# Without the constraint
# ----------------------
#
# The pseudo-inverse (AᵀA)† is zero on the discarded directions. So without the constraint, z uses
# them free of charge. We write zᵀ(AᵀA)†z as ‖(Aᵀ)†z‖².

# %%
z, b = cp.Variable(2), cp.Variable()
hinge = cp.sum(cp.pos(1 - (y[:, None] * X) @ z - y * b))
problem = cp.Problem(cp.Minimize(cp.sum_squares(np.linalg.pinv(A.T) @ z) / 2 + svm.C * hinge))
problem.solve(solver="CLARABEL")
escaped = z.value.copy()

print(f"The optimum is {solution.objective:.4f} with the constraint, {problem.value:.4f} without.")
assert problem.value < solution.objective - 1

# %% [markdown]
# On the left, the lowest point of the contours is off the line, so no w can make it. On the right,
# the ellipses of lesson 4 have become strips, because A cannot see a move along them.

# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(10, 5))
plot.subspace(svm, ax=left).set_title("Templates z (✕ is the optimum with no constraint)")
left.plot(*escaped, "kx", ms=9, mew=2)
plot.weighted_margin(svm, ax=right).set_title("Inputs x")
plt.show()

# %% [markdown]
# `compare` catches the slip.

# %%
unconstrained = cvxsvm.Formulation(svm, problem, name="unconstrained", z=z, b=b)
comparison = cvxsvm.compare(svm, formulations=[cvxsvm.primal, cvxsvm.subspace, unconstrained])
assert not comparison.agree
comparison

# %% [markdown]
# Exercise
# --------
#
# Leave out the constraint, but weigh z by (AᵀA + εI)⁻¹. Plot the optimum as ε falls from 1 to
# 0.000001. Which of the two values above does it approach, and why?
