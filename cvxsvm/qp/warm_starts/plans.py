"""Which warm starts are tried on each kind of programme, in order. See docs/method.md."""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from cvxsvm._base import limits
from cvxsvm.qp.bounds import CERTIFIED
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.explicit import FeatureSpace
from cvxsvm.qp.spaces.gram import GramSpace, Implicit
from cvxsvm.qp.spaces.low_rank import FINEST_TOLERANCE, low_rank_factor
from cvxsvm.qp.spaces.on_demand import RidgedKernel, hold
from cvxsvm.qp.warm_starts.block_pivots import by_block_pivots
from cvxsvm.qp.warm_starts.decomposition import by_chunking, by_decomposition, from_a_smaller_C
from cvxsvm.qp.warm_starts.interior_point import dual_side, dual_side_by_cg
from cvxsvm.qp.warm_starts.libsvm import by_libsvm, effective_C
from cvxsvm.qp.warm_starts.many_rows import by_working_set
from cvxsvm.qp.warm_starts.newton import by_newton
from cvxsvm.qp.warm_starts.proximal import by_proximal_steps

# A guess at β, and its budget of pivots. With a budget of 0 it is judged by its gap, unpolished.
WarmStart = tuple[np.ndarray, int]

# The budget for a guess that is either right but for a row or two, or far off.
_LUCKY_PIVOTS = 3
# The budget for a guess that has converged, so that only roundoff is left to correct.
_POLISH_PIVOTS = 30
# The budget for rows that seem tied. If a tiny w tells them apart, they would take one each.
_TIED_PIVOTS = 10
# The interior point then goes on to this gap, which separates them.
_FINEST_GAP = 1e-32
# Up to this many rows, the interior point takes a few milliseconds on either side.
_FEW_ROWS = 300
# On up to this many free rows block pivots overshoot, and single pivots are cheap.
_FEW_FREE_ROWS = 100
# An infinite bound becomes this, over ‖φ‖². The interior point then keeps half its digits.
_BIG_M = 1e8
# A β that reaches it is probably a ray plus a little, which this factor loses in roundoff.
_RAY_FACTOR = 2.0**30
# While no score can reach this fraction of the targets, the residuals keep their signs.
_SMALL_SCORE = 0.25
# With more rows than this for each feature, a step on the primal side beats the Gram matrix.
_MAX_ROWS_PER_FEATURE = 4
# On a dense table, proximal steps beat forming any matrix past this many rows,
_PROXIMAL_ROWS = 2500
# and from this many features.
_PROXIMAL_FEATURES = 200
# They stop at this KKT violation, from which the polish takes few pivots.
_PROXIMAL_TOLERANCE = 1e-6
# They give up at a third of the interior point's cost: this many passes over F for each unknown.
_PASSES_PER_UNKNOWN = 0.5
# If F is sparse, forming the normal matrices costs this many passes for each entry of a row,
_PASSES_PER_ENTRY = 20
# and factorising those of order m costs m³/(this × the entries of F) passes.
_CUBE_PER_ENTRY = 20
# Sparse features fall back on a dense system only up to this order, which takes 70 MB.
_MAX_SPARSE_ORDER = 3000
# Up to this many rows, the whole Gram matrix is cheaper than looking for a factor of it.
_MAX_UNFACTORED_ROWS = 1200
# The interior point costs rank² a row, and LIBSVM about n. So a factor goes first up to this rank,
_CHEAP_RANK = 400
# or up to this many times √n.
_CHEAP_RANK_PER_ROOT = 5
# Where LIBSVM fails, a factor of up to this rank, and up to n/2, still beats n³.
_MAX_RANK = 2000
# On many rows a factor is first made only to this over the effective C, which is mostly enough.
_ROUGH_TOLERANCE = 1e-8
# A smooth kernel's features shrink so fast that about this many of them place the margin.
_EFFECTIVE_RANK = 8


def warm_starts(programme: Programme, warm: np.ndarray | None) -> Iterator[WarmStart]:
    """Guesses from the cheapest to the surest. ``warm`` is the β of a similar programme."""
    # Sparse KKT solves have half the digits, so many pivots there would only cycle on roundoff.
    is_sparse = sparse.issparse(programme.features.coordinates)
    first = [] if warm is None else _from_a_neighbour(programme, warm)
    for plan in (first, _cold(programme) if programme.ridge is None else _with_a_ridge(programme)):
        for beta, pivots in plan:
            yield beta, min(pivots, _POLISH_PIVOTS) if is_sparse else pivots


