"""Trying solvers, settings and units until a formulation's own answer is certified or refutes it.

However an answer was found, it is put into the formulation's own variables, and judged by them and
by the value of the formulation's own objective there.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, Any

import cvxpy as cp
import numpy as np

from cvxsvm._base.errors import InputError, NotSeparableError, SolveError
from cvxsvm.equivalence import solvers
from cvxsvm.equivalence.rescaling import Twin, natural_scales, twins, units_of
from cvxsvm.kernels.rank import EPS, negligible
from cvxsvm.models import Model
from cvxsvm.qp.bounds import CERTIFIED, NEAR
from cvxsvm.reference.answers import Judgement, judge
from cvxsvm.reference.optimum import Reference, reference

if TYPE_CHECKING:
    from cvxsvm.equivalence.formulation import Formulation

Settings = Mapping[str, Any]

# A certified value that is off by more than this is still worth another try.
_AIM = 5e-9
# A retry counts only if it meets the constraints as they were stated, to this share of their terms.
# That is looser than any solver, and far tighter than any slip.
_RETRY_FEASIBLE = 1e-4
# A refutation is final, so its point must meet each constraint to this share of the terms in it.
_STRICTLY = 1e-9
# Breaking a constraint by r can improve the value by its multiplier times r. So the point must also
# beat the optimum by this many times that, both at the optimal α and at the solver's multipliers.
_OVER_THEIR_WORTH = 10


@dataclass(frozen=True, eq=False, kw_only=True)
class Attempt:
    """What one run of a solver gave.

    Attributes:
        objective: Its value, on the model's scale.
        judgement: That of its answer, or None if it has only a value.
        error: The most by which it can be off, relatively.
        state: CVXPY's record of the variables.
        negated: Whether a plain function's value had the wrong sign, which has been turned.
    """

    form: "Formulation"
    solver: str
    objective: float
    judgement: Judgement | None
    error: float
    state: Any
    negated: bool
    refutes: bool
    rescaled: bool = False

    def fault_in_value(self, solved: Reference, tol: float) -> str:
        """What is wrong with its value, and the likely cause if its variables show one."""
        optimum, sign = solved.best.value, -1 if self.negated else 1
        if _is_near(self.objective, solved, tol) and not self.refutes:
            return ""
        fault = f"Its value is {sign * self.objective:.10g}, not {sign * optimum:.10g}."
        if abs(self.objective + optimum) <= NEAR * abs(optimum):
            return f"{fault} That is minus the optimum: pass objective=-problem.objective.expr."
        if self.judgement and self.judgement.certificate and not _is_near(self.objective, solved):
            ratio = f", {self.objective / optimum:.6g} times as large" if optimum else ""
            remedy = "make its objective" if self.form._recipe else "pass as objective="
            return (
                f"{fault} Its answer is optimal, so its value may only be on another scale{ratio}. "
                f"If so, {remedy} the model's own value. For an SVM it is ½‖w‖² + C Σ hinge."
            )
        if self.refutes:
            return f"{fault} A feasible point beats the optimum, so it states another problem."
        return fault


def attempt(
    form: "Formulation",
    svm: Model,
    solver: str | None,
    options: Settings,
    tol: float = CERTIFIED,
    *,
    rescale: bool = True,
) -> list[Attempt]:
    """Every attempt at ``svm``, with the deciding one first, and left in the variables.

    The search ends at one that refutes the formulation, or is certified with an accurate value.
    Failing both, the one with the least error decides.
    """
    names = solvers.suited(form.problem, solver)
    solved, aim = reference(svm), min(_AIM, tol) if rescale else tol
    made: list[Attempt] = []
    failures: dict[str, str] = {}
    for name in names:
        for twin, settings in _runs(form, name, options, rescale):
            try:
                with np.errstate(all="ignore"):
                    last = _tried(form, svm, twin, name, settings, tol)
            except SolveError as error:
                failures.setdefault(name, str(error))
                continue
            on_aim = last.error <= CERTIFIED and _is_near(last.objective, solved, aim)
            if last.refutes or on_aim:
                return [last, *made]
            made.append(last)
        if any(one.error <= CERTIFIED for one in made):
            break
    if not made:
        raise SolveError(" ".join(failures.values()))
    made.sort(key=lambda one: one.error)
    _load(form.problem, made[0].state)
    return made


def _is_near(value: float, solved: Reference, tol: float = NEAR) -> bool:
    return abs(value - solved.best.value) <= tol * solved.size


def _runs(
    form: "Formulation", solver: str, options: Settings, rescale: bool
) -> Iterator[tuple[Twin | None, Settings]]:
    """Each round of settings on the form as it is stated, and then on each twin."""
    for twin in chain([None], twins(form) if rescale and form._untouched else ()):
        for settings in solvers.rounds(solver, options):
            yield twin, settings


def _tried(
    form: "Formulation", svm: Model, twin: Twin | None, solver: str, settings: Settings, tol: float
) -> Attempt:
    """Fill the form's variables, by solving it or else its twin, and judge them."""
    if twin is None:
        solvers.run(form.problem, solver, settings)
        return _read(form, svm, solver, tol)
    _load(form.problem, twin.solve(solver, settings))
    if not _is_feasible(form, _RETRY_FEASIBLE, natural_scales(form.svm)[0]):
        raise SolveError(f"{solver}'s answer in other units breaks the constraints as stated.")
    one = replace(_read(form, svm, solver, tol), rescaled=True)
    if not (one.refutes or _is_near(one.objective, reference(svm), tol)):
        # Far from the origin, rounding hides a refutation that the twin shows.
        with suppress(NotSeparableError, SolveError):  # its K may have lost digits
            return replace(one, refutes=_read(twin.form, twin.form.svm, solver, tol).refutes)
    return one


