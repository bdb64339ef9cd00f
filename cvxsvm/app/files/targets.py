"""What a training file's label column is to a model: two classes, numbers to fit, or nothing."""

from dataclasses import dataclass

import numpy as np

from cvxsvm._base.errors import InputError
from cvxsvm.app.files.labels import Labels
from cvxsvm.app.files.rows import Selection
from cvxsvm.app.files.table import Reading, Table


@dataclass(frozen=True, eq=False)
class Targets:
    """The rows that are used, their y, and a line for the account. Two classes are y = ∓1."""

    selection: Selection
    y: np.ndarray | None
    line: str
    classes: tuple[str, str] | None = None


def classes(
    table: Table, features: list[int], label: int, reading: Reading, suspects: list[int]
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


def numbers(
    table: Table, features: list[int], label: int, reading: Reading, suspects: list[int]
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


def none(
    table: Table, features: list[int], label: int | None, reading: Reading, suspects: list[int]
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


def _heading(table: Table, label: int) -> str:
    if table.label is None:
        return table.heading(label)
    return "the first field" if table.indexed else "the second array"
