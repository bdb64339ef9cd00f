"""The formulations that an argument such as FILE.py, FILE.py:NAME or NAME stands for."""

import inspect
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from cvxsvm._base.errors import InputError

METAVAR = "FILE.py[:NAME]"
HELP = "run this file, and take its function NAME, or each that builds a Problem or a Formulation"


def named_by(argument: str) -> list[Any]:
    """A file's functions, or else the built-in form of that name."""
    from cvxsvm import formulations

    if argument in formulations.__all__:
        return [getattr(formulations, argument)]
    file, named, name = argument.rpartition(".py:")
    path = Path(f"{file}.py" if named else argument)
    found = _run(path)
    if named and not callable(found.get(name)):
        raise InputError(f"{path} has no function called {name!r}.")
    functions = [found[name]] if named else _builders(found, path, set(formulations.__all__))
    if not functions:
        raise InputError(
            f"No function in {path} builds a cvxpy.Problem or a Formulation. "
            f"Name one, as {path}:NAME."
        )
    return functions


def _run(path: Path) -> dict[str, Any]:
    """What the file defines. What it prints is kept apart from the result."""
    if not path.is_file():
        raise InputError(f"There is no file {path}, and no built-in formulation of that name.")
    try:
        with redirect_stdout(sys.stderr):
            return runpy.run_path(str(path), run_name=path.stem)
    except (Exception, SystemExit) as error:  # it is the user's code
        raise InputError(f"{path} could not be run: {error!r}") from None


def _builders(found: dict[str, Any], path: Path, built_in: set[str]) -> list[Any]:
    """The file's own functions that take data, and build a problem or pass another's on."""
    from cvxsvm.equivalence import plain

    uses = {
        name: set(inspect.unwrap(function).__code__.co_names)
        for name, function in found.items()
        if inspect.isfunction(function) and function.__module__ == path.stem
    }
    direct = {name for name in uses if uses[name] & {"Problem", "Formulation"}}
    passing_on = {n for n in uses if uses[n] & (direct | built_in) and "solve" not in uses[n]}

    def takes_data(function: Any) -> bool:
        arguments = plain.defaults_of(function).keys()
        return bool(arguments & set(plain.ARGUMENTS) if plain.is_plain(function) else arguments)

    return [found[n] for n in uses if n in direct | passing_on and takes_data(found[n])]
