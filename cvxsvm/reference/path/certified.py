"""The path as it is stored, and the checks that certify each of its pieces (theorem 19)."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm._base import pickles
from cvxsvm.qp.bounds import CERTIFIED, enclosure, lower_bound, relative_gap, upper_bound
from cvxsvm.qp.error_estimate import NEGLIGIBLE_ERROR, score_error
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.spaces.protocol import Number
from cvxsvm.reference.path.homotopy import (
    MAX_ROUNDINGS,
    RESOLUTION,
    Direction,
    Homotopy,
    Knot,
    Piece,
    Stuck,
)

# A roundoff ε in the residuals can move w by √ε, so a bend up to this size may be false.
_MAX_FALSE_BEND = 1e-5


@dataclass(frozen=True, eq=False, kw_only=True)
class DualPath:
    """β/C at each knot, in floats. Few entries change at a knot, and only those are stored.

    Attributes:
        Cs: The C of each knot, rising. The last is ∞ if w has stopped changing.
        breakpoints: The values of C at which w bends.
        error: The worst duality gap, KKT violation or relative roundoff on any piece.
        ambiguous: Whether w bends anywhere by so little that roundoff may be the cause.
        rows: The rows whose β/C changes at each knot, one knot after another.
        values: Their new β/C.
        counts: How many of those changes have been made by each knot.
    """

    Cs: np.ndarray
    breakpoints: np.ndarray
    error: float
    ambiguous: bool
    rows: np.ndarray
    values: np.ndarray
    counts: np.ndarray
    __setstate__ = pickles.set_state

    @property
    def max_C(self) -> float:
        return float(self.Cs[-1])

    def beta_over_C(self, C: float) -> np.ndarray:
        """β/C at a C that the path reaches. Between two knots it is straight in 1/C."""
        k = int(np.searchsorted(self.Cs, C))
        after = self._at_knot(k)
        if k == 0 or self.Cs[k] == C:
            return after
        start, here, end = 1 / self.Cs[k - 1], 1 / C, 1 / self.Cs[k]
        return after + (self._at_knot(k - 1) - after) * ((here - end) / (start - end or 1))

    def _at_knot(self, k: int) -> np.ndarray:
        per_C, count = np.empty(self.counts[0]), self.counts[k]
        per_C[self.rows[:count]] = self.values[:count]  # of repeated rows, the last is kept
        return per_C


def follow(
    unit: Programme, guess: np.ndarray, limit: float, read: Callable[[float], Any] = float
) -> DualPath | None:
    """The path up to the limit, or up to its first piece that cannot be certified, if it has any.

    Args:
        unit: The programme at C = 1. Its bounds are finite, and its targets are all of one size.
        guess: A guess at β/C up to ``first_C``.
        limit: The C to stop at, or ∞.
        read: From a float to the space's numbers.
    """
    Cs, breakpoints, rows, values = [], [], [], []
    per_C, before, worst, ambiguous = np.full(len(unit), np.nan), None, 0.0, False

    def record(C: Number, new: np.ndarray) -> None:
        changed = np.flatnonzero(new.astype(float) != per_C)
        per_C[changed] = new[changed]
        Cs.append(float(C))
        rows.append(changed.astype(np.int32))
        values.append(per_C[changed])

    with contextlib.suppress(Stuck, OverflowError):  # a fraction can be too large for a float
        for piece in Homotopy(unit, read).pieces(guess, limit):
            knots = [piece.end] if Cs else [piece.start, piece.end]
            gaps, roundoff = [_gap(unit, knot) for knot in knots], _relative_roundoff(piece.end)
            error = np.max([*gaps, roundoff, _kkt_violation(unit, piece)])  # which keeps a NaN
            if not error <= CERTIFIED:
                break
            worst = max(worst, float(error))
            for knot in knots:
                record(knot.C, knot.per_C)
            if piece.length == math.inf:
                record(math.inf, piece.direction.beta)
            if piece.length > max(RESOLUTION, roundoff):  # else it is a tie, split by roundoff
                bend = _bend(piece.start, before, piece.direction) if before else 0
                ambiguous |= RESOLUTION < bend <= _MAX_FALSE_BEND
                before = piece.direction
                if bend > (NEGLIGIBLE_ERROR if unit.space.precision else RESOLUTION):
                    breakpoints.append(min(float(piece.start.C), limit))
    if not Cs:
        return None
    return DualPath(
        Cs=np.array(Cs),
        breakpoints=np.array(breakpoints),
        error=worst,
        ambiguous=ambiguous,
        rows=np.concatenate(rows),
        values=np.concatenate(values),
        counts=np.cumsum([len(some) for some in rows]),
    )


def _gap(unit: Programme, knot: Knot) -> float:
    """The relative duality gap at a knot."""
    programme = unit.with_bounds_times(knot.C)
    lower = lower_bound(programme, knot.beta, knot.point_roundoff)
    biases, roundoff = midpoints(programme.best_biases(knot.scores)), knot.score_roundoff
    scores, norm = knot.scores, knot.squared_norm
    upper = upper_bound(programme, biases, scores, norm, knot.beta, roundoff, lower)
    return relative_gap(*enclosure(float(lower), float(upper.bound)))


def _kkt_violation(unit: Programme, piece: Piece) -> float:
    """The worst KKT violation at either end of a piece, for the kinds that rows have inside it.

    Residuals are straight along the piece, so none is worse between the ends (theorem 19). They
    are computed afresh, and not taken as the homotopy carried them.
    """
    start, end, relative = piece.start, piece.end, piece.direction.basis.relative
    can_rise = (start.per_C != unit.upper) | (end.per_C != unit.upper)
    can_fall = (start.per_C != unit.lower) | (end.per_C != unit.lower)
    scores = np.array([relative(start.scores), relative(end.scores)])
    residuals = (relative(unit.targets) - scores).astype(float)
    return float(np.maximum(residuals * can_rise, -residuals * can_fall).max())


def _relative_roundoff(knot: Knot) -> float:
    """The roundoff in Σβφ relative to w, or in the scores if that is less, as it is at w = 0."""
    if not knot.space.precision:
        return 0.0
    in_point = np.sqrt(np.divide(knot.space.norm_roundoff(knot.beta), knot.squared_norm))
    return float(np.fmin(in_point, score_error(knot.total_roundoff, knot.scores)))


def _bend(knot: Knot, before: Direction, after: Direction) -> float:
    """The change in C·dw/dC at a knot, relative to w or to a score, or 0 if it is roundoff.

    Both measures are needed: a norm from a Gram matrix has only half its digits, and a
    small feature adds little to a score.
    """
    space, change = knot.space, after.scores - before.scores
    change[np.abs(change) <= MAX_ROUNDINGS * (before.total_roundoff + after.total_roundoff)] *= 0
    in_scores = score_error((knot.C * change).astype(float), knot.scores.astype(float))
    if in_scores > _MAX_FALSE_BEND or not knot.squared_norm:
        return in_scores
    squared = space.squared_norm(after.point - before.point)
    roundoff = space.norm_roundoff(before.beta) + space.norm_roundoff(after.beta)
    if squared <= MAX_ROUNDINGS**2 * roundoff:
        return in_scores
    return max(in_scores, float(knot.C * squared / knot.squared_norm * knot.C) ** 0.5)
