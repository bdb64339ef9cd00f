# %% [markdown]
"""
Lesson 5. Linear features and the weighted margin
=================================================

If we pass the inputs through a linear map before training, what does the SVM gain?

Many common feature maps are linear: rescaling the columns of a table, blurring an image, or
filtering it for edges. Each has the form $Ax$, where the matrix $A$ has $m$ rows and $d$ columns,
and turns the $d$ entries of $x$, which this lesson calls its *inputs*, into $m$ features. Here we
train on the same samples twice: as they are, and after an $A$ that makes three features out of
two inputs.
"""

# %%
import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np

import cvxsvm
from cvxsvm import formulations, plot

rng = np.random.default_rng(8)
y = np.repeat([-1, 1], 12)
X = 0.4 * rng.normal(size=(24, 2)) + np.outer(y, [1.5, 0.6])
A = np.array([[1.0, -0.6], [0.0, 0.5], [1.0, -0.4]])

C = 10.0
svm = cvxsvm.SVM(X, y, C=C, A=A)

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 5.5))
plot.boundary(cvxsvm.SVM(X, y, C=C), ax=left).set_title("Trained on x")
plot.boundary(svm, ax=right).set_title("Trained on Ax")
plt.show()

# %% [markdown]
# The boundary is still straight, but it is a different line. This lesson explains both facts. The
# result is due to Ashraf, Lucey and Chen (IEEE TPAMI 32(7), 2010).
#
# No new boundaries
# -----------------
#
# With the feature map $\phi(x) = Ax$, the weights $w$ have $m$ entries. The soft margin of
# lesson 3, in its hinge form, is
#
# $$
# \text{minimise} \quad \tfrac12 \lVert w \rVert^2
# + C \sum_i \max \bigl( 0, 1 - y_i (w^\top A x_i + b) \bigr).
# $$
#
# In CVXPY we write each hinge as a slack, as in lesson 3, so that there are multipliers to read.
# The rows of `X @ A.T` are the features $A x_i$.

# %%
w, b, xi = cp.Variable(3), cp.Variable(), cp.Variable(24)
margins = cp.multiply(y, X @ A.T @ w + b) >= 1 - xi
on_features = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(xi)), [margins, xi >= 0])
on_features.solve(solver="CLARABEL")

alpha = margins.dual_value
print(f"P = {on_features.value:.4f}, w = {w.value.round(4)}, b = {b.value:.4f}")

# %% [markdown]
# Move the matrix from the sample on to the weights:
#
# $$
# f(x) = w^\top A x + b = (A^\top w)^\top x + b = z^\top x + b, \qquad \text{where } z = A^\top w.
# $$
#
# The vector $z$ has $d$ entries, and holds the weights on the *inputs*. So the boundary is a plane
# among the inputs, however many features we make. The hinge loss sees $w$ only through $z$. If we
# can write $\lVert w \rVert^2$ in terms of $z$ too, the features will drop out altogether.
#
# The shortest w for each z
# -------------------------
#
# Suppose that $A$ has *rank* $d$: its columns are independent, so $Ax = 0$ only for $x = 0$, and no
# information is lost. (Lesson 7 treats the other case.) Define the $d \times d$ matrix
#
# $$
# M = A^\top A.
# $$
#
# It is symmetric. It is also invertible, since $Mx = 0$ gives
# $\lVert Ax \rVert^2 = x^\top M x = 0$, and so $x = 0$.
#
# Fix any $z$. When $m > d$, the equation $A^\top w = z$ has many solutions. One of them is
#
# $$
# w_0 = A M^{-1} z, \qquad \text{since} \quad A^\top w_0 = M M^{-1} z = z.
# $$
#
# Any other is $w = w_0 + u$, where the remainder $u$ has $A^\top u = 0$. The two parts are
# perpendicular, because $w_0^\top u = z^\top M^{-1} A^\top u = 0$. So (theorem 2)
#
# $$
# \begin{aligned}
# \lVert w \rVert^2 &= \lVert w_0 \rVert^2 + \lVert u \rVert^2 && \text{by Pythagoras} \\
# &= z^\top M^{-1} A^\top A M^{-1} z + \lVert u \rVert^2 && \text{put in } w_0 \\
# &= z^\top M^{-1} z + \lVert u \rVert^2 && \text{as } A^\top A = M.
# \end{aligned}
# $$
#
# The remainder adds to the objective and changes no score, so at the optimum $u = 0$. What is left
# is a problem in $z$ and $b$ alone (theorems 3 and 4):
#
# $$
# \text{minimise} \quad \tfrac12 z^\top (A^\top A)^{-1} z
# + C \sum_i \max \bigl( 0, 1 - y_i (z^\top x_i + b) \bigr).
# $$
#
# **An SVM on linear features is an SVM on the inputs, with a weighted margin.** The *weighted norm*
# $z^\top (A^\top A)^{-1} z$ has taken the place of $\lVert z \rVert^2$, and nothing else has
# changed. The problem has $d + 1$ unknowns, even if there are a million features. Nothing in the
# argument depended on the hinge, so it holds for the hard margin too.
#
# In CVXPY, $z^\top M^{-1} z$ is a `quad_form`, as in lesson 4. Each answer should give the other,
# and each sample should push as hard as it did among the features.

