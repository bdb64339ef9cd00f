"""The space of sparse features, which are never made dense."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from cvxsvm import limits
from cvxsvm.features.rank import EPS, negligible
from cvxsvm.spaces.gram import GramSpace, face_by_cholesky
from cvxsvm.spaces.iterative import conjugate_gradients
from cvxsvm.spaces.protocol import ALL, FaceSolver, Rows, Space

# A face of up to this many rows is factorised. Past it, the factor would outweigh the features.
_FACTORISED_ROWS = 600
# Conjugate gradients cut the residual of a larger one by this much, in each pass of refinement.
_REDUCTION = 1e-3


@dataclass(frozen=True, eq=False)
class SparseSpace:
    """Features F in compressed rows."""

    F: sparse.csr_array
    precision = EPS
    # About a hundredth of the gap that is aimed at. Each further digit costs a tenth more time.
    resolution = 1e-11

    @property
    def coordinates(self) -> Any:
        return self.F

    @cached_property
    def squared_lengths(self) -> np.ndarray:
        return self._squares @ np.ones(self.F.shape[1])

    def combine(self, beta: np.ndarray) -> np.ndarray:
        return self.F.T @ beta

    def scores(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        return _times(self.F, point, rows)

    def squared_norm(self, point: np.ndarray) -> float:
        return float(point @ point)

    def vanishes(self, beta: np.ndarray) -> bool:
        level = negligible(np.sqrt(self._squares.max(axis=0).toarray()) * np.abs(beta).sum(), 0)
        return bool(np.all(np.abs(self.combine(beta)) <= level))

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, FaceSolver]:
        """On a large face every row is kept, as conjugate gradients can bear dependent ones."""
        if len(rows) <= _FACTORISED_ROWS:
            return face_by_cholesky(self, rows, anchors)

        def solve(residual: np.ndarray) -> tuple[np.ndarray, None]:
            distinct, which = np.unique([0] if anchors is None else anchors, return_inverse=True)
            F, pins = self.F[rows], self.F[distinct] * (anchors is not None)
            which = np.broadcast_to(which, rows.shape)

            def product(gamma: np.ndarray) -> np.ndarray:
                point = F.T @ gamma - pins.T @ np.bincount(which, gamma)
                return F @ point - (pins @ point)[which]

            return conjugate_gradients(product, residual, _REDUCTION, len(rows))[0], None

        return rows, solve

    def inner(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return (self.F[rows] @ self.F[columns].T).toarray()

    def gram(self) -> np.ndarray:
        limits.GRAM.check(self.F.shape[0], "The Gram matrix")
        return (self.F @ self.F.T).toarray()

    def for_libsvm(self) -> None:
        return None

    def subset(self, rows: np.ndarray) -> Space:
        return SparseSpace(self.F[rows])

    def lift(self, point: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return point

    def ridged(self, ridge: np.ndarray) -> Space:
        return GramSpace(self.gram()).ridged(ridge)

    def score_noise(self, point: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        F = self.F if isinstance(rows, slice) else self.F[rows]
        return EPS * np.sqrt(SparseSpace(F)._squares @ point**2)

    def point_noise(self, beta: np.ndarray) -> np.ndarray:
        return EPS * np.sqrt(self._squares.T @ beta**2)

    def norm_noise(self, beta: np.ndarray) -> float:
        return EPS**2 * float(beta**2 @ self.squared_lengths)

    @property  # not kept, as it is two thirds the size of F
    def _squares(self) -> sparse.csr_array:
        return sparse.csr_array((self.F.data**2, self.F.indices, self.F.indptr), self.F.shape)


def _times(F: sparse.csr_array, vector: np.ndarray, rows: Rows) -> np.ndarray:
    few = not isinstance(rows, slice) and 8 * len(rows) < F.shape[0]  # worth copying
    return F[rows] @ vector if few else (F @ vector)[rows]
