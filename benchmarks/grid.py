"""The usual grid of C and γ on real data: its total time, some hard cases, and a seeded sweep.

The data are scikit-learn's, and public files in ../shared/data or in the folder given.
"""

import itertools
import sys
import warnings
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from classic import weak_one_hot
from measure import head, overlapping, row, timed
from sklearn import datasets, svm
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import minmax_scale

import cvxsvm
from cvxsvm.kernels import RBF, Polynomial

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
FOLDER = Path(sys.argv[1]) if __name__ == "__main__" and sys.argv[1:] else SHARED

CS, GAMMAS = 2.0 ** np.arange(-5, 16, 4), 2.0 ** np.arange(-15, 4, 3)
NUS = (0.01, 0.05, 0.1, 0.2, 0.5, 0.9)
MODELS = ("SVM", "SquaredHingeSVM", "NuSVM", "SVR", "OneClass")
SWEPT = 250
# In the sweep the peer stops here, which only tightens the limit. It could take minutes.
PEER_STEPS = 1_000_000


def csv(name):
    table = pd.read_csv(FOLDER / name, header=None)
    return table.iloc[:, :-1].to_numpy(), pd.factorize(table.iloc[:, -1])[0]


def libsvm(name):
    X, y = datasets.load_svmlight_file(FOLDER / name)
    return X.toarray(), y


def postal():
    table = np.loadtxt(FOLDER / "features.train")[:3000]
    return table[:, 1:], table[:, 0]


# Each loader, and the rule that makes two classes of its targets.
DATA = {
    "breast cancer": (lambda: datasets.load_breast_cancer(return_X_y=True), lambda t: t > 0),
    "banknotes": (lambda: csv("banknote_authentication.csv"), lambda t: t > 0),
    "a1a": (lambda: libsvm("a1a"), lambda t: t > 0),
    "svmguide1": (lambda: libsvm("svmguide1"), lambda t: t > 0),
    "sonar": (lambda: csv("sonar.csv"), lambda t: t > 0),
    "ionosphere": (lambda: csv("ionosphere.csv"), lambda t: t > 0),
    "postal digits": (postal, lambda t: t == 8),
    "digits": (lambda: datasets.load_digits(return_X_y=True), lambda t: t % 2 == 1),
    "diabetes": (lambda: datasets.load_diabetes(return_X_y=True), lambda t: t > 140),
}


@cache
def data(name, scaled=True):
    """X, with its columns in [−1, 1] unless it is a1a's, the labels, and the targets."""
    load, is_positive = DATA[name]
    X, targets = load()
    X = minmax_scale(X, (-1, 1)) if scaled and name != "a1a" else X
    return X, np.where(is_positive(targets), 1.0, -1.0), targets.astype(float)


def contestants(model, samples, kernel, number, max_iter=-1):
    """Our solve and the peer's. The number is the model's C or ν."""
    X, y, targets = samples
    if kernel is None:
        same = {"kernel": "linear"}
    elif isinstance(kernel, RBF):
        same = {"gamma": kernel.gamma}
    else:
        same = {"kernel": "poly", "gamma": kernel.gamma}
    peer = {"NuSVM": svm.NuSVC, "SVR": svm.SVR, "OneClass": svm.OneClassSVM}.get(model, svm.SVC)
    given = {"SVR": (X, targets), "OneClass": (X,)}.get(model, (X, y))
    own = {"nu" if model in ("NuSVM", "OneClass") else "C": number}
    return (
        lambda: cvxsvm.optimum(getattr(cvxsvm, model)(*given, kernel=kernel, **own)),
        lambda: peer(**same, **own, max_iter=max_iter).fit(*given),
    )


