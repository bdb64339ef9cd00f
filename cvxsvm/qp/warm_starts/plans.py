"""Which warm starts are tried on each kind of programme, in order. See docs/method.md."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from cvxsvm._base import limits
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.explicit import FeatureSpace
from cvxsvm.qp.spaces.gram import GramSpace, Implicit
from cvxsvm.qp.spaces.low_rank import BAND_ROWS, FINEST_TOLERANCE, low_rank_factor, sampled_rank
from cvxsvm.qp.spaces.ridged_kernel import MAX_FACTORISED_ROWS, RidgedKernel
from cvxsvm.qp.spaces.sparse import SparseSpace
from cvxsvm.qp.warm_starts.budget import budget, factorisation, sweep
from cvxsvm.qp.warm_starts.interior_point import TOLERANCE, dual_side, dual_side_by_cg
from cvxsvm.qp.warm_starts.libsvm import by_libsvm
from cvxsvm.qp.warm_starts.many_rows import MIN_ROWS, by_working_set
from cvxsvm.qp.warm_starts.newton import by_newton
from cvxsvm.qp.warm_starts.proximal import by_proximal_steps

# A guess at β, and its number of pivots. With 0 it is judged by its gap, unpolished.
WarmStart = tuple[np.ndarray, int]

# The pivots for a guess that should be right but for a few rows.
_POLISH_PIVOTS = 30
# If a tiny w tells apart rows that seem tied, the interior point separates them by this gap.
_FINEST_GAP = 1e-32
# Up to this many rows, the interior point takes a few milliseconds on either side.
_FEW_ROWS = 300
# An infinite bound becomes this, over ‖φ‖². The interior point then keeps half its digits.
_BIG_M = 1e8
# While no score can reach this fraction of the targets, the residuals keep their signs.
_SMALL_SCORE = 0.25
# With more rows than this for each feature, a step on the primal side beats the Gram matrix.
_MAX_ROWS_PER_FEATURE = 4
# On a dense table, proximal steps beat forming any matrix past this many rows,
_PROXIMAL_ROWS = 2500
# and from this many features.
_PROXIMAL_FEATURES = 200
# A dense table with a smaller fraction of nonzeros is quicker in sparse form.
_MAX_SPARSE_DENSITY = 0.05
# Sparse features fall back on a dense system only up to this order, which takes 70 MB.
_MAX_SPARSE_ORDER = 3000
# A sample of this × √n rows shows the rank of K, at a small part of LIBSVM's cost.
_SAMPLE_PER_ROOT = 5
# All the rows seldom have more than this many times the sample's rank.
_RANK_OVER_SAMPLED = 3
# A first factor of K is made only to this over C‖φ‖², as Newton's method corrects the rest.
_ROUGH_TOLERANCE = 1e-6
# A smooth kernel's features shrink so fast that about this many of them place the margin.
_EFFECTIVE_RANK = 8


def warm_starts(programme: Programme, warm: np.ndarray | None) -> Iterator[WarmStart]:
    """Guesses from the cheapest to the surest. ``warm`` is the β of a similar programme."""
    # Sparse KKT solves have half the digits, so many pivots there would only cycle on roundoff.
    is_sparse = sparse.issparse(programme.features.coordinates)
    if warm is not None and len(programme) <= MAX_FACTORISED_ROWS:
        yield warm, _POLISH_PIVOTS
    if warm is not None and not is_sparse:
        yield from _corrected(programme, warm, budget(programme.features))
    for beta, pivots in _cold(programme) if programme.ridge is None else _with_a_ridge(programme):
        yield beta, min(pivots, _POLISH_PIVOTS) if is_sparse else pivots


def pivot_allowance(programme: Programme) -> int:
    """More pivots than any guess has needed. Running out means that roundoff made a cycle."""
    return 1000 + 20 * len(programme)


def _affordable_pivots(programme: Programme) -> int:
    """As many as the budget pays for, if each takes a pass over the features or over K."""
    space, n = programme.features, len(programme)
    pivot = factorisation(space, 0) + sweep(n * min(space.width, limits.HELD))
    return _POLISH_PIVOTS + int(budget(space) / pivot)


def _corrected(programme: Programme, guess: np.ndarray, work: float) -> Iterator[WarmStart]:
    """What Newton's method makes of a guess, if it converges within that much work."""
    beta, converged = by_newton(programme, guess, work)
    if converged:
        yield beta, _affordable_pivots(programme)


def _with_a_ridge(programme: Programme) -> Iterator[WarmStart]:
    """Newton's method. On a kernel it runs on a low-rank factor first."""
    beta, space = programme.near_bound, programme.space
    if sparse.issparse(space.coordinates):
        guess, converged = by_proximal_steps(_well_scaled(programme)[0], math.inf)
        if converged:
            yield guess, _POLISH_PIVOTS
    if isinstance(space, RidgedKernel) and len(programme) > MAX_FACTORISED_ROWS:
        features, ridge = space.low_rank
        beta = by_newton(replace(programme, features=features, ridge=ridge), beta, math.inf)[0]
    beta = by_newton(programme, beta, math.inf)[0]
    yield beta, pivot_allowance(programme)
    yield beta, 0


