"""Drawing lines on an axes, each as a layer, with the legend that they share.

A line's parts are its level sets f = 0 and f = ±1 or its tube, its best biases and its slacks.
Each ``draw`` function draws in a layer's look, and records in the layer what it drew.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from scipy.spatial import KDTree

from cvxsvm.models import SVR, NuSVM, OneClass
from cvxsvm.plot import scatter, style
from cvxsvm.plot.lines import Line, words_of

# Dark enough for a projector, and unlike the classes' colours. With the dashes they make 20 looks.
_COLOURS = ("black", "#882255", "#117733", "#665500")
_DASHES = ((2, 2.5), (5, 1.2, 1, 1.2), (1, 1), (7, 1.5), (3, 1, 1, 1, 1, 1))
# The looks of the first optimum's boundary, margins and graph. Other lines change the dashes.
_THICK: dict[str, Any] = {"linestyle": "-", "linewidth": 2.2}
_THIN: dict[str, Any] = {"linestyle": "--", "linewidth": 1.1}
_FAINT: dict[str, Any] = {"linestyle": "-", "linewidth": 1.6, "alpha": 0.55}
# f is evaluated at this many even steps along each axis.
_STEPS = 200
_REGION = (style.BLUE, 0.18)
_HIDDEN_BAND = "every best b is under the line"


class Layer(Artist):
    """The record of one line. It lives among the axes' artists, so ``ax.clear()`` forgets it.

    Attributes:
        earlier: The layers that the axes held before it.
        number: The first that is unused. It sets the look, and 0, solid, is kept for an optimum.
        samples: The marks of the samples, unless a later layer has drawn the same.
        kinds: The marks of its support vectors.
        keys: The legend's keys to the parts of the line, in order: its "line", "margins",
            "region" and "band", a note on its "absence", its "graph" and its "slacks".
        curves: The vertices of the boundary at 0, and of each class's margin at ±1.
        clutter: Its tints, band and slacks, which go when another line is drawn.
        marks: Whatever else the legend lists as its own.
    """

    def __init__(
        self, ax: Axes, view: np.ndarray, line: Line, earlier: Sequence["Layer"] = ()
    ) -> None:
        super().__init__()
        self.ax, self.view, self.earlier = ax, view, earlier
        self.name, self.optimal = line.name, line.optimal
        used = {layer.number for layer in earlier}
        k: int = next(k for k in count(0 if line.optimal else 1) if k not in used)
        self.number: int = k
        self.colour = _COLOURS[k % len(_COLOURS)]
        dashes: dict[str, Any] = {"linestyle": (0, _DASHES[k % len(_DASHES)])} if k else {}
        own: dict[str, Any] = dashes | {"color": self.colour}
        self.thick, self.thin, self.faint = _THICK | own, _THIN | own, _FAINT | own
        self.band = (style.GREEN, 0.3) if self.colour == "black" else (self.colour, 0.18)
        self.samples: list[PathCollection] = []
        self.kinds: list[Artist] = []
        self.keys: dict[str, Artist] = {}
        self.curves: dict[int, np.ndarray] = {}
        self.clutter: list[Artist] = []
        self.marks: list[Artist] = []
        self.set(visible=False, in_layout=False)

    def take_over_samples(self, *, renamed: bool) -> None:
        """Remove earlier marks of the same samples, and keep their names unless these are new."""
        for layer in self.earlier:
            pairs = list(zip(layer.samples, self.samples, strict=False))
            same = [np.array_equal(old.get_offsets(), new.get_offsets()) for old, new in pairs]
            if same == [True] * len(layer.samples):
                for old, new in pairs:
                    new.set_label((new if renamed else old).get_label())
                _remove(layer.samples)

    def finish(self, *, named: bool) -> Axes:
        """Join the axes, and write their legend. A lone line has its name there if ``named``."""
        ax, layers = self.ax, [*self.earlier, self]
        ax.add_artist(self)
        keys: dict[tuple[int, str], Artist] = {  # two classes may share a name, but not a key
            (k, _text(mark)): mark
            for layer in layers
            for k, mark in enumerate(layer.samples)
            if style.in_sight(ax, [mark])
        }
        entries = [(mark, text) for (_, text), mark in keys.items()]
        if self.earlier:
            _declutter(layers)
            entries += _shared(ax, layers)
        else:
            parts = [*self.kinds, *self.keys.values(), *self.marks]
            own = self.keys.get("line") if named else None
            entries += [(h, self.name if h is own else _text(h)) for h in style.in_sight(ax, parts)]
        listed = {handle: text for handle, text in entries if text}
        return style.legend(ax, list(listed), list(listed.values()))


def layers_of(ax: Axes) -> list[Layer]:
    """Those that it holds, unless their picture has been taken apart, as between frames."""
    layers = [artist for artist in ax.artists if isinstance(artist, Layer)]
    if layers and not any(mark.axes for mark in layers[-1].samples):
        _remove(layers)
    return layers


def _declutter(layers: list[Layer]) -> None:
    """Remove tints, bands and slacks, and all support vectors but those of the latest optimum."""
    marked = [layer for layer in layers if layer.optimal and layer.kinds][-1:]
    for layer in layers:
        _remove(layer.clutter)
        if layer not in marked:
            _remove(layer.kinds)


def _remove(artists: list[Any]) -> None:
    """From the list, and from the axes unless the user has done that."""
    while artists:
        if (artist := artists.pop()).axes:
            artist.remove()


def _shared(ax: Axes, layers: list[Layer]) -> Iterator[tuple[Artist, str]]:
    """Each line by its name and followed by what is its own, and then what all have alike."""
    several = sum(layer.optimal for layer in layers) > 1
    for layer in layers:
        if "line" in layer.keys:
            yield layer.keys["line"], layer.name
        elif layer.name:
            yield layer.keys["absence"], f"{layer.name}: {_text(layer.keys['absence'])}"
        for handle in style.in_sight(ax, layer.kinds):
            yield handle, _text(handle) + (f" ({layer.name})" if several and layer.name else "")
        for handle in style.in_sight(ax, layer.marks):
            yield handle, _text(handle)
    if margins := [layer.keys["margins"] for layer in layers if "margins" in layer.keys]:
        what = "tubes" if _text(margins[0]).startswith("tube") else "margins"
        yield Line2D([], [], color="0.3", **_THIN), f"thin: their {what}"
    if style.in_sight(ax, [layer.keys["graph"] for layer in layers if "graph" in layer.keys]):
        yield Line2D([], [], color="black", **_FAINT), "faint: their scores"


def _text(handle: Artist) -> str:
    return str(handle.get_label())


def draw_line(layer: Layer, line: Line, *, margins: bool) -> None:
    """The line among its model's samples. Without ``margins`` it has no slacks or kinds either."""
    points = scatter.points_of(line.svm)
    if isinstance(line.svm, SVR):
        _draw_tube(layer, line, points, margins=margins)
    else:
        draw_levels(layer, line, points, margins=margins)
        if line.svm.X.shape[1] == 1:
            label = "score f(x)" if line.scale == 1 else "score f(x)/ρ"
            graph = line.graph(_steps(layer.view, points))
            (layer.keys["graph"],) = layer.ax.plot(*graph.T, label=label, **layer.faint)
    if margins:
        draw_kinds(layer, line, points)
        _draw_slacks(layer, line, points)


