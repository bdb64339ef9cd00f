"""Pictures of margins, hulls, losses, regions, paths, comparisons and filter banks.

Each function draws on the Matplotlib ``ax`` that it is given, or on a new figure, and returns it.
Legends sit below the axes, so a plain grid with no layout engine is given the compressed one.
"""

from cvxsvm.plot.charts import errors, losses, spectrum, template
from cvxsvm.plot.convex_hulls import hulls
from cvxsvm.plot.decision_boundary import boundary
from cvxsvm.plot.decision_regions import regions
from cvxsvm.plot.feature_maps import lift, subspace, weighted_margin
from cvxsvm.plot.paths import full_path, support_path, weight_path

__all__ = [
    "boundary",
    "errors",
    "full_path",
    "hulls",
    "lift",
    "losses",
    "regions",
    "spectrum",
    "subspace",
    "support_path",
    "template",
    "weight_path",
    "weighted_margin",
]
