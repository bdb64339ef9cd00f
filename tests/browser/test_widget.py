"""``cvxsvm.playground`` in JupyterLab."""

import json
import pickle

import numpy as np
import pandas as pd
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
def lab(serve, tab, tmp_path, request):
    """JupyterLab, with settings of its own, and a notebook whose cells have been run."""
    cells, size = request.param
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    write(
        v4.new_notebook(cells=list(map(v4.new_code_cell, cells)), metadata=kernel),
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
        page = tab(address.replace("/lab?", "/lab/tree/a.ipynb?"), *size)
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)
        command(page, "notebook:run-all-cells")
        expect(page.get_by_text("saved 5")).to_be_attached(timeout=90_000)
        yield page


def command(page, name, **arguments):
    page.evaluate("call => { jupyterapp.commands.execute(...call) }", [name, arguments])


@pytest.mark.parametrize("lab", [(CELLS, (1600, 1000))], indirect=True)
def test_widgets_in_a_notebook(lab, tmp_path):
    mine, other, mine_again = (Playground(lab, index) for index in range(3))
    mine.shell.scroll_into_view_if_needed()
    mine.assert_shows(SVM(X, Y, C=5))

    # Each of these keys is also a shortcut of JupyterLab's.
    mine.drag(X[4], [2, 0.2])
    lab.evaluate(NOTE_COMMANDS)
    for key in ["a", "f", "ArrowUp", "d", "d", "x", "b", "f", "Control+z", "Enter"]:
        lab.keyboard.press(key)
    mine.settle()
    assert lab.evaluate("executed") == []
    mine["#kernel"].select_option("rbf")
    mine["#gamma [type=range]"].fill("0")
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


@pytest.mark.parametrize("lab", [([CELLS[0], CELLS[-1]], (1280, 720))], indirect=True)
def test_the_notebook_keeps_its_keys_and_a_restart_loses_no_point(lab, tmp_path):
    play = Playground(lab)
    play["#modes [value=map]"].check()
    play.settle().shell.scroll_into_view_if_needed()
    for part in ("#A-editor", "#picture", "#verdict b"):
        expect(play[part]).to_be_in_viewport(ratio=0.99)
    play["#modes [value=optimum]"].check()

    play.drag(X[4], [2, 0.2])
    lab.evaluate(NOTE_COMMANDS)
    lab.keyboard.press("Control+s")
    expect(lab.locator(".jp-mod-dirty")).to_have_count(0)
    lab.wait_for_function("() => executed.includes('docmanager:save')")
    assert "saved 5" in (tmp_path / "a.ipynb").read_text("utf-8")
    lab.keyboard.press("Shift+Enter")
    expect(lab.locator(".jp-InputPrompt").first).to_have_text("[3]:")
    play.assert_shows(SVM(X, Y, C=5))
    for count, control in enumerate(["#C-number", "#kernel", "#C-slider", "#clear"], 4):
        play.settle()[control].press("Shift+Enter")
        expect(lab.locator(".jp-InputPrompt").first).to_have_text(f"[{count}]:")

    play.shell.scroll_into_view_if_needed()
    play.drag(X[4], [2, 0.2])
    play.settle()
    command(lab, "notebook:restart-kernel")
    lab.get_by_role("button", name="Confirm Kernel Restart").click()
    expect(play["#sentence"]).to_contain_text("Run the cell again")
    assert "Certified" not in play.text("#verdict")
    play.drag(X[0], [0.5, 1])
    assert "Waiting" not in play.text("#verdict")
    saved = pd.read_csv(play.saved("csv", tmp_path))
    np.testing.assert_allclose(saved.iloc[:, :2], [[0.5, 1], *X[1:4], [2, 0.2]], atol=0.03)
    assert saved["label"].tolist() == Y
