"""Ridge and logistic regression, each in w and in β. By theorem 14 the two forms agree."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import cvxpy as cp
import numpy as np
from scipy.special import expit

from cvxsvm import kernels
from cvxsvm._base import limits
from cvxsvm._base.errors import InputError, NotApplicableError
from cvxsvm._base.validation import (
    Names,
    as_labels,
    as_matrix,
    as_positive,
    as_vector,
    column_names,
    frozen,
)
from cvxsvm.equivalence import solvers
from cvxsvm.kernels.algebra import evaluate
from cvxsvm.kernels.mercer import gram_matrix
from cvxsvm.kernels.rank import gram_factor
from cvxsvm.models.solution import warn_inaccurate
from cvxsvm.qp.bounds import CERTIFIED

_LINEAR = kernels.Linear()
_LIMIT = replace(limits.CVXPY, remedy="Use the other form, fewer rows, or scikit-learn.")


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Fit:
    """A function f(x) = wᵀφ(x) = Σ βᵢ k(x, xᵢ), fitted by ``ridge`` or ``logistic``.

    Attributes:
        problem: The solved ``cvxpy.Problem``.
        coefficients: w or β, according to the form.
        objective: The value reached, recomputed from the data.
        gap: A bound on its relative error, from the gradient and strong convexity.
    """

    problem: cp.Problem
    coefficients: np.ndarray
    objective: float
    gap: float
    _design: Callable[[np.ndarray], np.ndarray]
    _n_inputs: int
    _classes: np.ndarray | None = None
    _names: Names = None

    def decision_function(self, X: Any) -> np.ndarray:
        """f(x) for each row. In logistic regression it is the log-odds of the second class."""
        X = as_matrix(X, "X", columns=self._n_inputs, names=self._names)
        return self._design(X) @ self.coefficients

    def predict(self, X: Any) -> np.ndarray:
        """f(x) in ridge regression, and the more likely label in logistic regression."""
        f = self.decision_function(X)
        return f if self._classes is None else self._classes[(f > 0).astype(int)]

    def __repr__(self) -> str:
        return f"Fit(objective={self.objective:.10g}, gap={self.gap:.1e})"


def ridge(
    X: Any,
    y: Any,
    *,
    kernel: Callable[..., Any] = _LINEAR,
    penalty: float = 1.0,
    form: str = "beta",
) -> Fit:
    """Minimise Σᵢ (f(xᵢ) − yᵢ)² + λ‖w‖², with λ = ``penalty``.

    ``form="w"`` solves for w on ``kernel.features(X)``. ``form="beta"`` solves for β on the Gram
    matrix, where f = Kβ and ‖w‖² = βᵀKβ. There is no bias: add a constant to the kernel.
    """
    names, X = column_names(X), as_matrix(X, "X")
    y, penalty = as_vector(y, "y", len(X)), as_positive(penalty, "penalty")
    fit = _fit(X, kernel, form, penalty, lambda f: cp.sum_squares(f - y), lambda f: 2 * (f - y))
    return replace(fit, _names=names)


def logistic(
    X: Any, y: Any, *, kernel: Callable[..., Any] = _LINEAR, C: float = 1.0, form: str = "beta"
) -> Fit:
    """Minimise ½‖w‖² + C Σᵢ log(1 + exp(−yᵢ f(xᵢ))), for any two labels.

    ``form`` and the bias are as in ``ridge``.
    """
    names, X, C = column_names(X), as_matrix(X, "X"), as_positive(C, "C")
    classes, y = as_labels(y, len(X))

    def loss(f: cp.Expression) -> cp.Expression:
        return C * cp.sum(cp.logistic(-cp.multiply(y, f)))

    fit = _fit(X, kernel, form, 0.5, loss, lambda f: -C * y * expit(-y * f))
    return replace(fit, _classes=classes, _names=names)


def _fit(
    X: np.ndarray,
    kernel: Any,
    form: str,
    penalty: float,
    loss: Callable[[Any], cp.Expression],
    slope: Callable[[np.ndarray], np.ndarray],
) -> Fit:
    """Minimise loss(f) + penalty·‖w‖², where ``slope`` is the gradient of the loss."""
    if form not in ("w", "beta") or not callable(kernel):
        raise InputError(f"form must be 'w' or 'beta' and kernel a callable: {form!r}, {kernel!r}.")
    if form == "w":
        if not hasattr(kernel, "features"):
            raise NotApplicableError(f"{kernel!r} has no explicit features. Use form='beta'.")
        design, Phi = kernel.features, kernel.features(X)
        _LIMIT.check(Phi.size, "The problem in w")
        w = cp.Variable(Phi.shape[1], name="w")
        problem = cp.Problem(cp.Minimize(loss(Phi @ w) + penalty * cp.sum_squares(w)))
        found = _solved(problem, w)
        f, squared_norm = Phi @ found, found @ found
        squared_gradient = np.sum((slope(f) @ Phi + 2 * penalty * found) ** 2)
    else:
        _LIMIT.check(len(X) ** 2, "The problem in β")
        K = gram_matrix(kernel, X)
        design, L = lambda Z: evaluate(kernel, Z, X), gram_factor(K)
        beta, v = cp.Variable(len(X), name="beta"), cp.Variable(L.shape[1], name="v")
        objective = loss(L @ v) + penalty * cp.sum_squares(v)  # Kβ = Lv and βᵀKβ = ‖v‖²
        problem = cp.Problem(cp.Minimize(objective), [v == L.T @ beta])
        found = _solved(problem, beta)
        f, squared_norm = K @ found, found @ K @ found
        gradient = slope(f) + 2 * penalty * found
        squared_gradient = abs(gradient @ K @ gradient)
    value = float(loss(f).value + penalty * squared_norm)
    gap = float(squared_gradient / (4 * penalty) / (value or 1))
    if not gap <= CERTIFIED:
        warn_inaccurate(f"The fit may be off by {gap:.1e}, relatively. Standardise the features.")
    return Fit(
        problem=problem,
        coefficients=found,
        objective=value,
        gap=gap,
        _design=design,
        _n_inputs=X.shape[1],
    )


def _solved(problem: cp.Problem, variable: cp.Variable) -> np.ndarray:
    solvers.run(problem, "CLARABEL", solvers.rounds("CLARABEL", {})[0])
    return frozen(variable.value.copy())
