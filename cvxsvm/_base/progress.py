"""Progress of long work, drawn on a terminal or in a notebook and then erased.

Only the main thread draws, and only its outermost task. Work inside that task keeps it moving.
"""

import importlib.util
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")

# In seconds: how long work may take unannounced, and the least time between two drawings.
_PATIENCE, _FRAME = 0.5, 0.1


class _Task:
    def __init__(self, description: str, total: int | None, delay: float) -> None:
        self.description, self.total, self.done = description, total, 0
        self.due = time.monotonic() + delay
        self.bar: Any = None

    def draw(self) -> None:
        if time.monotonic() < self.due:
            return
        if self.bar is None:
            self.bar = _bar()
            self.bar.add_task(self.description, total=self.total, count="")
            self.bar.start()
        count = f"{self.done}/{self.total}" if self.total else f"step {self.done}"
        shown = count if self.done or self.total else ""
        self.bar.update(self.bar.task_ids[0], completed=self.done, count=shown, refresh=True)
        self.due = time.monotonic() + _FRAME


_shown: list[_Task] = []


def track(items: Sequence[Item], description: str) -> Iterable[Item]:
    """The items, with a bar that counts them."""
    with working(description, len(items)) as task:
        for item in items:
            step()
            yield item
            task.done += 1


@contextmanager
def working(description: str, total: int | None = None) -> Iterator[_Task]:
    """A task. With no ``total``, it counts each ``step`` that is taken inside it."""
    on_terminal = bool(sys.stderr and sys.stderr.isatty())
    task = _Task(description, total, 0 if total and on_terminal else _PATIENCE)
    if _shown or not _on_main_thread() or not (on_terminal or _in_notebook()):
        yield task
        return
    _shown.append(task)
    try:
        yield task
    finally:
        _shown.clear()
        if task.bar is not None:
            task.bar.stop()


def step() -> None:
    """Mark one step of a solver's loop. A job that the playground has abandoned ends here."""
    if getattr(threading.current_thread(), "abandoned", False):
        raise KeyboardInterrupt
    if _shown and _on_main_thread():
        _shown[0].done += _shown[0].total is None
        _shown[0].draw()


def _on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _in_notebook() -> bool:
    """rich draws there with a widget."""
    return "ipykernel" in sys.modules and importlib.util.find_spec("ipywidgets") is not None


def _bar() -> Any:
    from rich import console, progress

    class Console(console.Console):
        def show_cursor(self, show: bool = True) -> bool:
            return False  # a command that Ctrl-C ends at once could not bring it back

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[count]}"),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
