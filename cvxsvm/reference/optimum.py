"""The reference optimum: float64 first, and fractions where that falls short."""

from collections.abc import Iterable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from cvxsvm.errors import Error, NotSeparableError, SolveError
from cvxsvm.model import kept_rows, samples
from cvxsvm.qp.active_set import Unbounded
from cvxsvm.qp.doubt import SLIGHT, score_error
from cvxsvm.qp.programme import midpoints
from cvxsvm.qp.solve import TARGET, Answer, solve
from cvxsvm.reference.posed import Posed, pose, prove_in_fractions, with_bounds_of
from cvxsvm.reference.report import as_solution, rule_of
from cvxsvm.reference.witness import exact_refusal, refusal, refuse_contradiction
from cvxsvm.samples.base import Frame
from cvxsvm.solution import Solution, warn_inaccurate
from cvxsvm.svm import SVM, require_svm

# With more than slight doubt in the weights or the scores, a small problem is finished exactly.
# With more than this, which leaves an estimate room to be low, there is a warning.
_WARN_ABOVE = 1e-4
# The decision function is tried on about this many rows.
_ROWS_TRIED = 32


@dataclass(frozen=True, eq=False, kw_only=True)
class Reference:
    """What every judgement of one SVM starts from.

    Attributes:
        doubt: The relative error that rounding may have left in the weights or the scores.
        z: The weights on the inputs, if they are known better than the point gives them.
    """

    posed: Posed
    best: Answer
    doubt: float
    solver: str = "active set"
    z: np.ndarray | None = None


_SOLVED: WeakKeyDictionary[SVM, Reference] = WeakKeyDictionary()


def optimum(svm: SVM) -> Solution:
    """The reference optimum of ``svm``, found without CVXPY, with a duality gap ≤ 1e-9.

    If neither float64 nor exact arithmetic reaches that gap, an ``InaccurateWarning`` says so.
    One is also issued if rounding may show in w, z or the scores.

    Raises:
        NotSeparableError: If C = ∞ and no plane separates the classes.
    """
    return reported(svm, reference(svm))


def reference(svm: SVM) -> Reference:
    """The solved SVM. An SVM is immutable, so each is solved once."""
    if require_svm(svm) not in _SOLVED:
        _SOLVED[svm] = solve_model(svm)
    return _SOLVED[svm]


def solve_model(
    svm: SVM, warm: np.ndarray | None = None, frames: Iterable[Frame] | None = None
) -> Reference:
    """The optimum in the first frame that settles it, else in fractions, else the best found."""
    refuse_contradiction(svm)
    found: list[Reference] = []
    failure: Error = SolveError(
        "The active set did not settle. Standardise the features, or lower C."
    )
    for frame in frames or samples(svm).frames(kept_rows(svm), centred=svm.bias):
        posed = pose(svm, frame)
        try:
            best = solve(posed.programme, warm)
        except Unbounded as unbounded:
            failure, best = refusal(svm, posed, unbounded.ray), None
        if best is not None:
            found.append(Reference(posed=posed, best=best, doubt=_doubt(svm, posed, best)))
            if best.gap <= TARGET and found[-1].doubt <= SLIGHT:
                return found[-1]
            warm = best.beta
    if isinstance(failure, NotSeparableError) and best is None:
        raise failure
    if samples(svm).quick_in_fractions:
        return _in_fractions(svm, posed, best.beta if best else None)
    if not found:
        raise failure
    return min(found, key=lambda solved: (max(solved.best.gap, TARGET), solved.doubt))


def reported(svm: SVM, solved: Reference) -> Solution:
    """The reference's own ``Solution``, with a warning if it missed its target."""
    if solved.best.gap > TARGET:
        warn_inaccurate(
            f"The optimum has a duality gap of {solved.best.gap:.1e}, as float64 has run out of "
            "digits or an iteration has not settled. Standardise the features, or lower C."
        )
    else:
        warn_of_doubt(solved)
    return as_solution(svm, solved.posed, solved.best, solved.solver, z=solved.z)


def warn_of_doubt(solved: Reference) -> None:
    """Say so if the value is certain and the rest is not."""
    if not solved.doubt <= _WARN_ABOVE:
        warn_inaccurate(
            "The objective is certified, but rounding may show in w and z, and in the scores. "
            "Standardise the features, lower C, or compute a kernel in float64."
        )


def _doubt(svm: SVM, posed: Posed, best: Answer) -> float:
    rows = np.arange(len(best.beta))[:: 1 + len(best.beta) // _ROWS_TRIED]
    programme = posed.programme
    outputs = programme.features.scores(best.point, rows)
    outputs += programme.of_group(midpoints(best.biases), rows)
    tried = rule_of(posed, best)(samples(svm).X[kept_rows(svm)[rows]])
    in_weights = samples(svm).error_in_weights(best.point, best.doubt.point)
    return float(np.max([best.doubt.scores, in_weights, score_error(tried - outputs, outputs)]))


def _in_fractions(svm: SVM, posed: Posed, guess: np.ndarray | None) -> Reference:
    """The exact optimum, rounded once. Its doubt is measured against the exact scores."""
    try:
        proof = prove_in_fractions(svm, posed, guess, as_written=False)
    except Unbounded as unbounded:
        raise exact_refusal(svm, unbounded.ray) from None
    exact, space = proof.answer, posed.programme.space
    point, z = proof.frame.rounded(exact.point)
    scores = proof.programme.space.scores(exact.point)
    # Centring moved every score alike. The row with the least rounding shows by how much.
    row = int(space.score_noise(point).argmin())
    biases = (exact.biases + scores[row]).astype(float) - space.scores(point, np.array([row]))[0]
    beta = with_bounds_of(posed.programme, exact.beta.astype(float), proof.programme, exact.beta)
    value = float(exact.value)
    best = Answer(
        beta=posed.programme.clipped(beta.astype(float)),
        point=point,
        squared_norm=float(exact.squared_norm),
        biases=biases,
        value=value,
        lower=value,
        upper=value,
    )
    outputs = (scores + proof.programme.of_group(midpoints(exact.biases))).astype(float)
    tried = rule_of(posed, best, z)(samples(svm).X[kept_rows(svm)])
    doubt = score_error(tried - outputs, outputs)
    return Reference(posed=posed, best=best, doubt=doubt, solver="exact arithmetic", z=z)
