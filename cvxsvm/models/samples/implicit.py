"""Samples that are reached through their Gram matrix."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import sparse

from cvxsvm._base import limits
from cvxsvm._base.validation import dense, narrowed
from cvxsvm.kernels.algebra import HEAVY, RBF, diagonal, evaluate, is_built_in, made_of, parts
from cvxsvm.kernels.linear_maps import Identity
from cvxsvm.kernels.mercer import precision_on_a_sample
from cvxsvm.kernels.rank import EPS
from cvxsvm.models.samples.base import Representation, Samples, centre_of
from cvxsvm.models.solution import Centred, Expansion
from cvxsvm.qp.spaces.gram import GramSpace
from cvxsvm.qp.spaces.on_demand import KernelSpace
from cvxsvm.qp.spaces.protocol import Space

# Up to this many rows, forming K takes less time than keeping track of its parts.
_FEW_ROWS = 1200
# To measure what roundoff in Ax does, Ax is moved by this many roundings, which no sum will absorb.
PERTURBATION = 64
# The effect on K is measured on about this many rows, as only its size matters.
_PERTURBED_ROWS = 32


class KernelSamples(Samples):
    """k(Ax, Ax′) = φ(x)ᵀφ(x′), for any callable k."""

    def represent(self, rows: np.ndarray, *, centred: bool) -> Representation:
        def inverse(point: np.ndarray, offset: float, _: np.ndarray | None) -> Expansion:
            used = np.flatnonzero(point) if point.any() else np.arange(1)
            support = self._support(rows[used])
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

    def perturbed(self, X: np.ndarray) -> np.ndarray:
        """``inputs(X)``, moved by about ``PERTURBATION`` times its rounding error."""
        X = dense(X)
        inputs, sizes = dense(self.inputs(X)), np.abs(self.map.magnitude(X - self._centre))
        sizes = sizes if sizes.shape == inputs.shape else sizes[:, :1]  # a bank's are all alike
        return inputs + PERTURBATION * EPS * sizes * np.random.default_rng(0).random(inputs.shape)

    def _support(self, rows: np.ndarray) -> np.ndarray:
        return self.inputs(self.X[rows])

    @property
    def _is_held(self) -> bool:
        """Whether K is formed at once. A user's kernel is, while it can be, to test all of it."""
        most = _FEW_ROWS if is_built_in(self.kernel) else limits.HELD
        return "gram" in vars(self) or len(self) <= most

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
        after = evaluate(self.kernel, self.perturbed(self.X[rows]), inputs)
        lengths = np.sqrt(np.abs(diagonal(self.kernel, inputs)))
        sizes = np.outer(lengths[rows], lengths)
        change = np.max(np.abs(after - before) / np.where(sizes, sizes, np.inf))
        return max(rounding, change / PERTURBATION)


class PrecomputedSamples(KernelSamples):
    """X is the Gram matrix, and a new row holds its kernel values with every sample."""

    @property
    def stored_X(self) -> np.ndarray:
        return narrowed(self.X, self.precision)

    @property
    def _is_held(self) -> bool:
        return True

    def _support(self, rows: np.ndarray) -> np.ndarray:
        return rows
