"""From a file to a ``DataTable``. The name's suffix chooses the format."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io.arff import loadarff

from cvxsvm._base import limits
from cvxsvm._base.contents import as_text, check_archive, parsing, read_bytes, suffix
from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import listed
from cvxsvm.app.files import arrays, delimited, libsvm
from cvxsvm.app.files.table import DataTable, Reading, split

_CELL = re.compile(r"""'[^']*'|"[^"]*"|%.*|[^,%\s][^,%\t]*""")


def read_table(path: Path, reading: Reading, has_header: delimited.HeaderRule) -> DataTable:
    """Any file of samples. ``has_header`` is asked where neither format nor flags can tell."""
    kind, data = suffix(path), read_bytes(path)
    if kind in arrays.SUFFIXES:
        return arrays.read(path, data, reading)
    if kind == ".xlsx":
        name, text = _sheet_as_csv(path, data, reading)
        return delimited.read(name, text, replace(reading, separator=","), has_header)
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
        text, reading = _sheet_as_csv(path, data, reading)[1], replace(reading, separator=",")
    else:
        text = as_text(path, data, reading.encoding)
    rows = delimited.Lines(path, text, reading, otherwise).cells().to_dict("index")
    return {i: {j: cell for j, cell in row.items() if cell} for i, row in rows.items()}


def read_matrix(path: Path, reading: Reading) -> np.ndarray:
    """A, below a header if there is one. Only the flags for a file's dialect apply to it."""
    own = Reading(
        separator=reading.separator,
        decimal=reading.decimal,
        encoding=reading.encoding,
        arrays=["A"],
    )
    table = read_table(path, own, partial(delimited.header_of_matrix, path=path))
    if table.label is not None:
        raise InputError(f"{path} holds samples with labels. A must be a table of numbers alone.")
    values = table.values.to_numpy()
    if not np.isfinite(values).all():
        i, j = np.argwhere(~np.isfinite(values))[0]
        row, column = table.values.index[i], table.values.columns[j]
        raise InputError(
            f"{table.path}, {table.place(row, column)}: {table.cells(column)[row]!r} is not a "
            "number. A must be a full table of numbers. For decimal commas, pass --decimal ,"
        )
    return values


def _sheet_as_csv(path: Path, data: bytes, reading: Reading) -> tuple[str, str]:
    """What to call the sheet in messages, and its text, with a line for each row."""
    from openpyxl import load_workbook

    text = io.StringIO()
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
            writer.writerow([_cell(value, reading.decimal) for value in row])
            limits.FILE.check(text.tell(), f"Unpacked, the start of {path}")
    others = [other for other in visible if other != name]
    choice = f" (sheet {name!r}; --sheet chooses {listed(others)})" if others else ""
    return f"{path}{choice}", text.getvalue()


def _cell(value: Any, decimal: str) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal)
    return "" if value is None else " ".join(str(value).splitlines())


def _arff(path: Path, text: str) -> DataTable:
    lines = [line.strip() for line in text.split("\n")]
    start = next((i for i, line in enumerate(lines, 1) if line.lower().startswith("@data")), 0)
    if not start:
        raise InputError(f"{path} has no @data line. If it is a plain table, rename it to .csv.")
    rows = [i for i, line in enumerate(lines, 1) if i > start and line and line[0] != "%"]
    header = lines[:start]
    width = sum(line.lower().startswith("@attribute") for line in header)
    plain = [*header, *(_quoted(path, row, lines[row - 1], width) for row in rows)]
    # SciPy keeps names and labels as ASCII, so other letters go through it as references.
    escaped = "\n".join(plain).encode("ascii", "xmlcharrefreplace").decode()
    remedy = (
        "Every attribute must be numeric, or nominal with its values listed. To read the rows "
        f"below @data as a plain table, pass --skip-rows {start}"
    )
    with parsing(path, "ARFF", remedy):
        records, attributes = loadarff(io.StringIO(escaped))
    names = dict(enumerate((_restored(name).strip("'\"") for name in attributes.names()), 1))
    columns = {j: records[field] for j, field in enumerate(attributes.names(), 1)}
    nominal = {
        j: [None if cell == b"?" else _restored(cell.decode()) for cell in cells]
        for j, cells in columns.items()
        if cells.dtype.kind == "S"
    }
    values, cells = split(pd.DataFrame(columns | nominal, index=rows))
    return DataTable(path=path, values=values, text=cells, names=names)


def _quoted(path: Path, row: int, line: str, width: int) -> str:
    """SciPy takes every row's quoting from the first, and passes over surplus cells."""
    if line.startswith("{"):
        raise InputError(f"{path}, row {row}: sparse rows are not read. Save it dense, or as CSV.")
    cells = [cell.strip().strip("'\"") for cell in _CELL.findall(line) if cell[0] != "%"]
    if len(cells) != width:
        raise InputError(
            f"{path}, row {row}: this row has {len(cells)} cells, for {width} attributes. Write ? "
            "for a missing value, and remove any decimal commas or weights."
        )
    return ",".join(f'"{cell}"' for cell in cells)


def _restored(text: str) -> str:
    return re.sub(r"&#(\d{3,5}|1\d{5});", lambda match: chr(int(match[1])), text)
