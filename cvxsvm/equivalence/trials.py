"""Two functions on one problem, with no reference: each value is checked, and then confirmed."""

import math
from typing import Any

import cvxpy as cp
import numpy as np

from cvxsvm._base.errors import NotApplicableError, SolveError
from cvxsvm.equivalence import plain, solvers
from cvxsvm.equivalence.pair_battery import Arguments

# Values this close, relatively, are the same. Solvers reach a tenth of it on any kind of cone.
_TOLERANCE = 1e-6
# A value this small may be a solver's 0.
_ZERO = 1e-9

_BY_ROW = ("X", "y", "sample_weight")


def _same(first: float, second: float) -> bool:
    return math.isfinite(first) and math.isclose(first, second, rel_tol=_TOLERANCE, abs_tol=_ZERO)


class Value:
    """What runs of solvers have shown of one problem. No status alone is believed.

    Attributes:
        found: The solver and value of each run that ended at a feasible point, or found no optimum.
            Then the value is infinite, as CVXPY has it: +∞ for an infeasible minimisation.
        trouble: What last went wrong in a run.
    """

    def __init__(self, problem: cp.Problem, names: list[str]) -> None:
        self.problem, self.found, self.trouble = problem, list[tuple[str, float]](), ""
        self.maximises = isinstance(problem.objective, cp.Maximize)
        able = []
        for name in names:
            try:
                able += solvers.suited(problem, name)
            except NotApplicableError as error:
                self.trouble = str(error)
        self._runs = [(name, settings) for name in able for settings in solvers.rounds(name, {})]
        self._runs += [(name, {"warm_start": False}) for name in able]

    def run(self) -> bool:
        """Solve it once more, if it can: by each solver with our settings, then with its own."""
        if not self._runs:
            return False
        solver, settings = self._runs.pop(0)
        try:
            with np.errstate(all="ignore"):
                solvers.run(self.problem, solver, settings)
                if solvers.satisfies(self.problem, _TOLERANCE / 10):
                    self.found.append((solver, self._at_the_point()))
        except solvers.NoOptimum:
            report = self.problem.value  # it is None if the solver cannot tell which
            if "infeasible" in self.problem.status and self._has_a_point(solver):
                self.trouble = f"{solver} reported that a feasible problem is infeasible."
            elif report is not None:
                self.found.append((solver, float(report)))
        except SolveError as error:
            self.trouble = str(error)
        return True

    @property
    def best(self) -> float:
        """The best value at a feasible point, or else the last report, or else NaN."""
        values = [math.nan, *(value for _, value in self.found)]
        finite = filter(math.isfinite, values)
        return (max if self.maximises else min)(finite, default=values[-1])

    def is_confirmed(self, within: float) -> bool:
        """Whether two solvers gave the best value to within that much.

        If in the end only one solver has answered, two of its settings will do.
        """
        by = [solver for solver, v in self.found if v == self.best or abs(v - self.best) < within]
        alone = not self._runs and len({solver for solver, _ in self.found}) == 1
        return len(by if alone else set(by)) > 1

    def __str__(self) -> str:
        if math.isinf(self.best):
            return "unbounded" if (self.best > 0) == self.maximises else "infeasible"
        return "unsolved" if math.isnan(self.best) else f"{self.best + 0:.8g}"

    def _has_a_point(self, solver: str) -> bool:
        """Whether its constraints can be met. Solvers may take a huge value for infeasibility."""
        constraints = [*self.problem.constraints, *self.problem.objective.expr.domain]
        feasibility = cp.Problem(cp.Minimize(0), constraints)
        try:
            solvers.run(feasibility, solver, {})
        except SolveError:
            return False
        return solvers.satisfies(feasibility, _TOLERANCE / 10)

    def _at_the_point(self) -> float:
        """The objective's value, or the solver's if rounding left the domain of a logarithm."""
        value = float(self.problem.value)
        return value if math.isfinite(value) else float(self.problem.solution.opt_val)


