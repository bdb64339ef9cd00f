"""Where things are in a pane: level sets, slacks, and the balls of the margin.

A view is the lower and upper corners of what a pane shows, as two rows.
"""

import math
from dataclasses import dataclass
from typing import Any

import contourpy
import numpy as np
from scipy.spatial.distance import cdist

from cvxsvm.app.play.fits import Fit
from cvxsvm.app.play.scene import Json
from cvxsvm.kernels import RBF
from cvxsvm.kernels.rank import SVD

# Grid lines each way: the fewest for an RBF, those for any other kernel, and the most for an RBF.
_COARSE, _MEDIUM, _FINE = 64, 128, 240
# An RBF's bump is 1/√γ wide, and needs about this many cells.
_CELLS_TO_A_BUMP = 5
# If f varies by less than this over the view it counts as constant, or rounding would be drawn.
_FLAT = 1e-9
# The features' view is this many times as large as they need.
_ROOM = 1.08
# A ball that has no end is drawn this many views long.
_ENDLESS = 50


def factors(A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A = QR, with R 2 × 2. For a tall A, R's diagonal is not negative, so no axis is reversed."""
    if len(A) <= 2:
        Q = np.eye(len(A), 2)
        return Q, Q.T @ A
    Q, R = np.linalg.qr(A)
    signs = np.where(R.diagonal() < 0, -1, 1)
    return Q * signs, R * signs[:, None]


@dataclass(frozen=True, eq=False)
class Pane:
    """A plane with the samples in it. ``basis`` takes its points to rows of an SVM's X."""

    view: np.ndarray
    points: np.ndarray
    basis: np.ndarray

    @classmethod
    def of_features(cls, X: np.ndarray, A: np.ndarray, view: np.ndarray, shape: float) -> "Pane":
        """The plane of every Ax, to scale, in a view ``shape`` times as wide as it is high.

        The view follows A and the inputs' view, so it keeps still while a point is dragged.
        """
        (basis, square), half = factors(A), np.ptp(view, axis=0) / 2
        points, centre = X @ square.T, square @ view.mean(axis=0)
        reach = np.abs(np.vstack([_ROOM * (points - centre), (square * half.min()).T])).max(axis=0)
        box = np.array([shape, 1]) * (max(reach[0] / shape, reach[1]) or 1)
        return cls(np.array([centre - box, centre + box]), points, basis)

    def drawing(self, fit: Fit) -> Json:
        """The ``Drawing`` of ``static/types.d.ts``."""
        A = self.basis if fit.svm.A is None else fit.svm.A @ self.basis
        x, y = np.meshgrid(*self._grid(fit, A))
        f = fit.f(np.column_stack([x.ravel(), y.ravel()]) @ self.basis.T).reshape(x.shape)
        if np.ptp(f) <= _FLAT:
            f = np.full(x.shape, f.mean().round(6))
        contours: Any = contourpy.contour_generator(x, y, f, fill_type="OuterOffset")

        def between(low: float, high: float) -> list[np.ndarray]:
            """The rings around low < f ≤ high. There are none if f = 0, which favours no class."""
            pieces = zip(*contours.filled(low, high), strict=True) if f.any() else ()
            return [ring for points, starts in pieces for ring in np.split(points, starts[1:-1])]

        margins = {-1: contours.lines(-1), 1: contours.lines(1)}
        leeway = (fit.b_interval[1] - fit.b_interval[0]) / 2
        return {
            "boundary": contours.lines(0),
            "margins": margins[-1] + margins[1],
            "negative": between(-math.inf, 0),
            "positive": between(0, math.inf),
            "slab": between(-1, 1),
            "biases": between(-leeway, leeway) if leeway > _FLAT else [],
            "slacks": self._slacks(fit, A, margins),
            "ball": self._ball(fit, A),
        }

    def _grid(self, fit: Fit, A: np.ndarray) -> list[np.ndarray]:
        """The grid's lines each way. Near the points, zooming out does not spread them."""
        kernel = fit.svm.kernel
        if kernel is None:  # a plane needs only the corners
            return list(self.view.T)

        def lines(ends: np.ndarray, stretch: float) -> np.ndarray:
            count = _MEDIUM
            if type(kernel) is RBF:
                bumps = np.ptp(ends) * stretch * math.sqrt(kernel.gamma)
                count = int(np.clip(_CELLS_TO_A_BUMP * bumps, _COARSE, _FINE))
            return np.linspace(ends[0], ends[1], count)

        low, high = self.points.min(axis=0), self.points.max(axis=0)
        near = np.clip([2 * low - high, 2 * high - low], *self.view)
        grid = []
        for inner, whole, stretch in zip(near.T, self.view.T, np.hypot.reduce(A), strict=True):
            far = lines(whole, stretch)
            grid.append(np.union1d(lines(inner, stretch), far[(far < inner[0]) | (far > inner[1])]))
        return grid

    def _slacks(self, fit: Fit, A: np.ndarray, margins: dict[int, list]) -> list[Any]:
        """For each point with slack, the way to its own margin: along w, or else the nearest."""
        xi = fit.table["ξ"]
        segments: list[Any] = []
        for sign, curves in margins.items():
            rows = np.flatnonzero((fit.slacks > 0) & (fit.svm.y == sign))
            starts = self.points[rows]
            if fit.w is not None and fit.squared_norm:
                ends = starts + np.outer(
                    sign * xi[rows], np.linalg.pinv(A) @ fit.w / fit.squared_norm
                )
            elif curves:
                vertices, span = np.vstack(curves), np.ptp(self.view, axis=0)
                ends = vertices[cdist(starts / span, vertices / span).argmin(axis=1)]
            else:
                continue
            segments += list(np.stack([starts, ends], axis=1))
        return segments

    def _ball(self, fit: Fit, A: np.ndarray) -> Any:
        """The offsets d with ‖Ad‖ = 1/‖w‖. Along a direction that A ignores, they have no end."""
        if fit.w is None or not fit.squared_norm or not A.any():
            return None
        svd, angles = SVD.of(A), np.linspace(0, 2 * math.pi, 97)
        radii = np.full(2, _ENDLESS * np.ptp(self.view, axis=0).max())
        radii[: svd.rank] = np.minimum(1 / math.sqrt(fit.squared_norm) / svd.S, radii[0])
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        return circle * radii @ np.hstack([svd.V, svd.V_perp]).T
