"""The problems next to the stated one, each of which a common slip solves instead."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import accumulate, product
from typing import Any

import cvxpy as cp
import numpy as np
from scipy import optimize, sparse

from cvxsvm import kernels
from cvxsvm.analysis.diagnosis.answer import SLIGHT, Answer, Scores, rms, solved
from cvxsvm.models import SVM, Solution, SquaredHingeSVM, on_samples

# How many powers of ten are searched, either side of the stated value.
_DECADES_OF_C, _DECADES_OF_GAMMA = 5, 3
# A ridge on K below the first of these powers of ten does not show, and none is above the second.
_DECADES_OF_RIDGE = -3, 1

# Within one power of ten, this many solves give C to three digits.
_MOST_SOLVES = 9

# Scores that differ by less than this share are those of one answer.
_SAME = 1e-3

# An answer is the hard margin's if no α is at its bound when C is this many times as large.
_NEARBY = 1.1


@dataclass(frozen=True, eq=False)
class Neighbour:
    """The scores that a slip leads to, and a sentence on it.

    Attributes:
        seen: The answer's own scores, if the slip changes them, as another kernel does.
        fitted: The number, if any, that was chosen to suit the answer.
        fixed: Whether that number would be written into a solver, and so never change.
        conclusive: Whether a match is evidence of this slip, and not as much of something else.
    """

    scores: Scores
    sentence: str
    seen: Scores | None = None
    fitted: float | None = None
    fixed: bool = False
    conclusive: bool = True


@dataclass(frozen=True, eq=False)
class Suspect:
    """One explanation to try.

    Attributes:
        find: Its neighbour for an answer, or None if it has none.
        guesses: How much it assumes beyond one slip: each further slip or fitted number is one.
    """

    causes: tuple[str, ...]
    find: Callable[[Answer], Neighbour | None]
    guesses: int = 0


_SENTENCES = {
    "penalized_bias": "It has ½b² in its objective, as LinearSVC does, but b should be free.",
    "no_bias": "It solves the problem with b fixed at 0, but b should be free.",
    "squared_hinge": "It squares the hinge, which should not be squared.",
    "mean_loss": "It averages the hinge where it should sum it, which divides C by the number of "
    "rows.",
    "missing_half": "It minimises ‖w‖² + C Σ hinge, with the ½ lost, which halves C.",
}
_HALF_DUAL = (
    "It maximises Σα − ‖w‖² where the dual is Σα − ½‖w‖², so the ½ before the quadratic term is "
    "lost. A margin of ½ in place of 1 does the same."
)
_FLIPPED = "Its negative is optimal, so it takes the first class as +1, not the second."
_FLIPPED_IN_DUAL = "Taking the first class as +1, not the second, keeps α and negates b."
_ZERO_ONE = (
    "It fits the second class alone, as happens with labels 0 and 1 in place of −1 and +1, or "
    "when a label multiplies only part of the score wᵀx + b."
)


def suspects(svm: SVM, *, several: bool) -> Iterator[Suspect]:
    """Every slip, and each usual pair. Some show only in the answers to ``several`` problems."""
    soft = math.isfinite(svm.C)
    biases = [(), ("penalized_bias",), ("no_bias",)] if svm.bias else [()]
    prices = [(), ("mean_loss",), ("missing_half",)] if soft else [()]
    for causes in filter(None, (bias + price for price in prices for bias in biases)):
        yield Suspect(causes, partial(_restated, causes), guesses=len(causes) - 1)
    yield Suspect(("flipped_labels",), _flipped)
    yield Suspect(("flipped_labels",), _flipped_in_dual)
    yield Suspect(("zero_one_labels",), _zero_one)
    yield Suspect(("missing_half",), _half_lost_in_dual)
    if soft:  # each counts as a guess, as an unfinished ascent on the dual can look like these
        for causes in (("squared_hinge", *bias) for bias in biases[:2]):
            yield Suspect(causes, partial(_restated, causes), guesses=1)
        halved = partial(_restated, ("squared_hinge",), share_of_C=0.5)  # ½C Σ hinge² is usual too
        yield Suspect(("squared_hinge",), halved, guesses=1)
    yield Suspect(("wrong_C",), _other_C, guesses=1)
    if isinstance(svm.kernel, kernels.RBF | kernels.Polynomial):
        yield Suspect(("wrong_gamma",), _other_gamma, guesses=1)
    if several:
        yield Suspect(("ridged_kernel",), _ridged, guesses=1)
        yield from (Suspect(("unsquared_norm",), partial(_unsquared, k)) for k in (0.5, 1) if soft)


def _restated(causes: tuple[str, ...], answer: Answer, share_of_C: float = 1.0) -> Neighbour:
    """The problem with each of these slips in its objective."""
    svm = _with_penalised_bias(answer) if "penalized_bias" in causes else answer.svm
    divisors = {"mean_loss": answer.weights.sum(), "missing_half": 2}
    C = share_of_C * svm.C / math.prod(divisors.get(cause, 1) for cause in causes)
    model = SquaredHingeSVM if "squared_hinge" in causes else SVM
    terms = svm._terms | {"C": C, "bias": svm.bias and "no_bias" not in causes}
    problem = on_samples(model, svm._samples, **terms)
    sentence = " ".join(_SENTENCES[cause] for cause in causes)
    has_small_b = "no_bias" in causes and answer.b  # as a right solver has on its way from 0
    return Neighbour(answer.optimum_of(problem), sentence, conclusive=not has_small_b)


def _flipped(answer: Answer) -> Neighbour:
    best = answer.optimal
    return Neighbour(Scores(-best.slopes, -best.level, best.leeway), _FLIPPED)


def _flipped_in_dual(answer: Answer) -> Neighbour | None:
    """Swapping the classes leaves α as it was, so without w it shows only in the sign of b."""
    if answer.u is not None or not answer.b:
        return None
    seen = replace(answer.scores, level=answer.scores.level - 2 * answer.b)
    return Neighbour(answer.optimal, _FLIPPED_IN_DUAL, seen=seen)


def _zero_one(answer: Answer) -> Neighbour | None:
    svm, second = answer.svm, answer.svm.y > 0
    if svm.bias:  # one class alone is fitted by w = 0 and any b ≥ 1
        flat = Scores(np.zeros(len(answer.rows)), max(answer.scores.level, 1))
        if answer.alpha is None:
            return None if answer.b is None else Neighbour(flat, _ZERO_ONE)
        # In that dual Σyα = 0 holds the second class at α = 0, and nothing holds the first below C.
        shares = answer.alpha[answer.rows] / answer.caps
        fits = np.allclose(shares, ~second[answer.rows], rtol=0, atol=1e-2)
        return Neighbour(flat, _ZERO_ONE, seen=flat) if fits else None
    if math.isinf(svm.C):
        return None
    if svm.kernel is None:
        problem = svm.replace(X=answer.features * second[:, None], A=None)
    else:
        K = svm._samples.gram * np.outer(second, second)
        problem = svm.replace(X=K, A=None, kernel="precomputed")
    products = answer.products(second * solved(problem)._alpha)
    return Neighbour(Scores.of(svm, products, 0.0), _ZERO_ONE)


def _half_lost_in_dual(answer: Answer) -> Neighbour | None:
    """Put α = α′/2 in Σα − ‖Σαyφ‖², and it is half the right dual in α′, with 2C for C."""
    if answer.alpha is None and answer.freedom == 1:
        return None  # one weight that happens to be halved is no evidence
    doubled = answer.optimum_of(answer.svm.replace(C=2 * answer.svm.C))
    leeway = math.inf if answer.svm.bias else 0.0  # no b suits that w, so recipes for b differ
    return Neighbour(Scores(doubled.slopes / 2, doubled.level / 2, leeway), _HALF_DUAL)


def _unsquared(factor: float, answer: Answer) -> Neighbour | None:
    """The gradient of k‖w‖ is kw/‖w‖, so its minimiser is also the SVM's at the price C‖w‖/k."""
    if answer.u is None:
        return None
    svm, w, b = answer.svm, cp.Variable(len(answer.u)), cp.Variable()
    hinge = cp.pos(1 - cp.multiply(svm.y, answer.features @ w + svm.bias * b))
    cp.Problem(cp.Minimize(factor * cp.norm(w) + svm.C * cp.sum(hinge))).solve("CLARABEL")
    problem = svm.replace(C=svm.C * np.linalg.norm(w.value) / factor)  # which gives b's interval
    sentence = "It penalises ‖w‖, as cp.norm(w) does, but the norm should be squared: ½‖w‖²."
    return Neighbour(answer.optimum_of(problem), sentence, conclusive=False)  # a large C fits too


