"""The squared hinge."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm.model import Classifier, Term, Terms
from cvxsvm.qp.programme import Programme
from cvxsvm.samples import as_samples
from cvxsvm.spaces.protocol import Space
from cvxsvm.validation import as_positive, unrounded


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
