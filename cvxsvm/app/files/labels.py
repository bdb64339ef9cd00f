"""From a column of labels to two classes."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import listed
from cvxsvm.app.files.advice import Fault, Remedy
from cvxsvm.app.files.cells import Notation, are_names, as_cell, folded, is_missing, normal
from cvxsvm.app.files.columns import items
from cvxsvm.app.files.table import DataTable

# A column with more values than this is not offered as the labels.
_MOST_CLASSES = 12


def key(label: str) -> float | str:
    """A label made comparable: 1, +1 and 1.0 are one class, and so are Yes and YES."""
    value = Notation().number(label)
    return folded(label) if math.isnan(value) else value


class Labels:
    """A column as text. Letter case counts only if the format or a model's ``classes`` need it.

    Attributes:
        spelling: The commonest spelling of each class, by its key.
        classes: Each row's class, in that spelling.
    """

    def __init__(self, table: DataTable, column: int, classes: Sequence[str] = ()) -> None:
        self.table, self.column, self.cells = table, column, table.cells(column)
        counts = self.cells.value_counts().to_dict()
        distinct = set(map(normal, [*classes, *(counts if table.declared else ())]))
        self._cased = len(set(map(folded, distinct))) < len(distinct)
        self.spelling: dict[float | str, str] = {}
        ordered = sorted(counts, key=lambda cell: (-counts[cell], cell))
        spelled = {cell: self.spelling.setdefault(self._key(cell), cell) for cell in ordered}
        self.classes = self.cells.map(spelled)

    def _key(self, label: str) -> float | str:
        value = self.table.notation.number(label)
        found = key(label) if math.isnan(value) else value
        return normal(label) if self._cased and isinstance(found, str) else found

    def among(self, classes: Sequence[str]) -> pd.Series:
        """For each row, whether it is of one of these classes."""
        return self.classes.isin([self.spelling.get(self._key(label)) for label in classes])

    def missing(self, classes: Sequence[str] | None) -> pd.Series:
        """For each row, whether it has no label. NA is a class if it can be one of the two."""
        marks = [cell for cell in self.spelling.values() if is_missing(cell)]
        if self.table.declared or (classes is None and len(self.spelling.keys() - {""}) <= 2):
            marks = []
        return (self.among(marks) & ~self.among(classes or [])) | (self.cells == "")

    def chosen(self, given: Sequence[str], *, two: bool = True) -> list[str]:
        """The classes that --classes names."""
        wanted = set(map(self._key, items(given, self.cells)))
        if (two and len(wanted) != 2) or not wanted <= self.spelling.keys():
            raise InputError(
                f"--classes must name {'two' if two else 'some'} of the labels in "
                f"{self.table.path}: {listed(list(self.spelling.values()))}. If those are not the "
                "labels, name their column with --label."
            )
        return [self.spelling[label] for label in wanted]

    def ordered(self, rows: pd.Series) -> tuple[str, str]:
        """The two classes of some rows, as −1 and +1: numbers by size, then words by alphabet."""
        keys = map(self._key, self.classes[rows].unique())
        first, second = sorted(keys, key=lambda label: (isinstance(label, str), label))
        return self.spelling[first], self.spelling[second]

    def signs(self, rows: pd.Series, classes: tuple[str, str]) -> np.ndarray:
        return np.where(self.among(classes[1:])[rows], 1, -1)

    def absence(self, rows: pd.Series) -> Fault:
        """The fault of rows that have no label."""
        row, count = rows.idxmax(), rows.sum()
        what = f"{self.cells[row]!r}, a missing value" if self.cells[row] else "empty"
        more = f", like {count - 1} more" if count > 1 else ""
        text = f"{self.table.place(row, self.column)}: the label is {what}{more}."
        return Fault(text, [{"drop_missing": True}])

    def miscount(self, rows: pd.Series, features: Sequence[int]) -> list[Fault]:
        """The fault of one class, or of more than two. Some ``features`` may be the labels."""
        counts = self.classes[rows].value_counts()
        found, remedies = counts.index.tolist(), list[Remedy]()
        if len(found) in (0, 2):
            return []
        row, what = rows.idxmax(), f"there is only one class, {found[0]!r}."
        numeric = len(found) > 2 and not any(are_names([label]) for label in found)
        if len(found) > 2:
            row = (rows & ~self.among(found[:2])).idxmax()
            shown = listed(found, 4 if len(found) > _MOST_CLASSES else _MOST_CLASSES)
            what = f"{self.cells[row]!r} is a third class, of {len(found)} classes: {shown}."
            if _are_classes(counts) or (not numeric and (counts.iloc[1] > 1 or len(found) == 3)):
                short = [as_cell(self._key(label)) for label in found[:2]] if numeric else found[:2]
                remedies.append({"classes": short})

        others = [column for column in features if self.table.values[column].isna().all()]
        if remedies:  # then only words in the first column are likelier labels than numbers
            others = [column for column in features[:1] if numeric and column in others]
        else:  # the labels may be first, or may be followed by a column of remarks
            others = [*([] if numeric else features[-1:]), *others, *features[:1]]
        for column in others:
            other = Labels(self.table, column)
            counts = other.classes[other.cells != ""].value_counts()
            if len(counts) == 2 or _are_classes(counts):
                what += f" Column {column} holds only {listed(list(counts.index), _MOST_CLASSES)}."
                what += " To fit numbers in place of classes, choose the model svr." * numeric
                remedies.append({"label": str(column)})
                break
        else:
            what += " If the labels are in another column, name it with --label." * bool(features)
            remedies = remedies or [{"model": "svr"}] * numeric
        return [Fault(f"{self.table.place(row, self.column)}: {what}", remedies)]


def _are_classes(counts: pd.Series) -> bool:
    """Whether values are few, and at least two of them repeat."""
    return 2 <= len(counts) <= _MOST_CLASSES and counts.iloc[1] > 1
