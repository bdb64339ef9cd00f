"""The one certificate: by weak duality (theorem 7), D(α) ≤ the optimum ≤ P(w, b)."""

import math
from dataclasses import dataclass

import numpy as np

from cvxsvm.features.rank import EPS
from cvxsvm.reference.instance import Instance

CERTIFIED = 1e-6

# A margin rounded to 1 − ε costs Cε, which stretching w by a hair avoids.
_STRETCHES = 1 + np.logspace(-15, -9, 7)


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """Bounds on the optimum from one answer, widened by rounding and by any repair it needed.

    Attributes:
        lower: A dual value, at most the optimum.
        upper: A primal value, at least the optimum. Infinite if a hard margin misclassifies a row.
        distance: A bound on ‖w − w*‖, from ½‖w − w*‖² ≤ upper − lower.
    """

    lower: float
    upper: float
    distance: float

    @property
    def gap(self) -> float:
        """The relative duality gap (upper − lower)/upper."""
        return relative_gap(self.lower, self.upper)

    @property
    def certified(self) -> bool:
        """Whether the gap is at most 1e-6."""
        return self.gap <= CERTIFIED

    def __bool__(self) -> bool:
        return self.certified

    def __repr__(self) -> str:
        return (
            f"Certificate(lower={self.lower:.10g}, upper={self.upper:.10g}, gap={self.gap:.1e}, "
            f"distance={self.distance:.1e}, certified={self.certified})"
        )


@dataclass(frozen=True)
class Primal:
    """A feasible value, a bound that allows for its rounding, and the factor on (w, b) used."""

    value: float
    bound: float
    stretch: float


def relative_gap(lower: float, upper: float) -> float:
    return (upper - lower) / upper if 0 < upper < math.inf and lower <= upper else math.inf


def worst_error(value: float, lower: float, upper: float) -> float:
    """The larger of the gap and of the value's relative error, wherever the optimum may lie."""
    if not (0 < lower <= upper < math.inf and math.isfinite(value)):
        return math.inf
    return (max(upper, value) - min(lower, value)) / lower


def lower_bound(instance: Instance, alpha: np.ndarray) -> float:
    """D(α) = Σα − ½‖Σαyφ‖² at the nearest feasible α, less the size of that repair."""
    space, y = instance.space, instance.y
    feasible = np.clip(alpha, 0, instance.cost)
    if instance.bias:
        light, heavy = sorted([y < 0, y > 0], key=lambda members: feasible @ members)
        if feasible @ heavy:
            feasible[heavy] *= (feasible @ light) / (feasible @ heavy)
    value = feasible.sum() - space.squared_norm(space.combine(y * feasible)) / 2
    return float(value - np.abs(alpha - feasible).sum() - space.blur(feasible))


def upper_bound(
    instance: Instance, point: np.ndarray, squared_norm: float, margins: np.ndarray, lower: float
) -> Primal:
    """P(w, b) = ½‖w‖² + Σ cost·hinge, given the margins yf.

    The bound is multiplied by the stretch as well, so that a repair counts against the answer.
    """
    if instance.hard:
        value, stretch = _scaled_to_margin(squared_norm, margins)
    else:
        value, stretch = _stretched(instance, squared_norm, margins, lower)
    # To first order an error in a score moves the value by α times as much, and Σα ≤ 2 × value.
    noise = instance.space.noise(point)
    inside = margins <= 1 + 1e-3 + noise
    rounding = 8 * EPS + 2 * np.max(noise / np.maximum(1 - margins, 1), where=inside, initial=0)
    return Primal(value, float(value * (1 + rounding) * stretch), stretch)


def _scaled_to_margin(squared_norm: float, margins: np.ndarray) -> tuple[float, float]:
    least = float(margins.min())
    if not least > 1e-100:
        return math.inf, 1.0
    stretch = max(1 / least, 1.0)
    return squared_norm * stretch**2 / 2, stretch


def _stretched(
    instance: Instance, squared_norm: float, margins: np.ndarray, lower: float
) -> tuple[float, float]:
    def value(stretch: float) -> float:
        loss = instance.cost @ np.maximum(1 - stretch * margins, 0)
        return float(squared_norm * stretch**2 / 2 + loss)

    best = value(1.0), 1.0
    for stretch in _STRETCHES.tolist():
        if best[0] - lower <= 1e-12 * lower:
            break
        if (trial := value(stretch)) - lower < (best[0] - lower) / 2:
            best = trial, stretch
    return best
