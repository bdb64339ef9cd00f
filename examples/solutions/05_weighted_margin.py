# %% [markdown]
"""
Solutions 5. Linear features and the weighted margin
====================================================

The notation and the samples are those of lesson 5.
"""

# %%
import numpy as np

import cvxsvm

rng = np.random.default_rng(8)
y = np.repeat([-1, 1], 12)
X = 0.4 * rng.normal(size=(24, 2)) + np.outer(y, [1.5, 0.6])
A = np.array([[1.0, -0.6], [0.0, 0.5], [1.0, -0.4]])

# %% [markdown]
# Exercise 1
# ----------
#
# In the example by hand, write the second input down $p$ times instead of twice. Find $z$. What
# happens to the boundary as $p$ grows?
#
# **Solution.** Now $M$ is diagonal, with the entries 1 and $p$, so the weighted norm is
# $z_1^2 + z_2^2 / p$. The constraints have not changed, and give $b = 0$ and $z_2 = 1 - z_1$. Set
# the derivative to zero:
#
# $$
# 2 z_1 - \frac{2 (1 - z_1)}{p} = 0, \qquad z = \Bigl( \frac{1}{p + 1}, \frac{p}{p + 1} \Bigr).
# $$
#
# As $p$ grows, $z$ tends to $(0, 1)$. The boundary turns towards the horizontal axis, and the
# classifier comes to ignore the first input.

# %%
for p in (1, 2, 9, 99):
    pair = cvxsvm.SVM([[1, 1], [-1, -1]], [1, -1], C=np.inf, A=[[1, 0]] + [[0, 1]] * p)
    assert np.allclose(cvxsvm.optimum(pair).z, [1 / (p + 1), p / (p + 1)])

# %% [markdown]
# Exercise 2
# ----------
#
# Replace $A$ by $QA$, where $Q$ is any matrix with $Q^\top Q = I$, the identity. Show that $z$ does
# not move. Then replace $A$ by $2A$. Which $C$ brings the old $z$ back? Check both in code.
#
# **Solution.** The problem in $z$ depends on $A$ only through $M$, and
# $(QA)^\top (QA) = A^\top Q^\top Q A = M$. So it is the same problem. Such a $Q$ changes no
# distance among the features.
#
# Doubling $A$ turns $M$ into $4 M$. Write $h$ for the sum of the hinge losses, and $C'$ for the new
# price. The objective becomes
#
# $$
# \tfrac18 z^\top M^{-1} z + C' h = \tfrac14 \bigl( \tfrac12 z^\top M^{-1} z + 4 C' h \bigr).
# $$
#
# A positive factor moves no minimum, so this is the old problem when $C' = C / 4$. A value of $C$
# therefore means nothing until the scale of the features is known.
#
# To check, we form the features ourselves and train a plain SVM on them. The price is low enough
# here for some samples to have slack, so that it matters.


# %%
def z_of(A, C):
    return A.T @ cvxsvm.optimum(cvxsvm.SVM(X @ A.T, y, C=C)).w


Q, _ = np.linalg.qr(rng.normal(size=(5, 3)))
assert np.allclose(z_of(Q @ A, 0.1), z_of(A, 0.1))
assert np.allclose(z_of(2 * A, 0.1 / 4), z_of(A, 0.1))
assert not np.allclose(z_of(2 * A, 0.1), z_of(A, 0.1))

# %% [markdown]
# Exercise 3
# ----------
#
# Make a random $A$ with 1,000 rows and 2 columns. Find a $2 \times 2$ matrix that gives the same
# classifier on the lesson's samples, and check that it does.
#
# **Solution.** Any $B$ with $B^\top B = M$ will do, since it has the same weighted norm. The
# Cholesky factorisation writes $M$ as a triangular matrix times its own transpose, so take $B$ to
# be that transpose. Two features then do all that the thousand did.

# %%
tall = rng.normal(size=(1000, 2)) @ [[1, 0.8], [0, 0.5]]
B = np.linalg.cholesky(tall.T @ tall).T

many, two = (cvxsvm.optimum(cvxsvm.SVM(X @ each.T, y, C=10.0)) for each in (tall, B))
assert (len(many.w), len(two.w)) == (1000, 2)
assert np.allclose(tall.T @ many.w, B.T @ two.w)
assert np.isclose(many.b, two.b)
