"""Long compiled calls, made so that Ctrl-C still stops them and progress is still drawn.

Python hears Ctrl-C only between the steps of its main thread. So the call is made elsewhere, and
the main thread does nothing but wait.
"""

import contextvars
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from cvxsvm import progress
from cvxsvm.errors import SolveError

Result = TypeVar("Result")

# On a matrix of fewer entries than this, no call of BLAS or LIBSVM takes a second.
LARGE = 1_000_000

_POLL_SECONDS = 0.05
_CHILD = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from cvxsvm.waiting import serve; serve()"
)


class _Worker(threading.Thread):
    """``progress.step`` ends it once it is ``abandoned``."""

    def __init__(self, work: Callable[[], Any]) -> None:
        super().__init__(daemon=True)
        self.work, self.context = work, contextvars.copy_context()  # it holds NumPy's errstate
        self.finished, self.abandoned = threading.Event(), False

    def run(self) -> None:
        self.outcome = self.context.run(_outcome, self.work)
        self.finished.set()


@contextmanager
def ctrl_c(handler: Any) -> Iterator[None]:
    """For a while, have Ctrl-C end the program at once, or raise ``KeyboardInterrupt``.

    If the user has arranged anything else for it, that stays.
    """
    before = signal.getsignal(signal.SIGINT)
    if not progress.on_main_thread() or before not in (signal.SIG_DFL, signal.default_int_handler):
        yield
        return
    signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def in_thread(description: str, work: Callable[[], Result], *, large: bool = True) -> Result:
    """``work()``, whose calls release the interpreter lock. Unless ``large``, no thread is made.

    After Ctrl-C, the call that is under way runs to its end in the background.
    """
    with progress.working(description):
        if not (large and progress.on_main_thread()):
            return work()
        worker, handler = _Worker(work), signal.getsignal(signal.SIGINT)
        try:
            worker.start()
            while not worker.finished.wait(_POLL_SECONDS):
                if handler is not None:  # ECOS, OSQP and SCS take the signal for themselves
                    signal.signal(signal.SIGINT, handler)
                progress.redraw()
        finally:
            worker.abandoned = True
    return _unwrapped(*worker.outcome)


def in_process(description: str, work: Callable[[], Result]) -> Result:
    """``work()``, whose calls hold the interpreter lock, as FLINT's do. It must be picklable."""
    command, pipe = [sys.executable, "-P", "-c", _CHILD], subprocess.PIPE
    child: Any = subprocess.Popen(command, 0, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    with child, ctrl_c(signal.default_int_handler):  # so that we live to end the child

        def ask() -> tuple[Any, BaseException | None]:
            try:
                child.stdin.write(pickle.dumps(sys.path) + pickle.dumps(work))
                return pickle.loads(child.stdout.read())
            except (OSError, EOFError, pickle.UnpicklingError):
                raise SolveError(
                    f"{description} failed, as its process ended with status {child.wait()}. "
                    "It may have run out of memory. Use a smaller problem."
                ) from None

        try:
            return _unwrapped(*in_thread(description, ask))
        finally:
            child.kill()
            child.wait()  # after Ctrl-C, Popen would give up within a quarter of a second


def serve() -> None:
    """The other side of ``in_process``."""
    work = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_leave_with_the_parent, daemon=True).start()
    with open(sys.stdout.fileno(), "wb") as pipe:
        pipe.write(pickle.dumps(_outcome(work)))


def _leave_with_the_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # which returns only once the parent's end is closed
    signal.raise_signal(signal.SIGTERM)


def _outcome(work: Callable[[], Any]) -> tuple[Any, BaseException | None]:
    try:
        return work(), None
    except BaseException as error:
        return None, error


def _unwrapped(value: Any, error: BaseException | None) -> Any:
    if error is not None:
        raise error
    return value
