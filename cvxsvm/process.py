"""Settings of the whole process that a solve borrows, and gives back even among threads."""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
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


_thread_pools = cache(ThreadpoolController)
_one_thread = _Shared(lambda: _thread_pools().limit(limits=1, user_api="blas"))

# Also wraps any call of a library that edits the warning filters itself, as scikit-learn does.
quiet_solvers = _Shared(_without_solver_warnings)


def one_blas_thread(wanted: bool) -> AbstractContextManager[None]:
    """Keep BLAS to one thread for a while, if that is wanted."""
    return _one_thread if wanted else nullcontext()
