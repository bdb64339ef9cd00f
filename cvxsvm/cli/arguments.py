"""The command's subcommands and flags."""

from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path

from cvxsvm.cli import commands


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="cvxsvm",
        description="The SVM as convex optimisation. With no subcommand, compare every "
        "formulation under every solver on built-in real data.",
        allow_abbrev=False,
    )
    top.set_defaults(run=commands.demonstrate)
    subcommands = top.add_subparsers(title="subcommands")

    def add(name: str, summary: str) -> ArgumentParser:
        command = subcommands.add_parser(
            name, help=summary, description=summary, allow_abbrev=False
        )
        command.set_defaults(run=getattr(commands, name))
        return command

    _add_problem(add("compare", "hold every formulation and solver against the optimum"))
    solve = add("solve", "print the certified optimum")
    _add_problem(solve)
    solve.add_argument("--exact", action="store_true", help="print an answer key in fractions")
    solve.add_argument("--plot", type=Path, metavar="OUT.png", help="draw the boundary")
    show = add("show", "print a formulation's mathematics and its source")
    show.add_argument("name", metavar="NAME", help=", ".join(commands.BY_NAME))
    return top


def _add_problem(command: ArgumentParser) -> None:
    command.add_argument("file", type=Path, metavar="FILE", help="a CSV or LIBSVM file")
    command.add_argument("--json", action="store_true", help="print JSON, and all else to stderr")

    add = command.add_argument_group(
        "the file (a COLUMN is a name, or a number from 1)"
    ).add_argument
    add("--label", metavar="COLUMN", help="the column of labels (default: the last)")
    add(
        "--drop", metavar="COLUMN", nargs="+", action="extend", default=[], help="columns to ignore"
    )
    add("--classes", metavar="LABEL", nargs="+", help="keep only the rows of these two classes")
    add("--header", action=BooleanOptionalAction, help="whether the first row names the columns")
    add("--skip-rows", type=int, default=0, metavar="N", help="ignore the first N lines")
    add("--separator", metavar="CHAR", help="what divides the cells (default: as found)")
    add("--decimal", choices=".,", default=".", metavar="CHAR", help="the decimal mark: . or ,")
    add("--encoding", default="utf-8", help="the text encoding (default: utf-8)")

    add = command.add_argument_group("the problem").add_argument
    add(
        "--C",
        type=float,
        default=1.0,
        help="the price of slack; inf is the hard margin (default: 1)",
    )
    add("--features", type=Path, metavar="FILE", help="the m × d matrix A, as a table")
    add("--kernel", type=str.lower, choices=["linear", "poly", "polynomial", "rbf"])
    add("--gamma", type=float, help="γ (default: 1 for poly, 1/features for rbf)")
    add("--degree", type=int, help="the degree of poly (default: 3)")
    add("--coef0", type=float, help="the constant of poly (default: 1)")
    add("--no-bias", action="store_true", help="fix b at 0")
    add("--standardize", action="store_true", help="scale each column to mean 0 and variance 1")
