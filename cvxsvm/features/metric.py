"""The weighted margin from M = AᵀA alone."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator

from cvxsvm import limits
from cvxsvm.errors import InputError, NotApplicableError
from cvxsvm.features.maps import LinearMap
from cvxsvm.features.rank import KERNEL_ROUNDING, negligible
from cvxsvm.validation import dense, frozen

_REMEDY = "so it is AᵀA for no A. Pass AᵀA, computed in float64, or pass A."


class MetricMap(LinearMap):
    """Every A with AᵀA = M gives the same z. This one is a d × d root, formed on request."""

    def __init__(self, M: Any) -> None:
        self.M, self.shape = M, M.shape

    @cached_property
    def A(self) -> np.ndarray:
        limits.ROOT.check(self.shape[0], "The square root of the metric")
        M = self.M @ np.eye(self.shape[0]) if isinstance(self.M, LinearOperator) else dense(self.M)
        level = negligible(np.linalg.norm(M), max(len(M), KERNEL_ROUNDING))
        if not np.abs(M - M.T).max() <= level:
            raise InputError(f"metric is not symmetric, {_REMEDY}")
        # Scaled to a unit diagonal, so that an input in small units keeps its digits.
        sizes = np.sqrt(np.abs(M.diagonal()))
        sizes = np.where(sizes > 0, sizes, 1)
        values, vectors = np.linalg.eigh(M / sizes / sizes[:, None])
        if values[0] < -negligible(values[-1], max(len(M), KERNEL_ROUNDING)):
            raise InputError(f"metric is not positive semidefinite, {_REMEDY}")
        values[values <= negligible(values[-1], len(M))] = 0
        return frozen(vectors * np.sqrt(values) @ vectors.T * sizes)


class ImplicitMetricMap(MetricMap):
    """For a metric too large for its root. The point is then the β of z = M Σβx."""

    def to_w(self, u: np.ndarray) -> np.ndarray:
        raise NotApplicableError("With a metric this large, w is not formed. Use z, or pass A.")

    def from_w(self, w: np.ndarray) -> np.ndarray:
        raise NotApplicableError("With a metric this large, give the answer as alpha, or pass A.")

    from_z = from_w  # type: ignore[assignment]
