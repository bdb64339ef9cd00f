"""The subcommands and their flags, and what the shared ones stand for."""

import math
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cvxsvm
from cvxsvm._base.errors import InputError

if TYPE_CHECKING:
    from cvxsvm.app.files.table import Reading

MODELS = {
    "svm": "SVM",
    "squared-hinge": "SquaredHingeSVM",
    "nu": "NuSVM",
    "svr": "SVR",
    "one-class": "OneClass",
}
KINDS = ("hard", "soft", "kernel", "features")

_FORMATS = "CSV, LIBSVM, .xlsx, .arff, .mat or .npz, perhaps in .gz or .bz2"
_FUNCTION = "FILE.py[:NAME]"
_RUN = "run this file, and take its function NAME, or each that builds a Problem or a Formulation"


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="cvxsvm",
        description="The SVM as convex optimisation. With no subcommand, compare every "
        "formulation under every solver on built-in real data.",
        allow_abbrev=False,
    )
    add = top.add_argument
    add("--version", action="store_const", dest="run", const=":version", help="print the version")
    top.set_defaults(run=".checks:demonstrate", tidies_up=False)
    subcommands = top.add_subparsers(title="subcommands")

    def command(name: str, run: str, summary: str) -> ArgumentParser:
        """``run`` is the function that runs it, as ``.module:name`` within this package."""
        own = subcommands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        own.set_defaults(run=run)
        return own

    summary = "hold every formulation and solver against the optimum"
    own = command("compare", ".checks:compare", summary)
    _declare_file(own)
    _declare_problem(own)
    own.add_argument("--formulations", nargs="+", default=[], metavar=_FUNCTION, help=_RUN)

    own = command("solve", ".solving:solve", "print the certified optimum")
    _declare_file(own)
    _declare_problem(own)
    add = own.add_argument
    add("--exact", action="store_true", help="print an answer key in fractions")
    add("--plot", type=Path, metavar="OUT.png", help="draw the boundary")
    add("--test", type=Path, metavar="FILE", help="report the error on these labelled rows")
    add("--save", type=Path, metavar="MODEL", help="write the model, for cvxsvm predict")
    add("--coq", type=Path, metavar="OUT.v", help="write a proof of the answer, for make verify")

    own = command("predict", ".solving:predict", "apply a model that solve --save wrote")
    own.add_argument("saved", type=Path, metavar="MODEL", help="the saved model")
    _declare_file(own)

    summary = "print a formulation's mathematics, and a program of it that can be pasted"
    names = "such as primal, or a model such as svr; any other word lists them"
    command("show", ".checks:show", summary).add_argument("name", metavar="NAME", help=names)

    summary = "run the equivalence suite, on the built-in formulations or on your own"
    add = command("suite", ".checks:suite", summary).add_argument
    add("files", nargs="*", metavar=_FUNCTION, help=_RUN)
    add("--model", type=spelled, choices=MODELS, default="svm", help="(default: svm)")
    add("--solvers", nargs="+", metavar="NAME", help="default: Clarabel, ECOS and OSQP")
    traits = "leave out the problems with any of: A, weights, kernel, no_bias, hard, soft"
    add("--without", nargs="+", action="extend", default=[], metavar="TRAIT", help=traits)

    summary = "check that two formulations have one value, such as a primal and your dual of it"
    add = command("equivalent", ".checks:equivalent", summary).add_argument
    add("first", metavar="FILE.py:NAME", help="a function in a file, or a built-in one by its name")
    add("second", metavar="FILE.py:NAME", help="another")
    add(
        "--data",
        choices=["binary", "regression", "multiclass"],
        type=str.lower,
        default="binary",
        help="what y holds (default: binary, which is ±1)",
    )
    add("--solvers", nargs="+", metavar="NAME", help="default: Clarabel, ECOS and SCS")

    summary = "write a different problem for each student, with its key"
    _declare_exercises(command("exercises", ".exercises:run", summary))
    summary = "mark students' solvers; this runs their code, and is no sandbox"
    _declare_mark(command("mark", ".mark:run", summary))

    summary = "drag points in a browser, and watch the certified optimum move"
    own = command("play", ".play:run", summary)
    own.set_defaults(tidies_up=True)  # Ctrl-C is its normal end, with status 0
    add = own.add_argument
    add("file", type=Path, nargs="?", metavar="FILE", help="data with two features, to start from")
    add("--no-browser", action="store_true", help="only print the address")
    declare_reading(own)
    _declare_problem(own, playground=True)
    return top