def draw_levels(layer: Layer, line: Line, points: np.ndarray, *, margins: bool = True) -> None:
    """Whichever levels cross the view. Each side has its class's tint, or one class its region."""
    ax, view, keys, d = layer.ax, layer.view, layer.keys, line.svm.X.shape[1]
    grid = np.meshgrid(_steps(view, points), _steps(view[:, ::-1], points[:, ::-1]))
    f = line.score(np.stack(grid, axis=-1).reshape(-1, 2)[:, :d]).reshape(grid[0].shape)
    rise = np.ptp(np.append(f, line.score(points[:, :d])))
    if not rise and line.z is not None:  # a huge b rounds every difference in f away
        rise = np.abs(line.z) @ np.ptp(view, axis=0)[:d]
    if line.remark or rise <= line.rounding:
        keys["absence"] = style.note(line.remark or f"w ≈ 0, so f ≈ {f.mean():z.2f}")
        return
    far, region = 2 * np.abs(f).max() or 1, isinstance(line.svm, OneClass)
    colours = ["none", _REGION] if region else [(colour, 0.08) for colour in style.COLOURS[:2]]
    layer.clutter.append(ax.contourf(*grid, f, [-far, 0, far], colors=colours, zorder=0))

    for side in (-1, 0, 1) if margins and abs(line.half_width) > line.rounding else (0,):
        if f.min() + line.rounding < side * line.half_width < f.max() - line.rounding:
            dashes, width, colour = (layer.thin if side else layer.thick).values()
            curve = ax.contour(*grid, f, [side * line.half_width], colors=colour, linewidths=width)
            on_top = side == 0 or len(points) > scatter.CROWD
            curve.set(gid=f"f={side}", linestyle=[dashes], zorder=5 if on_top else 2)
            layer.curves[side] = np.asarray(curve.get_paths()[0].vertices)
    if 0 in layer.curves:
        keys["line"] = Line2D([], [], label="boundary: f = 0", **layer.thick)
    if sides := tuple(side for side in layer.curves if side):
        start = {(-1, 1): "margins: f = ±", (1,): "margin: f = +", (-1,): "margin: f = −"}[sides]
        level = f"ρ, ρ = {style.number(line.rho)}" if isinstance(line.svm, NuSVM) else "1"
        keys["margins"] = Line2D([], [], label=start + level, **layer.thin)
    if region and f.max() > line.rounding:
        keys["region"] = Patch(color=_REGION, lw=0, label="region: f ≥ 0")

    low, high = max(-line.shifts[1], f.min()), min(-line.shifts[0], f.max())
    if high - low > line.rounding:
        layer.clutter.append(ax.contourf(*grid, f, [low, high], colors=[layer.band], zorder=1))
        layer.clutter[-1].set_gid("biases")
        keys["band"] = Patch(color=layer.band, lw=0, label="every best b")
        on_line = sum(np.count_nonzero(np.diff(f > 0, axis=axis)) for axis in (0, 1))
        if np.count_nonzero((low <= f) & (f <= high)) < 2 * on_line:
            keys["band"] = style.note(_HIDDEN_BAND)
    if 0 not in layer.curves:
        keys["absence"] = style.note(f"f {'≥' if f.mean() > 0 else '≤'} 0 all over this view")


