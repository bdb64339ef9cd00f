"""The guides: their examples run, and the page of formulations leaves none out."""

import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from test_project import python_blocks, read

from cvxsvm import formulations
from cvxsvm.equivalence.catalogue import RECIPES


@pytest.mark.parametrize("page", ["solvers", "accuracy", "formulations"])
def test_the_examples_in_a_guide_run(page):
    code = "\n".join(python_blocks(read(f"docs/{page}.md")))
    assert "\nassert " in code
    exec(code, {})


def test_the_page_of_formulations_has_a_row_for_each_that_links_to_its_file():
    """docs/conf.py makes a section from each such row."""
    row = r"^\| \[`(\w+)`\]\(\.\./cvxsvm/formulations/(\w+)\.py\) \| .+ \| .+ \|$"
    listed = re.findall(row, read("docs/formulations.md"), re.M)
    modules = {name: getattr(formulations, name).__module__ for name in formulations.__all__}
    assert sorted(listed) == sorted((name, path.split(".")[-1]) for name, path in modules.items())


def test_the_map_shows_every_form_of_the_five_models():
    words = re.findall(r"<!-- (\w+) -->", read("docs/formulations.svg"))  # Matplotlib's comments
    assert set(RECIPES) <= set(words)


def run_the_test_file(folder, *, centre):
    """The tests that pass and those that fail in the guide for solvers, with this as its centre."""
    code = python_blocks(read("docs/solvers.md"))[-1].replace("X.mean(axis=0)", centre)
    (folder / "test_solver.py").write_text(code, "utf-8")
    # What pytest prints changes with CI, COLUMNS and FORCE_COLOR. Its report does not.
    subprocess.run([sys.executable, "-m", "pytest", "--junit-xml=report.xml"], cwd=folder)
    cases = list(ElementTree.parse(folder / "report.xml").iter("testcase"))
    passed = [case.get("name") for case in cases if len(case) == 0]
    failed = [case.get("name") for case in cases if case.find("failure") is not None]
    assert len(passed) + len(failed) == len(cases) == 8
    return passed, failed


@pytest.mark.slow
def test_the_test_file_for_solvers_passes(tmp_path):
    passed, _ = run_the_test_file(tmp_path, centre="X.mean(axis=0)")
    assert len(passed) == 8


@pytest.mark.slow
def test_it_fails_a_solver_that_does_not_centre(tmp_path):
    _, (failure,) = run_the_test_file(tmp_path, centre="0 * X[0]")
    assert failure.endswith("[far from the origin]")
