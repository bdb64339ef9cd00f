"""The ν-SVM. Its forms are proved equal in proofs/models.md."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import cvxpy as cp
import numpy as np

from cvxsvm.errors import InputError
from cvxsvm.features.rank import negligible
from cvxsvm.formulations.conditions import no_kernel, positive_rho
from cvxsvm.formulations.formulation import Body, Formulation, built_in
from cvxsvm.formulations.terms import (
    HALF_NORM,
    MARGIN,
    bias,
    features,
    gram_root,
    hinge,
    hinge_of,
    margins,
    optimal_rho,
    shares,
    weights,
)
from cvxsvm.model import Classifier, Term, Terms
from cvxsvm.qp.programme import Programme
from cvxsvm.samples import as_samples
from cvxsvm.solving.units import BIAS, BIAS_OVER_RHO, LIKE_ALPHA, LIKE_W, PURE, SCORE, W_OVER_RHO
from cvxsvm.spaces.protocol import Space
from cvxsvm.validation import as_share, unrounded


@dataclass(frozen=True, eq=False, init=False, repr=False)
class NuSVM(Classifier):
    """The problem min ½‖w‖² − νρ + (1/n) Σᵢ sᵢ max(0, ρ − yᵢ(wᵀφ(xᵢ) + b)), with n = Σsᵢ.

    The margin lies at the scores ±ρ. If ρ > 0, at most a share ν of the samples lie inside it, and
    at least that share are support vectors. A ν so small that the reduced hulls meet gives w = 0
    and ρ = 0. The other arguments are those of ``SVM``.

    Args:
        nu: ν, above 0 and at most twice the smaller class's share.
    """

    nu: float
    FORMULATIONS: ClassVar[tuple[Body, ...]]
    _SHOWN = ("nu",)
    _EASIER = "raise nu"
    _AT_ZERO = "The reduced hulls meet, so w = 0 and every score is 0. Raise nu to part them."

    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        nu: float = 0.5,
        A: Any = None,
        kernel: Callable[..., Any] | str | None = None,
        sample_weight: Any = None,
        metric: Any = None,
    ) -> None:
        self._set(as_samples(X, A, kernel, metric), y=y, nu=nu, sample_weight=sample_weight)

    def _checked(self, y: Any, nu: Any, sample_weight: Any) -> tuple[Terms, Terms]:
        attributes, terms = self._labelled(y, True, sample_weight)
        share = as_share(nu, "nu")
        sizes = np.bincount(attributes["y"] > 0, attributes["sample_weight"])
        if share > 2 * sizes.min() / sizes.sum() + negligible(share, 0):
            smaller = attributes["classes"].tolist()[sizes.argmin()]
            raise InputError(
                f"nu={share!r} is infeasible: each class must carry ν/2 of the weight, and class "
                f"{smaller!r} has {sizes.min():g} of {sizes.sum():g}. Use a nu of at most "
                f"{2 * sizes.min():g}/{sizes.sum():g}, or give that class more weight."
            )
        return attributes | {"nu": share}, terms | {"nu": unrounded(nu, share)}

    def _programme(self, space: Space, term: Term) -> Programme:
        """The dual in β = yα: no targets, and each class is a group with Σα = ν/2."""
        y, s = term("y"), term("sample_weight")
        zero, cap, second = y - y, s / s.sum(), y > 0
        half = min(term("nu") / 2, cap[second].sum(), cap[~second].sum())  # ν may be rounded up
        return Programme(
            features=space,
            targets=zero,
            lower=np.where(second, zero, -cap),
            upper=np.where(second, cap, zero),
            totals=np.array([-half, half]),
            groups=second.astype(int),
        )


@built_in(
    of=NuSVM,
    when=[no_kernel],
    units={"w": LIKE_W, "b": BIAS, "rho": SCORE},
    latex={
        "minimise": rf"{HALF_NORM} - \nu\rho + \frac1n \sum_i \max\bigl(0,\, \rho - {MARGIN}\bigr)"
    },
)
def nu_primal(svm: NuSVM) -> Formulation:
    """Let the score at the margin be a variable ρ, and pay ν for each unit of it::

        minimise    ½‖w‖² − νρ + (1/n) Σᵢ max(0, ρ − yᵢ(wᵀφ(xᵢ) + b))

    Raising ρ gains ν, and costs the share of samples inside the margin, so the two balance.
    """
    Phi = features(svm)
    w, b, rho = cp.Variable(Phi.shape[1], name="w"), bias(svm), cp.Variable(name="rho")
    loss = shares(svm) @ cp.pos(rho - margins(svm, Phi, w, b))
    objective = cp.sum_squares(w) / 2 - svm.nu * rho + loss
    return Formulation(svm, cp.Problem(cp.Minimize(objective)), name="nu_primal", w=w, b=b)


@built_in(
    of=NuSVM,
    units={"alpha": LIKE_ALPHA},
    latex={
        "maximise": r"-\tfrac12 \sum_i \sum_j \alpha_i \alpha_j y_i y_j K_{ij}",
        "subject to": r"0 \le \alpha_i \le 1/n, \quad y^\top \alpha = 0, "
        r"\quad \sum_i \alpha_i = \nu",
    },
)
def nu_dual(svm: NuSVM) -> Formulation:
    """The Lagrangian dual::

        maximise    −½ Σᵢ Σⱼ αᵢαⱼyᵢyⱼKᵢⱼ
        subject to  0 ≤ αᵢ ≤ 1/n,  yᵀα = 0,  Σᵢ αᵢ = ν

    It always applies (theorem 17), and w = Σ αᵢyᵢφ(xᵢ).
    """
    L, y = gram_root(svm), svm.y
    alpha = cp.Variable(len(y), name="alpha")
    objective = -cp.sum_squares(L.T @ cp.multiply(y, alpha)) / 2
    constraints = [alpha >= 0, alpha <= shares(svm), y @ alpha == 0, cp.sum(alpha) == svm.nu]
    problem = cp.Problem(cp.Maximize(objective), constraints)
    return Formulation(svm, problem, name="nu_dual", alpha=alpha)


@built_in(
    of=NuSVM,
    units={"mu": PURE},
    latex={
        "minimise": r"\Bigl\lVert \sum_i \mu_i y_i \phi(x_i) \Bigr\rVert^2",
        "subject to": r"0 \le \mu_i \le \frac2{\nu n}, "
        r"\quad \sum_{y_i = 1} \mu_i = \sum_{y_i = -1} \mu_i = 1",
    },
)
def reduced_hulls(svm: NuSVM) -> Formulation:
    """The nearest points of the classes' hulls, reduced by a cap on each sample's weight::

        minimise    ‖Σᵢ μᵢyᵢφ(xᵢ)‖²
        subject to  0 ≤ μᵢ ≤ 2/(νn),  Σ μᵢ = 1 over each class

    It always applies (theorem 18). A larger ν shrinks each hull towards its mean, and α = νμ/2.
    """
    L, y, nu = gram_root(svm), svm.y, svm.nu
    mu = cp.Variable(len(y), name="mu")
    squared = cp.sum_squares(L.T @ cp.multiply(y, mu))
    sums = [cp.sum(mu[y > 0]) == 1, cp.sum(mu[y < 0]) == 1]
    problem = cp.Problem(cp.Minimize(squared), [mu >= 0, mu <= 2 * shares(svm) / nu, *sums])
    return Formulation(
        svm, problem, name="reduced_hulls", alpha=nu * mu / 2, objective=-(nu**2) * squared / 8
    )


@built_in(
    of=NuSVM,
    when=[no_kernel, positive_rho],
    units={"w": W_OVER_RHO, "b": BIAS_OVER_RHO},
    latex={
        "minimise": f"{HALF_NORM} + C " + hinge_of(r"w^\top \phi(x_i)"),
        "where": r"C = 1 / (n\rho)",
    },
    constants={("ρ", r"\rho"): optimal_rho},
)
def nu_as_svm(svm: NuSVM) -> Formulation:
    """Fix ρ at its optimum and divide by ρ², and the usual SVM is left::

        minimise    ½‖w‖² + C Σᵢ max(0, 1 − yᵢ(wᵀφ(xᵢ) + b))
        where       C = 1/(nρ)

    It applies when ρ > 0 (theorem 18), and takes that ρ from the reference. Its w and b are the
    ν-SVM's divided by ρ, so the two predict alike.
    """
    Phi, rho = features(svm), optimal_rho(svm)
    w, b = cp.Variable(Phi.shape[1], name="w"), bias(svm)
    C = 1 / (weights(svm).sum() * rho)
    objective = cp.sum_squares(w) / 2 + C * hinge(svm, Phi, w, b)
    problem, value = cp.Problem(cp.Minimize(objective)), rho**2 * objective - svm.nu * rho
    return Formulation(svm, problem, name="nu_as_svm", w=rho * w, b=rho * b, objective=value)


NuSVM.FORMULATIONS = (nu_primal, nu_dual, reduced_hulls, nu_as_svm)
