"""Samples whose features are Ax."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from cvxsvm._base import limits
from cvxsvm._base.validation import dense, shifted
from cvxsvm.kernels.rank import SVD
from cvxsvm.models.samples.base import (
    QUICK_IN_FRACTIONS,
    ExactRepresentation,
    Representation,
    Samples,
    centre_of,
    has_matrix,
    require_matrix,
)
from cvxsvm.models.solution import Plane
from cvxsvm.qp.spaces.explicit import FeatureSpace
from cvxsvm.qp.spaces.sparse import SparseSpace


class LinearSamples(Samples):
    """φ(x) = Ax, with no kernel or the linear one."""

    def represent(self, rows: np.ndarray, *, centred: bool) -> Representation:
        return self._represent(self.kept(rows), centred)

    def _represent(self, X: Any, centred: bool) -> Representation:
        centre, A = centre_of(X, centred), self.map
        X = shifted(X, centre)  # before A, which would round a large offset into every feature
        F = A.embed(X)

        def inverse(point: np.ndarray, offset: float, z: np.ndarray | None) -> Plane:
            return Plane(A, point, A.to_z(point) if z is None else z, centre, offset)

        space = SparseSpace(F) if sparse.issparse(F) else FeatureSpace(F, A.magnitude(X))
        return space, A.embed(centre[None])[0], inverse

    def represent_exactly(self, rows: np.ndarray, *, as_written: bool) -> ExactRepresentation:
        from cvxsvm.qp.spaces.rational import RationalFeatures

        F, A, read = self.read_exactly(rows, as_written)
        space = RationalFeatures(F, read(np.ones(F.shape[1])))
        return space, lambda w: (w.astype(float), (w if A is None else w @ A).astype(float))

    def require_exact(self) -> None:
        require_matrix(self)
        limits.EXACT_ORDER.check(min(len(self), *self.map.shape), "Exact arithmetic")
        limits.EXACT_ENTRIES.check(self.entries, "Exact arithmetic")

    @property
    def quick_in_fractions(self) -> bool:
        return has_matrix(self) and self.entries <= QUICK_IN_FRACTIONS

    @property
    def rounded_by_kernel(self) -> bool:
        return False

    def error_in_weights(self, point: np.ndarray, error: float) -> float:
        return self.map.error_in_z(point, error)

    def root(self, present: np.ndarray) -> np.ndarray:
        L = self.map.embed(self.array) * present[:, None]
        V = SVD.of(L).V  # dependent columns would give a solver dependent constraints
        return L if V.shape[1] in (0, L.shape[1]) else L @ V


class SparseSamples(LinearSamples):
    """A sparse X, centred only in full columns that are far from 0. Ax is sparse too if A is."""

    def representations(self, rows: np.ndarray, *, centred: bool) -> Iterator[Representation]:
        yield self.represent(rows, centred=centred)
        if self.entries <= limits.DENSE.most:  # centring and QR settle what iteration cannot
            yield self._represent(dense(self.kept(rows), "X"), centred)
