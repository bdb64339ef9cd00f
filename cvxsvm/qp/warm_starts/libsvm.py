"""A rough start from LIBSVM, for the four shapes of programme that it knows."""

import contextlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm._base import limits, process
from cvxsvm._base.validation import dense
from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.protocol import Space
from cvxsvm.qp.warm_starts.scaling import hardness

# LIBSVM's steps grow with the hardness. Up to the first constant it runs to the end. Past it, it
# solves a narrowed programme of the second hardness, which has much the same rows away from home.
_EASY, _NARROWED = 40, 20
# Its steps for each row in those two cases. A large problem gets more: as many as cost one
# Cholesky factorisation, which is n³ over the third constant.
_STEPS_IF_EASY, _STEPS_IF_NARROWED, _STEP_COST = 5, 1.5, 300_000
_MOST_STEPS = 10**7
# Its own tolerance: near the limit of its float32 cache, or its default if it computes the kernel.
_TIGHT, _LOOSE = 1e-6, 1e-3


@dataclass(frozen=True, eq=False)
class Call:
    """An estimator of ``sklearn.svm`` with its arguments, and the rows that it is fitted on."""

    estimator: str
    arguments: dict[str, Any]
    space: Space
    labels: np.ndarray
    widths: np.ndarray


def by_libsvm(programme: Programme) -> tuple[np.ndarray, bool] | None:
    """A guess, and whether it was for this very programme. None if LIBSVM knows none like it."""
    n, how_hard = len(programme), hardness(programme)
    hard = how_hard > _EASY and n <= limits.HELD and not programme.totals.any()
    if hard or not len(programme.totals):  # LIBSVM has a total of its own
        narrowed = programme.widened(min(1, _NARROWED / how_hard))
        beta = _guess(narrowed, _STEPS_IF_NARROWED * n)
        return None if beta is None else (beta, False)
    beta = _guess(programme, max(_STEPS_IF_EASY * n, min(n**3 // _STEP_COST, _MOST_STEPS)))
    return None if beta is None else (beta, True)


def _guess(programme: Programme, max_steps: float) -> np.ndarray | None:
    call = _call_for(programme)
    if call is None or (given := call.space.for_libsvm()) is None:
        return None
    arguments = given[1] | call.arguments
    found = run_libsvm(given[0], call.labels, call.widths, arguments, max_steps, call.estimator)[0]
    beta = np.resize(found, len(programme))  # a row that is there twice is clipped to its side
    if programme.totals.any() and found.any():  # LIBSVM has its own scale for these
        far = programme.lower + programme.upper
        beta = np.copysign(found * np.abs(programme.totals).sum() / np.abs(found).sum(), far)
        beta = np.where(np.isclose(beta, far, rtol=1e-9, atol=0), far, beta)
    return programme.clipped(beta)


def _call_for(programme: Programme) -> Call | None:
    """Each shape has every β leave 0 in one direction. A wrong match would only waste time."""
    space, targets, totals = programme.space, programme.targets, programme.totals
    widths, signs = programme.upper - programme.lower, np.where(programme.rises, 1, -1)
    if programme.near_bound.any():
        return None
    if totals.any():
        share = {"nu": min(np.abs(totals).sum() / widths.sum(), 1)}
        if len(totals) == 1 and programme.rises.all() and not targets.any():
            return Call("OneClassSVM", share, space, signs, widths / widths.mean())
        if len(totals) == 2 and not (totals.sum() or targets.any()):
            return Call("NuSVC", share, space, signs, widths / widths.mean())
    elif len(totals) <= 1 and np.ptp(signs):
        if np.array_equal(targets, signs):
            return Call("SVC", {}, space, signs, widths)
        rising, falling = np.flatnonzero(signs > 0), np.flatnonzero(signs < 0)
        if np.array_equal(rising + len(rising), falling):  # each row twice, with a tube between
            tube = {"epsilon": max(np.median(targets[falling] - targets[rising]) / 2, 0)}
            middles = (targets[rising] + targets[falling]) / 2
            return Call("SVR", tube, space.subset(rising), middles, widths[rising])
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

    tolerance = _TIGHT if len(widths) <= limits.HELD else _LOOSE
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
