"""The ν-SVM."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import as_share, unrounded
from cvxsvm.kernels.rank import negligible
from cvxsvm.models.base import Classifier, Term, Terms
from cvxsvm.models.samples import as_samples
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.protocol import Space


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
        least, total = float(sizes.min()), float(sizes.sum())
        if share > 2 * least / total + negligible(share, 0):
            smaller = attributes["classes"].tolist()[sizes.argmin()]
            raise InputError(
                f"nu={share!r} is infeasible. Use a nu of at most {2 * least / total!r}, or add to "
                f"the smaller class. Each must carry ν/2 of the weight, and class {smaller!r} has "
                f"{least:g} of {total:g}, which allows at most {2 * least:.17g}/{total:.17g}."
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
