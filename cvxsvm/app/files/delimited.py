"""Text in rows and cells, such as CSV, as a ``DataTable``.

The first rows are read as text, to find the titles and the header. pandas then types the rest.
"""

import io
import math
import re
import string
from collections.abc import Callable, Sequence
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cvxsvm._base import limits
from cvxsvm._base.errors import InputError
from cvxsvm.app.files.cells import Notation, are_names, is_missing, is_number, notations
from cvxsvm.app.files.columns import is_id_name, roles
from cvxsvm.app.files.labels import key
from cvxsvm.app.files.table import DataTable, Reading, split

# A comma comes after the others, since beside one of them it is more likely a decimal mark.
SEPARATORS = ("\t", ";", "|", ",")
# Excel's hint of the separator, and the fence around a pasted table.
_NO_ROWS = ("sep=", "```")
# A line whose first cell is the word Total.
_TOTALS = re.compile(r'(?i)\W*(grand )?totals?:?"?\s*[-,;|\d\t]')
# How many rows are read as text, and how many lines show the separator.
_FIRST_ROWS, _SAMPLE = 100, 200

# A number with marks among its digits, and one whose point or comma may stand for thousands.
_MARKED = re.compile(r"[-+−]?\d*([.,]\d+|['’\s]\d{3})+([eE][-+]?\d+)?")
_AMBIGUOUS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
# Two numbers with spaces between them, unless they may be one number in groups, as 1 200 may.
_NUMBER = r"[-+]?[\d.,]+([eE][-+]?\d+)?"
_TWO_NUMBERS = re.compile(rf"(?<!\S)(?![-+]?\d\d?\d? \d{{3}}\b){_NUMBER} +{_NUMBER}(?!\S)")

_NUMBERING = (
    "Row {} could be column numbers, as pandas writes them, or data. Remove it, or write it as "
    "0.0, 1.0, …. For a file of samples, you may also pass --header or --no-header."
)

# Before 3.1, pandas' default parser misses the nearest float in a third of long numbers, and
# reads 0.000000000000000001 as 0. From 3.1 it is exact, and this option is deprecated.
_PANDAS = tuple(map(int, pd.__version__.split(".")[:2]))
EXACTLY = {"float_precision": "round_trip"} if _PANDAS < (3, 1) else {}


def read(
    path: Path | str, text: str, reading: Reading, labelled: bool, known: Sequence[str]
) -> DataTable:
    lines = Lines(path, text, reading, lambda _: " ")
    head, notes = _below_titles(lines.cells(_FIRST_ROWS))
    first_row, header = head.iloc[0].to_dict(), reading.header
    if header is None:
        header = _heads_labels(head, reading) if labelled else _heads_features(head, known)
    if header and len(head) == 1:
        raise InputError(f"{path} has only a header. It needs two or more rows.")
    if header:
        head, names = head.iloc[1:], list(first_row.values())
        if all(names[1:]) and are_names(names) and _starts_with_units(head):
            notes.append(f"Row {head.index[0]} was skipped as units.")
            head = head.iloc[1:]
        if _has_row_names(names, head, lines.text[lines.rows.index(head.index[0])]):
            notes.append("The header is one cell short, so each row starts with its name, as in R.")
            first_row = dict(zip(first_row, ["", *names], strict=False))

    start = lines.rows.index(head.index[0])
    body = lines.text[start:]
    notation = _notation(body, lines.separator, reading)
    # As text, the label +1 is still spelled so, and a long id keeps its last digits.
    as_text = [roles(first_row, reading)[1], *(j for j in first_row if is_id_name(first_row[j]))]
    types = dict.fromkeys(as_text, object) if notation.decimal else object
    values, cells = split(
        lines.parse(start, dtype=types, decimal=notation.decimal or "."), notation
    )
    filled = ~np.isnan(values.to_numpy())
    for column, texts in cells.items():
        filled[:, column - 1] = texts != ""
    if _TOTALS.match(body[-1]) and body[:-1] and not any(map(_TOTALS.match, body[:-1])):
        notes.append(f"Row {lines.rows[-1]} was skipped as totals.")
        filled[-1] = False
    named = [j for j in first_row if not first_row[j].startswith("Unnamed: ")]  # pandas' blank name
    used, rows = filled.any(axis=0) | values.columns.isin(named), filled.any(axis=1)
    return DataTable(
        path=path,
        values=values.loc[rows, used],
        text={column: texts[rows] for column, texts in cells.items() if used[column - 1]},
        notation=notation,
        names={j: first_row.get(j, "") for j in values.columns[used]} if header else {},
        notes=notes,
    )


