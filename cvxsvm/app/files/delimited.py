"""Text in rows and cells, such as CSV, as a ``DataTable``.

The first rows are read as text, to find the titles and the header. pandas then types the rest.
"""

import io
import math
import re
import string
from collections.abc import Callable, Sequence
from itertools import islice, repeat
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cvxsvm._base import limits
from cvxsvm._base.errors import InputError
from cvxsvm.app.files.columns import roles
from cvxsvm.app.files.table import (
    DataTable,
    Reading,
    are_names,
    is_missing,
    keys,
    number,
    part,
    split,
)

# From the first rows as text, whether the very first names the columns.
HeaderRule = Callable[[pd.DataFrame], bool]

# A comma comes after the others, since beside one of them it is more likely a decimal mark.
SEPARATORS = ("\t", ";", "|", ",")
# Excel's hint of the separator, and the fence around a pasted table.
_NO_ROW = re.compile(r"sep=.|```\w*")
# How many rows are read as text, and how many lines show the separator and the width.
_FIRST_ROWS, _SAMPLE = 100, 200

# Before 3.1, pandas' default parser misses the nearest float in a third of long numbers, and
# reads 0.000000000000000001 as 0. From 3.1 it is exact, and this option is deprecated.
_PANDAS = tuple(map(int, pd.__version__.split(".")[:2]))
EXACTLY = {"float_precision": "round_trip"} if _PANDAS < (3, 1) else {}


def read(path: Path | str, text: str, reading: Reading, has_header: HeaderRule) -> DataTable:
    lines = Lines(path, text, reading, lambda _: " ")
    lines.lines[0] = lines.lines[0].removeprefix("# ")  # how NumPy marks a header
    head, notes = _without_empty_columns(lines.cells(_FIRST_ROWS)), []
    while min(head.shape) > 1 and _is_title(head.iloc[0].tolist(), reading.decimal):
        notes.append(f"Row {head.index[0]} was skipped as a title.")
        head = _without_empty_columns(head.iloc[1:])
    header = has_header(head) if reading.header is None else reading.header
    if header and len(head) == 1:
        raise InputError(f"{path} has only a header. It needs two or more rows.")

    first_row = head.iloc[0].to_dict()
    label = roles(first_row, reading).label  # kept as text, so that +1 is still spelled so
    body = lines.parse(head.index[1 if header else 0], dtype={label: object})
    values, cells = split(body, reading.decimal)
    filled = ~np.isnan(values.to_numpy())
    for column, texts in cells.items():
        filled[:, column - 1] = texts != ""
    used = filled.any(axis=0) | values.columns.isin(head.columns)
    rows = filled.any(axis=1)
    return DataTable(
        path=path,
        values=part(values, rows, values.columns[used]),
        text={column: texts[rows] for column, texts in cells.items() if used[column - 1]},
        names={j: first_row.get(j, "") for j in values.columns[used]} if header else {},
        notes=notes,
    )


class Lines:
    """The lines that hold something, which keep their numbers in the file.

    ``otherwise`` gives the separator from the first lines, if most of them hold none.
    """

    def __init__(
        self, path: Path | str, text: str, reading: Reading, otherwise: Callable[[list[str]], str]
    ) -> None:
        lines = text.split("\n")[reading.skip_rows :]
        lines = ["" if _NO_ROW.fullmatch(line) else line for line in lines]
        self.path, self.decimal = path, reading.decimal
        sample = list(islice(filter(str.strip, lines), _SAMPLE))
        self.separator = _separator(reading.separator, sample) or otherwise(sample)
        blank = self.separator + string.whitespace
        first = reading.skip_rows + 1
        self.rows = [row for row, line in enumerate(lines, first) if line.strip(blank)]
        self.lines = [lines[row - first] for row in self.rows]
        if not self.lines:
            raise InputError(f"{path} has no rows.")
        if not self.separator.isascii():  # pandas' fast parser divides on single bytes only
            self.lines = [line.replace(self.separator, "\x01") for line in self.lines]
            self.separator = "\x01"

    def cells(self, most: int | None = None) -> pd.DataFrame:
        """The rows, or the first few, as stripped text."""
        raw = self.parse(self.rows[0], nrows=most, dtype=object)
        cells = [[c.strip() if isinstance(c, str) else "" for c in row] for row in raw.to_numpy()]
        filled = [any(row) for row in cells]
        if not any(filled):
            raise InputError(f"{self.path} has no rows.")
        return pd.DataFrame(cells, raw.index, raw.columns, dtype=object)[filled]

    def parse(self, row: int, **options: Any) -> pd.DataFrame:
        """The cells from that row on."""
        start = self.rows.index(row)
        try:
            try:
                frame = self._by_pandas(start, self.lines[:_SAMPLE], options)
            except pd.errors.ParserError:  # a later row may be wider, which is rare
                frame = self._by_pandas(start, self.lines, options)
        except (pd.errors.ParserError, OverflowError) as error:
            raise InputError(
                f"{self.path} is not a table ({str(error).strip()}). Check its quotation marks."
            ) from None
        spans = np.ones(len(frame), int)
        if start + len(frame) < len(self.lines):  # a quoted cell may hold line breaks
            cells = frame.select_dtypes(exclude="number").to_numpy()
            spans += ["".join(map(str, row)).count("\n") for row in cells]
        return frame.set_axis(np.array(self.rows)[start + np.cumsum(spans) - spans])

    def _by_pandas(self, start: int, sample: list[str], options: dict[str, Any]) -> pd.DataFrame:
        """With room for the widest line of the sample. Only an empty cell is taken as missing."""
        if self.separator == " ":
            width = 1 + max(map(len, map(str.split, sample)))
        else:
            width = 1 + max(map(str.count, sample, repeat(self.separator)))
        limits.DENSE.check(width * len(self.lines), str(self.path))
        lines = self.lines[start:]
        frame = pd.read_csv(
            _Stream(lines),
            sep=r"\s+" if self.separator == " " else self.separator,
            decimal=self.decimal,
            names=range(1, width + 1),
            keep_default_na=False,
            na_values=[""],
            # Asked for only where it is needed, as it slows pandas by half.
            skipinitialspace="nrows" in options or any(" " in line for line in lines),
            skip_blank_lines=False,
            low_memory=False,  # so that a column has one type, and every row's width is checked
            **EXACTLY,
            **options,
        )
        if not isinstance(frame.index, pd.RangeIndex):  # pandas' place for surplus cells
            raise pd.errors.ParserError("its rows run over several lines")
        return frame


