"""Calling a plain function: one from arrays and numbers to a ``cvxpy.Problem``."""

import inspect
import linecache
import traceback
from collections.abc import Callable, Collection, Mapping
from functools import partial
from types import CodeType
from typing import Any

import cvxpy as cp
import numpy as np

from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import dense, require
from cvxsvm.equivalence import convexity
from cvxsvm.models import SVR, Model

Plain = Callable[..., cp.Problem]

ARGUMENTS = ("X", "y", "C", "nu", "epsilon", "radius", "A", "K", "bias", "sample_weight")


def name_of(function: Any) -> str:
    inner = getattr(function, "func", function)  # inside a functools.partial
    return getattr(inner, "__name__", type(inner).__name__)


def defaults_of(function: Plain) -> dict[str, Any]:
    """Each argument that a function names, with its default or else ``Parameter.empty``."""
    named = list(inspect.signature(function).parameters.values())
    named = [p for p in named if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    fixed = getattr(function, "keywords", {})  # by functools.partial
    return {p.name: p.default for p in named if p.name not in fixed}


def is_plain(function: Plain) -> bool:
    """Whether it takes arrays. The other kind of formulation takes one model."""
    first, *rest = defaults_of(function).items() or [("svm", None)]
    return first[0] in ARGUMENTS or any(default is inspect.Parameter.empty for _, default in rest)


def arguments_of(svm: Model, names: Collection[str], *, factor: bool = False) -> dict[str, Any]:
    """A model's data, for a function with these arguments.

    X holds the inputs if there is an A beside it, and otherwise the features. Under a kernel, or
    with ``factor``, it is an L with K = LLᵀ.
    """
    found, present = svm._samples, svm._weights > 0
    values: dict[str, Any] = {"bias": svm.bias, "sample_weight": svm.sample_weight, "A": None}
    values |= {name: np.float64(value) for name, value in svm._parameters.items()}
    if hasattr(svm, "y"):
        values["y"] = _clipped(svm, svm.y) if isinstance(svm, SVR) else svm.y
    if "K" in names and svm.kernel is None:
        L = found.root(present)
        values["K"] = L @ L.T
    elif "K" in names:
        values["K"] = found.gram
    if "X" not in names:
        return values
    if factor or svm.kernel is not None:
        return values | {"X": found.root(present)}
    X = _clipped(svm, svm.X)
    if "A" in names and svm._is_mapped:
        return values | {"X": X, "A": dense(found.map.matrix, "A")}
    return values | {"X": found.map.apply(X)}


def chosen(function: Plain, values: Mapping[str, Any], *, strict: bool = True) -> dict[str, Any]:
    """The arguments to call a function with: copies of the values that it names.

    A None or a True that is its default is left out. If ``strict``, a missing value is an error.
    """
    arguments = {}
    for name, default in defaults_of(function).items():
        if name in values:
            value = values[name]
            value = _neutral(name, values) if value is None and default is not None else value
            if not (value is default and (value is None or value is True)):
                arguments[name] = value.copy() if isinstance(value, np.ndarray) else value
        elif strict and default is inspect.Parameter.empty:
            offered = ", ".join(known for known in ARGUMENTS if known in {*values, "X", "K"})
            raise InputError(
                f"It needs an argument {name!r}, and the problem has only {offered}. "
                "Rename the argument, give it a default, or add it to data of your own."
            )
    return arguments


def call(function: Plain, values: Mapping[str, Any]) -> cp.Problem:
    """The function's problem, from the values that it names.

    Raises:
        InputError: If it needs other values, or returns anything else.
    """
    with np.errstate(all="ignore"):
        problem = function(**chosen(function, values))
    convexity.mark_semidefinite(require(problem, cp.Problem, "It must return a cvxpy.Problem"))
    return problem


def convex(function: Plain, values: Mapping[str, Any]) -> cp.Problem:
    """``call``, with an ``InputError`` that names the line if the problem is not DCP."""
    if convexity.is_dcp(problem := call(function, values)):
        return problem
    reason = convexity.why_not_dcp(problem)
    if code := _code_of(function):
        line = convexity.first_line_not_dcp(code, partial(call, function, values))
        reason = f"At its {_line(code.co_filename, line)}, {reason}"
    raise InputError(reason)


def what_it_raised(function: Any, error: BaseException) -> str:
    """The exception in a user's function, with the last line of their file that it passed."""
    file = getattr(_code_of(function), "co_filename", None)
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
    ]
    if not frames and isinstance(error, InputError):
        return str(error)
    said = f"{type(error).__name__}: {error}".splitlines()[0].rstrip(":. ")
    where = f"Its {_line(frames[-1].filename, frames[-1].lineno or 0)}" if frames else "It"
    return f"{where} raised {said}."


def _code_of(function: Any) -> CodeType | None:
    return getattr(inspect.unwrap(getattr(function, "func", function)), "__code__", None)


def _line(file: str, number: int) -> str:
    text = linecache.getline(file, number).strip()
    return f"line {number}" + (f" ({text})" if text else "")


def _neutral(name: str, values: Mapping[str, Any]) -> Any:
    """The A or the weights that change nothing, for a function that does not take None."""
    n, d = np.shape(values["X"] if "X" in values else values["K"])
    return np.ones(n) if name == "sample_weight" else np.eye(d)


def _clipped(svm: Model, table: np.ndarray) -> np.ndarray:
    """The table with its rows of weight 0 clipped to the others' range, lest they cost digits."""
    if svm.sample_weight is None:
        return table
    kept = table[svm._kept_rows]
    return np.clip(table, kept.min(axis=0), kept.max(axis=0))
