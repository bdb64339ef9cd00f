"""From a column of labels to two classes."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import listed
from cvxsvm.app.files.faults import Fault
from cvxsvm.app.files.table import DataTable, Reading, is_missing, items, key, keys

# A column with more values than this is not offered as the labels.
_MOST_CLASSES = 12


class Labels:
    """A column as text, with the ``keys`` that make its spellings comparable."""

    def __init__(self, table: DataTable, column: int, reading: Reading) -> None:
        self.table, self.column, self.decimal = table, column, reading.decimal
        self.cells = table.cells(column)
        self.keys = keys(self.cells, reading.decimal)
        self.spelling: dict[float | str, str] = {}  # the commonest of each class
        counts = self.cells.value_counts()
        for cell in sorted(counts.index, key=lambda cell: (-counts[cell], cell)):
            self.spelling.setdefault(key(cell, self.decimal), cell)

    def among(self, classes: Sequence[str]) -> pd.Series:
        """For each row, whether it is of one of these classes."""
        return self.keys.isin([key(label, self.decimal) for label in classes])

    def missing(self, classes: Sequence[str] | None) -> pd.Series:
        """For each row, whether it has no label. NA is a class if it can be one of the two."""
        marks = [cell for cell in self.spelling.values() if is_missing(cell)]
        if classes is None and len(self.spelling.keys() - {""}) <= 2:
            marks = []
        return (self.among(marks) & ~self.among(classes or [])) | (self.cells == "")

    def chosen(self, given: Sequence[str], *, two: bool = True) -> list[str]:
        """The classes that --classes names."""
        wanted = {key(label, self.decimal) for label in items(given, self.cells)}
        if (two and len(wanted) != 2) or not wanted <= self.spelling.keys():
            raise InputError(
                f"--classes must name {'two' if two else 'some'} of the labels in "
                f"{self.table.path}: {listed(list(self.spelling.values()))}. If those are not the "
                "labels, name their column with --label."
            )
        return [self.spelling[label] for label in wanted]

    def found(self, rows: pd.Series) -> list[str]:
        """The classes in some rows, the commonest first."""
        return [self.spelling[label] for label in self.keys[rows].value_counts().index]

    def ordered(self, classes: Sequence[str]) -> tuple[str, str]:
        """Two classes as −1 and +1: numbers by size, before words by the alphabet."""
        first, second = sorted(classes, key=lambda label: _rank(key(label, self.decimal)))
        return first, second

    def signs(self, rows: pd.Series, classes: tuple[str, str]) -> np.ndarray:
        return np.where(self.among(classes[1:])[rows], 1, -1)

    def absence(self, rows: pd.Series) -> Fault:
        """The fault of rows that have no label."""
        row, count = rows.idxmax(), rows.sum()
        what = f"{self.cells[row]!r}, a missing value" if self.cells[row] else "empty"
        more = f", like {count - 1} more" if count > 1 else ""
        return Fault(
            f"{self.table.place(row, self.column)}: the label is {what}{more}. Fill it in, leave "
            "out such rows with --drop-missing, or name another column with --label. If there are "
            "lines above the table, pass --skip-rows.",
            flag="--drop-missing",
        )

    def miscount(self, rows: pd.Series, features: Sequence[int]) -> list[Fault]:
        """The fault of rows that hold one class, or more than two."""
        found, table = self.found(rows), self.table
        if len(found) in (0, 2):
            return []
        many = len(found) > _MOST_CLASSES
        offer = self._offer(features, any_few=many)
        if len(found) == 1:
            where = table.place(rows.idxmax(), self.column)
            text = f"{where}: there is only one class, {found[0]!r}."
            return [replace(offer, text=text + offer.text)]
        row = (rows & ~self.among(found[:2])).idxmax()
        text = (
            f"{table.place(row, self.column)}: {self.cells[row]!r} is a third class, of "
            f"{len(found)} classes: {listed(found, 4 if many else _MOST_CLASSES)}."
        )
        if many:
            numeric = table.numbers(self.column)[rows].notna().all()
            if numeric and not offer.flag:
                text += " Pass --model svr to fit them as numbers."
            return [replace(offer, text=f"{text} Two can be kept with --classes.{offer.text}")]
        if row == self.cells.index[0] and table.label is None:
            flag = "--skip-rows for the lines above it" if table.names else "--header"
            text += f" If this row names the columns, pass {flag}."
        keep = _keeping(found)
        return [Fault(f"{text} Keep any two, as with {keep}.{offer.text}", flag=keep)]

    def _offer(self, features: Sequence[int], *, any_few: bool) -> Fault:
        """Another column for the labels: one of two words or, if need be, any few values."""
        if self.table.label is not None:
            return Fault("")
        wordy = [column for column in features if column in self.table.text]
        for column in [*wordy, features[0]] if any_few else wordy:
            other = Labels(self.table, column, Reading(decimal=self.decimal))
            found = other.found(other.cells != "")
            if 2 <= len(found) <= (_MOST_CLASSES if any_few else 2):
                flag = f"--label {column}" + (f" {_keeping(found)}" if len(found) > 2 else "")
                text = (
                    f" Column {column} holds only {listed(found, _MOST_CLASSES)}. If those are the "
                    f"labels, pass {flag}{', or any other two' if len(found) > 2 else ''}."
                )
                return Fault(text, flag=flag, label=column)
        return Fault(" If the labels are in another column, name it with --label.")


def _rank(label: float | str) -> tuple[bool, float | str]:
    return isinstance(label, str), label


def _keeping(found: Sequence[str]) -> str:
    """The flag that keeps the first two classes. Numbers are written short, as in -1."""
    values = [key(label) for label in found[:2]]
    short = [
        f"{v:.15g}" if isinstance(v, float) else f for v, f in zip(values, found, strict=False)
    ]
    return f"--classes {shlex.join(short)}"
