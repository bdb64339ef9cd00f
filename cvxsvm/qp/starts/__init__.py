"""Guesses at β for the active set to finish. They affect its speed, and never its answer.

``benchmarks/starts.py`` times each against going without it.
"""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from cvxsvm import limits
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.starts import many_features
from cvxsvm.qp.starts.block_pivots import by_block_pivots
from cvxsvm.qp.starts.decomposition import by_decomposition
from cvxsvm.qp.starts.interior_point import dual_side
from cvxsvm.qp.starts.low_rank import low_rank_features
from cvxsvm.qp.starts.many_rows import by_working_set
from cvxsvm.qp.starts.proximal import by_proximal_steps
from cvxsvm.spaces.explicit import FeatureSpace
from cvxsvm.spaces.gram import GramSpace

Start = tuple[np.ndarray, int]

# Once block pivots have settled, only rounding is left to mend.
_PIVOTS_WHEN_SETTLED = 30
# On a small programme, a warm start that is right but for a row or two needs no block pivots.
_PIVOTS_IF_LUCKY = 3
# Up to this many rows, the interior point takes a few milliseconds on either side.
_FEW_ROWS = 300
# With more rows than this for each feature, a step on the primal side beats the Gram matrix.
_ROWS_FOR_EACH_FEATURE = 4
# From this many rows and features, products with the features beat forming any matrix. They stop
# at this residual, or once they have cost a third of what the interior point would.
_MANY_ROWS, _MANY_FEATURES, _RESOLUTION, _PASSES_PER_UNKNOWN = 2500, 200, 1e-6, 0.5
# Sparse features fall back on a dense system only up to this order, which takes 70 MB. A pass over
# them is so much cheaper than that system that they get this many times the passes.
_SPARSE_ORDER, _SPARSE_PATIENCE = 3000, 10
# Up to this many rows, the whole Gram matrix is cheaper than looking for a factor of it.
_ROWS_FOR_A_FACTOR = 1200
# The interior point costs rank² a row, and LIBSVM about n. So a factor goes first up to this rank,
# or this many times √n. Where LIBSVM fails, one of this share of n or this rank still beats n³.
_CHEAP_RANK, _RANK_PER_ROOT, _DEAR_SHARE, _DEAR_RANK = 400, 5, 1 / 2, 2000
# A smooth kernel's features shrink so fast that about this many of them place the margin.
_EFFECTIVE_RANK = 8
# In place of an infinite bound, over ‖φ‖². The interior point keeps half its digits with it.
_STAND_IN = 1e8
# While no score can reach this share of the targets, the residuals keep their signs.
_OUT_OF_REACH = 0.25


def pivot_allowance(programme: Programme) -> int:
    """More pivots than any start has needed. Running out means that rounding made a cycle."""
    return 1000 + 20 * len(programme)


def starts(programme: Programme, warm: np.ndarray | None) -> Iterator[Start]:
    """Guesses from the cheapest to the surest, each with the number of pivots that it is worth.

    With none, it is to be judged as it stands.
    """
    if warm is not None and len(programme) <= _ROWS_FOR_A_FACTOR:
        yield warm, _PIVOTS_IF_LUCKY
    if warm is not None and (settled := by_block_pivots(programme, warm)) is not None:
        yield settled, _PIVOTS_WHEN_SETTLED
    easy, factor = _well_scaled(programme)
    F = programme.space.coordinates
    for beta, pivots in _by_inner_products(easy) if F is None else _by_features(easy, F):
        # A sparse face has half the digits, so many pivots there would only chase its rounding.
        yield beta / factor, min(pivots, _PIVOTS_WHEN_SETTLED) if sparse.issparse(F) else pivots


def _by_features(programme: Programme, F: Any) -> Iterator[Start]:
    (n, p), is_sparse = F.shape, sparse.issparse(F)
    factorisable = min(n, p) <= (_SPARSE_ORDER if is_sparse else limits.GRAM.most)
    if is_sparse or (p >= _MANY_FEATURES and n > _MANY_ROWS):
        resolution = programme.space.resolution / 2 or _RESOLUTION
        passes = min(n, p) * _PASSES_PER_UNKNOWN * (_SPARSE_PATIENCE if is_sparse else 1)
        budget = passes if factorisable else math.inf
        beta, settled = by_proximal_steps(programme, F, resolution, budget)
        if settled:
            yield beta, _PIVOTS_WHEN_SETTLED
        elif not factorisable:  # for want of better, with its gap
            yield beta, 0
    if not factorisable:
        return
    if p >= n or (not is_sparse and _FEW_ROWS < n <= min(_ROWS_FOR_EACH_FEATURE * p, limits.HELD)):
        on_gram = replace(programme, features=GramSpace(programme.space.gram()))
        yield from _by_gram(on_gram, smooth=False)
        if p >= n:
            yield _surest(on_gram, on_gram.home), pivot_allowance(programme)
    if p < n:
        yield by_working_set(programme, F), pivot_allowance(programme)


