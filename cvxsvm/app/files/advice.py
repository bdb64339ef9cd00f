"""What stops a table from being used, in one message with the flags that were seen to mend it."""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any, TypeVar

from cvxsvm._base.errors import InputError
from cvxsvm.app.files.table import DataTable, Reading

Result = TypeVar("Result")
# Values for fields of ``Reading``.
Remedy = dict[str, Any]

_MOST_SHOWN = 25
# Each trial reads the file again.
_MOST_TRIALS = 8
_PURPOSES = {
    "skip_rows": "ignore the lines above the table",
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
    """A sentence with the place and the cause, and each remedy that may be meant."""

    text: str
    remedies: Sequence[Remedy] = ()


class Unusable(InputError):
    """All of a table's faults, before any remedy is tried."""

    def __init__(self, table: DataTable, faults: Sequence[Fault]) -> None:
        self.table, self.faults = table, faults
        lines = [fault.text for fault in faults[:_MOST_SHOWN]]
        if len(faults) > _MOST_SHOWN:
            lines.append(f"{len(faults) - _MOST_SHOWN} more columns have such faults.")
        super().__init__("\n  ".join([f"{table.path} cannot be used as it is.", *lines]))

    def plans(self) -> Iterator[Remedy]:
        """Each way to choose a remedy for every fault, then other labels, then another header."""
        choices = {repr(fault.remedies): fault.remedies for fault in self.faults}.values()
        in_place = ([r for r in remedies if "label" not in r] for remedies in choices)
        yield from map(_joined, islice(product(*in_place), _MOST_TRIALS))
        yield from (remedy for remedies in choices for remedy in remedies if "label" in remedy)
        if not self.table.names and not all({"drop_missing": True} in r for r in choices):
            yield {"header": True}
        # The samples start at the first row with the most numbers. Words above it may be a header.
        numbers = self.table.values.notna().sum(axis=1)
        above = numbers.iloc[: numbers.argmax()]
        if len(above) and not above.iloc[-1]:
            yield {"skip_rows": above.index[-1] - 1}
        elif len(above) and self.table.cells(min(self.table.values))[above.index[-1]] == "#":
            yield {"skip_rows": above.index[-1]}  # comments, as Octave writes them


def advised(
    attempt: Callable[[Reading], Result], reading: Reading, never: Sequence[str] = ()
) -> Result:
    """The result of ``attempt``, or its faults with each set of flags under which it succeeds.

    The flags in ``never`` are not offered.
    """

    def working(error: Unusable, before: Remedy) -> Iterator[Remedy]:
        for plan in error.plans():
            retargets = plan.keys() & {"label", "model"}
            if plan.keys() & never or (before and retargets):
                continue
            plan = _joined([before, plan])
            changes: Any = plan | {"drop": [*reading.drop, *map(str, plan.get("drop", ()))]}
            try:
                attempt(replace(reading, **changes))
                yield plan
            except InputError as next_error:
                if retargets and isinstance(next_error, Unusable):  # with faults of its own
                    yield from working(next_error, plan)

    try:
        return attempt(reading)
    except Unusable as error:
        lines = dict.fromkeys(map(_sentence, working(error, {})))
        hint = "" if "skip_rows" in never else ", or pass --skip-rows"
        otherwise = f"Mend the file there. Remove any lines that stand above its table{hint}."
        raise InputError("\n  ".join([str(error), *(lines or [otherwise])])) from None


def _joined(remedies: Sequence[Remedy]) -> Remedy:
    plan = {name: value for remedy in remedies for name, value in remedy.items()}
    drop = sorted({column for remedy in remedies for column in remedy.get("drop", ())})
    return plan | {"drop": drop} if drop else plan


def _sentence(plan: Remedy) -> str:
    names, words = [name for name in _PURPOSES if name in plan], []
    for name in names:
        values = plan[name] if isinstance(plan[name], list) else [plan[name]]
        flag, texts = f"--{name.replace('_', '-')}", [str(v) for v in values if v is not True]
        is_dashed = any(re.match(r"-.*[^\d.]", text) for text in texts)  # -ve would pass for a flag
        words += [f"{flag}={','.join(texts)}"] if is_dashed else [flag, *texts]
    purposes = " and ".join(_PURPOSES[name] for name in names)
    return f"To {purposes}, pass {' '.join(map(_quoted, words))}"


def _quoted(word: str) -> str:
    """For a shell, in double quotes where those are safe, as Windows knows no others."""
    quoted = shlex.quote(word)
    return quoted if quoted == word or set(word) & set('"$`\\!') else f'"{word}"'
