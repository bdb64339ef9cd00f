"""Novelty detection from one class. Its forms are proved equal in proofs/models.md."""

import cvxpy as cp
import numpy as np


def one_class_primal(
    X: np.ndarray, nu: float, sample_weight: np.ndarray | None = None
) -> cp.Problem:
    """The plane farthest from the origin with most samples beyond it::

        minimise    ½‖w‖² − ρ + (1/νn) Σᵢ max(0, ρ − wᵀxᵢ)

    Its distance from the origin is ρ/‖w‖.
    """
    s = np.ones(len(X)) if sample_weight is None else sample_weight
    w, rho = cp.Variable(X.shape[1], name="w"), cp.Variable(name="rho")
    hinge = cp.pos(rho - X @ w)
    return cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 - rho + s @ hinge / (nu * s.sum())))


def one_class_dual(X: np.ndarray, nu: float, sample_weight: np.ndarray | None = None) -> cp.Problem:
    """The Lagrangian dual, which finds the point of the reduced hull nearest the origin::

        maximise    −½ αᵀKα
        subject to  0 ≤ αᵢ ≤ 1/νn,  Σᵢ αᵢ = 1

    It always applies (theorem 17), with K = XXᵀ and w = Σ αᵢxᵢ.
    """
    s = np.ones(len(X)) if sample_weight is None else sample_weight
    alpha = cp.Variable(len(X), name="alpha")
    constraints = [alpha >= 0, alpha <= s / (nu * s.sum()), cp.sum(alpha) == 1]
    return cp.Problem(cp.Maximize(-cp.sum_squares(X.T @ alpha) / 2), constraints)


def smallest_ball(X: np.ndarray, nu: float, sample_weight: np.ndarray | None = None) -> cp.Problem:
    """The smallest ball that holds most of the samples::

        minimise    R² + (1/νn) Σᵢ max(0, ‖xᵢ − c‖² − R²)
        where       c = Σᵢ βᵢxᵢ

    It is the one-class SVM when ‖xᵢ‖² = k(xᵢ, xᵢ) is the same κ for every sample, as under RBF
    (theorem 18). Then w = c and 2ρ = κ + ‖c‖² − R².
    """
    n, d = X.shape
    s = np.ones(n) if sample_weight is None else sample_weight
    beta, c, R2 = cp.Variable(n, name="beta"), cp.Variable(d, name="c"), cp.Variable(name="R2")
    squared_distances = np.sum(X**2, axis=1) - 2 * X @ c + cp.sum_squares(c)
    outside = cp.pos(squared_distances - R2)
    return cp.Problem(cp.Minimize(R2 + s @ outside / (nu * s.sum())), [c == X.T @ beta])


def one_class_representer(
    X: np.ndarray, nu: float, sample_weight: np.ndarray | None = None
) -> cp.Problem:
    """The primal, searched over w = Σ βᵢxᵢ alone, so that it takes any kernel::

        minimise    ½ βᵀKβ − ρ + (1/νn) Σᵢ max(0, ρ − (Kβ)ᵢ)

    It always applies (theorem 14). With K = XXᵀ and v = Xᵀβ, βᵀKβ is ‖v‖² and Kβ is Xv.
    """
    n, d = X.shape
    s = np.ones(n) if sample_weight is None else sample_weight
    beta, v, rho = cp.Variable(n, name="beta"), cp.Variable(d, name="v"), cp.Variable(name="rho")
    objective = cp.sum_squares(v) / 2 - rho + s @ cp.pos(rho - X @ v) / (nu * s.sum())
    return cp.Problem(cp.Minimize(objective), [v == X.T @ beta])
