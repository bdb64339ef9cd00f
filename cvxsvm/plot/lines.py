"""What ``boundary`` is asked to draw: the optimum, another solution, or anyone's (w, b)."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cvxsvm._base.errors import InputError, NotApplicableError, NotSeparableError
from cvxsvm._base.validation import as_vector
from cvxsvm.kernels.rank import negligible
from cvxsvm.models import SVR, NuSVM, OneClass, base
from cvxsvm.models.base import Model
from cvxsvm.models.solution import Plane, Solution
from cvxsvm.plot import samples, style
from cvxsvm.plot.words import Words, optimum_name, words_of
from cvxsvm.qp import ridge
from cvxsvm.qp.bounds import CERTIFIED
from cvxsvm.qp.programme import midpoints
from cvxsvm.reference.answers import certify
from cvxsvm.reference.canonical import biases_for, canonicalise, middle_b
from cvxsvm.reference.certificate import NEAR
from cvxsvm.reference.exact import ExactSolution
from cvxsvm.reference.optimum import optimum, reference
from cvxsvm.reference.report import KINDS

# As a share of a score's usual size, a difference this small is only a solver's rounding.
NEGLIGIBLE = 1e-6


@dataclass(frozen=True, kw_only=True)
class Line:
    """A score f, straight or not, and what may be said of it.

    Attributes:
        name: What tells it from others in a legend.
        z: The weights on the inputs, or None with a kernel.
        reach: How far the margins are from it, in scores: 1, ρ, the tube's ε, or 0 for one class.
        rounding: The largest difference in f that is not worth drawing.
        margin: ρ/‖w‖ among the features, if it is known.
        shifts: What the least and the greatest of the best biases would add to f.
        kinds: The kind of each kept row, if they are to be marked.
        alpha: The α of each kept row. Only the optimum has them.
        remark: Why w = 0, if the optimum is 0.
    """

    name: str
    words: Words
    score: Callable[[np.ndarray], np.ndarray]
    z: np.ndarray | None
    reach: float
    rounding: float
    margin: float | None = None
    shifts: tuple[float, float] = (0, 0)
    kinds: np.ndarray | None = None
    alpha: np.ndarray | None = None
    remark: str = ""

    @property
    def optimal(self) -> bool:
        return self.alpha is not None


def misses(svm: Model, line: Line) -> tuple[np.ndarray, np.ndarray]:
    """Each kept row's slack, which is negative beyond its margin, and the way that f misses."""
    f, rows = line.score(samples.kept_X(svm)), base.kept_rows(svm)
    if isinstance(svm, SVR):
        return np.abs(svm.y[rows] - f) - line.reach, np.sign(svm.y[rows] - f)
    return line.reach - base.signs(svm)[rows] * f, base.signs(svm)[rows]


def of_optimum(svm: Model, best: Solution) -> Line:
    rows, (low, high) = base.kept_rows(svm), best.b_interval
    words, unit = words_of(svm), reference(svm).unit
    vanishes = reference(svm).best.value == reference(svm).best.gap == 0
    if isinstance(svm, OneClass) and not vanishes:  # far from 0, ρ dwarfs the differences in f
        unit = np.clip(np.ptp(best.decision_function(samples.kept_X(svm))), NEAR * unit, unit)
    return Line(
        name=optimum_name(svm),
        words=words,
        score=best.decision_function,
        z=best.z if svm.kernel is None else None,
        reach=_reach(svm, best.rho),
        rounding=NEGLIGIBLE * unit,
        margin=best.margin,
        shifts=(low - best.b, high - best.b),
        kinds=best.kinds[rows],
        alpha=best._alpha[rows],
        remark=f"w = 0: {words.at_zero}" if vanishes else "",
    )


def of_solution(svm: Model, given: Solution | ExactSolution | None) -> Line:
    """A solution that is not this problem's optimum has its kinds from its own margins."""
    solution = samples.solved(svm, given)
    if isinstance(given, ExactSolution):
        return _with_alpha(svm, of_optimum(svm, solution), given)
    if solution.certified and (given is None or _solves(svm, solution)):
        return of_optimum(svm, solution)
    name = "another problem's optimum" if solution.certified else f"{solution.solver}, uncertified"
    z = solution.z if isinstance(solution._model, Plane) and svm.kernel is None else None
    line = _bare(svm, name, solution.decision_function, z, solution.rho)
    slack = misses(svm, line)[0] / (line.rounding / NEGLIGIBLE)
    return replace(line, kinds=KINDS[(slack >= -NEAR).astype(int) + (slack > NEAR)])


