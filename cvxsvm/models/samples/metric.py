"""Samples under a metric that is too large to take the root of."""

from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, aslinearoperator

from cvxsvm._base import limits
from cvxsvm._base.errors import InputError, InvalidKernelError
from cvxsvm._base.validation import as_operator, dense, shifted
from cvxsvm.kernels.linear_maps import ImplicitMetricMap
from cvxsvm.kernels.mercer import gram_matrix
from cvxsvm.kernels.rank import EPS, gram_factor
from cvxsvm.models.samples.base import Representation, Samples, centre_of, require_matrix
from cvxsvm.models.solution import Plane
from cvxsvm.qp.spaces.gram import GramSpace


class MetricSamples(Samples):
    """A metric M with no root, reached through K = XMXᵀ. Then z = M Σβx."""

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
        rounding = EPS * max(
            1.0, float(np.max(terms / np.where(K.diagonal(), K.diagonal(), np.inf)))
        )

        def inverse(point: np.ndarray, offset: float, _: np.ndarray | None) -> Plane:
            return Plane(self.map, point, images @ point, centre, offset)

        return GramSpace(self._valid(K), rounding), centre @ images, inverse

    def check(self) -> None:
        M = self.map.M
        as_operator(aslinearoperator(M), "metric", symmetric=True)

    def require_exact(self) -> None:
        require_matrix(self)

    def root(self, present: np.ndarray) -> np.ndarray:
        K = self.represent(np.arange(len(self)), centred=False)[0].gram()
        return gram_factor(K * np.outer(present, present))

    def _times(self, columns: Any) -> Any:
        M = self.map.M
        return M @ (dense(columns, "X") if isinstance(M, LinearOperator) else columns)

    def _valid(self, K: np.ndarray) -> np.ndarray:
        try:
            return gram_matrix("precomputed", (K + K.T) / 2, self.map.precision)
        except InvalidKernelError as error:
            raise InputError(
                "metric is not positive semidefinite on these rows, so it is AᵀA for no A. "
                "Pass AᵀA itself, or pass A."
            ) from error
