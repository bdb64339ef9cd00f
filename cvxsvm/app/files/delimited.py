"""Text in rows and cells, such as CSV, as a ``DataTable``.

The first rows are read as text, to find the titles and the header. pandas then types the rest.
"""

import io
import math
import re
import string
from collections.abc import Callable, Sequence
from itertools import islice, repeat
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cvxsvm._base import limits
from cvxsvm._base.errors import InputError
from cvxsvm.app.files.cells import Notation, are_names, is_missing, notations
from cvxsvm.app.files.columns import roles
from cvxsvm.app.files.labels import key
from cvxsvm.app.files.table import DataTable, Reading, part, split

# From the first rows as text, whether the very first names the columns.
HeaderRule = Callable[[pd.DataFrame], bool]

# A comma comes after the others, since beside one of them it is more likely a decimal mark.
SEPARATORS = ("\t", ";", "|", ",")
# Excel's hint of the separator, and the fence around a pasted table.
_NO_ROWS = ("sep=", "```")
# How many rows are read as text, and how many lines show the separator and the width.
_FIRST_ROWS, _SAMPLE = 100, 200

# A number with a point or a comma, and one in which that mark may stand for thousands.
_MARKED = re.compile(r"[-+−]?[\d\s'’]*([.,]\d+)+([eE][-+]?\d+)?")
_AMBIGUOUS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
# Two numbers with spaces between them, unless they may be one number in groups, as 1 200 may.
_NUMBER = r"[-+]?[\d.,]+([eE][-+]?\d+)?"
_TWO_NUMBERS = re.compile(rf"(?<!\S)(?![-+]?\d\d?\d? \d{{3}}\b){_NUMBER} +{_NUMBER}(?!\S)")

# Before 3.1, pandas' default parser misses the nearest float in a third of long numbers, and
# reads 0.000000000000000001 as 0. From 3.1 it is exact, and this option is deprecated.
_PANDAS = tuple(map(int, pd.__version__.split(".")[:2]))
EXACTLY = {"float_precision": "round_trip"} if _PANDAS < (3, 1) else {}


def read(path: Path | str, text: str, reading: Reading, has_header: HeaderRule) -> DataTable:
    lines = Lines(path, text, reading, lambda _: " ")
    head, notes = _below_titles(lines.cells(_FIRST_ROWS))
    header = has_header(head) if reading.header is None else reading.header
    if header and len(head) == 1:
        raise InputError(f"{path} has only a header. It needs two or more rows.")
    first_row = head.iloc[0].to_dict()
    if header:
        head = head.iloc[1:]
        names = list(first_row.values())
        if all(names[1:]) and are_names(names) and _starts_with_units(head):
            notes.append(f"Row {head.index[0]} was skipped as units.")
            head = head.iloc[1:]
        if _has_row_names(first_row, head, lines):
            notes.append("The header is one cell short, so each row starts with its name, as in R.")
            first_row = dict(zip(first_row, ["", *names], strict=False))

    start = lines.rows.index(head.index[0])
    notation = _notation(lines.lines[start:], lines.separator, reading)
    label = roles(first_row, reading)[1]  # kept as text, so that +1 is still spelled so
    types = {label: object} if notation.decimal else object
    values, cells = split(
        lines.parse(start, dtype=types, decimal=notation.decimal or "."), notation
    )
    filled = ~np.isnan(values.to_numpy())
    for column, texts in cells.items():
        filled[:, column - 1] = texts != ""
    used, rows = filled.any(axis=0) | values.columns.isin(first_row), filled.any(axis=1)
    return DataTable(
        path=path,
        values=part(values, rows, values.columns[used]),
        text={column: texts[rows] for column, texts in cells.items() if used[column - 1]},
        notation=notation,
        names={j: first_row.get(j, "") for j in values.columns[used]} if header else {},
        notes=notes,
    )


