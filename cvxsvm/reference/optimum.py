"""The reference optimum: a start, the active-set finish, and the certificate."""

import math
from dataclasses import dataclass
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np
from threadpoolctl import ThreadpoolController

from cvxsvm.errors import NotSeparableError, SolveError
from cvxsvm.features.filter_bank import FilterBank
from cvxsvm.features.rank import EPS
from cvxsvm.reference.active_set import Unbounded, Vertex, finish
from cvxsvm.reference.certificate import (
    CERTIFIED,
    lower_bound,
    relative_gap,
    upper_bound,
    worst_error,
)
from cvxsvm.reference.instance import Frame, Instance
from cvxsvm.reference.starts import starts
from cvxsvm.reference.witness import exact_refusal, refusal
from cvxsvm.solution import Solution, warn_inaccurate
from cvxsvm.svm import SVM, require_svm
from cvxsvm.validation import frozen

TARGET = 1e-9

# Up to this many entries, exact arithmetic is quick enough to be used unasked.
_QUICK_IN_FRACTIONS = 50_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Optimum:
    """A point of an instance, with bounds on the optimal value.

    The biases are the instance's. ``blur`` is the size of the rounding error in Σαyφ, and ``pins``
    counts the rows whose margin conditions correct it.
    """

    alpha: np.ndarray
    point: np.ndarray
    biases: tuple[float, float]
    value: float
    lower: float
    upper: float
    solver: str
    z: np.ndarray | None = None
    blur: float = 0.0
    pins: int = 0
    pivots: int = 0

    @property
    def gap(self) -> float:
        return relative_gap(self.lower, self.upper)


@dataclass(frozen=True, eq=False)
class Reference:
    """What every judgement of one SVM starts from."""

    frame: Frame
    best: Optimum


_SOLVED: WeakKeyDictionary[SVM, Reference] = WeakKeyDictionary()
_thread_pools = cache(ThreadpoolController)


def optimum(svm: SVM) -> Solution:
    """The reference optimum of ``svm``, found without CVXPY, with a duality gap ≤ 1e-9.

    If neither float64 nor exact arithmetic reaches that gap, an ``InaccurateWarning`` says so.
    One is also issued if rounding may show in w and z.

    Raises:
        NotSeparableError: If C = ∞ and no plane separates the classes.
    """
    return reported(svm, reference(svm))


def reference(svm: SVM) -> Reference:
    """The solved SVM. An SVM is immutable, so each is solved once."""
    if require_svm(svm) not in _SOLVED:
        _SOLVED[svm] = solve_frame(svm, Frame.of(svm))
    return _SOLVED[svm]


def solve_frame(svm: SVM, frame: Frame, warm: np.ndarray | None = None) -> Reference:
    """The optimum in float64, finished in fractions where float64 falls short."""
    try:
        best = solve_instance(frame.instance, warm)
    except Unbounded as unbounded:
        error = refusal(svm, frame, unbounded.ray)
        if isinstance(error, NotSeparableError) or not _fits_fractions(svm):
            raise error from None
        best = None
    short_of_digits = best is None or best.gap > TARGET or _blur_of_z(svm, best) > 1e-7
    if short_of_digits and _fits_fractions(svm):
        best = _in_fractions(svm, frame, best)
    if best is None:
        raise SolveError("The active set did not settle. Standardise the features, or lower C.")
    return Reference(frame, best)


def solve_instance(instance: Instance, warm: np.ndarray | None = None) -> Optimum | None:
    """The best that float64 gives, trying each start until the gap is on target."""
    best = None
    # On all but large matrices, the BLAS threads of NumPy and SciPy only get in each other's way.
    threads = 1 if min(len(instance.y), instance.space.dimension) <= 2500 else None
    with _thread_pools().limit(limits=threads, user_api="blas"), np.errstate(all="ignore"):
        for guess, max_pivots in starts(instance, warm):
            vertex = finish(instance, np.nan_to_num(guess), max_pivots)
            found = vertex and _bounded(instance, vertex)
            if found and math.isfinite(found.value) and not (best and best.gap <= found.gap):
                best = found
            if best and best.gap <= TARGET:
                break
    return best


