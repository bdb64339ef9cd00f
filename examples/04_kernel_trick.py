# %% [markdown]
"""
Lesson 4. The kernel trick
==========================

How can a method that finds only planes draw a curved boundary, and what does that cost?

Take five samples on a line, with one class in the middle and the other at both ends. No single cut
separates them. But lift each $x$ to the point $(x, x^2)$, and a straight line does. Back among the
original samples, that one line makes two cuts.
"""

# %%
import timeit

import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np

import cvxsvm
from cvxsvm import kernels, plot

on_a_line = cvxsvm.SVM([[-3], [-1], [0], [1], [2]], [1, -1, -1, -1, 1], C=np.inf)
plot.lift(on_a_line).set_title("Lifted to a parabola, the classes separate")
plt.show()

# %% [markdown]
# Features
# --------
#
# A *feature map* $\phi$ turns an input $x$ into a new vector $\phi(x)$, whose entries are its
# *features*. We *train* the SVM of lesson 3, that is solve for $w$ and $b$, on the $\phi(x_i)$ in
# place of the $x_i$. The score
#
# $$
# f(x) = w^\top \phi(x) + b
# $$
#
# is linear in the features, but it can be curved in $x$. To allow every quadratic boundary, take a
# constant, each of the $d$ entries of $x$, and each product of two entries. In this section and the
# next, $x_{(j)}$ is entry $j$ of $x$. The factor $\sqrt2$ will soon be useful.
#
# $$
# \phi(x) = \bigl( 1, \; \sqrt2 x_{(1)}, \dots, \sqrt2 x_{(d)}, \;
# x_{(1)} x_{(1)}, \; x_{(1)} x_{(2)}, \dots, x_{(d)} x_{(d)} \bigr).
# $$
#
# That is $1 + d + d^2$ features. Merging the repeated products would only halve the count. A small
# image with a thousand pixels has a million features, and cubic ones would number a billion.
#
# Inner products without features
# -------------------------------
#
# Take two inputs $x$ and $x'$, and multiply their features entry by entry:
#
# $$
# \begin{aligned}
# \phi(x)^\top \phi(x')
# &= 1 + 2 \sum_j x_{(j)} x'_{(j)} + \sum_j \sum_l x_{(j)} x_{(l)} x'_{(j)} x'_{(l)} \\
# &= 1 + 2 \sum_j x_{(j)} x'_{(j)} + \Bigl( \sum_j x_{(j)} x'_{(j)} \Bigr)^2
# && \text{the double sum factors} \\
# &= (1 + x^\top x')^2 && \text{a perfect square.}
# \end{aligned}
# $$
#
# The first line takes a number of operations that grows like $d^2$, which we write as $O(d^2)$. The
# last gives the same number in $O(d)$, and never forms a feature. A function
#
# $$
# k(x, x') = \phi(x)^\top \phi(x')
# $$
#
# that gives the inner product of some features is called a **kernel**. Let us time both routes.


# %%
def phi(x):
    return np.concatenate([[1], np.sqrt(2) * x, np.outer(x, x).ravel()])


def by_features(x, other):
    return phi(x) @ phi(other)


def k(x, other):
    return (1 + x @ other) ** 2


def seconds(route, d):
    x, other = rng.normal(size=(2, d))
    return min(timeit.repeat(lambda: route(x, other), number=1, repeat=30))


rng = np.random.default_rng(2)
for d in (2, 30, 1000):
    x, other = rng.normal(size=(2, d))
    assert len(phi(x)) == 1 + d + d**2
    assert np.isclose(by_features(x, other), k(x, other))

fig, ax = plt.subplots(layout="constrained")
for name, route, sizes, style in [
    ("through the features", by_features, 2 ** np.arange(2, 10), "s--"),
    ("by the kernel", k, 2 ** np.arange(2, 20), "o-"),
]:
    times = np.array([seconds(route, d) for d in sizes])
    slope = np.polyfit(np.log(sizes[-3:]), np.log(times[-3:]), 1)[0]
    print(f"{name}: {1e6 * times[sizes == 512][0]:.0f} µs at d = 512; final slope {slope:.1f}")
    ax.loglog(sizes, times, style, label=name)
ax.set(title="One inner product", xlabel="number of entries d", ylabel="seconds")
ax.legend(frameon=False)
plt.show()

