"""Settings of the whole process that a solve borrows, and gives back even among threads."""

import ctypes
import signal
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

# The solvers' own complaints say nothing that the certificate does not.
_SOLVER_MODULES = r"(cvxpy|osqp|ecos|scs|scipy|numpy|sklearn\.svm|cvxsvm\.solving)\b"


class _Shared:
    """A setting that the first thread to enter makes, and the last to leave undoes.

    If each thread saved and restored it, the last would restore another thread's change.
    """

    def __init__(self, setting: Callable[[], AbstractContextManager[Any]]) -> None:
        self._setting, self._undo = setting, ExitStack()
        self._lock, self._users = threading.Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._undo.enter_context(self._setting())
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._undo.close()


@contextmanager
def _without_solver_warnings() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=_SOLVER_MODULES)
        yield


# Also wraps any call of a library that edits the warning filters itself, as scikit-learn does.
quiet_solvers = _Shared(_without_solver_warnings)

# The signal module neither sees what compiled code installs, nor works off the main thread.
_native_handler = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int)(
    ("PyOS_getsig", ctypes.pythonapi)
)
_set_native_handler = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)(
    ("PyOS_setsig", ctypes.pythonapi)
)


@contextmanager
def _restoring_ctrl_c() -> Iterator[None]:
    chosen, native = signal.getsignal(signal.SIGINT), _native_handler(signal.SIGINT)
    try:
        yield
    finally:
        chosen_anew = signal.getsignal(signal.SIGINT) is not chosen
        if not chosen_anew and _native_handler(signal.SIGINT) != native:
            _set_native_handler(signal.SIGINT, native)


# Solvers take Ctrl-C for themselves. ECOS keeps it when it breaks down, and so do ECOS and OSQP
# when their solves overlap. Python would then never hear it again.
same_ctrl_c = _Shared(_restoring_ctrl_c)

_thread_pools = cache(lambda: ThreadpoolController().select(user_api="blas"))
_limiting, _blas_threads = threading.Lock(), [1]  # the count is as it was before the limit


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """NumPy's BLAS threads and SciPy's get in each other's way, which can quadruple a solve's time.

    threadpoolctl lets only the thread that set a limit undo it. So while one thread holds the
    limit, any other just goes ahead.
    """
    if not _limiting.acquire(blocking=False):
        yield
        return
    try:
        pools = _thread_pools()
        _blas_threads[0] = max((pool.num_threads for pool in pools.lib_controllers), default=1)
        with pools.limit(limits=1):
            yield
    finally:
        _limiting.release()


def cores() -> int:
    """Inside ``one_blas_thread``, how many threads BLAS had, and so how many the user allows."""
    return _blas_threads[0]
