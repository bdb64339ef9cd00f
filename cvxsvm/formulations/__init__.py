"""The SVM stated as CVXPY problems."""

from cvxsvm.formulations.duals import dual, nearest_hulls, representer
from cvxsvm.formulations.linear_features import constrained, primal, subspace, weighted_norm
from cvxsvm.formulations.margins import hard_margin, max_margin, regularized, soft_margin

FORMULATIONS = (
    primal,
    constrained,
    weighted_norm,
    subspace,
    hard_margin,
    soft_margin,
    dual,
    max_margin,
    nearest_hulls,
    regularized,
    representer,
)
