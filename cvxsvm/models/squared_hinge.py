"""The squared hinge."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import as_positive, unrounded
from cvxsvm.models.base import Classifier, Term, Terms
from cvxsvm.models.samples import as_samples
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.protocol import Space

# The dual divides by C·s, and the quotient must leave room for sums below float64's 1.8e308.
_LEAST_COST = 1e-300


@dataclass(frozen=True, eq=False, init=False, repr=False)
class SquaredHingeSVM(Classifier):
    """The problem min ½‖w‖² + C Σᵢ sᵢ max(0, 1 − yᵢ(wᵀφ(xᵢ) + b))².

    The arguments are those of ``SVM``, but C is finite. At the optimum αᵢ = 2Csᵢξᵢ, where ξᵢ is the
    slack. So α has no cap, and every support vector is ``"free"`` and lies inside its margin.
    """

    C: float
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
        price, s = as_positive(C, "C"), attributes["sample_weight"]
        if s is not None and (small := (s > 0) & (price * s < _LEAST_COST)).any():
            raise InputError(
                f"C × sample_weight[{small.argmax()}] is below {_LEAST_COST:g}, too small for the "
                "squared hinge in float64. Raise that weight, or use 0 to remove the row."
            )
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
