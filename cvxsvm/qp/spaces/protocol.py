"""What the programme asks of a space.

A space holds a feature vector φᵢ for each row. A *point* stands for a weight vector w: its
coordinates if the features are explicit, or the β of w = Σ βᵢφᵢ if only K is known. Points add
and scale as the vectors do, and nothing else may be assumed of them.
"""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

Rows = np.ndarray | slice
ALL = slice(None)

# A float, or in a rational space a fraction.
Number = Any

# From the right-hand side of a linear system to its solution.
Solver = Callable[[np.ndarray], np.ndarray]

# Given r, finds the γ with DDᵀγ = r, and the point Dᵀγ if it can do better than `combine`.
FaceSolver = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray | None]]

# The block of K with the given rows and columns.
Inner = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Space(Protocol):
    """The features of some rows, with estimates of the rounding errors in using them."""

    @property
    def precision(self) -> float:
        """The relative size of one rounding. It is 0 in fractions, as is every roundoff."""

    @property
    def resolution(self) -> float:
        """The relative residual that its face solver is content with. It is 0 if it factorises."""

    @property
    def coordinates(self) -> Any:
        """The features as a dense or sparse table of floats, a row each, or else None."""

    @property
    def squared_lengths(self) -> np.ndarray:
        """Each ‖φᵢ‖², or more if the feature was computed from larger terms."""

    def combine(self, beta: np.ndarray) -> np.ndarray:
        """The point Σ βᵢφᵢ."""

    def scores(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        """wᵀφᵢ for the given rows."""

    def squared_norm(self, point: np.ndarray) -> Number:
        """‖w‖²."""

    def vanishes(self, beta: np.ndarray) -> bool:
        """Whether Σ βᵢφᵢ is zero, to within rounding."""

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, FaceSolver]:
        """A largest subset of the rows with independent Dᵢ = φᵢ − φ(its anchor), and its solver."""

    def inner(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """A block of K, as a new array."""

    def gram(self) -> np.ndarray:
        """K, whole."""

    def for_libsvm(self) -> tuple[Any, dict[str, Any]] | None:
        """A table and the arguments of ``SVC`` that give K without forming it anew, if any do."""

    def subset(self, rows: np.ndarray) -> "Space":
        """The space of these rows, which may repeat."""

    def lift(self, point: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """A point of ``subset(rows)`` as a point of this space."""

    def ridged(self, ridge: np.ndarray) -> "Space":
        """The space whose inner products are K + diag(ridge), for a positive ridge.

        Each of its points is a point of this space, followed by nothing or by an entry a row.
        """

    def score_roundoff(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        """The size of the rounding error in each score."""

    def point_roundoff(self, beta: np.ndarray) -> np.ndarray:
        """The size of the rounding error in each entry of ``combine(beta)``."""

    def norm_roundoff(self, beta: np.ndarray) -> Number:
        """The squared norm that rounding alone gives to ``combine(beta)``."""
