"""Exactly equivalent SVMs in units that solvers find easier, each with its map back.

The features become φ′ = t(φ − φ(centre)) and C′ = C/t². Then w = tw′, and the value is t² times
the new one. The reference chooses the units here, and nothing else.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import cvxpy as cp
import numpy as np

from cvxsvm.model import kept_rows, samples, weights
from cvxsvm.reference.optimum import reference
from cvxsvm.solving.statement import Recipe, Statement
from cvxsvm.solving.units import Unit
from cvxsvm.svm import SVM

# Past the largest α, a higher C changes nothing (theorem 11). This many times it leaves room.
_ROOM_IN_C = 4
# An offset of this many times the data's range costs a solver digits by itself.
_FAR_OFF_CENTRE = 100


@dataclass(frozen=True, eq=False)
class Rescaling:
    """``svm`` is equivalent to ``original``. If there is a Z, its inputs are tZᵀ(x − centre)."""

    original: SVM
    svm: SVM
    t: float
    centre: np.ndarray
    Z: np.ndarray | None = None

    def carry_back(self, twin: Statement, form: Statement, recipe: Recipe) -> None:
        """Set the form's variables from those of its solved twin."""
        units = {name: recipe.units[name] for name in form.variables}
        for name, variable in form.variables.items():
            if units[name].then != "defined":
                value = twin.variables[name].value * self.t ** units[name].power
                variable.save_value(np.asarray(self._in_role(form, variable, value)))
        for name, variable in form.variables.items():
            if units[name].then == "shift":  # it is b itself, or b times some other variable
                value = variable.value
                variable.save_value(np.ones(()))
                variable.save_value(np.asarray(value - self._shift(form) / form.answer["b"].value))
        for constraint in form.problem.constraints:
            for name, variable in form.variables.items():
                if units[name].then == "defined" and constraint.args[0] is variable:
                    variable.save_value(constraint.args[1].value)

    def multiplier(self, value: Any, unit: Unit, form: Statement) -> Any:
        """A multiplier of the twin as the form's, once the variables have been carried back."""
        value = value * self.t**unit.power
        if unit.then == "from cost":
            return value + (self.original.C - self.svm.C * self.t**2) * weights(self.original)
        return value - self._shift(form) if unit.then == "shift" else value

    def _in_role(self, form: Statement, variable: cp.Variable, value: np.ndarray) -> np.ndarray:
        if variable is form.answer.get("z") and self.Z is not None:
            return self.Z @ value
        if variable is form.answer.get("beta") and self.centre.any():
            rows = kept_rows(self.original)  # Σ β(φ − its mean) = Σ (β − its mean)φ
            value[rows] -= value[rows].mean()
        return value

    def _shift(self, form: Statement) -> float:
        """wᵀφ(centre), by which centring moved the bias."""
        svm, answer = self.original, {role: part.value for role, part in form.answer.items()}
        features, rows = samples(svm).map.apply, kept_rows(svm)
        if not self.centre.any():
            return 0.0
        if "z" in answer:
            return float(self.centre @ answer["z"])
        if "w" not in answer:
            beta = answer["beta"] if "beta" in answer else svm.y * answer["alpha"]
            answer["w"] = features((beta[rows] @ (svm.X[rows] - self.centre))[None])[0]
        return float(features(self.centre[None])[0] @ answer["w"])


def natural_scales(svm: SVM) -> list[float]:
    """The values of t at which ‖w‖, and then the largest α, is near 1."""
    best = reference(svm).best
    squares = [best.squared_norm, np.abs(best.beta).max()]
    powers = [round(math.log2(square or best.value) / 2) for square in squares]
    return [2.0**power for power in dict.fromkeys(powers)]  # of two, so that nothing is rounded


def rescalings(svm: SVM, *, in_z: bool) -> Iterator[Rescaling]:
    """Equivalent problems, from the nearest to the original to the farthest."""
    rows, scales = kept_rows(svm), natural_scales(svm)
    largest = np.max(np.abs(reference(svm).best.beta) / weights(svm)[rows])
    C = min(svm.C, _ROOM_IN_C * largest) if math.isfinite(svm.C) else svm.C
    if svm.kernel is not None:
        for t in scales:
            K = samples(svm).gram * t**2
            scaled = svm.replace(X=K, A=None, kernel="precomputed", C=C / t**2)
            yield Rescaling(svm, scaled, t, np.zeros(1))
        return
    centre = svm.X[rows].mean(axis=0) if svm.bias else np.zeros(svm.X.shape[1])
    X = svm.X - centre
    if np.abs(centre).max() > _FAR_OFF_CENTRE * np.abs(X[rows]).max():
        yield Rescaling(svm, svm.replace(X=X), 1.0, centre)  # with its own C, so a slip in C shows
    for t in scales:
        yield Rescaling(svm, svm.replace(X=t * X, C=C / t**2), t, centre)
    if in_z and svm.A is not None and (A := samples(svm).map.svd).rank:
        # Move the singular values of A into the inputs. A keeps its shape and its rank.
        Z, t = np.hstack([A.V * A.S, A.V_perp * A.S[0]]), scales[0]
        isometry = np.pad(A.U, [(0, 0), (0, len(Z) - A.rank)])
        yield Rescaling(svm, svm.replace(X=t * X @ Z, A=isometry, C=C / t**2), t, centre, Z)
