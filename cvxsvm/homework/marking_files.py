"""Marking a file in a process of its own, so that a crash or an endless loop costs one mark.

This is no sandbox: the file runs with all the rights of whoever marks it.
"""

import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from cvxsvm._base.errors import SolveError
from cvxsvm.homework.marking import Mark


def mark_file(path: Path, *, function: str | None, seconds: float, **task: Any) -> Mark:
    """``mark`` a function of the file, with the options in ``task``.

    The result has no counterexample but the one in its text. Its causes can also be
    ``not_loaded``, ``timed_out``, ``crashed`` and ``not_marked``.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        order, result = Path(folder, "order.pickle"), Path(folder, "result.json")
        order.write_bytes(pickle.dumps((path.resolve(), function, task, result)))
        status = _run(order, path.resolve().parent, seconds)
        with suppress(OSError, ValueError):
            causes, explanation = json.loads(result.read_text("utf-8"))
            return Mark(causes=tuple(causes), counterexample=None, explanation=explanation)
    if status is None:
        cause = "timed_out"
        text = f"It was stopped after {seconds:g} seconds. Look for a loop that never ends."
    else:
        cause, text = "crashed", f"It ended Python with status {status}, before it was marked."
    return Mark(causes=(cause,), counterexample=None, explanation=f"Failed. {text}")


def _run(order: Path, folder: Path, seconds: float) -> int | None:
    """The process's exit status, or None if it ran out of time."""
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),  # this very cvxsvm
        "PYTHONUTF8": "1",  # printing α must not fail on Windows
        "MPLBACKEND": "Agg",  # plt.show() must not wait for a window to be closed
    }
    # -P keeps a student's numpy.py from standing in for NumPy, and -B leaves the folder clean.
    command = [sys.executable, "-P", "-B", "-m", "cvxsvm.homework.marking_process", str(order)]
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            assert process.stdout is not None
            if not process.stdout.readline():  # so that our own imports are not on the clock
                raise SolveError("Python could not start the marking. See its message above.")
            return process.wait(seconds)
        except subprocess.TimeoutExpired:
            return None
        finally:
            if sys.platform != "win32":  # with any processes that it started
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.wait()  # after Ctrl-C, Popen would not wait for it to die
