"""One way to state a model: a CVXPY problem, and where in it the answer is."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any

import cvxpy as cp
import numpy as np

from cvxsvm import limits
from cvxsvm.errors import InputError, NotApplicableError
from cvxsvm.formulations.conditions import no_kernel
from cvxsvm.model import Model, require_model, samples
from cvxsvm.qp.bounds import CERTIFIED
from cvxsvm.reference.optimum import reference
from cvxsvm.solution import Solution, warn_inaccurate
from cvxsvm.solving import display
from cvxsvm.solving.attempts import attempt
from cvxsvm.solving.statement import Recipe, Statement
from cvxsvm.solving.units import Unit
from cvxsvm.svm import SVM, is_hard


class Formulation:
    """A CVXPY problem that states ``svm``, with the expressions that hold its answer.

    It is judged by its own value and variables, against the reference. Pass at least one of
    ``w``, ``z``, ``alpha`` and ``beta``.

    Args:
        svm: The ``SVM``, or other model, that this claims to state.
        problem: A plain ``cvxpy.Problem``.
        name: What tables call it.
        w: The weights on the features.
        z: The weights on the inputs, z = Aᵀw.
        b: The bias. If it is passed, it is judged too.
        alpha: The dual variables, with w = Σ αᵢyᵢφ(xᵢ).
        beta: The coefficients of w = Σ βᵢφ(xᵢ).
        objective: The value on the model's scale, which for an SVM is ½‖w‖² + C Σ hinge, if the
            problem's own objective is on another.

    Attributes:
        variables: The problem's CVXPY variables, by name.
    """

    def __init__(
        self,
        svm: Model,
        problem: cp.Problem,
        *,
        name: str,
        w: cp.Expression | None = None,
        z: cp.Expression | None = None,
        b: cp.Expression | None = None,
        alpha: cp.Expression | None = None,
        beta: cp.Expression | None = None,
        objective: cp.Expression | None = None,
    ) -> None:
        if not isinstance(problem, cp.Problem):
            raise InputError(f"problem must be a cvxpy.Problem, not a {type(problem).__name__}.")
        self.svm, self.problem, self.name = require_model(svm), problem, str(name)
        given = {"w": w, "z": z, "b": b, "alpha": alpha, "beta": beta}
        self._answer = {
            role: _checked(svm, problem, role, part)
            for role, part in given.items()
            if part is not None
        }
        if not self._answer.keys() - {"b"}:
            raise InputError("Say where the answer is: pass w, z, alpha or beta.")
        self._objective = problem.objective.expr
        if objective is not None:
            self._objective = _checked(svm, problem, "objective", objective)
        roles = {id(part): role for role, part in self._answer.items()}
        self.variables = {roles.get(id(v), v.name()): v for v in problem.variables()}
        self._recipe: Recipe | None = None  # set on the built-in forms

    def solve(self, solver: str | None = None, **options: Any) -> Solution:
        """Solve the problem and certify its answer, which is left in ``variables``.

        With no solver named, the installed ones are tried until the answer is certified. A
        built-in form may be retried on an exactly equivalent, rescaled SVM. Its variables are then
        mapped back, and so are the multipliers of ``hard_margin``, ``soft_margin`` and ``dual``.
        Other multipliers are left as None. Nothing is retried once a feasible point has beaten
        the optimum, as that refutes the formulation.

        Args:
            solver: The one solver to use, such as ``"CLARABEL"``, ``"ECOS"`` or ``"OSQP"``.
            **options: Passed to CVXPY, over cvxsvm's own settings.

        Raises:
            SolveError: If no solver gave any answer. One that is not certified is returned,
                with an ``InaccurateWarning``.
            NotSeparableError: If this is a hard margin and no plane separates the classes.
        """
        best = attempt(statement(self), self.svm, solver, options)[0]
        fault = best.fault_in_value(reference(self.svm), CERTIFIED)
        solution = best.judgement.solution(self.svm, best.objective, best.solver, fault)
        if not solution.certified:
            cause = fault or f"It may be off by {best.error:.1e}, relatively."
            warn_inaccurate(
                f"{self.name} with {best.solver} is not certified. {cause} "
                "cvxsvm.optimum gives the reference answer."
            )
        return solution

    def __repr__(self) -> str:
        if self._recipe:
            return display.text(self.name, self._recipe, self.svm)
        return f"{self.name}\n{self.problem}"

    def _repr_latex_(self) -> str | None:
        return display.latex(self.name, self._recipe, self.svm) if self._recipe else None


Body = Callable[[Any], Formulation]


def built_in(
    *,
    of: type[Model] = SVM,
    when: Sequence[Callable[[Any], str | None]] = (),
    hard: bool = False,
    units: Mapping[str, Unit],
    multipliers: Mapping[int, Unit] | None = None,
    latex: Mapping[str, str],
    constants: Mapping[tuple[str, str], Callable[[Any], float]] | None = None,
) -> Callable[[Body], Body]:
    """Declare a formulation, so that it is guarded, displayed, and retried in other units.

    It applies to a model ``of`` that class ``when`` no condition objects, and with ``hard`` it
    states C = ∞ whatever C is. ``Recipe`` explains the rest. The second paragraph of the
    docstring is the text.
    """

    def decorate(body: Body) -> Body:
        recipe = Recipe(
            state=lambda svm: statement(body(svm)),
            text=display.blackboard(body),
            latex=latex,
            constants=constants or {},
            units=units,
            multipliers=multipliers or {},
        )

        @wraps(body)
        def guarded(svm: Any) -> Formulation:
            name, size = body.__name__, _entries(require_model(svm), explicit=no_kernel in when)
            if not isinstance(svm, of):
                own = "cvxsvm" if isinstance(svm, SVM) else f"cvxsvm.{type(svm).__name__}"
                raise NotApplicableError(
                    f"{name} states the model {of.__name__}. Use one of {own}.FORMULATIONS."
                )
            limits.CVXPY.check(size, f"The CVXPY problem of {name}")
            for condition in when:
                if objection := condition(svm):
                    raise NotApplicableError(f"{name} {objection}")
            form = body(svm.replace(C=math.inf) if hard and not is_hard(svm) else svm)
            if missing := form.variables.keys() - units.keys():
                raise InputError(f"{name} gives no unit for {min(missing)!r}. Add it to units.")
            form._recipe = recipe
            return form

        vars(guarded)["model"] = of
        return guarded

    return decorate


def statement(form: Formulation) -> Statement:
    """The formulation as the solvers see it."""
    return Statement(
        svm=form.svm,
        problem=form.problem,
        name=form.name,
        variables=form.variables,
        answer=form._answer,
        objective=form._objective,
        recipe=form._recipe,
    )


def _entries(svm: Model, *, explicit: bool) -> int:
    """The size of the largest matrix that a formulation would hold."""
    n, found = len(samples(svm)), samples(svm)
    if svm.kernel is not None:
        return 0 if explicit else n * n
    return found.entries if explicit else n * found.map.n_coordinates


def _checked(svm: Model, problem: cp.Problem, role: str, part: Any) -> cp.Expression:
    if role in ("w", "z") and svm.kernel is not None:
        raise NotApplicableError("With a kernel there is no w or z. Pass alpha or beta.")
    m, d = samples(svm).map.shape
    size = {"w": m, "z": d, "b": 1, "objective": 1}.get(role, len(samples(svm)))
    part = cp.Constant(part) if role == "b" and np.isscalar(part) else part
    if not isinstance(part, cp.Expression) or part.size != size:
        raise InputError(f"{role} must be a CVXPY expression of size {size}, not {part!r}.")
    if {v.id for v in part.variables()} - {v.id for v in problem.variables()}:
        raise InputError(f"{role} uses a variable that is not in the problem.")
    return part
