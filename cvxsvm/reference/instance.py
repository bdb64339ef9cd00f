"""An SVM as the reference sees it: centred features, and no rows of weight zero."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from cvxsvm import kernels
from cvxsvm.features.rank import negligible
from cvxsvm.reference.spaces import FeatureSpace, GramSpace
from cvxsvm.solution import Expansion, LiftedPlane, Plane
from cvxsvm.svm import SVM

# A polynomial kernel is solved on its features up to this many, as they keep twice the digits.
_LIFTED_ENTRIES = 4_000_000


@dataclass(frozen=True, eq=False)
class Instance:
    """min ½‖w‖² + C Σ weightsᵢ max(0, 1 − yᵢ(wᵀφᵢ + b)), in floats or in fractions."""

    space: Any
    y: np.ndarray
    weights: np.ndarray
    C: Any
    bias: bool

    @property
    def hard(self) -> bool:
        return isinstance(self.C, float) and math.isinf(self.C)

    @cached_property
    def cost(self) -> np.ndarray:
        """The upper bound on each α."""
        return np.full(len(self.y), math.inf) if self.hard else self.C * self.weights

    def subset(self, rows: np.ndarray) -> "Instance":
        return replace(
            self, space=self.space.subset(rows), y=self.y[rows], weights=self.weights[rows]
        )

    def best_biases(self, scores: np.ndarray) -> tuple[Any, Any]:
        """The interval of b that minimises the loss for these scores.

        Row i is on the margin at b = yᵢ − fᵢ. Past each such point the slope of the loss rises by
        that row's weight, from minus the weight of the positive class. So b is a quantile.
        """
        if not self.bias:
            return 0, 0
        kinks = self.y - scores
        if self.hard:
            low, high = kinks[self.y > 0].max(), kinks[self.y < 0].min()
            return (low, high) if low <= high else ((low + high) / 2,) * 2
        order = np.argsort(kinks)
        positive = self.weights[self.y > 0].sum()
        slope = np.cumsum(self.weights[order]) - positive
        flat = negligible(positive, len(order)) if self.space.precision else 0
        first, last = np.count_nonzero(slope < -flat), np.count_nonzero(slope <= flat)
        low, high = kinks[order.take([first, last], mode="clip")]
        return low, high


@dataclass(frozen=True, eq=False)
class Frame:
    """An SVM's instance, with the way back to the user's rows and units.

    The instance's features are φ(x) − origin, so its bias is b + wᵀorigin.
    """

    instance: Instance
    rows: np.ndarray
    centre: np.ndarray | None
    origin: np.ndarray

    @classmethod
    def of(cls, svm: SVM) -> "Frame":
        rows, centre = svm._rows, None
        X = svm.X if len(rows) == len(svm.X) else svm.X[rows]
        space: FeatureSpace | GramSpace
        if svm._linear:
            centre = _centre(X, svm.bias)
            centred = X - centre  # before A, which would round a large offset into every feature
            space = FeatureSpace(svm._map.embed(centred), svm._map.magnitude(centred))
            origin = svm._map.embed(centre[None])[0]
        elif lifting := _lifting(svm):
            features = lifting.features(svm._kernel_inputs(X))
            origin = _centre(features, svm.bias)
            space = FeatureSpace(features - origin, features)
        else:
            space, origin = GramSpace(svm._gram), np.zeros(len(rows))
            space = space if X is svm.X else space.subset(rows)
        instance = Instance(space, svm.y[rows], svm._weights[rows], svm.C, svm.bias)
        return cls(instance, rows, centre, origin)

    def spread(self, values: np.ndarray, n: int) -> np.ndarray:
        """One entry for each of the user's n rows, with zeros where a row was removed."""
        full = np.zeros(n, dtype=values.dtype)
        full[self.rows] = values
        return full

    def model(
        self, svm: SVM, point: np.ndarray, offset: float, z: np.ndarray | None = None
    ) -> Plane | LiftedPlane | Expansion:
        """The decision function of a point and its bias in the instance."""
        if self.centre is not None:
            z = svm._map.to_z(point) if z is None else z
            return Plane(svm._map, point, z, self.centre, offset)
        if lifting := _lifting(svm):
            return LiftedPlane(lifting, svm._kernel_inputs, point, self.origin, offset)
        used = np.flatnonzero(point) if point.any() else np.arange(1)
        support = self.rows[used]
        if not isinstance(svm.kernel, str):
            support = svm._kernel_inputs(svm.X[support])
        return Expansion(svm.kernel, svm._kernel_inputs, support, point[used], offset)


def _centre(X: np.ndarray, bias: bool) -> np.ndarray:
    """A median of each column. Unlike a mean it ignores outliers and keeps whole numbers whole."""
    if not bias:
        return np.zeros(X.shape[1])
    sample = np.sort(X[:: 1 + len(X) // 128], axis=0)
    return sample[len(sample) // 2].copy()


def _lifting(svm: SVM) -> kernels.Polynomial | None:
    kernel = svm.kernel
    if type(kernel) is not kernels.Polynomial:
        return None
    p = kernel._n_features(svm._map.n_coordinates)
    return kernel if p * max(len(svm.X), 500) <= _LIFTED_ENTRIES else None
