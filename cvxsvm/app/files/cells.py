"""What the text of a cell means: a number, a missing value or a name."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

# As R, NumPy, Weka, Excel, SQL and SAS write a missing value.
_MISSING = {"", "na", "nan", "?", "#n/a", "n/a", "<na>", "null", "none", "."}
_VALUE = re.compile(r"(?i)[-+−]?[.,]?\d([\d.,]|['’\s]\d{3})*(e[-+]?\d+)?|nan|n/a|null|[?.]|-?inf")
# Digits in groups, with _ for the mark. India's groups have two digits, but for the last.
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(_\d\d\d?)*_\d{3}([.,]\d+)?")
_TYPESET = str.maketrans("−’\u00a0\u2009\u202f", "-'   ")


@dataclass(frozen=True)
class Notation:
    """How numbers are written. With None for ``decimal``, only whole numbers are read."""

    decimal: str | None = "."
    thousands: str = ""

    def number(self, cell: str) -> float:
        """The cell as a float, or NaN if it is not a finite number."""
        cell = cell if cell.isascii() else cell.translate(_TYPESET)
        # pandas' own option does not check the groups, and so reads 1,5 as 15.
        if self.thousands and _GROUPED.fullmatch(cell.replace(self.thousands, "_")):
            cell = cell.replace(self.thousands, "")
        if any(mark in cell for mark in "_.," if mark != self.decimal):
            return math.nan
        try:
            value = float(cell.replace(",", "."))
        except ValueError:
            return math.nan
        return value if math.isfinite(value) else math.nan

    def numbers(self, cells: pd.Series) -> np.ndarray:
        codes, distinct = pd.factorize(cells)
        return np.array([*map(self.number, distinct.tolist())], float)[codes]


def notations(decimal: str | None = None, thousands: str | None = None) -> list[Notation]:
    """Those with the marks that are given, the plainest first."""
    groupings = [thousands.translate(_TYPESET)] if thousands else ["", ",", ".", " ", "'"]
    return [Notation(d, t) for t in groupings for d in decimal or ".," if d != t]


def is_number(cell: str) -> bool:
    """Whether it is one in any notation."""
    return any(math.isfinite(notation.number(cell)) for notation in notations())


def is_missing(cell: str) -> bool:
    """Whether the cell is empty, or holds a usual mark for a missing value."""
    return cell.casefold() in _MISSING


def are_names(cells: Iterable[str]) -> bool:
    """Whether no cell is a number, or could stand in for one."""
    return not any(map(_VALUE.fullmatch, cells))


def normal(text: str) -> str:
    """With single spaces, and in one of Unicode's two ways to write a letter such as é."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def folded(text: str) -> str:
    return normal(text.casefold())


def as_cells(column: pd.Series) -> pd.Series:
    """Values of any type as stripped text, which is empty where one is missing."""
    codes, distinct = pd.factorize(column)  # a missing value has the code −1
    cells = np.array([*map(as_cell, distinct.tolist()), ""], object)
    return pd.Series(cells[codes], column.index, dtype=object)


def as_cell(value: object) -> str:
    """A float keeps every digit, and a whole one loses its point."""
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()
