"""Ctrl-C ends the command, leaves no process behind, and still works after a solve."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from common import BASE, ROOT, SOLVERS

import cvxsvm
from cvxsvm.app.cli import main

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and named pipes")


@pytest.mark.parametrize("solver", SOLVERS)
def test_ctrl_c_is_heard_after_a_solver_breaks_down(solver):
    """ECOS leaves by a way that does not give the signal back."""
    cvxsvm.compare(cvxsvm.SVR(np.arange(6)[:, None], [0, 1, 2, 3, 4, -1e9]), solvers=[solver])
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)


def test_a_formulation_solves_off_the_main_thread():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(cvxsvm.primal(BASE).solve).result().certified


@pytest.mark.skipif("ECOS" not in SOLVERS, reason="needs ECOS")
@pytest.mark.filterwarnings("ignore::cvxsvm.InaccurateWarning")
def test_a_solver_that_is_cut_short_is_not_certified():
    """After Ctrl-C, as at its last iteration, ECOS may call what it holds "close to optimal"."""
    anything = dict.fromkeys(["abstol_inacc", "reltol_inacc", "feastol_inacc"], 1e300)
    form = cvxsvm.primal(BASE)
    assert not form.solve("ECOS", max_iters=1, **anything).certified
    assert form.problem.status == "optimal_inaccurate"


@pytest.mark.parametrize("argv", [["show", "dual"], None])
@pytest.mark.parametrize("handler", [signal.default_int_handler, signal.SIG_IGN, print])
def test_main_leaves_the_handler_as_it_found_it(monkeypatch, argv, handler):
    during = []
    monkeypatch.setattr(sys, "argv", ["cvxsvm", "show", "dual"])
    monkeypatch.setattr(
        "cvxsvm.app.cli.checks.show", lambda _: during.append(signal.getsignal(signal.SIGINT))
    )
    signal.signal(signal.SIGINT, handler)
    main(argv)
    as_a_program = argv is None and handler is signal.default_int_handler
    assert during == [signal.SIG_DFL if as_a_program else handler]
    assert signal.getsignal(signal.SIGINT) is handler


def interrupted(tmp_path, subcommand):
    """The command's status, and the id of the process that ran the user's file, after Ctrl-C."""
    os.mkfifo(pipe := tmp_path / "pipe")
    (file := tmp_path / "endless.py").write_text(
        f"import os, pathlib, time\npathlib.Path({str(pipe)!r}).write_text(str(os.getpid()))\n"
        "time.sleep(600)\n"
    )
    with subprocess.Popen([sys.executable, "-m", "cvxsvm", subcommand, file], cwd=ROOT) as command:
        running = int(pipe.read_text())
        command.send_signal(signal.SIGINT)
    return command.returncode, running


@pytest.mark.slow
@posix_only
def test_the_operating_system_ends_the_command(tmp_path):
    assert interrupted(tmp_path, "suite")[0] == -signal.SIGINT


@pytest.mark.slow
@posix_only
def test_mark_leaves_no_students_process_behind(tmp_path):
    status, student = interrupted(tmp_path, "mark")
    assert status == 130
    with pytest.raises(ProcessLookupError):
        os.kill(student, 0)
