"""Whether α is the only optimal dual point, and another one if it is not.

All optimal α give the same w and agree off the margin (theorem 9). So α + d is optimal too
exactly when it stays in the box, and d is a *trade* among the rows on the margin:

    Σ dᵢvᵢ = 0,   where vᵢ = yᵢ(φ(xᵢ), 1), or yᵢφ(xᵢ) without a bias.

A free αᵢ may move either way, and one at a bound only inwards. Arrays of ``Fraction`` objects
are decided exactly, and arrays of floats to within rounding.
"""

import math

import numpy as np

from cvxsvm.kernels.rank import KERNEL_ROUNDING, pivoted_qr
from cvxsvm.models.svm import SVM
from cvxsvm.reference.exact import exact
from cvxsvm.reference.optimum import optimum

# In floats, a sum of vectors of size 1 counts as zero below this: half of float64's digits, which
# is what a factor of a Gram matrix keeps.
_ZERO = 1e-8


def another_alpha(V: np.ndarray, alpha: np.ndarray, cost: np.ndarray) -> np.ndarray | None:
    """Another optimal α on the margin's rows, or None. The columns of V are their vᵢ."""
    inwards = np.where(alpha < cost, 1, -1)
    trade = _trade(V * inwards, free=(alpha > 0) & (alpha < cost))
    if trade is None:
        return None
    d = trade * inwards
    room = np.where(d < 0, alpha, cost - alpha)[d != 0] / np.abs(d[d != 0])
    return alpha + d * (room.min() / 2)  # half way to the first bound


def _trade(V: np.ndarray, free: np.ndarray) -> np.ndarray | None:
    """A d ≠ 0 with Vd = 0 that is negative on free columns only, or None."""
    if not V.size:
        return None
    in_fractions = V.dtype == object
    basis, shares, rest = (_split_exactly if in_fractions else _split_roughly)(V, free)
    others = np.setdiff1d(np.arange(len(free)), basis)
    sizes = np.abs(rest[:, others]).max(axis=0, initial=0)
    in_span = free[others] | (sizes <= (0 if in_fractions else _ZERO))
    d = 0 * V[0]
    if in_span.any():  # one column trades with the basis alone
        d[others[in_span][0]] += 1
    elif others.size and (mixture := _mixture_at_zero(rest[:, others] / sizes)) is not None:
        d[others] = mixture / sizes
    else:
        return None
    d[basis] = -shares @ d
    return d if in_fractions else np.where(np.abs(d) > _ZERO * np.abs(d).max(), d, 0)


def _split_exactly(V: np.ndarray, free: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A basis among the free columns; each column's shares of it; and what it has beyond it."""
    from flint import fmpq_mat

    from cvxsvm.qp.spaces.rational import as_fractions, as_stored

    order = np.argsort(~free, kind="stable")
    reduced, rank = fmpq_mat(as_stored(V[:, order]).tolist()).rref()
    echelon = as_fractions(np.array(reduced.tolist(), dtype=object)[:rank])
    pivots = order[np.argmax(echelon != 0, axis=1)]
    basis, echelon = pivots[free[pivots]], echelon[:, np.argsort(order)]
    return basis, echelon[: len(basis)], echelon[len(basis) :]


def _split_roughly(V: np.ndarray, free: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The same in floats."""
    V = V / (np.abs(V).max() or 1)
    kept, Q, R = pivoted_qr(V[:, free], KERNEL_ROUNDING)
    return np.flatnonzero(free)[kept], np.linalg.solve(R, Q.T @ V), V - Q @ (Q.T @ V)


def _mixture_at_zero(R: np.ndarray) -> np.ndarray | None:
    """Weights p ≥ 0, not all zero, with Rp = 0, or None if 0 is outside the columns' hull.

    Append a 1 to each column, and take the hard margin of these points through the origin. Its
    dual is max Σp − ½(Σp)² − ½‖Rp‖², whose optimum makes Rp vanish if any p can.
    """
    points = np.column_stack([R.T, np.ones(R.shape[1], dtype=int)])
    y = np.append(np.ones(len(points)), -1)  # an SVM needs two classes, so one point is mirrored
    svm = SVM(np.vstack([points, -points[0]]), y, C=math.inf, bias=False)
    in_fractions = R.dtype == object
    alpha = np.array((exact if in_fractions else optimum)(svm).alpha)
    alpha[0] += alpha[-1]
    return alpha[:-1] if np.abs(R @ alpha[:-1]).max() <= (0 if in_fractions else _ZERO) else None
