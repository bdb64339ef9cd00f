"""Guesses at β for the active set to polish. They affect its speed, and never its answer.

``plans`` says which guesses are made for each kind of programme, and in what order. Every other
module is one method. ``benchmarks/starts.py`` times each against going without it.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from cvxsvm.qp.bounds import CERTIFIED
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.warm_starts import plans
from cvxsvm.qp.warm_starts.scaling import well_scaled
from cvxsvm.qp.warm_starts.start import (
    AS_IT_STANDS,
    WHEN_SETTLED,
    WarmStart,
    pivot_allowance,
    pivots_worth,
)

__all__ = ["pivot_allowance", "warm_starts"]

# A β that runs out to the stand-in for an infinite bound is probably a ray plus a little. This many
# times as long, that little is lost in rounding, and the active set sees the ray at once. On few
# rows it is left to pivot to a ray of fewer rows, which is easier to read.
_FAR, _FEW_ROWS = 2.0**30, 300


def warm_starts(programme: Programme, warm: np.ndarray | None) -> Iterator[WarmStart]:
    """Guesses from the cheapest to the surest."""
    # A sparse face has half the digits, so many pivots there would only chase its rounding.
    is_sparse = sparse.issparse(programme.features.coordinates)
    for beta, pivots in _in_order(programme, warm):
        yield WarmStart(beta, min(pivots, WHEN_SETTLED) if is_sparse else pivots)


def _in_order(programme: Programme, warm: np.ndarray | None) -> Iterator[WarmStart]:
    if warm is not None:
        yield from plans.from_a_neighbour(programme, warm)
    if programme.ridge is not None:
        yield from plans.with_a_ridge(programme)
        return
    easy, factor = well_scaled(programme)
    plan = plans.on_a_kernel if easy.space.coordinates is None else plans.on_features
    for beta, pivots in plan(easy):
        many = len(beta) > _FEW_ROWS
        if many and programme.is_cone and _at_the_far_bound(easy, beta):
            yield WarmStart(_FAR * beta, WHEN_SETTLED)
        if many and _lost_in_rounding(programme, beta):
            yield WarmStart(beta, pivots_worth(programme))
            yield WarmStart(beta, AS_IT_STANDS)
            return
        yield WarmStart(beta / factor, pivots)


def _lost_in_rounding(programme: Programme, beta: np.ndarray) -> bool:
    """Whether a kernel's optimum is too near 0 for any start to certify it.

    With no targets it lies between 0 and −½‖Σβφ‖², for any feasible β.
    """
    space = programme.space
    if programme.targets.any() or space.coordinates is not None:
        return False
    beta = programme.feasible(beta)
    return bool(CERTIFIED * space.squared_norm(beta) < np.abs(beta) @ space.score_roundoff(beta))


def _at_the_far_bound(programme: Programme, beta: np.ndarray) -> bool:
    return bool(np.any(np.abs(beta) >= (programme.upper - programme.lower) / 2))
