"""When a formulation applies. Each gives its objection to a model and what to use, or None."""

import math

import numpy as np

from cvxsvm.features.rank import KERNEL_ROUNDING, negligible
from cvxsvm.formulations.terms import gram_root, optimal_rho
from cvxsvm.model import Model, kept_rows, samples
from cvxsvm.svm import SVM


def finite_C(svm: SVM) -> str | None:
    if math.isfinite(svm.C):
        return None
    return f"needs a finite C. Use {'hard_margin or ' if svm.kernel is None else ''}dual."


def no_kernel(svm: Model) -> str | None:
    if svm.kernel is None:
        return None
    others = "dual, representer or nearest_hulls" if isinstance(svm, SVM) else "the dual"
    return f"needs explicit features. With a kernel, use {others}."


def with_bias(svm: SVM) -> str | None:
    return None if svm.bias else "needs a bias. Use hard_margin or dual."


def full_column_rank(svm: SVM) -> str | None:
    rank, d = samples(svm).map.svd.rank, svm.X.shape[1]
    return None if rank == d else f"needs A of rank d = {d}, not {rank}. Use subspace."


def positive_rho(svm: Model) -> str | None:
    return None if optimal_rho(svm) > 0 else "needs ρ > 0, but the reduced hulls meet. Raise nu."


def on_a_sphere(svm: Model) -> str | None:
    squares = np.square(gram_root(svm)[kept_rows(svm)]).sum(axis=1)
    if np.ptp(squares) <= negligible(squares.max(), KERNEL_ROUNDING + len(squares)):
        return None
    return "needs the same k(x, x) for every sample. Use an RBF kernel, or the dual."
