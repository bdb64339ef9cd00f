# %% [markdown]
"""
Lesson 2. The soft margin
=========================

**Claim.** Once samples may cross their margin at a price, the multiplier α of each one says where
it lies. If α = 0 then yf ≥ 1, if 0 < α < C then yf = 1, and if α = C then yf ≤ 1 (theorem 9).

Real classes overlap. So let each sample fall short of its margin by a *slack* ξ, and charge C for
each unit.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

import cvxsvm
from cvxsvm import plot

rng = np.random.default_rng(0)
y = np.repeat([-1, 1], 20)
X = rng.normal(size=(40, 2)) + np.outer(y, [1.0, 0.7])

svm = cvxsvm.SVM(X, y, C=1.0)
form = cvxsvm.soft_margin(svm)
form

# %%
solution = form.solve()
solution

# %% [markdown]
# The three kinds of sample
# -------------------------
#
# The cheapest slack is the hinge loss, max(0, 1 − yf). A *free* support vector lies on its margin.
# A *bound* one pays for slack, and pulls on the plane as hard as C allows. The rest do not pull.

# %%
yf = y * solution.decision_function(X)
assert np.allclose(form.variables["xi"].value, np.maximum(0, 1 - yf), atol=1e-5)

assert np.all(yf[solution.kinds == "none"] >= 1 - 1e-5)
assert np.allclose(yf[solution.kinds == "free"], 1)
assert np.all(yf[solution.kinds == "bound"] <= 1 + 1e-5)

for kind in ("none", "free", "bound"):
    found = yf[solution.kinds == kind]
    print(f"{kind:>5}: {len(found):2} samples, with yf from {found.min():.3f} to {found.max():.3f}")

# %% [markdown]
# Only a free support vector pins b. Take two samples of each class and a small C, and none is free:
# the plane can slide through the green band at no cost.

# %%
loose = cvxsvm.SVM([[-2, 0], [-1, 1], [1, -1], [2, 1]], [-1, -1, 1, 1], C=0.075)
print("Every best b:", np.round(cvxsvm.optimum(loose).b_interval, 6))

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 5))
plot.boundary(svm, solution, ax=left).set_title("Three kinds of sample")
plot.boundary(loose, ax=right).set_title("No free support vector")
plt.show()

# %% [markdown]
# The price of slack
# ------------------
#
# With a small C the slab is wide, and nearly every sample is bound. As C grows, w lengthens and
# the slab narrows, until no plane could reduce the slack any further.

# %%
Cs = np.geomspace(1e-3, 1e3, 43)
fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4))
plot.weight_path(svm, Cs, ax=left)
plot.support_path(svm, Cs, ax=right)
plt.show()

# %% [markdown]
# Exercise
# --------
#
# Move the classes apart until they are separable, and solve with `C=np.inf`. Show that every C
# from the largest α upwards gives that same plane (theorem 11). Does a smaller C?
#
# Now take (0, 0) and (0, 1) against (2, 0) and (2, 1). Check that α = (½, 0, ½, 0) is optimal for
# the hard margin, and yet C = ¼ gives the same plane. Which other α explains that?
