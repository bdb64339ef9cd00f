"""``mark``: a student's solver, tried on a few small problems."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm import kernels
from cvxsvm._base.errors import InputError
from cvxsvm._base.text import Printable
from cvxsvm.analysis.diagnosis import conditions, slips
from cvxsvm.analysis.diagnosis.answer import Answer
from cvxsvm.analysis.diagnosis.verdict import NO_SLIP, explained
from cvxsvm.homework.key import answer_key
from cvxsvm.homework.marking_calls import NoAnswer, called
from cvxsvm.homework.marking_problems import problems
from cvxsvm.models.svm import SVM

# How far off a solver with no slip may be on its worst problem, and on average over the others. An
# SMO that picks its partners at random now and then stalls on one, up to a third short.
_AT_WORST, _ON_THE_OTHERS = 0.35, 0.08

# Smaller misses than this go unmentioned, as they are within what courses ask of a solver.
_TOLERANCE = 1e-2


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Mark(Printable):
    """The result of ``mark``. It is true only if the solver passed.

    Attributes:
        causes: Empty for a pass. Otherwise the causes of a ``Diagnosis``, or ``raised``,
            ``changed_input`` or ``bad_answer`` if there was no answer to judge.
        counterexample: The smallest problem that shows the failure, or None for a pass.
        explanation: What went wrong, that problem as Python to paste, and its answer key.
    """

    causes: tuple[str, ...]
    counterexample: SVM | None
    explanation: str

    @property
    def passed(self) -> bool:
        """Whether the solver is right."""
        return not self.causes

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.explanation


def mark(
    solver: Callable[..., Any],
    *,
    kernel: Callable[..., Any] | None = None,
    hard: bool = False,
    bias: bool = True,
) -> Mark:
    """Run a solver of min ½‖w‖² + C Σ hinge on a few small problems, and say if it is right.

    It passes if it shows no slip, and its scores are within 35% of the optimal ones on its worst
    problem and 8% on average over the others. A slip is named only if it explains the answers to
    all the problems.

    Args:
        solver: Called as ``solver(X, y, C)``, with y = ±1. It returns ``(w, b)``, a dict of any
            of ``w``, ``b`` and ``alpha``, or a fitted scikit-learn model.
        kernel: The kernel that the solver was told to use. It then returns α in place of w.
        hard: Whether the task is the hard margin. C is then ``math.inf``.
        bias: Whether b is free. If not, b = 0.
    """
    if not callable(solver):
        raise InputError(
            f"solver must be a function solver(X, y, C), not a {type(solver).__name__}."
        )
    answers, refusals = [], []
    for svm in task(kernel, hard=hard, bias=bias):
        try:
            answers.append(called(solver, svm))
        except NoAnswer as refusal:
            refusals.append((svm, refusal))
            answers += refusal.remains
    failure = _failure(answers) if answers else None
    if refusals and (failure is None or failure[0] == NO_SLIP):
        svm, first = refusals[0]
        return _failed((first.cause,), svm, str(first))
    if failure is None:
        return Mark(causes=(), counterexample=None, explanation=_passed(answers))
    causes, svm, text = failure
    if refusals:  # most likely a consequence of the slip
        text += f"\nOn {len(refusals)} of the problems it gave no answer. {refusals[0][1]}"
    return _failed(causes, svm, text)


def task(kernel: Callable[..., Any] | None, *, hard: bool, bias: bool) -> list[SVM]:
    """The problems for these options of ``mark``, which are checked."""
    if not (kernel is None or callable(kernel)):
        raise InputError(f"kernel must be a kernel such as kernels.RBF(0.5), not {kernel!r}.")
    if not isinstance(hard, bool | np.bool_):
        raise InputError(f"hard must be True or False, not {hard!r}.")
    return problems(None if type(kernel) is kernels.Linear else kernel, hard=hard, bias=bias)


def _failure(answers: Sequence[Answer]) -> tuple[tuple[str, ...], SVM, str] | None:
    """The causes, the problem to show and the diagnosis there, if these answers fail."""
    found = slips.named(answers)
    distances = [answer.distance for answer in answers]
    broken = [i for i, answer in enumerate(answers) if conditions.gross_breaches(answer)]
    *others, worst = sorted(distances)
    near = worst <= _AT_WORST and sum(others) <= _ON_THE_OTHERS * len(others)
    if near and not found and not broken:
        return None
    plain = [i for i, distance in enumerate(distances) if distance >= worst / 3]
    shown = min(set(plain) & set(broken) or (plain if found else broken or plain))
    if not found and not broken and (found := _without_bound(answers[0])):
        shown = 0
    diagnosis = explained(answers[shown], found, shown, _TOLERANCE)
    return diagnosis.causes, answers[shown].svm, diagnosis.explanation


def _without_bound(first: Answer) -> list[slips.Slip]:
    """A solver that ignores C has a neighbour only on the first problem, which is separable."""
    if math.isinf(first.svm.C) or first.scores.size < 2 * first.optimal.size:
        return []
    return [slip for slip in slips.named([first]) if slip.causes == ("wrong_C",)]


def _passed(answers: Sequence[Answer]) -> str:
    worst = max(answer.distance for answer in answers)
    text = (
        f"Passed. On {len(answers)} problems it shows no slip, and its scores are within "
        f"{math.ceil(1000 * worst) / 10:g}% of the optimal ones."
    )
    unchecked = answers[0].svm.bias and any(answer.b is None for answer in answers)
    return text + (" It returned no b, so none was checked." if unchecked else "")


def _failed(causes: tuple[str, ...], svm: SVM, text: str) -> Mark:
    code = [
        f"X = np.array({svm.X.tolist()})",
        f"y = np.array({svm.y.tolist()})",
        f"C = {'np.inf' if math.isinf(svm.C) else svm.C}",
    ]
    problem = "\n".join(f"    {line}" for line in code)
    key = f"The key counts from 1, so its point 1 is X[0].\n\n{answer_key(svm)!r}"
    explanation = f"Failed. {text}\n\nThat is on this problem:\n\n{problem}\n\n{key}"
    return Mark(causes=causes, counterexample=svm, explanation=explanation)