def _load(problem: cp.Problem, state: Any) -> None:
    for constraint in problem.constraints:  # so that no multiplier outlives its answer
        for variable in constraint.dual_variables:
            variable.save_value(None)
    with np.errstate(all="ignore"):
        problem.unpack(state)


def _read(form: "Formulation", svm: Model, solver: str, tol: float) -> Attempt:
    """Judge the values that are in the formulation's variables."""
    answer = {role: part.value for role, part in form._answer.items()}
    try:
        solved, judgement = reference(svm), judge(svm, **answer) if answer else None
    except InputError as error:
        raise SolveError(f"{solver} gave an unusable answer: {error}") from error
    if judgement is None and not solvers.satisfies(form.problem, tol):
        raise SolveError(f"{solver}'s answer breaks the constraints.")
    own = form.problem.objective if form._objective is None else form._objective
    value, best = float(np.squeeze(own.value)), solved.best
    # A plain function cannot say that it is a dual written as a minimisation. Its sign says so.
    negated = bool(form._recipe and not form._recipe.built_in and value * best.value < 0)
    value, point = -value if negated else value, (judgement or best).point
    consistent = judgement is None or judgement.defect <= tol  # z = Aᵀw, and b = 0 if it must be
    return Attempt(
        form=form,
        solver=solver,
        objective=value,
        judgement=judgement,
        error=judgement.error(value) if judgement else abs(value - best.value) / solved.size,
        state=form.problem.solution,
        negated=negated,
        refutes=bool(consistent and _refutes(form, svm, point, value, negated, tol)),
    )


def _refutes(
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
    gain = value - best.upper if maximises else best.lower - value
    gain -= max(tol, CERTIFIED) * solved.size
    if gain > 0:
        gain -= _OVER_THEIR_WORTH * _roundoff_in_value(form, svm, point)
    if not gain > 0:
        return False
    worth = worth_of_violations(form.problem)
    own = abs(form.problem.objective.value)  # the multipliers are on the problem's own scale
    return gain * own >= _OVER_THEIR_WORTH * worth * abs(value) and _is_feasible(form, _STRICTLY)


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


def _is_feasible(
    form: "Formulation", share: float, scales: tuple[float, float] | None = None
) -> bool:
    """Whether each constraint holds to that share of its terms, which may cancel in either side.

    A variable near zero is taken to have its natural size, which the scales t and u give.
    """
    units = units_of(form)
    floors = {
        variable.id: units[name].size(*(scales or (1, reference(form.svm).unit)))
        for name, variable in form.variables.items()
        if name in units and (scales or not units[name].power)
    }
    for constraint in form.problem.constraints:
        violation, sides = np.max(constraint.violation(), initial=0), constraint.args
        if violation <= share * max(np.max(np.abs(side.value), initial=0) for side in sides):
            continue
        slopes = [pair for side in sides for pair in side.grad.items() if pair[1] is not None]
        terms = sum(
            np.max(abs(slope).sum(axis=0) if np.ndim(slope) else abs(slope))
            * max(np.abs(variable.value).max(), floors.get(variable.id, 0))
            for variable, slope in slopes
        )
        if not violation <= share * terms:
            return False
    return True
