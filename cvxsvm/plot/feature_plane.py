"""Flat data stay flat under a linear map, however many features it makes."""

from dataclasses import dataclass

import numpy as np

from cvxsvm._base.errors import NotApplicableError
from cvxsvm.kernels.rank import SVD
from cvxsvm.models import base
from cvxsvm.plot.samples import require_flat


@dataclass(frozen=True)
class FeaturePlane:
    """Two orthonormal coordinates of the features: x ↦ ``matrix`` x, which keeps ‖Ax‖."""

    matrix: np.ndarray
    labels: tuple[str, str]

    @classmethod
    def of(cls, svm: base.Model, picture: str) -> "FeaturePlane":
        d = require_flat(svm, picture)
        if svm.kernel is not None:
            raise NotApplicableError(
                f"plot.{picture} needs linear features. With a kernel, use plot.boundary."
            )
        A = svm._samples.map.apply(np.eye(d)).T
        labels = ("x₁", "x₂") if not base.is_mapped(svm) else ("φ₁ = (Ax)₁", "φ₂ = (Ax)₂")
        if len(A) == 1:
            labels = ("x" if not base.is_mapped(svm) else "φ = Ax", "no second feature")
        elif len(A) > 2:
            svd = SVD.of(A)
            A = svd.V * svd.S @ svd.V.T  # (AᵀA)^½
            labels = ("Ax, coordinate 1 in col(A)", "Ax, coordinate 2 in col(A)")
        return cls(np.pad(A, [(0, 2 - len(A)), (0, 0)]), labels)
