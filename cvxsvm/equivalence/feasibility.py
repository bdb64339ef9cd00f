"""Whether the values in a formulation's variables satisfy it, and whether they refute it."""

from typing import TYPE_CHECKING

import cvxpy as cp
import numpy as np

from cvxsvm.equivalence.rescaling import UNITS
from cvxsvm.kernels.rank import EPS, negligible
from cvxsvm.models.base import Model
from cvxsvm.reference.optimum import reference

if TYPE_CHECKING:
    from cvxsvm.equivalence.formulation import Formulation

# A refutation is final, so its point must meet each constraint to this share of the terms in it.
_STRICTLY = 1e-9
# Breaking a constraint by r can improve the value by its multiplier times r. So the point must also
# beat the optimum by this many times that, both at the optimal α and at the solver's multipliers.
_OVER_THEIR_WORTH = 10


def satisfies(problem: cp.Problem, share: float) -> bool:
    """Whether any problem's constraints hold, to that share of its largest variable, or of 1."""
    size = max((np.abs(variable.value).max() for variable in problem.variables()), default=0)
    for constraint in problem.constraints:
        sides = [np.abs(side.value) for side in constraint.args]
        largest = max(size, 1, *(np.max(s, initial=0, where=np.isfinite(s)) for s in sides))
        if not np.max(constraint.violation(), initial=0) <= share * largest:
            return False
    return True


def is_feasible(
    form: "Formulation", share: float, scales: tuple[float, float] | None = None
) -> bool:
    """Whether each constraint holds to that share of the size of its terms.

    A variable near zero is taken to have its natural size, which the scales t and u give.
    """
    for constraint in form.problem.constraints:
        violation = np.max(constraint.violation(), initial=0)
        sides = max(np.max(np.abs(side.value), initial=0) for side in constraint.args)
        if not (
            violation <= share * sides or violation <= share * _terms(form, constraint, scales)
        ):
            return False
    return True


def refutes(
    form: "Formulation", svm: Model, point: np.ndarray, value: float, negated: bool, tol: float
) -> bool:
    """Whether the variables are feasible and their value beats the optimum by more than ``tol``.

    Nothing feasible beats the optimum of a right formulation, whoever found the point and however.
    ``point`` is their w, in the reference's space.
    """
    if form._objective is None:
        maximises = isinstance(form.problem.objective, cp.Maximize) != negated
    elif form._recipe:
        maximises = "alpha" in form._answer
    else:  # nothing says which way is better on the common scale
        return False
    solved = reference(svm)
    best = solved.best
    gain = (value - best.upper if maximises else best.lower - value) - tol * solved.size
    if gain > 0:
        gain -= _OVER_THEIR_WORTH * _roundoff_in_value(form, svm, point)
    if not gain > 0:
        return False
    worth = worth_of_violations(form.problem)
    own = abs(form.problem.objective.value)  # the multipliers are on the problem's own scale
    return gain * own >= _OVER_THEIR_WORTH * worth * abs(value) and is_feasible(form, _STRICTLY)


def worth_of_violations(problem: cp.Problem) -> float:
    """Σ|multiplier × residual|, entry by entry. From CVXPY 1.10, ``violation`` is only a norm."""
    return sum(
        np.sum(np.abs(constraint.dual_variables[0].value * constraint.residual))
        for constraint in problem.constraints
        if constraint.dual_variables[0].value is not None
    )


def _roundoff_in_value(form: "Formulation", svm: Model, point: np.ndarray) -> float:
    """How far the value of a right formulation can be from the optimum, in float64."""
    solved = reference(svm)
    best, space = solved.best, solved.canonical.programme.features
    # Its scores are not centred, so a violation that passes as small can be large beside 1.
    larger = np.maximum(np.abs(point), np.abs(best.point))
    terms = space.score_roundoff(larger) / EPS + np.abs(solved.canonical.origin) @ larger
    lost = _STRICTLY * float(np.abs(best.beta) @ terms)
    if svm.kernel is None:
        return lost
    # It works from a factor of K, which the reference may have done better than.
    own = [part.value for role, part in form._answer.items() if role != "b"]
    squares = max(np.sum(np.square(coefficients)) for coefficients in [best.beta, *own])
    return lost + squares * negligible(svm._samples.gram.diagonal().max(), len(svm.X))


def _terms(
    form: "Formulation", constraint: cp.Constraint, scales: tuple[float, float] | None
) -> float:
    """The size of the terms in a constraint, which may cancel in either of its sides."""
    units = {**UNITS, **form._recipe.units} if form._recipe else {}
    floors = {
        variable.id: units[name].size(*(scales or (1, reference(form.svm).unit)))
        for name, variable in form.variables.items()
        if name in units and (scales or not units[name].power)
    }
    slopes = [pair for side in constraint.args for pair in side.grad.items() if pair[1] is not None]
    return sum(
        np.max(abs(slope).sum(axis=0) if np.ndim(slope) else abs(slope))
        * max(np.abs(variable.value).max(), floors.get(variable.id, 0))
        for variable, slope in slopes
    )
