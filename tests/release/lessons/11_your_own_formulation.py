# %% [markdown]
"""
Lesson 11. Your own formulation, and marking a solver
=====================================================

**Claim.** Anyone's formulation or solver can be marked with no model answer to trust. A right one
closes the duality gap (theorem 7). A wrong one often solves a neighbouring problem exactly, and
that problem names the slip.

A `Formulation` is a CVXPY problem, with the expressions that hold its answer. This one writes the
hinge in another way: max(0, t) = (t + abs(t))/2.
"""

# %%
import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np

import cvxsvm
from cvxsvm import plot

rng = np.random.default_rng(0)
y = np.repeat([-1, 1], 20)
X = rng.normal(size=(40, 2)) + np.outer(y, [1.0, 0.7]) + [2.0, 1.0]
svm = cvxsvm.SVM(X, y, C=1.0)


def absolute(svm):
    w, b = cp.Variable(svm.X.shape[1]), cp.Variable()
    t = 1 - (svm.y[:, None] * svm.X) @ w - svm.y * b
    objective = cp.sum_squares(w) / 2 + svm.C * cp.sum(t + cp.abs(t)) / 2
    return cvxsvm.Formulation(svm, cp.Problem(cp.Minimize(objective)), name="absolute", w=w, b=b)


assert absolute(svm).solve().certified

# %% [markdown]
# A check that can fail
# ---------------------
#
# The next one looks as good, but it treats b as one more weight. Each formulation is judged by its
# own value and its own variables, so the difference shows.


# %%
def augmented(svm):
    v = cp.Variable(svm.X.shape[1] + 1, name="v")
    signed = svm.y[:, None] * np.column_stack([svm.X, np.ones(len(svm.y))])
    objective = cp.sum_squares(v) / 2 + svm.C * cp.sum(cp.pos(1 - signed @ v))
    problem = cp.Problem(cp.Minimize(objective))
    return cvxsvm.Formulation(svm, problem, name="augmented", w=v[:-1], b=v[-1])


comparison = cvxsvm.compare(svm, formulations=[cvxsvm.primal, cvxsvm.dual, absolute, augmented])
assert {row.formulation for row in comparison.rows if row.verdict == "differs"} == {"augmented"}
comparison

# %%
fig, ax = plt.subplots(figsize=(7, 3.6))
plot.errors(comparison, ax=ax)
plt.show()

# %% [markdown]
# Marking
# -------
#
# A student's solver need not use CVXPY: `diagnose` takes only the w and b that it returns. Here
# are four submissions.

# %%
right = cvxsvm.optimum(svm)
penalised = augmented(svm)
penalised.problem.solve(solver="CLARABEL")
v = penalised.variables["v"].value
averaged = cvxsvm.optimum(svm.replace(C=svm.C / len(y)))

submissions = {
    "A": (right.w, right.b),
    "B": (v[:-1], v[-1]),
    "C": (averaged.w, averaged.b),
    "D": (right.w.round(1), round(right.b, 1)),
}
causes = {}
for student, (w, b) in submissions.items():
    diagnosis = cvxsvm.diagnose(svm, w=w, b=b)
    causes[student] = diagnosis.causes
    print(f"{student}:", diagnosis.explanation.replace(". ", ".\n   "))

assert causes == {"A": (), "B": ("penalized_bias",), "C": ("mean_loss",), "D": ("not_optimal",)}

# %% [markdown]
# Exercise
# --------
#
# Fit scikit-learn's `SVC(kernel="linear")` and `LinearSVC()` to these data, and mark their `coef_`
# and `intercept_`. Which settings, if any, get each of them certified?
