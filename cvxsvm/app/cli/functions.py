"""The formulations that an argument such as FILE.py, FILE.py:NAME or NAME stands for."""

import inspect
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from cvxsvm import formulations
from cvxsvm._base.errors import InputError
from cvxsvm.app.cli import output
from cvxsvm.equivalence import plain


def named_by(argument: str) -> list[Any]:
    """A file's functions, or else the built-in form of that name."""
    if argument in formulations.__all__:
        return [getattr(formulations, argument)]
    file, named, name = argument.rpartition(".py:")
    path = Path(f"{file}.py" if named else argument)
    found = _run(path)
    if named and not callable(found.get(name)):
        raise InputError(f"{path} has no function called {name!r}.")
    functions = [found[name]] if named else _builders(found, path)
    if not functions:
        raise InputError(
            f"No function in {path} builds a cvxpy.Problem or a Formulation. "
            f"Name one, as {path}:NAME."
        )
    return functions


def one_named_by(argument: str) -> Any:
    first, *others = named_by(argument)
    if others:
        names = ", ".join(function.__name__ for function in (first, *others))
        raise InputError(f"{argument} has {names}. Name one, as {argument}:{first.__name__}.")
    return first


def _run(path: Path) -> dict[str, Any]:
    """What the file defines. What it prints is kept apart from the result."""
    if not path.is_file():
        raise InputError(f"There is no file {path}, and no built-in formulation of that name.")
    before = sys.path[:]
    sys.path.insert(0, str(path.parent))  # as for a script, so that it finds its siblings
    try:
        with redirect_stdout(sys.stderr):
            return runpy.run_path(str(path), run_name=path.stem)
    except (Exception, SystemExit) as error:  # it is the user's code
        raise InputError(f"{path} could not be run. {type(error).__name__}: {error}") from None
    finally:
        sys.path[:] = before


def _builders(found: dict[str, Any], path: Path) -> list[Any]:
    """The file's own public functions that take data, and build a problem or pass another's on."""

    def builds(function: Any, seen: frozenset[Any] = frozenset()) -> bool:
        if not inspect.isfunction(function := inspect.unwrap(function)) or function in seen:
            return False
        names = set(function.__code__.co_names)
        called = (function.__globals__.get(name) for name in names)
        passes_on = names & set(formulations.__all__) or any(
            builds(f, seen | {function}) for f in called
        )
        return bool(names & {"Problem", "Formulation"} or (passes_on and "solve" not in names))

    def takes_data(function: Any) -> bool:
        arguments = plain.defaults_of(function).keys()
        return bool(arguments & set(plain.ARGUMENTS) if plain.is_plain(function) else arguments)

    own = {
        name: function
        for name, function in found.items()
        if inspect.isfunction(function) and function.__module__ == path.stem and name[0] != "_"
    }
    chosen = {name: f for name, f in own.items() if takes_data(f) and builds(f)}
    if chosen and (others := [name for name in own if name not in chosen]):
        output.aside(f"Not tested: {', '.join(others)}. To test one, name it as {path}:NAME.")
    return list(chosen.values())
