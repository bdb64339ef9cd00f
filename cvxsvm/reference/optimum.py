"""The reference optimum: float64 first, and fractions where that falls short."""

from collections.abc import Iterable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from cvxsvm._base.errors import Error, NotSeparableError, SolveError, warn_inaccurate
from cvxsvm.kernels.rank import TINY
from cvxsvm.models import Model, Solution, require_model
from cvxsvm.models.samples.base import Representation
from cvxsvm.qp.active_set import Unbounded
from cvxsvm.qp.bounds import scale_of_zero
from cvxsvm.qp.error_estimate import MAX_SILENT_ERROR, NEGLIGIBLE_ERROR, score_error
from cvxsvm.qp.programme import midpoints
from cvxsvm.qp.solve import TARGET, PrimalDual, solve
from cvxsvm.reference.canonical import (
    Canonical,
    canonicalise,
    middle_b,
    prove_in_fractions,
    unridged,
    user_rows,
    with_bounds_of,
)
from cvxsvm.reference.degeneracy import is_zero, uncertified_zero, underflows, with_exact_ties
from cvxsvm.reference.report import as_solution
from cvxsvm.reference.witness import refusal, refuse_contradiction

# The decision function is checked on about this many rows, which costs little beside a solve.
_CHECKED_ROWS = 32


@dataclass(frozen=True, eq=False)
class Reference:
    """A model's optimum in canonical form, against which every other answer is judged.

    Attributes:
        best: The answer, without the slack variables of any ridge.
        error_estimate: The relative error that roundoff may have left in the weights or the scores.
        z: The weights on the inputs, if they are known better than the point gives them.
    """

    canonical: Canonical
    best: PrimalDual
    error_estimate: float
    solver: str = "active set"
    z: np.ndarray | None = None

    @property
    def size(self) -> float:
        """What an error in the value is measured against: the optimum's size, unless that is 0."""
        return abs(self.best.value) or scale_of_zero(self.canonical.programme)

    @property
    def may_be_zero(self) -> bool:
        """Whether the bounds are too wide to tell the optimum from 0."""
        may_be_zero = self.canonical.programme.totals.any() or abs(self.best.value) < TINY
        return bool(may_be_zero and self.best.gap >= 1)

    @property
    def unit(self) -> float:
        """The size of a score at the margin."""
        return self.canonical.programme.unit_at(midpoints(self.best.biases))


_SOLVED: WeakKeyDictionary[Model, Reference] = WeakKeyDictionary()


def optimum(svm: Model) -> Solution:
    """The reference optimum of any model, found without CVXPY, with a duality gap ≤ 1e-9.

    If neither float64 nor exact arithmetic reaches that gap, an ``InaccurateWarning`` says so.
    One is also issued if rounding may show in w, z or the scores.

    Raises:
        NotSeparableError: If C = ∞ and no plane separates the classes.
    """
    return reported(svm, reference(svm))


def reference(svm: Model) -> Reference:
    """The solved model. A model is immutable, so each is solved once."""
    if require_model(svm) not in _SOLVED:
        _SOLVED[svm] = solve_model(svm)
    return _SOLVED[svm]


def solve_model(
    svm: Model,
    warm: np.ndarray | None = None,
    representations: Iterable[Representation] | None = None,
) -> Reference:
    """The first accurate optimum in floats, else that in fractions, else the best in floats."""
    refuse_contradiction(svm)
    found: list[Reference] = []
    failure: Error = SolveError(
        f"The active set did not settle. Standardise the features, or {svm._EASIER}."
    )
    rows = svm._kept_rows
    for representation in representations or svm._samples.representations(rows, centred=svm.bias):
        canonical = canonicalise(svm, representation)
        try:
            best = solve(canonical.programme, warm)
        except Unbounded as unbounded:
            failure, best = refusal(svm, canonical, unbounded.ray), None
        if best is not None:
            best = unridged(canonical.programme, best)
            if abs(best.value) < TINY and not is_zero(svm, canonical.programme, best.beta):
                best = uncertified_zero(canonical.programme, best)
            best = with_exact_ties(svm, canonical.programme, best)
            error = _error_estimate(svm, canonical, best)
            found.append(Reference(canonical, best, error))
            if best.gap <= TARGET and error <= NEGLIGIBLE_ERROR:
                return found[-1]
            warm = best.beta
    if isinstance(failure, NotSeparableError) and best is None:
        raise failure
    if svm._samples.quick_in_fractions:
        return _in_fractions(svm, canonical, best.beta if best else None)
    if not found:
        raise failure
    return min(found, key=lambda solved: (max(solved.best.gap, TARGET), solved.error_estimate))


