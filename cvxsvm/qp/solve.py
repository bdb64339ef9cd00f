"""From a programme to its answer: a warm start, the polish, and the certificate."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cvxsvm._base import process, progress
from cvxsvm._base.errors import SolveError
from cvxsvm.qp.active_set import Vertex, polish
from cvxsvm.qp.bounds import enclosure, lower_bound, relative_gap, upper_bound
from cvxsvm.qp.error_estimate import MAX_SILENT_ERROR, ErrorEstimate, estimate_error
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.spaces.protocol import Number
from cvxsvm.qp.warm_starts.plans import pivot_allowance, warm_starts

# The relative gap that the reference aims at: a thousandth of what it asks of others.
TARGET = 1e-9
# w is set to zero only if no score reaches this fraction of the largest target.
_MAX_ZERO_SCORE = 1e-12
# Roundoff may explain a ‖w‖² or a gap of up to this many times its estimate.
_MAX_ROUNDINGS = 16

_QUADRATIC = ("squared_norm", "value", "lower", "upper")


@dataclass(frozen=True, eq=False, kw_only=True)
class PrimalDual:
    """A feasible β and a point, with bounds on the optimal value.

    ``biases`` has the least and the greatest best bias for each group, a row each. ``scale`` is
    what the gap is measured against, if the optimum is 0 and these bounds are not.
    """

    beta: np.ndarray
    point: np.ndarray
    squared_norm: Number
    biases: np.ndarray
    value: Number
    lower: Number
    upper: Number
    error_estimate: ErrorEstimate = ErrorEstimate()
    pivots: int = 0
    scale: float = 0.0

    @property
    def gap(self) -> float:
        return relative_gap(self.lower, self.upper, self.scale)

    def times(self, unit: float) -> "PrimalDual":
        """The answer to a programme, given that to the same one ``in_units``."""
        linear = {name: getattr(self, name) * unit for name in ("beta", "point", "biases")}
        quadratic = {name: getattr(self, name) * unit * unit for name in _QUADRATIC}
        error = replace(self.error_estimate, point=self.error_estimate.point * unit)
        return replace(self, **linear, **quadratic, error_estimate=error)


def solve(programme: Programme, warm: np.ndarray | None = None) -> PrimalDual | None:
    """The best that float64 gives, trying each warm start until the gap is on target.

    Raises:
        Unbounded: If the objective seems to have no maximum.
    """
    unit = 2.0 ** round(math.log2(programme.unit))  # a power of two, so that nothing is rounded
    if unit != 1:  # the warm starts expect scores of about the size 1
        programme, warm = programme.in_units(unit), None if warm is None else warm / unit
    with process.one_blas_thread(), np.errstate(all="ignore"), progress.working("Solving"):
        answer = _from_each_start(programme, warm)
    return answer.times(unit) if answer and unit != 1 else answer


def _from_each_start(programme: Programme, warm: np.ndarray | None) -> PrimalDual | None:
    if _zero_is_optimal(programme):  # a tiny β would have an infinite relative gap
        return _certified(programme, _as_given(programme, programme.near_bound))
    best, is_at_roundoff = None, False
    for guess, max_pivots in warm_starts(programme, warm):
        guess = np.nan_to_num(guess)
        vertex = polish(programme, guess, max_pivots) if max_pivots else _as_given(programme, guess)
        if vertex and math.isfinite((found := _certified(programme, vertex)).value):
            on_target = found.gap <= TARGET
            if on_target and (max_pivots or found.error_estimate.scores <= MAX_SILENT_ERROR):
                return found
            if best is None or found.gap < best.gap:
                best = found
                is_at_roundoff = on_target or _roundoff_exceeds_target(programme, vertex, found)
        if is_at_roundoff and max_pivots:  # a polish has been tried, and no other would do better
            break
    return best


def _roundoff_exceeds_target(programme: Programme, vertex: Vertex, answer: PrimalDual) -> bool:
    """Whether the roundoff in the scores alone may keep the gap above its target."""
    if not programme.boxed:  # the next warm start may yet find a ray
        return False
    prices = np.abs(vertex.beta)
    if vertex.basis:  # a residual that should be 0 is charged at the bound
        prices[vertex.basis.rows] = (programme.upper - programme.lower)[vertex.basis.rows]
    roundoff = _MAX_ROUNDINGS * prices @ programme.space.score_roundoff(vertex.point)
    return bool(roundoff >= TARGET * max(abs(answer.lower), abs(answer.upper)))


def prove(programme: Programme, guess: np.ndarray) -> PrimalDual:
    """The optimum of a programme in fractions, whose two bounds are equal.

    Raises:
        Unbounded: If the objective has no maximum.
    """
    with progress.working("Proving in fractions"):
        vertex = polish(programme, guess, pivot_allowance(programme))
    if vertex is None:
        raise SolveError("The exact active set ran out of pivots. Use optimum.")
    answer = _certified(programme, vertex)  # which trusts nothing of the active set
    if answer.lower != answer.upper:
        raise SolveError("The exact primal and dual values differ, so nothing is proven.")
    return answer


def _zero_is_optimal(programme: Programme) -> bool:
    """Whether β = 0 is optimal, as some bias leaves no KKT violation there."""
    if len(programme.totals) != 1 or programme.totals.any() or programme.near_bound.any():
        return False
    targets, up = programme.targets, programme.signs > 0
    return targets[up].max(initial=-math.inf) <= targets[~up].min(initial=math.inf)


def _as_given(programme: Programme, guess: np.ndarray) -> Vertex:
    beta = programme.feasible(guess)
    return Vertex(beta, programme.space.combine(beta), None, 0)


def _certified(programme: Programme, vertex: Vertex) -> PrimalDual:
    space, beta, point = programme.space, vertex.beta, vertex.point
    if space.precision and not programme.targets.any() and space.vanishes(beta):
        # With no targets, w = 0 has the value 0, and so has a feasible β with Σβφ = 0.
        biases = np.zeros((len(programme.totals), 2))
        zeros: Any = dict.fromkeys(_QUADRATIC, 0.0)
        point = np.zeros_like(point)
        return PrimalDual(beta=beta, point=point, biases=biases, pivots=vertex.pivots, **zeros)
    scores, squared_norm = space.scores(point), space.squared_norm(point)
    if space.precision and _is_roundoff(programme, beta, scores, squared_norm):
        point, scores, squared_norm = np.zeros_like(point), np.zeros_like(scores), 0.0
    intervals = programme.best_biases(scores)
    biases = midpoints(intervals)
    roundoff, in_point = space.score_roundoff(point), space.point_roundoff(beta)
    lower = lower_bound(programme, beta, in_point)
    upper = upper_bound(programme, biases, scores, squared_norm, beta, roundoff, lower)
    low, high = enclosure(float(lower), upper.bound) if space.precision else (lower, upper.bound)
    error = estimate_error(programme, vertex, scores, biases, (roundoff, in_point), high - low)
    return PrimalDual(
        beta=beta,
        point=upper.inflation * point,
        squared_norm=upper.inflation**2 * squared_norm,
        biases=upper.inflation * intervals,
        value=upper.value,
        lower=low,
        upper=high,
        error_estimate=error,
        pivots=vertex.pivots,
    )


def _is_roundoff(programme: Programme, beta: np.ndarray, scores: np.ndarray, square: float) -> bool:
    """Whether w = Σβφ, with these scores and this squared norm, is 0 but for roundoff."""
    space = programme.space
    if not np.abs(scores).max() < _MAX_ZERO_SCORE * np.abs(programme.targets).max():
        return False
    if square <= _MAX_ROUNDINGS * space.norm_roundoff(beta):
        return True
    # A long sum can exceed that estimate, so also test each coordinate.
    return space.coordinates is not None and space.vanishes(beta)
