"""Anyone's answer, read into the reference's terms and judged as given."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm._base.errors import InputError, NotApplicableError
from cvxsvm._base.validation import as_vector, shifted
from cvxsvm.kernels.rank import negligible
from cvxsvm.models import Model, Solution, require_model
from cvxsvm.models.samples.base import centre_of
from cvxsvm.qp import ridge
from cvxsvm.qp.bounds import (
    CERTIFIED,
    NEAR,
    Upper,
    enclosure,
    lower_bound,
    upper_bound,
    worst_error,
)
from cvxsvm.qp.error_estimate import score_error
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.solve import PrimalDual
from cvxsvm.reference.canonical import as_beta, b_ends, biases_for, with_open_ends
from cvxsvm.reference.certificate import Certificate
from cvxsvm.reference.optimum import Reference, reference, warn_of_roundoff
from cvxsvm.reference.report import as_solution, margin_roundoff

# w* counts as 0, and so has no direction to compare, if it is below this fraction both of
# Σ|β|‖φ‖ and of the w that would move a score by a unit.
_MAX_ZERO_W = 1e-6


@dataclass(frozen=True, eq=False, kw_only=True)
class Judgement:
    """An answer's certificate, and how far it is from the reference.

    Attributes:
        point: Its w, in the reference's space.
        biases: The best biases there for that w.
        offset: Its own b there, if it gave one.
        own_beta: Its α as the programme's β, if it gave an α.
        value: The model's objective at its w and b.
        inflation: The factor on (w, b) at which that value was taken, to make it feasible.
        w_error: ‖w − w*‖/‖w*‖. If w* = 0, it is over √(2 × the optimum) instead.
        score_error: The worst error in a score with the best b, over the score or over ``unit``
            if that is more. Or, if it is larger, how far its own b is from the best, over ``unit``.
        unit: The size of a score.
        bias_cost: What its own b loses against the best b for its w.
        defect: Its relative violation of z = Aᵀw, z ∈ col(Aᵀ) or b = 0.
        scale: What its errors are measured against if the optimum is 0, and otherwise 0.
    """

    certificate: Certificate
    point: np.ndarray
    biases: np.ndarray
    offset: float | None
    own_beta: np.ndarray | None
    value: float
    inflation: float
    w_error: float
    score_error: float
    unit: float
    bias_cost: float
    defect: float
    scale: float

    def error(self, objective: float) -> float:
        """The most by which this answer, with that claimed value, can be off, relatively.

        A deviation counts by its square, as that is how the value would show it.
        """
        certificate = self.certificate
        in_value = worst_error(objective, certificate.lower, certificate.upper, self.scale)
        deviation = certificate.deviation
        return in_value if deviation <= NEAR else max(in_value, deviation**2)

    def solution(self, svm: Model, objective: float, solver: str, fault: str = "") -> Solution:
        """The answer as users see it. ``fault`` keeps it from being certified, and says why."""
        solved, certificate = reference(svm), self.certificate
        programme, beta, kinds = solved.canonical.programme, solved.best.beta, None
        biases = self.biases.copy()
        if not fault and certificate.gap <= CERTIFIED and not certificate:
            fault = f"Its w or its scores are off by {certificate.deviation:.1e}, relatively."
        if fault or not self.error(objective) <= CERTIFIED:  # so its kinds may differ
            kinds = self._own_kinds(programme, solved.unit)
            beta = beta if self.own_beta is None else programme.clipped(self.own_beta)
        else:
            warn_of_roundoff(svm)
            unique = solved.best.biases[:, 0] == solved.best.biases[:, 1]
            biases[unique] = midpoints(biases)[unique, None]  # any width comes of error in w
        answer = PrimalDual(
            beta=beta,
            point=self.point,
            squared_norm=programme.features.squared_norm(self.point),
            biases=biases,
            value=objective,
            lower=certificate.lower,
            upper=certificate.upper,
            scale=self.scale,
        )
        return as_solution(svm, solved.canonical, answer, solver, kinds=kinds, fault=fault)

    def _own_kinds(self, programme: Programme, unit: float) -> np.ndarray:
        """Whether each row is beyond, on or inside the answer's margin, as an index of a kind."""
        outputs = programme.features.scores(self.point) + programme.of_group(midpoints(self.biases))
        inside = programme.signs * (programme.targets - outputs) / unit
        return (inside >= -NEAR).astype(int) + ((inside > NEAR) & (programme.ridge is None))


