"""The forms that need only the inner products K = XXᵀ, and so take a kernel.

Each writes βᵀKβ as ‖Xᵀβ‖², which CVXPY can see is convex however singular K is. They are proved in
proofs/duality.md, proofs/margins.md and proofs/kernels.md.
"""

import cvxpy as cp
import numpy as np


def dual(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    bias: bool = True,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """The Lagrangian dual::

        maximise    Σᵢ αᵢ − ½ Σᵢ Σⱼ αᵢαⱼyᵢyⱼKᵢⱼ
        subject to  0 ≤ αᵢ ≤ C,  yᵀα = 0

    It always applies (theorem 8), with K = XXᵀ and w = Σ αᵢyᵢxᵢ. C = ∞ is the hard margin. The
    equality is there only with a bias, and its multiplier is b.
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    alpha = cp.Variable(len(y), name="alpha")
    objective = cp.sum(alpha) - cp.sum_squares(X.T @ cp.multiply(y, alpha)) / 2
    constraints = [alpha >= 0]
    if isinstance(C, cp.Expression) or np.isfinite(C):
        constraints.append(alpha <= C * s)
    elif not s.all():
        constraints.append(alpha[s == 0] <= 0)
    if bias:
        constraints.append(y @ alpha == 0)
    return cp.Problem(cp.Maximize(objective), constraints)


def nearest_hulls(
    X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None
) -> cp.Problem:
    """The nearest points of the two classes' convex hulls::

        minimise    ‖Σᵢ μᵢyᵢxᵢ‖²
        subject to  μ ≥ 0,  Σ μᵢ = 1 over each class

    It applies to separable data with a bias. The distance is twice the margin γ, and α = μ/2γ²
    (theorems 8 and 10).
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    mu = cp.Variable(len(y), name="mu")
    constraints = [mu >= 0, cp.sum(mu[y > 0]) == 1, cp.sum(mu[y < 0]) == 1]
    if not s.all():
        constraints.append(mu[s == 0] <= 0)
    return cp.Problem(cp.Minimize(cp.sum_squares(X.T @ cp.multiply(y, mu))), constraints)


def representer(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    bias: bool = True,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """The primal, searched over w = Σ βᵢxᵢ alone::

        minimise    ½ βᵀKβ + C Σᵢ max(0, 1 − yᵢ((Kβ)ᵢ + b))

    It applies when C is finite (theorem 14). With K = XXᵀ and v = Xᵀβ, βᵀKβ is ‖v‖² and Kβ is Xv,
    which spares the solver an n × n matrix when K has low rank.
    """
    n, d = X.shape
    s = np.ones(n) if sample_weight is None else sample_weight
    beta, v = cp.Variable(n, name="beta"), cp.Variable(d, name="v")
    b = cp.Variable(name="b") if bias else 0
    hinge = cp.pos(1 - (y[:, None] * X) @ v - y * b)
    return cp.Problem(cp.Minimize(cp.sum_squares(v) / 2 + C * (s @ hinge)), [v == X.T @ beta])
