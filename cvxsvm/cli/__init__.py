"""The ``cvxsvm`` command."""

import os
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import nullcontext

from cvxsvm.cli import output
from cvxsvm.cli.arguments import parser
from cvxsvm.errors import Error, NotSeparableError, SolveError
from cvxsvm.waiting import ctrl_c

# As shells report a command that Ctrl-C or a closed pipe has ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command. The status is 0 if certified or agreeing, 2 for bad input, and else 1."""
    with output.utf8(), warnings.catch_warnings():
        options = parser().parse_args(argv)
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = lambda text, *_, **__: output.aside(f"warning: {text}")
        try:
            # As a program, it need not wait for a compiled call to return, as Python would.
            with ctrl_c(signal.SIG_DFL) if options.abrupt and argv is None else nullcontext():
                return 0 if options.run(options) else 1
        except KeyboardInterrupt:
            return _INTERRUPTED
        except BrokenPipeError:  # as under `| head`; Python would fail again on what is unwritten
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return _PIPE_CLOSED
        except (Error, OSError) as error:
            output.aside(f"cvxsvm: {error}")
            return 1 if isinstance(error, SolveError | NotSeparableError) else 2
