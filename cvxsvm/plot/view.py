"""The part of the plane that a picture shows. A view is its least and its greatest corner."""

from collections.abc import Iterable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import Collection, LineCollection, PathCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path

from cvxsvm._base.errors import InputError

_SHAPE = np.array([1.25, 1])
# Ranges that differ by more than this are in different units, where angles mean little.
_COMPARABLE = 8
# How many times its mean a scale may stretch one of 200 even steps. A traced curve then has no
# piece longer than a tenth of the axis, and a straight side strays by about a fortieth at most.
_TRACED, _STRAIGHT = 20, 1.1


def comparable(points: np.ndarray) -> bool:
    """Whether the two coordinates can share a scale."""
    narrow, wide = np.sort(np.ptp(points, axis=0))
    return not 0 < _COMPARABLE * narrow < wide


def frame(ax: Axes, points: np.ndarray, *, equal: bool, traced: bool = False) -> np.ndarray:
    """Fit the view around the points, except along an axis that has its limits already.

    It has them if they were set, or if they fit what is drawn there and hold the points too.
    A picture is ``traced`` if its curves go through many points, and so can follow a gentle scale.
    """
    present = np.sort(np.column_stack([ax.get_xlim(), ax.get_ylim()]), axis=0)
    kept = ~np.array([ax.get_autoscalex_on(), ax.get_autoscaley_on()])
    # ax.clear() leaves the old dataLim behind.
    if ax.has_data() and np.isfinite(drawn := ax.dataLim.get_points()).all():
        kept |= inside(present, points).all()
        points = np.vstack([points, drawn])
    low, high = points.min(axis=0), points.max(axis=0)
    span = high - low
    if equal:  # one shape for every box, so that panels line up
        span = _SHAPE * np.max(span / _SHAPE)
    span = np.where(span > 0, span, np.maximum(np.abs(low), 1))
    view = (low + high) / 2 + np.outer([-0.58, 0.58], span)
    view, held = np.where(kept, present, view), np.where(kept, present, [low, high])
    for k, axis in enumerate([ax.xaxis, ax.yaxis]):
        _require_even(axis, view[:, k], held[:, k], _TRACED if traced else _STRAIGHT)
    ax.set_xlim(*(ax.get_xlim() if kept[0] else view[:, 0]))
    ax.set_ylim(*(ax.get_ylim() if kept[1] else view[:, 1]))
    if equal and comparable(view) and ax.get_xscale() == ax.get_yscale():
        ax.set_aspect("equal")
    return view


def _require_even(axis: Axis, ends: np.ndarray, held: np.ndarray, stretch: float) -> None:
    """Refuse a scale that cannot reach the ends, or is far from linear over what is held."""
    if axis.get_scale() == "linear":
        return
    if axis.limit_range_for_scale(*ends) == tuple(ends):
        on_page = axis.get_transform().transform(np.linspace(held[0], held[1], 200))
        steps = np.abs(np.diff(on_page))
        if steps.max() <= stretch * steps.mean():
            return
    raise InputError(
        f"The {'x' if axis is axis.axes.xaxis else 'y'} axis has a {axis.get_scale()!r} scale, "
        "which would distort this picture. Give an ax with linear scales, or transform the data "
        "themselves, as with np.log, and fit to those."
    )


def page_unit(ax: Axes, view: np.ndarray) -> np.ndarray:
    """A step along each axis, such that the two look about as long."""
    span = view[1] - view[0]
    return np.full(2, span.min()) if ax.get_aspect() == 1 else span / _SHAPE


def inside(view: np.ndarray, points: np.ndarray) -> np.ndarray:
    return np.all((view[0] <= points) & (points <= view[1]), axis=-1)


def in_sight(ax: Axes, artists: Iterable[Artist]) -> list[Artist]:
    """The artists that have some part in view, and any that only stand for others in a legend."""
    box = ax.viewLim
    view = np.sort(box.get_points(), axis=0)

    def shows(artist: Artist) -> bool:
        if artist.axes is None:
            return True
        if isinstance(artist, PathCollection):
            return bool(inside(view, np.asarray(artist.get_offsets())).any())
        if isinstance(artist, Patch):
            outline = (artist.get_transform() - ax.transData).transform_path(artist.get_path())
            return outline.intersects_bbox(box)
        if isinstance(artist, Collection):
            filled = not isinstance(artist, LineCollection)
            return any(path.intersects_bbox(box, filled) for path in artist.get_paths())
        assert isinstance(artist, Line2D)
        return Path(np.repeat(artist.get_xydata(), 2, axis=0)).intersects_bbox(box, filled=False)

    return list(filter(shows, artists))
