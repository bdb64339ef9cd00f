"""Samples under a polynomial kernel, which has exact values and finitely many features."""

from collections.abc import Iterator

import numpy as np

from cvxsvm._base import limits
from cvxsvm._base.validation import dense
from cvxsvm.kernels import monomials
from cvxsvm.kernels.linear_maps import Identity
from cvxsvm.kernels.rank import EPS
from cvxsvm.models.samples.base import (
    QUICK_IN_FRACTIONS,
    ExactRepresentation,
    Representation,
    centre_of,
    has_matrix,
    require_matrix,
)
from cvxsvm.models.samples.implicit import PERTURBATION, KernelSamples
from cvxsvm.models.solution import PolynomialPlane
from cvxsvm.qp.spaces.explicit import FeatureSpace

# Each degree adds as many digits to the fractions as the data have. Exact arithmetic is used
# unasked up to this many unknowns times the degree, which takes a few seconds.
_MAX_EXACT_SIZE = 400
# The Gram matrix goes first if it is the smaller table. Past this degree it has too few digits.
_MAX_GRAM_DEGREE = 20


class PolynomialSamples(KernelSamples):
    """With too many features to form, so reached through the Gram matrix."""

    def represent_exactly(self, rows: np.ndarray, *, as_written: bool) -> ExactRepresentation:
        from cvxsvm.qp.spaces.rational import RationalGram, product

        F, _, read = self.read_exactly(rows, as_written)
        space = RationalGram(monomials.exact_gram(self.kernel, product(F, F.T), read))
        return space, lambda beta: (beta.astype(float), None)

    def require_exact(self) -> None:
        require_matrix(self)
        limits.EXACT_ORDER.check(len(self), "Exact arithmetic")
        limits.EXACT_ENTRIES.check(self.entries, "Exact arithmetic")

    @property
    def quick_in_fractions(self) -> bool:
        return self._is_quick(len(self))

    def _is_quick(self, width: int) -> bool:
        """Whether fractions are quick on a table with a row of this width for each sample."""
        n = len(self)
        small = max(n * width, self.entries) <= QUICK_IN_FRACTIONS
        size = min(n, width) * monomials.degree(self.kernel)
        return has_matrix(self) and small and size <= _MAX_EXACT_SIZE


class MonomialSamples(PolynomialSamples):
    """With few enough features to form."""

    def representations(self, rows: np.ndarray, *, centred: bool) -> Iterator[Representation]:
        smaller = self._width > len(rows) and monomials.degree(self.kernel) <= _MAX_GRAM_DEGREE
        if smaller and not self.quick_in_fractions:
            yield super().represent(rows, centred=centred)
        yield self.represent(rows, centred=centred)

    def represent(self, rows: np.ndarray, *, centred: bool) -> Representation:
        X = self.kept(rows)
        features = monomials.features(self.kernel, dense(self.inputs(X)))
        origin, magnitude = centre_of(features, centred), features
        if not isinstance(self.map, Identity):
            change = monomials.features(self.kernel, self.perturbed(X)) - features
            magnitude = np.maximum(np.abs(features), np.abs(change) / (PERTURBATION * EPS))

        def inverse(point: np.ndarray, offset: float, _: np.ndarray | None) -> PolynomialPlane:
            return PolynomialPlane(self.kernel, self.inputs, point, origin, offset)

        return FeatureSpace(features - origin, magnitude), origin, inverse

    def represent_exactly(self, rows: np.ndarray, *, as_written: bool) -> ExactRepresentation:
        from cvxsvm.qp.spaces.rational import RationalFeatures

        if self._width > len(rows) and not self.quick_in_fractions:
            return super().represent_exactly(rows, as_written=as_written)
        F, _, read = self.read_exactly(rows, as_written)
        M, c = monomials.exact_features(self.kernel, F, read)

        def rounded(point: np.ndarray) -> tuple[np.ndarray, None]:
            return np.where(point < 0, -1, 1) * np.sqrt((point * point / c).astype(float)), None

        return RationalFeatures(M, c), rounded

    @property
    def quick_in_fractions(self) -> bool:
        return self._is_quick(self._width)

    def error_in_weights(self, point: np.ndarray, error: float) -> float:
        return error / float(np.linalg.norm(point) or np.inf)

    @property
    def _width(self) -> int:
        return monomials.n_features(self.kernel, self.map.n_coordinates)
