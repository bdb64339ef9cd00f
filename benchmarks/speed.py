"""The reference against its peers, side by side, with each one's true error.

The true error is the excess of ½‖w‖² + CΣ hinge, at the answer given, over the certified optimum.
Every cvxsvm time includes the construction of the SVM.
"""

import warnings

import numpy as np
from measure import digits, head, overlapping, peak_bytes, row, textbook, timed, value
from rehline import plqERM_Ridge
from sklearn.datasets import load_breast_cancer
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, LinearSVC

import cvxsvm
from cvxsvm import SVM, gabor_bank, optimum

warnings.simplefilter("error", ConvergenceWarning)  # every peer must run to convergence


def report(work, ours, peer, seconds, reached):
    our_seconds, best = ours
    assert best.gap <= 1e-9
    error = abs(reached / best.objective - 1)
    cells = f"{our_seconds:.3g}", f"{best.gap:.0e}", peer, f"{seconds:.3g}", f"{error:.0e}"
    row(work, *cells, f"{seconds / our_seconds:.3g}")


def linear(work, X, y, ours, peers):
    for name, fit in peers.items():
        seconds, (w, b) = timed(fit)
        report(work, ours, name, seconds, value(w @ w, y, X @ w + b))


def plane(model):
    return np.ravel(model.coef_), model.intercept_


def ten_thousand():
    X, y = overlapping(10_000, 20)

    def by_hand():
        problem, w, b = textbook(X, y)
        problem.solve(solver="CLARABEL")
        return w.value, b.value

    peers = {"`SVC`": lambda: plane(SVC(kernel="linear").fit(X, y)), "CVXPY, Clarabel": by_hand}
    linear("10,000 × 20", X, y, timed(lambda: optimum(SVM(X, y))), peers)
    ours = timed(lambda: cvxsvm.primal(SVM(X, y)).solve("CLARABEL"))
    linear("The same, by `primal`", X, y, ours, {"CVXPY, Clarabel": by_hand})


def hundred_thousand():
    X, y = overlapping(100_000, 50)

    def liblinear():
        return plane(LinearSVC(loss="hinge", tol=1e-6, max_iter=10**8, random_state=0).fit(X, y))

    def rehline():  # it has no bias of its own, so a constant feature carries a penalised one
        model = plqERM_Ridge(loss={"name": "svm"}, C=1.0, tol=1e-6, max_iter=10**8)
        model.fit(np.column_stack([X, np.ones(len(y))]), y)
        return model.coef_[:-1], model.coef_[-1]

    peers = {"`LinearSVC`": liblinear, "ReHLine": rehline}
    linear("100,000 × 50", X, y, timed(lambda: optimum(SVM(X, y))), peers)


def kernel_value(model, K, y):
    beta = np.bincount(model.support_, model.dual_coef_[0], len(y))
    return value(beta @ K @ beta, y, K @ beta + model.intercept_, model.C)


def rbf(work, X, y, C):
    gamma = 1 / (X.shape[1] * X.var())
    ours = timed(lambda: optimum(SVM(X, y, C=C, kernel=cvxsvm.kernels.RBF(gamma))))
    seconds, model = timed(lambda: SVC(C=C).fit(X, y))
    report(work, ours, "`SVC`", seconds, kernel_value(model, rbf_kernel(X, gamma=gamma), y))


def explicit_gabor(bank, X, y):
    responses = bank.apply(X)
    K = responses @ responses.T
    return SVC(kernel="precomputed").fit(K, y), K


def gabor(X, y):
    bank = gabor_bank((28, 28))
    ours = timed(lambda: optimum(SVM(X, y, A=bank)))
    seconds, (model, K) = timed(lambda: explicit_gabor(bank, X, y))
    report(
        "40 Gabor filters, 1,000 images",
        ours,
        "Responses, `SVC`",
        seconds,
        kernel_value(model, K, y),
    )


def small():
    X, y = overlapping(100, 2)
    peers = {"`SVC`": lambda: plane(SVC(kernel="linear").fit(X, y))}
    linear("100 × 2", X, y, timed(lambda: optimum(SVM(X, y))), peers)


def scaling(images, labels):
    def seconds(X, y, **arguments):
        elapsed, best = timed(lambda: optimum(SVM(X, y, **arguments)), repeats=9)
        assert best.gap <= 1e-9
        return elapsed

    def ratio(name, first, second, unit):
        row(name, f"{first:.3g} {unit}", f"{second:.3g} {unit}", f"{first / second:.3g}")

    head("Ratio of", "First", "Second", "Ratio")
    X, y = overlapping(1_000_000, 20)
    ratio(
        "Time: 1,000,000 × 20 to 100,000 × 20",
        seconds(X, y),
        seconds(*overlapping(100_000, 20)),
        "s",
    )
    extra = peak_bytes(lambda: optimum(SVM(X, y)))
    ratio("Memory: the peak extra at 1,000,000 × 20 to X", extra / 1e6, X.nbytes / 1e6, "MB")
    many, bank, few = (
        gabor_bank((28, 28), scales=s, orientations=o) for s, o in [(20, 20), (5, 8), (2, 2)]
    )
    four = seconds(images, labels, A=few)
    ratio("Time: 400 filters to 4", seconds(images, labels, A=many), four, "s")
    ratio("The same, with C ÷ 100 for the 400", seconds(images, labels, A=many, C=0.01), four, "s")
    explicit = peak_bytes(lambda: explicit_gabor(bank, images, labels))
    ours = peak_bytes(lambda: optimum(SVM(images, labels, A=bank)))
    ratio("Memory: explicit responses to 40 filters as `A`", explicit / 1e6, ours / 1e6, "MB")


if __name__ == "__main__":
    images, labels = digits(2000)
    head("Work", "Ours (s)", "Our gap", "Peer", "Peer (s)", "Peer's error", "Peer ÷ ours")
    ten_thousand()
    hundred_thousand()
    rbf("RBF, 2,000 MNIST images, C = 10", images, labels, 10)
    gabor(images[:1000], labels[:1000])
    small()
    rbf("RBF, 4,000 × 2, C = 1", *overlapping(4000, 2), 1)
    rbf("RBF, 4,000 × 10, C = 1000", *overlapping(4000, 10), 1000)
    scaling(images[:1000], labels[:1000])
    cancer = SVM(*load_breast_cancer(return_X_y=True))
    print(
        f"\n`exact` on the raw breast cancer data: {timed(lambda: cvxsvm.exact(cancer))[0]:.2g} s"
    )
