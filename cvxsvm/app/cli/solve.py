"""``cvxsvm solve``."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from cvxsvm.app.cli import flags

SUMMARY = "print the certified optimum"


def declare(parser: ArgumentParser) -> None:
    flags.declare_file(parser)
    flags.declare_problem(parser)
    add = parser.add_argument
    add("--exact", action="store_true", help="print an answer key in fractions")
    add("--plot", type=Path, metavar="OUT.png", help="draw the boundary")
    add("--test", type=Path, metavar="FILE", help="report the error on these labelled rows")
    add("--save", type=Path, metavar="MODEL", help="write the model, for cvxsvm predict")
    add("--coq", type=Path, metavar="OUT.v", help="write a proof of the answer, for make verify")


def run(options: Namespace) -> bool:
    from cvxsvm.app.cli.solving import solve

    return solve(options)