def _ridged(answer: Answer) -> Neighbour:
    """The dual on K + δI. Recipes for b differ in which K they use, so b is left out."""
    svm, leeway = answer.svm, math.inf if answer.svm.bias else 0.0
    K = answer.features @ answer.features.T if svm.kernel is None else svm._samples.gram

    @cache
    def at(decades: float) -> Scores:
        ridged = K + 10**decades * np.eye(len(K))
        alpha = solved(svm.replace(X=ridged, A=None, kernel="precomputed"))._alpha
        return Scores.of(svm, answer.products(alpha), 0.0, leeway)

    def distance(decades: float) -> float:
        return answer.scores.w_distance(at(decades), answer.unit)

    decades = optimize.fminbound(distance, *_DECADES_OF_RIDGE, xtol=0.01)
    sentence = (
        f"It solves the dual with {10**decades:.2g} added to the diagonal of K. If that is there "
        "to steady the solver, 1e-9 is enough."
    )
    return Neighbour(at(decades), sentence, fitted=10**decades, fixed=True)


def _with_penalised_bias(answer: Answer) -> SVM:
    """Then b is one more weight, on a constant feature."""
    svm = answer.svm
    if svm.kernel is not None:
        return svm.replace(X=svm._samples.gram + 1, A=None, kernel="precomputed", bias=False)
    return svm.replace(X=with_constant(answer.features, 1), A=None, bias=False)


