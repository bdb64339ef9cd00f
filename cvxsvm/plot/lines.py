"""What ``boundary`` is asked to draw: the optimum, another solution, or anyone's (w, b)."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from cvxsvm._base.errors import InputError, NotApplicableError, NotSeparableError
from cvxsvm._base.validation import as_vector, require
from cvxsvm.equivalence.display import SYMBOLS
from cvxsvm.kernels.algebra import is_built_in
from cvxsvm.kernels.rank import negligible
from cvxsvm.models import SVM, SVR, Classifier, Model, NuSVM, OneClass, SquaredHingeSVM
from cvxsvm.models.solution import Plane, Solution
from cvxsvm.plot import scatter, style
from cvxsvm.qp import ridge
from cvxsvm.qp.bounds import CERTIFIED, NEAR
from cvxsvm.qp.programme import midpoints
from cvxsvm.reference.answers import certify
from cvxsvm.reference.canonical import biases_for, canonicalise, middle_b
from cvxsvm.reference.exact import ExactSolution, exact
from cvxsvm.reference.optimum import optimum, reference
from cvxsvm.reference.report import KINDS

# As a share of a score's usual size, a difference this small is only a solver's rounding.
NEGLIGIBLE = 1e-6


@dataclass(frozen=True)
class Words:
    """What a legend calls the parts of one model.

    Attributes:
        by_alpha: The free and the bound samples of the optimum.
        by_score: Those of any other solution, which has no α.
        height: What is drawn upwards, if there is one input.
        at_zero: What an optimum of 0 means.
    """

    by_alpha: tuple[str, str]
    by_score: tuple[str, str] = ("yf = 1", "yf < 1")
    height: str = "label y and score f(x)"
    at_zero: str = ""


def words_of(model: Model) -> Words:
    s = "" if model.sample_weight is None else "s"
    match model:
        case NuSVM():
            kinds = _capped("α", f"{s or 1}/n"), ("yf = ρ", "yf < ρ")
            return Words(*kinds, "label y and score f(x)/ρ", "the reduced hulls meet")
        case OneClass():
            kinds = _capped("α", f"{s or 1}/νn"), ("f = 0", "f < 0")
            return Words(*kinds, "score f(x)", "every point is inside")
        case SVR():
            kinds = _capped("|α|", f"C{s}"), ("|y − f| = ε", "|y − f| > ε")
            return Words(*kinds, "y", "the tube holds every sample")
        case SquaredHingeSVM():
            return Words((f"α = 2C{s}ξ > 0", ""))
        case SVM(C=math.inf):
            return Words(("α > 0", ""))
    return Words(_capped("α", f"C{s}"))


def _optimum_name(model: Model) -> str:
    """Enough to tell the optima of the problems that are usually compared."""
    parts = ["optimum" if isinstance(model, SVM) else type(model).__name__]
    parts += [
        f"{SYMBOLS[name]} = {value:g}" if value < math.inf else "hard margin"
        for name, value in model._parameters.items()
    ]
    if model.kernel is not None:
        parts.append(repr(model.kernel) if is_built_in(model.kernel) else "with a kernel")
    return ", ".join(parts)


def _capped(alpha: str, cap: str) -> tuple[str, str]:
    return f"0 < {alpha} < {cap}", f"{alpha} = {cap}"


@dataclass(frozen=True)
class Line:
    """A score f on one model's inputs, straight or not, and what may be said of it.

    Attributes:
        name: What tells it from others in a legend.
        z: The weights on the inputs, or None with a kernel.
        rho: The score at the margin.
        unit: The usual size of a score, if the reference has given one.
        margin: ρ/‖w‖ among the features, if it is known.
        shifts: What the least and the greatest of the best biases would add to f.
        kinds: The kind of each kept row, if they are to be marked.
        alpha: The α of each kept row. Only the optimum has them.
        remark: Why w = 0, if the optimum is 0.
    """

    svm: Model
    name: str
    score: Callable[[np.ndarray], np.ndarray]
    z: np.ndarray | None
    rho: float
    unit: float | None = None
    margin: float | None = None
    shifts: tuple[float, float] = (0, 0)
    kinds: np.ndarray | None = None
    alpha: np.ndarray | None = None
    remark: str = ""

    @property
    def optimal(self) -> bool:
        return self.alpha is not None

    @property
    def half_width(self) -> float:
        """How far the margins are from it, in scores: 1, ρ, the tube's ε, or 0 for one class."""
        svm = self.svm
        if isinstance(svm, SVR):
            return svm.epsilon
        return self.rho if isinstance(svm, NuSVM) else 0 if isinstance(svm, OneClass) else 1

    @cached_property
    def rounding(self) -> float:
        """The largest difference in f that is not worth drawing. A user's tiny f may be meant."""
        if self.unit is not None:
            return NEGLIGIBLE * self.unit
        spread = np.ptp(self.score(scatter.kept_X(self.svm)))
        return NEGLIGIBLE * min(filter(None, [abs(self.half_width), spread]), default=1)

    @property
    def scale(self) -> float:
        """What its graph divides f by, so that a classifier's margins are at the heights ±1."""
        scaled = isinstance(self.svm, Classifier) and self.half_width > self.rounding
        return self.half_width if scaled else 1

    def graph(self, x: np.ndarray) -> np.ndarray:
        """The points (x, f(x)/scale), over one input."""
        return np.column_stack([x, self.score(x[:, None]) / self.scale])

    def slacks(self) -> tuple[np.ndarray, np.ndarray]:
        """Each kept row's slack, negative beyond its margin, and which way f should move."""
        svm, rows = self.svm, self.svm._kept_rows
        f = self.score(scatter.kept_X(svm))
        if isinstance(svm, SVR):
            return np.abs(svm.y[rows] - f) - self.half_width, np.sign(svm.y[rows] - f)
        return self.half_width - svm._signs[rows] * f, svm._signs[rows]


