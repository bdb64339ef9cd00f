"""The five models. Each checks its own terms, and states its dual as a programme."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from cvxsvm._base.errors import InputError, NotApplicableError
from cvxsvm._base.validation import as_positive, as_share, as_vector, frozen, starts_with_text
from cvxsvm.kernels.rank import negligible
from cvxsvm.models.base import Classifier, Model, Term, require_model
from cvxsvm.models.samples import as_samples
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.protocol import Number, Space

# The dual divides by C·s, and the quotient must leave room for sums below float64's 1.8e308.
_LEAST_COST = 1e-300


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
    _NUMBERS = {"C": partial(as_positive, infinite=True)}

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

    def _programme(self, space: Space, term: Term) -> Programme:
        """The dual in β = yα: the targets are y, and β lies between 0 and y·C·s."""
        y = term("y")
        cost = math.inf if self._is_hard else term("C") * term("sample_weight")
        return _signed(space, y, cost, targets=y, totals=(y - y)[: int(self.bias)])


@dataclass(frozen=True, eq=False, init=False, repr=False)
class SquaredHingeSVM(Classifier):
    """The problem min ½‖w‖² + C Σᵢ sᵢ max(0, 1 − yᵢ(wᵀφ(xᵢ) + b))².

    The arguments are those of ``SVM``, but C is finite. At the optimum αᵢ = 2Csᵢξᵢ, where ξᵢ is the
    slack. So α has no cap, and every support vector is ``"free"`` and lies inside its margin.
    """

    C: float
    _NUMBERS = {"C": as_positive}

    __init__ = SVM.__init__

    def _check(self) -> None:
        super()._check()
        if (small := (self._weights > 0) & (self.C * self._weights < _LEAST_COST)).any():
            raise InputError(
                f"C × sample_weight[{small.argmax()}] is below {_LEAST_COST:g}, too small for the "
                "squared hinge in float64. Raise that weight, or use 0 to remove the row."
            )

    def _programme(self, space: Space, term: Term) -> Programme:
        """The hard margin's programme, with the ridge 1/(2Cs)."""
        y, ridge = term("y"), 1 / (2 * term("C") * term("sample_weight"))
        return _signed(space, y, math.inf, targets=y, totals=(y - y)[: int(self.bias)], ridge=ridge)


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
    _NUMBERS = {"nu": as_share}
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

    def _check(self) -> None:
        super()._check()
        sizes = np.bincount(self.y > 0, self.sample_weight)
        nu, least, total = self.nu, float(sizes.min()), float(sizes.sum())
        if nu > 2 * least / total + negligible(nu, 0):
            smaller = self.classes.tolist()[sizes.argmin()]
            raise InputError(
                f"nu={nu!r} is infeasible. Use a nu of at most {2 * least / total!r}, or add to "
                f"the smaller class. Each must carry ν/2 of the weight, and class {smaller!r} has "
                f"{least:g} of {total:g}, which allows at most {2 * least:.17g}/{total:.17g}."
            )

    def _programme(self, space: Space, term: Term) -> Programme:
        """The dual in β = yα: no targets, and each class is a group with Σα = ν/2."""
        y, s = term("y"), term("sample_weight")
        cap, second = s / s.sum(), y > 0
        half = min(term("nu") / 2, cap[second].sum(), cap[~second].sum())  # ν may be rounded up
        totals, groups = np.array([-half, half]), second.astype(int)
        return _signed(space, y, cap, targets=y - y, totals=totals, groups=groups)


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
    _NUMBERS = {"C": as_positive, "epsilon": partial(as_positive, zero=True)}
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

    def _check(self) -> None:
        if starts_with_text(self._terms["y"]):
            raise InputError("y holds text, but SVR fits numbers. For classes, use cvxsvm.SVM.")
        self._keep(y=as_vector(self._terms["y"], "y", len(self._samples)))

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
        y = self.y[self._kept_rows]
        return term("y")[np.argpartition(y, len(y) // 2)[len(y) // 2]]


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
    _NUMBERS = {"nu": as_share}
    _BIAS = False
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

    def _programme(self, space: Space, term: Term) -> Programme:
        """The dual in β = α: no targets, and Σα = 1. The programme's bias is −ρ."""
        s = term("sample_weight")
        zero, cap = s - s, s / (term("nu") * s.sum())
        return Programme(features=space, targets=zero, lower=zero, upper=cap, totals=zero[:1] + 1)

    def _outcomes(self, edge: Callable[[], float]) -> tuple[np.ndarray, float]:
        """Free rows lie on the region's edge but for rounding, and count as inside."""
        return frozen(np.array([-1, 1])), math.nextafter(-edge(), -math.inf)


def _signed(space: Space, y: np.ndarray, cap: Any, **terms: Any) -> Programme:
    """A classifier's programme in β = yα, with 0 ≤ α ≤ cap."""
    zero = y - y  # in the space's numbers
    lower, upper = np.where(y > 0, zero, -cap), np.where(y > 0, cap, zero)
    return Programme(features=space, lower=lower, upper=upper, **terms)


def require_svm(svm: Any) -> SVM:
    if not isinstance(require_model(svm), SVM):
        raise NotApplicableError(
            f"This takes a cvxsvm.SVM, and not the model {type(svm).__name__}. Use optimum, exact, "
            "certify, diagnose or compare, which take every model."
        )
    return svm