def _draw_tube(layer: Layer, line: Line, points: np.ndarray, *, margins: bool) -> None:
    """A regression's f, the edges f ± ε with a tint between them, and the fit of every best b."""
    ax, epsilon, (low, high) = layer.ax, line.half_width, line.shifts
    x, f = line.graph(_steps(layer.view, points)).T
    parts: dict[str, list[Any]] = {"line": [], "margins": [], "band": []}
    parts["line"] += ax.plot(x, f, label="fit f(x)", gid="f=0", zorder=5, **layer.thick)
    if margins and epsilon:
        look: dict[str, Any] = {"label": f"tube: f ± ε, ε = {style.number(epsilon)}"} | layer.thin
        for side in (-1, 1):
            parts["margins"] += ax.plot(x, f + side * epsilon, gid=f"f={side}", **look)
        tint = ax.fill_between(x, f - epsilon, f + epsilon, color=(style.BLUE, 0.1), lw=0)
        layer.clutter.append(tint)
    if high - low > line.rounding:
        band = ax.fill_between(x, f + low, f + high, color=layer.band, lw=0, label="every best b")
        band.set_gid("biases")
        layer.clutter.append(band)
        is_visible = high - low > np.ptp(layer.view[:, 1]) / 100
        parts["band"].append(band if is_visible else style.note(_HIDDEN_BAND))
    layer.keys = {name: key for name in parts for key in style.in_sight(ax, parts[name])[:1]}
    if "line" not in layer.keys:
        layer.keys["absence"] = style.note("f is out of view")
    if line.remark:
        layer.marks.append(style.note(line.remark))


def draw_kinds(layer: Layer, line: Line, points: np.ndarray) -> None:
    """A ring around each free support vector and a square around each bound one."""
    words, area = words_of(line.svm), scatter.area(len(points))
    labels = words.by_alpha if line.optimal else words.by_score
    marks = [("free", "o", 4.6, 1.3), ("bound", "s", 3, 0.9)]
    for (kind, marker, scale, width), label in zip(marks, labels, strict=True):
        if line.kinds is not None and kind in line.kinds:
            look: dict[str, Any] = {"facecolors": "none", "edgecolors": layer.colour}
            look |= {"marker": marker, "s": scale * area, "lw": width * min(1, area / 25)}
            x, y = points[line.kinds == kind].T
            layer.kinds.append(layer.ax.scatter(x, y, label=f"{kind}: {label}", zorder=3, **look))


def _draw_slacks(layer: Layer, line: Line, points: np.ndarray) -> None:
    """A segment from each sample with slack to the nearest point on the page of its own margin."""
    (slack, way), unit = line.slacks(), style.page_unit(layer.ax, layer.view)
    ends = np.full_like(points, np.nan)  # for those that have no such point
    if line.svm.X.shape[1] == 1:
        if line.half_width >= 0:  # a negative ρ does not put the margins at the heights y = ±1
            ends = points - np.outer(way * slack / line.scale, [0, 1])
    elif line.z is None:
        for side, curve in layer.curves.items():
            own = way * (line.half_width != 0) == side
            ends[own] = curve[KDTree(curve / unit).query(points[own] / unit)[1]]
    elif np.abs(line.z) @ unit > line.rounding:
        normal = line.z * unit / np.abs(line.z * unit).max() * unit
        ends = points + np.outer(way * slack, normal / (normal @ line.z))
    drawn = (slack > line.rounding) & np.isfinite(ends).all(axis=1)
    if segments := list(np.stack([points, ends], axis=1)[drawn]):
        width = min(1.6, scatter.area(len(segments)) / 24)
        slacks = LineCollection(segments, colors=style.PURPLE, lw=width, label="slack ξ")
        layer.keys["slacks"] = layer.ax.add_collection(slacks, autolim=False)
        layer.clutter.append(slacks)


def _steps(view: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Even steps across the view, and the places of a few samples, lest a narrow peak be missed."""
    steps = np.linspace(view[0, 0], view[1, 0], _STEPS)
    shown = points[style.inside(view, points), 0]
    return np.union1d(steps, shown if len(shown) <= _STEPS else [])
