"""Undo what roundoff does at a degenerate optimum: α just off a bound, or b just not unique."""

from dataclasses import replace

import numpy as np

from cvxsvm.kernels.rank import negligible
from cvxsvm.models import Model
from cvxsvm.qp.active_set import snapped
from cvxsvm.qp.error_estimate import NEGLIGIBLE_ERROR
from cvxsvm.qp.programme import Programme, midpoints
from cvxsvm.qp.solve import PrimalDual
from cvxsvm.reference.canonical import as_beta, per_user_row

# The largest relative difference that is a tie. Rounding the data and C to float64, and then
# solving a linear system, can cost four of the sixteen digits.
_MAX_TIE = 1e-12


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
