"""Pictures of margins, hulls, losses, regions, paths, comparisons and filter banks.

Each function draws on the Matplotlib ``ax`` that it is given, or on a new figure, and returns it.
Legends sit below the axes, so a plain grid with no layout engine is given the compressed one.
"""

from cvxsvm.plot.agreement import errors
from cvxsvm.plot.banks import spectrum, template
from cvxsvm.plot.convex_hulls import hulls
from cvxsvm.plot.decision import boundary
from cvxsvm.plot.linear_features import subspace, weighted_margin
from cvxsvm.plot.loss_curves import losses
from cvxsvm.plot.parabola import lift
from cvxsvm.plot.paths import support_path, weight_path
from cvxsvm.plot.territories import regions
from cvxsvm.plot.whole_path import full_path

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
