"""The classic uses of an SVM: sparse text, kernels on many rows, many classes, degenerate data.

Each ratio is the peer's time at its defaults over ours, with our gap at 1e-9. Each row runs on two
or three draws of its data, none of which was used for tuning, and gives their range.
"""

import sys
import warnings

import numpy as np
from measure import digits, head, overlapping, row, timed
from scipy import sparse
from sklearn import datasets, svm
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import scale
from sklearn.svm import SVC, LinearSVC, NuSVC, OneClassSVM

from cvxsvm import SVM, SVR, NuSVM, OneClass, SquaredHingeSVM, optimum
from cvxsvm.estimators import CertifiedSVC
from cvxsvm.kernels import RBF

SEEDS = (21, 22, 23)


def documents(n, seed, words=60, vocabulary=50_000):
    """tf-idf rows of Zipfian words, labelled by a noisy hidden score."""
    random = np.random.default_rng(seed)
    frequency = 1 / (np.arange(vocabulary) + 10) ** (1 + 0.05 * (seed % 3))
    drawn = random.choice(vocabulary, n * words, p=frequency / frequency.sum())
    places = np.arange(n, dtype=np.int32).repeat(words), drawn.astype(np.int32)
    X = TfidfTransformer().fit_transform(
        sparse.csr_matrix((np.ones(n * words), places), (n, vocabulary))
    )
    score = scale(X @ random.normal(size=vocabulary))
    return X, np.sign(score + 0.5 * random.normal(size=n))


def moons(n, seed):
    return datasets.make_moons(n, noise=(0.2, 0.3, 0.25)[seed % 3], random_state=seed)


def rare(seed, d=2, share=0.06):
    random = np.random.default_rng(seed)
    y = random.random(3000) < share
    return random.normal(size=(3000, d)) + (0.3, 0.6, 1)[seed % 3] * y[:, None], y


def one_hot(seed):
    random, levels = np.random.default_rng(seed), (20, 10, 40)[seed % 3]
    X = np.eye(levels)[random.integers(0, levels, (5000, 400 // levels))].reshape(5000, 400)
    return X, random.random(5000) < 0.06


def weak_one_hot(seed):
    """Four columns of 100 levels, and 6% positives that depend weakly on them."""
    random = np.random.default_rng(seed)
    X = np.eye(100)[random.integers(0, 100, (5000, 4))].reshape(5000, 400)
    score = (0.3, 0.5, 0.2)[seed % 3] * scale(X @ random.normal(size=400)) + random.normal(
        size=5000
    )
    return X, score > np.quantile(score, 0.94)


def shuffled(load, seed):
    X, y = load(return_X_y=True)
    rows = np.random.default_rng(seed).permutation(len(y))
    return X[rows], y[rows]


def cancer(seed):
    X, y = shuffled(datasets.load_breast_cancer, seed)
    return scale(X), y


def surface(seed):
    return datasets.make_friedman1(5000, noise=(0.5, 1, 2)[seed % 3], random_state=seed)


def linear(C=1.0):
    return lambda X, y: optimum(SVM(X, y, C=C)).gap


def scaled_rbf(X):
    return RBF(1 / (X.shape[1] * X.var()))


def rbf(X, y, model=SVM):
    return optimum(model(X, y, kernel=scaled_rbf(X))).gap


def estimator(**arguments):
    return lambda X, y: CertifiedSVC(**arguments).fit(X, y).gap_


HINGE = LinearSVC(loss="hinge")
WORK = {
    "tf-idf, 20,000 × 50,000": (lambda seed: documents(20_000, seed), linear(), HINGE),
    "RBF, two moons, 10,000 rows": (lambda seed: moons(10_000, seed), rbf, SVC()),
    "RBF, two moons, 100,000 rows": (lambda seed: moons(100_000, seed), rbf, SVC()),
    "RBF, 5,000 × 20": (lambda seed: overlapping(5000, 20, seed), rbf, SVC()),
    "RBF, 3,000 × 2, 6% positives": (rare, rbf, SVC()),
    "One-hot 5,000 × 400, w = 0": (one_hot, linear(0.01), SVC(kernel="linear", C=0.01)),
    "One-hot 5,000 × 400, weak labels": (weak_one_hot, linear(0.01), SVC(kernel="linear", C=0.01)),
    "`CertifiedSVC`, ten digits": (
        lambda seed: shuffled(datasets.load_digits, seed),
        estimator(),
        SVC(),
    ),
    "`CertifiedSVC`, cubic, breast cancer": (cancer, estimator(kernel="poly"), SVC(kernel="poly")),
    "5,000 MNIST images, C = 0.1": (
        lambda seed: digits(5000, seed),
        linear(0.1),
        LinearSVC(loss="hinge", C=0.1),
    ),
    "`SquaredHingeSVM`, tf-idf, 20,000 × 50,000": (
        lambda seed: documents(20_000, seed),
        lambda X, y: optimum(SquaredHingeSVM(X, y)).gap,
        LinearSVC(),
    ),
    "`NuSVM`, RBF, two moons, 10,000 rows": (
        lambda seed: moons(10_000, seed),
        lambda X, y: rbf(X, y, NuSVM),
        NuSVC(),
    ),
    "`SVR`, RBF, 5,000 × 10": (surface, lambda X, y: rbf(X, y, SVR), svm.SVR()),
    "`OneClass`, RBF, 10,000 × 10": (
        lambda seed: overlapping(10_000, 10, seed),
        lambda X, _: optimum(OneClass(X, kernel=scaled_rbf(X))).gap,
        OneClassSVM(),
    ),
}


def span(values):
    low, high = (f"{value:.3g}" for value in (min(values), max(values)))
    return low if low == high else f"{low} to {high}"


def measured(work, seeds):
    draw, ours, peer = WORK[work]
    times, gaps = [], []
    for X, y in map(draw, seeds):
        seconds, gap = timed(lambda X=X, y=y: ours(X, y), patience=3)
        times.append((seconds, timed(lambda X=X, y=y: peer.fit(X, y), patience=3)[0]))
        gaps.append(gap)
    assert max(gaps) <= 1e-9
    mine, theirs = np.transpose(times)
    name = f"`{type(peer).__name__}`"
    row(work, span(mine), f"{max(gaps):.0e}", name, span(theirs), span(theirs / mine))


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)  # at its defaults a peer may stop short
    head("Work", "Ours (s)", "Our gap", "Peer", "Peer (s)", "Peer ÷ ours")
    for work in WORK:
        if all(word in work for word in sys.argv[1:]):
            measured(work, SEEDS[:2] if "100,000" in work else SEEDS)
