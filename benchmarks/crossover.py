"""Where the dual formulation overtakes the primal, over n and d, with Clarabel."""

import cvxpy as cp
import numpy as np
from measure import head, overlapping, row, timed

import cvxsvm

ROWS, COLUMNS = (50, 200, 800), (10, 50, 200, 800)


def dense_dual(svm):
    """The dual as courses write it, on the n × n Gram matrix and not on its factor."""
    alpha, Q = cp.Variable(len(svm.y)), np.outer(svm.y, svm.y) * (svm.X @ svm.X.T)
    objective = cp.sum(alpha) - cp.quad_form(alpha, cp.psd_wrap(Q)) / 2
    problem = cp.Problem(cp.Maximize(objective), [alpha >= 0, alpha <= svm.C, svm.y @ alpha == 0])
    return cvxsvm.Formulation(svm, problem, name="dense dual", alpha=alpha)


def seconds(recipe, X, y):
    elapsed, solution = timed(lambda: recipe(cvxsvm.SVM(X, y)).solve("CLARABEL"), 3, patience=3)
    assert solution.certified
    return elapsed


def ratios(X, y):
    primal = seconds(cvxsvm.primal, X, y)
    return " / ".join(f"{primal / seconds(dual, X, y):.2g}" for dual in (dense_dual, cvxsvm.dual))


if __name__ == "__main__":
    head("", *(f"d = {d}" for d in COLUMNS))
    for n in ROWS:
        row(f"n = {n}", *(ratios(*overlapping(n, d)) for d in COLUMNS))
