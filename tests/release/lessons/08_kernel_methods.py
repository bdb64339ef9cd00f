# %% [markdown]
"""
Lesson 8. Kernels beyond the SVM
================================

**Claim.** The kernel trick owes nothing to the hinge. For any loss of the scores, plus a penalty on
‖w‖², the best w is Σ βᵢφ(xᵢ), so solving for β gives the same function as solving for w
(theorem 14).

The part of w outside the span of the φ(xᵢ) changes no score and only lengthens w. We check this
for two other losses, then meet two methods with no labels that also need only inner products.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

from cvxsvm import kernel_methods, kernels

rng = np.random.default_rng(0)
x = rng.uniform(-2, 2, size=(40, 1))
grid = np.linspace(-2, 2, 200)[:, None]
cubic = kernels.Polynomial(3)

# %% [markdown]
# Two other losses
# ----------------
#
# Ridge regression takes the loss (f − y)², and logistic regression takes log(1 + exp(−yf)). Each is
# solved for four weights w, and again for forty coefficients β.

# %%
heights = np.sin(2 * x[:, 0]) + 0.25 * rng.normal(size=40)
labels = (heights > 0).astype(int)

curves = {}
for method, target in [(kernel_methods.ridge, heights), (kernel_methods.logistic, labels)]:
    in_w, in_beta = (method(x, target, kernel=cubic, form=form) for form in ("w", "beta"))
    print(f"{method.__name__:>8}: {in_w.objective:.6f} in w, and {in_beta.objective:.6f} in β")
    curves[method] = [fit.decision_function(grid) for fit in (in_w, in_beta)]
    assert np.allclose(*curves[method], atol=1e-3)

# %%
ridge = curves[kernel_methods.ridge]
chance = 1 / (1 + np.exp(-np.array(curves[kernel_methods.logistic])))

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
for ax, target, (by_w, by_beta) in [(left, heights, ridge), (right, labels, chance)]:
    ax.plot(x, target, ".", color="0.4", label="samples")
    ax.plot(grid, by_w, color="#56B4E9", lw=5, label="solved for w")
    ax.plot(grid, by_beta, "k--", label="solved for β")
left.set(title="Ridge regression", xlabel="x", ylabel="f(x)")
right.set(title="Logistic regression", xlabel="x", ylabel="probability of class 1")
fig.legend(handles=left.lines, loc="outside lower center", ncols=3, frameon=False)
plt.show()

# %% [markdown]
# No labels at all
# ----------------
#
# The directions in which the features vary most lie in the same span, so *kernel PCA* finds them
# from the Gram matrix. And the inner product of φ(x) with the mean feature is the mean of k(x, xᵢ).
# For the RBF kernel, scaled to integrate to 1, that is a *density estimate*.

# %%
angle = rng.uniform(0, 2 * np.pi, 160)
radius = np.repeat([0.5, 2.0], 80) + 0.1 * rng.normal(size=160)
rings = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])

components = kernel_methods.pca(rings, kernel=kernels.RBF(1.0)).transform(rings)
inner, outer = components[:80], components[80:]
assert inner[:, 0].min() > outer[:, 0].max() or inner[:, 0].max() < outer[:, 0].min()

ticks = np.linspace(-3, 3, 121)
plane = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
pdf = kernel_methods.density(rings, bandwidth=0.25).pdf(plane).reshape(121, 121)
assert np.isclose(pdf.sum() * (ticks[1] - ticks[0]) ** 2, 1, atol=1e-3)

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4.4), layout="compressed")
fig.colorbar(left.contourf(ticks, ticks, pdf, 12, cmap="Greys"), label="density")
for ax, points in [(left, rings), (right, components)]:
    ax.plot(*points[:80].T, "o", ms=3, color="#0072B2", label="inner ring")
    ax.plot(*points[80:].T, "^", ms=3, color="#D55E00", label="outer ring")
left.set(title="Density estimate", xlabel="x₁", ylabel="x₂", aspect="equal")
right.set(title="Kernel PCA parts the rings", xlabel="component 1", ylabel="component 2")
fig.legend(handles=right.lines, loc="outside lower center", ncols=2, frameon=False)
plt.show()

# %% [markdown]
# Exercise
# --------
#
# Ridge regression has the closed form β = (K + λI)⁻¹y. Check it against `coefficients`, with the
# RBF kernel. With the cubic kernel the two β can differ while the curves agree. Why?
