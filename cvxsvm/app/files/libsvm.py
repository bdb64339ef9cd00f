"""LIBSVM's sparse format as a ``DataTable``, whose columns keep the file's own indices."""

import io
import re
from bisect import bisect_left
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cvxsvm._base import limits
from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import dense, is_large_and_sparse
from cvxsvm.app.files.cells import as_cells
from cvxsvm.app.files.table import APART, DataTable, Reading

# Each index gets a name, which costs far more than an empty column does.
_INDICES = replace(limits.COLUMNS, most=5_000_000)
_ROW = re.compile(r"^[ \t]*[^\s,;#]+[ \t]+(qid|\d+):[-+.?\w]+([ \t]+\d+:|[ \t]*(#|$))", re.M)


def recognises(text: str) -> bool:
    return bool(_ROW.search(text[:100_000]))


def read(path: Path, text: str, reading: Reading) -> DataTable:
    # A test row of a precomputed kernel has no serial number, which LIBSVM's manual writes 0:?
    lines = re.sub(r"0:\?(?<=\s...)", "0:0", text).split("\n")[reading.skip_rows :]
    rows = [i for i, line in enumerate(lines, reading.skip_rows + 1) if line.split("#")[0].strip()]
    if isinstance(loaded := _loaded(lines), Exception):
        # The library does not say where, so find the shortest start of the file that it refuses.
        ends = range(len(lines))
        end = bisect_left(ends, True, key=lambda end: isinstance(_loaded(lines[:end]), Exception))
        raise InputError(
            f"{path}, line {reading.skip_rows + end}: this is not LIBSVM format ({loaded}). Write "
            "'label index:value …', with rising indices. Pass --skip-rows for lines above the data."
        )
    X, labels = loaded
    if not X.nnz:
        raise InputError(f"{path} has no rows with features.")
    first = min(int(X.indices.min()), 1)
    _INDICES.check(X.shape[1], str(path))
    # A bad cell is named as in any other table.
    thin = is_large_and_sparse(X) and np.isfinite(X.data).all()
    columns = range(0) if thin else range(first, X.shape[1])
    return DataTable(
        path=path,
        values=pd.DataFrame(dense(X[:, columns.start : columns.stop], str(path)), rows, columns),
        sparse=X if thin else None,
        text={APART: as_cells(pd.Series(labels, rows))},
        label=APART,
        indexed=True,
    )


def _loaded(lines: list[str]) -> Any:
    """The features and the labels, or the error."""
    from sklearn.datasets import load_svmlight_file

    try:
        return load_svmlight_file(io.BytesIO("\n".join(lines).encode()), zero_based=True)
    except (ValueError, OverflowError, IndexError) as error:
        return error


def serial_numbers(table: DataTable) -> list[int] | None:
    """Index 0, if it numbers the rows as in a precomputed kernel. Index i then holds k(x, xᵢ)."""
    if not (table.indexed and 0 in table.values):
        return None
    serials = table.values[0].to_numpy()
    valid = np.isin(serials, table.values.columns[1:]).all()
    return serials.astype(int).tolist() if valid and len(set(serials)) == len(serials) else None
