"""What the rest of the package needs from A, whatever kind of object it is.

The reference works in coordinates u of the feature space that keep inner products. For a matrix
they are w itself. A filter bank has far fewer coordinates than features.
"""

import math
from functools import cached_property
from inspect import getmembers
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, lsqr

from cvxsvm._base import limits
from cvxsvm._base.errors import InputError, NotApplicableError
from cvxsvm._base.validation import as_matrix, dense, frozen
from cvxsvm.kernels.rank import EPS, SVD, gram_roundoff, negligible

# Past this order, a sparse A or an operator is never given a dense SVD unasked.
_FACTORISED = 2000
# An operator's norm is estimated from this many random vectors (Hutchinson's estimator).
_PROBES = 4
NO_ROOT = "so it is AᵀA for no A. Pass AᵀA itself, or pass A."


def _norm(values: np.ndarray) -> float:
    """By BLAS, which unlike NumPy scales the entries so that their squares cannot overflow."""
    return float(linalg.norm(values.ravel(), check_finite=False))


class LinearMap:
    """φ(x) = Ax for an m × d matrix, dense or sparse. X may be sparse too."""

    def __init__(self, A: Any, shape: tuple[int, int] | None = None) -> None:
        self.A = A
        self.shape = shape or A.shape

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves out what can be computed again."""
        cached = {name for name, value in getmembers(type(self)) if type(value) is cached_property}
        return {name: value for name, value in vars(self).items() if name not in cached}

    @property
    def matrix(self) -> Any:
        """A, dense or sparse."""
        return self.A

    @property
    def has_entries(self) -> bool:
        """Whether A was given entry by entry, as exact arithmetic needs it."""
        return type(self) in (Identity, LinearMap)

    @property
    def n_coordinates(self) -> int:
        return self.shape[0]

    @cached_property
    def svd(self) -> SVD:
        return SVD.of(dense(self.matrix, "A"))

    def apply(self, X: Any) -> Any:
        """The features Ax of each row, which are sparse if X and A both are."""
        if not (sparse.issparse(X) and sparse.issparse(self.A)):
            limits.DENSE.check(X.shape[0] * self.shape[0], "The table of features Ax")
        features = X @ self.A.T
        return (sparse.csr_array if sparse.issparse(features) else np.ascontiguousarray)(features)

    def embed(self, X: Any) -> Any:
        """The coordinates of each row's features."""
        return self.apply(X)

    def magnitude(self, X: Any) -> np.ndarray:
        """The size of the terms behind each entry of ``embed(X)``, which sets its rounding."""
        return np.sqrt(dense(X**2 @ (self.A**2).T))

    def to_w(self, u: np.ndarray) -> np.ndarray:
        return u

    def to_z(self, u: np.ndarray) -> np.ndarray:
        return self.A.T @ u

    def error_in_z(self, u: np.ndarray, error: float) -> float:
        """The relative error in ``to_z(u)`` that an error of this size in u can cause."""
        return float(error) * (self._size / (_norm(self.to_z(u)) or math.inf))

    @property
    def _size(self) -> float:
        """The Frobenius norm of A, which bounds ‖Aᵀu‖/‖u‖."""
        return _norm(self.A.data if sparse.issparse(self.A) else self.A)

    def from_w(self, w: np.ndarray) -> np.ndarray:
        return w

    def from_z(self, z: np.ndarray) -> np.ndarray:
        """The coordinates of (Aᵀ)†z."""
        if not isinstance(self.A, np.ndarray) and min(self.shape) > _FACTORISED:
            return lsqr(self.A.T, z, atol=0, btol=0, conlim=0)[0]
        svd, u = self.svd, np.zeros(self.shape[0])
        for _ in range(3):  # refinement recovers columns of A that are tiny beside the others
            u = u + svd.U @ (svd.V.T @ (z - self.to_z(u)) / svd.S)
        return u


class OperatorMap(LinearMap):
    """A as a SciPy ``LinearOperator``, of which only products are known."""

    @cached_property
    def matrix(self) -> np.ndarray:
        limits.DENSE.check(max(self.shape) * self.shape[1], "The matrix of A")
        return self.apply(np.eye(self.shape[1])).T

    def apply(self, X: Any) -> np.ndarray:
        limits.DENSE.check(X.shape[0] * self.shape[0], "The table of features Ax")
        return as_matrix((self.A @ dense(X, "X").T).T, "Ax")

    def magnitude(self, X: Any) -> np.ndarray:
        # Without the entries, each feature is taken to mix the inputs evenly.
        typical = np.sqrt((X**2).mean(axis=1)) * self._size / math.sqrt(self.shape[0])
        return np.broadcast_to(typical[:, None], (X.shape[0], self.shape[0]))

    @cached_property
    def _size(self) -> float:
        """An estimate of the Frobenius norm of A, from its effect on random signs."""
        signs = np.random.default_rng(0).choice([-1.0, 1.0], (_PROBES, self.shape[1]))
        return _norm(self.apply(signs)) / math.sqrt(_PROBES)


class Identity(LinearMap):
    """φ(x) = x, held sparse and only on request, so that many features cost nothing."""

    _size = 1.0  # as ‖Aᵀu‖ = ‖u‖

    def __init__(self, d: int) -> None:
        self.shape = d, d

    @cached_property
    def A(self) -> Any:
        return sparse.eye_array(self.shape[0], format="csr")

    @cached_property
    def svd(self) -> SVD:
        return SVD(self.A, np.ones(self.shape[0]), self.A)

    def apply(self, X: Any) -> Any:
        return X

    def magnitude(self, X: Any) -> np.ndarray:
        return X

    def to_z(self, u: np.ndarray) -> np.ndarray:
        return u

    def from_z(self, z: np.ndarray) -> np.ndarray:
        return z


class MetricMap(LinearMap):
    """Every A with AᵀA = M gives the same z. This one is a d × d root, formed on request."""

    precision = EPS  # of the type that M came in

    def __init__(self, M: Any, precision: float = EPS) -> None:
        self.M, self.shape, self.precision = M, M.shape, precision

    @cached_property
    def A(self) -> np.ndarray:
        limits.ROOT.check(self.shape[0], "The square root of the metric")
        M = self.M @ np.eye(self.shape[0]) if isinstance(self.M, LinearOperator) else dense(self.M)
        if not np.abs(M - M.T).max() <= gram_roundoff(np.linalg.norm(M), len(M), self.precision):
            raise InputError(f"metric is not symmetric, {NO_ROOT}")
        # Scaled to a unit diagonal, so that an input in small units keeps its digits.
        sizes = np.sqrt(np.abs(M.diagonal()))
        sizes = np.where(sizes > 0, sizes, 1)
        values, vectors = np.linalg.eigh((M + M.T) / 2 / sizes / sizes[:, None])
        if values[0] < -gram_roundoff(values[-1], len(M), self.precision):
            raise InputError(f"metric is not positive semidefinite, {NO_ROOT}")
        values[values <= negligible(values[-1], len(M))] = 0
        return frozen(vectors * np.sqrt(values) @ vectors.T * sizes)


class ImplicitMetricMap(MetricMap):
    """For a metric too large for its root. The point is then the β of z = M Σβx."""

    def to_w(self, u: np.ndarray) -> np.ndarray:
        raise NotApplicableError("With a metric this large, w is not formed. Use z, or pass A.")

    def from_w(self, w: np.ndarray) -> np.ndarray:
        raise NotApplicableError("With a metric this large, give the answer as alpha, or pass A.")

    from_z = from_w  # type: ignore[assignment]
