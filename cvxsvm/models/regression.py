"""Support vector regression."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import as_positive, as_vector, starts_with_text, unrounded
from cvxsvm.kernels.rank import negligible
from cvxsvm.models.base import Model, Term, Terms, kept_rows
from cvxsvm.models.samples import as_samples
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.protocol import Number, Space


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
        if starts_with_text(y):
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
