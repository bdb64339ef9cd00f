"""Arrows and labels, placed so that they collide neither with each other nor with the samples."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.contour import ContourSet
from matplotlib.text import Annotation
from matplotlib.transforms import IdentityTransform
from scipy.spatial import KDTree

from cvxsvm.plot import style

# A place for an arrow scores its clearance, up to 0.1 of the view, less 0.12 times its distance
# from the middle.
_CLEAR, _TO_THE_MIDDLE = 0.1, 0.12
_BACKING = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.6}  # over any line
# The places to try: nine distances from the point, each in 16 directions. Lengths are in points.
_GAPS = np.repeat([4.0, 9, 16, 25, 36, 50, 68, 90, 120], 16)
_ANGLES = np.radians(45 + 22.5 * np.arange(len(_GAPS)))
_WAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_PAD, _LEADER_FROM = 1.5, 16  # from that far, a leader line joins the label to its point
# Placement is greedy. A place costs 1 for each point of distance, and these for its faults.
_OVER_A_LABEL, _OVER_A_MARK, _AMBIGUOUS, _OVER_A_LINE = 2000, 200, 100, 16


def arrow(
    ax: Axes, view: np.ndarray, tails: np.ndarray, tips: np.ndarray, heads: str, colour: str
) -> tuple[np.ndarray, np.ndarray]:
    """Of these arrows, draw the one that is most in view and clear of samples and other arrows."""
    unit, along = style.page_unit(ax, view), np.linspace(tails, tips, 9, axis=1)
    taken = [np.asarray(c.get_offsets()) for c in ax.collections if isinstance(c, PathCollection)]
    taken += [np.linspace(tip, tail, 9) for tip, tail in _arrows_on(ax)]
    room = KDTree(np.vstack(taken) / unit).query(along / unit)[0].min(axis=1)
    to_edge = (np.minimum(along - view[0], view[1] - along) / unit).min(axis=(1, 2))
    off_centre = np.linalg.norm((along[:, 4] - view.mean(axis=0)) / unit, axis=1)
    merit = np.minimum(np.minimum(room, to_edge), _CLEAR) - _TO_THE_MIDDLE * off_centre
    best = np.argmax(merit + style.inside(view, along).sum(axis=1))
    look = {"arrowstyle": heads, "color": colour, "lw": 1.8, "shrinkA": 0, "shrinkB": 0}
    drawn = ax.annotate("", tips[best], tails[best], arrowprops=look, annotation_clip=False)
    drawn.set(zorder=6, in_layout=False, gid="width" if "<" in heads else "w")
    assert drawn.arrow_patch is not None
    drawn.arrow_patch.set(clip_path=ax.patch, mutation_scale=13)
    return tails[best], tips[best]


def _arrows_on(ax: Axes) -> list[tuple[Any, Any]]:
    """The tip and the tail of each."""
    return [(a.xy, a.xyann) for a in ax.texts if isinstance(a, Annotation) and a.arrow_patch]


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
    """Moves the labels just before they are drawn, as only then is the size of the axes known."""

    axes: Axes

    def __init__(self) -> None:
        super().__init__()
        self.labels: list[Annotation] = []

    def draw(self, renderer: RendererBase) -> None:
        ax, pixels = self.axes, float(np.squeeze(renderer.points_to_pixels(1)))
        self.unit, leaders = pixels * style.zoom() ** 0.5, []  # gaps grow as the markers do
        self.marks, self.strokes = _obstacles(ax, pixels)
        self.placed = np.empty((0, 4))
        for label in sorted(self.labels, key=lambda label: -len(label.get_text())):
            point = ax.transData.transform(label.xy)
            if label.axes and ax.bbox.contains(*point):
                size = np.array(label.get_window_extent(renderer).size)
                centre, leader = self._place(point, size, is_sample=label.get_gid() == "sample")
                label.xyann = tuple((centre - point) / pixels)
                leaders += leader
        lines = LineCollection(leaders, colors="0.2", linewidths=0.8, transform=IdentityTransform())
        lines.set_figure(ax.figure)
        lines.draw(renderer)

    def _place(
        self, point: np.ndarray, size: np.ndarray, *, is_sample: bool
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """Take the cheapest place for a label. Return its centre, and its leader if it has one."""
        half, joints = size / 2 + _PAD * self.unit, point + _WAYS * _GAPS[:, None] * self.unit
        centres = joints + half * _WAYS / np.abs(_WAYS).max(axis=1, keepdims=True)
        boxes = np.hstack([centres - half, centres + half])
        paths = np.linspace(point + _WAYS * _GAPS[0] * self.unit, joints, 14)
        middles = (self.marks[:, :2] + self.marks[:, 2:]) / 2
        rivals = self.marks[np.abs(middles - point).max(axis=1) > self.unit]

        frame = self.axes.bbox
        outside = ((boxes[:, :2] < frame.min) | (boxes[:, 2:] > frame.max)).any(axis=1)
        cost = _GAPS + _OVER_A_LABEL * (_overlaps(boxes, self.placed) + outside)
        cost += _OVER_A_MARK * np.minimum(_overlaps(boxes, self.marks), 3)
        cost += _OVER_A_LINE * (_overlaps(boxes, self.strokes) > 0)
        in_the_way = np.vstack([self.placed, rivals]) if is_sample else self.placed
        cost += _AMBIGUOUS * np.any([_overlaps(np.tile(step, 2), in_the_way) for step in paths], 0)
        if is_sample:  # it must not seem to be another sample's
            clear = np.where(_GAPS < _LEADER_FROM, _GAPS + 1, _GAPS[0] + 2) * self.unit
            cost += _AMBIGUOUS * (_overlaps(boxes + np.outer(clear, [-1, -1, 1, 1]), rivals) > 0)
        best = cost.argmin()
        self.placed = np.vstack([self.placed, boxes[best]])
        if _GAPS[best] < _LEADER_FROM:
            return centres[best], []
        self.strokes = np.vstack([self.strokes, np.tile(paths[:, best], 2)])
        return centres[best], [paths[[0, -1], best]]


def _obstacles(ax: Axes, pixels: float) -> tuple[np.ndarray, np.ndarray]:
    """In pixels, the boxes of the markers and arrows, and the lines' points as empty boxes."""
    to_page, marks, strokes = ax.transData.transform, [np.empty((0, 4))], [np.empty((0, 2))]
    for found in ax.collections:
        if isinstance(found, PathCollection) and len(found.get_sizes()):
            centres, radius = to_page(found.get_offsets()), found.get_sizes()[0] ** 0.5 * pixels / 2
            marks.append(np.hstack([centres - radius, centres + radius]))
        elif isinstance(found, ContourSet) and not found.filled:
            strokes += [to_page(path.vertices) for path in found.get_paths()]
    strokes += [to_page(line.get_xydata()) for line in ax.lines]
    for ends in _arrows_on(ax):
        along = np.linspace(to_page(ends[0]), to_page(ends[1]), 30)
        marks.append(np.hstack([along - 2 * pixels, along + 2 * pixels]))
    return np.vstack(marks), np.tile(np.vstack(strokes), 2)


def _overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How many of the others each box meets. A box is its left, bottom, right and top."""
    left, bottom, right, top = boxes.T[:, :, None]
    across = (left < others[:, 2]) & (others[:, 0] < right)
    return np.count_nonzero(across & (bottom < others[:, 3]) & (others[:, 1] < top), axis=1)
