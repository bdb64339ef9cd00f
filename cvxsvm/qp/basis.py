"""The KKT system of the active set: zero residuals on the basis, with every other β fixed.

The totals are equality constraints. They are removed by variable elimination, which leaves a
positive definite system for the space to factorise.
"""

from copy import copy

import numpy as np

from cvxsvm.qp.programme import Programme
from cvxsvm.qp.spaces.factors import Factor
from cvxsvm.qp.spaces.protocol import ALL, KKTSolver, Number, Rows

# Passes of iterative refinement. Each recovers as many digits as one solve has.
_REFINEMENTS = 3
# Up to this many rows, a new factorisation is as quick as an update, and keeps more digits.
_MAX_REFACTORISED_ROWS = 32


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
        self.others, self._solve = self.space.factor(rest, self._anchors_of(rest))
        self.rows, self.is_updated = np.append(self.anchors, self.others), False

    def with_row(self, row: int) -> "Basis | None":
        """The basis once this row has entered, or None if it depends on the others."""
        if factor := self._updatable:
            others = np.append(self.others, row)
            bordered = factor.with_last(others, self._anchors_of(others))
            return self._updated(others, bordered) if bordered else None
        larger = Basis(self.programme, np.append(self.rows, row))
        return larger if len(larger.rows) > len(self.rows) else None

    def without(self, row: int) -> "Basis":
        """The basis once this row has left. If it is an anchor, every equation changes."""
        if (factor := self._updatable) and row in self.others:
            position = int(np.argmax(self.others == row))
            return self._updated(np.delete(self.others, position), factor.without(position))
        return Basis(self.programme, self.rows[self.rows != row])

    def exchanged(self, leaving: int, entering: int) -> "Basis":
        """The basis with one row in the place of another."""
        if self._updatable and leaving in self.others:
            smaller = self.without(leaving)
            return smaller.with_row(entering) or smaller
        return Basis(self.programme, np.append(self.rows[self.rows != leaving], entering))

    @property
    def movable(self) -> np.ndarray:
        """The rows whose β can change. An anchor alone in its group is fixed by the total."""
        accompanied = self.programme.members[:, self.others].any(axis=1)
        return np.append(self.anchors[accompanied], self.others)

    def residuals(self, scores: np.ndarray) -> np.ndarray:
        """t − score − bias for every row, with the biases that make it zero on the basis."""
        # Targets and scores are differenced separately, so that tiny scores keep their digits.
        residuals = self.relative(self.programme.targets) - self.relative(scores)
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

    @property
    def _updatable(self) -> Factor | None:
        large = len(self.others) > _MAX_REFACTORISED_ROWS
        return self._solve if large and isinstance(self._solve, Factor) else None

    def _updated(self, others: np.ndarray, solve: KKTSolver) -> "Basis":
        basis = copy(self)
        basis.others, basis._solve, basis.is_updated = others, solve, True
        basis.rows = np.append(self.anchors, others)
        return basis

    def _anchors_of(self, rows: np.ndarray) -> np.ndarray | None:
        own = self.programme.of_group(self.anchors, rows)
        return np.full(rows.shape, own) if len(self.anchors) else None

    def _balanced(self, beta: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """β, with its anchors changed in place to give these totals."""
        beta[self.anchors] -= self.programme.sums(beta) - totals
        return beta
