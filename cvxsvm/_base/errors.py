"""Everything that cvxsvm raises or warns."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cvxsvm._base.text import legible

if TYPE_CHECKING:  # the command imports this module even for --help
    import numpy as np


class Error(Exception):
    """The root of every cvxsvm error."""

    def __str__(self) -> str:
        return legible(super().__str__())


class InputError(Error, ValueError):
    """The input cannot be used as given. The message names the cause and the remedy."""


class TooLargeError(InputError):
    """The input is past a size limit."""


class InvalidKernelError(InputError):
    """The Gram matrix K is not symmetric and positive semidefinite.

    Attributes:
        witness: A vector v with vᵀKv < 0, or None if the fault is asymmetry.
    """

    def __init__(self, message: str, witness: np.ndarray | None = None) -> None:
        super().__init__(message)
        self.witness = witness


class NotApplicableError(Error):
    """The request has no meaning for this problem. The message says what to use instead."""


class SolveError(Error):
    """No answer was found at all."""


class NotSeparableError(Error):
    """A hard margin was asked of data that no plane separates.

    Attributes:
        weights: The witness, one non-negative weight a row, with Σ weightᵢ yᵢ φ(xᵢ) = 0.
            They sum to 1 over each class, or over all rows when there is no bias.
    """

    _unrounded: Any = None  # as they were found, which may be in fractions

    def __init__(self, message: str, weights: Any = None) -> None:  # unpickling omits it
        super().__init__(message)
        self.weights = weights


class InaccurateWarning(UserWarning):
    """An answer was returned that is not certified, or has fewer digits than it should."""


_COLLECTED: ContextVar[list[str] | None] = ContextVar("collected", default=None)


@contextmanager
def inaccuracies() -> Iterator[list[str]]:
    """List this thread's messages of inaccuracy, in place of warnings. Other threads still warn."""
    messages: list[str] = []
    token = _COLLECTED.set(messages)
    try:
        yield messages
    finally:
        _COLLECTED.reset(token)


def warn_inaccurate(message: str) -> None:
    """Issue an ``InaccurateWarning`` that points at the first caller outside the package."""
    if (messages := _COLLECTED.get()) is not None:
        messages.append(message)
        return
    package, frame, level = Path(__file__).parents[1], sys._getframe(), 1
    while frame.f_back and Path(frame.f_code.co_filename).is_relative_to(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, InaccurateWarning, stacklevel=level)
