import json
from pathlib import Path

import pytest

from cvxsvm.app.cli import main


@pytest.fixture
def command(tmp_path, capsys, monkeypatch):
    """Run the command in an empty folder, for its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(list(map(str, arguments))), *capsys.readouterr())


@pytest.fixture
def run(command):
    """Run a subcommand on a file with this text."""

    def run(subcommand, text, *flags):
        Path("data.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return command(subcommand, "data.csv", *flags)

    return run


@pytest.fixture
def answer(command):
    """The JSON of a command that must succeed, with what else it printed as ``said``."""

    def answer(*arguments):
        status, out, err = command(*arguments, "--json")
        assert status == 0, err
        return json.loads(out) | {"said": err}

    return answer


@pytest.fixture
def refusal(command):
    """The message of a command that must refuse its input."""

    def refusal(*arguments):
        status, out, err = command(*arguments, "--json")
        assert (status, out) == (2, ""), err
        return err[err.index("cvxsvm: ") :]

    return refusal
