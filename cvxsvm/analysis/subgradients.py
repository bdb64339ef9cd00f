"""Subgradients of the primal objective (theorem 16), and the subgradient method.

Its steps join the 1/t of Pegasos to the running norm of AdaGrad.
"""

import math
from array import array
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm._base import limits
from cvxsvm._base.errors import InputError, NotApplicableError, warn_inaccurate
from cvxsvm._base.progress import track
from cvxsvm._base.validation import as_count, as_vector, dense, frozen
from cvxsvm.kernels.linear_maps import ImplicitMetricMap
from cvxsvm.models import SVM, Solution, require_svm
from cvxsvm.reference.answers import judge
from cvxsvm.reference.optimum import reference

# The iterates of one run hold at most this many numbers, which is 80 MB.
_MOST_ENTRIES = 10_000_000
# An array's own overhead is that of about this many numbers.
_OVERHEAD = 16


@dataclass(frozen=True, eq=False, kw_only=True)
class Subgradient:
    """A subgradient of the primal objective, as its part in ``w`` and its part in ``b``."""

    w: np.ndarray
    b: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Descent:
    """A run of ``subgradient_descent`` or of ``smo``.

    Attributes:
        solution: The best w of the run, with the best b for it, and its certificate.
        history: The objective after each step. In subgradient descent it need not fall at every
            one. In SMO it is the dual's, and never falls.
        iterates: A row for each step: w followed by b in subgradient descent, and α in SMO. It is
            None in a run that version 0.1 stored.
        stride: Row k of ``iterates`` goes with ``history[k * stride]``. It is 1 unless keeping
            every step would take more than 80 MB.
    """

    solution: Solution
    history: np.ndarray
    iterates: np.ndarray | None = None
    stride: int = 1


def subgradient(svm: SVM, w: Any, b: float) -> Subgradient:
    """(w − C Σ sᵢyᵢφ(xᵢ), −C Σ sᵢyᵢ), each sum over the rows with yᵢ(wᵀφ(xᵢ) + b) < 1.

    Without a bias, b must be 0, and so is its part.
    """
    _require_explicit_and_soft(svm)
    w, b = as_vector(w, "w", svm._samples.map.shape[0]), float(as_vector(b, "b", 1)[0])
    if b and not svm.bias:
        raise InputError(f"b must be 0 when bias=False, not {b!r}.")
    Phi = svm._samples.map.apply(svm.X)
    beta = _hinge_beta(svm.y, svm.C * svm._weights, Phi @ w + b)
    return Subgradient(w=frozen(w - beta @ Phi), b=-float(beta.sum()) if svm.bias else 0.0)


def subgradient_descent(
    svm: SVM, *, steps: int, batch_size: int | None = None, seed: int | None = None
) -> Descent:
    """Minimise the primal by (w, b) ← (w, b) − ηₜ × a subgradient, from w = 0.

    With G² the sum of the squared subgradients so far, and R the typical size of a feature, the
    step is ηₜ = 1/(t + RG) in w and 1/G in b. The 1/t suits a 1-strongly convex function, and G
    keeps the first steps short. It converges slowly, so expect an ``InaccurateWarning``.

    Args:
        svm: A soft-margin problem with no kernel.
        steps: How many steps to take.
        batch_size: How many rows to draw for each step. The default is all of them.
        seed: The seed of those draws.
    """
    _require_explicit_and_soft(svm)
    if isinstance(svm._samples.map, ImplicitMetricMap):
        raise NotApplicableError("Descent needs the features, so pass A in place of this metric.")
    limits.DENSE.check(as_count(steps, "steps"), "The history")
    if seed not in (None, 0):
        as_count(seed, "A seed other than 0")
    canonical, feature_map = reference(svm).canonical, svm._samples.map
    programme = canonical.programme  # its centred features keep b and w apart
    F, y = dense(programme.space.coordinates, "X"), programme.targets
    cost = programme.upper - programme.lower
    n, random = len(y), np.random.default_rng(seed)
    size = n if batch_size is None else min(n, as_count(batch_size, "batch_size"))
    spread = float(np.average(np.square(F).mean(axis=1), weights=cost))
    w, b, history = np.zeros(F.shape[1]), 0.0, History(max(F.shape[1], feature_map.shape[0]) + 1)
    best, squares_w, squares_b = (math.inf, w), 0.0, 0.0
    for t in track(range(steps), "Descending"):
        batch = slice(None) if size == n else random.choice(n, size, replace=False)
        beta = _hinge_beta(y[batch], cost[batch], F[batch] @ w + b) * n / size
        g_w, g_b = w - beta @ F[batch], -beta.sum() if svm.bias else 0.0
        squares_w, squares_b = squares_w + g_w @ g_w, squares_b + g_b**2
        w = w - g_w / (t + 1 + math.sqrt(spread * squares_w))
        b = b - g_b / (math.sqrt(squares_b) or 1)
        value = w @ w / 2 + cost @ np.maximum(1 - y * (F @ w + b), 0)
        history.add(value, np.append(w, b - canonical.origin @ w))
        if value < best[0]:
            best = value, w
    judged = judge(svm, w=feature_map.to_w(best[1]))
    solution = judged.solution(svm, judged.value, "subgradient descent")
    if not solution.certified:
        warn_inaccurate(f"After {steps} steps the gap is {solution.gap:.1e}, so not certified.")
    iterates = [np.append(feature_map.to_w(row[:-1]), row[-1]) for row in history.iterates]
    return history.descent(solution, np.array(iterates))


def _hinge_beta(y: np.ndarray, cost: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The β for which −Σβφ is a subgradient of the loss: cost·y inside the margin, and else 0."""
    return cost * y * (y * scores < 1)


def _require_explicit_and_soft(svm: SVM) -> None:
    if require_svm(svm).kernel is not None or math.isinf(svm.C):
        raise NotApplicableError(
            "Subgradients need a finite C and explicit features, with no kernel. Use optimum."
        )


class History:
    """Every value of a run, and every ``stride``-th iterate. The stride doubles to save memory."""

    def __init__(self, width: int) -> None:
        self.values = array("d")
        self.iterates: list[np.ndarray] = []
        self.stride = 1
        self._room = max(_MOST_ENTRIES // (width + _OVERHEAD), 1)

    def add(self, value: float, iterate: np.ndarray) -> None:
        if len(self.values) % self.stride == 0:
            self.iterates.append(iterate)
        self.values.append(value)
        if len(self.iterates) > self._room:
            self.iterates, self.stride = self.iterates[::2], 2 * self.stride

    def descent(self, solution: Solution, iterates: np.ndarray) -> Descent:
        """The run as users see it, given the iterates in their terms."""
        values, rows = frozen(np.array(self.values)), frozen(iterates)
        return Descent(solution=solution, history=values, iterates=rows, stride=self.stride)
