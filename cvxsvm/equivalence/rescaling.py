"""A form's *twins*: the same form on equivalent models, in units that solvers find easier.

The features become φ′ = t(φ − φ(centre)), and the scores u times as small, with C′ = C/t²u. Then
w = tuw′, and the value is t²u² times the new one. A classifier with a margin of 1 has u = 1. A
model with a ν keeps its α, so u = 1/t². The reference chooses the units here, and nothing else.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import cvxpy as cp
import numpy as np

from cvxsvm.equivalence import solvers
from cvxsvm.models import Model
from cvxsvm.models.base import Terms
from cvxsvm.reference.canonical import user_rows
from cvxsvm.reference.optimum import reference

if TYPE_CHECKING:
    from cvxsvm.equivalence.formulation import Formulation

# Past the largest α, a higher C changes nothing (theorem 11). This many times it leaves room.
_ROOM_IN_C = 4
# An offset of this many times the data's range costs a solver digits by itself.
_FAR_OFF_CENTRE = 100
# So does a target that lies outside the tube by this many times the usual size of a score.
_FAR_OUTSIDE = 100


@dataclass(frozen=True)
class Unit:
    """The original quantity is ``t**power * u**of_scores`` times the rescaled one.

    ``then`` names a further step:

    - ``"shift"``: it is a multiple of b, so it loses that multiple of wᵀφ(centre).
    - ``"from cost"``: it is C·s less something, so it gains what C was lowered by.
    - ``"defined"``: a constraint ``variable == expression`` gives it from the others.
    """

    power: int
    then: Literal["shift", "from cost", "defined", ""] = ""
    of_scores: int = 1

    def size(self, t: float, u: float) -> float:
        return t**self.power * u**self.of_scores


PURE = Unit(0, of_scores=0)  # a direction, a share, or a slack beside a margin of 1
LIKE_ALPHA = Unit(2)
BIAS = Unit(0, "shift")

# The unit that each name of a variable has, unless its formulation says otherwise.
UNITS = {
    **dict.fromkeys(["w", "z", "a"], Unit(1)),
    **dict.fromkeys(["alpha", "beta"], LIKE_ALPHA),
    **dict.fromkeys(["xi", "mu", "theta"], PURE),
    **dict.fromkeys(["rho", "R2"], Unit(0)),
    **dict.fromkeys(["v", "c"], Unit(1, "defined")),
    "b": BIAS,
    "gamma": Unit(-1),
}


@dataclass(frozen=True, eq=False)
class Twin:
    """``form`` is equivalent to ``original``. If there is a Z, its inputs are tZᵀ(x − centre)."""

    original: "Formulation"
    form: "Formulation"
    t: float
    u: float
    centre: np.ndarray
    Z: np.ndarray | None = None

    def solve(self, solver: str, settings: Mapping[str, Any]) -> cp.reductions.Solution:
        """The twin's answer, in the original's variables and multipliers."""
        size = self._size if self.form._objective is None else 1.0
        problem = cp.Problem(self.form.problem.objective / size, self.form.problem.constraints)
        solvers.run(problem, solver, settings)
        for constraint in problem.constraints:
            constraint.save_dual_value(size * constraint.dual_value)
        self._carry_back()
        ours, theirs, recipe = self.original.problem, problem.constraints, self.original._recipe
        multipliers = {
            ours.constraints[position].id: self._multiplier(theirs[position].dual_value, unit)
            for position, unit in (recipe.multipliers if recipe else {}).items()
            if position < len(theirs)
        }
        values = {variable.id: variable.value for variable in ours.variables()}
        return cp.reductions.Solution(problem.status, None, values, multipliers, {})

    @property
    def _size(self) -> float:
        """The size of the rescaled optimum, by which the objective is divided."""
        svm: Any = self.original.svm
        size = reference(svm).size
        if "epsilon" in svm._parameters:
            size -= svm.C * svm._weights @ np.abs(svm.y - _near_targets(svm))
        return abs(size or 1) / (self.t * self.u) ** 2

    def _carry_back(self) -> None:
        """Set the original's variables from the twin's."""
        answer, units = self.original._answer, units_of(self.original)
        for name, variable in self.original.variables.items():
            value = self.form.variables[name].value * units[name].size(self.t, self.u)
            if variable is answer.get("z") and self.Z is not None:
                value = self.Z @ value
            if variable is answer.get("beta") and self.centre.any():
                rows = self.original.svm._kept_rows  # Σ β(φ − its mean) = Σ (β − its mean)φ
                value[rows] -= value[rows].mean()
            variable.save_value(np.asarray(value))
        for name, variable in self.original.variables.items():
            if units[name].then == "shift":  # it is b itself, or b times some other variable
                value = variable.value
                variable.save_value(np.ones(()))
                variable.save_value(np.asarray(value - self._shift() / answer["b"].value))
            for constraint in self.original.problem.constraints:
                if units[name].then == "defined" and constraint.args[0] is variable:
                    variable.save_value(constraint.args[1].value)

    def _multiplier(self, value: Any, unit: Unit) -> Any:
        """The twin's multiplier as the original's, once the variables have been carried back."""
        svm, value = self.original.svm, value * unit.size(self.t, self.u)
        if unit.then == "from cost":
            lowered = svm._parameters["C"] - self.form.svm._parameters["C"] * self.t**2
            return value + lowered * svm._weights
        return value - self._shift() if unit.then == "shift" else value

    def _shift(self) -> float:
        """wᵀφ(centre) less any level of the targets, by which centring moved the bias."""
        svm, answer = self.original.svm, {k: v.value for k, v in self.original._answer.items()}
        features, rows = svm._samples.map.apply, svm._kept_rows
        level = reference(svm).canonical.level
        if not self.centre.any():
            return -level
        if "z" in answer:
            return self.centre @ answer["z"] - level
        if "w" not in answer:
            beta = answer["beta"] if "beta" in answer else svm._signs * answer["alpha"]
            answer["w"] = features((beta[rows] @ (svm.X[rows] - self.centre))[None])[0]
        return features(self.centre[None])[0] @ answer["w"] - level


def units_of(form: "Formulation") -> dict[str, Unit]:
    """The unit of each name of a variable, if the form came from a plain function."""
    return {**UNITS, **form._recipe.units} if form._recipe else {}


def natural_scales(svm: Model) -> list[tuple[float, float]]:
    """The values of t and u at which ‖w‖ is near 1, and then the largest α or else ρ."""
    solved = reference(svm)
    best = solved.best
    if "nu" in svm._parameters:
        squares = [best.squared_norm or solved.unit, solved.unit]
        return [(t, t**-2) for t in dict.fromkeys(_rounded(square**-0.5) for square in squares)]
    u = _rounded(solved.unit)
    squares = [best.squared_norm / u**2, np.abs(best.beta).max() / u]
    roots = (math.sqrt(square or solved.size / u**2) for square in squares)
    return [(t, u) for t in dict.fromkeys(map(_rounded, roots))]


def twins(form: "Formulation") -> Iterator[Twin]:
    """The twins of an untouched built-in form, from the nearest to the farthest."""
    svm = form.svm
    rows, scales = svm._kept_rows, natural_scales(svm)
    if svm.kernel is not None:
        for t, u in scales:
            K = svm._samples.gram * t**2
            scaled = form._with(X=K, A=None, kernel="precomputed", **_terms(svm, t, u))
            yield Twin(form, scaled, t, u, np.zeros(1))
        return
    centre = svm.X[rows].mean(axis=0) if svm.bias else np.zeros(svm.X.shape[1])
    X = svm.X - centre
    if np.abs(centre).max() > _FAR_OFF_CENTRE * np.abs(X[rows]).max():
        # With its own C, so that a slip in C shows.
        yield Twin(form, form._with(X=X, **_terms(svm, 1, 1) | svm._parameters), 1, 1, centre)
    for t, u in scales:
        yield Twin(form, form._with(X=t * X, **_terms(svm, t, u)), t, u, centre)
    if "z" in form._answer and svm.A is not None and (A := svm._samples.map.svd).rank:
        # Move the singular values of A into the inputs. A keeps its shape and its rank.
        Z, (t, u) = np.hstack([A.V * A.S, A.V_perp * A.S[0]]), scales[0]
        isometry = np.pad(A.U, [(0, 0), (0, len(Z) - A.rank)])
        yield Twin(form, form._with(X=t * X @ Z, A=isometry, **_terms(svm, t, u)), t, u, centre, Z)


def _terms(svm: Any, t: float, u: float) -> Terms:
    """The parameters, and any targets, in the new units."""
    solved, terms = reference(svm), dict(svm._parameters)
    if "C" in terms:
        largest = np.max(np.abs(solved.best.beta) / svm._weights[user_rows(svm)])
        if solved.canonical.programme.boxed and largest:
            terms["C"] = min(svm.C, _ROOM_IN_C * largest)
        terms["C"] /= t**2 * u
    if "epsilon" in terms:
        y = _near_targets(svm) - solved.canonical.level
        terms |= {"y": y / u, "epsilon": svm.epsilon / u}
    return terms


def _near_targets(svm: Any) -> np.ndarray:
    """The targets, with far ones clipped. Their loss is linear, so it falls by a constant."""
    solved = reference(svm)
    fit, reach = solved.canonical.rule(solved.best)(svm.X), svm.epsilon + _FAR_OUTSIDE * solved.unit
    return np.clip(svm.y, fit - reach, fit + reach)


def _rounded(scale: float) -> float:
    """To a power of two, so that multiplying by it rounds nothing."""
    return 2.0 ** round(math.log2(scale))
