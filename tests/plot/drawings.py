"""Small data to draw, and ways to read back what was drawn."""

import numpy as np
from matplotlib.text import Annotation

from cvxsvm import SVM

y = np.repeat([-1, 1], 15)
X = np.random.default_rng(0).normal(size=(30, 2)) + np.outer(y, [1.0, 0.7])
APART = X + np.outer(y, [2.0, 1.0])
XOR = SVM([[0, 0], [1, 1], [0, 1], [1, 0]], [1, 1, 0, 0])
MAPS = {
    "none": None,
    "square": np.array([[2.0, 1.0], [0.0, 0.5]]),
    "tall": np.array([[1.0, -0.6], [0.0, 0.5], [1.0, 0.4]]),
    "wide": np.array([[1.0, 0.25]]),
    "tall of rank 1": np.outer([1.0, 2.0, -1.0], [1.0, 0.25]),
}


def drawn(ax, name):
    """The one artist with this gid, or with a label that starts so."""
    (artist,) = (
        a for a in ax.get_children() if a.get_gid() == name or str(a.get_label()).startswith(name)
    )
    return artist


def curve(ax, name):
    return drawn(ax, name).get_paths()[0].vertices


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def lines(ax, gid):
    """Every artist with this gid, in the order that they were drawn."""
    return [artist for artist in ax.get_children() if artist.get_gid() == gid]


def slacks(ax):
    """The starts and the ends of the segments."""
    return np.swapaxes(drawn(ax, "slack").get_segments(), 0, 1)


def labels(ax):
    """The point of each label, by its text."""
    return {t.get_text(): t.xy for t in ax.texts if isinstance(t, Annotation) and t.get_text()}


def arrow(ax, gid):
    """Its tail and its tip."""
    return np.array([drawn(ax, gid).xyann, drawn(ax, gid).xy])


def rbf(P, Q, gamma):
    return np.exp(-gamma * np.square(P[:, None] - Q).sum(axis=2))
