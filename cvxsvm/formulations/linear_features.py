"""An SVM on the features Ax is an SVM on x with a weighted margin.

The result is due to Ashraf, Lucey and Chen (IEEE TPAMI 32(7), 2010). It is proved in
proofs/linear_features.md.
"""

import cvxpy as cp
import numpy as np


def primal(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    A: np.ndarray | None = None,
    bias: bool = True,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """The SVM on the features themselves::

        minimise    ½‖w‖² + C Σᵢ max(0, 1 − yᵢ(wᵀAxᵢ + b))

    It applies when C is finite. Theorem 3 ties it to the three forms in z.
    """
    features = X if A is None else X @ A.T
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    w = cp.Variable(features.shape[1], name="w")
    b = cp.Variable(name="b") if bias else 0
    hinge = cp.pos(1 - (y[:, None] * features) @ w - y * b)
    return cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * (s @ hinge)))


def constrained(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    A: np.ndarray,
    bias: bool = True,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """The loss sees w only through z = Aᵀw, so give z a name::

        minimise    ½‖w‖² + C Σᵢ max(0, 1 − yᵢ(zᵀxᵢ + b))
        subject to  z = Aᵀw

    It applies when C is finite (theorem 3).
    """
    m, d = A.shape
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    w, z = cp.Variable(m, name="w"), cp.Variable(d, name="z")
    b = cp.Variable(name="b") if bias else 0
    hinge = cp.pos(1 - (y[:, None] * X) @ z - y * b)
    return cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * (s @ hinge)), [z == A.T @ w])


def weighted_norm(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    A: np.ndarray,
    bias: bool = True,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """An SVM on x whose margin is measured by (AᵀA)⁻¹::

        minimise    ½ zᵀ(AᵀA)⁻¹z + C Σᵢ max(0, 1 − yᵢ(zᵀxᵢ + b)) + ½‖a‖²
        where       w = (Aᵀ)†z + U⊥a

    It applies when C is finite and A = USVᵀ has rank d (theorems 2 and 4). When m > d, a is the
    part of w that no score sees. It appears in no other term, so the problem separates and a = 0.
    """
    m, d = A.shape
    if np.linalg.matrix_rank(A) < d:
        raise ValueError("AᵀA has no inverse, as the columns of A are dependent. Use subspace.")
    _, S, Vt = np.linalg.svd(A, full_matrices=False)
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    z = cp.Variable(d, name="z")
    b = cp.Variable(name="b") if bias else 0
    norm = cp.sum_squares((Vt / S[:, None]) @ z)  # ‖S⁻¹Vᵀz‖² = zᵀ(AᵀA)⁻¹z
    hinge = cp.pos(1 - (y[:, None] * X) @ z - y * b)
    objective = norm / 2 + C * (s @ hinge)
    if m > d:
        objective += cp.sum_squares(cp.Variable(m - d, name="a")) / 2
    return cp.Problem(cp.Minimize(objective))


def subspace(
    X: np.ndarray,
    y: np.ndarray,
    C: float | cp.Parameter,
    A: np.ndarray,
    bias: bool = True,
    sample_weight: np.ndarray | None = None,
) -> cp.Problem:
    """The weighted margin for any A, with z kept to the templates that some w can make::

        minimise    ½ zᵀ(AᵀA)†z + C Σᵢ max(0, 1 − yᵢ(zᵀxᵢ + b))
        subject to  z ∈ col(Aᵀ), that is V⊥ᵀz = 0

    It applies when C is finite (theorem 3). Then w = (Aᵀ)†z.
    """
    (m, d), r = A.shape, np.linalg.matrix_rank(A)
    _, S, Vt = np.linalg.svd(A, full_matrices=m < d)  # Vt has r rows of Vᵀ, then those of V⊥ᵀ
    s = np.ones(len(y)) if sample_weight is None else sample_weight
    z = cp.Variable(d, name="z")
    b = cp.Variable(name="b") if bias else 0
    norm = cp.sum_squares((Vt[:r] / S[:r, None]) @ z) if r else 0  # ‖S⁻¹Vᵀz‖² = zᵀ(AᵀA)†z
    hinge = cp.pos(1 - (y[:, None] * X) @ z - y * b)
    constraints = [Vt[r:] @ z == 0] if r < d else []
    return cp.Problem(cp.Minimize(norm / 2 + C * (s @ hinge)), constraints)
