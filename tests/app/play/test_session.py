"""What a playground takes, what it keeps, and what it gives back."""

import base64
import gzip
import json
import re
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from common import ROOT
from playing import PROBLEMS, SIGNS, WORDS, X, ask, opened, view_of

import cvxsvm
from cvxsvm import SVM, InputError, optimum
from cvxsvm._base import progress
from cvxsvm.kernels import Polynomial

KEPT = json.loads((ROOT / "tests/cases/scenes/1.json").read_text())
AWKWARD = ["=1+1", 'it\'s "<b>"\n); import os #']


def laplace(X, Z):
    return np.exp(-np.abs(X[:, None] - Z).sum(axis=2))


def moved(scene):
    first, *rest = scene["points"]
    return scene | {"points": [first | {"x": rest[1]["x"]}, *rest]}


@pytest.mark.parametrize("svm", [*PROBLEMS.values(), SVM(X, WORDS, kernel=laplace)])
def test_svm_is_the_current_problem_with_the_users_labels(svm):
    session, scene = opened(svm)
    assert session.svm is svm
    ask(session, "keep", scene=moved(scene))
    rows = svm.X[[2, *range(1, 14)]]
    assert session.svm.X.tolist() == rows.tolist()
    assert repr(session.svm.classes) == repr(svm.classes)
    expected = optimum(svm.replace(X=rows)).decision_function(rows)
    assert optimum(session.svm).decision_function(rows) == pytest.approx(expected)


def test_svm_keeps_the_names_of_the_columns_and_says_if_there_is_no_problem():
    session, scene = opened(PROBLEMS["frame"])
    ask(session, "keep", scene=moved(scene))
    scores = optimum(session.svm).decision_function
    assert scores(pd.DataFrame({"pay": [5e4], "age": [1]})) == scores([[1, 5e4]])
    ask(session, "keep", scene=scene | {"points": scene["points"][1::2]})
    with pytest.raises(InputError, match="class no"):
        _ = session.svm


@pytest.mark.parametrize(
    ("svm", "cause"),
    [
        (SVM(X[:, :1], WORDS), "two features, but these data have 1"),
        (SVM(np.hstack([X, X]), WORDS), "two features, but these data have 4"),
        (SVM(np.eye(2), [0, 1], kernel="precomputed"), "precomputed"),
        (SVM(np.tile(X, (36, 1)), np.tile(WORDS, 36)), "504 points, past the limit of 500"),
        (SVM(X, WORDS, A=np.ones((101, 2))), "101 rows of A"),
        (cvxsvm.NuSVM(X, WORDS), "NuSVM"),
        (X, "ndarray"),
    ],
)
def test_what_cannot_be_shown_is_refused_with_its_cause(svm, cause):
    with pytest.raises(cvxsvm.Error, match=cause):
        cvxsvm.playground(svm)


def test_without_the_extra_the_remedy_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(cvxsvm.NotApplicableError, match="pip install anywidget"):
        cvxsvm.playground()


def test_a_kept_scene_of_each_version_opens_and_a_damaged_one_is_passed_over():
    session, first = opened()
    scene = ask(session, "open", kept=KEPT)["scene"]
    assert scene == KEPT["scene"]
    found = ask(session, "solve", scene=scene, view=view_of(X))
    assert found["optimum"]["numbers"]["primal"] == pytest.approx(1 / 8)  # the points are 4 apart
    damage = [{"C": -1}, {"points": [{"x": [1]}]}, {"kernel": {"name": "given"}}, {"classes": []}]
    for kept in [7, {}, KEPT | {"version": 2}, *(KEPT | {"scene": scene | d} for d in damage)]:
        assert ask(session, "open", kept=kept)["scene"] == first


def test_a_kernel_that_fails_is_a_sentence():
    def fussy(X, Z):
        return laplace(X, Z) if X.max() < 4 else 1 / 0

    session, scene = opened(SVM(X, WORDS, kernel=fussy))
    assert "ZeroDivisionError" in ask(session, "solve", scene=scene, view=view_of(X))["sentence"]
    assert ".svm" in ask(session, "python", scene=scene)["sentence"]


