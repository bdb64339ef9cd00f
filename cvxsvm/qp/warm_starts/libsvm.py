"""Sequential minimal optimisation (SMO) by LIBSVM, for the four kinds of programme it knows."""

import contextlib
from typing import Any

import numpy as np

from cvxsvm._base import limits, process
from cvxsvm._base.validation import dense
from cvxsvm.kernels.algebra import RBF, Polynomial
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.gram import GramSpace, Picked
from cvxsvm.qp.spaces.on_demand import KernelSpace
from cvxsvm.qp.spaces.protocol import Space

# SMO's steps grow with the effective C. Up to this one, it converges in a few for each row.
_MAX_EFFECTIVE_C = 40
# Past it, SMO solves at this effective C instead, which has much the same support vectors.
_REDUCED_EFFECTIVE_C = 20
# Its steps for each row, on the programme itself.
_STEPS_PER_ROW = 5
# It gets fewer at the reduced C, where only the support matters.
_REDUCED_STEPS_PER_ROW = 1.5
# A large problem gets as many as cost one Cholesky factorisation, which is n³ over this.
_CUBE_PER_STEP = 300_000
# This is LIBSVM's own least limit on its steps.
_MAX_STEPS = 10**7
# Its tolerance if K is held, near the limit of its float32 cache.
_HELD_TOLERANCE = 1e-6
# If it computes kernel values, its steps are slow, so it keeps its default.
_DEFAULT_TOLERANCE = 1e-3


def effective_C(programme: Programme) -> float:
    """The mean of upper − lower times the mean ‖φ‖², which is how far a row can move its score."""
    width = np.mean(programme.upper - programme.lower)
    return float(width * programme.space.squared_lengths.mean())


def by_libsvm(programme: Programme) -> tuple[np.ndarray, bool] | None:
    """A guess, and whether it is for this programme and not a smaller C. None if there is none."""
    n, C = len(programme), effective_C(programme)
    slow = C > _MAX_EFFECTIVE_C and n <= limits.HELD and not programme.totals.any()
    steps: float = max(_STEPS_PER_ROW * n, min(n**3 // _CUBE_PER_STEP, _MAX_STEPS))
    if reduced := slow or not len(programme.totals):  # LIBSVM always has a bias
        programme = programme.with_bounds_times(min(1, _REDUCED_EFFECTIVE_C / C))
        steps = _REDUCED_STEPS_PER_ROW * n
    if (found := _coefficients(programme, steps)) is None:
        return None
    beta = np.resize(found, n)  # SVR has each row twice, and clipping leaves the copy with its sign
    if programme.totals.any() and found.any():  # LIBSVM has its own scale under a ν
        far = programme.lower + programme.upper
        beta = np.copysign(found * np.abs(programme.totals).sum() / np.abs(found).sum(), far)
        beta = np.where(np.isclose(beta, far, rtol=1e-9, atol=0), far, beta)
    return programme.clipped(beta), not reduced


def _coefficients(programme: Programme, steps: float) -> np.ndarray | None:
    """Those of the estimator that the programme looks like. A wrong match would only waste time."""
    targets, totals, signs = programme.targets, programme.totals, programme.signs
    up, down = np.flatnonzero(signs > 0), np.flatnonzero(signs < 0)
    widths = programme.upper - programme.lower

    def run(name: str, space: Space, y: np.ndarray, weights: np.ndarray, **more: float) -> Any:
        given = _kernel_of(space)
        return given and run_libsvm(given[0], y, weights, given[1] | more, steps, name)[0]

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
        case KernelSpace(kernel=RBF(gamma)):
            return space.Z, {"kernel": "rbf", "gamma": float(gamma)}
        case KernelSpace(kernel=Polynomial(degree, gamma, coef0)):
            parameters = {"degree": int(degree), "gamma": float(gamma), "coef0": float(coef0)}
            return space.Z, {"kernel": "poly", **parameters}
        case Picked(rows=rows) if found := _kernel_of(space.base):
            square = found[1]["kernel"] == "precomputed"
            return found[0][np.ix_(rows, rows) if square else rows], found[1]
    return None


def run_libsvm(
    table: Any,
    labels: np.ndarray,
    widths: np.ndarray,
    arguments: dict[str, Any],
    max_steps: float,
    estimator: str = "SVC",
) -> np.ndarray:
    """Its coefficients for every row, laid out as ``dual_coef_`` is. They are 0 if it fails."""
    import sklearn.svm

    tolerance = _HELD_TOLERANCE if len(widths) <= limits.HELD else _DEFAULT_TOLERANCE
    model = getattr(sklearn.svm, estimator)(**arguments, tol=tolerance, max_iter=int(max_steps))
    model.random_state = 0  # even those with no such argument would draw on NumPy's global state
    coefficients = np.zeros((len(np.unique(labels)) - 1 if estimator == "SVC" else 1, len(widths)))
    with (
        process.quiet_solvers,
        sklearn.config_context(assume_finite=True, skip_parameter_validation=True),
        contextlib.suppress(ValueError),  # its float32 cache overflowed, or w = 0 under a ν
    ):
        model.fit(table, labels, widths)
        coefficients[:, model.support_] = dense(model.dual_coef_)
    return coefficients