def solved(svm: Model, solution: Solution | ExactSolution | None) -> Solution:
    """The given solution, or else the optimum, which stands for an exact solution in floats."""
    if solution is None:
        return optimum(svm)
    if isinstance(solution, ExactSolution):
        if exact(svm) != solution:
            raise InputError(
                f"The exact solution is not that of {svm!r}. Pass this SVM's, or none."
            )
        return optimum(svm)
    require(solution, Solution, "solution must be a cvxsvm.Solution or ExactSolution")
    if (len(solution.kinds), solution._n_inputs) != svm.X.shape:
        raise InputError(f"The solution is of other data than {svm!r}. Pass this SVM's, or none.")
    return solution


def of_optimum(svm: Model, best: Solution) -> Line:
    rows, (low, high) = svm._kept_rows, best.b_interval
    unit = reference(svm).unit
    vanishes = reference(svm).best.value == reference(svm).best.gap == 0
    if isinstance(svm, OneClass) and not vanishes:  # far from 0, ρ dwarfs the differences in f
        unit = np.clip(np.ptp(best.decision_function(scatter.kept_X(svm))), NEAR * unit, unit)
    return Line(
        svm,
        name=_optimum_name(svm),
        score=best.decision_function,
        z=best.z if svm.kernel is None else None,
        rho=best.rho,
        unit=unit,
        margin=best.margin,
        shifts=(low - best.b, high - best.b),
        kinds=best.kinds[rows],
        alpha=best._alpha[rows],
        remark=f"w = 0: {words_of(svm).at_zero}" if vanishes else "",
    )


def of_solution(svm: Model, given: Solution | ExactSolution | None) -> Line:
    """A solution that is not this problem's optimum has its kinds from its own margins."""
    solution = solved(svm, given)
    if isinstance(given, ExactSolution):  # its w and b are the reference's, but its α need not be
        alpha, dual = np.array(given.alpha)[svm._kept_rows], reference(svm).canonical.programme
        size, cap = np.abs(alpha.astype(float)), (dual.upper - dual.lower)[: len(alpha)]
        kinds = KINDS[(size > 0) * (1 + (size >= cap - negligible(size, 0)))]
        return replace(of_optimum(svm, solution), alpha=alpha, kinds=kinds)
    if solution.certified and (given is None or _solves(svm, solution)):
        return of_optimum(svm, solution)
    name = "another problem's optimum" if solution.certified else f"{solution.solver}, uncertified"
    z = solution.z if isinstance(solution._model, Plane) and svm.kernel is None else None
    line = Line(svm, name, solution.decision_function, z, solution.rho)
    slack = line.slacks()[0] / (line.rounding / NEGLIGIBLE)
    return replace(line, kinds=KINDS[(slack >= -NEAR).astype(int) + (slack > NEAR)])


def of_weights(svm: Model, w: Any, z: Any, b: Any) -> Line:
    """f(x) = zᵀx + b as given. It has kinds and α only if ``certify`` passes it."""
    if svm.kernel is not None:
        raise NotApplicableError("With a kernel there is no w or z. Give a solution to draw.")
    X, (slope, norm, symbol, written) = scatter.kept_X(svm), _slope(svm, w, z)
    bias, rho = _b_and_rho(svm, X @ slope, None if b is None else float(as_vector(b, "b", 1)[0]))
    digits = _digits(X, slope)
    name = f"{symbol} = {style.vector(written, digits)}, b = {style.number(bias, digits)}"
    line = Line(svm, name, lambda P: P @ slope + bias, slope, rho)
    try:
        optimal = bool(certify(svm, w=w, z=z, b=b))
    except NotSeparableError:
        optimal = False
    if not optimal:
        return replace(line, margin=rho / norm if norm else None)
    best = of_optimum(svm, optimum(svm))
    apart = float(np.mean(best.score(X) - line.score(X)))  # b may be any of the best
    shifts = (best.shifts[0] + apart, best.shifts[1] + apart) if np.ptp(best.shifts) else (0, 0)
    return replace(best, name=name, score=line.score, z=slope, rho=rho, shifts=shifts)


def _solves(svm: Model, solution: Solution) -> bool:
    """Whether a certified solution is that of this problem."""
    try:
        best, solved = optimum(svm), reference(svm)
    except NotSeparableError:
        return False
    ours, theirs = (found.decision_function(scatter.kept_X(svm)) for found in (best, solution))
    close = 2 * CERTIFIED * (abs(best.objective) or solved.size)
    same_value = math.isclose(best.objective, solution.objective, abs_tol=close)
    return same_value and np.allclose(ours, theirs, rtol=2 * NEAR, atol=2 * NEAR * solved.unit)


def _b_and_rho(svm: Model, scores: np.ndarray, b: float | None) -> tuple[float, float]:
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