def certify(
    svm: Model, *, w: Any = None, z: Any = None, b: Any = None, alpha: Any = None
) -> Certificate:
    """Bound any model's optimum from anyone's answer: D(α) ≤ optimum ≤ P(w, b) (theorems 7, 17).

    An omitted w comes from z as (Aᵀ)†z, or else from α as Σαyφ(x). An omitted b is the best one
    for that w, and an omitted α is the reference's. An infeasible answer is repaired so that the
    bounds hold, and the size of the repair is added to the gap. A small gap proves only the value,
    so w and the scores are also held against the reference's.

    The α of ``SVR`` has either sign, the b of ``OneClass`` is −ρ, and ``NuSVM`` gets the best ρ.
    """
    certificate = judge(svm, w=w, z=z, b=b, alpha=alpha).certificate
    if certificate.gap <= CERTIFIED:
        warn_of_roundoff(svm)
    return certificate


def judge(
    svm: Model, *, w: Any = None, z: Any = None, b: Any = None, alpha: Any = None, beta: Any = None
) -> Judgement:
    """``certify``, with all that was found on the way. ``beta`` gives w = Σβφ(x)."""
    n = len(require_model(svm)._samples)
    if all(part is None for part in (w, z, alpha, beta)):
        raise InputError("There is no answer to judge. Give w, z or alpha.")
    if svm.kernel is not None and not (w is None and z is None):
        raise NotApplicableError("With a kernel there is no w or z. Give the answer as alpha.")
    m, d = svm._samples.map.shape
    w, z, b = _read(w, "w", m), _read(z, "z", d), _read(b, "b", 1)
    alpha, beta = _read(alpha, "alpha", n), _read(beta, "beta", n)
    solved = reference(svm)
    canonical, best, unit = solved.canonical, solved.best, solved.unit
    programme, space = canonical.programme, canonical.programme.features

    lower, own_beta = best.lower, None if alpha is None else as_beta(svm, svm._signs * alpha)
    if own_beta is not None:
        if not is_rounded_optimum(solved, own_beta):
            roundoff = programme.space.point_roundoff(own_beta)
            lower = float(lower_bound(programme, own_beta, roundoff, unit))
        if solved.may_be_zero:  # then any α may seem to have the value 0
            lower = min(lower, best.lower)
        lower -= unit * np.abs(np.delete(alpha, svm._kept_rows)).sum()

    point, null_norm, displacement = _point(svm, solved, w, z, own_beta, beta)
    scores, squared_norm = space.scores(point), space.squared_norm(point) + null_norm
    biases, roundoff = ridge.best_biases(programme, scores), space.score_roundoff(point)

    def primal(scores: np.ndarray, biases: np.ndarray) -> Upper:
        scores, norm = ridge.completed(programme, scores, squared_norm, biases)
        return upper_bound(programme, biases, scores, norm, best.beta, roundoff, lower)

    with_best_b = own = primal(scores, midpoints(biases))
    upper, defect = own.bound, 0.0 if z is None else _defect_of_z(svm, z, point, unit)
    offset = None if b is None else float(b[0] - canonical.level + canonical.origin @ point)
    if offset is not None and len(biases):
        own = primal(scores, biases_for(programme, scores, offset))
        upper = own.bound
    elif offset is not None:  # the model has b = 0, so with another b the value is no upper bound
        own = primal(scores + offset, programme.totals)
        upper, defect = max(upper, own.bound), defect + abs(offset)
    if point is best.point:  # the reference's own bound may have been found in fractions
        upper = min(upper, best.upper + abs(own.value - with_best_b.value))
    scale = solved.size if best.value == best.gap == 0 else 0.0
    lower, upper = enclosure(lower, upper + (defect and defect * max(abs(upper), scale)))
    displacement += (own.inflation - 1) * math.sqrt(squared_norm)
    w_error = _w_error(solved, point, null_norm)
    if beta is not None and not (w is None and z is None):  # both must be right
        w_error = max(w_error, _w_error(solved, _point(svm, solved, None, None, None, beta)[0], 0))
    right = space.scores(best.point) + programme.of_group(midpoints(best.biases))
    unit = _unit_of_errors(solved, right)
    in_scores = score_error(scores + programme.of_group(midpoints(biases)) - right, right, unit)
    if offset is not None and len(biases):
        nearest = np.clip(offset, *with_open_ends(programme, *b_ends(biases)))
        in_scores = max(in_scores, float(abs(offset - nearest)) / unit)
    # An inflation that only corrects roundoff is kept in the reported w and b.
    inflation = with_best_b.inflation if with_best_b.inflation < 1 + CERTIFIED else 1
    return Judgement(
        certificate=Certificate(
            lower=float(lower),
            upper=float(upper),
            distance=math.sqrt(2 * (upper - lower)) + float(displacement),
            deviation=float(max(w_error, in_scores)),
            _scale=float(scale),
        ),
        point=inflation * point,
        biases=inflation * biases,
        offset=offset,
        own_beta=own_beta,
        value=own.value,
        inflation=own.inflation,
        w_error=w_error,
        score_error=in_scores,
        unit=unit,
        bias_cost=0.0 if b is None else own.value - with_best_b.value,
        defect=defect,
        scale=scale,
    )


