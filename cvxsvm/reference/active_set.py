"""The finish: a pivoting active-set method on the dual, in floats or in fractions.

α stays feasible throughout. The *basis* is a set of affinely independent rows that are held on the
margin while every other α stands still. If that would push an α out of its box, its row leaves.
Otherwise the row that most violates theorem 9 enters, and when there is none, α is optimal.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cvxsvm.reference.instance import Instance
from cvxsvm.reference.spaces import Space

# Free rows outside the basis are pushed to a bound, for a sparser α, when there are this few.
_FEW = 200


@dataclass(frozen=True, eq=False)
class Vertex:
    """An optimal α and its w.

    Σαyφ loses digits, so w comes from the margin conditions of the ``pins``: the rows of the basis
    whose α is clear of its bounds.
    """

    alpha: np.ndarray
    point: np.ndarray
    pins: np.ndarray
    pivots: int


class Unbounded(Exception):
    """The hard-margin dual grows without limit along ``ray``, so the classes' hulls meet."""

    def __init__(self, ray: np.ndarray) -> None:
        self.ray = ray


class Basis:
    """A largest affinely independent subset of some rows, factorised.

    With a bias, the first row is the anchor. Measuring from it eliminates b and Σβ = 0.
    """

    def __init__(self, instance: Instance, rows: np.ndarray) -> None:
        self.space: Space = instance.space
        self.anchor = int(rows[0]) if instance.bias else None
        rest = rows[1:] if instance.bias else rows
        self.others, self.solve = self.space.factor(rest, self.anchor)
        self.rows = np.append(rows[0], self.others) if instance.bias else self.others

    def shortfall(self, y: np.ndarray, point: np.ndarray) -> np.ndarray:
        """1 − yf for every row, with the b that puts the basis on the margin."""
        scores = self.space.scores(point)
        if self.anchor is None:
            shortfall = 1 - y * scores
        else:  # labels and scores apart, so that tiny scores keep their digits
            shortfall = y * ((y - y[self.anchor]) - (scores - scores[self.anchor]))
        shortfall[self.rows] = 0
        return shortfall

    def settle(
        self, beta: np.ndarray, targets: np.ndarray, passes: int = 3
    ) -> tuple[np.ndarray, np.ndarray]:
        """β changed on the basis so that its scores are the targets, and the point of that β."""
        beta, scores = self._balanced(beta.copy()), targets.copy()
        point = self.space.combine(beta)
        for _ in range(passes if self.space.precision else 1):  # iterative refinement
            if not self.others.size:
                break
            scores[self.rows] = self.space.scores(point, self.rows)
            gamma, change = self.solve(self._on_others(targets) - self._on_others(scores))
            beta[self.others] += gamma
            beta = self._balanced(beta)
            point = self.space.combine(beta) if change is None else point + change
        return beta, point

    def _on_others(self, values: np.ndarray) -> np.ndarray:
        return values[self.others] - (0 if self.anchor is None else values[self.anchor])

    def _balanced(self, beta: np.ndarray) -> np.ndarray:
        if self.anchor is not None:
            beta[self.anchor] -= beta.sum()
        return beta


def finish(instance: Instance, guess: np.ndarray, max_pivots: int) -> Vertex | None:
    """The optimum, from any guess at α, or None if the pivots run out."""
    vertex = _pivot(instance, guess, max_pivots)
    if vertex is None or not instance.space.precision:
        return vertex
    # An α a hair from a bound may belong on it. Put it there, and let the margins decide.
    snapped = _snapped(instance, vertex.alpha)
    if not np.array_equal(snapped, vertex.alpha):
        vertex = _pivot(instance, snapped, max_pivots) or vertex
        snapped = _snapped(instance, vertex.alpha)
    clear = (snapped > 0) & (snapped < instance.cost)
    return replace(vertex, pins=vertex.pins[clear[vertex.pins]])


def _snapped(instance: Instance, alpha: np.ndarray) -> np.ndarray:
    snapped = np.where(alpha > instance.cost * (1 - 1e-10), instance.cost, alpha)
    return np.where(alpha < 1e-10 * np.minimum(instance.cost, alpha.max()), 0, snapped)


