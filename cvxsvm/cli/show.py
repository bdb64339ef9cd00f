"""``cvxsvm show``."""

import textwrap
from argparse import ArgumentParser, Namespace
from typing import Any

from cvxsvm.cli import models, output
from cvxsvm.errors import InputError

SUMMARY = "print a formulation's mathematics and its source"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name",
        metavar="NAME",
        help="such as primal, or a model such as svr; any other word lists them",
    )


def run(options: Namespace) -> bool:
    from cvxsvm.formulations import formulations_of

    wanted = options.name.lower().replace("-", "_")
    by_model = {name: formulations_of(choice.kind) for name, choice in models.CHOICES.items()}
    recipes = [recipe for own in by_model.values() for recipe in own if recipe.__name__ == wanted]
    recipes = recipes or list(by_model.get(models.spelled(options.name), ()))
    if not recipes:
        names = {model: ", ".join(r.__name__ for r in own) for model, own in by_model.items()}
        first = f"There is no formulation {options.name!r}. Use {names.pop('svm')}."
        others = (f"  {model}: {listed}" for model, listed in names.items())
        raise InputError("\n".join([first, "Or name another model, or one of its forms:", *others]))
    output.write("\n\n\n".join(map(_page, recipes)))
    return True


def _page(recipe: Any) -> str:
    import inspect

    from cvxsvm.solving.display import blackboard

    source = inspect.getsource(recipe)
    code = source[source.index(f"def {recipe.__name__}(") :].rstrip()
    return f"{recipe.__name__}\n\n{textwrap.indent(blackboard(recipe), '  ')}\n\n{code}"
