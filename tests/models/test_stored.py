"""The model file: what goes in comes out, and anything else is refused."""

import json
import os
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from common import BASE, ROOT, blobs, matrix

import cvxsvm
from cvxsvm import SVM, InputError, load_model, optimum, save_model
from cvxsvm.kernels import RBF, Linear, Polynomial
from cvxsvm.models.stored import file_format

X, Y = blobs()
NEW = blobs(seed=5)[0]
BANK = cvxsvm.FilterBank([[[1, -1]], [[1j], [2]]], (2, 2))
PROBLEMS = {
    "plain": {},
    "no bias": {"bias": False},
    "A": {"A": matrix(6, 2)},
    "bank": {"A": BANK},
    "linear": {"kernel": Linear()},
    "polynomial": {"kernel": Polynomial(2, Fraction(1, 3), 2), "A": matrix(2, 2)},
    "high degree": {"kernel": Polynomial(20, 0.01)},
    "rbf": {"kernel": RBF(0.3), "A": matrix(6, 4)},
    "rbf on a bank": {"kernel": RBF(0.1), "A": BANK},
    "algebra": {"kernel": 2 * RBF(0.3) + Linear() * Polynomial(2)},
    "precomputed": {"kernel": "precomputed"},
}
STORED = ROOT / "tests" / "cases" / "models"


def problem(name):
    """The SVM, and new rows for it."""
    old, new = (X @ X.T, NEW @ X.T) if name == "precomputed" else (X, NEW)
    return SVM(old, np.where(Y > 0, "sí", "no"), **PROBLEMS[name]), new


@pytest.fixture
def path(tmp_path):
    save_model(optimum(BASE), tmp_path / "model.json")
    return tmp_path / "model.json"


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_loaded_model_gives_the_same_scores_to_the_last_bit(path, name):
    svm, new = problem(name)
    solution = optimum(svm)
    save_model(solution, str(path))
    model = load_model(str(path))
    assert np.array_equal(model.decision_function(new), solution.decision_function(new))
    assert np.array_equal(model.predict(new), solution.predict(new))


@pytest.mark.parametrize("name", ["plain", "polynomial", "rbf on a bank", "algebra", "precomputed"])
def test_files_of_version_1_still_open(name):
    """These files are never written again. A new version adds its own."""
    svm, new = problem(name)
    model = load_model(STORED / f"1 {name}.json".replace(" ", "_"))
    assert model.decision_function(new) == pytest.approx(optimum(svm).decision_function(new))


OF_VERSION_2 = {
    "regression": lambda: cvxsvm.SVR(X, 100 + X[:, 0] ** 2, kernel=RBF(0.3)),
    "one_class": lambda: cvxsvm.OneClass(X, nu=0.3, kernel=RBF(0.3)),
}


@pytest.mark.parametrize("name", OF_VERSION_2)
def test_files_of_version_2_still_open(name):
    model, rows = load_model(STORED / f"2_{name}.json"), np.vstack([X, NEW])
    assert model.predict(rows) == pytest.approx(optimum(OF_VERSION_2[name]()).predict(rows))


def test_the_file_means_what_the_manual_says(path):
    centre, scale, A = X.mean(axis=0), X.std(axis=0), matrix(6, 4)
    solution = optimum(SVM((X - centre) / scale, Y, A=A, kernel=RBF(0.3)))
    save_model(solution, path, centre=centre, scale=scale)
    stored = json.loads(path.read_text())
    rule, units = stored["rule"], stored["standardisation"]
    inputs = ((NEW - units["centre"]) / units["scale"] - rule["centre"]) @ np.array(stored["A"]).T
    distances = np.square(inputs[:, None] - rule["support"]).sum(axis=2)
    scores = np.exp(-stored["kernel"]["gamma"] * distances) @ rule["beta"] + rule["offset"]
    assert scores == pytest.approx(solution.decision_function((NEW - centre) / scale))
    assert scores == pytest.approx(load_model(path).decision_function(NEW))


@pytest.mark.parametrize("labels", [[0, 1], [-1.5, 2.0], [False, True], ["1", "2"]])
def test_labels_keep_their_type(path, labels):
    save_model(optimum(BASE.replace(y=np.repeat(labels, 2))), path)
    assert repr(load_model(path).predict([[0], [4]]).tolist()) == repr(labels)


