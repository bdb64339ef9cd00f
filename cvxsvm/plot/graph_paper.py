"""The pictures of a homework sheet and its key: numbered points on a grid of whole numbers."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave

from cvxsvm.models import SVM, Solution
from cvxsvm.plot import layers, lines, scatter, style

_BACKING = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 0.5}  # over any line
_QUICK_PNG = {"compress_level": 2}  # twice as quick as the default, for somewhat larger files


class GraphPaper:
    """A square that holds coordinates up to ``reach``, for one picture after another.

    Ticks and legends take most of the time of drawing, and a whole class shares them. So the
    blank paper is drawn once for each legend, and each picture is drawn over a copy of it.
    """

    def __init__(self, reach: int) -> None:
        figure = Figure(figsize=(4.4, 5.5), dpi=140)
        self._canvas = FigureCanvasAgg(figure)
        self._ax = style.axes(figure.add_axes((0.13, 0.32, 0.83, 0.664)), "u", "v")
        ends, ticks = (-reach - 1, reach + 1), range(-reach, reach + 1)
        self._ax.set(xlim=ends, ylim=ends, xticks=ticks, yticks=ticks, aspect="equal")
        self._ax.grid(color="0.88", lw=0.6)
        self._view = np.column_stack([ends, ends])
        self._blanks: dict[tuple[object, ...], Any] = {}

    def save(self, path: Path, svm: SVM, solution: Solution | None = None) -> None:
        """Write a PNG of the points, with the solution's boundary only if one is given."""
        ax = self._ax
        handles: list[Artist] = [*scatter.draw_samples(ax, svm, svm.X, ["y = −1", "y = +1"])]
        if solution is not None:
            line = lines.of_optimum(svm, solution)
            layer = layers.Layer(ax, self._view, line)
            layers.draw_kinds(layer, line, svm.X)
            layers.draw_levels(layer, line, svm.X)
            handles += [*layer.kinds, *layer.keys.values()]
        for i, (u, v) in enumerate(svm.X):
            ax.text(u + 0.4, v + 0.35, style.subscripted(f"x{i + 1}"), bbox=_BACKING, zorder=6)
        marks: list[Artist] = sorted([*ax.collections, *ax.texts], key=Artist.get_zorder)
        for mark in marks:
            mark.set_animated(True)  # which leaves it out of the blank paper
        self._canvas.restore_region(self._blank(handles))
        for mark in marks:
            ax.draw_artist(mark)
            mark.remove()
        pixels = np.asarray(self._canvas.buffer_rgba())
        imsave(path, pixels, format="png", dpi=ax.figure.dpi, pil_kwargs=_QUICK_PNG)

    def _blank(self, handles: list[Artist]) -> Any:
        labels = tuple(handle.get_label() for handle in handles)
        if labels not in self._blanks:
            style.legend(self._ax, handles)
            self._canvas.draw()
            self._blanks[labels] = self._canvas.copy_from_bbox(self._canvas.figure.bbox)
        return self._blanks[labels]
