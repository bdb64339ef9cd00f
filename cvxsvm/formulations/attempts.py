"""Trying solvers, settings and units until a formulation's own answer is certified.

However an answer was found, it is put into the formulation's own variables, and judged by them and
by the value of the formulation's own objective there.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import cvxpy as cp
import numpy as np

from cvxsvm.errors import InputError, SolveError
from cvxsvm.formulations import solvers
from cvxsvm.formulations.rescaling import Rescaling, rescalings
from cvxsvm.reference.answers import Judgement, judge
from cvxsvm.reference.certificate import CERTIFIED
from cvxsvm.reference.optimum import reference
from cvxsvm.svm import SVM

if TYPE_CHECKING:
    from cvxsvm.formulations.formulation import Formulation

# A certified value that is off by more than this is still worth another try.
AIM = 5e-9


@dataclass(frozen=True, eq=False)
class Attempt:
    """What one run of a solver gave. ``state`` is CVXPY's record of the variables."""

    solver: str
    objective: float
    judgement: Judgement
    state: Any

    @property
    def error(self) -> float:
        return self.judgement.error(self.objective)


def best_attempt(
    form: "Formulation", svm: SVM, solver: str | None, options: Mapping[str, Any], aim: float = AIM
) -> Attempt:
    """The first answer that is certified for ``svm`` with its value on aim, or else the best."""
    names = solvers.suited(form.problem, solver)
    optimum = reference(svm).best.value
    attempts, failures = [], {}
    for name in names:
        for run in _runs(form, name, options):
            try:
                run()
                attempt = _read(form, svm, name)
            except SolveError as error:
                failures[name] = str(error)
                continue
            if attempt.error <= CERTIFIED and abs(attempt.objective - optimum) <= aim * optimum:
                return attempt
            attempts.append(attempt)
        if any(attempt.error <= CERTIFIED for attempt in attempts):
            break
    if not attempts:
        raise SolveError(" ".join(failures.values()))
    best = min(attempts, key=lambda attempt: attempt.error)
    _load(form.problem, best.state)
    return best


def _runs(
    form: "Formulation", solver: str, options: Mapping[str, Any]
) -> Iterator[Callable[[], None]]:
    rounds = solvers.rounds(solver, options)
    for settings in rounds:
        yield partial(solvers.run, form.problem, solver, settings)
    if form._recipe:
        for rescaling in rescalings(form.svm, in_z="z" in form.variables):
            twin = form._recipe(rescaling.svm)
            for settings in rounds:
                yield partial(_run_rescaled, form, twin, rescaling, solver, settings)


def _run_rescaled(
    form: "Formulation",
    twin: "Formulation",
    rescaling: Rescaling,
    solver: str,
    settings: Mapping[str, Any],
) -> None:
    """Solve the formulation's twin on the rescaled SVM, and load the answer into ``form``."""
    on_common_scale = twin._objective is twin.problem.objective.expr
    size = reference(form.svm).best.value / rescaling.t**2 if on_common_scale else 1.0
    problem = cp.Problem(twin.problem.objective / size, twin.problem.constraints)
    solvers.run(problem, solver, settings)
    back = rescaling.variables({name: v.value for name, v in twin.variables.items()})
    duals = [size * constraint.dual_value for constraint in problem.constraints]
    duals = rescaling.multipliers(form.name, duals, back)
    primal_values = {form.variables[name].id: value for name, value in back.items()}
    dual_values = {c.id: dual for c, dual in zip(form.problem.constraints, duals, strict=False)}
    _load(
        form.problem, cp.reductions.Solution(problem.status, None, primal_values, dual_values, {})
    )


def _load(problem: cp.Problem, state: Any) -> None:
    for constraint in problem.constraints:  # so that no multiplier outlives its answer
        for variable in constraint.dual_variables:
            variable.save_value(None)
    with np.errstate(all="ignore"):
        problem.unpack(state)


def _read(form: "Formulation", svm: SVM, solver: str) -> Attempt:
    try:
        with np.errstate(all="ignore"):
            judgement = judge(svm, **{role: part.value for role, part in form._answer.items()})
            objective = float(np.squeeze(form._objective.value))
    except InputError as error:
        raise SolveError(f"{solver} gave an unusable answer: {error}") from error
    return Attempt(solver, objective, judgement, form.problem.solution)
