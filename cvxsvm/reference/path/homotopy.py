"""The homotopy method, or parametric active set, that follows the path from knot to knot.

At C, the programme's bounds and totals are C times those of the *unit* programme. A row is *tied*
if its residual is zero. Any other stays on its bound for a while, so its slope δ = dβ/dC is that
unit bound. The tied rows take the slopes that minimise ‖Σδφ‖. That is a programme too, and the
active set solves it however many rows are tied.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from cvxsvm._base import progress
from cvxsvm.qp.active_set import Unbounded, polish
from cvxsvm.qp.basis import Basis
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.gram import Implicit, squared_spread
from cvxsvm.qp.spaces.protocol import Number, Space
from cvxsvm.qp.warm_starts.plans import pivot_allowance

# Real paths take about three pieces a row. This many means that roundoff has made a cycle.
_MAX_PIECES_PER_ROW = 100
# Slopes that are this near to the unit bounds, relatively, may be inside them but for roundoff.
_SLOPE_TOLERANCE = 1e-6
# A number within this many of its roundings of zero is taken to be zero.
MAX_ROUNDINGS = 64
# A relative change, in C or in the slope of w, that rounding the data could make.
RESOLUTION = 1e-9


@dataclass(frozen=True, eq=False)
class Combination:
    """A β, and its point, which is carried along as the sum Σβφ would lose digits."""

    space: Space
    beta: np.ndarray
    point: np.ndarray

    @cached_property
    def scores(self) -> np.ndarray:
        return self.space.scores(self.point)

    @cached_property
    def squared_norm(self) -> Number:
        return self.space.squared_norm(self.point)

    @cached_property
    def score_roundoff(self) -> np.ndarray:
        return self.space.score_roundoff(self.point)

    @cached_property
    def point_roundoff(self) -> np.ndarray:
        return self.space.point_roundoff(self.beta)

    @cached_property
    def total_roundoff(self) -> np.ndarray:
        """The roundoff in each score, with that of the terms that cancel in the point."""
        if not self.point_roundoff.any():
            return self.score_roundoff
        terms = self.point_roundoff / self.space.precision
        return self.score_roundoff + self.space.score_roundoff(terms)


@dataclass(frozen=True, eq=False)
class Knot(Combination):
    """The optimum at one C.

    Attributes:
        per_C: β/C, which keeps to the unit bounds.
        residuals: As carried along the path, so that those of *tied* rows are exactly zero.
    """

    C: Number
    per_C: np.ndarray
    residuals: np.ndarray


@dataclass(frozen=True, eq=False)
class Direction(Combination):
    """The slopes of β, of w and of the residuals along a piece, and the basis that stays tied."""

    basis: Basis

    @cached_property
    def residuals(self) -> np.ndarray:
        return self.basis.residuals(self.scores)  # its programme has no targets


@dataclass(frozen=True, eq=False)
class Piece:
    """An interval of C along which β, w and the biases are straight.

    Attributes:
        end: Its last knot. If it is endless or passes the limit, one on the way.
        length: That of the whole interval, relative to the C at its start.
    """

    start: Knot
    direction: Direction
    end: Knot
    length: float


class Stuck(Exception):
    """Roundoff keeps the next piece from being found."""


def first_C(unit: Programme) -> Number:
    """A C at which no score passes a quarter of the targets' size.

    If they are all of that size, no row's residual changes sign before it, so β/C is constant.
    """
    reach = (unit.upper - unit.lower).sum() * unit.space.squared_lengths.max()
    return np.abs(unit.targets).max() / (4 * reach or 1)


class Homotopy:
    """The path of one unit programme. ``read`` converts a float to the space's numbers."""

    def __init__(self, unit: Programme, read: Callable[[float], Any]) -> None:
        self.unit, self.space, self.read = unit, unit.space, read
        self._slopes = replace(unit, features=unit.space, ridge=None, targets=0 * unit.targets)

    def pieces(self, guess: np.ndarray, limit: float) -> Iterator[Piece]:
        """From ``first_C``, given a guess at β/C there, to the limit or the last piece.

        Raises:
            Stuck: If it gets to neither.
        """
        knot = self._first(guess)
        likely = np.flatnonzero(self.unit.is_free(knot.per_C))
        for _ in range(_MAX_PIECES_PER_ROW * len(self.unit)):
            progress.step()
            direction = self._by_one_solve(knot, likely) or self._by_active_set(knot)
            if last := self._final_direction(knot, direction):
                far = self._step(knot, last, max(knot.C, self._revealing_C()))
                yield Piece(knot, last, far, math.inf)
                return
            step, event = self._next_event(knot, direction)
            length = float(step / knot.C)
            left = limit * (1 + RESOLUTION) - float(knot.C)  # w may bend right at the limit
            if float(step) > left:
                end = self._step(knot, direction, self.read(max(left, 0.0)))
                yield Piece(knot, direction, end, length)
                return
            start, knot = knot, self._step(knot, direction, step, event)
            yield Piece(start, direction, knot, length)
            rows = direction.basis.rows
            likely = rows[rows != event] if event in rows else np.append(rows, event)
        raise Stuck

    def _first(self, guess: np.ndarray) -> Knot:
        C = first_C(self.unit)
        programme = self.unit.with_bounds_times(C)
        beta, point, basis = _polished(programme, C * guess)
        per_C = np.where(beta == programme.upper, self.unit.upper, beta / C)
        per_C = np.where(beta == programme.lower, self.unit.lower, per_C)
        return self._knot(C, per_C, point, basis.residuals(self.space.scores(point)))

    def _by_one_solve(self, knot: Knot, likely: np.ndarray) -> Direction | None:
        """The direction on the likely basis, if it is right. It is after a single event."""
        basis = Basis(self._slopes, likely)
        if len(basis.rows) != len(likely) or knot.residuals[basis.rows].any():
            return None
        direction, (can_rise, can_fall) = self._on_basis(basis, knot.per_C), self._room(knot)
        slopes = direction.beta
        leaves = (slopes > knot.per_C) & ~can_rise | (slopes < knot.per_C) & ~can_fall
        enters = (direction.residuals > 0) & can_rise | (direction.residuals < 0) & can_fall
        return None if (leaves | enters).any() else direction

    def _by_active_set(self, knot: Knot) -> Direction:
        """The direction that the active set finds."""
        unit, per_C, (can_rise, can_fall) = self.unit, knot.per_C, self._room(knot)
        # A free row may take any slope. But one that depends on other free rows keeps to its unit
        # bounds, or the optimal slopes would form a whole line.
        dependent = can_rise & can_fall
        dependent[Basis(self._slopes, np.flatnonzero(dependent)).rows] = False
        lower = np.where(dependent, unit.lower, np.where(can_fall, -math.inf, per_C))
        upper = np.where(dependent, unit.upper, np.where(can_rise, math.inf, per_C))
        # A small perturbation keeps a row on its bound when only roundoff would move it off.
        nudge = MAX_ROUNDINGS * knot.total_roundoff.max() / knot.C
        targets = self._slopes.targets + nudge * (can_fall.astype(int) - can_rise)
        slopes, point, basis = _polished(
            replace(self._slopes, targets=targets, lower=lower, upper=upper), per_C
        )
        rows, tied = basis.rows.copy(), can_rise | can_fall
        for group in np.flatnonzero(~tied[basis.anchors]):
            # No free row pins this bias, so it follows an end of its interval.
            ends = np.flatnonzero(tied & unit.members[group])
            rows[group] = ends[np.abs(basis.residuals(self.space.scores(point))[ends]).argmin()]
        return self._on_basis(Basis(self._slopes, rows), slopes)

    def _room(self, knot: Knot) -> tuple[np.ndarray, np.ndarray]:
        """Whether each row's β/C can rise, and whether it can fall."""
        tied = knot.residuals == 0
        return tied & (knot.per_C != self.unit.upper), tied & (knot.per_C != self.unit.lower)

    def _on_basis(self, basis: Basis, slopes: np.ndarray) -> Direction:
        """The basis takes the slopes that keep it tied, and the other rows keep theirs."""
        slopes = slopes.copy()
        slopes[basis.rows] *= 0  # so that the last slopes on separable data are exactly zero
        return Direction(self.space, *basis.solve_kkt(slopes, passes=2), basis)

    def _final_direction(self, knot: Knot, direction: Direction) -> Direction | None:
        """Slopes within the unit bounds that leave w as it is, if there are such near these.

        No row then meets a bound and no residual moves, so the piece never ends.
        """
        unit, inside = self.unit, self.unit.clipped(direction.beta)
        beyond = np.abs(direction.beta - inside).max()
        if beyond > (self.space.precision and _SLOPE_TOLERANCE * np.abs(inside).max()):
            return None
        if beyond and _leaves_w_fixed(direction):
            tied = knot.residuals == 0
            lower, upper = (np.where(tied, end, knot.per_C) for end in (unit.lower, unit.upper))
            slopes, point, _ = _polished(replace(self._slopes, lower=lower, upper=upper), inside)
            direction = Direction(self.space, slopes, point, direction.basis)
        return direction if _leaves_w_fixed(direction) else None

    def _revealing_C(self) -> Number:
        """A C at which the rows' scores would differ visibly, unless w is 0.

        Far from the origin a Gram matrix loses the differences of its rows, and w only seems fixed.
        """
        unit, space = self.unit, self.space
        if not isinstance(space, Implicit):
            return 0
        spread = squared_spread(space)
        return spread and np.abs(unit.targets).max() / ((unit.upper - unit.lower).sum() * spread)

    def _next_event(self, knot: Knot, direction: Direction) -> tuple[Number, int]:
        """How far C can rise before a row meets a bound or becomes tied, and that row."""
        rows = direction.basis.rows
        bounds = self.unit.clipped(direction.beta[rows], rows)  # β/C heads for this bound
        room, speed = knot.C * (bounds - knot.per_C[rows]), direction.beta[rows] - bounds
        leaving = (speed != 0) & (room != 0)
        joining = np.flatnonzero(knot.residuals * direction.residuals < 0)
        steps = np.append(
            room[leaving] / speed[leaving], -knot.residuals[joining] / direction.residuals[joining]
        )
        if not steps.size:
            raise Stuck
        first = steps.argmin()
        return steps[first], int(np.append(rows[leaving], joining)[first])

    def _step(
        self, knot: Knot, direction: Direction, step: Number, event: int | None = None
    ) -> Knot:
        """The knot a step further. The row ``event`` is put exactly on its bound or margin."""
        unit, C = self.unit, knot.C + step
        rows, per_C = np.flatnonzero(direction.beta != knot.per_C), knot.per_C.copy()
        before, change = knot.C / C * per_C[rows], step / C * direction.beta[rows]
        per_C[rows] = unit.clipped(before + change, rows)
        if self.space.precision:  # other rows may meet their bounds at the same C
            lower, upper = unit.lower[rows], unit.upper[rows]
            size = np.abs(before) + np.minimum(np.abs(change).max(initial=0), upper - lower)
            for bound in (lower, upper):
                near = np.abs(per_C[rows] - bound) <= MAX_ROUNDINGS * self.space.precision * size
                per_C[rows[near]] = bound[near]
        residuals = knot.residuals + step * direction.residuals
        if event is not None and knot.residuals[event]:
            residuals[event] *= 0
        elif event is not None:
            per_C[event] = min(max(direction.beta[event], unit.lower[event]), unit.upper[event])
        return self._knot(C, per_C, knot.point + step * direction.point, residuals)

    def _knot(self, C: Number, per_C: np.ndarray, point: np.ndarray, residuals: np.ndarray) -> Knot:
        """With each residual zeroed that is only roundoff, or that its β rules out."""
        knot = Knot(self.space, C * per_C, point, C, per_C, residuals)
        tied = (residuals >= 0) & (per_C != self.unit.upper)
        tied |= (residuals <= 0) & (per_C != self.unit.lower)
        if self.space.precision:
            roundoff = knot.score_roundoff
            tied |= np.abs(residuals) <= MAX_ROUNDINGS * (roundoff + roundoff[tied].max(initial=0))
        residuals[tied] *= 0
        return knot


def _leaves_w_fixed(slopes: Combination) -> bool:
    """Whether Σδφ = 0. ``vanishes`` alone allows a kernel more roundoff than it has."""
    level = MAX_ROUNDINGS * slopes.total_roundoff.max()
    return slopes.space.vanishes(slopes.beta) and np.abs(slopes.scores).max() <= level


def _polished(programme: Programme, guess: np.ndarray) -> tuple[np.ndarray, np.ndarray, Basis]:
    try:
        vertex = polish(programme, guess, pivot_allowance(programme))
    except Unbounded:  # by roundoff alone, as these programmes are bounded
        vertex = None
    if vertex is None or vertex.basis is None:
        raise Stuck
    return vertex.beta, vertex.point, vertex.basis
