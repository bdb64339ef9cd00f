"""What an iterative method keeps of its run."""

from array import array

import numpy as np

# The iterates of one run hold at most this many numbers, which is 80 MB.
_MOST_ENTRIES = 10_000_000
# An array's own overhead is that of about this many numbers.
_OVERHEAD = 16


class Trace:
    """Every value of a run, and every ``stride``-th iterate. The stride doubles to save memory."""

    def __init__(self, width: int) -> None:
        self.values = array("d")
        self.iterates: list[np.ndarray] = []
        self.stride = 1
        self._room = max(_MOST_ENTRIES // (width + _OVERHEAD), 1)

    def add(self, value: float, iterate: np.ndarray) -> None:
        if len(self.values) % self.stride == 0:
            self.iterates.append(iterate)
        self.values.append(value)
        if len(self.iterates) > self._room:
            self.iterates, self.stride = self.iterates[::2], 2 * self.stride
