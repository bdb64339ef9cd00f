"""The KKT system of the active set: zero residuals on the basis, with every other β fixed.

The totals are equality constraints. They are removed by variable elimination, which leaves a
positive definite system for the space to factorise.
"""

import numpy as np

from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.protocol import ALL, Number, Rows

# Passes of iterative refinement. Each recovers as many digits as one solve has.
_REFINEMENTS = 3


class Basis:
    """A largest affinely independent subset of some rows, factorised.

    Each group has an *anchor*: the first of its rows that was given, or else its first row.
    The total fixes the anchor's β, and subtracting its equation from the *others* removes the bias.
    """

    def __init__(self, programme: Programme, rows: np.ndarray) -> None:
        self.programme, self.space = programme, programme.space
        groups = programme.members
        anchors = [rows[g[rows].argmax()] if g[rows].any() else g.argmax() for g in groups]
        self.anchors = np.array(anchors, dtype=int)
        rest = rows[(rows[:, None] != self.anchors).all(axis=1)]
        own = np.broadcast_to(programme.of_group(self.anchors, rest), rest.shape)
        self.others, self._solve = self.space.factor(rest, own if len(self.anchors) else None)
        self.rows = np.append(self.anchors, self.others)

    @property
    def movable(self) -> np.ndarray:
        """The rows whose β can change. An anchor alone in its group is fixed by the total."""
        accompanied = self.programme.members[:, self.others].any(axis=1)
        return np.append(self.anchors[accompanied], self.others)

    def residuals(self, point: np.ndarray) -> np.ndarray:
        """t − score − bias for every row, with the biases that make it zero on the basis."""
        # Targets and scores are differenced separately, so that tiny scores keep their digits.
        residuals = self.relative(self.programme.targets) - self.relative(self.space.scores(point))
        residuals[self.rows] = 0
        return residuals

    def relative(self, values: np.ndarray, rows: Rows = ALL) -> np.ndarray:
        """These rows' values, each less that of its anchor."""
        return values[rows] - self.programme.of_group(values[self.anchors], rows)

    def solve_kkt(
        self, beta: np.ndarray, passes: int = _REFINEMENTS
    ) -> tuple[np.ndarray, np.ndarray]:
        """β changed on the basis so that its residuals are zero, and the point of that β."""
        beta = self._balanced(beta.copy(), self.programme.totals)
        return self.refine(beta, self.space.combine(beta), self.programme.targets, passes)

    def ray(self, row: int, step: Number) -> np.ndarray:
        """The change in β that moves this row by a step, and no total or score of the basis."""
        zeros = 0 * self.programme.targets
        push = zeros.copy()
        push[row] += step
        push = self._balanced(push, 0 * self.programme.totals)
        return self.refine(push, self.space.combine(push), zeros)[0]

    def refine(
        self, beta: np.ndarray, point: np.ndarray, targets: np.ndarray, passes: int = _REFINEMENTS
    ) -> tuple[np.ndarray, np.ndarray]:
        """β and its point, corrected by iterative refinement until the basis has zero residuals."""
        scores, tolerance = targets.copy(), self.space.tolerance
        for _ in range((passes if self.space.precision else 1) if self.others.size else 0):
            scores[self.rows] = self.space.scores(point, self.rows)
            missing = self.relative(targets, self.others) - self.relative(scores, self.others)
            if tolerance and abs(missing).max() <= tolerance * min(abs(scores[self.rows]).max(), 1):
                break
            gamma, change = self._solve(missing)
            step = np.zeros_like(beta)
            step[self.others] = gamma
            beta = beta + self._balanced(step, 0 * self.programme.totals)
            point = self.space.combine(beta) if change is None else point + change
        return beta, point

    def _balanced(self, beta: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """β, with its anchors changed in place to give these totals."""
        beta[self.anchors] -= self.programme.sums(beta) - totals
        return beta
