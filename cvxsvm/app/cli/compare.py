"""``cvxsvm compare``."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from cvxsvm.app.cli import flags, functions, output

SUMMARY = "hold every formulation and solver against the optimum"


def declare(parser: ArgumentParser) -> None:
    flags.declare_file(parser)
    flags.declare_problem(parser)
    parser.add_argument(
        "--formulations", nargs="+", default=[], metavar=functions.METAVAR, help=functions.HELP
    )


def run(options: Namespace) -> bool:
    import cvxsvm
    from cvxsvm.app.cli import problem

    own = [function for name in options.formulations for function in functions.named_by(name)]
    stated = problem.read(options)
    with problem.by_name(stated.data.classes):
        comparison = cvxsvm.compare(stated.svm, formulations=own or cvxsvm.FORMULATIONS)
    fields = {
        "objective": comparison.optimum.objective,
        "agree": comparison.agree,
        "rows": list(map(asdict, comparison.rows)),
    }
    output.report(options, comparison, stated.size | fields)
    return comparison.agree