def race(ours, peer, repeats=1):
    """Our time, the peer's, our gap, and whether we warned."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        seconds, best = timed(ours, repeats, patience=1)
    warned = any(issubclass(warning.category, cvxsvm.InaccurateWarning) for warning in caught)
    return seconds, timed(lambda: attempt(peer), repeats, patience=1)[0], best.gap, warned


def attempt(peer):
    try:
        peer()
    except ValueError as error:
        if "not finite" not in str(error):  # NuSVC refuses w = 0, but only after its work
            raise


def limit(peer_seconds):
    return max(20 * peer_seconds, 2)


def grid(name):
    cells = itertools.product(map(RBF, GAMMAS), CS)
    return np.array([race(*contestants("SVM", data(name), *cell), 3) for cell in cells])


def hard_cases():
    yield "a1a, `NuSVM`, ν = 0.05, γ = 2⁻¹¹", ("NuSVM", data("a1a"), RBF(2.0**-11), 0.05)
    postal_digits = data("postal digits")
    yield "Postal digits, C = 512, γ = 2⁻¹³", ("SVM", postal_digits, RBF(2.0**-13), 512)
    cubic = "SquaredHingeSVM", data("digits"), Polynomial(3, 8, 0), 8
    yield "Digits, squared hinge, cubic, γ = 8, C = 8", cubic
    yield "Digits, `SVR`, cubic, γ = ⅛, C = 8", ("SVR", data("digits"), Polynomial(3, 1 / 8, 0), 8)
    X, y = overlapping(20_000, 5)
    yield "20,000 × 5, squared hinge, RBF", ("SquaredHingeSVM", (X, y, y), RBF(0.2), 1)
    X, y = weak_one_hot(21)
    yield "One-hot 5,000 × 400, C = 0.01", ("SVM", (X, y, y), None, 0.01)


def drawn(seed):
    """A data set, a model and a cell of the grid. A ν is a fraction of the most it can be."""
    random = np.random.default_rng(seed)
    model, name = MODELS[seed % len(MODELS)], str(random.choice(list(DATA)))
    samples = tuple(part[:3000] for part in data(name))
    numbers = {"NuSVM": np.multiply(NUS, 1 - abs(samples[1].mean())), "OneClass": NUS}.get(
        model, CS
    )
    return name, (model, samples, RBF(float(random.choice(GAMMAS))), float(random.choice(numbers)))


def swept(seed):
    """Our time, whether it is over the limit, and whether we warned."""
    ours, peer = contestants(*drawn(seed)[1], max_iter=PEER_STEPS)
    seconds, _, _, warned = race(ours, lambda: None)
    return (
        seconds,
        seconds > limit(0) and seconds > limit(timed(lambda: attempt(peer), 1)[0]),
        warned,
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    if not FOLDER.is_dir():
        print(f"\nThe grid is not timed, as there is no folder {FOLDER}.")
        sys.exit()
    head("Grid", "Ours (s)", "Worst gap", "`SVC` (s)", "Peer ÷ ours")
    for name in list(DATA)[:6]:
        ours, peers, gaps, _ = grid(name).T
        cells = f"{ours.sum():.3g}", f"{gaps.max():.0e}", f"{peers.sum():.3g}"
        row(name, *cells, f"{peers.sum() / ours.sum():.2f}")
    head("Hard case", "Ours (s)", "Our gap", "Peer (s)", "Limit (s)")
    for name, case in hard_cases():
        ours, peer, gap, warned = race(*contestants(*case))
        gap = f"{gap:.0e}" + ", with a warning" * warned
        row(name, f"{ours:.2g}", gap, f"{peer:.2g}", f"{limit(peer):.2g}")
    head("Sweep", "Problems", "Ours (s)", "Slowest (s)", "Over the limit", "Warned")
    for first, model in enumerate(MODELS):
        ours, over, warned = np.array([swept(s) for s in range(first, SWEPT, len(MODELS))]).T
        cells = f"{ours.sum():.3g}", f"{ours.max():.2g}", int(over.sum()), int(warned.sum())
        row(f"`{model}`", len(ours), *cells)
