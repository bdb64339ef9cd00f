"""``cvxsvm show``."""

import inspect
import textwrap
from argparse import ArgumentParser, Namespace

from cvxsvm._base.errors import InputError
from cvxsvm.app.cli import models, output

SUMMARY = "print a formulation's mathematics, and a program of it that can be pasted"

_IMPORTS = "import cvxpy as cp\nimport numpy as np"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name",
        metavar="NAME",
        help="such as primal, or a model such as svr; any other word lists them",
    )


def run(options: Namespace) -> bool:
    from cvxsvm import formulations
    from cvxsvm.equivalence.display import blackboard

    functions = [getattr(formulations, name) for name in _names(options.name)]
    boards = "\n\n".join(f"{f.__name__}\n{textwrap.indent(blackboard(f), '  ')}" for f in functions)
    comment = "\n".join(f"# {line}".rstrip() for line in boards.splitlines())
    sources = (inspect.getsource(function).rstrip() for function in functions)
    output.write("\n\n\n".join([f"{comment}\n\n{_IMPORTS}", *sources]))
    return True


def _names(wanted: str) -> list[str]:
    """That of one formulation, or those of a model or a variant."""
    from cvxsvm.equivalence.catalogue import VARIANTS

    forms = {model: models.kind(model).FORMULATIONS for model in models.CLASSES}
    forms |= {name: (primal, dual) for name, (primal, dual, _) in VARIANTS.items()}
    by_model = {model: [form.__name__ for form in own] for model, own in forms.items()}
    name = wanted.lower().replace("-", "_")
    if any(name in names for names in by_model.values()):
        return [name]
    if own := by_model.get(name) or by_model.get(models.spelled(wanted)):
        return own
    first = f"There is no formulation {wanted!r}. Use {', '.join(by_model.pop('svm'))}."
    others = (f"  {model}: {', '.join(names)}" for model, names in by_model.items())
    raise InputError("\n".join([first, "Or name a model, a variant or one of its forms:", *others]))
