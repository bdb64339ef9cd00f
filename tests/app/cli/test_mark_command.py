"""`cvxsvm mark`, on a folder of model-written files."""

import csv
import sys

import pytest

from cvxsvm.app.cli import main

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
        status = main(["mark", "*.py", "--csv", "marks.csv", *flags])
        with open("marks.csv", encoding="utf-8-sig", newline="") as table:
            rows = {row["file"]: row for row in csv.DictReader(table)}
        return status, capfd.readouterr(), rows

    return run


def test_a_class_gets_a_table_and_a_csv(marked, tmp_path):
    status, printed, rows = marked({"numpy.py": RIGHT, "=b.py": RIGHT.replace("C=C", "C=C / 2")})
    assert status == 1
    assert "no sandbox" in printed.err
    assert "noise" not in printed.out + printed.err
    assert ["=b.py", "FAIL", "missing_half"] in map(str.split, printed.out.splitlines())
    assert "1 of 2 passed" in printed.out
    assert rows["numpy.py"]["result"] == "pass"
    assert "Answer key" in rows["'=b.py"]["explanation"]
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.slow
def test_an_endless_loop_costs_one_row(marked):
    files = {"a.py": ENDLESS, "b.py": "def solve(X, y, C): return X[0], 0"}
    _, _, rows = marked(files, "--timeout", "8")
    assert [row["causes"] for row in rows.values()] == ["timed_out", "not_optimal"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "cause", "words"),
    [
        ("def solve(:", "not_loaded", "SyntaxError"),
        ("\nname = input()", "not_loaded", "EOFError at line 2"),
        ("from numpy.linalg import solve", "not_loaded", "no solver"),
        ("def f(X, y, C): pass\ndef g(X, y, C): pass", "not_loaded", "several functions"),
        (
            RIGHT + "import cvxsvm.analysis.diagnosis.slips as s; del s.named",
            "not_marked",
            "by hand",
        ),
        ("import os\nos._exit(0)", "crashed", "status 0"),
        ("def mine(X, y, C):\n    raise OSError('\\x1b[2J')", "raised", "OSError at line 2"),
    ],
)
def test_a_broken_file_gets_a_plain_row(marked, text, cause, words):
    _, printed, rows = marked({"a.py": text})
    assert rows["a.py"]["causes"] == cause
    assert words in printed.out
    assert "\x1b" not in printed.out + rows["a.py"]["explanation"]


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
