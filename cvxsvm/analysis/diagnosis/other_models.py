"""The diagnosis of an answer to a model other than the SVM. It measures, and names no slip."""

import math
from typing import Any

import numpy as np

from cvxsvm.analysis.diagnosis.answer import SLIGHT
from cvxsvm.analysis.diagnosis.result import CLOSE, NO_SLIP, Diagnosis, is_within, optimal
from cvxsvm.analysis.diagnosis.scores import percent, rms
from cvxsvm.models.base import Model
from cvxsvm.reference.answers import Judgement, judge
from cvxsvm.reference.biases import b_ends, middle_b, opened
from cvxsvm.reference.optimum import reference, warn_of_doubt


def diagnosed(model: Model, answer: dict[str, Any], tol: float) -> Diagnosis:
    """``diagnose``, given its w, z, b and alpha."""
    judged = judge(model, **answer)
    certificate, in_scores = judged.certificate, _score_error(model, judged)
    if is_within(certificate, tol) and in_scores <= math.sqrt(tol):
        warn_of_doubt(model)
        return optimal(certificate, model._AT_ZERO if reference(model).best.value == 0 else "")
    feasible = _is_feasible(model, judged.own_beta)
    close = in_scores <= CLOSE and judged.defect <= tol and feasible
    dual = "" if judged.own_beta is None else f" and its α {certificate.lower:.7g} in the dual"
    lines = [
        f"The answer is not optimal: it reaches {judged.value:.7g}{dual}, and the optimum is "
        f"{reference(model).best.value:.7g}.",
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
    repair = beta - reference(model).posed.programme.feasible(beta)
    return bool(np.abs(repair).sum() <= SLIGHT * np.abs(beta).sum())


def _score_error(model: Model, judged: Judgement) -> float:
    """The typical error in a score, each over its own size, against the nearest optimal b."""
    solved = reference(model)
    programme, best = solved.posed.programme, solved.best
    offset = middle_b(judged.biases) if judged.offset is None else judged.offset
    right = programme.features.scores(best.point)
    miss = programme.features.scores(judged.point) + offset - right
    nearest = np.clip(miss.mean(), *opened(programme, *b_ends(best.biases)))
    return rms((miss - nearest) / np.maximum(np.abs(right + middle_b(best.biases)), judged.unit))
