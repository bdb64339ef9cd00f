"""Calling a student's solver, and reading what it hands back."""

import re
from collections.abc import Mapping
from functools import partial
from inspect import Parameter, Signature, isclass, signature
from typing import Any

import cvxpy as cp
import numpy as np

from cvxsvm import kernels
from cvxsvm._base.errors import InputError
from cvxsvm._base.text import visible
from cvxsvm.analysis.diagnosis import fitted
from cvxsvm.analysis.diagnosis.answer import Answer
from cvxsvm.equivalence import plain
from cvxsvm.homework.marking_problems import Task, is_solved
from cvxsvm.models.base import weights
from cvxsvm.models.svm import SVM

_NAMES_OF_C = r"(?i)c|c_?(val|param|reg)\w*|cost|penalty|price"
_NAMES_OF_Y = r"(?i)ys?|y_\w+|labels?|targets?"
_ATTRIBUTES = {
    "w": ("w", "w_", "W", "weights", "weights_", "coef_"),
    "b": ("b", "b_", "bias", "bias_", "intercept", "intercept_"),
    "alpha": ("alpha", "alpha_", "alphas", "alphas_"),
}
_KERNEL_NAMES = {type(None): "linear", kernels.RBF: "rbf", kernels.Polynomial: "poly"}
_WANTED = "Return (w, b), a dict of w, b and alpha, or a fitted model. A kernel has alpha for w."

# Enough of an exception's text to recognise it by.
_LONGEST_MESSAGE = 300


class NoAnswer(Exception):
    """The solver gave no whole answer. The text says why, and ``remains`` holds any usable part."""

    def __init__(self, cause: str, message: str, *remains: Answer) -> None:
        super().__init__(message)
        self.cause, self.remains = cause, remains


class Solver:
    """A student's function, or class with ``fit``, as a plain function of the task's arguments.

    Attributes:
        passed: What is passed to each of its arguments. X, y and C go by name, or else in order.
        is_plain: Whether it names the labels and the task's C, and needs nothing else.
    """

    def __init__(self, code: Any, task: Task) -> None:
        self.code, self.constants, offered = code, task.constants, task.arguments(task.problems[0])
        self.of_fit = plain.defaults_of(partial(code.fit, None)) if isclass(self.code) else {}
        named = self.of_fit | plain.defaults_of(code)
        needed = {name for name in named if named[name] is Parameter.empty}
        self.passed = {n: "C" for n in named if re.fullmatch(_NAMES_OF_C, n) and "C" not in named}
        self.passed |= {n: n for n in named.keys() & {"C", *task.names, *needed & offered.keys()}}
        taken = {"X" if name == "K" else name for name in self.passed.values()}
        soft = "C" in task.names and offered["C"] < np.inf
        free = (name for name in named if name not in self.passed)
        for symbol in (symbol for symbol in "XyC" if symbol not in taken):
            if (name := next(free, symbol)) in needed or symbol != "C" or soft:
                self.passed[name] = symbol
        labelled = any(re.fullmatch(_NAMES_OF_Y, name) for name in named)
        self.is_plain = labelled and needed <= self.passed.keys() and ("C" in taken or not soft)
        kinds = {argument.kind for argument in signature(code).parameters.values()}
        self.in_order = bool(kinds & {Parameter.POSITIONAL_ONLY, Parameter.VAR_POSITIONAL})
        names = sorted({"X", "y", "C", *self.passed.values()} - task.constants.keys())
        self.__signature__ = Signature([Parameter(n, Parameter.KEYWORD_ONLY) for n in names])
        self.__name__, self.__wrapped__ = plain.name_of(code), getattr(code, "fit", code)

    def __call__(self, **values: Any) -> Any:
        given = {name: (self.constants | values)[meant] for name, meant in self.passed.items()}
        if not isclass(self.code):
            return self.code(*map(values.get, "XyC")) if self.in_order else self.code(**given)
        model: Any = self.code(**{n: given[n] for n in given.keys() & plain.defaults_of(self.code)})
        returned = model.fit(**{n: given[n] for n in given.keys() & self.of_fit})
        return model if _attributes(model) or returned is None else returned


def called(solver: Solver, task: Task, svm: SVM) -> tuple[Any, SVM]:
    """What the solver returns on copies of the data, and the problem in the order that it left."""
    given = plain.chosen(solver, task.arguments(svm))
    try:
        returned = solver(**given)
    except (Exception, SystemExit) as error:
        message = visible(plain.what_it_raised(solver, error))[:_LONGEST_MESSAGE]
        raise NoAnswer("raised", message) from None
    X, y = given["X"], given["y"]
    if sorted(np.c_[X, y].tolist()) != sorted(np.c_[svm.X, svm.y].tolist()):
        message = "The solver changed the data that it was given. Work on X.copy() and y.copy()."
        raise NoAnswer("changed_input", message)
    return returned, svm if task.own or np.array_equal(X, svm.X) else svm.replace(X=X, y=y)


