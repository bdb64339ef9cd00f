"""The command's subcommands.

Each is a module with a ``SUMMARY``, ``declare(parser)`` and ``run(options)``, which returns whether
its result is certified or agrees. It imports anything heavy inside ``run``, so that --help is
quick. Ctrl-C ends it at once, unless it sets ``tidies_up`` to get a ``KeyboardInterrupt``.
"""

from argparse import ArgumentParser, Namespace
from importlib import import_module

import cvxsvm
from cvxsvm.app.cli import demonstrate, output

SUBCOMMANDS = [
    "compare",
    "solve",
    "predict",
    "show",
    "suite",
    "equivalent",
    "exercises",
    "mark",
    "play",
]


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="cvxsvm",
        description="The SVM as convex optimisation. With no subcommand, compare every "
        "formulation under every solver on built-in real data.",
        allow_abbrev=False,
    )
    top.add_argument(
        "--version", action="store_const", dest="run", const=_version, help="print the version"
    )
    top.set_defaults(run=demonstrate.run, tidies_up=False)
    subcommands = top.add_subparsers(title="subcommands")
    for name in SUBCOMMANDS:
        module = import_module(f"cvxsvm.app.cli.{name}")
        command = subcommands.add_parser(
            name, help=module.SUMMARY, description=module.SUMMARY, allow_abbrev=False
        )
        command.set_defaults(run=module.run)
        module.declare(command)
    return top


def _version(_: Namespace) -> bool:
    output.write(f"cvxsvm {cvxsvm.__version__}")
    return True
