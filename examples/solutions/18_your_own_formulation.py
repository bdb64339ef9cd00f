# %% [markdown]
"""
Solutions 18. Your own formulation, and marking a solver
========================================================

Worked solutions to the exercises of lesson 18, in its notation and on its data.
"""

# %%
import cvxpy as cp
import numpy as np
from sklearn.svm import SVC, LinearSVC

import cvxsvm

rng = np.random.default_rng(0)
y = np.repeat([-1, 1], 20)
X = rng.normal(size=(40, 2)) + np.outer(y, [1.0, 0.7]) + [2.0, 1.0]
svm = cvxsvm.SVM(X, y, C=1.0)

# %% [markdown]
# Exercise 1
# ----------
#
# The answer that averages the hinge losses is the optimum of an ordinary SVM with another $C$.
# Which? Do the same for a student who writes $\lVert w \rVert^2$ without the half. For how many
# samples $n$ could no marker tell these two slips apart by $w$ and $b$?
#
# **Solution.** Write $L$ for the sum of the hinge losses. The two objectives are
#
# $$
# \begin{aligned}
# \tfrac12 \lVert w \rVert^2 + C \, \frac{L}{n}
#   &= \tfrac12 \lVert w \rVert^2 + \frac{C}{n} L \\
# \lVert w \rVert^2 + C L &= 2 \left( \tfrac12 \lVert w \rVert^2 + \frac{C}{2} L \right) .
# \end{aligned}
# $$
#
# Doubling an objective does not move its minimiser. So the first is the SVM at $C/n$, and the
# second is the SVM at $C/2$. When $n = 2$, those are the same problem.

# %%
w, b = cp.Variable(2), cp.Variable()
L = cp.sum(cp.pos(1 - (y[:, None] * X) @ w - y * b))
for objective, C in [
    (cp.sum_squares(w) / 2 + svm.C * L / len(y), svm.C / len(y)),
    (cp.sum_squares(w) + svm.C * L, svm.C / 2),
]:
    cp.Problem(cp.Minimize(objective)).solve(solver="CLARABEL")
    assert np.allclose(w.value, cvxsvm.optimum(svm.replace(C=C)).w, atol=1e-4)

pair = cvxsvm.SVM([[-1], [1]], [-1, 1], C=0.4)
halved = cvxsvm.optimum(pair.replace(C=0.2))
assert set(cvxsvm.diagnose(pair, w=halved.w, b=halved.b).causes) == {"mean_loss", "missing_half"}

# %% [markdown]
# Exercise 2
# ----------
#
# Delete `C *` from `absolute`. Does `compare` notice, on the lesson's problem? Does `suite`?
#
# **Solution.** The lesson's problem has $C = 1$, and multiplying by 1 changes nothing. So the
# formulation is right on that problem, and `compare` says so. `suite` tries other values of $C$,
# and fails it. A test can only find a slip in a term that matters to its data.


# %%
def forgetful(X, y, C):
    w, b = cp.Variable(X.shape[1], name="w"), cp.Variable(name="b")
    t = 1 - (y[:, None] * X) @ w - y * b
    return cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + cp.sum(t + cp.abs(t)) / 2))


assert cvxsvm.compare(svm, formulations=[forgetful]).agree

result = cvxsvm.suite([forgetful], solvers=["CLARABEL"])
assert not result.agree
assert result.counterexample.C != 1
print(result)

# %% [markdown]
# Exercise 3
# ----------
#
# Fit scikit-learn's `SVC(kernel="linear")` and `LinearSVC()` to the lesson's data, and give their
# `coef_` and `intercept_` to `diagnose`. Which settings, if any, make each of them optimal?
#
# **Solution.** `SVC` solves the right problem, but stops early. A smaller `tol` makes it optimal.
#
# `LinearSVC` solves another problem, so no `tol` can mend it. It squares the hinge, which
# `loss="hinge"` undoes. It also takes the lesson's shortcut, and appends to each sample a constant
# $s$, its `intercept_scaling`. The weight of that constant is $b/s$, so the bias costs
# $b^2/(2s^2)$. A large $s$ makes this price small, but never zero, and it slows the solver down.
# On these data, $s = 100$ is enough to pass.

# %%
patient = {"loss": "hinge", "tol": 1e-8, "max_iter": 10**7, "random_state": 0}
models = {
    "SVC": SVC(kernel="linear"),
    "SVC, small tol": SVC(kernel="linear", tol=1e-8),
    "LinearSVC": LinearSVC(),
    "LinearSVC, hinge": LinearSVC(**patient),
    "LinearSVC, hinge, s = 100": LinearSVC(**patient, intercept_scaling=100),
}
found = {}
for name, model in models.items():
    model.fit(X, y)
    diagnosis = cvxsvm.diagnose(svm, w=model.coef_, b=model.intercept_)
    found[name] = {diagnosis.verdict, *diagnosis.causes}
    print(f"{name:26} gap {diagnosis.certificate.gap:.0e}  {diagnosis.verdict}", *diagnosis.causes)

assert found["SVC"] == {"close", "not_optimal"}
assert found["SVC, small tol"] == {"optimal"}
assert found["LinearSVC"] == {"wrong", "squared_hinge", "penalized_bias"}
assert found["LinearSVC, hinge"] == {"wrong", "penalized_bias"}
assert found["LinearSVC, hinge, s = 100"] == {"optimal"}
assert models["LinearSVC, hinge, s = 100"].n_iter_ > 10 * models["LinearSVC, hinge"].n_iter_