def read(returned: Any, task: Task, svm: SVM) -> Answer:
    """What the solver returned, as an answer to that problem."""
    remains, first = [], "w" if svm.kernel is None else "alpha"
    try:
        parts = _parts(returned, task, svm, first)
        if svm.kernel is not None:
            parts.pop("w", None)  # a kernel has none, and α says everything
        if "w" not in parts and (task.own or "alpha" not in parts):
            raise InputError(f"The solver's answer has no {first}. {_WANTED}")
        may_lack_b = not svm.bias or parts.keys() == {"alpha"}
        b = parts.pop("b", None)
        rest = _checked(parts, svm)
        remains = [Answer.read(svm, **rest)]  # a slip elsewhere is often why b is NaN
        if b is None and not may_lack_b:
            raise InputError(f"The solver's answer has no b. {_WANTED}")
        return remains[0] if b is None else Answer.read(svm, **rest, **_checked({"b": b}, svm))
    except InputError as error:
        raise NoAnswer("bad_answer", str(error), *remains) from None


def _parts(returned: Any, task: Task, svm: SVM, first: str) -> dict[str, Any]:
    if isinstance(returned, cp.Problem) and is_solved(returned):
        return {name: returned.var_dict[name].value for name in "wb"}
    if isinstance(returned, Mapping):  # a b under another name must not pass unchecked
        parts = {name: returned[name] for name in _ATTRIBUTES if returned.get(name) is not None}
        return {"b": None} | parts if len(parts) < len(returned) else parts
    if hasattr(returned, "support_") and hasattr(returned, "dual_coef_") and not task.own:
        return _parts_of_svc(returned, svm)
    if hasattr(returned, "fit") and first in (found := _attributes(returned)):
        return _by_size([found[first], found.get("b"), found.get("alpha")], svm)
    if isinstance(returned, tuple | list) and len(returned) > 1:
        return _by_size(list(returned), svm)
    if isinstance(returned, np.ndarray):
        return {"alpha" if returned.size == len(svm.y) else first: returned}
    what = "None" if returned is None else f"a {type(returned).__name__}"
    what += f" that has not been fitted, or has no {first}" * hasattr(returned, "fit")
    raise InputError(f"The solver returned {what}. {_WANTED}")


def _attributes(model: Any) -> dict[str, Any]:
    pairs = ((part, name) for part, names in _ATTRIBUTES.items() for name in reversed(names))
    return {part: getattr(model, name) for part, name in pairs if hasattr(model, name)}


def _by_size(items: list[Any], svm: SVM) -> dict[str, Any]:
    """The parts of (w, b), or of another tuple such as (α, w, b). No problem has n = d."""
    arrays = [array.ravel() for array in map(_as_array, items) if array.dtype.kind in "fiu"]
    alpha, w, b = (next((a for a in arrays if a.size == n), None) for n in (*svm.X.shape, 1))
    b = items[1] if b is None or items[1] is None else b
    if svm.kernel is not None or w is None:
        return {"alpha" if svm.kernel else "w": items[0], "b": b}
    # Anything else of n numbers, such as the slacks, is no α.
    is_alpha = alpha is not None and np.allclose(alpha * svm.y @ svm.X, w, atol=1e-2)
    return {"w": w, "b": b} | ({"alpha": alpha} if is_alpha else {})


def _parts_of_svc(model: Any, svm: SVM) -> dict[str, Any]:
    # SVC() is an RBF machine unless told otherwise, which its α alone would not show.
    used = getattr(model, "kernel", None)
    wanted = _KERNEL_NAMES.get(type(svm.kernel))
    if wanted and used in ("linear", "rbf", "sigmoid") and used != wanted:
        raise InputError(f"The model has kernel={used!r}, but the task needs kernel={wanted!r}.")
    if not fitted.has_rows_of(model, svm.X, weights(svm)):
        raise InputError("The model was fitted on other rows. Fit it on X, unscaled and in order.")
    return fitted.parts(model, svm.y, weights(svm))


def _as_array(value: Any) -> np.ndarray:
    try:
        array = np.asarray(value)
    except Exception:  # whatever an unknown object raises when it is converted
        return np.asarray(None)
    fractions = array.dtype.kind == "O" and all(hasattr(x, "denominator") for x in array.flat)
    return array.astype(float) if fractions else array


def _checked(parts: dict[str, Any], svm: SVM) -> dict[str, np.ndarray]:
    """The parts as arrays. The package's usual messages are about data, and would mislead here."""
    n, d = svm.X.shape
    sizes = {
        "w": (d, f"{d} numbers, one for each column of X"),
        "alpha": (n, f"{n} numbers, one for each row of X, zeros included"),
        "b": (1, "one number"),
    }
    arrays = {}
    for name, value in parts.items():
        (size, wanted), array = sizes[name], _as_array(value)
        if array.dtype.kind not in "fiu" or array.size != size or array.squeeze().ndim > 1:
            what = f"has shape {array.shape}" if array.size != size else f"is {repr(value)[:40]}"
            raise InputError(f"The solver's {name} should be {wanted}, but {visible(what)}.")
        if not np.all(np.abs(array.astype(float)) < 1e50):
            raise InputError(
                f"The solver's {name} is NaN, infinite or huge. Look for steps that grow without "
                "end, a division by 0, or a mean over no rows."
            )
        arrays[name] = array
    return arrays
