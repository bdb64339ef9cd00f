"""``cvxsvm suite``."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from cvxsvm.cli import models, output
from cvxsvm.errors import InputError

SUMMARY = "run the equivalence suite, on the built-in formulations or on your own"


def declare(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        metavar="FILE.py[:NAME]",
        help="run this file, and test its function NAME, or each one that builds a Formulation",
    )
    models.declare(parser)
    add("--solvers", nargs="+", metavar="NAME", help="default: Clarabel, ECOS and OSQP")
    add(
        "--without",
        nargs="+",
        action="extend",
        default=[],
        metavar="TRAIT",
        help="leave out the problems with any of: A, weights, kernel, no_bias, hard, soft",
    )


def run(options: Namespace) -> bool:
    from cvxsvm import FORMULATIONS, suite

    own = [function for name in options.files for function in _functions(name)]
    model = models.CHOICES[options.model].kind
    result = suite(
        own or FORMULATIONS, solvers=options.solvers, without=options.without, model=model
    )
    output.write(result)
    return result.agree


def _functions(argument: str) -> list[Any]:
    """The formulations that FILE.py or FILE.py:NAME stands for."""
    import inspect
    import runpy

    file, named, name = argument.rpartition(".py:")
    path = Path(f"{file}.py" if named else argument)
    try:
        found = runpy.run_path(str(path), run_name=path.stem)
    except Exception as error:  # it is the user's code
        raise InputError(f"{path} could not be run: {error!r}") from None
    if named and not callable(found.get(name)):
        raise InputError(f"{path} has no function called {name!r}.")
    functions = [
        function
        for function in found.values()
        if inspect.isfunction(function)
        and function.__module__ == path.stem
        and "Formulation" in function.__code__.co_names
    ]
    if not (named or functions):
        raise InputError(f"No function in {path} builds a Formulation. Name one, as {path}:NAME.")
    return [found[name]] if named else functions
