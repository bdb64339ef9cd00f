"""Anyone's answer, read into the reference's terms and judged as given."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm.errors import InputError, NotApplicableError
from cvxsvm.reference.certificate import (
    CERTIFIED,
    Certificate,
    Primal,
    lower_bound,
    upper_bound,
    worst_error,
)
from cvxsvm.reference.instance import Frame
from cvxsvm.reference.optimum import Optimum, as_solution, reference
from cvxsvm.solution import Solution
from cvxsvm.svm import SVM, require_svm
from cvxsvm.validation import as_vector


@dataclass(frozen=True, eq=False, kw_only=True)
class Judgement:
    """An answer's certificate, and how far it is from the reference.

    ``squared_error`` is ‖w − w*‖², ``bias_cost`` is what its own b loses against the best b for
    its w, and ``defect`` is its relative violation of z = Aᵀw, z ∈ col(Aᵀ) or b = 0.
    """

    certificate: Certificate
    point: np.ndarray
    biases: tuple[float, float]
    value: float
    stretch: float
    squared_error: float
    bias_cost: float
    defect: float

    def error(self, objective: float) -> float:
        """The most by which this answer, with that claimed value, can be off, relatively."""
        return worst_error(objective, self.certificate.lower, self.certificate.upper)

    def solution(self, svm: SVM, objective: float, solver: str) -> Solution:
        solved = reference(svm)
        answer = Optimum(
            alpha=solved.best.alpha,
            point=self.point,
            biases=self.biases,
            value=objective,
            lower=self.certificate.lower,
            upper=self.certificate.upper,
            solver=solver,
        )
        return as_solution(svm, solved.frame, answer)


def certify(
    svm: SVM, *, w: Any = None, z: Any = None, b: Any = None, alpha: Any = None
) -> Certificate:
    """Bound the optimum from anyone's answer: D(α) ≤ optimum ≤ P(w, b), by theorem 7.

    An omitted w comes from z as (Aᵀ)†z, or else from α as Σαyφ(x). An omitted b is the best one
    for that w, and an omitted α is the reference's. An infeasible answer is repaired so that the
    bounds hold, and the size of the repair is added to the gap.
    """
    return judge(svm, w=w, z=z, b=b, alpha=alpha).certificate


def judge(
    svm: SVM, *, w: Any = None, z: Any = None, b: Any = None, alpha: Any = None, beta: Any = None
) -> Judgement:
    """``certify``, with all that was found on the way. ``beta`` gives w = Σβφ(x)."""
    n = len(require_svm(svm).y)
    if all(part is None for part in (w, z, alpha, beta)):
        raise InputError("There is no answer to judge. Give w, z or alpha.")
    if svm.kernel is not None and not (w is None and z is None):
        raise NotApplicableError("With a kernel there is no w or z. Give the answer as alpha.")
    m, d = svm._map.shape
    w, z, b = _read(w, "w", m), _read(z, "z", d), _read(b, "b", 1)
    alpha, beta = _read(alpha, "alpha", n), _read(beta, "beta", n)
    solved = reference(svm)
    frame, instance, space = solved.frame, solved.frame.instance, solved.frame.instance.space

    lower = solved.best.lower
    if alpha is not None:
        on_removed_rows = float(np.abs(np.delete(alpha, frame.rows)).sum())
        lower = lower_bound(instance, alpha[frame.rows]) - on_removed_rows

    point, unseen_norm, displacement = _point(svm, frame, w, z, alpha, beta)
    scores, squared_norm = space.scores(point), space.squared_norm(point) + unseen_norm
    low, high = instance.best_biases(scores)

    def primal(offset: float) -> Primal:
        return upper_bound(instance, point, squared_norm, instance.y * (scores + offset), lower)

    best = primal((low + high) / 2)
    own = best if b is None else primal(b[0] + frame.origin @ point)
    defect = 0.0 if z is None else _template_defect(svm, frame, z, point)
    upper = own.bound
    if b is not None and not svm.bias:  # its own value may then be below the optimum
        defect, upper = defect + abs(float(b[0])), max(upper, best.bound)
    upper *= 1 + defect
    displacement += (own.stretch - 1) * math.sqrt(squared_norm)
    distance = math.sqrt(2 * max(upper - lower, 0)) + displacement
    stretch = best.stretch if best.stretch < 1 + CERTIFIED else 1.0  # hand back no real repair
    return Judgement(
        certificate=Certificate(lower=lower, upper=upper, distance=distance),
        point=stretch * point,
        biases=(stretch * low, stretch * high),
        value=own.value,
        stretch=own.stretch,
        squared_error=space.squared_norm(point - solved.best.point) + unseen_norm,
        bias_cost=0.0 if b is None else own.value - best.value,
        defect=defect,
    )


def _read(value: Any, name: str, length: int) -> np.ndarray | None:
    return None if value is None else as_vector(value, name, length)


def _point(
    svm: SVM, frame: Frame, w: Any, z: Any, alpha: Any, beta: Any
) -> tuple[np.ndarray, float, float]:
    """The answer's point, the part of ‖w‖² that no input sees, and how far a repair moved it."""
    if w is not None:
        point = svm._map.from_w(w)
        return point, max(float(w @ w - point @ point), 0), 0
    if z is not None:
        return svm._map.from_z(z), 0, 0
    coefficients = (svm.y * alpha if beta is None else beta)[frame.rows]
    centred, shift = frame.instance.space.combine(coefficients), frame.origin * coefficients.sum()
    if beta is None:  # the shift vanishes once yᵀα = 0 is repaired
        return centred, 0, float(np.linalg.norm(shift))
    return centred + shift, 0, 0


def _template_defect(svm: SVM, frame: Frame, z: np.ndarray, point: np.ndarray) -> float:
    """How far z is from Aᵀw: as a share of z, or in the scores that it gives."""
    X, miss = svm.X[frame.rows] - frame.centre, z - svm._map.to_z(point)
    radius = float(np.linalg.norm(X, axis=1).max()) or 1.0
    share = float(np.linalg.norm(miss)) / max(float(np.linalg.norm(z)), 1 / radius)
    return max(share, float(np.max(np.abs(X @ miss) / np.maximum(np.abs(X @ z), 1))))
