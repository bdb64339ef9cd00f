"""Which rows of a table are used."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from cvxsvm._base.errors import InputError
from cvxsvm.app.files import faults
from cvxsvm.app.files.labels import Labels
from cvxsvm.app.files.table import DataTable, Reading, part


class Selection:
    """The rows that --classes and --drop-missing leave.

    Args:
        classes: The two classes, if they are known.
        target: A further column that must hold numbers.

    Attributes:
        kept: For each row of the table, whether it is used.
    """

    def __init__(
        self,
        table: DataTable,
        features: list[int],
        labels: Labels | None,
        classes: Sequence[str] | None,
        reading: Reading,
        target: int | None = None,
    ) -> None:
        self.table, features = table, features if table.thin is None else []
        if target is not None:
            values = table.values.copy(deep=False)
            values[target] = table.numbers(target)
            table, features = replace(table, values=values), [*features, target]
        unlabelled = others = incomplete = pd.Series(False, table.values.index)
        if labels is not None:
            unlabelled = labels.missing(classes)
            if reading.classes and classes:
                others = ~labels.among(classes) & (labels.cells != "")
                unlabelled &= ~others
        if reading.drop_missing:
            incomplete = (unlabelled | faults.missing(table, features)) & ~others
        self.kept = ~(unlabelled | others | incomplete)

        counts = {"of other classes": others.sum(), "with missing values": incomplete.sum()}
        parts = [f"{count} rows {kind}" for kind, count in counts.items() if count]
        self._left_out = f", leaving out {' and '.join(parts)}" if parts else ""
        self._faults = faults.of_features(
            table, part(table.values, self.kept, features), reading.decimal
        )
        if labels is not None and unlabelled.any() and not reading.drop_missing:
            self._faults.insert(0, labels.absence(unlabelled))
        if not (self.kept.any() or self._faults):
            raise InputError(
                f"{table.path} has no rows{self._left_out}. If a column is all but empty, leave "
                "it out with --drop."
            )

    def refuse(self, others: Sequence[faults.Fault], suspects: Sequence[int] = ()) -> None:
        """Raise these faults and its own, if there are any."""
        faults.refuse(self.table, [*others, *self._faults], suspects)

    def account(self, X: Any) -> str:
        """A sentence on what was read."""
        n, d = X.shape
        size = f"{n} row{'s' * (n != 1)} and {d} feature{'s' * (d != 1)}"
        return f"Read {size} from {self.table.path}{self._left_out}."

    def matrix(self, features: list[int]) -> Any:
        if self.table.thin is not None:
            return self.table.thin[self.kept.to_numpy()][:, features]
        return part(self.table.values, self.kept, features).to_numpy()
