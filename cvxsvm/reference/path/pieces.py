"""The parts of a path, in floats or in fractions.

At the scale τ, the programme's bounds and totals are τ times those of the *unit* programme.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cvxsvm.qp.basis import Basis
from cvxsvm.qp.spaces.protocol import Number, Space

# A number within this many of its roundings of zero is taken to be zero.
ROUNDINGS = 64
# A relative change, in the scale or in the slope of w, that rounding of the data could make.
RESOLUTION = 1e-9


@dataclass(frozen=True, eq=False)
class Combination:
    """A β, and its point Σβφ with the digits that the sum would lose."""

    space: Space
    beta: np.ndarray
    point: np.ndarray

    @cached_property
    def scores(self) -> np.ndarray:
        return self.space.scores(self.point)

    @cached_property
    def squared_norm(self) -> Number:
        return self.space.squared_norm(self.point)

    @cached_property
    def score_noise(self) -> np.ndarray:
        return self.space.score_noise(self.point)

    @cached_property
    def point_noise(self) -> np.ndarray:
        return self.space.point_noise(self.beta)

    @cached_property
    def noise(self) -> np.ndarray:
        """The rounding in each score, with that of the terms that cancel in the point."""
        if not self.point_noise.any():
            return self.score_noise
        return self.score_noise + self.space.score_noise(self.point_noise / self.space.precision)


@dataclass(frozen=True, eq=False)
class Knot(Combination):
    """The optimum at one scale.

    Attributes:
        shares: β/τ, which keeps to the unit bounds.
        residuals: As carried along the path, so that those of *tied* rows are exactly zero.
    """

    scale: Number
    shares: np.ndarray
    residuals: np.ndarray


@dataclass(frozen=True, eq=False)
class Heading(Combination):
    """The slopes of β, of w and of the residuals along a piece, and the basis that stays tied."""

    basis: Basis

    @cached_property
    def residuals(self) -> np.ndarray:
        residuals = -self.basis.relative(self.scores)
        residuals[self.basis.rows] = 0
        return residuals


@dataclass(frozen=True, eq=False)
class Piece:
    """A stretch of scales along which β, w and the biases are straight.

    Attributes:
        end: Its last knot. If it is endless or passes the limit, one on the way.
        length: That of the whole piece, over the scale of its start.
    """

    start: Knot
    heading: Heading
    end: Knot
    length: float
