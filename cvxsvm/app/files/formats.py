"""From a file to a ``Table``. The name's suffix chooses the format."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from cvxsvm._base.contents import as_text, read_bytes, suffix
from cvxsvm.app.files import arff, arrays, delimited, excel, libsvm
from cvxsvm.app.files.table import Reading, Table


def read_table(path: Path, reading: Reading, has_header: delimited.HeaderRule) -> Table:
    """Any file of samples. ``has_header`` is asked where neither format nor flags can tell."""
    kind, data = suffix(path), read_bytes(path)
    if kind in arrays.SUFFIXES:
        return arrays.read(path, data, reading)
    if kind == ".xlsx":
        name, text = excel.as_csv(path, data, reading)
        return delimited.read(name, text, replace(reading, separator=","), has_header)
    text = as_text(path, data, reading.encoding)
    if kind == ".arff" and not reading.skip_rows:  # below its header, ARFF is a plain table
        return arff.read(path, text)
    if reading.separator is None and libsvm.recognises(text):
        return libsvm.read(path, text, reading)
    return delimited.read(path, text, reading, has_header)


def read_cells(
    path: Path, reading: Reading, otherwise: Callable[[list[str]], str]
) -> dict[int, dict[int, str]]:
    """The text of each filled cell of a table, by row and column. See ``delimited.Lines``."""
    data = read_bytes(path)
    if suffix(path) == ".xlsx":
        text, reading = excel.as_csv(path, data, reading)[1], replace(reading, separator=",")
    else:
        text = as_text(path, data, reading.encoding)
    rows = delimited.Lines(path, text, reading, otherwise).cells().to_dict("index")
    return {i: {j: cell for j, cell in row.items() if cell} for i, row in rows.items()}