def test_a_newer_question_ends_the_askers_own_older_work(monkeypatch):
    done, ended, begun = threading.Event(), threading.Event(), []

    def slow_path(_, message):
        begun.append(message["asker"])
        try:
            while message["most"] == 1 and not done.wait(0.001):
                progress.step()
        except KeyboardInterrupt:
            ended.set()
            raise
        return {"most": message["most"]}

    monkeypatch.setattr("cvxsvm.app.play.session._path", slow_path)
    session, scene = opened()
    for asker in ("one", "another", "one"):
        assert session.reply({"ask": "path", "scene": scene, "most": 1, "asker": asker})["waiting"]
    assert ask(session, "path", scene=scene, most=2, asker="one") == {"most": 2}
    assert ended.wait(30)
    done.set()
    assert ask(session, "path", scene=scene, most=1, asker="another") == {"most": 1}
    assert sorted(begun) == ["another", "one", "one"]


def read(name, data, **choices):
    return ask(opened()[0], "read", name=name, base64=base64.b64encode(data).decode(), **choices)


def test_a_file_opened_in_the_browser_is_read_as_the_command_reads_it():
    session, _ = opened()
    scene = read("a b.csv.gz", gzip.compress(b"age;dose;grade\n1;2;10\n3;4.5;9\n"))["scene"]
    assert [(point["x"], point["y"]) for point in scene["points"]] == [([1, 2], 1), ([3, 4.5], -1)]
    assert [scene["columns"], scene["classes"]] == [["age", "dose"], ["9", "10"]]
    ask(session, "keep", scene=scene)
    assert session.svm.y.tolist() == [1, -1]  # though "10" sorts before "9"
    assert "Left out id" in read("ids.csv", b"id,u,v,y\n7,1,2,a\n3,4,5,b\n")["account"]
    assert "two features" in read("narrow.csv", b"1,a\n4,b\n")["sentence"]
    assert read("bad.csv", b"1,2,a\n4,x,b\n5,6,b\n")["sentence"].startswith("bad.csv")
    assert "bytes" in read("large.csv", bytes(500_001))["sentence"]


@pytest.mark.parametrize(
    ("name", "data"), [("wide.csv", b"1,2,3,a\n4,5,6,b\n"), ("a1a", b"-1 1:1 3:3\n1 1:4 2:5 3:6\n")]
)
def test_two_columns_of_a_wider_file_are_picked(name, data):
    first, _, third = read(name, data)["columns"]
    scene = read(name, data, picked=[2, 0])["scene"]
    assert [point["x"] for point in scene["points"]] == [[3, 1], [6, 4]]
    assert scene["columns"] == [third, first]


def test_all_that_was_left_out_of_a_file_is_said():
    data = b"A title\nid,u,v,kind\n7,1,2,a\n3,,4,a\n9,5,6,b\n4,1,8,b\n"
    account = read("ids.csv", data, flags="--drop-missing")["account"]
    for words in ["3 rows", "from ids.csv", "missing", "title", "Left out id", "'b' as +1"]:
        assert words in account


def test_the_flags_that_a_refusal_names_open_the_file():
    data = b"u,v,kind\n1,2,a b\n3,4,c\n5,6,d\n7,8,c\n"
    assert "--classes" in read("three.csv", data)["sentence"]
    assert read("three.csv", data, flags="--classes 'a b' c")["scene"]["classes"] == ["a b", "c"]
    for wrong in ["--classes", "--classes 'a", "--C 3", "--help", "--d 1", "--skip-rows x"]:
        assert "flag" in read("three.csv", data, flags=wrong)["sentence"]


