"""Samples under a kernel: reached through K, or through a polynomial's features."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from scipy import sparse

from cvxsvm._base import limits
from cvxsvm._base.validation import dense
from cvxsvm.kernels import monomials
from cvxsvm.kernels.algebra import HEAVY, RBF, diagonal, evaluate, is_built_in, made_of, parts
from cvxsvm.kernels.linear_maps import Identity
from cvxsvm.kernels.mercer import precision_on_a_sample
from cvxsvm.kernels.rank import EPS
from cvxsvm.models.samples.base import (
    QUICK_IN_FRACTIONS,
    ExactRepresentation,
    Representation,
    Samples,
    centre_of,
)
from cvxsvm.models.solution import Centred, Expansion, PolynomialPlane
from cvxsvm.qp.spaces.explicit import FeatureSpace
from cvxsvm.qp.spaces.gram import GramSpace, KernelSpace
from cvxsvm.qp.spaces.protocol import Space

# Up to this many rows, forming K takes less time than keeping track of its parts.
_FEW_ROWS = 1200
# To measure what roundoff in Ax does, Ax is moved by this many roundings, which no sum will absorb.
_PERTURBATION = 64
# The effect on K is measured on about this many rows, as only its size matters.
_PERTURBED_ROWS = 32
# A polynomial kernel's features keep twice the digits of its Gram matrix, so it is solved on them
# up to this many entries.
_MAX_FEATURE_ENTRIES = 4_000_000
# Forming a feature costs as much as this many rows, however few there are.
_MIN_COUNTED_ROWS = 500
# Each degree adds as many digits to the fractions as the data have. Exact arithmetic is used
# unasked up to this many unknowns times the degree, which takes a few seconds.
_MAX_EXACT_SIZE = 400
# The Gram matrix goes first if it is the smaller table. Past this degree it has too few digits.
_MAX_GRAM_DEGREE = 20


class KernelSamples(Samples):
    """k(Ax, Ax′) = φ(x)ᵀφ(x′), for any callable k.

    If the kernel is precomputed, X is K, and a new row holds its values with every sample.
    """

    def represent(self, rows: np.ndarray, *, centred: bool) -> Representation:
        def inverse(point: np.ndarray, offset: float, _: np.ndarray | None) -> Expansion:
            used = np.flatnonzero(point) if point.any() else np.arange(1)
            support = (
                rows[used] if isinstance(self.kernel, str) else self.inputs(self.X[rows[used]])
            )
            return Expansion(self.kernel, self.inputs, support, point[used], offset)

        if self._is_held:
            space: Space = GramSpace(self.gram, self._rounding)
            space = space if len(rows) == len(self) else space.subset(rows)
        else:
            space = KernelSpace(self.kernel, self.inputs(self.kept(rows)), self._rounding)
        return space, np.zeros(len(rows)), inverse

    def check(self) -> None:
        if not is_built_in(self.kernel):  # forming either tests Mercer's condition
            _ = self.gram if self._is_held else self._rounding

    @cached_property
    def inputs(self) -> Callable[[np.ndarray], np.ndarray]:
        # Built-in kernels need only inner products, which spares a bank its responses.
        inputs = self.map.embed if is_built_in(self.kernel) else self.map.apply
        return Centred(inputs, self._centre) if self._centre.any() else inputs

    def _perturbed(self, X: np.ndarray) -> np.ndarray:
        """``inputs(X)``, moved by about ``_PERTURBATION`` times its rounding error."""
        X = dense(X)
        inputs, sizes = dense(self.inputs(X)), np.abs(self.map.magnitude(X - self._centre))
        sizes = sizes if sizes.shape == inputs.shape else sizes[:, :1]  # a bank's are all alike
        return inputs + _PERTURBATION * EPS * sizes * np.random.default_rng(0).random(inputs.shape)

    @property
    def _is_held(self) -> bool:
        """Whether K is formed at once. A user's kernel is, while it can be, to test all of it."""
        most = _FEW_ROWS if is_built_in(self.kernel) else limits.HELD
        return "gram" in vars(self) or len(self) <= most or isinstance(self.kernel, str)

    @cached_property
    def _centre(self) -> np.ndarray:
        """A kernel of differences alone is centred before A, which would round an offset in."""
        return centre_of(self.X, not isinstance(self.map, Identity) and made_of(self.kernel, RBF))

    @cached_property
    def _rounding(self) -> float:
        """The relative error in K. Rounding in Ax or in sparse distances can take it past ε."""
        rounding = EPS
        if not (is_built_in(self.kernel) or self._is_held):
            rounding = precision_on_a_sample(self.kernel, self.inputs(self.X))
        if isinstance(self.map, Identity) and not sparse.issparse(self.X):
            return rounding
        inputs = self.inputs(self.X)
        if sparse.issparse(inputs):
            gammas = [float(part.gamma) for part in parts(self.kernel) if type(part) is RBF]
            squares = sparse.csr_array(inputs).power(2)
            lost = sum((gamma * squares).minimum(HEAVY).sum(axis=1).max() for gamma in gammas)
            return rounding * max(1, lost)
        rows = np.arange(len(self))[:: 1 + len(self) // _PERTURBED_ROWS]
        before = evaluate(self.kernel, inputs[rows], inputs)
        after = evaluate(self.kernel, self._perturbed(self.X[rows]), inputs)
        lengths = np.sqrt(np.abs(diagonal(self.kernel, inputs)))
        sizes = np.outer(lengths[rows], lengths)
        change = np.max(np.abs(after - before) / np.where(sizes, sizes, np.inf))
        return max(rounding, change / _PERTURBATION)


class PolynomialSamples(KernelSamples):
    """A polynomial kernel has exact values, and its features may be few enough to form."""

    def representations(self, rows: np.ndarray, *, centred: bool) -> Iterator[Representation]:
        low_degree = monomials.degree(self.kernel) <= _MAX_GRAM_DEGREE
        if self._n_features and low_degree and self._prefers_gram(rows):
            yield super().represent(rows, centred=centred)
        yield self.represent(rows, centred=centred)

    def represent(self, rows: np.ndarray, *, centred: bool) -> Representation:
        if not self._n_features:
            return super().represent(rows, centred=centred)
        X = self.kept(rows)
        features = monomials.features(self.kernel, dense(self.inputs(X)))
        origin, magnitude = centre_of(features, centred), features
        if not isinstance(self.map, Identity):
            change = monomials.features(self.kernel, self._perturbed(X)) - features
            magnitude = np.maximum(np.abs(features), np.abs(change) / (_PERTURBATION * EPS))

        def inverse(point: np.ndarray, offset: float, _: np.ndarray | None) -> PolynomialPlane:
            return PolynomialPlane(self.kernel, self.inputs, point, origin, offset)

        return FeatureSpace(features - origin, magnitude), origin, inverse

    def represent_exactly(self, rows: np.ndarray, *, as_written: bool) -> ExactRepresentation:
        from cvxsvm.qp.spaces.rational import RationalFeatures, RationalGram, product

        F, _, read = self.read_exactly(rows, as_written)
        if not self._n_features or self._prefers_gram(rows):
            space = RationalGram(monomials.exact_gram(self.kernel, product(F, F.T), read))
            return space, lambda beta: (beta.astype(float), None)
        M, c = monomials.exact_features(self.kernel, F, read)

        def rounded(point: np.ndarray) -> tuple[np.ndarray, None]:
            return np.where(point < 0, -1, 1) * np.sqrt((point * point / c).astype(float)), None

        return RationalFeatures(M, c), rounded

    @property
    def quick_in_fractions(self) -> bool:
        n, width = len(self), self._n_features or len(self)
        small = max(n * width, self.entries) <= QUICK_IN_FRACTIONS
        size = min(n, width) * monomials.degree(self.kernel)
        return self.map.has_entries and small and size <= _MAX_EXACT_SIZE

    def error_in_weights(self, point: np.ndarray, error: float) -> float:
        return error / float(np.linalg.norm(point) or np.inf) if self._n_features else 0.0

    @cached_property
    def _n_features(self) -> int | None:
        """How many there are, or None if that is too many to form."""
        count = monomials.n_features(self.kernel, self.map.n_coordinates)
        return count if count * max(len(self), _MIN_COUNTED_ROWS) <= _MAX_FEATURE_ENTRIES else None

    def _prefers_gram(self, rows: np.ndarray) -> bool:
        """Whether K is the smaller table, and fractions would not be quick on the features."""
        return (self._n_features or 0) > len(rows) and not self.quick_in_fractions
