"""A forward error estimate for w and the scores, which a small gap does not give.

Terms of Σβφ that cancel can dwarf w. Their roundoff then hardly shows in the value, yet it can be
most of w. So this is statistical condition estimation: perturb Σβφ, Σβ and the scores at random by
the size of their roundoff, solve the final KKT system again, and see how far w and the scores move.
"""

from dataclasses import dataclass

import numpy as np

from cvxsvm.qp.active_set import Vertex
from cvxsvm.qp.basis import Basis
from cvxsvm.qp.programme import Programme

# A relative error that nobody need act on.
NEGLIGIBLE_ERROR = 1e-7
# A larger error estimate gets a warning. It is a tenth of what is certified, as it may be low.
MAX_SILENT_ERROR = 1e-4

# One draw can be small by chance. Two seldom are.
_DRAWS = 2
# A row counts as free only if its β is this many times its own error away from its bounds.
_MIN_CLEARANCE = 100
# Callers allow for an estimate's being this many times too low, so a true bound is divided by it.
_BOUND_OVER_ESTIMATE = 10
# If this fraction of the rows are free, the other scores are taken to be as accurate as theirs.
_MIN_FREE_FRACTION = 1 / 4


@dataclass(frozen=True)
class ErrorEstimate:
    """Estimates of the error in ‖w‖, and of the largest in a score as ``score_error`` has it."""

    point: float = 0.0
    scores: float = 0.0


def score_error(errors: np.ndarray, scores: np.ndarray, unit: float = 1) -> float:
    """The largest error, each over the size of its score, or over the unit if that is more."""
    return float(np.max(np.abs(errors) / np.maximum(np.abs(scores), unit)))


def estimate_error(
    programme: Programme,
    vertex: Vertex,
    scores: np.ndarray,
    biases: np.ndarray,
    roundoffs: tuple[np.ndarray, np.ndarray],
    gap: float,
) -> ErrorEstimate:
    """The larger effect of two seeded draws, given the roundoff of the scores and of the point."""
    basis, beta, space = vertex.basis, vertex.beta, programme.space
    if not space.precision:
        return ErrorEstimate()
    outputs, unit = scores + programme.of_group(biases), programme.unit_at(biases)
    distance = (2 * gap) ** 0.5 / _BOUND_OVER_ESTIMATE  # as ½‖w − w*‖² ≤ the gap
    by_the_gap = ErrorEstimate(distance, distance * space.squared_lengths.max() ** 0.5 / unit)
    only_scores = programme.features.coordinates is None  # w itself is never shown
    room = np.minimum(beta - programme.lower, programme.upper - beta)
    if basis is None:
        # The gap also bounds Σ room·|r| at the optimum, so many free rows pin the scores.
        pinned = gap / np.quantile(room, 1 - _MIN_FREE_FRACTION) / unit
        return ErrorEstimate(distance, np.fmin(by_the_gap.scores, pinned))
    if only_scores and by_the_gap.scores <= NEGLIGIBLE_ERROR:
        return by_the_gap
    random = np.random.default_rng(0)
    (score_roundoff, point_roundoff), in_scores = roundoffs, 0.0
    # The basis itself may be wrong, if violations that passed for roundoff rival the scores.
    violation = programme.violations(beta, basis.residuals(scores)).max()
    spread = np.abs(basis.relative(scores)).max() or np.inf
    in_point = float(violation / spread) * space.squared_norm(vertex.point) ** 0.5
    total_roundoff = space.precision * np.linalg.norm(beta)
    missed = space.combine(beta) - vertex.point
    for _ in range(_DRAWS):
        in_sum = missed + point_roundoff * random.normal(size=len(missed))
        in_targets = np.zeros(len(beta))
        in_targets[basis.rows] = score_roundoff[basis.rows] * random.normal(size=len(basis.rows))
        in_totals, free = total_roundoff * random.normal(size=len(basis.anchors)), basis
        while True:  # drop the rows that might be at a bound, until none is left
            excess = np.bincount(free.anchors, in_totals, len(beta)).astype(float)
            start = in_sum + space.combine(excess)
            # An iterative solve is slow, so skip it if the error is negligible even without it.
            skip = space.tolerance and abs(space.scores(start)).max() < NEGLIGIBLE_ERROR * unit / 2
            change, moved = free.refine(excess, start, in_targets, passes=0 if skip else 1)
            rows = free.movable
            clear = room[rows] > _MIN_CLEARANCE * np.abs(change[rows])
            if clear.all():
                break
            free = Basis(programme, rows[clear])
        errors = np.abs(free.relative(space.scores(moved))) + score_roundoff
        in_point = max(in_point, space.squared_norm(moved) ** 0.5)
        in_scores = max(in_scores, score_error(errors, outputs, unit))
    return ErrorEstimate(in_point, in_scores)