def pivot_allowance(programme: Programme) -> int:
    """More pivots than any guess has needed. Running out means that roundoff made a cycle."""
    return 1000 + 20 * len(programme)


def _break_even(programme: Programme) -> int:
    """The number of pivots that cost about as much as the next warm start."""
    return 2 * _POLISH_PIVOTS + min(len(programme), limits.HELD) // 10


def _from_a_neighbour(programme: Programme, warm: np.ndarray) -> Iterator[WarmStart]:
    if len(programme) <= _MAX_UNFACTORED_ROWS:
        yield warm, _LUCKY_PIVOTS
    if (pivoted := by_block_pivots(programme, warm)) is not None:
        yield pivoted, _POLISH_PIVOTS
    elif len(programme) > _FEW_ROWS and programme.is_free(warm).sum() <= _FEW_FREE_ROWS:
        yield warm, 2 * _POLISH_PIVOTS


def _with_a_ridge(programme: Programme) -> Iterator[WarmStart]:
    """Newton's method. On a kernel it runs on a low-rank factor first."""
    beta, space = programme.near_bound, programme.space
    if sparse.issparse(space.coordinates):
        guess, converged = _proximal(_well_scaled(programme)[0], patient=True)
        if converged:
            yield guess, _POLISH_PIVOTS
    if isinstance(space, RidgedKernel):
        features, ridge = space.low_rank
        beta = by_newton(replace(programme, features=features, ridge=ridge), beta)
        if len(programme) <= limits.HELD and not space.is_low_rank:
            hold(programme.features)
    beta = by_newton(programme, beta)
    yield beta, pivot_allowance(programme)
    yield beta, 0


def _cold(programme: Programme) -> Iterator[WarmStart]:
    """The plan for the programme's kind of space, run on finite, well-scaled bounds."""
    (scaled, factor), space = _well_scaled(programme), programme.space
    kernel, many = isinstance(space, Implicit), len(programme) > _FEW_ROWS
    for beta, pivots in _on_a_kernel(scaled) if kernel else _on_features(scaled):
        # On few rows the active set is left to pivot to a sparser ray, which is easier to read.
        if many and programme.is_cone and np.any(abs(beta) >= (scaled.upper - scaled.lower) / 2):
            yield _RAY_FACTOR * beta, _POLISH_PIVOTS
        if many and kernel and not programme.targets.any():
            # The optimum is between −½‖Σβφ‖² and 0. If that is roundoff, no guess can certify it.
            point = programme.feasible(beta)
            if CERTIFIED * space.squared_norm(point) < np.abs(point) @ space.score_roundoff(point):
                yield beta, _break_even(programme)
                yield beta, 0
                return
        yield beta / factor, pivots


def _well_scaled(programme: Programme) -> tuple[Programme, float]:
    """A programme with finite bounds and about the same active set, and its β over this one's."""
    space, F = programme.space, programme.space.coordinates
    plain = replace(programme, features=space, ridge=None)
    target = np.abs(programme.targets).max()
    if not programme.boxed:  # a bound that no β reaches changes nothing (theorem 11)
        sizes = np.square(F).max(axis=0) if isinstance(F, np.ndarray) else space.squared_lengths
        far = _BIG_M * (target or 1) / (np.median(sizes[sizes > 0]) if sizes.any() else 1)
        lower = np.where(programme.has_lower, programme.lower, programme.upper - far)
        upper = np.where(programme.has_upper, programme.upper, programme.lower + far)
        return replace(plain, lower=lower, upper=upper), 1.0
    # At a tiny C, β is proportional to C, and a larger C has better separated residuals.
    most = (programme.upper - programme.lower).sum() * space.squared_lengths.max()
    if not 0 < most < _SMALL_SCORE * target:
        return plain, 1.0
    factor = 2.0 ** np.floor(np.log2(_SMALL_SCORE * target / most))
    return plain.with_bounds_times(factor), factor


