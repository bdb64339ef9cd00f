"""Trying solvers, settings and units until a formulation's own answer is certified or refutes it.

However an answer was found, it is put into the formulation's own variables, and judged by them and
by the value of the formulation's own objective there.
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import cvxpy as cp
import numpy as np

from cvxsvm.errors import InputError, NotSeparableError, SolveError
from cvxsvm.model import Model
from cvxsvm.qp.bounds import CERTIFIED
from cvxsvm.reference.answers import Judgement, judge
from cvxsvm.reference.certificate import NEAR
from cvxsvm.reference.optimum import Reference, reference
from cvxsvm.solving import solvers
from cvxsvm.solving.feasibility import is_feasible, refutes
from cvxsvm.solving.rescaling import Rescaling, natural_scales, rescalings
from cvxsvm.solving.statement import Recipe, Statement

# A certified value that is off by more than this is still worth another try.
AIM = 5e-9
# A retry counts only if it meets the constraints as they were stated, to this share of their terms.
# That is looser than any solver, and far tighter than any slip.
_RETRY_FEASIBLE = 1e-4


@dataclass(frozen=True, eq=False, kw_only=True)
class Attempt:
    """What one run of a solver gave. ``state`` is CVXPY's record of the variables."""

    solver: str
    objective: float
    judgement: Judgement
    state: Any
    rescaled: bool
    refutes: bool

    @property
    def error(self) -> float:
        return self.judgement.error(self.objective)

    def fault_in_value(self, solved: Reference, tol: float) -> str:
        """What is wrong with its value, and the likely cause if its variables show one."""
        optimum = solved.best.value
        if _is_near(self.objective, solved, tol) and not self.refutes:
            return ""
        fault = f"Its value is {self.objective:.10g}, not {optimum:.10g}."
        if abs(self.objective + optimum) <= NEAR * abs(optimum):
            return f"{fault} That is minus the optimum: pass objective=-problem.objective.expr."
        if self.judgement.certificate:
            return (
                f"{fault} Its answer is optimal, so if its objective is only on another scale, "
                "pass the model's own value as objective=. For an SVM it is ½‖w‖² + C Σ hinge."
            )
        if self.refutes:
            return f"{fault} A feasible point beats the optimum, so it states another problem."
        return fault


def attempt(
    form: Statement,
    svm: Model,
    solver: str | None,
    options: Mapping[str, Any],
    tol: float = CERTIFIED,
) -> list[Attempt]:
    """Every attempt at ``svm``, with the deciding one first, and left in the variables.

    That is one that refutes the formulation, or is certified with its value on aim. Either ends
    the search. Failing both, it is the one with the least error.
    """
    names = solvers.suited(form.problem, solver)
    solved, aim = reference(svm), min(AIM, tol)
    made: list[Attempt] = []
    failures: dict[str, str] = {}
    for name in names:
        for run, twin in _runs(form, name, options):
            try:
                with np.errstate(all="ignore"):
                    run()
                    last = _read(form, svm, name, twin, tol)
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


def _is_near(value: float, solved: Reference, tol: float) -> bool:
    return abs(value - solved.best.value) <= tol * solved.size


def _runs(
    form: Statement, solver: str, options: Mapping[str, Any]
) -> Iterator[tuple[Callable[[], None], Statement | None]]:
    """Each way to fill the variables, with any twin that it solves. The form as stated is first."""
    rounds = solvers.rounds(solver, options)
    for settings in rounds:
        yield partial(solvers.run, form.problem, solver, settings), None
    if recipe := form.recipe:
        for rescaling in rescalings(form.svm, in_z="z" in form.answer):
            twin = replace(recipe.state(rescaling.svm), recipe=recipe)
            for settings in rounds:
                yield partial(_run_rescaled, form, recipe, twin, rescaling, solver, settings), twin


def _run_rescaled(
    form: Statement,
    recipe: Recipe,
    twin: Statement,
    rescaling: Rescaling,
    solver: str,
    settings: Mapping[str, Any],
) -> None:
    """Solve the formulation's twin on the rescaled model, and load the answer into ``form``."""
    size = rescaling.size if twin.on_common_scale else 1.0
    problem = cp.Problem(twin.problem.objective / size, twin.problem.constraints)
    solvers.run(problem, solver, settings)
    for constraint in problem.constraints:
        constraint.save_dual_value(size * constraint.dual_value)
    rescaling.carry_back(twin, form, recipe)
    if not is_feasible(form, _RETRY_FEASIBLE, natural_scales(form.svm)[0]):
        raise SolveError(f"{solver}'s answer in other units breaks the constraints as stated.")
    ours, theirs = form.problem.constraints, problem.constraints
    multipliers = {
        ours[position].id: rescaling.multiplier(theirs[position].dual_value, unit, form)
        for position, unit in recipe.multipliers.items()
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


def _read(form: Statement, svm: Model, solver: str, twin: Statement | None, tol: float) -> Attempt:
    try:
        judgement, objective, refuted = _judged(form, svm, tol)
        if twin and not refuted and not _is_near(objective, reference(svm), tol):
            # Far from the origin, rounding hides a refutation that the centred twin shows.
            with contextlib.suppress(NotSeparableError, SolveError):  # its K may have lost digits
                refuted = _judged(twin, twin.svm, tol)[2]
    except InputError as error:
        raise SolveError(f"{solver} gave an unusable answer: {error}") from error
    return Attempt(
        solver=solver,
        objective=objective,
        judgement=judgement,
        state=form.problem.solution,
        rescaled=twin is not None,
        refutes=refuted,
    )


def _judged(form: Statement, svm: Model, tol: float) -> tuple[Judgement, float, bool]:
    """The judgement of its variables, their value, and whether they refute it."""
    judgement = judge(svm, **{role: part.value for role, part in form.answer.items()})
    objective = float(np.squeeze(form.objective.value))
    sound = judgement.defect <= tol  # or a residual that looks small may still move the scores
    refuted = sound and refutes(form, svm, judgement.point, objective, max(tol, CERTIFIED))
    return judgement, objective, refuted
