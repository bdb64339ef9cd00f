"""The four models in plain NumPy and CVXPY, and seeded grids full of ties to try them on."""

import cvxpy as cp
import numpy as np
from common import features

from cvxsvm import SVR, NuSVM, OneClass, SquaredHingeSVM
from cvxsvm.kernels import Polynomial

MODELS = (SquaredHingeSVM, NuSVM, SVR, OneClass)


def weights(model):
    return np.ones(len(model.X)) if model.sample_weight is None else model.sample_weight


def objective(model, w, b, rho, Phi=None):
    """The table of the models. Its arguments may be numbers or CVXPY variables."""
    s, f = weights(model), (features(model) if Phi is None else Phi) @ w + b
    match model:
        case SquaredHingeSVM():
            rest = model.C * s @ cp.square(cp.pos(1 - cp.multiply(model.y, f)))
        case NuSVM():
            rest = s @ cp.pos(rho - cp.multiply(model.y, f)) / s.sum() - model.nu * rho
        case SVR():
            rest = model.C * s @ cp.pos(cp.abs(model.y - f) - model.epsilon)
        case OneClass():  # b is −ρ
            rest = s @ cp.pos(-f) / (model.nu * s.sum()) + b
    return cp.sum_squares(w) / 2 + rest


def by_cvxpy(model):
    """The optimal value, on features from an eigendecomposition if there is a kernel."""
    Phi = features(model)
    if model.kernel is not None:
        values, vectors = np.linalg.eigh(model.kernel(Phi, Phi))
        kept = values > 1e-13 * values.max()
        Phi = vectors[:, kept] * np.sqrt(values[kept])
    has_b = model.bias or isinstance(model, OneClass)
    w, b, rho = cp.Variable(Phi.shape[1]), cp.Variable() if has_b else 0, cp.Variable()
    problem = cp.Problem(cp.Minimize(objective(model, w, b, rho, Phi)))
    problem.solve("CLARABEL", tol_gap_abs=1e-12, tol_gap_rel=1e-10, tol_feas=1e-10)
    return problem.objective.value


def grid(kind, seed):
    """Up to 20 points with coordinates from −2 to 2, so that rows repeat and hulls touch."""
    random = np.random.default_rng(seed)
    n, d = random.integers(2, 21), random.integers(1, 4)
    X, y, s = random.integers(-2, 3, (n, d)), random.choice([-1, 1], n), random.integers(0, 4, n)
    y[:2], s[:2] = (-1, 1), (1, 2)
    options = {
        "sample_weight": s,
        "A": random.integers(-1, 2, (random.integers(1, 4), d)),
        "kernel": Polynomial(2),
    }
    options = {name: value for name, value in options.items() if random.random() < 0.3}
    C, nu = 10.0 ** random.integers(-2, 3), random.choice([0.1, 0.2, 0.25, 0.4, 0.5, 0.8, 1])
    if kind is SquaredHingeSVM:
        return kind(X, y, C=C, bias=bool(seed % 3), **options)
    if kind is SVR:
        targets, epsilon = random.integers(-3, 4, n), random.choice([0, 0.1, 0.5, 1, 3])
        return kind(X, targets, C=C, epsilon=epsilon, **options)
    if kind is OneClass:
        return kind(X, nu=nu, **options)
    sizes = np.bincount(y > 0, options.get("sample_weight"))
    return kind(X, y, nu=nu if nu * sizes.sum() <= 2 * sizes.min() else 0.01, **options)
