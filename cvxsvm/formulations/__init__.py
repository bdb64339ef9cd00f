"""Every formulation, as a plain function from arrays to a ``cvxpy.Problem``.

Each stands alone, to be copied and changed. They share their arguments:

- ``X`` has a row for each sample. Beside an ``A`` it holds the inputs xᵢ, whose features are Axᵢ.
  Otherwise it holds the features. For a kernel, pass any L with K = LLᵀ in its place.
- ``y`` holds the labels as −1 and +1, the targets of a regression, or the classes 0, 1, 2, …
- ``C`` is the price of slack. It is a number, or a ``cvxpy.Parameter(nonneg=True)``.
- ``bias=False`` fixes b at 0.
- ``sample_weight`` holds the weights s. Row i counts sᵢ times, and so n = Σsᵢ.

After ``problem.solve()``, the answer is in ``problem.var_dict``. The theorems are in proofs/.

In a hinge, y is multiplied into X before w is. Around Xw, CVXPY infers false bounds, and the solver
HiGHS then returns w = 0.
"""

from .duals import dual, nearest_hulls, representer
from .linear_features import constrained, primal, subspace, weighted_norm
from .margins import hard_margin, max_margin, regularized, soft_margin
from .nu import nu_as_svm, nu_dual, nu_primal, reduced_hulls
from .one_class import one_class_dual, one_class_primal, one_class_representer, smallest_ball
from .regression import svr_dual, svr_primal, svr_representer, svr_subspace
from .squared_hinge import ridged_hard_margin, squared_hinge_dual, squared_hinge_primal
from .variants import (
    l1_dual,
    l1_primal,
    multiclass_dual,
    multiclass_primal,
    nu_svr_dual,
    nu_svr_primal,
    robust_dual,
    robust_primal,
)

__all__ = [
    "constrained",
    "dual",
    "hard_margin",
    "l1_dual",
    "l1_primal",
    "max_margin",
    "multiclass_dual",
    "multiclass_primal",
    "nearest_hulls",
    "nu_as_svm",
    "nu_dual",
    "nu_primal",
    "nu_svr_dual",
    "nu_svr_primal",
    "one_class_dual",
    "one_class_primal",
    "one_class_representer",
    "primal",
    "reduced_hulls",
    "regularized",
    "representer",
    "ridged_hard_margin",
    "robust_dual",
    "robust_primal",
    "smallest_ball",
    "soft_margin",
    "squared_hinge_dual",
    "squared_hinge_primal",
    "subspace",
    "svr_dual",
    "svr_primal",
    "svr_representer",
    "svr_subspace",
    "weighted_norm",
]
