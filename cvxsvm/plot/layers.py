"""Several lines on one axes: the look of each, and the legend that they share."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.lines import Line2D

from cvxsvm.plot import style
from cvxsvm.plot.lines import Line

# Dark enough for a projector, and unlike the classes' colours. With the dashes they make 20 looks.
_COLOURS = ("black", "#882255", "#117733", "#665500")
_DASHES = ((2, 2.5), (5, 1.2, 1, 1.2), (1, 1), (7, 1.5), (3, 1, 1, 1, 1, 1))
# The looks of the first optimum's boundary, margins and graph. Other lines change the dashes.
_THICK: dict[str, Any] = {"linestyle": "-", "linewidth": 2.2}
_THIN: dict[str, Any] = {"linestyle": "--", "linewidth": 1.1}
_FAINT: dict[str, Any] = {"linestyle": "-", "linewidth": 1.6, "alpha": 0.55}


class Layer(Artist):
    """The record of one line. It lives among the axes' artists, so ``ax.clear()`` forgets it.

    Attributes:
        earlier: The layers that the axes held before it.
        number: The first that is unused. It sets the look, and 0, solid, is kept for an optimum.
        samples: The marks of the samples, unless a later layer has drawn the same.
        kinds: The marks of its support vectors.
        keys: The legend's keys to those parts of the line that are in view, in order: its
            "line", "margins", "region" and "band", and a note on its "absence".
        curves: The vertices of the boundary at 0, and of each class's margin at ±1.
        graph: The graph of its score, if there is one input.
        tints: What shades the two sides, and the band.
        slacks: The segments that show them.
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
        self.graph: list[Artist] = []
        self.tints: list[Artist] = []
        self.slacks: list[Artist] = []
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
            parts = [*self.kinds, *self.keys.values(), *self.graph, *self.slacks, *self.marks]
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
        for artists in [layer.tints, layer.slacks, [] if layer in marked else layer.kinds]:
            _remove(artists)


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
    if any(style.in_sight(ax, layer.graph) for layer in layers):
        yield Line2D([], [], color="black", **_FAINT), "faint: their scores"


def _text(handle: Artist) -> str:
    return str(handle.get_label())
