"""Samples whose features are Ax, where A is given or is the root of a metric."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator

from cvxsvm._base import limits
from cvxsvm._base.errors import InputError, InvalidKernelError
from cvxsvm._base.validation import as_operator, dense, shifted
from cvxsvm.kernels.linear_maps import NO_ROOT, ImplicitMetricMap
from cvxsvm.kernels.mercer import gram_matrix
from cvxsvm.kernels.rank import EPS, SVD, gram_factor
from cvxsvm.models.samples.base import (
    QUICK_IN_FRACTIONS,
    ExactRepresentation,
    Representation,
    Samples,
    centre_of,
)
from cvxsvm.models.solution import Plane
from cvxsvm.qp.spaces.explicit import FeatureSpace
from cvxsvm.qp.spaces.gram import GramSpace
from cvxsvm.qp.spaces.sparse import SparseSpace


class LinearSamples(Samples):
    """φ(x) = Ax, with no kernel or the linear one. It is sparse if X and A both are."""

    rounded_by_kernel = False

    def represent(self, rows: np.ndarray, *, centred: bool) -> Representation:
        return self._represent(self.kept(rows), centred)

    def representations(self, rows: np.ndarray, *, centred: bool) -> Iterator[Representation]:
        yield self.represent(rows, centred=centred)
        if sparse.issparse(self.X) and self.entries <= limits.DENSE.most:
            # Centring and QR keep digits that iteration loses.
            yield self._represent(dense(self.kept(rows), "X"), centred)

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

    @property
    def quick_in_fractions(self) -> bool:
        return self.map.has_entries and self.entries <= QUICK_IN_FRACTIONS

    def error_in_weights(self, point: np.ndarray, error: float) -> float:
        return self.map.error_in_z(point, error)

    def root(self, present: np.ndarray) -> np.ndarray:
        L = self.map.embed(self.array) * present[:, None]
        V = SVD.of(L).V  # dependent columns would give a solver dependent constraints
        return L if V.shape[1] in (0, L.shape[1]) else L @ V


class MetricSamples(Samples):
    """A metric M too large to take the root of, reached through K = XMXᵀ. Then z = M Σβx."""

    map: ImplicitMetricMap

    def represent(self, rows: np.ndarray, *, centred: bool) -> Representation:
        centre = centre_of(self.kept(rows), centred)
        X = shifted(self.kept(rows), centre)
        limits.GRAM.check(len(rows), "The Gram matrix under a large metric")
        images = dense(self._times(X.T), "M times the samples")
        K = X @ images
        # The rounding of K follows the terms of each xᵀMx, which may have cancelled.
        probe = np.random.default_rng(0).choice([-1.0, 1.0], len(centre))
        terms = (X**2) @ np.abs(self._times(probe))
        cancellation = np.max(terms / np.where(K.diagonal(), K.diagonal(), np.inf))
        rounding = EPS * max(1.0, float(cancellation))
        try:
            K = gram_matrix("precomputed", (K + K.T) / 2, self.map.precision)
        except InvalidKernelError as error:
            raise InputError(
                f"metric is not positive semidefinite on these rows, {NO_ROOT}"
            ) from error

        def inverse(point: np.ndarray, offset: float, _: np.ndarray | None) -> Plane:
            return Plane(self.map, point, images @ point, centre, offset)

        return GramSpace(K, rounding), centre @ images, inverse

    def check(self) -> None:
        as_operator(aslinearoperator(self.map.M), "metric", symmetric=True)

    def root(self, present: np.ndarray) -> np.ndarray:
        K = self.represent(np.arange(len(self)), centred=False)[0].gram()
        return gram_factor(K * np.outer(present, present))

    def _times(self, columns: Any) -> Any:
        M = self.map.M
        return M @ (dense(columns, "X") if isinstance(M, LinearOperator) else columns)