def reported(svm: Model, solved: Reference) -> Solution:
    """The reference's own ``Solution``, with a warning if it missed its target."""
    if solved.may_be_zero:
        warn_of_zero(svm)
    elif solved.best.gap > TARGET:
        warn_inaccurate(
            f"The optimum has a duality gap of {solved.best.gap:.1e}, as float64 has run out of "
            f"digits or an iteration has not settled. Standardise the features, or {svm._EASIER}."
        )
    else:
        warn_of_roundoff(svm, solved)
    return as_solution(svm, solved.canonical, solved.best, solved.solver, z=solved.z)


def warn_of_zero(svm: Model) -> None:
    warn_inaccurate(
        "The optimum is 0 to within rounding, so w has no digits and its predictions mean nothing. "
        f"For a w that float64 can tell from 0, standardise the data, or {svm._EASIER}."
    )


def warn_of_roundoff(svm: Model, solved: Reference | None = None) -> None:
    """Warn if w or the scores may be inaccurate, though the value is certified."""
    if not (solved or reference(svm)).error_estimate <= MAX_SILENT_ERROR:
        warn_inaccurate(
            "The objective is certified, but rounding may show in w and z, and in the scores. "
            f"Standardise the features, {svm._EASIER}, or compute a kernel in float64."
        )


def _error_estimate(svm: Model, canonical: Canonical, best: PrimalDual) -> float:
    """The worst of the errors in the scores, in the weights and in the decision function."""
    rows = np.arange(len(best.beta))[:: 1 + len(best.beta) // _CHECKED_ROWS]
    outputs = canonical.programme.features.scores(best.point, rows) + middle_b(best.biases)
    in_rule = _error_in_rule(canonical, best, None, svm._samples.X[user_rows(svm)[rows]], outputs)
    in_weights = svm._samples.error_in_weights(best.point, best.error_estimate.point)
    return float(np.max([best.error_estimate.scores, in_weights, in_rule]))


def _error_in_rule(
    canonical: Canonical, best: PrimalDual, z: np.ndarray | None, X: np.ndarray, outputs: np.ndarray
) -> float:
    """How far the decision function is, on these rows, from the outputs that the programme has."""
    right, unit = outputs + canonical.level, canonical.programme.unit_at(midpoints(best.biases))
    return score_error(canonical.rule(best, z)(X) - right, right, unit)


def _in_fractions(svm: Model, canonical: Canonical, guess: np.ndarray | None) -> Reference:
    """The exact optimum, rounded once. Its error is measured against the exact scores."""
    proof = prove_in_fractions(svm, canonical, guess, as_written=False)
    exact, programme = proof.answer, canonical.programme
    space = programme.features
    point, z = proof.rounded(exact.point)
    scores = proof.programme.features.scores(exact.point)
    # Only the floats are centred, which shifts all scores. Read the shift off the most exact row.
    row = int(space.score_roundoff(point).argmin())
    biases = (exact.biases + scores[row]).astype(float) - space.scores(point, np.array([row]))[0]
    beta = with_bounds_of(programme, exact.beta.astype(float), proof.programme, exact.beta)
    value = float(exact.value)
    best = PrimalDual(
        beta=programme.clipped(beta.astype(float)),
        point=point,
        squared_norm=float(exact.squared_norm),
        biases=biases,
        value=value,
        lower=value,
        upper=value,
    )
    outputs = (scores + middle_b(exact.biases)).astype(float)
    error = _error_in_rule(canonical, best, z, svm._samples.X[user_rows(svm)], outputs)
    if abs(value) < TINY and (exact.value != 0 or underflows(programme)):
        best = uncertified_zero(programme, best)
    return Reference(canonical, with_exact_ties(svm, programme, best), error, "exact arithmetic", z)
