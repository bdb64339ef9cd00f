"""Guesses at β for the active set to finish. They affect its speed, and never its answer.

``plans`` says which guesses are made for each kind of programme, and in what order. Every other
module is one method. ``benchmarks/starts.py`` times each against going without it.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from cvxsvm.qp.programme import Programme
from cvxsvm.qp.starts import plans
from cvxsvm.qp.starts.scaling import well_scaled
from cvxsvm.qp.starts.start import WHEN_SETTLED, Start, pivot_allowance

__all__ = ["pivot_allowance", "starts"]

# A β that runs out to the stand-in for an infinite bound is probably a ray plus a little. This many
# times as long, that little is lost in rounding, and the active set sees the ray at once. On few
# rows it is left to pivot to a ray of fewer rows, which is easier to read.
_FAR, _FEW_ROWS = 2.0**30, 300


def starts(programme: Programme, warm: np.ndarray | None) -> Iterator[Start]:
    """Guesses from the cheapest to the surest."""
    # A sparse face has half the digits, so many pivots there would only chase its rounding.
    is_sparse = sparse.issparse(programme.features.coordinates)
    for beta, pivots in _in_order(programme, warm):
        yield Start(beta, min(pivots, WHEN_SETTLED) if is_sparse else pivots)


def _in_order(programme: Programme, warm: np.ndarray | None) -> Iterator[Start]:
    if warm is not None:
        yield from plans.from_a_neighbour(programme, warm)
    if programme.ridge is not None:
        yield from plans.with_a_ridge(programme)
        return
    easy, factor = well_scaled(programme)
    plan = plans.on_a_kernel if easy.space.coordinates is None else plans.on_features
    for beta, pivots in plan(easy):
        if programme.is_cone and len(beta) > _FEW_ROWS and _at_the_far_bound(easy, beta):
            yield Start(_FAR * beta, WHEN_SETTLED)
        yield Start(beta / factor, pivots)


def _at_the_far_bound(programme: Programme, beta: np.ndarray) -> bool:
    return bool(np.any(np.abs(beta) >= (programme.upper - programme.lower) / 2))
