"""Several lines on one axes: the pen of each, and the legend that they share."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.lines import Line2D

from cvxsvm.plot import style
from cvxsvm.plot.levels import Levels, Pen
from cvxsvm.plot.view import in_sight

# Dark enough for a projector, and unlike the classes' colours. With the dashes they make 20 pens.
_COLOURS = ("black", "#882255", "#117733", "#665500")
_DASHES = ((2, 2.5), (5, 1.2, 1, 1.2), (1, 1), (7, 1.5), (3, 1, 1, 1, 1, 1))

Entries = Iterator[tuple[Artist, str]]


class Layer(Artist):
    """The record of one line. It lives among the axes' artists, so ``ax.clear()`` forgets it.

    Attributes:
        earlier: The layers that the axes held before it.
        named: Whether its name is worth giving even when it is alone.
        pen: The first that is unused. The solid one is kept for an optimum.
        samples: The marks of the samples, unless a later layer has drawn the same.
        kinds: The marks of its support vectors.
        marks: Whatever else the legend lists as its own.
        graph: The graph of its score, if there is one input.
        alone: What would not say whose it is among several lines, such as its slacks.
    """

    def __init__(self, ax: Axes, name: str, *, named: bool, optimal: bool) -> None:
        super().__init__()
        self.earlier = layers_of(ax)
        self.name, self.named, self.optimal = name, named, optimal
        used = {layer.number for layer in self.earlier}
        self.number: int = next(k for k in count(0 if optimal else 1) if k not in used)
        self.pen = _pen(self.number)
        self.levels = Levels()
        self.samples: list[PathCollection] = []
        self.kinds: list[Artist] = []
        self.marks: list[Artist] = []
        self.graph: list[Artist] = []
        self.alone: list[Artist] = []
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

    def finish(self, ax: Axes) -> Axes:
        """Join the axes, and write the legend of every line there."""
        ax.add_artist(self)
        layers = [*self.earlier, self]
        keys: dict[tuple[int, str], Artist] = {  # two classes may share a name, but not a key
            (k, _text(mark)): mark
            for layer in layers
            for k, mark in enumerate(layer.samples)
            if in_sight(ax, [mark])
        }
        entries = [(mark, text) for (_, text), mark in keys.items()]
        if self.earlier:
            _thin_out(layers)
        entries += _shared(ax, layers) if self.earlier else self._lone(ax)
        listed = {handle: text for handle, text in entries if text}
        return style.legend(ax, list(listed), list(listed.values()))

    def _lone(self, ax: Axes) -> Entries:
        parts = [*self.kinds, *self.levels.handles, *self.graph, *self.alone, *self.marks]
        for handle in in_sight(ax, parts):
            yield handle, self.name if self.named and handle is self.levels.main else _text(handle)


def layers_of(ax: Axes) -> list[Layer]:
    """Those that it holds, unless their picture has been taken apart, as between frames."""
    layers = [artist for artist in ax.artists if isinstance(artist, Layer)]
    if layers and not any(mark.axes for mark in layers[-1].samples):
        _remove(layers)
    return layers


def _pen(k: int) -> Pen:
    return Pen(_COLOURS[k % len(_COLOURS)], (0, _DASHES[k % len(_DASHES)])) if k else Pen()


def _thin_out(layers: list[Layer]) -> None:
    """Remove tints, bands and slacks, and all support vectors but those of the latest optimum."""
    marked = [layer for layer in layers if layer.optimal and layer.kinds][-1:]
    for layer in layers:
        for artists in [layer.levels.tints, layer.alone, [] if layer in marked else layer.kinds]:
            _remove(artists)


def _remove(artists: list[Any]) -> None:
    """From the list, and from the axes unless the user has done that."""
    while artists:
        if (artist := artists.pop()).axes:
            artist.remove()


def _shared(ax: Axes, layers: list[Layer]) -> Entries:
    """Each line by its name and followed by what is its own, and then what all have alike."""
    several = sum(layer.optimal for layer in layers) > 1
    for layer in layers:
        levels = layer.levels
        if levels.main:
            yield levels.main, layer.name
        elif levels.absence and layer.name:
            yield levels.absence, f"{layer.name}: {_text(levels.absence)}"
        for handle in in_sight(ax, layer.kinds):
            yield handle, _text(handle) + (f" ({layer.name})" if several and layer.name else "")
        for handle in in_sight(ax, layer.marks):
            yield handle, _text(handle)
    if margins := [layer.levels.margins for layer in layers if layer.levels.margins]:
        what = "tubes" if _text(margins[0]).startswith("tube") else "margins"
        yield Line2D([], [], **Pen("0.3").thin), f"thin: their {what}"
    if any(in_sight(ax, layer.graph) for layer in layers):
        yield Line2D([], [], **Pen().faint), "faint: their scores"


def _text(handle: Artist) -> str:
    return str(handle.get_label())
