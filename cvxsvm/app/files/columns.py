"""Which columns are the label and the features, and which look like ids."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import listed
from cvxsvm.app.files.table import APART, DataTable, Reading, items

_ID_NAME = re.compile(
    r"(?i:|#|id|idx|index|row[ _.]?(names?|no|number)?|unnamed: \d+|.*[ _.-]id|id[ _.-].*)"
    r"|.*[a-z]I[dD]"
)

# With fewer rows than this, a feature's values can look like ids by chance.
_ROWS_FOR_IDS = 9
_GLANCE = 500
# The share of distinct values in a column that seldom repeats.
_SELDOM = 0.8


@dataclass(frozen=True)
class Roles:
    """The columns by their use."""

    features: list[int]
    label: int
    dropped: list[int]


def roles(first_row: dict[int, str], reading: Reading, label: int | None = None) -> Roles:
    """The roles that the flags give. The label is by default the last column that is left."""
    dropped = named(reading.drop, first_row)
    left = [column for column in first_row if column not in dropped]
    if label is None and reading.label is not None:
        label = find(reading.label, first_row)
    elif label is None:
        label = max(left or first_row)
    return Roles([column for column in left if column != label], label, dropped)


def headings(table: DataTable) -> dict[int, str]:
    """The columns that a flag may name, each with its name if it has one."""
    return {j: table.names.get(j, "") for j in table.columns if j != APART}


def named(given: Sequence[str], first_row: dict[int, str]) -> list[int]:
    """The columns that the values of a flag name."""
    return [find(name, first_row) for name in items(given, first_row.values())]


def find(name: str, first_row: dict[int, str]) -> int:
    """The column with that number or, failing that, with that name in the first row."""
    name = name.strip()
    if name.isdecimal() and int(name) in first_row:
        return int(name)
    if not name.isdecimal() and (column := with_name(name, first_row)) is not None:
        return column
    names = f", or a name in the first row: {listed(list(first_row.values()), 12)}"
    raise InputError(
        f"No single column is called {name!r}. Give a number from {min(first_row)} to "
        f"{max(first_row)}{names if any(first_row.values()) else ''}."
    )


def with_name(name: str, names: dict[int, str]) -> int | None:
    """The one column with that name, in any letter case if none has it exactly."""
    for fold in (str, str.casefold):
        matches = [column for column, other in names.items() if fold(other) == fold(name)]
        if len(matches) == 1:
            return matches[0]
    return None


def ids(table: DataTable, features: list[int]) -> dict[int, str]:
    """The features that look like ids, each with a sentence that says why."""
    reasons = {
        column: "is named" if table.names[column] else "has no name"
        for column in features
        if column in table.names and _ID_NAME.fullmatch(table.names[column])
    }
    X, columns = table.values.to_numpy(), table.values.columns
    if len(X) >= _ROWS_FOR_IDS:
        # A look at the first rows clears nearly every column: an id is whole, and seldom repeats.
        top = np.sort(X[:_GLANCE], axis=0)
        whole = ((top == np.round(top)) | np.isnan(top)).all(axis=0)
        varied = np.mean(top[1:] == top[:-1], axis=0) < 1 - _SELDOM
        for j in np.flatnonzero(whole & varied & columns.isin(features)):
            if reason := _like_an_id(X[:, j], is_first=columns[j] == features[0]):
                reasons[columns[j]] = reason
    return {
        column: f"{table.heading(column)} {reason}, like an id. Leave it out with --drop {column}."
        for column, reason in sorted(reasons.items())
    }


def _like_an_id(values: np.ndarray, *, is_first: bool) -> str | None:
    values = values[np.isfinite(values)]
    if len(values) < _ROWS_FOR_IDS or np.any(values != np.round(values)):
        return None
    if np.all(np.diff(values) >= 1):
        return "only counts upwards"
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
