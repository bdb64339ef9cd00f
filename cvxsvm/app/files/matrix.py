"""The matrix A, from a file in any format that holds a table."""

from functools import partial
from pathlib import Path

import numpy as np

from cvxsvm._base.errors import InputError
from cvxsvm.app.files import headers
from cvxsvm.app.files.formats import read_table
from cvxsvm.app.files.table import Reading


def read(path: Path, reading: Reading) -> np.ndarray:
    """A, below a header if there is one. Only the flags for a file's dialect apply to it."""
    own = Reading(
        separator=reading.separator,
        decimal=reading.decimal,
        encoding=reading.encoding,
        arrays=["A"],
    )
    table = read_table(path, own, partial(headers.of_matrix, path=path))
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