def with_constant(X: Any, value: float) -> Any:
    """X with one more column, which holds that value."""
    stack: Any = sparse.hstack if sparse.issparse(X) else np.hstack
    return stack([X, np.full((X.shape[0], 1), value)])


def could_be_early_or_other_C(answer: Answer) -> bool:
    """Whether w has a direction that a wrong C and an early stop both give.

    One is the optimum's own, when there is no α to show the bound. The other is Σyφ(x): it is
    the optimum for a small C, and the first step of every gradient method.
    """
    if answer.alpha is not None:
        shares = answer.alpha[answer.rows] / answer.weights[answer.rows]
        return bool(shares.min() > (1 - SLIGHT) * shares.max())
    first_step = answer.products(answer.weights)
    own, others = answer.scores, [answer.optimal, Scores.of(answer.svm, first_step, 0.0)]
    return any(
        rms(own.slopes / own.size - other.slopes / other.size) < _SAME
        for other in others
        if own.size and other.size
    )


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
    stated = "the hard margin" if math.isinf(svm.C) else f"C = {svm.C:g}"
    sentence = f"It solves the problem with C = {C:.3g}, where it was given {stated}."
    conclusive = not could_be_early_or_other_C(answer)
    if answer.alpha is None and svm.C / 2 < C < svm.C:
        # Gradient steps from 0 build each α up to C, so a late stop is nearly a C a little less.
        conclusive &= answer.scores.w_distance(scores, answer.unit) < _SAME
    if answer.alpha is not None:
        if C > svm.C and "bound" not in solved(svm.replace(C=2 * C)).kinds:
            conclusive = False  # α may have no upper bound at all, which is `outside_box`
    elif "bound" not in solved(svm.replace(C=_NEARBY * C)).kinds:
        sentence = f"It solves the hard margin, as any large C does, where it was given {stated}."
    # Under a hard margin, any C that the solver uses is written into it, so it cannot vary.
    return Neighbour(scores, sentence, fitted=C, fixed=math.isinf(svm.C), conclusive=conclusive)


def follow_a_rule(answers: Sequence[Answer], found: Sequence[Neighbour], room: float) -> bool:
    """Whether one price k·C^p·n^q gives every answer, with distances that sum to ``room`` at most.

    A mistaken C follows such a rule, as 1/C and nC do. A solver with another norm of w may also
    match some C on each problem, but those values follow none.
    """

    def misses(known: Answer, price: Any, p: int, q: int) -> Iterator[float]:
        for answer in answers:
            ratio = (answer.svm.C / known.svm.C) ** p * (len(answer.rows) / len(known.rows)) ** q
            best = answer.optimum_of(answer.svm.replace(C=ratio * price))
            yield answer.scores.w_distance(best, answer.unit)

    return any(
        all(total <= room for total in accumulate(misses(known, neighbour.fitted, p, q)))
        for known, neighbour in zip(answers, found, strict=True)
        for p, q in product((1, 0, -1), repeat=2)
    )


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
    products, b = answer.products_from_alpha(centred=False), answer.b or 0.0
    room = np.maximum(np.minimum(alpha, answer.caps - alpha), 0)
    if svm.bias and answer.b is None and room.any():
        b = np.average(y - products, weights=room)
    # Misses count against the spread of the scores, or else a flat kernel would excuse any α.
    step = np.abs(alpha).max() / (products.std() or 1)
    return rms(alpha - np.clip(alpha + step * (1 - y * (products + b)), 0, answer.caps))
