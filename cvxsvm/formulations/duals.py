"""The forms that need inner products alone, and so take a kernel.

They are proved in proofs/duality.md, proofs/margins.md and proofs/kernels.md.
"""

import math

import cvxpy as cp

from cvxsvm.formulations.conditions import finite_C, with_bias
from cvxsvm.formulations.formulation import Formulation, built_in
from cvxsvm.formulations.terms import bias, gram_root, hinge, hinge_of, weights
from cvxsvm.solving.units import BIAS, DEFINED, LIKE_ALPHA, PURE
from cvxsvm.svm import SVM


@built_in(
    units={"alpha": LIKE_ALPHA},
    multipliers={0: PURE, 1: PURE, -1: BIAS},
    latex={
        "maximise": r"\sum_i \alpha_i - \tfrac12 \sum_i \sum_j \alpha_i \alpha_j y_i y_j K_{ij}",
        "subject to": r"0 \le \alpha_i \le C, \quad y^\top \alpha = 0",
    },
)
def dual(svm: SVM) -> Formulation:
    """The Lagrangian dual::

        maximise    Σᵢ αᵢ − ½ Σᵢ Σⱼ αᵢαⱼyᵢyⱼKᵢⱼ
        subject to  0 ≤ αᵢ ≤ C,  yᵀα = 0

    It always applies (theorem 8), and w = Σ αᵢyᵢφ(xᵢ). The equality is there only with a bias,
    and its multiplier is b.
    """
    L, y, s = gram_root(svm), svm.y, weights(svm)
    alpha = cp.Variable(len(y), name="alpha")
    objective = cp.sum(alpha) - cp.sum_squares(L.T @ cp.multiply(y, alpha)) / 2
    constraints = [alpha >= 0]
    if math.isfinite(svm.C):
        constraints.append(alpha <= svm.C * s)
    elif not s.all():
        constraints.append(alpha[s == 0] <= 0)
    if svm.bias:
        constraints.append(y @ alpha == 0)
    problem = cp.Problem(cp.Maximize(objective), constraints)
    return Formulation(svm, problem, name="dual", alpha=alpha)


@built_in(
    when=[with_bias],
    hard=True,
    units={"mu": PURE},
    latex={
        "minimise": r"\Bigl\lVert \sum_i \mu_i y_i \phi(x_i) \Bigr\rVert^2",
        "subject to": r"\mu \ge 0, \quad \sum_{y_i = 1} \mu_i = \sum_{y_i = -1} \mu_i = 1",
    },
)
def nearest_hulls(svm: SVM) -> Formulation:
    """The nearest points of the two classes' convex hulls::

        minimise    ‖Σᵢ μᵢyᵢφ(xᵢ)‖²
        subject to  μ ≥ 0,  Σ μᵢ = 1 over each class

    It applies to separable data with a bias, and states C = ∞ whatever ``svm.C`` is. The distance
    is twice the margin γ, and α = μ/2γ² (theorems 8 and 10).
    """
    L, y, s = gram_root(svm), svm.y, weights(svm)
    mu = cp.Variable(len(y), name="mu")
    squared = cp.sum_squares(L.T @ cp.multiply(y, mu))
    constraints = [mu >= 0, cp.sum(mu[y > 0]) == 1, cp.sum(mu[y < 0]) == 1]
    if not s.all():
        constraints.append(mu[s == 0] <= 0)
    problem = cp.Problem(cp.Minimize(squared), constraints)
    return Formulation(
        svm, problem, name="nearest_hulls", alpha=2 * mu / squared, objective=2 / squared
    )


@built_in(
    when=[finite_C],
    units={"beta": LIKE_ALPHA, "v": DEFINED, "b": BIAS},
    latex={"minimise": r"\tfrac12 \beta^\top K \beta + C " + hinge_of(r"(K\beta)_i")},
)
def representer(svm: SVM) -> Formulation:
    """The primal, searched over w = Σ βᵢφ(xᵢ) alone::

        minimise    ½ βᵀKβ + C Σᵢ max(0, 1 − yᵢ((Kβ)ᵢ + b))

    It applies when C is finite (theorem 14). With K = LLᵀ and v = Lᵀβ, βᵀKβ is ‖v‖² and Kβ is Lv,
    which spares the solver an n × n matrix when K has low rank.
    """
    L = gram_root(svm)
    n, rank = L.shape
    beta, v, b = cp.Variable(n, name="beta"), cp.Variable(rank, name="v"), bias(svm)
    objective = cp.sum_squares(v) / 2 + svm.C * hinge(svm, L, v, b)
    problem = cp.Problem(cp.Minimize(objective), [v == L.T @ beta])
    return Formulation(svm, problem, name="representer", beta=beta, b=b)
