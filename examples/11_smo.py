# %% [markdown]
"""
Lesson 11. SMO: a solver in twenty lines
========================================

So far a library has solved the dual for us. How could you solve it yourself, with NumPy alone?

This lesson derives *sequential minimal optimisation* (SMO), the method inside scikit-learn's
`SVC`. It improves two multipliers at a time, by a formula. You need the dual of lesson 3, and the
kernels of lesson 4.
"""

# %% [markdown]
# Why two at a time?
# ------------------
#
# There are $n$ samples, with labels $y_i = \pm 1$, features $\phi_i = \phi(x_i)$ and Gram matrix
# $K_{ij} = \phi_i^\top \phi_j$. The dual asks for the multipliers $\alpha$ that maximise
#
# $$
# D = \sum_i \alpha_i - \tfrac12 \sum_i \sum_j \alpha_i \alpha_j y_i y_j K_{ij},
# \qquad \text{subject to} \quad 0 \le \alpha_i \le C, \quad \sum_i y_i \alpha_i = 0.
# $$
#
# The simplest plan is to improve one $\alpha_i$ and hold the others still. But the last constraint
# then holds $\alpha_i$ still too. Two is the fewest that can move. They must stay in a square of
# side $C$, and on a line that keeps $y_i \alpha_i + y_j \alpha_j$ as it was. That leaves a segment,
# and a search along a segment is a problem in one variable.

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.svm import SVC

import cvxsvm
from cvxsvm.kernels import RBF

fig, axes = plt.subplots(1, 2, figsize=(8, 4.2), layout="constrained")
for ax, title, ends in [
    (axes[0], "Equal labels: one rises, one falls", ([0, 0.8], [0.8, 0])),
    (axes[1], "Opposite labels: they move together", ([0.2, 1], [0, 0.8])),
]:
    ax.fill([0, 1, 1, 0], [0, 0, 1, 1], color="0.92", label="allowed by 0 ≤ α ≤ C")
    ax.plot(*ends, color="#0072B2", lw=3, label="allowed by both constraints")
    ax.plot(0.5, 0.3, "ko", label="the pair now")
    ax.set(title=title, xlabel=r"$\alpha_i$", ylabel=r"$\alpha_j$", aspect="equal")
    ax.set(xticks=[0, 1], xticklabels=["0", "C"], yticks=[0, 1], yticklabels=["0", "C"])
fig.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
plt.show()