def _declare_exercises(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("roster", type=Path, metavar="ROSTER", help="one id a line, or a CSV or .xlsx table")
    add("--kind", choices=KINDS, action="append", help="may be repeated (default: hard)")
    add("--out", type=Path, default="exercises", metavar="FOLDER", help="default: exercises")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--secret", metavar="TEXT", help="draw with this (default: the folder's, or a new one)")
    add("--no-secret", action="store_true", help="draw from the ids alone, as anyone can")
    add = parser.add_argument_group("the roster").add_argument
    add("--column", help="the column of ids, by name or by number from 1 (default: as found)")
    _declare_dialect(add)


def _declare_mark(parser: ArgumentParser) -> None:
    parser.set_defaults(tidies_up=True)  # a student's process must not outlive the command
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a .py or .ipynb that defines solve(X, y, C)")
    add("--function", metavar="NAME", help="the solver's name, if it is not solve")
    add("--csv", type=Path, metavar="OUT.csv", help="also write the table, with full explanations")
    add("--explain", action="store_true", help="print each failure in full, with its key")
    add("--timeout", type=float, default=30, metavar="SECONDS", help="for each file (default: 30)")
    add = parser.add_argument_group("the task that was set").add_argument
    _declare_kernel(add, gamma="rbf needs it")
    add("--hard", action="store_true", help="the hard margin; C is then inf")
    add("--no-bias", action="store_true", help="b is fixed at 0")
    add("--task", metavar=_FUNCTION, help="your own problem, or a built-in one by its name")
    add("--tolerance", type=float, help="the largest error in the scores that passes, such as 0.01")
    add("--forbid", nargs="+", action="extend", default=[], metavar="MODULE", help="as sklearn.svm")


def _declare_file(parser: ArgumentParser) -> None:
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
    _declare_dialect(add)
    add("--decimal", choices=[".", ","], metavar="CHAR", help=". or , (default: as found)")
    add("--thousands", metavar="CHAR", help="the mark between groups of digits, as in 1,200")
    add("--arrays", nargs="+", metavar="NAME", help="the arrays of a .mat or .npz (default: X y)")
    add("--zero-based", action="store_true", help="index 0 of a LIBSVM file is a feature")


def _declare_dialect(add: Any) -> None:
    add("--header", action=BooleanOptionalAction, help="whether the first row names the columns")
    add("--skip-rows", type=int, default=0, metavar="N", help="ignore the first N lines")
    add("--separator", metavar="CHAR", help="what divides the cells (default: as found)")
    add("--encoding", default="utf-8", help="the text encoding (default: utf-8)")
    add("--sheet", metavar="NAME", help="the sheet of an .xlsx file (default: the first)")


def _declare_problem(parser: ArgumentParser, *, playground: bool = False) -> None:
    """The playground's help lists nothing that it refuses."""

    def listed(text: str) -> str:
        return SUPPRESS if playground else text

    group = parser.add_argument_group("the problem")
    add = group.add_argument
    add("--model", type=spelled, choices=MODELS, default="svm", help=listed("(default: svm)"))
    add("--C", type=float, help="the price of slack; inf is the hard margin (default: 1)")
    add("--nu", type=share, help=listed("ν of nu and one-class, as 0.2 or 1/3 (default: 0.5)"))
    add("--epsilon", type=float, help=listed("the half-width of svr's tube (default: 0.1)"))
    add("--features", type=Path, metavar="FILE", help="the m × d matrix A, as a table")
    _declare_kernel(add, *([] if playground else ["precomputed"]), gamma="1/features for rbf")
    add("--no-bias", dest="bias", action="store_const", const=False, help="fix b at 0")
    add = group.add_mutually_exclusive_group().add_argument
    add("--standardize", action="store_true", help="scale each column to mean 0 and variance 1")
    add("--scale", action="store_true", help="scale each column to [−1, 1], as svm-scale does")


def _declare_kernel(add: Any, *others: str, gamma: str) -> None:
    add("--kernel", type=str.lower, choices=["linear", "poly", "polynomial", "rbf", *others])
    add("--gamma", type=float, help=f"γ (default: 1 for poly; {gamma})")
    add("--degree", type=int, help="the degree of poly (default: 3)")
    add("--coef0", type=float, help="the constant of poly (default: 1)")


def share(text: str) -> Fraction | float:
    """A number, or one divided by another, which --exact then takes as written."""
    top, slash, bottom = text.partition("/")
    return Fraction(top) / (Fraction(bottom) or math.nan) if slash else float(text)


def spelled(name: str) -> str:
    """The choice, in any letter case, with _ for -, or by the name of its class."""
    letters = name.lower().replace("_", "").replace("-", "")
    matches = (m for m in MODELS if letters in (m.replace("-", ""), MODELS[m].lower()))
    return next(matches, name)


def model(name: str) -> Any:
    """The class that --model names."""
    return getattr(cvxsvm, MODELS[name])


def kernel(options: Namespace, rbf_gamma: float | None = None) -> Any:
    """The kernel that the flags name. With no default for it, rbf must be given its γ."""
    given = {n: v for n in ("gamma", "degree", "coef0") if (v := getattr(options, n)) is not None}
    if options.kernel in ("poly", "polynomial"):
        return cvxsvm.kernels.Polynomial(**{"degree": 3} | given)
    if options.kernel == "rbf" and given.keys() <= {"gamma"}:
        if (gamma := given.get("gamma", rbf_gamma)) is None:
            raise InputError("--kernel rbf needs the --gamma that the class was given.")
        return cvxsvm.kernels.RBF(gamma)
    if given:
        raise InputError("--gamma needs --kernel rbf or poly. --degree and --coef0 need poly.")
    return "precomputed" if options.kernel == "precomputed" else None


def reading(options: Namespace) -> "Reading":
    from cvxsvm.app.files.table import Reading

    names = {field.name for field in fields(Reading)}
    return Reading(**{name: value for name, value in vars(options).items() if name in names})
