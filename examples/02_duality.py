# %% [markdown]
"""
Lesson 2. Duality and the KKT conditions
========================================

Someone hands you a plane, and says that no other has a wider margin. How could they prove it?

Checking that a plane is feasible is easy: compute $n$ scores. But "best" is a claim about
infinitely many other planes. In lesson 1 we settled it by adding up some well-chosen constraints.
This lesson turns that trick into a method. We keep the same four samples, and the same notation.
"""

# %%
import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np

import cvxsvm
from cvxsvm import plot

X = np.array([[1, 1], [3, 1], [1, 3], [4, 3]])
y = np.array([-1, 1, 1, 1])
svm = cvxsvm.SVM(X, y, C=np.inf)

fig, ax = plt.subplots(figsize=(6, 5.5))
ax.set(xlim=(-0.5, 5), ylim=(-0.5, 4), title="Why is there no wider slab?")
plot.boundary(svm, show=["numbers"], ax=ax)
plt.show()

# %% [markdown]
# From now on the hard-margin problem is called the *primal*, and its objective is $P$. With the
# score $f(x) = w^\top x + b$, it is
#
# $$
# \text{minimise} \quad P(w, b) = \tfrac12 \lVert w \rVert^2
# \quad \text{subject to} \quad y_i f(x_i) - 1 \ge 0 \quad \text{for every } i.
# $$
#
# Any feasible plane shows that the least $P$ is *at most* some number. We need a way to show that
# it is *at least* some number. If the two numbers agree, the plane is optimal.
#
# The Lagrangian
# --------------
#
# Give each constraint a price $\alpha_i \ge 0$, called its *Lagrange multiplier*, and collect the
# prices in a vector $\alpha$. Instead of forbidding a plane to break a constraint, charge it for
# any shortfall, and pay it for any room to spare. The total is the **Lagrangian**:
#
# $$
# L(w, b, \alpha) = \tfrac12 \lVert w \rVert^2 - \sum_i \alpha_i \bigl( y_i f(x_i) - 1 \bigr).
# $$
#
# For a feasible plane, each term of the sum is a product of two numbers that are at least 0. So
#
# $$
# P(w, b) \ge L(w, b, \alpha) \ge \min_{w', b'} L(w', b', \alpha),
# $$
#
# where the minimum is over *all* weights $w'$ and biases $b'$, feasible or not. The right side does
# not depend on the plane that we began with. It is a floor under every feasible plane at once.
#
# The dual
# --------
#
# That minimum has no constraints, so we can work it out. To shorten the lines, write
#
# $$
# v = \sum_i \alpha_i y_i x_i.
# $$
#
# Put in the score, gather the terms in $w$ and in $b$, and complete the square:
#
# $$
# \begin{aligned}
# L &= \tfrac12 \lVert w \rVert^2 - \sum_i \alpha_i y_i (w^\top x_i + b) + \sum_i \alpha_i
# && \text{put in } f \\
# &= \tfrac12 \lVert w \rVert^2 - w^\top v - b \sum_i \alpha_i y_i + \sum_i \alpha_i
# && \text{gather} \\
# &= \tfrac12 \lVert w - v \rVert^2 - \tfrac12 \lVert v \rVert^2
# - b \sum_i \alpha_i y_i + \sum_i \alpha_i && \text{complete the square.}
# \end{aligned}
# $$
#
# Now minimise over each variable.
#
# - In $b$, this is a straight line with slope $-\sum_i \alpha_i y_i$. Unless the slope is 0, it
#   falls to $-\infty$, which is a useless floor. So we keep to prices with
#   $\sum_i \alpha_i y_i = 0$: the two classes must have equal totals.
# - Only the first term holds $w$. It is least, and zero, at $w = v$.
#
# Setting the derivatives $\partial L / \partial b = -\sum_i \alpha_i y_i$ and $\nabla_w L = w - v$
# to zero says the same. What remains of $L$ is the floor, which we call $D$:
#
# $$
# \begin{aligned}
# D(\alpha) &= \sum_i \alpha_i - \tfrac12 \lVert v \rVert^2 \\
# &= \sum_i \alpha_i - \tfrac12 \sum_i \sum_j \alpha_i \alpha_j y_i y_j \, x_i^\top x_j
# && \text{multiply out } v^\top v.
# \end{aligned}
# $$
#
# The best floor is the highest. Finding it is the **dual problem**:
#
# $$
# \text{maximise} \quad D(\alpha)
# \quad \text{subject to} \quad \alpha_i \ge 0 \text{ for every } i, \quad \sum_i \alpha_i y_i = 0.
# $$
#
# Here are both problems in CVXPY. The solver finds the multipliers even when it is given the
# primal, and they are the `dual_value` of its constraint.

# %%
w, b = cp.Variable(2), cp.Variable()
constraint = cp.multiply(y, X @ w + b) >= 1
primal = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2), [constraint])
primal.solve(solver="CLARABEL")

alpha = cp.Variable(4)
v = X.T @ cp.multiply(y, alpha)
dual = cp.Problem(cp.Maximize(cp.sum(alpha) - cp.sum_squares(v) / 2), [alpha >= 0, y @ alpha == 0])
dual.solve(solver="CLARABEL")

