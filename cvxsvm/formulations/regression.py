"""Support vector regression. Its forms are proved equal in proofs/models.md."""

import cvxpy as cp
import numpy as np


def svr_primal(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    epsilon: float,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """The flattest fit, with a charge for each sample outside its tube::

        minimise    ½‖w‖² + C Σᵢ max(0, ∣yᵢ − wᵀxᵢ − b∣ − ε)

    With ε = 0 it is least absolute deviations, with a penalty on w.
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    w, b = cp.Variable(X.shape[1], name="w"), cp.Variable(name="b")
    outside = cp.pos(cp.abs(y - X @ w - b) - epsilon)
    return cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * (s @ outside)))


def svr_dual(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    epsilon: float,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """The Lagrangian dual::

        maximise    yᵀβ − ε‖β‖₁ − ½ βᵀKβ
        subject to  −C ≤ βᵢ ≤ C,  Σᵢ βᵢ = 0

    It always applies (theorem 17), with K = XXᵀ and w = Σ βᵢxᵢ. A solution calls this β ``alpha``.
    """
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    beta = cp.Variable(len(y), name="beta")
    objective = y @ beta - epsilon * cp.norm1(beta) - cp.sum_squares(X.T @ beta) / 2
    return cp.Problem(cp.Maximize(objective), [beta >= -C * s, beta <= C * s, cp.sum(beta) == 0])


def svr_subspace(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    epsilon: float,
    A: np.ndarray,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """Regression on the features Ax is regression on x with a weighted norm::

        minimise    ½ zᵀ(AᵀA)†z + C Σᵢ max(0, ∣yᵢ − zᵀxᵢ − b∣ − ε)
        subject to  z ∈ col(Aᵀ), that is V⊥ᵀz = 0

    It applies to any A, as theorem 3 holds for any loss. Then w = (Aᵀ)†z.
    """
    (m, d), r = A.shape, np.linalg.matrix_rank(A)
    _, S, Vt = np.linalg.svd(A, full_matrices=m < d)  # Vt has r rows of Vᵀ, then those of V⊥ᵀ
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    z, b = cp.Variable(d, name="z"), cp.Variable(name="b")
    norm = cp.sum_squares((Vt[:r] / S[:r, None]) @ z) if r else 0  # ‖S⁻¹Vᵀz‖² = zᵀ(AᵀA)†z
    outside = cp.pos(cp.abs(y - X @ z - b) - epsilon)
    constraints = [Vt[r:] @ z == 0] if r < d else []
    return cp.Problem(cp.Minimize(norm / 2 + C * (s @ outside)), constraints)


def svr_representer(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    epsilon: float,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """The primal, searched over w = Σ βᵢxᵢ alone, so that it takes a kernel::

        minimise    ½ βᵀKβ + C Σᵢ max(0, ∣yᵢ − (Kβ)ᵢ − b∣ − ε)

    It always applies (theorem 14). With K = XXᵀ and v = Xᵀβ, βᵀKβ is ‖v‖² and Kβ is Xv.
    """
    n, d = X.shape
    s = np.ones(n) if sample_weight is None else sample_weight
    beta, v, b = cp.Variable(n, name="beta"), cp.Variable(d, name="v"), cp.Variable(name="b")
    outside = cp.pos(cp.abs(y - X @ v - b) - epsilon)
    return cp.Problem(cp.Minimize(cp.sum_squares(v) / 2 + C * (s @ outside)), [v == X.T @ beta])
