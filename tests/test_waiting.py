"""Long solves show progress, and stop on Ctrl-C."""

import contextlib
import io
import os
import pickle
import select
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from common import BASE, ROOT, SOLVERS, blobs

import cvxsvm
from cvxsvm import SVM, process, progress, waiting

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and a terminal")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def drawn(monkeypatch):
    """What some work draws on a stream, with no wait before the first drawing."""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_PATIENCE", 0)

    def drawn(work, stream):
        with contextlib.redirect_stderr(stream):
            work()
        return stream.getvalue()

    return drawn


@pytest.mark.parametrize(
    ("work", "parts"),
    [
        (lambda: cvxsvm.optimum(BASE.replace(C=2)), ["Solving", "step 1"]),
        (lambda: cvxsvm.exact(BASE), ["Proving in fractions"]),
        (lambda: cvxsvm.path(BASE, [1, 2, 3]), ["Following the path", "0/3"]),
        (lambda: cvxsvm.full_path(BASE), ["Following the path", "step "]),
    ],
)
def test_progress_is_drawn_on_a_terminal_and_then_erased(drawn, work, parts):
    text = drawn(work, Terminal())
    assert all(part in text for part in parts)
    assert text.endswith("\x1b[2K")
    assert "\x1b[?25l" not in text  # the cursor stays
    assert drawn(work, io.StringIO()) == ""


def test_only_the_outermost_task_is_drawn(drawn):
    assert "Solving" not in drawn(lambda: cvxsvm.path(BASE, [1, 2, 3]), Terminal())


def test_quick_work_draws_nothing(drawn, monkeypatch):
    monkeypatch.setattr(progress, "_PATIENCE", 60)
    assert drawn(lambda: cvxsvm.optimum(BASE.replace(C=3)), Terminal()) == ""


@posix_only
def test_ctrl_c_ends_the_wait_and_then_the_abandoned_loop():
    released, ended, handler = threading.Event(), threading.Event(), signal.getsignal(signal.SIGINT)

    def work():
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        released.wait(20)  # as a compiled call would
        try:
            progress.step()
        except KeyboardInterrupt:
            ended.set()

    with pytest.raises(KeyboardInterrupt):
        waiting.in_thread("Working", work)
    released.set()
    assert ended.wait(20)
    assert signal.getsignal(signal.SIGINT) is handler


@pytest.mark.parametrize("solver", SOLVERS)
def test_ctrl_c_is_heard_after_a_solver_breaks_down(monkeypatch, solver):
    """ECOS leaves by a way that does not give the signal back."""
    monkeypatch.setattr(waiting, "_POLL_SECONDS", 60)  # as a poll takes it back by chance
    cvxsvm.compare(cvxsvm.SVR(np.arange(6)[:, None], [0, 1, 2, 3, 4, -1e9]), solvers=[solver])
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)


@pytest.mark.parametrize("solver", [*SOLVERS, "SCS"])
def test_ctrl_c_is_heard_after_solves_that_overlap(solver):
    """A solver that starts second would give back the first one's handler."""
    forms = [cvxsvm.primal(SVM(*blobs(200, 5, 0.1))) for _ in range(8)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda form: form.solve(solver), forms))
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)


