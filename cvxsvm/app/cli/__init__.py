"""The ``cvxsvm`` command.

``flags`` declares each subcommand, and names the function that runs it. That is imported only then,
so that --help is quick, and it returns whether its result is certified or agrees. Ctrl-C ends the
command at once, unless it sets ``tidies_up`` to get a ``KeyboardInterrupt``.
"""

import os
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from pkgutil import resolve_name

import cvxsvm
from cvxsvm._base.errors import Error, NotSeparableError, SolveError
from cvxsvm.app.cli import output
from cvxsvm.app.cli.flags import parser

# As shells report a command that Ctrl-C or a closed pipe has ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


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
            return 0 if resolve_name(f"{__name__}{options.run}")(options) else 1
        except KeyboardInterrupt:
            return _INTERRUPTED
        except BrokenPipeError:  # as under `| head`; Python would fail again on what is unwritten
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return _PIPE_CLOSED
        except (Error, OSError) as error:
            output.aside(f"cvxsvm: {error}")
            return 1 if isinstance(error, SolveError | NotSeparableError) else 2


def version(_: object) -> bool:
    output.write(f"cvxsvm {cvxsvm.__version__}")
    return True