def _by_inner_products(programme: Programme) -> Iterator[Start]:
    n = len(programme)
    if n > _ROWS_FOR_A_FACTOR:
        yield from _by_low_rank(programme, max(_CHEAP_RANK, _RANK_PER_ROOT * n**0.5))
    if n <= limits.HELD:
        programme = replace(programme, features=GramSpace(programme.space.gram()))
    guess = yield from _by_gram(programme, smooth=n > _ROWS_FOR_A_FACTOR)
    yield _surest(programme, guess), pivot_allowance(programme)


def _by_gram(programme: Programme, *, smooth: bool) -> Generator[Start, None, np.ndarray]:
    """LIBSVM and what mends its guess. That guess is returned."""
    n = len(programme)
    suits = n > _FEW_ROWS and many_features.suits_libsvm(programme)
    beta, settled = many_features.by_libsvm(programme) if suits else (programme.home, False)
    if settled:
        yield beta, _pivots_worth(programme)
    elif suits and not programme.is_free(beta).any():  # which gives block pivots nothing to hold
        yield beta, _PIVOTS_IF_LUCKY
    if smooth:  # a Gram matrix that is nearly singular is what most often keeps it from settling
        yield from _by_low_rank(programme, min(_DEAR_SHARE * n, _DEAR_RANK))
    if suits and (near := many_features.by_near_rows(programme, beta)) is not None:
        yield near, _pivots_worth(programme)
    return beta


def _surest(programme: Programme, guess: np.ndarray) -> np.ndarray:
    held = isinstance(programme.space, GramSpace) or len(programme) <= limits.HELD
    return dual_side(programme) if held else by_decomposition(programme, guess)


def _by_low_rank(programme: Programme, most: float) -> Iterator[Start]:
    if (L := low_rank_features(programme.space, most)) is None:
        return
    beta = by_working_set(replace(programme, features=FeatureSpace(L, L)), L, _EFFECTIVE_RANK)
    # With w near 0, thousands of rows have residuals that rounding cannot tell from zero, and a
    # vertex is as many pivots away. The interior point is then as good an answer.
    crowded = np.count_nonzero(programme.is_free(beta)) > L.shape[1] / 2
    del L
    if not crowded:
        yield beta, _PIVOTS_WHEN_SETTLED
    yield beta, 0
    yield beta, _pivots_worth(programme)


def _pivots_worth(programme: Programme) -> int:
    """A tenth of the rows, one pivot each, costs about as much as the next start."""
    return 2 * _PIVOTS_WHEN_SETTLED + min(len(programme), limits.HELD) // 10


def _well_scaled(programme: Programme) -> tuple[Programme, float]:
    """A programme with finite bounds and about the same active set, and its β over this one's."""
    space, F = programme.space, programme.space.coordinates
    plain = replace(programme, features=space, ridge=None)
    target = np.abs(programme.targets).max()
    if not programme.boxed:  # a bound that no β reaches changes nothing (theorem 11)
        sizes = np.square(F).max(axis=0) if isinstance(F, np.ndarray) else space.squared_lengths
        far = _STAND_IN * (target or 1) / (np.median(sizes[sizes > 0]) if sizes.any() else 1)
        lower = np.where(programme.floored, programme.lower, programme.upper - far)
        upper = np.where(programme.capped, programme.upper, programme.lower + far)
        return replace(plain, lower=lower, upper=upper), 1.0
    # With scores that small, β is proportional to its bounds, and wider bounds show it better.
    reach = (programme.upper - programme.lower).sum() * space.squared_lengths.max()
    if not 0 < reach < _OUT_OF_REACH * target:
        return plain, 1.0
    factor = 2.0 ** np.floor(np.log2(_OUT_OF_REACH * target / reach))
    return plain.widened(factor), factor
