"""The hard and soft margins, each in two forms. They are proved equal in proofs/margins.md."""

import cvxpy as cp

from cvxsvm.formulations.conditions import finite_C, no_kernel
from cvxsvm.formulations.formulation import Formulation, built_in
from cvxsvm.formulations.terms import (
    HALF_NORM,
    MARGIN,
    bias,
    features,
    hinge,
    hinge_of,
    margins,
    weights,
)
from cvxsvm.solving.units import (
    BIAS,
    BIAS_AS_LENGTH,
    COST_LESS_ALPHA,
    LENGTH,
    LIKE_ALPHA,
    LIKE_W,
    PURE,
)
from cvxsvm.svm import SVM


@built_in(
    when=[no_kernel],
    hard=True,
    units={"w": LIKE_W, "b": BIAS},
    multipliers={0: LIKE_ALPHA},
    latex={"minimise": HALF_NORM, "subject to": rf"{MARGIN} \ge 1"},
)
def hard_margin(svm: SVM) -> Formulation:
    """The widest slab with no sample inside it::

        minimise    ½‖w‖²
        subject to  yᵢ(wᵀφ(xᵢ) + b) ≥ 1

    It applies to separable data, and states C = ∞ whatever ``svm.C`` is (theorems 6 and 11).
    The multipliers of the constraints are α.
    """
    Phi, present = features(svm), weights(svm) > 0
    w, b = cp.Variable(Phi.shape[1], name="w"), bias(svm)
    constraints = [margins(svm, Phi, w, b)[present] >= 1]
    problem = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2), constraints)
    return Formulation(svm, problem, name="hard_margin", w=w, b=b)


@built_in(
    when=[no_kernel],
    hard=True,
    units={"theta": PURE, "gamma": LENGTH, "b": BIAS_AS_LENGTH},
    latex={
        "maximise": r"\gamma",
        "subject to": r"y_i (\theta^\top \phi(x_i) + b) \ge \gamma, "
        r"\quad \lVert \theta \rVert \le 1",
    },
)
def max_margin(svm: SVM) -> Formulation:
    """The plane farthest from its nearest sample::

        maximise    γ
        subject to  yᵢ(θᵀφ(xᵢ) + b) ≥ γ,  ‖θ‖ ≤ 1

    It applies to separable data, and states C = ∞ whatever ``svm.C`` is. Dividing by γ gives
    ``hard_margin``'s answer (theorem 6). The norm makes it a cone problem, which OSQP cannot take.
    """
    Phi, present = features(svm), weights(svm) > 0
    theta, gamma, b = cp.Variable(Phi.shape[1], name="theta"), cp.Variable(name="gamma"), bias(svm)
    constraints = [margins(svm, Phi, theta, b)[present] >= gamma, cp.pnorm(theta, 2) <= 1]
    problem = cp.Problem(cp.Maximize(gamma), constraints)
    return Formulation(
        svm, problem, name="max_margin", w=theta / gamma, b=b / gamma, objective=0.5 / gamma**2
    )


@built_in(
    when=[no_kernel, finite_C],
    units={"w": LIKE_W, "b": BIAS, "xi": PURE},
    multipliers={0: LIKE_ALPHA, 1: COST_LESS_ALPHA},
    latex={
        "minimise": rf"{HALF_NORM} + C \sum_i \xi_i",
        "subject to": rf"{MARGIN} \ge 1 - \xi_i, \quad \xi \ge 0",
    },
)
def soft_margin(svm: SVM) -> Formulation:
    """Let a sample cross its margin by a slack ξ, at a price::

        minimise    ½‖w‖² + C Σᵢ ξᵢ
        subject to  yᵢ(wᵀφ(xᵢ) + b) ≥ 1 − ξᵢ,  ξ ≥ 0

    It applies when C is finite (theorem 5). The multipliers of the first constraints are α.
    """
    Phi = features(svm)
    n, m = Phi.shape
    w, b, xi = cp.Variable(m, name="w"), bias(svm), cp.Variable(n, name="xi")
    objective = cp.sum_squares(w) / 2 + svm.C * weights(svm) @ xi
    problem = cp.Problem(cp.Minimize(objective), [margins(svm, Phi, w, b) >= 1 - xi, xi >= 0])
    return Formulation(svm, problem, name="soft_margin", w=w, b=b)


@built_in(
    when=[no_kernel, finite_C],
    units={"w": LIKE_W, "b": BIAS},
    latex={
        "minimise": r"\frac1n "
        + hinge_of(r"w^\top \phi(x_i)")
        + r" + \frac\lambda2 \lVert w \rVert^2",
        "where": r"\lambda = 1 / (nC)",
    },
    constants={
        ("n", "n"): lambda svm: weights(svm).sum(),
        ("λ", r"\lambda"): lambda svm: 1 / (weights(svm).sum() * svm.C),
    },
)
def regularized(svm: SVM) -> Formulation:
    """The mean loss plus a penalty, as statistics writes it::

        minimise    (1/n) Σᵢ max(0, 1 − yᵢ(wᵀφ(xᵢ) + b)) + (λ/2)‖w‖²
        where       λ = 1/(nC)

    It applies when C is finite. It is ``primal`` divided by nC (theorem 5). With sample weights,
    n is their sum.
    """
    Phi, n = features(svm), weights(svm).sum()
    w, b = cp.Variable(Phi.shape[1], name="w"), bias(svm)
    lam = 1 / (n * svm.C)
    objective = hinge(svm, Phi, w, b) / n + lam / 2 * cp.sum_squares(w)
    problem = cp.Problem(cp.Minimize(objective))
    return Formulation(svm, problem, name="regularized", w=w, b=b, objective=objective / lam)
