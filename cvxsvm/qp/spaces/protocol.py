"""The interface through which the solver reaches the features.

A space holds a feature vector φᵢ for each row. A *point* stands for a weight vector w: its
coordinates if the features are explicit, or the β of w = Σ βᵢφᵢ if only K is known. Points add
and scale as the vectors do, and nothing else may be assumed of them.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from cvxsvm.kernels.rank import EPS

Rows = np.ndarray | slice
ALL = slice(None)

# A float, or in a rational space a fraction.
Number = Any
# From the right-hand side of a linear system to its solution.
Solver = Callable[[np.ndarray], np.ndarray]
# From r to the γ with DDᵀγ = r, and to the point Dᵀγ if it has more digits than `combine` gives.
KKTSolver = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray | None]]


class Space:
    """The features of some rows, with estimates of the roundoff in using them.

    Attributes:
        precision: The relative size of one rounding. It is 0 in fractions, as is all roundoff.
        tolerance: The relative residual at which its KKT solver stops, or 0 for a direct solver.
        coordinates: The features as a dense or sparse table of floats, a row each, or else None.
    """

    precision: float = EPS
    tolerance: float = 0.0
    coordinates: Any = None

    @cached_property
    def squared_lengths(self) -> np.ndarray:
        """Each ‖φᵢ‖², or more if the feature was computed from larger terms."""
        raise NotImplementedError

    @cached_property
    def width(self) -> int:
        """The length of a point. Unless the features are explicit, it is the number of rows."""
        return len(self.squared_lengths)

    def combine(self, beta: np.ndarray) -> np.ndarray:
        """The point Σ βᵢφᵢ."""
        raise NotImplementedError

    def scores(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        """wᵀφᵢ for the given rows."""
        raise NotImplementedError

    def squared_norm(self, point: np.ndarray) -> Number:
        """‖w‖²."""
        raise NotImplementedError

    def vanishes(self, beta: np.ndarray) -> bool:
        """Whether Σ βᵢφᵢ is zero, to within roundoff."""
        raise NotImplementedError

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, KKTSolver]:
        """A largest subset of the rows with independent Dᵢ = φᵢ − φ(its anchor), and its solver."""
        raise NotImplementedError

    def score_roundoff(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        """The size of the roundoff in each score."""
        raise NotImplementedError

    def point_roundoff(self, beta: np.ndarray) -> np.ndarray:
        """The size of the roundoff in each entry of ``combine(beta)``."""
        raise NotImplementedError

    def norm_roundoff(self, beta: np.ndarray) -> Number:
        """The squared norm that roundoff alone gives to ``combine(beta)``."""
        raise NotImplementedError

    # The active set and the bounds need none of the rest, and ``Ridged`` has none.

    def gram(self) -> np.ndarray:
        """K, whole."""
        raise NotImplementedError

    def subset(self, rows: np.ndarray) -> "Space":
        """The space of these rows, which may repeat."""
        raise NotImplementedError

    def lift(self, point: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """A point of ``subset(rows)``, in floats, as a point of this space."""
        return point

    def ridged(self, ridge: np.ndarray) -> "Space":
        """The space of K + diag(ridge). Its points are those of this space, maybe with β after."""
        raise NotImplementedError
