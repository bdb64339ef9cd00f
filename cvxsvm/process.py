"""Settings of the whole process that a solve borrows, and gives back even among threads."""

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


_thread_pools = cache(lambda: ThreadpoolController().select(user_api="blas"))
_blas_threads = [1]  # as they were before the limit


def _limited() -> AbstractContextManager[Any]:
    pools = _thread_pools()
    _blas_threads[0] = max((pool.num_threads for pool in pools.lib_controllers), default=1)
    return pools.limit(limits=1)


# NumPy's BLAS threads and SciPy's get in each other's way, which can quadruple a solve's time.
one_blas_thread = _Shared(_limited)

# Also wraps any call of a library that edits the warning filters itself, as scikit-learn does.
quiet_solvers = _Shared(_without_solver_warnings)


def cores() -> int:
    """Inside ``one_blas_thread``, how many threads BLAS had, and so how many the user allows."""
    return _blas_threads[0]