def test_a_data_frame_is_matched_by_name(path):
    frame = pd.DataFrame(X, columns=list("abcd"))
    solution = optimum(SVM(frame, Y))
    save_model(solution, path)
    model, shuffled = load_model(path), frame[list("dcab")].assign(label="no")
    assert model.columns == tuple("abcd")
    assert np.array_equal(model.decision_function(shuffled), solution.decision_function(X))
    with pytest.raises(InputError, match="columns"):
        model.predict(shuffled.drop(columns="a").assign(label=1))


@pytest.mark.parametrize(
    ("svm", "part"),
    [
        (BASE.replace(kernel=lambda X, Z: X @ Z.T), "holds no code"),
        (BASE.replace(y=np.repeat(np.array([1, 2], "datetime64[ns]"), 2)), "strings or numbers"),
    ],
)
def test_what_json_cannot_hold_is_refused_and_the_old_file_stays(path, svm, part):
    before = path.read_bytes()
    with pytest.raises(cvxsvm.NotApplicableError, match=part):
        save_model(optimum(svm), path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(28, "No space left"), InputError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_write_that_fails_leaves_the_old_file_and_no_other(path, monkeypatch, failure, raised):
    def fail(_):
        raise failure

    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        save_model(optimum(BASE.replace(C=0.01)), path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_no_cut_or_changed_byte_gives_other_scores(path):
    data = path.read_bytes()
    cuts = [data[:size] for size in range(len(data) - 2)]
    changes = [data[:i] + bytes([data[i] ^ 1]) + data[i + 1 :] for i in range(len(data))]
    for damaged in [*cuts, *changes, b"[]", b"[" * 100_000]:
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged|no cvxsvm model"):
            load_model(path)


def test_a_tool_may_reformat_the_file(path):
    text = json.dumps(json.loads(path.read_text()), indent=4, sort_keys=True)
    path.write_bytes(text.replace(".0\n", "\n").replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_model(path).decision_function([[5]]) == pytest.approx([3])


def test_a_newer_file_says_so(path):
    path.write_text(json.dumps({"format": "cvxsvm model", "version": file_format.VERSION + 1}))
    with pytest.raises(InputError, match="newer cvxsvm"):
        load_model(path)


@pytest.mark.parametrize("change", [{"rule": {}}, {"columns": ["a", "b", "c"]}, {"classes": [1]}])
def test_fields_that_do_not_fit_are_refused_whatever_the_checksum(path, change):
    file_format.write(path, file_format.read(path) | change, 1)
    with pytest.raises(InputError, match="damaged"):
        load_model(path)


def test_a_model_that_was_not_certified_says_so(path):
    with pytest.warns(cvxsvm.InaccurateWarning):
        save_model(cvxsvm.subgradient_descent(SVM(X, Y), steps=1).solution, path)
    with pytest.warns(cvxsvm.InaccurateWarning, match="not certified"):
        load_model(path)


@pytest.mark.parametrize("names", [["age", "id"], ["Income", "Age"]])
def test_a_loaded_model_refuses_a_frame_of_other_columns(path, names):
    save_model(optimum(SVM(pd.DataFrame(X[:, :2], columns=["age", "income"]), Y)), path)
    with pytest.raises(InputError, match=f"{names[1]}.*lacks .*'income'"):
        load_model(path).predict(pd.DataFrame(X[:, :2], columns=names))


def test_a_formulations_answer_is_saved(path):
    save_model(cvxsvm.dual(SVM(X, Y)).solve(), path)
    assert json.loads(path.read_text())["certified"] is True


@pytest.mark.parametrize("name", ["absent/model.json", ".", "x" * 300, "a\0b", None])
def test_a_path_that_names_no_file_is_refused(tmp_path, name):
    path, best = name and tmp_path / name, optimum(BASE)
    for call in load_model, lambda path: save_model(best, path):
        with pytest.raises(InputError):
            call(path)


def test_only_a_model_is_replaced(path):
    best = optimum(BASE)
    save_model(best, path)
    whole = path.read_text()
    for old in "", whole[:60], json.dumps(json.loads(whole), sort_keys=True):
        path.write_text(old)
        save_model(best, path)
        assert path.read_text() == whole
    for own in "age,income\n1,2\n", '{"format": "mine"}':
        path.write_text(own)
        with pytest.raises(InputError, match="overwrite"):
            save_model(best, path)
        assert path.read_text() == own
