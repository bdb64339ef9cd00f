"""What a training file's columns were, and how they were scaled, so that new rows can match."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from cvxsvm._base.validation import as_matrix, dense

# A scale that leaves nothing of any value. JSON has no infinity.
_VANISHING = 1e150


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Columns are numbered as the user sees them in the file.

    Attributes:
        columns: What each feature is called.
        named: Whether those names come from a header.
        features: The column of each feature.
        indexed: Whether those numbers are LIBSVM's indices.
        label: The column of labels, unless the format held them apart.
        label_name: Its name in the header, if any.
        dropped: The other columns.
    """

    columns: list[str]
    named: bool
    features: list[int]
    indexed: bool = False
    label: int | None = None
    label_name: str | None = None
    dropped: list[int] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Scaling:
    """x ↦ (x − centre)/scale. A constant column becomes exactly 0.

    ``drops_unseen`` is whether a LIBSVM index beyond these columns counts as 0 too.
    """

    centre: np.ndarray
    scale: np.ndarray
    drops_unseen: bool = False

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return (dense(X, "X") - self.centre) / self.scale

    @classmethod
    def standard(cls, X: np.ndarray) -> Self:
        """To mean 0 and variance 1. A constant column keeps its units, as in scikit-learn."""
        X = as_matrix(X, "X")
        deviation = X.std(axis=0)
        varies = (np.ptp(X, axis=0) > 0) & (deviation > 0)
        return cls(np.where(varies, X.mean(axis=0), X[0]), np.where(varies, deviation, 1))

    @classmethod
    def to_unit_range(cls, X: np.ndarray, drops_unseen: bool) -> Self:
        """To the range from −1 to 1. As in svm-scale, a column that did not vary is always 0."""
        X = as_matrix(X, "X")
        low, high = X.min(axis=0), X.max(axis=0)
        return cls(
            (low + high) / 2, np.where(high > low, (high - low) / 2, _VANISHING), drops_unseen
        )
