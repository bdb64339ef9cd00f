"""New samples for a trained model: a file whose columns are matched to the training file's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from cvxsvm._base.contents import read_bytes
from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import listed
from cvxsvm.app.files.advice import Fault, advised
from cvxsvm.app.files.columns import find, likely_ids, named, ranges, with_name
from cvxsvm.app.files.formats import read_table
from cvxsvm.app.files.labels import Labels
from cvxsvm.app.files.selection import Selection, check_widths
from cvxsvm.app.files.table import DataTable, Reading
from cvxsvm.models.stored.columns import Layout


@dataclass(frozen=True, eq=False, kw_only=True)
class NewRows:
    """Rows of a file, with the model's columns in the model's order.

    Attributes:
        y: The labels as ±1, or the targets, if they were asked for.
        rows: Each sample's row in the file.
        unseen: The values at LIBSVM indices that the training file never reached.
    """

    X: Any
    y: np.ndarray | None
    rows: list[int]
    unseen: Any
    account: list[str]


def read(
    path: Path, reading: Reading, layout: Layout, classes: tuple[str, str] | None, *, labelled: bool
) -> NewRows:
    """The file's samples. If ``labelled``, each has one of the classes or, with none, a number."""
    names, data = layout.columns if layout.named else [], read_bytes(path)

    def attempt(changed: Reading) -> NewRows:
        table = read_table(path, data, changed, names=names)
        return _matched(table, changed, layout, classes, labelled)

    # Beside --test, these flags would cut the training file instead, or as well.
    return advised(attempt, reading, ["drop", "header", "skip_rows"] if labelled else [])


def _matched(
    table: DataTable,
    reading: Reading,
    layout: Layout,
    classes: tuple[str, str] | None,
    labelled: bool,
) -> NewRows:
    unseen: list[int] = []
    bare = table.label is None and table.columns == {1: ""}
    if bare and layout.indexed and len(layout.columns) > 1:  # LIBSVM's rows of a label alone
        zeros = sparse.csr_array((len(table.values), 1))
        table = replace(table, values=table.values[[]], sparse=zeros).with_labels(table.cells(1))
    if table.indexed:
        (features, unseen), label = _by_index(table, reading, layout), table.label
    elif table.names and layout.named:
        features, label = _by_name(table, reading, layout)
    else:
        features, label = _by_position(table, reading, layout, classes or ())
    needs_labels = labelled or bool(reading.classes)
    if needs_labels and label is None:
        raise InputError(f"{table.path} has no labels where the training file had them. Add them.")
    ignored = {*layout.dropped, *named(reading.drop, table.columns)}
    check_widths(table, [*features, *(table.columns.keys() - ignored)])

    targets = [label] if label and labelled and classes is None else []
    labels, wanted = None, list(classes or ())
    if needs_labels and label is not None and not targets:
        labels = Labels(table, label, wanted)
        wanted = wanted if labelled else labels.chosen(reading.classes or (), two=bool(classes))
    numeric = features + unseen + targets
    selection = Selection(table, reading, numeric, numeric, labels, wanted)
    selection.refuse(_strangers(labels, selection, wanted) if labels else [])
    y = labels.signs(selection.kept, classes) if labels and labelled and classes else None
    account = selection.account(features)
    if not (table.names and layout.named):  # an id may have taken a feature's place
        account += likely_ids(table, features).values()
    if reading.skip_rows:  # under --test, the flag may have been meant for the other file alone
        account.append(f"Note: --skip-rows left out the first {reading.skip_rows} lines here.")
    if unseen:
        account.append(f"Note: every training row had 0 at the indices {ranges(unseen)}.")
    return NewRows(
        X=selection.matrix(features),
        y=table.values[label][selection.kept].to_numpy() if targets else y,
        rows=table.values.index[selection.kept].tolist(),
        unseen=selection.matrix(unseen),
        account=account,
    )


