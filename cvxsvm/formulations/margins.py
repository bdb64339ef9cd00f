"""The hard and soft margins, each in two forms. They are proved equal in proofs/margins.md."""

import cvxpy as cp

from cvxsvm.formulations.applicability import built_in, finite_C, no_kernel
from cvxsvm.formulations.formulation import Formulation
from cvxsvm.formulations.terms import bias, features, hinge, margins, weights
from cvxsvm.svm import SVM


@built_in(no_kernel, hard=True)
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


@built_in(no_kernel, hard=True)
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


@built_in(no_kernel, finite_C)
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


@built_in(no_kernel, finite_C)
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
