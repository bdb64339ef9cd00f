"""The one certificate: by weak duality, any feasible β and any (w, biases) enclose the optimum.

In floats each bound is widened by an estimate of its rounding. In fractions it is exact.
"""

import math
from dataclasses import dataclass

import numpy as np

from cvxsvm.qp.programme import Programme
from cvxsvm.spaces.protocol import Number

CERTIFIED = 1e-6

# A residual rounded to ε costs its bound times ε, which stretching w by a hair can avoid. That is
# not tried once the gap is below the second constant.
_STRETCHES = (1 + np.logspace(-15, -9, 7)).tolist()
_TIGHT = 1e-12
# Summing the terms of either value loses about this many roundings of their size.
_ROUNDINGS_IN_A_VALUE = 8


@dataclass(frozen=True)
class Upper:
    """A feasible value, a bound that allows for its rounding, and the factor on (w, b) used."""

    value: Number
    bound: Number
    stretch: Number


def lower_bound(programme: Programme, beta: np.ndarray) -> Number:
    """tᵀβ − ½‖Σβφ‖² once β is made feasible, less the size of that repair."""
    space, feasible = programme.space, programme.feasible(beta)
    value = programme.targets @ feasible - space.squared_norm(space.combine(feasible)) / 2
    return value - np.abs(beta - feasible).sum() - space.norm_noise(feasible)


def upper_bound(
    programme: Programme,
    biases: np.ndarray,
    *,
    scores: np.ndarray,
    squared_norm: Number,
    rounding: Number,
    lower: Number,
) -> Upper:
    """½‖w‖² + Σ bias·total + Σ max(lower·r, upper·r), given the scores and norm of w.

    Errors e in the scores move the optimum by βᵀe, and ``rounding`` is the size of that. A stretch
    is a repair, so it counts against the bound too.
    """
    outputs, (least, most) = scores + programme.of_group(biases), programme.finite_bounds

    def value(stretch: Number) -> Number:
        residuals = programme.targets - stretch * outputs
        loss = np.where(residuals > 0, most, least) @ residuals
        return squared_norm * stretch**2 / 2 + stretch * (biases @ programme.totals) + loss

    stretch = _stretch_to_feasible(programme, outputs)
    if stretch is None:
        return Upper(math.inf, math.inf, 1)
    best = value(stretch)
    if not programme.space.precision:
        return Upper(best, best + abs(best) * (stretch - 1), stretch)
    for trial in _STRETCHES if programme.boxed else []:
        if best - lower <= _TIGHT * abs(lower):
            break
        if (stretched := value(trial)) - lower < (best - lower) / 2:
            best, stretch = stretched, trial
    rounding += _ROUNDINGS_IN_A_VALUE * programme.space.precision * abs(best)
    return Upper(float(best), float(best + rounding + abs(best) * (stretch - 1)), float(stretch))


def enclosure(lower: float, upper: float) -> tuple[float, float]:
    """The two bounds in order. If they cross, each has a rounding error at least that large."""
    crossing = lower - upper
    return (upper - crossing, lower + crossing) if crossing > 0 else (lower, upper)


def relative_gap(lower: float, upper: float) -> float:
    """(upper − lower)/|upper|."""
    if lower == upper == 0:
        return 0.0
    return (
        (upper - lower) / abs(upper) if 0 < abs(upper) < math.inf and lower <= upper else math.inf
    )


def worst_error(value: float, lower: float, upper: float) -> float:
    """The larger of the gap and of the value's relative error, wherever the optimum may lie."""
    if value == lower == upper:
        return 0.0
    if not (math.isfinite(value + lower + upper) and (0 < lower <= upper or lower <= upper < 0)):
        return math.inf
    return (max(upper, value) - min(lower, value)) / min(abs(lower), abs(upper))


def _stretch_to_feasible(programme: Programme, outputs: np.ndarray) -> Number | None:
    """The least factor that leaves no residual facing an infinite bound, if there is one."""
    if programme.boxed:
        return 1
    # Signed so that each such row needs output ≥ target.
    signs = (~programme.capped).astype(int) - ~programme.floored
    targets, outputs = signs * programme.targets, signs * outputs
    short = outputs < targets
    if not short.any():
        return 1
    if np.any(outputs[short] <= 0):
        return None
    stretch = np.max(targets[short] / outputs[short])
    broken = (targets <= 0) & (stretch * outputs < targets)
    return None if broken.any() or stretch > 10**100 else stretch
