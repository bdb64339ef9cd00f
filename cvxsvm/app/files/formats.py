"""From a file to a ``DataTable``. The name's suffix chooses the format."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from cvxsvm._base import limits
from cvxsvm._base.contents import as_text, check_archive, parsing, read_bytes, suffix
from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import listed
from cvxsvm.app.files import arrays, delimited, libsvm
from cvxsvm.app.files.cells import Notation, as_cell, notations
from cvxsvm.app.files.table import DataTable, Reading, split

# In ARFF, a name or a value may stand in either quotes, with backslashes. A % starts a comment.
_QUOTED = r"'(?:\\.|[^'\\])*'" + r'|"(?:\\.|[^"\\])*"'
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)", re.IGNORECASE)
_CELL = re.compile(rf"{_QUOTED}|%.*|[^,%\s][^,%\t]*")


def read_table(
    path: Path, data: bytes, reading: Reading, has_header: delimited.HeaderRule
) -> DataTable:
    """Any file of samples. ``has_header`` is asked where neither format nor flags can tell."""
    kind = suffix(path)
    if kind in arrays.SUFFIXES:
        return arrays.read(path, data, reading)
    if kind == ".xlsx":
        return delimited.read(*_sheet_as_csv(path, data, reading), has_header)
    text = as_text(path, data, reading.encoding)
    if kind == ".arff" and not reading.skip_rows:  # below its header, ARFF is a plain table
        return _arff(path, text)
    if reading.separator is None and libsvm.recognises(text):
        return libsvm.read(path, text, reading)
    return delimited.read(path, text, reading, has_header)


def read_cells(
    path: Path, reading: Reading, otherwise: Callable[[list[str]], str]
) -> dict[int, dict[int, str]]:
    """The text of each filled cell of a table, by row and column. See ``delimited.Lines``."""
    data = read_bytes(path)
    if suffix(path) == ".xlsx":
        _, text, reading = _sheet_as_csv(path, data, reading)
    else:
        text = as_text(path, data, reading.encoding)
    rows = delimited.Lines(path, text, reading, otherwise).cells().to_dict("index")
    return {i: {j: cell for j, cell in row.items() if cell} for i, row in rows.items()}


def read_matrix(path: Path, reading: Reading) -> np.ndarray:
    """A, below a header if there is one. Only the flags for a file's dialect apply to it."""
    own = Reading(
        separator=reading.separator,
        decimal=reading.decimal,
        thousands=reading.thousands,
        encoding=reading.encoding,
        arrays=["A"],
    )
    table = read_table(path, read_bytes(path), own, partial(delimited.header_of_matrix, path=path))
    if table.label is not None:
        raise InputError(f"{path} holds samples with labels. A must be a table of numbers alone.")
    values = table.values.to_numpy()
    if not np.isfinite(values).all():
        i, j = np.argwhere(~np.isfinite(values))[0]
        row, column = table.values.index[i], table.values.columns[j]
        raise InputError(
            f"{table.path}, {table.place(row, column)}: {table.cells(column)[row]!r} is not a "
            "number. A must be a full table of numbers. Or name its marks with --decimal or "
            "--thousands."
        )
    return values


def _sheet_as_csv(path: Path, data: bytes, reading: Reading) -> tuple[str, str, Reading]:
    """What to call a workbook's sheet in messages, its text, and how to read that."""
    from openpyxl import load_workbook

    text, mark = io.StringIO(), notations(reading.decimal, reading.thousands)[0].decimal or "."
    writer = csv.writer(text, lineterminator="\n")
    with parsing(path, ".xlsx", "Save it again as an Excel workbook, with no password, or as CSV."):
        check_archive(path, data)
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        visible = [name for name, sheet in sheets.items() if sheet.sheet_state == "visible"]
        name = visible[0] if reading.sheet is None else reading.sheet
        if name not in sheets:
            raise InputError(f"--sheet must name a sheet of {path}: {listed(list(sheets))}.")
        sheets[name].reset_dimensions()  # some programs declare too few rows
        for row in sheets[name].iter_rows(values_only=True):
            writer.writerow([_cell(value, mark) for value in row])
            if any(isinstance(value, float) for value in row):  # else the text shows the mark
                reading = replace(reading, decimal=mark)
            limits.FILE.check(text.tell(), f"Unpacked, the start of {path}")
    others = [other for other in visible if other != name]
    choice = f" (sheet {name!r}; --sheet chooses {listed(others)})" if others else ""
    return f"{path}{choice}", text.getvalue(), replace(reading, separator=",")


def _cell(value: object, decimal: str) -> str:
    if isinstance(value, float):
        return as_cell(value).replace(".", decimal)
    return "" if value is None else " ".join(str(value).splitlines())


def _arff(path: Path, text: str) -> DataTable:
    """Weka's format. SciPy's reader of it takes only ASCII, and only some of its quoting."""
    lines = [line.strip() for line in text.split("\n")]
    start = next((i for i, line in enumerate(lines, 1) if line.lower().startswith("@data")), 0)
    names = [_unquoted(found[1]) for found in map(_ATTRIBUTE.match, lines[:start]) if found]
    rows = {}
    for row, line in enumerate(lines[start:] if names else [], start + 1):
        cells = [_unquoted(cell) for cell in _CELL.findall(line) if cell[0] != "%"]
        if line.startswith("{"):
            raise InputError(f"{path}, row {row}: sparse rows are not read. Save it dense.")
        if cells and len(cells) != len(names):
            raise InputError(
                f"{path}, row {row}: this row has {len(cells)} cells, for {len(names)} attributes. "
                "Write ? for a missing value, and remove any decimal commas or weights."
            )
        if cells:
            rows[row] = cells
    if not rows:
        raise InputError(f"{path} has no @attribute, @data or rows. Rename a plain table to .csv.")
    frame = pd.DataFrame(rows.values(), list(rows), range(1, len(names) + 1), dtype=object)
    values, texts = split(frame, Notation())
    header = dict(enumerate(names, 1))
    return DataTable(path=path, values=values, text=texts, names=header, cased=True)


def _unquoted(cell: str) -> str:
    if cell[0] in "'\"":
        return re.sub(r"\\(\W)", r"\1", cell[1:-1])
    return "" if cell.strip() == "?" else cell
