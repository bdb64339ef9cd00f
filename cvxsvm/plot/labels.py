"""Words beside points, placed each time that the figure is drawn so that they do not collide."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.contour import ContourSet
from matplotlib.text import Annotation
from matplotlib.transforms import IdentityTransform

from cvxsvm.plot import style

_BACKING = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.6}  # over any line
# The places to try: nine distances from the point, each in 16 directions. Lengths are in points.
_GAPS = np.repeat([4.0, 9, 16, 25, 36, 50, 68, 90, 120], 16)
_ANGLES = np.radians(45 + 22.5 * np.arange(len(_GAPS)))
_WAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_PAD, _LED = 1.5, 16  # from that far, a leader joins the label to its point
# What a place costs, beside 1 for each point of distance.
_OVER_A_LABEL, _OVER_A_MARK, _AMBIGUOUS, _OVER_A_LINE = 2000, 200, 100, 16


def write(ax: Axes, text: str, point: np.ndarray, **look: Any) -> None:
    """Label a point, in the data's coordinates."""
    placer = next((found for found in ax.artists if isinstance(found, _Placer)), None)
    if placer is None:
        placer = _Placer()
        ax.add_artist(placer).set(zorder=6.5, in_layout=False)
    if any((label.get_text(), label.xy) == (text, tuple(point)) for label in placer.labels):
        return
    look |= {"ha": "center", "va": "center", "bbox": _BACKING, "in_layout": False, "zorder": 7}
    label = ax.annotate(
        text, tuple(point), (0, 0), textcoords="offset points", **look, **style.LITERAL
    )
    placer.labels.append(label)


class _Placer(Artist):
    """Only the drawing knows the size of the axes. This is drawn just before the labels."""

    axes: Axes

    def __init__(self) -> None:
        super().__init__()
        self.labels: list[Annotation] = []

    def draw(self, renderer: RendererBase) -> None:
        ax, pixels = self.axes, float(np.squeeze(renderer.points_to_pixels(1)))
        page, leaders = _Page(ax, pixels), []
        for label in sorted(self.labels, key=lambda label: -len(label.get_text())):
            point = ax.transData.transform(label.xy)
            if label.axes and ax.bbox.contains(*point):
                size = np.array(label.get_window_extent(renderer).size)
                centre, leader = page.place(point, size, is_sample=label.get_gid() == "sample")
                label.xyann = tuple((centre - point) / pixels)
                leaders += leader
        lines = LineCollection(leaders, colors="0.2", linewidths=0.8, transform=IdentityTransform())
        lines.set_figure(ax.figure)
        lines.draw(renderer)


class _Page:
    """What a label should keep clear of, as boxes in pixels."""

    def __init__(self, ax: Axes, pixels: float) -> None:
        self.frame, self.unit = ax.bbox, pixels * style.zoom() ** 0.5  # as the markers grow
        self.marks, self.strokes = _obstacles(ax, pixels)
        self.placed = np.empty((0, 4))

    def place(
        self, point: np.ndarray, size: np.ndarray, *, is_sample: bool
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """Take the cheapest place for a label. Return its centre, and its leader if it has one."""
        half, joints = size / 2 + _PAD * self.unit, point + _WAYS * _GAPS[:, None] * self.unit
        centres = joints + half * _WAYS / np.abs(_WAYS).max(axis=1, keepdims=True)
        boxes = np.hstack([centres - half, centres + half])
        paths = np.linspace(point + _WAYS * _GAPS[0] * self.unit, joints, 14)
        middles = (self.marks[:, :2] + self.marks[:, 2:]) / 2
        rivals = self.marks[np.abs(middles - point).max(axis=1) > self.unit]

        outside = ((boxes[:, :2] < self.frame.min) | (boxes[:, 2:] > self.frame.max)).any(axis=1)
        cost = _GAPS + _OVER_A_LABEL * (_overlaps(boxes, self.placed) + outside)
        cost += _OVER_A_MARK * np.minimum(_overlaps(boxes, self.marks), 3)
        cost += _OVER_A_LINE * (_overlaps(boxes, self.strokes) > 0)
        in_the_way = np.vstack([self.placed, rivals]) if is_sample else self.placed
        cost += _AMBIGUOUS * np.any([_overlaps(np.tile(step, 2), in_the_way) for step in paths], 0)
        if is_sample:  # it must not seem to be another sample's
            clear = np.where(_GAPS < _LED, _GAPS + 1, _GAPS[0] + 2) * self.unit
            cost += _AMBIGUOUS * (_overlaps(boxes + np.outer(clear, [-1, -1, 1, 1]), rivals) > 0)
        best = cost.argmin()
        self.placed = np.vstack([self.placed, boxes[best]])
        if _GAPS[best] < _LED:
            return centres[best], []
        self.strokes = np.vstack([self.strokes, np.tile(paths[:, best], 2)])
        return centres[best], [paths[[0, -1], best]]


def _obstacles(ax: Axes, pixels: float) -> tuple[np.ndarray, np.ndarray]:
    """The boxes of the markers and arrows, and the points of the lines as boxes of no size."""
    to_page, marks, strokes = ax.transData.transform, [np.empty((0, 4))], [np.empty((0, 2))]
    for found in ax.collections:
        if isinstance(found, PathCollection) and len(found.get_sizes()):
            centres, radius = to_page(found.get_offsets()), found.get_sizes()[0] ** 0.5 * pixels / 2
            marks.append(np.hstack([centres - radius, centres + radius]))
        elif isinstance(found, ContourSet) and not found.filled:
            strokes += [to_page(path.vertices) for path in found.get_paths()]
    strokes += [to_page(line.get_xydata()) for line in ax.lines]
    for arrow in ax.texts:
        if isinstance(arrow, Annotation) and arrow.arrow_patch:
            along = np.linspace(to_page(arrow.xy), to_page(arrow.xyann), 30)
            marks.append(np.hstack([along - 2 * pixels, along + 2 * pixels]))
    return np.vstack(marks), np.tile(np.vstack(strokes), 2)


def _overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How many of the others each box meets. A box is its left, bottom, right and top."""
    left, bottom, right, top = boxes.T[:, :, None]
    across = (left < others[:, 2]) & (others[:, 0] < right)
    return np.count_nonzero(across & (bottom < others[:, 3]) & (others[:, 1] < top), axis=1)