class Lines:
    """The lines that hold something, which keep their numbers in the file.

    ``otherwise`` gives the separator from the first lines, if most of them hold none.
    """

    def __init__(
        self, path: Path | str, text: str, reading: Reading, otherwise: Callable[[list[str]], str]
    ) -> None:
        lines = text.split("\n")[reading.skip_rows :]
        lines = ["" if line.startswith(_NO_ROWS) else line for line in lines]
        sample = list(islice(filter(str.strip, lines), _SAMPLE))
        self.path, self.separator = path, _separator(sample, reading) or otherwise(sample)
        if self.separator == ";":  # a spreadsheet that expected commas pads the lines with them
            lines = [line.rstrip(",") for line in lines]
        blank, first = self.separator + string.whitespace, reading.skip_rows + 1
        self.rows = [row for row, line in enumerate(lines, first) if line.strip(blank)]
        self.lines = [lines[row - first] for row in self.rows]
        if not self.lines:
            raise InputError(f"{path} has no rows.")
        if not self.separator.isascii():  # pandas' fast parser divides on single bytes only
            self.lines = [line.replace(self.separator, "\x01") for line in self.lines]
            self.separator = "\x01"
        self.lines[0] = self.lines[0].removeprefix("# ")  # how NumPy marks a header
        if self.separator == " ":
            self._width = 1 + max(map(len, map(str.split, self.lines)))
        else:
            self._width = 1 + max(map(str.count, self.lines, repeat(self.separator)))
        limits.DENSE.check(self._width * len(self.lines), str(path))
        self._data = "\n".join(self.lines).encode()

    def cells(self, most: int | None = None) -> pd.DataFrame:
        """The rows, or the first few, as stripped text."""
        raw = self.parse(0, nrows=most, dtype=object)
        cells = [[c.strip() if isinstance(c, str) else "" for c in row] for row in raw.to_numpy()]
        if not any(map(any, cells)):
            raise InputError(f"{self.path} has no rows.")
        return pd.DataFrame(cells, raw.index, raw.columns, dtype=object)[list(map(any, cells))]

    def parse(self, start: int, **options: Any) -> pd.DataFrame:
        """The cells from ``lines[start]`` on. Only an empty one is taken as missing."""
        stream = io.BytesIO(self._data)
        stream.seek(sum(len(line.encode()) + 1 for line in self.lines[:start]))
        try:
            frame = pd.read_csv(
                stream,
                sep=r"\s+" if self.separator == " " else self.separator,
                names=range(1, self._width + 1),
                keep_default_na=False,
                na_values=[""],
                skipinitialspace=b" " in self._data,  # only where it is needed, as it is slow
                skip_blank_lines=False,
                low_memory=False,  # so that a column has one type, and every row's width is checked
                **EXACTLY,
                **options,
            )
            if not isinstance(frame.index, pd.RangeIndex):  # pandas' place for surplus cells
                raise pd.errors.ParserError("its rows run over several lines")
        except (pd.errors.ParserError, OverflowError) as error:
            raise InputError(
                f"{self.path} is not a table ({str(error).strip()}). Check its quotation marks."
            ) from None
        spans = np.ones(len(frame), int)
        if start + len(frame) < len(self.lines):  # a quoted cell may hold line breaks
            cells = frame.select_dtypes(exclude="number").to_numpy()
            spans += ["".join(map(str, row)).count("\n") for row in cells]
        return frame.set_axis(np.array(self.rows)[start + np.cumsum(spans) - spans])


def _separator(lines: list[str], reading: Reading) -> str | None:
    """The one that is given, or else that most lines hold outside their quotes."""
    if (given := reading.separator) is not None:
        separator = "\t" if given == r"\t" else given
        if len(separator) != 1 or separator in '"\r\n':
            raise InputError(f"--separator must be one character, such as ';', not {given!r}.")
        return separator
    lines = [re.sub(r'"[^"]*"', '""', line) for line in lines]
    for separator in SEPARATORS:
        divided = [line for line in lines if separator in line]
        if 2 * len(divided) > len(lines):
            return " " if _are_spaced(divided, separator, reading) else separator
    return None


def _are_spaced(lines: list[str], separator: str, reading: Reading) -> bool:
    """Whether spaces divide the cells, beside a tab or beside numbers that hold commas."""
    rows = [line.split() for line in lines]
    words = (word for row in rows for word in row if separator in word)
    if len(set(map(len, rows))) > 1 or not all(map(_MARKED.fullmatch, words)):
        return False
    if separator == "," and "," in (reading.decimal, reading.thousands):
        return len(rows[0]) > 1
    return any(map(_TWO_NUMBERS.search, lines))


def _notation(lines: list[str], separator: str, reading: Reading) -> Notation:
    """The one that reads most of the first numbers whose marks can be meant in one way only."""
    comma = '"' if separator == "," else ","  # between commas, a cell with a comma is quoted
    pattern = r'"[^"]*"|\S+' if separator == " " else rf'"[^"]*"|[^"{re.escape(separator)}]+'
    found = (re.findall(pattern, line) for line in lines if "." in line or comma in line)
    cells = (cell.strip('" \t') for row in found for cell in row)
    sure, marks = [], set()
    for cell in filter(_MARKED.fullmatch, cells):
        if _AMBIGUOUS.fullmatch(cell):
            marks.add(cell[-4])
        else:
            sure.append(cell)
        if len(sure) == _FIRST_ROWS:
            break
    possible = notations(reading.decimal, reading.thousands)
    if separator == "\t" and not reading.thousands:  # 1 234.5 may be two cells
        possible = [notation for notation in possible if notation.thousands != " "]
    # Where 1.234 is a thousand and more, programs divide cells by neither commas nor spaces.
    ambiguous = marks - {"."} if separator in ", " else marks
    if ambiguous and not (sure or reading.decimal or reading.thousands):
        return Notation(decimal=None)
    return min(possible, key=lambda notation: sum(math.isnan(notation.number(c)) for c in sure))


