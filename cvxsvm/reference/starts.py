"""Guesses at α for the active set to finish. They affect its speed, and never its answer."""

import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cvxsvm import limits
from cvxsvm.reference.active_set import Basis
from cvxsvm.reference.instance import Instance
from cvxsvm.reference.interior_point import dual_side, primal_side
from cvxsvm.reference.spaces import FeatureSpace, GramSpace


def starts(instance: Instance, warm: np.ndarray | None) -> Iterator[tuple[np.ndarray, int]]:
    """Guesses from the cheapest to the surest, each with the number of pivots that it is worth."""
    space, n, p = instance.space, len(instance.y), instance.space.dimension
    if warm is not None and (settled := _by_block_pivots(instance, warm)) is not None:
        yield settled, 30
    easy, factor = _well_scaled(instance)
    if 300 < n <= min(4 * p, limits.GRAM.most):
        yield _by_libsvm(easy) / factor, 60 + n // 10
    alpha = (
        _by_working_set(easy) if p < n else dual_side(space.gram(), easy.y, easy.cost, easy.bias)
    )
    yield alpha / factor, 1000 + 20 * n


def _well_scaled(instance: Instance) -> tuple[Instance, float]:
    """A soft-margin problem with about the same active set, and its α over the instance's."""
    space = instance.space
    if instance.hard:  # theorem 11: a large C will do
        sizes = np.square(space.F).max(0) if isinstance(space, FeatureSpace) else space.K.diagonal()
        typical = np.median(sizes[sizes > 0]) if sizes.max() > 0 else 1.0
        return replace(instance, C=1e8 / typical, weights=np.ones(len(instance.y))), 1.0
    # While no score can come near 1, α is proportional to C, and a higher C shows it better.
    reach = instance.cost.sum() * space.squared_lengths.max()
    factor = 2.0 ** np.floor(np.log2(0.25 / reach)) if 0 < reach < 0.25 else 1.0
    return replace(instance, C=instance.C * factor), factor


def _by_libsvm(instance: Instance) -> np.ndarray:
    """For many features: LIBSVM picks the rows, and the dual side or block pivots take over."""
    K, y, cost, n = instance.space.gram(), instance.y, instance.cost, len(instance.y)
    on_gram = replace(instance, space=GramSpace(K))
    hardness = cost.mean() * K.diagonal().mean()
    if instance.bias and hardness <= 40:
        alpha = _libsvm(K, y, cost, max(5 * n, min(n**3 // 200_000, 10**7)))
        settled = _by_block_pivots(on_gram, alpha)
    else:  # LIBSVM would crawl, or keep a bias. An easier problem has much the same support.
        alpha, settled = _libsvm(K, y, cost / max(1, hardness / 20), 3 * n // 2), None
    for _ in range(4):
        if settled is not None:
            break
        scores = K @ (y * alpha)
        near = (alpha > 0) | (y * (scores + sum(instance.best_biases(scores)) / 2) < 1.1)
        alpha = np.zeros(n)
        alpha[near] = dual_side(K[np.ix_(near, near)], y[near], cost[near], instance.bias, 1e-4)
        settled = _by_block_pivots(on_gram, alpha)
    return alpha if settled is None else settled


def _libsvm(K: np.ndarray, y: np.ndarray, cost: np.ndarray, max_steps: int) -> np.ndarray:
    from sklearn.svm import SVC

    model = SVC(kernel="precomputed", tol=1e-6, max_iter=max_steps)
    with warnings.catch_warnings(action="ignore"):
        try:
            model.fit(K, y, sample_weight=cost)
        except ValueError:  # its float32 cache overflowed, or one class is left
            return np.zeros(len(y))
    return np.bincount(model.support_, np.abs(model.dual_coef_[0]), len(y))


def _by_block_pivots(instance: Instance, alpha: np.ndarray) -> np.ndarray | None:
    """Move many misplaced rows at once. That settles fast near the optimum, and gives up afar."""
    y, cost = instance.y, instance.cost
    free = (alpha > 0) & (alpha < cost)
    for _ in range(12):
        if not free.any():
            return None
        basis = Basis(instance, np.flatnonzero(free))
        beta, point = basis.settle(y * alpha, y, passes=1)
        alpha, shortfall = np.clip(y * beta, 0, cost), basis.shortfall(y, point)
        violation = np.abs(shortfall) * np.where(shortfall > 0, alpha < cost, alpha > 0)
        entering = violation > max(1e-8, violation.max() / 3)
        misplaced = np.count_nonzero(entering | (alpha != y * beta))
        if not misplaced:
            return alpha
        if misplaced >= 20 + len(basis.rows) / 4:
            return None
        free = entering | (alpha > 0) & (alpha < cost)
    return None


def _by_working_set(instance: Instance) -> np.ndarray:
    """For many rows: the primal side on the rows near the margin alone.

    A sample places the margin roughly. Rows well outside it are dropped. Rows well inside it have
    a linear loss, so each class's can be merged into their mean. Any row that then turns out to
    be on the wrong side joins the working set.
    """
    F, y, cost, bias = instance.space.F, instance.y, instance.cost, instance.bias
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
