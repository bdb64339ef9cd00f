"""From an answer to the programme to a ``Solution``, in the user's rows and units."""

import math
from functools import partial

import numpy as np

from cvxsvm._base.validation import frozen
from cvxsvm.kernels.rank import EPS, negligible
from cvxsvm.models.base import Model
from cvxsvm.models.solution import Rule, Solution
from cvxsvm.qp.bounds import CERTIFIED, worst_error
from cvxsvm.qp.doubt import score_error
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.solve import Answer
from cvxsvm.reference.biases import b_ends, middle_b, opened
from cvxsvm.reference.posed import Posed, as_alpha, spread

KINDS = np.array(["none", "free", "bound"])

# The most that rounding is estimated to put into Σαyk + b, relatively, before α is called rough.
_ROUGH = 1e-4


def rule_of(posed: Posed, answer: Answer, z: np.ndarray | None = None) -> Rule:
    """The decision function, with the middle of the best biases."""
    return posed.frame.rule(answer.point, float(middle_b(answer.biases)) + posed.level, z)


def as_solution(
    model: Model,
    posed: Posed,
    answer: Answer,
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
    programme = posed.programme
    if kinds is None:
        kinds = (answer.beta != 0) * (2 - programme.is_free(answer.beta))
    low, high = (b_ends(answer.biases) + posed.level - posed.frame.origin @ answer.point).tolist()
    norm, rho = math.sqrt(answer.squared_norm), float(programme.threshold(midpoints(answer.biases)))
    error = worst_error(answer.value, answer.lower, answer.upper, answer.scale)
    classes, threshold = model._outcomes(partial(edge_of, programme, answer))
    certified = bool(not fault and error <= CERTIFIED)
    return Solution(
        objective=float(answer.value),
        b=(low + high) / 2,
        b_interval=opened(programme, low, high),
        _alpha=frozen(as_alpha(model, answer.beta)),
        kinds=frozen(KINDS[spread(model, kinds.reshape(model._COPIES, -1).max(axis=0))]),
        rho=rho + 0.0,
        margin=rho / norm if norm else math.inf,
        gap=float(answer.gap),
        certified=certified,
        solver=solver,
        _model=rule_of(posed, answer, z),
        _classes=classes,
        _threshold=threshold,
        _pivots=answer.pivots,
        _n_inputs=model._samples.X.shape[1],
        _has_kernel=model.kernel is not None,
        _names=model._samples.names,
        _fault=fault,
        _alpha_is_rough=certified and alpha_is_rough(model, posed, answer),
        _note=model._AT_ZERO if answer.value == error == 0 else "",
    )


def edge_of(programme: Programme, answer: Answer) -> float:
    """How near to zero the residual of a row on the margin is computed."""
    space, biases = programme.features, midpoints(answer.biases)
    free = np.flatnonzero(programme.is_free(answer.beta))
    outputs = space.scores(answer.point, free) + programme.of_group(biases, free)
    missed = np.abs(programme.targets[free] - outputs).max(initial=0)
    size = np.abs(biases).max(initial=0)
    rounding = negligible(size + space.score_noise(answer.point).max() / EPS, 0)
    return float(rounding + min(2 * missed, CERTIFIED * size))


def alpha_is_rough(model: Model, posed: Posed, answer: Answer) -> bool:
    """Whether the terms of Σαyk + b cancel so far that, in float64, it misses the scores.

    With only a Gram matrix that sum is the decision function itself, which has its own check.
    With no kernel it is taken through w = Σαyφ, and so an offset enters once and not twice.
    """
    programme, space, beta = posed.programme, posed.programme.features, answer.beta
    if space.coordinates is None:
        return False
    offset = np.linalg.norm(posed.frame.origin)  # the kernel's features are not centred
    lengths = np.sqrt(space.squared_lengths) + offset
    imbalance = abs(np.sum(programme.sums(beta) - programme.totals))
    scored = lengths - offset if model.kernel is None else lengths
    errors = scored * (EPS * np.linalg.norm(beta * lengths) + imbalance * offset)
    unit = programme.unit_at(midpoints(answer.biases))
    if errors.max() <= _ROUGH * unit:
        return False
    return score_error(errors, space.scores(answer.point) + middle_b(answer.biases), unit) > _ROUGH
