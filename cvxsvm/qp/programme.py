"""The quadratic programme that every model is."""

import math
import statistics
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cvxsvm.kernels.rank import TINY, negligible
from cvxsvm.qp.spaces.protocol import ALL, Number, Rows, Space

# β is taken to meet a total if it misses by at most this many roundings of Σ|β|.
_ROUNDINGS_IN_A_TOTAL = 4
# A typical target is the median of about this many, since a rough figure is enough.
_TARGETS_FOR_A_UNIT = 128


@dataclass(frozen=True, eq=False, kw_only=True)
class Programme:
    """max tᵀβ − ½βᵀ(K + D)β, with lower ≤ β ≤ upper, and a given Σβ over each group of rows.

    Its dual has w = Σ βᵢφᵢ, and a bias for each group. With the residual rᵢ = tᵢ − wᵀφᵢ − bias,
    that is min ½‖w‖² + Σ bias·total + Σ max(lowerᵢ·rᵢ, upperᵢ·rᵢ). So at the optimum, a row with
    r > 0 is at its upper bound, and a row with r < 0 at its lower one.

    The numbers are floats or fractions, as the space has them.

    Attributes:
        features: The space whose inner products are K.
        targets: t.
        lower: A bound for each row. It or the upper may be infinite, but both only in ``polish``.
        upper: Likewise.
        totals: Σβ for each group. If there are none, nothing is summed and every bias is 0.
        groups: The group of each row, counting from 0. It may be left out if there is only one.
        ridge: The diagonal of D, if there is one.
    """

    features: Space
    targets: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    totals: np.ndarray
    groups: np.ndarray | None = None
    ridge: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.targets)

    @cached_property
    def space(self) -> Space:
        """The space of K + D. Within it, the programme has no ridge."""
        return self.features if self.ridge is None else self.features.ridged(self.ridge)

    @cached_property
    def members(self) -> np.ndarray:
        """For each group, whether each row is in it."""
        groups = np.zeros(len(self), dtype=int) if self.groups is None else self.groups
        return np.arange(len(self.totals))[:, None] == groups

    @cached_property
    def has_lower(self) -> np.ndarray:
        return self.lower != -math.inf

    @cached_property
    def has_upper(self) -> np.ndarray:
        return self.upper != math.inf

    @cached_property
    def boxed(self) -> bool:
        """Whether every bound is finite."""
        return bool(self.has_lower.all() and self.has_upper.all())

    @cached_property
    def finite_bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """The two bounds, with an infinite one replaced by the other."""
        if self.boxed:
            return self.lower, self.upper
        lower, upper = self.lower, self.upper
        return np.where(self.has_lower, lower, upper), np.where(self.has_upper, upper, lower)

    @cached_property
    def signs(self) -> np.ndarray:
        """The direction in which each β leaves its ``near_bound``: +1 is up, and −1 is down."""
        lower, upper = self.finite_bounds
        return np.where(self.has_lower & (np.abs(lower) <= np.abs(upper)), 1, -1)

    @cached_property
    def near_bound(self) -> np.ndarray:
        """Each row's bound that is nearest zero, where a sparse β leaves most rows."""
        return np.where(self.signs > 0, self.lower, self.upper)

    @cached_property
    def is_cone(self) -> bool:
        """Whether every multiple of a feasible β is feasible."""
        limits = (*self.finite_bounds, self.totals)
        return not self.boxed and not any(np.any(limit != 0) for limit in limits)

    @cached_property
    def unit(self) -> float:
        """The typical size of a score: the median |t|, or with no targets Σ|total|·mean ‖φ‖²."""
        sizes = np.abs(self.targets[self.targets != 0])
        if sizes.size:
            return statistics.median(sizes[:: 1 + len(sizes) // _TARGETS_FOR_A_UNIT].tolist())
        size = float(np.abs(self.totals).sum() * self.features.squared_lengths.mean())
        return size if size >= TINY else 1.0

    def threshold(self, biases: np.ndarray) -> Number:
        """The ρ with Σ bias·total = −ρ Σ|total|. With no totals to give one, it is 1."""
        return -(biases @ self.totals) / np.abs(self.totals).sum() if any(self.totals != 0) else 1

    def unit_at(self, biases: np.ndarray) -> float:
        """``unit``, given the optimal biases. With no targets, those set the size of a score."""
        threshold = self.threshold(biases) if self.totals.any() else 0
        return float(threshold) if threshold > 0 else self.unit

    def in_units(self, unit: float) -> "Programme":
        """The programme whose β, w and biases are this one's divided by the unit."""
        return replace(self.with_bounds_times(1 / unit), targets=self.targets / unit)

    def unridged(self, point: np.ndarray) -> np.ndarray:
        """The w in a point of ``space``, as a point of ``features``."""
        return point if self.ridge is None or len(point) == len(self) else point[: -len(self)]

    def subset(self, rows: np.ndarray) -> "Programme":
        """The programme on these rows alone, with the same totals."""
        return replace(
            self,
            features=self.features.subset(rows),
            targets=self.targets[rows],
            lower=self.lower[rows],
            upper=self.upper[rows],
            groups=None if self.groups is None else self.groups[rows],
            ridge=None if self.ridge is None else self.ridge[rows],
        )

    def with_bounds_times(self, factor: float) -> "Programme":
        """The programme with its bounds and totals multiplied by a factor."""
        lower, upper, totals = (factor * part for part in (self.lower, self.upper, self.totals))
        return replace(self, lower=lower, upper=upper, totals=totals)

    def of_group(self, values: np.ndarray, rows: Rows = ALL) -> Number:
        """Each row's entry of ``values``, which has one for each group. It may be broadcast."""
        if self.groups is None:
            return values[0] if len(values) else 0
        return values[self.groups[rows]]

    def sums(self, beta: np.ndarray) -> np.ndarray:
        """Σβ over each group."""
        if self.groups is None:
            return beta.sum(keepdims=True)[: len(self.totals)]
        return np.array([beta[members].sum() for members in self.members])

    def residuals(self, scores: np.ndarray, biases: np.ndarray) -> np.ndarray:
        """r = t − score − bias, for each row."""
        return self.targets - scores - self.of_group(biases)

    def violations(self, beta: np.ndarray, residuals: np.ndarray) -> np.ndarray:
        """Each row's KKT violation: |r|, or 0 if β is at the bound that the sign of r calls for."""
        return np.abs(residuals) * (beta != np.where(residuals > 0, self.upper, self.lower))

    def is_free(self, beta: np.ndarray) -> np.ndarray:
        return (beta != self.lower) & (beta != self.upper)

    def clipped(self, values: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        """The values of these rows, moved into their bounds."""
        values = np.maximum(values, self.lower[rows], out=values.copy(), where=self.has_lower[rows])
        return np.minimum(values, self.upper[rows], out=values, where=self.has_upper[rows])

    def feasible(self, guess: np.ndarray) -> np.ndarray:
        """The guess in its bounds and with its totals, changing as few rows as it can.

        To keep β sparse, rows move towards their ``near_bound`` first, and free rows before others.
        """
        beta = self.clipped(guess)
        for inwards in (True, False):
            for members, excess in zip(self.members, self.sums(beta) - self.totals, strict=True):
                rounding = _ROUNDINGS_IN_A_TOTAL * self.space.precision
                if abs(excess) > (rounding and rounding * np.abs(beta).sum()):
                    movable = (self.signs > 0) == (excess > 0) if inwards else True
                    self._subtract(beta, np.flatnonzero(members & movable), excess)
        return beta

    def best_biases(self, scores: np.ndarray) -> np.ndarray:
        """For each group, the least and the greatest bias that minimise the dual at these scores.

        Row i has r = 0 at the bias tᵢ − scoreᵢ. Past each such kink the slope rises by the row's
        upper − lower, from total − Σ upper. So the best bias is a quantile of the kinks.
        """
        kinks, (lower, upper) = self.targets - scores, self.finite_bounds
        intervals = np.empty((len(self.totals), 2), dtype=kinks.dtype)
        for group, total in enumerate(self.totals):
            rows: Rows = ALL if self.groups is None else self.members[group]
            own, steepest = kinks[rows], upper[rows].sum() - total
            order = np.argsort(own)
            slope = np.cumsum((upper - lower)[rows][order]) - steepest
            flat = negligible(abs(steepest), len(order)) if self.space.precision else 0
            ends = [np.count_nonzero(slope < -flat), np.count_nonzero(slope <= flat)]
            intervals[group] = own[order.take(ends, mode="clip")]
            if not self.boxed:  # the dual is infinite past the kink of a row with no bound
                low = own[~self.has_upper[rows]].max(initial=own[order[0]])
                high = own[~self.has_lower[rows]].min(initial=own[order[-1]])
                domain = (low, high) if low <= high else ((low + high) / 2,) * 2
                intervals[group] = np.clip(intervals[group], *domain)
        return intervals

    def _subtract(self, beta: np.ndarray, rows: np.ndarray, excess: Number) -> None:
        """Take the excess from these rows in place, each as far as its bound allows."""
        rows = rows[np.argsort(~self.is_free(beta)[rows], kind="stable")]
        ends = self.clipped(beta[rows] - excess, rows)
        left = abs(excess) - np.cumsum(np.abs(beta[rows] - ends))  # the excess after each row
        whole = np.count_nonzero(left >= 0)
        beta[rows[:whole]] = ends[:whole]
        if whole < len(rows):
            last, rest = rows[whole : whole + 1], left[whole - 1] if whole else abs(excess)
            beta[last] = self.clipped(beta[last] - (rest if excess > 0 else -rest), last)


def midpoints(intervals: np.ndarray) -> np.ndarray:
    """The middle of each group's interval of biases."""
    return (intervals[:, 0] + intervals[:, 1]) / 2
