"""Model-written solvers in the manner of coursework. Each takes a slip to plant, by name."""

import math

import cvxpy as cp
import numpy as np
from sklearn.svm import SVC


def linear(X, Z):
    return X @ Z.T


def rbf(gamma):
    return lambda X, Z: np.exp(-gamma * ((X[:, None] - Z[None]) ** 2).sum(axis=2))


def price(C, n, slip):
    return {"mean": C / n, "half": C / 2, "inverse": 1 / C, "ignored": 1, "times n": C * n}.get(
        slip, C
    )


def labels(y, slip):
    return {"flipped": -y, "zero one": (y + 1) / 2}.get(slip, y)


def primal(X, y, C, slip=None, solver="CLARABEL", bias=True):
    w, b = cp.Variable(X.shape[1]), cp.Variable()
    scores = X @ w + (0 if slip == "no bias" or not bias else -b if slip == "minus b" else b)
    margins = cp.multiply(labels(y, slip), scores)
    value = cp.sum_squares(w) / 2 + (cp.square(b) / 2 if slip == "penalised" else 0)
    constraints = [b == 0] if slip == "no bias" or not bias else []
    if math.isinf(C):
        constraints.append(margins >= 1)
    else:
        hinge = cp.pos(1 - margins)
        value += price(C, len(y), slip) * cp.sum(hinge**2 if slip == "squared" else hinge)
    cp.Problem(cp.Minimize(value), constraints).solve(solver=solver)
    return w.value, b.value


def dual(X, y, C, slip=None, kernel=linear, bias=True):
    from cvxopt import matrix, solvers

    n, K, y, C = len(y), kernel(X, X), labels(y, slip), price(C, len(y), slip)
    P = np.outer(y, y) * K * (2 if slip == "half in dual" else 1)
    sides = [(-np.eye(n), np.zeros(n)), (np.eye(n), np.full(n, C))]
    if slip == "no upper bound" or math.isinf(C):
        sides.pop()
    G, h = (matrix(np.concatenate(part)) for part in zip(*sides, strict=True))
    equality = [matrix(y[None]), matrix(0.0)] if bias and slip != "no equality" else []
    options = {"show_progress": False}
    alpha = np.ravel(
        solvers.qp(matrix(P), matrix(-np.ones(n)), G, h, *equality, options=options)["x"]
    )
    used = (alpha > 1e-5) & ((alpha < C - 1e-5) | (slip == "b from all"))
    used = used if used.any() else alpha > 1e-5
    b = np.mean((y - K @ (alpha * y))[used]) if bias else 0.0
    answer = {"alpha": alpha, "b": {"minus b": -b, "b is 0": 0.0}.get(slip, b)}
    if kernel is linear:
        answer["w"] = (alpha if slip == "w without y" else alpha * y) @ X
    return answer


def smo(X, y, C, slip=None, kernel=linear, quiet_sweeps=10, sweeps=1000, seed=0):
    """The simplified SMO of many courses: a random partner, and a stop after quiet sweeps."""
    random, n, K = np.random.default_rng(seed), len(y), kernel(X, X)
    alpha, b, quiet, C = np.zeros(n), 0.0, 0, price(C, n, slip)
    for _ in range(sweeps):
        quiet += 1
        for i in range(n):
            Ei = K[i] @ (alpha * y) + b - y[i]
            if not ((y[i] * Ei < -1e-3 and alpha[i] < C) or (y[i] * Ei > 1e-3 and alpha[i] > 0)):
                continue
            j = (i + random.integers(1, n)) % n
            Ej = K[j] @ (alpha * y) + b - y[j]
            if y[i] != y[j]:
                low, high = max(0, alpha[j] - alpha[i]), min(C, C + alpha[j] - alpha[i])
            else:
                low, high = max(0, alpha[i] + alpha[j] - C), min(C, alpha[i] + alpha[j])
            eta = 2 * K[i, j] - K[i, i] - K[j, j]
            if low == high or eta >= 0:
                continue
            target = alpha[j] - y[j] * (Ei - Ej) / eta
            dj = (target if slip == "no clipping" else min(max(target, low), high)) - alpha[j]
            if abs(dj) < 1e-5:
                continue
            di = -dj * (1 if slip == "step without y" else y[i] * y[j])
            alpha[i], alpha[j], quiet = alpha[i] + di, alpha[j] + dj, 0
            b1 = b - Ei - y[i] * di * K[i, i] - y[j] * dj * K[i, j]
            b2 = b - Ej - y[i] * di * K[i, j] - y[j] * dj * K[j, j]
            b = b1 if 0 < alpha[i] < C else b2 if 0 < alpha[j] < C else (b1 + b2) / 2
        if quiet >= quiet_sweeps:
            break
    return {"alpha": alpha, "b": {"minus b": -b, "b is 0": 0.0}.get(slip, b)}


def subgradient(X, y, C, slip=None, rate=lambda t: 1 / (t + 10), steps=2000, bias=True):
    w, b, C, y = np.zeros(X.shape[1]), 0.0, price(C, len(y), slip), labels(y, slip)
    for t in range(steps):
        pull = C * y * (y * (X @ w + b) < 1)
        w = w - rate(t) * (w - pull @ X)
        if bias and slip != "no bias":
            b -= rate(t) * (b * (slip == "penalised") - pull.sum())
    return w, -b if slip == "minus b" else b


def stochastic(X, y, C, slip=None, epochs=500, seed=0):
    """One row a step. Shrinking w in full at every row is the mean loss in disguise."""
    random, n = np.random.default_rng(seed), len(y)
    w, b = np.zeros(X.shape[1]), 0.0
    for epoch in range(epochs):
        rate = 1 / (epoch + 10)
        for i in random.permutation(n):
            pull = C * y[i] * (y[i] * (X[i] @ w + b) < 1)
            w = w - rate * (w / (1 if slip == "mean" else n) - pull * X[i])
            b += rate * pull
    return w, b


def library(X, y, C, slip=None, **settings):
    return SVC(C=price(C, len(y), slip), **{"kernel": "linear"} | settings).fit(X, labels(y, slip))
