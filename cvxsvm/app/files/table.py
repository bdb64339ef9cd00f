"""What every format is read into, the options that say how, and what a cell's text means."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cvxsvm._base.errors import InputError

# As R, NumPy, Weka, Excel, SQL and SAS write a missing value.
_MISSING = {"", "na", "nan", "?", "#n/a", "n/a", "<na>", "null", "none", "."}
_VALUE = re.compile(r"[-+−]?[\d.,]+(e[-+]?\d+)?|nan|n/a|null|\?|-?inf", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What the user has said about a file. Each field is the flag of the same name."""

    label: str | None = None
    drop: Sequence[str] = ()
    drop_missing: bool = False
    classes: Sequence[str] | None = None
    header: bool | None = None
    skip_rows: int = 0
    separator: str | None = None
    decimal: str = "."
    encoding: str = "utf-8"
    sheet: str | None = None
    arrays: Sequence[str] | None = None
    zero_based: bool = False

    def __post_init__(self) -> None:
        if self.skip_rows < 0:
            raise InputError(f"--skip-rows must be 0 or more, not {self.skip_rows}.")


@dataclass(frozen=True, eq=False, kw_only=True)
class DataTable:
    """The samples of a file, with rows and columns numbered as the user sees them there.

    Attributes:
        path: The file, as messages name it.
        values: Every cell as a float. One that is empty or is no number is NaN.
        text: The cells of the label, and of each column that does not hold numbers alone.
        names: The header, or nothing if there is none.
        label: The column of labels, if the format fixes it.
        indexed: Whether the columns are LIBSVM's indices, so that an absent one is all zero.
        thin: The features of a large sparse file, by its own indices. ``values`` then has none.
        notes: What the user should know of how the file was read.
    """

    path: Path | str
    values: pd.DataFrame
    text: dict[int, pd.Series]
    names: dict[int, str] = field(default_factory=dict)
    label: int | None = None
    indexed: bool = False
    thin: Any = None
    notes: Sequence[str] = ()

    @property
    def columns(self) -> list[int]:
        if self.thin is None:
            return self.values.columns.tolist()
        return list(range(min(self.thin.indices.min(), 1), self.thin.shape[1]))

    def cells(self, column: int) -> pd.Series:
        """A column as text."""
        return self.text[column] if column in self.text else as_cells(self.values[column])

    def numbers(self, column: int) -> pd.Series:
        """A column as floats, with NaN where a cell is no number."""
        if column != APART:
            return self.values[column]
        return pd.Series(parse(self.text[APART], "."), self.values.index)

    def heading(self, column: int) -> str:
        """What the column is called in results."""
        return self.names.get(column) or f"{'feature' if self.indexed else 'column'} {column}"

    def place(self, row: int, column: int) -> str:
        """Where a cell is, for a message."""
        if column == self.label:
            return f"row {row}"
        name = f" ({self.names[column]!r})" if self.names.get(column) else ""
        return f"row {row}, {'index' if self.indexed else 'column'} {column}{name}"


# Where a format holds the labels apart from the features, they are given this column.
APART = -1


def as_cells(column: pd.Series) -> pd.Series:
    """Values of any type as stripped text, which is empty where one is missing."""
    spell = _as_text if column.dtype.kind == "f" else lambda value: str(value).strip()
    codes, distinct = pd.factorize(column)  # a missing value has the code −1
    cells = np.array([*map(spell, distinct.tolist()), ""], object)
    return pd.Series(cells[codes], column.index, dtype=object)


def _as_text(value: float) -> str:
    """With every digit, and a whole number without its point."""
    return repr(value).removesuffix(".0")


def split(frame: pd.DataFrame, decimal: str = ".") -> tuple[pd.DataFrame, dict[int, pd.Series]]:
    """The ``values`` and ``text`` of a frame in which only some columns are of a numeric type."""
    wordy = [column for column, dtype in frame.dtypes.items() if dtype.kind not in "iuf"]
    text = {column: as_cells(frame[column]) for column in wordy}
    values = np.empty(frame.shape, order="F")
    for j, (column, entries) in enumerate(frame.items()):
        values[:, j] = parse(text[column], decimal) if column in text else entries
    return pd.DataFrame(values, frame.index, frame.columns, copy=False), text


def part(values: pd.DataFrame, rows: Any, columns: Sequence[int]) -> pd.DataFrame:
    """Those columns in the rows of a mask. Unlike ``loc``, it copies only what it must."""
    at = values.columns.get_indexer(columns)
    is_run = len(at) and (np.diff(at) == 1).all()
    chosen = values.iloc[:, at[0] : at[-1] + 1] if is_run else values.iloc[:, at]
    return chosen if rows.all() else chosen[rows]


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
