"""The full path, beside solving afresh at each of its breakpoints.

The data are public files in ../shared/data, or in the folder that is given as an argument.
"""

import sys
from functools import partial
from pathlib import Path

import pandas as pd
from measure import head, row, timed
from sklearn.datasets import load_svmlight_file

import cvxsvm
from cvxsvm.kernels import RBF

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
FOLDER = Path(sys.argv[1]) if sys.argv[1:] else SHARED


def csv(file, header=None):
    table = pd.read_csv(file, header=header)
    return table.iloc[:, :-1], table.iloc[:, -1]


def libsvm(file):
    return [part[:400] for part in load_svmlight_file(file)]


WORK = {
    "RBF γ = 1, to C = 5,000": ("esl_mixture.csv", partial(csv, header=0), RBF(1), 5000),
    "linear": ("heart_scale", libsvm, None, None),
    "linear, separable": ("sonar.csv", csv, None, None),
    "linear, a zero column": ("ionosphere.csv", csv, None, None),
    "linear, 400 rows": ("a1a", libsvm, None, None),
}


def whole(X, y, kernel, max_C):
    return cvxsvm.full_path(cvxsvm.SVM(X, y, kernel=kernel), max_C=max_C)


def afresh(path):
    """They share one Gram matrix, which the path is charged for."""
    return [cvxsvm.optimum(path.svm.replace(C=C)) for C in path.breakpoints]


if __name__ == "__main__":
    head("Data", "Problem", "Breakpoints", "`full_path` (s)", "Afresh (s)", "Times as fast")
    for problem, (name, read, kernel, max_C) in WORK.items():
        if not (FOLDER / name).exists():
            row(name, problem, f"not in {FOLDER}", "", "", "")
            continue
        ours, path = timed(partial(whole, *read(FOLDER / name), kernel, max_C))
        theirs, _ = timed(partial(afresh, path))
        cells = len(path.breakpoints), f"{ours:.2f}", f"{theirs:.1f}", f"{theirs / ours:.1f}"
        row(name, problem, *cells)
