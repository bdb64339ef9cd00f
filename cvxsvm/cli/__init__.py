"""The ``cvxsvm`` command."""

import io
import sys
import warnings
from collections.abc import Sequence

from cvxsvm.cli.arguments import parser
from cvxsvm.errors import Error, NotSeparableError, SolveError


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command. The status is 0 if certified or agreeing, 2 for bad input, and else 1."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # not every encoding has the mathematics
        sys.stdout.reconfigure(errors="replace")
    arguments = parser().parse_args(argv)
    with warnings.catch_warnings():
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = lambda text, *_, **__: print(f"warning: {text}", file=sys.stderr)
        try:
            return 0 if arguments.run(arguments) else 1
        except (Error, OSError) as error:
            print(f"cvxsvm: {error}", file=sys.stderr)
            return 1 if isinstance(error, SolveError | NotSeparableError) else 2
