"""The key to "write the SVM as a standard quadratic programme"."""

import math
from typing import NamedTuple

import numpy as np

from cvxsvm._base import limits
from cvxsvm._base.errors import InputError, NotApplicableError
from cvxsvm.models import SVM, require_svm


class QPMatrices(NamedTuple):
    """min ½xᵀPx + qᵀx subject to Gx ≤ h and Ax = b. With no equation, A and b have no rows."""

    P: np.ndarray
    q: np.ndarray
    G: np.ndarray
    h: np.ndarray
    A: np.ndarray
    b: np.ndarray


def qp_matrices(svm: SVM, *, form: str = "dual") -> QPMatrices:
    """The SVM as min ½xᵀPx + qᵀx subject to Gx ≤ h and Ax = b, as cvxopt and qpsolvers take it.

    In the ``"dual"``, x = α, and the minimum is minus the SVM's objective::

        Pᵢⱼ = yᵢyⱼKᵢⱼ    q = −1    G = [−I; I]    h = [0; Cs]    A = yᵀ    b = 0

    In the ``"primal"``, x = (w, bias, ξ), and the minimum is the objective. With Φ the table of
    features and Y = diag(y)::

        P = diag(1, 0, 0)    q = (0, 0, Cs)    G = [−YΦ, −y, −I; 0, 0, −I]    h = [−1; 0]

    A hard margin has no ξ and no upper bound on α. Without a bias, that variable and yᵀα = 0 go.
    A row of weight zero keeps its α or ξ, which an equation holds at 0, and has no inequality.
    The arrays are new, dense and float64. A and b here are not the SVM's feature map and bias.
    """
    if not (isinstance(form, str) and form in ("dual", "primal")):
        raise InputError(f"form must be 'dual' or 'primal', not {form!r}.")
    matrices = (_dual if form == "dual" else _primal)(require_svm(svm))
    return QPMatrices(*(matrix + 0.0 for matrix in matrices))  # the sum turns −0 into 0


def _dual(svm: SVM) -> QPMatrices:
    n, y, kept = len(svm.y), svm.y, svm._weights > 0
    limits.DENSE.check(3 * n * n, "The dual's pair of P and G")
    if svm.kernel is None:
        Phi = svm._samples.map.embed(svm.X)
        K = Phi @ Phi.T
    else:
        K = svm._samples.gram
    identity = np.eye(n)
    G, h = -identity[kept], np.zeros(kept.sum())
    if math.isfinite(svm.C):
        G, h = np.vstack([G, -G]), np.append(h, svm.C * svm._weights[kept])
    A = np.vstack([y, identity[~kept]]) if svm.bias else identity[~kept]
    return QPMatrices(np.outer(y, y) * K, -np.ones(n), G, h, A, np.zeros(len(A)))


def _primal(svm: SVM) -> QPMatrices:
    if svm.kernel is not None:
        raise NotApplicableError("With a kernel, w is not formed. Use form='dual'.")
    n, m, kept, soft = len(svm.y), svm._samples.map.shape[0], svm._weights > 0, math.isfinite(svm.C)
    width = m + svm.bias + soft * n
    limits.DENSE.check((width + n + soft * n) * width, "The primal's pair of P and G")
    Phi = svm._samples.map.apply(svm.X)
    scores = np.column_stack([Phi, np.ones(n)]) if svm.bias else Phi  # f = scores · (w, bias)
    P, q = np.diag(1.0 * (np.arange(width) < m)), np.zeros(width)
    G, h, A = -(svm.y[:, None] * scores)[kept], -np.ones(kept.sum()), np.zeros((0, width))
    if soft:
        slacks = np.eye(n, width, k=width - n)  # ξ = slacks · x
        q[-n:] = svm.C * svm._weights
        G = np.vstack([np.pad(G, [(0, 0), (0, n)]) - slacks[kept], -slacks[kept]])
        h, A = np.append(h, 0 * h), slacks[~kept]
    return QPMatrices(P, q, G, h, A, np.zeros(len(A)))
