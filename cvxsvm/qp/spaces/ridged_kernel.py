"""A kernel with a ridge. Most rows are then free, which is too many to factorise."""

from functools import cached_property

import numpy as np

from cvxsvm.qp.spaces.explicit import FeatureSpace, RidgedFeatures
from cvxsvm.qp.spaces.gram import face_by_cholesky
from cvxsvm.qp.spaces.linear_systems import by_iteration
from cvxsvm.qp.spaces.low_rank import leading_features
from cvxsvm.qp.spaces.protocol import FaceSolver, Space
from cvxsvm.qp.spaces.ridged import Ridged, with_anchors

# Up to this many rows a face is factorised, and the leading features have about this rank.
_FACTORISED_ROWS, _RANK = 1000, 300
# The kernel's values among up to this many free rows are held, in 800 MB.
_HELD_ROWS = 10_000
# What the leading features miss is slight below this many times the ridge. Past the second
# constant, the ridge is faint.
_SLIGHT, _FAINT = 1e-6, 5


class RidgedKernel(Ridged):
    """Its faces are solved by conjugate gradients, with the leading features as preconditioner."""

    def __init__(self, base: Space, ridge: np.ndarray) -> None:
        super().__init__(base, ridge)
        self.resolution = 1e-12

    @cached_property
    def leading(self) -> tuple[Space, np.ndarray]:
        """Features and a ridge that come near to this space. The ridge takes up what they miss."""
        L, mismatch = leading_features(self.base, _RANK)
        return FeatureSpace(L, L), self.ridge + mismatch

    @property
    def is_matched(self) -> bool:
        """Whether the leading features miss so little that a solve takes a product or two."""
        return bool(np.all(self.leading[1] <= (1 + _SLIGHT) * self.ridge))

    @property
    def _is_faint(self) -> bool:
        """Whether the ridge is so far below what they miss that iteration would be slow."""
        return bool(np.mean(self.leading[1] / self.ridge) > _FAINT)

    def factor(self, rows: np.ndarray, anchors: np.ndarray | None) -> tuple[np.ndarray, FaceSolver]:
        if len(rows) <= (_HELD_ROWS if self._is_faint else _FACTORISED_ROWS):
            return face_by_cholesky(self, rows, anchors)
        (features, ridge), (every, members) = self.leading, with_anchors(rows, anchors)
        roughly = RidgedFeatures(features, ridge, passes=1).factor(rows, anchors)[1]
        part = self.base.subset(every)
        if len(every) <= _HELD_ROWS and not self.is_matched:
            part.gram()  # which it keeps

        def times(beta: np.ndarray) -> np.ndarray:
            return part.scores(beta) + self.ridge[every] * beta

        def solve(residual: np.ndarray) -> tuple[np.ndarray, None]:
            return by_iteration(times, members, residual, len(rows), lambda r: roughly(r)[0]), None

        return rows, solve
