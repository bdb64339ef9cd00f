"""What stops a table from being used, gathered into one message with the flags that mend it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cvxsvm._base.errors import InputError
from cvxsvm.app.files.columns import ids
from cvxsvm.app.files.table import DataTable, is_missing, number

_MOST_SHOWN = 25


@dataclass(frozen=True)
class Fault:
    """A sentence with the place and the remedy, and the column to drop or the flag to pass.

    ``label`` is the column that the flag makes the label. That it holds text is then no fault.
    """

    text: str
    drop: int | None = None
    flag: str | None = None
    label: int | None = None


def refuse(table: DataTable, faults: Sequence[Fault], features: Sequence[int] = ()) -> None:
    """Raise all the faults at once. Ids among the ``features`` are named too, to save a round."""
    if not faults:
        return
    labels = {fault.label for fault in faults} - {None}
    faults = [fault for fault in faults if fault.drop not in labels]
    suspects = ids(table, list(features))
    lines = [fault.text for fault in faults[:_MOST_SHOWN]]
    if len(faults) > _MOST_SHOWN:
        lines.append(f"{len(faults) - _MOST_SHOWN} more columns have such faults.")
    lines += [f"Note: {note}" for note in suspects.values()]
    if len(lines) == 1:
        raise InputError(f"{table.path}, {lines[0]}")
    if all(fault.drop is not None or fault.flag for fault in faults):
        drop = sorted({fault.drop for fault in faults if fault.drop is not None} | set(suspects))
        flags = ["--drop", *map(str, drop)] if drop else []
        flags += dict.fromkeys(fault.flag for fault in faults if fault.flag)
        lines.append(f"For all of these at once, pass {' '.join(flags)}")
    raise InputError("\n  ".join([f"{table.path} cannot be used as it is.", *lines]))


def check_widths(table: DataTable, columns: Sequence[int]) -> None:
    """Refuse rows that run on past the header or past most rows: their cells are out of place."""
    if table.label is not None:
        return
    last = max(columns)
    filled = table.cells(last) != "" if last in table.text else table.values[last].notna()
    runs_on = not table.names[last] if table.names else 0 < 2 * filled.sum() < len(filled)
    if runs_on:
        raise InputError(
            f"{table.path}, row {filled.idxmax()}, column {last}: this row has more cells than the "
            "header or most rows. Name every column, remove extra cells, and quote decimal commas. "
            f"To ignore lines above the table, pass --skip-rows, or this column, --drop {last}."
        )


def missing(table: DataTable, features: Sequence[int]) -> pd.Series:
    """For each row, whether it lacks the value of a feature."""
    numeric = [column for column in features if column not in table.text]
    lacking = table.values[numeric].isna().any(axis=1)
    for column in table.text.keys() & set(features):
        lacking |= table.text[column].map(is_missing).astype(bool)
    return lacking


def of_features(table: DataTable, values: pd.DataFrame, decimal: str) -> list[Fault]:
    """A fault for each column of ``values`` that is not all finite numbers."""
    bad = ~np.isfinite(values.to_numpy())
    faults = [
        _of_column(table, values.columns[j], values.index[bad[:, j]], decimal)
        for j in np.flatnonzero(bad.any(axis=0))
    ]
    rows = bad.any(axis=1)
    if rows[:3].any() and not rows[3:].any() and not rows.all() and table.label is None:
        # Only the top is at fault, so it may be no sample at all.
        hint = ""
        if rows[0] and not table.names and values.index[0] == table.values.index[0]:
            hint += " If this row names the columns, pass --header."
        if bad[:3].all(axis=1).any():
            hint += " If there are lines above the table, pass --skip-rows."
        if hint:
            return [Fault(faults[0].text + hint), *faults[1:]]
    return faults


def _of_column(table: DataTable, column: int, rows: pd.Index, decimal: str) -> Fault:
    cells, drop = table.cells(column).loc[rows], f"leave the column out with --drop {column}"
    wrong = cells[~cells.map(is_missing).astype(bool)]
    shown = wrong if len(wrong) else cells
    cell, where = shown.iloc[0], table.place(shown.index[0], column)
    more = f", like {len(shown) - 1} more in this column" if len(shown) > 1 else ""
    if not len(wrong):
        what = f"{cell!r} marks a missing value" if cell else "the cell is empty"
        remedy = f"Fill it in, leave out such rows with --drop-missing, or {drop}"
        text = f"{where}: {what}{more}. {remedy}."
        mostly = 2 * len(cells) > len(table.values)
        return Fault(text, drop=column) if mostly else Fault(text, flag="--drop-missing")
    other = "." if decimal == "," else ","
    if not any(math.isnan(number(cell, other)) for cell in wrong):
        text = f"{where}: {cell!r} is not a number{more}. If {other!r} is the decimal mark, pass "
        return Fault(f"{text}--decimal {other}", flag=f"--decimal {other}")
    text = f"{where}: {cell!r} is not a finite number{more}. Write numbers there, or {drop}."
    return Fault(text, drop=column)
