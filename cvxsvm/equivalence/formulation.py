"""One way to state a model: a CVXPY problem, and where in it the answer is."""

from typing import Any

import cvxpy as cp
import numpy as np

from cvxsvm._base.errors import InputError, NotApplicableError, warn_inaccurate
from cvxsvm._base.text import Printable
from cvxsvm._base.validation import require
from cvxsvm.equivalence import display
from cvxsvm.equivalence.attempts import attempt
from cvxsvm.equivalence.convexity import nodes
from cvxsvm.equivalence.recipe import Parts, Recipe
from cvxsvm.models import Model, Solution, require_model
from cvxsvm.qp.bounds import CERTIFIED
from cvxsvm.reference.optimum import reference


class Formulation(Printable):
    """A CVXPY problem that states ``svm``, with the expressions that hold its answer.

    It is judged by its own value and variables, against the reference. Pass at least one of
    ``w``, ``z``, ``alpha`` and ``beta``. A plain function needs no ``Formulation``: this is for an
    answer that is not in variables of those names, or a value on another scale.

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

    _recipe: Recipe | None = None  # if a plain function gave the problem
    _as_built: tuple[Any, ...] = ()  # the model, and every node of that problem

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
        self.svm, self.name = require_model(svm), str(name)
        given = {"w": w, "z": z, "b": b, "alpha": alpha, "beta": beta, "objective": objective}
        self._take(_as_problem(problem), {k: part for k, part in given.items() if part is not None})
        if not self._answer:
            raise InputError("Say where the answer is: pass w, z, alpha or beta.")

    @property
    def problem(self) -> cp.Problem:
        """The CVXPY problem. Assign another to change it, and that one is solved and judged."""
        return self._problem

    @problem.setter
    def problem(self, problem: cp.Problem) -> None:
        same_objective = _as_problem(problem).objective.expr is self._problem.objective.expr
        if self._recipe:
            self._take(problem, self._recipe.parts(problem, self.svm))
        elif self._objective is None:
            self._take(problem, self._answer)
        elif same_objective:
            self._take(problem, self._answer | {"objective": self._objective})
        else:
            raise InputError(
                "objective= was written for the old objective. Make a new Formulation."
            )

    def solve(self, solver: str | None = None, **options: Any) -> Solution:
        """Solve the problem as it stands, and certify its answer, which is left in ``variables``.

        With no solver named, the installed ones are tried until the answer is certified. A
        built-in form that has not been changed may be retried on an exactly equivalent, rescaled
        SVM. Its variables are then mapped back, and so are the multipliers of ``hard_margin``,
        ``soft_margin`` and ``dual``. Other multipliers are left as None. Nothing is retried once a
        feasible point has beaten the optimum, as that refutes the formulation.

        Args:
            solver: The one solver to use, such as ``"CLARABEL"``, ``"ECOS"`` or ``"OSQP"``.
            **options: Passed to CVXPY, over cvxsvm's own settings.

        Raises:
            SolveError: If no solver gave any answer. One that is not certified is returned,
                with an ``InaccurateWarning``.
            NotSeparableError: If this is a hard margin and no plane separates the classes.
        """
        best = attempt(self, self.svm, solver, options)[0]
        if best.judgement is None:
            raise InputError(
                "No variable of the problem holds its answer. Name one w, z, alpha or beta, as in "
                'cp.Variable(d, name="w").'
            )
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
        if recipe := self._untouched:
            return display.text(recipe, self.svm)
        return f"{self.name}\n{self.problem}"

    def _repr_latex_(self) -> str | None:
        return display.typeset(recipe, self.svm) if (recipe := self._untouched) else None

    @property
    def _untouched(self) -> Recipe | None:
        """Its recipe, if it is built in and nothing in it has been replaced."""
        if not (self._recipe and self._recipe.built_in):
            return None
        same = list(map(id, self._as_built)) == list(map(id, [self.svm, *nodes(self.problem)]))
        return self._recipe if same else None

    def _with(self, **changes: Any) -> "Formulation":
        """Its plain function's formulation, of the model with these changes."""
        assert self._recipe
        return _built(self._recipe, self.svm.replace(**changes))

    def _take(self, problem: cp.Problem, parts: Parts) -> None:
        checked = {role: _checked(self.svm, problem, role, part) for role, part in parts.items()}
        self._problem, self._objective = problem, checked.pop("objective", None)
        self._answer = checked if checked.keys() - {"b"} else {}
        roles = {id(part): role for role, part in self._answer.items()}
        self.variables = {roles.get(id(v), v.name()): v for v in problem.variables()}


def stated(recipe: Recipe, svm: Model) -> Formulation:
    """A plain function's formulation of a model.

    Raises:
        NotApplicableError: If it does not apply to that model.
    """
    return _built(recipe, recipe.stated_model(svm))


def _built(recipe: Recipe, svm: Model) -> Formulation:
    form, problem = object.__new__(Formulation), recipe.problem(svm)
    form.svm, form.name, form._recipe = svm, recipe.name, recipe
    form._take(problem, recipe.parts(problem, svm))
    form._as_built = (svm, *nodes(problem)) if recipe.built_in else ()
    return form


def _as_problem(problem: Any) -> cp.Problem:
    return require(problem, cp.Problem, "problem must be a cvxpy.Problem")


def _checked(svm: Model, problem: cp.Problem, role: str, part: Any) -> cp.Expression:
    if role in ("w", "z") and svm.kernel is not None:
        raise NotApplicableError("With a kernel there is no w or z. Pass alpha or beta.")
    m, d = svm._samples.map.shape
    size = {"w": m, "z": d, "b": 1, "objective": 1}.get(role, len(svm._samples))
    part = cp.Constant(part) if role == "b" and np.isscalar(part) else part
    if not isinstance(part, cp.Expression) or part.size != size:
        raise InputError(f"{role} must be a CVXPY expression of size {size}, not {part!r}.")
    if {v.id for v in part.variables()} - {v.id for v in problem.variables()}:
        raise InputError(
            f"{role} uses a variable that is not in the problem. Make a Formulation with the "
            "problem's own variables."
        )
    return part
