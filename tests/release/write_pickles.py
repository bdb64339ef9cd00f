"""Write one of every kind of object that a user can pickle, with what it answers.

Run it with a released cvxsvm on the path, and keep the file that it writes:

    PYTHONPATH=<that release> python write_pickles.py objects_<its commit>.pickle
"""

import math
import pickle
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import laplacian_kernel

import cvxsvm
from cvxsvm import SVM, homework, kernel_methods, kernels
from cvxsvm.estimators import CertifiedSVC

RANDOM = np.random.default_rng(0)
LABELS = np.arange(12) % 3
X = (RANDOM.normal(size=(12, 4)) + LABELS[:, None]).round(1)
NEW, A = RANDOM.normal(size=(3, 4)).round(1), RANDOM.normal(size=(3, 4)).round(1)
Y = np.where(LABELS > 0, "yes", "no")


def problems():
    bank, stated = cvxsvm.FilterBank([[[1, -1]], [[1j], [2]]], (2, 2)), partial(SVM, X, Y)
    return {
        "plain": stated(),
        "weights, no bias": stated(sample_weight=np.arange(12) % 4, bias=False, C=3),
        "A": stated(A=A),
        "bank": stated(A=bank),
        "hard": stated(C=math.inf, kernel=kernels.RBF(1)),
        "linear kernel": stated(kernel=kernels.Linear()),
        "lifted": stated(A=A, kernel=kernels.Polynomial(2)),
        "bank and rbf": stated(A=bank, kernel=kernels.RBF(0.1)),
        "algebra": stated(A=A, kernel=2 * kernels.RBF(0.5) + kernels.Polynomial(2) + 1),
        "callable": stated(A=A, kernel=laplacian_kernel),
        "precomputed": SVM(X @ X.T, Y, kernel="precomputed"),
        "sparse": SVM(sparse.csr_array(X), Y, A=sparse.csr_array(A)),
        "metric": stated(metric=A.T @ A),
        "squared hinge": cvxsvm.SquaredHingeSVM(X, Y, A=A),
        "nu": cvxsvm.NuSVM(X, Y, kernel=kernels.RBF(0.5)),
        "regression": cvxsvm.SVR(X, LABELS + 100.0, epsilon=0.2),
        "one class": cvxsvm.OneClass(X, kernel=kernels.RBF(0.1)),
    }


def raised(call):
    try:
        call()
    except cvxsvm.Error as error:
        return error
    raise AssertionError("The call was meant to fail.")


def reloaded(solution):
    with tempfile.TemporaryDirectory() as folder:
        cvxsvm.save_model(solution, Path(folder, "model.json"))
        return cvxsvm.load_model(Path(folder, "model.json"))


def objects():
    for name, svm in problems().items():
        yield f"SVM: {name}", svm
        yield f"Solution: {name}", cvxsvm.optimum(svm)
    svm, narrow = problems()["A"], SVM([[0], [1], [2]], [1, 0, 1], C=math.inf)
    best = cvxsvm.optimum(svm)
    yield "Solution: with cached factors", cvxsvm.subspace(svm).solve()
    yield "ExactSolution", cvxsvm.exact(svm)
    yield "ExactSolution: kernel", cvxsvm.exact(problems()["lifted"])
    yield "ExactSolution: nu", cvxsvm.exact(cvxsvm.NuSVM(X, Y))
    yield "FullPath", cvxsvm.full_path(svm)
    yield "FullPath: kernel", cvxsvm.full_path(problems()["algebra"], max_C=1)
    yield "Predictor", reloaded(best)
    yield "Predictor: one class", reloaded(cvxsvm.optimum(problems()["one class"]))
    yield "Certificate: right", cvxsvm.certify(svm, w=best.w)
    yield "Certificate: wrong", cvxsvm.certify(svm, w=2 * best.w)
    yield "Diagnosis: right", cvxsvm.diagnose(svm, w=best.w, b=best.b)
    yield "Diagnosis: wrong", cvxsvm.diagnose(svm, w=-best.w, b=-best.b)
    yield "Comparison: right", cvxsvm.compare(svm)
    yield "Comparison: wrong", cvxsvm.compare(svm, formulations=[cvxsvm.dual(svm.replace(C=0.01))])
    yield "Suite: right", cvxsvm.suite([cvxsvm.hard_margin], solvers=["CLARABEL"])
    yield "Mark: wrong", homework.mark(lambda X, y, C: (y @ X, 0.0))
    yield "Exercise", homework.exercise(1, kind="soft")
    yield "AnswerKey", homework.answer_key(svm)
    yield "QPMatrices", homework.qp_matrices(svm)
    yield "LeaveOneOut", cvxsvm.leave_one_out(svm)
    yield "Subgradient", cvxsvm.subgradient(svm, best.w, 0.5)
    yield "Descent", cvxsvm.subgradient_descent(svm, steps=5)
    yield "Descent: smo", cvxsvm.smo(svm, steps=5)
    yield "FilterBank", cvxsvm.gabor_bank((4, 4), scales=1, orientations=2)
    yield "MercerCheck: right", kernels.check_mercer(kernels.RBF(1), X)
    yield "MercerCheck: wrong", kernels.check_mercer("precomputed", [[1, 2], [2, 1]])
    yield "Components", kernel_methods.pca(X, kernel=kernels.RBF(0.1))
    yield "Density", kernel_methods.density(X)
    yield "NotSeparableError", raised(lambda: cvxsvm.optimum(narrow))
    for kernel in ("linear", "poly", "rbf", "sigmoid", "precomputed", laplacian_kernel):
        gamma = 1e-9 if kernel == "sigmoid" else "scale"  # small enough for tanh to be a kernel
        model = CertifiedSVC(kernel=kernel, gamma=gamma)
        name = getattr(kernel, "__name__", kernel)
        yield f"CertifiedSVC: {name}", model.fit(X @ X.T if name == "precomputed" else X, LABELS)
    yield "CertifiedSVC: A", CertifiedSVC(kernel="linear", A=A, class_weight="balanced").fit(X, Y)


def readings(name, item):
    """Every public attribute that holds plain data, and what each method gives on new rows."""
    found = {}
    for attribute in dir(item):
        if attribute.startswith("_") or attribute == "FORMULATIONS":
            continue
        try:
            value = getattr(item, attribute)
        except (AttributeError, cvxsvm.NotApplicableError):
            continue
        if attribute in ("decision_function", "predict", "transform", "pdf"):
            found[attribute] = value(NEW @ X.T if "precomputed" in name else NEW)
        elif sparse.issparse(value):
            found[attribute] = value.toarray()
        elif attribute == "at":
            found[attribute] = [value(C).objective for C in (0.01, 0.3, 10)]
        elif attribute in ("to_markdown", "to_latex"):
            found[attribute] = bool(value())  # the wording may change
        elif attribute == "rows":
            found[attribute] = [(r.formulation, r.solver, r.verdict, r.reason) for r in value]
        elif not callable(value) and not type(value).__module__.startswith("cvxsvm"):
            found[attribute] = value
    return found


if __name__ == "__main__":
    warnings.simplefilter("ignore", cvxsvm.InaccurateWarning)
    stored = {name: (pickle.dumps(item), readings(name, item)) for name, item in objects()}
    Path(sys.argv[1]).write_bytes(pickle.dumps(stored))
