"""The ν-SVM. Its forms are proved equal in proofs/models.md."""

import cvxpy as cp
import numpy as np


def nu_primal(
    X: np.ndarray, y: np.ndarray, nu: float, sample_weight: np.ndarray | None = None
) -> cp.Problem:
    """Let the score at the margin be a variable ρ, and pay ν for each unit of it::

        minimise    ½‖w‖² − νρ + (1/n) Σᵢ max(0, ρ − yᵢ(wᵀxᵢ + b))

    Raising ρ gains ν, and costs the share of samples inside the margin, so the two balance.
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    w, b, rho = cp.Variable(X.shape[1], name="w"), cp.Variable(name="b"), cp.Variable(name="rho")
    hinge = cp.pos(rho - (y[:, None] * X) @ w - y * b)
    return cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 - nu * rho + s @ hinge / s.sum()))


def nu_dual(
    X: np.ndarray, y: np.ndarray, nu: float, sample_weight: np.ndarray | None = None
) -> cp.Problem:
    """The Lagrangian dual::

        maximise    −½ Σᵢ Σⱼ αᵢαⱼyᵢyⱼKᵢⱼ
        subject to  0 ≤ αᵢ ≤ 1/n,  yᵀα = 0,  Σᵢ αᵢ = ν

    It always applies (theorem 17), with K = XXᵀ and w = Σ αᵢyᵢxᵢ.
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    alpha = cp.Variable(len(y), name="alpha")
    objective = -cp.sum_squares(X.T @ cp.multiply(y, alpha)) / 2
    constraints = [alpha >= 0, alpha <= s / s.sum(), y @ alpha == 0, cp.sum(alpha) == nu]
    return cp.Problem(cp.Maximize(objective), constraints)


def reduced_hulls(
    X: np.ndarray, y: np.ndarray, nu: float, sample_weight: np.ndarray | None = None
) -> cp.Problem:
    """The nearest points of the classes' hulls, reduced by a cap on each sample's weight::

        minimise    ‖Σᵢ μᵢyᵢxᵢ‖²
        subject to  0 ≤ μᵢ ≤ 2/(νn),  Σ μᵢ = 1 over each class

    It always applies (theorem 18). A larger ν shrinks each hull towards its mean. Then α = νμ/2,
    and the value of the ν-SVM is −ν²/8 times this one.
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    mu = cp.Variable(len(y), name="mu")
    cap = 2 * s / (nu * s.sum())
    constraints = [mu >= 0, mu <= cap, cp.sum(mu[y > 0]) == 1, cp.sum(mu[y < 0]) == 1]
    return cp.Problem(cp.Minimize(cp.sum_squares(X.T @ cp.multiply(y, mu))), constraints)


def nu_as_svm(
    X: np.ndarray,
    y: np.ndarray,
    nu: float,
    sample_weight: np.ndarray | None = None,
    rho: float | None = None,
) -> cp.Problem:
    """Fix ρ at its optimum and divide by ρ², and the usual SVM is left::

        minimise    ½‖w‖² + C Σᵢ max(0, 1 − yᵢ(wᵀxᵢ + b))
        where       C = 1/(nρ)

    It applies when ρ > 0 (theorem 18). Its w and b are the ν-SVM's divided by ρ, so the two predict
    alike. No formula gives ρ, so unless it is passed, the ν-SVM is solved for it first.
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    w, b = cp.Variable(X.shape[1], name="w"), cp.Variable(name="b")
    margins = (y[:, None] * X) @ w + y * b
    if rho is None:
        level = cp.Variable()
        loss = s @ cp.pos(level - margins) / s.sum()
        cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 - nu * level + loss)).solve(cp.CLARABEL)
        rho = float(level.value)
    C = 1 / (s.sum() * rho)
    return cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * (s @ cp.pos(1 - margins))))
