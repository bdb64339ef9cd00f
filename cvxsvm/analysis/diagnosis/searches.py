"""The neighbours that have a number to be found: the C, or the γ, that a solver really used."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np
from scipy import optimize

from cvxsvm import kernels
from cvxsvm.analysis.diagnosis.answer import SLIGHT, Answer
from cvxsvm.analysis.diagnosis.neighbours import Neighbour, Suspect
from cvxsvm.analysis.diagnosis.scores import Scores, rms, solved
from cvxsvm.models.solution import Solution
from cvxsvm.models.svm import SVM

# How many powers of ten are searched, either side of the stated value.
_DECADES_OF_C, _DECADES_OF_GAMMA = 5, 3

# Within one power of ten, this many solves give C to three digits.
_MOST_SOLVES = 9

# Scores that differ by less than this share are those of one answer.
_SAME = 1e-3

# If C times or over this gives the same answer, then the answer does not tell C.
_NEARBY = 1.1


def suspects(svm: SVM) -> Iterator[Suspect]:
    yield Suspect(("wrong_C",), _other_C, guesses=1)
    if isinstance(svm.kernel, kernels.RBF | kernels.Polynomial):
        yield Suspect(("wrong_gamma",), _other_gamma, guesses=1)


def could_be_early_or_other_C(answer: Answer) -> bool:
    """Whether w has a direction that a wrong C and an early stop both give.

    One is the optimum's own, when there is no α to show the bound. The other is Σyφ(x): it is
    the optimum for a small C, and the first step of every gradient method.
    """
    if answer.alpha is not None:
        shares = answer.alpha[answer.rows] / answer.weights[answer.rows]
        return bool(shares.min() > (1 - SLIGHT) * shares.max())
    first_step = answer.features[answer.rows] @ (answer.svm.y * answer.weights @ answer.features)
    slopes = [answer.optimal.slopes, Scores.of(answer.svm, first_step, 0.0).slopes]
    return any(_parallel(answer.scores.slopes, other) for other in slopes)


def _parallel(first: np.ndarray, second: np.ndarray) -> bool:
    if not (first.any() and second.any()):
        return False
    return rms(first / rms(first) - second / rms(second)) < _SAME


def _other_C(answer: Answer) -> Neighbour | None:
    svm = answer.svm
    if not answer.scores.size:
        return None
    if answer.alpha is None:
        C = _C_of_same_norm(answer)
    else:
        C = float(np.max(answer.alpha[answer.rows] / answer.weights[answer.rows]))
    if not C > 0:
        return None
    scores = answer.optimum_of(svm.replace(C=C))

    above, below = (svm.replace(C=C * factor) for factor in (_NEARBY, 1 / _NEARBY))

    def is_shared_with(other: SVM) -> bool:
        return scores.w_distance(answer.optimum_of(other), answer.unit) < _SAME

    stated = "the hard margin" if math.isinf(svm.C) else f"C = {svm.C:g}"
    sentence = f"It solves the problem with C = {C:.3g}, where it was given {stated}."
    telling = not could_be_early_or_other_C(answer)
    if answer.alpha is None and svm.C / 2 < C < svm.C:
        # Gradient steps from 0 build each α up to C, so a late stop is nearly a C a little less.
        telling &= answer.scores.w_distance(scores, answer.unit) < _SAME
    if answer.alpha is not None:
        if C > svm.C and "bound" not in solved(svm.replace(C=2 * C)).kinds:
            telling = False  # α may have no upper bound at all, which is `outside_box`
    elif "bound" not in solved(above).kinds:
        sentence = f"It solves the hard margin, as any large C does, where it was given {stated}."
    elif is_shared_with(above) or is_shared_with(below):
        sentence += " On these data a range of C gives that answer, so the value may be another."
    return Neighbour(scores, sentence, fitted=C, telling=telling)


def _C_of_same_norm(answer: Answer) -> float:
    """‖w*‖ never falls as C rises, so the C that gives the answer's ‖w‖ can be bracketed."""
    svm, norm = answer.svm, float(np.linalg.norm(np.asarray(answer.u)))
    alpha = answer.solution._alpha
    start = svm.C if math.isfinite(svm.C) else alpha.max() / answer.weights.max()

    @cache
    def at(decades: float) -> Solution:
        return solved(svm.replace(C=start * 10.0**decades))

    def excess(decades: float) -> float:
        return round(1 / at(decades).margin / norm - 1, 5)  # so that a flat stretch is a root

    step = -1 if excess(0) > 0 else 1
    for end in range(step, step * (_DECADES_OF_C + 1), step):
        if excess(end) * step >= 0:
            root = optimize.brentq(excess, end - step, end, maxiter=_MOST_SOLVES, disp=False)
            return start * 10.0**root
        if step > 0 and "bound" not in at(end).kinds:  # the hard margin, where ‖w‖ stops rising
            break
    return start * 10.0**end


def _other_gamma(answer: Answer) -> Neighbour | None:
    svm, kernel = answer.svm, answer.svm.kernel
    assert isinstance(kernel, kernels.RBF | kernels.Polynomial)
    assert answer.alpha is not None
    if not answer.alpha.any():
        return None

    def with_gamma(decades: float) -> Answer:
        changed = replace(kernel, gamma=kernel.gamma * 10**decades)
        return replace(answer, svm=svm.replace(kernel=changed))

    def residual(decades: float) -> float:
        return _kkt_residual(with_gamma(decades))

    step = 1 / 8
    coarse = min(np.arange(-_DECADES_OF_GAMMA, _DECADES_OF_GAMMA + step, step), key=residual)
    decades = optimize.minimize_scalar(residual, bounds=(coarse - step, coarse + step)).x
    other, gamma = with_gamma(decades), kernel.gamma * 10**decades
    sentence = (
        f"It solves the problem with the kernel's gamma = {gamma:.3g}, "
        f"where it was given gamma = {kernel.gamma:g}."
    )
    return Neighbour(other.optimal, sentence, seen=other.scores, fitted=gamma)


def _kkt_residual(answer: Answer) -> float:
    """How far one projected gradient step moves α. It is 0 at the optimum, and needs no solve."""
    svm, rows = answer.svm, answer.rows
    y, alpha = svm.y[rows], np.asarray(answer.alpha)[rows]
    cost = svm.C * answer.weights[rows]
    products, b = answer.products_from_alpha(centred=False), answer.b or 0.0
    room = np.maximum(np.minimum(alpha, cost - alpha), 0)
    if svm.bias and answer.b is None and room.any():
        b = np.average(y - products, weights=room)
    # Misses count against the spread of the scores, or else a flat kernel would excuse any α.
    step = np.abs(alpha).max() / (products.std() or 1)
    return rms(alpha - np.clip(alpha + step * (1 - y * (products + b)), 0, cost))
