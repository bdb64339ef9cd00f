"""What runs in the process that ``mark_file`` starts: load one file, and mark its solver."""

import inspect
import json
import os
import pickle
import random
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from cvxsvm.homework.marking import mark
from cvxsvm.homework.marking_calls import NoAnswer, described

_USUAL_NAMES = ("solve", "solver", "fit", "train")


def main(order: Path) -> None:
    path, function, task, result = pickle.loads(order.read_bytes())
    print("ready", flush=True)
    for stream in (sys.stdout, sys.stderr):  # what the file prints is no part of the table
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    random.seed(0)  # so that the same file gets the same mark each time
    np.random.seed(0)  # noqa: NPY002
    try:
        found = mark(_solver(_loaded(path), function), **task)
        causes, explanation = found.causes, found.explanation
    except NoAnswer as refusal:
        causes, explanation = (refusal.cause,), f"Failed. {refusal}"
    except Exception as error:  # the solver's own were caught above, so it may not be to blame
        causes = ("not_marked",)
        explanation = f"Not marked: cvxsvm raised {described(error, None)}. Mark this one by hand."
    result.write_text(json.dumps([causes, explanation]), "utf-8")


def _loaded(path: Path) -> ModuleType:
    """The file as a module, which skips its ``if __name__ == "__main__"`` block."""
    module = sys.modules["submission"] = ModuleType("submission")
    module.__file__ = str(path)
    sys.argv = [str(path)]
    sys.path.append(str(path.parent))
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise NoAnswer(
            "not_loaded", f"Loading the file raised {described(error, str(path))}."
        ) from None
    return module


def _solver(module: ModuleType, name: str | None) -> Callable[..., Any]:
    """The function of that name. With no name: one of a usual name, or the only one that fits."""
    if name is not None:
        if callable(solver := getattr(module, name, None)):
            return solver
        raise NoAnswer("not_loaded", f"The file has no function {name}(X, y, C).")
    fitting = {name: item for name, item in vars(module).items() if _fits(item, module)}
    chosen = [name for name in _USUAL_NAMES if name in fitting][:1] or list(fitting)
    if len(chosen) != 1:
        found = f"several functions of three arguments: {chosen}" if chosen else "no solver"
        raise NoAnswer("not_loaded", f"The file has {found}. Name the solver solve(X, y, C).")
    return fitting[chosen[0]]


def _fits(item: Any, module: ModuleType) -> bool:
    """Whether it is the file's own, as NumPy's ``solve`` is not, and can take X, y and C."""
    if not inspect.isfunction(item) or item.__module__ != module.__name__:
        return False
    try:
        inspect.signature(item).bind("X", "y", "C")
    except TypeError:
        return False
    return True


if __name__ == "__main__":
    main(Path(sys.argv[1]))
