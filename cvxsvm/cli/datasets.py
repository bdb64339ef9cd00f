"""From a CSV or LIBSVM file to samples and labels, with an account of what was read."""

import io
import re
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from cvxsvm.cli.tables import is_names, is_numbering, numbers, parse, place, read_cells, read_text
from cvxsvm.errors import InputError
from cvxsvm.validation import as_matrix, listed

_LIBSVM_ROW = re.compile(r"^[ \t]*[^\s,;#]+[ \t]+(qid|\d+):[-+.\w]+([ \t]+\d+:|[ \t]*(#|$))", re.M)


@dataclass(frozen=True, eq=False)
class Dataset:
    """X, and y as ±1 for the two ``classes``. ``account`` tells the user what was read."""

    X: np.ndarray
    y: np.ndarray
    classes: tuple[str, str]
    columns: list[str]
    account: list[str]


def read(path: Path, options: Namespace) -> Dataset:
    text = read_text(path, options.encoding)
    if options.skip_rows < 0:
        raise InputError(f"--skip-rows must be 0 or more, not {options.skip_rows}.")
    is_libsvm = options.separator is None and _LIBSVM_ROW.search(text[:100_000])
    return _read_libsvm(path, text, options) if is_libsvm else _read_table(path, text, options)


def _read_table(path: Path, text: str, options: Namespace) -> Dataset:
    cells, notes = read_cells(path, text, options.separator, options.skip_rows), []
    while len(cells) > 1 and _is_title(cells.iloc[:1], options.decimal):
        notes.append(f"Row {cells.index[0]} was skipped as a title.")
        cells = cells.iloc[1:]
    cells = cells.loc[:, (cells != "").any(axis=0)]
    if min(cells.shape) < 2:
        raise InputError(
            f"{path} needs two or more rows, each with features and a label. "
            "If something unusual divides its cells, pass --separator."
        )
    first = cells.iloc[0].to_dict()
    label = cells.columns[-1] if options.label is None else _column(options.label, first)
    dropped = [_column(name, first) for name in _items(options.drop, first.values())]
    if options.label is None and label in dropped and set(cells.columns) - set(dropped):
        label = max(set(cells.columns) - set(dropped))
    features = [column for column in cells.columns if column not in (label, *dropped)]
    if not features or label in dropped:
        raise InputError("--drop must leave the label and at least one feature.")
    header = (
        _has_header(cells, features, label, options) if options.header is None else options.header
    )
    names, cells = (first, cells.iloc[1:]) if header else ({}, cells)

    _check_widths(path, cells.drop(columns=dropped), names)
    kept, y, classes = _classes(path, cells[label], names, options)
    X = numbers(path, cells.loc[kept, features], names, options.decimal)
    shown = {column: names.get(column) or f"column {column}" for column in cells.columns}
    columns = [shown[column] for column in features]
    notes += [
        f"Note: {shown[column]} only counts upwards, like an id. Leave it out with --drop {column}."
        for column, values in zip(features, X.T, strict=True)
        if len(X) > 8 and np.all(np.diff(values) >= 1) and not np.any(values % 1)
    ]
    listing = ", ".join(columns) if header else f"columns {_ranges(features)} (no header)"
    return _dataset(
        path, X, y, classes, columns, [f"Features: {listing}", *notes], shown[label], kept
    )


def _read_libsvm(path: Path, text: str, options: Namespace) -> Dataset:
    from sklearn.datasets import load_svmlight_file

    if options.label is not None:
        raise InputError(f"{path} is a LIBSVM file, where the label comes first. Omit --label.")
    body = "\n".join(text.split("\n")[options.skip_rows :])
    try:
        sparse, labels = load_svmlight_file(io.BytesIO(body.encode()))
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"{path} is not valid LIBSVM format ({error}). Each line must read 'label index:value "
            "…', with rising indices. Pass --skip-rows for lines above the data."
        ) from None
    X = as_matrix(sparse, str(path))
    everything = dict.fromkeys(range(1, X.shape[1] + 1), "")
    dropped = [_column(name, everything) for name in _items(options.drop, [])]
    features = [column for column in everything if column not in dropped]
    cells = pd.Series([f"{label:.15g}" for label in labels], range(1, len(labels) + 1), name=1)
    kept, y, classes = _classes(path, cells, {}, options)
    X, columns = X[kept][:, np.array(features, int) - 1], [f"feature {j}" for j in features]
    notes = [f"Features: {_ranges(features)} (LIBSVM format)"]
    return _dataset(path, X, y, classes, columns, notes, "the first field", kept)


def _dataset(
    path: Path,
    X: np.ndarray,
    y: np.ndarray,
    classes: tuple[str, str],
    columns: list[str],
    notes: list[str],
    label: str,
    kept: np.ndarray,
) -> Dataset:
    others = "" if kept.all() else f", leaving out {np.count_nonzero(~kept)} rows of other classes"
    account = [
        f"Read {len(X)} rows and {X.shape[1]} features from {path}{others}.",
        f"Label: {label}, with {classes[0]!r} as −1 ({np.count_nonzero(y < 0)} rows) "
        f"and {classes[1]!r} as +1 ({np.count_nonzero(y > 0)} rows)",
    ]
    return Dataset(X, y, classes, columns, account + notes)


