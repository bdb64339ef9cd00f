"""What the text of a cell means: a number, a missing value, a name or a class."""

import math
import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

# As R, NumPy, Weka, Excel, SQL and SAS write a missing value.
_MISSING = {"", "na", "nan", "?", "#n/a", "n/a", "<na>", "null", "none", "."}
_VALUE = re.compile(r"[-+−]?[\d.,]+(e[-+]?\d+)?|nan|n/a|null|\?|-?inf", re.IGNORECASE)


def parse(cells: pd.Series, decimal: str) -> np.ndarray:
    """The cells as floats, with NaN for any that is not a finite number."""
    codes, distinct = pd.factorize(cells)
    return np.array([number(cell, decimal) for cell in distinct.tolist()], float)[codes]


def number(cell: str, decimal: str) -> float:
    """One cell as a float, or NaN."""
    if "_" in cell or (decimal == "," and "." in cell):  # 1.234 could be a thousand and more
        return math.nan
    try:
        value = float(cell.replace(decimal, ".").replace("−", "-"))
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


def is_missing(cell: str) -> bool:
    """Whether the cell is empty, or holds a usual mark for a missing value."""
    return cell.casefold() in _MISSING


def are_names(cells: Iterable[str]) -> bool:
    """Whether no cell is a number, or could stand in for one."""
    return not any(map(_VALUE.fullmatch, cells))


def key(label: str, decimal: str = ".") -> float | str:
    """A label made comparable: 1, +1 and 1.0 are one class, and so are Yes and YES."""
    value = number(label, decimal)
    return " ".join(label.casefold().split()) if math.isnan(value) else value


def keys(labels: pd.Series, decimal: str) -> pd.Series:
    """The ``key`` of each label."""
    codes, distinct = pd.factorize(labels)
    found = np.array([key(label, decimal) for label in distinct.tolist()], object)
    return pd.Series(found[codes], labels.index, dtype=object)


def items(given: Iterable[str], known: Iterable[str]) -> list[str]:
    """The values of a flag, given apart or joined by commas."""
    whole = set(known)
    return [part for item in given for part in ([item] if item in whole else item.split(","))]
