"""``cvxsvm show``."""

import textwrap
from argparse import ArgumentParser, Namespace

from cvxsvm.cli import output
from cvxsvm.errors import InputError

SUMMARY = "print a formulation's mathematics and its source"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as primal; any other word lists them")


def run(options: Namespace) -> bool:
    import inspect

    from cvxsvm import FORMULATIONS
    from cvxsvm.solving.display import blackboard

    by_name = {recipe.__name__: recipe for recipe in FORMULATIONS}
    recipe = by_name.get(options.name.lower().replace("-", "_"))
    if recipe is None:
        raise InputError(f"There is no formulation {options.name!r}. Use {', '.join(by_name)}.")
    output.write(f"{recipe.__name__}\n\n{textwrap.indent(blackboard(recipe), '  ')}\n")
    source = inspect.getsource(recipe)
    output.write(source[source.index(f"def {recipe.__name__}(") :].rstrip())
    return True
