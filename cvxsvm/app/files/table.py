"""What every format is read into, and the options that say how."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cvxsvm._base.errors import InputError
from cvxsvm.app.files.cells import Notation, as_cells

# Where a format holds the labels apart from the features, they are given this column.
APART = -1


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What the user has said about a file. Each field is the flag of the same name."""

    label: str | None = None
    drop: Sequence[str] = ()
    keep: Sequence[str] = ()
    drop_missing: bool = False
    classes: Sequence[str] | None = None
    header: bool | None = None
    skip_rows: int = 0
    separator: str | None = None
    decimal: str | None = None
    thousands: str | None = None
    encoding: str = "utf-8"
    sheet: str | None = None
    arrays: Sequence[str] | None = None
    zero_based: bool = False

    def __post_init__(self) -> None:
        if self.skip_rows < 0:
            raise InputError(f"--skip-rows must be 0 or more, not {self.skip_rows}.")
        mark = self.thousands
        if mark is not None and (len(mark) != 1 or mark.isalnum() or mark == self.decimal):
            raise InputError(f"--thousands must be a sign unlike the decimal mark, not {mark!r}.")


@dataclass(frozen=True, eq=False, kw_only=True)
class DataTable:
    """The samples of a file, with rows and columns numbered as the user sees them there.

    Attributes:
        path: The file, as messages name it.
        values: Every cell as a float. One that is empty or is no number is NaN.
        text: The cells of the label, and at least of each column that is not all numbers.
        notation: How those cells write numbers.
        cased: Whether labels that differ only in letter case are different classes.
        names: The header, or nothing if there is none.
        label: The column of labels, if the format fixes it.
        indexed: Whether the columns are LIBSVM's indices, so that an absent one is all zero.
        sparse: The features of a large sparse file, by its own indices. ``values`` then has none.
        notes: What the user should know of how the file was read.
    """

    path: Path | str
    values: pd.DataFrame
    text: dict[int, pd.Series]
    notation: Notation = Notation()
    cased: bool = False
    names: dict[int, str] = field(default_factory=dict)
    label: int | None = None
    indexed: bool = False
    sparse: Any = None
    notes: Sequence[str] = ()

    @property
    def columns(self) -> list[int]:
        if self.sparse is None:
            return self.values.columns.tolist()
        return list(range(min(self.sparse.indices.min(), 1), self.sparse.shape[1]))

    def cells(self, column: int) -> pd.Series:
        """A column as text."""
        return self.text[column] if column in self.text else as_cells(self.values[column])

    def numbers(self, column: int) -> pd.Series:
        """A column as floats, with NaN where a cell is no number."""
        if column != APART:
            return self.values[column]
        return pd.Series(self.notation.numbers(self.text[APART]), self.values.index)

    def heading(self, column: int) -> str:
        """What the column is called in results."""
        if column == APART:
            return "the first field" if self.indexed else "the second array"
        return self.names.get(column) or f"{'feature' if self.indexed else 'column'} {column}"

    def place(self, row: int, column: int) -> str:
        """Where a cell is, for a message."""
        if column == self.label:
            return f"row {row}"
        name = f" ({self.names[column]!r})" if self.names.get(column) else ""
        return f"row {row}, {'index' if self.indexed else 'column'} {column}{name}"


def split(frame: pd.DataFrame, notation: Notation) -> tuple[pd.DataFrame, dict[int, pd.Series]]:
    """The ``values`` and ``text`` of a frame in which only some columns are of a numeric type."""
    text = {j: as_cells(frame[j]) for j, dtype in frame.dtypes.items() if dtype.kind not in "iuf"}
    values = np.empty(frame.shape, order="F")
    for j, (column, entries) in enumerate(frame.items()):
        values[:, j] = notation.numbers(text[column]) if column in text else entries
    return pd.DataFrame(values, frame.index, frame.columns, copy=False), text


def part(values: pd.DataFrame, rows: Any, columns: Sequence[int]) -> pd.DataFrame:
    """Those columns in the rows of a mask. Unlike ``loc``, it copies only what it must."""
    at = values.columns.get_indexer(columns)
    is_run = len(at) and (np.diff(at) == 1).all()
    chosen = values.iloc[:, at[0] : at[-1] + 1] if is_run else values.iloc[:, at]
    return chosen if rows.all() else chosen[rows]
