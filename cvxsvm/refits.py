"""Many related optima, each started from a neighbour: the path in C, and leave-one-out."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from cvxsvm.errors import InputError, SolveError
from cvxsvm.progress import track
from cvxsvm.reference.certificate import CERTIFIED
from cvxsvm.reference.instance import Frame
from cvxsvm.reference.optimum import (
    Reference,
    optimum,
    reference,
    reported,
    solve_frame,
    solve_instance,
)
from cvxsvm.solution import Solution
from cvxsvm.svm import SVM, require_svm

# A score this close to zero could fall on either side by rounding.
_TIE = 1e-8


def path(svm: SVM, Cs: Iterable[float]) -> list[Solution]:
    """The certified optimum for each C, in the order given, each started from the one before."""
    if not isinstance(Cs, Iterable):
        raise InputError(f"Cs must be a list of values of C, not {Cs!r}.")
    problems = [require_svm(svm).replace(C=C) for C in Cs]
    frame, solutions, last = Frame.of(svm), [], None
    for problem in track(problems, "Following the path"):
        warm = None
        if last is not None:
            warm, before = last.best.alpha, last.frame.instance
            if math.isfinite(problem.C) and np.any(warm >= before.cost):  # bound rows move with C
                warm = warm / before.cost * (problem.C * before.weights)
        frame = replace(frame, instance=replace(frame.instance, C=problem.C))
        last = solve_frame(problem, frame, warm)
        solutions.append(reported(problem, last))
    return solutions


@dataclass(frozen=True, kw_only=True)
class LeaveOneOut:
    """The result of ``leave_one_out``. By theorem 12, ``errors`` ≤ ``bound``.

    Attributes:
        errors: How many rows are misclassified by the optimum of all the other rows.
        bound: How many support vectors there are, plus any other row whose removal frees b so
            far that it is lost. That takes a tie, such as w = 0.
    """

    errors: int
    bound: int


def leave_one_out(svm: SVM) -> LeaveOneOut:
    """The errors that n refits would give, refitting only where the answer can change.

    A row is left out whole, whatever its weight, and each refit predicts with the midpoint of its
    bias interval. With a bias, the only row of a class counts as an error.
    """
    support, solved = optimum(svm).alpha > 0, reference(svm)
    instance, best = solved.frame.instance, solved.best
    scores = instance.space.scores(best.point)
    margins = instance.y * (scores + sum(best.biases) / 2)
    pinned = not svm.bias or np.any((best.alpha > 0) & (best.alpha < instance.cost))
    # Leaving a row out never lowers its loss, so a misclassified row stays wrong. With α = 0 it
    # leaves w where it is, and b too if a free row pins b.
    lost = margins < -_TIE
    doubtful = np.flatnonzero(~lost & ((best.alpha > 0) | (not pinned)))
    for i in track(doubtful.tolist(), "Leaving one out"):
        lost[i] = _is_lost(svm, solved, scores, i)
    lost = solved.frame.spread(lost, len(svm.y))
    return LeaveOneOut(errors=int(lost.sum()), bound=int((support | lost).sum()))


def _is_lost(svm: SVM, solved: Reference, scores: np.ndarray, i: int) -> bool:
    """Whether the optimum without row i of the instance misclassifies it."""
    instance, alpha = solved.frame.instance, solved.best.alpha
    others = np.delete(np.arange(len(alpha)), i)
    alone = instance.y[i] not in instance.y[others]
    if alone and svm.bias:
        return True
    if alpha[i] == 0:
        rest = replace(instance, y=instance.y[others], weights=instance.weights[others])
        score, trusted = scores[i] + sum(rest.best_biases(scores[others])) / 2, True
    else:
        refit = solve_instance(instance.subset(others), alpha[others])
        if refit is None:
            raise SolveError("A refit did not settle. Standardise the features, or lower C.")
        point = instance.space.lift(refit.point, others)
        score = instance.space.scores(point, [i])[0] + sum(refit.biases) / 2
        trusted = refit.gap <= CERTIFIED
    if not alone and (abs(score) <= _TIE or not trusted):  # settle it as the user's refit would
        row, weights = solved.frame.rows[i], svm._weights.copy()
        weights[row] = 0
        score = optimum(svm.replace(sample_weight=weights)).decision_function(svm.X[[row]])[0]
    return bool((score > 0) != (instance.y[i] > 0))
