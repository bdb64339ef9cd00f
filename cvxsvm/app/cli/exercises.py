"""``cvxsvm exercises``: a sheet and a key for each student of a roster.

That is a plain list of ids, or a table that a register has exported.
Every cell stays text, so 007 is not 7, and a space never divides one unless the user says so.
"""

import re
import secrets
from argparse import Namespace
from pathlib import Path

from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import listed
from cvxsvm.app.cli import flags, output
from cvxsvm.app.files.delimited import SEPARATORS
from cvxsvm.app.files.formats import read_cells
from cvxsvm.homework import handouts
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
# Rows that Canvas adds to a gradebook, by their first cell, and Gradescope's staff, by their role.
_ADDED = ("Points Possible", "Manual Posting", "Student, Test", "Test Student")
_STAFF = ("Instructor", "TA", "Reader")
_SPOILT_NUMBER = r"\d+\.0|\d([.,]\d+)?[eE]\+\d+"


def run(options: Namespace) -> bool:
    students, where = _roster(options.roster, options)
    output.write(f"Read {len(students)} id(s): {listed(students, 4)}. {where}")
    kinds, folder = list(dict.fromkeys(options.kind or flags.KINDS[:1])), options.out
    handouts.write(students, kinds, folder, _secret(options, folder / "keys" / "secret.txt"))
    output.write(
        f"Wrote the {' and '.join(kinds)} exercises in {str(folder)!r}. Hand out sheets/, or run "
        "`pdflatex all-sheets.tex` there to print them. Keep keys/ and all-keys.tex to yourself."
    )
    return True


def _secret(options: Namespace, file: Path) -> str | None:
    """The secret to draw with, which is kept in the file. A folder's keys all share one."""
    kept = file.read_text("utf-8").strip() if file.exists() else None
    secret = kept or secrets.token_hex(8) if options.secret is None else options.secret.strip()
    secret = None if options.no_secret else secret
    if secret != kept and any(file.parent.glob("key-*")):
        same = "leave out --secret and --no-secret" if kept else "pass --no-secret"
        raise InputError(
            f"The keys in {file.parent} would be replaced by those of other problems. To make the "
            f"same sheets again, {same}. For new ones, give another --out."
        )
    for folder in (file.parent, options.out / "sheets"):
        folder.mkdir(parents=True, exist_ok=True)
    if secret:
        file.write_text(f"{secret}\n", "utf-8")
    return secret


def _roster(path: Path, options: Namespace) -> tuple[list[str], str]:
    """The ids, and a sentence on where they were found."""
    rows = read_cells(path, flags.reading(options), _by_heading)
    header = _header(path, rows, options)
    names = {} if header is None else rows[header]
    role = next((j for j in names if names[j] == "Role"), 0)
    body = {
        row: cells
        for row, cells in rows.items()
        if row > (header or 0) and cells[min(cells)] not in _ADDED and cells.get(role) not in _STAFF
    }
    if not body:
        raise InputError(f"{path} has only a header. If that row is an id, pass --no-header.")
    column = _column(path, names, body, options.column)
    if header is None:
        where = f"No header was read. If row {min(rows)} is one, pass --header."
    else:
        where = f"They stand below {names.get(column, '')!r}, in row {header}, column {column}."
    return _ids(path, body, column, names), where


def _by_heading(lines: list[str]) -> str:
    """The separator if few lines have one: that beside a heading of ids, or else a tab."""
    for separator in SEPARATORS:
        first = next((line.split(separator) for line in lines if separator in line), [])
        if _best_named(dict(enumerate(first))):
            return separator
    return "\t"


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
        # Moodle's ID number is often left empty, and Canvas's ID means nothing to a student.
        filled = {j: name for j, name in names.items() if any(j in row for row in body.values())}
        canvas = [j for j in filled if names.get(2) == "ID" and names[j].startswith("SIS ")]
        found = used if len(used) == 1 else canvas[:1] or _best_named(filled)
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
            fault = (
                f"column {column} has no id. Fill it in, remove the row, or pass another --column"
            )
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