class Trial:
    """Both functions on one problem.

    Attributes:
        values: That of each function, unless one of them gave no problem to solve.
        fault: Why one gave none, if that is a failure.
        refusal: Why one gave none, if it raised ``NotApplicableError``.
    """

    def __init__(
        self, functions: tuple[plain.Plain, ...], arguments: Arguments, solvers: list[str]
    ) -> None:
        self.functions, self.arguments, self.solvers = functions, arguments, solvers
        self.values: list[Value] = []
        self.fault = self.refusal = ""
        for function in functions:
            try:
                self.values.append(Value(plain.convex(function, self.given_to(function)), solvers))
            except NotApplicableError as error:
                self.refusal = f"{plain.name_of(function)}: {error}"
            except (Exception, SystemExit) as error:  # it is the user's code, and is reported on
                self.fault = f"{plain.name_of(function)}: {plain.what_it_raised(function, error)}"
        self.values = self.values if len(self.values) == len(functions) else []
        for value in self.values:
            value.run()

    @property
    def took_part(self) -> bool:
        return bool(self.values or self.fault)

    @property
    def numbers(self) -> list[float]:
        """The two values, if both are finite and either is not 0. Otherwise nothing."""
        best = [value.best for value in self.values]
        return best if np.isfinite(best).all() and np.any(np.abs(best) > _ZERO) else []

    @property
    def size(self) -> tuple[bool, int, int]:
        """Smaller for a problem that is easier to work by hand."""
        table = np.asarray(self.arguments.get("X", self.arguments.get("K", 0)))
        optional = sum(self.arguments.get(name) is not None for name in ("A", "sample_weight"))
        optional += self.arguments.get("bias") is False
        return not 0.1 <= np.abs(table).max() <= 20, optional, table.size

    def given_to(self, function: plain.Plain) -> Arguments:
        """The same problem for either function: with no A beside it, X holds the features."""
        values, names = dict(self.arguments), plain.defaults_of(function)
        if "X" in values:
            features = values["X"] if values.get("A") is None else values["X"] @ values["A"].T
            values["X"] = values["X"] if "A" in names else features
            values |= {"K": features @ features.T} if "K" in names.keys() - values.keys() else {}
        return {"A": None, "sample_weight": None} | values

    def verdict(self, sign: int) -> str:
        """``"agrees"``, ``"differs"`` or ``"undecided"``, after as many more runs as it takes."""
        if self.fault:
            return "differs"
        first, second = self.values
        while not self.agrees(sign):
            gap = abs(first.best - sign * second.best)  # NaN if neither has an optimum
            unsure = [value for value in self.values if not value.is_confirmed(gap / 10)]
            if not unsure:
                return "differs" if any(math.isfinite(v.best) for v in self.values) else "undecided"
            if not any([value.run() for value in unsure]):  # noqa: C419, as each must run
                return "undecided"
        return "agrees"

    def agrees(self, sign: int) -> bool:
        return bool(self.values) and _same(self.values[0].best, sign * self.values[1].best)

    def kind(self, sign: int) -> tuple[Any, ...]:
        """What a smaller problem must share with this one, to show the same slip."""
        best = [value.best for value in self.values]
        return self.fault[:40], *np.isfinite(best), bool(best and best[0] < sign * best[1])

    def passed(self) -> Arguments:
        """The arguments that either function was given."""
        first, second = (plain.chosen(f, self.given_to(f), strict=False) for f in self.functions)
        passed = first | second
        return passed | ({"X": self.arguments["X"]} if "X" in passed else {})


def shrunk(trial: Trial, sign: int) -> Trial:
    """The problem without each row that its failure does not need. Every class stays."""
    for row in reversed(range(len(trial.arguments["X"]))):
        old = trial.arguments
        by_row = {
            name: np.delete(old[name], row, 0) for name in _BY_ROW if old.get(name) is not None
        }
        is_a_class = np.isin(old["y"], (-1, 0, 1, 2, 3)).all()
        if len(by_row["y"]) < 2 or (is_a_class and old["y"][row] not in by_row["y"]):
            continue
        smaller = Trial(trial.functions, old | by_row, trial.solvers)
        if smaller.took_part and smaller.verdict(sign) == "differs":
            trial = smaller if smaller.kind(sign) == trial.kind(sign) else trial
    return trial
