"""Random choices that depend on a name alone, and on no library's random stream."""

import hashlib
from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


class Dice:
    """Rolls from the bytes of SHA-256(name, 0), SHA-256(name, 1), …, which a standard fixes."""

    def __init__(self, name: str) -> None:
        self._name, self._blocks, self._unused = name.encode("utf-8", "surrogatepass"), 0, 0

    def choice(self, items: Sequence[Item]) -> Item:
        """One of the items. Each is as likely as the next, to within len(items) in 2⁶⁴."""
        if self._unused < 2**64:
            block = hashlib.sha256(b"%b/%d" % (self._name, self._blocks)).digest()
            self._blocks, self._unused = self._blocks + 1, int.from_bytes(block, "big")
        self._unused, index = divmod(self._unused, len(items))
        return items[index]
