"""Whether a piece of the path is right, and whether w bends between two of them."""

import numpy as np

from cvxsvm.qp.bounds import enclosure, lower_bound, relative_gap, upper_bound
from cvxsvm.qp.doubt import score_error
from cvxsvm.qp.path.pieces import ROUNDINGS, Heading, Knot, slope_noise
from cvxsvm.qp.programme import Programme, midpoints

# A relative change, in the scale or in the slope of w, that rounding of the data could make.
RESOLUTION = 1e-9


def gap(unit: Programme, knot: Knot) -> float:
    """The relative duality gap at a knot."""
    programme, space = unit.widened(knot.scale), knot.space
    beta = knot.scale * knot.shares
    lower = lower_bound(programme, beta, space.point_noise(beta))
    upper = upper_bound(
        programme,
        midpoints(programme.best_biases(knot.scores)),
        scores=knot.scores,
        squared_norm=space.squared_norm(knot.point),
        beta=beta,
        noise=space.score_noise(knot.point),
        lower=lower,
    )
    return relative_gap(*enclosure(float(lower), float(upper.bound)))


def breach(unit: Programme, heading: Heading, start: Knot, end: Knot) -> float:
    """The worst residual, at either end of a piece, that a row's place inside it rules out.

    Residuals are straight along the piece, so none is worse between the ends (theorem 19).
    """
    below, above = (
        (start.shares != bound) | (end.shares != bound) for bound in (unit.upper, unit.lower)
    )
    worst, relative = [], heading.basis.relative
    for knot in (start, end):
        residuals = (relative(unit.targets) - relative(knot.scores)).astype(float)
        wrong = (residuals > 0) & below | (residuals < 0) & above
        worst.append(np.abs(residuals * wrong).max())
    return float(np.max(worst))


def blur(knot: Knot) -> float:
    """The rounding in Σβφ as a share of w, or in the scores if that is less, as it is at w = 0."""
    space, beta = knot.space, knot.scale * knot.shares
    if not space.precision:
        return 0.0
    in_scores = score_error(slope_noise(space, beta, knot.point), knot.scores)
    if in_scores <= RESOLUTION / ROUNDINGS:
        return in_scores
    in_point = np.sqrt(np.divide(space.norm_noise(beta), space.squared_norm(knot.point)))
    return float(np.fmin(in_scores, in_point))


def bends(knot: Knot, before: Heading, after: Heading) -> bool:
    """Whether the slope of w changes by more than rounding, as the scores or the norm show it.

    Each shows what the other can hide. A Gram matrix keeps half the digits of a norm, and a small
    feature adds little to a score.
    """
    space, least = knot.space, RESOLUTION / float(knot.scale)
    noise = sum(slope_noise(space, side.beta, side.point) for side in (before, after))
    change, size = ((after.scores - before.scores).astype(float), knot.scores.astype(float))
    if np.any(np.abs(change) > ROUNDINGS * noise + least * np.maximum(np.abs(size), 1)):
        return True
    noise = space.norm_noise(before.beta) + space.norm_noise(after.beta)
    squared_change = float(space.squared_norm(after.point - before.point))
    return squared_change > ROUNDINGS**2 * noise + least**2 * float(space.squared_norm(knot.point))
