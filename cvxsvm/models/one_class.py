"""Novelty detection from one class."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm._base.validation import as_share, frozen, unrounded
from cvxsvm.models.base import Model, Term, Terms
from cvxsvm.models.samples import as_samples
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.protocol import Space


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
