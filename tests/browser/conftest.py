"""The built wheel, installed outside the checkout, and one Chromium to drive it."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from importlib import import_module

import pytest
from common import ROOT
from playwright.sync_api import expect, sync_playwright

pytest.register_assert_rewrite("driving")
driving = import_module("driving")  # after that, so that its assertions explain themselves
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """An environment in which ``cvxsvm`` is the wheel's."""
    folder = tmp_path_factory.mktemp("installed")
    source, site = folder / "source", folder / "site"
    shutil.copytree(ROOT / "cvxsvm", source / "cvxsvm")  # so that no old build/ gets into it
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site, source]
    subprocess.run(pip, check=True)
    shutil.rmtree(source)
    environment = os.environ | {"PYTHONPATH": str(site)}
    where = [sys.executable, "-c", "import cvxsvm; print(cvxsvm.__file__)"]
    assert str(site) in subprocess.check_output(where, cwd=folder, env=environment, text=True)
    return environment


@pytest.fixture(scope="session")
def serve(installed):
    @contextmanager
    def serve(folder, *command, **variables):
        """Run a module until the block ends, for its process and the first address it prints."""
        log = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        command = [sys.executable, "-m", *command]
        with subprocess.Popen(command, cwd=folder, env=installed | variables, **log) as process:
            try:
                found = (re.search(r"http://127\S+", line) for line in process.stdout)
                yield process, next(filter(None, found))[0]
            finally:
                process.kill()  # asked politely, Jupyter can wait for ever on a restarting kernel

    return serve


@pytest.fixture(scope="session")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "Install Chromium, or give its path as CHROMIUM."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def tab(browser):
    """Open a tab at an address. An error in any of the playground's scripts fails the test."""
    errors = []
    with ExitStack() as stack:

        def tab(address, width=1280, height=720, **options):
            context = browser.new_context(viewport={"width": width, "height": height}, **options)
            page = stack.enter_context(context).new_page()
            page.on("pageerror", lambda error: errors.append(error.stack or error.message))
            page.goto(address)
            return page

        yield tab
    assert [error for error in errors if "/static/lab/" not in error] == []


@pytest.fixture(scope="module")
def address(serve, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("page"), *driving.PLAY) as (_, found):
        yield found


@pytest.fixture
def play(tab, address):
    return driving.Playground(tab(address))
