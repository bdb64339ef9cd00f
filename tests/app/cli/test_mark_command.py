"""`cvxsvm mark`, on a folder of model-written files."""

import csv
import json
import sys

import pytest

from cvxsvm.app.cli import main, parser, submission

RIGHT = """
from sklearn.svm import SVC
print("α noise")

def solve(X, y, C):
    return SVC(kernel="linear", C=C).fit(X, y)

if __name__ == "__main__":
    raise RuntimeError
"""
ENDLESS = "def solve(X, y, C):\n    while True: pass"


@pytest.fixture
def marked(tmp_path, monkeypatch, capfd):
    """Mark these files, and give the status, the output and the CSV's rows by file."""
    monkeypatch.chdir(tmp_path)

    def run(files, *flags):
        for name, text in files.items():
            (tmp_path / name).write_text(text, "utf-8")
        status = main(["mark", "*.*py*", "--csv", "marks.csv", *flags])
        with open("marks.csv", encoding="utf-8-sig", newline="") as table:
            rows = {row["file"]: row for row in csv.DictReader(table)}
        return status, capfd.readouterr(), rows

    return run


def test_a_class_gets_a_table_and_a_csv(marked, tmp_path):
    status, printed, rows = marked({"numpy.py": RIGHT, "=b.py": RIGHT.replace("C=C", "C=C / 2")})
    assert status == 1
    assert "no sandbox" in printed.err
    assert "noise" not in printed.out + printed.err
    assert printed.out.splitlines()[1].split()[:3] == ["=b.py", "FAIL", "missing_half"]
    assert "1 of 2 passed" in printed.out
    right = rows["numpy.py"]
    assert (right["result"], right["firm"], right["notes"]) == ("pass", "True", "uses sklearn.svm")
    assert float(right["error"]) < 0.01 < float(rows["'=b.py"]["error"])
    assert "Answer key" in rows["'=b.py"]["explanation"]
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.slow
def test_an_endless_loop_costs_one_row(marked):
    files = {"a.py": ENDLESS, "b.py": "def solve(X, y, C): return X[0], 0"}
    _, _, rows = marked(files | {"c.py": RIGHT + "while True: pass"}, "--timeout", "8")
    assert [row["causes"] for row in rows.values()] == ["timed_out", "not_optimal", "not_marked"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "cause", "words"),
    [
        ("def solve(:", "not_loaded", "SyntaxError"),
        ("\nname = input()", "not_loaded", "line 2 raised EOFError"),
        ("from numpy.linalg import solve", "not_loaded", "no solver"),
        ("def f(X, y, C): pass\ndef g(X, y, C): pass", "ambiguous", "unmarked"),
        (
            RIGHT + "import cvxsvm.analysis.diagnosis.slips as s; del s.named",
            "not_marked",
            "by hand",
        ),
        ("import os\ndef solve(X, y, C): os._exit(0)", "crashed", "status 0"),
        (RIGHT + "import os; os._exit(0)", "not_marked", "before its solver"),
        ("from absent import f\ndef solve(X, y, C): f()", "not_marked", "needs 'absent'"),
        ("def solve(X, y, C): import absent", "not_marked", "needs 'absent'"),
        ("import absent\n@absent.jit\ndef solve(X, y, C): pass", "not_marked", "needs 'absent'"),
        ("import absent\ndef solve(X, y, C): 1 / 0", "raised", "ZeroDivisionError"),
        ("def solve(X, y, C): f()", "raised", "NameError"),
        ("def mine(X, y, C):\n    raise OSError('\\x1b[2J')", "raised", "Its line 2"),
    ],
)
def test_a_broken_file_gets_a_plain_row(marked, text, cause, words):
    _, printed, rows = marked({"a.py": text})
    assert rows["a.py"]["causes"] == cause
    assert words in printed.out
    assert "\x1b" not in printed.out + rows["a.py"]["explanation"]


NOTEBOOK = [
    "%matplotlib inline\n!pip list\nfrom google.colab import drive\nfrom sklearn.svm import SVC",
    "def rbf_kernel(x, z, sigma): pass\ndef plot(X, y, C): pass",
    "this is not Python",
    "%%time\nclass Mine:\n    def __init__(self, C): self.C = C\n    def fit(self, X, y):\n"
    "        found = SVC(kernel='linear', C=self.C).fit(X, y)\n"
    "        self.w, self.b = found.coef_, found.intercept_",
    "name = input()",
]
PARALLEL = """
import sys
import joblib
from sklearn.svm import SVC

def one(X, y, C):
    return SVC(kernel="linear", C=C).fit(X, y)

def solve(X, y, C):
    assert sys.stderr is not sys.__stderr__  # which a Windows console could not write to
    return joblib.Parallel(n_jobs=2)(joblib.delayed(one)(X, y, C) for _ in range(2))[0]
"""
BY_CVXSVM = """
import cvxsvm
from sklearn.svm import SVC
SVC().fit([[0], [1]], [0, 1])  # to compare with, and no part of the solver

def solve(X, y, C):
    found = cvxsvm.optimum(cvxsvm.SVM(X, y, C=C))
    return found.w, found.b
"""


