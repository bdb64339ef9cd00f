"""``cvxsvm suite`` on a student's file."""

import inspect
import json
import re

import pytest
from common import ROOT

from cvxsvm import formulations
from cvxsvm.app.cli import main

PAGE = (ROOT / "docs" / "suite.md").read_text("utf-8")
SLIPPED = re.search(r"```python\n(.*?)\nresult =", PAGE, re.S)[1]
RIGHT = SLIPPED.replace("cp.sum_squares(w)", "cp.sum_squares(w) / 2") + "\ndef other(x): return x"
OF_A_MODEL = SLIPPED.partition("def")[0] + re.search(r"def with_ones.*?\n\n\n", PAGE, re.S)[0]
FLAGS = ["--solvers", "clarabel", "--without", "A", "weights", "no_bias"]


PLAIN = inspect.getsource(formulations.margins).partition("def max_margin")[0]
HELPERS = """
def build(objective, constraints):
    return cp.Problem(objective, constraints)

def demonstrate(X, y):
    hard_margin(X, y).solve()

def _shared(X, y):
    return cp.Problem(cp.Minimize(0))

print("loaded")
"""
ALIASED = """
from sibling import base
def mine(X, y):
    return base(2 * X, y)
"""
WRAPPER = """
import cvxsvm.formulations
def mine(X, y):
    return cvxsvm.formulations.hard_margin(2 * X, y)
"""


@pytest.mark.parametrize(
    ("code", "name", "status", "said"),
    [
        (RIGHT, "", 0, "agrees on"),
        (RIGHT, ":mine", 0, "agrees on"),
        (OF_A_MODEL, "", 0, "with_ones     agrees on"),
        (SLIPPED, "", 1, "cvxsvm.SVM("),
        (PLAIN + HELPERS, "", 0, "hard_margin   agrees on"),
        (PLAIN.replace(">= 1]", ">= 2]"), "", 1, "hard_margin fails"),
        (PLAIN.replace("X.shape", "X.shap"), "", 1, "Its line 19"),
        (PLAIN + WRAPPER, "", 1, "mine fails"),
        (PLAIN + ALIASED, "", 1, "mine fails"),
        (PLAIN + HELPERS, "", 0, "Not tested: build, demonstrate"),
        (RIGHT, ":yours", 2, "no function called 'yours'"),
        ("x = 1", "", 2, "Name one"),
        ("def f(:", "", 2, "SyntaxError"),
        ("raise SystemExit(0)", "", 2, "SystemExit"),
    ],
    ids=range(14),
)
def test_the_status_and_the_message(tmp_path, capsys, code, name, status, said):
    (tmp_path / "mine.py").write_text(code, "utf-8")
    (tmp_path / "sibling.py").write_text("from cvxsvm.formulations import hard_margin as base")
    assert main(["suite", f"{tmp_path / 'mine.py'}{name}", *FLAGS]) == status
    assert said in "".join(capsys.readouterr())


def test_compare_takes_a_file_of_functions_and_a_built_in_name(tmp_path, capsys):
    (tmp_path / "mine.py").write_text(SLIPPED + '\nprint("loaded")', "utf-8")
    flags = ["--json", "--formulations", "dual", str(tmp_path / "mine.py")]
    assert main(["compare", str(ROOT / "examples" / "points.csv"), *flags]) == 1
    rows = json.loads(capsys.readouterr().out)["rows"]
    verdicts = {(row["formulation"], row["verdict"]) for row in rows}
    assert verdicts == {("dual", "agrees"), ("mine", "differs")}
