"""Someone's answer to one SVM, and how far its scores f(x) = wᵀφ(x) + b are from the optimum's.

The duality gap cannot tell a slip from slow convergence: a right solver may stop at 1e-2, and a
wrong b may cost 1e-4. The training rows' scores can, with or without a kernel.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from cvxsvm._base.errors import inaccuracies
from cvxsvm._base.validation import as_vector
from cvxsvm.models import SVM, Model, Solution
from cvxsvm.reference.answers import Judgement, is_rounded_optimum, judge
from cvxsvm.reference.optimum import optimum, reference

# The share by which α may miss its constraints and still count as a solver's tolerance.
SLIGHT = 0.02

# Scores that vary by less than this, beside a margin of 1, are those of w = 0.
_ROUNDING = 1e-13


@dataclass(frozen=True, eq=False)
class Scores:
    """f = slopes + level, where the slopes depend on w alone and b moves only the level.

    Attributes:
        slopes: wᵀφ(x) for each row. If b is free their mean is moved into the level, so that
            nothing depends on where the origin is.
        level: What is added to every row.
        leeway: How far the level may move either way, as the best b can be an interval.
    """

    slopes: np.ndarray
    level: float
    leeway: float = 0.0

    @classmethod
    def of(cls, svm: SVM, products: np.ndarray, b: float, leeway: float = 0.0) -> "Scores":
        """From wᵀφ(x) on the rows that count."""
        mean = float(products.mean()) if svm.bias else 0.0
        return cls(products - mean, mean + b, leeway)

    @property
    def values(self) -> np.ndarray:
        return self.slopes + self.level

    @property
    def size(self) -> float:
        return rms(self.slopes)

    def nearest_level(self, level: float) -> float:
        return float(np.clip(level, self.level - self.leeway, self.level + self.leeway))

    def w_distance(self, target: "Scores", unit: float) -> float:
        """From 0 to 2. If the target has w = 0, it is measured in ``unit``."""
        return rms(self.slopes - target.slopes) / max(self.size, target.size or unit)

    def b_distance(self, target: "Scores") -> float:
        """Against the size of the target's scores, or the margin of 1 if that is larger."""
        miss = abs(self.level - target.level) - self.leeway - target.leeway
        return max(miss, 0.0) / max(rms(target.values), 1.0)


def rms(values: np.ndarray) -> float:
    return float(np.linalg.norm(values) / np.sqrt(len(values)))


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%" if share >= 1e-6 else "0%"


def solved(svm: Model) -> Solution:
    """``optimum``, without its warnings, which would be about a problem that no one stated."""
    with inaccuracies():
        return optimum(svm)


@dataclass(frozen=True, eq=False)
class Answer:
    """The parts that were given. w is held as its coordinates u, and α has an entry a row."""

    svm: SVM
    judged: Judgement
    u: np.ndarray | None
    b: float | None
    alpha: np.ndarray | None

    @classmethod
    def read(
        cls, svm: SVM, *, w: Any = None, z: Any = None, b: Any = None, alpha: Any = None
    ) -> "Answer":
        judged = judge(svm, w=w, z=z, b=b, alpha=alpha)  # which also checks every part
        u = None if w is None and z is None else judged.point
        b = None if b is None else float(as_vector(b, "b", 1)[0])
        alpha = None if alpha is None else as_vector(alpha, "alpha", len(svm.y))
        return cls(svm, judged, u, b, alpha)

    @cached_property
    def rows(self) -> np.ndarray:
        """The rows that count. All scores are on these."""
        return self.svm._kept_rows

    @cached_property
    def weights(self) -> np.ndarray:
        return self.svm._weights

    @property
    def caps(self) -> np.ndarray:
        """C·s, the bound on α, for the rows that count."""
        return self.svm.C * self.weights[self.rows]

    @cached_property
    def features(self) -> Any:
        """φ(x) of every row, if there is no kernel. It is sparse if X is."""
        return self.svm._samples.map.embed(self.svm._samples.X)

    @cached_property
    def solution(self) -> Solution:
        return solved(self.svm)

    @cached_property
    def optimal(self) -> Scores:
        return self.optimum_of(self.svm)

    @cached_property
    def scores(self) -> Scores:
        """The answer's own scores. An omitted b could be anything."""
        if self.u is not None:
            products = (self.features @ self.u)[self.rows]
        else:  # a b that was given was fitted to the sum as it stands
            products = self.products_from_alpha(centred=self.b is None and self.imbalance < SLIGHT)
        if self.b is None and self.svm.bias:
            slopes = Scores.of(self.svm, products, 0).slopes
            return Scores(slopes, self.optimal.level, math.inf)
        return Scores.of(self.svm, products, self.b or 0.0)

    @cached_property
    def imbalance(self) -> float:
        """|Σyα| as a share of Σ|α|."""
        if self.alpha is None or not (self.svm.bias and self.alpha.any()):
            return 0.0
        return float(abs(self.svm.y @ self.alpha) / np.abs(self.alpha).sum())

    @property
    def freedom(self) -> int:
        """In how many independent ways w can move the scores, at most."""
        most = len(self.rows) - self.svm.bias
        return most if self.svm.kernel is not None else min(most, self.features.shape[1])

    @property
    def unit(self) -> float:
        return self.optimal.size or 1.0

    @cached_property
    def w_distance(self) -> float:
        return self.scores.w_distance(self.optimal, self.unit)

    @cached_property
    def distance(self) -> float:
        """The larger of the errors in w and in b, each relative, as the scores show them."""
        return max(self.w_distance, self.scores.b_distance(self.optimal))

    @cached_property
    def score_error(self) -> float:
        """‖f − f*‖/‖f*‖. Unlike ``distance``, it forgives a w that is too small to matter."""
        best = self.optimal.slopes + self.optimal.nearest_level(self.scores.level)
        miss = self.scores.slopes + self.scores.nearest_level(self.optimal.level) - best
        return rms(miss) / (rms(best) if self.optimal.size else 1.0)

    def products_from_alpha(self, *, centred: bool) -> np.ndarray:
        """wᵀφ(x) for w = Σαyφ(x). Centring stops an offset from magnifying an error in Σyα."""
        assert self.alpha is not None
        assert self.judged.own_beta is not None
        if is_rounded_optimum(reference(self.svm), self.judged.own_beta):
            return self.solution.decision_function(self.svm._samples.X)[self.rows] - self.solution.b
        return self.products(self.alpha, centred=centred)

    def products(self, alpha: np.ndarray, *, centred: bool = False) -> np.ndarray:
        """The same for any α."""
        beta = self.svm.y * alpha
        if self.svm.kernel is not None:
            return (self.svm._samples.gram @ beta)[self.rows]
        origin = self.features[self.rows].mean(axis=0) if centred and self.svm.bias else 0
        if sparse.issparse(self.features):  # which subtracting the origin would fill in
            return (self.features @ (beta @ self.features - beta.sum() * origin))[self.rows]
        return (self.features @ (beta @ (self.features - origin)))[self.rows]

    def optimum_of(self, problem: Model) -> Scores:
        """The optimal scores of a problem on the same rows."""
        solution = solved(problem)
        low, high = solution.b_interval
        values = solution.decision_function(problem._samples.X)[self.rows]
        scores = Scores.of(self.svm, values, 0.0, (high - low) / 2)
        if scores.size > _ROUNDING:
            return scores
        return replace(scores, slopes=np.zeros_like(values))
