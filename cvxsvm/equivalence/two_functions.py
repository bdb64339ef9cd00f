"""Whether two plain functions have one value, such as a primal and the dual derived from it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from cvxsvm._base.errors import InputError
from cvxsvm._base.progress import track
from cvxsvm._base.text import counted
from cvxsvm._base.validation import as_array, several
from cvxsvm.equivalence import pair_battery, plain
from cvxsvm.equivalence.catalogue import RECIPES, VARIANTS
from cvxsvm.equivalence.differences import as_code, difference, relation, untested
from cvxsvm.equivalence.pair_battery import DATA, Arguments
from cvxsvm.equivalence.solvers import solver_names
from cvxsvm.equivalence.trials import Trial, shrunk
from cvxsvm.equivalence.whole_suite import Suite
from cvxsvm.models import SVR

# Between them they take every cone, by two unrelated methods.
_SOLVERS = ("CLARABEL", "ECOS", "SCS")
_TABLES = ("X", "A", "K", "sample_weight")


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
    constraints, and a disagreement counts once two solvers confirm it. A value that is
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
                "equivalent takes functions of X, y and C that return a cvxpy.Problem. So pass "
                "cvxsvm.formulations.dual, say, and not cvxsvm.dual, which takes a model."
            )
    names = solver_names(solvers, _SOLVERS)
    if isinstance(data, str):
        data = _kind(data, functions)
    problems = pair_battery.problems(functions, data) if isinstance(data, str) else _own(data)
    trials = [Trial(functions, problem, names) for problem in track(problems, "Solving both")]
    ran = sorted((trial for trial in trials if trial.took_part), key=lambda trial: trial.size)
    sign = -1 if sum(np.sign(np.prod(t.numbers)) for t in ran if t.numbers) < 0 else 1
    failed = next((trial for trial in ran if trial.verdict(sign) == "differs"), None)
    if not isinstance(data, str):
        return _result(functions, trials, sign, failed, "given")
    kind = f"separable {data}" if pair_battery.is_separable(functions, data) else data
    return _result(functions, trials, sign, failed and shrunk(failed, sign), kind)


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
        return as_array(value, name) if name in _TABLES and value is not None else value

    return [{name: read(name, value) for name, value in problem.items()} for problem in problems]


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
    subject, count = " and ".join(names), counted(len(ran), f"{kind} problem")
    agree = any(trial.numbers for trial in ran) and not left
    if failed:
        related = relation(names, ran)
        what, advice = (failed.fault, "") if failed.fault else difference(names, failed, sign)
        smallest = f"- On the smallest that fails, {what} {'' if related else advice}"
        notes = [f"{subject} DO NOT agree, over {count}.", *related, smallest, as_code(failed)]
    elif left:
        causes = dict.fromkeys(value.trouble for value in left[0].values if value.trouble)
        notes = [
            f"UNDECIDED: {subject} were not both solved on {len(left)} of {count}.",
            *(f"- {cause}" for cause in causes),
            "- That is no pass. If they are not meant for a problem like this one, have them raise "
            "cvxsvm.NotApplicableError, or give your own data.",
            as_code(left[0]),
        ]
    elif not agree:
        cause = "every value is 0" if ran else "no problem suits both"
        notes = [f"UNDECIDED: {subject} were not tested, as {cause}."]
    else:
        notes = [f"{subject} agree, over {count}."]
        minus = "- One value is minus the other, as when a dual is written as a minimisation."
        notes += [minus] * (sign < 0)
    notes += untested(functions, trials, kind)
    cell = f"agree on {len(ran)}" if agree else f"ONLY {len(ran) - len(left)} of {len(ran)}"
    return Equivalence(
        agree=agree,
        counterexample=failed and failed.passed(),
        _cells=[["first", "second", "verdict"], [*map(plain.name_of, functions), cell]],
        _notes=notes,
    )
