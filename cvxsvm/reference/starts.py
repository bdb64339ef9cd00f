"""Guesses at α for the active set to finish. They affect its speed, and never its answer."""

import warnings
from collections.abc import Iterator

import numpy as np

from cvxsvm import limits
from cvxsvm.reference.instance import Instance
from cvxsvm.reference.interior_point import dual_side, primal_side
from cvxsvm.reference.spaces import FeatureSpace

# Pivots allowed to a cheap guess before a better guess is the quicker way.
PATIENCE = 60


def starts(instance: Instance, warm: np.ndarray | None) -> Iterator[tuple[np.ndarray, int]]:
    """Guesses from the cheapest to the surest, each with the number of pivots that it is worth."""
    space, y, bias, n = instance.space, instance.y, instance.bias, len(instance.y)
    if warm is not None:
        yield warm, PATIENCE
    p = space.F.shape[1] if isinstance(space, FeatureSpace) else np.inf
    cost = instance.cost
    if instance.hard:  # by theorem 11 a large cost has the same optimum, or one close by
        cost = np.full(n, 1e8 / _typical_square(instance))
    if bias and 300 < n <= min(4 * p, limits.GRAM.most):
        alpha = _libsvm(space.gram(), y, cost)
        if alpha is not None:
            yield alpha, PATIENCE
    if p < n:
        yield _by_working_set(space.F, y, cost, bias), 1000 + 20 * n
    else:
        yield dual_side(space.gram(), y, cost, bias), 1000 + 20 * n


def _typical_square(instance: Instance) -> float:
    space = instance.space
    squares = np.square(space.F).max(0) if isinstance(space, FeatureSpace) else space.K.diagonal()
    return float(np.median(squares[squares > 0])) if squares.max() > 0 else 1.0


def _libsvm(K: np.ndarray, y: np.ndarray, cost: np.ndarray) -> np.ndarray | None:
    """LIBSVM's α, if it settles quickly."""
    from sklearn.svm import SVC

    model = SVC(kernel="precomputed", tol=1e-6, max_iter=50 * len(y), shrinking=False)
    with warnings.catch_warnings(action="ignore"):
        try:
            model.fit(K, y, sample_weight=cost)
        except ValueError:  # its float32 cache overflowed
            return None
    alpha = np.zeros(len(y))
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    return None if model.fit_status_ else alpha


def _by_working_set(F: np.ndarray, y: np.ndarray, cost: np.ndarray, bias: bool) -> np.ndarray:
    """α from the rows near the margin, when those are a small share of all the rows.

    A sample places the margin roughly. Rows well outside it are dropped. Rows well inside it have
    a linear loss, so each class's can be merged into their mean. Any row that then turns out to
    be on the wrong side joins the working set.
    """
    n, p = F.shape
    size = int((n * (p + 1)) ** (2 / 3))
    if n < max(2.5 * size, 4000):
        return primal_side(F, y, cost, bias)[0]
    classes = np.array([y < 0, y > 0])
    stride = 2 * n // size
    sample = np.concatenate([np.flatnonzero(members)[::stride] for members in classes])
    _, plane = primal_side(F[sample], y[sample], cost[sample] * stride, bias, tolerance=1e-2)
    excess = y * (F @ plane[:-1] + plane[-1]) - 1
    near, inside = np.abs(excess) <= np.quantile(np.abs(excess), size / n), excess < 0
    for _ in range(6):
        shares = (classes & inside & ~near) * cost
        totals = shares.sum(axis=1)
        merged = totals > 0
        alpha, plane = primal_side(
            np.vstack([F[near], shares[merged] @ F / totals[merged, None]]),
            np.append(y[near], np.array([-1, 1])[merged]),
            np.append(cost[near], totals[merged]),
            bias,
        )
        wrong = ~near & ((y * (F @ plane[:-1] + plane[-1]) < 1) != inside)
        if not wrong.any():
            full = inside * cost
            full[near] = alpha[: np.count_nonzero(near)]
            return full
        near |= wrong
    return primal_side(F, y, cost, bias)[0]
