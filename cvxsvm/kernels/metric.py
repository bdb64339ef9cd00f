"""The weighted margin from M = AᵀA alone."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator

from cvxsvm._base import limits
from cvxsvm._base.errors import InputError, NotApplicableError
from cvxsvm._base.validation import dense, frozen
from cvxsvm.kernels.linear_maps import LinearMap
from cvxsvm.kernels.rank import EPS, KERNEL_ROUNDING, negligible

_REMEDY = "so it is AᵀA for no A. Pass AᵀA itself, or pass A."


class MetricMap(LinearMap):
    """Every A with AᵀA = M gives the same z. This one is a d × d root, formed on request."""

    precision = EPS  # of the type that M came in

    def __init__(self, M: Any, precision: float = EPS) -> None:
        self.M, self.shape, self.precision = M, M.shape, precision

    @cached_property
    def A(self) -> np.ndarray:
        limits.ROOT.check(self.shape[0], "The square root of the metric")
        M = self.M @ np.eye(self.shape[0]) if isinstance(self.M, LinearOperator) else dense(self.M)
        if not np.abs(M - M.T).max() <= self._rounding(np.linalg.norm(M)):
            raise InputError(f"metric is not symmetric, {_REMEDY}")
        # Scaled to a unit diagonal, so that an input in small units keeps its digits.
        sizes = np.sqrt(np.abs(M.diagonal()))
        sizes = np.where(sizes > 0, sizes, 1)
        values, vectors = np.linalg.eigh((M + M.T) / 2 / sizes / sizes[:, None])
        if values[0] < -self._rounding(values[-1]):
            raise InputError(f"metric is not positive semidefinite, {_REMEDY}")
        values[values <= negligible(values[-1], len(M))] = 0
        return frozen(vectors * np.sqrt(values) @ vectors.T * sizes)

    def _rounding(self, size: Any) -> float:
        """What rounding can do to a matrix of this size, in float64 or in the type it came in."""
        in_float64 = negligible(size, max(self.shape[0], KERNEL_ROUNDING))
        return max(in_float64, negligible(size, 0) * self.precision / EPS)


class ImplicitMetricMap(MetricMap):
    """For a metric too large for its root. The point is then the β of z = M Σβx."""

    def to_w(self, u: np.ndarray) -> np.ndarray:
        raise NotApplicableError("With a metric this large, w is not formed. Use z, or pass A.")

    def from_w(self, w: np.ndarray) -> np.ndarray:
        raise NotApplicableError("With a metric this large, give the answer as alpha, or pass A.")

    from_z = from_w  # type: ignore[assignment]
