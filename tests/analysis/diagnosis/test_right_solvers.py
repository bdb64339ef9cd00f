"""Right solvers at their defaults are never called wrong."""

import numpy as np
import osqp
import pytest
from scipy import sparse
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from cvxsvm import SVM, audit, diagnose, kernels


def data_set(seed):
    random = np.random.default_rng(seed)
    n, d = random.choice([10, 20, 40, 80, 150]), random.choice([1, 2, 2, 3, 5, 10, 30])
    y = random.permutation(np.where(np.arange(n) < n * random.choice([0.5, 0.35, 0.15]), 1.0, -1))
    apart = random.normal(size=d) * random.choice([0.1, 0.5, 1, 2]) / np.sqrt(d)
    centre = random.normal(size=d) * random.choice([0, 1, 3])
    X = (random.normal(size=(n, d)) + np.outer(y, apart) + centre) * random.choice([0.1, 1, 1, 10])
    return X, y, float(random.choice([0.01, 0.1, 1, 1, 10, 100]))


def by_cvxopt(K, y, C):
    cvxopt, n = pytest.importorskip("cvxopt"), len(y)
    G, h = np.vstack([-np.eye(n), np.eye(n)]), np.repeat([0, C], n)
    arrays = map(cvxopt.matrix, (K * np.outer(y, y), -np.ones(n), G, h, y[None], 0.0))
    found = cvxopt.solvers.qp(*arrays, options={"show_progress": False})
    return {"alpha": found["x"], "b": found["y"][0]}


def by_osqp(K, y, C):
    model, n = osqp.OSQP(), len(y)
    P, A = map(sparse.csc_matrix, (np.triu(K * np.outer(y, y)), np.vstack([y, np.eye(n)])))
    model.setup(P, -np.ones(n), A, np.zeros(n + 1), np.r_[0, np.full(n, C)], verbose=False)
    found = model.solve(raise_error=False)
    return {"alpha": found.x, "b": found.y[0]}


@pytest.mark.parametrize(
    "seed", [pytest.param(k, marks=[pytest.mark.slow] * (k > 1003)) for k in range(1000, 1100)]
)
def test_svc_cvxopt_and_osqp_are_never_wrong(seed):
    X, y, C = data_set(seed)
    gamma, model = 1 / (X.shape[1] * X.var()), SVC(kernel="linear", C=C).fit(X, y)
    linear, rbf = SVM(X, y, C=C), SVM(X, y, C=C, kernel=kernels.RBF(gamma))
    found = {
        "SVC's w": diagnose(linear, w=model.coef_, b=model.intercept_),
        "SVC": audit(model, X, y),
        "SVC, RBF": audit(SVC(C=C).fit(X, y), X, y),
    }
    for solver in (by_cvxopt, by_osqp):
        found[solver.__name__] = diagnose(linear, **solver(X @ X.T, y, C))
        found[f"{solver.__name__}, RBF"] = diagnose(rbf, **solver(rbf_kernel(X, gamma=gamma), y, C))
    assert not {name: str(each) for name, each in found.items() if each.verdict == "wrong"}
