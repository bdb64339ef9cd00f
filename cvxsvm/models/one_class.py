"""Novelty detection from one class. Its forms are proved equal in proofs/models.md."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import cvxpy as cp
import numpy as np

from cvxsvm.formulations.conditions import no_kernel, on_a_sphere
from cvxsvm.formulations.formulation import Body, Formulation, built_in
from cvxsvm.formulations.terms import HALF_NORM, features, gram_root, shares
from cvxsvm.model import Model, Term, Terms
from cvxsvm.qp.programme import Programme
from cvxsvm.samples import as_samples
from cvxsvm.solving.units import DEFINED, LIKE_ALPHA, LIKE_W, SCORE
from cvxsvm.spaces.protocol import Space
from cvxsvm.validation import as_share, frozen, unrounded


@dataclass(frozen=True, eq=False, init=False, repr=False)
class OneClass(Model):
    """The problem min ½‖w‖² − ρ + (1/νn) Σᵢ sᵢ max(0, ρ − wᵀφ(xᵢ)), with n = Σsᵢ.

    It parts the samples from the origin of the features, so it usually takes an RBF kernel. The
    score is wᵀφ(x) − ρ, which makes a solution's b equal to −ρ. The other arguments are those of
    ``SVM``.

    Args:
        nu: ν, above 0 and at most 1. At most that share of the samples score below 0.
    """

    nu: float
    FORMULATIONS: ClassVar[tuple[Body, ...]]
    _SHOWN = ("nu",)
    _EASIER = "raise nu"
    _AT_ZERO = (
        "The samples' reduced hull holds the origin, so w = 0 and every point counts as inside. "
        "Use an RBF kernel."
    )

    def __init__(
        self,
        X: Any,
        *,
        nu: float = 0.5,
        A: Any = None,
        kernel: Callable[..., Any] | str | None = None,
        sample_weight: Any = None,
        metric: Any = None,
    ) -> None:
        self._set(as_samples(X, A, kernel, metric), nu=nu, sample_weight=sample_weight)

    def _checked(self, nu: Any, sample_weight: Any) -> tuple[Terms, Terms]:
        (attributes, terms), share = self._weighed(sample_weight), as_share(nu, "nu")
        return attributes | {"nu": share, "bias": False}, terms | {"nu": unrounded(nu, share)}

    def _programme(self, space: Space, term: Term) -> Programme:
        """The dual in β = α: no targets, and Σα = 1. The programme's bias is −ρ."""
        s = term("sample_weight")
        zero, cap = s - s, s / (term("nu") * s.sum())
        return Programme(features=space, targets=zero, lower=zero, upper=cap, totals=zero[:1] + 1)

    def _outcomes(self, edge: Callable[[], float]) -> tuple[np.ndarray, float]:
        """Free rows lie on the region's edge but for rounding, and count as inside."""
        return frozen(np.array([-1, 1])), math.nextafter(-edge(), -math.inf)


@built_in(
    of=OneClass,
    when=[no_kernel],
    units={"w": LIKE_W, "rho": SCORE},
    latex={
        "minimise": rf"{HALF_NORM} - \rho"
        r" + \frac1{\nu n} \sum_i \max\bigl(0,\, \rho - w^\top \phi(x_i)\bigr)"
    },
)
def one_class_primal(svm: OneClass) -> Formulation:
    """The plane farthest from the origin with most samples beyond it::

        minimise    ½‖w‖² − ρ + (1/νn) Σᵢ max(0, ρ − wᵀφ(xᵢ))

    Its distance from the origin is ρ/‖w‖.
    """
    Phi = features(svm)
    w, rho = cp.Variable(Phi.shape[1], name="w"), cp.Variable(name="rho")
    objective = cp.sum_squares(w) / 2 - rho + shares(svm) @ cp.pos(rho - Phi @ w) / svm.nu
    problem = cp.Problem(cp.Minimize(objective))
    return Formulation(svm, problem, name="one_class_primal", w=w, b=-rho)


@built_in(
    of=OneClass,
    units={"alpha": LIKE_ALPHA},
    latex={
        "maximise": r"-\tfrac12 \alpha^\top K \alpha",
        "subject to": r"0 \le \alpha_i \le \frac1{\nu n}, \quad \sum_i \alpha_i = 1",
    },
)
def one_class_dual(svm: OneClass) -> Formulation:
    """The Lagrangian dual, which finds the point of the reduced hull nearest the origin::

        maximise    −½ αᵀKα
        subject to  0 ≤ αᵢ ≤ 1/νn,  Σᵢ αᵢ = 1

    It always applies (theorem 17), and w = Σ αᵢφ(xᵢ).
    """
    L = gram_root(svm)
    alpha = cp.Variable(len(L), name="alpha")
    constraints = [alpha >= 0, alpha <= shares(svm) / svm.nu, cp.sum(alpha) == 1]
    problem = cp.Problem(cp.Maximize(-cp.sum_squares(L.T @ alpha) / 2), constraints)
    return Formulation(svm, problem, name="one_class_dual", alpha=alpha)


@built_in(
    of=OneClass,
    when=[on_a_sphere],
    units={"beta": LIKE_ALPHA, "c": DEFINED, "R2": SCORE},
    latex={
        "minimise": r"R^2 + \frac1{\nu n} \sum_i "
        r"\max\bigl(0,\, \lVert \phi(x_i) - c \rVert^2 - R^2\bigr)",
        "where": r"c = \sum_i \beta_i \phi(x_i)",
    },
)
def smallest_ball(svm: OneClass) -> Formulation:
    """The smallest ball that holds most of the samples' features::

        minimise    R² + (1/νn) Σᵢ max(0, ‖φ(xᵢ) − c‖² − R²)
        where       c = Σᵢ βᵢφ(xᵢ)

    It applies when k(x, x) is the same κ for every sample, as for RBF (theorem 18). Then w = c and
    2ρ = κ + ‖c‖² − R². The rows of L, with K = LLᵀ, stand for the features.
    """
    L = gram_root(svm)
    n, rank = L.shape
    beta, c, R2 = cp.Variable(n, name="beta"), cp.Variable(rank, name="c"), cp.Variable(name="R2")
    kappa = np.square(L).sum(axis=1).max()
    squared_distances = kappa - 2 * L @ c + cp.sum_squares(c)
    size = R2 + shares(svm) @ cp.pos(squared_distances - R2) / svm.nu
    problem = cp.Problem(cp.Minimize(size), [c == L.T @ beta])
    rho, value = (kappa + cp.sum_squares(c) - R2) / 2, (size - kappa) / 2
    return Formulation(svm, problem, name="smallest_ball", beta=beta, b=-rho, objective=value)


OneClass.FORMULATIONS = (one_class_primal, one_class_dual, smallest_ball)
