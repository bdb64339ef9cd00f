"""Trying solvers, settings and units until a formulation's own answer is certified or refutes it.

However an answer was found, it is put into the formulation's own variables, and judged by them and
by the value of the formulation's own objective there. A *twin* is the same built-in form, stated on
a rescaled model.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import cvxpy as cp
import numpy as np

from cvxsvm._base.errors import InputError, NotSeparableError, SolveError
from cvxsvm.equivalence import solvers
from cvxsvm.equivalence.feasibility import is_feasible, refutes, satisfies
from cvxsvm.equivalence.rescaling import Rescaling, natural_scales
from cvxsvm.models.base import Model
from cvxsvm.qp.bounds import CERTIFIED
from cvxsvm.reference.answers import Judgement, judge
from cvxsvm.reference.certificate import NEAR
from cvxsvm.reference.optimum import Reference, reference

if TYPE_CHECKING:
    from cvxsvm.equivalence.formulation import Formulation

# A certified value that is off by more than this is still worth another try.
_AIM = 5e-9
# A retry counts only if it meets the constraints as they were stated, to this share of their terms.
# That is looser than any solver, and far tighter than any slip.
_RETRY_FEASIBLE = 1e-4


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
    rescaled: bool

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
    options: Mapping[str, Any],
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
        for run, twin in _runs(form, name, options, rescale):
            try:
                with np.errstate(all="ignore"):
                    run()
                    last = _read(form, svm, name, tol, rescaled=twin is not None)
                    if twin and not last.refutes and not _is_near(last.objective, solved, tol):
                        # Far from the origin, rounding hides a refutation that the twin shows.
                        with suppress(NotSeparableError, SolveError):  # its K may have lost digits
                            last = replace(last, refutes=_read(twin, twin.svm, name, tol).refutes)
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
    form: "Formulation", solver: str, options: Mapping[str, Any], rescale: bool
) -> Iterator[tuple[Callable[[], None], "Formulation | None"]]:
    """Each way to fill the variables, with any twin that it solves. The form as stated is first."""
    rounds = solvers.rounds(solver, options)
    for settings in rounds:
        yield partial(solvers.run, form.problem, solver, settings), None
    for rescaling, twin in form._twins() if rescale else ():
        for settings in rounds:
            yield partial(_run_rescaled, form, twin, rescaling, solver, settings), twin


def _run_rescaled(
    form: "Formulation",
    twin: "Formulation",
    rescaling: Rescaling,
    solver: str,
    settings: Mapping[str, Any],
) -> None:
    """Solve the formulation's twin on the rescaled model, and load the answer into ``form``."""
    size = rescaling.size if twin._objective is None else 1.0
    problem = cp.Problem(twin.problem.objective / size, twin.problem.constraints)
    solvers.run(problem, solver, settings)
    for constraint in problem.constraints:
        constraint.save_dual_value(size * constraint.dual_value)
    rescaling.carry_back(twin, form)
    if not is_feasible(form, _RETRY_FEASIBLE, natural_scales(form.svm)[0]):
        raise SolveError(f"{solver}'s answer in other units breaks the constraints as stated.")
    ours, theirs = form.problem.constraints, problem.constraints
    multipliers = {
        ours[position].id: rescaling.multiplier(theirs[position].dual_value, unit, form)
        for position, unit in (form._recipe.multipliers if form._recipe else {}).items()
        if -len(ours) <= position < len(ours)
    }
    values = {variable.id: variable.value for variable in form.variables.values()}
    _load(form.problem, cp.reductions.Solution(problem.status, None, values, multipliers, {}))


def _load(problem: cp.Problem, state: Any) -> None:
    for constraint in problem.constraints:  # so that no multiplier outlives its answer
        for variable in constraint.dual_variables:
            variable.save_value(None)
    with np.errstate(all="ignore"):
        problem.unpack(state)


def _read(
    form: "Formulation", svm: Model, solver: str, tol: float, *, rescaled: bool = False
) -> Attempt:
    """Judge the values that are in the formulation's variables."""
    answer = {role: part.value for role, part in form._answer.items()}
    try:
        solved, judgement = reference(svm), judge(svm, **answer) if answer else None
    except InputError as error:
        raise SolveError(f"{solver} gave an unusable answer: {error}") from error
    if judgement is None and not satisfies(form.problem, tol):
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
        refutes=bool(consistent and refutes(form, svm, point, value, negated, max(tol, CERTIFIED))),
        rescaled=rescaled,
    )
