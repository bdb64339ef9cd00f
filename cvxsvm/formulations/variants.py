"""Four variants of the SVM, each as a primal and its dual. They take a finite C.

No model states them, and the reference does not solve them. Weak duality for each is proved in
proofs/variants.md.
"""

import cvxpy as cp
import numpy as np


def l1_primal(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    bias: bool = True,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """Penalise w by its ℓ₁ norm, which sets many of its entries to 0::

        minimise    ‖w‖₁ + C Σᵢ max(0, 1 − yᵢ(wᵀxᵢ + b))

    It is a linear programme, so w need not be unique. Its margin is measured in the norm ‖·‖∞.
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    w = cp.Variable(X.shape[1], name="w")
    b = cp.Variable(name="b") if bias else 0
    hinge = cp.pos(1 - (y[:, None] * X) @ w - y * b)
    return cp.Problem(cp.Minimize(cp.norm1(w) + C * (s @ hinge)))


def l1_dual(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    bias: bool = True,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """The Lagrangian dual of the ℓ₁ SVM::

        maximise    Σᵢ αᵢ
        subject to  ‖v‖∞ ≤ 1,  0 ≤ αᵢ ≤ C,  yᵀα = 0
        where       v = Σᵢ αᵢyᵢxᵢ

    A zero gap proves both optimal (theorem 21). Then wⱼ = 0 wherever ∣vⱼ∣ < 1.
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    alpha = cp.Variable(len(y), name="alpha")
    v = (y[:, None] * X).T @ alpha
    constraints = [cp.norm_inf(v) <= 1, alpha >= 0, alpha <= C * s]
    if bias:
        constraints.append(y @ alpha == 0)
    return cp.Problem(cp.Maximize(cp.sum(alpha)), constraints)


def robust_primal(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    radius: float,
    bias: bool = True,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """Charge each sample its worst hinge, when it may move by up to the radius r::

        minimise    ½‖w‖² + C Σᵢ max(0, 1 − yᵢ(wᵀxᵢ + b) + r‖w‖)

    With r = 0 it is the SVM. On the features Ax, an input may move by any u in the ellipsoid
    ‖Au‖ ≤ r. The norm makes it a cone problem, which OSQP cannot take.
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    w = cp.Variable(X.shape[1], name="w")
    b = cp.Variable(name="b") if bias else 0
    hinge = cp.pos(1 - (y[:, None] * X) @ w - y * b + radius * cp.pnorm(w, 2))
    return cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * (s @ hinge)))


def robust_dual(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    radius: float,
    bias: bool = True,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """The Lagrangian dual of the robust SVM::

        maximise    Σᵢ αᵢ − ½ max(0, ‖v‖ − r Σᵢ αᵢ)²
        subject to  0 ≤ αᵢ ≤ C,  yᵀα = 0
        where       v = Σᵢ αᵢyᵢxᵢ

    A zero gap proves both optimal (theorem 21). Then w is v shortened by r Σᵢ αᵢ, or 0 if v is
    shorter than that.
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    alpha = cp.Variable(len(y), name="alpha")
    v = (y[:, None] * X).T @ alpha
    length = cp.pos(cp.pnorm(v, 2) - radius * cp.sum(alpha))
    constraints = [alpha >= 0, alpha <= C * s]
    if bias:
        constraints.append(y @ alpha == 0)
    return cp.Problem(cp.Maximize(cp.sum(alpha) - cp.square(length) / 2), constraints)


def nu_svr_primal(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    nu: float,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """Regression that chooses the half-width ε of its own tube, and pays for it::

        minimise    ½‖w‖² + C (nνε + Σᵢ max(0, ∣yᵢ − wᵀxᵢ − b∣ − ε))
        subject to  ε ≥ 0

    At most a share ν of the samples end outside the tube. Its w and b solve ``svr_primal`` at the
    ε that it finds.
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    w, b = cp.Variable(X.shape[1], name="w"), cp.Variable(name="b")
    epsilon = cp.Variable(name="epsilon")
    outside = cp.pos(cp.abs(y - X @ w - b) - epsilon)
    objective = cp.sum_squares(w) / 2 + C * (s.sum() * nu * epsilon + s @ outside)
    return cp.Problem(cp.Minimize(objective), [epsilon >= 0])


def nu_svr_dual(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    nu: float,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """The Lagrangian dual of ν-regression::

        maximise    yᵀβ − ½ βᵀKβ
        subject to  ‖β‖₁ ≤ Cnν,  −C ≤ βᵢ ≤ C,  Σᵢ βᵢ = 0

    A zero gap proves both optimal (theorem 21). K = XXᵀ and w = Σ βᵢxᵢ, and the multiplier of the
    first constraint is ε.
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    beta = cp.Variable(len(y), name="beta")
    budget = C * s.sum() * nu
    constraints = [cp.norm1(beta) <= budget, beta >= -C * s, beta <= C * s, cp.sum(beta) == 0]
    return cp.Problem(cp.Maximize(y @ beta - cp.sum_squares(X.T @ beta) / 2), constraints)


def multiclass_primal(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    bias: bool = True,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """Crammer and Singer's SVM, in which a sample's own class must outscore each other by 1::

        minimise    ½ Σₖ ‖wₖ‖² + C Σᵢ (maxₖ (1 − Yᵢₖ + fᵢₖ) − Σₖ Yᵢₖfᵢₖ)
        where       fᵢₖ = wₖᵀxᵢ + bₖ

    Yᵢₖ is 1 if sample i is of class k, and otherwise 0. W has a column wₖ for each class in y, in
    order. With two classes, the value is half that of the SVM at 2C.
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    Y = (y[:, None] == np.unique(y)).astype(float)
    W = cp.Variable((X.shape[1], Y.shape[1]), name="W")
    b = cp.Variable(Y.shape[1], name="b") if bias else np.zeros(Y.shape[1])
    scores = X @ W + cp.outer(np.ones(len(y)), b)
    hinge = cp.max(1 - Y + scores, axis=1) - cp.sum(cp.multiply(Y, scores), axis=1)
    return cp.Problem(cp.Minimize(cp.sum_squares(W) / 2 + C * (s @ hinge)))


def multiclass_dual(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    bias: bool = True,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """The Lagrangian dual of Crammer and Singer's SVM::

        maximise    Σᵢ Σₖ (1 − Yᵢₖ)Λᵢₖ − ½ Σₖ ‖wₖ‖²
        subject to  Λ ≥ 0,  Σₖ Λᵢₖ = C,  Σᵢ (CYᵢₖ − Λᵢₖ) = 0
        where       wₖ = Σᵢ (CYᵢₖ − Λᵢₖ)xᵢ

    Yᵢₖ is 1 if sample i is of class k, and otherwise 0. A zero gap proves both optimal (theorem
    21). The last equality is there only with a bias.
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    Y = (y[:, None] == np.unique(y)).astype(float)
    Lambda = cp.Variable(Y.shape, name="Lambda")
    coefficients = C * (s[:, None] * Y) - Lambda
    objective = cp.sum(cp.multiply(1 - Y, Lambda)) - cp.sum_squares(X.T @ coefficients) / 2
    constraints = [Lambda >= 0, cp.sum(Lambda, axis=1) == C * s]
    if bias:
        constraints.append(cp.sum(coefficients, axis=0) == 0)
    return cp.Problem(cp.Maximize(objective), constraints)
