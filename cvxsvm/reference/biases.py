"""Between the programme's biases, one for each group, and a model's b.

With one group its bias is b, and with none b = 0. The ν-SVM has two: b + ρ and b − ρ.
"""

import math
from dataclasses import replace

import numpy as np

from cvxsvm.kernels.rank import negligible
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.spaces.protocol import Number


def b_ends(biases: np.ndarray) -> np.ndarray:
    """The least and the greatest b, given those of each group's bias."""
    return biases.sum(axis=0) / len(biases) if len(biases) else np.zeros(2, dtype=int)


def middle_b(biases: np.ndarray) -> Number:
    return b_ends(biases).sum() / 2 if len(biases) else 0


def opened(programme: Programme, low: Number, high: Number) -> tuple[Number, Number]:
    """The interval of b, without an end that a group leaves open by having every row at a bound."""

    def takes_all(bounds: np.ndarray) -> bool:
        spare = np.abs(programme.sums(bounds) - programme.totals)
        rounding = negligible(np.abs(programme.totals), 0) if programme.space.precision else 0
        return bool(np.any(spare <= rounding))

    if all(programme.totals == 0):
        return low, high
    return (
        -math.inf if takes_all(programme.upper) else low,
        math.inf if takes_all(programme.lower) else high,
    )


def biases_for(programme: Programme, scores: np.ndarray, b: float) -> np.ndarray:
    """The best biases that have this b, for a programme with at least one group."""
    if len(programme.totals) == 1:
        return np.array([b])
    sides = np.sign(programme.totals)
    folded = replace(  # with each row turned to face the same way, its one bias is −ρ
        programme,
        lower=np.zeros(len(programme)),
        upper=programme.upper - programme.lower,
        totals=np.abs(programme.totals).sum(keepdims=True),
        groups=None,
    )
    return b + sides * midpoints(folded.best_biases(programme.of_group(sides) * (scores + b)))