@pytest.mark.slow
def test_a_notebooks_class_is_marked_whatever_else_fails(marked):
    cells = [{"cell_type": "code", "source": text.splitlines(True)} for text in NOTEBOOK]
    cells.insert(0, {"cell_type": "markdown", "source": "raise SystemExit"})
    status, printed, _ = marked({"a.ipynb": json.dumps({"cells": cells})})
    assert status == 0
    assert "cell 2, line 3 raised ModuleNotFoundError" in printed.out


@pytest.mark.parametrize(
    "code",
    [
        "def poly(x, z, c): pass",
        "def train(X, y, rate=0.1, lam=0.1): pass",
        "def solve(P, q, G, h): pass\ndef baseline(X, y, C): pass",
        "def fit(X, y, C): pass\nclass Mine:\n    def fit(self, X, y, C): pass",
        "class Mine:\n    def optimise(self, X, y, C): pass",
        "class Mine:\n    def optimise(self, X, y, C): pass\ndef bounds(X, y, C): pass",
        "def run(A, t, price): pass\ndef prepare(X, y, C): pass\ndef other(A, t, reg): pass",
        "def baseline(X, y, C): return X[0], 0",
    ],
)
def test_no_solver_is_guessed(code):
    options, names = parser().parse_args(["mark", "a.py"]), {"__name__": "__main__"}
    exec(code, names)
    assert submission._marked(names, submission.task_of(options), options).causes == ("ambiguous",)


def test_ipythons_lines_are_skipped_and_no_line_of_python_is(tmp_path):
    lines = ["!echo it's", "x = (7", "% 4)", "if x:", "    %time x", 'y = """', "!a", '"""', "x?"]
    (path := tmp_path / "a.py").write_text("\n".join([*lines, "?x"]))
    names = {}
    assert submission._load(path, names) == []
    assert (names["x"], names["y"]) == (3, "\n!a\n")


def test_a_continued_command_or_a_missing_module_costs_no_other_import(tmp_path):
    (path := tmp_path / "a.py").write_text("!pip install a \\\n  b \\\n  c\nimport absent, math")
    names = {}
    (failure,) = submission._load(path, names)
    assert failure == "line 4 raised ModuleNotFoundError: No module named 'absent'"
    assert "math" in names


@pytest.mark.slow
def test_a_solver_may_start_workers(marked):
    assert marked({"a.py": PARALLEL}, "--timeout", "120")[0] == 0


@pytest.mark.slow
def test_only_what_the_solver_calls_is_forbidden(marked):
    _, _, rows = marked({"a.py": RIGHT, "b.py": BY_CVXSVM}, "--forbid", "sklearn", "cvxopt")
    assert [row["causes"] for row in rows.values()] == ["forbidden", ""]
    assert rows["b.py"]["notes"] == "uses cvxsvm"


@pytest.mark.slow
def test_the_task_and_the_function_can_be_named(marked):
    files = {"a.py": RIGHT.replace("solve", "svm").replace('kernel="linear"', "gamma=0.5")}
    assert marked(files, "--function", "svm", "--kernel", "rbf", "--gamma", "0.5")[0] == 0
    _, printed, rows = marked(files, "--kernel", "rbf", "--gamma", "2", "--explain")
    assert rows["a.py"]["causes"] == "wrong_gamma"
    assert "Answer key" in printed.out


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such file name")
def test_a_file_name_cannot_forge_a_row(marked):
    _, printed, _ = marked({"a.py  pass\nb\x1b.py": ""})
    assert r"a.py  pass\nb\x1b.py  FAIL" in printed.out


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["absent.py"], "not a file"),
        (["--kernel", "rbf"], "--gamma"),
        (["--timeout", "0"], "--timeout"),
        (["--tolerance", "-1"], "tolerance"),
        (["--task", "absent"], "no built-in"),
        (["--forbid", "scikit-learn"], "sklearn.svm"),
        (["--csv", "a.py"], "overwrite"),
        (["--csv", "absent/marks.csv"], "marks.csv"),
    ],
)
def test_bad_input_is_refused_before_any_file_runs(flags, words, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.py").write_text("open('ran', 'w')")
    assert main(["mark", "a.py", *flags]) == 2
    assert words in capfd.readouterr().err
    assert not (tmp_path / "ran").exists()
