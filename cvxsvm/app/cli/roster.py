"""The students' ids, from a plain list or from a table that a register has exported.

Every cell stays text, so 007 is not 7, and a space never divides one unless the user says so.
"""

import csv
import io
import re
from argparse import Namespace
from pathlib import Path

from cvxsvm._base import contents
from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import listed
from cvxsvm.app.files import excel
from cvxsvm.app.files.table import Reading
from cvxsvm.homework.exercises import as_id

# The cells of each row that holds something, by the numbers of the row and the column.
Rows = dict[int, dict[int, str]]

# What a column of ids may be called, best first, in small letters with no spaces or punctuation.
_HEADINGS = (
    r"(student|user|login|sis|sisuser|sislogin|net|orgdefined|university|[su])?ids?"
    r"|(student|id|candidate|roll|registration|matric(ulation)?)(number|no|nr)s?",
    r"user(name)?s?|logins?",
    r"email(address)?s?",
    r"students?|(student|full)?names?",
)
_MOST_TITLE_ROWS = 10
_SPOILT_NUMBER = r"\d+\.0|\d([.,]\d+)?[eE]\+\d+"


def read(path: Path, options: Namespace) -> tuple[list[str], str]:
    """The ids, and a sentence on where they were found."""
    rows = _rows(path, options)
    header = _header(path, rows, options)
    body = {row: cells for row, cells in rows.items() if header is None or row > header}
    if not body:
        raise InputError(f"{path} has only a header. If that row is an id, pass --no-header.")
    names = {} if header is None else rows[header]
    column = _column(path, names, body, options.column)
    if header is None:
        where = f"No header was read. If row {min(rows)} is one, pass --header."
    else:
        where = f"They stand below {names.get(column, '')!r}, in row {header}, column {column}."
    return _ids(path, body, column, names), where


def _rows(path: Path, options: Namespace) -> Rows:
    if options.skip_rows < 0:
        raise InputError(f"--skip-rows must be 0 or more, not {options.skip_rows}.")
    data, given = contents.read_bytes(path), options.separator
    if contents.suffix(path) == ".xlsx":
        (_, text), given = excel.as_csv(path, data, Reading(sheet=options.sheet)), ","
    else:
        text = contents.as_text(path, data, options.encoding)
    text = re.sub(r"\Asep=.$|^```\w*$", "", text, flags=re.M)  # Excel's hint, a pasted fence
    separator = _separator(given, text.split("\n")[options.skip_rows :])
    stream = io.StringIO(text)
    for _ in zip(range(options.skip_rows), stream, strict=False):
        pass
    reader, rows = csv.reader(stream, delimiter=separator, skipinitialspace=True), {}
    try:
        for row, cells in enumerate(reader, options.skip_rows + 1):
            if filled := {j: cell.strip() for j, cell in enumerate(cells, 1) if cell.strip()}:
                rows[row] = filled
        # An open quotation mark swallows the rest of the file, and with it the students there.
        if sum(cell.count("\n") for cells in rows.values() for cell in cells.values()):
            list(csv.reader(io.StringIO(text), delimiter=separator, strict=True))
    except csv.Error as error:
        raise InputError(f"{path} is not a table ({error}). Check its quotation marks.") from None
    if not rows:
        raise InputError(f"{path} has no rows. Write one id on each line.")
    return rows


def _separator(given: str | None, lines: list[str]) -> str:
    if given is not None:
        separator = "\t" if given == r"\t" else given
        if len(separator) != 1 or separator in '"\r\n':
            raise InputError(f"--separator must be one character, such as ';', not {given!r}.")
        return separator
    lines = [re.sub(r'"[^"]*"', "", line) for line in lines if line.strip()]
    for separator in "\t;|,":
        divided = [line.split(separator) for line in lines if separator in line]
        if 2 * len(divided) > len(lines) or (divided and _best_named(dict(enumerate(divided[0])))):
            return separator
    return "\t"  # each line is one cell


def _best_named(cells: dict[int, str]) -> list[int]:
    """The columns whose cells are the best heading of ids in the row."""
    for pattern in _HEADINGS:
        bare = {j: re.sub(r"[\W_]", "", cell.casefold()) for j, cell in cells.items()}
        if found := [j for j, cell in bare.items() if re.fullmatch(pattern, cell)]:
            return found
    return []


def _header(path: Path, rows: Rows, options: Namespace) -> int | None:
    """The number of the row that names the columns, below any titles."""
    if options.header is not None:
        return min(rows) if options.header else None
    name = (options.column or "").strip().casefold()
    top = list(rows)[: _MOST_TITLE_ROWS + 1]
    for above, row in enumerate(top):
        cells = rows[row]
        by_name = not name.isdecimal() and name in map(str.casefold, cells.values())
        if by_name or ((name.isdecimal() or not name) and _best_named(cells)):
            if by_name or all(len(rows[title]) < len(cells) for title in top[:above]):
                return row
            raise InputError(
                f"{path}, row {row}: {listed(list(cells.values()))} could be a header or a "
                f"student. Pass --skip-rows {row - 1} if it is the header, and else --no-header."
            )
    return None


def _column(path: Path, names: dict[int, str], body: Rows, given: str | None) -> int:
    used = sorted(set(names).union(*body.values()))
    if given is None:
        found = used if len(used) == 1 else _best_named(names)
    elif given.strip().isdecimal():
        found = [j for j in used if j == int(given)]
    else:
        found = [j for j, name in names.items() if name.casefold() == given.strip().casefold()]
    if len(found) == 1:
        return found[0]
    first = names or next(iter(body.values()))
    columns = ", ".join(f"{j} ({first.get(j, '')!r})" for j in found or used)
    fault = "could have its ids in several columns" if found or not given else f"has no {given!r}"
    raise InputError(
        f"{path} {fault}. Pass --column with one of {columns}. If each line is one id, pass "
        r"--separator '\t'."
    )


def _ids(path: Path, body: Rows, column: int, names: dict[int, str]) -> list[str]:
    rows_by_id: dict[str, int] = {}
    for row, cells in body.items():
        cell, fault = cells.get(column, ""), None
        if names and max(cells) > max(names):
            fault = "it has more cells than the header. Quote any cell that holds the separator"
        elif not cell:
            fault = f"column {column} has no id. Fill it in, or remove the row"
        elif "\n" in cell:
            fault = "the id runs over several lines. Check its quotation marks"
        elif cell == names.get(column):
            fault = "the header is repeated. Remove the row"
        elif re.fullmatch(_SPOILT_NUMBER, cell):
            fault = f"the id {cell!r} was saved as a number. Save the column as text"
        elif (first := rows_by_id.setdefault(as_id(cell), row)) != row:
            fault = f"the id {cell!r} is in row {first} too. Remove one, or pass another --column"
        if fault:
            raise InputError(f"{path}, row {row}: {fault}.")
    return list(rows_by_id)