# %%
M_inverse = np.linalg.inv(A.T @ A)
z = cp.Variable(2)
margins = cp.multiply(y, X @ z + b) >= 1 - xi
objective = cp.quad_form(z, M_inverse) / 2 + C * cp.sum(xi)
on_inputs = cp.Problem(cp.Minimize(objective), [margins, xi >= 0])
on_inputs.solve(solver="CLARABEL")

print(f"P = {on_inputs.value:.4f}, z = {z.value.round(4)}, b = {b.value:.4f}")
assert np.isclose(on_inputs.value, on_features.value)
assert np.allclose(z.value, A.T @ w.value, atol=1e-4)
assert np.allclose(w.value, A @ M_inverse @ z.value, atol=1e-4)  # so the remainder u is 0
assert np.allclose(margins.dual_value, alpha, atol=1e-4)

# %% [markdown]
# cvxsvm has this problem ready, as `formulations.weighted_norm`, but stops one step earlier: it
# keeps the remainder, so that you can watch it vanish. The vectors $u$ with $A^\top u = 0$ fill a
# space of $m - d$ dimensions. Choose perpendicular axes of length 1 for that space, and let the
# vector $a$ hold the coordinates of $u$ along them. Then $\lVert u \rVert = \lVert a \rVert$, so
# the objective has the extra term $\tfrac12 \lVert a \rVert^2$.
#
# That makes $m + 1$ unknowns, as on the features. But $a$ appears in no other term, so its best
# value is 0 whatever the data are. Only $d + 1$ unknowns are really to be found: $z$ and $b$.

# %%
problem = formulations.weighted_norm(X, y, C, A)
problem.solve(solver="CLARABEL")
answer = problem.var_dict  # the variables, by name
print("z =", answer["z"].value.round(4), " a =", answer["a"].value.round(4))
assert np.allclose(answer["z"].value, z.value, atol=1e-4)
assert np.allclose(answer["a"].value, 0)

# %% [markdown]
# An example by hand
# ------------------
#
# Label $(1, 1)$ with $+1$ and $(-1, -1)$ with $-1$, and ask for a hard margin. Let the features be
# the two inputs, with the second written down twice:
#
# $$
# A = \begin{pmatrix} 1 & 0 \\ 0 & 1 \\ 0 & 1 \end{pmatrix}, \qquad
# M = \begin{pmatrix} 1 & 0 \\ 0 & 2 \end{pmatrix}, \qquad
# z^\top M^{-1} z = z_1^2 + \tfrac12 z_2^2.
# $$
#
# The constraints are $z_1 + z_2 + b \ge 1$ and $z_1 + z_2 - b \ge 1$. Adding them gives
# $z_1 + z_2 \ge 1$. If that sum were above 1 we could shrink $z$. So the shortest answer has
# $z_1 + z_2 = 1$, and the two constraints then force $b = 0$. Put $z_2 = 1 - z_1$, and set the
# derivative of the norm to zero:
#
# $$
# 2 z_1 - (1 - z_1) = 0, \qquad z = (\tfrac13, \tfrac23), \qquad
# w = A M^{-1} z = (\tfrac13, \tfrac13, \tfrac13).
# $$
#
# Without $A$, the answer is $(\tfrac12, \tfrac12)$. The copy told us nothing new, and yet it turned
# the boundary. Weight on the second input became cheaper, as two features can share it.

