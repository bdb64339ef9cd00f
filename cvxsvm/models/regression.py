"""Support vector regression. Its forms are proved equal in proofs/models.md."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import cvxpy as cp
import numpy as np

from cvxsvm.errors import InputError
from cvxsvm.features.rank import negligible
from cvxsvm.formulations.conditions import no_kernel
from cvxsvm.formulations.formulation import Body, Formulation, built_in
from cvxsvm.formulations.terms import HALF_NORM, bias, features, gram_root, svd, weights
from cvxsvm.model import Model, Term, Terms, kept_rows
from cvxsvm.qp.programme import Programme
from cvxsvm.samples import as_samples
from cvxsvm.solving.units import BIAS, LIKE_ALPHA, LIKE_W
from cvxsvm.spaces.protocol import Number, Space
from cvxsvm.validation import as_positive, as_vector, unrounded


@dataclass(frozen=True, eq=False, init=False, repr=False)
class SVR(Model):
    """The problem min ½‖w‖² + C Σᵢ sᵢ max(0, ∣yᵢ − wᵀφ(xᵢ) − b∣ − ε).

    A sample within the *tube*, ε either side of the fit, costs nothing. A solution's ``alpha`` is
    positive for samples above the fit and negative below, and w = Σ αᵢφ(xᵢ). The other arguments
    are those of ``SVM``.

    Args:
        y: A number for each row.
        C: The price of a unit outside the tube. It is finite.
        epsilon: ε, which may be 0.
    """

    y: np.ndarray
    C: float
    epsilon: float
    FORMULATIONS: ClassVar[tuple[Body, ...]]
    _SHOWN = ("C", "epsilon")
    _COPIES = 2
    _AT_ZERO = "A flat tube holds every sample, so w = 0. Lower epsilon for a fit."

    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        C: float = 1.0,
        epsilon: float = 0.1,
        A: Any = None,
        kernel: Callable[..., Any] | str | None = None,
        sample_weight: Any = None,
        metric: Any = None,
    ) -> None:
        found = as_samples(X, A, kernel, metric)
        self._set(found, y=y, C=C, epsilon=epsilon, sample_weight=sample_weight)

    def _checked(self, y: Any, C: Any, epsilon: Any, sample_weight: Any) -> tuple[Terms, Terms]:
        if any(isinstance(entry, str) for entry in np.asarray(y, dtype=object).flat[:1]):
            raise InputError("y holds text, but SVR fits numbers. For classes, use cvxsvm.SVM.")
        attributes, terms = self._weighed(sample_weight)
        given = {"y": y, "C": C, "epsilon": epsilon}
        checked = {
            "y": as_vector(y, "y", len(self._samples)),
            "C": as_positive(C, "C"),
            "epsilon": as_positive(epsilon, "epsilon", zero=True),
        }
        terms |= {name: unrounded(given[name], value) for name, value in checked.items()}
        return attributes | checked | {"bias": True}, terms

    def _programme(self, space: Space, term: Term) -> Programme:
        """Each sample twice: with β ≥ 0 for the target y − ε, and with β ≤ 0 for y + ε."""
        y, epsilon = term("y") - self._level(term), term("epsilon")
        cost, zero = term("C") * term("sample_weight"), y - y
        if space.precision:  # a tube that is just as wide as the data must not miss by a rounding
            rounding = negligible(np.abs(term("y")).max(), 0) / 8
            epsilon += rounding * (epsilon > 0 and abs(np.ptp(y) / 2 - epsilon) <= rounding / 2)
        return Programme(
            features=space,
            targets=np.append(y - epsilon, y + epsilon),
            lower=np.append(zero, -cost),
            upper=np.append(cost, zero),
            totals=zero[:1],
        )

    def _level(self, term: Term) -> Number:
        """A median of y, so that a large offset costs the targets no digits."""
        y = self.y[kept_rows(self)]
        return term("y")[np.argpartition(y, len(y) // 2)[len(y) // 2]]


def _tube_of(score: str) -> str:
    return rf"C \sum_i \max\bigl(0,\, \lvert y_i - {score} - b \rvert - \varepsilon\bigr)"


@built_in(
    of=SVR,
    when=[no_kernel],
    units={"w": LIKE_W, "b": BIAS},
    latex={"minimise": f"{HALF_NORM} + " + _tube_of(r"w^\top \phi(x_i)")},
)
def svr_primal(svm: SVR) -> Formulation:
    """The flattest fit, with a charge for each sample outside its tube::

        minimise    ½‖w‖² + C Σᵢ max(0, ∣yᵢ − wᵀφ(xᵢ) − b∣ − ε)

    With ε = 0 it is least absolute deviations, with a penalty on w.
    """
    Phi = features(svm)
    w, b = cp.Variable(Phi.shape[1], name="w"), bias(svm)
    outside = cp.pos(cp.abs(svm.y - Phi @ w - b) - svm.epsilon)
    objective = cp.sum_squares(w) / 2 + svm.C * weights(svm) @ outside
    return Formulation(svm, cp.Problem(cp.Minimize(objective)), name="svr_primal", w=w, b=b)


@built_in(
    of=SVR,
    units={"alpha": LIKE_ALPHA},
    latex={
        "maximise": r"y^\top \beta - \varepsilon \lVert \beta \rVert_1"
        r" - \tfrac12 \beta^\top K \beta",
        "subject to": r"-C \le \beta_i \le C, \quad \sum_i \beta_i = 0",
    },
)
def svr_dual(svm: SVR) -> Formulation:
    """The Lagrangian dual::

        maximise    yᵀβ − ε‖β‖₁ − ½ βᵀKβ
        subject to  −C ≤ βᵢ ≤ C,  Σᵢ βᵢ = 0

    It always applies (theorem 17), and w = Σ βᵢφ(xᵢ). A solution calls this β ``alpha``.
    """
    L, cap = gram_root(svm), svm.C * weights(svm)
    beta = cp.Variable(len(cap), name="beta")
    objective = svm.y @ beta - svm.epsilon * cp.norm1(beta) - cp.sum_squares(L.T @ beta) / 2
    problem = cp.Problem(cp.Maximize(objective), [beta >= -cap, beta <= cap, cp.sum(beta) == 0])
    return Formulation(svm, problem, name="svr_dual", alpha=beta)


@built_in(
    of=SVR,
    when=[no_kernel],
    units={"z": LIKE_W, "b": BIAS},
    latex={
        "minimise": r"\tfrac12 z^\top (A^\top A)^\dagger z + " + _tube_of(r"z^\top x_i"),
        "subject to": r"V_\perp^\top z = 0",
    },
)
def svr_subspace(svm: SVR) -> Formulation:
    """Regression on the features Ax is regression on x with a weighted norm::

        minimise    ½ zᵀ(AᵀA)†z + C Σᵢ max(0, ∣yᵢ − zᵀxᵢ − b∣ − ε)
        subject to  z ∈ col(Aᵀ), that is V⊥ᵀz = 0

    It applies to any A, as theorem 3 holds for any loss. Then w = (Aᵀ)†z.
    """
    A, d = svd(svm), svm.X.shape[1]
    z, b = cp.Variable(d, name="z"), bias(svm)
    norm = cp.sum_squares((A.V / A.S).T @ z) if A.rank else 0  # ‖S⁻¹Vᵀz‖² = zᵀ(AᵀA)†z
    outside = cp.pos(cp.abs(svm.y - svm.X @ z - b) - svm.epsilon)
    objective = norm / 2 + svm.C * weights(svm) @ outside
    problem = cp.Problem(cp.Minimize(objective), [A.V_perp.T @ z == 0] if A.rank < d else [])
    return Formulation(svm, problem, name="svr_subspace", z=z, b=b)


SVR.FORMULATIONS = (svr_primal, svr_dual, svr_subspace)
