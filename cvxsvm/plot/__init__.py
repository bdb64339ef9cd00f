"""Pictures of margins, hulls, paths, comparisons and filter banks.

Each function draws on the Matplotlib ``ax`` that it is given, or on a new figure, and returns it.
Legends sit below the axes, so a figure with no layout engine is given the constrained one.
"""

from cvxsvm.plot.decision import boundary

__all__ = ["boundary"]
