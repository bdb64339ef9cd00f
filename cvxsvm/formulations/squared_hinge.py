"""The squared hinge. Its forms are proved equal in proofs/models.md."""

import cvxpy as cp
import numpy as np


def squared_hinge_primal(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    bias: bool = True,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """Charge for the square of each slack::

        minimise    ½‖w‖² + C Σᵢ max(0, 1 − yᵢ(wᵀxᵢ + b))²

    The objective is then smooth, and a far outlier costs much more than under the hinge.
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    w = cp.Variable(X.shape[1], name="w")
    b = cp.Variable(name="b") if bias else 0
    hinge = cp.pos(1 - (y[:, None] * X) @ w - y * b)
    return cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * (s @ cp.square(hinge))))


def squared_hinge_dual(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    bias: bool = True,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """The Lagrangian dual, in which a penalty on α takes the place of its cap::

        maximise    Σᵢ αᵢ − ½ Σᵢ Σⱼ αᵢαⱼyᵢyⱼKᵢⱼ − Σᵢ αᵢ²/4C
        subject to  α ≥ 0,  yᵀα = 0

    It always applies (theorem 17), with K = XXᵀ and w = Σ αᵢyᵢxᵢ.
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    alpha = cp.Variable(len(y), name="alpha")
    penalty = cp.sum_squares(alpha[s > 0] / np.sqrt(s[s > 0])) / (4 * C)
    objective = cp.sum(alpha) - cp.sum_squares(X.T @ cp.multiply(y, alpha)) / 2 - penalty
    constraints = [alpha >= 0]
    if not s.all():
        constraints.append(alpha[s == 0] <= 0)
    if bias:
        constraints.append(y @ alpha == 0)
    return cp.Problem(cp.Maximize(objective), constraints)


def ridged_hard_margin(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    bias: bool = True,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """The hard margin, once each sample has a feature of its own, of size 1/√(2C)::

        minimise    ½ βᵀK′β
        subject to  yᵢ((K′β)ᵢ + b) ≥ 1
        where       K′ = K + I/2C

    It always applies (theorem 18), as those features separate any data. With K = XXᵀ and v = Xᵀβ,
    βᵀKβ is ‖v‖² and Kβ is Xv.
    """
    n, d = X.shape
    s = np.ones(n) if sample_weight is None else sample_weight
    ridge = 1 / (2 * C * np.where(s > 0, s, 1))
    beta, v = cp.Variable(n, name="beta"), cp.Variable(d, name="v")
    b = cp.Variable(name="b") if bias else 0
    objective = (cp.sum_squares(v) + ridge @ cp.square(beta)) / 2
    margins = cp.multiply(y, X @ v + cp.multiply(ridge, beta) + b)
    return cp.Problem(cp.Minimize(objective), [v == X.T @ beta, margins[s > 0] >= 1])
