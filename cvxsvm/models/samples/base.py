"""What every kind of samples offers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from cvxsvm._base import limits, progress
from cvxsvm._base.errors import NotApplicableError
from cvxsvm._base.validation import Names, dense, frozen, full_columns, narrowed
from cvxsvm.kernels.linear_maps import Identity, LinearMap, MetricMap
from cvxsvm.kernels.mercer import gram_matrix
from cvxsvm.kernels.monomials import is_polynomial
from cvxsvm.kernels.rank import gram_factor
from cvxsvm.models.solution import Rule
from cvxsvm.qp.spaces.protocol import Space

# Up to this many entries, exact arithmetic is quick enough to be used unasked.
QUICK_IN_FRACTIONS = 50_000
# The median of this many rows is central enough.
_ROWS_FOR_A_CENTRE = 128
# A sparse column is centred if that leaves under this fraction of its sum of squares.
_MAX_LEFT_BY_CENTRING = 0.1

# From a point of a space, its bias there, and z if that is known better, to the decision function.
InverseMap = Callable[[np.ndarray, float, np.ndarray | None], Rule]
# Some rows in floats: the space of their φ(x) − origin, that origin, and the inverse map.
Representation = tuple[Space, np.ndarray, InverseMap]
# Some rows in fractions: their space, and a map from its points to those in floats, and to z.
ExactRepresentation = tuple[Space, Callable[[np.ndarray], tuple[np.ndarray, np.ndarray | None]]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Samples:
    """The rows X, the map A and the kernel. Each subclass reaches φ(x) in its own way.

    Attributes:
        X: An array, or a sparse table in compressed rows.
        names: The names of X's columns, if it had any.
        precision: The size of a rounding in the type that X came in.
        given_X: X, with any fractions that float64 would round.
        given_A: Likewise.
    """

    X: Any
    map: LinearMap
    kernel: Any
    names: Names
    precision: float
    given_X: Any
    given_A: Any
    rounded_by_kernel = True  # whether a kernel's roundoff can make rows seem dependent

    def represent(self, rows: np.ndarray, *, centred: bool) -> Representation:
        """These rows in floats. They may be centred if a shift changes only the bias."""
        raise NotImplementedError

    def representations(self, rows: np.ndarray, *, centred: bool) -> Iterator[Representation]:
        """Ways to hold these rows, from the quickest to the one that keeps the most digits."""
        yield self.represent(rows, centred=centred)

    def subset(self, runs: list[slice]) -> "Samples":
        """These runs of rows alone, with their part of K if that has been formed."""
        rows = np.r_[*runs]
        part = replace(self, X=self.X[rows], given_X=self.given_X[rows])
        if "gram" in vars(self):
            vars(part).update(gram=np.block([[self.gram[i, j] for j in runs] for i in runs]))
        return part

    def check(self) -> None:
        """Refuse a kernel or a metric that is not valid on these rows."""

    def __len__(self) -> int:
        return self.X.shape[0]

    @cached_property
    def array(self) -> np.ndarray:
        """X, dense."""
        return frozen(dense(self.X, "X"))

    def represent_exactly(self, rows: np.ndarray, *, as_written: bool) -> ExactRepresentation:
        """These rows in fractions: as written, so that 0.1 is 1/10, or else as float64 has them."""
        raise NotImplementedError

    def require_exact(self) -> None:
        """Refuse, from shapes alone, what exact arithmetic cannot state or cannot polish."""
        if not (self.kernel is None or is_polynomial(self.kernel)):
            raise NotApplicableError(
                f"Fractions can state linear and polynomial kernels, but not {self.kernel!r}. Use "
                "optimum, or leave out --exact."
            )
        if not self.map.has_entries:
            raise NotApplicableError(
                "exact takes A as a matrix, such as bank.matrix(), and no metric. Or use optimum."
            )
        order = len(self) if self.rounded_by_kernel else min(len(self), *self.map.shape)
        limits.EXACT_ORDER.check(order, "Exact arithmetic")
        limits.EXACT_ENTRIES.check(self.entries, "Exact arithmetic")

    @property
    def quick_in_fractions(self) -> bool:
        """Whether fractions are quick enough to take over where float64 falls short."""
        return False

    def error_in_weights(self, point: np.ndarray, error: float) -> float:
        """The relative error in the weights that are kept, from one of this size in ‖w‖."""
        return 0.0

    @property
    def entries(self) -> int:
        """The size of the largest of X, A and XAᵀ."""
        n, (m, d) = len(self), self.map.shape
        return n * d if isinstance(self.map, Identity) else max(n * d, m * d, n * m)

    @property
    def arguments(self) -> dict[str, Any]:
        """Those that state the same samples again.

        K or a metric is in the type that it came in, as that says how far it may be from valid.
        """
        X = narrowed(self.X, self.precision) if isinstance(self.kernel, str) else self.given_X
        M = narrowed(self.map.M, self.map.precision) if isinstance(self.map, MetricMap) else None
        return {"X": X, "A": self.given_A, "kernel": self.kernel, "metric": M}

    @property
    def inputs(self) -> Callable[[np.ndarray], np.ndarray]:
        """From rows of X to what the kernel sees."""
        return self.map.embed

    @cached_property
    def gram(self) -> np.ndarray:
        """K, under a kernel."""
        with progress.working("Forming the Gram matrix"):
            return frozen(gram_matrix(self.kernel, self.inputs(self.X), self.precision))

    def root(self, present: np.ndarray) -> np.ndarray:
        """An L of full column rank with K = LLᵀ on the rows that are present, and 0 elsewhere."""
        return gram_factor(self.gram * np.outer(present, present))

    def kept(self, rows: np.ndarray) -> np.ndarray:
        """These rows of X, which are in order, with no copy if that is all of them."""
        return self.X if len(rows) == len(self) else self.X[rows]

    def read_exactly(self, rows: np.ndarray, as_written: bool) -> tuple[np.ndarray, Any, Any]:
        """XAᵀ and A in fractions, and the function that read them."""
        from cvxsvm.qp.spaces import rational

        read = rational.as_decimals if as_written else rational.as_stored
        X = read(dense((self.given_X if as_written else self.X)[rows]))
        if self.given_A is None:
            return X, None, read
        written = as_written and isinstance(self.map.A, np.ndarray)
        A = read(dense(self.given_A if written else self.map.matrix))
        return rational.product(X, A.T), A, read


def centre_of(X: Any, centred: bool) -> np.ndarray:
    """A median of each column. Unlike a mean it ignores outliers and keeps whole numbers whole."""
    centre, sample = np.zeros(X.shape[1]), X[:: 1 + X.shape[0] // _ROWS_FOR_A_CENTRE]
    if centred:
        # In a sparse table, only a column that is mostly filled has a median other than 0.
        columns = full_columns(sample) if sparse.issparse(X) else slice(None)
        entries = dense(sample[:, columns])
        middle = np.sort(entries, axis=0)[len(entries) // 2]
        if sparse.issparse(X):  # where centring costs a copy, so it has to gain a lot
            left = ((entries - middle) ** 2).sum(axis=0)
            middle *= left < _MAX_LEFT_BY_CENTRING * (entries**2).sum(axis=0)
        centre[columns] = middle
    return centre
