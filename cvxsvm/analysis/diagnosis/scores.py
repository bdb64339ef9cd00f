"""The scores f(x) = wᵀφ(x) + b of the training rows, by which answers are compared.

The duality gap cannot tell a slip from slow convergence: a right solver may stop at 1e-2, and a
wrong b may cost 1e-4. Scores can, and they mean the same with and without a kernel.
"""

from dataclasses import dataclass

import numpy as np

from cvxsvm.models.base import Model
from cvxsvm.models.solution import Solution
from cvxsvm.models.svm import SVM
from cvxsvm.reference.optimum import reference
from cvxsvm.reference.report import as_solution


@dataclass(frozen=True, eq=False)
class Scores:
    """f = slopes + level, where the slopes depend on w alone and b moves only the level.

    Attributes:
        slopes: wᵀφ(x) for each row. If b is free their mean is moved into the level, so that
            nothing depends on where the origin is.
        level: What is added to every row.
        play: How far the level may move either way, as the best b can be an interval.
    """

    slopes: np.ndarray
    level: float
    play: float = 0.0

    @classmethod
    def of(cls, svm: SVM, products: np.ndarray, b: float, play: float = 0.0) -> "Scores":
        """From wᵀφ(x) on the rows that count."""
        mean = float(products.mean()) if svm.bias else 0.0
        return cls(products - mean, mean + b, play)

    @property
    def values(self) -> np.ndarray:
        return self.slopes + self.level

    @property
    def size(self) -> float:
        return rms(self.slopes)

    def nearest_level(self, level: float) -> float:
        return float(np.clip(level, self.level - self.play, self.level + self.play))

    def w_distance(self, target: "Scores", unit: float) -> float:
        """From 0 to 2. If the target has w = 0, it is measured in ``unit``."""
        return rms(self.slopes - target.slopes) / max(self.size, target.size or unit)

    def b_distance(self, target: "Scores") -> float:
        """Against the size of the target's scores, or the margin of 1 if that is larger."""
        miss = abs(self.level - target.level) - self.play - target.play
        return max(miss, 0.0) / max(rms(target.values), 1.0)


def rms(values: np.ndarray) -> float:
    return float(np.linalg.norm(values) / np.sqrt(len(values)))


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%" if share >= 1e-6 else "0%"


def solved(svm: Model) -> Solution:
    """``optimum``, without its warnings, which would be about a problem that no one stated."""
    found = reference(svm)
    return as_solution(svm, found.posed, found.best, found.solver, z=found.z)
