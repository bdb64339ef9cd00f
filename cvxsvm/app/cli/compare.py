"""``cvxsvm compare``, and the bare command, which is the same on built-in data."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import Any

import cvxsvm
from cvxsvm.app.cli import flags, functions, output

SUMMARY = "hold every formulation and solver against the optimum"


def declare(parser: ArgumentParser) -> None:
    flags.declare_file(parser)
    flags.declare_problem(parser)
    parser.add_argument(
        "--formulations", nargs="+", default=[], metavar=functions.METAVAR, help=functions.HELP
    )


def run(options: Namespace) -> bool:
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


def demonstrate(_: Namespace) -> bool:
    """Every formulation against every solver, on data that scikit-learn ships."""
    output.write("Each cell gives the relative error of a formulation's own value.")
    agree = True
    for title, svm in problems().items():
        comparison = cvxsvm.compare(svm)
        output.write(f"\n{title}\n\n{comparison}")
        agree &= comparison.agree
    return agree


def problems() -> dict[str, Any]:
    """An SVM for each rank case of A, and a separable one, by their titles."""
    import numpy as np
    from sklearn.datasets import load_breast_cancer, load_iris

    from cvxsvm.models.stored.columns import Scaling

    X, y = load_breast_cancer(return_X_y=True)
    X, random = Scaling.standard(X)(X), np.random.default_rng(0)

    def gaussian(m: int, d: int) -> np.ndarray:
        return random.normal(size=(m, d)) / np.sqrt(m)

    maps = {
        "tall A (36 × 30)": gaussian(36, 30),
        "wide A (8 × 30)": gaussian(8, 30),
        "rank-deficient A (32 × 30, rank 5)": gaussian(32, 5) @ gaussian(5, 30),
    }
    cancer = {
        f"Breast cancer, 569 × 30, standardised, C = 1, {name}": cvxsvm.SVM(X, y, A=A)
        for name, A in maps.items()
    }
    X, y = load_iris(return_X_y=True)
    iris = cvxsvm.SVM(X[y < 2], y[y < 2], C=10)
    return cancer | {"Iris setosa against versicolor, 100 × 4, separable, C = 10": iris}
