"""From a programme to its answer: a start, the active set, and the certificate."""

import math
from dataclasses import dataclass, replace

import numpy as np

from cvxsvm._base import process, progress
from cvxsvm._base.errors import SolveError
from cvxsvm.qp.active_set import Vertex, polish
from cvxsvm.qp.bounds import enclosure, lower_bound, relative_gap, upper_bound
from cvxsvm.qp.error_estimate import ErrorEstimate, estimate_error
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.spaces.protocol import Number, Space
from cvxsvm.qp.warm_starts import pivot_allowance, warm_starts

TARGET = 1e-9

# A w is taken as zero if it is within this many times its roundoff, and its scores are tiny.
_NOISE_FACTOR, _NO_SCORE = 16, 1e-12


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
        values = ("squared_norm", "value", "lower", "upper")
        quadratic = {name: getattr(self, name) * unit * unit for name in values}
        doubted = replace(self.error_estimate, point=self.error_estimate.point * unit)
        return replace(self, **linear, **quadratic, error_estimate=doubted)


def solve(programme: Programme, warm: np.ndarray | None = None) -> PrimalDual | None:
    """The best that float64 gives, trying each start until the gap is on target.

    Raises:
        Unbounded: If the objective seems to have no maximum.
    """
    unit = 2.0 ** round(math.log2(programme.unit))  # a power of two, so that nothing is rounded
    if unit == 1:
        return _solve(programme, warm)
    answer = _solve(programme.in_units(unit), None if warm is None else warm / unit)
    return answer and answer.times(unit)


def _solve(programme: Programme, warm: np.ndarray | None) -> PrimalDual | None:
    """``solve``, with scores of about the size 1, as the starts expect."""
    with process.one_blas_thread(), np.errstate(all="ignore"), progress.working("Solving"):
        return _from_each_start(programme, warm)


def _from_each_start(programme: Programme, warm: np.ndarray | None) -> PrimalDual | None:
    if _rests_at_zero(programme):  # an optimum of 0 leaves no room for a β that is merely small
        return _certified(programme, _as_given(programme, programme.near_bound))
    best = None
    for guess, max_pivots in warm_starts(programme, warm):
        guess = np.nan_to_num(guess)
        vertex = polish(programme, guess, max_pivots) if max_pivots else _as_given(programme, guess)
        found = vertex and _certified(programme, vertex)
        if found and math.isfinite(found.value) and not (best and best.gap <= found.gap):
            best = found
        if best and best.gap <= TARGET:
            break
    return best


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


def _rests_at_zero(programme: Programme) -> bool:
    """Whether β = 0 is optimal, as one bias leaves no residual that would move a row."""
    if len(programme.totals) != 1 or programme.totals.any() or programme.near_bound.any():
        return False
    targets, rises = programme.targets, programme.rises
    return targets[rises].max(initial=-math.inf) <= targets[~rises].min(initial=math.inf)


def _as_given(programme: Programme, guess: np.ndarray) -> Vertex:
    beta = programme.feasible(guess)
    return Vertex(beta, programme.space.combine(beta), None, 0)


def _certified(programme: Programme, vertex: Vertex) -> PrimalDual:
    space, beta, point = programme.space, vertex.beta, vertex.point
    if space.precision and not programme.targets.any() and space.vanishes(beta):
        return _zero(programme, vertex)
    scores, squared_norm = space.scores(point), space.squared_norm(point)
    faint = space.precision and np.abs(scores).max() < _NO_SCORE * np.abs(programme.targets).max()
    if faint and _cancels(space, beta, squared_norm):
        point, scores, squared_norm = np.zeros_like(point), np.zeros_like(scores), 0.0
    intervals = programme.best_biases(scores)
    biases = midpoints(intervals)
    roundoff, point_roundoff = space.score_roundoff(point), space.point_roundoff(beta)
    lower = lower_bound(programme, beta, point_roundoff)
    upper = upper_bound(
        programme,
        biases,
        scores=scores,
        squared_norm=squared_norm,
        beta=beta,
        roundoff=roundoff,
        lower=lower,
    )
    bounds = enclosure(float(lower), upper.bound) if space.precision else (lower, upper.bound)
    return PrimalDual(
        beta=beta,
        point=upper.inflation * point,
        squared_norm=upper.inflation**2 * squared_norm,
        biases=upper.inflation * intervals,
        value=upper.value,
        lower=bounds[0],
        upper=bounds[1],
        error_estimate=estimate_error(
            programme, vertex, scores, biases, (roundoff, point_roundoff), bounds[1] - bounds[0]
        ),
        pivots=vertex.pivots,
    )


def _cancels(space: Space, beta: np.ndarray, squared_norm: float) -> bool:
    """Whether w is only rounding. In a long sum that can pass its estimate, so ask twice."""
    if squared_norm <= _NOISE_FACTOR * space.norm_roundoff(beta):
        return True
    return space.coordinates is not None and space.vanishes(beta)


def _zero(programme: Programme, vertex: Vertex) -> PrimalDual:
    """With no targets, w = 0 has the value 0, and so has a feasible β with Σβφ = 0."""
    return PrimalDual(
        beta=vertex.beta,
        point=np.zeros_like(vertex.point),
        squared_norm=0.0,
        biases=np.zeros((len(programme.totals), 2)),
        value=0.0,
        lower=0.0,
        upper=0.0,
        pivots=vertex.pivots,
    )
