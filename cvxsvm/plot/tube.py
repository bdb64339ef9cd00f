"""A regression's fit over one input, with its tube."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from cvxsvm.plot import style
from cvxsvm.plot.levels import HIDDEN_BAND, Levels, Pen, across
from cvxsvm.plot.lines import Line
from cvxsvm.plot.view import in_sight


def draw_tube(
    ax: Axes, view: np.ndarray, line: Line, points: np.ndarray, pen: Pen, *, margins: bool
) -> Levels:
    """Draw f, the edges f ± ε with a tint between them, and the fit of every best b."""
    x, (low, high) = across(view, points), line.shifts
    f = line.score(x[:, None])
    (fit,) = ax.plot(x, f, label="fit f(x)", gid="f=0", zorder=5, **pen.thick)
    edges: list[Artist] = []
    tints: list[Artist] = []
    band: Artist | None = None
    if margins and line.reach:
        label = f"tube: f ± ε, ε = {style.number(line.reach)}"
        for side in (-1, 1):
            edges += ax.plot(x, f + side * line.reach, label=label, gid=f"f={side}", **pen.thin)
        tints.append(
            ax.fill_between(x, f - line.reach, f + line.reach, color=(style.BLUE, 0.1), lw=0)
        )
    if high - low > line.rounding:
        look: dict[str, Any] = {
            "color": pen.band,
            "lw": 0,
            "gid": "biases",
            "label": "every best b",
        }
        band = ax.fill_between(x, f + low, f + high, **look)
        tints.append(band)
        band = band if high - low > np.ptp(view[:, 1]) / 100 else style.note(HIDDEN_BAND)
    parts: list[list[Artist]] = [[fit], edges, [band] if band else []]
    main, edge, band = (next(iter(in_sight(ax, part)), None) for part in parts)
    absence = None if main else style.note("f is out of view")
    return Levels(main=main, margins=edge, band=band, absence=absence, tints=tints)
