"""Whether two plain functions have one value, such as a primal and the dual derived from it."""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from cvxsvm._base.errors import InputError, NotApplicableError
from cvxsvm._base.progress import track
from cvxsvm._base.validation import as_array
from cvxsvm.equivalence import pair_battery, plain, relations
from cvxsvm.equivalence import solvers as known
from cvxsvm.equivalence.catalogue import RECIPES, VARIANTS
from cvxsvm.equivalence.judging import several, solver_names
from cvxsvm.equivalence.pair_battery import DATA, Arguments
from cvxsvm.equivalence.values import ZERO, Value, same
from cvxsvm.equivalence.whole_suite import Suite
from cvxsvm.models import SVR

# Between them they take every cone, by two unrelated methods.
_SOLVERS = ("CLARABEL", "ECOS", "SCS")
_BY_ROW = ("X", "y", "sample_weight")


class Equivalence(Suite):
    """The result of ``equivalent``. It shows as a table, and is true only if ``agree`` is.

    Attributes:
        agree: Whether the two have the same value on every problem, and none was left undecided.
        counterexample: The dict of arguments of the smallest problem that fails, or None.
    """


def equivalent(
    first: plain.Plain,
    second: plain.Plain,
    *,
    data: str | Iterable[Mapping[str, Any]] = "binary",
    solvers: Sequence[str] | None = None,
) -> Equivalence:
    """Whether two plain functions have the same optimal value, to 1e-6, on many small problems.

    There is no reference, so they may state any convex problem. Each answer is checked against its
    constraints, and a disagreement counts once two solvers or settings confirm it. A value that is
    minus the other's on every problem agrees. A factor or an offset does not, and is named.

    Args:
        first: A function from arrays and numbers to a ``cvxpy.Problem``. It is called with those
            that it names of ``X``, ``y``, ``C``, ``nu``, ``epsilon``, ``radius``, ``A``, ``K``,
            ``bias`` and ``sample_weight``. If it has no ``C`` or ``nu``, the data are separable.
        second: Another.
        data: ``"binary"`` for labels ±1, ``"regression"``, ``"multiclass"`` for classes 0, 1, 2, …,
            or your own list of dicts of arguments. A built-in form knows its own kind.
        solvers: Their names, in the order to try them. The default is Clarabel, ECOS and SCS.
    """
    functions = first, second
    for function in functions:
        if not (callable(function) and plain.is_plain(function)):
            raise InputError(
                "equivalent takes functions of X, y and C that return a cvxpy.Problem, such as "
                f"cvxsvm.formulations.dual, and {plain.name_of(function)} is not one."
            )
    default = [name for name in _SOLVERS if name in known.installed()]
    names = solver_names(default if solvers is None else solvers)
    if isinstance(data, str):
        data = _kind(data, functions)
    problems = pair_battery.problems(functions, data) if isinstance(data, str) else _own(data)
    trials = [Trial(functions, problem, names) for problem in track(problems, "Solving both")]
    ran = sorted((trial for trial in trials if trial.took_part), key=lambda trial: trial.size)
    sign = -1 if sum(np.sign(a * b) for a, b in _finite_values(ran)) < 0 else 1
    failed = next((trial for trial in ran if trial.verdict(sign) == "differs"), None)
    if failed and isinstance(data, str):
        failed = _shrunk(failed, sign)
    return _result(functions, trials, sign, failed, data if isinstance(data, str) else "given")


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
        return bool(self.values) and same(self.values[0].best, sign * self.values[1].best)

    def kind(self, sign: int) -> tuple[Any, ...]:
        """What a smaller problem must share with this one, to show the same slip."""
        best = [value.best for value in self.values]
        return self.fault[:40], *np.isfinite(best), bool(best and best[0] < sign * best[1])

    def passed(self) -> Arguments:
        """The arguments that either function was given."""
        first, second = (plain.chosen(f, self.given_to(f), strict=False) for f in self.functions)
        passed = first | second
        return passed | ({"X": self.arguments["X"]} if "X" in passed else {})


def _kind(data: str, functions: Iterable[plain.Plain]) -> str:
    if data not in DATA:
        raise InputError(f"data must be {', '.join(map(repr, DATA))} or a list of dicts.")
    own = {function: kind for *pair, kind in VARIANTS.values() for function in pair}
    own |= {recipe.function: "regression" for recipe in RECIPES.values() if recipe.model is SVR}
    return next((own[f] for f in functions if f in own), data) if data == "binary" else data


def _own(data: Any) -> list[Arguments]:
    problems = [data] if isinstance(data, Mapping) else several(data)
    if not problems or not all(isinstance(problem, Mapping) for problem in problems):
        raise InputError(
            'data must hold a dict for each problem, as in [{"X": X, "y": y, "C": 1}].'
        )

    def read(name: str, value: Any) -> Any:
        if name == "y":  # classes stay whole numbers
            return np.asarray(value)
        return (
            as_array(value, name) if name in (*_BY_ROW, "A", "K") and value is not None else value
        )

    return [{name: read(name, value) for name, value in problem.items()} for problem in problems]


