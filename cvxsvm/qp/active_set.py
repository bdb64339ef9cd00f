"""The polish: a primal active-set method for the programme, in floats or in fractions.

β stays feasible. Each pivot solves the KKT system on the basis, with every other β fixed. If a β
meets a bound on the way to that solution, its row leaves the basis. Otherwise the row with the
largest KKT violation enters, and when there is none, β is optimal. See docs/method.md.
"""

from dataclasses import dataclass

import numpy as np

from cvxsvm._base import progress
from cvxsvm.qp.basis import Basis
from cvxsvm.qp.programme import Programme

# Up to this many free rows are pivoted to a vertex, for a sparser β. Each costs a pivot.
_MAX_CROSSOVER_ROWS = 200
# A β this near to a bound, relatively, may be on it but for roundoff.
_SNAP_DISTANCE = 1e-10
# A residual is a KKT violation once it is this many times its estimated roundoff.
_MIN_VIOLATION = 4


@dataclass(frozen=True, eq=False)
class Vertex:
    """An optimal β and its w, which iterative refinement makes more accurate than Σβφ.

    If there is no basis, β is a warm start that was never polished, and may not be optimal.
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
    # A β very near a bound may belong on it. Put it there, and let the residuals decide.
    moved = snapped(programme, vertex.beta)
    if np.array_equal(moved, vertex.beta):
        return vertex
    return _pivot(programme, moved, max_pivots) or vertex


def snapped(programme: Programme, beta: np.ndarray) -> np.ndarray:
    """β, with each entry that is very near a bound put on it."""
    free, moved = np.flatnonzero(programme.is_free(beta)), beta.copy()
    size = np.minimum(programme.upper[free] - programme.lower[free], np.abs(beta).max())
    for bound in (bounds[free] for bounds in programme.finite_bounds):
        near = np.abs(beta[free] - bound) < _SNAP_DISTANCE * np.where(
            bound == 0, size, np.abs(bound)
        )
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
        solved, point = basis.solve_kkt(beta)
        rows = basis.movable
        leaving = _ratio_test(programme, beta, rows, solved[rows] - beta[rows], whole=True)
        if leaving is not None:
            basis = basis.without(leaving)
            continue
        entering, step = _entering(basis, beta, point, entries)
        if entering is None and basis.is_updated:  # confirm it without the updates' roundoff
            basis = Basis(programme, basis.rows)
            continue
        if entering is None:
            return Vertex(beta, point, basis, pivots)
        entries[entering] += 1
        if larger := basis.with_row(entering):
            basis = larger
            continue
        # The row depends on the basis, so there is a ray along which β moves and w does not.
        ray, rows = basis.ray(entering, step), np.append(basis.rows, entering)
        leaving = _ratio_test(programme, beta, rows, ray[rows], whole=False)
        if leaving is None:
            raise Unbounded(ray)
        if leaving != entering:
            basis = basis.exchanged(leaving, entering)
    return None


def _is_at_zero(programme: Programme, beta: np.ndarray) -> bool:
    """Whether t = 0 and w = 0, which is optimal, with too many free rows to pivot to a vertex."""
    if np.any(programme.targets != 0):
        return False
    return programme.is_free(beta).sum() > _MAX_CROSSOVER_ROWS and programme.space.vanishes(beta)


def _entering(
    basis: Basis, beta: np.ndarray, point: np.ndarray, entries: np.ndarray
) -> tuple[int | None, int]:
    """The row to bring into the basis, and whether its β should rise (+1) or fall (−1)."""
    programme, residuals = basis.programme, basis.residuals(basis.space.scores(point))
    can_rise, can_fall = beta != programme.upper, beta != programme.lower
    rows = np.flatnonzero((residuals > 0) & can_rise | (residuals < 0) & can_fall)
    if programme.space.precision and rows.size:
        # Against cycling on roundoff, a row's threshold doubles each time that it enters.
        roundoff = _residual_roundoff(basis, beta, point, rows)
        rows = rows[np.abs(residuals[rows]) > _MIN_VIOLATION * roundoff * 2.0 ** entries[rows]]
    if rows.size:
        worst = int(rows[np.argmax(np.abs(residuals[rows]))])
        return worst, 1 if residuals[worst] > 0 else -1
    # β is optimal. Crossover: push each free row outside the basis towards its bound nearest zero.
    superbasic = can_rise & can_fall & (entries == 0)
    superbasic[basis.rows] = False
    if (
        not 0 < np.count_nonzero(superbasic) <= _MAX_CROSSOVER_ROWS
        or len(basis.rows) > _MAX_CROSSOVER_ROWS
    ):
        return None, 0
    first = int(superbasic.argmax())
    return first, -int(programme.signs[first])


def _residual_roundoff(
    basis: Basis, beta: np.ndarray, point: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """The roundoff in the rows' scores, in the basis's, and in the terms of Σβφ that cancel."""
    space = basis.space
    terms = beta**2 @ space.squared_lengths / (np.abs(beta).max() or 1)
    terms = min(terms, np.abs(basis.programme.targets).max() or terms)
    own, of_basis = space.score_roundoff(point, rows), space.score_roundoff(point, basis.rows)
    return (space.precision + space.tolerance) * terms + own + of_basis.max(initial=0)


def _ratio_test(
    programme: Programme, beta: np.ndarray, rows: np.ndarray, direction: np.ndarray, *, whole: bool
) -> int | None:
    """Move β in place until a row meets a bound, and return that row. ``whole`` stops at step 1."""
    falls = direction < 0
    blocks = falls & programme.has_lower[rows] | (direction > 0) & programme.has_upper[rows]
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
