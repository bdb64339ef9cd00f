"""The polish: a pivoting active-set method, in floats or in fractions. See docs/method.md.

β stays feasible throughout. The basis is held at a zero residual while every other β stands still.
If that would push a β past a bound, its row leaves. Otherwise the row whose residual most wants
it to move enters, and when there is none, β is optimal.
"""

from dataclasses import dataclass

import numpy as np

from cvxsvm._base import progress
from cvxsvm.qp.basis import Basis
from cvxsvm.qp.programme import Programme

# Free rows outside the basis are sent to a bound, for a sparser β, when there are this few.
# Each costs a factorisation, so the basis must be as small.
_FEW = 200
# A β this near to a bound, relatively, may be on it but for rounding.
_HAIR = 1e-10
# A residual counts once it is this many times its estimated rounding error.
_SIGNIFICANT = 4


@dataclass(frozen=True, eq=False)
class Vertex:
    """An optimal β and its w. Σβφ loses digits, so the point is also refined on the basis.

    One with no basis is a β that was never pivoted, and has only its gap to vouch for it.
    """

    beta: np.ndarray
    point: np.ndarray
    basis: Basis | None
    pivots: int


class Unbounded(Exception):
    """The objective grows without limit along ``ray``."""

    def __init__(self, ray: np.ndarray) -> None:
        self.ray = ray


def polish(programme: Programme, guess: np.ndarray, max_pivots: int) -> Vertex | None:
    """The optimum, from any guess at β, or None if the pivots run out."""
    vertex = _pivot(programme, guess, max_pivots)
    if vertex is None or not programme.space.precision:
        return vertex
    # A β a hair from a bound may belong on it. Put it there, and let the residuals decide.
    moved = snapped(programme, vertex.beta)
    if np.array_equal(moved, vertex.beta):
        return vertex
    return _pivot(programme, moved, max_pivots) or vertex


def snapped(programme: Programme, beta: np.ndarray) -> np.ndarray:
    """β, with each entry that is a hair from a bound put on it."""
    free, moved = np.flatnonzero(programme.is_free(beta)), beta.copy()
    size = np.minimum(programme.upper[free] - programme.lower[free], np.abs(beta).max())
    for bound in (bounds[free] for bounds in programme.finite_bounds):
        near = np.abs(beta[free] - bound) < _HAIR * np.where(bound == 0, size, np.abs(bound))
        moved[free[near]] = bound[near]
    return moved


def _pivot(programme: Programme, guess: np.ndarray, max_pivots: int) -> Vertex | None:
    beta = programme.feasible(guess)
    basis = Basis(programme, np.flatnonzero(programme.is_free(beta)))
    entries = np.zeros(len(beta), dtype=int)
    for pivots in range(max_pivots):
        progress.step()
        if programme.is_cone and programme.targets @ beta > 0 and programme.space.vanishes(beta):
            raise Unbounded(beta)
        if _is_at_zero(programme, beta):
            return Vertex(beta, programme.space.combine(beta), basis, pivots)
        settled, point = basis.solve_kkt(beta)
        rows = basis.movable
        leaving = _move(programme, beta, rows, settled[rows] - beta[rows], whole=True)
        if leaving is not None:
            basis = Basis(programme, basis.rows[basis.rows != leaving])
            continue
        entering, step = _entering(basis, beta, point, entries)
        if entering is None:
            return Vertex(beta, point, basis, pivots)
        entries[entering] += 1
        rows = np.append(basis.rows, entering)
        larger = Basis(programme, rows)
        if len(larger.rows) == len(rows):
            basis = larger
            continue
        # The row depends on the basis, so its β can trade with theirs and leave w unchanged.
        ray = basis.ray(entering, step)
        leaving = _move(programme, beta, rows, ray[rows], whole=False)
        if leaving is None:
            raise Unbounded(ray)
        if leaving != entering:
            basis = Basis(programme, rows[rows != leaving])
    return None


def _is_at_zero(programme: Programme, beta: np.ndarray) -> bool:
    """With no targets nothing beats w = 0, and pivots on many free rows would chase rounding."""
    crowded = not np.any(programme.targets != 0) and programme.is_free(beta).sum() > _FEW
    return crowded and programme.space.vanishes(beta)


def _entering(
    basis: Basis, beta: np.ndarray, point: np.ndarray, entries: np.ndarray
) -> tuple[int | None, int]:
    """The row to bring into the basis, and whether its β should rise (+1) or fall (−1)."""
    programme, residuals = basis.programme, basis.residuals(point)
    can_rise, can_fall = beta != programme.upper, beta != programme.lower
    rows = np.flatnonzero((residuals > 0) & can_rise | (residuals < 0) & can_fall)
    if programme.space.precision and rows.size:
        # A row that keeps coming back is chasing rounding errors, so it must do more each time.
        needed = _SIGNIFICANT * _residual_roundoff(basis, beta, point, rows) * 2.0 ** entries[rows]
        rows = rows[np.abs(residuals[rows]) > needed]
    if rows.size:
        worst = int(rows[np.argmax(np.abs(residuals[rows]))])
        return worst, 1 if residuals[worst] > 0 else -1
    loose = can_rise & can_fall & (entries == 0)
    loose[basis.rows] = False
    if not 0 < np.count_nonzero(loose) <= _FEW or len(basis.rows) > _FEW:
        return None, 0
    first = int(loose.argmax())
    return first, -1 if programme.rises[first] else 1


def _residual_roundoff(
    basis: Basis, beta: np.ndarray, point: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """Rounding in the rows' scores, in the basis's, and in the terms that cancelled to make w."""
    space = basis.space
    terms = beta**2 @ space.squared_lengths / (np.abs(beta).max() or 1)
    cancelled = (space.precision + space.resolution) * min(
        terms, np.abs(basis.programme.targets).max() or terms
    )
    own, of_basis = space.score_roundoff(point, rows), space.score_roundoff(point, basis.rows)
    return cancelled + own + of_basis.max(initial=0)


def _move(
    programme: Programme, beta: np.ndarray, rows: np.ndarray, direction: np.ndarray, *, whole: bool
) -> int | None:
    """Move β in place until a row meets a bound, and name it. With ``whole``, stop at one step."""
    falls = direction < 0
    blocks = falls & programme.floored[rows] | (direction > 0) & programme.capped[rows]
    bounds = np.where(falls, programme.lower[rows], programme.upper[rows])[blocks]
    steps = (bounds - beta[rows[blocks]]) / direction[blocks]
    if not steps.size or (whole and steps.min() >= 1):
        if whole:
            beta[rows] = programme.clipped(beta[rows] + direction, rows)
        return None
    first = np.argmin(steps)
    beta[rows] = programme.clipped(beta[rows] + steps[first] * direction, rows)
    beta[rows[blocks][first]] = bounds[first]
    return int(rows[blocks][first])