def is_rounded_optimum(solved: Reference, beta: np.ndarray) -> bool:
    """Whether β is the reference's to its last digits, and so stands for w* even if Σβφ is off."""
    best = solved.best.beta
    return bool(np.all(np.abs(beta - best) <= negligible(np.abs(best), 0)))


def _read(value: Any, name: str, length: int) -> np.ndarray | None:
    return None if value is None else as_vector(value, name, length)


def _point(
    svm: Model, solved: Reference, w: Any, z: Any, from_alpha: Any, beta: Any
) -> tuple[np.ndarray, float, float]:
    """The answer's point, the part of ‖w‖² in null(Aᵀ), and how far a repair moved it."""
    if w is not None:
        point = svm._samples.map.from_w(w)
        return point, max(float(w @ w - point @ point), 0), 0
    if z is not None:
        return svm._samples.map.from_z(z), 0, 0
    if beta is None and is_rounded_optimum(solved, from_alpha):
        return solved.best.point, 0, 0
    coefficients = from_alpha if beta is None else as_beta(svm, beta)
    centred = solved.canonical.programme.features.combine(coefficients)
    shift = solved.canonical.origin * coefficients.sum()
    if beta is None:  # the shift vanishes once yᵀα = 0 is repaired
        return centred, 0, float(np.linalg.norm(shift))
    return centred + shift, 0, 0


def _unit_of_errors(solved: Reference, outputs: np.ndarray) -> float:
    """What errors in scores are relative to. For ``OneClass`` it is their spread, if below ρ."""
    programme, spread = solved.canonical.programme, float(np.abs(outputs).max())
    if len(programme.totals) != 1 or not programme.totals.any():
        return solved.unit
    all_on_margin = spread <= margin_roundoff(programme, solved.best)
    return solved.unit if all_on_margin else min(spread, solved.unit)


def _w_error(solved: Reference, point: np.ndarray, null_norm: float) -> float:
    """``Judgement.w_error``."""
    space, best = solved.canonical.programme.features, solved.best
    distance = math.sqrt(space.squared_norm(point - best.point) + null_norm)
    size, lengths = math.sqrt(best.squared_norm), np.sqrt(space.squared_lengths)
    moving = solved.unit / (lengths.max() or 1)
    is_zero = size <= _MAX_ZERO_W * min(np.abs(best.beta) @ lengths, moving)
    explicit = space.coordinates is not None
    roundoff = best.error_estimate.point**2 if explicit else space.norm_roundoff(best.beta)
    is_zero |= size**2 <= roundoff / CERTIFIED
    return distance / (math.sqrt(2 * solved.size) if is_zero else size)


def _defect_of_z(svm: Model, z: np.ndarray, point: np.ndarray, unit: float) -> float:
    """How far z is from Aᵀw: relative to z, or in the scores that it gives."""
    X, miss = svm._samples.kept(svm._kept_rows), z - svm._samples.map.to_z(point)
    X = shifted(X, centre_of(X, svm.bias))
    radius = math.sqrt((X**2).sum(axis=1).max()) or 1.0
    relative = float(np.linalg.norm(miss)) / max(float(np.linalg.norm(z)), unit / radius)
    return max(relative, score_error(X @ miss, X @ z, unit))
