"""The level sets of a score f: the boundary f = 0, the margins, and the band of biases."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from cvxsvm.plot import samples, style
from cvxsvm.plot.lines import Line
from cvxsvm.plot.view import inside

_STEPS = 200
_REGION = (style.BLUE, 0.18)
HIDDEN_BAND = "every best b is under the line"


@dataclass(frozen=True)
class Pen:
    """How one line looks. Its dashes repeat what its colour says."""

    colour: str = "black"
    dashes: Any = "-"

    @property
    def thick(self) -> dict[str, Any]:
        return {"color": self.colour, "linestyle": self.dashes, "linewidth": 2.2}

    @property
    def thin(self) -> dict[str, Any]:
        dashes = "--" if self.dashes == "-" else self.dashes
        return {"color": self.colour, "linestyle": dashes, "linewidth": 1.1}

    @property
    def faint(self) -> dict[str, Any]:
        return self.thick | {"linewidth": 1.6, "alpha": 0.55}

    @property
    def band(self) -> tuple[str, float]:
        return (style.GREEN, 0.3) if self.colour == "black" else (self.colour, 0.18)


@dataclass(frozen=True)
class Levels:
    """What was drawn, with a legend's key for each part that is in view.

    Attributes:
        main: The key of the line itself.
        absence: Words on why there is no line.
        tints: What shades the two sides, and the band.
        vertices: The curve of the boundary at 0, and of each class's margin at ±1.
    """

    main: Artist | None = None
    margins: Artist | None = None
    band: Artist | None = None
    region: Artist | None = None
    absence: Artist | None = None
    tints: list[Artist] = field(default_factory=list)
    vertices: dict[int, np.ndarray] = field(default_factory=dict)

    @property
    def handles(self) -> list[Artist]:
        return list(filter(None, [self.main, self.margins, self.region, self.band, self.absence]))


def draw_levels(
    ax: Axes,
    view: np.ndarray,
    line: Line,
    points: np.ndarray,
    pen: Pen,
    *,
    margins: bool = True,
    region: bool = False,
) -> Levels:
    """Draw whichever levels cross the view. Tint each side by its class, or else one ``region``."""
    grid = np.meshgrid(across(view, points), across(view[:, ::-1], points[:, ::-1]))
    f = line.score(np.stack(grid, axis=-1).reshape(-1, 2)).reshape(grid[0].shape)
    rise = np.ptp(np.append(f, line.score(points)))
    if not rise and line.z is not None:  # a huge b rounds every difference in f away
        rise = np.abs(line.z) @ np.ptp(view, axis=0)[: len(line.z)]
    if line.remark or rise <= line.rounding:
        return Levels(absence=style.note(line.remark or f"w ≈ 0, so f ≈ {f.mean():z.2f}"))
    far, inside_key = 2 * np.abs(f).max() or 1, None
    colours = ["none", _REGION] if region else [(colour, 0.08) for colour in style.COLOURS[:2]]
    tints: list[Artist] = [ax.contourf(*grid, f, [-far, 0, far], colors=colours, zorder=0)]
    if region and f.max() > line.rounding:
        inside_key = Patch(color=_REGION, lw=0, label="region: f ≥ 0")

    vertices = {}
    for side in (-1, 0, 1) if margins and abs(line.reach) > line.rounding else (0,):
        if f.min() + line.rounding < side * line.reach < f.max() - line.rounding:
            colour, dashes, width = (pen.thin if side else pen.thick).values()
            curve = ax.contour(*grid, f, [side * line.reach], colors=colour, linewidths=width)
            on_top = side == 0 or len(points) > samples.CROWD
            curve.set(gid=f"f={side}", linestyle=[dashes], zorder=5 if on_top else 2)
            vertices[side] = np.asarray(curve.get_paths()[0].vertices)
    one_side = style.note(f"f {'≥' if f.mean() > 0 else '≤'} 0 all over this view")

    band: Artist | None = None
    low, high = max(-line.shifts[1], f.min()), min(-line.shifts[0], f.max())
    if high - low > line.rounding:
        tints.append(ax.contourf(*grid, f, [low, high], colors=[pen.band], zorder=1))
        tints[-1].set_gid("biases")
        band = Patch(color=pen.band, lw=0, label="every best b")
        on_line = sum(np.count_nonzero(np.diff(f > 0, axis=axis)) for axis in (0, 1))
        if np.count_nonzero((low <= f) & (f <= high)) < 2 * on_line:
            band = style.note(HIDDEN_BAND)
    return Levels(
        main=Line2D([], [], label="boundary: f = 0", **pen.thick) if 0 in vertices else None,
        margins=_key_of_margins(line, [side for side in vertices if side], pen),
        band=band,
        region=inside_key,
        absence=None if 0 in vertices else one_side,
        tints=tints,
        vertices=vertices,
    )


def across(view: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Even steps across the view, and the places of a few samples, lest a narrow peak be missed."""
    steps, shown = np.linspace(view[0, 0], view[1, 0], _STEPS), points[inside(view, points), 0]
    return np.union1d(steps, shown if len(shown) <= _STEPS else [])


def _key_of_margins(line: Line, sides: list[int], pen: Pen) -> Artist | None:
    if not sides:
        return None
    start = "margins: f = ±" if len(sides) == 2 else f"margin: f = {'+' if sides[0] > 0 else '−'}"
    value = f", ρ = {style.number(line.reach)}" if line.words.rho == "ρ" else ""
    return Line2D([], [], label=start + line.words.rho + value, **pen.thin)
