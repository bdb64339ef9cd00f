"""The data of one problem."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from cvxsvm import kernels, limits
from cvxsvm.errors import InputError
from cvxsvm.features.filter_bank import FilterBank, FourierMap
from cvxsvm.features.maps import Identity, LinearMap
from cvxsvm.validation import as_labels, as_matrix, as_positive, as_weights, frozen

_TERMS = ("C", "bias", "sample_weight")
_ARGUMENTS = ("X", "y", "A", "kernel", *_TERMS)


@dataclass(frozen=True, eq=False, init=False, repr=False)
class SVM:
    """The problem min ½‖w‖² + C Σᵢ sᵢ max(0, 1 − yᵢ(wᵀφ(xᵢ) + b)), validated once and immutable.

    Each argument is an attribute of the same name. Arrays are read-only float64 copies.

    Args:
        X: The n × d samples: lists, an array, a data frame or a SciPy sparse matrix.
        y: Any two distinct labels. ``classes`` holds them sorted, and the attribute ``y`` is −1
            for the first and +1 for the second.
        C: The price of a unit of slack. ``math.inf`` is the hard margin.
        A: An m × d matrix of any rank, or a ``FilterBank``, for φ(x) = Ax.
        kernel: A callable ``k(X, Z)``, which acts on Ax if there is an A. Or ``"precomputed"``,
            with the Gram matrix as ``X``.
        bias: Whether b is free. If not, b = 0.
        sample_weight: The weights s. An integer weight equals that many copies of the row, and
            zero removes the row without shifting any index.
    """

    X: np.ndarray
    y: np.ndarray
    classes: np.ndarray
    C: float
    A: np.ndarray | FilterBank | None
    kernel: Callable[..., Any] | str | None
    bias: bool
    sample_weight: np.ndarray | None
    _map: LinearMap

    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        C: float = 1.0,
        A: Any = None,
        kernel: Callable[..., Any] | str | None = None,
        bias: bool = True,
        sample_weight: Any = None,
    ) -> None:
        X = as_matrix(X, "X")
        classes, y = as_labels(y, len(X))
        feature_map = as_feature_map(A, X.shape[1])
        A = None if A is None else feature_map.A
        vars(self).update(X=X, y=y, classes=classes, A=A, kernel=kernel, _map=feature_map)
        self._set_terms(C, bias, sample_weight)
        if kernel is not None:
            self._check_kernel()

    def replace(self, **changes: Any) -> "SVM":
        """A copy with some arguments changed, as in ``svm.replace(C=10)``."""
        if unknown := set(changes) - set(_ARGUMENTS):
            raise InputError(f"SVM has no argument {min(unknown)!r}. It has {_ARGUMENTS}.")
        arguments = self._arguments() | changes
        if set(changes) - set(_TERMS):
            return SVM(**arguments)
        copy = object.__new__(SVM)
        vars(copy).update(vars(self))  # the data and its Gram matrix are shared, not checked again
        copy._set_terms(*(arguments[name] for name in _TERMS))
        return copy

    def __repr__(self) -> str:
        parts = [f"{len(self.X)} × {self.X.shape[1]}", f"C={self.C:g}"]
        if self.A is not None:
            parts.append("A={} × {}".format(*self._map.shape))
        if self.kernel is not None:
            parts.append(f"kernel={self.kernel!r}")
        if not self.bias:
            parts.append("bias=False")
        return f"SVM({', '.join(parts)})"

    def __reduce__(self) -> tuple[Callable[[], "SVM"], tuple[()]]:
        return partial(SVM, **self._arguments()), ()

    @property
    def _weights(self) -> np.ndarray:
        return np.ones(len(self.y)) if self.sample_weight is None else self.sample_weight

    @property
    def _rows(self) -> np.ndarray:
        """The rows that a zero weight has not removed."""
        return np.flatnonzero(self._weights)

    @property
    def _linear(self) -> bool:
        return self.kernel is None or type(self.kernel) is kernels.Linear

    @property
    def _entries(self) -> int:
        """The size of the largest of X, A and XAᵀ."""
        n, (m, d) = len(self.X), self._map.shape
        return n * d if self.A is None else max(n * d, m * d, n * m)

    @property
    def _kernel_inputs(self) -> Callable[[np.ndarray], np.ndarray]:
        """From rows of X to what the kernel sees. Built-in kernels spare a bank its responses."""
        return self._map.embed if kernels.is_built_in(self.kernel) else self._map.apply

    @cached_property
    def _gram(self) -> np.ndarray:
        assert self.kernel is not None
        return frozen(kernels.gram_matrix(self.kernel, self._kernel_inputs(self.X)))

    def _arguments(self) -> dict[str, Any]:
        labels = self.classes[(self.y > 0).astype(int)]
        return {name: getattr(self, name) for name in _ARGUMENTS} | {"y": labels}

    def _set_terms(self, C: Any, bias: Any, sample_weight: Any) -> None:
        C = as_positive(C, "C", infinite=True)
        if not isinstance(bias, bool | np.bool_):
            raise InputError(f"bias must be True or False, not {bias!r}.")
        if sample_weight is not None:
            sample_weight = as_weights(sample_weight, len(self.y))
            if np.ptp(self.y[sample_weight > 0]) == 0:
                raise InputError(
                    "sample_weight leaves only one class. Give a row of each a positive weight."
                )
        vars(self).update(C=C, bias=bool(bias), sample_weight=sample_weight)

    def _check_kernel(self) -> None:
        limits.GRAM.check(len(self.X), "The Gram matrix")
        if isinstance(self.kernel, str) and self.A is not None:
            raise InputError(f"A needs a callable kernel, not {self.kernel!r}. Leave one out.")
        if not kernels.is_built_in(self.kernel):
            _ = self._gram  # forming it tests Mercer's condition


def require_svm(svm: SVM) -> SVM:
    if not isinstance(svm, SVM):
        raise InputError(f"Expected cvxsvm.SVM(X, y), but got a {type(svm).__name__}.")
    return svm


def as_feature_map(A: Any, d: int) -> LinearMap:
    """The argument ``A`` as a map on d inputs."""
    if A is None:
        return Identity(d)
    feature_map = FourierMap(A) if isinstance(A, FilterBank) else LinearMap(as_matrix(A, "A"))
    if feature_map.shape[1] != d:
        raise InputError(
            f"A has shape {feature_map.shape}, but X has {d} columns. "
            "A must be m × d, with one column for each column of X."
        )
    return feature_map
