"""A certified path, as it is kept."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm.qp.bounds import CERTIFIED
from cvxsvm.qp.doubt import SLIGHT
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.protocol import Number
from cvxsvm.reference.path import checks
from cvxsvm.reference.path.pieces import RESOLUTION
from cvxsvm.reference.path.walk import Stuck, Walk


@dataclass(frozen=True, eq=False, kw_only=True)
class Route:
    """The knots of a path in floats. Few shares change at each, and only those are kept.

    Attributes:
        scales: Those of its knots, rising. The last is ∞ if w has stopped changing.
        bends: The scales at which w bends.
        error: The worst of the gaps, breaches and blurs that ``checks`` found.
        faint: Whether w bends anywhere by so little that rounding may be the cause.
        rows: The rows whose share changes at each knot, one knot after another.
        values: Their new shares.
        counts: How many of those changes have been made by each knot.
    """

    scales: np.ndarray
    bends: np.ndarray
    error: float
    faint: bool
    rows: np.ndarray
    values: np.ndarray
    counts: np.ndarray

    @property
    def reach(self) -> float:
        return float(self.scales[-1])

    def shares(self, scale: float) -> np.ndarray:
        """β/τ at a scale that the route reaches. Between two knots it is straight in 1/τ."""
        k = int(np.searchsorted(self.scales, scale))
        after = self._at_knot(k)
        if k == 0 or scale == self.scales[k]:
            return after
        start, here, end = 1 / self.scales[k - 1], 1 / scale, 1 / self.scales[k]
        return after + (self._at_knot(k - 1) - after) * ((here - end) / (start - end or 1))

    def _at_knot(self, k: int) -> np.ndarray:
        shares = np.empty(self.counts[0])
        shares[self.rows[: self.counts[k]]] = self.values[: self.counts[k]]  # the last one stands
        return shares


def follow(
    unit: Programme, guess: np.ndarray, limit: float, read: Callable[[float], Any] = float
) -> Route | None:
    """The path up to the limit, or up to its first piece that cannot be certified, if it has any.

    Args:
        unit: The programme at τ = 1. Its bounds are finite, and its targets are all of one size.
        guess: At the shares up to ``first_scale``.
        limit: A scale, or ∞.
        read: From a float to the space's numbers.
    """
    scales, bends, rows, values = [], [], [], []
    shares, before, worst, faint = np.full(len(unit), np.nan), None, 0.0, False

    def record(scale: Number, new: np.ndarray) -> None:
        changed = np.flatnonzero(new.astype(float) != shares)
        shares[changed] = new[changed]
        scales.append(float(scale))
        rows.append(changed.astype(np.int32))
        values.append(shares[changed])

    with contextlib.suppress(Stuck, OverflowError):  # a fraction can pass every float
        for piece in Walk(unit, read).pieces(guess, limit):
            knots = [piece.end] if scales else [piece.start, piece.end]
            gaps, blur = [checks.gap(unit, knot) for knot in knots], checks.blur(piece.end)
            error = np.max([*gaps, blur, checks.breach(unit, piece)])  # which keeps a NaN
            if not error <= CERTIFIED:
                break
            worst = max(worst, float(error))
            for knot in knots:
                record(knot.scale, knot.shares)
            if piece.length == math.inf:
                record(math.inf, piece.heading.beta)
            if piece.length > max(RESOLUTION, blur):  # rounding can part the rows of a tie
                bend = checks.bend(piece.start, before, piece.heading) if before else 0
                before, faint = piece.heading, faint or RESOLUTION < bend <= checks.FAINT
                if bend > (SLIGHT if unit.space.precision else RESOLUTION):
                    bends.append(min(float(piece.start.scale), limit))
    if not scales:
        return None
    return Route(
        scales=np.array(scales),
        bends=np.array(bends),
        error=worst,
        faint=faint,
        rows=np.concatenate(rows),
        values=np.concatenate(values),
        counts=np.cumsum([len(some) for some in rows]),
    )
