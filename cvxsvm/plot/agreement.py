"""The errors of a comparison."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from cvxsvm._base.errors import InputError
from cvxsvm.equivalence.comparison import Comparison, Row
from cvxsvm.plot import style

_FLOOR = 1e-16


def errors(comparison: Comparison, *, ax: Axes | None = None) -> Axes:
    """Draw each row's relative error, abs(value/optimum − 1), beside the tolerance.

    An error below 1e-16 is drawn there. A hollow marker is a row that differs, which it can do
    in w or b even when its value is right. Rows with no value are noted after the name.

    Args:
        comparison: The result of ``compare``.
        ax: Where to draw. The default is a new figure.
    """
    if not isinstance(comparison, Comparison):
        raise InputError(
            f"comparison must come from cvxsvm.compare, but is a {type(comparison).__name__}."
        )
    groups = comparison._groups
    ax = style.axes(ax, "relative error in the optimal value", "formulation")
    handles: list[Artist] = []
    for k, rows in enumerate(zip(*groups, strict=True)):
        error = np.maximum([np.nan if row.error is None else row.error for row in rows], _FLOOR)
        height = np.arange(len(rows)) + 0.6 * ((k + 0.5) / len(groups[0]) - 0.5)
        agrees = np.array([row.verdict == "agrees" for row in rows])
        look: dict[str, Any] = {**style.series(k), "ls": ""}
        filled = ax.plot(error[agrees], height[agrees], label=rows[0].solver, **look)
        ax.plot(error[~agrees], height[~agrees], fillstyle="none", **look)
        handles += filled if np.isfinite(error).any() else []
    handles.append(ax.axvline(comparison.tol, color="k", ls="--", lw=0.9, label="tolerance"))
    if hollow := {row.verdict for row in comparison.rows if _has_value(row)} - {"agrees"}:
        label = "hollow: " + " or ".join(sorted(hollow))
        handles += ax.plot([], [], "o", color="0.3", fillstyle="none", label=label)
    found = [row.error for row in comparison.rows if row.error and np.isfinite(row.error)]
    ax.set_xlim(min(_FLOOR, comparison.tol) / 5, max([comparison.tol * 10, *found]) * 10)
    ax.set(xscale="log", ylim=(len(groups) - 0.5, -0.5))
    ax.set_yticks(range(len(groups)), [_label(group) for group in groups], **style.LITERAL)
    ax.hlines(np.arange(1, len(groups)) - 0.5, *ax.get_xlim(), color="0.9", lw=0.8)
    return style.legend(ax, handles)


def _has_value(row: Row) -> bool:
    return row.error is not None and bool(np.isfinite(row.error))


def _label(group: tuple[Row, ...]) -> str:
    missing = [row for row in group if row.error is None]
    if len(missing) == len(group):
        notes = sorted({row.verdict for row in missing})
    else:
        notes = [f"{row.solver} {row.verdict}" for row in missing]
    return group[0].formulation + (f" ({', '.join(notes)})" if notes else "")
