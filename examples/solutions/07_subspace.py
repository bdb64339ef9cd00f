# %% [markdown]
"""
Solutions 7. The subspace case
==============================

Worked solutions to the exercises of lesson 7, in its notation.
"""

# %%
import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np

import cvxsvm

# %% [markdown]
# Exercise 1
# ----------
#
# Let $A$ be the single row $(1, 1)$. Find $S$, $V$, $V_\perp$ and $(A^\top A)^\dagger$. Then take
# the sample $(1, 0)$ with label $+1$ and the sample $(-1, 0)$ with label $-1$, with $C = 1$ and $b$
# fixed at 0. Find the best template and its objective, with the constraint and without it.
#
# **Solution.** A single row is its length times a unit vector. So $U = 1$, $S = \sqrt2$ and
# $V = (1, 1)^\top / \sqrt2$. The unit vector at right angles is $V_\perp = (1, -1)^\top / \sqrt2$,
# and
#
# $$
# (A^\top A)^\dagger = V S^{-2} V^\top = \frac14 \begin{pmatrix} 1 & 1 \\ 1 & 1 \end{pmatrix} .
# $$
#
# Both samples have $y_i z^\top x_i = z_1$, so the objective is
#
# $$
# \tfrac18 (z_1 + z_2)^2 + 2 \max(0,\ 1 - z_1) .
# $$
#
# The constraint says that $z = (t, t)$ for some number $t$, which leaves
# $\tfrac12 t^2 + 2 \max(0, 1 - t)$. Below $t = 1$ its slope $t - 2$ is negative, and above it the
# slope $t$ is positive. So the best template is $(1, 1)$, with the objective $\tfrac12$.
#
# Without the constraint, $z = (1, -1)$ makes both terms 0, and neither can be negative. That
# template points wholly along the discarded direction.

# %%
A = np.array([[1.0, 1.0]])
pair = cvxsvm.SVM([[1, 0], [-1, 0]], [1, -1], C=1, A=A, bias=False)
best = cvxsvm.optimum(pair)
assert np.allclose(np.linalg.pinv(A.T @ A), 1 / 4)
assert np.allclose(best.z, [1, 1])
assert np.isclose(best.objective, 1 / 2)

z = np.array([1.0, -1.0])
hinge = np.maximum(0, 1 - pair.y * (pair.X @ z)).sum()
assert np.isclose(z @ np.linalg.pinv(A.T @ A) @ z / 2 + hinge, 0)

# %% [markdown]
# Exercise 2
# ----------
#
# On the lesson's data, leave out the constraint, but put $(A^\top A + \varepsilon I)^{-1}$ in place
# of the pseudo-inverse. Plot the optimum as $\varepsilon$ falls from 1 to 0.000001. Which of the
# lesson's two values does it approach, and why?
#
# **Solution.** It approaches the value *with* the constraint. The matrix
# $A^\top A + \varepsilon I$ is $S^2 + \varepsilon I$ on the kept directions and $\varepsilon I$ on
# the discarded ones. So
#
# $$
# z^\top (A^\top A + \varepsilon I)^{-1} z
#   = z^\top V (S^2 + \varepsilon I)^{-1} V^\top z
#   + \frac{1}{\varepsilon} \lVert V_\perp^\top z \rVert^2 .
# $$
#
# As $\varepsilon$ falls, the first term tends to $z^\top (A^\top A)^\dagger z$. The second puts an
# ever higher price on the discarded directions, until it forbids them. The pseudo-inverse does the
# opposite, and gives them away.

# %%
rng = np.random.default_rng(1)
y = np.repeat([-1, 1], 15)
X = 0.8 * rng.normal(size=(30, 2)) + np.outer(y, [0.5, 0.9])
A = np.array([[1.0, 0.25]])
svm = cvxsvm.SVM(X, y, C=0.5, A=A)


def unconstrained(matrix):
    """The optimum over every z, when z pays half of z @ matrix @ z."""
    z, b = cp.Variable(2), cp.Variable()
    hinge = cp.sum(cp.pos(1 - (y[:, None] * X) @ z - y * b))
    objective = cp.quad_form(z, matrix) / 2 + svm.C * hinge
    return cp.Problem(cp.Minimize(objective)).solve(solver="CLARABEL")


epsilons = np.geomspace(1, 1e-6, 19)
values = [unconstrained(np.linalg.inv(A.T @ A + e * np.eye(2))) for e in epsilons]
with_constraint = cvxsvm.optimum(svm).objective
assert np.all(np.diff(values) > 0)
assert np.isclose(values[-1], with_constraint, rtol=1e-4)

fig, ax = plt.subplots(layout="constrained")
ax.semilogx(epsilons, values, "o-", color="#0072B2", label="(AᵀA + εI)⁻¹")
ax.axhline(with_constraint, color="black", ls="--", label="with the constraint")
ax.axhline(unconstrained(np.linalg.pinv(A.T @ A)), color="#D55E00", ls=":", label="(AᵀA)† alone")
ax.set(xlabel="ε", ylabel="optimum")
ax.invert_xaxis()
fig.legend(loc="outside lower center", ncols=3, frameon=False)
plt.show()

# %% [markdown]
# Exercise 3
# ----------
#
# Let $A$ have the three rows $(1, 0.25)$, $(2, 0.5)$ and $(2, 0.5)$. Is the constraint still
# needed? Find a matrix of one row that gives the same template.
#
# **Solution.** Yes. Every row is a multiple of $a = (1, 0.25)$, so the rank is still 1, and the
# same direction is discarded. The rank decides the case, and the shape does not.
#
# The problem in $z$ depends on $A$ only through $A^\top A$, since that also fixes $V_\perp$. With
# $a$ as a row, $A^\top A = (1^2 + 2^2 + 2^2)\, a^\top a = (3a)^\top (3a)$. So the single row
# $3a = (3, 0.75)$ gives the same problem.

# %%
tall = np.array([[1, 0.25], [2, 0.5], [2, 0.5]])
three_rows, one_row = (cvxsvm.optimum(svm.replace(A=M)) for M in (tall, [[3, 0.75]]))
assert np.linalg.matrix_rank(tall) == 1
assert unconstrained(np.linalg.pinv(tall.T @ tall)) < three_rows.objective - 1
assert np.allclose(three_rows.z, one_row.z)