# %% [markdown]
# One case in place of two
# ------------------------
#
# The two pictures become one if we fold each label into its multiplier. Put
# $\beta_i = y_i \alpha_i$. As $y_i^2 = 1$, this also says that $\alpha_i = y_i \beta_i$. So the
# weights are $w = \sum_i \beta_i \phi_i$, and the dual is
#
# $$
# D(\beta) = y^\top \beta - \tfrac12 \beta^\top K \beta,
# \qquad \text{subject to} \quad l_i \le \beta_i \le u_i, \quad \sum_i \beta_i = 0.
# $$
#
# The limits $[l_i, u_i]$ are $[0, C]$ for a positive sample, and $[-C, 0]$ for a negative one.
# Whatever the labels, a move now raises one $\beta_i$ by some $t \ge 0$, and lowers another,
# $\beta_j$, by the same $t$.
#
# The best step for a pair
# ------------------------
#
# Let $v$ be the vector with $1$ in place $i$, $-1$ in place $j$, and zeros elsewhere. The move
# takes $\beta$ to $\beta + tv$. Write $g = y - K\beta$, which is the gradient of $D$. Then
#
# $$
# \begin{aligned}
# D(\beta + tv)
# &= y^\top (\beta + tv) - \tfrac12 (\beta + tv)^\top K (\beta + tv) && \text{by definition} \\
# &= D(\beta) + t\, v^\top y - t\, v^\top K \beta - \tfrac12 t^2\, v^\top K v
#    && \text{as } K = K^\top \\
# &= D(\beta) + t\, v^\top g - \tfrac12 t^2\, v^\top K v && \text{as } g = y - K\beta \\
# &= D(\beta) + t\, (g_i - g_j) - \tfrac12 t^2 (K_{ii} + K_{jj} - 2 K_{ij})
#    && \text{writing out } v.
# \end{aligned}
# $$
#
# This is a parabola in $t$. Name its *slope* at the start $s = g_i - g_j$, and its *curvature*
# $\eta = K_{ii} + K_{jj} - 2K_{ij}$. The curvature equals $\lVert \phi_i - \phi_j \rVert^2$, so it
# is never negative, and the parabola opens downwards. Its derivative $s - t\eta$ is zero at
# $t = s / \eta$, which is the top.
#
# The top may lie outside the square. If $s > 0$, then $D$ rises all the way there, so we go as far
# as the limits allow:
#
# $$
# t = \min\left( \frac{s}{\eta},\; u_i - \beta_i,\; \beta_j - l_j \right).
# $$
#
# The gradient then becomes $y - K(\beta + tv) = g - tKv$, and $Kv$ is column $i$ of $K$ minus
# column $j$. So a step reads just two columns of $K$. That is why SMO can solve a problem whose
# Gram matrix is too large to store.
#
# Which pair, and when to stop
# ----------------------------
#
# Say that sample $i$ *can rise* if $\beta_i < u_i$, and *can fall* if $\beta_i > l_i$. For the
# steepest slope, take the $i$ with the greatest $g_i$ of those that can rise, and the $j$ with the
# least $g_j$ of those that can fall.
#
# Suppose that even this slope is not positive. Then some number $b$ lies between the two groups:
#
# $$
# g_i \le b \quad \text{if } i \text{ can rise}, \qquad
# g_i \ge b \quad \text{if } i \text{ can fall}.
# $$
#
# Use that $b$ as the bias. The score of sample $i$ is $f_i = (K\beta)_i + b$, so
# $g_i - b = y_i - f_i$. For a positive sample, the two statements now read
#
# $$
# \alpha_i < C \;\Rightarrow\; y_i f_i \ge 1, \qquad \alpha_i > 0 \;\Rightarrow\; y_i f_i \le 1.
# $$
#
# For a negative sample they read the same, in the other order. These are the KKT conditions of
# lesson 3. So **if no pair can improve, we are at the optimum**, and we have found $b$ as well. In
# practice we stop once the slope is below a small tolerance.


# %%
def smo(K, y, C, tol=1e-6):
    """The last β, the bias, and the value of D after each step."""
    lower, upper = np.minimum(0, C * y), np.maximum(0, C * y)
    beta, g, values = np.zeros(len(y)), y.astype(float), []
    while True:
        i = np.argmax(np.where(beta < upper, g, -np.inf))
        j = np.argmin(np.where(beta > lower, g, np.inf))
        slope = g[i] - g[j]
        if slope <= tol:
            return beta, (g[i] + g[j]) / 2, np.array(values)
        curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)  # equal samples would give 0
        t = min(slope / curvature, upper[i] - beta[i], beta[j] - lower[j])
        beta[i] += t
        beta[j] -= t
        g -= t * (K[:, i] - K[:, j])
        values.append(beta @ (y + g) / 2)  # this is D, as Kβ = y − g


# %% [markdown]
# A run by hand
# -------------
#
# Take four samples on a line, $x = (0, 4, 1, 3)$, with $y = (-1, 1, -1, 1)$ and $C = 0.4$. With
# no kernel, $g_i = y_i - w x_i$ and $\eta = (x_i - x_j)^2$. Start from $\beta = 0$, number the
# samples from 1, and give a tie to the earlier one. Each row shows $g$ before the step, and
# $\beta$ and $w$ after it.
#
# $$
# \begin{array}{c|cc|ccc|c|c}
# g & i & j & s & \eta & t & \beta & w \\ \hline
# (-1, 1, -1, 1) & 2 & 1 & 2 & 16 & 0.125 & (-0.125, 0.125, 0, 0) & 0.5 \\
# (-1, -1, -1.5, -0.5) & 4 & 3 & 1 & 4 & 0.25 & (-0.125, 0.125, -0.25, 0.25) & 1 \\
# (-1, -3, -2, -2) & 1 & 2 & 2 & 16 & 0.125 & (0, 0, -0.25, 0.25) & 0.5 \\
# (-1, -1, -1.5, -0.5) & 4 & 3 & 1 & 4 & 0.15 & (0, 0, -0.4, 0.4) & 0.8
# \end{array}
# $$
#
# The third step undoes the first: the outer samples were useful only until the inner ones took
# over. The fourth would like $t = 0.25$, but has room for only $0.15$. After it,
# $g = (-1, -2.2, -1.8, -1.4)$. Samples 2 and 3 can rise, and samples 1 and 4 can fall. The steepest
# slope is $-1.8 - (-1.4) < 0$, so we stop, and any $b$ from $-1.8$ to $-1.4$ will do.

