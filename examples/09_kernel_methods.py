# %% [markdown]
"""
Lesson 9. Kernels beyond the SVM
================================

Lesson 4 found the kernel trick in the dual of the SVM. Is it a piece of luck that belongs to the
hinge, or can other methods use it too?

We show that it works for any loss, with no dual at all. Then we meet two methods that have no
labels, and that also need only inner products.
"""

# %% [markdown]
# Two other tasks
# ---------------
#
# On the left, each sample $x_i$ has a height $y_i$, and we want a curve through the heights. On the
# right, each has a label $y_i = \pm 1$, and we want the *probability* of the label $+1$. A straight
# line will serve for neither.

# %%
import matplotlib.pyplot as plt
import numpy as np

from cvxsvm import kernel_methods, kernels

rng = np.random.default_rng(0)
X = rng.uniform(-2, 2, size=(40, 1))
heights = np.sin(2 * X[:, 0]) + 0.25 * rng.normal(size=40)
labels = np.where(heights > 0, 1, -1)

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 3.4), layout="constrained")
left.plot(X, heights, ".", color="0.3")
right.plot(X, labels, ".", color="0.3")
left.set(title="Which curve?", xlabel="x", ylabel="height")
right.set(title="How likely is +1?", xlabel="x", ylabel="label", yticks=[-1, 1])
plt.show()

# %% [markdown]
# As in lesson 4, we map $x$ to features $\phi(x)$, whose inner products are a kernel
# $k(x, x') = \phi(x)^\top \phi(x')$. The score is $f(x) = w^\top \phi(x)$. There is no bias here.
# A constant feature can stand in for one, but its weight is part of $w$, so it has a price in
# $\lVert w \rVert^2$, where a true bias is free. Lesson 18 shows what that changes. The two tasks
# have these standard objectives:
#
# $$
# \begin{aligned}
# \text{ridge regression:} \quad
#   & \sum_i \bigl( f(x_i) - y_i \bigr)^2 + \lambda \lVert w \rVert^2 \\
# \text{logistic regression:} \quad
#   & C \sum_i \log\bigl( 1 + e^{-y_i f(x_i)} \bigr) + \tfrac12 \lVert w \rVert^2 .
# \end{aligned}
# $$
#
# The positive numbers $\lambda$ and $C$ trade a close fit against small weights, and both are 1
# below. Logistic regression takes $1/(1 + e^{-f(x)})$ as the probability of the label $+1$. Each
# term of its sum is minus the logarithm of the probability that it gives to the true label.
#
# Both have the shape of the soft margin. They are a *loss* $L$, which depends only on the scores of
# the $n$ samples, plus a positive multiple of $\lVert w \rVert^2$:
#
# $$
# J(w) = L\bigl( f(x_1), \dots, f(x_n) \bigr) + \lambda \lVert w \rVert^2 .
# $$
#
# The representer theorem
# -----------------------
#
# The *span* of the samples is the set of all combinations $\sum_i \beta_i \phi(x_i)$, for any $n$
# numbers $\beta_i$. Split $w$ into a part $u$ in the span and a part $v$ at right angles to it, so
# that $v^\top \phi(x_i) = 0$ for every $i$. Then
#
# $$
# \begin{aligned}
# w^\top \phi(x_i) &= u^\top \phi(x_i) && \text{so } w \text{ and } u \text{ have the same loss} \\
# \lVert w \rVert^2 &= \lVert u \rVert^2 + \lVert v \rVert^2 && \text{by Pythagoras} \\
# J(w) &= J(u) + \lambda \lVert v \rVert^2 && \text{from the two lines above.}
# \end{aligned}
# $$
#
# Unless $v = 0$, dropping it lowers $J$. So **the best weights lie in the span of the samples**,
# whatever the loss is. This is the *representer theorem*, theorem 14 of the proofs. Lesson 4 met it
# for the hinge alone.
#
# We may therefore put $w = \sum_i \beta_i \phi(x_i)$, and search for $\beta$. With the Gram matrix
# $K_{ij} = k(x_i, x_j)$,
#
# $$
# \begin{aligned}
# f(x) &= \sum_i \beta_i \, \phi(x_i)^\top \phi(x) = \sum_i \beta_i \, k(x_i, x) \\
# \lVert w \rVert^2 &= \sum_i \sum_j \beta_i \beta_j \, \phi(x_i)^\top \phi(x_j)
#     = \beta^\top K \beta \\
# J &= L(K\beta) + \lambda \, \beta^\top K \beta ,
# \end{aligned}
# $$
#
# since the first line makes the samples' scores the vector $K\beta$. The features have gone, and
# only the kernel is left. In the SVM, $\beta_i$ was $\alpha_i y_i$.
#
# The cubic kernel $(x x' + 1)^3$ has just four features, multiples of $1, x, x^2, x^3$. So we can
# solve each task both ways: for four weights $w$, and for forty coefficients $\beta$.

# %%
cubic = kernels.Polynomial(3)
grid = np.linspace(-2, 2, 200)[:, None]

curves = {}
for method, y in [(kernel_methods.ridge, heights), (kernel_methods.logistic, labels)]:
    in_w, in_beta = (method(X, y, kernel=cubic, form=form) for form in ("w", "beta"))
    print(f"{method.__name__:>8}: {in_w.objective:.6f} in w, and {in_beta.objective:.6f} in β")
    assert np.isclose(in_w.objective, in_beta.objective)
    assert np.allclose(in_w.coefficients, in_beta.coefficients @ cubic.features(X), atol=1e-3)
    curves[method] = np.array([fit.decision_function(grid) for fit in (in_w, in_beta)])

