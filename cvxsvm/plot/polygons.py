"""The corners of a convex hull in the plane, whole or reduced."""

import numpy as np
from scipy.spatial import ConvexHull, QhullError

# How far the polygon may fall short of a reduced hull, as a share of the samples' range. A crowd's
# has a great many corners, so it is followed only as closely as a page can show.
_FEW, _FOR_FEW, _FOR_A_CROWD = 300, 1e-12, 1e-4


def corners(points: np.ndarray) -> np.ndarray:
    try:
        return points[ConvexHull(points).vertices]
    except (QhullError, ValueError):  # the points are in line, so the hull is a segment
        order = np.argsort(points[:, np.ptp(points, axis=0).argmax()])
        return points[order[[0, -1]]]


def reduced_corners(points: np.ndarray, caps: np.ndarray) -> np.ndarray:
    """Those of the means Σ μᵢpᵢ with 0 ≤ μ ≤ caps and Σμ = 1.

    The farthest mean in a direction gives all the weight that it may to the farthest points. Each
    side that is found is pushed out to the farthest mean beyond it, until there is none.
    """
    low, span = points.min(axis=0), np.where(np.ptp(points, axis=0), np.ptp(points, axis=0), 1)
    scaled, tolerance = (points - low) / span, _FOR_FEW if len(points) <= _FEW else _FOR_A_CROWD

    def farthest(direction: np.ndarray) -> np.ndarray:
        order = np.argsort(-scaled @ direction)
        return np.diff(np.minimum(np.cumsum(caps[order]), 1), prepend=0) @ scaled[order]

    ahead = [farthest(way) for way in np.array([[1, 0], [0, -1], [-1, 0], [0, 1]])]
    found = [ahead[0]]
    while ahead:  # anticlockwise
        side = ahead[-1] - found[-1]
        outwards = np.array([side[1], -side[0]])
        beyond, length = farthest(outwards), np.linalg.norm(side)
        if length > tolerance and (beyond - found[-1]) @ outwards > tolerance * length:
            ahead.append(beyond)
        else:
            found.append(ahead.pop())
    is_point = np.ptp(found, axis=0).max() <= _FOR_FEW
    return low + span * (np.array(found[:1]) if is_point else corners(np.array(found)))
