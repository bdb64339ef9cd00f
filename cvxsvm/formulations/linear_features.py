"""An SVM on the features Ax is an SVM on x with a weighted margin.

The result is due to Ashraf, Lucey and Chen (IEEE TPAMI 32(7), 2010). It is proved in
proofs/linear_features.md.
"""

import cvxpy as cp

from cvxsvm.formulations.conditions import finite_C, full_column_rank, no_kernel
from cvxsvm.formulations.formulation import Formulation, built_in
from cvxsvm.formulations.terms import HALF_NORM, bias, features, hinge, hinge_of, matrix, svd
from cvxsvm.solving.units import BIAS, LIKE_W
from cvxsvm.svm import SVM

_LOSS_OF_Z = "C " + hinge_of(r"z^\top x_i")


@built_in(
    when=[no_kernel, finite_C],
    units={"w": LIKE_W, "b": BIAS},
    latex={"minimise": f"{HALF_NORM} + C " + hinge_of(r"w^\top A x_i")},
)
def primal(svm: SVM) -> Formulation:
    """The SVM on the features themselves::

        minimise    ½‖w‖² + C Σᵢ max(0, 1 − yᵢ(wᵀAxᵢ + b))

    It applies when C is finite. Theorem 3 ties it to the three forms in z.
    """
    Phi = features(svm)
    w, b = cp.Variable(Phi.shape[1], name="w"), bias(svm)
    objective = cp.sum_squares(w) / 2 + svm.C * hinge(svm, Phi, w, b)
    return Formulation(svm, cp.Problem(cp.Minimize(objective)), name="primal", w=w, b=b)


@built_in(
    when=[no_kernel, finite_C],
    units={"w": LIKE_W, "z": LIKE_W, "b": BIAS},
    latex={"minimise": f"{HALF_NORM} + {_LOSS_OF_Z}", "subject to": r"z = A^\top w"},
)
def constrained(svm: SVM) -> Formulation:
    """The loss sees w only through z = Aᵀw, so give z a name::

        minimise    ½‖w‖² + C Σᵢ max(0, 1 − yᵢ(zᵀxᵢ + b))
        subject to  z = Aᵀw

    It applies when C is finite (theorem 3).
    """
    A = matrix(svm)
    m, d = A.shape
    w, z, b = cp.Variable(m, name="w"), cp.Variable(d, name="z"), bias(svm)
    objective = cp.sum_squares(w) / 2 + svm.C * hinge(svm, svm.X, z, b)
    problem = cp.Problem(cp.Minimize(objective), [z == A.T @ w])
    return Formulation(svm, problem, name="constrained", w=w, z=z, b=b)


@built_in(
    when=[no_kernel, finite_C, full_column_rank],
    units={"z": LIKE_W, "a": LIKE_W, "b": BIAS},
    latex={
        "minimise": r"\tfrac12 z^\top (A^\top A)^{-1} z + "
        + rf"{_LOSS_OF_Z} + \tfrac12 \lVert a \rVert^2",
        "where": r"w = (A^\top)^\dagger z + U_\perp a",
    },
)
def weighted_norm(svm: SVM) -> Formulation:
    """An SVM on x whose margin is measured by (AᵀA)⁻¹::

        minimise    ½ zᵀ(AᵀA)⁻¹z + C Σᵢ max(0, 1 − yᵢ(zᵀxᵢ + b)) + ½‖a‖²
        where       w = (Aᵀ)†z + U⊥a

    It applies when C is finite and A = USVᵀ has rank d (theorems 2 and 4). The variable a exists
    when m > d. It appears in no other term, so the problem separates and a = 0.
    """
    A = svd(svm)
    m, d = A.U.shape
    z, b = cp.Variable(d, name="z"), bias(svm)
    norm = cp.sum_squares((A.V / A.S).T @ z)  # ‖S⁻¹Vᵀz‖² = zᵀ(AᵀA)⁻¹z
    objective = norm / 2 + svm.C * hinge(svm, svm.X, z, b)
    if m > d:
        objective += cp.sum_squares(cp.Variable(m - d, name="a")) / 2
    return Formulation(svm, cp.Problem(cp.Minimize(objective)), name="weighted_norm", z=z, b=b)


@built_in(
    when=[no_kernel, finite_C],
    units={"z": LIKE_W, "b": BIAS},
    latex={
        "minimise": rf"\tfrac12 z^\top (A^\top A)^\dagger z + {_LOSS_OF_Z}",
        "subject to": r"V_\perp^\top z = 0",
    },
)
def subspace(svm: SVM) -> Formulation:
    """The weighted margin for any A, with z kept to the templates that some w can make::

        minimise    ½ zᵀ(AᵀA)†z + C Σᵢ max(0, 1 − yᵢ(zᵀxᵢ + b))
        subject to  z ∈ col(Aᵀ), that is V⊥ᵀz = 0

    It applies when C is finite (theorem 3). Then w = (Aᵀ)†z.
    """
    A = svd(svm)
    d = svm.X.shape[1]
    z, b = cp.Variable(d, name="z"), bias(svm)
    norm = cp.sum_squares((A.V / A.S).T @ z) if A.rank else 0  # ‖S⁻¹Vᵀz‖² = zᵀ(AᵀA)†z
    objective = norm / 2 + svm.C * hinge(svm, svm.X, z, b)
    constraints = [A.V_perp.T @ z == 0] if A.rank < d else []
    problem = cp.Problem(cp.Minimize(objective), constraints)
    return Formulation(svm, problem, name="subspace", z=z, b=b)
