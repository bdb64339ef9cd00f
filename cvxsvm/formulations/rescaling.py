"""Exactly equivalent SVMs in units that solvers find easier, each with its map back.

The features become φ′ = t(φ − φ(centre)) and C′ = C/t². Then w = tw′, and the value is t² times
the new one. The reference chooses the units here, and nothing else.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvxsvm.formulations.terms import gram_root
from cvxsvm.reference.optimum import reference
from cvxsvm.svm import SVM

# The power of t in each variable's map back. A new variable must be listed here.
_POWERS = {"w": 1, "z": 1, "a": 1, "v": 1, "alpha": 2, "beta": 2, "gamma": -1}
_POWERS |= {"b": 0, "xi": 0, "theta": 0, "mu": 0}


@dataclass(frozen=True, eq=False)
class Rescaling:
    """``svm`` is equivalent to ``original``. If there is a Z, its inputs are tZᵀ(x − centre)."""

    original: SVM
    svm: SVM
    t: float
    centre: np.ndarray
    Z: np.ndarray | None = None

    def variables(self, values: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """The original formulation's variables, from those of the rescaled one."""
        back = {name: value * self.t ** _POWERS[name] for name, value in values.items()}
        if self.Z is not None:
            back["z"] = self.Z @ back["z"]
        if "beta" in back:
            rows = self.original._rows
            if self.centre.any():  # Σ β(φ − its mean) = Σ (β − its mean)φ
                back["beta"][rows] -= back["beta"][rows].mean()
            back["v"] = gram_root(self.original).T @ back["beta"]
        if "b" in back:
            back["b"] = back["b"] / (self.t if "gamma" in back else 1) - self._shift(back)
        return back

    def multipliers(self, name: str, duals: list[Any], back: dict[str, np.ndarray]) -> list[Any]:
        """The multipliers that mean α or b, mapped back. Those of other forms are dropped."""
        if name == "hard_margin":
            return [duals[0] * self.t**2]
        if name == "soft_margin":
            alpha = duals[0] * self.t**2
            return [alpha, self.original.C * self.original._weights - alpha]
        if name == "dual":
            return [*duals[:-1], duals[-1] - self._shift(back)]
        return []

    def _shift(self, back: dict[str, np.ndarray]) -> float:
        """wᵀφ(centre), by which centring moved the bias."""
        svm = self.original
        if not self.centre.any():
            return 0.0
        if "z" in back:
            return float(self.centre @ back["z"])
        w = back.get("w", back.get("theta"))
        if w is None:
            beta = back["beta"] if "beta" in back else svm.y * back["alpha"]
            w = svm._map.apply((beta[svm._rows] @ (svm.X[svm._rows] - self.centre))[None])[0]
        return float(svm._map.apply(self.centre[None])[0] @ w)


def rescalings(svm: SVM, *, in_z: bool) -> Iterator[Rescaling]:
    """Equivalent problems in which ‖w‖, or else the largest α, is near 1."""
    solved = reference(svm)
    best, instance = solved.best, solved.frame.instance
    # Past the largest α, a higher C changes nothing (theorem 11).
    C = min(svm.C, 4 * np.max(best.alpha / instance.weights)) if math.isfinite(svm.C) else svm.C
    units = [instance.space.squared_norm(best.point) or best.value, best.alpha.max()]
    scales = dict.fromkeys(2.0 ** round(math.log2(unit) / 2) for unit in units)  # so no rounding
    if svm.kernel is not None:
        for t in scales:
            scaled = svm.replace(X=svm._gram * t**2, A=None, kernel="precomputed", C=C / t**2)
            yield Rescaling(svm, scaled, t, np.zeros(1))
        return
    centre = svm.X[svm._rows].mean(axis=0) if svm.bias else np.zeros(svm.X.shape[1])
    X = svm.X - centre
    for t in scales:
        yield Rescaling(svm, svm.replace(X=t * X, C=C / t**2), t, centre)
    if in_z and svm.A is not None and svm._map.svd.rank:
        # Move the singular values of A into the inputs. A keeps its shape and its rank.
        A, t = svm._map.svd, next(iter(scales))
        Z = np.hstack([A.V * A.S, A.V_perp * A.S[0]])
        isometry = np.pad(A.U, [(0, 0), (0, len(Z) - A.rank)])
        yield Rescaling(svm, svm.replace(X=t * X @ Z, A=isometry, C=C / t**2), t, centre, Z)
