"""The task that ``mark`` sets, and its small problems.

They were found by a search over small grids. Each is off centre with unequal classes, has two or
more rows with α well inside its box, and has no other row near the margin. So the usual slips move
the scores far, the usual recipe for b works, and simple methods converge. The first soft one is
separable, so that a solver that has lost the bound α ≤ C still returns an answer. Most hard ones
have an α above 1, so that a soft margin at a default C does not pass for a hard one.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import cvxpy as cp
import numpy as np

from cvxsvm import formulations, kernels
from cvxsvm._base.errors import InputError, NotSeparableError
from cvxsvm._base.validation import as_positive
from cvxsvm.analysis.diagnosis.answer import Answer
from cvxsvm.equivalence import plain
from cvxsvm.equivalence.trials import Value
from cvxsvm.models import SVM
from cvxsvm.reference.optimum import optimum

# The labels, then each column of X.
_SOFT: list[tuple[Any, ...]] = [
    ("-++-+++", [0.5, 1, 0, 0.5, 1, 1, 0], [0.5, 0, 1.5, 0, 1.5, 2, 2]),
    ("++-++-+-", [0.5, 0, 1.5, -0.5, 1, 1.5, 0, 0.5], [0, 0.5, 0, -0.5, -2, -0.5, 0, -1]),
    ("-++++-+-", [-1, 0.5, -1.5, -0.5, -2, -1, 0, -2], [1, -1, -0.5, 0, -0.5, 2, 0, -1]),
    (
        "+-++-+----",
        [0.5, 0.5, 0, 0, 1.5, -1, 0, 0.5, -0.5, -1],
        [-0.5, -1.5, -0.5, -1, -1.5, -1, 0, 0, -2, -0.5],
        [0, 0, 1, 2, -1.5, 2, 1, 0, 1, 0],
    ),
    ("++++-+-+-+-", [-1, 4, -3, 1, 0, -2, -3, -2, 2, 0, 2], [0, -1, 0, -2, 2, -2, 2, -1, 4, 3, 2]),
]
_THEIR_C = 2.0, 1.5, 2.0, 2.5, 0.25
_HARD: list[tuple[Any, ...]] = [
    ("++--+", [0.5, 0.5, 0.75, 0, 0.5], [0, 0.25, -0.5, -1, 0.75]),
    ("-+++-", [-1, 0.25, 0, -0.5, -0.5], [0, 0, 0.75, 0.25, -0.5]),
    ("++++-+-", [-1, -0.5, -1, -1, 0.5, -0.5, 0.5], [-1, -1, -0.5, -2, 0.5, -1.5, -0.5]),
    (
        "++++-+--",
        [1, -1, -1, 0, -3, 0, -2, -2],
        [0, 0, 2, 2, 4, 2, 4, 3],
        [0, 1, 1, 2, -1, 0, -1, -2],
    ),
]

# A kernel or a missing bias changes which C suits the points, so these factors are tried in turn.
# The RBF kernel's features are short, so it starts higher.
_FACTORS_ON_C = (1, 2, 4, 0.5, 8, 0.25, 0.1, 0.03, 0.01)
_FACTORS_FOR_RBF = (4, 2, 8, 1, 16)

# The mean of γ‖x‖² at which the Gram matrix is neither flat nor diagonal, by kernel.
_SPREAD = {kernels.RBF: 1.0, kernels.Polynomial: 0.5}

# The values that a task gets for these arguments. This ν is feasible on every problem.
_NUMBERS = {"nu": 0.55, "epsilon": 0.1, "radius": 0.1}

# No slip is looked for in the instructor's own task, so there the error alone must show one.
_OWN_TOLERANCE = 0.02

# The weight on ‖f − answer‖₁ that picks the nearest of several optima, and barely moves a sole one.
_TIE_BREAK = 1e-5
# Optimal scores below this count as 0. Such a problem is not set, as it has no relative error.
_NO_SCORE = 1e-4


class Task:
    """The SVM with these options of ``mark``, or else the instructor's ``own`` plain function.

    Attributes:
        function: What states the task as a ``cvxpy.Problem``.
        constants: Its arguments that no problem changes, such as a ratio of costs.
        names: Its arguments that have values, in order. They replace a solver's own defaults.
        tolerance: The largest error that passes, or None for the SVM's default.
    """

    def __init__(self, own: Any, kernel: Any, hard: bool, bias: bool, tolerance: Any) -> None:
        if not (kernel is None or callable(kernel)):
            raise InputError(f"kernel must be a kernel such as kernels.RBF(0.5), not {kernel!r}.")
        if not isinstance(hard, bool | np.bool_):
            raise InputError(f"hard must be True or False, not {hard!r}.")
        default = None if own is None else _OWN_TOLERANCE
        self.tolerance = default if tolerance is None else as_positive(tolerance, "tolerance")
        self.own, self.kernel = own is not None, None if type(kernel) is kernels.Linear else kernel
        if self.own and (self.kernel or hard or not callable(own)):
            raise InputError("task must be a function of X, y and C, with no kernel or hard.")
        built_in = formulations.hard_margin if hard else formulations.soft_margin
        self.function = own or (self._dual if self.kernel else built_in)
        if not bias and "bias" in plain.defaults_of(self.function):
            self.function = partial(self.function, bias=False)
        named = getattr(own, "keywords", {}) | plain.defaults_of(self.function)
        self.constants = {name: named[name] for name in named if name not in plain.ARGUMENTS}
        self.names = [name for name in named if named[name] is not None and name != "bias"]
        if hard and "C" in self.names:
            self.names.remove("C")
        self.problems = problems(self.kernel, hard=hard, bias=bias)
        if self.own:  # a task with no C may be a hard margin, so it gets separable data too
            self.problems += [] if "C" in named else problems(None, hard=True, bias=bias)
            self.problems = [svm for svm in self.problems if self._optimal(svm, svm.y).any()]
        if not self.problems:
            raise InputError("The task has an optimum on no problem. Check its constraints.")

    def arguments(self, svm: SVM) -> dict[str, Any]:
        """All that the function or a solver may ask for."""
        found = plain.arguments_of(svm, ["K"]) | getattr(self.kernel, "__dict__", {}) | _NUMBERS
        uneven = {"sample_weight": np.resize([2, 0.5, 1], len(svm.y)), "A": np.tri(svm.X.shape[1])}
        found |= {name: uneven[name] for name in uneven.keys() & self.names}
        return found | {"X": svm.X, "C": svm.C} | getattr(self.function, "keywords", {})

    def error(self, answer: Answer) -> float:
        """‖f − f*‖/‖f*‖, for the optimal scores f* that are nearest to the answer's."""
        if not self.own:
            return answer.score_error
        best = self._optimal(answer.svm, answer.scores.values)
        return math.dist(answer.scores.values, best) / math.hypot(*best)

    def _dual(self, X: np.ndarray, y: np.ndarray, C: float, bias: bool = True) -> cp.Problem:
        svm = SVM(X, y, C=C, kernel=self.kernel, bias=bias)
        return plain.call(formulations.dual, plain.arguments_of(svm, ["X"]))

    def _optimal(self, svm: SVM, near: np.ndarray) -> np.ndarray:
        """The optimal scores, or 0 if there are none. An ℓ₁ norm or a flat b allows many."""
        try:
            problem = plain.convex(self.function, self.arguments(svm))
        except Exception as error:  # it is the instructor's code, and no student's fault
            reason = plain.what_it_raised(self.function, error)
            raise InputError(f"The task failed. {reason}") from None
        w, b = map(problem.var_dict.get, "wb")
        if w is None or w.size != svm.X.shape[1] or (b is None) == svm.bias:
            raise InputError(
                'The task needs a cp.Variable(d, name="w"), and one with name="b". If it has no '
                "bias, and only then, mark with bias=False or --no-bias."
            )
        f = svm.X @ cp.vec(w, order="C") + (cp.sum(b) if svm.bias else 0)
        sign = 1 if isinstance(problem.objective, cp.Minimize) else -1
        tie_break = cp.Minimize(_TIE_BREAK * cp.norm1(f - near))
        tied = cp.Problem(sign * problem.objective + tie_break, problem.constraints)
        return f.value if is_solved(tied) and np.abs(f.value).max() > _NO_SCORE else 0 * near


