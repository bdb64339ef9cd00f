"""Banks of convolution filters, such as Gabor's, handled in the Fourier domain (theorem 15)."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import fft

from cvxsvm._base import limits
from cvxsvm._base.errors import InputError
from cvxsvm._base.validation import as_array, as_count, as_matrix, as_positive, dense, frozen
from cvxsvm.kernels.linear_maps import LinearMap
from cvxsvm.kernels.rank import negligible


@dataclass(frozen=True, eq=False, init=False, repr=False)
class FilterBank:
    """The linear map Ax = (g₁ ∗ x, …, g_k ∗ x) of circular convolutions, for use as ``A``.

    Images are flattened row by row. If any filter is complex, the real parts of all the
    responses come first, then the imaginary parts.

    Args:
        filters: Real or complex 2-D arrays, each with its origin at index (0, 0). A filter
            smaller than ``shape`` is padded with zeros, and a larger one is wrapped around.
        shape: The height and width of the images.

    Attributes:
        filters: The filters at the size of an image, k × height × width.
        shape: The height and width of the images.
        spectrum: The eigenvalues S(ω) = Σⱼ|ĝⱼ(ω)|² of AᵀA, laid out as ``numpy.fft.fft2``
            lays out frequencies. For complex filters it is (S(ω) + S(−ω))/2.
    """

    filters: np.ndarray
    shape: tuple[int, int]
    spectrum: np.ndarray

    def __init__(self, filters: Iterable[Any], shape: Sequence[int]) -> None:
        shape = _as_image_shape(shape)
        given = list(filters) if isinstance(filters, Iterable) else []
        if not given:
            raise InputError("filters must be a list of at least one 2-D array.")
        limits.DENSE.check(len(given) * math.prod(shape), "The filter bank")
        stack = np.array([_wrapped(_as_filter(g, j), shape) for j, g in enumerate(given)])
        if not any(np.iscomplexobj(g) for g in given):
            stack = stack.real.copy()
        power = np.sum(np.abs(fft.fft2(stack)) ** 2, axis=0)
        mirrored = np.roll(power[::-1, ::-1], 1, axis=(0, 1))
        spectrum = (power + mirrored) / 2
        vars(self).update(filters=frozen(stack), shape=shape, spectrum=frozen(spectrum))

    def __repr__(self) -> str:
        return f"FilterBank({len(self.filters)} filters, shape={self.shape})"

    def apply(self, X: Any) -> np.ndarray:
        """The responses of each flattened image: ``X @ matrix().T``."""
        X = as_matrix(X, "X", columns=self.spectrum.size)
        limits.DENSE.check(len(X) * _n_responses(self), "The table of filter responses")
        images = fft.rfft2(X.reshape(-1, *self.shape))
        transforms = fft.rfft2(_real_filters(self))
        responses = np.empty((len(X), len(transforms), *self.shape))
        for j, transform in enumerate(transforms):
            responses[:, j] = fft.irfft2(images * transform, self.shape)
        return responses.reshape(len(X), -1)

    def matrix(self) -> np.ndarray:
        """A as a real matrix, with a row for each response and a column for each pixel."""
        limits.DENSE.check(self.spectrum.size * _n_responses(self), "The matrix of the bank")
        return self.apply(np.eye(self.spectrum.size)).T


class FourierMap(LinearMap):
    """A bank in the coordinates (AᵀA)^½ x: one reweighted image, whatever the number of filters."""

    def __init__(self, bank: FilterBank) -> None:
        super().__init__(bank, (_n_responses(bank), bank.spectrum.size))
        self.gain = np.sqrt(bank.spectrum[:, : bank.shape[1] // 2 + 1])
        passed = self.gain > negligible(self.gain.max(), self.shape[1])
        self.inverse_gain = np.divide(1, self.gain, out=np.zeros_like(self.gain), where=passed)

    @cached_property
    def matrix(self) -> np.ndarray:
        return self.A.matrix()

    @property
    def n_coordinates(self) -> int:
        return self.shape[1]

    def apply(self, X: np.ndarray) -> np.ndarray:
        return self.A.apply(X)

    def embed(self, X: np.ndarray) -> np.ndarray:
        embedded = np.empty(X.shape)
        for start in range(0, X.shape[0], 64):  # in blocks, so that the transforms stay small
            embedded[start : start + 64] = self._filtered(dense(X[start : start + 64]), self.gain)
        return embedded

    def magnitude(self, X: np.ndarray) -> np.ndarray:
        # A Fourier transform spreads its rounding evenly over the pixels.
        typical = np.sqrt(np.einsum("ij,ij->i", X, X) / X.shape[1]) * self.gain.max()
        return np.broadcast_to(typical[:, None], X.shape)

    def to_w(self, u: np.ndarray) -> np.ndarray:
        return self._filtered(u, self._unit_filters()).ravel()

    def to_z(self, u: np.ndarray) -> np.ndarray:
        return self._filtered(u, self.gain)[0]

    def error_in_z(self, u: np.ndarray, error: float) -> float:
        return error / float(np.linalg.norm(u) or np.inf)

    def from_w(self, w: np.ndarray) -> np.ndarray:
        return self._filtered(w, self._unit_filters().conj()).sum(axis=0)

    def from_z(self, z: np.ndarray) -> np.ndarray:
        return self._filtered(z, self.inverse_gain)[0]

    def _unit_filters(self) -> np.ndarray:
        return fft.rfft2(_real_filters(self.A)) * self.inverse_gain

    def _filtered(self, images: np.ndarray, transfer: np.ndarray) -> np.ndarray:
        transforms = fft.rfft2(images.reshape(-1, *self.A.shape)) * transfer
        return fft.irfft2(transforms, self.A.shape).reshape(-1, self.shape[1])


def _as_image_shape(shape: Any) -> tuple[int, int]:
    if not isinstance(shape, Sequence | np.ndarray) or len(shape) != 2:
        raise InputError(f"shape must be (height, width), not {shape!r}. A signal is (1, length).")
    return as_count(shape[0], "The height"), as_count(shape[1], "The width")


def _wrapped(g: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """The filter laid on a torus of the given shape, with overlapping entries added."""
    image = np.zeros(shape, dtype=g.dtype)
    rows, columns = np.indices(g.shape)
    np.add.at(image, (rows % shape[0], columns % shape[1]), g)
    return image


def _as_filter(value: Any, index: int) -> np.ndarray:
    g = as_array(value, f"filters[{index}]", complex)
    if g.ndim != 2 or g.size == 0:
        raise InputError(
            f"filters[{index}] must be a non-empty 2-D array, but has shape {g.shape}. "
            "Pass a single filter g as [g]."
        )
    return g


def _real_filters(bank: FilterBank) -> np.ndarray:
    g = bank.filters
    return np.concatenate([g.real, g.imag]) if np.iscomplexobj(g) else g


def _n_responses(bank: FilterBank) -> int:
    return bank.filters.size * (2 if np.iscomplexobj(bank.filters) else 1)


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
    shape = _as_image_shape(shape)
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
    return np.roll(_wrapped(g, shape), -reach, axis=(0, 1))
