"""A LIBSVM file far too wide to be made dense."""

import json

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import dump_svmlight_file
from sklearn.svm import SVC

from cvxsvm.app.cli import main


@pytest.mark.slow
def test_a_wide_file_is_solved_tested_saved_and_applied(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random, n, d = np.random.default_rng(0), 1000, 300_000
    places = np.arange(n).repeat(20), (d * random.random(20 * n) ** 6).astype(int)
    X = sparse.csr_matrix((np.full(20 * n, 0.25), places), (n, d))
    y = np.sign(X @ random.normal(size=d))
    for name, rows in [("train", slice(900)), ("test", slice(900, None)), ("one", slice(1))]:
        dump_svmlight_file(X[rows], y[rows], name, zero_based=False)
    peer = SVC(kernel="linear", tol=1e-9).fit(X[:900], y[:900])

    assert main(["solve", "train", "--test", "test", "--save", "model", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["n_samples"] * answer["n_features"] > 200_000_000
    assert answer["test_errors"] == np.sum(peer.predict(X[900:]) != y[900:])
    for name, rows in [("test", slice(900, None)), ("one", slice(1))]:
        assert main(["predict", "model", name, "--json"]) == 0
        scores = json.loads(capsys.readouterr().out)["scores"]
        assert scores == pytest.approx(peer.decision_function(X[rows]), abs=1e-5)
    assert main(["solve", "train", "--standardize"]) == 2
    assert "past the limit" in capsys.readouterr().err
