"""``diagnose``: the verdict on an answer, and its explanation."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from cvxsvm._base.errors import InputError, warn_inaccurate
from cvxsvm._base.text import legible
from cvxsvm._base.validation import as_positive
from cvxsvm.analysis.diagnosis import conditions, neighbours, slips
from cvxsvm.analysis.diagnosis.answer import SLIGHT, Answer, percent, rms
from cvxsvm.models import SVM, Model
from cvxsvm.models.solution import ROUGH_ALPHA
from cvxsvm.qp.bounds import CERTIFIED, NEAR
from cvxsvm.reference.answers import Judgement, judge
from cvxsvm.reference.canonical import b_ends, middle_b, with_open_ends
from cvxsvm.reference.certificate import Certificate
from cvxsvm.reference.optimum import reference, warn_of_roundoff, warn_of_zero
from cvxsvm.reference.report import alpha_is_rough

Verdict = Literal["optimal", "close", "wrong"]

NO_SLIP = ("not_optimal",)

# With no slip in sight, a gap this small is taken for an early stop.
SMALL_GAP = 1e-2
# A textbook SMO stalls with its scores up to 9% off, and the usual slips are 20% off or more.
CLOSE = 0.15
# Past this distance an answer is not close, whatever value it reaches.
_LAGGING = 0.5


@dataclass(frozen=True, kw_only=True)
class Diagnosis:
    """The verdict on one answer. It is true only when the answer is optimal.

    Attributes:
        verdict: ``"optimal"`` within the tolerance; ``"close"``, as a right solver is when it
            stops early; or ``"wrong"``.
        causes: Empty if the answer is optimal, and ``("not_optimal",)`` if no slip is named.
            Otherwise the most specific of ``penalized_bias``, ``no_bias``, ``squared_hinge``,
            ``mean_loss``, ``missing_half``, ``wrong_C``, ``wrong_gamma``, ``flipped_labels``,
            ``zero_one_labels``, ``flipped_bias``, ``wrong_bias``, ``outside_box``, ``unbalanced``
            and ``w_not_from_alpha``. There are several if the answer has several slips, or if
            these data cannot tell them apart.
        certificate: The answer's certificate for the problem as stated.
        explanation: The verdict, its causes, the parts of the answer that fail, and the rows that
            break the KKT conditions.
    """

    verdict: Verdict
    certificate: Certificate
    causes: tuple[str, ...]
    explanation: str

    def __bool__(self) -> bool:
        return self.verdict == "optimal"

    def __str__(self) -> str:
        return legible(self.explanation)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "verdict" not in state:  # a pickle of version 0.1 has only its causes and its gap
            close = self.causes == NO_SLIP and self.certificate.gap <= SMALL_GAP
            vars(self)["verdict"] = "close" if close else "wrong" if self.causes else "optimal"


def optimal(certificate: Certificate, note: str = "") -> Diagnosis:
    text = f"The answer is optimal: its duality gap is {certificate.gap:.1e}. {note}".rstrip()
    return Diagnosis(verdict="optimal", certificate=certificate, causes=(), explanation=text)


def is_within(certificate: Certificate, tol: float) -> bool:
    """``certified``, at any tolerance."""
    return certificate.gap <= tol and certificate.deviation <= math.sqrt(tol)


def diagnose(
    svm: Model, *, w: Any = None, z: Any = None, b: Any = None, alpha: Any = None, tol: float = 1e-6
) -> Diagnosis:
    """Judge an answer as given, and if it is wrong, name the slip that would explain it.

    The answer is w, z = Aᵀw or α, or several of them, and with a kernel it is α. An omitted b is
    taken to be the best one.

    It is optimal if its relative duality gap is at most ``tol``, and w and the scores are within
    √tol of the optimum's, relatively. A slip is named if the scores are much nearer to those of
    the problem that the slip would solve, or if α is far from feasible. With no slip, scores
    within 15% are close. For a model other than ``SVM``, no slip is ever named.
    """
    tol = as_tolerance(tol)
    parts = {"w": w, "z": z, "b": b, "alpha": alpha}
    found = _of_svm(svm, parts, tol) if isinstance(svm, SVM) else _of_other_model(svm, parts, tol)
    solved = reference(svm)
    if solved.may_be_zero:
        warn_of_zero(svm)
    elif not found and alpha is not None and alpha_is_rough(svm, solved.canonical, solved.best):
        warn_inaccurate(ROUGH_ALPHA)  # so a right α may be judged wrong
    return found


def as_tolerance(tol: Any) -> float:
    if as_positive(tol, "tol") >= 1:
        raise InputError(f"tol is a relative gap, so it must be below 1, not {tol!r}. Try 1e-3.")
    return float(tol)


def _of_svm(svm: SVM, parts: dict[str, Any], tol: float) -> Diagnosis:
    answer = Answer.read(svm, **parts)
    if (
        is_within(answer.judged.certificate, tol)
        and answer.scores.b_distance(answer.optimal) <= math.sqrt(tol)
        and not conditions.gross_breaches(answer)
    ):
        warn_of_roundoff(svm)
        return optimal(answer.judged.certificate)
    return explained(answer, slips.named([answer]), 0, tol)


def explained(answer: Answer, found: Sequence[slips.Slip], index: int, tol: float) -> Diagnosis:
    """The diagnosis of an answer that is not optimal, and is number ``index`` in those slips."""
    breaches = conditions.breaches(answer, min(tol, NEAR))
    causes = _causes(found, conditions.gross_breaches(answer))
    verdict: Verdict = "close" if not causes and _is_close(answer) else "wrong"
    reasons = [slip.sentences[index] for slip in found]
    if len(found) > 1:
        names = " from ".join(" with ".join(slip.causes) for slip in found)
        reasons.append(f"These data cannot tell {names}: each gives this answer.")
    if not causes:
        reasons.append(_no_slip(answer, verdict))
    elif not found:  # a breach is the cause, and a table shows only the first line
        reasons += [breach.sentence for breach in breaches]
    lines = [
        " ".join([_headline(answer, tol), *reasons]),
        *(breach.sentence for breach in breaches if breach.sentence not in reasons),
        _parts(answer),
        conditions.broken_rows(answer, tol),
    ]
    return Diagnosis(
        verdict=verdict,
        certificate=answer.judged.certificate,
        causes=causes or NO_SLIP,
        explanation="\n".join(filter(None, lines)),
    )


def _causes(found: Sequence[slips.Slip], breaches: list[conditions.Breach]) -> tuple[str, ...]:
    """The slips, and each gross breach that is not merely their consequence."""
    causes = [cause for slip in found for cause in slip.causes]
    gross = [breach.cause for breach in breaches]
    explained_by = {
        "outside_box": {"wrong_C", "squared_hinge", "flipped_labels"},
        "unbalanced": {"penalized_bias", "zero_one_labels"},
        "w_not_from_alpha": {"zero_one_labels", "flipped_labels"},
    }
    causes += [cause for cause in gross if explained_by.get(cause, set()).isdisjoint(causes)]
    return tuple(dict.fromkeys(causes))


def _is_close(answer: Answer) -> bool:
    certificate, best = answer.judged.certificate, answer.solution.objective
    far = answer.judged.w_error > 1 and certificate.gap > _LAGGING  # though scores may not show it
    if far or answer.judged.defect > SLIGHT:
        return False
    if answer.score_error <= CLOSE:
        return True
    # On badly scaled data a solver can all but reach the optimal value while its scores lag.
    shortfall = certificate.gap if answer.alpha is None else 1 - certificate.lower / best
    return shortfall <= SMALL_GAP and answer.distance <= _LAGGING


def _headline(answer: Answer, tol: float) -> str:
    judged, certificate = answer.judged, answer.judged.certificate
    if not answer.svm.bias and abs(answer.b or 0) > tol:
        return "The answer is not feasible: this problem has no bias, so b must be 0."
    if judged.defect > tol:
        return "The answer is not feasible: its z is not Aᵀw."
    if math.isinf(judged.value):
        return "The answer is not feasible: it misclassifies a row, under a hard margin."
    if judged.inflation > 1 + max(tol, CERTIFIED):
        return (
            f"The answer is not feasible: its least yf is {1 / judged.inflation:.7g}, not 1, where "
            "yf is a row's label times its score."
        )
    if certificate.gap <= tol:
        return "The answer is not optimal, though these data let it come near the optimal value."
    if {"outside_box", "unbalanced"} & {b.cause for b in conditions.gross_breaches(answer)}:
        return "The answer is not feasible: its α breaks a constraint of the dual."
    return _shortfall(answer.svm, judged)


def _shortfall(model: Model, judged: Judgement) -> str:
    lower = judged.certificate.lower
    dual = "" if judged.own_beta is None else f", its dual value is {lower:.7g}"
    return (
        f"The answer is not optimal: its objective is {judged.value:.7g}{dual}, and the optimum is "
        f"{reference(model).best.value:.7g}."
    )


def _no_slip(answer: Answer, verdict: Verdict) -> str:
    if verdict == "close":
        return "It is close and shows no slip, so this looks like the right problem, stopped early."
    if not answer.scores.size:
        return "It gives every row the same score, as if the solver had never left its start."
    if answer.w_distance > CLOSE and neighbours.could_be_early_or_other_C(answer):
        return (
            "A solver that stopped early gives such an answer, and so does one with another C. "
            "These data cannot tell the two apart."
        )
    return (
        "It solves none of the usual neighbouring problems, so either it stopped far too early or "
        "it has a slip of another kind."
    )


def _parts(answer: Answer) -> str:
    """Which of w and b is off."""
    parts = [f"Its scores are off by {percent(answer.score_error)}"]
    if answer.u is None or answer.alpha is None:  # with both, that error is the worse of the two
        parts.append(f"its w by {percent(answer.judged.w_error)}")
    if answer.b is not None and f"{answer.b:.6g}" != slips.optimal_b(answer):
        parts.append(f"its b is {answer.b:.6g} where the optimal b is {slips.optimal_b(answer)}")
    return ", and ".join(parts) + "."


def _of_other_model(model: Model, answer: dict[str, Any], tol: float) -> Diagnosis:
    """``diagnose`` for a model other than the SVM. It measures, and names no slip."""
    judged = judge(model, **answer)
    certificate, in_scores = judged.certificate, _score_error(model, judged)
    if is_within(certificate, tol) and in_scores <= math.sqrt(tol):
        warn_of_roundoff(model)
        return optimal(certificate, model._AT_ZERO if reference(model).best.value == 0 else "")
    feasible = _is_feasible(model, judged.own_beta)
    close = in_scores <= CLOSE and judged.defect <= tol and feasible
    lines = [
        _shortfall(model, judged),
        f"Its w is off by {percent(judged.w_error)}, and its scores by {percent(in_scores)}.",
        "Its α breaks the constraints of the dual." * (not feasible),
        "It breaks z = Aᵀw, z ∈ col(Aᵀ) or b = 0." * (judged.defect > tol),
        "It is close, so this looks like the right problem, stopped early." * close,
    ]
    return Diagnosis(
        verdict="close" if close else "wrong",
        certificate=certificate,
        causes=NO_SLIP,
        explanation=" ".join(filter(None, lines)),
    )


def _is_feasible(model: Model, beta: np.ndarray | None) -> bool:
    """Whether any α that was given misses its constraints by no more than a solver's tolerance."""
    if beta is None:
        return True
    repair = beta - reference(model).canonical.programme.feasible(beta)
    return bool(np.abs(repair).sum() <= SLIGHT * np.abs(beta).sum())


def _score_error(model: Model, judged: Judgement) -> float:
    """The typical error in a score, each over its own size, against the nearest optimal b."""
    solved = reference(model)
    programme, best = solved.canonical.programme, solved.best
    offset = middle_b(judged.biases) if judged.offset is None else judged.offset
    right = programme.features.scores(best.point)
    miss = programme.features.scores(judged.point) + offset - right
    nearest = np.clip(miss.mean(), *with_open_ends(programme, *b_ends(best.biases)))
    return rms((miss - nearest) / np.maximum(np.abs(right + middle_b(best.biases)), judged.unit))
