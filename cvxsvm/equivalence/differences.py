"""What to tell a student whose two functions differ: how, and on which problem."""

import textwrap
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from cvxsvm.equivalence import plain
from cvxsvm.equivalence.pair_battery import Arguments
from cvxsvm.equivalence.trials import Trial

# With fewer problems, some relation would hold by chance.
_ENOUGH = 3
# A relation holds if it gives each value to this share, which leaves the solvers room.
_FITS = 1e-4

_TOO_LOOSE = "Look for a lost constraint or term, or a bound that is too loose."
_TOO_TIGHT = "Look for an extra constraint, a bound that is too tight, or a term that is too large."


def relation(names: Sequence[str], trials: Sequence[Trial]) -> list[str]:
    """A note on the factor or the offset between the values, if it is the same on every problem."""
    trials = [trial for trial in trials if trial.numbers]
    if len(trials) < _ENOUGH:
        return []
    scales = _scales([trial.arguments for trial in trials])
    first, second = np.transpose([trial.numbers for trial in trials])
    size = np.maximum(np.abs(first), np.abs(second))
    with np.errstate(all="ignore"):
        for symbol, scale in scales.items():
            k = np.median(second / (scale * first))
            if _fits(second - k * scale * first, size) and (factor := _product(k, symbol)) != "1":
                return [f"- On every problem, {names[1]} is {names[0]} times a factor of {factor}."]
        for symbol, scale in scales.items():
            for sign, of in [(1, names[0]), (-1, f"minus {names[0]}")]:
                k = ((second - sign * first) / scale)[np.argmin(size / scale)]
                if _fits(second - sign * first - k * scale, size) and not _fits(k * scale, size):
                    offset = _product(k, symbol)
                    return [f"- On every problem, {names[1]} is {of} plus an offset of {offset}."]
    return []


def _scales(problems: Sequence[Arguments]) -> dict[str, np.ndarray]:
    """The numbers that a value is often multiplied by, on each problem, the simplest first."""
    C = np.array([problem.get("C", np.nan) for problem in problems], dtype=float)
    n = np.array(list(map(_count, problems)))
    products = {"C": C, "n": n, "(nC)": n * C}
    inverses = {f"1/{symbol}": 1 / scale for symbol, scale in products.items()}
    return {"": np.ones(len(n)), "C": C, "n": n, "nC": n * C, **inverses}


def _count(problem: Arguments) -> float:
    if problem.get("sample_weight") is not None:
        return np.sum(problem["sample_weight"])
    return next((len(problem[name]) for name in ("X", "y", "K") if name in problem), np.nan)


def _fits(residuals: np.ndarray, size: np.ndarray) -> bool:
    return bool(np.all(np.abs(residuals) <= _FITS * size))


def _product(number: float, symbol: str) -> str:
    digits = f"{number:.4g}"
    if digits in ("1", "-1") and symbol:
        return digits.removesuffix("1") + symbol
    return f"{digits} × {symbol}" if symbol else digits


def difference(names: list[str], trial: Trial, sign: int) -> tuple[str, str]:
    """The two values with what they show, and where to look for the slip."""
    first, second = trial.values
    said = f"{names[0]} is {first} and {names[1]} is {second}."
    for name, value in zip(names, trial.values, strict=True):
        if str(value) == "infeasible":
            return f"{said} No point meets the constraints of {name}.", "One is too strict."
        if str(value) == "unbounded":
            return f"{said} Nothing stops the objective of {name}.", _TOO_LOOSE
    if (first.maximises != second.maximises) != (sign > 0):  # so they are no primal and dual
        return said, ""
    # A dual is known by its name. Failing that it is the one that maximises, or the second.
    clues = [
        ("dual" in n, "primal" not in n, v.maximises)
        for n, v in zip(names, trial.values, strict=True)
    ]
    dual = names[clues[1] >= clues[0]]
    if (first.best > sign * second.best) == first.maximises:
        beats = f"a feasible point of {dual} beats the primal, which no true dual can do"
        return f"{said} So {beats} (weak duality).", _TOO_LOOSE
    return f"{said} So {dual} falls short of the primal.", _TOO_TIGHT


def untested(functions: Sequence[plain.Plain], trials: Sequence[Trial], kind: str) -> list[str]:
    """Notes on what these problems did not try, or took for granted."""
    notes = []
    for function in functions:
        name, defaults = plain.name_of(function), plain.defaults_of(function)
        kept = [key for key, value in defaults.items() if type(value) in (int, float)]
        kept = [key for key in kept if not any(key in trial.arguments for trial in trials)]
        notes += [f"- {name} was tried only at its default {', '.join(kept)}."] * bool(kept)
        if kind.startswith("separable") and not defaults.keys() & {"C", "nu"}:
            notes.append(f"- {name} has no argument C, so it is taken for a hard margin.")
        if kind == "binary" and "epsilon" in defaults:
            notes.append(f'- {name} was given labels ±1. For targets, pass data="regression".')
    refusals = [trial.refusal for trial in trials if not trial.took_part]
    return notes + [f"- {refusals.count(why)} sat out. {why}" for why in dict.fromkeys(refusals)]


def as_code(trial: Trial) -> str:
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
    text = repr(value.item() if isinstance(value, np.generic) else value)
    return "np.inf" if text == "inf" else text
