"""A session, spoken to as the front end does, and problems of every kind that it takes."""

import json
import math
from fractions import Fraction

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator

from cvxsvm import SVM, FilterBank
from cvxsvm.app.play.session import Session
from cvxsvm.kernels import RBF, Linear, Polynomial

RANDOM = np.random.default_rng(3)
SIGNS = np.tile([-1, 1], 7)
X = (RANDOM.normal(size=(14, 2)) + 0.7 * SIGNS[:, None]).round(2)
WORDS = np.where(SIGNS > 0, "yes", "no")
A = np.array([[1, 0.5], [-0.25, 2]])

PROBLEMS = {
    "plain": SVM(X, WORDS),
    "hard": SVM(X + 2 * SIGNS[:, None], SIGNS > 0, C=math.inf),
    "no bias": SVM(X + 1, SIGNS, C=0.3, bias=False),
    "weights": SVM(X, SIGNS * 1.5, sample_weight=np.arange(14) % 4),
    "A": SVM(X, WORDS, A=A),
    "wide A": SVM(X, WORDS, A=A[:1]),
    "tall A": SVM(X, WORDS, A=RANDOM.normal(size=(5, 2))),
    "sparse": SVM(sparse.csr_array(X), WORDS, A=sparse.csr_array(A)),
    "operator": SVM(X, WORDS, A=aslinearoperator(A)),
    "filter bank": SVM(X, WORDS, A=FilterBank([[[1, 0.5]], [[2, -1]]], (1, 2))),
    "metric": SVM(X, WORDS, metric=A.T @ A),
    "rbf on A": SVM(X, WORDS, C=5, A=A, kernel=RBF(np.float64(0.5))),
    "polynomial": SVM(X, WORDS, kernel=Polynomial(3, 0.5, 2)),
    "algebra": SVM(X, WORDS, kernel=(RBF(np.float64(1)) + Linear()) * Fraction(1, 3)),
    "far off": SVM(X + [1.7e9, -4e6], WORDS),
    "tiny": SVM(X * 1e-7, WORDS, C=1e14),
    "frame": SVM(pd.DataFrame(X * [10, 3e4], columns=["age", "pay"]), WORDS),
}


def ask(session, what, **message):
    """The reply as it would arrive, once it is no longer waiting."""
    sent = json.loads(json.dumps({"ask": what, **message}))
    while (reply := session.reply(sent)).get("waiting"):
        pass
    return json.loads(json.dumps(reply, allow_nan=False))


def opened(svm=None):
    session = Session.of(svm)
    return session, ask(session, "open")["scene"]


def view_of(X):
    room = np.ptp(X, axis=0)
    return [list(X.min(axis=0) - room), list(X.max(axis=0) + room)]


def answer(svm, **question):
    session, scene = opened(svm)
    return ask(session, "solve", scene=scene, view=view_of(svm.X), **question)
