"""What each start saves: the time with it switched off, over the time with it."""

from unittest.mock import patch

import numpy as np
from classic import linear, moons, rbf
from measure import digits, head, overlapping, row, timed

from cvxsvm import SVM, optimum, path
from cvxsvm.kernels import RBF
from cvxsvm.qp import starts
from cvxsvm.qp.starts import many_features, many_rows


def saving(start, work, run, module, name, value):
    with_it = timed(run, 3)[0]
    with patch.object(module, name, value):
        without = timed(run, 3)[0]
    row(start, work, f"{with_it:.2g}", f"{without / with_it:.2g}")


def solving(n, d, **arguments):
    X, y = overlapping(n, d)
    return lambda: optimum(SVM(X, y, **arguments))


if __name__ == "__main__":
    head("Start", "Work", "With it (s)", "Times slower without")
    X, y = overlapping(1500, 10)
    svm, Cs = SVM(X, y, kernel=RBF(0.1)), 1.02 ** np.arange(10)
    work = "RBF, 1,500 × 10, ten close values of C"
    saving("Block pivots", work, lambda: path(svm, Cs), starts, "by_block_pivots", lambda *_: None)
    for C in (1, 1000):
        run, work = solving(2500, 10, kernel=RBF(0.1), C=C), f"RBF, 2,500 × 10, C = {C}"
        saving("LIBSVM", work, run, many_features, "suits_libsvm", lambda _: False)
    for gamma in (1 / (10 * overlapping(4000, 10)[0].var()), 0.1):
        run = solving(4000, 10, kernel=RBF(gamma), C=1000)
        work = f"RBF({gamma:.2g}), 4,000 × 10, C = 1000"
        saving("Its narrowing for a large C", work, run, many_features, "_EASY", np.inf)
    X, y = moons(4000, 21)
    run, work = lambda: rbf(X, y), "RBF, two moons, 4,000 rows"
    saving("Low rank", work, run, starts, "low_rank_features", lambda *_: None)
    images = digits(5000, 21)
    run, work = lambda: linear(0.1)(*images), "5,000 MNIST images, C = 0.1"
    saving("Proximal steps", work, run, starts, "_MANY_ROWS", np.inf)
    saving("Working set", "100,000 × 20", solving(100_000, 20), many_rows, "_LEAST_ROWS", np.inf)
    run = solving(20_000, 5, C=1e-12)
    saving("Widening for a small C", "20,000 × 5, C = 1e-12", run, starts, "_OUT_OF_REACH", 0)
