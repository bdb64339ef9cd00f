"""Reading a fitted scikit-learn model, through its public attributes."""

from typing import Any

import numpy as np
from scipy import sparse

from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import as_array, dense

# A model keeps its support vectors as given, unless they passed through float32.
_SAME_ROW = 1e-6
# Rounding that is more than this share of a column's range makes other data of it.
_SAME_IN_RANGE = 1e-3


def parts(model: Any, y: np.ndarray, weights: np.ndarray) -> dict[str, np.ndarray]:
    """The α and b of a model with support vectors. The signs y are ±1."""
    rows, signed = support_rows(model, weights), as_array(model.dual_coef_, "dual_coef_").ravel()
    alpha = np.zeros(len(y))
    alpha[rows] = y[rows] * signed
    return {"alpha": alpha, "b": as_array(model.intercept_, "intercept_")}


def support_rows(model: Any, weights: np.ndarray) -> np.ndarray:
    """The rows of the support vectors. ``SVC`` numbers them after dropping rows of weight 0."""
    kept = np.flatnonzero(weights)
    if np.max(model.support_, initial=0) >= len(kept):
        raise other_data(f"It has a support vector in row {np.max(model.support_)}")
    return kept[model.support_]


def has_rows_of(model: Any, X: Any, weights: np.ndarray) -> bool:
    """Whether the support vectors are the rows of X that they claim to be, if they are kept."""
    vectors = getattr(model, "support_vectors_", np.zeros(0))
    if 0 in vectors.shape:
        return True
    rows = X[support_rows(model, weights)]
    if vectors.shape != rows.shape:
        return False
    i, j, miss = sparse.find(sparse.csr_array(vectors) - sparse.csr_array(rows))
    if not len(miss):
        return True
    ranges = dense(X.max(axis=0) - X.min(axis=0)).ravel()[j]
    in_range = np.where(ranges, _SAME_IN_RANGE * ranges, np.inf)
    return bool(np.all(np.abs(miss) <= np.minimum(_SAME_ROW * np.abs(rows[i, j]), in_range)))


def other_data(evidence: str) -> InputError:
    return InputError(
        f"The model was not fitted on these data. {evidence}. Pass the X, y and sample_weight "
        "that it was given, in the same order and with the same scaling."
    )
