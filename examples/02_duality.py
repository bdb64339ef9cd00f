# %% [markdown]
"""
Lesson 3. Duality and certificates
==================================

**Claim.** Every feasible α gives a value D(α) below the optimum, and every (w, b) gives a value
P(w, b) above it. The two meet at the optimum, so the gap P − D proves how good an answer is,
whoever found it (theorems 7 and 8).

Give each margin constraint a multiplier α, and minimise the Lagrangian over w, b and ξ. That
leaves w = Σ αᵢyᵢxᵢ, and a problem in α alone. It sees the samples only through their inner
products, the Gram matrix K = XXᵀ.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

import cvxsvm

rng = np.random.default_rng(0)
y = np.repeat([-1, 1], 20)
X = rng.normal(size=(40, 2)) + np.outer(y, [1.0, 0.7])

svm = cvxsvm.SVM(X, y, C=1.0)
form = cvxsvm.dual(svm)
form

# %% [markdown]
# The two values meet
# -------------------
#
# Both objectives are a line or two of NumPy, so no solver needs to be trusted.


# %%
def P(w, b):
    return w @ w / 2 + svm.C * np.maximum(0, 1 - y * (X @ w + b)).sum()


def D(alpha):
    w = (alpha * y) @ X
    return alpha.sum() - w @ w / 2


form.solve()
alpha = form.variables["alpha"].value
best = cvxsvm.primal(svm).solve()

print(f"D = {D(alpha):.7f}, and P = {P(best.w, best.b):.7f}")
assert np.isclose(D(alpha), P(best.w, best.b))
assert np.allclose((alpha * y) @ X, best.w, atol=1e-4)

# %% [markdown]
# Now walk in a straight line from a poor guess to each optimum. The guess α = C/4 is feasible,
# since the classes are of one size. At every step the optimum is trapped between the two curves.

# %%
steps = np.linspace(0, 1, 51)
upper = [P(t * best.w, t * best.b) for t in steps]
lower = [D(t * alpha + (1 - t) * svm.C / 4) for t in steps]
assert max(lower) <= min(upper) + 1e-6

fig, ax = plt.subplots(layout="constrained")
ax.fill_between(steps, lower, upper, color="0.93", label="duality gap")
ax.plot(steps, upper, color="#D55E00", label="primal P(w, b)")
ax.plot(steps, lower, "--", color="#0072B2", label="dual D(α)")
ax.axhline(best.objective, color="black", ls=":", label="optimum")
ax.set(xlabel="share of the way from the guess to the optimum", ylabel="objective")
fig.legend(loc="outside lower center", ncols=4, frameon=False)
plt.show()

# %% [markdown]
# A certificate for any answer
# ----------------------------
#
# `certify` computes both bounds. As ½‖w − w*‖² ≤ P − D, it also bounds the distance to the
# optimal weights.

# %%
rounded = best.w.round(1)
certificate = cvxsvm.certify(svm, w=rounded)
print(f"The optimum is between {certificate.lower:.5f} and {certificate.upper:.5f}.")
print(f"w is within {certificate.distance:.3f} of the optimal weights.")
assert not certificate.certified
assert np.linalg.norm(rounded - best.w) <= certificate.distance

# %% [markdown]
# In fractions the gap is exactly zero. This is how to make an answer key.

# %%
small = cvxsvm.SVM([[0, 0], [1, 2], [3, 1], [2, 3]], [-1, -1, 1, 1], C=1.0)
key = cvxsvm.exact(small)
print("w =", *key.w, "  b =", key.b, "  α =", *key.alpha, "  optimum =", key.objective)
assert sum(key.alpha) - sum(weight**2 for weight in key.w) / 2 == key.objective

# %% [markdown]
# Exercise
# --------
#
# The multipliers of `soft_margin` are α. Solve it, read `problem.constraints[0].dual_value`, and
# pass that to `certify` as `alpha`. Then find b among the multipliers of `form.problem`.
