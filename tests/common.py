"""Small problems, and the mathematics written out in plain NumPy."""

import gc
import inspect
import json
import math
import re
import tracemalloc
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import cvxpy as cp
import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

import cvxsvm
from cvxsvm import SVM
from cvxsvm.equivalence import formulation
from cvxsvm.equivalence.catalogue import RECIPES

ROOT = Path(__file__).parent.parent
SOLVERS = [name for name in ("CLARABEL", "ECOS", "OSQP") if name in cp.installed_solvers()]
HARD_FORMS = (cvxsvm.hard_margin, cvxsvm.max_margin, cvxsvm.nearest_hulls)
SOFT_FORMS = tuple(form for form in cvxsvm.FORMULATIONS if form not in HARD_FORMS)

# For C ≥ ½: w = 1, b = −2, α = (0, ½, ½, 0), and the objective is ½.
BASE = SVM([[0], [1], [3], [4]], [-1, -1, 1, 1])

# The shape and rank of A for d = 4.
RANK_CASES = {
    "absent": None,
    "tall": (6, 4),
    "square": (4, 4),
    "wide": (2, 2),
    "deficient": (6, 2),
    "wide deficient": (3, 1),
}


def faint_column(n, questions, answers, unit):
    """One-hot noise and a rare class, so that all of w is on a last column in these units."""
    random, y = np.random.default_rng(0), np.arange(n) % 10 == 0
    X = np.eye(answers)[random.integers(0, answers, (n, questions))].reshape(n, -1)
    return SVM(np.c_[X, unit * np.round(y + 0.3 * random.normal(size=n), 2)], y, C=0.01)


def blobs(n=30, d=4, shift=0.7, seed=0):
    random = np.random.default_rng(seed)
    y = np.where(np.arange(n) % 5 < 2, 1.0, -1.0)
    return random.normal(size=(n, d)) + shift * y[:, None] + 0.5, y


def matrix(m, rank, d=4, seed=1):
    random = np.random.default_rng(seed)
    return random.normal(size=(m, rank)) @ random.normal(size=(rank, d)) / math.sqrt(m * rank)


def problem(case="absent", *, separable=False, **arguments):
    """Thirty rows in four dimensions. If separable, they stay so under A and without a bias."""
    X, y = blobs()
    A = None if RANK_CASES[case] is None else matrix(*RANK_CASES[case])
    if separable:
        direction = np.ones(4) if A is None else A[0]
        y = np.sign(X @ direction - np.median(X @ direction))
        X = X + np.outer(0.5 * y - np.median(X @ direction), direction) / (direction @ direction)
    return SVM(X, y, A=A, **arguments)


def cancer(*, standardised=True):
    X, y = load_breast_cancer(return_X_y=True)
    return (X - X.mean(axis=0)) / X.std(axis=0) if standardised else X, y


def A_of(svm):
    return np.eye(svm.X.shape[1]) if svm.A is None else svm.A


def features(svm):
    return svm.X @ A_of(svm).T


def weights(svm):
    return np.ones(len(svm.y)) if svm.sample_weight is None else svm.sample_weight


def loss(svm, scores):
    return svm.C * weights(svm) @ np.maximum(0, 1 - svm.y * scores)


def primal_value(svm, w, b):
    return w @ w / 2 + loss(svm, features(svm) @ w + b)


def dual_value(svm, alpha):
    w = (alpha * svm.y) @ features(svm)
    return alpha.sum() - w @ w / 2


def applies(name, svm):
    """Whether one of the eleven takes this SVM, as docs/formulations.md has it."""
    takes_a_kernel = name in ("dual", "nearest_hulls", "representer")
    takes_infinity = name in ("dual", "hard_margin", "max_margin", "nearest_hulls")
    return (
        (svm.kernel is None or takes_a_kernel)
        and (math.isfinite(svm.C) or takes_infinity)
        and (name != "nearest_hulls" or svm.bias)
        and (name != "weighted_norm" or np.linalg.matrix_rank(A_of(svm)) == svm.X.shape[1])
    )


def stated(recipes, svm):
    """The formulations that should apply. Each of them must, and each of the others must refuse."""
    forms = []
    for recipe in recipes:
        if applies(recipe.__name__, svm):
            forms.append(recipe(svm))
        else:
            with pytest.raises(cvxsvm.NotApplicableError):
                recipe(svm)
    assert forms
    return forms


def cases(name):
    """Problems whose optima are proven in rational arithmetic, as test parameters."""
    records = json.loads((ROOT / "tests" / "cases" / f"{name}.json").read_text())
    return [pytest.param(record, id=record["name"]) for record in records]


def data_file(name):
    """A public data file, which is not distributed with the project."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"needs the public data file {name} in ../shared/data")
    return path


def assert_witness(svm, witness, Phi=None):
    """Theorem 10: the weights make one point out of each class's rows."""
    Phi = features(svm) if Phi is None else Phi
    assert witness.shape == svm.y.shape
    assert witness.min() >= 0
    assert not witness[weights(svm) == 0].any()
    for group in [svm.y < 0, svm.y > 0] if svm.bias else [svm.y != 0]:
        assert witness[group].sum() == pytest.approx(1, abs=1e-14)
    assert np.abs((witness * svm.y) @ Phi).max() <= 1e-13 * np.abs(Phi).max()


def edited(name, old, new):
    """A student's copy of a built-in plain function, after one edit to its body."""
    head, _, body = inspect.getsource(getattr(cvxsvm.formulations, name)).rpartition('"""')
    assert old in body
    namespace = {"cp": cp, "np": np}
    exec(f'{head}"""{body.replace(old, new, 1)}', namespace)
    return namespace[name]


def in_place_of_built_in(function):
    """The function of a model that cvxsvm would have, if this were its own form of that name."""
    recipe = replace(RECIPES[function.__name__], function=function)
    return lambda svm: formulation.stated(recipe, svm)


def peak(work):
    """The most bytes that the work holds. Python's own table of names can add 8 MB, as it grows."""
    gc.disable()  # or what is caught in a cycle would count only on some runs
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
        gc.enable()


def field(text, name):
    """The numbers of a field of a Coq certificate."""
    body = re.search(rf"^  {name} := (.*?)(;\n  \w| \|}})", text, re.M | re.S)[1]
    return np.array([Fraction(number) for number in re.findall(r"-?\d[\d./]*", body)])