def _cold(programme: Programme) -> Iterator[WarmStart]:
    """The plan for the programme's kind of space, run on finite, well-scaled bounds."""
    scaled, factor = _well_scaled(programme)
    plan = _on_a_kernel if isinstance(programme.space, Implicit) else _on_features
    # On few rows the active set is left to pivot to a sparser ray, which is easier to read.
    may_be_ray = programme.is_cone and len(programme) > _FEW_ROWS
    for beta, pivots in plan(scaled):
        if may_be_ray and np.any(abs(beta) >= (scaled.upper - scaled.lower) / 2):
            # β is probably near an unbounded ray. Scaled up, it is that ray to within roundoff.
            yield _BIG_M * beta, _POLISH_PIVOTS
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
    if not is_sparse and n > _FEW_ROWS and np.count_nonzero(F) < _MAX_SPARSE_DENSITY * F.size:
        F, is_sparse = sparse.csr_array(F), True
        programme = replace(programme, features=SparseSpace(F))
    if is_sparse or (p >= _PROXIMAL_FEATURES and n > _PROXIMAL_ROWS):
        work = budget(programme.space) if factorisable else math.inf
        beta, converged = by_proximal_steps(programme, work)
        if converged:
            yield beta, _POLISH_PIVOTS
    if not factorisable:
        beta = dual_side_by_cg(programme)
        yield beta, _POLISH_PIVOTS
        yield beta, 0
        return
    if p >= n or (not is_sparse and _FEW_ROWS < n <= min(_MAX_ROWS_PER_FEATURE * p, limits.HELD)):
        on_gram = replace(programme, features=GramSpace(programme.space.gram()))
        if n > _FEW_ROWS:
            yield from _corrected(on_gram, by_libsvm(on_gram, math.inf)[0], budget(on_gram.space))
        if p >= n:
            yield dual_side(on_gram), pivot_allowance(programme)
    if p < n:
        beta = by_working_set(programme, F)
        if programme.is_free(beta).sum() > p + _FEW_ROWS:  # they are tied, or only nearly
            yield beta, _POLISH_PIVOTS
            beta = by_working_set(programme, F, gap=_FINEST_GAP)
        yield beta, pivot_allowance(programme)


def _on_a_kernel(programme: Programme) -> Iterator[WarmStart]:
    space, n = programme.space, len(programme)
    effective_C = np.mean(programme.upper - programme.lower) * space.squared_lengths.mean()
    rough = max(_ROUGH_TOLERANCE / max(effective_C, 1), FINEST_TOLERANCE)
    most = min(n, limits.HELD) // 3 if n > MAX_FACTORISED_ROWS else 0  # or K itself is quicker
    rank = sampled_rank(space, min(int(_SAMPLE_PER_ROOT * n**0.5), most), rough)
    # The interior point costs rank² a row, and less on many rows. LIBSVM costs about n a row.
    if n > _FEW_ROWS and (rank is None or n < min(rank**2, MIN_ROWS)):
        beta, converged = by_libsvm(programme, budget(space, rank))
        if converged:
            yield beta, _POLISH_PIVOTS
        rank = rank or sampled_rank(space, most, rough)
        yield from _corrected(programme, beta, budget(space, rank))
    if rank is not None:
        yield from _on_factors(programme, rank, most, rough)
        yield from _corrected(programme, by_libsvm(programme, math.inf)[0], budget(space))
    if n <= limits.HELD:
        yield dual_side(programme), pivot_allowance(programme)
    else:
        beta = by_newton(programme, by_libsvm(programme, math.inf)[0], math.inf)[0]
        yield beta, pivot_allowance(programme)


def _on_factors(programme: Programme, rank: int, most: int, rough: float) -> Iterator[WarmStart]:
    """The interior point on a rough factor of K, and then on a fine one.

    ``rank`` is that of a sample, ``most`` bounds the columns, and ``rough`` is the first tolerance.
    """
    if factored := _factored(programme, min(_RANK_OVER_SAMPLED * (rank + 1), most), rough):
        beta, rank = _interior_point(factored, TOLERANCE), factored.features.coordinates.shape[1]
        del factored  # to free its memory
        if programme.is_free(beta).sum() <= 2 * rank:  # far more are free only if w is near 0
            yield from _corrected(programme, beta, budget(programme.space, rank))
    if not (factored := _factored(programme, most, FINEST_TOLERANCE)):
        return
    # With w near 0, thousands of rows have residuals that are zero but for roundoff, and a vertex
    # is as many pivots away. The interior point's β is then as good an answer.
    if has_targets := programme.targets.any():
        yield _interior_point(factored, TOLERANCE), 0
    beta = _interior_point(factored, _FINEST_GAP)
    if not has_targets:  # the value is near 0 too, and only this gap is small beside it
        yield beta, 0
    yield beta, _affordable_pivots(programme) if has_targets else _POLISH_PIVOTS


def _factored(programme: Programme, most: int, tolerance: float) -> Programme | None:
    """The programme on features L with K ≈ LLᵀ, if ``most`` of them meet the tolerance."""
    if (L := low_rank_factor(programme.space, most, tolerance)) is None:
        return None
    # They nearly span the constant, which would cost digits. So centre them, and turn them to their
    # principal axes. With Σβ fixed, centring only adds a linear term.
    centre = L.mean(axis=0) * bool(len(programme.totals))
    L -= centre
    targets = programme.targets - programme.totals.sum() * (L @ centre)
    axes = np.linalg.eigh(L.T @ L)[1]
    for band in np.array_split(L, 1 + len(L) // BAND_ROWS):  # in place, as L may fill the memory
        band[:] = band @ axes
    return replace(programme, features=FeatureSpace(L, L), targets=targets)


def _interior_point(factored: Programme, gap: float) -> np.ndarray:
    return by_working_set(factored, factored.features.coordinates, _EFFECTIVE_RANK, gap)
