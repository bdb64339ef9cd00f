"""A formulation as the solvers see it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import cvxpy as cp

from cvxsvm.model import Model
from cvxsvm.solving.units import Unit


@dataclass(frozen=True, eq=False, kw_only=True)
class Recipe:
    """What a built-in formulation declares beside its body.

    Attributes:
        state: The body, to state the same formulation of another model.
        text: The problem, as a terminal shows it.
        latex: Its lines in LaTeX, by their leading words.
        constants: Any further numbers to show, by their symbols in text and in LaTeX.
        units: The unit of each variable, by name.
        multipliers: The unit of each constraint's multiplier that a retry should keep, by position.
    """

    state: Callable[[Model], "Statement"]
    text: str
    latex: Mapping[str, str]
    constants: Mapping[tuple[str, str], Callable[[Model], float]]
    units: Mapping[str, Unit]
    multipliers: Mapping[int, Unit]


@dataclass(frozen=True, eq=False, kw_only=True)
class Statement:
    """A CVXPY problem that claims to state ``svm``.

    Attributes:
        answer: The expressions that hold w, z, b, alpha and beta, where it has them.
        objective: Its value on the common scale.
    """

    svm: Model
    problem: cp.Problem
    name: str
    variables: Mapping[str, cp.Variable]
    answer: Mapping[str, cp.Expression]
    objective: cp.Expression
    recipe: Recipe | None

    @property
    def on_common_scale(self) -> bool:
        """Whether the problem's own objective is the value."""
        return self.objective is self.problem.objective.expr
