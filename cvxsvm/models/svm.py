"""The support vector machine: its data, and its programme."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm._base.errors import NotApplicableError
from cvxsvm._base.validation import as_positive, unrounded
from cvxsvm.models.base import Classifier, Term, Terms, require_model
from cvxsvm.models.samples import as_samples
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.protocol import Space


@dataclass(frozen=True, eq=False, init=False, repr=False)
class SVM(Classifier):
    """The problem min ½‖w‖² + C Σᵢ sᵢ max(0, 1 − yᵢ(wᵀφ(xᵢ) + b)), validated once and immutable.

    Each argument is an attribute of the same name. Arrays are read-only float64 copies,
    though ``exact`` sees any ``Fraction`` as it was given.

    Args:
        X: The n × d samples: lists, an array, a data frame or a SciPy sparse matrix, which stays
            sparse unless it is small.
        y: Any two distinct labels. ``classes`` holds them sorted, and the attribute ``y`` is −1
            for the first and +1 for the second.
        C: The price of a unit of slack. ``math.inf`` is the hard margin.
        A: For φ(x) = Ax: an m × d matrix of any rank, dense or sparse, a ``FilterBank``, or a SciPy
            ``LinearOperator`` with its transpose. An operator is not copied, so do not change it.
        kernel: A callable ``k(X, Z)``, which acts on Ax if there is an A. Or ``"precomputed"``,
            with the Gram matrix as ``X``.
        bias: Whether b is free. If not, b = 0.
        sample_weight: The weights s. An integer weight equals that many copies of the row, and
            zero removes the row without shifting any index.
        metric: M = AᵀA in place of A: a d × d matrix, dense or sparse, or an operator. It gives the
            same z. Up to 2,000 inputs, w is that of one square root of M. Past that there is none.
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
        self._set(
            as_samples(X, A, kernel, metric), y=y, C=C, bias=bias, sample_weight=sample_weight
        )

    def _checked(self, y: Any, C: Any, bias: Any, sample_weight: Any) -> tuple[Terms, Terms]:
        attributes, terms = self._labelled(y, bias, sample_weight)
        price = as_positive(C, "C", infinite=True)
        return attributes | {"C": price}, terms | {"C": unrounded(C, price), "bias": bool(bias)}

    def _programme(self, space: Space, term: Term) -> Programme:
        """The dual in β = yα: the targets are y, and β lies between 0 and y·C·s."""
        y = term("y")
        cost = (
            np.full(len(y), math.inf) if math.inf == self.C else term("C") * term("sample_weight")
        )
        zero = y - y
        return Programme(
            features=space,
            targets=y,
            lower=np.where(y > 0, zero, -cost),
            upper=np.where(y > 0, cost, zero),
            totals=zero[: int(self.bias)],
        )


def require_svm(svm: Any) -> SVM:
    if not isinstance(require_model(svm), SVM):
        raise NotApplicableError(
            f"This takes a cvxsvm.SVM, and not the model {type(svm).__name__}. Use optimum, exact, "
            "certify, diagnose or compare, which take every model."
        )
    return svm


def is_hard(model: Any) -> bool:
    """Whether it is an SVM with C = ∞."""
    return isinstance(model, SVM) and math.isinf(model.C)
