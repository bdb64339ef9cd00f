"""From a file to training samples and labels, with an account of what was read."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from cvxsvm._base.contents import read_bytes
from cvxsvm._base.errors import InputError
from cvxsvm._base.text import counted
from cvxsvm.app.files import columns
from cvxsvm.app.files.advice import Fault, advised
from cvxsvm.app.files.cells import are_names
from cvxsvm.app.files.formats import read_table
from cvxsvm.app.files.labels import Labels
from cvxsvm.app.files.selection import Selection, check_widths
from cvxsvm.app.files.table import APART, DataTable, Reading
from cvxsvm.models.stored.columns import Layout


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset:
    """X, and any y, which is ±1 if there are ``classes``. ``account`` says what was read.

    That has three lines, on the size, the label and the features, and then any notes.
    """

    X: Any
    y: np.ndarray | None
    classes: tuple[str, str] | None
    layout: Layout
    account: list[str]


def read(path: Path, reading: Reading) -> Dataset:
    """The file's samples. Under a precomputed kernel, they are the rows of a Gram matrix."""
    return advised(partial(_dataset, path, read_bytes(path)), reading)


def read_matrix(path: Path, reading: Reading) -> np.ndarray:
    """A, below a header if there is one. Only the flags for a file's dialect apply to it."""

    def attempt(changed: Reading) -> np.ndarray:
        table = read_table(path, read_bytes(path), changed)
        if table.label is not None:
            raise InputError(f"{path} holds samples with labels. A must hold numbers alone.")
        Selection(table, changed, list(table.columns), ()).refuse([])
        return table.values.to_numpy()

    own = replace(reading, arrays=["A"], header=None, skip_rows=0, sheet=None, drop_missing=False)
    return advised(attempt, own, ["drop", "drop_missing", "header", "skip_rows"])


def _dataset(path: Path, data: bytes, reading: Reading) -> Dataset:
    target = {"svr": "numbers", "one-class": "none"}.get(reading.model, "classes")
    if target == "numbers" and reading.classes:
        raise InputError("A regression has no classes. Omit --classes.")
    labelled = target != "none" or reading.label is not None or bool(reading.classes)
    table = read_table(path, data, reading, labelled=labelled)
    precomputed = reading.kernel == "precomputed"
    features, label, notes = _roles(table, reading, labelled)
    features = _by_serial_number(table, features, reading, precomputed)
    _refuse_words(table, features, label, target)

    labels, chosen = None, None
    if label is not None and (target == "classes" or reading.classes):
        labels = Labels(table, label)
        chosen = reading.classes and labels.chosen(reading.classes, two=target == "classes")
    targets = [label] if label and target == "numbers" else []
    selection = Selection(table, reading, features + targets, targets, labels, chosen)
    kept, faults = selection.kept, []
    if labels and target == "classes":
        is_by_default = reading.label is None and table.label is None
        faults = labels.miscount(kept, features if is_by_default else [])
    for j, note in ({} if precomputed else columns.likely_ids(table, features)).items():
        notes.append(f"{note} Leave it out with --drop {j}.")
        if (faults or selection.faults) and columns.COUNTS_UPWARDS not in note:
            selection.faults.append(Fault(note, [{}, {"drop": [j]}]))  # so that advice covers it
    selection.refuse(faults)
    if precomputed:  # a row that is left out takes its column with it
        features = np.array(features)[kept].tolist()

    y, classes = None, None
    if label is None:
        line, last = "Label: none, so every column is a feature", features[-1]
        if len(features) > 1 and table.values[last].nunique() <= 2:
            line += f". If {table.heading(last)} holds labels, pass --label {last}"
    elif target == "numbers":
        y = table.values[label][kept].to_numpy()
        line = f"Target: {table.heading(label)}, from {y.min():g} to {y.max():g}"
    elif labels and target == "classes":
        classes = labels.ordered(kept)
        y = labels.signs(kept, classes)
        line = (
            f"Label: {table.heading(label)}, with {classes[0]!r} as −1 ({counted((y < 0).sum())}) "
            f"and {classes[1]!r} as +1 ({counted((y > 0).sum())})"
        )
    else:
        use = f"used only to keep {', '.join(map(repr, sorted(chosen)))}" if chosen else "not used"
        line = f"Label: {table.heading(label)}, {use}"
    layout = Layout(
        columns=[table.heading(column) for column in features],
        features=features,
        label=label if table.label is None else None,
        label_name=None if label is None else table.names.get(label),
        dropped=sorted(table.columns.keys() - {label, *features}),
        named=bool(table.names),
        indexed=table.indexed,
    )
    account = [*selection.account(features, line), *notes]
    X = selection.matrix(features)
    return Dataset(X=X, y=y, classes=classes, layout=layout, account=account)


def _roles(
    table: DataTable, reading: Reading, labelled: bool
) -> tuple[list[int], int | None, list[str]]:
    """The columns of the features, that of the label, and a note on each id that is left out."""
    if table.label is not None and reading.label is not None:
        raise InputError(f"{table.path} holds its labels apart from its columns. Omit --label.")
    names = table.columns
    if len(table.values) < 2 or (labelled and table.label is None and len(names) < 2):
        raise InputError(
            f"{table.path} needs two or more rows, each with features and a label. "
            "If something unusual divides its cells, pass --separator."
        )
    dropped, keep = columns.named(reading.drop, names), columns.named(reading.keep, names)
    ids = [column for column in columns.sure_ids(table) if column not in dropped + keep]
    features, label = columns.roles(names, reading, table.label if labelled else APART, ids)
    notes = [
        f"Left out {table.heading(j)}, which is an id. To use it, pass --keep {j}."
        for j in ids
        if j != label
    ]
    if not features or label in dropped:
        cause = f"{table.path} needs a label and a feature, besides ids and the columns of --drop."
        raise InputError(" ".join([cause, *notes]))
    check_widths(table, [*features, label])
    return features, label if labelled else table.label, notes


def _by_serial_number(
    table: DataTable, features: list[int], reading: Reading, precomputed: bool
) -> list[int]:
    """A Gram matrix's columns in the order of its rows, which LIBSVM numbers at index 0."""
    serials = table.values[0].tolist() if table.indexed and 0 in table.values else []
    if serials and len(set(serials) & table.columns.keys() - {0}) == len(serials):
        if precomputed:
            features = list(map(int, serials))
        elif 0 in features and not reading.zero_based:
            raise InputError(
                f"{table.path} looks like LIBSVM's precomputed kernel, as index 0 numbers the "
                "rows. Pass --kernel precomputed or, if index 0 is a feature, --zero-based."
            )
    if precomputed and len(features) != len(table.values):
        raise InputError(
            f"A precomputed kernel needs a column for each row, but {table.path} has "
            f"{len(table.values)} rows and {len(features)} columns. In LIBSVM's format, index 0 "
            "must give each row's own index."
        )
    return features


def _refuse_words(table: DataTable, features: list[int], label: int | None, target: str) -> None:
    """Refuse a column of classes where the model has no use for one."""
    j = features[-1] if label is None else label
    if table.values[j][1:].notna().any() or not are_names(table.cells(j)[1:]):
        return
    if target == "numbers":
        raise InputError(
            f"{table.path}, {table.place(table.values.index[0], j)}: a regression fits numbers, "
            f"not {table.cells(j).iloc[0]!r}. Name their column with --label."
        )
    if label is None and len(features) > 1:
        raise InputError(
            f"{table.path}, column {j} holds no numbers. If it holds labels, set it aside with "
            f"--label {j}, and add --classes LABEL to learn from the rows of one."
        )
