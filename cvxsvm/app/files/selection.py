"""Which rows of a table are used, and the faults of their features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from cvxsvm._base.errors import InputError
from cvxsvm._base.text import counted
from cvxsvm._base.validation import dense, is_large_and_sparse
from cvxsvm.app.files.advice import Fault, Remedy, Unusable
from cvxsvm.app.files.cells import is_missing, notations
from cvxsvm.app.files.columns import ranges
from cvxsvm.app.files.labels import Labels
from cvxsvm.app.files.table import DataTable, Reading


class Selection:
    """The rows that --classes and --drop-missing leave.

    Args:
        numeric: The columns that must hold numbers.
        needed: Those of them that no advice may drop.
        classes: The classes, if they are known.

    Attributes:
        kept: For each row of the table, whether it is used.
        faults: What is wrong in those rows.
    """

    def __init__(
        self,
        table: DataTable,
        reading: Reading,
        numeric: list[int],
        needed: Sequence[int],
        labels: Labels | None = None,
        classes: Sequence[str] | None = None,
    ) -> None:
        bad = ~np.isfinite(table.values)
        bad = bad.loc[:, bad.any() & bad.columns.isin(numeric)]
        unlabelled = others = pd.Series(False, bad.index)
        if labels and classes and reading.classes:
            others = ~labels.among(classes) & (labels.cells != "")
        if labels:
            unlabelled = labels.missing(classes) & ~others
        incomplete = unlabelled
        for column in bad:
            incomplete = incomplete | (table.cells(column).map(is_missing) & ~others)
        dropped = incomplete & reading.drop_missing
        self.table, self.kept = table, ~(unlabelled | others | dropped)

        counts = {"of other classes": others.sum(), "with missing values": dropped.sum()}
        parts = [f"{counted(count)} {kind}" for kind, count in counts.items() if count]
        self._left_out = f", leaving out {' and '.join(parts)}" if parts else ""
        self.faults = [labels.absence(unlabelled)] if labels and unlabelled[~dropped].any() else []
        bad = bad.loc[self.kept, bad[self.kept].any()]
        for column in bad:
            rows = bad.index[bad[column]]
            remedies: list[Remedy] = [] if column in needed else [{"drop": [column]}]
            if incomplete[rows].all():  # the likelier remedy is the last
                remedies.insert(2 * len(rows) <= len(self.kept), {"drop_missing": True})
            remedies = remedies if bad.shape[1] == 1 else remedies[-1:]
            self.faults.append(_fault(table, column, rows, remedies))
        if not (self.kept.any() or self.faults):
            raise InputError(
                f"{table.path} has no rows{self._left_out}. If a column is all but empty, leave "
                "it out with --drop."
            )

    def refuse(self, others: Sequence[Fault]) -> None:
        """Raise these faults and its own, if there are any."""
        if others or self.faults:
            raise Unusable(self.table, [*others, *self.faults])

    def account(self, features: list[int], *lines: str) -> list[str]:
        """What was read, with these lines on the labels."""
        table = self.table
        if table.names:
            names = ", ".join(map(table.heading, features))
        elif table.indexed:
            names = f"{ranges(features)} (LIBSVM format, by the file's own indices)"
        else:
            names = f"columns {ranges(features)} (no header)"
        size = f"{counted(self.kept.sum())} and {counted(len(features), 'feature')}"
        read = f"Read {size} from {table.path}{self._left_out}."
        return [read, *lines, f"Features: {names}", *table.notes]

    def matrix(self, features: list[int]) -> Any:
        if not self.table.indexed:
            return self.table.values.loc[self.kept, features].to_numpy()
        X = self.table.sparse[self.kept.to_numpy()][:, features]
        return X if is_large_and_sparse(X) else dense(X, str(self.table.path))


def check_widths(table: DataTable, columns: Sequence[int]) -> None:
    """Refuse rows that run on past the header or past most rows: their cells are out of place."""
    if table.label is not None:
        return
    last = max(columns)
    filled = table.cells(last) != "" if last in table.text else table.values[last].notna()
    is_rare = 0 < 2 * filled.sum() < len(filled)
    if not table.names[last] if table.names else is_rare:
        text = (
            f"row {filled.idxmax()}, column {last}: this row has more cells than the header or "
            "most rows. Name every column, remove extra cells, and quote decimal commas. If each "
            "row starts with its name or number, start the header with id."
        )
        # A full column may be the label, below a header that lacks the name of another.
        remedies: list[Remedy] = [{"drop": [last]}, {"separator": " "}]  # tabs may be doubled
        raise Unusable(table, [Fault(text, remedies if is_rare else [])])


def _fault(table: DataTable, column: int, rows: pd.Index, remedies: list[Remedy]) -> Fault:
    """The fault of a column that has no finite number in these rows, or has other marks."""
    cells = table.cells(column).loc[rows]
    wrong = cells[~cells.map(is_missing)]
    shown = wrong if len(wrong) else cells
    cell, where = shown.iloc[0], table.place(shown.index[0], column)
    more = f", like {len(shown) - 1} more in this column" if len(shown) > 1 else ""
    if not len(wrong):
        what = f"{cell!r} marks a missing value" if cell else "the cell is empty"
        return Fault(f"{where}: {what}{more}.", remedies)
    gaps = {"drop_missing": True} if len(wrong) < len(cells) else {}
    readings: dict[float, Remedy] = {}  # by the value that each gives to the first cell
    for notation in notations():
        if not np.isnan(notation.number(cell)) and np.isfinite(notation.numbers(wrong)).all():
            name = "thousands" if notation.thousands else "decimal"
            readings.setdefault(notation.number(cell), {name: getattr(notation, name)} | gaps)
    if not readings:
        text = f"{where}: {cell!r} is not a finite number{more}. Write numbers there."
        return Fault(text, remedies)
    remedies = [*readings.values(), *[{"separator": " "}] * (" " in cell)]  # it may be two cells
    values = " or ".join(f"{value:.15g}" for value in readings)
    doubt = "is ambiguous, and " if table.notation.decimal is None else ""
    return Fault(f"{where}: {cell!r} {doubt}could be {values}{more}.", remedies)
