"""The result of ``compare``, and how any table of verdicts is shown."""

import html
import textwrap
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from cvxsvm._base.text import Printable, visible
from cvxsvm.models import Solution

if TYPE_CHECKING:
    import pandas

# The data test a term of the objective only if it is at least this many times the tolerance.
_TESTABLE = 10
_WRAPPER = textwrap.TextWrapper(80, subsequent_indent="  ")


@dataclass(frozen=True, kw_only=True)
class Row(Printable):
    """One formulation under one solver.

    Attributes:
        formulation: The formulation's name.
        solver: The solver's name.
        objective: The formulation's own value on the common scale, or None if it has none.
        error: The relative difference of that value from the optimum, or None.
        verdict: ``"agrees"``, ``"differs"``, ``"failed"`` or ``"skipped"``.
        reason: Why it does not agree, or that it took rescaling or a change of sign. Or nothing.
        rescaled: Whether it agrees only after a retry on an equivalent SVM in other units.
        refuted: Whether a feasible point beat the optimum, which no other solver can outvote.
    """

    formulation: str
    solver: str
    objective: float | None = None
    error: float | None = None
    verdict: str
    reason: str
    rescaled: bool = False
    refuted: bool = False


# The rows of one formulation, one for each solver.
Group = tuple[Row, ...]


class Verdicts(Printable):
    """A result that shows as a table with notes under it, and is true only if ``agree`` is.

    A subclass has ``_cells``, whose first row is the head, and ``_notes``. A note of several lines
    is shown as it is.
    """

    def __bool__(self: Any) -> bool:
        return self.agree

    def __repr__(self: Any) -> str:
        head, *body = cells = self._cells
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        rows = [head, ["─" * width for width in widths], *body]
        lines = ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        lines += [note if "\n" in note else _WRAPPER.fill(note) for note in self._notes]
        return visible("\n".join(lines), keep="\n")

    def _repr_html_(self: Any) -> str:
        def element(tag: str, text: str) -> str:
            return f'<{tag} style="text-align:left">{html.escape(text)}</{tag}>'

        head, *body = self._cells
        rows = (f"<tr>{''.join(element('td', cell) for cell in row)}</tr>" for row in body)
        notes = (element("pre" if "\n" in note else "div", note) for note in self._notes)
        return (
            '<div class="tex2jax_ignore mathjax_ignore"><table>'
            f"<thead><tr>{''.join(element('th', cell) for cell in head)}</tr></thead>"
            f"<tbody>{''.join(rows)}</tbody></table>{''.join(notes)}</div>"
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Comparison(Verdicts):
    """The result of ``compare``. It shows as a table, and is true only if ``agree`` is.

    Attributes:
        optimum: The reference ``Solution``.
        tol: The relative tolerance that the rows were held to.
    """

    optimum: Solution
    tol: float
    _groups: tuple[Group, ...]  # one for each formulation, as names may repeat
    _has_loss: bool = False
    _share: float | None = None  # of ½‖w‖² in the optimum

    @property
    def rows(self) -> tuple[Row, ...]:
        """A ``Row`` for each formulation and solver."""
        return tuple(row for group in self._groups for row in group)

    @property
    def agree(self) -> bool:
        """Whether some formulations ran, and each agrees under some solver and is not refuted."""
        ran = [group for group in self._groups if took_part(group)]
        return bool(ran) and all(map(agrees, ran))

    def to_frame(self) -> "pandas.DataFrame":
        """The rows as a pandas data frame."""
        import pandas

        return pandas.DataFrame(map(asdict, self.rows))

    @property
    def _cells(self) -> list[list[str]]:
        def cell(row: Row) -> str:
            verdict = row.verdict if row.verdict in ("agrees", "skipped") else row.verdict.upper()
            error = "" if row.error is None else f" {row.error:.0e}".replace("0e+00", "0")
            return verdict + error + (" rescaled" if row.rescaled else "")

        head = ["formulation", *(row.solver for row in self._groups[0])]
        return [head, *([group[0].formulation, *map(cell, group)] for group in self._groups)]

    @property
    def _notes(self) -> list[str]:
        """The verdict, then each distinct reason once, after the rows that it explains."""
        subjects: dict[str, list[str]] = {}
        for group in self._groups:
            alike = len({row.reason for row in group}) == 1
            for row in group[:1] if alike else group:
                subject = row.formulation if alike else f"{row.formulation} with {row.solver}"
                subjects.setdefault(row.reason, []).append(subject)
        subjects.pop("", None)
        verdict = "The formulations agree" if self.agree else "The formulations DO NOT agree"
        if all(row.verdict == "skipped" for row in self.rows):
            verdict = "NO formulation could be compared"
        return [
            f"{verdict} with the optimum {self.optimum.objective:.10g} "
            f"(gap {self.optimum.gap:.0e}), to {self.tol:g}.",
            *(f"- {', '.join(names)}: {reason}" for reason, names in subjects.items()),
            *self._untested(),
        ]

    def _untested(self) -> list[str]:
        """A note if one term of the objective dwarfs the other."""
        share = self._share
        if share is None:  # an old pickle lacks it
            share = (1 / self.optimum.margin) ** 2 / 2 / (self.optimum.objective or 1)
        instead = "A slip there may still agree. cvxsvm.suite has data on which every term matters."
        if self.optimum.objective == 0:
            return [
                f"These data cannot test the objective, as the optimum is 0 at w = 0. {instead}"
            ]
        if share <= _TESTABLE * self.tol:
            return [
                f"These data cannot test the regulariser by its value: ½‖w‖² is {share:.1g} of the "
                f"optimum, as the loss dwarfs it. {instead}"
            ]
        if 1 - share <= _TESTABLE * self.tol and self._has_loss:
            return [f"These data cannot test the loss or C, as next to no row has slack. {instead}"]
        return []


def took_part(group: Group) -> bool:
    return any(row.verdict != "skipped" for row in group)


def agrees(group: Group) -> bool:
    """Whether one formulation agrees, given its row under each solver."""
    return any(row.verdict == "agrees" for row in group) and not any(row.refuted for row in group)
