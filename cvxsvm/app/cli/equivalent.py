"""``cvxsvm equivalent``."""

from argparse import ArgumentParser, Namespace

from cvxsvm.app.cli import functions, output

SUMMARY = "check that two formulations have one value, such as a primal and your dual of it"


def declare(parser: ArgumentParser) -> None:
    add = parser.add_argument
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


def run(options: Namespace) -> bool:
    from cvxsvm import equivalent

    first, second = map(functions.one_named_by, (options.first, options.second))
    result = equivalent(first, second, data=options.data, solvers=options.solvers)
    output.write(result)
    return result.agree
