"""The SVM stated as CVXPY problems."""

from cvxsvm.formulations import duals, linear_features, margins
from cvxsvm.formulations.formulation import Body

FORMULATIONS = (
    linear_features.primal,
    linear_features.constrained,
    linear_features.weighted_norm,
    linear_features.subspace,
    margins.hard_margin,
    margins.soft_margin,
    duals.dual,
    margins.max_margin,
    duals.nearest_hulls,
    margins.regularized,
    duals.representer,
)


def formulations_of(model: type) -> tuple[Body, ...]:
    """The built-in forms of a class of model. Each but the SVM carries its own."""
    return getattr(model, "FORMULATIONS", FORMULATIONS)
