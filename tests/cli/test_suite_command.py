"""``cvxsvm suite`` on a student's file."""

import re

import pytest
from common import ROOT

from cvxsvm.cli import main

PAGE = (ROOT / "docs" / "suite.md").read_text("utf-8")
SLIPPED = re.search(r"```python\n(.*?)\nresult =", PAGE, re.S)[1]
RIGHT = SLIPPED.replace("cp.sum_squares(w)", "cp.sum_squares(w) / 2") + "\ndef other(x): return x"
FLAGS = ["--solvers", "clarabel", "--without", "A", "weights", "no_bias"]


@pytest.mark.parametrize(
    ("code", "name", "status", "said"),
    [
        (RIGHT, "", 0, "agrees on"),
        (RIGHT, ":mine", 0, "agrees on"),
        (SLIPPED, "", 1, "cvxsvm.SVM("),
        (RIGHT, ":yours", 2, "no function called 'yours'"),
        ("x = 1", "", 2, "Name one"),
        ("def f(:", "", 2, "SyntaxError"),
    ],
)
def test_the_status_and_the_message(tmp_path, capsys, code, name, status, said):
    (tmp_path / "mine.py").write_text(code, "utf-8")
    assert main(["suite", f"{tmp_path / 'mine.py'}{name}", *FLAGS]) == status
    assert said in "".join(capsys.readouterr())
