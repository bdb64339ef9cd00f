"""A start on the Gram matrix: LIBSVM picks the rows, and block pivots or the dual side go on."""

from dataclasses import replace

import numpy as np

from cvxsvm import process
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.starts.block_pivots import by_block_pivots
from cvxsvm.qp.starts.interior_point import dual_side
from cvxsvm.spaces.gram import GramSpace

# LIBSVM's steps grow with the *hardness*, the mean width times the mean ‖φ‖². Up to the first
# constant it runs to the end. Past it, it solves a narrowed programme of the second hardness,
# which has much the same rows away from home.
_EASY, _NARROWED = 40, 20
# Its steps for each row in those two cases. A large problem gets more: as many as cost one
# Cholesky factorisation, which is n³ over the third constant.
_STEPS_IF_EASY, _STEPS_IF_NARROWED, _STEP_COST = 5, 1.5, 200_000
_MOST_STEPS = 10**7
# Its own tolerance, near the limit of its float32 cache.
_LIBSVM_TOLERANCE = 1e-6
# The dual side takes the rows within this residual of moving, to this gap, this many times.
_NEAR, _ROUGH_GAP, _ROUNDS = 0.1, 1e-4, 4


def suits_libsvm(programme: Programme) -> bool:
    """Whether each β leaves 0 towards a target of ±1, with both signs, and any total is 0."""
    return bool(
        np.array_equal(programme.targets, np.where(programme.rises, 1, -1))
        and np.ptp(programme.targets)
        and len(programme.totals) <= 1
        and not (programme.home.any() or programme.totals.any())
    )


def by_libsvm(programme: Programme) -> np.ndarray:
    """A guess for a programme that suits LIBSVM."""
    programme, n = replace(programme, features=GramSpace(programme.space.gram())), len(programme)
    hardness = np.mean(programme.upper - programme.lower) * programme.space.squared_lengths.mean()
    if len(programme.totals) and hardness <= _EASY:  # it cannot do without a total
        beta = _libsvm(programme, max(_STEPS_IF_EASY * n, min(n**3 // _STEP_COST, _MOST_STEPS)))
        settled = by_block_pivots(programme, beta)
    else:
        narrowed = programme.widened(min(1, _NARROWED / hardness))
        beta, settled = _libsvm(narrowed, int(_STEPS_IF_NARROWED * n)), None
    for _ in range(_ROUNDS):
        if settled is not None:
            break
        scores = programme.space.scores(beta)
        scores += programme.of_group(midpoints(programme.best_biases(scores)))
        near = np.flatnonzero((beta != 0) | (programme.targets * scores < 1 + _NEAR))
        beta = np.bincount(near, dual_side(programme.subset(near), _ROUGH_GAP), n)
        settled = by_block_pivots(programme, beta)
    return beta if settled is None else settled


def _libsvm(programme: Programme, max_steps: int) -> np.ndarray:
    from sklearn.svm import SVC

    model = SVC(kernel="precomputed", tol=_LIBSVM_TOLERANCE, max_iter=max_steps, random_state=0)
    with process.quiet_solvers:
        try:
            model.fit(programme.space.gram(), programme.targets, programme.upper - programme.lower)
        except ValueError:  # its float32 cache overflowed
            return np.zeros(len(programme))
    return np.bincount(model.support_, model.dual_coef_[0], len(programme))
