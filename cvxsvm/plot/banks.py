"""A filter bank's spectrum, and the template that an SVM learns through it (theorem 15)."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator

from cvxsvm._base.errors import InputError
from cvxsvm.kernels.filter_bank import FilterBank
from cvxsvm.models.base import Model, require_model
from cvxsvm.models.solution import Solution
from cvxsvm.plot import samples, style


def spectrum(bank: FilterBank, *, ax: Axes | None = None) -> Axes:
    """Draw S(ω) = Σⱼ|ĝⱼ(ω)|², the eigenvalues of AᵀA, with the zero frequency in the middle.

    A template pays 1/S(ω) for its energy at ω, so the bright frequencies are the cheap ones.

    Args:
        bank: The filter bank.
        ax: Where to draw. The default is a new figure.
    """
    if not isinstance(bank, FilterBank):
        raise InputError(f"bank must be a cvxsvm.FilterBank, not a {type(bank).__name__}.")
    (top, bottom), (left, right) = (
        (np.array([0, size]) - size // 2 - 0.5) / size for size in bank.shape
    )
    ax = style.axes(ax, "frequency across (cycles a pixel)", "frequency down (cycles a pixel)")
    shifted = np.fft.fftshift(bank.spectrum)
    image = ax.imshow(shifted, cmap="viridis", vmin=0, extent=(left, right, bottom, top))
    return _scale(ax, image, "spectrum S(ω)")


def template(svm: Model, solution: Solution | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw z = Aᵀw as an image. The score of an image x is zᵀx + b.

    Red pixels raise the score, and so speak for the second class. Blue ones lower it.

    Args:
        svm: A problem whose A is a ``FilterBank``, with no kernel. For plain pixels, use the
            bank ``FilterBank([[[1]]], shape)``, which is the identity.
        solution: What to draw. The default is the optimum.
        ax: Where to draw. The default is a new figure.
    """
    bank = require_model(svm).A
    if not isinstance(bank, FilterBank):
        raise InputError(
            "plot.template takes the shape of the images from a FilterBank. Give the model one "
            "as A: FilterBank([[[1]]], shape) is the identity."
        )
    z = samples.solved(svm, solution).z.reshape(bank.shape)
    reach = np.abs(z).max() or 1
    ax = style.axes(ax, "pixel column", "pixel row")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    return _scale(ax, ax.imshow(z, cmap="RdBu_r", vmin=-reach, vmax=reach), "template z")


def _scale(ax: Axes, image: AxesImage, label: str) -> Axes:
    """Add a colour bar, which is the legend of an image."""
    image.set_interpolation("nearest")
    if 1 in image.get_size():  # a signal would be a sliver
        ax.set_aspect("auto")
    ax.figure.colorbar(image, cax=ax.inset_axes((1.04, 0, 0.05, 1)), label=label)
    return ax
