"""Undo what roundoff does at a degenerate optimum.

It can leave α just off a bound, or b just not unique. And it can make an optimum of 0 that is no
fact of the data.
"""

from dataclasses import replace

import numpy as np

from cvxsvm._base import limits
from cvxsvm._base.validation import dense
from cvxsvm.kernels.algebra import is_built_in
from cvxsvm.kernels.rank import KERNEL_ROUNDING, SVD, TINY, negligible, pivoted_cholesky
from cvxsvm.models import Model
from cvxsvm.models.samples.implicit import KernelSamples
from cvxsvm.qp.active_set import snapped
from cvxsvm.qp.error_estimate import NEGLIGIBLE_ERROR
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.solve import PrimalDual
from cvxsvm.qp.spaces.gram import Implicit, squared_spread
from cvxsvm.reference.canonical import as_beta, per_user_row, user_rows
from cvxsvm.reference.witness import uncancelled

# The largest relative difference that is a tie. Rounding the data and C to float64, and then
# solving a linear system, can cost four of the sixteen digits.
_MAX_TIE = 1e-12
# A kernel's singular values decay about geometrically. So if one is below this fraction of the
# largest, the next may be lost in roundoff.
_MIN_SINGULAR_VALUE = 1e-6
# The least pivot of a Gram matrix, relative to its largest entry, that keeps half of its digits.
_MIN_PIVOT = 1e-8
# With no inputs to look at, a Gram matrix with a larger entry may hide a feature of size 1e-3.
_MAX_ENTRY = 1e10
# A computed ‖w‖² is taken for 0 up to this many times the estimate of its roundoff.
_ROUNDINGS_IN_A_NORM = 4


def with_exact_ties(model: Model, programme: Programme, answer: PrimalDual) -> PrimalDual:
    """The answer with each tie made exact, so that its kinds and its biases are those of ``exact``.

    A free row fixes its group's bias. A group with none has the whole interval that w leaves it.
    """
    beta, middle = answer.beta, midpoints(answer.biases)
    if model._COPIES > 1:  # with ε = 0 both copies may be in use, and only their sum counts
        beta = as_beta(model, per_user_row(model, beta))
    unit = programme.unit_at(middle)
    beta = _on_bounds(programme, beta, unit)
    biases = np.column_stack([middle, middle])
    unpinned = ~(programme.members & programme.is_free(beta)).any(axis=1)
    if unpinned.any():
        scores = programme.features.scores(answer.point)
        intervals = programme.best_biases(scores)
        tie = _MAX_TIE * min(unit, np.ptp(programme.targets - scores)) + negligible(abs(middle), 0)
        wide = unpinned & (np.ptp(intervals, axis=1) > tie)
        biases[wide] = intervals[wide]
    return replace(answer, beta=beta, biases=biases)


def _on_bounds(programme: Programme, beta: np.ndarray, unit: float) -> np.ndarray:
    """β, with each entry on its bound that is within roundoff of it.

    A tiny β may be truly free, so it stays if moving it would change a score, as it does for a far
    row, or would break its group's total.
    """
    moved = snapped(programme, beta)
    if np.array_equal(moved, beta):
        return beta
    change, lengths = np.abs(moved - beta), programme.space.squared_lengths
    typical = np.median(lengths[lengths > 0]) if lengths.any() else 0  # for a row at the centre
    unseen = change * np.maximum(lengths, typical) <= NEGLIGIBLE_ERROR * unit
    tied = unseen & (change <= _MAX_TIE * abs(beta).max()) | (change <= negligible(abs(beta), 0))
    moved = np.where(tied, moved, beta)
    for rows, total in zip(programme.members, programme.totals, strict=True):
        misses = abs(moved[rows].sum() - total) > negligible(np.abs(beta[rows]).sum(), 0)
        if misses and not programme.is_free(moved)[rows].any():
            moved[rows] = beta[rows]
    return moved


def uncertified_zero(programme: Programme, answer: PrimalDual) -> PrimalDual:
    """The answer, with bounds that leave open whether the optimum is 0."""
    roundoff = max(programme.space.norm_roundoff(answer.beta), TINY)
    return replace(answer, lower=answer.value - roundoff, upper=answer.value + TINY)


def underflows(programme: Programme) -> bool:
    """Whether the rows' inner products are too small for float64, so that any α seems to give 0."""
    space = programme.features
    if programme.targets.any() or negligible(space.squared_lengths.max(), 0) >= TINY:
        return False
    return space.coordinates is None or bool(abs(space.coordinates).max())


def is_zero(model: Model, programme: Programme, beta: np.ndarray) -> bool:
    """Whether the optimum is 0 in fact, given a β whose value is 0 in floats."""
    if underflows(programme):
        return False
    if programme.targets.any() or not beta.any():
        return not beta.any()
    found, space, used = model._samples, programme.features, np.flatnonzero(beta)
    if not found.rounded_by_kernel:  # on the support alone, as a far row would hide a small w
        return space.subset(used).vanishes(beta[used])
    has_inputs = isinstance(found, KernelSamples) and callable(model.kernel)
    if has_inputs and uncancelled(model, beta) <= negligible(np.abs(beta).sum(), KERNEL_ROUNDING):
        return True  # equal rows cancel under any kernel
    rows = user_rows(model)[used]
    if not isinstance(space, Implicit):
        return _features_cancel(model, rows, beta[used])
    if not has_inputs:
        return space.squared_lengths.max() <= _MAX_ENTRY and _gram_cancels(space, beta)
    if is_built_in(model.kernel):  # RBF separates distinct rows. Fractions decide a polynomial.
        return False
    return _inputs_cancel(model, rows, beta[used]) and _gram_cancels(space, beta)


def _inputs_cancel(model: Model, rows: np.ndarray, beta: np.ndarray) -> bool:
    """Whether Σβx = 0, column by column. What a kernel has rounded away still shows there."""
    inputs = dense(model._samples.inputs(model._samples.X[rows]))
    inputs = inputs - model.bias * inputs[0]
    level = negligible(np.abs(inputs).max(axis=0) * np.abs(beta).sum(), KERNEL_ROUNDING)
    return bool(np.all(np.abs(beta @ inputs) <= level))


def _features_cancel(model: Model, rows: np.ndarray, beta: np.ndarray) -> bool:
    """Whether a polynomial's features cancel on these rows, and none of their digits is lost."""
    try:
        with np.errstate(under="raise"):
            space, origin, _ = model._samples.represent(rows, centred=model.bias)
    except FloatingPointError:
        return False
    F = space.coordinates
    sizes = np.abs(F + origin).max(axis=0)
    S = SVD.of(F / np.where(sizes, sizes, 1)).S
    return space.vanishes(beta) and bool(S.size and S[-1] > _MIN_SINGULAR_VALUE)


def _gram_cancels(space: Implicit, beta: np.ndarray) -> bool:
    """Whether βᵀKβ is only roundoff, for a K with a clear gap at its numerical rank.

    That is so of a linear kernel on ordinary data. It is not of a smooth kernel such as RBF, nor of
    data so far from the origin that K has lost their differences.
    """
    used = np.flatnonzero(beta)
    size = space.squared_lengths[used].max()
    if len(used) > limits.HELD or squared_spread(space) <= _MIN_SINGULAR_VALUE * size:
        return False
    pivots = pivoted_cholesky(space.inner(used, used), size)[1].diagonal() ** 2
    cancels = space.squared_norm(beta) <= _ROUNDINGS_IN_A_NORM * space.norm_roundoff(beta)
    return cancels and bool(np.all(pivots > _MIN_PIVOT * size))
