"""The hard and soft margins, each in two forms. They are proved equal in proofs/margins.md."""

import cvxpy as cp
import numpy as np


def hard_margin(
    X: np.ndarray, y: np.ndarray, bias: bool = True, sample_weight: np.ndarray | None = None
) -> cp.Problem:
    """The widest slab with no sample inside it::

        minimise    ½‖w‖²
        subject to  yᵢ(wᵀxᵢ + b) ≥ 1

    It applies to separable data (theorems 6 and 11). The multipliers of the constraints are α.
    """
    if sample_weight is not None:  # no sample may cross, so only a weight of 0 makes a difference
        X, y = X[sample_weight > 0], y[sample_weight > 0]
    w = cp.Variable(X.shape[1], name="w")
    b = cp.Variable(name="b") if bias else 0
    return cp.Problem(cp.Minimize(cp.sum_squares(w) / 2), [cp.multiply(y, X @ w + b) >= 1])


def max_margin(
    X: np.ndarray, y: np.ndarray, bias: bool = True, sample_weight: np.ndarray | None = None
) -> cp.Problem:
    """The plane farthest from its nearest sample::

        maximise    γ
        subject to  yᵢ(θᵀxᵢ + b) ≥ γ,  ‖θ‖ ≤ 1

    It applies to separable data. Dividing θ and b by γ gives the answer of ``hard_margin``, whose
    value is 1/2γ² (theorem 6). The norm makes it a cone problem, which OSQP cannot take.
    """
    if sample_weight is not None:  # no sample may cross, so only a weight of 0 makes a difference
        X, y = X[sample_weight > 0], y[sample_weight > 0]
    theta, gamma = cp.Variable(X.shape[1], name="theta"), cp.Variable(name="gamma")
    b = cp.Variable(name="b") if bias else 0
    constraints = [cp.multiply(y, X @ theta + b) >= gamma, cp.pnorm(theta, 2) <= 1]
    return cp.Problem(cp.Maximize(gamma), constraints)


def soft_margin(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    bias: bool = True,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """Let a sample cross its margin by a slack ξ, at a price::

        minimise    ½‖w‖² + C Σᵢ ξᵢ
        subject to  yᵢ(wᵀxᵢ + b) ≥ 1 − ξᵢ,  ξ ≥ 0

    It applies when C is finite (theorem 5). The multipliers of the first constraints are α.
    """
    n, d = X.shape
    s = np.ones(n) if sample_weight is None else sample_weight
    w, xi = cp.Variable(d, name="w"), cp.Variable(n, name="xi")
    b = cp.Variable(name="b") if bias else 0
    objective = cp.sum_squares(w) / 2 + C * (s @ xi)
    return cp.Problem(cp.Minimize(objective), [cp.multiply(y, X @ w + b) >= 1 - xi, xi >= 0])


def regularized(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    bias: bool = True,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """The mean loss plus a penalty, as statistics writes it::

        minimise    (1/n) Σᵢ max(0, 1 − yᵢ(wᵀxᵢ + b)) + (λ/2)‖w‖²
        where       λ = 1/(nC)

    It applies when C is finite. It is ``primal`` divided by nC (theorem 5).
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    n = s.sum()
    lam = 1 / (n * C)
    w = cp.Variable(X.shape[1], name="w")
    b = cp.Variable(name="b") if bias else 0
    hinge = cp.pos(1 - (y[:, None] * X) @ w - y * b)
    return cp.Problem(cp.Minimize(s @ hinge / n + lam / 2 * cp.sum_squares(w)))
