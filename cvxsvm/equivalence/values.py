"""A problem's optimal value with no reference: checked for feasibility, and confirmed."""

import math
from collections.abc import Iterator
from typing import Any

import cvxpy as cp
import numpy as np

from cvxsvm._base.errors import NotApplicableError, SolveError
from cvxsvm.equivalence import solvers
from cvxsvm.equivalence.feasibility import satisfies

# Values this close, relatively, are the same. Solvers reach a tenth of it on any kind of cone.
TOLERANCE = 1e-6
# A value this small may be a solver's 0.
ZERO = 1e-9


def same(first: float, second: float) -> bool:
    return math.isfinite(first) and math.isclose(first, second, rel_tol=TOLERANCE, abs_tol=ZERO)


class Value:
    """What runs of solvers have shown of one problem. No status alone is believed.

    Attributes:
        found: The value of each run that ended at a feasible point, or reported that there is no
            optimum. Then it is infinite, as CVXPY has it: +∞ for an infeasible minimisation.
    """

    def __init__(self, problem: cp.Problem, names: list[str]) -> None:
        self.problem, self.found = problem, list[float]()
        self.maximises = isinstance(problem.objective, cp.Maximize)
        self._runs = self._each_run(names)

    def run(self) -> bool:
        """Solve it under the next solver or setting, if any is left."""
        for solver, settings in self._runs:
            try:
                with np.errstate(all="ignore"):
                    solvers.run(self.problem, solver, settings)
                    if satisfies(self.problem, TOLERANCE / 10):
                        self.found.append(self._at_the_point())
            except solvers.NoOptimum:
                if self.problem.value is not None:  # it is None if the solver cannot tell which
                    self.found.append(float(self.problem.value))
            except SolveError:
                pass
            return True
        return False

    @property
    def best(self) -> float:
        """The best value at a feasible point, or else the last report, or else NaN."""
        finite = [value for value in self.found if math.isfinite(value)]
        return (max if self.maximises else min)(finite) if finite else [math.nan, *self.found][-1]

    def is_confirmed(self, within: float) -> bool:
        """Whether two runs gave the best value to within that much."""
        return (
            sum(value == self.best or abs(value - self.best) < within for value in self.found) > 1
        )

    def __str__(self) -> str:
        if math.isinf(self.best):
            return "unbounded" if (self.best > 0) == self.maximises else "infeasible"
        return "unsolved" if math.isnan(self.best) else f"{self.best + 0:.8g}"

    def _each_run(self, names: list[str]) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each solver that can take the problem with our settings, and then with its own."""
        able = []
        for name in names:
            try:
                able += solvers.suited(self.problem, name)
            except NotApplicableError:
                continue
        yield from ((name, settings) for name in able for settings in solvers.rounds(name, {}))
        yield from ((name, {"warm_start": False}) for name in able)

    def _at_the_point(self) -> float:
        """The objective's value, or the solver's if rounding left the domain of a logarithm."""
        value = float(self.problem.value)
        return value if math.isfinite(value) else float(self.problem.solution.opt_val)