class _Stream(io.TextIOBase):
    """Lines as a file for pandas, a batch at a time, which spares two copies of them all."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = iter(lines)

    def read(self, _: int | None = None) -> str:
        return "\n".join([*islice(self.lines, _FIRST_ROWS), ""])


def _separator(given: str | None, lines: list[str]) -> str | None:
    if given is None:
        lines = [re.sub(r'"[^"]*"', '""', line) for line in lines]
        found = (s for s in SEPARATORS if 2 * sum(s in line for line in lines) > len(lines))
        return next(found, None)
    separator = "\t" if given == r"\t" else given
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"--separator must be one character, such as ';', not {given!r}.")
    return separator


def _without_empty_columns(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.loc[:, (cells.to_numpy() != "").any(axis=0)]


def _is_title(row: list[str], decimal: str) -> bool:
    """One cell of text, at the start of a row with nothing else in it."""
    first, *rest = row
    return bool(first) and not any(rest) and math.isnan(number(first, decimal))


def header_of_training_rows(head: pd.DataFrame, reading: Reading) -> bool:
    """Whether the first row is surely not data. In doubt it is data, and any fault is reported."""
    use = roles(head.iloc[0].to_dict(), reading)
    labels, first = keys(head[use.label], reading.decimal).tolist(), head[use.features].iloc[0]
    new_label = labels[0] not in labels[1:]
    if are_names(first):
        return new_label or first.nunique() > 1
    if _is_numbering(head[use.features]) or _is_numbering(head):
        if not new_label and head[use.label].iloc[0] in ("0", str(len(use.features))):
            raise _ambiguous(head)
        return new_label and len(use.features) > 1
    return False


def header_of_new_rows(head: pd.DataFrame, names: Sequence[str]) -> bool:
    """The same with no labels to go by, but with the ``names`` that a model has, if any."""
    first = head.iloc[0].tolist()
    gaps = any(map(is_missing, first[1:] or first))  # only an index may go unnamed
    if (are_names(first) and not gaps) or (names and set(names) <= set(first)):
        return True
    if len(first) > 1 and _is_numbering(head):
        raise _ambiguous(head)
    return False


def header_of_matrix(head: pd.DataFrame, path: object) -> bool:
    if _is_numbering(head):
        raise InputError(
            f"{path}, row {head.index[0]}: 0, 1, … could be column numbers or a row of A. "
            "Remove the row, or write it as 0.0, 1.0, …"
        )
    return len(head) > 1 and are_names(head.iloc[0])


def _is_numbering(head: pd.DataFrame) -> bool:
    """Whether the first row is 0, 1, 2, …, as pandas names columns, above rows of decimals."""
    first, *rest = head.to_numpy().tolist()
    if first != [*map(str, range(len(first)))]:
        return False
    return sum(cell.isdigit() for row in rest for cell in row) < 0.1 * len(first) * len(rest)


def _ambiguous(head: pd.DataFrame) -> InputError:
    return InputError(
        f"Row {head.index[0]} could be column numbers, as pandas writes them, or a sample. "
        "Pass --header or --no-header."
    )
