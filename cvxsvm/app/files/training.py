"""From a file to training samples and labels, with an account of what was read."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from cvxsvm._base.contents import read_bytes
from cvxsvm._base.errors import InputError
from cvxsvm.app.files import columns, delimited
from cvxsvm.app.files.advice import Fault, advised
from cvxsvm.app.files.cells import are_names
from cvxsvm.app.files.formats import read_table, serial_numbers
from cvxsvm.app.files.labels import Labels
from cvxsvm.app.files.selection import Selection, check_widths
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
    data = read_bytes(path)

    def attempt(changed: Reading, regression: bool) -> Dataset:
        return _dataset(path, data, changed, precomputed, "numbers" if regression else target)

    return advised(attempt, reading)


def _dataset(path: Path, data: bytes, reading: Reading, precomputed: bool, target: str) -> Dataset:
    unlabelled = target == "none" and reading.label is None and not reading.classes
    if unlabelled:
        table = read_table(path, data, reading, partial(delimited.header_of_new_rows, names=[]))
    else:
        has_header = partial(delimited.header_of_training_rows, reading=reading)
        table = read_table(path, data, reading, has_header)
    features, label, notes = _roles(table, reading, unlabelled)
    features = _features(table, features, reading, precomputed)
    _check_target(table, features, label, reading, target)

    labels, chosen = None, None
    if label is not None and (target == "classes" or reading.classes):
        labels = Labels(table, label)
        chosen = reading.classes and labels.chosen(reading.classes, two=target == "classes")
    numeric = label if target == "numbers" else None
    selection = Selection(table, features, labels, chosen, reading, numeric)
    kept, faults = selection.kept, []
    if labels and target == "classes":
        faults = labels.miscount(kept, features if reading.label is None else [])
    if not precomputed and (faults or selection.faults):
        selection.faults += _possible_ids(table, features)
    selection.refuse(faults)
    if precomputed:  # a row that is left out takes its column with it
        features = np.array(features)[kept].tolist()
    else:
        notes += columns.notes_on_ids(table, features)

    y, classes = None, None
    if label is None:
        line, last = "Label: none, so every column is a feature", features[-1]
        if len(features) > 1 and table.numbers(last).nunique() <= 2:
            line += f". If {table.heading(last)} holds labels, pass --label {last}"
    elif target == "numbers":
        y = table.numbers(label)[kept].to_numpy()
        line = f"Target: {table.heading(label)}, from {y.min():g} to {y.max():g}"
    elif labels and target == "classes":
        classes = labels.ordered(kept)
        y = labels.signs(kept, classes)
        line = (
            f"Label: {table.heading(label)}, with {classes[0]!r} as −1 ({np.sum(y < 0)} rows) "
            f"and {classes[1]!r} as +1 ({np.sum(y > 0)} rows)"
        )
    else:
        use = f"used only to keep {', '.join(map(repr, sorted(chosen)))}" if chosen else "not used"
        line = f"Label: {table.heading(label)}, {use}"
    layout = Layout(
        columns=[table.heading(column) for column in features],
        features=features,
        label=label if table.label is None else None,
        label_name=None if label is None else table.names.get(label),
        dropped=sorted(columns.headings(table).keys() - {label, *features}),
        named=bool(table.names),
        indexed=table.indexed,
    )
    account = [*selection.account(features, line), *notes]
    X = selection.matrix(features)
    return Dataset(X=X, y=y, classes=classes, layout=layout, account=account)


def _roles(
    table: DataTable, reading: Reading, unlabelled: bool
) -> tuple[list[int], int | None, list[str]]:
    """The columns of the features, that of the label, and a note on each id that is left out."""
    if table.label is not None and reading.label is not None:
        raise InputError(f"{table.path} holds its labels apart from its columns. Omit --label.")
    narrow = table.label is None and table.values.shape[1] < 2 and not unlabelled
    if len(table.values) < 2 or narrow:
        raise InputError(
            f"{table.path} needs two or more rows, each with features and a label. "
            "If something unusual divides its cells, pass --separator."
        )
    names = columns.headings(table)
    dropped, keep = columns.named(reading.drop, names), columns.named(reading.keep, names)
    ids = [column for column in columns.sure_ids(table) if column not in dropped + keep]
    features, label = columns.roles(names, reading, APART if unlabelled else table.label, ids)
    notes = [
        f"Left out {table.heading(j)}, which is an id. To use it, pass --keep {j}."
        for j in ids
        if j != label
    ]
    if not features or label in dropped:
        cause = f"{table.path} needs a label and a feature, besides ids and the columns of --drop."
        raise InputError(" ".join([cause, *notes]))
    check_widths(table, [*features, label])
    return features, table.label if unlabelled else label, notes


def _possible_ids(table: DataTable, features: list[int]) -> list[Fault]:
    """No faults in themselves, but advice on other faults can cover these too."""
    return [
        Fault(f"Note: {table.heading(j)} {reason}, like an id.", [{}, {"drop": [j]}])
        for j, reason in columns.likely_ids(table, features).items()
        if reason != columns.COUNTS_UPWARDS
    ]


def _features(
    table: DataTable, features: list[int], reading: Reading, precomputed: bool
) -> list[int]:
    serials = serial_numbers(table)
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


def _check_target(
    table: DataTable, features: list[int], label: int | None, reading: Reading, target: str
) -> None:
    """Refuse a column of labels that the model has no use for."""
    last = features[-1]
    if label is None and len(features) > 1 and _holds_words(table, last):
        raise InputError(
            f"{table.path}, column {last} holds no numbers. If it holds labels, set it aside with "
            f"--label {last}, and add --classes LABEL to learn from the rows of one."
        )
    if target == "numbers" and reading.classes:
        raise InputError("A regression has no classes. Omit --classes.")
    if target == "numbers" and label is not None and _holds_words(table, label):
        cells = table.cells(label)
        raise InputError(
            f"{table.path}, {table.place(cells.index[0], label)}: a regression fits numbers, "
            f"not {cells.iloc[0]!r}. Name their column with --label."
        )


def _holds_words(table: DataTable, column: int) -> bool:
    """Whether it holds no numbers below its first row, in any notation."""
    return table.numbers(column)[1:].isna().all() and are_names(table.cells(column)[1:])