# %%
x, y = np.array([0, 4, 1, 3]), np.array([-1, 1, -1, 1])
beta, b, values = smo(np.outer(x, x), y, C=0.4)
print(f"After {len(values)} steps, β = {beta} and b = {b:.1f}.")

best = cvxsvm.optimum(cvxsvm.SVM(x[:, None], y, C=0.4))
assert np.allclose(values, [0.125, 0.25, 0.375, 0.48])  # Σα − ½w² for each row of the table
assert np.allclose(beta, [0, 0, -0.4, 0.4])
assert np.allclose(beta, y * best.alpha)
assert np.allclose(best.b_interval, [-1.8, -1.4])

# %% [markdown]
# A real problem
# --------------
#
# The same function takes any kernel. Here are 200 samples, with one class inside the other, and
# the RBF kernel $\exp(-\tfrac12 \lVert x - x' \rVert^2)$. The scores should match those of `SVC`.

# %%
rng = np.random.default_rng(0)
X = rng.normal(size=(200, 2))
y = np.where(np.linalg.norm(X, axis=1) + 0.3 * rng.normal(size=200) > 1.2, 1, -1)
K = np.exp(-0.5 * np.square(X[:, None] - X).sum(axis=2))

beta, b, values = smo(K, y, C=1.0)
theirs = SVC(C=1.0, gamma=0.5, tol=1e-8).fit(X, y)
assert np.allclose(K @ beta + b, theirs.decision_function(X), atol=1e-4)
assert np.all(np.diff(values) > -1e-12)  # no step goes downhill

svm = cvxsvm.SVM(X, y, C=1.0, kernel=RBF(0.5))
assert cvxsvm.certify(svm, alpha=y * beta)

# %% [markdown]
# The package has an SMO too, `cvxsvm.smo`, which keeps every step for you to inspect. It takes the
# same step, but chooses $j$ with more care, and needs fewer steps here. Exercise 3 finds out how.

# %%
run, optimum = cvxsvm.smo(svm, tol=1e-6), cvxsvm.optimum(svm).objective
print(f"Steps: {len(values)} for the steepest pair, and {len(run.history)} for cvxsvm.smo.")
assert len(run.history) < len(values)

fig, ax = plt.subplots(layout="constrained")
for history, dashes, label in [(values, "-", "steepest pair"), (run.history, "--", "cvxsvm.smo")]:
    ax.semilogy(np.arange(1, len(history) + 1), 1 - history / optimum, dashes, label=label)
ax.set(xlabel="steps", ylabel="shortfall of D, as a share of the optimum")
fig.legend(loc="outside lower center", ncols=2, frameon=False)
plt.show()

# %% [markdown]
# Exercises
# ---------
#
# 1. On paper, run SMO on the two samples $x_1 = (0, 0)$ and $x_2 = (1, 1)$, with $y = (-1, 1)$ and
#    no kernel. Find $\alpha$, $w$ and every best $b$, first for $C = 10$ and then for $C = 1/2$.
# 2. On paper: two samples are the same point, with opposite labels, and both have $\alpha = 0$.
#    What are the slope and the curvature for this pair, and what is the best step? Does the
#    function `smo` above take it?
# 3. Show that a step which is not cut short gains $s^2 / (2\eta)$. Keep the choice of $i$, but
#    choose the $j$ that makes this gain greatest. Count the steps on the 200 samples.
