"""Samples that are reached through their Gram matrix."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from cvxsvm.features.rank import EPS
from cvxsvm.kernels.algebra import RBF, evaluate, is_built_in, made_of
from cvxsvm.samples.base import Frame, Samples, centre_of
from cvxsvm.solution import Centred, Expansion
from cvxsvm.spaces.gram import GramSpace

# To see what rounding in Ax does, Ax is moved by this many roundings, which no sum will absorb.
SHAKE = 64
# The effect on K is measured on about this many rows.
_ROWS_SHAKEN = 32


class KernelSamples(Samples):
    """k(Ax, Ax′) = φ(x)ᵀφ(x′), for any callable k."""

    def frame(self, rows: np.ndarray, *, centred: bool) -> Frame:
        space = GramSpace(self.gram, self._rounding)

        def rule(point: np.ndarray, offset: float, _: np.ndarray | None) -> Expansion:
            used = np.flatnonzero(point) if point.any() else np.arange(1)
            return Expansion(
                self.kernel, self.inputs, self._support(rows[used]), point[used], offset
            )

        whole = len(rows) == len(self.X)
        return Frame(space if whole else space.subset(rows), np.zeros(len(rows)), rule)

    @cached_property
    def inputs(self) -> Callable[[np.ndarray], np.ndarray]:
        # Built-in kernels need only inner products, which spares a bank its responses.
        inputs = self.map.embed if is_built_in(self.kernel) else self.map.apply
        return Centred(inputs, self._centre) if self._centre.any() else inputs

    def shaken(self, X: np.ndarray) -> np.ndarray:
        """``inputs(X)``, moved by about ``SHAKE`` times its rounding error."""
        inputs, sizes = self.inputs(X), np.abs(self.map.magnitude(X - self._centre))
        sizes = sizes if sizes.shape == inputs.shape else sizes[:, :1]  # a bank's are all alike
        return inputs + SHAKE * EPS * sizes * np.random.default_rng(0).random(inputs.shape)

    def _support(self, rows: np.ndarray) -> np.ndarray:
        return self.inputs(self.X[rows])

    @cached_property
    def _centre(self) -> np.ndarray:
        """A kernel of differences alone is centred before A, which would round an offset in."""
        return centre_of(self.X, self.given_A is not None and made_of(self.kernel, RBF))

    @cached_property
    def _rounding(self) -> float:
        """The relative error in K, which the rounding of Ax can make far more than ε."""
        if self.given_A is None:
            return EPS
        rows = np.arange(len(self.X))[:: 1 + len(self.X) // _ROWS_SHAKEN]
        inputs = self.inputs(self.X)
        before, after = (
            evaluate(self.kernel, some, inputs)
            for some in (inputs[rows], self.shaken(self.X[rows]))
        )
        lengths = np.sqrt(np.abs(self.gram.diagonal()))
        sizes = np.outer(lengths[rows], lengths)
        return max(
            EPS, float(np.max(np.abs(after - before) / np.where(sizes, sizes, np.inf))) / SHAKE
        )


class PrecomputedSamples(KernelSamples):
    """X is the Gram matrix, and a new row holds its kernel values with every sample."""

    @property
    def stored_X(self) -> np.ndarray:
        types = [t for t in (np.float16, np.float32) if np.finfo(t).eps == self.precision]
        narrow = self.X.astype(types[0]) if types else self.X
        return narrow if np.array_equal(narrow, self.X) else self.X

    def _support(self, rows: np.ndarray) -> np.ndarray:
        return rows