fitted = curves[kernel_methods.ridge]
chance = 1 / (1 + np.exp(-curves[kernel_methods.logistic]))

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
for ax, target, (by_w, by_beta) in [(left, heights, fitted), (right, labels > 0, chance)]:
    ax.plot(X, target, ".", color="0.3", label="samples")
    ax.plot(grid, by_w, color="#56B4E9", lw=5, label="solved for w")
    ax.plot(grid, by_beta, "k--", label="solved for β")
left.set(title="Ridge regression", xlabel="x", ylabel="f(x)")
right.set(title="Logistic regression", xlabel="x", ylabel="probability of +1")
fig.legend(handles=left.lines, loc="outside lower center", ncols=3, frameon=False)
plt.show()

# %% [markdown]
# No labels: the directions that vary most
# ----------------------------------------
#
# *Principal component analysis*, or PCA, looks for the unit vector $u$ along which the features
# vary most. Let $\bar\phi = \frac1n \sum_i \phi(x_i)$ be their mean. Put the centred features
# $\phi(x_i) - \bar\phi$ in the rows of a matrix $F$. The samples' positions along $u$ are then
# $Fu$, and their variance is $\lVert Fu \rVert^2 / n$.
#
# A part of $u$ at right angles to every row of $F$ uses up length and adds no variance. So, as
# before, the best $u$ is a combination of the rows, $u = F^\top \beta$. With $G = F F^\top$,
#
# $$
# \begin{aligned}
# Fu &= G \beta && \text{the positions} \\
# \lVert u \rVert^2 &= \beta^\top G \beta = 1 && \text{the unit length} \\
# \lVert Fu \rVert^2 / n &= \beta^\top G^2 \beta / n && \text{the variance.}
# \end{aligned}
# $$
#
# Write $\beta$ in a basis of eigenvectors of $G$, and the variance becomes a weighted average of
# the eigenvalues, divided by $n$. It is greatest when $\beta$ is the eigenvector with the largest
# eigenvalue. The next eigenvector gives the second direction, and so on.
#
# Centring is multiplication by $H = I - \frac1n \mathbf{1}\mathbf{1}^\top$, where $\mathbf{1}$ is a
# column of ones. So $G = HKH$, and again the kernel is enough. We try it on two rings, with the RBF
# kernel $k(x, x') = e^{-\gamma \lVert x - x' \rVert^2}$.

# %%
n = 160
angle = rng.uniform(0, 2 * np.pi, n)
radius = np.repeat([0.5, 2.0], n // 2) + 0.1 * rng.normal(size=n)
rings = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])

rbf = kernels.RBF(1.0)
H = np.eye(n) - 1 / n
eigenvalues, eigenvectors = np.linalg.eigh(H @ rbf(rings, rings) @ H)  # the largest comes last
positions = np.sqrt(eigenvalues[-1]) * eigenvectors[:, -1]  # Gβ, for the β with βᵀGβ = 1

components = kernel_methods.pca(rings, kernel=rbf).transform(rings)
assert np.allclose(np.abs(components[:, 0]), np.abs(positions))  # u and −u are equally good
inner, outer = np.split(components[:, 0], 2)
assert inner.min() > outer.max() or inner.max() < outer.min()

# %% [markdown]
# No labels: where the samples are dense
# --------------------------------------
#
# The inner product of $\phi(x)$ with the mean feature needs only the kernel too:
#
# $$
# \phi(x)^\top \bar\phi = \frac1n \sum_i k(x, x_i) .
# $$
#
# With the RBF kernel and $\gamma = 1/(2h^2)$, each term is a bell of width $h$ around one sample.
# In the plane, the volume under a bell is $2\pi h^2$. Divide by that, and the average of the bells
# integrates to 1. It is a *density estimate*: a guess at the distribution that the samples came
# from. The width $h$ is called the *bandwidth*.

# %%
h, ticks = 0.25, np.linspace(-3, 3, 121)
plane = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
density = kernels.RBF(1 / (2 * h**2))(plane, rings).mean(axis=1) / (2 * np.pi * h**2)
assert np.allclose(density, kernel_methods.density(rings, bandwidth=h).pdf(plane))
assert np.isclose(density.sum() * (ticks[1] - ticks[0]) ** 2, 1, atol=1e-3)

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4.4), layout="compressed")
shades = right.contourf(ticks, ticks, density.reshape(121, 121), 12, cmap="Greys")
fig.colorbar(shades, label="density")
for ax, points in [(left, components), (right, rings)]:
    ax.plot(*points[: n // 2].T, "o", ms=3, color="#0072B2", label="inner ring")
    ax.plot(*points[n // 2 :].T, "^", ms=3, color="#D55E00", label="outer ring")
left.set(title="Kernel PCA", xlabel="first direction", ylabel="second direction")
right.set(title="Density estimate", xlabel="x₁", ylabel="x₂", aspect="equal")
fig.legend(handles=left.lines, loc="outside lower center", ncols=2, frameon=False)
plt.show()

# %% [markdown]
# Neither method was told which ring a sample is on. Yet the first direction of kernel PCA parts the
# rings, as no direction in the plane of the inputs can.
#
# Exercises
# ---------
#
# 1. On paper. Write the objective of ridge regression in $\beta$, and show that its gradient is
#    zero at $\beta = (K + \lambda I)^{-1} y$. Then check that this $\beta$ gives the curve of
#    `kernel_methods.ridge` on the heights, with the kernel `kernels.RBF(1.0)`.
# 2. With the cubic kernel, find two very different $\beta$ that give the same curve. Why is that
#    possible, when the best $w$ is unique?
# 3. On paper. Let $\bar\phi_+$ and $\bar\phi_-$ be the mean features of two classes. A simple
#    classifier gives $x$ the class whose mean is nearer to $\phi(x)$. Write its rule with the
#    kernel alone. Then try it on the two rings, with the linear kernel and with `kernels.RBF(1.0)`.
