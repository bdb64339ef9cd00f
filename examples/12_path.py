# %% [markdown]
"""
Lesson 12. The path in C
========================

Nobody knows the right C in advance, so people try several values and solve each problem afresh.
What happens between the values that they try? Could we have the optimum for every C at once?

We can, because the optimum moves along straight lines. This lesson shows why, and finds where the
lines turn. You need the KKT conditions and the three kinds of sample from lesson 3.
"""

# %% [markdown]
# An experiment
# -------------
#
# Take four samples on a line, $x = (0, 1, 3, 4)$, with the labels $y = (-1, -1, 1, 1)$. The score
# is $f(x) = wx + b$. Solve the soft margin for 35 values of $C$, and plot the weight $w$.

# %%
import math

import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np
from sklearn.svm import SVC

import cvxsvm
from cvxsvm import plot

small = cvxsvm.SVM([[0], [1], [3], [4]], [-1, -1, 1, 1])
Cs = np.linspace(0.02, 0.7, 35)
ws = [cvxsvm.optimum(small.replace(C=C)).w[0] for C in Cs]

fig, ax = plt.subplots(figsize=(6.4, 4), layout="constrained")
ax.plot(Cs, ws, "o")
ax.set(xlabel="C", ylabel="the optimal w", xlim=(0, 0.72), ylim=(0, 1.1))
plt.show()

# %% [markdown]
# The dots lie on four straight *pieces*. The whole curve is called the *path*, and a value of $C$
# at which it bends is a *breakpoint*.
#
# The four pieces by hand
# -----------------------
#
# Recall the KKT conditions. A plane $(w, b)$ and multipliers $\alpha$ are optimal exactly when
# $w = \sum_i \alpha_i y_i x_i$, $\sum_i \alpha_i y_i = 0$, and each sample, with its score
# $f_i = f(x_i)$, fits one of these rows:
#
# $$
# \begin{array}{l|l|l}
# \text{kind} & \text{equation} & \text{inequality} \\ \hline
# \text{none} & \alpha_i = 0 & y_i f_i \ge 1 \\
# \text{free} & y_i f_i = 1 & 0 \le \alpha_i \le C \\
# \text{bound} & \alpha_i = C & y_i f_i \le 1
# \end{array}
# $$
#
# So we may guess the kinds, solve their equations, and see for which $C$ their inequalities hold.
#
# Our data are symmetric about $x = 2$, so try $b = -2w$. Give the two outer samples one multiplier,
# $\alpha_\text{out}$, and the two inner ones another, $\alpha_\text{in}$. Then
# $\sum_i \alpha_i y_i = 0$ holds already. The outer samples have $yf = 2w$, the inner ones have
# $yf = w$, and
#
# $$
# w = (4 - 0)\, \alpha_\text{out} + (3 - 1)\, \alpha_\text{in}
#   = 4 \alpha_\text{out} + 2 \alpha_\text{in}.
# $$
#
# 1. A tiny $C$ makes $w$ tiny, so every sample is inside the margin, and bound. Then
#    $w = 4C + 2C = 6C$. This lasts until the outer samples reach the margin, $2w = 1$, at
#    $C = 1/12$.
# 2. Now the outer samples are free, and their equation holds $w$ at $1/2$. From
#    $1/2 = 4 \alpha_\text{out} + 2C$ we get $\alpha_\text{out} = 1/8 - C/2$. This lasts until
#    $\alpha_\text{out} = 0$, at $C = 1/4$.
# 3. The outer samples have dropped out, and $w = 2C$. This lasts until the inner samples reach the
#    margin, $w = 1$, at $C = 1/2$.
# 4. The inner samples are free, with $w = 1$ and $\alpha_\text{in} = 1/2$. No larger $C$ breaks an
#    inequality, so this lasts for ever. It is the hard margin.
#
# `full_path` finds the breakpoints, and its `at` gives the solution for any $C$.

# %%
path = cvxsvm.full_path(small)
print("Breakpoints:", path.breakpoints)
assert np.allclose(path.breakpoints, [1 / 12, 1 / 4, 1 / 2])
assert np.allclose(ws, np.interp(Cs, [0, 1 / 12, 1 / 4, 1 / 2], [0, 1 / 2, 1 / 2, 1]))
assert np.allclose(path.at(0.2).alpha, [1 / 8 - 0.1, 0.2, 0.2, 1 / 8 - 0.1])
assert np.allclose(path.at(math.inf).w, 1)