def of_weights(svm: Model, w: Any, z: Any, b: Any) -> Line:
    """f(x) = zᵀx + b as given. It has kinds and α only if ``certify`` passes it."""
    if svm.kernel is not None:
        raise NotApplicableError("With a kernel there is no w or z. Give a solution to draw.")
    X, (slope, norm, symbol, written) = samples.kept_X(svm), _slope(svm, w, z)
    bias, rho = _completed(svm, X @ slope, None if b is None else float(as_vector(b, "b", 1)[0]))
    digits = _digits(X, slope)
    name = f"{symbol} = {style.vector(written, digits)}, b = {style.number(bias, digits)}"
    line = _bare(svm, name, lambda P: P @ slope + bias, slope, rho)
    try:
        optimal = bool(certify(svm, w=w, z=z, b=b))
    except NotSeparableError:
        optimal = False
    if not optimal:
        return replace(line, margin=rho / norm if norm else None)
    best = of_optimum(svm, optimum(svm))
    apart = float(np.mean(best.score(X) - line.score(X)))  # b may be any of the best
    shifts = (best.shifts[0] + apart, best.shifts[1] + apart)
    best = replace(best, name=line.name, score=line.score, z=slope, reach=line.reach)
    return replace(best, shifts=shifts if np.ptp(best.shifts) else (0, 0))


def _bare(
    svm: Model,
    name: str,
    score: Callable[[np.ndarray], np.ndarray],
    z: np.ndarray | None,
    rho: float,
) -> Line:
    """A line that claims nothing. However small its scores are, they may be meant."""
    reach, spread = _reach(svm, rho), np.ptp(score(samples.kept_X(svm)))
    unit = min(filter(None, [abs(reach), spread]), default=1)
    return Line(
        name=name, words=words_of(svm), score=score, z=z, reach=reach, rounding=NEGLIGIBLE * unit
    )


def _reach(svm: Model, rho: float) -> float:
    if isinstance(svm, SVR):
        return svm.epsilon
    return rho if isinstance(svm, NuSVM) else 0 if isinstance(svm, OneClass) else 1


def _with_alpha(svm: Model, line: Line, proven: ExactSolution) -> Line:
    """The optimal w and b are the reference's, but α need not be."""
    alpha = np.array(proven.alpha)[base.kept_rows(svm)]
    programme = reference(svm).canonical.programme
    size, cap = np.abs(alpha.astype(float)), (programme.upper - programme.lower)[: len(alpha)]
    bound = size >= cap - negligible(size, 0)
    return replace(line, alpha=alpha, kinds=KINDS[(size > 0) * (1 + bound)])


def _solves(svm: Model, solution: Solution) -> bool:
    """Whether a certified solution is that of this problem."""
    try:
        best, solved = optimum(svm), reference(svm)
    except NotSeparableError:
        return False
    ours, theirs = (found.decision_function(samples.kept_X(svm)) for found in (best, solution))
    close = 2 * CERTIFIED * (abs(best.objective) or solved.size)
    same_value = math.isclose(best.objective, solution.objective, abs_tol=close)
    return same_value and np.allclose(ours, theirs, rtol=2 * NEAR, atol=2 * NEAR * solved.unit)


def _completed(svm: Model, scores: np.ndarray, b: float | None) -> tuple[float, float]:
    """b and ρ, each the best for these scores unless it is given. This needs no optimum."""
    canonical = canonicalise(svm)
    programme, scores = canonical.programme, np.tile(scores, svm._COPIES)
    if b is None:
        biases = ridge.best_biases(programme, scores)
        rho = float(programme.threshold(midpoints(biases)))
        return float(middle_b(biases)) + canonical.level, rho
    if isinstance(svm, NuSVM):
        return b, float(programme.threshold(biases_for(programme, scores, b)))
    return b, 1


def _slope(svm: Model, w: Any, z: Any) -> tuple[np.ndarray, float | None, str, np.ndarray]:
    """The weights on the inputs, ‖w‖ if w was given, and the symbol and vector to write."""
    feature_map = svm._samples.map
    m, d = feature_map.shape
    if w is None and z is None:
        raise InputError("b alone is no line. Give w or z with it.")
    z = None if z is None else as_vector(z, "z", d)
    if w is None:
        return z, None, "z", z
    w = as_vector(w, "w", m)
    slope = feature_map.to_z(feature_map.from_w(w))
    if z is not None and math.hypot(*z - slope) > NEAR * math.hypot(*slope):
        raise InputError("z is not Aᵀw, so w and z are two lines. Draw them one at a time.")
    symbol, written = ("w", w) if m <= 3 else ("z", slope)
    return slope, math.hypot(*w), symbol, written


def _digits(X: np.ndarray, slope: np.ndarray) -> int:
    """Three, and as many more as cancel between zᵀx and b among samples far from the origin."""
    size, span = np.abs(X.mean(axis=0)) @ np.abs(slope), np.ptp(X, axis=0) @ np.abs(slope)
    return min(3 + math.ceil(math.log10(size / span)), 17) if size > span > 0 else 3