def _by_index(table: DataTable, reading: Reading, layout: Layout) -> tuple[list[int], list[int]]:
    """The model's features, which the table is widened to hold, and any that the model lacks."""
    present = list(table.columns)
    if layout.indexed:
        features, known = layout.features, {*layout.features, *layout.dropped}
    else:
        first = 0 if reading.zero_based else present[0]
        features = list(range(first, first + len(layout.columns)))
        known = set(features)
    unseen = [index for index in present if index not in known]
    if unseen and not layout.indexed:
        raise InputError(
            f"{table.path} has indices up to {unseen[-1]}, but the model has only "
            f"{len(features)} features. Give it the same features as the training data."
        )
    if 0 in unseen:
        raise InputError(
            f"{table.path} has an index 0, but the training file's indices start at 1. "
            "Write both files with the same numbering."
        )
    table.sparse.resize(len(table.values), max(present + features) + 1)
    return features, unseen


def _by_name(table: DataTable, reading: Reading, layout: Layout) -> tuple[list[int], int | None]:
    names = {j: table.heading(j) for j in table.names}
    # In the same place, even a name that stands twice in the header can be matched.
    if [names.get(column) for column in layout.features] == layout.columns:
        features = layout.features
    else:
        found = [with_name(name, names) for name in layout.columns]
        features = [column for column in found if column is not None]
        if len(set(features)) < len(found):
            lacking = [n for n, j in zip(layout.columns, found, strict=True) if j is None]
            raise InputError(
                f"{table.path} has no single column called {listed(lacking or layout.columns)}. "
                f"Its columns are {listed(list(names.values()), 12)}. Name them as in the "
                "training data, or remove the header to match them by position."
            )
    if reading.label is not None:
        return features, find(reading.label, table.names)
    others = {j: name for j, name in table.names.items() if j not in features}
    return features, with_name(layout.label_name, others) if layout.label_name else None


def _by_position(
    table: DataTable, reading: Reading, layout: Layout, classes: Sequence[str]
) -> tuple[list[int], int | None]:
    """The features alone, in order, or else every column that the training file had."""
    present = table.columns
    label = table.label if reading.label is None else find(reading.label, present)
    ignored = {label, *named(reading.drop, present)}
    left = [column for column in present if column not in ignored]
    # The reader passes over an empty column, and the next must not take its place.
    empty = [j for j in layout.features if j < max(present) and j not in present]
    if empty and layout.label in left:
        raise InputError(f"{table.path}, column {empty[0]}: every cell is empty. Fill them in.")
    if len(left) == len(layout.columns):
        return left, label
    if not layout.indexed and not reading.drop and reading.label is None:
        own = [] if layout.label is None else [layout.label]
        columns = sorted([*layout.features, *layout.dropped, *own])
        if len(columns) == len(left):
            moved = dict(zip(columns, left, strict=True))  # empty columns may differ
            features = [moved[column] for column in layout.features]
            if layout.label is None:
                return features, label
            if not classes or _holds_labels(table, moved[layout.label], classes):
                return features, moved[layout.label]
    raise InputError(
        f"The model has {len(layout.columns)} features, but {table.path} has {len(left)} "
        "columns, and is not laid out like the training data, with the same classes. Lay it out "
        "so or, for cvxsvm predict, leave out any labels and other columns with --drop."
    )


def _holds_labels(table: DataTable, column: int, classes: Sequence[str]) -> bool:
    """A check that a file as wide as the training file is not, say, ids and features."""
    labels = Labels(table, column, classes)
    known = labels.among(classes) | labels.missing(classes)
    # Ids and features may include the numbers 0 and 1, but they seldom repeat them all.
    return bool(known.all() or (known.any() and 2 * len(labels.spelling) <= len(known)))


def _strangers(labels: Labels, selection: Selection, classes: Sequence[str]) -> list[Fault]:
    rows = selection.kept & ~labels.among(classes)
    if not rows.any():
        return []
    row = rows.idxmax()
    text = (
        f"{labels.table.place(row, labels.column)}: {labels.cells[row]!r} is neither of the "
        f"training classes, {listed(classes)}. Spell the labels alike in both files, or leave "
        "out other classes with --classes."
    )
    return [Fault(text)]
