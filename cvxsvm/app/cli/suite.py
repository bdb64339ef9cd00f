"""``cvxsvm suite``."""

from argparse import ArgumentParser, Namespace

from cvxsvm.app.cli import functions, models, output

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
    from cvxsvm import FORMULATIONS, SVM, equivalent, suite
    from cvxsvm.equivalence.catalogue import VARIANTS

    own = [function for name in options.files for function in functions.named_by(name)]
    model = models.kind(options.model)
    result = suite(
        own or FORMULATIONS, solvers=options.solvers, without=options.without, model=model
    )
    output.write(result)
    if own or model is not SVM or options.solvers or options.without:
        return result.agree
    output.write("\nEach variant has no reference, so its primal is held against its dual.")
    pairs = [equivalent(primal, dual, data=data) for primal, dual, data in VARIANTS.values()]
    output.write("\n".join(f"- {pair._notes[0]}" if pair else f"\n{pair}\n" for pair in pairs))
    return result.agree and all(pairs)