class Lines:
    """The ``text`` of each line that holds something, with its number in the file in ``rows``.

    ``otherwise`` gives the separator from the first lines, if most of them hold none.
    """

    def __init__(
        self, path: Path | str, text: str, reading: Reading, otherwise: Callable[[list[str]], str]
    ) -> None:
        lines = text.split("\n")[reading.skip_rows :]
        lines = ["" if line.startswith(_NO_ROWS) else line for line in lines]
        sample = list(islice(filter(str.strip, lines), _SAMPLE))
        separator = _separator(sample, reading) or otherwise(sample)
        if separator == ";":  # a spreadsheet that expected commas pads the lines with them
            lines = [line.rstrip(",") for line in lines]
        if not separator.isascii():  # pandas' fast parser divides on single bytes only
            lines, separator = [line.replace(separator, "\x01") for line in lines], "\x01"
        self.path, self.separator = path, separator
        blank, first = separator + string.whitespace, reading.skip_rows + 1
        self.rows = [row for row, line in enumerate(lines, first) if line.strip(blank)]
        self.text = [lines[row - first] for row in self.rows]
        if not self.text:
            raise InputError(f"{path} has no rows.")
        self.text[0] = self.text[0].removeprefix("# ")  # how NumPy marks a header
        self._data = "\n".join(self.text).encode()

    def cells(self, most: int | None = None) -> pd.DataFrame:
        """The rows, or the first few, as stripped text."""
        raw = self.parse(0, nrows=most, dtype=object)
        cells = [[c.strip() if isinstance(c, str) else "" for c in row] for row in raw.to_numpy()]
        if not any(map(any, cells)):
            raise InputError(f"{self.path} has no rows.")
        return pd.DataFrame(cells, raw.index, raw.columns, dtype=object)[list(map(any, cells))]

    def parse(self, start: int, **options: Any) -> pd.DataFrame:
        """The cells from ``text[start]`` on. Only an empty one is taken as missing."""
        try:
            try:
                frame = self._by_pandas(start, self.text[:_SAMPLE], options)
            except pd.errors.ParserError:  # a later row may be wider, which is rare
                frame = self._by_pandas(start, self.text, options)
        except (pd.errors.ParserError, OverflowError) as error:
            raise InputError(
                f"{self.path} is not a table ({str(error).strip()}). Check its quotation marks."
            ) from None
        spans = np.ones(len(frame), int)
        if start + len(frame) < len(self.text):  # a quoted cell may hold line breaks
            cells = frame.select_dtypes(exclude="number").to_numpy()
            spans += ["".join(map(str, row)).count("\n") for row in cells]
        return frame.set_axis(np.array(self.rows)[start + np.cumsum(spans) - spans])

    def _by_pandas(self, start: int, sample: list[str], options: dict[str, Any]) -> pd.DataFrame:
        """With room for the widest line of the sample."""
        if self.separator == " ":
            width = 1 + max(map(len, map(str.split, sample)))
        else:
            width = 1 + max(map(str.count, sample, repeat(self.separator)))
        limits.DENSE.check(width * len(self.text), str(self.path))
        stream = io.BytesIO(self._data)
        stream.seek(sum(len(line.encode()) + 1 for line in self.text[:start]))
        frame = pd.read_csv(
            stream,
            sep=r"\s+" if self.separator == " " else self.separator,
            names=range(1, width + 1),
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
        return frame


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
    if len(set(map(len, rows))) > 1 or not all(map(is_number, words)):
        return False
    fewest = 2 if "," in (reading.decimal, reading.thousands) else 3  # 5,1 star may be two cells
    return (separator == "," and len(rows[0]) >= fewest) or any(map(_TWO_NUMBERS.search, lines))


def _notation(lines: list[str], separator: str, reading: Reading) -> Notation:
    """The one that reads most of the first numbers whose marks can be meant in one way only."""
    possible = notations(reading.decimal, reading.thousands)
    if separator == "\t" and not reading.thousands:  # 1 234.5 may be two cells
        possible = [notation for notation in possible if notation.thousands != " "]
    comma = '"' if separator == "," else ","  # between commas, a cell with a comma is quoted
    later = (line for line in lines[_FIRST_ROWS:] if "." in line or comma in line)
    pattern = r'"[^"]*"|\S+' if separator == " " else rf'"[^"]*"|[^"{re.escape(separator)}]+'
    rows = (re.findall(pattern, line) for line in chain(lines[:_FIRST_ROWS], later))
    sure, doubtful = [], set()
    for cell in filter(_MARKED.fullmatch, (cell.strip('" \t') for row in rows for cell in row)):
        if _AMBIGUOUS.fullmatch(cell) and not reading.thousands:
            doubtful.add(cell[-4])
        elif is_number(cell):  # a date such as 31.12.2020 explains nothing
            sure.append(cell)
        if len(sure) == _FIRST_ROWS:
            break
    if separator in ", ":  # where 1.234 is over a thousand, programs divide cells by neither
        doubtful.discard(".")
    if doubtful and not (re.search("[.,]", "".join(sure)) or reading.decimal):
        return Notation(decimal=None)
    return min(possible, key=lambda notation: sum(math.isnan(notation.number(c)) for c in sure))


def _below_titles(head: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The first rows with no empty column and no title, which is a lone cell of text."""
    notes: list[str] = []
    while True:
        head = head.loc[:, (head.to_numpy() != "").any(axis=0)].copy()
        first, *rest = head.iloc[0]
        if min(head.shape) == 1 or any(rest) or is_number(first):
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


def _has_row_names(header: list[str], body: pd.DataFrame, line: str) -> bool:
    """Whether the header is one cell short, above quoted names, words or the rows' numbers."""
    *names, last = header
    if last or not all(names) or 2 * (body.iloc[:, -1] != "").sum() <= len(body):
        return False
    first = body.iloc[:, 0].tolist()
    quoted = line.lstrip().startswith('"') and first[0].isdecimal()
    counting = any(first == [*map(str, range(start, start + len(first)))] for start in (0, 1))
    return len(set(first)) == len(first) and (quoted or counting or are_names(first))


def _heads_labels(head: pd.DataFrame, reading: Reading) -> bool:
    """Whether the first row is surely not data. In doubt it is data, and any fault is reported."""
    features, label = roles(head.iloc[0].to_dict(), reading)
    labels, first = list(map(key, head[label])), head[features].iloc[0]
    new_label = labels[0] not in labels[1:]
    if are_names(first):
        return new_label or first.nunique() > 1
    if _is_numbering(head[features]) or _is_numbering(head):
        if not new_label and (head[label].iloc[0] == "0" or _is_numbering(head)):
            raise InputError(_NUMBERING.format(head.index[0]))
        return new_label and len(features) > 1
    # pandas numbers the features, and the labels, which are numbers, have been given a name.
    name, *below = head[label]
    is_named = new_label and not is_missing(name) and are_names([name]) and not are_names(below)
    return is_named and len(first) > 1 and first.tolist() == [*map(str, range(len(first)))]


def _heads_features(head: pd.DataFrame, known: Sequence[str]) -> bool:
    """The same with no labels to go by, but with any names that are ``known`` to a model."""
    first = head.iloc[0].tolist()
    # Only an index may go unnamed. R leaves the gap for it at the end.
    gaps = any(map(is_missing, (first[1:] if first[-1] else first[:-1]) or first))
    if (are_names(first) and not gaps) or (known and set(known) <= set(first)):
        return True
    if len(first) > 1 and _is_numbering(head):
        raise InputError(_NUMBERING.format(head.index[0]))
    return False


def _is_numbering(head: pd.DataFrame) -> bool:
    """Whether the first row is pandas' 0, 1, 2, …, beside an unnamed index or above decimals."""
    first, *rest = head.to_numpy().tolist()
    numbers = [*map(str, range(len(first)))]
    if first == numbers:
        return sum(cell.isdigit() for row in rest for cell in row) < 0.1 * len(first) * len(rest)
    return len(first) > 2 and first == ["", *numbers[:-1]]