# %% [markdown]
# On these logarithmic axes, a time that grows like $d^2$ has slope 2, and one that grows like $d$
# has slope 1. Both curves start flat, where the fixed cost of calling NumPy is all that we see. The
# slopes are fitted to the last three points of each. Expect them to be only near 2 and 1: that
# fixed cost flattens them, and arrays that outgrow the machine's fast memory steepen them.
#
# Training and predicting with a kernel
# -------------------------------------
#
# Cheap inner products help only if the SVM needs nothing else. Collect those of the $n$ samples in
# the $n \times n$ *Gram matrix* $K$, with $K_{ij} = k(x_i, x_j)$. The dual of lessons 2 and 3 sees
# the samples only through inner products, so on the features it is
#
# $$
# \begin{aligned}
# \text{maximise} \quad
# & \sum_i \alpha_i - \tfrac12 \sum_i \sum_j \alpha_i \alpha_j y_i y_j K_{ij} \\
# \text{subject to} \quad & 0 \le \alpha_i \le C \text{ for every } i,
# \quad \sum_i \alpha_i y_i = 0.
# \end{aligned}
# $$
#
# It has $n$ unknowns, however many features there are. There is a weight in $w$ for each feature,
# but we never need them. At a new point $x$,
#
# $$
# \begin{aligned}
# f(x) &= w^\top \phi(x) + b \\
# &= \sum_i \alpha_i y_i \, \phi(x_i)^\top \phi(x) + b
# && \text{as } w = \sum_i \alpha_i y_i \phi(x_i) \\
# &= \sum_i \alpha_i y_i \, k(x_i, x) + b && \text{by the definition of } k.
# \end{aligned}
# $$
#
# Only the support vectors count in the sum. A free one, $x_j$, has $f(x_j) = y_j$, which gives
#
# $$
# b = y_j - \sum_i \alpha_i y_i K_{ij}.
# $$
#
# Replacing every inner product by a kernel is the **kernel trick**. Let us test it on a disc inside
# a ring. First we train with the kernel alone. With $\beta_i = \alpha_i y_i$, the double sum is
# $\beta^\top K \beta$, which CVXPY calls `quad_form`. That is convex for every Gram matrix, as the
# last section shows. Rounding can hide this from CVXPY, so `psd_wrap` tells it to take our word.

# %%
rng = np.random.default_rng(2)
y = np.repeat([-1, 1], 30)
radius = np.concatenate([rng.uniform(0, 1.2, 30), rng.uniform(1.3, 2.2, 30)])
angle = rng.uniform(0, 2 * np.pi, 60)
X = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])

C = 5.0
K = np.array([[k(x, other) for other in X] for x in X])

alpha = cp.Variable(60)
objective = cp.sum(alpha) - cp.quad_form(cp.multiply(y, alpha), cp.psd_wrap(K)) / 2
dual = cp.Problem(cp.Maximize(objective), [alpha >= 0, alpha <= C, y @ alpha == 0])
dual.solve(solver="CLARABEL")

tiny = 1e-5  # a solver's numbers are not exact
support = np.flatnonzero(alpha.value > tiny)


def kernel_sum(x):
    return sum(alpha.value[i] * y[i] * k(X[i], x) for i in support)


j = next(i for i in support if alpha.value[i] < C - tiny)  # a free support vector
bias = y[j] - kernel_sum(X[j])

new = np.array([0.6, -0.5])
score = kernel_sum(new) + bias
print(f"f(new) = {score:.4f}, from {len(support)} values of the kernel")
assert score < 0

# %% [markdown]
# The score is negative, so the new point is given to the disc. Now go the long way: form the
# features, solve the primal of lesson 3 for $w$, and score the same point. Its multipliers are the
# $\alpha$ that we found without any features.

# %%
features = np.array([phi(x) for x in X])
w, b, xi = cp.Variable(7), cp.Variable(), cp.Variable(60)
margins = cp.multiply(y, features @ w + b) >= 1 - xi
primal = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(xi)), [margins, xi >= 0])
primal.solve(solver="CLARABEL")

print(f"f(new) = {w.value @ phi(new) + b.value:.4f}, from {w.size} features")
assert np.isclose(w.value @ phi(new) + b.value, score, atol=1e-4)
assert np.isclose(primal.value, dual.value)
assert np.allclose(margins.dual_value, alpha.value, atol=1e-4)

