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
        ax.add_artist(placer).set(zorder=2.5, in_layout=False)
    if any((label.get_text(), label.xy) == (text, tuple(point)) for label in placer.labels):
        return
    look |= {"ha": "center", "va": "center", "bbox": _BACKING, "in_layout": False, "zorder": 7}
    label = ax.annotate(
        text, tuple(point), (0, 0), textcoords="offset points", **look, **style.LITERAL
    )
    placer.labels.append(label)


class _Placer(Artist):
    """Only the drawing knows the size of the axes. This is drawn first, and moves the labels."""

    axes: Axes

    def __init__(self) -> None:
        super().__init__()
        self.labels: list[Annotation] = []

    def draw(self, renderer: RendererBase) -> None:
        ax, pixels = self.axes, float(np.squeeze(renderer.points_to_pixels(1)))
        to_page = ax.transData.transform
        marks, strokes = _obstacles(ax, pixels)
        middles = (marks[:, :2] + marks[:, 2:]) / 2
        waiting = [(to_page(label.xy), label) for label in self.labels]
        waiting = [(point, label) for point, label in waiting if ax.bbox.contains(*point)]
        placed, leaders = np.empty((0, 4)), []
        for point, label in waiting:
            half = np.array(label.get_window_extent(renderer).size) / 2 + _PAD * pixels
            joints = point + _WAYS * _GAPS[:, None] * pixels
            centres = joints + half * _WAYS / np.abs(_WAYS).max(axis=1, keepdims=True)
            boxes = np.hstack([centres - half, centres + half])
            paths = np.tile(np.linspace(point, joints, 8)[1:-1], 2)
            outside = ((boxes[:, :2] < ax.bbox.min) | (boxes[:, 2:] > ax.bbox.max)).any(axis=1)
            crossed = sum(_overlaps(step, placed) for step in paths) > 0
            cost = _GAPS + _OVER_A_LABEL * (_overlaps(boxes, placed) + outside)
            cost += _OVER_A_MARK * (np.minimum(_overlaps(boxes, marks), 3) + crossed / 2)
            cost += _OVER_A_LINE * (_overlaps(boxes, strokes) > 0)
            if label.get_gid() == "sample":  # with no leader, it must be near no other sample
                rivals = marks[np.abs(middles - point).max(axis=1) > pixels]
                around = boxes + (_GAPS[:, None] - 1) * pixels * np.array([-1, -1, 1, 1])
                cost += _AMBIGUOUS * ((_GAPS < _LED) & (_overlaps(around, rivals) > 0))
            best = cost.argmin()
            label.xyann = tuple((centres[best] - point) / pixels)
            placed = np.vstack([placed, boxes[best]])
            if _GAPS[best] >= _LED:
                leaders.append([point, joints[best]])
                strokes = np.vstack([strokes, paths[:, best]])
        lines = LineCollection(leaders, colors="0.3", linewidths=0.7, transform=IdentityTransform())
        lines.set_figure(ax.figure)
        lines.draw(renderer)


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
