"""From one knot of the path to the next, in floats or in fractions. See docs/path.md.

At the scale τ, the programme's bounds and totals are τ times those of the *unit* programme. A row
is *tied* if its residual is zero. Any other row stays on its bound for a while, so its slope
δ = dβ/dτ is that unit bound. The tied rows take the slopes that make ‖Σδφ‖ least. That is a
programme too, and the active set solves it however many rows are tied.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cvxsvm.qp.active_set import Unbounded, Vertex, finish
from cvxsvm.qp.basis import Basis
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.starts import pivot_allowance
from cvxsvm.spaces.protocol import Number, Space

# A number within this many of its roundings of zero is taken to be zero.
ROUNDINGS = 64
# Slopes that are this near to the unit bounds, relatively, may be inside them but for rounding.
_NEARLY = 1e-6


class Stuck(Exception):
    """Rounding keeps the active set from finding the next piece."""


@dataclass(frozen=True, eq=False)
class Knot:
    """The optimum at one scale. Its ``shares`` are β/τ, so they keep to the unit bounds.

    The residuals are carried along the path, so that those of tied rows are exactly zero.
    """

    space: Space
    scale: Number
    shares: np.ndarray
    point: np.ndarray
    residuals: np.ndarray

    @cached_property
    def scores(self) -> np.ndarray:
        """Afresh, from the point."""
        return self.space.scores(self.point)


@dataclass(frozen=True, eq=False)
class Heading:
    """The slopes of β and of w along one piece, and the basis that stays tied."""

    basis: Basis
    beta: np.ndarray
    point: np.ndarray

    @cached_property
    def scores(self) -> np.ndarray:
        return self.basis.space.scores(self.point)

    @cached_property
    def residuals(self) -> np.ndarray:
        residuals = -self.basis.relative(self.scores)
        residuals[self.basis.rows] = 0
        return residuals


class Walk:
    """The steps along the path of one unit programme, all of whose bounds are finite."""

    def __init__(self, unit: Programme) -> None:
        self.unit, self.space = unit, unit.space
        self._flat = replace(unit, features=unit.space, ridge=None, targets=0 * unit.targets)

    def first(self, scale: Number, guess: np.ndarray) -> Knot:
        """The knot at this scale, from a guess at its shares."""
        programme = self.unit.widened(scale)
        vertex = _finished(programme, scale * guess)
        assert vertex.basis is not None
        shares = np.where(vertex.beta == programme.upper, self.unit.upper, vertex.beta / scale)
        shares = np.where(vertex.beta == programme.lower, self.unit.lower, shares)
        return self._knot(scale, shares, vertex.point, vertex.basis.residuals(vertex.point))

    def heading(self, knot: Knot, likely: np.ndarray) -> Heading:
        """The piece that leaves a knot. The ``likely`` basis is right unless two rows tie there."""
        unit, tied = self.unit, knot.residuals == 0
        can_rise, can_fall = tied & (knot.shares != unit.upper), tied & (knot.shares != unit.lower)
        basis = Basis(self._flat, likely)
        if len(basis.rows) == len(likely) and tied[basis.rows].all():
            heading = self._held(basis, knot.shares)
            rises, falls = (heading.beta > knot.shares), (heading.beta < knot.shares)
            rises, falls = rises | (heading.residuals > 0), falls | (heading.residuals < 0)
            wrong = rises & ~can_rise | falls & ~can_fall
            moving = np.zeros(len(tied), dtype=bool)
            moving[basis.rows] = True
            if not np.where(moving, wrong, rises & can_rise | falls & can_fall).any():
                return heading
        return self._through_ties(knot, can_rise, can_fall)

    def last(self, knot: Knot, heading: Heading) -> Heading | None:
        """Slopes within the unit bounds that leave w as it is, if there are such near these.

        No row then meets a bound and no residual moves, so the piece never ends.
        """
        unit, slopes = self.unit, heading.beta
        inside = unit.clipped(slopes)
        beyond = float(np.abs(slopes - inside).max())
        if beyond > (self.space.precision and _NEARLY * np.abs(slopes).max()):
            return None
        if beyond and self.space.vanishes(slopes):
            tied = knot.residuals == 0
            lower, upper = (np.where(tied, end, knot.shares) for end in (unit.lower, unit.upper))
            vertex = _finished(replace(self._flat, lower=lower, upper=upper), inside)
            heading = Heading(heading.basis, vertex.beta, vertex.point)
        if not self.space.vanishes(heading.beta):
            return None
        # That allows a kernel far more rounding than it is known to have.
        noise = ROUNDINGS * slope_noise(self.space, heading.beta, heading.point)
        return heading if np.all(np.abs(heading.scores) <= noise + noise[heading.basis.rows].max(initial=0)) else None

    def next_event(self, knot: Knot, heading: Heading) -> tuple[Number, int]:
        """How far the scale can rise before a row meets a bound or is tied, and that row."""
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

    def along(self, knot: Knot, heading: Heading, step: Number, event: int | None = None) -> Knot:
        """The knot that is a step further. The row of its ``event`` arrives exactly."""
        unit, scale = self.unit, knot.scale + step
        rows, shares = np.flatnonzero(heading.beta != knot.shares), knot.shares.copy()
        before, change = knot.scale / scale * shares[rows], step / scale * heading.beta[rows]
        shares[rows] = unit.clipped(before + change, rows)
        residuals = knot.residuals + step * heading.residuals
        if self.space.precision:
            width = unit.upper[rows] - unit.lower[rows]
            size = np.abs(before) + np.minimum(np.abs(change).max(initial=0), width)
            for bound in (unit.lower[rows], unit.upper[rows]):
                near = np.abs(shares[rows] - bound) <= ROUNDINGS * self.space.precision * size
                shares[rows[near]] = bound[near]
        if event is not None and event in heading.basis.rows:
            shares[event] = unit.clipped(heading.beta)[event]
        elif event is not None:
            residuals[event] = 0
        return self._knot(scale, shares, knot.point + step * heading.point, residuals)

    def _knot(
        self, scale: Number, shares: np.ndarray, point: np.ndarray, residuals: np.ndarray
    ) -> Knot:
        """With every residual zeroed that is only rounding, or that the row's share rules out."""
        can_rise, can_fall = shares != self.unit.upper, shares != self.unit.lower
        tied = (residuals > 0) & can_rise | (residuals < 0) & can_fall | (residuals == 0)
        if self.space.precision:
            noise = self.space.score_noise(point)
            tied |= np.abs(residuals) <= ROUNDINGS * (noise + noise[tied].max(initial=0))
        return Knot(self.space, scale, shares, point, np.where(tied, 0 * residuals, residuals))

    def _held(self, basis: Basis, slopes: np.ndarray) -> Heading:
        """The basis takes the slopes that keep it tied, and the other rows keep theirs."""
        slopes = slopes.copy()
        slopes[basis.rows] *= 0  # so that the last slopes of a hard margin are exactly zero
        return Heading(basis, *basis.settle(slopes))

    def _through_ties(self, knot: Knot, can_rise: np.ndarray, can_fall: np.ndarray) -> Heading:
        unit, shares, free = self.unit, knot.shares, can_rise & can_fall
        # A free row may take any slope. One that depends on others need not, so it keeps to its
        # unit bounds, and then no ray is open both ways.
        spare = free.copy()
        spare[Basis(self._flat, np.flatnonzero(free)).rows] = False
        lower = np.where(spare, unit.lower, np.where(can_fall, -math.inf, shares))
        upper = np.where(spare, unit.upper, np.where(can_rise, math.inf, shares))
        # A nudge keeps a row on its bound when only rounding would lift it.
        nudge = ROUNDINGS * slope_noise(self.space, shares, knot.point / knot.scale).max()
        targets = self._flat.targets + (nudge and nudge * (can_fall.astype(int) - can_rise))
        vertex = _finished(replace(self._flat, targets=targets, lower=lower, upper=upper), shares)
        assert vertex.basis is not None
        rows, tied = vertex.basis.rows.copy(), can_rise | can_fall
        for group in np.flatnonzero(~tied[vertex.basis.anchors]):
            # No free row pins this bias, so it follows an end of its interval.
            ends = np.flatnonzero(tied & unit.members[group])
            rows[group] = ends[np.abs(vertex.basis.residuals(vertex.point)[ends]).argmin()]
        return self._held(Basis(self._flat, rows), vertex.beta)


def slope_noise(space: Space, beta: np.ndarray, point: np.ndarray) -> np.ndarray:
    """The rounding in each score of a point, with that of the terms that cancel in Σβφ."""
    cancelled = space.precision and space.score_noise(space.point_noise(beta)) / space.precision
    return space.score_noise(point) + cancelled


def _finished(programme: Programme, guess: np.ndarray) -> Vertex:
    try:
        vertex = finish(programme, guess, pivot_allowance(programme))
    except Unbounded:
        vertex = None
    if vertex is None:
        raise Stuck
    return vertex
