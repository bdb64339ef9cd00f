"""The KKT conditions of theorem 9 row by row, in floats or in fractions."""

from typing import Any

import numpy as np


def costs(s: np.ndarray, C: Any) -> np.ndarray:
    """C·s, the upper bound on each α."""
    cost = s.copy()
    cost[s > 0] *= C  # a row of weight zero costs nothing, even when C = ∞
    return cost


def kkt_table(
    y: np.ndarray, alpha: np.ndarray, yf: np.ndarray, cost: np.ndarray
) -> dict[str, np.ndarray]:
    """Those three, the slack ξ = max(0, 1 − yf), its multiplier μ = C·s − α, and each kind."""
    return {
        "y": y,
        "α": alpha,
        "yf": yf,
        "ξ": np.where(yf < 1, 1 - yf, 0 * alpha),
        "μ": cost - alpha,
        "kind": np.where(alpha > 0, np.where(alpha < cost, "free", "bound"), "none"),
    }
