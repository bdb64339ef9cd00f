"""More model-written solvers, by other methods, each with its task and what is true of it."""

import math
from functools import partial

import cvxpy as cp
import numpy as np
from scipy import optimize, sparse
from sklearn.linear_model import SGDClassifier
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel
from sklearn.svm import SVC, LinearSVC

from cvxsvm import kernels

GAMMA = 2.0


def gram(X, gamma):
    return linear_kernel(X) if gamma is None else rbf_kernel(X, gamma=gamma)


def slack_qp(X, y, C, *, b_in_P=False, P_doubled=False, q_over_n=False, sign_of_G=-1):
    from cvxopt import matrix, solvers

    n, d = X.shape
    P = np.diag([1.0] * d + [float(b_in_P)] + [0.0] * n) * (2 if P_doubled else 1)
    q = np.r_[np.zeros(d + 1), np.full(n, C / n if q_over_n else C)]
    margins = np.hstack([sign_of_G * y[:, None] * np.c_[X, np.ones(n)], -np.eye(n)])
    G = np.vstack([margins, np.hstack([np.zeros((n, d + 1)), -np.eye(n)])])
    h = np.r_[-np.ones(n), np.zeros(n)]
    x = solvers.qp(*map(matrix, (P, q, G, h)), options={"show_progress": False})["x"]
    return x[:d], x[d]


def slsqp_dual(X, y, C, *, gamma=None, top=None, equality=True, b_from="free", half=0.5):
    K, top = gram(X, gamma), C if top is None else top
    Q = K * np.outer(y, y)
    alpha = optimize.minimize(
        lambda a: half * a @ Q @ a - a.sum(),
        np.zeros(len(y)),
        method="SLSQP",
        bounds=[(0, top)] * len(y),
        constraints=[{"type": "eq", "fun": lambda a: a @ y}] * equality,
    ).x
    residuals, support = y - K @ (alpha * y), alpha > 1e-4
    free = support & (alpha < top - 1e-4)
    b = {
        "free": np.median(residuals[free if free.any() else support]),
        "first": residuals[support][0],
        "largest": residuals[alpha.argmax()],
        "every row": residuals.mean(),
        "sum": residuals[free].sum(),
    }[b_from]
    return ((alpha * y) @ X, b) if gamma is None else {"alpha": alpha, "b": b}


def cvxpy_dual(X, y, C, *, lower_bound=True, w_with_y=True):
    a = cp.Variable(len(y))
    value = cp.sum(a) - cp.sum_squares(X.T @ cp.multiply(a, y)) / 2
    balance = y @ a == 0
    cp.Problem(cp.Maximize(value), [balance, a <= C, a >= (0 if lower_bound else -C)]).solve()
    w = X.T @ (a.value * (y if w_with_y else 1))
    return {"w": w, "b": balance.dual_value, "alpha": a.value}


def osqp_dual(X, y, C, *, gamma=None, box_times_n=False):
    import osqp

    n, model = len(y), osqp.OSQP()
    P, A = np.triu(gram(X, gamma) * np.outer(y, y)), np.vstack([y, np.eye(n)])
    upper = np.r_[0, np.full(n, C * n if box_times_n else C)]
    P, A = sparse.csc_matrix(P), sparse.csc_matrix(A)
    model.setup(P, -np.ones(n), A, np.zeros(n + 1), upper, verbose=False)
    found = model.solve(raise_error=False)
    return {"alpha": found.x, "b": found.y[0]}


def worst_pair_smo(X, y, C, *, gamma=None, steps=10_000, rho_for_b=False, clip_one=False):
    K, alpha = gram(X, gamma), np.zeros(len(y))
    for _ in range(steps):
        wish = y - K @ (alpha * y)
        rise, fall = np.where(y > 0, C - alpha, alpha), np.where(y > 0, alpha, C - alpha)
        i = np.where(rise > 1e-12, wish, -np.inf).argmax()
        j = np.where(fall > 1e-12, wish, np.inf).argmin()
        if wish[i] - wish[j] < 1e-3:
            break
        step = min((wish[i] - wish[j]) / (K[i, i] + K[j, j] - 2 * K[i, j]), fall[j])
        step = step if clip_one else min(step, rise[i])
        alpha[i] = np.clip(alpha[i] + y[i] * step, 0, C)
        alpha[j] -= y[j] * step
    b = (wish[i] + wish[j]) / 2
    answer = {"alpha": alpha, "b": -b if rho_for_b else b}
    return answer if gamma else answer | {"w": (alpha * y) @ X}


