"""Calling a plain function: one from arrays and numbers to a ``cvxpy.Problem``."""

import inspect
import traceback
from collections.abc import Callable, Collection, Mapping
from typing import Any

import cvxpy as cp
import numpy as np

from cvxsvm.errors import InputError
from cvxsvm.model import Model, kept_rows, parameters, samples, weights
from cvxsvm.models import SVR
from cvxsvm.validation import dense

Plain = Callable[..., cp.Problem]

ARGUMENTS = ("X", "y", "C", "nu", "epsilon", "radius", "A", "K", "bias", "sample_weight")


def name_of(function: Any) -> str:
    inner = getattr(function, "func", function)  # inside a functools.partial
    return getattr(inner, "__name__", type(inner).__name__)


def defaults_of(function: Plain) -> dict[str, Any]:
    """Each argument that a function names, with its default or else ``Parameter.empty``."""
    named = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in named if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}


def is_plain(function: Plain) -> bool:
    """Whether it takes arrays. The other kind of formulation takes one model."""
    first, *rest = defaults_of(function).items() or [("svm", None)]
    return first[0] in ARGUMENTS or any(default is inspect.Parameter.empty for _, default in rest)


def arguments_of(svm: Model, names: Collection[str], *, factor: bool = False) -> dict[str, Any]:
    """A model's data, for a function with these arguments.

    X holds the inputs if there is an A beside it, and otherwise the features. Under a kernel, or
    with ``factor``, it is an L with K = LLᵀ.
    """
    found, present = samples(svm), weights(svm) > 0
    values: dict[str, Any] = {"bias": svm.bias, "sample_weight": svm.sample_weight, "A": None}
    values |= {name: np.float64(value) for name, value in parameters(svm).items()}
    if hasattr(svm, "y"):
        values["y"] = _drawn_in(svm, svm.y) if isinstance(svm, SVR) else svm.y
    if "K" in names:
        values["K"] = found.gram if svm.kernel is not None else _gram(found.root(present))
    if "X" not in names:
        return values
    if factor or svm.kernel is not None:
        return values | {"X": found.root(present)}
    X = _drawn_in(svm, svm.X)
    if "A" in names and not (svm.A is None and svm.metric is None):
        return values | {"X": X, "A": dense(found.map.matrix, "A")}
    return values | {"X": found.map.apply(X)}


def call(function: Plain, values: Mapping[str, Any]) -> cp.Problem:
    """The function's problem, from copies of the values that it names."""
    chosen = {}
    for name, default in defaults_of(function).items():
        if name in values:
            value = values[name]
            value = _neutral(name, values) if value is None and default is not None else value
            chosen[name] = value.copy() if isinstance(value, np.ndarray) else value
        elif default is inspect.Parameter.empty:
            offered = ", ".join(known for known in ARGUMENTS if known in {*values, "X", "K"})
            raise InputError(
                f"It has an argument {name!r} that nothing can be passed to. Give it a default, "
                f"or use these names: {offered}."
            )
    with np.errstate(all="ignore"):
        problem = function(**chosen)
    if not isinstance(problem, cp.Problem):
        raise InputError(f"It must return a cvxpy.Problem, not a {type(problem).__name__}.")
    return problem


def what_it_raised(function: Any, error: BaseException) -> str:
    """The exception in a user's function, with the last line of their file that it passed."""
    inner = inspect.unwrap(getattr(function, "func", function))
    file = getattr(getattr(inner, "__code__", None), "co_filename", None)
    lines = [line for line in traceback.extract_tb(error.__traceback__) if line.filename == file]
    if not lines and isinstance(error, InputError):
        return str(error)
    said = traceback.format_exception_only(error)[0].strip().splitlines()[0].rstrip(".")
    if not lines:
        return f"It raised {said}."
    code = f" ({lines[-1].line})" if lines[-1].line else ""
    return f"Its line {lines[-1].lineno}{code} raised {said}."


def _neutral(name: str, values: Mapping[str, Any]) -> Any:
    """The A or the weights that change nothing, for a function that does not take None."""
    n, d = np.shape(values["X"] if "X" in values else values["K"])
    return np.ones(n) if name == "sample_weight" else np.eye(d)


def _drawn_in(svm: Model, table: np.ndarray) -> np.ndarray:
    """A row of weight 0 may hold anything. Moved among the rest, it costs a solver no digits."""
    if svm.sample_weight is None:
        return table
    kept = table[kept_rows(svm)]
    return np.clip(table, kept.min(axis=0), kept.max(axis=0))


def _gram(L: np.ndarray) -> np.ndarray:
    return L @ L.T
