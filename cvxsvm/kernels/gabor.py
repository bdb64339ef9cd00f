"""Gabor filter banks."""

import math
from collections.abc import Sequence

import numpy as np

from cvxsvm._base import limits
from cvxsvm._base.validation import as_count, as_positive
from cvxsvm.kernels.filter_bank import FilterBank, as_image_shape, wrapped


def gabor_bank(
    shape: Sequence[int],
    *,
    scales: int = 5,
    orientations: int = 8,
    frequencies: Sequence[float] | None = None,
    bandwidth: float = 1.0,
    zero_mean: bool = False,
) -> FilterBank:
    """A bank of g(x, y) = exp(−(x² + y²)/2σ²) exp(2πi f (x cos θ + y sin θ)) / 2πσ².

    Each filter is cut off at 3σ and centred on pixel (0, 0), so that a response lines up with
    its image. The filters are ordered by frequency, then by orientation.

    Args:
        shape: The height and width of the images.
        scales: How many frequencies f, spaced geometrically from 1/4 to 1/16 cycles a pixel.
        orientations: How many angles θ, spaced evenly over [0, π).
        frequencies: The frequencies themselves, in place of ``scales``.
        bandwidth: The width of each pass band in octaves, which sets σ.
        zero_mean: Subtract a multiple of the envelope so that each filter sums to zero. The bank
            then ignores brightness, and A is rank-deficient.
    """
    shape = as_image_shape(shape)
    scales = as_count(scales, "scales") if frequencies is None else np.size(frequencies)
    orientations = as_count(orientations, "orientations")
    limits.DENSE.check(scales * orientations * math.prod(shape), "The filter bank")
    chosen = np.geomspace(1 / 4, 1 / 16, scales) if frequencies is None else np.ravel(frequencies)
    bandwidth = as_positive(bandwidth, "bandwidth")
    filters = [
        _gabor(shape, as_positive(f, "A frequency"), angle, bandwidth, zero_mean)
        for f in chosen
        for angle in np.arange(orientations) * np.pi / orientations
    ]
    return FilterBank(filters, shape)


def _gabor(
    shape: tuple[int, int], frequency: float, angle: float, bandwidth: float, zero_mean: bool
) -> np.ndarray:
    half_width = frequency * math.tanh(bandwidth * math.log(2) / 2)  # f (2ᵇ − 1)/(2ᵇ + 1)
    sigma = math.sqrt(math.log(2) / 2) / (math.pi * half_width)
    cos, sin = math.cos(angle), math.sin(angle)
    reach = math.ceil(max(3 * sigma * abs(cos), 3 * sigma * abs(sin), 1))
    limits.DENSE.check((2 * reach + 1) ** 2, f"A Gabor filter with σ = {sigma:.3g}")
    y, x = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    envelope = np.exp(-(x**2 + y**2) / (2 * sigma**2)) / (2 * np.pi * sigma**2)
    g = envelope * np.exp(2j * np.pi * frequency * (x * cos + y * sin))
    if zero_mean:
        g -= envelope * g.sum() / envelope.sum()
    return np.roll(wrapped(g, shape), -reach, axis=(0, 1))
