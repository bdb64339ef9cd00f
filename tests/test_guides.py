"""The examples in the guides for instructors and for authors of solvers."""

import subprocess
import sys

import pytest
from test_project import python_blocks, read


@pytest.mark.parametrize("page", ["instructors", "solvers", "accuracy"])
def test_the_examples_in_a_guide_run(page):
    code = "\n".join(python_blocks(read(f"docs/{page}.md")))
    assert "\nassert " in code
    exec(code, {})


def run_the_test_file(folder, *, centre):
    """What pytest prints for the test file of the guide for solvers, with this as its centre."""
    code = python_blocks(read("docs/solvers.md"))[-1].replace("X.mean(axis=0)", centre)
    (folder / "test_solver.py").write_text(code, "utf-8")
    command = [sys.executable, "-m", "pytest", "-q"]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout


@pytest.mark.slow
def test_the_test_file_for_solvers_passes(tmp_path):
    summary = run_the_test_file(tmp_path, centre="X.mean(axis=0)").splitlines()[-1]
    assert summary.startswith("8 passed")


@pytest.mark.slow
def test_it_fails_a_solver_that_does_not_centre(tmp_path):
    *_, failure, summary = run_the_test_file(tmp_path, centre="0 * X[0]").splitlines()
    assert "[far from the origin]" in failure
    assert summary.startswith("1 failed, 7 passed")
