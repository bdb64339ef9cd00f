"""Farkas certificates: from an unbounded dual ray to a point in both convex hulls (theorem 10)."""

import numpy as np

from cvxsvm._base.errors import Error, SolveError
from cvxsvm._base.validation import dense
from cvxsvm.kernels.algebra import separates_all
from cvxsvm.kernels.rank import TINY, negligible
from cvxsvm.models import SVM, Model
from cvxsvm.reference.canonical import Canonical, not_separable, per_user_row, prove_in_fractions

# Up to this many rows, a kernel's witness is quick to check in fractions.
_MAX_EXACT_ROWS = 100


def refusal(svm: Model, canonical: Canonical, ray: np.ndarray) -> Error:
    """``NotSeparableError`` if the ray is a witness, and ``SolveError`` if it cannot be trusted."""
    if not isinstance(svm, SVM):  # any other model has an optimum
        return SolveError("Float64 has run out of digits. Standardise the features, or lower C.")
    y = svm.y[svm._kept_rows]
    weights = np.where(y * ray > negligible((y * ray).max(), 0), y * ray, 0)
    groups = [y < 0, y > 0] if svm.bias else [y != 0]
    # Under such a kernel only equal rows are a witness, and those have been looked for.
    if not separates_all(svm.kernel) and all(weights[group].any() for group in groups):
        for group in groups:
            weights[group] /= weights[group].sum()
        beta = y * weights
        if canonical.programme.space.vanishes(beta) and not _refuted(svm, canonical, beta):
            return not_separable(svm, per_user_row(svm, weights))
    return SolveError(
        "The margin is too thin for float64 to find. Use a finite C, or rescale the features."
    )


def refuse_contradiction(svm: Model) -> None:
    """Raise at once if a hard margin has a row in both classes, which a solve is slow to find."""
    if not (isinstance(svm, SVM) and svm._is_hard):
        return
    rows, found = svm._kept_rows, svm._samples
    X, y = found.kept(rows), svm.y[rows]
    X = found.inputs(X) if separates_all(svm.kernel) else X
    # A hash of each row, in which no column is so large as to hide the others.
    sizes = np.maximum(dense(abs(X).max(axis=0)).ravel(), TINY)
    keys = (X * (np.random.default_rng(0).random(X.shape[1]) / sizes)).sum(axis=1)
    for key in np.intersect1d(keys[y < 0], keys[y > 0])[:1]:
        pair = [int(np.argmax((keys == key) & (y == sign))) for sign in (-1, 1)]
        if not np.ptp(dense(X[pair]), axis=0).any():
            weights = np.bincount(rows[pair], minlength=len(found)) / (1 if svm.bias else 2)
            raise not_separable(svm, weights)


def equal_rows(model: Model, rows: np.ndarray) -> np.ndarray:
    """A number for each of these rows, which those that the kernel sees as equal share."""
    inputs = dense(model._samples.inputs(model._samples.X[rows]))
    return np.unique(inputs, axis=0, return_inverse=True)[1]


def uncancelled(model: Model, beta: np.ndarray) -> float:
    """The largest size of Σβ over a set of equal rows."""
    used = np.flatnonzero(beta := per_user_row(model, beta))
    return float(np.abs(np.bincount(equal_rows(model, used), beta[used])).max(initial=0))


def _refuted(svm: SVM, canonical: Canonical, ray: np.ndarray) -> bool:
    """Whether a polynomial kernel separates the data after all, which its roundoff can hide."""
    found = svm._samples
    is_small = found.quick_in_fractions or len(found) <= _MAX_EXACT_ROWS
    if not (found.rounded_by_kernel and is_small):
        return False
    try:
        if not found.quick_in_fractions:
            found.require_exact()
        prove_in_fractions(svm, canonical, ray, as_written=True)
    except Error:
        return False
    return True
