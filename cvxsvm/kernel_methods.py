"""The kernel trick beyond the SVM: ridge and logistic regression, PCA and Parzen densities.

Each regression is solved in w or in β. By theorem 14 the two forms agree.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import cvxpy as cp
import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit, logsumexp

from cvxsvm import kernels
from cvxsvm._base import limits
from cvxsvm._base.errors import InputError, NotApplicableError, warn_inaccurate
from cvxsvm._base.validation import (
    Names,
    as_count,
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
from cvxsvm.kernels.rank import gram_factor, negligible
from cvxsvm.models.solution import predictions
from cvxsvm.qp.bounds import CERTIFIED

__all__ = ["Components", "Density", "Fit", "density", "logistic", "pca", "ridge"]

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
        return predictions(self.decision_function(X), self._classes, 0)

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


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Components:
    """Unit directions vⱼ = Σᵢ βᵢⱼ φ(xᵢ) of greatest variance, found by ``pca``.

    Attributes:
        variances: The variance of the training features along each direction, dividing by n.
        coefficients: β, with a row for each sample and a column for each direction.
    """

    variances: np.ndarray
    coefficients: np.ndarray
    _kernel: Callable[..., Any]
    _X: np.ndarray
    _mean: np.ndarray
    _names: Names = None

    def transform(self, X: Any) -> np.ndarray:
        """vⱼᵀ(φ(x) − the mean of φ), for each row and direction."""
        X = as_matrix(X, "X", columns=self._X.shape[1], names=self._names)
        K = evaluate(self._kernel, X, self._X)
        return (K - self._mean) @ self.coefficients

    def __repr__(self) -> str:
        return f"Components(variances={self.variances})"


def pca(X: Any, *, kernel: Callable[..., Any] = _LINEAR, components: int = 2) -> Components:
    """Principal components of φ(x), from the centred Gram matrix: HKH u = λu and β = u/√λ.

    Here H = I − 11ᵀ/n. Each direction is signed so that its largest coefficient is positive.
    """
    names, X, count = column_names(X), as_matrix(X, "X"), as_count(components, "components")
    K, n = gram_matrix(kernel, X), len(X)
    mean = K.mean(axis=0)
    centred = K - mean - mean[:, None] + mean.mean()
    values, vectors = np.linalg.eigh(centred)
    values, vectors = values[-count:], vectors[:, -count:]
    rank = np.count_nonzero(values > negligible(np.linalg.norm(K), n))
    if rank < count:
        raise InputError(
            f"components={count}, but the features vary in only {rank} directions beyond "
            "rounding. Ask for fewer, or centre the data."
        )
    beta = (vectors / np.sqrt(values))[:, ::-1]
    beta = (beta - beta.mean(axis=0)) * np.sign(beta[np.abs(beta).argmax(axis=0), range(count)])
    return Components(
        variances=frozen(values[::-1] / n),
        coefficients=frozen(beta),
        _kernel=kernel,
        _X=X,
        _mean=mean,
        _names=names,
    )


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Density:
    """The estimate p(x) = φ(x)ᵀμ / (2πh²)^(d/2), where μ = (1/n) Σ φ(xᵢ), made by ``density``.

    Attributes:
        bandwidth: h.
    """

    bandwidth: float
    _X: np.ndarray
    _names: Names = None

    def pdf(self, X: Any) -> np.ndarray:
        """p(x) for each row."""
        d, h = self._X.shape[1], self.bandwidth
        X = as_matrix(X, "X", columns=d, names=self._names)
        limits.DENSE.check(len(X) * len(self._X), "The kernel matrix")
        # φ(x)ᵀμ is the mean of k(x, xᵢ). It is taken in logarithms, as either factor can overflow.
        log_kernel = -cdist(X, self._X, "sqeuclidean") / (2 * h**2)
        log_inner = logsumexp(log_kernel, axis=1) - math.log(len(self._X))
        return np.exp(log_inner - d / 2 * math.log(2 * math.pi * h**2))

    def __repr__(self) -> str:
        return f"Density(bandwidth={self.bandwidth:g})"


def density(X: Any, *, bandwidth: float = 1.0) -> Density:
    """The mean of a Gaussian of width h = ``bandwidth`` around each row.

    With the RBF kernel of γ = 1/2h², that is an inner product with the mean feature vector.
    """
    return Density(
        bandwidth=as_positive(bandwidth, "bandwidth"), _X=as_matrix(X, "X"), _names=column_names(X)
    )
