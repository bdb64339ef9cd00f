"""The few terms that the formulations are written in."""

from typing import Any

import cvxpy as cp
import numpy as np

from cvxsvm.features.rank import SVD, gram_factor
from cvxsvm.svm import SVM


def matrix(svm: SVM) -> Any:
    """A, which is the identity if the SVM has none."""
    return svm._map.matrix


def svd(svm: SVM) -> SVD:
    """A = U diag(S) Vᵀ at the rank of A, with V⊥."""
    return svm._map.svd


def features(svm: SVM) -> np.ndarray:
    """Φ = XAᵀ, whose rows are the φ(xᵢ)."""
    return svm._map.apply(svm.X)


def gram_root(svm: SVM) -> np.ndarray:
    """An L with K = LLᵀ, so that βᵀKβ = ‖Lᵀβ‖² is convex on its face, however singular K is."""
    present = svm._weights > 0
    if svm.kernel is not None:
        return gram_factor(svm._gram * np.outer(present, present))
    L = svm._map.embed(svm.X) * present[:, None]
    V = SVD.of(L).V  # dependent columns would give a solver dependent constraints
    return L if V.shape[1] in (0, L.shape[1]) else L @ V


def weights(svm: SVM) -> np.ndarray:
    """The sample weights s, which are 1 unless given."""
    return svm._weights


def bias(svm: SVM) -> cp.Expression:
    """The variable b, or 0 without a bias."""
    return cp.Variable(name="b") if svm.bias else cp.Constant(0.0)


def margins(svm: SVM, Phi: np.ndarray, w: cp.Expression, b: cp.Expression) -> cp.Expression:
    """yᵢ(wᵀΦᵢ + b) for each row, or 0 where a zero weight has removed the row."""
    y = np.where(weights(svm) > 0, svm.y, 0)
    # y goes into Φ first. Around Φw, CVXPY infers false bounds, and HiGHS then returns w = 0.
    return (y[:, None] * Phi) @ w + y * b


def hinge(svm: SVM, Phi: np.ndarray, w: cp.Expression, b: cp.Expression) -> cp.Expression:
    """Σ sᵢ max(0, 1 − yᵢ(wᵀΦᵢ + b))."""
    return weights(svm) @ cp.pos(1 - margins(svm, Phi, w, b))
