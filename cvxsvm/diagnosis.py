"""Why an answer is wrong: the neighbouring problems that it solves instead."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm.errors import NotSeparableError, SolveError
from cvxsvm.model import samples, weights
from cvxsvm.qp.bounds import CERTIFIED
from cvxsvm.reference.answers import Judgement, certify, judge
from cvxsvm.reference.certificate import Certificate
from cvxsvm.reference.optimum import optimum
from cvxsvm.reference.squared_hinge import SquaredHinge
from cvxsvm.svm import SVM
from cvxsvm.validation import as_vector

_SENTENCES = {
    "penalized_bias": "It minimises ½(‖w‖² + b²) + C Σ hinge, as LIBLINEAR does, but b should "
    "not be penalised.",
    "no_bias": "It is optimal with b fixed at 0, but b should be free.",
    "squared_hinge": "It minimises ½‖w‖² + C Σ hinge², but the hinge should not be squared.",
    "mean_loss": "It averages the hinge where it should sum it, which divides C by n.",
    "missing_half": "It minimises ‖w‖² + C Σ hinge, with the ½ lost, which halves C.",
    "flipped_labels": "Its negative is optimal, so it takes the first class as +1, not the second.",
    "flipped_bias": "It is optimal with −b, so it scores wᵀx − b where it should score wᵀx + b.",
}
_BOTH = "It both squares the hinge and penalises b, as scikit-learn's LinearSVC does by default."
_NEITHER = "It solves none of the usual neighbouring problems."


@dataclass(frozen=True, kw_only=True)
class Diagnosis:
    """The result of ``diagnose``.

    Attributes:
        certificate: The answer's certificate for the problem as stated.
        causes: Empty if the answer is certified. Otherwise each neighbouring problem that it
            solves to 1e-6: ``penalized_bias``, ``no_bias``, ``squared_hinge``, ``mean_loss``,
            ``missing_half``, ``flipped_labels``, ``flipped_bias``. Failing those, ``not_optimal``.
        explanation: The verdict, and a sentence for each cause.
    """

    certificate: Certificate
    causes: tuple[str, ...]
    explanation: str

    def __str__(self) -> str:
        return self.explanation


def diagnose(svm: SVM, *, w: Any, b: Any = None) -> Diagnosis:
    """Certify (w, b) as given, and if it is wrong, name the problems that it does solve.

    An omitted b is the best one for each problem in turn.
    """
    judged = judge(svm, w=w, b=b)
    certificate = judged.certificate
    if certificate.certified:
        verdict = f"The answer is optimal: its duality gap is {certificate.gap:.1e}."
        return Diagnosis(certificate=certificate, causes=(), explanation=verdict)
    w = as_vector(w, "w", samples(svm).map.shape[0])
    b = None if b is None else float(as_vector(b, "b", 1)[0])
    causes = tuple(cause for cause, solves in _neighbours(svm, w, b).items() if _holds(solves))
    sentences = [_SENTENCES[cause] for cause in causes]
    if not causes:
        both = svm.bias and _solves_squared_hinge(svm, w, b, penalised=True)
        sentences = [_BOTH if both else _NEITHER]
    explanation = " ".join([_verdict(judged), *sentences])
    return Diagnosis(
        certificate=certificate, causes=causes or ("not_optimal",), explanation=explanation
    )


def _verdict(judged: Judgement) -> str:
    if judged.defect:
        return "The answer is not feasible: this problem has no bias, so b must be 0."
    if math.isinf(judged.value):
        return "The answer is not feasible: it misclassifies a row, under a hard margin."
    if judged.stretch > 1 + CERTIFIED:
        return f"The answer is not feasible: its least yf is {1 / judged.stretch:.7g}, not 1."
    return (
        f"The answer is not optimal: it reaches {judged.value:.7g}, "
        f"and the optimum is {judged.certificate.lower:.7g}."
    )


def _neighbours(svm: SVM, w: np.ndarray, b: float | None) -> dict[str, Callable[[], bool]]:
    def solves(problem: SVM, w: np.ndarray, b: float | None) -> bool:
        return certify(problem, w=w, b=b).certified

    flipped = None if b is None else -b
    return {
        "penalized_bias": lambda: svm.bias and _solves_penalised(svm, w, b),
        "no_bias": lambda: svm.bias and solves(svm.replace(bias=False), w, b),
        "squared_hinge": lambda: _solves_squared_hinge(svm, w, b, penalised=False),
        "mean_loss": lambda: solves(svm.replace(C=svm.C / weights(svm).sum()), w, b),
        "missing_half": lambda: solves(svm.replace(C=svm.C / 2), w, b),
        "flipped_labels": lambda: solves(svm, -w, flipped),
        "flipped_bias": lambda: solves(svm, w, flipped),
    }


def _holds(solves: Callable[[], bool]) -> bool:
    try:
        return solves()
    except (NotSeparableError, SolveError):  # the neighbour has no optimum to share
        return False


def _solves_penalised(svm: SVM, w: np.ndarray, b: float | None) -> bool:
    """A penalised bias is one more weight, on a constant feature."""
    ones = np.column_stack([samples(svm).map.embed(svm.X), np.ones(len(svm.y))])
    neighbour = svm.replace(X=ones, A=None, bias=False)
    b = optimum(neighbour).w[-1] if b is None else b
    return certify(neighbour, w=np.append(samples(svm).map.from_w(w), b)).certified


def _solves_squared_hinge(svm: SVM, w: np.ndarray, b: float | None, *, penalised: bool) -> bool:
    """Whether the answer's value is within 1e-6 of the minimum of the squared-hinge objective."""
    if math.isinf(svm.C) or (b and not svm.bias):
        return False
    F, u = samples(svm).map.embed(svm.X), samples(svm).map.from_w(w)
    if F.shape[1] > len(F):  # only the span of the rows matters (theorem 14)
        span = np.linalg.qr(F.T).Q
        F, u = F @ span, u @ span
    free_bias = svm.bias and not penalised
    centre = F.mean(axis=0) if free_bias else np.zeros(F.shape[1])
    Z = svm.y[:, None] * np.column_stack([F - centre, np.full(len(F), float(svm.bias))])
    problem = SquaredHinge(Z, svm.C * weights(svm), free_last=free_bias)
    best = problem.minimiser()
    if best is None:
        return False
    given = np.append(u, best[-1] if b is None else b + centre @ u)
    value = problem.value(given) + max(w @ w - u @ u, 0) / 2
    return value <= problem.value(best) * (1 + CERTIFIED)
