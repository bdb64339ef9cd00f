"""The few terms that the formulations are written in. ``weights`` gives s, all 1 by default."""

from typing import Any

import cvxpy as cp
import numpy as np

from cvxsvm.features.rank import SVD
from cvxsvm.model import Classifier, Model, samples, weights
from cvxsvm.reference.optimum import optimum

# Terms that recur in LaTeX.
HALF_NORM = r"\tfrac12 \lVert w \rVert^2"
MARGIN = r"y_i (w^\top \phi(x_i) + b)"


def hinge_of(score: str) -> str:
    """The summed hinge of a score, in LaTeX."""
    return rf"\sum_i \max\bigl(0,\, 1 - y_i ({score} + b)\bigr)"


def matrix(svm: Model) -> Any:
    """A, which is the identity if the model has none."""
    return samples(svm).map.matrix


def svd(svm: Model) -> SVD:
    """A = U diag(S) Vᵀ at the rank of A, with V⊥."""
    return samples(svm).map.svd


def features(svm: Model) -> np.ndarray:
    """Φ = XAᵀ, whose rows are the φ(xᵢ)."""
    return samples(svm).map.apply(svm.X)


def gram_root(svm: Model) -> np.ndarray:
    """An L with K = LLᵀ, so that βᵀKβ = ‖Lᵀβ‖² is convex on its face, however singular K is."""
    return samples(svm).root(weights(svm) > 0)


def shares(svm: Model) -> np.ndarray:
    """sᵢ/n with n = Σsᵢ, which is 1/n by default."""
    return weights(svm) / weights(svm).sum()


def optimal_rho(svm: Model) -> float:
    return optimum(svm).rho


def bias(svm: Model) -> cp.Expression:
    """The variable b, or 0 without a bias."""
    return cp.Variable(name="b") if svm.bias else cp.Constant(0.0)


def margins(svm: Classifier, Phi: np.ndarray, w: cp.Expression, b: cp.Expression) -> cp.Expression:
    """yᵢ(wᵀΦᵢ + b) for each row, or 0 where a zero weight has removed the row."""
    y = np.where(weights(svm) > 0, svm.y, 0)
    # y goes into Φ first. Around Φw, CVXPY infers false bounds, and HiGHS then returns w = 0.
    return (y[:, None] * Phi) @ w + y * b


def hinge(svm: Classifier, Phi: np.ndarray, w: cp.Expression, b: cp.Expression) -> cp.Expression:
    """Σ sᵢ max(0, 1 − yᵢ(wᵀΦᵢ + b))."""
    return weights(svm) @ cp.pos(1 - margins(svm, Phi, w, b))
