"""The squared-hinge SVM, the one neighbouring problem that is not a hinge SVM in disguise."""

from dataclasses import dataclass, replace

import numpy as np

from cvxsvm.errors import SolveError


@dataclass(frozen=True, eq=False)
class SquaredHinge:
    """min ½‖θ‖² + Σ costᵢ max(0, 1 − Zᵢθ)², with θ's last entry unpenalised if ``free_last``."""

    Z: np.ndarray
    cost: np.ndarray
    free_last: bool

    def value(self, theta: np.ndarray) -> float:
        penalised = theta[:-1] if self.free_last else theta
        return penalised @ penalised / 2 + self.cost @ np.maximum(1 - self.Z @ theta, 0) ** 2

    def lower_bound(self, theta: np.ndarray) -> float:
        """The dual Σα − ½‖Zᵀα‖² − Σα²/4cost at α = 2·cost·hinge, if every entry is penalised."""
        assert not self.free_last
        hinge = np.maximum(1 - self.Z @ theta, 0)
        alpha = 2 * self.cost * hinge
        return float(alpha.sum() - np.sum((alpha @ self.Z) ** 2) / 2 - self.cost @ hinge**2)

    def minimiser(self) -> np.ndarray:
        """Newton's method: least squares on the rows inside the margin, until they stay put."""
        n, p = self.Z.shape
        if p - 1 > n:  # only the span of the rows matters (theorem 14)
            span, R = np.linalg.qr(self.Z[:, :-1].T)
            small = replace(self, Z=np.column_stack([R.T, self.Z[:, -1]])).minimiser()
            return np.append(span @ small[:-1], small[-1])
        theta, penalty = np.zeros(p), np.eye(p - self.free_last, p)
        for _ in range(200):
            inside = self.Z @ theta < 1
            root = np.sqrt(2 * self.cost[inside])
            system = np.vstack([root[:, None] * self.Z[inside], penalty])
            sizes = np.maximum(np.linalg.norm(system, axis=0), 1)
            target = np.linalg.lstsq(system / sizes, np.append(root, np.zeros(len(penalty))))[0]
            trials = [theta + (target / sizes - theta) / 2**k for k in range(30)]
            better = min(trials, key=self.value)
            if self.value(better) >= self.value(theta) * (1 - 1e-13):
                return theta
            theta = better
        raise SolveError("Newton's method did not settle. Standardise the features, or lower C.")