def _finite_values(trials: Iterable[Trial]) -> list[tuple[float, float]]:
    pairs = [(trial.values[0].best, trial.values[1].best) for trial in trials if trial.values]
    return [pair for pair in pairs if np.isfinite(pair).all() and np.abs(pair).max() > ZERO]


def _shrunk(trial: Trial, sign: int) -> Trial:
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


def _result(
    functions: Sequence[plain.Plain],
    trials: list[Trial],
    sign: int,
    failed: Trial | None,
    kind: str,
) -> Equivalence:
    names, ran = list(map(plain.name_of, functions)), [t for t in trials if t.took_part]
    if names[0] == names[1]:
        names = [f"the first {names[0]}", f"the second {names[1]}"]
    left = sorted((trial for trial in ran if not trial.agrees(sign)), key=lambda trial: trial.size)
    subject, count = " and ".join(names), f"{len(ran)} {kind} problem{'s' * (len(ran) != 1)}"
    agree = bool(_finite_values(ran)) and not left
    if failed:
        solved = [t for t in ran if _finite_values([t])]
        notes = [
            f"{subject} DO NOT agree, over {count}.",
            *relations.named(names, [(t.arguments, *_finite_values([t])[0]) for t in solved]),
            f"- On the smallest that fails, {failed.fault or _difference(names, failed, sign)}",
            _as_code(failed),
        ]
    elif left:
        notes = [
            f"UNDECIDED: {subject} were not both solved on {len(left)} of {count}.",
            "- That is no pass. If they are not meant for a problem like this one, have them raise "
            "cvxsvm.NotApplicableError, or give your own data.",
            _as_code(left[0]),
        ]
    elif not agree:
        cause = "every value is 0" if ran else "no problem suits both"
        notes = [f"UNDECIDED: {subject} were not tested, as {cause}."]
    else:
        notes = [f"{subject} agree, over {count}."]
        minus = "- One value is minus the other, as when a dual is written as a minimisation."
        notes += [minus] * (sign < 0)
    refusals = [trial.refusal for trial in trials if not trial.took_part]
    notes += [f"- {refusals.count(why)} sat out. {why}" for why in dict.fromkeys(refusals)]
    cell = f"agree on {len(ran)}" if agree else f"ONLY {len(ran) - len(left)} of {len(ran)}"
    return Equivalence(
        agree=agree,
        counterexample=failed and failed.passed(),
        _cells=[["first", "second", "verdict"], [*map(plain.name_of, functions), cell]],
        _notes=notes,
    )


def _difference(names: list[str], trial: Trial, sign: int) -> str:
    """The two values, and what their order shows if one is a primal's and the other a dual's."""
    first, second = trial.values
    said = f"{names[0]} is {first} and {names[1]} is {second}."
    for name, value in zip(names, trial.values, strict=True):
        if str(value) == "infeasible":
            return f"{said} No point meets the constraints of {name}, so one of them is too strict."
        if str(value) == "unbounded":
            return (
                f"{said} Nothing stops the objective of {name}, so a constraint or a term is lost."
            )
    # A dual is maximised, or else minimised with the opposite sign.
    if first.maximises + second.maximises != (sign > 0):
        return said
    dual = int(second.maximises if sign > 0 else "dual" not in names[0])
    if sign * trial.values[dual].best > trial.values[1 - dual].best:
        return (
            f"{said} So a feasible point of {names[dual]} beats the primal, which no true dual can "
            "do (weak duality). Look for a lost constraint or term, or a bound that is too loose."
        )
    return (
        f"{said} So {names[dual]} falls short of the primal. Look for an extra constraint, a bound "
        "that is too tight, or a term that is too large."
    )


def _as_code(trial: Trial) -> str:
    """A program that states the problem and solves both, with their values beside it."""
    passed = trial.passed()
    lines = [f"{name} = {_literal(value)}" for name, value in passed.items()]
    for function, value in zip_longest(trial.functions, trial.values):
        given = plain.chosen(function, trial.given_to(function), strict=False)
        words = {name: name for name in given}
        if "X" in given and "A" not in given and passed.get("A") is not None:
            words["X"] = "X @ A.T"
        call = f"{plain.name_of(function)}({', '.join(f'{k}={v}' for k, v in words.items())})"
        lines.append(f"{call}.solve()" + (f"  # {value}" if value else ""))
    return textwrap.indent("\n".join(lines), "    ")


def _literal(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    return repr(np.asarray(value).tolist() if np.isscalar(value) else value).replace(
        "inf", "np.inf"
    )
