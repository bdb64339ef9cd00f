"""Farkas certificates: from an unbounded dual ray to a point in both convex hulls (theorem 10)."""

import numpy as np

from cvxsvm._base.errors import Error, NotSeparableError, SolveError
from cvxsvm._base.validation import dense, frozen, listed
from cvxsvm.kernels.algebra import separates_all
from cvxsvm.kernels.rank import negligible
from cvxsvm.models import SVM, Model, require_svm
from cvxsvm.qp.active_set import Unbounded
from cvxsvm.reference.canonical import Canonical, per_user_row, prove_in_fractions

# Up to this many rows, a kernel's witness is quick to check in fractions.
_MAX_EXACT_ROWS = 100


def refusal(svm: Model, canonical: Canonical, ray: np.ndarray) -> Error:
    """``NotSeparableError`` if the ray is a witness, and ``SolveError`` if it cannot be trusted."""
    if not isinstance(svm, SVM):  # any other model has an optimum
        return SolveError("Float64 has run out of digits. Standardise the features, or lower C.")
    rows = svm._kept_rows
    y = svm.y[rows]
    ray = y * ray
    if separates_all(svm.kernel):  # then only a row repeated in both classes is a witness
        ray = _contradiction(dense(svm._samples.inputs(svm._samples.X[rows])), y)
    weights = np.where(ray > negligible(ray.max(), 0), ray, 0)
    groups = [y < 0, y > 0] if svm.bias else [y != 0]
    if all(weights[group].any() for group in groups):
        for group in groups:
            weights[group] /= weights[group].sum()
        if canonical.programme.space.vanishes(y * weights) and not _refuted(
            svm, canonical, y * weights
        ):
            return _not_separable(svm, per_user_row(svm, weights))
    return SolveError(
        "The margin is too thin for float64 to find. Use a finite C, or rescale the features."
    )


def refuse_contradiction(svm: Model) -> None:
    """Raise at once if a large hard margin has a row in both classes, which is slow to find."""
    rows, found = svm._kept_rows, svm._samples
    if not isinstance(svm, SVM) or np.inf > svm.C or len(rows) <= _MAX_EXACT_ROWS:
        return
    X, y = found.kept(rows), svm.y[rows]
    keys = X @ np.random.default_rng(0).random(X.shape[1])  # a hash of each row
    for key in np.intersect1d(keys[y < 0], keys[y > 0])[:1]:
        pair = [int(np.argmax((keys == key) & (y == sign))) for sign in (-1, 1)]
        if not np.ptp(dense(X[pair]), axis=0).any():
            weights = np.bincount(rows[pair], minlength=len(found)) / (1 if svm.bias else 2)
            raise _not_separable(svm, weights)


def uncancelled(model: Model, beta: np.ndarray) -> float:
    """The largest size of Σβ over a set of rows that the kernel sees as equal."""
    found, beta = model._samples, per_user_row(model, beta)
    used = np.flatnonzero(beta)
    inputs = dense(found.inputs(found.X[used]))
    sums = np.bincount(np.unique(inputs, axis=0, return_inverse=True)[1], beta[used])
    return float(np.abs(sums).max(initial=0))


def exact_refusal(model: Model, ray: np.ndarray) -> NotSeparableError:
    """The error for a ray in fractions, which needs no check."""
    svm = require_svm(model)  # any other model has an optimum
    weights = np.abs(ray)
    total = weights.sum() / 2 if svm.bias else weights.sum()
    return _not_separable(svm, per_user_row(svm, (weights / total).astype(float)))


def _not_separable(svm: SVM, weights: np.ndarray) -> NotSeparableError:
    """The error for a checked witness, with the rows that it names."""
    first, second = (
        f"rows [{listed(np.flatnonzero((weights > 0) & (svm.y == sign)))}] of class {label!r}"
        for sign, label in zip((-1, 1), svm.classes.tolist(), strict=True)
    )
    if svm.bias:
        cause = f"a weighted mean of {first} is also a weighted mean of {second}"
    else:
        cause = f"with no bias, the origin is a weighted mean of y·φ(x) over {first} and {second}"
    if svm._samples.rounded_by_kernel:
        cause += ", to within the rounding of the kernel"
    return NotSeparableError(
        f"The data are not separable: {cause} (counting from 0). Use a finite C, such as 1.",
        frozen(weights),
    )


def _refuted(svm: SVM, canonical: Canonical, ray: np.ndarray) -> bool:
    """Whether a polynomial kernel separates the data after all, which its roundoff can hide."""
    found = svm._samples
    if not found.rounded_by_kernel or not (
        found.quick_in_fractions or len(found) <= _MAX_EXACT_ROWS
    ):
        return False
    try:
        if not found.quick_in_fractions:
            found.require_exact()
        prove_in_fractions(svm, canonical, ray, as_written=True)
    except (Error, Unbounded):
        return False
    return True


def _contradiction(inputs: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The indicator of two equal rows with opposite labels, or of no row."""
    _, group = np.unique(inputs, axis=0, return_inverse=True)
    pair = np.zeros(len(y))
    for mixed in np.intersect1d(group[y < 0], group[y > 0])[:1]:
        pair[[np.argmax((group == mixed) & (y == sign)) for sign in (-1, 1)]] = 1
    return pair
