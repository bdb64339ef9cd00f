"""One way to state an SVM: a CVXPY problem, and where in it the answer is."""

from collections.abc import Callable
from typing import Any

import cvxpy as cp
import numpy as np

from cvxsvm.errors import InputError, NotApplicableError
from cvxsvm.formulations import display
from cvxsvm.formulations.attempts import best_attempt
from cvxsvm.solution import Solution, warn_inaccurate
from cvxsvm.svm import SVM, require_svm


class Formulation:
    """A CVXPY problem that states ``svm``, with the expressions that hold its answer.

    It is judged by its own value and variables, against the reference. Pass at least one of
    ``w``, ``z``, ``alpha`` and ``beta``.

    Args:
        svm: The problem that this claims to state.
        problem: A plain ``cvxpy.Problem``.
        name: What tables call it.
        w: The weights on the features.
        z: The weights on the inputs, z = Aᵀw.
        b: The bias. If it is passed, it is judged too.
        alpha: The dual variables, with w = Σ αᵢyᵢφ(xᵢ).
        beta: The coefficients of w = Σ βᵢφ(xᵢ).
        objective: The value on the common scale ½‖w‖² + C Σ hinge, if the problem's own
            objective is on another.

    Attributes:
        variables: The problem's CVXPY variables, by name.
    """

    def __init__(
        self,
        svm: SVM,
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
        self.svm, self.problem, self.name = require_svm(svm), problem, str(name)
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
        self._recipe: Callable[[SVM], Formulation] | None = None  # set on the built-in forms

    def solve(self, solver: str | None = None, **options: Any) -> Solution:
        """Solve the problem and certify its answer, which is left in ``variables``.

        With no solver named, the installed ones are tried until the answer is certified. A
        built-in form may be retried on an exactly equivalent, rescaled SVM. Its variables are then
        mapped back, and so are the multipliers of ``hard_margin``, ``soft_margin`` and ``dual``.
        Other multipliers are left as None.

        Args:
            solver: The one solver to use, such as ``"CLARABEL"``, ``"ECOS"`` or ``"OSQP"``.
            **options: Passed to CVXPY, over cvxsvm's own settings.

        Raises:
            SolveError: If no solver gave any answer. One that is not certified is returned,
                with an ``InaccurateWarning``.
            NotSeparableError: If this is a hard margin and no plane separates the classes.
        """
        best = best_attempt(self, self.svm, solver, options)
        solution = best.judgement.solution(self.svm, best.objective, best.solver)
        if not solution.certified:
            warn_inaccurate(
                f"{self.name} with {best.solver} is not certified: it may be off by "
                f"{best.error:.1e}, relatively. cvxsvm.optimum gives the reference answer."
            )
        return solution

    def __repr__(self) -> str:
        return (
            display.text(self._recipe, self.svm) if self._recipe else f"{self.name}\n{self.problem}"
        )

    def _repr_latex_(self) -> str | None:
        return display.latex(self.name, self.svm) if self._recipe else None


def _checked(svm: SVM, problem: cp.Problem, role: str, part: Any) -> cp.Expression:
    if role in ("w", "z") and svm.kernel is not None:
        raise NotApplicableError("With a kernel there is no w or z. Pass alpha or beta.")
    m, d = svm._map.shape
    size = {"w": m, "z": d, "b": 1, "objective": 1}.get(role, len(svm.y))
    part = cp.Constant(part) if role == "b" and np.isscalar(part) else part
    if not isinstance(part, cp.Expression) or part.size != size:
        raise InputError(f"{role} must be a CVXPY expression of size {size}, not {part!r}.")
    if {v.id for v in part.variables()} - {v.id for v in problem.variables()}:
        raise InputError(f"{role} uses a variable that is not in the problem.")
    return part