# %%
pair = cvxsvm.SVM([[1, 1], [-1, -1]], [1, -1], C=np.inf)
copied = cvxsvm.optimum(pair.replace(A=[[1, 0], [0, 1], [0, 1]]))
assert np.allclose(copied.z, [1 / 3, 2 / 3])
assert np.allclose(copied.w, [1 / 3, 1 / 3, 1 / 3])
assert np.allclose(cvxsvm.optimum(pair).w, [1 / 2, 1 / 2])

# %% [markdown]
# What the weighted margin looks like
# -----------------------------------
#
# The margin $\gamma = 1 / \lVert w \rVert$ is a distance among the features. A ball of that radius
# around a free support vector $A x_i$ just touches the boundary. Which points $x$ land in the ball?
# Those with
#
# $$
# \lVert A x - A x_i \rVert^2 = (x - x_i)^\top M (x - x_i) \le \gamma^2,
# $$
#
# and that is an ellipse around $x_i$. It is short in the directions that $A$ stretches, and long in
# those that $A$ shrinks. The plain SVM finds the line that leaves room for the largest circles.
# This one finds the line that leaves room for the largest ellipses of that shape.
#
# Our three features are combinations of two inputs, so they all lie in one plane: the column space
# of $A$, written col(A). It is drawn on the left, where φ stands for $Ax$ and φᵢ for $Ax_i$. On the
# right are the same samples and balls, seen among the inputs.

# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(10, 5.5))
plot.weighted_margin(svm, space="feature", ax=left).set_title("Features Ax: the margin is round")
plot.weighted_margin(svm, space="input", ax=right).set_title("Inputs x: the margin is weighted")
plt.show()

# %% [markdown]
# So to choose linear features is to choose which changes of the input count as small. The dual says
# the same in one line: the kernel of these features is $(Ax)^\top (Ax') = x^\top M x'$, so $A$
# matters only through $M$. Lesson 8 uses this to replace a whole bank of image filters.
#
# One problem, many statements
# ----------------------------
#
# We have now stated the SVM in several ways, which cvxsvm calls *formulations*. `compare` solves
# each one that applies, with several solvers, and holds the answers against a certified optimum.
# Each column of its table is a solver, and each number is a relative error. You have met most of
# the formulations, and the manual's page of formulations shows them all. The solver OSQP skips one,
# whose type (a *cone problem*) it cannot take.
#
# No sample has slack here, so even `hard_margin` agrees. The last note, which calls the samples
# rows, warns that such data could hide a slip, that is a mistake, in the hinge term. So we also
# check at a lower $C$, where that term matters.

# %%
cheap = svm.replace(C=0.1)
assert "bound" in cvxsvm.optimum(cheap).kinds
assert cvxsvm.compare(cheap).agree

comparison = cvxsvm.compare(svm)
assert comparison.agree
comparison

# %% [markdown]
# Exercises
# ---------
#
# 1. On paper. In the example by hand, write the second input down $p$ times instead of twice. Find
#    $z$. What happens to the boundary as $p$ grows?
# 2. Replace $A$ by $QA$, where $Q$ is any matrix with $Q^\top Q = I$, the identity. Show that $z$
#    does not move. Then replace $A$ by $2A$. Which $C$ brings the old $z$ back? Check both in code.
# 3. Make a random $A$ with 1,000 rows and 2 columns. Find a $2 \times 2$ matrix that gives the same
#    classifier on this lesson's samples, and check that it does. Look up `np.linalg.cholesky`.
