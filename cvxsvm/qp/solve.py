"""From a programme to its answer: a start, the active set, and the certificate."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from cvxsvm import process, progress, waiting
from cvxsvm.errors import SolveError
from cvxsvm.qp.active_set import Vertex, finish
from cvxsvm.qp.bounds import enclosure, lower_bound, relative_gap, upper_bound
from cvxsvm.qp.doubt import Doubt, doubt
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.starts import pivot_allowance, starts
from cvxsvm.spaces.protocol import Number

TARGET = 1e-9

# With this many features, a step on a large table takes as long as one on a Gram matrix.
_WIDE = 400
# A w is taken as zero if it is within this many times its noise, and no score reaches the second.
_NOISE_FACTOR, _NO_SCORE = 16, 1e-12


@dataclass(frozen=True, eq=False, kw_only=True)
class Answer:
    """A feasible β and a point, with bounds on the optimal value.

    ``biases`` has the least and the greatest best bias for each group, a row each.
    """

    beta: np.ndarray
    point: np.ndarray
    squared_norm: Number
    biases: np.ndarray
    value: Number
    lower: Number
    upper: Number
    doubt: Doubt = Doubt()
    pivots: int = 0

    @property
    def gap(self) -> float:
        return relative_gap(self.lower, self.upper)


def solve(programme: Programme, warm: np.ndarray | None = None) -> Answer | None:
    """The best that float64 gives, trying each start until the gap is on target.

    Raises:
        Unbounded: If the objective seems to have no maximum.
    """
    n, F = len(programme), programme.space.coordinates
    # A tall, narrow table has no long call for Ctrl-C to wait on, and is quicker on this thread.
    entries = n * n if F is None else math.prod(F.shape) * min(1, min(F.shape) / _WIDE) ** 3
    with process.one_blas_thread(), np.errstate(all="ignore"):
        work = partial(_from_each_start, programme, warm)
        return waiting.in_thread("Solving", work, large=entries > waiting.LARGE)


def _from_each_start(programme: Programme, warm: np.ndarray | None) -> Answer | None:
    best = None
    for guess, max_pivots in starts(programme, warm):
        guess = np.nan_to_num(guess)
        vertex = finish(programme, guess, max_pivots) if max_pivots else _as_given(programme, guess)
        found = vertex and _certified(programme, vertex)
        if found and math.isfinite(found.value) and not (best and best.gap <= found.gap):
            best = found
        if best and best.gap <= TARGET:
            break
    return best


def prove(programme: Programme, guess: np.ndarray) -> Answer:
    """The optimum of a programme in fractions, whose two bounds are equal.

    Raises:
        Unbounded: If the objective has no maximum.
    """
    with progress.working("Proving in fractions"):
        vertex = finish(programme, guess, pivot_allowance(programme))
    if vertex is None:
        raise SolveError("The exact active set ran out of pivots. Use optimum.")
    answer = _certified(programme, vertex)  # which trusts nothing of the active set
    if answer.lower != answer.upper:
        raise SolveError("The exact primal and dual values differ, so nothing is proven.")
    return answer


def _as_given(programme: Programme, guess: np.ndarray) -> Vertex:
    beta = programme.feasible(guess)
    return Vertex(beta, programme.space.combine(beta), None, 0)


def _certified(programme: Programme, vertex: Vertex) -> Answer:
    space, beta, point = programme.space, vertex.beta, vertex.point
    scores, squared_norm = space.scores(point), space.squared_norm(point)
    if space.precision and squared_norm <= _NOISE_FACTOR * space.norm_noise(beta):
        scale = np.abs(programme.targets).max() or 1
        if np.abs(scores).max() < _NO_SCORE * scale:
            point, scores, squared_norm = np.zeros_like(point), np.zeros_like(scores), 0.0
    intervals = programme.best_biases(scores)
    biases, pinned = midpoints(intervals), (programme.members & programme.is_free(beta)).any(axis=1)
    intervals[pinned] = biases[pinned, None]  # a free row leaves no room, whatever rounding says
    noise, point_noise = space.score_noise(point), space.point_noise(beta)
    lower = lower_bound(programme, beta, point_noise)
    upper = upper_bound(
        programme,
        biases,
        scores=scores,
        squared_norm=squared_norm,
        beta=beta,
        noise=noise,
        lower=lower,
    )
    outputs = scores + programme.of_group(biases)
    bounds = enclosure(float(lower), upper.bound) if space.precision else (lower, upper.bound)
    return Answer(
        beta=beta,
        point=upper.stretch * point,
        squared_norm=upper.stretch**2 * squared_norm,
        biases=upper.stretch * intervals,
        value=upper.value,
        lower=bounds[0],
        upper=bounds[1],
        doubt=doubt(programme, vertex, outputs, (noise, point_noise), bounds[1] - bounds[0]),
        pivots=vertex.pivots,
    )