def exported(svm, monkeypatch, *, drawn=False):
    """The variables of the exported program, after it has run."""
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)
    session, scene = opened(svm)
    program, names = ask(session, "python", scene=scene)["text"], {}
    if not drawn:
        monkeypatch.setattr("cvxsvm.plot.boundary", lambda *_, **__: None)
    exec(program, names)
    names["figures"] = [names["plt"].figure(k) for k in names["plt"].get_fignums()]
    names["plt"].close("all")
    return names


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
@pytest.mark.parametrize("svm", PROBLEMS.values(), ids=PROBLEMS)
def test_the_exported_python_finds_the_same_optimum(svm, monkeypatch):
    found, best = exported(svm, monkeypatch)["solution"], optimum(svm)
    assert found.objective == pytest.approx(best.objective, rel=1e-9)
    assert found.decision_function(svm.X) == pytest.approx(best.decision_function(svm.X))
    assert found.predict(svm.X).tolist() == best.predict(svm.X).tolist()


@pytest.mark.parametrize("name", sorted(PROBLEMS.keys() - {"far off", "tiny"}))
def test_the_exported_python_prints_what_the_plain_formulation_finds(name, monkeypatch, capsys):
    svm, best = PROBLEMS[name], optimum(PROBLEMS[name])
    problem, printed = exported(svm, monkeypatch)["problem"], capsys.readouterr().out
    assert problem.value == pytest.approx(best.objective, rel=1e-6)
    numbers, alpha = np.array(re.findall(r"point (\d+): alpha = (.*)", printed), float).T
    assert numbers.tolist() == list(range(1, 15))
    assert alpha == pytest.approx(best._alpha, abs=1e-3)
    low, high = best.b_interval
    assert low - 1e-3 < float(re.search("^b = (.*)", printed, re.MULTILINE)[1]) < high + 1e-3
    if svm.kernel is None:
        w = np.array(re.search(r"w = \[([^]]*)", printed)[1].split(), float)
        assert np.linalg.norm(w) == pytest.approx(1 / best.margin, rel=1e-4)
    assert "missed" not in printed


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
@pytest.mark.parametrize("name", ["far off", "tiny"])
def test_the_exported_python_says_if_cvxpy_missed_the_optimum(name, monkeypatch, capsys):
    value, best = exported(PROBLEMS[name], monkeypatch)["problem"].value, optimum(PROBLEMS[name])
    missed = value != pytest.approx(best.objective, rel=1e-5)
    assert (f"which has w = {best.w}" in capsys.readouterr().out) == missed


def test_the_exported_python_keeps_the_pages_numbers_past_a_weight_of_zero(monkeypatch, capsys):
    svm = SVM([[9, 9], [0, 0], [2, 0]], [0, 0, 1], C=np.inf, sample_weight=[0, 1, 1])
    exported(svm, monkeypatch)
    assert re.findall("point (.): alpha = (.*)", capsys.readouterr().out) == [
        ("2", "0.5"),
        ("3", "0.5"),
    ]


@pytest.mark.parametrize("terms", [{}, {"bias": False}, {"A": [[1, 2]]}, {"kernel": Polynomial(1)}])
def test_the_exported_python_shows_why_there_is_no_hard_margin(terms, monkeypatch, capsys):
    svm = SVM(X, WORDS, C=np.inf, **terms)
    with pytest.raises(cvxsvm.NotSeparableError) as raised:
        optimum(svm)
    (ax,) = exported(svm, monkeypatch, drawn=True)["figures"][-1].axes
    assert str(raised.value) in capsys.readouterr().out
    if svm.kernel is None:
        assert "*" in [line.get_marker() for line in ax.lines]
    else:
        assert np.array_equal(ax.collections[-1].get_offsets(), X[raised.value.weights > 0])


def test_labels_stay_text_in_the_exported_python(monkeypatch):
    svm = SVM(pd.DataFrame(X, columns=AWKWARD), np.where(SIGNS > 0, *AWKWARD))
    names = exported(svm, monkeypatch, drawn=True)
    assert names["svm"].classes.tolist() == AWKWARD
    assert "os" not in names
    dates = SVM(X, np.where(SIGNS > 0, *np.array(["2021-01-01", "2020-01-01"], "datetime64")))
    assert exported(dates, monkeypatch)["svm"].y.tolist() == SIGNS.tolist()
