"""``mark``: a student's solver, tried on a few small problems."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import cvxpy as cp

from cvxsvm._base.text import Printable
from cvxsvm._base.validation import require
from cvxsvm.analysis.diagnosis import slips
from cvxsvm.analysis.diagnosis.answer import Answer, percent
from cvxsvm.analysis.diagnosis.conditions import gross_breaches
from cvxsvm.analysis.diagnosis.verdict import NO_SLIP, explained
from cvxsvm.equivalence import plain
from cvxsvm.equivalence.differences import _literal
from cvxsvm.equivalence.two_functions import equivalent
from cvxsvm.homework.key import answer_key
from cvxsvm.homework.marking_calls import NoAnswer, Solver, called, read
from cvxsvm.homework.marking_problems import Task
from cvxsvm.models import SVM

# How far off a solver with no slip may be on its worst problem, and on average over the others. An
# SMO that picks its partners at random now and then stalls on one, up to a third short.
_AT_WORST, _ON_THE_OTHERS = 0.35, 0.08

# A pass with at most this error is firm: every usual slip gives a far larger one.
_FIRM = 0.01

# With these causes, the solver may be right.
UNMARKED = {"ambiguous", "not_marked"}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Mark(Printable):
    """The result of ``mark``. It is true only if the solver passed.

    Attributes:
        causes: Empty for a pass. Otherwise the causes of a ``Diagnosis``, or ``not_equivalent``;
            or ``raised``, ``changed_input`` or ``bad_answer`` if there was no answer to judge; or
            ``ambiguous`` or ``not_marked`` if the solver may be right, but could not be judged.
        counterexample: The smallest problem that shows the failure, or None for a pass. It is a
            dict of arguments for a ``task``, and for a solver that returns a ``cvxpy.Problem``.
        explanation: What went wrong, that problem as Python to paste, and its answer key.
        error: The largest relative error in the scores, ‖f − f*‖/‖f*‖, or None with no scores.
        notes: What else the instructor should know, such as that no b was checked.
    """

    causes: tuple[str, ...]
    counterexample: SVM | dict[str, Any] | None = None
    explanation: str
    error: float | None = None
    notes: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        """Whether the solver is right."""
        return not self.causes

    @property
    def firm(self) -> bool:
        """Whether it passed with an error of at most 1%. Another pass may hide a small slip."""
        return self.passed and self.error is not None and self.error <= _FIRM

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
    task: plain.Plain | None = None,
    tolerance: float | None = None,
) -> Mark:
    """Run a solver of min ½‖w‖² + C Σ hinge on a few small problems, and say if it is right.

    It passes if it shows no slip, and its scores are near the optimal ones. A slip is named only
    if it explains the answers to all the problems.

    Args:
        solver: A function of X, y = ±1 and C, or a class with ``fit``. It gives ``(w, b)``, a
            dict of ``w``, ``b`` and ``alpha``, or a fitted model. If it returns a
            ``cvxpy.Problem``, that is judged by ``equivalent``.
        kernel: The kernel that the solver was told to use. It then returns α in place of w.
        hard: Whether the task is the hard margin. C is then ``math.inf``.
        bias: Whether b is free. If not, b = 0.
        task: A plain function with variables named ``w`` and ``b``, to set in place of the SVM.
        tolerance: The largest ``error`` that passes. The default is 0.02 for a ``task``. For the
            SVM it is about 0.35 on the worst problem, and 0.08 on average over the others.
    """
    require(solver, Callable, "solver must be a function of X, y and C")
    set_task = Task(task, kernel, hard, bias, tolerance)
    return judged(Solver(solver, set_task), set_task)


def judged(solver: Solver, task: Task) -> Mark:
    """``mark``, once its arguments are read. A named slip is the best cause, so it comes first."""
    answers, refusals, by_value = [], [], None
    for svm in task.problems:
        try:
            returned, svm = called(solver, task, svm)
            if isinstance(returned, cp.Problem):
                by_value = _by_value(solver, task) if by_value is None else by_value
                has_plane = returned.is_dcp() and {"w", "b"} <= returned.var_dict.keys()
                if by_value or task.kernel or not has_plane:
                    return by_value
            answers.append(read(returned, task, svm))
        except NoAnswer as refusal:
            refusals.append(_failed((refusal.cause,), task, svm, str(refusal)))
            answers += [] if task.own else refusal.remains
    others = refusals if by_value is None else [by_value]
    found = _by_scores(answers, task) if answers else others[0]
    if others and (not answers or found.causes in ((), NO_SLIP)):
        return others[0]
    if refusals:
        why = refusals[0].explanation.partition("\n")[0].removeprefix("Failed. ")
        more = f"\nOn {len(refusals)} of the problems it gave no answer. {why}\n\n"
        return replace(found, explanation=found.explanation.replace("\n\n", more, 1))
    return found


def _by_value(solver: Solver, task: Task) -> Mark:
    """The mark of a function that states a problem. ``equivalent``'s own data have no kernel."""
    ours = [task.arguments(svm) for svm in task.problems]
    result = equivalent(task.function, solver, data=ours)
    if result and task.kernel is None:
        result = equivalent(task.function, solver)
    text = "\n".join(result._notes).replace("\n- ", " ")
    if result:
        return Mark(causes=(), explanation=f"Passed. {text}", error=0.0)
    cause = "not_equivalent" if result.counterexample else "not_marked"
    return refused(text, cause, counterexample=result.counterexample)


