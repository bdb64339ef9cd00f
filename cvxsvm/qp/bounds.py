"""The one certificate: by weak duality, any feasible β and any (w, biases) enclose the optimum.

In floats each bound is widened by an estimate of its roundoff. In fractions it is exact.
"""

import math
from dataclasses import dataclass

import numpy as np

from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.gram import Implicit, squared_spread
from cvxsvm.qp.spaces.protocol import Number

CERTIFIED = 1e-6
# Near the optimum the value changes with the square of a change in w, so w gets the root.
NEAR = CERTIFIED**0.5

# A residual that is rounded to ε costs C·ε. Multiplying (w, b) by one of these can avoid that.
_INFLATIONS = (1 + np.logspace(-15, -9, 7)).tolist()
# None is tried once the relative gap is below this, which is far inside any target.
_CLOSED_GAP = 1e-12
# Summing the terms of either value loses about this many roundings of their size.
_ROUNDINGS_IN_A_VALUE = 8
# A hard constraint may be violated by this many roundings, whose cost is added to the bound.
_ROUNDINGS_IN_A_VIOLATION = 64
# The square of a larger inflation could overflow.
_MAX_INFLATION = 10**100


@dataclass(frozen=True)
class Upper:
    """A feasible value, a bound that allows for its roundoff, and the factor on (w, b) used."""

    value: Number
    bound: Number
    inflation: Number


def lower_bound(
    programme: Programme, beta: np.ndarray, point_roundoff: np.ndarray, unit: Number = 1
) -> Number:
    """tᵀβ − ½‖Σβφ‖² at a feasible β near this one, less its roundoff.

    So that an infeasible β does not pass for optimal, unit·‖β − that β‖₁ is subtracted too.
    """
    space, feasible = programme.space, programme.feasible(beta)
    point = space.combine(feasible)
    value = programme.targets @ feasible - space.squared_norm(point) / 2
    if space.precision:
        terms = np.abs(programme.targets) @ np.abs(feasible) + abs(value)
        value -= _ROUNDINGS_IN_A_VALUE * space.precision * terms
        value -= np.abs(point) @ point_roundoff + space.norm_roundoff(feasible)
    return value - unit * np.abs(beta - feasible).sum()


def upper_bound(
    programme: Programme,
    biases: np.ndarray,
    scores: np.ndarray,
    squared_norm: Number,
    beta: np.ndarray,
    roundoff: np.ndarray,
    lower: Number,
) -> Upper:
    """½‖w‖² + Σ bias·total + Σ max(lower·r, upper·r), given the scores and norm of w.

    Errors e in the scores move the optimum by βᵀe, so |β|ᵀ``roundoff`` is added. (w, b) may be
    inflated, to meet hard constraints or to come nearer to ``lower``, and that is charged for too.
    """
    outputs, (least, most) = scores + programme.of_group(biases), programme.finite_bounds

    def value(inflation: Number) -> Number:
        residuals = programme.targets - inflation * outputs
        loss = np.where(residuals > 0, most, least) @ residuals
        return squared_norm * inflation**2 / 2 + inflation * (biases @ programme.totals) + loss

    inflation, violation = _inflated_to_feasible(programme, outputs)
    precision = programme.space.precision
    if not programme.boxed:  # a residual also has the roundoff of the rows that set its bias
        worst = precision and roundoff.max() + precision * np.abs(programme.targets).max()
        if np.any(violation > _ROUNDINGS_IN_A_VIOLATION * worst):
            return Upper(math.inf, math.inf, 1)
    best = value(inflation)
    if not precision:
        return Upper(best, best + abs(best) * (inflation - 1), inflation)
    for trial in _INFLATIONS if programme.boxed else []:
        if best - lower <= _CLOSED_GAP * abs(lower):
            break
        if (inflated := value(trial)) - lower < (best - lower) / 2:
            best, inflation = inflated, trial
    allowance = np.abs(beta) @ (roundoff + violation)
    allowance += _ROUNDINGS_IN_A_VALUE * precision * abs(best)
    bound = best + allowance + abs(best) * (inflation - 1)
    return Upper(float(best), float(bound), float(inflation))


def enclosure(lower: float, upper: float) -> tuple[float, float]:
    """The two bounds in order. If they cross, each is widened by as much, as that is roundoff."""
    crossing = lower - upper
    return (upper - crossing, lower + crossing) if crossing > 0 else (lower, upper)


def relative_gap(lower: float, upper: float, scale: float = 0) -> float:
    """(upper − lower)/|upper|. For an optimum of 0, it is over the given scale instead."""
    if lower == upper == 0:
        return 0.0
    size = scale or abs(upper)
    return (upper - lower) / size if 0 < size < math.inf and lower <= upper else math.inf


def worst_error(value: float, lower: float, upper: float, scale: float = 0) -> float:
    """The larger of the gap and of the value's relative error, wherever the optimum may lie."""
    if value == lower == upper:
        return 0.0
    size = scale or (min(abs(lower), abs(upper)) if lower > 0 or upper < 0 else 0)
    if not (math.isfinite(value + lower + upper) and lower <= upper and size):
        return math.inf
    return (max(upper, value) - min(lower, value)) / size


def scale_of_zero(programme: Programme) -> float:
    """What errors in an optimum of 0 are measured against: the cost of moving a score by a unit.

    That is the loss on a typical row, or if less the ½‖w‖² that moves the longest row so far.
    """
    unit, longest = programme.unit, programme.features.squared_lengths.max()
    if longest and len(programme.totals) == 2 and isinstance(programme.features, Implicit):
        # A Gram matrix is not centred, and the ν-SVM's scores do not grow with its offset.
        shrink = max(squared_spread(programme.features) / longest, programme.space.precision)
        unit, longest = (min(shrink, 1) * size for size in (unit, longest))
    as_loss = unit * float(np.median(programme.upper - programme.lower))
    return min(as_loss, unit / (2 * longest) * unit) if longest else as_loss


def _inflated_to_feasible(programme: Programme, outputs: np.ndarray) -> tuple[Number, Number]:
    """The least factor on (w, b) that meets the hard constraints, and any violations left.

    A row with no upper bound on β must have r ≤ 0, and one with no lower bound r ≥ 0.
    """
    if programme.boxed:
        return 1, 0
    signs = programme.has_lower.astype(int) - programme.has_upper
    targets, outputs = signs * programme.targets, signs * outputs
    mendable = (outputs < targets) & (outputs > targets / _MAX_INFLATION) & (targets > 0)
    inflation = np.max(targets[mendable] / outputs[mendable], initial=1)
    return inflation, np.maximum(targets - inflation * outputs, 0)
