"""Calling a student's solver once, and reading what it hands back."""

import traceback
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from cvxsvm import kernels
from cvxsvm._base.errors import InputError
from cvxsvm.analysis.diagnosis import fitted
from cvxsvm.analysis.diagnosis.answer import Answer
from cvxsvm.models.base import weights
from cvxsvm.models.svm import SVM

_PARTS = ("w", "b", "alpha")
_KERNEL_NAMES = {type(None): "linear", kernels.RBF: "rbf", kernels.Polynomial: "poly"}

# Enough of an exception's text to recognise it by.
_LONGEST_MESSAGE = 300


class NoAnswer(Exception):
    """The solver gave no whole answer. The text says why, and ``remains`` holds any usable part."""

    def __init__(self, cause: str, message: str, *remains: Answer) -> None:
        super().__init__(message)
        self.cause, self.remains = cause, remains


def called(solver: Callable[..., Any], svm: SVM) -> Answer:
    """The solver's answer to one problem. It works on copies of the data."""
    X, y = np.array(svm.X), np.array(svm.y)
    try:
        returned = solver(X, y, svm.C)
    except (Exception, SystemExit) as error:
        raise NoAnswer("raised", f"The solver raised {described(error, solver)}.") from None
    for name, copy, original in (("X", X, svm.X), ("y", y, svm.y)):
        if not np.array_equal(copy, original):
            message = f"The solver changed the {name} that it was given. Work on {name}.copy()."
            raise NoAnswer("changed_input", message)
    remains = []
    try:
        parts = _parts(returned, svm)
        b = {"b": parts.pop("b")} if "b" in parts else {}
        rest = _checked(parts, svm)
        remains = [Answer.read(svm, **rest)]  # a slip elsewhere is often why b is NaN
        return Answer.read(svm, **rest, **_checked(b, svm))
    except InputError as error:
        raise NoAnswer("bad_answer", str(error), *remains) from None


def described(error: BaseException, code: Any) -> str:
    """An exception on one line, with the last line that it passed in the file of ``code``."""
    summary = traceback.TracebackException.from_exception(error)
    text = " ".join(str(summary).split())
    text = text if len(text) <= _LONGEST_MESSAGE else text[:_LONGEST_MESSAGE] + "…"
    file = (
        code if isinstance(code, str) else getattr(getattr(code, "__code__", 0), "co_filename", 0)
    )
    lines = [frame.lineno for frame in summary.stack if frame.filename == file]
    where = f" at line {lines[-1]}" if lines else ""
    return type(error).__name__ + where + (f": {text!r}" if text else "")


def _parts(returned: Any, svm: SVM) -> dict[str, Any]:
    first = "w" if svm.kernel is None else "alpha"
    if isinstance(returned, Mapping):
        parts = {name: returned[name] for name in _PARTS if returned.get(name) is not None}
        # A b under another name, or a b of None, must not pass unchecked.
        if svm.bias and "b" not in parts and len(parts) < len(returned):
            raise InputError(f"The solver's dict has no b. {_wanted(svm)}")
    elif hasattr(returned, "fit"):
        parts = _parts_of_model(returned, svm)
    elif isinstance(returned, tuple | list) and len(returned) == 2:
        parts = {first: returned[0], "b": returned[1] if svm.bias else _or_zero(returned[1])}
    elif isinstance(returned, np.ndarray) and not svm.bias:
        parts = {first: returned}
    else:
        size = f" of {len(returned)} items" if isinstance(returned, tuple | list) else ""
        what = "None" if returned is None else f"a {type(returned).__name__}{size}"
        raise InputError(f"The solver returned {what}. {_wanted(svm)}")
    if svm.kernel is not None:
        parts.pop("w", None)  # a kernel has none, and α says everything
    if not parts.keys() - {"b"}:
        raise InputError(f"The solver's answer has no {first}. {_wanted(svm)}")
    return parts


def _parts_of_model(model: Any, svm: SVM) -> dict[str, Any]:
    if not (
        hasattr(model, "intercept_") and (hasattr(model, "support_") or hasattr(model, "coef_"))
    ):
        raise InputError(
            f"The solver returned a {type(model).__name__} that has not been fitted, or is not "
            f"one of scikit-learn's SVMs. {_wanted(svm)}"
        )
    # SVC() is an RBF machine unless told otherwise, which its α alone would not show.
    used = getattr(model, "kernel", None)
    wanted = _KERNEL_NAMES.get(type(svm.kernel))
    if wanted and used in ("linear", "rbf", "sigmoid") and used != wanted:
        raise InputError(f"The model has kernel={used!r}, but the task needs kernel={wanted!r}.")
    if not fitted.has_rows_of(model, svm.X, weights(svm)):
        raise InputError("The model was fitted on other rows. Fit it on X, unscaled and in order.")
    return fitted.parts(model, svm.y, weights(svm))


def _or_zero(b: Any) -> Any:
    return 0.0 if b is None else b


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
        size, wanted = sizes[name]
        try:
            array = np.asarray(value)
        except Exception:  # whatever an unknown object raises when it is converted
            array = np.asarray(None)
        if array.dtype.kind == "O" and all(hasattr(entry, "denominator") for entry in array.flat):
            array = array.astype(float)  # fractions
        if array.dtype.kind not in "fiu":
            what = "None" if value is None else f"a {type(value).__name__} of something else"
            raise InputError(f"The solver's {name} should be {wanted}, but is {what}.")
        if array.size != size or array.squeeze().ndim > 1:
            raise InputError(
                f"The solver's {name} should be {wanted}, but has shape {array.shape}."
            )
        if not np.all(np.abs(array.astype(float)) < 1e50):
            raise InputError(
                f"The solver's {name} is NaN, infinite or huge. Look for steps that grow without "
                "end, a division by 0, or a mean over no rows."
            )
        arrays[name] = array
    return arrays


def _wanted(svm: SVM) -> str:
    if svm.kernel is None:
        return "Return (w, b), a dict of w, b and alpha, or a fitted scikit-learn model."
    return "With a kernel, return a dict of alpha and b, or a fitted scikit-learn SVC."