# %% [markdown]
# The primal can take a kernel too. The optimal weights are $w = \sum_i \beta_i \phi(x_i)$. That
# they are a combination of the samples' features is called the *representer theorem* (theorem 14).
# Then $\lVert w \rVert^2 = \beta^\top K \beta$ and $f(x_i) = (K \beta)_i + b$, so we can search
# over $\beta$ in place of $w$:

# %%
beta = cp.Variable(60)
objective = cp.quad_form(beta, cp.psd_wrap(K)) / 2 + C * cp.sum(xi)
representer = cp.Problem(cp.Minimize(objective), [cp.multiply(y, K @ beta + b) >= 1 - xi, xi >= 0])
representer.solve(solver="CLARABEL")

print(f"The optimum is {primal.value:.4f} over w, and {representer.value:.4f} over β.")
assert np.isclose(representer.value, primal.value)

# %% [markdown]
# Other kernels
# -------------
#
# The *linear* kernel $x^\top x'$ gives the plain SVM. The *polynomial* kernel $(1 + x^\top x')^p$
# has a feature for every product of up to $p$ entries, and still costs $O(d)$. The *radial basis
# function* (RBF) kernel is
#
# $$
# k(x, x') = \exp \bigl( -\gamma \lVert x - x' \rVert^2 \bigr).
# $$
#
# Here $\gamma > 0$ is a number that we choose. The letter is customary, and has nothing to do with
# the margin. Each support vector adds a bump to the score, and a larger $\gamma$ makes the bumps
# narrower. This kernel has infinitely many features, so the trick is the only way to use it.

# %%
svm = cvxsvm.SVM(X, y, C=C, kernel=kernels.Polynomial(2))  # this kernel is our k

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 5.5))
plot.boundary(svm, ax=left).set_title("Quadratic kernel (★ is the new point)")
left.plot(*new, "k*", ms=12)
plot.boundary(svm.replace(kernel=kernels.RBF(1.0)), ax=right).set_title("RBF kernel, γ = 1")
plt.show()

# %% [markdown]
# Which functions are kernels?
# ----------------------------
#
# A Gram matrix is symmetric. Also, for any vector $c$ of $n$ numbers,
#
# $$
# c^\top K c = \sum_i \sum_j c_i c_j \, \phi(x_i)^\top \phi(x_j)
# = \Bigl\lVert \sum_i c_i \phi(x_i) \Bigr\rVert^2 \ge 0.
# $$
#
# A symmetric matrix with this property is *positive semidefinite*: it has no negative eigenvalue.
# So every kernel has such matrices. The converse is true too, though we do not prove it here. A
# function is a kernel exactly when its matrix is symmetric and positive semidefinite on every
# finite set of points. This is *Mercer's condition*. Sums, products and positive multiples of
# kernels all meet it (theorem 13).
#
# The function $\tanh(x^\top x')$ is often offered as a kernel, but it is not one. `check_mercer`
# tests a function on the points that it is given, and returns a $c$ that shows any failure.

# %%
combined = 2 * kernels.Polynomial(2) + kernels.RBF(1.0) * kernels.Linear()
assert kernels.check_mercer(combined, X).valid


def sigmoid(X, Z):
    return np.tanh(X @ Z.T)  # every row of X against every row of Z


check = kernels.check_mercer(sigmoid, X)
c = check.witness
print(f"cᵀKc = {c @ sigmoid(X, X) @ c:.3f}")
assert not check.valid
assert c @ sigmoid(X, X) @ c < 0

# %% [markdown]
# No features have these inner products, so there is no margin to maximise, and `SVM` refuses it.
#
# Exercises
# ---------
#
# 1. On paper. With $d = 1$, find four features whose inner product is $(1 + x x')^3$.
# 2. On paper. Label $(1, 1)$ and $(-1, -1)$ with $+1$, and $(1, -1)$ and $(-1, 1)$ with $-1$. Write
#    down $K$ for the kernel $(1 + x^\top x')^2$. Solve the hard-margin dual, guessing that all four
#    multipliers are equal, and check the guess. What is the score of the new point $(2, -3)$?
# 3. Is the difference of two kernels always a kernel? Is $\exp(x^\top x')$ a kernel? Try each with
#    `check_mercer`, then prove your answers. Why can the check settle only one of them?
