"""The flags that several subcommands share."""

import math
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cvxsvm._base.errors import InputError
from cvxsvm.app.cli import models

if TYPE_CHECKING:
    from cvxsvm.app.files.table import Reading

_FORMATS = "CSV, LIBSVM, .xlsx, .arff, .mat or .npz, perhaps in .gz or .bz2"


def declare_file(parser: ArgumentParser) -> None:
    """FILE, --json, and the flags for reading it."""
    parser.add_argument("file", type=Path, metavar="FILE", help=_FORMATS)
    parser.add_argument("--json", action="store_true", help="print JSON, and all else to stderr")
    declare_reading(parser)


def declare_reading(parser: ArgumentParser) -> None:
    """A flag for each field of ``Reading``."""
    add = parser.add_argument_group("the file (a COLUMN is a name, or its number)").add_argument
    add("--label", metavar="COLUMN", help="the column of labels (default: the last)")
    columns: Any = {"metavar": "COLUMN", "nargs": "+", "action": "extend", "default": []}
    add("--drop", **columns, help="columns to ignore")
    add("--keep", **columns, help="columns to use, though they would be left out as ids")
    add("--drop-missing", action="store_true", help="leave out rows with a missing value")
    add("--classes", metavar="LABEL", nargs="+", help="keep only the rows of these two classes")
    add("--header", action=BooleanOptionalAction, help="whether the first row names the columns")
    add("--skip-rows", type=int, default=0, metavar="N", help="ignore the first N lines")
    add("--separator", metavar="CHAR", help="what divides the cells (default: as found)")
    add("--decimal", choices=[".", ","], metavar="CHAR", help=". or , (default: as found)")
    add("--thousands", metavar="CHAR", help="the mark between groups of digits, as in 1,200")
    add("--encoding", default="utf-8", help="the text encoding (default: utf-8)")
    add("--sheet", metavar="NAME", help="the sheet of an .xlsx file (default: the first)")
    add("--arrays", nargs="+", metavar="NAME", help="the arrays of a .mat or .npz (default: X y)")
    add("--zero-based", action="store_true", help="index 0 of a LIBSVM file is a feature")


def declare_problem(parser: ArgumentParser, *, playground: bool = False) -> None:
    """The playground's help lists nothing that it refuses."""

    def listed(text: str) -> str:
        return SUPPRESS if playground else text

    group = parser.add_argument_group("the problem")
    add = group.add_argument
    models.declare(group, listed("(default: svm)"))
    add("--C", type=float, help="the price of slack; inf is the hard margin (default: 1)")
    add("--nu", type=share, help=listed("ν of nu and one-class, as 0.2 or 1/3 (default: 0.5)"))
    add("--epsilon", type=float, help=listed("the half-width of svr's tube (default: 0.1)"))
    add("--features", type=Path, metavar="FILE", help="the m × d matrix A, as a table")
    declare_kernel(group, *([] if playground else ["precomputed"]), gamma="1/features for rbf")
    add("--no-bias", dest="bias", action="store_const", const=False, help="fix b at 0")
    add = group.add_mutually_exclusive_group().add_argument
    add("--standardize", action="store_true", help="scale each column to mean 0 and variance 1")
    add("--scale", action="store_true", help="scale each column to [−1, 1], as svm-scale does")


def share(text: str) -> Fraction | float:
    """A number, or one divided by another, which --exact then takes as written."""
    top, slash, bottom = text.partition("/")
    return Fraction(top) / (Fraction(bottom) or math.nan) if slash else float(text)


def declare_kernel(group: Any, *others: str, gamma: str) -> None:
    add = group.add_argument
    add("--kernel", type=str.lower, choices=["linear", "poly", "polynomial", "rbf", *others])
    add("--gamma", type=float, help=f"γ (default: 1 for poly; {gamma})")
    add("--degree", type=int, help="the degree of poly (default: 3)")
    add("--coef0", type=float, help="the constant of poly (default: 1)")


def kernel(options: Namespace, rbf_gamma: float | None = None) -> Any:
    """The kernel that the flags name. With no default for it, rbf must be given its γ."""
    from cvxsvm import kernels

    given = {n: v for n in ("gamma", "degree", "coef0") if (v := getattr(options, n)) is not None}
    if options.kernel in ("poly", "polynomial"):
        return kernels.Polynomial(**{"degree": 3} | given)
    if options.kernel == "rbf" and given.keys() <= {"gamma"}:
        if (gamma := given.get("gamma", rbf_gamma)) is None:
            raise InputError("--kernel rbf needs the --gamma that the class was given.")
        return kernels.RBF(gamma)
    if given:
        raise InputError("--gamma needs --kernel rbf or poly. --degree and --coef0 need poly.")
    return "precomputed" if options.kernel == "precomputed" else None


def reading(options: Namespace) -> "Reading":
    from cvxsvm.app.files.table import Reading

    names = {field.name for field in fields(Reading)}
    return Reading(**{name: value for name, value in vars(options).items() if name in names})
