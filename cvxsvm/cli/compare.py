"""``cvxsvm compare``."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from cvxsvm.cli import flags, output

SUMMARY = "hold every formulation and solver against the optimum"


def declare(parser: ArgumentParser) -> None:
    flags.declare_file(parser)
    flags.declare_problem(parser)


def run(options: Namespace) -> bool:
    import cvxsvm
    from cvxsvm.cli import problem

    stated = problem.read(options)
    comparison = cvxsvm.compare(stated.svm)
    fields = {
        "objective": comparison.optimum.objective,
        "agree": comparison.agree,
        "rows": list(map(asdict, comparison.rows)),
    }
    output.report(options, comparison, stated.size | fields)
    return comparison.agree
