"""From an answer to the programme to a ``Solution`` or a KKT table, in the user's terms."""

import math
from functools import partial
from typing import Any

import numpy as np

from cvxsvm._base.validation import frozen
from cvxsvm.kernels.rank import EPS, negligible
from cvxsvm.models import Model, Solution
from cvxsvm.qp.bounds import CERTIFIED, worst_error
from cvxsvm.qp.error_estimate import score_error
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.solve import PrimalDual
from cvxsvm.reference.canonical import (
    Canonical,
    as_alpha,
    b_ends,
    middle_b,
    per_user_row,
    with_open_ends,
)

KINDS = np.array(["none", "free", "bound"])

# Reading α warns if roundoff may put a larger relative error into Σαyk + b, as for the scores.
_MAX_ALPHA_ERROR = 1e-4


def as_solution(
    model: Model,
    canonical: Canonical,
    answer: PrimalDual,
    solver: str,
    *,
    z: np.ndarray | None = None,
    kinds: np.ndarray | None = None,
    fault: str = "",
) -> Solution:
    """The answer as users see it.

    Args:
        kinds: The index in ``KINDS`` of each row of the programme, if β does not give them.
        fault: Why it is not certified, if the gap does not show that.
    """
    programme = canonical.programme
    if kinds is None:
        kinds = (answer.beta != 0) * (2 - programme.is_free(answer.beta))
    low, high = (b_ends(answer.biases) + canonical.level - canonical.origin @ answer.point).tolist()
    norm, rho = math.sqrt(answer.squared_norm), float(programme.threshold(midpoints(answer.biases)))
    error = worst_error(answer.value, answer.lower, answer.upper, answer.scale)
    classes, threshold = model._outcomes(partial(margin_roundoff, programme, answer))
    certified = bool(not fault and error <= CERTIFIED)
    return Solution(
        objective=float(answer.value),
        b=(low + high) / 2,
        b_interval=with_open_ends(programme, low, high),
        _alpha=frozen(as_alpha(model, answer.beta)),
        kinds=frozen(KINDS[per_user_row(model, kinds.reshape(model._COPIES, -1).max(axis=0))]),
        rho=rho + 0.0,
        margin=rho / norm if norm else math.inf,
        gap=float(answer.gap),
        certified=certified,
        solver=solver,
        _model=canonical.rule(answer, z),
        _classes=classes,
        _threshold=threshold,
        _pivots=answer.pivots,
        _n_inputs=model._samples.X.shape[1],
        _has_kernel=model.kernel is not None,
        _names=model._samples.names,
        _fault=fault,
        _alpha_is_rough=certified and alpha_is_rough(model, canonical, answer),
        _note=model._AT_ZERO if answer.value == error == 0 else "",
    )


def margin_roundoff(programme: Programme, answer: PrimalDual) -> float:
    """How far from zero the computed residual of a row on the margin can be."""
    space, biases = programme.features, midpoints(answer.biases)
    free = np.flatnonzero(programme.is_free(answer.beta))
    outputs = space.scores(answer.point, free) + programme.of_group(biases, free)
    missed = np.abs(programme.targets[free] - outputs).max(initial=0)
    size = np.abs(biases).max(initial=0)
    roundoff = negligible(size + space.score_roundoff(answer.point).max() / EPS, 0)
    return float(roundoff + min(2 * missed, CERTIFIED * size))


def alpha_is_rough(model: Model, canonical: Canonical, answer: PrimalDual) -> bool:
    """Whether the terms of Σαyk + b cancel so far that, in float64, it misses the scores.

    With only a Gram matrix that sum is the decision function itself, which has its own check.
    With no kernel it is taken through w = Σαyφ, and so an offset enters once and not twice.
    """
    programme, space, beta = canonical.programme, canonical.programme.features, answer.beta
    if space.coordinates is None:
        return False
    offset = np.linalg.norm(canonical.origin)  # the kernel's features are not centred
    lengths = np.sqrt(space.squared_lengths) + offset
    imbalance = abs(np.sum(programme.sums(beta) - programme.totals))
    scored = lengths - offset if model.kernel is None else lengths
    errors = scored * (EPS * np.linalg.norm(beta * lengths) + imbalance * offset)
    unit = programme.unit_at(midpoints(answer.biases))
    if errors.max() <= _MAX_ALPHA_ERROR * unit:
        return False
    outputs = space.scores(answer.point) + middle_b(answer.biases)
    return score_error(errors, outputs, unit) > _MAX_ALPHA_ERROR


def costs(s: np.ndarray, C: Any) -> np.ndarray:
    """C·s, the upper bound on each α."""
    cost = s.copy()
    cost[s > 0] *= C  # a row of weight zero costs nothing, even when C = ∞
    return cost


def kkt_table(
    y: np.ndarray, alpha: np.ndarray, yf: np.ndarray, cost: np.ndarray
) -> dict[str, np.ndarray]:
    """Theorem 9 row by row, in floats or fractions, with the slack ξ and its multiplier μ."""
    return {
        "y": y,
        "α": alpha,
        "yf": yf,
        "ξ": np.where(yf < 1, 1 - yf, 0 * alpha),
        "μ": cost - alpha,
        "kind": np.where(alpha > 0, np.where(alpha < cost, "free", "bound"), "none"),
    }
