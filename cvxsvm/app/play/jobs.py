"""Work that a newer question can take the place of.

A hard margin under a kernel can take half a minute, and the whole path a few seconds. So the
work runs in a thread, and the front end asks again until it is done, or asks for something else.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any


class _Job(threading.Thread):
    """``progress.step`` ends it once it is ``abandoned``."""

    def __init__(self, question: Any, work: Callable[[], Any]) -> None:
        super().__init__(daemon=True)
        self.question, self.work, self.abandoned = question, work, False
        self.outcome: Future[Any] = Future()

    def run(self) -> None:
        try:
            self.outcome.set_result(self.work())
        except KeyboardInterrupt:
            self.outcome.cancel()
        except BaseException as error:
            self.outcome.set_exception(error)


class Jobs:
    """One job for each asker, which is a tab or a view of a widget."""

    def __init__(self) -> None:
        self._latest: dict[Any, _Job] = {}
        self._lock = threading.Lock()

    def start(self, asker: Any, question: Any, work: Callable[[], Any]) -> Future[Any]:
        """The outcome of ``work()``, which is not begun again if the question is the same."""
        with self._lock:
            job = self._latest.get(asker)
            if job is None or job.question != question:
                if job is not None:
                    job.abandoned = True
                job = self._latest[asker] = _Job(question, work)
                job.start()
            return job.outcome