def clipped_ascent(X, y, C, *, gamma=None, constant=0.0):
    """Gradient ascent on the dual, which knows nothing of Σyα = 0."""
    K = gram(X, gamma) + constant
    Q, alpha = K * np.outer(y, y), np.zeros(len(y))
    rate = 1 / np.linalg.norm(Q, 2)
    for _ in range(1500):
        alpha = np.clip(alpha + rate * (1 - Q @ alpha), 0, C)
    b = constant * alpha @ y
    return {"alpha": alpha, "b": b} if gamma else ((alpha * y) @ X, b)


def projected_ascent(X, y, C, *, steps=1500):
    """Gradient ascent on the dual. Its first steps look like a squared hinge."""
    K, alpha = gram(X, None), np.zeros(len(y))
    for _ in range(steps):
        moved = alpha + (1 - y * (K @ (alpha * y))) / np.linalg.norm(K, 2)
        kinks = np.sort(np.r_[moved * y, (moved - C) * y])
        shift = np.interp(0, -np.clip(moved - kinks[:, None] * y, 0, C) @ y, kinks)
        alpha = np.clip(moved - shift * y, 0, C)
    w, free = (alpha * y) @ X, (alpha > 1e-3) & (alpha < C - 1e-3)
    return w, np.mean((y - X @ w)[free if free.any() else alpha > 0])


def momentum(X, y, C, *, steps=1500, mean=False, decay=1.0, squared=False, to_01=False):
    Z = ((y > 0) if to_01 else y)[:, None] * np.c_[X, np.ones(len(y))]
    theta, velocity = np.zeros(Z.shape[1]), 0
    for t in range(steps):
        slack = np.maximum(1 - Z @ theta, 0)
        pull = (2 * slack if squared else slack > 0) @ Z / (len(y) if mean else 1)
        velocity = 0.9 * velocity + decay * np.r_[theta[:-1], 0] - C * pull
        theta = theta - 0.01 * (1 - t / steps) * velocity
    return theta[:-1], theta[-1]


