"""One-vs-one classification: an SVM for each pair of classes, with the work that they share."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from cvxsvm._base import limits, process
from cvxsvm.kernels.algebra import is_built_in
from cvxsvm.models.base import on_samples
from cvxsvm.models.samples import as_samples
from cvxsvm.models.solution import Solution
from cvxsvm.models.svm import SVM
from cvxsvm.qp.warm_starts.libsvm import run_libsvm
from cvxsvm.reference.optimum import optimum, reported, solve_model

Pair = tuple[int, int, np.ndarray, Solution]

# The shared warm start takes at most this many of LIBSVM's steps for each row of a pair.
_STEPS = 5


def one_vs_one(
    X: Any, codes: np.ndarray, weights: np.ndarray, *, A: Any, kernel: Any, **terms: Any
) -> list[Pair]:
    """Each pair of classes, with its rows and its optimum. A row with the code −1 is in none."""
    count = codes.max() + 1
    if count > 2 and is_built_in(kernel) and len(codes) <= limits.HELD:
        with process.one_blas_thread():
            return list(_on_one_gram_matrix(X, codes, weights, A, kernel, terms))
    solved = []
    for first, second in combinations(range(count), 2):
        rows = np.flatnonzero((codes == first) | (codes == second))
        index = np.ix_(rows, rows) if isinstance(kernel, str) else rows
        own = X if len(rows) == len(codes) else X[index]
        svm = SVM(own, codes[rows], A=A, kernel=kernel, sample_weight=weights[rows], **terms)
        solved.append((first, second, rows, optimum(svm)))
    return solved


def _on_one_gram_matrix(
    X: Any, codes: np.ndarray, weights: np.ndarray, A: Any, kernel: Any, terms: dict[str, Any]
) -> Iterator[Pair]:
    """Small pairs are mostly overhead. So K is formed once, and one call of LIBSVM starts all."""
    order = np.argsort(codes, kind="stable")[np.count_nonzero(codes < 0) :]
    shared, codes, weights = as_samples(X[order], A, kernel), codes[order], weights[order]
    ends, starts = np.searchsorted(codes, np.arange(codes[-1] + 2)), None
    if terms["bias"] and terms["C"] < np.inf:
        steps, precomputed = _STEPS * 2 * np.diff(ends).max(), {"kernel": "precomputed"}
        starts = run_libsvm(shared.gram, codes, terms["C"] * weights, precomputed, steps)
    for first, second in combinations(range(len(ends) - 1), 2):
        runs = [slice(*ends[code : code + 2]) for code in (first, second)]
        rows = np.r_[*runs]
        svm = on_samples(
            SVM, shared.subset(runs), y=codes[rows], sample_weight=weights[rows], **terms
        )
        entries = dual_coef_row(svm.y, first, second), rows
        warm = None if starts is None else svm.y * np.abs(starts[entries])
        yield first, second, order[rows], reported(svm, solve_model(svm, warm))


def dual_coef_row(y: np.ndarray, first: int, second: int) -> np.ndarray:
    """Where ``SVC`` keeps a coefficient against class j: row j, or j − 1 past its own class."""
    return np.where(y < 0, second - 1, first)