# %% [markdown]
# Why every piece is straight
# ---------------------------
#
# Now take any data, with the Gram matrix $K_{ij} = x_i^\top x_j$. Fix the kinds, and let $F$ be the
# set of free samples and $B$ the set of bound ones. The unknowns are $b$ and, for each free sample,
# its signed multiplier $\beta_j = y_j \alpha_j$. A free sample $i$ has
#
# $$
# \begin{aligned}
# y_i &= f_i && \text{multiplying } y_i f_i = 1 \text{ by } y_i \\
# &= \sum_j \alpha_j y_j K_{ij} + b && \text{as } w = \textstyle\sum_j \alpha_j y_j x_j \\
# &= \sum_{j \in F} K_{ij} \beta_j + C \sum_{j \in B} K_{ij} y_j + b
#    && \text{as the other } \alpha_j \text{ are } C \text{ or } 0.
# \end{aligned}
# $$
#
# In the same way, $\sum_j \alpha_j y_j = 0$ becomes
# $\sum_{j \in F} \beta_j + C \sum_{j \in B} y_j = 0$. That makes as many equations as unknowns. In
# the matrices below, a subscript picks out rows and columns, and $\mathbf 1$ is a column of ones:
#
# $$
# \begin{pmatrix} K_{FF} & \mathbf 1 \\ \mathbf 1^\top & 0 \end{pmatrix}
# \begin{pmatrix} \beta_F \\ b \end{pmatrix}
# = \begin{pmatrix} y_F \\ 0 \end{pmatrix}
# - C \begin{pmatrix} K_{FB}\, y_B \\ \mathbf 1^\top y_B \end{pmatrix}.
# $$
#
# The matrix on the left has no $C$ in it. If it is invertible, the solution is one fixed vector
# plus $C$ times another. So $\alpha$ and $b$ move at constant rates as $C$ grows, and therefore so
# do $w$ and every score. There are only finitely many ways to choose the kinds, so there are
# finitely many pieces.
#
# The matrix can be singular, as when no sample is free or two free samples are equal. Then $b$ or
# $\alpha$ may not be unique, but $w$ is still straight. Theorem 19 in the proofs covers every case.
#
# Where a piece ends
# ------------------
#
# Each inequality in the table says that some quantity is not negative. Call its present value the
# *room*. If the room shrinks as $C$ grows, it runs out after a further
#
# $$
# \Delta C = \frac{\text{room}}{\text{rate at which it shrinks}}.
# $$
#
# The piece ends at the least of these. There at least one sample changes its kind, and the next
# piece begins. Let us predict the end of the piece that holds $C = 1$, for 30 samples in the plane.

# %%
rng = np.random.default_rng(1)
y = np.repeat([-1, 1], 15)
X = rng.normal(size=(30, 2)) + np.outer(y, [1.0, 0.5])
K, C = X @ X.T, 1.0

svm = cvxsvm.SVM(X, y, C=C)
now = cvxsvm.optimum(svm)
none, free, bound = (now.kinds == kind for kind in ("none", "free", "bound"))

ones = np.ones((free.sum(), 1))
matrix = np.block([[K[free][:, free], ones], [ones.T, 0]])
rates = np.linalg.solve(matrix, -np.append(K[free][:, bound] @ y[bound], y[bound].sum()))

alpha_rate = np.where(bound, 1.0, 0.0)
alpha_rate[free] = y[free] * rates[:-1]
w_rate = (alpha_rate * y) @ X
yf, yf_rate = y * now.decision_function(X), y * (X @ w_rate + rates[-1])

inequalities = [  # each is the room, and its rate of change
    (yf[none] - 1, yf_rate[none]),
    (now.alpha[free], alpha_rate[free]),
    (C - now.alpha[free], 1 - alpha_rate[free]),
    (1 - yf[bound], -yf_rate[bound]),
]
room, rate = np.hstack(inequalities)
end = C + np.min(room[rate < 0] / -rate[rate < 0])

path = cvxsvm.full_path(svm)
print(f"The piece ends at C = {end:.6f}. The path has {len(path.breakpoints)} breakpoints in all.")
assert np.isclose(end, path.breakpoints[path.breakpoints > C][0])

theirs = SVC(kernel="linear", C=end, tol=1e-9).fit(X, y)
assert not np.allclose(now.w, theirs.coef_[0], atol=0.01)  # w does move along this piece
assert np.allclose(now.w + (end - C) * w_rate, theirs.coef_[0], atol=1e-5)
assert np.allclose(yf + (end - C) * yf_rate, y * theirs.decision_function(X), atol=1e-5)

# %% [markdown]
# One small linear system gave the optimum for a whole interval of $C$. `full_path` repeats this
# from piece to piece, and also copes with singular matrices and with ties.
#
# The whole path
# --------------
#
# The axis for $C$ is logarithmic here, so the straight pieces look curved. Many are flat: three
# free samples give three equations $y_i f_i = 1$, and those fix both weights and $b$.
#
# On the right, each row is one sample. All start bound. Most become free as the margin narrows past
# them, and then drop out. A few change their kind several times, so one that has left may return.

# %%
fig, (left, right) = plt.subplots(1, 2, figsize=(11, 5))
plot.full_path(path, show="w", ax=left)
plot.full_path(path, show="kinds", ax=right)
plt.show()

# %% [markdown]
# These classes overlap, so there is no hard margin. Yet $w$ still stops, at the last breakpoint.
# By then the total hinge loss is as small as any plane can make it, and a higher price for it
# changes nothing. So there is no point in trying a larger $C$.

# %%
last = path.breakpoints[-1]
print(f"w stops at C = {last:.3f}.")
assert np.allclose(cvxsvm.optimum(svm.replace(C=1000 * last)).w, path.at(last).w)
assert not np.allclose(cvxsvm.optimum(svm.replace(C=0.9 * last)).w, path.at(last).w)

w, b = cp.Variable(2), cp.Variable()
loss = cp.sum(cp.pos(1 - (y[:, None] * X) @ w - y * b))
least = cp.Problem(cp.Minimize(loss)).solve("CLARABEL")
assert np.isclose(np.maximum(0, 1 - y * path.at(last).decision_function(X)).sum(), least)

# %% [markdown]
# Exercises
# ---------
#
# 1. On paper, find the whole path for three samples: $x = (0, 2, 3)$ with $y = (-1, 1, 1)$. Start
#    from the guess that the third has $\alpha = 0$, and check it. For which $C$ is $b$ unique?
# 2. Multiply every sample by 10. Predict what happens to the breakpoints and to $w$, and check your
#    prediction on the 30 samples.
# 3. Let $h$ be the total hinge loss of the optimum. Prove that as $C$ grows, $h$ never rises and
#    $\lVert w \rVert$ never falls. (Each of two optima is at least as good as the other at its own
#    $C$.) Check it at the breakpoints.
