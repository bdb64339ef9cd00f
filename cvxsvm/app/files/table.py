"""What every format is read into, and the options that say how."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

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
    model: str = "svm"
    kernel: str | None = None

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
        declared: Whether the format declares its classes, so that each spelling is one.
        names: The header, or nothing if there is none.
        label: The column of labels, if the format fixes it.
        sparse: The features of a LIBSVM file, by its own indices. If it is large, ``values`` has
            the labels alone.
        notes: What the user should know of how the file was read.
    """

    path: Path | str
    values: pd.DataFrame
    text: dict[int, pd.Series] = field(default_factory=dict)
    notation: Notation = Notation()
    declared: bool = False
    names: dict[int, str] = field(default_factory=dict)
    label: int | None = None
    sparse: Any = None
    notes: Sequence[str] = ()

    @property
    def indexed(self) -> bool:
        """Whether the columns are LIBSVM's indices, so that an absent one is all zero."""
        return self.sparse is not None

    @cached_property
    def columns(self) -> dict[int, str]:
        """The columns that a flag may name, each with its name if it has one."""
        if self.indexed:
            return dict.fromkeys(
                range(self.sparse.indices.min(initial=1), self.sparse.shape[1]), ""
            )
        return {j: self.names.get(j, "") for j in self.values if j != APART}

    def with_labels(self, labels: Any) -> Self:
        """With a label for each row, held apart from the columns."""
        cells, values = as_cells(pd.Series(labels, self.values.index)), self.values.copy(deep=False)
        values[APART] = self.notation.numbers(cells)
        return replace(self, values=values, text={APART: cells}, label=APART)

    def cells(self, column: int) -> pd.Series:
        """A column as text."""
        return self.text[column] if column in self.text else as_cells(self.values[column])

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
