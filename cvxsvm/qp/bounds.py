"""The one certificate: by weak duality, any feasible β and any (w, biases) enclose the optimum.

In floats each bound is widened by an estimate of its rounding. In fractions it is exact.
"""

import math
from dataclasses import dataclass

import numpy as np

from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.gram import squared_spread
from cvxsvm.qp.spaces.protocol import Number

CERTIFIED = 1e-6

# A residual rounded to ε costs its bound times ε, which stretching w by a hair can avoid. That is
# not tried once the gap is below the second constant.
_STRETCHES = (1 + np.logspace(-15, -9, 7)).tolist()
_TIGHT = 1e-12
# Summing the terms of either value loses about this many roundings of their size.
_ROUNDINGS_IN_A_VALUE = 8
# A residual may face an infinite bound by this many of its roundings, which are then priced.
_ROUNDINGS_IN_A_BREACH = 64
# The square of a longer inflation could overflow.
_LONGEST_STRETCH = 10**100


@dataclass(frozen=True)
class Upper:
    """A feasible value, a bound that allows for its rounding, and the factor on (w, b) used."""

    value: Number
    bound: Number
    inflation: Number


def lower_bound(
    programme: Programme, beta: np.ndarray, point_roundoff: np.ndarray, unit: Number = 1
) -> Number:
    """tᵀβ − ½‖Σβφ‖² once β is made feasible, less the roundoff in Σβφ and that repair.

    The repair is priced at ``unit``, the size of a score.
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
    *,
    scores: np.ndarray,
    squared_norm: Number,
    beta: np.ndarray,
    roundoff: np.ndarray,
    lower: Number,
) -> Upper:
    """½‖w‖² + Σ bias·total + Σ max(lower·r, upper·r), given the scores and norm of w.

    ``beta`` is optimal. It prices the ``roundoff`` in the scores, as errors e there move the
    optimum by βᵀe. An inflation is a repair, so it counts against the bound too.
    """
    outputs, (least, most) = scores + programme.of_group(biases), programme.finite_bounds

    def value(inflation: Number) -> Number:
        residuals = programme.targets - inflation * outputs
        loss = np.where(residuals > 0, most, least) @ residuals
        return squared_norm * inflation**2 / 2 + inflation * (biases @ programme.totals) + loss

    inflation, breach = _stretched_to_feasible(programme, outputs)
    if not programme.boxed and np.any(
        breach > _ROUNDINGS_IN_A_BREACH * _rounding(programme, roundoff)
    ):
        return Upper(math.inf, math.inf, 1)
    best = value(inflation)
    if not programme.space.precision:
        return Upper(best, best + abs(best) * (inflation - 1), inflation)
    for trial in _STRETCHES if programme.boxed else []:
        if best - lower <= _TIGHT * abs(lower):
            break
        if (stretched := value(trial)) - lower < (best - lower) / 2:
            best, inflation = stretched, trial
    rounding = np.abs(beta) @ (roundoff + breach)
    rounding += _ROUNDINGS_IN_A_VALUE * programme.space.precision * abs(best)
    return Upper(
        float(best), float(best + rounding + abs(best) * (inflation - 1)), float(inflation)
    )


def enclosure(lower: float, upper: float) -> tuple[float, float]:
    """The two bounds in order. If they cross, each has a rounding error at least that large."""
    crossing = lower - upper
    return (upper - crossing, lower + crossing) if crossing > 0 else (lower, upper)


def relative_gap(lower: float, upper: float, scale: float = 0) -> float:
    """(upper − lower)/|upper|. An optimum of 0 has no relative gap, so it brings a scale."""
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
    """What errors in an optimum of 0 are measured against: the least that a unit of score costs.

    That is as a loss on a typical row, or as the ½‖w‖² that moves the longest row by so much.
    """
    unit, longest = programme.unit, programme.features.squared_lengths.max()
    if longest and len(programme.totals) == 2 and programme.features.coordinates is None:
        # A Gram matrix is not centred, and the ν-SVM's scores do not grow with its offset.
        shrink = max(squared_spread(programme.features) / longest, programme.space.precision)
        unit, longest = (min(shrink, 1) * size for size in (unit, longest))
    as_loss = unit * float(np.median(programme.upper - programme.lower))
    return min(as_loss, unit / (2 * longest) * unit) if longest else as_loss


def _stretched_to_feasible(programme: Programme, outputs: np.ndarray) -> tuple[Number, Number]:
    """The least factor that mends residuals facing an infinite bound, and what it leaves."""
    if programme.boxed:
        return 1, 0
    signs = (~programme.capped).astype(
        int
    ) - ~programme.floored  # so that outputs ≥ targets is asked
    targets, outputs = signs * programme.targets, signs * outputs
    mendable = (outputs < targets) & (outputs > targets / _LONGEST_STRETCH) & (targets > 0)
    inflation = np.max(targets[mendable] / outputs[mendable], initial=1)
    return inflation, np.maximum(targets - inflation * outputs, 0)


def _rounding(programme: Programme, roundoff: np.ndarray) -> Number:
    """The size of the rounding error in a residual, which shares that of its bias."""
    precision = programme.space.precision
    return precision and roundoff.max() + precision * np.abs(programme.targets).max()
