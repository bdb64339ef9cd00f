"""The manual's pages on homework are true."""

import re
from pathlib import Path

import pytest
from common import ROOT
from matplotlib import pyplot

from cvxsvm.app.cli import main
from cvxsvm.homework.handouts import file_stem


def test_the_examples_run():
    pytest.importorskip("cvxopt")
    page = (ROOT / "docs" / "homework.md").read_text("utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)
    assert len(blocks) == 3
    exec("\n".join(blocks), {})
    pyplot.close()
    assert f"`{file_stem('Ada', 'hard')}.md`" in page


def test_the_example_of_marking_one_solver_runs():
    page = (ROOT / "docs" / "marking.md").read_text("utf-8").split("## One solver")[1]
    (block,) = re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)
    assert "\nassert " in block
    exec(block, {})


@pytest.mark.slow
def test_the_assignment_runs_from_setting_to_gradebook(tmp_path, monkeypatch, capfd):
    page = (ROOT / "docs" / "marking.md").read_text("utf-8").split("\n## ")[1]
    *files, command, table, grading = re.findall(r"^```\w+\n(.*?)^```", page, re.M | re.S)
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()
    for code in files:
        Path(code.split()[1]).write_text(code, "utf-8")
    assert main(command.split()[1:]) == 1
    printed = capfd.readouterr().out.replace("\\", "/")
    assert re.sub(r"\d\d%", "", printed).startswith(re.sub(r"\d\d%", "", table))
    exec(grading, {})
    rows = Path("gradebook.csv").read_text("utf-8").splitlines()[1:]
    assert [row.split(",")[:3] for row in rows] == [["ada", "10", "True"], ["bo", "0", "False"]]
