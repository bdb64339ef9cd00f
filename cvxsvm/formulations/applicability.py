"""When each built-in formulation applies, kept out of the formulations' bodies."""

import math
from collections.abc import Callable
from functools import wraps

from cvxsvm import limits
from cvxsvm.errors import NotApplicableError
from cvxsvm.formulations.formulation import Formulation
from cvxsvm.svm import SVM, require_svm

Recipe = Callable[[SVM], Formulation]

# Returns the objection to an SVM, with what to use instead, or None.
Condition = Callable[[SVM], str | None]


def built_in(*conditions: Condition, hard: bool = False) -> Callable[[Recipe], Recipe]:
    """Guard a formulation by its conditions and the size limit, and let it retry rescaled."""

    def decorate(state: Recipe) -> Recipe:
        @wraps(state)
        def recipe(svm: SVM) -> Formulation:
            size = _entries(require_svm(svm), explicit=no_kernel in conditions)
            limits.CVXPY.check(size, f"The CVXPY problem of {state.__name__}")
            for condition in conditions:
                if objection := condition(svm):
                    raise NotApplicableError(f"{state.__name__} {objection}")
            form = state(svm.replace(C=math.inf) if hard and math.isfinite(svm.C) else svm)
            form._recipe = state
            return form

        return recipe

    return decorate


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
    rank, d = svm._map.svd.rank, svm.X.shape[1]
    return None if rank == d else f"needs A of rank d = {d}, not {rank}. Use subspace."


def _entries(svm: SVM, *, explicit: bool) -> int:
    """The size of the largest matrix that a formulation would hold."""
    n = len(svm.X)
    if svm.kernel is not None:
        return 0 if explicit else n * n
    return svm._entries if explicit else n * svm._map.n_coordinates
