"""The diagnosis of an answer to a model other than the SVM. It measures, and names no slip."""

import math
from typing import Any

import numpy as np

from cvxsvm.diagnosis.result import CLOSE, NO_SLIP, Diagnosis, is_within, optimal
from cvxsvm.diagnosis.scores import percent, rms
from cvxsvm.model import Model
from cvxsvm.reference.answers import Judgement, judge
from cvxsvm.reference.biases import b_ends, middle_b, opened
from cvxsvm.reference.certificate import NEAR
from cvxsvm.reference.optimum import reference, warn_of_doubt


def diagnosed(model: Model, answer: dict[str, Any], tol: float) -> Diagnosis:
    """``diagnose``, given its w, z, b and alpha."""
    judged = judge(model, **answer)
    certificate, in_scores = judged.certificate, _score_error(model, judged)
    if is_within(certificate, tol) and in_scores <= math.sqrt(tol):
        warn_of_doubt(model)
        return optimal(certificate)
    close = in_scores <= CLOSE and judged.defect <= tol
    dual = "" if judged.own_beta is None else f" and its α {certificate.lower:.7g} in the dual"
    lines = [
        f"The answer is not optimal: it reaches {judged.value:.7g}{dual}, and the optimum is "
        f"{reference(model).best.value:.7g}.",
        f"Its w is off by {percent(judged.w_error)}, and its scores by {percent(in_scores)}.",
        "It breaks z = Aᵀw, z ∈ col(Aᵀ) or b = 0." * (judged.defect > tol),
        "It is close, so this looks like the right problem, stopped early." * close,
    ]
    return Diagnosis(
        verdict="close" if close else "wrong",
        certificate=certificate,
        causes=NO_SLIP,
        explanation=" ".join(filter(None, lines)),
    )


def _score_error(model: Model, judged: Judgement) -> float:
    """‖f − f*‖/‖f*‖ over the rows, for the optimal f* with the nearest b."""
    solved = reference(model)
    programme, best = solved.posed.programme, solved.best
    offset = middle_b(judged.biases) if judged.offset is None else judged.offset
    right = programme.features.scores(best.point)
    miss = programme.features.scores(judged.point) + offset - right
    nearest = np.clip(miss.mean(), *opened(programme, *b_ends(best.biases)))
    size = rms(right + middle_b(best.biases)) if best.squared_norm else solved.unit
    return rms(miss - nearest) / max(size, NEAR * solved.unit)
