"""From a file to training samples and labels, with an account of what was read."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from cvxsvm.errors import InputError
from cvxsvm.files import faults, headers, libsvm
from cvxsvm.files.columns import Roles, headings, ids, ranges, roles
from cvxsvm.files.formats import read_table
from cvxsvm.files.labels import Labels
from cvxsvm.files.layout import Layout
from cvxsvm.files.rows import Selection
from cvxsvm.files.table import Reading, Table


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset:
    """X, and y as ±1 for the two ``classes``. ``account`` tells the user what was read."""

    X: Any
    y: np.ndarray
    classes: tuple[str, str]
    layout: Layout
    account: list[str]


def read(path: Path, reading: Reading, *, precomputed: bool = False) -> Dataset:
    """The file's samples. If ``precomputed``, they are the rows of a Gram matrix."""
    table = read_table(path, reading, partial(headers.of_training_rows, reading=reading))
    use = _roles(table, reading)
    features = _features(table, use, reading, precomputed)
    labels = Labels(table, use.label, reading)
    classes = labels.chosen(reading.classes) if reading.classes else None
    selection = Selection(table, features, labels, classes, reading)
    found = [*labels.miscount(selection.kept, features), *selection.faults]
    faults.refuse(table, found, [] if precomputed else features)
    if precomputed:  # a row that is left out takes its column with it
        features = np.array(features)[selection.kept].tolist()

    pair = labels.ordered(labels.found(selection.kept))
    X, y = selection.matrix(features), labels.signs(selection.kept, pair)
    account = [
        f"Read {X.shape[0]} rows and {X.shape[1]} features from {table.path}{selection.left_out}.",
        f"Label: {_label_heading(table, use.label)}, with {pair[0]!r} as −1 ({np.sum(y < 0)} rows) "
        f"and {pair[1]!r} as +1 ({np.sum(y > 0)} rows)",
        f"Features: {describe(table, features)}",
        *table.notes,
        *(f"Note: {note}" for note in ids(table, [] if precomputed else features).values()),
    ]
    layout = Layout(
        columns=[table.heading(column) for column in features],
        features=features,
        label=use.label if table.label is None else None,
        label_name=table.names.get(use.label),
        dropped=sorted(headings(table).keys() - {use.label, *features}),
        named=bool(table.names),
        indexed=table.indexed,
    )
    return Dataset(X=X, y=y, classes=pair, layout=layout, account=account)


def describe(table: Table, features: list[int]) -> str:
    """The features, for an account."""
    if table.names:
        return ", ".join(map(table.heading, features))
    if table.indexed:
        return f"{ranges(features)} (LIBSVM format, by the file's own indices)"
    return f"columns {ranges(features)} (no header)"


def _roles(table: Table, reading: Reading) -> Roles:
    if table.label is not None and reading.label is not None:
        raise InputError(f"{table.path} holds its labels apart from its columns. Omit --label.")
    if len(table.values) < 2 or (table.label is None and table.values.shape[1] < 2):
        raise InputError(
            f"{table.path} needs two or more rows, each with features and a label. "
            "If something unusual divides its cells, pass --separator."
        )
    use = roles(headings(table), reading, table.label)
    if not use.features or use.label in use.dropped:
        raise InputError("--drop must leave the label and at least one feature.")
    faults.check_widths(table, [*use.features, use.label])
    return use


def _features(table: Table, use: Roles, reading: Reading, precomputed: bool) -> list[int]:
    serials = libsvm.serial_numbers(table)
    if not precomputed:
        if serials and 0 in use.features and not reading.zero_based:
            raise InputError(
                f"{table.path} looks like LIBSVM's precomputed kernel, as index 0 numbers the "
                "rows. Pass --kernel precomputed or, if index 0 is a feature, --zero-based."
            )
        return use.features
    features = serials or use.features
    if len(features) != len(table.values):
        raise InputError(
            f"A precomputed kernel needs a column for each row, but {table.path} has "
            f"{len(table.values)} rows and {len(features)} columns. In LIBSVM's format, index 0 "
            "must give each row's own index."
        )
    return features


def _label_heading(table: Table, label: int) -> str:
    if table.label is None:
        return table.heading(label)
    return "the first field" if table.indexed else "the second array"
