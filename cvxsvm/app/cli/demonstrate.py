"""The bare command: every formulation against every solver, on data that scikit-learn ships."""

from argparse import Namespace
from typing import Any

import cvxsvm
from cvxsvm.app.cli import output


def run(_: Namespace) -> bool:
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

    from cvxsvm.models.stored.scaling import Scaling
    from cvxsvm.models.svm import SVM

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
        f"Breast cancer, 569 × 30, standardised, C = 1, {name}": SVM(X, y, A=A)
        for name, A in maps.items()
    }
    X, y = load_iris(return_X_y=True)
    iris = SVM(X[y < 2], y[y < 2], C=10)
    return cancer | {"Iris setosa against versicolor, 100 × 4, separable, C = 10": iris}
