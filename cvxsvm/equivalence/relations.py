"""The factor or the offset by which two functions' values differ, if it is the same throughout."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

# With fewer problems, some relation would hold by chance.
_ENOUGH = 3
# A relation holds if it gives each value to this share, which leaves the solvers room.
_FITS = 1e-4


def named(
    names: Sequence[str], results: Sequence[tuple[Mapping[str, Any], float, float]]
) -> list[str]:
    """A note on how the second value follows from the first, given both on each problem."""
    if len(results) < _ENOUGH:
        return []
    scales = _scales([problem for problem, *_ in results])
    first, second = np.transpose([values for _, *values in results])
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


def _scales(problems: Sequence[Mapping[str, Any]]) -> dict[str, np.ndarray]:
    """The numbers that a value is often multiplied by, on each problem, the simplest first."""
    C = np.array([problem.get("C", np.nan) for problem in problems], dtype=float)
    n = np.array(list(map(_count, problems)))
    products = {"C": C, "n": n, "(nC)": n * C}
    inverses = {f"1/{symbol}": 1 / scale for symbol, scale in products.items()}
    return {"": np.ones(len(n)), "C": C, "n": n, "nC": n * C, **inverses}


def _count(problem: Mapping[str, Any]) -> float:
    weights = problem.get("sample_weight")
    return len(problem.get("y", problem.get("X", []))) if weights is None else np.sum(weights)


def _fits(residuals: np.ndarray, size: np.ndarray) -> bool:
    return bool(np.all(np.abs(residuals) <= _FITS * size))


def _product(number: float, symbol: str) -> str:
    digits = f"{number:.4g}"
    if digits in ("1", "-1") and symbol:
        return digits.removesuffix("1") + symbol
    return f"{digits} × {symbol}" if symbol else digits
