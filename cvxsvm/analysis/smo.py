"""Sequential minimal optimisation (SMO): the dual, climbed two multipliers at a time.

Each pair is chosen by second-order working set selection, as in LIBSVM.
"""

from collections.abc import Iterator

import numpy as np

from cvxsvm._base import limits
from cvxsvm._base.errors import warn_inaccurate
from cvxsvm._base.validation import as_count, as_positive
from cvxsvm.analysis.subgradients import Descent, History
from cvxsvm.kernels.rank import negligible
from cvxsvm.models import SVM, require_svm
from cvxsvm.reference.answers import judge
from cvxsvm.reference.canonical import per_user_row
from cvxsvm.reference.optimum import reference

# Where a run with no ``steps`` gives up, after about a minute. Badly scaled data can need far more.
_MOST_STEPS = 1_000_000


def pair_steps(
    K: np.ndarray, y: np.ndarray, lower: np.ndarray, upper: np.ndarray
) -> Iterator[tuple[np.ndarray, float, float]]:
    """SMO itself. From α = 0 on, each β = yα with its dual value and its violation of theorem 9.

    In β the dual is max yᵀβ − ½βᵀKβ, with lower ≤ β ≤ upper and Σβ = 0. Its gradient is
    g = y − Kβ. Raising βᵢ by t and lowering βⱼ by t keeps the sum, and gains

        t (gᵢ − gⱼ) − ½ t² (Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ)  =  t · slope − ½ t² · curvature.

    That is greatest at t = slope/curvature, or else at the edge of the box. β is optimal when no
    pair that has room to move has a positive slope.
    """
    beta, g = np.zeros(len(y)), y.copy()
    flat = negligible(K.diagonal().max() or 1, 0)  # equal points have no curvature to divide by
    while True:
        # Row i has the steepest gradient of those that can rise.
        i = np.argmax(np.where(beta < upper, g, -np.inf))
        slope = np.where(beta > lower, np.maximum(g[i] - g, 0), 0)
        yield beta.copy(), beta @ (y + g) / 2, slope.max()

        # Row j can fall, and gains the most with i if the box is ignored.
        curvature = np.maximum(K[i, i] + K.diagonal() - 2 * K[i], flat)
        j = np.argmax(slope**2 / curvature)

        t = min(slope[j] / curvature[j], upper[i] - beta[i], beta[j] - lower[j])
        beta[i] = min(beta[i] + t, upper[i])  # so that rounding cannot leave the box
        beta[j] = max(beta[j] - t, lower[j])
        g -= t * (K[i] - K[j])


def smo(svm: SVM, *, tol: float = 1e-3, steps: int | None = None) -> Descent:
    """Maximise the dual Σα − ½‖Σαyφ‖² from α = 0, by the best change to two α at each step.

    The run's ``history`` is the dual value, which rises to the optimum, and its ``iterates`` are
    α. Its ``solution`` is from the last α, with the best b. Meeting ``tol`` does not certify it:
    that usually takes a ``tol`` near 1e-7. ``cvxsvm.analysis.smo.pair_steps`` is the loop to read.

    Args:
        svm: Any problem, with or without a kernel.
        tol: Stop once no pair of rows breaks the KKT conditions by more than this, in scores.
        steps: The most steps to take, a million by default. An ``InaccurateWarning`` says if they
            run out first.

    Raises:
        NotSeparableError: If C = ∞ and no plane separates the classes.
    """
    tol = as_positive(tol, "tol")
    steps = _MOST_STEPS if steps is None else as_count(steps, "steps")
    limits.DENSE.check(steps, "The history")
    limits.GRAM.check(len(require_svm(svm).y), "SMO's Gram matrix")
    dual = reference(svm).canonical.programme  # its centred features keep the digits of K
    K, y, lower, upper = dual.space.gram(), dual.targets, dual.lower, dual.upper
    if not svm.bias:  # one more row, with φ = 0, y = 0 and no bounds, takes up whatever Σβ is
        K, y = np.pad(K, (0, 1)), np.append(y, 0)
        lower, upper = np.append(lower, -np.inf), np.append(upper, np.inf)

    history = History(len(svm.y))
    for step, (beta, value, violation) in enumerate(pair_steps(K, y, lower, upper)):
        alpha = per_user_row(svm, np.abs(beta[: len(dual)]))
        if step:
            history.add(value, alpha)
        if violation <= tol or step == steps:
            break
    if violation > tol:
        warn_inaccurate(
            f"After {steps} steps the KKT conditions are still off by {violation:.1e}. Allow more "
            "steps, standardise the features, or use optimum."
        )
    judged = judge(svm, alpha=alpha)
    solution = judged.solution(svm, judged.value, "SMO")
    return history.descent(solution, np.reshape(history.iterates, (-1, len(svm.y))))
