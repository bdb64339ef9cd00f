"""Which starts are tried on each kind of programme, in order. See docs/method.md."""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from cvxsvm._base import limits
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.explicit import FeatureSpace
from cvxsvm.qp.spaces.gram import GramSpace
from cvxsvm.qp.spaces.low_rank import TIGHT, low_rank_features
from cvxsvm.qp.spaces.ridged_kernel import RidgedKernel
from cvxsvm.qp.warm_starts.block_pivots import by_block_pivots
from cvxsvm.qp.warm_starts.decomposition import by_decomposition
from cvxsvm.qp.warm_starts.interior_point import dual_side, dual_side_by_products
from cvxsvm.qp.warm_starts.libsvm import by_libsvm
from cvxsvm.qp.warm_starts.many_rows import by_working_set
from cvxsvm.qp.warm_starts.near_rows import by_near_rows, from_narrowed
from cvxsvm.qp.warm_starts.newton import by_newton
from cvxsvm.qp.warm_starts.proximal import by_proximal_steps
from cvxsvm.qp.warm_starts.scaling import hardness, well_scaled
from cvxsvm.qp.warm_starts.start import (
    AS_IT_STANDS,
    IF_LUCKY,
    WHEN_SETTLED,
    WarmStart,
    pivot_allowance,
    pivots_worth,
)

# Up to this many rows, the interior point takes a few milliseconds on either side.
_FEW_ROWS = 300
# Up to this many rows, the whole Gram matrix is cheaper than looking for a factor of it.
_ROWS_FOR_A_FACTOR = 1200
# On up to this many free rows block pivots overshoot, and single pivots are cheap.
_FEW_FREE_ROWS = 100
# With more rows than this for each feature, a step on the primal side beats the Gram matrix.
_ROWS_FOR_EACH_FEATURE = 4
# From this many rows and features, products with the features beat forming any matrix. They stop
# at this residual, or once they have cost a third of what the interior point would.
_MANY_ROWS, _MANY_FEATURES, _RESOLUTION, _PASSES_PER_UNKNOWN = 2500, 200, 1e-6, 0.5
# Sparse features fall back on a dense system only up to this order, which takes 70 MB.
_SPARSE_ORDER = 3000
# A third of the interior point then costs this many passes for each entry of a row, and one for
# each this many of the order³ over all the entries.
_PASSES_PER_ENTRY, _CUBE_PER_PASS = 20, 20
# The interior point costs rank² a row, and LIBSVM about n. So a factor goes first up to this rank,
# or this many times √n. Where LIBSVM fails, one of this share of n or this rank still beats n³.
_CHEAP_RANK, _RANK_PER_ROOT, _DEAR_SHARE, _DEAR_RANK = 400, 5, 1 / 2, 2000
# On many rows a factor is first made only this close, over the hardness, which is mostly enough.
_ROUGH_FACTOR = 1e-8
# Rows that are truly tied take at most this many pivots. Those that a tiny w tells apart would take
# one each, so the interior point goes on to this gap.
_IF_TIED, _FINEST_GAP = 10, 1e-32
# A smooth kernel's features shrink so fast that about this many of them place the margin.
_EFFECTIVE_RANK = 8


def from_a_neighbour(programme: Programme, warm: np.ndarray) -> Iterator[WarmStart]:
    """Given the β of a programme that is nearly the same."""
    if len(programme) <= _ROWS_FOR_A_FACTOR:
        yield WarmStart(warm, IF_LUCKY)
    if (settled := by_block_pivots(programme, warm)) is not None:
        yield WarmStart(settled, WHEN_SETTLED)
    elif len(programme) > _FEW_ROWS and programme.is_free(warm).sum() <= _FEW_FREE_ROWS:
        yield WarmStart(warm, 2 * WHEN_SETTLED)


def with_a_ridge(programme: Programme) -> Iterator[WarmStart]:
    """Newton's method, on a kernel's leading features before the kernel itself."""
    beta, space = programme.near_bound, programme.space
    if sparse.issparse(space.coordinates):
        easy = well_scaled(programme)[0]
        guess, settled = _by_products(easy, patient=True)
        if settled:
            yield WarmStart(guess, WHEN_SETTLED)
    if isinstance(space, RidgedKernel):
        features, ridge = space.leading
        beta = by_newton(replace(programme, features=features, ridge=ridge), beta)
        if len(programme) <= limits.HELD and not space.is_matched:
            programme.features.gram()  # which it keeps
    beta = by_newton(programme, beta)
    yield WarmStart(beta, pivot_allowance(programme))
    yield WarmStart(beta, AS_IT_STANDS)


