"""The leave-one-out error, with each refit started from the optimum of all the rows."""

from dataclasses import dataclass, replace

import numpy as np

from cvxsvm._base.errors import SolveError
from cvxsvm._base.progress import track
from cvxsvm.models import SVM, require_svm
from cvxsvm.qp.bounds import CERTIFIED
from cvxsvm.qp.programme import midpoints
from cvxsvm.qp.solve import solve
from cvxsvm.reference.optimum import Reference, optimum, reference

# A score this close to zero could fall on either side by rounding.
_TIE = 1e-8
# So could one within this many times the estimate of its error.
_SAFETY_FACTOR = 100


@dataclass(frozen=True, kw_only=True)
class LeaveOneOut:
    """The result of ``leave_one_out``. By theorem 12, ``errors`` ≤ ``bound``.

    Attributes:
        errors: How many rows are misclassified by the optimum of all the other rows.
        bound: How many support vectors there are. In the theorem's one exception it is every row:
            there is a bias, w = 0, and all rows but one are at their bounds.
    """

    errors: int
    bound: int


def leave_one_out(svm: SVM) -> LeaveOneOut:
    """The errors that n refits would give, refitting only where the answer can change.

    A row is left out whole, whatever its weight, and each refit predicts with the midpoint of its
    bias interval. With a bias, the only row of a class counts as an error.
    """
    solution, solved = optimum(require_svm(svm)), reference(svm)
    programme, best = solved.canonical.programme, solved.best
    scores = programme.space.scores(best.point)
    margins = programme.targets * (scores + midpoints(best.biases).sum())
    pinned = not svm.bias or programme.is_free(best.beta).any()
    # Leaving a row out never lowers its loss, so a misclassified row stays wrong. With α = 0 it
    # leaves w where it is, and b too if a free row pins b.
    wrong = margins < -_TIE
    undecided = np.flatnonzero(~wrong & ((best.beta != 0) | (not pinned)))
    for i in track(undecided.tolist(), "Leaving one out"):
        wrong[i] = _is_misclassified(svm, solved, scores, i)
    unbound = len(wrong) - np.count_nonzero(solution.kinds == "bound")
    tie = svm.bias and not best.squared_norm and unbound == 1
    return LeaveOneOut(errors=int(wrong.sum()), bound=len(wrong) if tie else len(solution.support))


def _is_misclassified(svm: SVM, solved: Reference, scores: np.ndarray, i: int) -> bool:
    """Whether the optimum without the i-th kept row misclassifies it."""
    programme, beta = solved.canonical.programme, solved.best.beta
    y, others = programme.targets, np.delete(np.arange(len(beta)), i)
    alone = y[i] not in y[others]
    if alone and svm.bias:
        return True
    if beta[i] == 0:  # w stays, and bounds of zero take the row out of the choice of b
        present = np.arange(len(y)) != i
        lower, upper = (np.where(present, bound, 0) for bound in (programme.lower, programme.upper))
        biases = replace(programme, lower=lower, upper=upper).best_biases(scores)
        score, trusted = scores[i] + midpoints(biases).sum(), True
    else:
        refit = solve(programme.subset(others), beta[others])
        if refit is None:
            raise SolveError("A refit did not settle. Standardise the features, or lower C.")
        point = programme.space.lift(refit.point, others)
        score = programme.space.scores(point, np.array([i]))[0] + midpoints(refit.biases).sum()
        error = _SAFETY_FACTOR * refit.error_estimate.scores
        trusted = refit.gap <= CERTIFIED and error <= abs(score)
    if not alone and (abs(score) <= _TIE or not trusted):  # too close to call: refit in full
        row, s = svm._kept_rows[i], svm._weights.copy()
        s[row] = 0
        score = optimum(svm.replace(sample_weight=s)).decision_function(svm._samples.X[[row]])[0]
    return bool((score > 0) != (y[i] > 0))
