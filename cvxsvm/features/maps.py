"""What the rest of the package needs from A, whatever kind of object it is.

The reference works in coordinates u of the feature space that keep inner products. For a matrix
they are w itself. A filter bank has far fewer coordinates than features.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from cvxsvm import limits
from cvxsvm.features.rank import SVD


class LinearMap:
    """φ(x) = Ax for an m × d matrix."""

    def __init__(self, A: Any, shape: tuple[int, int] | None = None) -> None:
        self.A = A
        self.shape = shape or A.shape

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves out what can be computed again."""
        return {name: value for name, value in vars(self).items() if name not in ("svd", "matrix")}

    @property
    def matrix(self) -> Any:
        return self.A

    @property
    def n_coordinates(self) -> int:
        return self.shape[0]

    @cached_property
    def svd(self) -> SVD:
        return SVD.of(self.matrix)

    def apply(self, X: np.ndarray) -> np.ndarray:
        """The features Ax of each row."""
        limits.DENSE.check(len(X) * self.shape[0], "The table of features Ax")
        return X @ self.A.T

    def embed(self, X: np.ndarray) -> np.ndarray:
        """The coordinates of each row's features."""
        return self.apply(X)

    def magnitude(self, X: np.ndarray) -> np.ndarray:
        """The size of the terms behind each entry of ``embed(X)``, which sets its rounding."""
        return np.sqrt(np.square(X) @ np.square(self.A).T)

    def to_w(self, u: np.ndarray) -> np.ndarray:
        return u

    def to_z(self, u: np.ndarray) -> np.ndarray:
        return self.A.T @ u

    def error_in_z(self, u: np.ndarray, error: float) -> float:
        """The relative error in ``to_z(u)`` that an error of this size in u can cause."""
        return error * float(np.linalg.norm(self.A) / (np.linalg.norm(self.to_z(u)) or np.inf))

    def from_w(self, w: np.ndarray) -> np.ndarray:
        return w

    def from_z(self, z: np.ndarray) -> np.ndarray:
        """The coordinates of (Aᵀ)†z."""
        svd, u = self.svd, np.zeros(self.shape[0])
        for _ in range(3):  # refinement recovers columns of A that are tiny beside the others
            u = u + svd.U @ (svd.V.T @ (z - self.to_z(u)) / svd.S)
        return u


class Identity(LinearMap):
    """φ(x) = x, held sparse so that many features cost nothing."""

    def __init__(self, d: int) -> None:
        super().__init__(sparse.eye_array(d, format="csr"))

    @cached_property
    def svd(self) -> SVD:
        return SVD(self.A, np.ones(self.shape[0]), self.A)

    def apply(self, X: np.ndarray) -> np.ndarray:
        return X

    def magnitude(self, X: np.ndarray) -> np.ndarray:
        return X

    def error_in_z(self, u: np.ndarray, error: float) -> float:
        return error / float(np.linalg.norm(u) or np.inf)
