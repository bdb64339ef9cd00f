"""A sheet of an Excel workbook as CSV text, so that it is then read like any other table."""

import csv
import io
from pathlib import Path
from typing import Any

from cvxsvm._base import limits
from cvxsvm._base.contents import check_archive, parsing
from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import listed
from cvxsvm.app.files.table import Reading


def as_csv(path: Path, data: bytes, reading: Reading) -> tuple[str, str]:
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
