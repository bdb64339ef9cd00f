"""The real data behind the bare command, which scikit-learn ships."""

import numpy as np
from sklearn.datasets import load_breast_cancer, load_iris

from cvxsvm.models.stored.scaling import Scaling
from cvxsvm.models.svm import SVM


def problems() -> dict[str, SVM]:
    """A problem for each rank case of A, and a separable one, by their titles."""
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
