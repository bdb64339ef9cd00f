"""From a file to a ``DataTable``. The name's suffix chooses the format."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from cvxsvm._base import limits
from cvxsvm._base.contents import as_text, check_archive, parsing, read_bytes, suffix
from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import dense, is_large_and_sparse, listed
from cvxsvm.app.files import arrays, delimited
from cvxsvm.app.files.cells import Notation, as_cell, notations
from cvxsvm.app.files.table import DataTable, Reading, split

# In ARFF, a name or a value may stand in either quotes, with backslashes. A % starts a comment.
_QUOTED = r"'(?:\\.|[^'\\])*'" + r'|"(?:\\.|[^"\\])*"'
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)", re.IGNORECASE)
_CELL = re.compile(rf"{_QUOTED}|%.*|[^,%\s][^,%\t]*")
# Each LIBSVM index gets a name, which costs far more than an empty column does.
_INDICES = replace(limits.COLUMNS, most=5_000_000)
_LIBSVM_ROW = re.compile(
    r"^[ \t]*[^\s,;#]+[ \t]+(qid|\d+):[-+.,?\w]+([ \t]+\d+:|[ \t]*(#|$))", re.M
)


def read_table(
    path: Path, data: bytes, reading: Reading, *, labelled: bool = False, names: Sequence[str] = ()
) -> DataTable:
    """Any file of samples. To find a header, it helps to know of labels, or of a model's names."""
    kind = suffix(path)
    if kind in arrays.SUFFIXES:
        return arrays.read(path, data, reading)
    if kind == ".xlsx":
        return delimited.read(*_sheet_as_csv(path, data, reading), labelled, names)
    text = as_text(path, data, reading.encoding)
    if kind == ".arff" and not reading.skip_rows:  # below its header, ARFF is a plain table
        return _arff(path, text)
    if reading.separator is None and _LIBSVM_ROW.search(text[:100_000]):
        return _libsvm(path, text, reading)
    return delimited.read(path, text, reading, labelled, names)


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


def _sheet_as_csv(path: Path, data: bytes, reading: Reading) -> tuple[str, str, Reading]:
    """What to call a workbook's sheet in messages, its text, and how to read that."""
    from openpyxl import load_workbook

    text, mark = io.StringIO(), notations(reading.decimal, reading.thousands)[0].decimal or "."
    writer = csv.writer(text, delimiter="|", lineterminator="\n")  # commas would explain 61.500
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
    return f"{path}{choice}", text.getvalue(), replace(reading, separator="|")


def _cell(value: object, decimal: str) -> str:
    if isinstance(value, float):
        return as_cell(value).replace(".", decimal)
    return "" if value is None else " ".join(str(value).splitlines())


def _arff(path: Path, text: str) -> DataTable:
    """Weka's format. SciPy's reader takes only ASCII and some quoting; liac-arff has no wheel."""
    lines = [line.strip() for line in text.split("\n")]
    start = next((i for i, line in enumerate(lines, 1) if line.lower().startswith("@data")), 0)
    names = [_unquoted(found[1]) for found in map(_ATTRIBUTE.match, lines[:start]) if found]
    rows = {}
    for row, line in enumerate(lines[start:] if names else [], start + 1):
        cells = [_unquoted(cell) for cell in _CELL.findall(line) if cell[0] != "%"]
        if line.startswith("{"):
            raise InputError(f"{path}, row {row}: sparse rows need Weka's SparseToNonSparse first.")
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
    return DataTable(path=path, values=values, text=texts, names=header, declared=True)


def _unquoted(cell: str) -> str:
    if cell[0] in "'\"":
        return re.sub(r"\\(\W)", r"\1", cell[1:-1])
    return "" if cell.strip() == "?" else cell


def _libsvm(path: Path, text: str, reading: Reading) -> DataTable:
    """The columns keep the file's own indices."""
    from sklearn.datasets import load_svmlight_file

    # A test row of a precomputed kernel has no serial number, which LIBSVM's manual writes 0:?
    lines = re.sub(r"0:\?(?<=\s...)", "0:0", text).split("\n")[reading.skip_rows :]
    rows = [i for i, line in enumerate(lines, reading.skip_rows + 1) if line.split("#")[0].strip()]
    stream = io.BytesIO("\n".join(lines).encode())
    try:
        X, labels = load_svmlight_file(stream, zero_based=True)
    except (ValueError, OverflowError, IndexError) as error:
        # The library does not say where, but it stops reading at the end of that line.
        line = reading.skip_rows + 1 + stream.getvalue().count(b"\n", 0, stream.tell() - 1)
        raise InputError(
            f"{path}, line {line}: this is not LIBSVM format ({error}). Write "
            "'label index:value …', with rising indices. Pass --skip-rows for lines above the data."
        ) from None
    if not X.nnz:
        raise InputError(f"{path} has no rows with features.")
    _INDICES.check(X.shape[1], str(path))
    # The cells are written out if they are few, or so that a bad one is named as in any table.
    stays_sparse = is_large_and_sparse(X) and np.isfinite(X.data).all()
    columns = range(0) if stays_sparse else range(X.indices.min(initial=1), X.shape[1])
    values = pd.DataFrame(dense(X[:, columns.start : columns.stop], str(path)), rows, columns)
    return DataTable(path=path, values=values, sparse=X).with_labels(labels)
