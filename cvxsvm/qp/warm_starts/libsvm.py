"""Sequential minimal optimisation (SMO) by LIBSVM, for the four kinds of programme it knows."""

import contextlib
from typing import Any

import numpy as np

from cvxsvm._base import limits, process
from cvxsvm._base.validation import dense
from cvxsvm.kernels.algebra import RBF, Polynomial
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.gram import GramSpace, KernelSpace, Picked
from cvxsvm.qp.spaces.protocol import Space
from cvxsvm.qp.warm_starts.budget import sweep

# SMO converges in this many steps a row if K is well conditioned. If not, Newton's is quicker.
_STEPS_PER_ROW = 3
# A step takes as long as this many passes over the rows.
_PASSES_PER_STEP = 5
# Its own kernels are quick on up to this many inputs.
_MAX_INPUTS = 8


def by_libsvm(programme: Programme, budget: float) -> tuple[np.ndarray, bool]:
    """A guess, or ``near_bound`` if LIBSVM cannot take the programme, and whether it converged."""
    n = len(programme)
    steps = min(_STEPS_PER_ROW * n, budget / sweep(_PASSES_PER_STEP * n))
    if (result := _coefficients(programme, steps)) is None:
        return programme.near_bound, False
    (found,), converged = result
    beta = np.resize(found, n)  # SVR has each row twice, and clipping leaves the copy with its sign
    if programme.totals.any() and found.any():  # LIBSVM has its own scale under a ν
        far = programme.lower + programme.upper
        beta = np.copysign(found * np.abs(programme.totals).sum() / np.abs(found).sum(), far)
        beta = np.where(np.isclose(beta, far, rtol=1e-9, atol=0), far, beta)
    return programme.clipped(beta), converged


def _coefficients(programme: Programme, steps: float) -> tuple[np.ndarray, bool] | None:
    """Those of the estimator that the programme looks like. A wrong match would only waste time."""
    targets, totals, signs = programme.targets, programme.totals, programme.signs
    up, down = np.flatnonzero(signs > 0), np.flatnonzero(signs < 0)
    widths = programme.upper - programme.lower

    def run(name: str, space: Space, y: np.ndarray, weights: np.ndarray, **more: float) -> Any:
        given = _kernel_of(space)
        return given and run_libsvm(given[0], y, weights, given[1] | more, steps, name)

    if programme.near_bound.any():
        return None
    if totals.any() and not targets.any():
        nu = min(np.abs(totals).sum() / widths.sum(), 1)
        if len(totals) == 1 and not down.size:
            return run("OneClassSVM", programme.space, signs, widths / widths.mean(), nu=nu)
        if len(totals) == 2 and not totals.sum():
            return run("NuSVC", programme.space, signs, widths / widths.mean(), nu=nu)
    elif not totals.any() and len(totals) <= 1 and np.ptp(signs):
        if np.array_equal(targets, signs):
            return run("SVC", programme.space, signs, widths)
        if np.array_equal(up + len(up), down):  # each row twice, with a tube between its targets
            epsilon = max(np.median(targets[down] - targets[up]) / 2, 0)
            middles = (targets[up] + targets[down]) / 2
            return run("SVR", programme.space.subset(up), middles, widths[up], epsilon=epsilon)
    return None


def _kernel_of(space: Space) -> tuple[Any, dict[str, Any]] | None:
    """A table and the arguments of ``SVC`` that give K without forming it anew, if any do."""
    match space:
        case GramSpace():
            return space.K, {"kernel": "precomputed"}
        case KernelSpace() if len(space.squared_lengths) <= limits.HELD and not _is_quick(space):
            return space.gram(), {"kernel": "precomputed"}
        case KernelSpace(kernel=RBF(gamma)):
            return space.Z, {"kernel": "rbf", "gamma": float(gamma)}
        case KernelSpace(kernel=Polynomial(degree, gamma, coef0)):
            parameters = {"degree": int(degree), "gamma": float(gamma), "coef0": float(coef0)}
            return space.Z, {"kernel": "poly", **parameters}
        case Picked(rows=rows) if found := _kernel_of(space.base):
            square = found[1]["kernel"] == "precomputed"
            return found[0][np.ix_(rows, rows) if square else rows], found[1]
    return None


def _is_quick(space: KernelSpace) -> bool:
    """Whether LIBSVM computes the few rows of K that it needs sooner than BLAS does them all."""
    return type(space.kernel) in (RBF, Polynomial) and space.Z.shape[1] <= _MAX_INPUTS


def run_libsvm(
    table: Any,
    labels: np.ndarray,
    widths: np.ndarray,
    arguments: dict[str, Any],
    max_steps: float,
    estimator: str = "SVC",
) -> tuple[np.ndarray, bool]:
    """Its ``dual_coef_`` for every row, which is 0 if it fails, and whether it converged."""
    import sklearn.svm

    model = getattr(sklearn.svm, estimator)(**arguments, max_iter=int(max_steps))
    model.random_state = 0  # even those with no such argument would draw on NumPy's global state
    coefficients = np.zeros((len(np.unique(labels)) - 1 if estimator == "SVC" else 1, len(widths)))
    with (
        process.quiet_solvers,
        sklearn.config_context(assume_finite=True, skip_parameter_validation=True),
        contextlib.suppress(ValueError),  # its float32 cache overflowed, or w = 0 under a ν
    ):
        model.fit(table, labels, widths)
        coefficients[:, model.support_] = dense(model.dual_coef_)
        return coefficients, not model.fit_status_
    return coefficients, False