print(f"primal: P = {primal.value:.4f}, α = {constraint.dual_value.round(4)}")
print(f"dual:   D = {dual.value:.4f}, α = {alpha.value.round(4)}")
assert np.isclose(primal.value, dual.value)
assert np.allclose(constraint.dual_value, alpha.value, atol=1e-5)

# %% [markdown]
# We have shown that $D(\alpha) \le P(w, b)$ whenever both are feasible. This is *weak duality*
# (theorem 7), and the difference $P - D$ is the *duality gap*. A gap of zero, as here, proves that
# both are optimal. When the best floor does reach the least $P$, we say that *strong duality*
# holds. That can fail, even for a convex problem. The usual guarantee is the one fact here that we
# take without proof.
#
# **Slater's condition.** A convex problem with a finite optimal value has strong duality, and a
# best $\alpha$, if some feasible point meets every inequality *strictly*, with room to spare. A
# constraint that is *affine*, that is linear plus a constant, is excused: it need only be met.
#
# All our constraints are affine in $w$ and $b$, so any feasible plane will do. On separable data,
# then, the gap always closes (theorem 8).
#
# The KKT conditions
# ------------------
#
# When is the gap zero? For a feasible plane and a feasible $\alpha$, we have two ways to write $L$:
#
# $$
# \begin{aligned}
# L &= P(w, b) - \sum_i \alpha_i \bigl( y_i f(x_i) - 1 \bigr) && \text{its definition} \\
# L &= D(\alpha) + \tfrac12 \lVert w - v \rVert^2 && \text{the completed square.}
# \end{aligned}
# $$
#
# Subtract one from the other:
#
# $$
# P(w, b) - D(\alpha)
# = \tfrac12 \lVert w - v \rVert^2 + \sum_i \alpha_i \bigl( y_i f(x_i) - 1 \bigr).
# $$
#
# No term on the right is negative, so the gap is zero exactly when every term is zero. Therefore
# $(w, b)$ and $\alpha$ are both optimal exactly when they meet these four conditions, named **KKT**
# after Karush, Kuhn and Tucker.
#
# 1. *Primal feasibility*: $y_i f(x_i) \ge 1$ for every $i$.
# 2. *Dual feasibility*: $\alpha_i \ge 0$ for every $i$, and $\sum_i \alpha_i y_i = 0$.
# 3. *Stationarity*: $w = \sum_i \alpha_i y_i x_i$.
# 4. *Complementary slackness*: $\alpha_i (y_i f(x_i) - 1) = 0$ for every $i$.
#
# The last says that a sample with room to spare has $\alpha_i = 0$, and so adds nothing to $w$. We
# can now be exact about a term from lesson 1: a *support vector* is a sample with $\alpha_i > 0$.
# It must have $y_i f(x_i) = 1$. Multiply that by $y_i$, whose square is 1, and it gives the bias:
#
# $$
# b = y_i - w^\top x_i \quad \text{for any support vector } x_i.
# $$
#
# The example by hand
# -------------------
#
# Sample 4 looks far from the boundary, so guess that $\alpha_4 = 0$. A guess is safe, as the KKT
# conditions will expose a wrong one. Equal totals then need $\alpha_1 = \alpha_2 + \alpha_3$, and
#
# $$
# \begin{aligned}
# v &= -(\alpha_2 + \alpha_3) (1, 1) + \alpha_2 (3, 1) + \alpha_3 (1, 3)
# = (2 \alpha_2, 2 \alpha_3), \\
# D &= 2 \alpha_2 + 2 \alpha_3 - 2 \alpha_2^2 - 2 \alpha_3^2.
# \end{aligned}
# $$
#
# The derivatives $2 - 4 \alpha_2$ and $2 - 4 \alpha_3$ vanish at $\alpha_2 = \alpha_3 = \tfrac12$.
# Stationarity gives $w$, and sample 2 gives $b$:
#
# $$
# \alpha = (1, \tfrac12, \tfrac12, 0), \qquad w = v = (1, 1), \qquad b = 1 - 4 = -3.
# $$
#
# Conditions 2 and 3 hold by construction. The four values of $y_i f(x_i)$ are 1, 1, 1 and 4, so
# condition 1 holds. Only the last is above 1, and its multiplier is 0, so condition 4 holds too.
# This is the plane of lesson 1, now with its proof: $P = 1$ and $D = 2 - 1 = 1$.

# %%
assert np.allclose(alpha.value, [1, 0.5, 0.5, 0], atol=1e-5)
assert np.allclose(w.value, v.value, atol=1e-5)  # stationarity
assert np.allclose(alpha.value * (y * (X @ w.value + b.value) - 1), 0, atol=1e-5)  # slackness