def test_a_handler_that_is_set_during_a_solve_stays():
    """A notebook sets one for each cell, while a thread may still be solving."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with process.same_ctrl_c:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)


def test_a_proof_in_another_process_is_the_same_proof(monkeypatch):
    class Label(int):
        """No other process can import this."""

    X, y = blobs()
    svm = SVM(X, np.array([Label(label) for label in y], object), C=0.3)
    here = cvxsvm.exact(svm)
    monkeypatch.setattr("cvxsvm.reference.slow_proofs._FEW_ENTRIES", 0)
    monkeypatch.setattr("cvxsvm.reference.exact.prove_in_fractions", None)  # so not here
    assert cvxsvm.exact(svm) == here
    with pytest.raises(cvxsvm.NotSeparableError) as caught:
        cvxsvm.exact(SVM([[0], [1], [2]], [0, 1, 0], C=np.inf))
    assert caught.value.weights.tolist() == [0.5, 1, 0.5]


def test_a_process_leaves_if_its_parent_does():
    command = [sys.executable, "-c", "from cvxsvm.waiting import serve; serve()"]
    work = pickle.dumps(partial(time.sleep, 600))
    assert subprocess.run(command, input=work, cwd=ROOT, timeout=60).returncode != 0


@posix_only
def test_ctrl_c_leaves_no_process_that_is_slow_to_die(monkeypatch):
    """After Ctrl-C, Popen by itself waits only a quarter of a second."""
    children, kill = [], subprocess.Popen.kill

    def kill_late(child):
        children.append(child)
        threading.Timer(0.5, kill, [child]).start()

    monkeypatch.setattr(subprocess.Popen, "kill", kill_late)
    code = """if True:
        import os, signal, time
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.kill(os.getppid(), signal.SIGINT)
        time.sleep(600)
    """
    with pytest.raises(KeyboardInterrupt):
        waiting.in_process("Working", partial(exec, code, {}))
    assert [child.returncode for child in children] == [-signal.SIGKILL]


def test_a_process_that_dies_is_an_error():
    with pytest.raises(cvxsvm.SolveError, match="status 3"):
        waiting.in_process("Working", partial(os._exit, 3))


CATCHERS = {name: (name, {}) for name in (*SOLVERS, "SCS") if name != "CLARABEL"}
if "ECOS" in SOLVERS:
    ANYTHING_IS_CLOSE = dict.fromkeys(["abstol_inacc", "reltol_inacc", "feastol_inacc"], 1e300)
    CATCHERS["ECOS, close to optimal"] = ("ECOS", ANYTHING_IS_CLOSE)


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize(("solver", "options"), CATCHERS.values(), ids=CATCHERS)
def test_a_solver_that_catches_ctrl_c_does_not_keep_it(monkeypatch, solver, options):
    """With no wait to take it back, the signal reaches the solver's own handler."""
    monkeypatch.setattr(waiting, "in_thread", lambda _, work, **__: work())
    svm = SVM(*blobs(15_000, 50, 0.1))  # seconds of work, which a stalled sender cannot miss
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    command = ["sh", "-c", f"while sleep 0.005; do kill -INT {os.getpid()}; done"]
    with subprocess.Popen(command) as sender:
        try:
            with pytest.raises(KeyboardInterrupt):
                cvxsvm.primal(svm).solve(solver, **options)
        finally:
            sender.kill()
            sender.wait()
            time.sleep(0.1)
            signal.signal(signal.SIGINT, previous)
    assert cvxsvm.primal(BASE).solve(solver).certified  # nor does it stop the next solve


SETUP = """
import numpy as np, cvxsvm
from cvxsvm.kernels import RBF, Polynomial
def svm(n, d, **terms):
    random = np.random.default_rng(0)
    return cvxsvm.SVM(random.normal(size=(n, d)), np.arange(n) % 2, **terms)
"""
LONG = {
    "Proving in fractions": "cvxsvm.exact(svm(600, 10, kernel=Polynomial(6)))",
    "Solving": "cvxsvm.optimum(svm(9000, 10, kernel=RBF(0.1), C=10))",
    "Following the path": "cvxsvm.full_path(svm(3000, 10, kernel=RBF(0.1)))",
    "Running CLARABEL": "cvxsvm.primal(svm(30000, 60)).solve('CLARABEL')",
    "Running OSQP": "cvxsvm.primal(svm(30000, 60)).solve('OSQP')",
}


def interrupted(arguments, shown):
    """The status of a program that gets Ctrl-C once it has drawn those words ten times."""
    import pty

    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "PYTHONPATH": str(ROOT)}
    program = subprocess.Popen(
        [sys.executable, *arguments],
        stdout=subprocess.DEVNULL,
        stderr=theirs,
        env=environment,
        start_new_session=True,
    )
    try:
        text = b""
        while text.count(shown.encode()) < 10:
            assert select.select([ours], [], [], 120)[0], text
            text += os.read(ours, 65536)
        program.send_signal(signal.SIGINT)
        status = program.wait(2)
        with pytest.raises(ProcessLookupError):  # nor is any child of it left
            os.killpg(program.pid, 0)
        return status
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(program.pid, signal.SIGKILL)
        os.close(ours)
        os.close(theirs)


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize("shown", LONG)
def test_python_shows_progress_and_stops_within_two_seconds(shown):
    code = f"{SETUP}try: {LONG[shown]}\nexcept KeyboardInterrupt: import os; os._exit(42)"
    assert interrupted(["-c", code], shown) == 42


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize(
    ("flags", "shown"), [("solve --exact", "Proving in fractions"), ("compare", "Comparing")]
)
def test_the_command_shows_progress_and_stops_within_two_seconds(tmp_path, flags, shown):
    X, y = blobs(600, 10, 0.1)
    np.savetxt(tmp_path / "a.txt", np.column_stack([X, y]))
    problem = [tmp_path / "a.txt", "--kernel", "poly", "--degree", "6", "--gamma", "0.1"]
    assert interrupted(["-m", "cvxsvm", *flags.split(), *problem], shown) in (-signal.SIGINT, 130)
