"""``cvxsvm.playground`` in JupyterLab."""

import json
import pickle

import numpy as np
import pytest
from driving import Playground
from nbformat import v4, write
from playwright.sync_api import expect

from cvxsvm import SVM
from cvxsvm.app.play.scene import presets
from cvxsvm.kernels import RBF

X, Y = [[0, 0], [1, 2], [3, 1], [2, 3], [1.5, 0.5]], ["no", "no", "yes", "yes", "yes"]
CELLS = [
    f"import pickle, cvxsvm\nsvm = cvxsvm.SVM({X}, {Y}, C=5)\nmine = cvxsvm.playground(svm)\nmine",
    "cvxsvm.playground()",
    "mine",
    "%%html\n<style>* { letter-spacing: 1px } button { background: red !important }</style>",
    "pickle.dump(mine.svm, open('svm.pickle', 'wb'))\nprint('saved', len(mine.svm.y))",
]
NOTE_COMMANDS = """() => {
    window.executed = [];
    jupyterapp.commands.commandExecuted.connect((_, { id }) => executed.push(id));
}"""
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@pytest.fixture
def lab(serve, tab, tmp_path):
    """JupyterLab, with settings of its own, and a notebook whose cells have been run."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    write(
        v4.new_notebook(cells=list(map(v4.new_code_cell, CELLS)), metadata=kernel),
        tmp_path / "a.ipynb",
    )
    for name, values in SETTINGS.items():
        path = tmp_path / f"home/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    flags = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
    ]
    flags += ["--LabApp.extension_manager=readonly", "--LabApp.news_url=None"]
    home = dict.fromkeys(
        ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"], str(tmp_path / "home")
    )
    with serve(tmp_path, "jupyterlab", *flags, **home) as (_, address):
        page = tab(address.replace("/lab?", "/lab/tree/a.ipynb?"), 1600, 1000)
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)
        command(page, "notebook:run-all-cells")
        expect(page.get_by_text("saved 5")).to_be_attached(timeout=90_000)
        yield page


def command(page, name, **arguments):
    page.evaluate("call => { jupyterapp.commands.execute(...call) }", [name, arguments])


def test_widgets_in_a_notebook(lab, tmp_path):
    mine, other, mine_again = (Playground(lab, index) for index in range(3))
    mine.shell.scroll_into_view_if_needed()
    mine.assert_shows(SVM(X, Y, C=5))

    # Each of these keys is also a shortcut of JupyterLab's.
    mine.drag(X[4], [2, 0.2])
    lab.evaluate(NOTE_COMMANDS)
    for key in ["a", "f", "ArrowUp", "d", "d", "x", "b", "f", "Control+z", "Control+b"]:
        lab.keyboard.press(key)
    mine.settle()
    assert lab.evaluate("executed") == []
    mine["#kernel"].select_option("rbf")
    mine["#gamma input"].fill("0")
    mine.settle()

    lab.locator(".jp-CodeCell .cm-content").last.click()
    lab.keyboard.press("Control+Enter")
    expect(lab.get_by_text("saved 6")).to_be_attached()
    svm = pickle.loads((tmp_path / "svm.pickle").read_bytes())
    assert svm.classes[(svm.y > 0).astype(int)].tolist() == [*Y, "no"]
    np.testing.assert_allclose(svm.X[:5], [*X[:4], [2, 0.2]], atol=0.02)
    assert (svm.C, svm.kernel) == (5, RBF(1))
    mine.assert_shows(svm)
    mine_again.assert_shows(svm)
    other.assert_shows(next(iter(presets().values())).svm())

    expect(mine["#undo"]).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(mine["#undo"]).to_have_css("letter-spacing", "normal")
    expect(lab.locator(".jp-Toolbar svg path").first).not_to_have_css("stroke-linejoin", "round")
    command(lab, "apputils:change-theme", theme="JupyterLab Dark")
    expect(mine["#root"]).to_have_attribute("data-theme", "dark")

    command(lab, "docmanager:save")
    expect(lab.locator(".jp-mod-dirty")).to_have_count(0)
    lab.reload()
    Playground(lab).assert_shows(svm)
