"""What stops a table from being used, in one message with the flags that were seen to mend it."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any, TypeVar

from cvxsvm._base.errors import InputError
from cvxsvm.app.files.table import DataTable, Reading

Result = TypeVar("Result")
# Values for fields of ``Reading``, and perhaps "model": "svr".
Remedy = dict[str, Any]

_MOST_SHOWN = 25
# Each trial reads the file again.
_MOST_TRIALS = 8
# A fault that ends within this many rows may lie in a header, or in lines above it.
_TOP_ROWS = 10
_PURPOSES = {
    "skip_rows": "ignore the lines above the header",
    "header": "take the first row for the header",
    "label": "take the labels from another column",
    "separator": "divide the cells at spaces",
    "decimal": "read the mark as a decimal mark",
    "thousands": "read the mark as one of thousands",
    "drop": "drop columns",
    "drop_missing": "leave out rows with a missing value",
    "classes": "keep two classes, such as the commonest",
    "model": "fit the labels as numbers",
}


@dataclass(frozen=True)
class Fault:
    """A sentence with the place and the cause, and each remedy that may be meant.

    ``last_row`` is where the cells end that hold something wrong, and are not merely missing.
    """

    text: str
    remedies: Sequence[Remedy] = ()
    last_row: int | None = None


class Unusable(InputError):
    """All of a table's faults, before any remedy is tried."""

    def __init__(self, table: DataTable, faults: Sequence[Fault]) -> None:
        self.table, self.faults = table, faults
        lines = [fault.text for fault in faults[:_MOST_SHOWN]]
        if len(faults) > _MOST_SHOWN:
            lines.append(f"{len(faults) - _MOST_SHOWN} more columns have such faults.")
        super().__init__("\n  ".join([f"{table.path} cannot be used as it is.", *lines]))

    def plans(self) -> Iterator[Remedy]:
        """The ways to choose a remedy for every fault, and then those that change the table."""
        choices = {repr(fault.remedies): fault.remedies for fault in self.faults}.values()
        in_place = ([r for r in remedies if "label" not in r] for remedies in choices)
        yield from map(_joined, islice(product(*in_place), _MOST_TRIALS))
        yield from (remedy for remedies in choices for remedy in remedies if "label" in remedy)
        values = self.table.values.iloc[: _TOP_ROWS if self.table.label is None else 0]
        rows = [fault.last_row for fault in self.faults if fault.last_row in values.index]
        if not self.table.names and self.table.values.index[0] in rows:
            yield {"header": True}
        if wordy := [row for row in rows if row and values.loc[row].isna().all()]:
            yield {"skip_rows": max(wordy) - 1}


def advised(
    attempt: Callable[[Reading, bool], Result], reading: Reading, never: str = ""
) -> Result:
    """The result of ``attempt``, or its faults with each set of flags under which it succeeds.

    Its second argument asks for a regression. The flag ``never`` is not offered.
    """

    def working(error: Unusable, before: Remedy) -> Iterator[Remedy]:
        for plan in error.plans():
            retargets = plan.keys() & {"label", "model"}
            if never in plan or (before and retargets):
                continue
            plan = _joined([before, plan])
            changes: Any = plan | {"drop": [*reading.drop, *map(str, plan.get("drop", ()))]}
            regression = changes.pop("model", None) is not None
            try:
                attempt(replace(reading, **changes), regression)
                yield plan
            except InputError as next_error:
                if retargets and isinstance(next_error, Unusable):  # with faults of its own
                    yield from working(next_error, plan)

    try:
        return attempt(reading, False)
    except Unusable as error:
        lines = dict.fromkeys(map(_sentence, working(error, {})))
        otherwise = ["Mend the file there or, if lines stand above its table, pass --skip-rows."]
        raise InputError("\n  ".join([str(error), *(lines or otherwise)])) from None


def _joined(remedies: Sequence[Remedy]) -> Remedy:
    plan = {name: value for remedy in remedies for name, value in remedy.items()}
    drop = sorted({column for remedy in remedies for column in remedy.get("drop", ())})
    return plan | {"drop": drop} if drop else plan


def _sentence(plan: Remedy) -> str:
    names, words = [name for name in _PURPOSES if name in plan], []
    for name in names:
        values = plan[name] if isinstance(plan[name], list) else [plan[name]]
        words += [f"--{name.replace('_', '-')}", *(str(v) for v in values if v is not True)]
    return f"To {' and '.join(map(_PURPOSES.__getitem__, names))}, pass {shlex.join(words)}"
