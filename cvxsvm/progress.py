"""A progress bar for long loops, drawn only when standard error is a terminal."""

import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def track(items: Sequence[Item], description: str) -> Iterable[Item]:
    """The items, with a bar that disappears when they run out."""
    if not (sys.stderr and sys.stderr.isatty()):
        return items
    from rich import console, progress

    return progress.track(items, description, console=console.Console(stderr=True), transient=True)
