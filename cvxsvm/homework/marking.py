"""``mark``: a student's solver, tried on a few small problems."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import cvxpy as cp

from cvxsvm._base.errors import InputError
from cvxsvm._base.text import Printable
from cvxsvm.analysis.diagnosis import conditions, slips
from cvxsvm.analysis.diagnosis.answer import Answer, percent
from cvxsvm.analysis.diagnosis.verdict import NO_SLIP, explained
from cvxsvm.equivalence import plain
from cvxsvm.equivalence.differences import _literal
from cvxsvm.equivalence.two_functions import equivalent
from cvxsvm.homework.key import answer_key
from cvxsvm.homework.marking_calls import NoAnswer, Solver, called, read
from cvxsvm.homework.marking_problems import Task
from cvxsvm.models.svm import SVM

# How far off a solver with no slip may be on its worst problem, and on average over the others. An
# SMO that picks its partners at random now and then stalls on one, up to a third short.
_AT_WORST, _ON_THE_OTHERS = 0.35, 0.08

# An error this small is within what courses ask of a solver, and far less than a usual slip's.
_FIRM = 0.01

# No slip is looked for in the instructor's own task, so there the error alone must show one.
_IN_OWN_TASK = 0.02

# With these causes, the solver may be right.
UNMARKED = {"ambiguous", "not_marked"}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Mark(Printable):
    """The result of ``mark``. It is true only if the solver passed.

    Attributes:
        causes: Empty for a pass. Otherwise the causes of a ``Diagnosis``, or ``not_equivalent``;
            or ``raised``, ``changed_input`` or ``bad_answer`` if there was no answer to judge; or
            ``not_marked`` if ``equivalent`` could not decide.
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
    if not callable(solver):
        raise InputError(f"solver must be a function of X, y and C, not a {type(solver).__name__}.")
    set_task = Task(task, kernel, hard, bias, tolerance)
    return judged(Solver(solver, set_task), set_task)


def judged(solver: Solver, task: Task) -> Mark:
    """``mark``, once its arguments are read."""
    answers, refusals, proof = [], [], None
    for svm in task.problems:
        try:
            returned, svm = called(solver, task, svm)
            if isinstance(returned, cp.Problem):
                proof = _by_value(solver, task) if proof is None else proof
                has_plane = returned.is_dcp() and {"w", "b"} <= returned.var_dict.keys()
                if proof or task.kernel or not has_plane:
                    return proof  # or else its w and b may name the slip
            answers.append(read(returned, task, svm))
        except NoAnswer as refusal:
            refusals.append((svm, refusal))
            answers += [] if task.own else refusal.remains
    found = _by_scores(answers, task) if answers else None
    unnamed = found is None or found.causes in ((), NO_SLIP)
    if proof is not None and unnamed:
        return proof
    if found is not None and not refusals:
        return found
    svm, first = refusals[0]
    if found is None or unnamed:
        return _failed((first.cause,), task, svm, str(first))
    more = f"\nOn {len(refusals)} of the problems it gave no answer. {first}\n\n"  # from the slip
    return replace(found, explanation=found.explanation.replace("\n\n", more, 1))


def _by_value(solver: Solver, task: Task) -> Mark:
    """The mark of a function that states a problem. Under a kernel, only ours have its K."""
    ours = [task.arguments(svm) for svm in task.problems]
    result = equivalent(task.function, solver, data=ours)
    if result and task.kernel is None:
        result = equivalent(task.function, solver)
    text = "\n".join(result._notes).replace("\n- ", " ")
    if result:
        return Mark(causes=(), explanation=f"Passed. {text}", error=0.0)
    found = refused("not_equivalent" if result.counterexample else "not_marked", text)
    return replace(found, counterexample=result.counterexample)


def refused(cause: str, text: str) -> Mark:
    verdict = "Not marked" if cause in UNMARKED else "Failed"
    return Mark(causes=(cause,), explanation=f"{verdict}. {text}")


def _by_scores(answers: Sequence[Answer], task: Task) -> Mark:
    errors = [task.error(answer) for answer in answers]
    found = [] if task.own else slips.named(answers)
    broken = [i for i, a in enumerate(answers) if not task.own and conditions.gross_breaches(a)]
    tolerance = task.tolerance or task.own * _IN_OWN_TASK
    *others, worst = sorted(distances := errors if tolerance else [a.distance for a in answers])
    near = worst <= (tolerance or _AT_WORST)
    near &= bool(tolerance) or sum(others) <= _ON_THE_OTHERS * len(others)
    text = f"Its scores are up to {percent(max(errors))} from the optimal ones"
    if near and not found and not broken:
        notes = ["not firm: it stopped short, or has a small slip"] * (max(errors) > _FIRM)
        notes += ["no b was checked"] * any(a.b is None and a.svm.bias for a in answers)
        text = "; ".join([f"Passed. {text}, on {len(answers)} problems", *notes])
        return Mark(causes=(), explanation=f"{text}.", error=max(errors), notes=tuple(notes))
    clear = [i for i, d in enumerate(distances) if d >= worst / 3 and (near or d > tolerance)]
    shown = min(set(clear) & set(broken) or (clear if found else broken or clear))
    # A solver that ignores C has a neighbour only on the first problem, which is separable.
    grown = answers[0].scores.size >= 2 * answers[0].optimal.size and math.inf > answers[0].svm.C
    if grown and not (task.own or found or broken):
        found = [slip for slip in slips.named(answers[:1]) if slip.causes == ("wrong_C",)]
        shown = 0 if found else shown
    causes: tuple[str, ...] = NO_SLIP
    text += f", where {percent(tolerance)} would pass." if tolerance else "."
    text += " It shows none of the usual slips." * (not task.own)
    text += " If the method is right, it stopped short: give it more steps, or a finer stop."
    if found or broken:
        diagnosis = explained(answers[shown], found, shown, _FIRM)
        causes, text = diagnosis.causes, diagnosis.explanation
    return replace(_failed(causes, task, answers[shown].svm, text), error=max(errors))


def _failed(causes: tuple[str, ...], task: Task, svm: SVM, text: str) -> Mark:
    values = task.arguments(svm)
    given = plain.chosen(task.function, values) if task.own else {n: values[n] for n in "XyC"}
    code = "\n".join(f"    {name} = {_literal(value)}" for name, value in given.items())
    text = f"Failed. {text}\n\nThat is on this problem:\n\n{code}"
    if not task.own:
        text += f"\n\nThe key counts from 1, so its point 1 is X[0].\n\n{answer_key(svm)!r}"
    return Mark(causes=causes, counterexample=given if task.own else svm, explanation=text)
