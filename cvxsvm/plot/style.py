"""What every picture shares: colours, the axes and their view, the legend, and written numbers.

A view is the part of the plane that a picture shows, held as its least and its greatest corner.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import rcParams, rcParamsDefault
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import Collection, LineCollection, PathCollection
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path

from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import listed, require, several

# Okabe and Ito's palette, which survives colour blindness. Shapes repeat what the colours say.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
BLUE, VERMILION, GREEN, PURPLE = COLOURS[:4]
# Ten colours and eleven shapes, so that over a hundred classes differ in one or the other.
_COLOURS, _MARKERS = (*COLOURS, "#882255", "#665500", "#332288", "#555555"), "o^sDvP<p>dh"

# For any text that a user wrote, so that a dollar sign starts no formula.
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}

# Widths in units of the font's size: a letter, a legend's key, and the ticks beside the axes.
_LETTER, _KEY, _BESIDE_THE_AXES = 0.55, 4.1, 4
# A legend of more entries than this is set smaller, to leave the picture its room.
_LONG = 12
# The width and height of a view whose axes share a scale.
_SHAPE = np.array([1.25, 1])
# Ranges that differ by more than this are in different units, where angles mean little.
_COMPARABLE = 8
# How uneven an axis's scale may be: the longest of 200 equal steps on the page, over their mean.
# A curve is drawn through many points, so it bears far more than a straight line does.
_CURVED, _STRAIGHT = 20, 1.1


def axes(ax: Axes | None, xlabel: str, ylabel: str) -> Axes:
    """The given axes or new ones, labelled, in a figure that leaves room for the legend."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=np.multiply(rcParams["figure.figsize"], [1, 1.2])).add_subplot()
    figure = require(ax, Axes, "ax must be one Matplotlib Axes").figure.figure
    if figure.get_layout_engine() is None and _is_one_grid(figure):
        figure.set_layout_engine("compressed")
    ax.set_xlabel(xlabel, **LITERAL)
    ax.set_ylabel(ylabel, **LITERAL)
    return ax


def _is_one_grid(figure: Figure) -> bool:
    """Whether a layout engine can take over. A colour bar made without one would break it."""
    grids = {ax.get_gridspec() for ax in figure.axes}
    return len(grids) == 1 and isinstance(grids.pop(), GridSpec)


def legend(ax: Axes, handles: Sequence[Artist], labels: Sequence[str] | None = None) -> Axes:
    """List the artists, by default by their labels, below the axes, where no data is covered."""
    labels = [str(handle.get_label()) for handle in handles] if labels is None else labels
    box = ax.legend(
        handles,
        [" "] * len(handles),  # Matplotlib may drop a label that starts with an underscore
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=3.4 if len(labels) <= _LONG else 4.2,
        ncols=_columns(ax, labels),
        columnspacing=1,
        handlelength=2.6,
        handletextpad=0.5,
        borderpad=0.6,
        fontsize="medium" if len(labels) <= _LONG else "small",
        frameon=False,
    )
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set(text=label, **LITERAL)
    for key in box.legend_handles:
        if isinstance(key, PathCollection):  # the marks of a crowd are too faint to read
            key.set_sizes(np.clip(key.get_sizes(), 36 * zoom(), 130 * zoom()))
            key.set_linewidth(np.where(key.get_linewidth(), 1.1, 0).tolist())
        elif isinstance(key, Line2D):
            key.set_linewidth(max(key.get_linewidth(), 1))
    return ax


def _columns(ax: Axes, labels: Sequence[str]) -> int:
    """The most columns, up to three, that fit in the axes' share of the figure."""
    grid = ax.get_gridspec()
    room = ax.figure.bbox.width / ax.figure.dpi * 72 / (grid.ncols if grid else 1)
    room = room / rcParams["font.size"] - _BESIDE_THE_AXES
    widths = np.array([_LETTER * len(label) + _KEY for label in labels])
    for count in (3, 2):
        if sum(part.max(initial=0) for part in np.array_split(widths, count)) <= room:
            return count
    return 1


def zoom() -> float:
    """How much larger the text is than Matplotlib's default."""
    return rcParams["font.size"] / rcParamsDefault["font.size"]


def note(text: str) -> Artist:
    """An entry of a legend that has words and no key."""
    return Line2D([], [], ls="", label=text)


def number(value: float, digits: int = 3) -> str:
    """So many significant digits, but all of a short decimal's and of a whole part's up to six."""
    is_short = float(f"{value:.6g}") == value
    digits = max(digits, 6 if is_short else min(6, len(f"{abs(value):.0f}")))
    return f"{float(f'{value:.{digits}g}'):z.{max(digits, 6)}g}".replace("-", "−")


def vector(values: np.ndarray, digits: int = 3) -> str:
    """As in (1, −0.5), with rounding beside the largest entry shown as 0."""
    tidy = np.where(np.abs(values) > 1e-12 * np.abs(values).max(), values, 0)
    text = ", ".join(number(value, digits) for value in tidy)
    return f"({text})" if len(tidy) > 1 else text


def subscripted(name: str) -> str:
    """The name with its digits lowered, as in x₁."""
    return name.translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def series(k: int) -> dict[str, Any]:
    """The colour and marker of the k-th of several classes or curves."""
    return {"color": _COLOURS[k % len(_COLOURS)], "marker": _MARKERS[k % len(_MARKERS)]}


def names(
    given: Iterable[Any] | None, default: Sequence[Any], argument: str, keys: Sequence[Any] = ()
) -> list[str]:
    """The user's names as text, one for each default. A dict has them under keys, or places."""
    if given is None:
        return [str(name) for name in default]
    keys = keys or range(len(default))
    if isinstance(given, Mapping) and all(key in given for key in keys):
        given = [given[key] for key in keys]
    elif not _in_order(given, keys):
        raise InputError(
            f"{argument} must be a list in order, or a dict with the keys {listed(list(keys))}."
        )
    # Matplotlib would make up a label in place of an empty one.
    found = [str(name) or " " for name in several(given)]
    if len(found) != len(default):
        raise InputError(f"{argument} must hold {len(default)} name(s), not {len(found)}.")
    return found


def _in_order(given: Iterable[Any], keys: Sequence[Any]) -> bool:
    """Whether it yields names in the keys' order. A dict from names to keys or columns may."""
    if isinstance(given, Mapping):
        return all(np.ndim(v) or v == key for v, key in zip(given.values(), keys, strict=False))
    return not (isinstance(given, set | frozenset) and len(given) > 1)


def chosen(given: Iterable[str], choices: Iterable[str], argument: str) -> list[str]:
    """One name or several, each of them among the choices."""
    found = several(given)
    for name in found:
        if not isinstance(name, str) or name not in choices:
            raise InputError(f"{argument} takes any of {listed(list(choices))}, not {name!r}.")
    return list(dict.fromkeys(map(str, found)))


def comparable(points: np.ndarray) -> bool:
    """Whether the two coordinates can share a scale."""
    narrow, wide = np.sort(np.ptp(points, axis=0))
    return not 0 < _COMPARABLE * narrow < wide


def fit_view(ax: Axes, points: np.ndarray, *, equal: bool, curved: bool = False) -> np.ndarray:
    """Fit the view around the points, except along an axis that has its limits already.

    It has them if they were set, or if they fit what is drawn there and hold the points too.
    A picture is ``curved`` if its lines go through many points, and so can follow a log scale.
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
        _require_even(axis, view[:, k], held[:, k], _CURVED if curved else _STRAIGHT)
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
