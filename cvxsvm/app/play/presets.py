"""The built-in scenes. Each shows one thing, which its title names and a test checks."""

import math
from typing import Any

import numpy as np

from cvxsvm.app.play.scene import Scene
from cvxsvm.kernels import RBF, Polynomial


def presets() -> dict[str, Scene]:
    """The scenes by title. The playground opens on the first."""
    low = [[-4, 0.5], [-3.2, -1.8], [-2.6, 2], [-2.4, -0.4], [-1.6, -2.4], [-1.2, 0.4], [0.2, -2]]
    high = [[0.4, 2.4], [1.4, 0.6], [2.2, 2.2], [2.8, -1.6], [3, 0.4], [3.8, 1.8], [4.2, -0.6]]
    # Two wedges, point to point, leave the line free to turn as A changes.
    left = [[-1, -0.2], [-3.2, 1.9], [-3.1, -0.5], [-2.7, -2.3], [-4.2, 0.6]]
    right = [[1, 0.2], [2.7, 2.2], [3, -0.1], [3.3, -2], [4.2, 0.8]]
    corners = [[-2, -2], [2, 2]], [[-2, 2], [2, -2]]
    blobs = [[x + dx, y + dy] for x, y in np.concatenate(corners) for dx, dy in _ring(4, 0.8, 0.5)]
    return {
        "Three kinds of point": _scene([*low, [0.5, 0.1]], [*high, [-0.9, 1.5], [0.3, -0.7]]),
        "The widest margin": _scene(low, high, C=math.inf),
        "One outlier, and the price C": _scene([*low, [0.7, 1.1]], high, C=100.0),
        "A bias that is not unique": _scene(
            [[-3.5, -1.5], [-3.8, 2], [-1, -0.3]], [[1, 0.3], [3.8, -2], [3.5, 1.5]], C=0.2
        ),
        "No line separates them": _scene([*low, [2.9, 1.1]], high, C=math.inf),
        "XOR, with a polynomial kernel": _scene(blobs[:8], blobs[8:], kernel=Polynomial(2, 0.5)),
        "Two moons, with an RBF kernel": _scene(_moon(1), _moon(-1), C=10.0, kernel=RBF(0.3)),
        "A weighted margin": _scene(left, right, C=10.0, A=np.array([[1, 0.7], [-0.3, 0.45]])),
        "A map of rank 1": _scene(left, right, C=10.0, A=np.array([[1, -0.4], [0, 0]])),
    }


def _scene(negative: Any, positive: Any, **terms: Any) -> Scene:
    y = np.repeat([-1.0, 1.0], [len(negative), len(positive)])
    return Scene(X=np.vstack([negative, positive]).round(2), y=y, weights=np.ones(len(y)), **terms)


def _ring(n: int, radius: float, turn: float) -> np.ndarray:
    angles = turn + np.arange(n) * 2 * np.pi / n
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def _moon(side: int) -> np.ndarray:
    """Half a ring, with its points by turns nearer and further."""
    arc = _ring(30, 1, 0)[:16] * (2.8 + 0.4 * np.sin(2.4 * np.arange(16) + side))[:, None]
    return side * (arc - [1.4, 0.7])