def refused(text: str, *causes: str, counterexample: Any = None) -> Mark:
    verdict = "Not marked" if UNMARKED & set(causes) else "Failed"
    return Mark(causes=causes, counterexample=counterexample, explanation=f"{verdict}. {text}")


def _by_scores(answers: Sequence[Answer], task: Task) -> Mark:
    errors = [task.error(answer) for answer in answers]
    if task.tolerance:
        distances, near = errors, max(errors) <= task.tolerance
    else:
        distances = [answer.distance for answer in answers]
        *others, worst = sorted(distances)
        near = worst <= _AT_WORST and sum(others) <= _ON_THE_OTHERS * len(others)
    found = [] if task.own else slips.named(answers)
    infeasible = [] if task.own else [i for i, a in enumerate(answers) if gross_breaches(a)]
    if near and not found and not infeasible:
        return _passed(answers, max(errors))

    # The counterexample is the smallest problem that shows the failure clearly.
    among = infeasible or range(len(answers))
    worst = max(distances[i] for i in among)
    clear = min(worst, max(worst / 3, task.tolerance or 0))
    shown = next(i for i in among if distances[i] >= clear)
    if not (task.own or found or infeasible) and (found := _ignored_C(answers[0])):
        shown = 0
    if found or infeasible:
        diagnosis = explained(answers[shown], found, shown, _FIRM)
        causes, text = diagnosis.causes, diagnosis.explanation
    else:
        causes, text = NO_SLIP, f"Its scores are off by up to {percent(max(errors))}"
        text += f", where {percent(task.tolerance)} would pass." if task.tolerance else "."
        text += "" if task.own else " It shows none of the usual slips."
        text += " If the method is right, it stopped short: give it more steps, or a finer stop."
    return replace(_failed(causes, task, answers[shown].svm, text), error=max(errors))


def _ignored_C(first: Answer) -> list[slips.Slip]:
    """A solver of the hard margin has an optimum only on the first problem, where w is too long."""
    if math.isinf(first.svm.C) or first.scores.size < 2 * first.optimal.size:
        return []
    return [slip for slip in slips.named([first]) if slip.causes == ("wrong_C",)]


def _passed(answers: Sequence[Answer], error: float) -> Mark:
    notes = ["not firm: it stopped short, or has a small slip"] if error > _FIRM else []
    if any(answer.b is None and answer.svm.bias for answer in answers):
        notes.append("no b was checked")
    text = f"Passed. On {len(answers)} problems, its scores are off by at most {percent(error)}"
    return Mark(
        causes=(), explanation="; ".join([text, *notes]) + ".", error=error, notes=(*notes,)
    )


def _failed(causes: tuple[str, ...], task: Task, svm: SVM, text: str) -> Mark:
    values = task.arguments(svm)
    given = plain.chosen(task.function, values) if task.own else {n: values[n] for n in "XyC"}
    code = "\n".join(f"    {name} = {_literal(value)}" for name, value in given.items())
    text = f"{text}\n\nThat is on this problem:\n\n{code}"
    if not task.own:
        text += f"\n\nThe key counts from 1, so its point 1 is X[0].\n\n{answer_key(svm)!r}"
    return refused(text, *causes, counterexample=given if task.own else svm)
