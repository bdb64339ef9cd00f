"""From a file to training samples and labels, with an account of what was read."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from cvxsvm._base.errors import InputError
from cvxsvm.app.files import faults, headers, libsvm, targets
from cvxsvm.app.files.columns import headings, ids, ranges, roles
from cvxsvm.app.files.formats import read_table
from cvxsvm.app.files.table import APART, Reading, Table
from cvxsvm.models.stored.layout import Layout

_TARGETS: dict[str, Any] = {
    "classes": targets.classes,
    "numbers": targets.numbers,
    "none": targets.none,
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset:
    """X, and any y, which is ±1 if there are ``classes``. ``account`` says what was read."""

    X: Any
    y: np.ndarray | None
    classes: tuple[str, str] | None
    layout: Layout
    account: list[str]


def read(
    path: Path, reading: Reading, *, precomputed: bool = False, target: str = "classes"
) -> Dataset:
    """The file's samples. If ``precomputed``, they are the rows of a Gram matrix.

    ``target`` is what the label column holds: ``"classes"``, ``"numbers"`` or ``"none"``.
    """
    unlabelled = target == "none" and reading.label is None and not reading.classes
    if unlabelled:
        table = read_table(path, reading, partial(headers.of_new_rows, names=[]))
    else:
        table = read_table(path, reading, partial(headers.of_training_rows, reading=reading))
    features, label = _roles(table, reading, unlabelled)
    features = _features(table, features, reading, precomputed)
    found = _TARGETS[target](table, features, label, reading, [] if precomputed else features)
    selection = found.selection
    if precomputed:  # a row that is left out takes its column with it
        features = np.array(features)[selection.kept].tolist()

    X = selection.matrix(features)
    account = [
        selection.account(X),
        found.line,
        f"Features: {describe(table, features)}",
        *table.notes,
        *(f"Note: {note}" for note in ids(table, [] if precomputed else features).values()),
    ]
    layout = Layout(
        columns=[table.heading(column) for column in features],
        features=features,
        label=label if table.label is None else None,
        label_name=None if label is None else table.names.get(label),
        dropped=sorted(headings(table).keys() - {label, *features}),
        named=bool(table.names),
        indexed=table.indexed,
    )
    return Dataset(X=X, y=found.y, classes=found.classes, layout=layout, account=account)


def describe(table: Table, features: list[int]) -> str:
    """The features, for an account."""
    if table.names:
        return ", ".join(map(table.heading, features))
    if table.indexed:
        return f"{ranges(features)} (LIBSVM format, by the file's own indices)"
    return f"columns {ranges(features)} (no header)"


def _roles(table: Table, reading: Reading, unlabelled: bool) -> tuple[list[int], int | None]:
    """The columns of the features, and that of the label."""
    if table.label is not None and reading.label is not None:
        raise InputError(f"{table.path} holds its labels apart from its columns. Omit --label.")
    narrow = table.label is None and table.values.shape[1] < 2 and not unlabelled
    if len(table.values) < 2 or narrow:
        raise InputError(
            f"{table.path} needs two or more rows, each with features and a label. "
            "If something unusual divides its cells, pass --separator."
        )
    use = roles(headings(table), reading, APART if unlabelled else table.label)
    if not use.features or use.label in use.dropped:
        raise InputError("--drop must leave the label and at least one feature.")
    faults.check_widths(table, [*use.features, use.label])
    return use.features, table.label if unlabelled else use.label


def _features(table: Table, features: list[int], reading: Reading, precomputed: bool) -> list[int]:
    serials = libsvm.serial_numbers(table)
    if not precomputed:
        if serials and 0 in features and not reading.zero_based:
            raise InputError(
                f"{table.path} looks like LIBSVM's precomputed kernel, as index 0 numbers the "
                "rows. Pass --kernel precomputed or, if index 0 is a feature, --zero-based."
            )
        return features
    features = serials or features
    if len(features) != len(table.values):
        raise InputError(
            f"A precomputed kernel needs a column for each row, but {table.path} has "
            f"{len(table.values)} rows and {len(features)} columns. In LIBSVM's format, index 0 "
            "must give each row's own index."
        )
    return features
