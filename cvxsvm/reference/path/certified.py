"""A certified path, as it is kept."""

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
    RESOLUTION,
    ROUNDINGS,
    Direction,
    Homotopy,
    Knot,
    Piece,
    Stuck,
)

# A rounding ε in the residuals can move w by √ε, so a bend this small may be false.
_AMBIGUOUS_BEND = 1e-5


@dataclass(frozen=True, eq=False, kw_only=True)
class DualPath:
    """The knots of a path in floats. Few entries change at each, and only those are kept.

    Attributes:
        Cs: Those of its knots, rising. The last is ∞ if w has stopped changing.
        breakpoints: The Cs at which w bends.
        error: The worst of the gaps, breaches and blurs that ``checks`` found.
        ambiguous: Whether w bends anywhere by so little that rounding may be the cause.
        rows: The rows whose share changes at each knot, one knot after another.
        values: Their new beta_over_C.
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
        beta_over_C = np.empty(self.counts[0])
        beta_over_C[self.rows[: self.counts[k]]] = self.values[
            : self.counts[k]
        ]  # the last one stands
        return beta_over_C


def follow(
    unit: Programme, guess: np.ndarray, limit: float, read: Callable[[float], Any] = float
) -> DualPath | None:
    """The path up to the limit, or up to its first piece that cannot be certified, if it has any.

    Args:
        unit: The programme at C = 1. Its bounds are finite, and its targets are all of one size.
        guess: At the beta_over_C up to ``first_C``.
        limit: A C, or ∞.
        read: From a float to the space's numbers.
    """
    Cs, breakpoints, rows, values = [], [], [], []
    beta_over_C, before, worst, ambiguous = np.full(len(unit), np.nan), None, 0.0, False

    def record(C: Number, new: np.ndarray) -> None:
        changed = np.flatnonzero(new.astype(float) != beta_over_C)
        beta_over_C[changed] = new[changed]
        Cs.append(float(C))
        rows.append(changed.astype(np.int32))
        values.append(beta_over_C[changed])

    with contextlib.suppress(Stuck, OverflowError):  # a fraction can pass every float
        for piece in Homotopy(unit, read).pieces(guess, limit):
            knots = [piece.end] if Cs else [piece.start, piece.end]
            gaps, roundoff = [_gap(unit, knot) for knot in knots], _relative_roundoff(piece.end)
            error = np.max([*gaps, roundoff, _kkt_violation(unit, piece)])  # which keeps a NaN
            if not error <= CERTIFIED:
                break
            worst = max(worst, float(error))
            for knot in knots:
                record(knot.C, knot.beta_over_C)
            if piece.length == math.inf:
                record(math.inf, piece.direction.beta)
            if piece.length > max(RESOLUTION, roundoff):  # rounding can part the rows of a tie
                bend = _bend(piece.start, before, piece.direction) if before else 0
                before, ambiguous = (
                    piece.direction,
                    ambiguous or RESOLUTION < bend <= _AMBIGUOUS_BEND,
                )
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
    upper = upper_bound(
        programme,
        midpoints(programme.best_biases(knot.scores)),
        scores=knot.scores,
        squared_norm=knot.squared_norm,
        beta=knot.beta,
        roundoff=knot.score_roundoff,
        lower=lower,
    )
    return relative_gap(*enclosure(float(lower), float(upper.bound)))


def _kkt_violation(unit: Programme, piece: Piece) -> float:
    """The worst residual, at either end of a piece, that a row's place inside it rules out.

    Residuals are straight along the piece, so none is worse between the ends (theorem 19). They
    are computed afresh, and not taken as the walk carried them.
    """
    start, end, relative = piece.start, piece.end, piece.direction.basis.relative
    can_rise = (start.beta_over_C != unit.upper) | (end.beta_over_C != unit.upper)
    can_fall = (start.beta_over_C != unit.lower) | (end.beta_over_C != unit.lower)
    scores = np.array([relative(start.scores), relative(end.scores)])
    residuals = (relative(unit.targets) - scores).astype(float)
    return float(np.maximum(residuals * can_rise, -residuals * can_fall).max())


def _relative_roundoff(knot: Knot) -> float:
    """The rounding in Σβφ as a share of w, or in the scores if that is less, as it is at w = 0."""
    if not knot.space.precision:
        return 0.0
    in_point = np.sqrt(np.divide(knot.space.norm_roundoff(knot.beta), knot.squared_norm))
    return float(np.fmin(in_point, score_error(knot.total_roundoff, knot.scores)))


def _bend(knot: Knot, before: Direction, after: Direction) -> float:
    """The change in C·dw/dC at a knot, as a share of w or of a score. It is 0 if it is rounding.

    Each of the two shows what the other can hide. A Gram matrix keeps half the digits of a norm,
    and a small feature adds little to a score.
    """
    space, change = knot.space, after.scores - before.scores
    change[np.abs(change) <= ROUNDINGS * (before.total_roundoff + after.total_roundoff)] *= 0
    in_scores = score_error((knot.C * change).astype(float), knot.scores.astype(float))
    if in_scores > _AMBIGUOUS_BEND or not knot.squared_norm:
        return in_scores
    squared = space.squared_norm(after.point - before.point)
    if squared <= ROUNDINGS**2 * (
        space.norm_roundoff(before.beta) + space.norm_roundoff(after.beta)
    ):
        return in_scores
    return max(in_scores, float(knot.C * squared / knot.squared_norm * knot.C) ** 0.5)
