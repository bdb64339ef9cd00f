"""From each knot of the path to the next. See docs/path.md.

A row that is not tied stays on its bound for a while, so its slope δ = dβ/dτ is that unit bound.
The tied rows take the slopes that make ‖Σδφ‖ least. That is a programme too, and the active set
solves it however many rows are tied.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from cvxsvm._base import progress
from cvxsvm.qp.active_set import Unbounded, finish
from cvxsvm.qp.basis import Basis
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.gram import squared_spread
from cvxsvm.qp.spaces.protocol import Number
from cvxsvm.qp.warm_starts import pivot_allowance
from cvxsvm.reference.path.pieces import RESOLUTION, ROUNDINGS, Combination, Heading, Knot, Piece

# Real paths take about three pieces a row. This many means that rounding has made a cycle.
_PIECES_FOR_A_ROW = 100
# Slopes that are this near to the unit bounds, relatively, may be inside them but for rounding.
_NEARLY = 1e-6


class Stuck(Exception):
    """Rounding keeps the next piece from being found."""


def first_scale(unit: Programme) -> Number:
    """A scale at which no score passes a quarter of the targets' size.

    If they are all of that size, no row's residual changes sign before it, so β/τ is constant.
    """
    reach = (unit.upper - unit.lower).sum() * unit.space.squared_lengths.max()
    return np.abs(unit.targets).max() / (4 * reach or 1)


class Walk:
    """The steps along the path of one unit programme. ``read`` takes a float to its numbers."""

    def __init__(self, unit: Programme, read: Callable[[float], Any]) -> None:
        self.unit, self.space, self.read = unit, unit.space, read
        self._flat = replace(unit, features=unit.space, ridge=None, targets=0 * unit.targets)

    def pieces(self, guess: np.ndarray, limit: float) -> Iterator[Piece]:
        """From ``first_scale``, given a guess at the shares there, to the limit or the last piece.

        Raises:
            Stuck: If it gets to neither.
        """
        knot = self._first(guess)
        likely = np.flatnonzero(self.unit.is_free(knot.shares))
        for _ in range(_PIECES_FOR_A_ROW * len(self.unit)):
            progress.step()
            heading = self._obvious(knot, likely) or self._through_ties(knot)
            if last := self._endless(knot, heading):
                far = self._along(knot, last, max(knot.scale, self._telling_scale()))
                yield Piece(knot, last, far, math.inf)
                return
            step, event = self._next_event(knot, heading)
            length = float(step / knot.scale)
            left = limit * (1 + RESOLUTION) - float(knot.scale)  # w may bend right at the limit
            if float(step) > left:
                end = self._along(knot, heading, self.read(max(left, 0.0)))
                yield Piece(knot, heading, end, length)
                return
            start, knot = knot, self._along(knot, heading, step, event)
            yield Piece(start, heading, knot, length)
            rows = heading.basis.rows
            likely = rows[rows != event] if event in rows else np.append(rows, event)
        raise Stuck

    def _first(self, guess: np.ndarray) -> Knot:
        scale = first_scale(self.unit)
        programme = self.unit.widened(scale)
        beta, point, basis = _finished(programme, scale * guess)
        shares = np.where(beta == programme.upper, self.unit.upper, beta / scale)
        shares = np.where(beta == programme.lower, self.unit.lower, shares)
        return self._knot(scale, shares, point, basis.residuals(point))

    def _obvious(self, knot: Knot, likely: np.ndarray) -> Heading | None:
        """The heading on the likely basis, if it is right. It is when one row alone has arrived."""
        basis = Basis(self._flat, likely)
        if len(basis.rows) != len(likely) or knot.residuals[basis.rows].any():
            return None
        heading, (can_rise, can_fall) = self._held(basis, knot.shares), self._room(knot)
        leaves = (heading.beta > knot.shares) & ~can_rise | (heading.beta < knot.shares) & ~can_fall
        enters = (heading.residuals > 0) & can_rise | (heading.residuals < 0) & can_fall
        return None if (leaves | enters).any() else heading

    def _through_ties(self, knot: Knot) -> Heading:
        """The heading that the active set finds."""
        unit, shares, (can_rise, can_fall) = self.unit, knot.shares, self._room(knot)
        # A free row may take any slope. One that depends on others need not, so it keeps to its
        # unit bounds, and then no ray is open both ways.
        spare = can_rise & can_fall
        spare[Basis(self._flat, np.flatnonzero(spare)).rows] = False
        lower = np.where(spare, unit.lower, np.where(can_fall, -math.inf, shares))
        upper = np.where(spare, unit.upper, np.where(can_rise, math.inf, shares))
        # A nudge keeps a row on its bound when only rounding would lift it.
        nudge = ROUNDINGS * knot.noise.max() / knot.scale
        targets = self._flat.targets + nudge * (can_fall.astype(int) - can_rise)
        slopes, point, basis = _finished(
            replace(self._flat, targets=targets, lower=lower, upper=upper), shares
        )
        rows, tied = basis.rows.copy(), can_rise | can_fall
        for group in np.flatnonzero(~tied[basis.anchors]):
            # No free row pins this bias, so it follows an end of its interval.
            ends = np.flatnonzero(tied & unit.members[group])
            rows[group] = ends[np.abs(basis.residuals(point)[ends]).argmin()]
        return self._held(Basis(self._flat, rows), slopes)

    def _room(self, knot: Knot) -> tuple[np.ndarray, np.ndarray]:
        """Whether each row's share can rise, and whether it can fall."""
        tied = knot.residuals == 0
        return tied & (knot.shares != self.unit.upper), tied & (knot.shares != self.unit.lower)

    def _held(self, basis: Basis, slopes: np.ndarray) -> Heading:
        """The basis takes the slopes that keep it tied, and the other rows keep theirs."""
        slopes = slopes.copy()
        slopes[basis.rows] *= 0  # so that the last slopes on separable data are exactly zero
        return Heading(self.space, *basis.settle(slopes, passes=2), basis)

    def _endless(self, knot: Knot, heading: Heading) -> Heading | None:
        """Slopes within the unit bounds that leave w as it is, if there are such near these.

        No row then meets a bound and no residual moves, so the piece never ends.
        """
        unit, inside = self.unit, self.unit.clipped(heading.beta)
        beyond = np.abs(heading.beta - inside).max()
        if beyond > (self.space.precision and _NEARLY * np.abs(inside).max()):
            return None
        if beyond and _is_still(heading):
            tied = knot.residuals == 0
            lower, upper = (np.where(tied, end, knot.shares) for end in (unit.lower, unit.upper))
            slopes, point, _ = _finished(replace(self._flat, lower=lower, upper=upper), inside)
            heading = Heading(self.space, slopes, point, heading.basis)
        return heading if _is_still(heading) else None

    def _telling_scale(self) -> Number:
        """A scale at which the rows' scores would differ visibly, unless w is 0.

        Far from the origin a Gram matrix loses the differences of its rows, and w only seems still.
        """
        unit, space = self.unit, self.space
        if space.coordinates is not None or not space.precision:
            return 0
        spread = squared_spread(space)
        return spread and np.abs(unit.targets).max() / ((unit.upper - unit.lower).sum() * spread)

    def _next_event(self, knot: Knot, heading: Heading) -> tuple[Number, int]:
        """How far the scale can rise before a row meets a bound or becomes tied, and that row."""
        rows = heading.basis.rows
        bounds = self.unit.clipped(heading.beta[rows], rows)  # the one that a slope outruns
        room, speed = knot.scale * (bounds - knot.shares[rows]), heading.beta[rows] - bounds
        leaving = (speed != 0) & (room != 0)
        joining = np.flatnonzero(knot.residuals * heading.residuals < 0)
        steps = np.append(
            room[leaving] / speed[leaving], -knot.residuals[joining] / heading.residuals[joining]
        )
        if not steps.size:
            raise Stuck
        first = steps.argmin()
        return steps[first], int(np.append(rows[leaving], joining)[first])

    def _along(self, knot: Knot, heading: Heading, step: Number, event: int | None = None) -> Knot:
        """The knot that is a step further. The row of its ``event`` arrives exactly."""
        unit, scale = self.unit, knot.scale + step
        rows, shares = np.flatnonzero(heading.beta != knot.shares), knot.shares.copy()
        before, change = knot.scale / scale * shares[rows], step / scale * heading.beta[rows]
        shares[rows] = unit.clipped(before + change, rows)
        if self.space.precision:  # others may arrive with it
            lower, upper = unit.lower[rows], unit.upper[rows]
            size = np.abs(before) + np.minimum(np.abs(change).max(initial=0), upper - lower)
            for bound in (lower, upper):
                near = np.abs(shares[rows] - bound) <= ROUNDINGS * self.space.precision * size
                shares[rows[near]] = bound[near]
        residuals = knot.residuals + step * heading.residuals
        if event is not None and knot.residuals[event]:
            residuals[event] *= 0
        elif event is not None:
            shares[event] = min(max(heading.beta[event], unit.lower[event]), unit.upper[event])
        return self._knot(scale, shares, knot.point + step * heading.point, residuals)

    def _knot(
        self, scale: Number, shares: np.ndarray, point: np.ndarray, residuals: np.ndarray
    ) -> Knot:
        """With each residual zeroed that is only rounding, or that the row's share rules out."""
        knot = Knot(self.space, scale * shares, point, scale, shares, residuals)
        tied = (residuals >= 0) & (shares != self.unit.upper)
        tied |= (residuals <= 0) & (shares != self.unit.lower)
        if self.space.precision:
            noise = knot.score_noise
            tied |= np.abs(residuals) <= ROUNDINGS * (noise + noise[tied].max(initial=0))
        residuals[tied] *= 0
        return knot


def _is_still(slopes: Combination) -> bool:
    """Whether Σδφ = 0. ``vanishes`` alone allows a kernel more rounding than it has."""
    level = ROUNDINGS * slopes.noise.max()
    return slopes.space.vanishes(slopes.beta) and np.abs(slopes.scores).max() <= level


def _finished(programme: Programme, guess: np.ndarray) -> tuple[np.ndarray, np.ndarray, Basis]:
    try:
        vertex = finish(programme, guess, pivot_allowance(programme))
    except Unbounded:  # which no programme here is
        vertex = None
    if vertex is None or vertex.basis is None:
        raise Stuck
    return vertex.beta, vertex.point, vertex.basis