def _is_title(row: pd.DataFrame, decimal: str) -> bool:
    """One cell of text, at the start of a row with nothing else in it."""
    return bool(
        row.iat[0, 0] and (row != "").sum(axis=None) == 1 and np.isnan(parse(row, decimal)).all()
    )


def _has_header(cells: pd.DataFrame, features: list[int], label: int, options: Namespace) -> bool:
    """Whether the first row is surely not data. In doubt it is data, and any fault is reported."""
    keys, first = _keys(cells[label], options.decimal), cells[features].iloc[0]
    new_label = keys.iloc[0] not in set(keys.iloc[1:])
    if is_names(first):
        return new_label or first.nunique() > 1
    if is_numbering(cells[features]) or is_numbering(cells):
        if not new_label and cells[label].iloc[0] in ("0", str(len(features))):
            raise InputError(
                f"Row {cells.index[0]} could be column numbers, as pandas writes them, or a "
                "sample. Pass --header or --no-header."
            )
        return new_label and len(features) > 1
    return False


def _check_widths(path: Path, cells: pd.DataFrame, names: dict[int, str]) -> None:
    """Refuse rows that run on past the header or past most rows: their cells are out of place."""
    column = cells.columns[-1]
    filled = cells[column] != ""
    if 0 < 2 * filled.sum() < len(cells) or (names and not names[column]):
        raise InputError(
            f"{path}, {place(filled.idxmax(), column, {})}: this row has more cells than the "
            "header or most rows. Name every column, remove extra cells, and quote decimal commas. "
            "To ignore lines above the table, pass --skip-rows."
        )


def _classes(
    path: Path, cells: pd.Series, names: dict[int, str], options: Namespace
) -> tuple[np.ndarray, np.ndarray, tuple[str, str]]:
    """Which rows to keep, their labels as ±1, and the usual spelling of each class."""
    if (cells == "").any():
        where = place((cells == "").idxmax(), cells.name, names)
        raise InputError(
            f"{path}, {where}: the label is empty. Fill it in, remove the row, or pass --label. "
            "If there are lines above the table, pass --skip-rows."
        )
    keys = _keys(cells, options.decimal)
    counts = keys.value_counts()
    spelling = cells.groupby(keys, sort=False).agg(lambda group: group.mode().iloc[0])
    found = listed(spelling[counts.index])
    wanted = list(counts.index)
    if options.classes:
        wanted = list(_keys(pd.Series(_items(options.classes, cells)), options.decimal))
        if len(wanted) != 2 or len(set(wanted) & set(counts.index)) != 2:
            raise InputError(f"--classes must name two of the labels in {path}: {found}.")
    elif len(wanted) == 1:
        raise InputError(f"{path} has only one class: {found}. Check the column, with --label.")
    elif len(wanted) > 2:
        row = (~keys.isin(wanted[:2])).idxmax()
        flag = "--skip-rows for the lines above it" if names else "--header"
        header = f" If this row names the columns, pass {flag}." if row == cells.index[0] else ""
        raise InputError(
            f"{path}, {place(row, cells.name, names)}: {cells[row]!r} is a third class, of "
            f"{len(wanted)} classes: {found}. Keep two with --classes, or name the column of "
            f"labels with --label.{header}"
        )
    first, second = sorted(wanted, key=lambda key: (isinstance(key, str), key))
    kept = keys.isin(wanted).to_numpy()
    return kept, np.where(keys[kept] == second, 1, -1), (spelling.loc[first], spelling.loc[second])


def _keys(labels: pd.Series, decimal: str) -> pd.Series:
    """Labels made comparable: 1, +1 and 1.0 are one class, and so are Yes and YES."""
    values = parse(labels.to_frame(), decimal)[:, 0]
    folded = labels.map(lambda label: " ".join(label.casefold().split())).astype(object)
    return folded.where(np.isnan(values), values)


def _items(given: list[str], known: Iterable[str]) -> list[str]:
    """The values of a flag, given apart or joined by commas."""
    whole = set(known)
    return [part for item in given for part in ([item] if item in whole else item.split(","))]


def _column(name: str, first_row: dict[int, str]) -> int:
    """The column with that number or, failing that, with that name in the first row."""
    if name.strip().isdecimal() and int(name) in first_row:
        return int(name)
    for fold in (str, str.casefold):
        matches = [j for j, cell in first_row.items() if fold(cell) == fold(name.strip())]
        if len(matches) == 1 and not name.strip().isdecimal():
            return matches[0]
    raise InputError(
        f"No single column is called {name!r}. Give a number from 1 to {max(first_row)}, or a "
        f"name in the first row: {listed(list(first_row.values()), 12)}."
    )


def _ranges(columns: list[int]) -> str:
    runs = np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1) if columns else []
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs)
