"""Which columns are the label and the features, and which look like ids."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import listed
from cvxsvm.app.files.cells import folded, is_missing
from cvxsvm.app.files.table import DataTable, Reading

_ID_NAME = re.compile(
    r"(?i:(.*[ _.-]|row|user|customer|patient|sample|[gu]u)?id|id[ _.#-].*|unnamed: 0(\.\d)?)"
    r"|.*[a-z]I[dD]"
)
# These name an id in the leading columns. Further on, one may be a measurement, or the target.
_INDEX_NAME = re.compile(
    r"(?i:|#|idx|index|level_0|row[ _.]?(names?|no|number)?|unnamed: \d+|\.{3}1|s[lr]?[ _.]+no\.?)"
)
COUNTS_UPWARDS = "only counts upwards"

# With fewer rows than this, a feature's values can look like ids by chance.
_ROWS_FOR_IDS = 9
# This many rows are enough to show that most columns hold no ids.
_FIRST_ROWS = 500
# The share of distinct values in a column that seldom repeats.
_SELDOM = 0.8


def roles(
    first_row: dict[int, str], reading: Reading, label: int | None = None, ids: Sequence[int] = ()
) -> tuple[list[int], int]:
    """The columns of the features, and that of the label: by default the last that is left."""
    dropped = {*named(reading.drop, first_row), *ids}
    left = [column for column in first_row if column not in dropped]
    if label is None:
        label = max(left or first_row) if reading.label is None else find(reading.label, first_row)
    return [column for column in left if column != label], label


def items(given: Sequence[str], known: Iterable[str]) -> list[str]:
    """The values of a flag, given apart or joined by commas."""
    whole = set(known)
    return [part for item in given for part in ([item] if item in whole else item.split(","))]


def named(given: Sequence[str], first_row: dict[int, str]) -> list[int]:
    """The columns that the values of a flag name."""
    return [find(name, first_row) for name in items(given, first_row.values())]


def find(name: str, first_row: dict[int, str]) -> int:
    """The column with that number or, failing that, with that name in the first row."""
    name = name.strip()
    column = int(name) if name.isdecimal() else with_name(name, first_row)
    if column is not None and column in first_row:
        return column
    names = f", or a name in the first row: {listed(list(first_row.values()), 12)}"
    raise InputError(
        f"No single column is called {name!r}. Give a number from {min(first_row)} to "
        f"{max(first_row)}{names if any(first_row.values()) else ''}."
    )


def with_name(name: str, names: dict[int, str]) -> int | None:
    """The one column with that name, in any letter case if none has it exactly."""
    for fold in (str, folded):
        matches = [column for column, other in names.items() if fold(other) == fold(name)]
        if len(matches) == 1:
            return matches[0]
    return None


def is_id_name(name: str, *, leading: bool = True) -> bool:
    """Whether it names an id. A column is ``leading`` if only ids stand before it."""
    return bool(_ID_NAME.fullmatch(name) or (leading and _INDEX_NAME.fullmatch(name)))


def sure_ids(table: DataTable) -> list[int]:
    """The columns that are named as ids and never repeat, unless fractions show a measurement."""
    found: list[int] = []
    for before, (column, name) in enumerate(table.names.items()):
        if is_id_name(name, leading=before == len(found)):
            is_index = not name and table.names.get(column + 1)  # which may hold times
            cells, is_measured = table.cells(column), (table.values[column] % 1).any()
            if all(map(is_missing, cells[cells.duplicated()])) and (is_index or not is_measured):
                found.append(column)
    return found


def likely_ids(table: DataTable, features: list[int]) -> dict[int, str]:
    """A note on each feature that looks like an id."""
    reasons = {
        column: "is named like an id" if name else "has no name, like an id"
        for column, name in table.names.items()
        if column in features and is_id_name(name)
    }
    for j in table.values.columns.intersection(features):
        if reason := _like_an_id(table.values[j].to_numpy(), is_first=j == features[0]):
            reasons[j] = f"{reason}, like an id"
    noted = sorted(reasons) if len(features) > 1 else []
    return {j: f"Note: {table.heading(j)} {reasons[j]}." for j in noted}


def _like_an_id(values: np.ndarray, *, is_first: bool) -> str | None:
    top = values[:_FIRST_ROWS]
    if len(np.unique(top, equal_nan=False)) <= _SELDOM * len(top):
        return None
    values = values[np.isfinite(values)]
    if len(values) < _ROWS_FOR_IDS or np.any(values != np.round(values)):
        return None
    if np.all(np.diff(values) >= 1):
        return COUNTS_UPWARDS
    n, distinct = len(values), len(np.unique(values))
    # Of n measurements spread over a range R, about n²/2R pairs would be equal.
    if distinct == n and n * n > 8 * np.ptp(values):
        return "never repeats a whole number"
    if is_first and distinct > _SELDOM * n and values.min() >= 10_000:
        return "holds long whole numbers that seldom repeat"
    return None


def ranges(columns: Sequence[int]) -> str:
    """Column numbers in short, as in 1–3, 5."""
    runs = np.split(np.array(columns), np.flatnonzero(np.diff(columns) != 1) + 1)
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs)