def _on_features(programme: Programme) -> Iterator[WarmStart]:
    F = programme.space.coordinates
    (n, p), is_sparse = F.shape, sparse.issparse(F)
    factorisable = min(n, p) <= (_MAX_SPARSE_ORDER if is_sparse else limits.GRAM.most)
    if is_sparse or (p >= _PROXIMAL_FEATURES and n > _PROXIMAL_ROWS):
        beta, converged = _proximal(programme, patient=not factorisable)
        if converged:
            yield beta, _POLISH_PIVOTS
    if not factorisable:
        beta = dual_side_by_cg(programme)
        yield beta, _POLISH_PIVOTS
        yield beta, 0
        return
    if p >= n or (not is_sparse and _FEW_ROWS < n <= min(_MAX_ROWS_PER_FEATURE * p, limits.HELD)):
        on_gram = replace(programme, features=GramSpace(programme.space.gram()))
        yield from _from_libsvm(on_gram)
        if p >= n:
            yield dual_side(on_gram), pivot_allowance(programme)
    if p < n:
        beta = by_working_set(programme, F)
        if programme.is_free(beta).sum() > p + _FEW_FREE_ROWS:  # they are tied, or only nearly
            yield beta, _TIED_PIVOTS
            beta = by_working_set(programme, F, gap=_FINEST_GAP)
        yield beta, pivot_allowance(programme)


def _on_a_kernel(programme: Programme) -> Iterator[WarmStart]:
    n = len(programme)
    if n > _MAX_UNFACTORED_ROWS:
        yield from _on_a_factor(programme, max(_CHEAP_RANK, _CHEAP_RANK_PER_ROOT * n**0.5))
    if n <= limits.HELD:
        programme = replace(programme, features=GramSpace(programme.space.gram()))
    beta = yield from _from_libsvm(programme)
    if n > _MAX_UNFACTORED_ROWS:  # a nearly singular K is what most often defeats LIBSVM
        yield from _on_a_factor(programme, min(n / 2, _MAX_RANK))
    held = isinstance(programme.space, GramSpace)
    beta = dual_side(programme) if held else by_decomposition(programme, beta)
    yield beta, pivot_allowance(programme)


def _proximal(programme: Programme, *, patient: bool) -> tuple[np.ndarray, bool]:
    """``by_proximal_steps``, with a budget unless it is ``patient``."""
    F, tolerance = programme.space.coordinates, programme.space.tolerance / 2 or _PROXIMAL_TOLERANCE
    passes = min(F.shape) * _PASSES_PER_UNKNOWN
    if sparse.issparse(F):
        entries = F.nnz + F.shape[0]
        passes = _PASSES_PER_ENTRY * entries / F.shape[0]
        passes += min(*F.shape, _MAX_SPARSE_ORDER) ** 3 / (_CUBE_PER_ENTRY * entries)
    return by_proximal_steps(programme, F, tolerance, math.inf if patient else passes)


def _from_libsvm(programme: Programme) -> Generator[WarmStart, None, np.ndarray]:
    """LIBSVM's guess, improved by block pivots and then by chunking. It returns its last β."""
    if len(programme) <= _FEW_ROWS or (found := by_libsvm(programme)) is None:
        return programme.near_bound
    beta, at_this_C = found
    if not programme.is_free(beta).any():  # block pivots need a free row
        yield beta, _LUCKY_PIVOTS
    elif at_this_C and (pivoted := by_block_pivots(programme, beta)) is not None:
        yield pivoted, _break_even(programme)
    beta, converged = (beta, False) if at_this_C else from_a_smaller_C(programme, beta)
    if not converged:
        beta, converged = by_chunking(programme, beta)
    if converged:
        yield beta, _break_even(programme)
    return beta


def _on_a_factor(programme: Programme, most: float) -> Iterator[WarmStart]:
    """The interior point on a factor of K, if it has one of at most that rank."""
    assert isinstance(programme.space, Implicit)
    rough, fine = _ROUGH_TOLERANCE / max(1, effective_C(programme)), FINEST_TOLERANCE
    for tolerance in (rough, fine) if len(programme) > limits.HELD and rough > fine else (fine,):
        if (L := low_rank_factor(programme.space, most, tolerance)) is None:
            return
        beta = by_working_set(replace(programme, features=FeatureSpace(L, L)), L, _EFFECTIVE_RANK)
        # With w near 0, thousands of rows have residuals that are zero but for roundoff, and a
        # vertex is as many pivots away. The interior point's β is then as good an answer.
        degenerate = np.count_nonzero(programme.is_free(beta)) > L.shape[1] / 2
        del L
        if not degenerate:
            yield beta, _POLISH_PIVOTS
    yield beta, 0
    yield beta, _break_even(programme)
