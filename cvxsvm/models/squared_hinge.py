"""The squared hinge. Its forms are proved equal in proofs/models.md."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import cvxpy as cp
import numpy as np

from cvxsvm.formulations.conditions import no_kernel
from cvxsvm.formulations.formulation import Body, Formulation, built_in
from cvxsvm.formulations.terms import (
    HALF_NORM,
    MARGIN,
    bias,
    features,
    gram_root,
    margins,
    weights,
)
from cvxsvm.model import Classifier, Term, Terms
from cvxsvm.qp.programme import Programme
from cvxsvm.samples import as_samples
from cvxsvm.solving.units import BIAS, DEFINED, LIKE_ALPHA, LIKE_W
from cvxsvm.spaces.protocol import Space
from cvxsvm.validation import as_positive, unrounded


@dataclass(frozen=True, eq=False, init=False, repr=False)
class SquaredHingeSVM(Classifier):
    """The problem min ½‖w‖² + C Σᵢ sᵢ max(0, 1 − yᵢ(wᵀφ(xᵢ) + b))².

    The arguments are those of ``SVM``, but C is finite. At the optimum αᵢ = 2Csᵢξᵢ, where ξᵢ is the
    slack. So α has no cap, and every support vector is ``"free"`` and lies inside its margin.
    """

    C: float
    FORMULATIONS: ClassVar[tuple[Body, ...]]
    _SHOWN = ("C",)

    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        C: float = 1.0,
        A: Any = None,
        kernel: Callable[..., Any] | str | None = None,
        bias: bool = True,
        sample_weight: Any = None,
        metric: Any = None,
    ) -> None:
        found = as_samples(X, A, kernel, metric)
        self._set(found, y=y, C=C, bias=bias, sample_weight=sample_weight)

    def _checked(self, y: Any, C: Any, bias: Any, sample_weight: Any) -> tuple[Terms, Terms]:
        attributes, terms = self._labelled(y, bias, sample_weight)
        price = as_positive(C, "C")
        return attributes | {"C": price}, terms | {"C": unrounded(C, price), "bias": bool(bias)}

    def _programme(self, space: Space, term: Term) -> Programme:
        """The hard margin's programme, with the ridge 1/(2Cs)."""
        y = term("y")
        zero = y - y
        return Programme(
            features=space,
            targets=y,
            lower=np.where(y > 0, zero, -math.inf),
            upper=np.where(y > 0, math.inf, zero),
            totals=zero[: int(self.bias)],
            ridge=1 / (2 * term("C") * term("sample_weight")),
        )


@built_in(
    of=SquaredHingeSVM,
    when=[no_kernel],
    units={"w": LIKE_W, "b": BIAS},
    latex={"minimise": rf"{HALF_NORM} + C \sum_i \max\bigl(0,\, 1 - {MARGIN}\bigr)^2"},
)
def squared_hinge_primal(svm: SquaredHingeSVM) -> Formulation:
    """Charge for the square of each slack::

        minimise    ½‖w‖² + C Σᵢ max(0, 1 − yᵢ(wᵀφ(xᵢ) + b))²

    The objective is then smooth, and a far outlier costs much more than under the hinge.
    """
    Phi = features(svm)
    w, b = cp.Variable(Phi.shape[1], name="w"), bias(svm)
    slack = cp.pos(1 - margins(svm, Phi, w, b))
    objective = cp.sum_squares(w) / 2 + svm.C * weights(svm) @ cp.square(slack)
    problem = cp.Problem(cp.Minimize(objective))
    return Formulation(svm, problem, name="squared_hinge_primal", w=w, b=b)


@built_in(
    of=SquaredHingeSVM,
    units={"alpha": LIKE_ALPHA},
    latex={
        "maximise": r"\sum_i \alpha_i - \tfrac12 \sum_i \sum_j \alpha_i \alpha_j y_i y_j K_{ij}"
        r" - \frac1{4C} \sum_i \alpha_i^2",
        "subject to": r"\alpha \ge 0, \quad y^\top \alpha = 0",
    },
)
def squared_hinge_dual(svm: SquaredHingeSVM) -> Formulation:
    """The Lagrangian dual, in which a penalty on α takes the place of its cap::

        maximise    Σᵢ αᵢ − ½ Σᵢ Σⱼ αᵢαⱼyᵢyⱼKᵢⱼ − Σᵢ αᵢ²/4C
        subject to  α ≥ 0,  yᵀα = 0

    It always applies (theorem 17), and w = Σ αᵢyᵢφ(xᵢ).
    """
    L, y, s = gram_root(svm), svm.y, weights(svm)
    alpha = cp.Variable(len(y), name="alpha")
    penalty = cp.sum_squares(alpha[s > 0] / np.sqrt(s[s > 0])) / (4 * svm.C)
    objective = cp.sum(alpha) - cp.sum_squares(L.T @ cp.multiply(y, alpha)) / 2 - penalty
    constraints = [alpha >= 0]
    if not s.all():
        constraints.append(alpha[s == 0] <= 0)
    if svm.bias:
        constraints.append(y @ alpha == 0)
    problem = cp.Problem(cp.Maximize(objective), constraints)
    return Formulation(svm, problem, name="squared_hinge_dual", alpha=alpha)


@built_in(
    of=SquaredHingeSVM,
    units={"beta": LIKE_ALPHA, "v": DEFINED, "b": BIAS},
    latex={
        "minimise": r"\tfrac12 \beta^\top \tilde K \beta",
        "subject to": r"y_i ((\tilde K \beta)_i + b) \ge 1",
        "where": r"\tilde K = K + I / 2C",
    },
)
def ridged_hard_margin(svm: SquaredHingeSVM) -> Formulation:
    """The hard margin, once each sample has a feature of its own, of size 1/√(2C)::

        minimise    ½ βᵀK′β
        subject to  yᵢ((K′β)ᵢ + b) ≥ 1
        where       K′ = K + I/2C

    It always applies (theorem 18), as those features separate any data. With K = LLᵀ and v = Lᵀβ,
    βᵀKβ is ‖v‖² and Kβ is Lv.
    """
    L, s = gram_root(svm), weights(svm)
    n, rank = L.shape
    ridge = 1 / (2 * svm.C * np.where(s > 0, s, 1))
    beta, v, b = cp.Variable(n, name="beta"), cp.Variable(rank, name="v"), bias(svm)
    objective = (cp.sum_squares(v) + ridge @ cp.square(beta)) / 2
    reached = margins(svm, L, v, b) + cp.multiply(svm.y * ridge, beta)
    problem = cp.Problem(cp.Minimize(objective), [v == L.T @ beta, reached[s > 0] >= 1])
    return Formulation(svm, problem, name="ridged_hard_margin", beta=beta, b=b)


SquaredHingeSVM.FORMULATIONS = (squared_hinge_primal, squared_hinge_dual, ridged_hard_margin)