def reported(svm: SVM, solved: Reference) -> Solution:
    """The reference's own ``Solution``, with a warning if it missed its target."""
    if solved.best.gap > TARGET:
        warn_inaccurate(
            f"The optimum has a duality gap of {solved.best.gap:.1e}, as float64 has run out of "
            "digits. Standardise the features, or lower C."
        )
    elif _blur_of_z(svm, solved.best) > 1e-4:
        warn_inaccurate(
            "The objective is certified, but C is so large for these features that rounding may "
            "show in w and z. Standardise the features, or lower C."
        )
    return as_solution(svm, solved.frame, solved.best)


def as_solution(svm: SVM, frame: Frame, answer: Optimum) -> Solution:
    """An answer in the user's rows and units."""
    alpha, n = answer.alpha, len(svm.y)
    codes = frame.spread((alpha > 0).astype(np.int8) + (alpha >= frame.instance.cost), n)
    low, high = (float(end - frame.origin @ answer.point) for end in answer.biases)
    norm = math.sqrt(frame.instance.space.squared_norm(answer.point))
    return Solution(
        objective=float(answer.value),
        b=(low + high) / 2,
        b_interval=(low, high),
        alpha=frozen(frame.spread(alpha, n)),
        kinds=frozen(np.array(["none", "free", "bound"])[codes]),
        margin=1 / norm if norm else math.inf,
        gap=float(answer.gap),
        certified=bool(worst_error(answer.value, answer.lower, answer.upper) <= CERTIFIED),
        solver=answer.solver,
        _model=frame.model(svm, answer.point, sum(answer.biases) / 2, answer.z),
        _classes=svm.classes,
        _pivots=answer.pivots,
        _n_inputs=svm.X.shape[1],
        _has_kernel=svm.kernel is not None,
    )


def _bounded(instance: Instance, vertex: Vertex) -> Optimum:
    space, alpha, point = instance.space, vertex.alpha, vertex.point
    scores, squared_norm = space.scores(point), space.squared_norm(point)
    if squared_norm <= 16 * space.blur(alpha) and np.abs(scores).max() < 1e-12:
        point, scores, squared_norm = np.zeros_like(point), np.zeros_like(scores), 0.0  # noise
    low, high = instance.best_biases(scores)
    b = (low + high) / 2
    if np.any((alpha > 0) & (alpha < instance.cost)):  # a free row pins b
        low = high = b
    lower = lower_bound(instance, alpha)
    primal = upper_bound(instance, point, squared_norm, instance.y * (scores + b), lower)
    longest = math.sqrt(space.squared_lengths[alpha > 0].max(initial=0))
    t = primal.stretch
    return Optimum(
        alpha=np.abs(alpha),
        point=t * point,
        biases=(t * low, t * high),
        value=primal.value,
        lower=lower,
        upper=primal.bound,
        solver="active set",
        blur=EPS * float(np.linalg.norm(alpha)) * longest,
        pins=len(vertex.pins),
        pivots=vertex.pivots,
    )


def _blur_of_z(svm: SVM, best: Optimum) -> float:
    """The relative rounding error of z, which a loss far larger than ‖w‖² hides from the gap."""
    unknowns = min(svm._map.shape) + (1 if svm.bias else 0)
    if not svm._linear or best.pins >= unknowns or not best.point.any():
        return 0.0
    gain = np.linalg.norm(svm.A) if isinstance(svm.A, np.ndarray) else 1
    size = np.linalg.norm(
        best.point if isinstance(svm.A, FilterBank) else svm._map.to_z(best.point)
    )
    return float(best.blur * gain / size) if size else 0.0


def _fits_fractions(svm: SVM) -> bool:
    return svm._linear and not isinstance(svm.A, FilterBank) and svm._entries <= _QUICK_IN_FRACTIONS


def _in_fractions(svm: SVM, frame: Frame, rough: Optimum | None) -> Optimum:
    """The exact optimum, rounded once."""
    from cvxsvm.reference import rational

    guess = rough.alpha if rough else np.zeros(len(frame.rows))
    try:
        proof = rational.prove(svm, guess, rational.as_stored)
    except Unbounded as unbounded:
        raise exact_refusal(svm, unbounded.ray) from None
    point, value = proof.point.astype(float), float(proof.objective)
    low, high = (float(end) + frame.origin @ point for end in proof.b_interval)
    alpha = proof.alpha.astype(float)
    alpha = np.where(alpha >= frame.instance.cost * (1 - 1e-15), frame.instance.cost, alpha)
    return Optimum(
        alpha=alpha,
        point=point,
        biases=(low, high),
        value=value,
        lower=value,
        upper=value,
        solver="exact arithmetic",
        z=proof.z.astype(float),
    )
