"""From an answer to the programme to a ``Solution``, in the user's rows and units."""

import math

import numpy as np

from cvxsvm.model import samples
from cvxsvm.qp.bounds import CERTIFIED, worst_error
from cvxsvm.qp.programme import midpoints
from cvxsvm.qp.solve import Answer
from cvxsvm.reference.posed import Posed, spread
from cvxsvm.solution import Rule, Solution
from cvxsvm.svm import SVM
from cvxsvm.validation import frozen

KINDS = np.array(["none", "free", "bound"])


def rule_of(posed: Posed, answer: Answer, z: np.ndarray | None = None) -> Rule:
    """The decision function, with the middle of the best biases."""
    return posed.frame.rule(answer.point, float(midpoints(answer.biases).sum()), z)


def as_solution(
    svm: SVM,
    posed: Posed,
    answer: Answer,
    solver: str,
    *,
    z: np.ndarray | None = None,
    kinds: np.ndarray | None = None,
    fault: str = "",
) -> Solution:
    """The answer as users see it.

    Args:
        kinds: Each kept row's index in ``KINDS``, if β does not give them.
        fault: Why it is not certified, if the gap does not show that.
    """
    programme, beta = posed.programme, answer.beta
    if kinds is None:
        kinds = (beta != 0) * (2 - programme.is_free(beta))
    low, high = (answer.biases.sum(axis=0) - posed.frame.origin @ answer.point).tolist()
    norm = math.sqrt(answer.squared_norm)
    return Solution(
        objective=float(answer.value),
        b=(low + high) / 2,
        b_interval=(low, high),
        alpha=frozen(spread(svm, np.abs(beta))),
        kinds=frozen(KINDS[spread(svm, kinds)]),
        margin=1 / norm if norm else math.inf,
        gap=float(answer.gap),
        certified=not fault and worst_error(answer.value, answer.lower, answer.upper) <= CERTIFIED,
        solver=solver,
        _model=rule_of(posed, answer, z),
        _classes=svm.classes,
        _pivots=answer.pivots,
        _n_inputs=samples(svm).X.shape[1],
        _has_kernel=svm.kernel is not None,
        _names=samples(svm).names,
        _fault=fault,
    )