# %% [markdown]
# The price of a constraint
# -------------------------
#
# We called $\alpha_i$ a price. What does it buy? Ask a little more of sample $i$ alone:
# $y_i f(x_i) \ge 1 + t$. That adds $\alpha_i t$ to the Lagrangian, and so to the floor. With the
# optimal $\alpha$, the old floor was the old least $P$. Therefore
#
# $$
# \text{new least } P \ge \text{old least } P + \alpha_i t.
# $$
#
# If only one $\alpha$ is optimal, as here, the two sides are nearly equal for a small $t$. So
# $\alpha_i$ is the rate at which the optimal value rises as constraint $i$ is tightened. Let us
# tighten each in turn. Sample 4 has room to spare, so asking more of it costs nothing.

# %%
t = 0.001
for i in range(4):
    demand = np.ones(4)
    demand[i] += t
    tighter = cp.Problem(primal.objective, [cp.multiply(y, X @ w + b) >= demand])
    rate = (tighter.solve(solver="CLARABEL") - primal.value) / t
    print(f"sample {i + 1}: P rises at the rate {rate:z.3f}, and α = {alpha.value[i]:z.3f}")
    assert np.isclose(rate, alpha.value[i], atol=1e-3)

# %% [markdown]
# So $\alpha_i$ is how hard sample $i$ pushes on the slab. On the left below, sample 1 alone
# balances samples 2 and 3. On the right, we walk in a straight line from a poor feasible guess to
# the optimum, in each problem. At every step the optimal value is trapped between $P$ and $D$.


# %%
def P(w):
    return w @ w / 2


def D(alpha):
    v = (alpha * y) @ X
    return alpha.sum() - v @ v / 2


w_best, b_best, alpha_best = np.array([1, 1]), -3, np.array([1, 0.5, 0.5, 0])
w_guess, b_guess = np.array([1, 2]), -4  # the best of the three lines in lesson 1
alpha_guess = np.array([0.2, 0.1, 0, 0.1])

steps = np.linspace(0, 1, 51)
upper = [P((1 - t) * w_guess + t * w_best) for t in steps]
lower = [D((1 - t) * alpha_guess + t * alpha_best) for t in steps]
assert max(lower) <= min(upper)

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 5.5))
left.set(xlim=(-0.5, 5), ylim=(-0.5, 4), title="The multipliers")
plot.boundary(svm, cvxsvm.exact(svm), show=["alpha"], ax=left)  # exact works in fractions
right.fill_between(steps, lower, upper, color="0.93", label="duality gap")
right.plot(steps, upper, color="#D55E00", label="primal P")
right.plot(steps, lower, "--", color="#0072B2", label="dual D")
right.axhline(1, color="black", ls=":", label="optimum")
right.set(title="The gap closes", xlabel="share of the way to the optimum", ylabel="objective")
right.legend(frameon=False)
plt.show()

# %% [markdown]
# A certificate for any answer
# ----------------------------
#
# The gap also says how far a feasible $w$ can be from the optimal weights $w^\star$. Let
# $\alpha^\star$ be optimal for the dual, so that its $v$ is $w^\star$. For any feasible $\alpha$,
#
# $$
# \begin{aligned}
# P(w, b) - D(\alpha) &\ge P(w, b) - D(\alpha^\star) && \text{as } \alpha^\star \text{ is best} \\
# &\ge \tfrac12 \lVert w - w^\star \rVert^2 && \text{by the formula for the gap.}
# \end{aligned}
# $$
#
# In particular, only one $w$ is optimal. A feasible plane and a feasible $\alpha$, with their gap,
# are called a *certificate*, since anyone can check them without trusting the solver. `certify`
# does so. Its `distance` is $\sqrt{2 (P - D)}$, and `certified` says whether the gap is small
# enough to count as zero. The function `optimum` finds the best plane and its $\alpha$ without
# CVXPY, and makes that check. Later lessons use it as their answer key.

# %%
certificate = cvxsvm.certify(svm, w=w_guess, b=b_guess, alpha=alpha_guess)
print(f"The optimal value is between {certificate.lower:.3f} and {certificate.upper:.3f}.")
print(f"The guess is within {certificate.distance:.3f} of the optimal weights.")

assert np.allclose([certificate.lower, certificate.upper], [D(alpha_guess), P(w_guess)])
assert np.linalg.norm(w_guess - w_best) <= certificate.distance
assert not certificate.certified
assert cvxsvm.certify(svm, w=w_best, b=b_best, alpha=alpha_best).certified
assert np.allclose(cvxsvm.optimum(svm).alpha, alpha_best)

# %% [markdown]
# Exercises
# ---------
#
# 1. On paper. With $d = 1$, put samples at 1 and 4, labelled $-1$ and $+1$. Write $D$ in terms of
#    one number, maximise it, and recover $w$ and $b$. Check that the gap is zero.
# 2. On paper. In this lesson's example, a classmate guesses $\alpha_3 = \alpha_4 = 0$. Follow the
#    guess through to $\alpha$, $w$ and $b$. Which KKT condition fails? What does their $D$ still
#    prove?
# 3. Take $(0, 0)$ and $(0, 1)$, labelled $-1$, and $(2, 0)$ and $(2, 1)$, labelled $+1$. Find the
#    best plane as in lesson 1. Then use the KKT conditions to find *every* optimal $\alpha$. Must
#    a sample on its margin be a support vector?
