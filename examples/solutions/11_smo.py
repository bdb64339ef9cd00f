# %% [markdown]
"""
Solutions 11. SMO
=================

The notation is that of lesson 11. A step raises one signed multiplier and lowers another.
"""

# %% [markdown]
# Exercise 1
# ----------
#
# Run SMO on $x_1 = (0, 0)$ and $x_2 = (1, 1)$, with $y = (-1, 1)$, for $C = 10$ and for $C = 1/2$.
#
# **Solution.** At $\beta = 0$ the gradient is $g = y = (-1, 1)$. Only sample 2 can rise, and only
# sample 1 can fall. The slope is $s = 1 - (-1) = 2$, and the curvature is
# $\eta = \lVert x_2 - x_1 \rVert^2 = 2$. So $t = \min(1, C)$, and after the step
#
# $$
# \alpha = (t, t), \qquad w = t x_2 - t x_1 = (t, t), \qquad g = (-1,\; 1 - 2t).
# $$
#
# For $C = 10$, we have $t = 1$ and $g = (-1, -1)$. No slope is left. Each sample can both rise and
# fall, so $b$ must equal $-1$.
#
# For $C = 1/2$, we have $t = 1/2$ and $g = (-1, 0)$. Both samples are at a limit. Now only sample 1
# can rise and only sample 2 can fall, which has the slope $-1$. So we stop, with $-1 \le b \le 0$.

# %%
import numpy as np

import cvxsvm
from cvxsvm.kernels import RBF

for C, t, biases in [(10, 1, (-1, -1)), (0.5, 0.5, (-1, 0))]:
    best = cvxsvm.optimum(cvxsvm.SVM([[0, 0], [1, 1]], [-1, 1], C=C))
    assert np.allclose(best.alpha, t)
    assert np.allclose(best.w, t)
    assert np.allclose(best.b_interval, biases)

# %% [markdown]
# Exercise 2
# ----------
#
# Two samples are the same point, with opposite labels and $\alpha = 0$. What is their best step?
#
# **Solution.** Let $i$ be the positive one and $j$ the negative one. Their features are equal, so
#
# $$
# \eta = \lVert \phi_i - \phi_j \rVert^2 = 0, \qquad
# s = (1 - w^\top \phi_i) - (-1 - w^\top \phi_j) = 2.
# $$
#
# The parabola is a straight line, $D + 2t$, and it has no top. The best step is the longest one,
# $t = C$. It leaves $w$ as it was, since the two samples cancel.
#
# The lesson's function divides by $10^{-12}$ in place of 0. That puts the top at $2 \cdot 10^{12}$,
# so for any smaller $C$ the limits decide, and it takes the right step. The package's SMO agrees.

# %%
run = cvxsvm.smo(cvxsvm.SVM([[1, 2], [1, 2]], [1, -1], C=3.0))
assert np.allclose(run.iterates, [[3, 3]])  # one step, to α = C
assert np.allclose(run.history, [6])  # it gains 2C

# %% [markdown]
# Exercise 3
# ----------
#
# Show that a full step gains $s^2 / (2\eta)$, choose $j$ by that gain, and count the steps.
#
# **Solution.** Put $t = s / \eta$ into the parabola:
#
# $$
# ts - \tfrac12 t^2 \eta = \frac{s^2}{\eta} - \frac{s^2}{2\eta} = \frac{s^2}{2\eta}.
# $$
#
# So a gentle slope between two close samples can gain more than a steep slope between distant ones.
# With $i$ fixed, the gains of all the $j$ need only column $i$ and the diagonal of $K$. A $j$ that
# cannot fall, or whose slope is negative, gains nothing. The test for stopping is unchanged.


# %%
def smo(K, y, C, by_gain, tol=1e-6):
    """The last β, and the number of steps."""
    lower, upper = np.minimum(0, C * y), np.maximum(0, C * y)
    beta, g, steps = np.zeros(len(y)), y.astype(float), 0
    while True:
        i = np.argmax(np.where(beta < upper, g, -np.inf))
        slopes = np.where(beta > lower, np.maximum(g[i] - g, 0), 0)
        if slopes.max() <= tol:
            return beta, steps
        curvatures = np.maximum(K[i, i] + K.diagonal() - 2 * K[:, i], 1e-12)
        j = np.argmax(slopes**2 / (2 * curvatures) if by_gain else slopes)
        t = min(slopes[j] / curvatures[j], upper[i] - beta[i], beta[j] - lower[j])
        beta[i] += t
        beta[j] -= t
        g -= t * (K[:, i] - K[:, j])
        steps += 1


rng = np.random.default_rng(0)
X = rng.normal(size=(200, 2))
y = np.where(np.linalg.norm(X, axis=1) + 0.3 * rng.normal(size=200) > 1.2, 1, -1)
K = np.exp(-0.5 * np.square(X[:, None] - X).sum(axis=2))
svm = cvxsvm.SVM(X, y, C=1.0, kernel=RBF(0.5))

steps = {}
for rule in ("slope", "gain"):
    beta, steps[rule] = smo(K, y, C=1.0, by_gain=rule == "gain")
    print(f"By {rule}: {steps[rule]} steps")
    assert cvxsvm.certify(svm, alpha=y * beta)
assert steps["gain"] < steps["slope"]

# %% [markdown]
# Both rules reach the optimum, and the gain gets there in fewer steps. It is the rule of
# `cvxsvm.smo`.
