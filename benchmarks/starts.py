"""What some warm starts save: the time with one switched off, over the time with it."""

from unittest.mock import patch

import numpy as np
from classic import linear, moons, rare, rbf
from measure import digits, head, overlapping, row, timed

from cvxsvm import SVM, optimum, path
from cvxsvm.kernels import RBF
from cvxsvm.qp.warm_starts import interior_point, libsvm, many_rows, plans


def saving(start, work, run, module, name, value):
    with_it = timed(run, 3)[0]
    with patch.object(module, name, value):
        without = timed(run, 3)[0]
    row(start, work, f"{with_it:.2g}", f"{without / with_it:.1f}")


def solving(n, d, **arguments):
    X, y = overlapping(n, d)
    return lambda: optimum(SVM(X, y, **arguments))


if __name__ == "__main__":
    head("Warm start", "Work", "With it (s)", "Times slower without")
    X, y = overlapping(1500, 10)
    svm, Cs = SVM(X, y, kernel=RBF(0.1)), 1.02 ** np.arange(10)
    work = "RBF, 1,500 × 10, ten close values of C"
    saving("Block pivots", work, lambda: path(svm, Cs), plans, "by_block_pivots", lambda *_: None)
    for C in (1, 1000):
        run, work = solving(2500, 10, kernel=RBF(0.1), C=C), f"RBF, 2,500 × 10, C = {C}"
        saving("LIBSVM", work, run, plans, "by_libsvm", lambda _: None)
    run, work = solving(4000, 10, kernel=RBF(0.1), C=1000), "RBF, 4,000 × 10, C = 1000"
    saving("LIBSVM at a smaller C", work, run, libsvm, "_MAX_EFFECTIVE_C", np.inf)
    X, y = rare(21, 5, 0.03)
    run, work = lambda: optimum(SVM(X, y, kernel=RBF(0.05))), "RBF(0.05), 3,000 × 5, 3% positives"
    saving("Chunking", work, run, plans, "by_chunking", lambda _, beta: (beta, False))
    X, y = rare(21)
    run, work = lambda: rbf(X, y), "RBF, 3,000 × 2, 6% positives"
    saving("Dropping trailing features", work, run, interior_point, "_MAX_DROPPED_CURVATURE", -1)
    X, y = moons(4000, 21)
    run, work = lambda: rbf(X, y), "RBF, two moons, 4,000 rows"
    saving("Low rank", work, run, plans, "low_rank_factor", lambda *_: None)
    images = digits(5000, 21)
    run, work = lambda: linear(0.1)(*images), "5,000 MNIST images, C = 0.1"
    saving("Proximal steps", work, run, plans, "_PROXIMAL_ROWS", np.inf)
    saving("Working set", "100,000 × 20", solving(100_000, 20), many_rows, "_MIN_ROWS", np.inf)
    run = solving(20_000, 5, C=1e-12)
    saving("Raising a tiny C", "20,000 × 5, C = 1e-12", run, plans, "_SMALL_SCORE", 0)
