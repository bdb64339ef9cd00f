"""The KKT conditions, which an optimal answer meets, and which of them this one breaks."""

import math
from dataclasses import dataclass

import numpy as np

from cvxsvm._base.validation import listed
from cvxsvm.analysis.diagnosis.answer import SLIGHT, Answer, Scores, percent

# First-order solvers meet constraints to an absolute tolerance. This is twice OSQP's default.
_SOLVER_TOLERANCE = 2e-3

# A miss of this share of the largest α is gross even if it is within that tolerance.
_MOST_OF_ALPHA = 0.5

# Σαyφ(x) magnifies small errors in α, so it must be this far from w to be another vector.
_OTHER_VECTOR = 0.1


@dataclass(frozen=True)
class Breach:
    """A broken condition. It is ``gross`` if no solver's tolerance would explain it."""

    cause: str
    sentence: str
    gross: bool


def breaches(answer: Answer, tol: float) -> list[Breach]:
    """Each condition that the answer breaks by more than ``tol``, relatively."""
    found = [_fixed_bias(answer, tol)]
    if answer.alpha is not None:
        found += [check(answer, answer.alpha, tol) for check in (_box, _balance, _stationarity)]
    return [breach for breach in found if breach]


def gross_breaches(answer: Answer) -> list[Breach]:
    return [breach for breach in breaches(answer, 0.0) if breach.gross]


def broken_rows(answer: Answer, tol: float) -> str | None:
    """The rows that break complementary slackness (theorem 9), by the optimal α if none is given.

    Every optimal w and b meets it with every optimal α, so the stand-in blames no right answer.
    """
    svm, rows = answer.svm, answer.rows
    alpha = (answer.solution._alpha if answer.alpha is None else answer.alpha)[rows]
    excess = svm.y[rows] * answer.scores.values - 1
    room = math.sqrt(tol) * np.abs(alpha).max()
    miss = np.maximum(excess * (alpha > room), -excess * (alpha < answer.caps - room))
    worst = np.argsort(-miss, kind="stable")[: np.count_nonzero(miss > tol)]
    if not len(worst):
        return None
    i = worst[0]
    need = "at most" if excess[i] > 0 else "at least"
    whose = "the optimal " if answer.alpha is None else ""
    return (
        f"Rows that break the KKT conditions, worst first and counting from 0: "
        f"{listed(rows[worst])}.\nRow {rows[i]} has {whose}α = {alpha[i]:.4g}, so its label times "
        f"its score should be {need} 1, but is {excess[i] + 1:.7g}."
    )


def _fixed_bias(answer: Answer, tol: float) -> Breach | None:
    if answer.svm.bias or abs(b := answer.b or 0.0) <= tol:
        return None
    sentence = f"It has b = {b:.4g}, in a problem that fixes b at 0."
    return Breach("wrong_bias", sentence, abs(b) > SLIGHT)


def _box(answer: Answer, alpha: np.ndarray, tol: float) -> Breach | None:
    cost = np.zeros(len(alpha))
    cost[answer.rows] = answer.caps
    beyond, scale = np.maximum(-alpha, alpha - cost), answer.solution._alpha.max()
    i, outside = beyond.argmax(), np.flatnonzero(beyond > tol * scale)
    if not len(outside):
        return None
    box = "at least 0" if math.isinf(cost[i]) else f"from 0 to {cost[i]:g}"
    sentence = (
        f"Its α is outside the box: α[{i}] = {alpha[i]:.7g}, and it "
        f"should be {box}. The rows outside are: {listed(outside)}."
    )
    return Breach("outside_box", sentence, _is_gross(beyond[i] / scale, beyond[i]))


def _balance(answer: Answer, alpha: np.ndarray, tol: float) -> Breach | None:
    if answer.imbalance <= tol:
        return None
    total = float(answer.svm.y @ alpha)
    sentence = f"Its α has Σyα = {total:.4g}, and with a free b that sum over the rows must be 0."
    share = abs(total) / np.abs(alpha).max()
    return Breach("unbalanced", sentence, _is_gross(share, abs(total)))


def _stationarity(answer: Answer, alpha: np.ndarray, tol: float) -> Breach | None:
    if answer.u is None:
        return None
    sums = (answer.products_from_alpha(centred=centred) for centred in (False, True))
    distance = min(
        Scores.of(answer.svm, products, 0.0).w_distance(answer.scores, answer.unit)
        for products in sums
    )
    if distance <= math.sqrt(tol):
        return None
    sentence = (
        "Its w is not Σαyx, the sum over the rows of α times label times features: their scores "
        f"differ by {percent(distance)}."
    )
    matters = answer.scores.size + answer.optimal.size > _SOLVER_TOLERANCE
    return Breach("w_not_from_alpha", sentence, matters and distance > _OTHER_VECTOR)


def _is_gross(share: float, amount: float) -> bool:
    """Whether a miss of this amount, and this share of the largest α, is more than tolerance."""
    return share > SLIGHT and (amount > _SOLVER_TOLERANCE or share > _MOST_OF_ALPHA)
