"""Whether a piece of the path is right, and whether w bends between two of them."""

import numpy as np

from cvxsvm.qp.bounds import enclosure, lower_bound, relative_gap, upper_bound
from cvxsvm.qp.doubt import score_error
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.reference.path.pieces import ROUNDINGS, Heading, Knot, Piece

# A rounding ε in the residuals can move w by √ε, so in floats a bend this small is in doubt.
FAINT = 1e-5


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


def bend(knot: Knot, before: Heading, after: Heading) -> float:
    """The change in τ·dw/dτ at a knot, as a share of w or of a score. It is 0 if it is rounding.

    Each of the two shows what the other can hide. A Gram matrix keeps half the digits of a norm,
    and a small feature adds little to a score.
    """
    space, change = knot.space, after.scores - before.scores
    change[np.abs(change) <= ROUNDINGS * (before.noise + after.noise)] *= 0
    in_scores = score_error((knot.scale * change).astype(float), knot.scores.astype(float))
    if in_scores > FAINT or not knot.squared_norm:
        return in_scores
    squared = space.squared_norm(after.point - before.point)
    if squared <= ROUNDINGS**2 * (space.norm_noise(before.beta) + space.norm_noise(after.beta)):
        return in_scores
    return max(in_scores, float(knot.scale * squared / knot.squared_norm * knot.scale) ** 0.5)
