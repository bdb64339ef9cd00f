"""Samples whose features are Ax."""

import numpy as np

from cvxsvm import limits
from cvxsvm.features.rank import SVD
from cvxsvm.samples.base import (
    QUICK_IN_FRACTIONS,
    ExactFrame,
    Frame,
    Samples,
    centre_of,
    has_matrix,
    require_matrix,
)
from cvxsvm.solution import Plane
from cvxsvm.spaces.explicit import FeatureSpace


class LinearSamples(Samples):
    """φ(x) = Ax, with no kernel or the linear one."""

    def frame(self, rows: np.ndarray, *, centred: bool) -> Frame:
        X, A = self.kept(rows), self.map
        centre = centre_of(X, centred)
        X = X - centre  # before A, which would round a large offset into every feature

        def rule(point: np.ndarray, offset: float, z: np.ndarray | None) -> Plane:
            return Plane(A, point, A.to_z(point) if z is None else z, centre, offset)

        return Frame(FeatureSpace(A.embed(X), A.magnitude(X)), A.embed(centre[None])[0], rule)

    def exact_frame(self, rows: np.ndarray, *, as_written: bool) -> ExactFrame:
        from cvxsvm.spaces.rational import RationalFeatures

        F, A, read = self.read_exactly(rows, as_written)
        space = RationalFeatures(F, read(np.ones(F.shape[1])))
        return ExactFrame(
            space, lambda w: (w.astype(float), (w if A is None else w @ A).astype(float))
        )

    def require_exact(self) -> None:
        require_matrix(self)
        limits.EXACT_ORDER.check(min(len(self.X), *self.map.shape), "Exact arithmetic")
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
        L = self.map.embed(self.X) * present[:, None]
        V = SVD.of(L).V  # dependent columns would give a solver dependent constraints
        return L if V.shape[1] in (0, L.shape[1]) else L @ V
