"""The command as a program, and the Makefile that installs it."""

import io
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from common import ROOT
from packaging.requirements import Requirement

import cvxsvm
from cvxsvm.app.cli import main

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def test_version(command):
    assert command("--version") == (0, f"cvxsvm {cvxsvm.__version__}\n", "")


@pytest.mark.parametrize("page", ["README.md", "docs/index.md"])
def test_the_docs_name_this_versions_wheel(page):
    assert f"cvxsvm-{cvxsvm.__version__}-py3-none-any.whl" in (ROOT / page).read_text("utf-8")


@pytest.mark.parametrize("arguments", [["--help"], ["solve", "--help"], ["--version"]])
def test_help_loads_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "cvxsvm", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT, check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "cvxsvm.app.cli" in loaded
    assert not loaded & {"numpy", "scipy", "pandas", "cvxpy", "sklearn", "matplotlib", "rich"}


@pytest.mark.parametrize(("stream", "flags"), [("stdout", []), ("stderr", ["--json"])])
def test_redirected_output_is_utf8_and_the_stream_is_then_as_it_was(
    tmp_path, monkeypatch, stream, flags
):
    (tmp_path / "a.csv").write_text("0,flat\n1,flat\n3,горб\n4,горб\n", "utf-8")
    redirected = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr(sys, stream, redirected)
    assert main(["solve", str(tmp_path / "a.csv"), *flags]) == 0
    assert "'flat' as −1 (2 rows) and 'горб' as +1" in redirected.buffer.getvalue().decode()
    assert (redirected.encoding, redirected.errors) == ("cp1252", "strict")


def test_a_closed_pipe_ends_it_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "cvxsvm", "--version"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, cwd=ROOT)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def required(**machine):
    requirements = map(Requirement, PROJECT["dependencies"])
    return {r.name: r.specifier for r in requirements if not r.marker or r.marker.evaluate(machine)}


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13"])
@pytest.mark.parametrize("machine", ["arm64", "aarch64", "ARM64", "x86_64", "AMD64"])
def test_ecos_is_required_only_where_it_has_a_wheel(machine, python):
    """``make wheels`` asks the package index itself."""
    has_wheel = machine in ("x86_64", "AMD64") and python != "3.13"
    assert ("ecos" in required(platform_machine=machine, python_version=python)) == has_wheel


def test_the_floors_exclude_what_fails_and_admit_what_hosted_notebooks_pin():
    """``make floors`` runs every test at them."""
    floors = required()
    failing = {"osqp": "1.0.0", "numpy": "2.0.0", "threadpoolctl": "3.4", "python-flint": "0.8"}
    working = {"osqp": "1.0.4", "numpy": "2.0.1", "threadpoolctl": "3.5", "rich": "13.9.4"}
    assert not any(version in floors[name] for name, version in failing.items())
    assert all(version in floors[name] for name, version in (working | {"pandas": "2.2.2"}).items())


# Enough of a Python for the Makefile. Like the real venv, it keeps an interpreter that is there.
STAND_IN = """#!/bin/sh
case "$*" in
  -V) echo Python 3.{minor} ;;
  -c*) exit $(({minor} < 11)) ;;
  *venv\\ *) [ "$3" = --clear ] && rm -rf .venv
    mkdir -p .venv/bin; [ -e .venv/bin/python ] || cp "$0" .venv/bin/python ;;
  *pip*) [ {installs} = True ] && cp "$0" .venv/bin/cvxsvm ;;
  *) echo ran on 3.{minor} ;;
esac
"""


@pytest.mark.skipif(not shutil.which("make") or os.name != "posix", reason="needs make")
def test_make_names_a_python_that_is_too_old_and_then_recovers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, name)
    for name, minor in {"python3": 9, "too_new": 99, "good": 12, "better": 13}.items():
        Path(name).write_text(STAND_IN.format(minor=minor, installs=minor in (12, 13)))
        Path(name).chmod(0o755)

    def make(*arguments):
        environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
        done = subprocess.run(["make", *arguments], capture_output=True, text=True, env=environment)
        return done.stdout if done.returncode == 0 else done.stderr

    assert "needs Python 3.11 or later, but python3 is: Python 3.9" in make("run")
    assert "ran on" not in make("run", "PYTHON=too_new")
    assert "ran on 3.12" in make("run", "PYTHON=good")
    assert make("run") == "ran on 3.12\n"
    assert "ran on 3.13" in make("run", "PYTHON=better")