def _pivot(instance: Instance, guess: np.ndarray, max_pivots: int) -> Vertex | None:
    space, y = instance.space, instance.y
    alpha = _feasible(instance, guess)
    free = np.flatnonzero((alpha > 0) & _below_cost(instance, alpha))
    basis = Basis(instance, free if free.size or not instance.bias else np.arange(1))
    entries = np.zeros(len(y), dtype=int)
    for pivots in range(max_pivots):
        if instance.hard and alpha.any() and space.vanishes(y * alpha):
            raise Unbounded(alpha)
        beta, point = basis.settle(y * alpha, y)
        if basis.others.size:  # an anchor alone cannot move
            rows = basis.rows
            leaving = _move(instance, alpha, rows, (y * beta - alpha)[rows], whole=True)
            if leaving is not None:
                basis = Basis(instance, rows[rows != leaving])
                continue
        entering, sign = _entering(instance, basis, alpha, point, entries)
        if entering is None:
            return Vertex(alpha, point, basis.rows, pivots)
        entries[entering] += 1
        rows = np.append(basis.rows, entering)
        larger = Basis(instance, rows)
        if len(larger.rows) == len(rows):
            basis = larger
            continue
        # The row depends on the basis, so its α can trade with theirs and leave w unchanged.
        push = 0 * y
        push[entering] = sign * y[entering]
        ray = y * basis.settle(push, 0 * y)[0]
        leaving = _move(instance, alpha, rows, ray[rows], whole=False)
        if leaving is None:
            raise Unbounded(ray)
        if leaving != entering:
            basis = Basis(instance, rows[rows != leaving])
    return None


def _entering(
    instance: Instance, basis: Basis, alpha: np.ndarray, point: np.ndarray, entries: np.ndarray
) -> tuple[int | None, int]:
    """The row to bring into the basis, and whether its α should rise (+1) or fall (−1)."""
    space, shortfall = instance.space, basis.shortfall(instance.y, point)
    can_rise, can_fall = _below_cost(instance, alpha), alpha > 0
    rows = np.flatnonzero((shortfall > 0) & can_rise | (shortfall < 0) & can_fall)
    if space.precision and rows.size:
        floor = min(space.precision, space.blur(alpha) / (space.precision * alpha.max() or 1))
        noise = floor + space.noise(point, rows) + space.noise(point, basis.rows).max(initial=0)
        # A row that keeps coming back is chasing rounding errors, so it must do more each time.
        rows = rows[np.abs(shortfall[rows]) > 4 * noise * 2.0 ** entries[rows]]
    if rows.size:
        worst = int(rows[np.argmax(np.abs(shortfall[rows]))])
        return worst, 1 if shortfall[worst] > 0 else -1
    loose = can_rise & can_fall & (entries == 0)
    loose[basis.rows] = False
    return (int(loose.argmax()), -1) if 0 < np.count_nonzero(loose) <= _FEW else (None, 0)


def _move(
    instance: Instance, alpha: np.ndarray, rows: np.ndarray, direction: np.ndarray, *, whole: bool
) -> int | None:
    """Move α in place until a row meets a bound, and name it. With ``whole``, stop at one step."""
    blocks = direction < 0 if instance.hard else direction != 0
    bounds = np.where(direction < 0, 0 * direction, instance.cost[rows])[blocks]
    steps = (bounds - alpha[rows[blocks]]) / direction[blocks]
    if not steps.size or (whole and steps.min() >= 1):
        if whole:
            alpha[rows] = _clipped(instance, alpha[rows] + direction, rows)
        return None
    first = np.argmin(steps)
    alpha[rows] = _clipped(instance, alpha[rows] + steps[first] * direction, rows)
    alpha[rows[blocks][first]] = bounds[first]
    return int(rows[blocks][first])


def _feasible(instance: Instance, guess: np.ndarray) -> np.ndarray:
    """The guess in its box with yᵀα = 0, changing as few rows as possible, free ones first."""
    alpha = _clipped(instance, guess, slice(None))
    excess = instance.y @ alpha if instance.bias else 0
    rounding = 4 * instance.space.precision * alpha.sum() if instance.space.precision else 0
    if abs(excess) > rounding:
        heavy = np.flatnonzero((alpha > 0) & (instance.y * excess > 0))
        heavy = heavy[np.argsort(~_below_cost(instance, alpha)[heavy], kind="stable")]
        kept = np.cumsum(alpha[heavy]) - abs(excess)
        alpha[heavy] = np.clip(kept, 0 * kept, alpha[heavy])
    return alpha


def _below_cost(instance: Instance, alpha: np.ndarray) -> np.ndarray:
    return np.full(len(alpha), True) if instance.hard else alpha < instance.cost


def _clipped(instance: Instance, values: np.ndarray, rows: Any) -> np.ndarray:
    values = np.maximum(values, 0 * values)
    return values if instance.hard else np.minimum(values, instance.cost[rows])
