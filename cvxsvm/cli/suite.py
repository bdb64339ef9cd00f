"""``cvxsvm suite``."""

from argparse import ArgumentParser, Namespace

from cvxsvm.cli import functions, models, output

SUMMARY = "run the equivalence suite, on the built-in formulations or on your own"


def declare(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar=functions.METAVAR, help=functions.HELP)
    models.declare(parser)
    add("--solvers", nargs="+", metavar="NAME", help="default: Clarabel, ECOS and OSQP")
    add(
        "--without",
        nargs="+",
        action="extend",
        default=[],
        metavar="TRAIT",
        help="leave out the problems with any of: A, weights, kernel, no_bias, hard, soft",
    )


def run(options: Namespace) -> bool:
    from cvxsvm import FORMULATIONS, suite

    own = [function for name in options.files for function in functions.named_by(name)]
    model = models.CHOICES[options.model].kind
    result = suite(
        own or FORMULATIONS, solvers=options.solvers, without=options.without, model=model
    )
    output.write(result)
    return result.agree