def on_features(programme: Programme) -> Iterator[WarmStart]:
    """For a dense or sparse table of features, and finite bounds."""
    F = programme.space.coordinates
    (n, p), is_sparse = F.shape, sparse.issparse(F)
    factorisable = min(n, p) <= (_SPARSE_ORDER if is_sparse else limits.GRAM.most)
    if is_sparse or (p >= _MANY_FEATURES and n > _MANY_ROWS):
        beta, settled = _by_products(programme, patient=not factorisable)
        if settled:
            yield WarmStart(beta, WHEN_SETTLED)
    if not factorisable:
        beta = dual_side_by_products(programme)
        yield WarmStart(beta, WHEN_SETTLED)
        yield WarmStart(beta, AS_IT_STANDS)
        return
    if p >= n or (not is_sparse and _FEW_ROWS < n <= min(_ROWS_FOR_EACH_FEATURE * p, limits.HELD)):
        on_gram = replace(programme, features=GramSpace(programme.space.gram()))
        yield from _from_libsvm(on_gram)
        if p >= n:
            yield WarmStart(dual_side(on_gram), pivot_allowance(programme))
    if p < n:
        beta = by_working_set(programme, F)
        if programme.is_free(beta).sum() > p + _FEW_FREE_ROWS:  # they are tied, or only nearly
            yield WarmStart(beta, _IF_TIED)
            beta = by_working_set(programme, F, gap=_FINEST_GAP)
        yield WarmStart(beta, pivot_allowance(programme))


def on_a_kernel(programme: Programme) -> Iterator[WarmStart]:
    """For inner products alone, and finite bounds."""
    n = len(programme)
    if n > _ROWS_FOR_A_FACTOR:
        yield from _on_a_factor(programme, max(_CHEAP_RANK, _RANK_PER_ROOT * n**0.5))
    if n <= limits.HELD:
        programme = replace(programme, features=GramSpace(programme.space.gram()))
    beta = yield from _from_libsvm(programme)
    if n > _ROWS_FOR_A_FACTOR:  # a nearly singular K is what most often keeps it from settling
        yield from _on_a_factor(programme, min(_DEAR_SHARE * n, _DEAR_RANK))
    if isinstance(programme.space, GramSpace):
        yield WarmStart(dual_side(programme), pivot_allowance(programme))
    else:
        yield WarmStart(by_decomposition(programme, beta), pivot_allowance(programme))


def _by_products(programme: Programme, *, patient: bool) -> tuple[np.ndarray, bool]:
    F, resolution = programme.space.coordinates, programme.space.resolution / 2 or _RESOLUTION
    passes = min(F.shape) * _PASSES_PER_UNKNOWN
    if sparse.issparse(F):
        entries = F.nnz + F.shape[0]
        passes = _PASSES_PER_ENTRY * entries / F.shape[0]
        passes += min(*F.shape, _SPARSE_ORDER) ** 3 / (_CUBE_PER_PASS * entries)
    return by_proximal_steps(programme, F, resolution, math.inf if patient else passes)


def _from_libsvm(programme: Programme) -> Generator[WarmStart, None, np.ndarray]:
    """LIBSVM's guess, mended in ever dearer ways. The last of them is returned."""
    if len(programme) <= _FEW_ROWS or (found := by_libsvm(programme)) is None:
        return programme.near_bound
    beta, in_full = found
    if not programme.is_free(beta).any():  # which gives block pivots nothing to hold
        yield WarmStart(beta, IF_LUCKY)
    elif in_full and (pivoted := by_block_pivots(programme, beta)) is not None:
        yield WarmStart(pivoted, pivots_worth(programme))
    beta, settled = (beta, False) if in_full else from_narrowed(programme, beta)
    if not settled:
        beta, settled = by_near_rows(programme, beta)
    if settled:
        yield WarmStart(beta, pivots_worth(programme))
    return beta


def _on_a_factor(programme: Programme, most: float) -> Iterator[WarmStart]:
    """The working set, on a factor of K if it has one of at most that rank."""
    rough = _ROUGH_FACTOR / max(1, hardness(programme))
    for tolerance in (rough, TIGHT) if len(programme) > limits.HELD and rough > TIGHT else (TIGHT,):
        if (L := low_rank_features(programme.space, most, tolerance)) is None:
            return
        beta = by_working_set(replace(programme, features=FeatureSpace(L, L)), L, _EFFECTIVE_RANK)
        # With w near 0, thousands of rows have residuals that rounding cannot tell from zero, and
        # a vertex is as many pivots away. The interior point is then as good an answer.
        crowded = np.count_nonzero(programme.is_free(beta)) > L.shape[1] / 2
        del L
        if not crowded:
            yield WarmStart(beta, WHEN_SETTLED)
    yield WarmStart(beta, AS_IT_STANDS)
    yield WarmStart(beta, pivots_worth(programme))
