"""Whether a table's first row names its columns. Each rule sees the first rows as text."""

from collections.abc import Sequence

import pandas as pd

from cvxsvm._base.errors import InputError
from cvxsvm.app.files.cells import are_names, is_missing, keys
from cvxsvm.app.files.columns import roles
from cvxsvm.app.files.table import Reading


def of_training_rows(head: pd.DataFrame, reading: Reading) -> bool:
    """Whether the first row is surely not data. In doubt it is data, and any fault is reported."""
    use = roles(head.iloc[0].to_dict(), reading)
    labels, first = keys(head[use.label], reading.decimal).tolist(), head[use.features].iloc[0]
    new_label = labels[0] not in labels[1:]
    if are_names(first):
        return new_label or first.nunique() > 1
    if _is_numbering(head[use.features]) or _is_numbering(head):
        if not new_label and head[use.label].iloc[0] in ("0", str(len(use.features))):
            raise _ambiguous(head)
        return new_label and len(use.features) > 1
    return False


def of_new_rows(head: pd.DataFrame, names: Sequence[str]) -> bool:
    """The same with no labels to go by, but with the ``names`` that a model has, if any."""
    first = head.iloc[0].tolist()
    gaps = any(map(is_missing, first[1:] or first))  # only an index may go unnamed
    if (are_names(first) and not gaps) or (names and set(names) <= set(first)):
        return True
    if len(first) > 1 and _is_numbering(head):
        raise _ambiguous(head)
    return False


def of_matrix(head: pd.DataFrame, path: object) -> bool:
    if _is_numbering(head):
        raise InputError(
            f"{path}, row {head.index[0]}: 0, 1, … could be column numbers or a row of A. "
            "Remove the row, or write it as 0.0, 1.0, …"
        )
    return len(head) > 1 and are_names(head.iloc[0])


def _is_numbering(head: pd.DataFrame) -> bool:
    """Whether the first row is 0, 1, 2, …, as pandas names columns, above rows of decimals."""
    first, *rest = head.to_numpy().tolist()
    if first != [*map(str, range(len(first)))]:
        return False
    return sum(cell.isdigit() for row in rest for cell in row) < 0.1 * len(first) * len(rest)


def _ambiguous(head: pd.DataFrame) -> InputError:
    return InputError(
        f"Row {head.index[0]} could be column numbers, as pandas writes them, or a sample. "
        "Pass --header or --no-header."
    )
