"""From a file to training samples and labels, with an account of what was read."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from cvxsvm._base.errors import InputError
from cvxsvm.app.files import delimited, faults, libsvm
from cvxsvm.app.files.columns import headings, ids, ranges, roles
from cvxsvm.app.files.formats import read_table
from cvxsvm.app.files.labels import Labels
from cvxsvm.app.files.rows import Selection
from cvxsvm.app.files.table import APART, DataTable, Reading
from cvxsvm.models.stored.layout import Layout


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
        table = read_table(path, reading, partial(delimited.header_of_new_rows, names=[]))
    else:
        table = read_table(
            path, reading, partial(delimited.header_of_training_rows, reading=reading)
        )
    features, label = _roles(table, reading, unlabelled)
    features = _features(table, features, reading, precomputed)
    read_targets: Any = {"classes": _classes, "numbers": _numbers, "none": _no_labels}[target]
    found = read_targets(table, features, label, reading, [] if precomputed else features)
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


def describe(table: DataTable, features: list[int]) -> str:
    """The features, for an account."""
    if table.names:
        return ", ".join(map(table.heading, features))
    if table.indexed:
        return f"{ranges(features)} (LIBSVM format, by the file's own indices)"
    return f"columns {ranges(features)} (no header)"


def _roles(table: DataTable, reading: Reading, unlabelled: bool) -> tuple[list[int], int | None]:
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


def _features(
    table: DataTable, features: list[int], reading: Reading, precomputed: bool
) -> list[int]:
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


@dataclass(frozen=True, eq=False)
class Targets:
    """The rows that are used, their y, and a line for the account. Two classes are y = ∓1."""

    selection: Selection
    y: np.ndarray | None
    line: str
    classes: tuple[str, str] | None = None


def _classes(
    table: DataTable, features: list[int], label: int, reading: Reading, suspects: list[int]
) -> Targets:
    """Any fault is raised, with the ids among the ``suspects``. So do the other two."""
    labels = Labels(table, label, reading)
    chosen = labels.chosen(reading.classes) if reading.classes else None
    selection = Selection(table, features, labels, chosen, reading)
    selection.refuse(labels.miscount(selection.kept, features), suspects)
    pair = labels.ordered(labels.found(selection.kept))
    y = labels.signs(selection.kept, pair)
    line = (
        f"Label: {_heading(table, label)}, with {pair[0]!r} as −1 ({np.sum(y < 0)} rows) "
        f"and {pair[1]!r} as +1 ({np.sum(y > 0)} rows)"
    )
    return Targets(selection, y, line, pair)


def _numbers(
    table: DataTable, features: list[int], label: int, reading: Reading, suspects: list[int]
) -> Targets:
    if reading.classes:
        raise InputError("A regression has no classes. Omit --classes.")
    if table.numbers(label).isna().all():
        cells = table.cells(label)
        if not cells.str.contains(r"\d").all():  # or they may be numbers with another decimal mark
            raise InputError(
                f"{table.path}, {table.place(cells.index[0], label)}: a regression fits numbers, "
                f"not {cells.iloc[0]!r}. Name their column with --label."
            )
    selection = Selection(table, features, None, None, reading, target=label)
    selection.refuse([], suspects)
    y = table.numbers(label)[selection.kept].to_numpy()
    return Targets(
        selection, y, f"Target: {_heading(table, label)}, from {y.min():g} to {y.max():g}"
    )


def _no_labels(
    table: DataTable, features: list[int], label: int | None, reading: Reading, suspects: list[int]
) -> Targets:
    """A label column, if there is one, serves only to choose rows by --classes."""
    labels, chosen, last = None, None, features[-1]
    if label is None and len(features) > 1 and table.numbers(last)[1:].isna().all():
        raise InputError(
            f"{table.path}, column {last} holds no numbers. If it holds labels, set it aside with "
            f"--label {last}, and add --classes LABEL to learn from the rows of one."
        )
    if label is not None and reading.classes:
        labels = Labels(table, label, reading)
        chosen = labels.chosen(reading.classes, two=False)
    selection = Selection(table, features, labels, chosen, reading)
    selection.refuse([], suspects)
    if label is not None:
        use = f"used only to keep {', '.join(map(repr, sorted(chosen)))}" if chosen else "not used"
        return Targets(selection, None, f"Label: {_heading(table, label)}, {use}")
    line = "Label: none, so every column is a feature"
    if len(features) > 1 and table.numbers(last).nunique() <= 2:
        line += f". If {table.heading(last)} holds labels, pass --label {last}"
    return Targets(selection, None, line)


def _heading(table: DataTable, label: int) -> str:
    if table.label is None:
        return table.heading(label)
    return "the first field" if table.indexed else "the second array"
