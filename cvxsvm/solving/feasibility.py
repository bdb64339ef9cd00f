"""Whether the values in a formulation's variables satisfy it, and whether they refute it."""

import cvxpy as cp
import numpy as np

from cvxsvm.features.rank import negligible
from cvxsvm.reference.optimum import reference
from cvxsvm.solving.rescaling import natural_scales
from cvxsvm.solving.statement import Statement
from cvxsvm.svm import SVM

# A refutation is final, so its point must meet each constraint to this share of the terms in it.
_STRICTLY = 1e-9
# It must also gain this many times what its violations are worth at the solver's own multipliers.
_OVER_THEIR_WORTH = 10


def is_feasible(form: Statement, share: float) -> bool:
    """Whether each constraint holds to that share of the size of its terms."""
    for constraint in form.problem.constraints:
        violation = np.max(constraint.violation(), initial=0)
        sides = max(np.max(np.abs(side.value), initial=0) for side in constraint.args)
        if not (violation <= share * sides or violation <= share * _terms(form, constraint)):
            return False
    return True


def refutes(form: Statement, svm: SVM, value: float, tol: float) -> bool:
    """Whether the variables are feasible and their value beats the optimum by more than ``tol``.

    Nothing feasible beats the optimum of a right formulation, whoever found the point and however.
    """
    solved = reference(svm)
    if form.on_common_scale:
        maximises = isinstance(form.problem.objective, cp.Maximize)
    elif form.recipe:
        maximises = "alpha" in form.answer
    else:  # nothing says which way is better on the common scale
        return False
    best = solved.best
    gain = value - best.upper if maximises else best.lower - value
    # The form's scores are not centred, so they are rounded at the size of the offset.
    offset = np.abs(solved.posed.frame.origin) @ np.abs(best.point)
    gain -= tol * best.value + negligible(offset * np.abs(best.beta).sum(), 0)
    if not gain > 0:
        return False
    worth = sum(
        np.sum(np.abs(constraint.dual_variables[0].value) * constraint.violation())
        for constraint in form.problem.constraints
        if constraint.dual_variables[0].value is not None
    )
    own = abs(form.problem.objective.value)  # the multipliers are on the problem's own scale
    return gain * own >= _OVER_THEIR_WORTH * worth * abs(value) and is_feasible(form, _STRICTLY)


def _terms(form: Statement, constraint: cp.Constraint) -> float:
    """The size of the terms in a constraint, which may cancel in either of its sides."""
    units = form.recipe.units if form.recipe else {}
    t = natural_scales(form.svm)[0]
    floors = {v.id: t ** units[name].power for name, v in form.variables.items() if name in units}
    slopes = [pair for side in constraint.args for pair in side.grad.items() if pair[1] is not None]
    return sum(
        np.max(abs(slope).sum(axis=0) if np.ndim(slope) else abs(slope))
        * max(np.abs(variable.value).max(), floors.get(variable.id, 0))
        for variable, slope in slopes
    )
