# %% [markdown]
"""
Lesson 7. The subspace case
===========================

What becomes of the weighted margin when the features throw part of the input away?

Lesson 5 rewrote an SVM on the features Ax as an SVM on x, with the help of the inverse of AᵀA.
Here that inverse does not exist. We find what takes its place, and why one more constraint is
needed. This lesson uses the singular value decomposition, which it recalls on the way.
"""

# %% [markdown]
# Two inputs, one feature
# -----------------------
#
# As in lesson 5, a sample $x$ has $d$ inputs, and the $m \times d$ matrix $A$ turns them into $m$
# features $Ax$. The score is $f(x) = w^\top A x + b = z^\top x + b$, where $z = A^\top w$ is the
# *template*: the weights as the inputs see them.
#
# Below, $A$ is the single row $(1, 0.25)$. The two classes lie mostly one above the other, so the
# plain SVM on the left draws a fairly flat line. The SVM on the feature cannot do that. Its
# template is $z = (w, 0.25 w)$, so its boundary has the same steep slope whatever $w$ is.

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

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 5.5))
plot.boundary(svm.replace(A=None), ax=left).set_title("On both inputs")
plot.boundary(svm, ax=right).set_title("On the one feature x₁ + 0.25 x₂")
plt.show()

# %% [markdown]
# What A keeps and what it discards
# ---------------------------------
#
# The *rank* $r$ of $A$ is the number of its independent rows. When $r < d$, some directions of the
# input are *discarded*: $A$ sends them to zero. Then $A^\top A$ sends them to zero too, so it has
# no inverse.
#
# The *singular value decomposition* sorts the directions out. It writes any matrix as
#
# $$
# A = U S V^\top .
# $$
#
# Here $S$ is an $r \times r$ diagonal matrix with a positive diagonal. $U$ is $m \times r$ and $V$
# is $d \times r$, and each has orthonormal columns, so $U^\top U = V^\top V = I$. The columns of
# $V$ are the directions that $A$ keeps. Complete them to an orthonormal basis of the inputs, and
# call the $d - r$ new columns $V_\perp$. Since $V^\top V_\perp = 0$, those are the directions that
# $A$ discards.

# %%
r = np.linalg.matrix_rank(A)
all_U, singular_values, all_Vt = np.linalg.svd(A)
U, S = all_U[:, :r], np.diag(singular_values[:r])
V, V_perp = all_Vt[:r].T, all_Vt[r:].T

print(f"rank {r}: A keeps {V.ravel().round(3)} and discards {V_perp.ravel().round(3)}")
assert np.allclose(U @ S @ V.T, A)
assert np.allclose(A @ V_perp, 0)

# %% [markdown]
# Which templates can be made, and at what price
# ----------------------------------------------
#
# Split any $w$ into its part along the columns of $U$ and the rest. That is, $w = Uc + w_\perp$,
# with $c = U^\top w$ and $U^\top w_\perp = 0$. Its template is
#
# $$
# \begin{aligned}
# z &= V S U^\top (Uc + w_\perp) && \text{since } A^\top = V S U^\top \\
#   &= V S c && \text{since } U^\top U = I \text{ and } U^\top w_\perp = 0 .
# \end{aligned}
# $$
#
# So $z$ is a combination of the columns of $V$, and a suitable $c$ gives any such combination. This
# set of templates is the *column space* of $A^\top$, written $\operatorname{col}(A^\top)$. A
# template lies in it exactly when it has no part along a discarded direction: $V_\perp^\top z = 0$.
#
# The SVM pays $\tfrac12 \lVert w \rVert^2$ for its weights, and we want that price in terms of $z$.
# Multiplying $z = VSc$ by $S^{-1} V^\top$ gives $c = S^{-1} V^\top z$. Then
#
# $$
# \begin{aligned}
# \lVert w \rVert^2 &= \lVert Uc \rVert^2 + \lVert w_\perp \rVert^2
#     && \text{the two parts are orthogonal} \\
#   &= c^\top c + \lVert w_\perp \rVert^2 && \text{since } U^\top U = I \\
#   &= z^\top V S^{-2} V^\top z + \lVert w_\perp \rVert^2 && \text{putting in } c .
# \end{aligned}
# $$
#
# The part $w_\perp$ adds to the price and changes no score, so the optimum has $w_\perp = 0$.
#
# Compare the matrix in the last line with $A^\top A = V S^2 V^\top$. It undoes $A^\top A$ on the
# kept directions, and is zero on the discarded ones. It is called the *pseudo-inverse*, and is
# written $(A^\top A)^\dagger = V S^{-2} V^\top$. NumPy computes it as `pinv`.

