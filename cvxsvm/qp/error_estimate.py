"""How far rounding may have moved w and the scores, which a small gap does not say.

Terms of Σβφ that cancel can dwarf w. Their rounding then hardly shows in the value, yet it can
be most of w. So errors are drawn for the sums Σβφ and Σβ and for the scores, added to the
amount by which w does miss Σβφ, and followed through the final basis. The basis itself is in
error_estimate if the scores are as small as the residuals that the active set took for rounding.
"""

from dataclasses import dataclass

import numpy as np

from cvxsvm.qp.active_set import Vertex
from cvxsvm.qp.basis import Basis
from cvxsvm.qp.programme import Programme

# A relative error that nobody need act on.
NEGLIGIBLE_ERROR = 1e-7

# One draw can be small by chance. Two seldom are.
_DRAWS = 2
# A row holds w in place only if its β is this many times its own error away from its bounds.
_CLEAR = 100
# Whoever reads an estimate allows for its being this many times too low. A bound needs no room.
_BOUND_OVER_ESTIMATE = 10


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
    """The larger effect of two seeded draws, given the roundoffs of the scores and of the point."""
    basis, beta, space = vertex.basis, vertex.beta, programme.space
    if not space.precision:
        return ErrorEstimate()
    outputs, unit = scores + programme.of_group(biases), programme.unit_at(biases)
    distance = (2 * gap) ** 0.5 / _BOUND_OVER_ESTIMATE  # as ½‖w − w*‖² ≤ the gap
    by_the_gap = ErrorEstimate(distance, distance * space.squared_lengths.max() ** 0.5 / unit)
    if basis is None or (
        programme.features.coordinates is None and by_the_gap.scores <= NEGLIGIBLE_ERROR
    ):
        return by_the_gap  # with no coordinates, only the scores are ever shown
    random = np.random.default_rng(0)
    (score_roundoff, point_roundoff), in_scores = roundoffs, 0.0
    in_point = _overlooked(basis, beta, scores) * space.squared_norm(vertex.point) ** 0.5
    total_roundoff = space.precision * np.linalg.norm(beta)
    missed = space.combine(beta) - vertex.point
    room = np.minimum(beta - programme.lower, programme.upper - beta)
    for _ in range(_DRAWS):
        slip, misread = (
            missed + point_roundoff * random.normal(size=len(missed)),
            np.zeros(len(beta)),
        )
        misread[basis.rows] = score_roundoff[basis.rows] * random.normal(size=len(basis.rows))
        in_totals, holding = total_roundoff * random.normal(size=len(basis.anchors)), basis
        while True:  # let go of rows that might be at a bound, until those that are left hold
            excess = np.bincount(holding.anchors, in_totals, len(beta)).astype(float)
            start = slip + space.combine(excess)
            # Iteration is dear, so it is spared on an error that is slight even without it.
            spared = (
                space.resolution and np.abs(space.scores(start)).max() < NEGLIGIBLE_ERROR * unit / 2
            )
            change, moved = holding.steer(excess, start, misread, 0 if spared else 1)
            rows = holding.movable
            firm = room[rows] > _CLEAR * np.abs(change[rows])
            if firm.all():
                break
            holding = Basis(programme, rows[firm])
        errors = np.abs(holding.relative(space.scores(moved))) + score_roundoff
        in_point = max(in_point, space.squared_norm(moved) ** 0.5)
        in_scores = max(in_scores, score_error(errors, outputs, unit))
    return ErrorEstimate(in_point, in_scores)


def _overlooked(basis: Basis, beta: np.ndarray, scores: np.ndarray) -> float:
    """The largest residual that still wants its β to move, over the spread of the scores."""
    programme, scores = basis.programme, basis.relative(scores)
    residuals = basis.relative(programme.targets) - scores
    residuals[basis.rows] = 0
    wanting = beta != np.where(residuals > 0, programme.upper, programme.lower)
    return float(np.abs(residuals[wanting]).max(initial=0) / (np.abs(scores).max() or np.inf))