def is_solved(problem: cp.Problem) -> bool:
    """Solve it, and say whether its variables now hold an optimum."""
    value = Value(problem, ["CLARABEL", "SCS"])
    while not value.found and value.run():
        pass
    return math.isfinite(value.best)


def problems(kernel: Callable[..., Any] | None, *, hard: bool, bias: bool) -> list[SVM]:
    """The problems for one task, smallest first."""
    found = []
    for k, (signs, *columns) in enumerate(_HARD if hard else _SOFT):
        y, C = [1 if sign == "+" else -1 for sign in signs], math.inf if hard else _THEIR_C[k]
        X = np.array(columns, dtype=float).T
        if kernel is None and not bias:  # a plane through the origin could make nothing of them
            X = np.column_stack([X, np.ones(len(y))])
        svm = SVM(X * _scale(X, kernel), y, C=C, kernel=kernel, bias=bias)
        with suppress(NotSeparableError):
            found.append(_with_telling_C(svm))
    if not found:
        raise InputError(f"{kernel!r} separates none of the problems. Mark with hard=False.")
    return found


def _scale(X: np.ndarray, kernel: Any) -> float:
    """A power of two, so that the numbers stay short."""
    if type(kernel) not in _SPREAD:
        return 1.0
    seen = X - X.mean(axis=0) if type(kernel) is kernels.RBF else X
    spread = kernel.gamma * np.sum(seen**2) / len(X)
    return 2.0 ** round(math.log2(_SPREAD[type(kernel)] / spread) / 2)


def _with_telling_C(svm: SVM) -> SVM:
    """The problem at a C that gives every kind of row, and an α well inside the box."""
    if math.isinf(svm.C):
        optimum(svm)
        return svm

    def merit(problem: SVM) -> list[np.bool_]:
        shares = optimum(problem).alpha / problem.C
        inside = np.sum((shares > 0.1) & (shares < 0.9))
        return [inside >= 1, np.sum(shares == 1) >= 1, inside >= 2, np.sum(shares == 0) >= 2]

    tried = []
    for factor in _FACTORS_FOR_RBF if type(svm.kernel) is kernels.RBF else _FACTORS_ON_C:
        tried.append(svm.replace(C=svm.C * factor))
        if all(merit(tried[-1])):
            break
    return max(tried, key=merit)