def _below_titles(head: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The first rows with no empty column and no title, which is a lone cell of text."""
    notes: list[str] = []
    while True:
        head = head.loc[:, (head.to_numpy() != "").any(axis=0)].copy()
        first, *rest = head.iloc[0]
        is_number = not math.isnan(Notation().number(first.replace(",", ".")))
        if min(head.shape) == 1 or any(rest) or is_number:
            return head, notes
        names = [name.strip() for name in re.findall(r"[^\t;|,]+", first)]
        if len(names) == head.shape[1] and are_names(names) and not are_names(head.iloc[1]):
            head.iloc[0] = names  # a header with a separator of its own
            return head, notes
        notes.append(f"Row {head.index[0]} was skipped as a title.")
        head = head.iloc[1:]


def _starts_with_units(body: pd.DataFrame) -> bool:
    """Whether the first row is words that are not repeated below, with some above numbers."""
    words = {j: cell for j, cell in body.iloc[0].items() if not is_missing(cell)}
    below = body.iloc[1:]
    if any(re.match(r"\W?\d", cell) or cell in set(below[j]) for j, cell in words.items()):
        return False
    return not all(are_names(below[j]) for j in words)


def _has_row_names(header: dict[int, str], body: pd.DataFrame, lines: Lines) -> bool:
    """Whether the header is one cell short, above quoted names, words or 1, 2, 3, …"""
    *names, last = header.values()
    first, line = body.iloc[:, 0].tolist(), lines.lines[lines.rows.index(body.index[0])]
    if last or not all(names) or 2 * (body.iloc[:, -1] != "").sum() <= len(body):
        return False
    quoted = line.lstrip().startswith('"') and all(map(str.isdecimal, first))
    counting = first == [str(row) for row in range(1, len(first) + 1)]
    return len(set(first)) == len(first) and (quoted or counting or are_names(first))


def header_of_training_rows(head: pd.DataFrame, reading: Reading) -> bool:
    """Whether the first row is surely not data. In doubt it is data, and any fault is reported."""
    features, label = roles(head.iloc[0].to_dict(), reading)
    labels, first = list(map(key, head[label])), head[features].iloc[0]
    new_label = labels[0] not in labels[1:]
    if are_names(first):
        return new_label or first.nunique() > 1
    if _is_numbering(head[features]) or _is_numbering(head):
        if not new_label and head[label].iloc[0] in ("0", str(len(features))):
            raise _ambiguous(head)
        return new_label and len(features) > 1
    return False


def header_of_new_rows(head: pd.DataFrame, names: Sequence[str]) -> bool:
    """The same with no labels to go by, but with the ``names`` that a model has, if any."""
    first = head.iloc[0].tolist()
    # Only an index may go unnamed. R leaves the gap for it at the end.
    gaps = any(map(is_missing, (first[1:] if first[-1] else first[:-1]) or first))
    if (are_names(first) and not gaps) or (names and set(names) <= set(first)):
        return True
    if len(first) > 1 and _is_numbering(head):
        raise _ambiguous(head)
    return False


def header_of_matrix(head: pd.DataFrame, path: object) -> bool:
    if _is_numbering(head):
        raise InputError(
            f"{path}, row {head.index[0]}: 0, 1, … could be column numbers or a row of A. "
            "Remove the row, or write it as 0.0, 1.0, …"
        )
    return len(head) > 1 and are_names(head.iloc[0])


def _is_numbering(head: pd.DataFrame) -> bool:
    """Whether the first row is 0, 1, 2, …, as pandas names columns, above rows of decimals."""
    first, *rest = head.to_numpy().tolist()
    if first != [*map(str, range(len(first)))]:
        return False
    return sum(cell.isdigit() for row in rest for cell in row) < 0.1 * len(first) * len(rest)


def _ambiguous(head: pd.DataFrame) -> InputError:
    return InputError(
        f"Row {head.index[0]} could be column numbers, as pandas writes them, or a sample. "
        "Pass --header or --no-header."
    )
