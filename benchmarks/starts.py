"""What each warm start saves: the time with it switched off, over the time with it."""

from unittest.mock import patch

import numpy as np
from classic import linear, moons, rbf, weak_one_hot
from measure import digits, head, overlapping, row, timed

from cvxsvm import SVM, optimum
from cvxsvm.kernels import RBF
from cvxsvm.qp.warm_starts import many_rows, plans


def saving(start, work, run, module, name, value):
    with_it = timed(run, 3)[0]
    with patch.object(module, name, value):
        without = timed(run, 3)[0]
    row(start, work, f"{with_it:.2g}", f"{without / with_it:.1f}")


def solving(n, d, **arguments):
    X, y = overlapping(n, d)
    return lambda: optimum(SVM(X, y, **arguments))


def no_guess(programme, *_):
    return programme.near_bound, False


if __name__ == "__main__":
    head("Warm start", "Work", "With it (s)", "Times slower without")
    run, work = solving(2500, 10, kernel=RBF(0.1)), "RBF, 2,500 × 10, C = 1"
    saving("LIBSVM", work, run, plans, "by_libsvm", no_guess)
    run, work = solving(2500, 10, kernel=RBF(0.1), C=1000), "RBF, 2,500 × 10, C = 1000"
    saving("Newton", work, run, plans, "by_newton", no_guess)
    points = moons(20_000, 21)
    run, work = lambda: rbf(*points), "RBF, two moons, 20,000 rows"
    saving("Incomplete Cholesky", work, run, plans, "sampled_rank", lambda *_: None)
    images = digits(5000, 21)
    run, work = lambda: linear(0.1)(*images), "5,000 MNIST images, C = 0.1"
    saving("Proximal steps", work, run, plans, "_PROXIMAL_ROWS", np.inf)
    table = weak_one_hot(21)
    run, work = lambda: linear(0.01)(*table), "One-hot 5,000 × 400"
    saving("Sparse form", work, run, plans, "_MAX_SPARSE_DENSITY", 0)
    saving("Working set", "100,000 × 20", solving(100_000, 20), many_rows, "MIN_ROWS", np.inf)
    run = solving(5000, 5, C=1e-30)
    saving("Raising a tiny C", "5,000 × 5, C = 1e-30", run, plans, "_SMALL_SCORE", 0)
