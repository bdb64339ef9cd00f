"""When a formulation applies. Each gives its objection to an SVM and what to use, or None."""

import math

from cvxsvm.model import samples
from cvxsvm.svm import SVM


def finite_C(svm: SVM) -> str | None:
    if math.isfinite(svm.C):
        return None
    return f"needs a finite C. Use {'hard_margin or ' if svm.kernel is None else ''}dual."


def no_kernel(svm: SVM) -> str | None:
    if svm.kernel is None:
        return None
    return "needs explicit features. With a kernel, use dual, representer or nearest_hulls."


def with_bias(svm: SVM) -> str | None:
    return None if svm.bias else "needs a bias. Use hard_margin or dual."


def full_column_rank(svm: SVM) -> str | None:
    rank, d = samples(svm).map.svd.rank, svm.X.shape[1]
    return None if rank == d else f"needs A of rank d = {d}, not {rank}. Use subspace."
