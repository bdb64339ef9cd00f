"""The arrows of a straight boundary: its normal w, and the width between its margins."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.text import Annotation
from scipy.spatial import KDTree

from cvxsvm.plot import labels
from cvxsvm.plot.view import inside, page_unit

# The normal's length on the page, as a share of the view. Its own is in other units than x.
_LENGTH = 0.2
# An arrow needs no more room than this share of the view, and is then best near the middle.
_CLEAR, _PULL = 0.1, 0.12


def draw_normal(
    ax: Axes, view: np.ndarray, feet: np.ndarray, z: np.ndarray, text: str, colour: str
) -> None:
    """An arrow along z, from the clearest of the feet."""
    step = _LENGTH * z / math.hypot(*z / page_unit(ax, view))
    _, tip = _arrow(ax, view, feet, feet + step, "-|>", colour)
    labels.write(ax, text, np.clip(tip, *view), color=colour)


def draw_width(
    ax: Axes, view: np.ndarray, middles: np.ndarray, half: np.ndarray, text: str, colour: str
) -> None:
    """An arrow with two heads, each ``half`` away from the clearest of the middles."""
    ends = _arrow(ax, view, middles - half, middles + half, "<|-|>", colour)
    labels.write(ax, text, np.mean(ends, axis=0), color=colour)


def _arrow(
    ax: Axes, view: np.ndarray, tails: np.ndarray, tips: np.ndarray, heads: str, colour: str
) -> tuple[np.ndarray, np.ndarray]:
    """Of these arrows, draw the one that is most in view and clear of samples and other arrows."""
    unit, along = page_unit(ax, view), np.linspace(tails, tips, 9, axis=1)
    taken = [np.asarray(c.get_offsets()) for c in ax.collections if isinstance(c, PathCollection)]
    taken += [
        np.linspace(found.xy, found.xyann, 9)
        for found in ax.texts
        if isinstance(found, Annotation) and found.arrow_patch
    ]
    room = KDTree(np.vstack(taken) / unit).query(along / unit)[0].min(axis=1)
    to_edge = (np.minimum(along - view[0], view[1] - along) / unit).min(axis=(1, 2))
    off_centre = np.linalg.norm((along[:, 4] - view.mean(axis=0)) / unit, axis=1)
    merit = np.minimum(np.minimum(room, to_edge), _CLEAR) - _PULL * off_centre
    best = np.argmax(merit + inside(view, along).sum(axis=1))
    look = {"arrowstyle": heads, "color": colour, "lw": 1.8, "shrinkA": 0, "shrinkB": 0}
    arrow = ax.annotate("", tips[best], tails[best], arrowprops=look, annotation_clip=False)
    arrow.set(zorder=6, in_layout=False, gid="width" if "<" in heads else "w")
    assert arrow.arrow_patch is not None
    arrow.arrow_patch.set(clip_path=ax.patch, mutation_scale=13)
    return tails[best], tips[best]
