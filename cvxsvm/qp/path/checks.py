"""Whether a piece of the path is right, and whether w bends between two of them."""

import numpy as np

from cvxsvm.qp.bounds import enclosure, lower_bound, relative_gap, upper_bound
from cvxsvm.qp.doubt import score_error
from cvxsvm.qp.path.pieces import RESOLUTION, ROUNDINGS, Heading, Knot, Piece
from cvxsvm.qp.programme import Programme, midpoints


def gap(unit: Programme, knot: Knot) -> float:
    """The relative duality gap at a knot."""
    programme = unit.widened(knot.scale)
    lower = lower_bound(programme, knot.beta, knot.point_noise)
    upper = upper_bound(
        programme,
        midpoints(programme.best_biases(knot.scores)),
        scores=knot.scores,
        squared_norm=knot.squared_norm,
        beta=knot.beta,
        noise=knot.score_noise,
        lower=lower,
    )
    return relative_gap(*enclosure(float(lower), float(upper.bound)))


def breach(unit: Programme, piece: Piece) -> float:
    """The worst residual, at either end of a piece, that a row's place inside it rules out.

    Residuals are straight along the piece, so none is worse between the ends (theorem 19). They
    are computed afresh, and not taken as the walk carried them.
    """
    start, end, relative = piece.start, piece.end, piece.heading.basis.relative
    can_rise = (start.shares != unit.upper) | (end.shares != unit.upper)
    can_fall = (start.shares != unit.lower) | (end.shares != unit.lower)
    scores = np.array([relative(start.scores), relative(end.scores)])
    residuals = (relative(unit.targets) - scores).astype(float)
    return float(np.maximum(residuals * can_rise, -residuals * can_fall).max())


def blur(knot: Knot) -> float:
    """The rounding in Σβφ as a share of w, or in the scores if that is less, as it is at w = 0."""
    if not knot.space.precision:
        return 0.0
    in_point = np.sqrt(np.divide(knot.space.norm_noise(knot.beta), knot.squared_norm))
    return float(np.fmin(in_point, score_error(knot.noise, knot.scores)))


def bends(knot: Knot, before: Heading, after: Heading) -> bool:
    """Whether the slope of w changes by more than rounding, as the scores or the norm show it.

    Each shows what the other can hide. A Gram matrix keeps half the digits of a norm, and a small
    feature adds little to a score.
    """
    space, least = knot.space, RESOLUTION / float(knot.scale)
    change, size = (after.scores - before.scores).astype(float), knot.scores.astype(float)
    level = ROUNDINGS * (before.noise + after.noise) + least * np.maximum(np.abs(size), 1)
    if np.any(np.abs(change) > level):
        return True
    noise = space.norm_noise(before.beta) + space.norm_noise(after.beta)
    squared_change = float(space.squared_norm(after.point - before.point))
    return squared_change > ROUNDINGS**2 * noise + least**2 * float(knot.squared_norm)