def pegasos(X, y, C, *, steps=8000, lam=None, augmented=False):
    random, n = np.random.default_rng(5), len(y)
    lam = 1 / (n * C) if lam is None else lam(C)
    w, b, kept = np.zeros(X.shape[1]), 0.0, []
    for t, i in enumerate(random.integers(n, size=steps), start=20):
        rate, hit = 1 / (lam * t), y[i] * (X[i] @ w + b) < 1
        w = (1 - 1 / t) * w + rate * hit * y[i] * X[i]
        b = (1 - augmented / t) * b + rate * hit * y[i]
        kept.append([*w, b])
    *w, b = np.mean(kept[steps // 2 :], axis=0)
    return w, b


def from_a_blog(X, y, C):
    """One row a step, scoring w·x − b, with the whole regulariser at every row."""
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(1000):
        for x, label in zip(X, y, strict=True):
            hit = label * (x @ w - b) < 1
            w, b = w - 0.005 * (w / C - hit * label * x), b - 0.005 * hit * label
    return w, b


def hard_slsqp(X, y, C, *, penalised=False):
    Z = y[:, None] * np.c_[X, np.ones(len(y))]
    size = Z.shape[1] - (not penalised)
    margins = {"type": "ineq", "fun": lambda v: Z @ v - 1}
    v = optimize.minimize(
        lambda v: v[:size] @ v[:size], np.zeros(Z.shape[1]), constraints=margins
    ).x
    return v[:-1], v[-1]


def model(kind, **settings):
    return lambda X, y, C: kind(**{"C": C} | settings).fit(X, y)


def sgd_classifier(X, y, C):
    settings = {"max_iter": 5000, "tol": None, "random_state": 0}
    return SGDClassifier(alpha=1 / (C * len(y)), **settings).fit(X, y)


RBF, HARD, NO_BIAS = {"kernel": kernels.RBF(GAMMA)}, {"hard": True}, {"bias": False}

# The solver, and its task.
RIGHT = {
    "primal, cvxopt": (slack_qp, {}),
    "dual, SLSQP": (slsqp_dual, {}),
    "dual, CVXPY": (cvxpy_dual, {}),
    "dual, OSQP": (osqp_dual, {}),
    "dual, projected ascent": (projected_ascent, {}),
    "SMO": (worst_pair_smo, {}),
    "subgradient, momentum": (momentum, {}),
    "subgradient, Pegasos": (pegasos, {}),
    "SGDClassifier": (sgd_classifier, {}),
    "RBF dual, SLSQP": (partial(slsqp_dual, gamma=GAMMA), RBF),
    "RBF dual, OSQP": (partial(osqp_dual, gamma=GAMMA), RBF),
    "RBF SMO": (partial(worst_pair_smo, gamma=GAMMA), RBF),
    "RBF SVC": (model(SVC, gamma=GAMMA), RBF),
    "RBF ascent, no bias": (partial(clipped_ascent, gamma=GAMMA), RBF | NO_BIAS),
    "ascent, no bias": (clipped_ascent, NO_BIAS),
    "hard primal": (hard_slsqp, HARD),
    "hard SMO": (worst_pair_smo, HARD),
    "hard SVC": (model(SVC, kernel="linear", C=1e6), HARD),
}

# The solver, its task, and every cause that is true of it.
WRONG = {
    "b in P": (partial(slack_qp, b_in_P=True), {}, "penalized_bias"),
    "P doubled": (partial(slack_qp, P_doubled=True), {}, "missing_half"),
    "q over n": (partial(slack_qp, q_over_n=True), {}, "mean_loss"),
    "sign of G": (partial(slack_qp, sign_of_G=1), {}, "flipped_labels"),
    "box of 1": (partial(slsqp_dual, top=1.0), {}, "wrong_C"),
    "no box": (partial(slsqp_dual, top=math.inf), {}, "wrong_C outside_box"),
    "no equality": (partial(slsqp_dual, equality=False), {}, "no_bias unbalanced"),
    "b from the first": (partial(slsqp_dual, b_from="first"), {}, "wrong_bias"),
    "b from every row": (partial(slsqp_dual, b_from="every row"), {}, "wrong_bias"),
    "b summed": (partial(slsqp_dual, b_from="sum"), {}, "wrong_bias"),
    "half lost in dual": (partial(slsqp_dual, half=1.0), {}, "missing_half"),
    "negative alpha": (partial(cvxpy_dual, lower_bound=False), {}, "outside_box"),
    "w without y": (partial(cvxpy_dual, w_with_y=False), {}, "w_not_from_alpha"),
    "box times n": (partial(osqp_dual, box_times_n=True), {}, "wrong_C outside_box"),
    "SMO returns rho": (partial(worst_pair_smo, rho_for_b=True), {}, "flipped_bias"),
    "SMO clips one": (partial(worst_pair_smo, clip_one=True), {}, "unbalanced"),
    "ascent only clips": (clipped_ascent, {}, "no_bias"),
    "momentum, mean": (partial(momentum, mean=True), {}, "mean_loss"),
    "momentum, 2w": (partial(momentum, decay=2.0), {}, "missing_half"),
    "momentum, squared": (partial(momentum, squared=True), {}, "squared_hinge"),
    "momentum, 0 and 1": (partial(momentum, to_01=True), {}, "zero_one_labels"),
    "Pegasos, 1/C": (partial(pegasos, lam=lambda C: 1 / C), {}, "mean_loss"),
    "Pegasos, constant column": (partial(pegasos, augmented=True), {}, "penalized_bias"),
    "from a blog": (from_a_blog, {}, "mean_loss flipped_bias"),
    "LinearSVC": (model(LinearSVC), {}, "squared_hinge penalized_bias"),
    "RBF, gamma as sigma": (partial(slsqp_dual, gamma=1 / (2 * GAMMA**2)), RBF, "wrong_gamma"),
    "RBF, gamma halved": (partial(worst_pair_smo, gamma=GAMMA / 2), RBF, "wrong_gamma"),
    "RBF, gamma left out": (model(SVC), RBF, "wrong_gamma"),
    "RBF, C left out": (model(SVC, gamma=GAMMA, C=1), RBF, "wrong_C"),
    "RBF, b from largest": (partial(slsqp_dual, gamma=GAMMA, b_from="largest"), RBF, "wrong_bias"),
    "RBF, only clips": (partial(clipped_ascent, gamma=GAMMA), RBF, "no_bias unbalanced"),
    "RBF, K + 1": (partial(clipped_ascent, gamma=GAMMA, constant=1), RBF, "penalized_bias"),
    "RBF, linear kernel": (worst_pair_smo, RBF, ""),
    "hard, b penalised": (partial(hard_slsqp, penalised=True), HARD, "penalized_bias"),
    "hard, C = 1": (model(SVC, kernel="linear", C=1), HARD, "wrong_C"),
}

# Right solvers that take a number of steps, and the numbers to stop them at.
STOPPED = {
    "SMO": (worst_pair_smo, {}, range(1, 16)),
    "RBF SMO": (partial(worst_pair_smo, gamma=GAMMA), RBF, range(1, 16)),
    "hard SMO": (worst_pair_smo, HARD, range(1, 6)),
    "projected ascent": (projected_ascent, {}, [*range(1, 13), 16, 23, 32, 45, 64]),
    "momentum": (momentum, {}, [1, 2, 3, 5, 8, 12, 20, 30, 45, 70, 100, 150, 200, 300]),
    "Pegasos": (pegasos, {}, [2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000]),
}
