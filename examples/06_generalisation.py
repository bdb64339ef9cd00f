# %% [markdown]
"""
Lesson 10. Leave-one-out
========================

**Claim.** Leave each sample out in turn, train on the others, and test on that one. The number of
errors is at most the number of support vectors, provided that w ≠ 0 (theorem 12).

A sample with α = 0 does not pull on the plane, so the optimum is still optimal without it. And it
lies beyond its margin, so that plane classifies it correctly. If its removal frees b, we
take the middle of the best biases, and that is still on the right side. So only a support vector
can be lost.
"""

# %%
import matplotlib.pyplot as plt
import numpy as np

import cvxsvm
from cvxsvm import kernels, plot

rng = np.random.default_rng(4)
X = rng.uniform(-2, 2, size=(60, 2))
y = np.where(X[:, 1] + 0.3 * rng.normal(size=60) > np.sin(2 * X[:, 0]), 1, -1)

svm = cvxsvm.SVM(X, y, C=10.0, kernel=kernels.RBF(0.5))
solution = cvxsvm.optimum(svm)
solution

# %% [markdown]
# Sixty refits
# ------------
#
# A weight of zero removes a row. Some support vectors are free here, and they pin b.

# %%
lost = []
for i in range(len(y)):
    refit = cvxsvm.optimum(svm.replace(sample_weight=np.arange(len(y)) != i))
    if refit.predict(X[[i]])[0] != y[i]:
        lost.append(i)
    if i not in solution.support:
        assert np.allclose(refit.decision_function(X), solution.decision_function(X), atol=1e-6)

print(f"{len(lost)} errors, and {len(solution.support)} support vectors")
assert set(lost) <= set(solution.support)

# %% [markdown]
# `leave_one_out` gives the same count, and refits only where the answer could change. That makes
# it a practical way to choose the width of a kernel.

# %%
assert cvxsvm.leave_one_out(svm).errors == len(lost)

gammas = np.geomspace(0.01, 100, 13)
machines = [svm.replace(kernel=kernels.RBF(gamma)) for gamma in gammas]
errors = np.array([cvxsvm.leave_one_out(machine).errors for machine in machines])
support = np.array([len(cvxsvm.optimum(machine).support) for machine in machines])
assert np.all(errors <= support)

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 5))
plot.boundary(svm, solution, ax=left).set_title("γ = 0.5 (✕ is lost when left out)")
left.plot(*X[lost].T, "kx", ms=13, mew=0.9)
right.semilogx(gammas, support, "s--", color="#D55E00", label="support vectors")
right.semilogx(gammas, errors, "o-", color="#0072B2", label="errors")
right.set(title="Leave-one-out", xlabel="γ of the RBF kernel", ylabel="samples", ylim=(0, None))
right.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=2, frameon=False)
plt.show()

# %% [markdown]
# The bound is loose, but it needs only one fit, and it does not mention the dimension, which here
# is infinite. Averaged over data sets, the share of errors is the error to expect from training on
# n − 1 samples. It promises nothing about any one data set.
#
# Exercise
# --------
#
# Take x = 1, −1, 2 with y = +1, −1, +1 and C = 0.1. The third sample has α = 0. Compare
# `b_interval` with it and without it. Which of those biases misclassify it, and does the midpoint?
# Then put three positive samples and two negative ones all at x = 0, so that w = 0. Count the
# errors and the support vectors.
