"""A start on the Gram matrix: LIBSVM picks the rows, and block pivots or the dual side go on."""

import contextlib
from typing import Any

import numpy as np

from cvxsvm import limits, process
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.starts.block_pivots import by_block_pivots
from cvxsvm.qp.starts.interior_point import dual_side
from cvxsvm.validation import dense

# LIBSVM's steps grow with the *hardness*, the mean width times the mean ‖φ‖². Up to the first
# constant it runs to the end. Past it, it solves a narrowed programme of the second hardness,
# which has much the same rows away from home.
_EASY, _NARROWED = 40, 20
# Its steps for each row in those two cases. A large problem gets more: as many as cost one
# Cholesky factorisation, which is n³ over the third constant.
_STEPS_IF_EASY, _STEPS_IF_NARROWED, _STEP_COST = 5, 1.5, 200_000
_MOST_STEPS = 10**7
# Its own tolerance: near the limit of its float32 cache, or its default if it computes the kernel.
_TIGHT, _LOOSE = 1e-6, 1e-3
# The dual side takes the rows within this residual of moving, to this gap, this many times.
_NEAR, _ROUGH_GAP, _ROUNDS = 0.1, 1e-4, 4
# If they are more than this share of the rows, it might as well take them all, once.
_MOST_NEAR = 0.85


def suits_libsvm(programme: Programme) -> bool:
    """Whether each β leaves 0 towards a target of ±1, with both signs, and any total is 0."""
    return bool(
        np.array_equal(programme.targets, np.where(programme.rises, 1, -1))
        and np.ptp(programme.targets)
        and len(programme.totals) <= 1
        and programme.space.for_libsvm()
        and not (programme.home.any() or programme.totals.any())
    )


def by_libsvm(programme: Programme) -> tuple[np.ndarray, bool]:
    """A guess for a programme that suits LIBSVM, and whether block pivots have settled it."""
    n = len(programme)
    hardness = np.mean(programme.upper - programme.lower) * programme.space.squared_lengths.mean()
    if not len(programme.totals) or (hardness > _EASY and n <= limits.HELD):  # it has a total
        narrowed = programme.widened(min(1, _NARROWED / hardness))
        return _libsvm(narrowed, int(_STEPS_IF_NARROWED * n)), False
    beta = _libsvm(programme, max(_STEPS_IF_EASY * n, min(n**3 // _STEP_COST, _MOST_STEPS)))
    settled = by_block_pivots(programme, beta)
    return (beta, False) if settled is None else (settled, True)


def by_near_rows(programme: Programme, beta: np.ndarray) -> np.ndarray | None:
    """LIBSVM's guess, mended by the dual side on the rows that are away from home or nearly so."""
    for _ in range(_ROUNDS):
        scores = programme.space.scores(beta)
        scores = scores + programme.of_group(midpoints(programme.best_biases(scores)))
        near = np.flatnonzero((beta != 0) | (programme.targets * scores < 1 + _NEAR))
        if len(near) > min(limits.HELD, _MOST_NEAR * len(beta)):
            return None
        beta = np.bincount(near, dual_side(programme.subset(near), _ROUGH_GAP), len(beta))
        if (settled := by_block_pivots(programme, beta)) is not None:
            return settled
    return beta


def _libsvm(programme: Programme, max_steps: int) -> np.ndarray:
    table, kernel = programme.space.for_libsvm() or (None, {})
    widths = programme.upper - programme.lower
    return run_libsvm(table, programme.targets, widths, kernel, max_steps)[0]


def run_libsvm(
    table: Any, classes: np.ndarray, widths: np.ndarray, kernel: dict[str, Any], max_steps: int
) -> np.ndarray:
    """Its coefficients for every row, laid out as ``SVC.dual_coef_`` is."""
    from sklearn import config_context
    from sklearn.svm import SVC

    tolerance = _TIGHT if len(classes) <= limits.HELD else _LOOSE
    model = SVC(**kernel, tol=tolerance, max_iter=int(max_steps), random_state=0)
    coefficients = np.zeros((len(np.unique(classes)) - 1, len(classes)))
    with (
        process.quiet_solvers,
        config_context(assume_finite=True, skip_parameter_validation=True),
        contextlib.suppress(ValueError),  # its float32 cache overflowed
    ):
        model.fit(table, classes, widths)
        coefficients[:, model.support_] = dense(model.dual_coef_)
    return coefficients
