"""Weka's ARFF as a ``Table``."""

import io
import re
from pathlib import Path

import pandas as pd
from scipy.io.arff import loadarff

from cvxsvm._base.contents import parsing
from cvxsvm._base.errors import InputError
from cvxsvm.app.files.table import Table, split

_CELL = re.compile(r"""'[^']*'|"[^"]*"|%.*|[^,%\s][^,%\t]*""")


def read(path: Path, text: str) -> Table:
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
    return Table(path=path, values=values, text=cells, names=names)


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
