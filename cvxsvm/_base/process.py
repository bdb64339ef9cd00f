"""Settings of the whole process that a solve borrows, and gives back even among threads."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

# The solvers' own complaints say nothing that the certificate does not.
_SOLVER_MODULES = r"(cvxpy|osqp|ecos|scs|scipy|numpy|sklearn\.svm|cvxsvm\.equivalence)\b"


class _Quiet:
    """A filter on warnings that the first thread to enter adds, and the last to leave removes.

    If each thread saved and restored it, the last would restore another thread's change.
    """

    def __init__(self) -> None:
        self._lock, self._users, self._undo = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._undo.enter_context(warnings.catch_warnings())
                warnings.filterwarnings("ignore", module=_SOLVER_MODULES)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._undo.close()


# Also wraps any call of a library that edits the warning filters itself, as scikit-learn does.
quiet_solvers = _Quiet()

_thread_pools = cache(lambda: ThreadpoolController().select(user_api="blas"))
_limiting, _blas_threads = threading.Lock(), [1]  # the count is as it was before the limit


@contextmanager
def one_blas_thread() -> Iterator[int]:
    """NumPy's BLAS threads and SciPy's get in each other's way, which can quadruple a solve's time.

    threadpoolctl lets only the thread that set a limit undo it. So while one thread holds the
    limit, any other just goes ahead. Each is given the number of threads that BLAS had.
    """
    if not _limiting.acquire(blocking=False):
        yield _blas_threads[0]
        return
    try:
        pools = _thread_pools()
        _blas_threads[0] = max((pool.num_threads for pool in pools.lib_controllers), default=1)
        with pools.limit(limits=1):
            yield _blas_threads[0]
    finally:
        _limiting.release()
