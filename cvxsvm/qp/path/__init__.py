"""The optimum of a programme at every scale τ > 0 of its bounds and totals. See docs/path.md."""

import contextlib
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm import process, progress
from cvxsvm.qp.bounds import CERTIFIED
from cvxsvm.qp.path import checks
from cvxsvm.qp.path.pieces import Heading, Knot, Stuck, Walk
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.starts import pivot_allowance
from cvxsvm.spaces.protocol import Number

# Real paths take up to about ten pieces a row. This many times the allowance means a cycle.
_ALLOWANCES = 5
# The walk goes this far past its limit, to see whether w bends right at it.
_OVERSHOOT = 1e-6


@dataclass(frozen=True, eq=False, kw_only=True)
class Route:
    """A certified path, in floats.

    Attributes:
        scales: Those of its knots, rising. The last is ∞ if w has stopped changing.
        bends: The scales at which w bends.
        error: The worst of the gaps, breaches and blurs that ``checks`` found.
        rows: The rows whose share changes at each knot, one knot after another.
        values: Their new shares.
        counts: How many of those changes have been made by each knot.
    """

    scales: np.ndarray
    bends: np.ndarray
    error: float
    rows: np.ndarray
    values: np.ndarray
    counts: np.ndarray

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


def first_scale(unit: Programme) -> Number:
    """A scale at which no score passes a quarter of the targets' size.

    If they are all of that size, no residual changes sign before it, and β/τ is constant.
    """
    reach = (unit.upper - unit.lower).sum() * unit.space.squared_lengths.max()
    return np.abs(unit.targets).max() / (4 * reach or 1)


def follow(
    unit: Programme, guess: np.ndarray, limit: float, read: Callable[[float], Any] = float
) -> Route | None:
    """The path as far as the limit, or as far as it can be certified, if that is any way at all.

    Args:
        unit: The programme at τ = 1. Its bounds are finite, and its targets are all of one size.
        guess: At the shares up to ``first_scale``.
        limit: A scale, or ∞.
        read: From a float to the space's numbers.
    """
    scales, bends, changes, errors = [], [], [], [0.0]
    shares, straight = np.full(len(unit), np.nan), None

    def record(scale: Number, new: np.ndarray) -> None:
        rows = np.flatnonzero((new := new.astype(float)) != shares)
        scales.append(float(scale))
        changes.append((rows.astype(np.int32), new[rows]))
        shares[:] = new

    with process.one_blas_thread(), np.errstate(all="ignore"), contextlib.suppress(Stuck):
        for start, heading, end, length in _pieces(unit, guess, limit, read):
            blur = checks.blur(end)
            error = np.max([checks.gap(unit, end), checks.breach(unit, heading, start, end), blur])
            if not error <= CERTIFIED:
                break
            errors.append(float(error))
            if straight is None:
                record(start.scale, start.shares)
                straight = heading
            record(end.scale, end.shares)
            # Rounding parts the rows of a tie by pieces of next to no length.
            if length > max(checks.RESOLUTION, blur) and checks.bends(start, straight, heading):
                bends.append(float(start.scale))
                straight = heading
            if length == math.inf:
                record(math.inf, heading.beta)
    if not scales:
        return None
    rows, values = zip(*changes, strict=True)
    return Route(
        scales=np.array(scales),
        bends=np.array(
            [min(bend, limit) for bend in bends if bend <= limit * (1 + checks.RESOLUTION)]
        ),
        error=max(errors),
        rows=np.concatenate(rows),
        values=np.concatenate(values),
        counts=np.cumsum([len(some) for some in rows]),
    )


def _pieces(
    unit: Programme, guess: np.ndarray, limit: float, read: Callable[[float], Any]
) -> Iterator[tuple[Knot, Heading, Knot, float]]:
    """Each piece's start, heading and end, and its whole length over the scale of its start.

    The end is where it is to be checked, if the piece is endless or passes the limit.
    """
    walk = Walk(unit)
    knot = walk.first(first_scale(unit), guess)
    likely = np.flatnonzero(unit.is_free(knot.shares))
    for _ in range(_ALLOWANCES * pivot_allowance(unit)):
        progress.step()
        heading = walk.heading(knot, likely)
        if last := walk.last(knot, heading):
            yield (
                knot,
                last,
                walk.along(knot, last, max(knot.scale, _telling_scale(unit))),
                math.inf,
            )
            return
        step, event = walk.next_event(knot, heading)
        length, left = float(step / knot.scale), limit * (1 + _OVERSHOOT) - float(knot.scale)
        if float(step) > left:
            yield knot, heading, walk.along(knot, heading, read(max(left, 0.0))), length
            return
        start, knot = knot, walk.along(knot, heading, step, event)
        yield start, heading, knot, length
        rows = heading.basis.rows
        likely = rows[rows != event] if event in rows else np.append(rows, event)


def _telling_scale(unit: Programme) -> Number:
    """A scale at which the scores would differ visibly, unless w is 0.

    Far from the origin, a Gram matrix can lose the differences of its rows, and w only seems still.
    """
    space, rows = unit.space, np.arange(len(unit))
    if space.coordinates is not None or not space.precision:
        return 0
    lengths, across = space.squared_lengths, space.inner(rows[:1], rows)[0]
    spread = np.abs(lengths - 2 * across + lengths[0]).max()
    return spread and np.abs(unit.targets).max() / ((unit.upper - unit.lower).sum() * spread)
