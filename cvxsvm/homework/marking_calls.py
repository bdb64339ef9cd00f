"""Calling a student's solver, and reading what it hands back."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from inspect import Parameter, Signature, getattr_static, isclass, isfunction, signature
from typing import Any

import cvxpy as cp
import numpy as np

from cvxsvm import kernels
from cvxsvm._base.errors import InputError
from cvxsvm._base.text import visible
from cvxsvm.analysis.diagnosis import fitted
from cvxsvm.analysis.diagnosis.answer import SLIGHT, Answer
from cvxsvm.equivalence import plain
from cvxsvm.homework.marking_problems import Task, is_solved
from cvxsvm.models import SVM

# Patterns for what students call each thing, as an argument, a key or an attribute. Best first.
_NAMES = {
    "y": r"y y\w+ \w*(label|target)\w*",
    "C": r"C c_?(val|param|reg)\w* cost penalty price",
    "w": r"w weights? coefs? beta theta",
    "b": r"b bias intercept offset (w|beta|theta)_?0",
    "alpha": r"alphas alpha lambdas multipliers",
    "fit": r"fit train solve",
}
_KERNEL_NAMES = {type(None): "linear", kernels.RBF: "rbf", kernels.Polynomial: "poly"}
_WANTED = "Return (w, b), a dict of w, b and alpha, or a fitted model. A kernel has alpha for w."

# Enough of an exception's text to recognise it by.
_LONGEST_MESSAGE = 300

# Past this size, a number is that of a method that diverged.
_HUGE = 1e50

# Another b mends an answer if it makes the error this many times smaller.
_MENDED = 5


class NoAnswer(Exception):
    """The solver gave no whole answer. The text says why, and ``remains`` holds any usable part."""

    def __init__(self, cause: str, message: str, *remains: Answer) -> None:
        super().__init__(message)
        self.cause, self.remains = cause, remains


class Solver:
    """A student's function, or class with ``fit``, as a plain function of the task's arguments.

    Attributes:
        passed: What is passed to each of its arguments: by name, or else in the task's order.
        takes_task: Whether it needs nothing more, and no optional argument was guessed to be C.
        is_plain: Whether its arguments also name the labels and any C, as few helpers' do.
    """

    def __init__(self, code: Any, task: Task) -> None:
        self.code, self.constants, self.fit = code, task.constants, fit_of(code)
        trains = getattr(code, self.fit) if self.fit else code
        has_self = self.fit and isfunction(getattr_static(code, self.fit))
        self.of_fit = plain.defaults_of(partial(trains, None) if has_self else trains)
        defaults = self.of_fit | plain.defaults_of(code)
        needed = [name for name in defaults if defaults[name] is Parameter.empty]
        on_request = {"K", "bias", *getattr(task.kernel, "__dict__", ())}.intersection(needed)
        self.passed = {name: name for name in defaults.keys() & {*task.names, *on_request}}
        for symbol, among in (("y", needed), ("C", defaults)):
            if name := _name_of(symbol, among):
                self.passed.setdefault(name, symbol)
        by_name = {"X" if symbol == "K" else symbol for symbol in self.passed.values()}

        essential = {"X", "y", "C"} if "C" in task.names else {"X", "y"}
        free = (name for name in defaults if name not in self.passed)
        for symbol in dict.fromkeys(["X", "y", *task.names, "C"]):
            if symbol not in by_name:
                name = next(free, symbol)  # with none left, the call's TypeError names the symbol
                if name in needed or symbol in essential:
                    self.passed[name] = symbol
        sure = by_name | {self.passed.get(name) for name in needed}
        self.takes_task = self.passed.keys() >= set(needed) and essential <= sure
        self.is_plain = self.takes_task and essential <= by_name | {"X"}

        names = sorted({"X", "y", "C", *self.passed.values()} - task.constants.keys())
        self.__signature__ = Signature([Parameter(n, Parameter.KEYWORD_ONLY) for n in names])
        self.__name__, self.__wrapped__ = plain.name_of(code), trains

    def __call__(self, **values: Any) -> Any:
        given = {name: (self.constants | values)[symbol] for name, symbol in self.passed.items()}
        if self.fit:
            model = self.code(**{n: given[n] for n in given.keys() & plain.defaults_of(self.code)})
            returned = getattr(model, self.fit)(**{n: given[n] for n in given.keys() & self.of_fit})
            return model if _by_name(model).keys() & {"w", "b"} or returned is None else returned
        kinds = {argument.kind for argument in signature(self.code).parameters.values()}
        if kinds & {Parameter.POSITIONAL_ONLY, Parameter.VAR_POSITIONAL}:
            return self.code(values["X"], values["y"], values["C"])
        return self.code(**given)


def fit_of(code: Any) -> str | None:
    """The name of the method that trains it, if it is a class that has one."""
    return _name_of("fit", dir(code)) if isclass(code) else None


def _name_of(symbol: str, names: Collection[str]) -> str | None:
    """The name that most likely stands for the symbol, if any does."""
    patterns = [symbol, *(f"(?i){word}(_|_opt|_star)?" for word in _NAMES[symbol].split())]
    return next((n for pattern in patterns for n in names if re.fullmatch(pattern, str(n))), None)


def called(solver: Solver, task: Task, svm: SVM) -> tuple[Any, SVM]:
    """What the solver returns on copies of the data, and the problem in the order that it left."""
    given = plain.chosen(solver, task.arguments(svm))
    try:
        returned = solver(**given)
    except (Exception, SystemExit) as error:
        message = visible(plain.what_it_raised(solver, error))[:_LONGEST_MESSAGE]
        raise NoAnswer("raised", message) from None
    # A solver may shift X and then shift it back, which leaves roundoff.
    before = np.c_[svm.X, svm.y].round(12).tolist()
    after = np.c_[given["X"], given["y"]].round(12).tolist()
    if sorted(after) != sorted(before):
        message = "The solver changed the data that it was given. Work on X.copy() and y.copy()."
        raise NoAnswer("changed_input", message)
    if task.own or after == before:
        return returned, svm
    order = [before.index(row) for row in after]
    return returned, svm.replace(X=svm.X[order], y=svm.y[order])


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
        remains = [Answer.read(svm, **rest)]  # kept, as a slip in w is often why b is NaN
        if b is None and not may_lack_b:
            raise InputError(f"The solver's answer has no b. {_WANTED}")
        answer = remains[0] if b is None else Answer.read(svm, **rest, **_checked({"b": b}, svm))
    except InputError as error:
        raise NoAnswer("bad_answer", str(error), *remains) from None
    if type(returned) in (tuple, list) and _has_better_b(returned, answer, task):
        raise NoAnswer("ambiguous", "It returns several numbers. Which of them is b?")
    return answer


def _has_better_b(items: Any, answer: Answer, task: Task) -> bool:
    """Whether a number that was not taken for b would mend the answer, as in (w, margin, b)."""
    others = {a.item() for a in map(_as_array, items) if a.size == 1 and a.dtype.kind == "f"}
    errors = [task.error(replace(answer, b=b)) for b in others - {answer.b} if abs(b) < _HUGE]
    return any(task.error(answer) > max(_MENDED * error, SLIGHT) for error in errors)


def _parts(returned: Any, task: Task, svm: SVM, first: str) -> dict[str, Any]:
    """Its w, b and α. Only an α alone may have no entry for b."""
    n, d = svm.X.shape
    if isinstance(returned, cp.Problem) and is_solved(returned):
        return {name: returned.var_dict[name] for name in "wb"}
    if hasattr(returned, "support_") and hasattr(returned, "dual_coef_") and not task.own:
        return _parts_of_svc(returned, svm)
    parts = _by_name(returned)
    if isinstance(returned, Mapping):  # a b under an unknown name must not pass unchecked
        return {"b": None} | parts if len(parts) < len(returned) else parts
    if isinstance(returned, np.ndarray | cp.Expression):
        if first == "w" and svm.bias and returned.size == d + 1:
            raise NoAnswer("ambiguous", "It returns w and b in one array. Is b first or last?")
        return {"alpha" if returned.size == n else first: returned}
    if "b" not in parts and isinstance(returned, tuple | list) and len(returned) > 1:
        parts = _by_size(returned, svm, first)
    if not parts.keys() & {"w", "alpha"}:
        what = "None" if returned is None else f"a {type(returned).__name__}"
        unfitted = (
            f" that has not been fitted, or has no {first}" if hasattr(returned, "fit") else ""
        )
        raise InputError(f"The solver returned {what}{unfitted}. {_WANTED}")
    if first == "w" and "w" in parts and not _gives(parts.get("alpha"), parts["w"], svm):
        parts.pop("alpha", None)  # it may be the slacks, or a step size
    return {"b": None} | parts


def _by_name(returned: Any) -> dict[str, Any]:
    """The parts that a dict has as keys, or another object as attributes."""
    is_dict, parts = isinstance(returned, Mapping), {}
    for part in ("w", "b", "alpha"):
        if name := _name_of(part, returned if is_dict else dir(returned)):
            with suppress(Exception):  # a property may refuse, as w does under a kernel
                parts[part] = returned[name] if is_dict else getattr(returned, name)
    return {part: value for part, value in parts.items() if value is not None}


def _by_size(items: Any, svm: SVM, first: str) -> dict[str, Any]:
    """The parts of (w, b), or of another tuple such as (value, α, w, b). No problem has n = d."""
    (n, d), arrays = svm.X.shape, list(map(_as_array, items))
    places: dict[str, int] = {}
    for i, array in enumerate(arrays):
        if array.dtype.kind == "f" and array.size == d and first == "w":
            places.setdefault("w", i)
        elif array.dtype.kind == "f" and array.size == n and array.min() > -SLIGHT * array.max():
            places.setdefault("alpha", i)
    if not places or (first == "alpha" and arrays[0].size == n):
        places = {first: 0}
    # b is the first number after w, or else before it. A None there stands for a b not found.
    start = places.get("w", places.get("alpha", 0)) + 1
    numbers = [i for i, a in enumerate(arrays) if a.size == 1 and a.dtype.kind in "fiu"]
    numbers += [i for i, item in enumerate(items) if item is None]
    if svm.bias:  # a whole number beside others is a count of steps
        numbers = [i for i in numbers if arrays[i].dtype.kind not in "iu"] or numbers
    places["b"] = min(numbers, key=lambda i: (i - start) % len(items), default=1)
    return {part: items[i] for part, i in places.items()}


def _gives(alpha: Any, w: Any, svm: SVM) -> bool:
    """Whether w = Σαyx, roughly."""
    alpha, w = _as_array(alpha).ravel(), _as_array(w).ravel()
    fits = (alpha.size, w.size) == svm.X.shape
    return fits and np.allclose(alpha * svm.y @ svm.X, w, atol=1e-2)


def _parts_of_svc(model: Any, svm: SVM) -> dict[str, Any]:
    # SVC() is an RBF machine unless told otherwise, which its α alone would not show.
    used = getattr(model, "kernel", None)
    wanted = _KERNEL_NAMES.get(type(svm.kernel))
    if wanted and used in ("linear", "rbf", "sigmoid") and used != wanted:
        raise InputError(f"The model has kernel={used!r}, but the task needs kernel={wanted!r}.")
    if not fitted.has_rows_of(model, svm.X, svm._weights):
        raise InputError("The model was fitted on other rows. Fit it on X, unscaled and in order.")
    return fitted.parts(model, svm.y, svm._weights)


def _as_array(value: Any) -> np.ndarray:
    try:
        array = np.asarray(value.value if isinstance(value, cp.Expression) else value)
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
        if array.shape == () and array.item() is None:
            raise InputError(
                f"The solver's {name} is None. Is its problem infeasible or unbounded?"
            )
        if array.dtype.kind not in "fiu" or array.size != size or array.squeeze().ndim > 1:
            what = f"has shape {array.shape}" if array.size != size else f"is {repr(value)[:40]}"
            hint = " If it is α, none may be below 0." * (name == "w" and array.size == n)
            raise InputError(f"The solver's {name} should be {wanted}, but {visible(what)}.{hint}")
        if not np.all(np.abs(array.astype(float)) < _HUGE):
            raise InputError(
                f"The solver's {name} is NaN, infinite or huge. Look for steps that grow without "
                "end, a division by 0, or a mean over no rows."
            )
        arrays[name] = array
    return arrays