# %%
pseudo_inverse = V @ np.linalg.inv(S @ S) @ V.T
assert np.allclose(pseudo_inverse, np.linalg.pinv(A.T @ A))

on_features = cvxsvm.primal(svm).solve()
template = A.T @ on_features.w
assert np.allclose(V_perp.T @ template, 0)
assert np.isclose(template @ pseudo_inverse @ template, on_features.w @ on_features.w)

# %% [markdown]
# The problem in z
# ----------------
#
# We now know which templates exist and what each costs, so we can forget $w$:
#
# $$
# \begin{aligned}
# \text{minimise} \quad & \tfrac12 z^\top (A^\top A)^\dagger z
#     + C \sum_i \max\bigl(0,\ 1 - y_i (z^\top x_i + b)\bigr) \\
# \text{subject to} \quad & V_\perp^\top z = 0 .
# \end{aligned}
# $$
#
# This is `cvxsvm.subspace`, and theorem 3 of the proofs. When $r = d$ nothing is discarded, the
# constraint is empty, and it is the problem of lesson 5.

# %%
solution = cvxsvm.subspace(svm).solve()
print(f"The optimum is {solution.objective:.6f} in z, and {on_features.objective:.6f} in w.")
assert np.isclose(solution.objective, on_features.objective)
assert np.allclose(solution.z, template, atol=1e-4)

# %% [markdown]
# Without the constraint
# ----------------------
#
# It is tempting to swap the inverse for the pseudo-inverse and stop there. But the pseudo-inverse
# is zero on the discarded directions. Without the constraint, $z$ may use them, and pays nothing.
#
# We state that problem in CVXPY, with the first term as $\tfrac12 \lVert S^{-1} V^\top z \rVert^2$.
# The function `cp.pos(t)` is $\max(0, t)$.

# %%
z, b = cp.Variable(2), cp.Variable()
price = cp.sum_squares(np.linalg.inv(S) @ V.T @ z) / 2
hinge = cp.sum(cp.pos(1 - (y[:, None] * X) @ z - y * b))
problem = cp.Problem(cp.Minimize(price + svm.C * hinge))
problem.solve(solver="CLARABEL")
escaped = z.value.copy()

print(f"The optimum is {solution.objective:.4f} with the constraint, {problem.value:.4f} without.")
assert problem.value < solution.objective - 1
assert np.linalg.norm(V_perp.T @ escaped) > 1

# %% [markdown]
# The lower value is no improvement, because no $w$ makes that template. On the left is the plane of
# all templates, with contours of the objective. The true optimum is the lowest point on the line
# $\operatorname{col}(A^\top)$, and the cross lies off that line.
#
# On the right, the ellipses of lesson 5 have become strips. A move along a discarded direction
# changes no feature, so it counts as no distance at all.

# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(10, 5.5))
plot.subspace(svm, ax=left).set_title("Templates z (✕ is the optimum with no constraint)")
left.plot(*escaped, "kx", ms=9, mew=2)
plot.weighted_margin(svm, ax=right).set_title("Inputs x")
plt.show()

# %% [markdown]
# Exercises
# ---------
#
# 1. On paper. Let $A$ be the single row $(1, 1)$. Find $S$, $V$, $V_\perp$ and
#    $(A^\top A)^\dagger$. Then take the sample $(1, 0)$ with label $+1$ and the sample $(-1, 0)$
#    with label $-1$, with $C = 1$ and $b$ fixed at 0. Find the best template and its objective,
#    with the constraint and without it.
# 2. Go back to the data of this lesson. Leave out the constraint, but put
#    $(A^\top A + \varepsilon I)^{-1}$ in place of the pseudo-inverse. Plot the optimum as
#    $\varepsilon$ falls from 1 to 0.000001. Which of the two values above does it approach, and
#    why?
# 3. Let $A$ have the three rows $(1, 0.25)$, $(2, 0.5)$ and $(2, 0.5)$, so that there are more
#    features than inputs. Is the constraint still needed? Find a matrix of one row that gives the
#    same template.
