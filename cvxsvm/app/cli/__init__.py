"""The ``cvxsvm`` command.

A subcommand is a module with a ``SUMMARY``, ``declare(parser)`` and ``run(options)``, which returns
whether its result is certified or agrees. It imports anything heavy inside ``run``, so that --help
is quick. Ctrl-C ends it at once, unless it sets ``tidies_up`` to get a ``KeyboardInterrupt``.
"""

import os
import signal
import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import ExitStack
from importlib import import_module

import cvxsvm
from cvxsvm._base.errors import Error, NotSeparableError, SolveError
from cvxsvm.app.cli import compare, output

# As shells report a command that Ctrl-C or a closed pipe has ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141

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


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command. The status is 0 if certified or agreeing, 2 for bad input, and else 1."""
    with output.utf8(), warnings.catch_warnings(), ExitStack() as undo:
        options = parser().parse_args(argv)
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = lambda text, *_, **__: output.aside(f"warning: {text}")
        # Python would wait for a compiled call to return. The operating system ends us at once.
        pythons_handler = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if argv is None and pythons_handler and not options.tidies_up:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            undo.callback(signal.signal, signal.SIGINT, signal.default_int_handler)
        try:
            return 0 if options.run(options) else 1
        except KeyboardInterrupt:
            return _INTERRUPTED
        except BrokenPipeError:  # as under `| head`; Python would fail again on what is unwritten
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return _PIPE_CLOSED
        except (Error, OSError) as error:
            output.aside(f"cvxsvm: {error}")
            return 1 if isinstance(error, SolveError | NotSeparableError) else 2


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
    top.set_defaults(run=compare.demonstrate, tidies_up=False)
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
